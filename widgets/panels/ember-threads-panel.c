/* The Threads panel: lists the groups of threads, and turns a choice of them into the query.
 * Its chooser puts the values of a label in their place. */
#include "widgets/panels/ember-threads-panel.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-tooltip.h"
#include "widgets/common/ember-wording.h"
#include "widgets/panels/ember-label-list.h"
#include "widgets/panels/ember-label-shares.h"
#include "widgets/panels/ember-thread-shares.h"
#include "widgets/render/ember-brief.h"
#include "widgets/render/ember-label.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/tables/list/ember-list.h"

#include <glib/gi18n.h>

/* With no more threads than this, every group starts open. */
#define FEW_THREADS 12
#define LONGEST_KEY 24

struct _EmberThreadsPanel {
  AdwBin parent_instance;

  GtkDropDown *chooser;
  GtkWidget *threads;
  GtkEditable *filter;
  GtkLabel *note;
  GtkLabel *selection_label;
  GtkListView *list;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberLabelList *values;
  GStrv keys; /* in the chooser, after the threads */
  EmberRows *rows;
  EmberThreadShares *shares;
  GArray *listed; /* of groups */
  /* A byte per group. Nothing is chosen while nothing is filtered. */
  guint8 *is_expanded;
  guint8 *chosen;
  guint8 *is_listed;
};

G_DEFINE_FINAL_TYPE(EmberThreadsPanel, ember_threads_panel, ADW_TYPE_BIN)

static guint32
get_index(EmberThreadsPanel *self, guint position)
{
  return position < self->listed->len ? g_array_index(self->listed, guint32, position) : 0;
}

/* NULL for the threads. */
static const char *
get_key(EmberThreadsPanel *self)
{
  guint chosen = gtk_drop_down_get_selected(self->chooser);
  return self->keys && chosen > 0 && chosen <= g_strv_length(self->keys) ? self->keys[chosen - 1]
                                                                         : NULL;
}

static gboolean
is_narrowed(EmberThreadsPanel *self)
{
  return *gtk_editable_get_text(self->filter) != '\0';
}

static void
list_groups(EmberThreadsPanel *self)
{
  const EmberThreadGroups *groups = self->shares->groups;
  g_array_unref(self->listed);
  self->listed = ember_thread_groups_list(
      groups, self->shares->ranks ? self->shares->ranks : self->shares->weights, self->is_expanded,
      gtk_editable_get_text(self->filter));
  g_free(self->is_listed);
  self->is_listed = g_new0(guint8, groups->n_groups);
  for (guint i = 0; i < self->listed->len; i++)
    self->is_listed[get_index(self, i)] = TRUE;
  ember_rows_set_count(self->rows, self->listed->len);
  ember_list_refresh(self->list);
}

static void
set_expanded(EmberThreadsPanel *self, guint position, gboolean expanded)
{
  if (!self->shares || position >= self->listed->len)
    return;
  self->is_expanded[get_index(self, position)] = expanded;
  list_groups(self);
}

static void
toggle_row(EmberThreadsPanel *self, guint position)
{
  set_expanded(self, position, !self->is_expanded[get_index(self, position)]);
}

static void
on_expander_toggled(EmberThreadsPanel *self, GtkWidget *cell)
{
  toggle_row(self, ember_list_get_position(cell));
}

static void
expand_focus(GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberThreadsPanel *self = EMBER_THREADS_PANEL(widget);
  set_expanded(self, ember_list_get_focus(self->list), g_str_equal(name, "threads.expand"));
}

static GtkWidget *
create_row(gpointer owner, guint column)
{
  static const EmberIndent indent = {.first = 1, .count = 3};
  EmberThreadsPanel *self = owner;
  GtkWidget *cell = ember_tree_cell_new(ember_share_row_new(), &indent);
  g_signal_connect_swapped(cell, "toggled", G_CALLBACK(on_expander_toggled), self);
  return cell;
}

static void
fill_row(gpointer owner, guint column, GtkWidget *cell, guint position)
{
  EmberThreadsPanel *self = owner;
  guint32 index = get_index(self, position);
  const EmberThreadGroups *groups = self->shares->groups;
  const EmberThreadGroup *group = &groups->groups[index];

  ember_tree_cell_set(EMBER_TREE_CELL(cell), group->depth,
                      index != 0 && group->thread == EMBER_NONE && !is_narrowed(self),
                      self->is_expanded[index]);
  ember_thread_row_fill(ember_tree_cell_get_child(EMBER_TREE_CELL(cell)), self->shares, index,
                        ember_thread_groups_count_chosen(groups, self->chosen, index));
}

static gboolean
is_selected(gpointer owner, guint position)
{
  EmberThreadsPanel *self = owner;
  guint32 index = get_index(self, position);
  guint32 n_chosen = ember_thread_groups_count_chosen(self->shares->groups, self->chosen, index);
  return n_chosen == self->shares->groups->groups[index].n_threads || (index == 0 && n_chosen == 0);
}

/* While the list is narrowed, a group stands for those of its threads that are listed. */
static void
choose_group(EmberThreadsPanel *self, guint32 index)
{
  gboolean only_listed = is_narrowed(self);
  for (guint32 i = index; i < self->shares->groups->groups[index].end; i++)
    self->chosen[i] |= !only_listed || self->is_listed[i];
}

static void
unchoose_group(EmberThreadsPanel *self, guint32 index)
{
  memset(self->chosen + index, FALSE, self->shares->groups->groups[index].end - index);
}

static gboolean
can_choose(EmberThreadsPanel *self)
{
  return self->shares && ember_analysis_shows(self->analysis, self->shares->tree->profile) &&
         ember_profile_has_stacks(self->shares->tree->profile);
}

static void
apply_choice(EmberThreadsPanel *self)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));
  ember_thread_groups_apply(self->shares->groups, self->chosen, query);
  ember_analysis_set_query(self->analysis, query);
  ember_rows_selection_changed(self->rows);
  ember_list_refresh(self->list);
}

static void
select_rows(gpointer owner, GtkBitset *selected, GtkBitset *mask)
{
  EmberThreadsPanel *self = owner;
  if (!can_choose(self))
    return;

  /* A plain click masks every row, and so also lets go of the threads that are not listed. */
  for (guint position = 0; position < self->listed->len; position++)
    if (gtk_bitset_contains(mask, position))
      unchoose_group(self, get_index(self, position));
  for (guint position = 1; position < self->listed->len; position++)
    if (gtk_bitset_contains(mask, position) && gtk_bitset_contains(selected, position))
      choose_group(self, get_index(self, position));
  apply_choice(self);
}

static void
choose_listed(EmberThreadsPanel *self)
{
  if (get_key(self)) {
    ember_label_list_set(self->values, get_key(self), gtk_editable_get_text(self->filter));
    ember_label_list_choose_listed(self->values);
    return;
  }
  if (!can_choose(self))
    return;
  list_groups(self);
  unchoose_group(self, 0);
  if (is_narrowed(self))
    choose_group(self, 0);
  apply_choice(self);
}

static const char *
explain_rows(EmberThreadsPanel *self)
{
  const EmberProfile *profile = ember_analysis_get_tree(self->analysis)->profile;
  if (!get_key(self) && is_narrowed(self) && self->listed->len == 1)
    return _("No name contains this text.");
  if (!ember_profile_has_stacks(profile))
    return ember_profile_has_threads(profile)
               ? _("These frames name threads. Without nesting, they cannot filter the others.")
               : _("This list of frames names no threads.");
  if (is_narrowed(self))
    return _("Press Enter to choose all that are listed.");
  if (get_key(self))
    return _("Choose values to filter every view. Hold Ctrl or Shift for several.");
  if (ember_profile_has_threads(profile))
    return _("Choose threads to filter every view. Hold Ctrl or Shift for several.");
  return _("This profile has no threads, so it is broken down by root frame.");
}

static void
on_filter_changed(EmberThreadsPanel *self)
{
  if (!self->keys)
    return;
  if (get_key(self)) {
    ember_label_list_set(self->values, get_key(self), gtk_editable_get_text(self->filter));
  } else if (self->shares) {
    list_groups(self);
    ember_list_scroll_to(self->list, 0);
  }
  gtk_label_set_text(self->note, explain_rows(self));
}

static void
clear_filter(EmberThreadsPanel *self)
{
  gtk_editable_set_text(self->filter, "");
}

static void
on_key_chosen(EmberThreadsPanel *self)
{
  if (gtk_drop_down_get_selected(self->chooser) == GTK_INVALID_LIST_POSITION)
    return;
  gtk_widget_set_visible(self->threads, !get_key(self));
  gtk_widget_set_visible(GTK_WIDGET(self->values), get_key(self) != NULL);
  clear_filter(self);
  on_filter_changed(self);
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_OPTIONS);
}

/* The chosen key stays if the profile has it. One without threads starts on its first key. */
static void
offer_keys(EmberThreadsPanel *self, const EmberProfile *profile)
{
  g_auto(GStrv) keys = ember_profile_dup_breakdown_keys(profile);
  gboolean has_threads = ember_profile_has_threads(profile);
  guint chosen = !has_threads && keys[0];

  if (self->keys && g_strv_equal((const char **)keys, (const char **)self->keys))
    return;
  g_autoptr(GtkStringList) titles =
      gtk_string_list_new((const char *[]){has_threads ? _("Threads") : _("Root Frames"), NULL});
  for (guint i = 0; keys[i]; i++) {
    gtk_string_list_take(titles, ember_cut_text(keys[i], LONGEST_KEY));
    chosen = g_strcmp0(keys[i], get_key(self)) == 0 ? i + 1 : chosen;
  }
  gtk_widget_set_visible(GTK_WIDGET(self->chooser), keys[0] != NULL);
  g_strfreev(self->keys);
  self->keys = g_steal_pointer(&keys);
  gtk_drop_down_set_model(self->chooser, G_LIST_MODEL(titles));
  gtk_drop_down_set_selected(self->chooser, chosen);
}

/* Opens the groups of a few threads, and any that would hide most of the profile. */
static void
start_groups(EmberThreadsPanel *self)
{
  const EmberThreadGroups *groups = self->shares->groups;
  g_free(self->is_expanded);
  g_free(self->chosen);
  self->is_expanded = g_new(guint8, groups->n_groups);
  self->chosen = g_new0(guint8, groups->n_groups);
  for (guint32 i = 0; i < groups->n_groups; i++)
    self->is_expanded[i] = groups->groups[0].n_threads <= FEW_THREADS ||
                           (groups->groups[i].kind != EMBER_THREAD_GROUP_POOL &&
                            self->shares->weights[i] > self->shares->whole / 2);
}

static void
read_choice(EmberThreadsPanel *self)
{
  const EmberCallTree *tree = self->shares->tree;
  unchoose_group(self, 0);
  if (ember_query_filters_threads(tree->query))
    for (EmberThreadId id = 0; id < tree->profile->n_threads; id++)
      self->chosen[self->shares->groups->thread_group[id]] |= tree->thread_is_kept[id];
}

static void
show_selection(EmberThreadsPanel *self)
{
  EmberFunctionId function = ember_analysis_get_selected_function(self->analysis);
  g_autofree char *text = NULL;
  const EmberProfile *profile = ember_analysis_get_tree(self->analysis)->profile;
  gboolean has_stacks = ember_profile_has_stacks(profile);
  if (has_stacks && function != EMBER_NONE && function != EMBER_ROOT) {
    g_autofree char *brief = ember_function_dup_brief(&profile->functions[function]);
    g_autofree char *name = ember_wording_bound(brief);
    /* Translators: the legend of a second bar in each row; %s is a function. */
    text = g_strdup_printf(_("Lower bars: %s"), name);
  } else if (has_stacks) {
    text = g_strdup(_("Select a frame to see its share in each."));
  }
  /* It always takes one line, so that the rows do not move under the pointer. */
  gtk_label_set_text(self->selection_label, text ? text : "");
  ember_tooltip_update(self->selection_label, text);
}

static void
show_shares(gpointer widget, gpointer job)
{
  EmberThreadsPanel *self = widget;
  g_autoptr(EmberThreadShares) old = self->shares;
  self->shares = ember_thread_shares_ref(job);

  gboolean is_new = !old || old->groups->profile != self->shares->groups->profile;
  if (is_new)
    start_groups(self);
  /* An older tree must not undo a choice that is still on its way. */
  if (is_new ||
      ember_query_equal(self->shares->tree->query, ember_analysis_get_query(self->analysis)))
    read_choice(self);
  list_groups(self);
  gtk_label_set_text(self->note, explain_rows(self));
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {ember_thread_shares_weigh, show_shares,
                                    (GDestroyNotify)ember_thread_shares_unref};
  EmberThreadsPanel *self = widget;
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  if (!tree || !(stale & (EMBER_STALE_SELECTION | EMBER_STALE_LOOKS | EMBER_STALE_QUERY |
                          EMBER_STALE_OPTIONS)))
    return;
  if (stale & EMBER_STALE_TREE)
    offer_keys(self, tree->profile);
  show_selection(self);
  if (!get_key(self))
    ember_analysis_binding_run(self->binding, &type,
                               ember_thread_shares_new(self->analysis, self->shares));
}

GtkWidget *
ember_threads_panel_new(EmberAnalysis *analysis)
{
  static const EmberListType type = {create_row, fill_row};
  static const EmberRowsSelection selection = {is_selected, NULL, select_rows};
  EmberThreadsPanel *self = g_object_new(EMBER_TYPE_THREADS_PANEL, NULL);
  self->analysis = analysis;
  self->listed = g_array_new(FALSE, FALSE, sizeof(guint32));
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->values = EMBER_LABEL_LIST(ember_label_list_new(analysis));
  gtk_widget_hide(GTK_WIDGET(self->values));
  gtk_box_append(GTK_BOX(gtk_widget_get_parent(self->threads)), GTK_WIDGET(self->values));
  self->rows = ember_list_bind(self->list, &type, &selection, self);
  return GTK_WIDGET(self);
}

static void
ember_threads_panel_finalize(GObject *object)
{
  EmberThreadsPanel *self = EMBER_THREADS_PANEL(object);
  g_clear_pointer(&self->shares, ember_thread_shares_unref);
  g_array_unref(self->listed);
  g_free(self->is_expanded);
  g_free(self->chosen);
  g_free(self->is_listed);
  g_strfreev(self->keys);
  G_OBJECT_CLASS(ember_threads_panel_parent_class)->finalize(object);
}

static void
ember_threads_panel_class_init(EmberThreadsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_threads_panel_finalize;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-threads-panel.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberThreadsPanel, chooser);
  gtk_widget_class_bind_template_child(widget_class, EmberThreadsPanel, threads);
  gtk_widget_class_bind_template_child(widget_class, EmberThreadsPanel, filter);
  gtk_widget_class_bind_template_child(widget_class, EmberThreadsPanel, note);
  gtk_widget_class_bind_template_child(widget_class, EmberThreadsPanel, selection_label);
  gtk_widget_class_bind_template_child(widget_class, EmberThreadsPanel, list);
  gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_key_chosen);
  gtk_widget_class_bind_template_callback(widget_class, choose_listed);
  gtk_widget_class_bind_template_callback(widget_class, clear_filter);
  gtk_widget_class_bind_template_callback(widget_class, toggle_row);
  gtk_widget_class_install_action(widget_class, "threads.expand", NULL, expand_focus);
  gtk_widget_class_install_action(widget_class, "threads.collapse", NULL, expand_focus);
}

static void
ember_threads_panel_init(EmberThreadsPanel *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
