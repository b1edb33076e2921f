/* Lists callers, callees or a stack. */
#include "widgets/panels/ember-frame-list.h"

#include "model/tree/ember-verdict.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-colors.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/tables/list/ember-list.h"

#include <math.h>

struct _EmberFrameList {
  AdwBin parent_instance;

  GtkWidget *list;
  GtkLabel *empty_label;

  EmberAnalysis *analysis;
  EmberRows *rows;
  EmberViewTree *view_tree;
  GArray *entries;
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

static void
set_change(EmberFrameList *self, GtkWidget *cell, const EmberChange *change)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(self->view_tree);
  const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());
  const EmberDifference *difference = ember_change_get_main(change);
  g_autofree char *text = ember_format_change(difference->points, EMBER_NUMBERS_LOCAL);
  g_autofree char *tooltip = ember_verdict_dup_change(tree, change);
  ember_cell_set(
      cell, (EmberCellContent){.text = text,
                               .tooltip = tooltip,
                               .bar = fabs(difference->points) / tree->comparison->largest_points,
                               .has_color = TRUE,
                               .color = ember_color_of_change(style, difference->verdict)});
}

static void
fill_row(gpointer owner, guint column, GtkWidget *row, guint position)
{
  EmberFrameList *self = owner;
  const EmberFrameEntry *entry = get_entry(self, position);
  if (!entry)
    return;
  const EmberCallTree *tree = ember_view_tree_get_tree(self->view_tree);
  ember_cell_set(gtk_widget_get_first_child(row),
                 ember_cell_describe_function(self->analysis, tree->profile, entry->function,
                                              entry->branch ? entry->branch->kind : 0));
  if (entry->change)
    set_change(self, gtk_widget_get_last_child(row), entry->change);
  else
    ember_cell_set_weight(gtk_widget_get_last_child(row), tree, entry->weight, self->whole,
                          entry->is_lower_bound);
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
  const EmberFrameEntry *entry = get_entry(self, position);
  if (!entry || self->view_tree != ember_analysis_get_view_tree(self->analysis))
    return FALSE;
  EmberBranch *branch = entry->branch ? entry->branch : find_neighbour(self, entry->function);
  if (branch)
    ember_analysis_select(self->analysis, branch);
  else
    ember_analysis_select_function(self->analysis, entry->function);
  return ember_analysis_get_selected_function(self->analysis) == entry->function;
}

static void
on_row_activated(EmberFrameList *self, guint position)
{
  if (select_entry(self, position))
    ember_analysis_reveal(self->analysis, ember_analysis_get_selection(self->analysis));
}

void
ember_frame_list_set(EmberFrameList *self, EmberViewTree *view_tree, GArray *entries, gint64 whole)
{
  g_set_object(&self->view_tree, view_tree);
  g_clear_pointer(&self->entries, g_array_unref);
  self->entries = entries ? g_array_ref(entries) : NULL;
  self->whole = whole;

  ember_rows_set_count(self->rows, entries ? entries->len : 0);
  ember_list_refresh(self->list);
  if (entries && entries->len)
    ember_list_scroll_to(self->list, 0);
  gtk_widget_set_visible(GTK_WIDGET(self->empty_label), entries && entries->len == 0);
}

GtkWidget *
ember_frame_list_new(EmberAnalysis *analysis, const char *label, const char *empty_text)
{
  static const EmberListType type = {create_row, fill_row, select_entry};
  EmberFrameList *self = g_object_new(EMBER_TYPE_FRAME_LIST, NULL);
  self->analysis = g_object_ref(analysis);
  self->rows = ember_list_bind(self->list, &type, NULL, self);
  gtk_label_set_text(self->empty_label, empty_text);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 -1);
  return GTK_WIDGET(self);
}

static void
ember_frame_list_finalize(GObject *object)
{
  EmberFrameList *self = EMBER_FRAME_LIST(object);
  g_clear_object(&self->analysis);
  g_clear_object(&self->view_tree);
  g_clear_pointer(&self->entries, g_array_unref);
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
}

static void
ember_frame_list_init(EmberFrameList *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
