/* The Graph page in a window of its own, worked with the real pointer and keyboard. */
#pragma once

#include "tests/render/ember-test-outlines.h"
#include "widgets/graph/ember-appearance.h"
#include "widgets/graph/ember-graph-view.h"

typedef struct {
  EmberAnalysis *analysis;
  GtkWidget *window;
  GtkWidget *view;
  EmberGraph *graph;
} GraphFixture;

#define GRAPH_STACKS                                                                               \
  "main;parse;read 20\nmain;parse 10\nmain;write;read 10\nmain;write;sync 40\nmain 20\n"

/* Runs the main loop until `condition` holds, and fails if it never does. */
#define WAIT_UNTIL(condition)                                                                      \
  for (gint64 deadline = g_get_monotonic_time() + 30 * G_TIME_SPAN_SECOND; !(condition);           \
       graph_test_turn())                                                                          \
  g_assert_true((condition) || g_get_monotonic_time() < deadline)

void graph_test_init(int *argc, char ***argv);
/* The test starts with GRAPH_STACKS on screen. */
void graph_test_add(const char *path, void (*test)(GraphFixture *, gconstpointer));
void graph_test_turn(void);

void graph_test_show(GraphFixture *fixture, EmberProfile *profile);
void graph_test_show_lines(GraphFixture *fixture, const char *lines);
/* Waits for trees, animations and the next frame. */
void graph_test_settle(GraphFixture *fixture);

EmberBranch *graph_test_branch(GraphFixture *fixture, const char *path);
/* Asserts that it is in view. */
graphene_rect_t graph_test_bounds(GraphFixture *fixture, const EmberBranch *branch);
/* The visible descendant of `widget` that is a label and contains `text`, or NULL. */
GtkWidget *graph_test_find_label(GtkWidget *widget, const char *text);

/* Runs xdotool. */
void graph_test_send(const char *arguments);
void graph_test_point_at(GraphFixture *fixture, const EmberBranch *branch);
