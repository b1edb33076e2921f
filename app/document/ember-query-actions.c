/* The actions of a tab that change its query. */
#include "app/dialogs/ember-dialogs.h"
#include "app/document/ember-document-view-private.h"
#include "app/settings/ember-settings.h"
#include "model/profile/ember-units.h"
#include "widgets/common/ember-own-code-actions.h"
#include "widgets/common/ember-tooltip.h"

#include <glib/gi18n.h>

#define MOST_METRICS 100

/* Each has an action of its name, whose state is its text. */
static const char *const choices[] = {"metric", "group", "order", "scaling", "widths"};

static void
change_option(GSimpleAction *action, GVariant *value, gpointer data)
{
  EmberDocumentView *self = data;
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));
  const char *name = g_action_get_name(G_ACTION(action));

  if (g_str_equal(name, "inverted"))
    query->inverted = g_variant_get_boolean(value);
  else if (g_str_equal(name, "fold-inlined"))
    query->folds_inlined = g_variant_get_boolean(value);
  else
    ember_field_read(ember_fields_find(ember_view_state_fields, name), &(EmberViewState){query},
                     g_variant_get_string(value, NULL), NULL);
  if (g_str_equal(name, "order"))
    g_settings_set_value(ember_settings_get(), "order", value);
  ember_analysis_set_query(self->analysis, query);
}

static char *
dup_target(EmberAnalysis *analysis, EmberTransformType type)
{
  EmberViewTree *view_tree = ember_analysis_get_view_tree(analysis);
  const EmberBranch *selection = ember_analysis_get_selection(analysis);
  const EmberFunction *functions = ember_analysis_get_tree(analysis)->profile->functions;
  const EmberFunction *function = &functions[selection->function];

  if (type == EMBER_TRANSFORM_FOCUS_SUBTREE) {
    g_auto(GStrv) path = ember_view_tree_dup_path(view_tree, selection);

    return ember_path_to_string((const char *const *)path);
  }
  if (type == EMBER_TRANSFORM_MODULE || type == EMBER_TRANSFORM_PACKAGE)
    function =
        &functions[type == EMBER_TRANSFORM_MODULE ? function->module_row : function->package_row];
  return ember_function_dup_key(function);
}

static gboolean
is_last_transform(const EmberQuery *query, EmberTransformType type, const char *target)
{
  const GArray *transforms = query->transforms;
  const EmberTransform *last =
      transforms->len ? &g_array_index(transforms, EmberTransform, transforms->len - 1) : NULL;

  return last && last->type == type && g_str_equal(last->target, target);
}

static void
transform_selection(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));
  EmberTransformType type = 0;
  g_autofree char *target = NULL;

  while (!g_str_equal(ember_transform_type_get_option(type), g_action_get_name(G_ACTION(action))))
    type++;
  target = dup_target(self->analysis, type);
  if (is_last_transform(query, type, target))
    return;
  ember_query_add_transform(query, type, target, TRUE);
  ember_analysis_set_query(self->analysis, query);
}

static void
transform_by_pattern(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ember_show_pattern_dialog(GTK_WINDOW(gtk_widget_get_root(data)),
                            ((EmberDocumentView *)data)->analysis);
}

static void
clear_filters(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));

  ember_query_remove_filters(query);
  ember_analysis_set_query(self->analysis, query);
}

static void
update_transforms(EmberDocumentView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  gboolean has_stacks = tree && ember_profile_has_stacks(tree->profile);
  const EmberFunction *function = has_stacks && selection && selection->parent
                                      ? &tree->profile->functions[selection->function]
                                      : NULL;

  for (EmberTransformType type = 0; type < EMBER_N_TRANSFORMS; type++) {
    gboolean applies = function != NULL;

    if (applies && type == EMBER_TRANSFORM_FOCUS_SUBTREE)
      applies = !tree->query->inverted;
    else if (applies && type == EMBER_TRANSFORM_MODULE)
      applies = !function->is_row && *function->module;
    else if (applies && type == EMBER_TRANSFORM_PACKAGE)
      applies =
          !function->is_row &&
          !g_str_equal(tree->profile->functions[function->package_row].name, EMBER_NO_PACKAGE);
    ember_document_view_enable_action(self, ember_transform_type_get_option(type), applies);
  }
  ember_document_view_enable_action(self, "transform-by-pattern", has_stacks);
}

static gboolean
can_group(const EmberProfile *profile)
{
  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    if (profile->threads[id].row[EMBER_GROUP_THREAD] ||
        profile->threads[id].row[EMBER_GROUP_PROCESS])
      return TRUE;
  return FALSE;
}

static void
make_metric_menu(GtkMenuButton *button, gpointer data)
{
  const EmberProfile *profile = ember_analysis_get_profile(((EmberDocumentView *)data)->analysis);
  g_autoptr(GMenu) menu = g_menu_new();

  for (guint i = 0; i < MIN(profile->n_metrics, MOST_METRICS); i++)
    ember_menu_append_text(menu, ember_metric_get_title(profile, &profile->metrics[i]),
                           "document.metric", g_variant_new_string(profile->metrics[i].name));
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void
show_metric(EmberDocumentView *self, const EmberProfile *profile, const EmberMetric *metric)
{
  const char *title = ember_metric_get_title(profile, metric);
  /* Translators: %s is the file's own name for a metric, such as "inuse_space". */
  g_autofree char *tooltip = g_strdup_printf(_("Metric: %s"), metric->name);

  gtk_label_set_text(self->metric_label, title);
  ember_tooltip_update(self->metric, tooltip);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->metric), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 title, -1);
  gtk_widget_set_visible(GTK_WIDGET(self->metric), profile->n_metrics > 1);
}

static gboolean
has_inlined_frames(const EmberProfile *profile)
{
  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++)
    if (profile->frames[frame].kind == EMBER_KIND_INLINED)
      return TRUE;
  return FALSE;
}

static void
update_options(EmberDocumentView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberProfile *profile = tree ? ember_analysis_get_profile(self->analysis) : NULL;
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));
  gboolean has_stacks = profile && ember_profile_has_stacks(profile);

  ember_document_view_enable_action(self, "inverted", has_stacks);
  ember_document_view_enable_action(
      self, "fold-inlined", has_stacks && (query->folds_inlined || has_inlined_frames(profile)));
  ember_document_view_enable_action(self, "order", has_stacks);
  ember_document_view_enable_action(self, "group", has_stacks && can_group(profile));
  ember_document_view_enable_action(self, "clear-filters", ember_query_has_filters(query));
  update_transforms(self);
  if (!profile)
    return;

  ember_document_view_set_action_state(self, "inverted", g_variant_new_boolean(query->inverted));
  ember_document_view_set_action_state(self, "fold-inlined",
                                       g_variant_new_boolean(query->folds_inlined));
  /* The menus show what the defaults come to. */
  if (query->grouping == EMBER_GROUP_DEFAULT)
    query->grouping = profile->default_grouping;
  g_free(query->metric);
  query->metric = g_strdup(tree->metric->name);
  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++) {
    char *text = ember_field_dup_text(ember_fields_find(ember_view_state_fields, choices[i]),
                                      &(EmberViewState){query});

    ember_document_view_set_action_state(self, choices[i],
                                         g_variant_new_take_string(text ? text : g_strdup("")));
  }
  show_metric(self, profile, tree->metric);
}

void
ember_document_view_add_query_actions(EmberDocumentView *self)
{
  static const GActionEntry entries[] = {
      {"inverted", NULL, NULL, "false", change_option},
      {"fold-inlined", NULL, NULL, "false", change_option},
      {"transform-by-pattern", transform_by_pattern},
      {"clear-filters", clear_filters},
  };
  GActionMap *map = G_ACTION_MAP(self->actions);

  g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
    g_action_map_add_action_entries(
        map, &(GActionEntry){choices[i], NULL, "s", "''", change_option}, 1, self);
  for (EmberTransformType type = 0; type < EMBER_N_TRANSFORMS; type++)
    g_action_map_add_action_entries(
        map, &(GActionEntry){ember_transform_type_get_option(type), transform_selection}, 1, self);
  gtk_menu_button_set_create_popup_func(self->metric, make_metric_menu, self, NULL);
  ember_own_code_actions_insert(GTK_WIDGET(self), self->analysis);
  ember_document_view_follow(self, "tree-changed", update_options);
  ember_document_view_follow(self, "query-changed", update_options);
  ember_document_view_follow(self, "selection-changed", update_transforms);
  update_options(self);
}
