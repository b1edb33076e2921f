/* Finding functions by name. A pattern is tried on the demangled name and on the symbol. A regular
 * expression that holds a backtick is also tried on ember_function_dup_identity(). */
#pragma once

#include "model/tree/ember-call-tree.h"

typedef enum {
  EMBER_SEARCH_REGEX = 1 << 0,
  EMBER_SEARCH_MATCH_CASE = 1 << 1,
} EmberSearchFlags;

typedef struct _EmberPattern EmberPattern;

/* Fails with EMBER_ERROR_PATTERN, saying why. */
EmberPattern *ember_pattern_new(const char *text, EmberSearchFlags flags, GError **error);
void ember_pattern_free(EmberPattern *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPattern, ember_pattern_free)
/* FALSE if the expression ran away; the answer is in `matches`. */
gboolean ember_pattern_try(EmberPattern *self, const char *text, gboolean *matches, GError **error);
/* A byte per function of the profile. The root and the rows that head threads never match, so
 * that figures do not depend on the grouping. */
guint8 *ember_pattern_match_functions(EmberPattern *self, const EmberProfile *profile,
                                      GCancellable *cancellable, GError **error);

/* The result of a search in one tree. Immutable and reference counted. */
typedef struct {
  EmberCallTree *tree;
  char *text;
  EmberSearchFlags flags;
  guint8 *functions;       /* per function: whether it matches */
  guint8 *marks;           /* per node: whether its stack holds a match */
  gint64 matched;          /* the weight of those stacks, so nested hits count once */
  gboolean is_lower_bound; /* in a list of frames, `matched` is only the widest hit */
  guint32 n_frames;        /* matching nodes */
} EmberSearch;

/* `previous` (nullable) saves matching the names again when only the tree has changed. */
EmberSearch *ember_search_new(EmberCallTree *tree, const char *text, EmberSearchFlags flags,
                              const EmberSearch *previous, GCancellable *cancellable,
                              GError **error);
EmberSearch *ember_search_ref(EmberSearch *self);
void ember_search_unref(EmberSearch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSearch, ember_search_unref)
