#include "widgets/common/ember-own-code-actions.h"

#include "model/symbols/ember-origin.h"
#include "model/tree/ember-search.h"

typedef enum {
  SCOPE_FUNCTION,
  SCOPE_PACKAGE,
  SCOPE_MODULE,
  SCOPE_FILE, /* patterns match it too, though no item does */
  N_SCOPES,
} Scope;

static const struct {
  const char *name;
  Scope scope;
  gboolean makes_own;
} corrections[] = {
    {"add-function", SCOPE_FUNCTION, TRUE},   {"add-package", SCOPE_PACKAGE, TRUE},
    {"add-module", SCOPE_MODULE, TRUE},       {"remove-function", SCOPE_FUNCTION, FALSE},
    {"remove-package", SCOPE_PACKAGE, FALSE}, {"remove-module", SCOPE_MODULE, FALSE},
};

/* "" if the selection has no such thing, or is no code. */
static const char *
get_name(EmberAnalysis *analysis, Scope scope)
{
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  EmberFunctionId id = ember_analysis_get_selected_function(analysis);

  if (id == EMBER_NONE || ember_call_tree_get_origins(tree)[id] == EMBER_ORIGIN_NONE)
    return "";
  const EmberFunction *function = &tree->profile->functions[id];
  const char *package = tree->profile->functions[function->package_row].name;
  const char *const names[N_SCOPES] = {function->name,
                                       g_str_equal(package, EMBER_NO_PACKAGE) ? "" : package,
                                       function->module, function->file};
  return names[scope];
}

static gboolean
matches_selection(EmberAnalysis *analysis, const char *text)
{
  g_autoptr(EmberPattern) pattern =
      ember_pattern_new(text, EMBER_SEARCH_REGEX | EMBER_SEARCH_MATCH_CASE, NULL);
  gboolean matches = FALSE;

  for (Scope scope = 0; pattern && scope < N_SCOPES && !matches; scope++)
    if (*get_name(analysis, scope))
      ember_pattern_try(pattern, get_name(analysis, scope), &matches, NULL);
  return matches;
}

static void
remove_text(GPtrArray *texts, const char *text)
{
  for (guint at; g_ptr_array_find_with_equal_func(texts, text, g_str_equal, &at);)
    g_ptr_array_remove_index(texts, at);
}

static void
correct(GSimpleAction *action, GVariant *parameter, gpointer analysis)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(analysis));
  gsize i = 0;

  while (!g_str_equal(corrections[i].name, g_action_get_name(G_ACTION(action))))
    i++;
  g_autofree char *escaped = g_regex_escape_string(get_name(analysis, corrections[i].scope), -1);
  char *pattern = g_strconcat("^", escaped, "$", NULL);

  remove_text(query->also_own, pattern);
  remove_text(query->not_own, pattern);
  /* These have the last word, and would leave the new correction without effect. */
  for (guint k = query->not_own->len; corrections[i].makes_own && k-- > 0;)
    if (matches_selection(analysis, query->not_own->pdata[k]))
      g_ptr_array_remove_index(query->not_own, k);
  g_ptr_array_add(corrections[i].makes_own ? query->also_own : query->not_own, pattern);
  ember_analysis_set_query(analysis, query);
}

static void
reset(GSimpleAction *action, GVariant *parameter, gpointer analysis)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(analysis));

  g_ptr_array_set_size(query->own, 0);
  g_ptr_array_set_size(query->also_own, 0);
  g_ptr_array_set_size(query->not_own, 0);
  ember_analysis_set_query(analysis, query);
}

static void
enable(GActionMap *actions, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, name)),
                              is_enabled);
}

static void
update(EmberAnalysis *analysis, GActionMap *actions)
{
  const EmberQuery *query = ember_analysis_get_query(analysis);
  EmberFunctionId id = ember_analysis_get_selected_function(analysis);
  gboolean is_own =
      id != EMBER_NONE &&
      ember_call_tree_get_origins(ember_analysis_get_tree(analysis))[id] == EMBER_ORIGIN_OWN;

  /* A package or a module may hold both kinds, so either way stays open for them. */
  for (gsize i = 0; i < G_N_ELEMENTS(corrections); i++)
    enable(actions, corrections[i].name,
           *get_name(analysis, corrections[i].scope) &&
               (corrections[i].scope != SCOPE_FUNCTION || corrections[i].makes_own != is_own));
  enable(actions, "reset", query->own->len + query->also_own->len + query->not_own->len > 0);
}

void
ember_own_code_actions_insert(GtkWidget *widget, EmberAnalysis *analysis)
{
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  GActionMap *actions = G_ACTION_MAP(group);

  for (gsize i = 0; i < G_N_ELEMENTS(corrections); i++)
    g_action_map_add_action_entries(actions, &(GActionEntry){corrections[i].name, correct}, 1,
                                    analysis);
  g_action_map_add_action_entries(actions, &(GActionEntry){"reset", reset}, 1, analysis);
  g_signal_connect_object(analysis, "tree-changed", G_CALLBACK(update), group, 0);
  g_signal_connect_object(analysis, "selection-changed", G_CALLBACK(update), group, 0);
  update(analysis, actions);
  gtk_widget_insert_action_group(widget, "own-code", G_ACTION_GROUP(group));
}
