/* Lists callers, callees, a stack or hotspots. */
#include "widgets/panels/ember-frame-list.h"

#include "model/profile/ember-units.h"
#include "model/tree/ember-verdict.h"
#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-brief.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/tables/list/ember-list.h"

#include <glib/gi18n.h>

#define MOST_BRIEFS 200

struct _EmberFrameList {
  AdwBin parent_instance;

  GtkWidget *list;
  GtkLabel *empty_label;

  EmberAnalysis *analysis;
  gboolean is_ranking;
  double held_scroll; /* until the next layout */
  EmberRows *rows;
  EmberViewTree *view_tree;
  GArray *entries;
  EmberHotspots *hotspots; /* which the entries may point into */
  GStrv briefs;            /* per entry, for the first MOST_BRIEFS */
  gint64 whole;
};

G_DEFINE_FINAL_TYPE(EmberFrameList, ember_frame_list, ADW_TYPE_BIN)

static const EmberFrameEntry *
get_entry(EmberFrameList *self, guint position)
{
  return self->entries && position < self->entries->len
             ? &g_array_index(self->entries, EmberFrameEntry, position)
             : NULL;
}

static GtkWidget *
create_row(gpointer owner, guint column)
{
  return ember_cell_pair_new();
}

static GtkWidget *
create_ranked_row(gpointer owner, guint column)
{
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *remark = ember_cell_new(EMBER_CELL_TEXT, 8);
  gtk_widget_add_css_class(remark, "remark");
  gtk_box_append(GTK_BOX(row), ember_cell_pair_new());
  gtk_box_append(GTK_BOX(row), remark);
  return row;
}

/* `full` is the weight that fills a bar. */
static void
fill_pair(EmberFrameList *self, GtkWidget *pair, guint position, gint64 full)
{
  const EmberFrameEntry *entry = get_entry(self, position);
  const EmberCallTree *tree = ember_view_tree_get_tree(self->view_tree);
  GtkWidget *bar = gtk_widget_get_last_child(pair);
  EmberCellContent name = ember_cell_describe_function(
      self->analysis, tree->profile, entry->function, entry->branch ? entry->branch->kind : 0);

  ember_cell_set_brief(gtk_widget_get_first_child(pair), name,
                       position < MOST_BRIEFS ? self->briefs[position] : NULL);
  if (entry->change) {
    g_autofree char *tooltip = ember_verdict_dup_change(tree, entry->change);
    ember_cell_set_change(bar, ember_change_get_main(entry->change),
                          tree->comparison->largest_points, tooltip);
  } else {
    ember_cell_set_weight(bar, tree, entry->weight, self->whole, entry->is_lower_bound);
    ember_cell_set_bar(bar, full ? ABS((double)entry->weight / (double)full) : 0);
  }
}

static void
fill_row(gpointer owner, guint column, GtkWidget *row, guint position)
{
  EmberFrameList *self = owner;
  if (get_entry(self, position))
    fill_pair(self, row, position, self->whole);
}

static char *
dup_remark(EmberFrameList *self, const EmberFrameEntry *entry)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(self->view_tree);

  if (entry->change)
    return ember_verdict_dup_change(tree, entry->change);
  if (!entry->hotspot || entry->hotspot->mostly == EMBER_NONE)
    return ember_wording_qualify(
        ember_format_weight(tree->metric, entry->weight, EMBER_NUMBERS_LOCAL),
        entry->is_lower_bound);
  const EmberFunction *mostly = &tree->profile->functions[entry->hotspot->mostly];
  g_autofree char *name = ember_analysis_get_raw_names(self->analysis)
                              ? g_strdup(mostly->symbol)
                              : ember_function_dup_brief(mostly);
  /* Translators: follows a function's name and share; %s is a function that it calls. */
  return g_strdup_printf(_("mostly in %s"), name);
}

static void
fill_ranked_row(gpointer owner, guint column, GtkWidget *row, guint position)
{
  EmberFrameList *self = owner;
  if (!get_entry(self, position))
    return;
  g_autofree char *remark = dup_remark(self, get_entry(self, position));
  fill_pair(self, gtk_widget_get_first_child(row), position, get_entry(self, 0)->weight);
  ember_cell_set(gtk_widget_get_last_child(row),
                 (EmberCellContent){.text = remark, .is_dim = TRUE});
}

/* NULL once the analysis has moved on. */
static const EmberFrameEntry *
get_current_entry(EmberFrameList *self, guint position)
{
  return self->view_tree == ember_analysis_get_view_tree(self->analysis) ? get_entry(self, position)
                                                                         : NULL;
}

static void
on_motion(EmberFrameList *self, double x, double y)
{
  const EmberFrameEntry *entry = get_current_entry(
      self, ember_list_get_position(gtk_widget_pick(self->list, x, y, GTK_PICK_DEFAULT)));
  ember_analysis_set_highlight(self->analysis, entry ? entry->function : EMBER_NONE);
}

static void
on_leave(EmberFrameList *self)
{
  ember_analysis_set_highlight(self->analysis, EMBER_NONE);
}

/* The frame of `function` next to the selection, so that a click takes one step in the graph. */
static EmberBranch *
find_neighbour(EmberFrameList *self, EmberFunctionId function)
{
  EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  if (!selection)
    return NULL;
  if (selection->parent && selection->parent->function == function)
    return selection->parent;
  guint32 n_children = 0;
  EmberBranch *children = ember_view_tree_get_children(self->view_tree, selection, &n_children);
  for (guint32 i = 0; i < n_children; i++)
    if (children[i].function == function)
      return &children[i];
  return NULL;
}

static gboolean
select_entry(gpointer owner, guint position)
{
  EmberFrameList *self = owner;
  const EmberFrameEntry *entry = get_current_entry(self, position);
  if (!entry)
    return FALSE;
  EmberBranch *branch = entry->branch;
  if (entry->hotspot)
    branch = ember_view_tree_locate(self->view_tree, entry->hotspot->node);
  else if (!branch && !self->is_ranking)
    branch = find_neighbour(self, entry->function);
  if (branch)
    ember_analysis_select(self->analysis, branch);
  else
    ember_analysis_select_function(self->analysis, entry->function);
  return ember_analysis_get_selected_function(self->analysis) == entry->function;
}

static void
restore_scroll(EmberFrameList *self, GdkFrameClock *clock)
{
  g_signal_handlers_disconnect_by_func(clock, restore_scroll, self);
  gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->list)),
                           self->held_scroll);
}

/* When the details take room from the list, GTK keeps the clicked row at the same fraction of its
 * height, and so moves it from under the pointer. */
static void
hold_scroll(EmberFrameList *self)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock(self->list);
  self->held_scroll =
      gtk_adjustment_get_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->list)));
  if (clock)
    g_signal_connect_object(clock, "layout", G_CALLBACK(restore_scroll), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
on_row_activated(gpointer owner, guint position)
{
  EmberFrameList *self = owner;
  if (self->is_ranking && !ember_analysis_get_selection(self->analysis))
    hold_scroll(self);
  if (select_entry(self, position))
    ember_analysis_reveal(self->analysis, ember_analysis_get_selection(self->analysis));
}

static gboolean
is_selected(gpointer owner, guint position)
{
  EmberFrameList *self = owner;
  const EmberFrameEntry *entry = get_current_entry(self, position);
  return entry && entry->function == ember_analysis_get_selected_function(self->analysis);
}

void
ember_frame_list_refresh(EmberFrameList *self)
{
  ember_rows_selection_changed(self->rows);
  ember_list_refresh(self->list);
  /* The details that come with a selection take room from the list. */
  for (guint position = 0; get_entry(self, position); position++)
    if (is_selected(self, position))
      ember_list_scroll_to(self->list, position);
}

static GStrv
dup_briefs(EmberFrameList *self)
{
  EmberFunctionId functions[MOST_BRIEFS];
  guint count = 0;
  for (; count < MOST_BRIEFS && get_entry(self, count); count++)
    functions[count] = get_entry(self, count)->function;
  return ember_profile_dup_briefs(ember_view_tree_get_tree(self->view_tree)->profile, functions,
                                  count);
}

void
ember_frame_list_set(EmberFrameList *self, EmberViewTree *view_tree, GArray *entries, gint64 whole)
{
  g_set_object(&self->view_tree, view_tree);
  g_clear_pointer(&self->entries, g_array_unref);
  self->entries = entries ? g_array_ref(entries) : NULL;
  self->whole = whole;
  g_clear_pointer(&self->hotspots, ember_hotspots_unref);
  self->hotspots = ember_hotspots_ref(ember_analysis_get_hotspots(self->analysis));
  g_strfreev(self->briefs);
  self->briefs = dup_briefs(self);

  ember_rows_set_count(self->rows, entries ? entries->len : 0);
  ember_list_refresh(self->list);
  if (entries && entries->len)
    ember_list_scroll_to(self->list, 0);
  gtk_widget_set_visible(GTK_WIDGET(self->empty_label), entries && entries->len == 0);
}

static EmberFrameList *
new_list(EmberAnalysis *analysis, const char *label, const char *empty_text)
{
  EmberFrameList *self = g_object_new(EMBER_TYPE_FRAME_LIST, NULL);
  self->analysis = g_object_ref(analysis);
  gtk_label_set_text(self->empty_label, empty_text);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 -1);
  return self;
}

GtkWidget *
ember_frame_list_new(EmberAnalysis *analysis, const char *label, const char *empty_text)
{
  static const EmberListType type = {create_row, fill_row, select_entry};
  EmberFrameList *self = new_list(analysis, label, empty_text);
  self->rows = ember_list_bind(self->list, &type, NULL, self);
  return GTK_WIDGET(self);
}

GtkWidget *
ember_frame_list_new_ranking(EmberAnalysis *analysis, const char *label, const char *empty_text)
{
  static const EmberListType type = {create_ranked_row, fill_ranked_row, select_entry};
  static const EmberRowsSelection selection = {is_selected, on_row_activated};
  EmberFrameList *self = new_list(analysis, label, empty_text);
  self->is_ranking = TRUE;
  gtk_list_view_set_single_click_activate(GTK_LIST_VIEW(self->list), FALSE);
  self->rows = ember_list_bind(self->list, &type, &selection, self);
  return GTK_WIDGET(self);
}

static void
ember_frame_list_finalize(GObject *object)
{
  EmberFrameList *self = EMBER_FRAME_LIST(object);
  g_clear_object(&self->analysis);
  g_clear_object(&self->view_tree);
  g_clear_pointer(&self->entries, g_array_unref);
  g_clear_pointer(&self->hotspots, ember_hotspots_unref);
  g_strfreev(self->briefs);
  G_OBJECT_CLASS(ember_frame_list_parent_class)->finalize(object);
}

static void
ember_frame_list_class_init(EmberFrameListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_frame_list_finalize;

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-frame-list.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberFrameList, list);
  gtk_widget_class_bind_template_child(widget_class, EmberFrameList, empty_label);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_motion);
  gtk_widget_class_bind_template_callback(widget_class, on_leave);
}

static void
ember_frame_list_init(EmberFrameList *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
