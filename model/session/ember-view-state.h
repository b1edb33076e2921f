/* All that makes a view of a profile, as one plain value. It names things by text, so it applies
 * to any profile. Its table of fields drives the options, Copy as Command, the history and
 * what is stored. */
#pragma once

#include "model/session/ember-field.h"
#include "model/session/ember-note.h"
#include "model/session/ember-style.h"
#include "model/tree/ember-search.h"

typedef enum {
  EMBER_VIEW_GRAPH,
  EMBER_VIEW_TIMELINE,
  EMBER_VIEW_HEATMAP,
  /* There is no picture of these. */
  EMBER_VIEW_CALL_TREE,
  EMBER_VIEW_FUNCTIONS,
  EMBER_VIEW_MARKERS,
  EMBER_VIEW_SOURCE,
} EmberView;

/* Their names. NULL-terminated. */
extern const char *const ember_view_words[];

/* The visible part of the axis, as fractions of the root's width. */
typedef struct {
  double left;
  double right;
} EmberViewport;

/* Owns its query, strings and arrays. */
typedef struct {
  EmberQuery *query;
  GPtrArray *baseline; /* the paths or URIs of the files to compare with */
  EmberView view;
  GStrv zoom;             /* as ember_view_tree_dup_path() has it; NULL for the root */
  EmberViewport viewport; /* if empty, that of `zoom` */
  GPtrArray *unfolded;    /* the keys of the functions whose folds are open */
  EmberRange time_window; /* what the timeline shows, if not all */
  GStrv selection;        /* a path, or NULL */
  char *search;           /* a regular expression, or NULL */
  gboolean ignores_case;
  EmberStyle style;
  GPtrArray *notes; /* of EmberNote */
} EmberViewState;

/* The groups of fields. Each command takes those that it can use. */
enum {
  EMBER_STATE_QUERY = 1 << 0,      /* with the search */
  EMBER_STATE_COMPARISON = 1 << 1, /* how two sides are held against each other */
  EMBER_STATE_BASELINE = 1 << 2,
  EMBER_STATE_VIEW = 1 << 3,
  EMBER_STATE_SELECTION = 1 << 4,
  EMBER_STATE_LOOK = 1 << 5,
  EMBER_STATE_NOTES = 1 << 6,
};

extern const EmberField ember_view_state_fields[];

/* The whole graph, in the default style. */
void ember_view_state_init(EmberViewState *self);
/* Replaces what `self` holds; it may also be all zero. */
void ember_view_state_copy(EmberViewState *self, const EmberViewState *from);
/* Leaves it all zero. */
void ember_view_state_clear(EmberViewState *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberViewState, ember_view_state_clear)
gboolean ember_view_state_equal(const EmberViewState *a, const EmberViewState *b);

/* The fields in `groups` as words to store, such as "--range=1:2". They are the options, except
 * that a transform of one exact function is "--merge:key=KEY". Only a baseline's path may be other
 * than UTF-8. Later releases must read them, so no field may lose its name or change its meaning.
 */
GStrv ember_view_state_to_words(const EmberViewState *self, guint groups);
/* Reads those of such words that are in `groups` into a state that has none of them yet. A word
 * that is unknown or has a bad value is passed over, gives FALSE, and is copied to `refused`
 * (nullable). */
gboolean ember_view_state_read_words(EmberViewState *self, const char *const *words, guint groups,
                                     GPtrArray *refused);

/* Refuses options that make no sense together, with a G_OPTION_ERROR. */
gboolean ember_view_state_check(const EmberViewState *self, GError **error);
EmberSearchFlags ember_view_state_get_search_flags(const EmberViewState *self);
