/* The query's corrections to what the profile takes for own code. */
#include "model/profile/ember-own-code.h"
#include "model/tree/ember-call-tree-passes.h"
#include "model/tree/ember-pattern.h"

/* Turns the functions that match by name, module or source file into own code, or out of it. */
static gboolean
correct(const EmberProfile *profile, const GPtrArray *texts, gboolean are_own, guint8 *origins,
        GError **error)
{
  for (guint i = 0; i < texts->len; i++) {
    g_autoptr(EmberPattern) pattern =
        ember_pattern_new(texts->pdata[i], EMBER_SEARCH_REGEX | EMBER_SEARCH_MATCH_CASE, error);

    for (EmberFunctionId id = 1; pattern && id < profile->n_functions; id++) {
      const EmberFunction *function = &profile->functions[id];
      const char *const places[] = {function->name, function->module, function->file,
                                    profile->functions[function->package_row].name};
      gboolean matches = FALSE;

      for (guint k = 0; origins[id] != EMBER_ORIGIN_NONE && k < G_N_ELEMENTS(places) && !matches;
           k++)
        if (*places[k] && !g_str_equal(places[k], EMBER_NO_PACKAGE) &&
            !ember_pattern_try(pattern, places[k], &matches, error))
          return FALSE;
      if (matches)
        origins[id] = are_own ? EMBER_ORIGIN_OWN : MAX(origins[id], EMBER_ORIGIN_LIBRARY);
    }
    if (!pattern)
      return FALSE;
  }
  return TRUE;
}

gboolean
ember_origins_correct(EmberCallTree *tree, GError **error)
{
  const EmberQuery *query = tree->query;
  EmberProfile *profile = tree->profile;

  if (query->own->len + query->also_own->len + query->not_own->len == 0)
    return TRUE;
  guint8 *origins = tree->origins =
      g_memdup2(ember_profile_get_origins(profile), profile->n_functions);
  for (EmberFunctionId id = 0; query->own->len > 0 && id < profile->n_functions; id++)
    origins[id] = MAX(origins[id], EMBER_ORIGIN_LIBRARY);
  return correct(profile, query->own, TRUE, origins, error) &&
         correct(profile, query->also_own, TRUE, origins, error) &&
         correct(profile, query->not_own, FALSE, origins, error);
}

const guint8 *
ember_call_tree_get_origins(const EmberCallTree *self)
{
  return self->origins ? self->origins : ember_profile_get_origins(self->profile);
}
