/* The Graph page: the graph with its navigation above and its legend below. */
#include "widgets/graph/ember-graph-view.h"

#include "widgets/common/ember-appearance.h"
#include "widgets/graph/ember-breadcrumbs.h"
#include "widgets/render/ember-legend.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define SWATCH "■"
#define NO_BREAK_SPACE "\u00a0"
#define WIDE_SPACE "\u2003"

struct _EmberGraphView {
  GtkBox parent_instance;

  GtkWidget *path_bar;
  GtkWidget *back;
  GtkWidget *forward;
  GtkWidget *reset;
  EmberBreadcrumbs *breadcrumbs;
  GtkWidget *scroller;
  GtkWidget *empty;
  GtkWidget *undo;
  GtkWidget *legend;

  EmberAnalysis *analysis;
  EmberGraph *graph;
};

G_DEFINE_FINAL_TYPE(EmberGraphView, ember_graph_view, GTK_TYPE_BOX)

static void
append_legend_entry(GString *text, PangoAttrList *attributes, const EmberLegendEntry *entry)
{
  PangoAttribute *color = pango_attr_foreground_new(
      entry->color.red * 257, entry->color.green * 257, entry->color.blue * 257);
  PangoAttribute *unbroken = pango_attr_allow_breaks_new(FALSE);

  if (text->len)
    g_string_append(text, WIDE_SPACE " ");
  color->start_index = unbroken->start_index = (guint)text->len;
  g_string_append(text, SWATCH);
  color->end_index = (guint)text->len;
  g_string_append(text, NO_BREAK_SPACE);
  g_string_append(text, entry->label);
  unbroken->end_index = (guint)text->len;
  pango_attr_list_insert(attributes, color);
  pango_attr_list_insert(attributes, unbroken);
}

/* One label holds the whole legend, so that it wraps like text in a narrow window. */
static void
update_legend(EmberGraphView *self)
{
  const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());
  EmberViewTree *view_tree = ember_analysis_get_view_tree(self->analysis);
  g_autoptr(GArray) entries = view_tree ? ember_legend_new(style, view_tree) : NULL;
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  g_autoptr(GString) text = g_string_new(NULL);

  if (view_tree && ember_view_tree_get_tree(view_tree)->baseline)
    /* Translators: these two head the legend of a comparison. */
    g_string_append(text, style->diff_by_self ? _("Self, against the baseline:")
                                              : _("Total, against the baseline:"));
  for (guint i = 0; entries && i < entries->len; i++)
    append_legend_entry(text, attributes, &g_array_index(entries, EmberLegendEntry, i));
  /* Most queries leave it as it is, and wrapping it anew is slow. */
  if (!g_str_equal(text->str, gtk_label_get_text(GTK_LABEL(self->legend))) ||
      !pango_attr_list_equal(attributes, gtk_label_get_attributes(GTK_LABEL(self->legend)))) {
    gtk_label_set_text(GTK_LABEL(self->legend), text->str);
    gtk_label_set_attributes(GTK_LABEL(self->legend), attributes);
  }
  gtk_widget_set_visible(self->legend, text->len && gtk_widget_get_visible(self->scroller));
}

static void
show_tree(EmberGraphView *self)
{
  EmberViewTree *view_tree = ember_analysis_get_view_tree(self->analysis);
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  gboolean is_empty = view_tree && ember_view_tree_get_root(view_tree)->width == 0;

  if (is_empty)
    adw_status_page_set_description(
        ADW_STATUS_PAGE(self->empty),
        tree->weights->whole ? _("The chosen threads, time range and transforms leave no samples.")
                             : _("This profile has no weight in the chosen metric."));
  gtk_widget_set_visible(self->empty, is_empty);
  gtk_widget_set_visible(self->scroller, !is_empty);
  /* A list of frames has no zoom. */
  gtk_widget_set_visible(self->path_bar, !tree || ember_profile_has_stacks(tree->profile));
}

static void
update(gpointer widget, EmberStale stale)
{
  EmberGraphView *self = widget;

  if (stale & EMBER_STALE_TREE)
    show_tree(self);
  if (stale & (EMBER_STALE_TREE | EMBER_STALE_LOOKS))
    update_legend(self);
  gtk_widget_set_sensitive(self->reset, ember_graph_is_zoomed(self->graph));
}

static void
on_back(EmberGraphView *self)
{
  ember_analysis_go_back(self->analysis);
}

static void
on_forward(EmberGraphView *self)
{
  ember_analysis_go_forward(self->analysis);
}

static void
on_undo(EmberGraphView *self)
{
  ember_analysis_undo(self->analysis);
}

/* The button is about to turn insensitive, and must not take the focus with it. */
static void
on_reset(EmberGraphView *self)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->graph));
  ember_graph_reset_zoom(self->graph);
}

static gboolean
ember_graph_view_grab_focus(GtkWidget *widget)
{
  EmberGraphView *self = EMBER_GRAPH_VIEW(widget);

  return gtk_widget_grab_focus(gtk_widget_get_visible(self->scroller) ? GTK_WIDGET(self->graph)
                                                                      : self->undo);
}

static void
ember_graph_view_class_init(EmberGraphViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  widget_class->grab_focus = ember_graph_view_grab_focus;

  g_type_ensure(EMBER_TYPE_BREADCRUMBS);
  gtk_widget_class_set_css_name(widget_class, "graphview");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-graph-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, path_bar);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, back);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, forward);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, reset);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, breadcrumbs);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, scroller);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, empty);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, undo);
  gtk_widget_class_bind_template_child(widget_class, EmberGraphView, legend);
  gtk_widget_class_bind_template_callback(widget_class, on_back);
  gtk_widget_class_bind_template_callback(widget_class, on_forward);
  gtk_widget_class_bind_template_callback(widget_class, on_undo);
  gtk_widget_class_bind_template_callback(widget_class, on_reset);
}

static void
ember_graph_view_init(EmberGraphView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
ember_graph_view_new(EmberAnalysis *analysis)
{
  EmberGraphView *self = g_object_new(EMBER_TYPE_GRAPH_VIEW, NULL);

  self->analysis = analysis;
  self->graph = EMBER_GRAPH(ember_graph_new(analysis));
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(self->scroller), GTK_WIDGET(self->graph));
  ember_breadcrumbs_set_analysis(self->breadcrumbs, analysis);

  g_object_bind_property(analysis, "can-go-back", self->back, "sensitive", G_BINDING_SYNC_CREATE);
  g_object_bind_property(analysis, "can-go-forward", self->forward, "sensitive",
                         G_BINDING_SYNC_CREATE);
  g_object_bind_property(analysis, "can-undo", self->undo, "visible", G_BINDING_SYNC_CREATE);
  ember_analysis_binding_new_immediate(self, analysis, update);
  return GTK_WIDGET(self);
}

EmberGraph *
ember_graph_view_get_graph(EmberGraphView *self)
{
  return self->graph;
}
