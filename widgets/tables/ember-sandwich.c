/* Shows the callers and callees of the selected function. */
#include "widgets/tables/ember-sandwich.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-wording.h"
#include "widgets/graph/ember-graph.h"
#include "widgets/tables/list/ember-cell.h"

#include <glib/gi18n.h>

/* About a pixel of a wide window. */
#define DRAWN_SHARE (1.0 / 2000)

struct _EmberSandwich {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkWidget *reset;
  GtkScrolledWindow *callers_window;
  GtkScrolledWindow *callees_window;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberGraph *callers;
  EmberGraph *callees;
  EmberCallTree *tree; /* of the graphs */
  EmberFunctionId wanted;
};

G_DEFINE_FINAL_TYPE(EmberSandwich, ember_sandwich, ADW_TYPE_BIN)

typedef struct {
  EmberCallTree *tree;
  EmberFunctionId function;
  EmberViewTree *callers;
  EmberViewTree *callees;
} Job;

static void
merge_frames(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  job->callers = ember_view_tree_new_callers(job->tree, job->function);
  job->callees = ember_view_tree_new_callees(job->tree, job->function);
  ember_view_tree_prepare(job->callers, DRAWN_SHARE, cancellable);
  ember_view_tree_prepare(job->callees, DRAWN_SHARE, cancellable);
}

static void
update_reset(EmberSandwich *self)
{
  gtk_widget_set_sensitive(self->reset, ember_graph_is_zoomed(self->callers) ||
                                            ember_graph_is_zoomed(self->callees));
}

static void
show_view_trees(gpointer widget, gpointer data)
{
  EmberSandwich *self = widget;
  Job *job = data;
  g_set_object(&self->tree, job->tree);
  ember_graph_set_view_tree(self->callers, job->callers);
  ember_graph_set_view_tree(self->callees, job->callees);
  update_reset(self);

  g_autofree char *name = ember_wording_bound(
      ember_cell_describe_function(self->analysis, job->tree->profile, job->function, 0).text);
  gtk_label_set_text(self->title, name);
}

static void
free_job(gpointer data)
{
  Job *job = data;
  g_object_unref(job->tree);
  g_clear_object(&job->callers);
  g_clear_object(&job->callees);
  g_free(job);
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {merge_frames, show_view_trees, free_job};
  EmberSandwich *self = widget;
  EmberFunctionId function = ember_analysis_get_selected_function(self->analysis);
  if (function == self->wanted && !(stale & EMBER_STALE_LOOKS))
    return;
  self->wanted = function;
  if (function == EMBER_NONE)
    return;

  Job *job = g_new0(Job, 1);
  job->tree = g_object_ref(ember_analysis_get_tree(self->analysis));
  job->function = function;
  ember_analysis_binding_run(self->binding, &type, job);
}

static void
on_function_activated(EmberSandwich *self, guint function)
{
  if (self->tree && ember_analysis_shows(self->analysis, self->tree->profile))
    ember_analysis_select_function(self->analysis, function);
}

static void
reset_zoom(EmberSandwich *self)
{
  ember_graph_reset_zoom(self->callers);
  ember_graph_reset_zoom(self->callees);
}

static void
deselect(EmberSandwich *self)
{
  ember_analysis_select(self->analysis, NULL);
}

static EmberGraph *
add_graph(EmberSandwich *self, GtkScrolledWindow *window, gboolean icicle, const char *label)
{
  GtkWidget *graph = ember_graph_new_detached(self->analysis, icicle);
  gtk_scrolled_window_set_child(window, graph);
  gtk_accessible_update_property(GTK_ACCESSIBLE(graph), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  g_signal_connect_object(graph, "function-activated", G_CALLBACK(on_function_activated), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(graph, "zoom-changed", G_CALLBACK(update_reset), self, G_CONNECT_SWAPPED);
  return EMBER_GRAPH(graph);
}

GtkWidget *
ember_sandwich_new(EmberAnalysis *analysis)
{
  EmberSandwich *self = g_object_new(EMBER_TYPE_SANDWICH, NULL);
  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->callers = add_graph(self, self->callers_window, FALSE, _("Callers"));
  self->callees = add_graph(self, self->callees_window, TRUE, _("Callees"));
  return GTK_WIDGET(self);
}

static void
ember_sandwich_finalize(GObject *object)
{
  g_clear_object(&EMBER_SANDWICH(object)->tree);
  G_OBJECT_CLASS(ember_sandwich_parent_class)->finalize(object);
}

static void
ember_sandwich_class_init(EmberSandwichClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_sandwich_finalize;

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-sandwich.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberSandwich, title);
  gtk_widget_class_bind_template_child(widget_class, EmberSandwich, reset);
  gtk_widget_class_bind_template_child(widget_class, EmberSandwich, callers_window);
  gtk_widget_class_bind_template_child(widget_class, EmberSandwich, callees_window);
  gtk_widget_class_bind_template_callback(widget_class, reset_zoom);
  gtk_widget_class_bind_template_callback(widget_class, deselect);
}

static void
ember_sandwich_init(EmberSandwich *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
