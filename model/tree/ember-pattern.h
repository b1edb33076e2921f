/* Finding functions by name. A pattern is tried on the demangled name and on the symbol. A regular
 * expression that holds a backtick is also tried on ember_function_dup_identity(). */
#pragma once

#include "model/profile/ember-profile.h"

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
