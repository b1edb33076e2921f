#pragma once

#include "model/base/ember-job-runner.h"
#include "model/session/ember-analysis.h"

typedef enum {
  EMBER_ANALYSIS_TREE_CHANGED,
  EMBER_ANALYSIS_QUERY_CHANGED,
  EMBER_ANALYSIS_ZOOM_CHANGED,
  EMBER_ANALYSIS_SELECTION_CHANGED,
  EMBER_ANALYSIS_SEARCH_CHANGED,
  EMBER_ANALYSIS_REVEALED,
  EMBER_ANALYSIS_HIGHLIGHT_CHANGED,
  EMBER_ANALYSIS_NOTES_CHANGED,
  EMBER_ANALYSIS_FAILED,
  EMBER_ANALYSIS_N_SIGNALS,
} EmberAnalysisSignal;

/* A step in the history. It holds no tree, so the history stays small and outlives a reload. */
typedef struct {
  /* Its query and zoom. A viewport and a selection are those that set_state() asked for, which
   * hold for each new tree until the user chooses others. */
  EmberViewState state;
  EmberViewport within_zoom; /* as fractions of the zoomed frame */
  gboolean is_open;          /* the next free zoom or pan replaces it */
} EmberPlace;

/* What a tree was made from, and all that was made. */
typedef struct {
  EmberProfile *profile;
  EmberProfile *baseline;
  EmberCallTree *tree;
  EmberViewTree *view_tree;
  EmberFunctionTable *functions;
  EmberHotspots *hotspots;
} EmberResult;

struct _EmberAnalysis {
  GObject parent_instance;

  /* What is wanted. */
  EmberProfile *profile;
  EmberProfile *baseline;
  EmberQuery *query;
  char *search_text; /* NULL without a search */
  EmberSearchFlags search_flags;
  gboolean raw_names;
  gboolean keeps_leaf;
  GPtrArray *notes;

  /* What is shown. */
  EmberResult shown;
  EmberBranch *zoom;
  EmberViewport viewport;
  EmberBranch *selection;
  EmberFunctionId highlight;
  EmberSearch *search;
  GError *search_error;
  EmberNoteMap *note_map; /* made when first needed */

  EmberJobRunner tree_jobs;
  EmberJobRunner search_jobs;

  GPtrArray *places; /* of EmberPlace; never empty */
  guint place;

  GArray *steps; /* of EmberNodeId, while stepping through frames; else NULL */
  EmberFunctionId stepped_function;
  guint step;
};

void ember_analysis_emit(EmberAnalysis *self, EmberAnalysisSignal signal);
/* Takes `query` as the wanted one, leaving the history alone. */
void ember_analysis_want_query(EmberAnalysis *self, EmberQuery *query, gboolean interrupt);

/* The worker. Without `interrupt` a running job ends first, so a drag sees results as it goes. */
void ember_analysis_update_tree(EmberAnalysis *self, gboolean interrupt);
void ember_analysis_update_search(EmberAnalysis *self);
void ember_result_clear(EmberResult *result);
/* Another run has other ids, so a chosen thread that is gone passes to those of its name. */
void ember_adapt_thread_labels(GPtrArray *labels, const EmberProfile *profile);

/* Ends the stacks in the class if the query's metric is about classes, and stops doing so if only
 * that of `old` was. `old` is NULL for a tab's first query. */
void ember_query_default_leaf(EmberQuery *query, const EmberQuery *old,
                              const EmberProfile *profile);

/* Navigation */
void ember_analysis_restore_zoom(EmberAnalysis *self);
/* FALSE if the place asks for none. */
gboolean ember_analysis_restore_selection(EmberAnalysis *self);
/* Finds the selection again in the view tree that has replaced `old`. */
void ember_analysis_carry_selection(EmberAnalysis *self, EmberViewTree *old);

/* History */
void ember_analysis_init_history(EmberAnalysis *self);
EmberPlace *ember_analysis_get_place(EmberAnalysis *self);
/* Adds a copy of the current place, dropping those after it. */
EmberPlace *ember_analysis_add_place(EmberAnalysis *self);
/* Makes the current place hold the wanted query, which differs from the one asked for. */
void ember_analysis_amend_place(EmberAnalysis *self);
/* The nearest place in `direction` with another query, or -1. */
int ember_analysis_find_other_query(EmberAnalysis *self, int direction);
