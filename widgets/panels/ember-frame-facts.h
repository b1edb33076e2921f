/* What the Frame panel says of a frame or of the profile, as text. Needs no GTK. */
#pragma once

#include "model/session/ember-analysis.h"

/* A heading, or a label with its figures. `self` is NULL where there is just one figure. */
typedef struct {
  char *label;
  char *total;
  char *self;
  gboolean is_heading;
} EmberFact;

typedef struct {
  char *title;
  GArray *details; /* of EmberFact, each a label and a text */
  GArray *figures; /* of EmberFact */
  GString *notes;  /* paragraphs */
} EmberFacts;

/* The weight of all of a function's frames within the zoom. */
typedef struct {
  gint64 total;
  gint64 self;
} EmberZoomWeights;

/* The analysis must have a selection. `in_zoom` is NULL while it is not known. */
EmberFacts *ember_facts_new(EmberAnalysis *analysis, const EmberZoomWeights *in_zoom);
/* The analysis must have a tree. */
EmberFacts *ember_facts_new_for_profile(EmberAnalysis *analysis);
void ember_facts_free(EmberFacts *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFacts, ember_facts_free)

/* `zoom_marks` are from ember_view_tree_mark(). Visits every node, so leave it to a worker. */
EmberZoomWeights ember_zoom_weights_measure(const EmberCallTree *tree, const guint8 *zoom_marks,
                                            EmberFunctionId function);
