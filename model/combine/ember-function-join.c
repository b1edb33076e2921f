/* Joins the functions of merged files. One file may know a function's module or source where
 * another does not, so two of a name are one unless something known of both differs. */
#include "model/combine/ember-function-match.h"
#include "model/combine/ember-profile-copy.h"

/* Pairing namesakes is quadratic. Beyond this many, only identical functions join. */
#define MOST_NAMESAKES 64

/* The same program runs from other folders, and each process has a map of its own for JIT code. */
static gboolean
modules_agree(const char *a, const char *b)
{
  g_autofree char *x = g_path_get_basename(a);
  g_autofree char *y = g_path_get_basename(b);

  return !*a || !*b || g_str_equal(x, y) ||
         (g_pattern_match_simple("perf-*.map", x) && g_pattern_match_simple("perf-*.map", y));
}

/* perf prints a source file's folders only when asked. */
static gboolean
ends_path(const char *path, const char *end)
{
  return g_str_has_suffix(path, end) &&
         (strlen(path) == strlen(end) || path[strlen(path) - strlen(end) - 1] == '/');
}

static gboolean
may_be_same(const EmberFunction *a, const EmberFunction *b)
{
  return (a->kind == EMBER_KIND_KERNEL) == (b->kind == EMBER_KIND_KERNEL) &&
         modules_agree(a->module, b->module) && (!a->line || !b->line || a->line == b->line) &&
         (!*a->file || !*b->file || ends_path(a->file, b->file) || ends_path(b->file, a->file));
}

/* The only one of `ids` that `function` may be, or EMBER_NONE. */
static EmberFunctionId
find_only_match(const EmberFunction *function, const EmberProfile *profile, const GArray *ids)
{
  EmberFunctionId found = EMBER_NONE;

  for (guint i = 0; ids && ids->len <= MOST_NAMESAKES && i < ids->len; i++) {
    EmberFunctionId id = g_array_index(ids, EmberFunctionId, i);

    if (may_be_same(function, &profile->functions[id]) && found != EMBER_NONE)
      return EMBER_NONE;
    if (may_be_same(function, &profile->functions[id]))
      found = id;
  }
  return found;
}

static GHashTable *
list_by_name(const EmberProfile *profile)
{
  GHashTable *lists =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);

  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    const char *name = profile->functions[id].name;
    GArray *ids = g_hash_table_lookup(lists, name);

    if (profile->functions[id].is_row)
      continue;
    if (!ids)
      g_hash_table_insert(lists, (gpointer)name, ids = g_array_new(FALSE, FALSE, sizeof id));
    g_array_append_val(ids, id);
  }
  return lists;
}

EmberFunctionId *
ember_functions_join(EmberProfileBuilder *builder, const EmberProfile *part)
{
  const EmberProfile *merged = builder->profile;
  EmberFunctionId *map = g_new0(EmberFunctionId, part->n_functions);
  g_autoptr(GHashTable) known = list_by_name(merged);
  g_autoptr(GHashTable) own = merged->n_functions > 1 ? list_by_name(part) : NULL;

  for (EmberFunctionId id = 1; id < part->n_functions; id++) {
    const EmberFunction *function = &part->functions[id];

    if (function->is_row)
      continue;
    map[id] = find_only_match(function, merged, g_hash_table_lookup(known, function->name));
    if (map[id] == EMBER_NONE || find_only_match(&merged->functions[map[id]], part,
                                                 g_hash_table_lookup(own, function->name)) != id) {
      map[id] = ember_copy_function(builder, function);
      continue;
    }
    if (*function->file)
      ember_profile_builder_locate(builder, map[id], ember_text(function->file));
    if (!*merged->functions[map[id]].module)
      merged->functions[map[id]].module =
          ember_profile_builder_intern(builder, ember_text(function->module));
  }
  return map;
}
