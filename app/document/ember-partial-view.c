#include "app/document/ember-partial-view.h"

#include "model/profile/ember-units.h"
#include "widgets/graph/ember-graph-view.h"

#include <glib/gi18n.h>

struct _EmberPartialView {
  GtkBox parent_instance;

  GtkLabel *total;
  GtkLabel *detail;
  GtkProgressBar *progress;
  GtkBox *body;
  GtkLabel *hover;
  GtkLabel *matched;

  EmberAnalysis *analysis;
  EmberGraph *graph;
  EmberSearchBar *search_bar;
  gboolean lacks_filters;
  gboolean is_typing; /* the search had the focus last, even if that has left the view since */
};

G_DEFINE_FINAL_TYPE(EmberPartialView, ember_partial_view, GTK_TYPE_BOX)

static void
update_hover(EmberPartialView *self)
{
  const char *hover = ember_canvas_get_hover_text(GTK_WIDGET(self->graph));
  /* Translators: %s describes a frame of a profile that is still loading. */
  g_autofree char *text = *hover ? g_strdup_printf(_("So far: %s"), hover) : NULL;

  gtk_label_set_text(self->hover, text ? text : "");
}

static void
update_figures(EmberPartialView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberSearch *search = ember_analysis_get_search(self->analysis);
  g_autofree char *weight =
      ember_format_weight(tree->metric, tree->weights->whole, EMBER_NUMBERS_LOCAL);
  g_autofree char *total = g_strdup_printf(
      /* Translators: %s is a weight, such as "2,607 samples". */
      self->lacks_filters ? _("It shows the first %s, without your filters, and will change.")
                          /* Translators: %s is a weight, such as "2,607 samples". */
                          : _("It shows the first %s, and will change."),
      weight);
  g_autofree char *share = ember_format_share(search ? search->matched : 0,
                                              ember_call_tree_get_whole(tree), EMBER_NUMBERS_LOCAL);
  /* Translators: %s is a percentage. */
  g_autofree char *matched = g_strdup_printf(_("Matched so far: %s"), share);

  gtk_label_set_text(self->total, total);
  gtk_label_set_text(self->matched, matched);
  gtk_widget_set_visible(GTK_WIDGET(self->matched), search != NULL);
}

static gboolean
is_searching(EmberPartialView *self)
{
  return gtk_widget_get_visible(GTK_WIDGET(self->search_bar));
}

static void
on_search_toggled(EmberPartialView *self)
{
  if (!is_searching(self))
    gtk_widget_grab_focus(GTK_WIDGET(self->graph));
}

static void
on_focus_entered(GtkEventController *controller, EmberPartialView *self)
{
  self->is_typing = EMBER_IS_SEARCH_BAR(gtk_event_controller_get_widget(controller));
}

static void
add_part(EmberPartialView *self, GtkWidget *part)
{
  GtkEventController *focus = gtk_event_controller_focus_new();

  g_signal_connect_object(focus, "enter", G_CALLBACK(on_focus_entered), self, 0);
  gtk_widget_add_controller(part, focus);
  gtk_box_append(self->body, part);
}

static void
search(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_search_bar_open(EMBER_PARTIAL_VIEW(widget)->search_bar, NULL);
}

static void
step(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_analysis_step(EMBER_PARTIAL_VIEW(widget)->analysis, EMBER_NONE,
                      g_str_equal(action, "document.next-hit") ? 1 : -1);
}

static void
use_selection(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberPartialView *self = EMBER_PARTIAL_VIEW(widget);
  EmberBranch *selection = ember_analysis_get_selection(self->analysis);

  if (g_str_equal(action, "document.zoom-to-selection"))
    ember_analysis_zoom_to(self->analysis, selection);
  else if (selection && selection->function != EMBER_ROOT)
    ember_search_bar_open(self->search_bar,
                          ember_analysis_get_name(self->analysis, selection->function));
}

/* With nothing left to undo here, the key goes on to cancel the load. */
static gboolean
escape(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberPartialView *self = EMBER_PARTIAL_VIEW(widget);

  if (ember_analysis_is_zoomed(self->analysis))
    ember_analysis_zoom_to(self->analysis, NULL);
  else if (is_searching(self))
    ember_search_bar_close(self->search_bar);
  else if (ember_analysis_get_selection(self->analysis))
    ember_analysis_select(self->analysis, NULL);
  else
    return FALSE;
  return TRUE;
}

static gboolean
ember_partial_view_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(EMBER_PARTIAL_VIEW(widget)->graph));
}

static void
ember_partial_view_dispose(GObject *object)
{
  EmberPartialView *self = EMBER_PARTIAL_VIEW(object);

  if (self->analysis) {
    g_signal_handlers_disconnect_by_data(self->analysis, self);
    g_signal_handlers_disconnect_by_data(self->graph, self);
    g_signal_handlers_disconnect_by_data(self->search_bar, self);
  }
  g_clear_object(&self->analysis);
  G_OBJECT_CLASS(ember_partial_view_parent_class)->dispose(object);
}

static void
ember_partial_view_class_init(EmberPartialViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_partial_view_dispose;
  widget_class->grab_focus = ember_partial_view_grab_focus;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-partial-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberPartialView, total);
  gtk_widget_class_bind_template_child(widget_class, EmberPartialView, detail);
  gtk_widget_class_bind_template_child(widget_class, EmberPartialView, progress);
  gtk_widget_class_bind_template_child(widget_class, EmberPartialView, body);
  gtk_widget_class_bind_template_child(widget_class, EmberPartialView, hover);
  gtk_widget_class_bind_template_child(widget_class, EmberPartialView, matched);

  /* These stand in for the tab's own. Its others stay off, as it has no profile yet. */
  gtk_widget_class_install_action(widget_class, "document.search", NULL, search);
  gtk_widget_class_install_action(widget_class, "document.next-hit", NULL, step);
  gtk_widget_class_install_action(widget_class, "document.previous-hit", NULL, step);
  gtk_widget_class_install_action(widget_class, "document.zoom-to-selection", NULL, use_selection);
  gtk_widget_class_install_action(widget_class, "document.search-selection", NULL, use_selection);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_slash, 0, "document.search", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "document.search",
                                      NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_g, GDK_CONTROL_MASK,
                                      "document.next-hit", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_g, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                      "document.previous-hit", NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Escape, 0, escape, NULL);
}

static void
ember_partial_view_init(EmberPartialView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

EmberPartialView *
ember_partial_view_new(EmberAnalysis *analysis, gboolean lacks_filters)
{
  EmberPartialView *self = g_object_new(EMBER_TYPE_PARTIAL_VIEW, NULL);
  GtkWidget *graph_view = ember_graph_view_new(analysis);

  self->analysis = g_object_ref(analysis);
  self->lacks_filters = lacks_filters;
  self->graph = ember_graph_view_get_graph(EMBER_GRAPH_VIEW(graph_view));
  self->search_bar = ember_search_bar_new(analysis);
  add_part(self, graph_view);
  add_part(self, GTK_WIDGET(self->search_bar));
  g_signal_connect_swapped(analysis, "tree-changed", G_CALLBACK(update_figures), self);
  g_signal_connect_swapped(analysis, "search-changed", G_CALLBACK(update_figures), self);
  g_signal_connect_swapped(self->graph, "notify::hover-text", G_CALLBACK(update_hover), self);
  g_signal_connect_swapped(self->search_bar, "notify::visible", G_CALLBACK(on_search_toggled),
                           self);
  update_figures(self);
  return self;
}

void
ember_partial_view_set_progress(EmberPartialView *self, double fraction, const char *detail)
{
  if (fraction < 0)
    gtk_progress_bar_pulse(self->progress);
  else
    gtk_progress_bar_set_fraction(self->progress, fraction);
  gtk_label_set_text(self->detail, detail);
}

gboolean
ember_partial_view_is_in_use(EmberPartialView *self)
{
  return ember_analysis_is_zoomed(self->analysis) || is_searching(self);
}

gboolean
ember_partial_view_pass_zoom(EmberPartialView *self, EmberAnalysis *whole)
{
  EmberBranch *zoom = ember_analysis_get_zoom(self->analysis);
  EmberViewTree *view_tree = ember_analysis_get_view_tree(self->analysis);
  EmberViewport seen = ember_analysis_get_viewport(self->analysis), frame;
  g_auto(GStrv) path = NULL;

  if (!ember_analysis_is_zoomed(self->analysis))
    return FALSE;
  path = ember_view_tree_dup_path(view_tree, zoom);
  ember_analysis_zoom_to(whole, ember_view_tree_resolve(ember_analysis_get_view_tree(whole),
                                                        (const char *const *)path));

  /* A free zoom keeps its place within the frame, which has moved and changed its width. */
  ember_analysis_zoom_to(self->analysis, zoom);
  frame = ember_analysis_get_viewport(self->analysis);
  if ((seen.left != frame.left || seen.right != frame.right) && frame.left < frame.right &&
      ember_analysis_get_zoom(whole)->depth == zoom->depth) {
    EmberViewport now = ember_analysis_get_viewport(whole);
    double scale = (now.right - now.left) / (frame.right - frame.left);

    ember_analysis_set_viewport(whole,
                                (EmberViewport){now.left + (seen.left - frame.left) * scale,
                                                now.right - (frame.right - seen.right) * scale});
  }
  return TRUE;
}

void
ember_partial_view_pass_search(EmberPartialView *self, EmberSearchBar *bar)
{
  if (is_searching(self))
    ember_search_bar_continue(bar, self->search_bar, self->is_typing);
}
