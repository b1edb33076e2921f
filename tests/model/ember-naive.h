/* Random profiles and queries, and the plainest possible answers to them: lists of stacks. */
#pragma once

#include "tests/support/ember-test-profiles.h"

/* Every frame is one character:
 *   a-h  a function, such as "p::a"      M, N  the row of a module
 *   0-3  the row of a thread             P, Q  the row of a package
 *   x, y the row of a command            7, 8  the row of a process
 *   u, v, z the row of the label "k", or of its lack   s, t the row of the label "j" */
#define EMBER_NAIVE_FUNCTIONS "abcdefgh"
#define EMBER_NAIVE_FRAMES "abcdefghMNPQ0123xy78uvzst"
#define EMBER_NAIVE_THREADS 4
#define EMBER_NAIVE_DEPTH 12

typedef struct {
  char stack[EMBER_NAIVE_DEPTH];
  char recorded[EMBER_NAIVE_DEPTH]; /* the stack before any query */
  char lines[EMBER_NAIVE_DEPTH];    /* beside `recorded` */
  guint thread;
  gint64 time;
  gint64 weight;
  gint64 calls; /* EMBER_UNKNOWN once its last frame has been folded away */
  char k[2];    /* its labels; "" for none */
  char j[2];
  gint64 duration; /* over which its weight is spread */
} EmberNaiveSample;

typedef struct {
  const char *name;
  EmberThreadId thread; /* or EMBER_NONE */
  gint64 start;
  gint64 end;
} EmberNaiveMarker;

#define EMBER_NAIVE_MARKERS 8

typedef struct {
  GArray *samples;
  EmberNaiveMarker markers[EMBER_NAIVE_MARKERS];
  EmberProfile *profile;
} EmberNaiveRun;

/* A recording with labels, markers called "m" and "n", and samples that last. */
EmberNaiveRun ember_naive_run(GRand *rand);
void ember_naive_run_clear(EmberNaiveRun *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberNaiveRun, ember_naive_run_clear)
/* Adds conditions, rows and a choice of markers for such a recording. */
void ember_naive_add_labels(GRand *rand, EmberQuery *query);
/* Like ember_naive_apply(). */
GArray *ember_naive_run_apply(const EmberNaiveRun *self, const EmberQuery *query);

/* Runs `check` once for each of a fixed series of seeds. */
void ember_naive_add_test(const char *path, void (*check)(GRand *rand));

/* Of EmberNaiveSample. */
GArray *ember_naive_samples(GRand *rand, gboolean with_negatives);
EmberProfile *ember_naive_profile(const GArray *samples);
EmberQuery *ember_naive_query(GRand *rand);
/* The samples that the query leaves, with their new stacks. Those out of range weigh 0. */
GArray *ember_naive_apply(const GArray *samples, const EmberQuery *query);

/* NOLINTBEGIN(bugprone-macro-parentheses): `sample` is the name being declared. */
#define EMBER_NAIVE_EACH(sample, samples)                                                          \
  for (EmberNaiveSample *sample = (gpointer)(samples)->data;                                       \
       (sample) && (sample) < (EmberNaiveSample *)(gpointer)(samples)->data + (samples)->len;      \
       (sample)++)
/* NOLINTEND(bugprone-macro-parentheses) */

char ember_naive_letter(const EmberFunction *function);
/* EMBER_NONE if the profile has no such function or row. */
EmberFunctionId ember_naive_find(const EmberProfile *profile, char letter);
/* The row of the frame's module or package; the frame itself for EMBER_TABLE_FUNCTIONS. */
char ember_naive_row(char frame, EmberTableKind kind);

/* The weight of the samples whose stack holds one of `frames`. */
gint64 ember_naive_total(const GArray *samples, const char *frames);
gint64 ember_naive_magnitude(const GArray *samples);

/* Asserts that every branch weighs what the stacks that start with its path do, and that no stack
 * is missing. `baseline` is NULL outside comparisons. */
void ember_naive_assert_view_tree(EmberViewTree *view_tree, const GArray *samples,
                                  const GArray *baseline);

typedef struct {
  GArray *recorded;
  EmberProfile *profile;
  EmberQuery *query;
  GArray *samples; /* what the query should leave */
  EmberCallTree *tree;
} EmberNaiveCase;

/* Takes `query`. */
EmberNaiveCase ember_naive_case(GRand *rand, EmberQuery *query);
void ember_naive_case_clear(EmberNaiveCase *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberNaiveCase, ember_naive_case_clear)
