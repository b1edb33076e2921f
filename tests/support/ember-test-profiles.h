/* Profiles written as text, and trees read back as text. */
#pragma once

#include "model/tree/ember-function-table.h"
#include "model/tree/ember-view-tree.h"

/* From lines of "root;child COUNT", with no parser involved. A line may start with "thread|" or
 * "thread@MILLISECONDS|". */
EmberProfile *ember_test_profile(const char *lines);

/* `query` may be NULL for the default. Asserts that it succeeds. */
EmberCallTree *ember_test_tree(EmberProfile *profile, const EmberQuery *query);

/* "root;child WEIGHT\n" for every stack that ends somewhere, sorted. */
char *ember_test_fold_view_tree(EmberViewTree *view_tree);
/* The same for a profile under a metric (NULL for the default) and a grouping. */
char *ember_test_fold(EmberProfile *profile, const char *metric, EmberGrouping grouping);

/* The stacks of a comparison that weigh differently on its two sides, as "a;b BEFORE AFTER\n". */
char *ember_test_fold_changes(EmberProfile *comparison);

/* The function with exactly this name; asserts that there is one. */
EmberFunctionId ember_test_function(const EmberProfile *profile, const char *name);
/* Its figures under a metric (NULL for the default). */
EmberFigures ember_test_figures(EmberProfile *profile, const char *metric, const char *name);

/* 14 runtime frames, with a side branch after the third, and then own code. */
#define EMBER_TEST_POOL "java/util/Pool.a;java/util/Pool.b;java/util/Pool.c;"
#define EMBER_TEST_HANDLER                                                                         \
  EMBER_TEST_POOL                                                                                  \
  "java/util/Pool.d;java/util/Pool.e;java/util/Pool.f;java/util/Pool.g;"                           \
  "java/util/Pool.h;java/util/Pool.i;java/util/Pool.j;java/util/Pool.k;java/util/Pool.l;"          \
  "java/util/Pool.m;java/util/Pool.n;shop/Router.handle"
#define EMBER_TEST_SERVER                                                                          \
  EMBER_TEST_HANDLER ";shop/Auth.verify;java/util/Sha.hash 70\n" EMBER_TEST_HANDLER                \
                     " 25\n" EMBER_TEST_POOL "java/util/Side.log 5\n"
