/* The Graph page in a window of its own, worked with the real pointer and keyboard. */
#pragma once

#include "tests/render/ember-test-view-trees.h"
#include "tests/support/ember-test-driver.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/graph/ember-graph-view.h"

typedef struct {
  EmberAnalysis *analysis;
  GtkWidget *window;
  GtkWidget *view;
  EmberGraph *graph;
} GraphFixture;

#define GRAPH_STACKS                                                                               \
  "main;parse;read 20\nmain;parse 10\nmain;write;read 10\nmain;write;sync 40\nmain 20\n"

void graph_test_init(int *argc, char ***argv);
/* The test starts with GRAPH_STACKS on screen. */
void graph_test_add(const char *path, void (*test)(GraphFixture *, gconstpointer));

void graph_test_show(GraphFixture *fixture, EmberProfile *profile);
void graph_test_show_lines(GraphFixture *fixture, const char *lines);
/* Waits for trees, animations and the next frame. */
void graph_test_settle(GraphFixture *fixture);

EmberBranch *graph_test_branch(GraphFixture *fixture, const char *path);
/* Asserts that it is in view. */
graphene_rect_t graph_test_bounds(GraphFixture *fixture, const EmberBranch *branch);
void graph_test_point_at(GraphFixture *fixture, const EmberBranch *branch);
