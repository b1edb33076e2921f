/* A tab's views and side panels, and how the two share its room. */
#include "app/document/ember-document-view-private.h"
#include "app/settings/ember-settings.h"
#include "widgets/graph/ember-graph-view.h"
#include "widgets/panels/ember-frame-panel.h"
#include "widgets/panels/ember-search-panel.h"
#include "widgets/panels/ember-threads-panel.h"
#include "widgets/tables/ember-call-tree-view.h"
#include "widgets/tables/ember-functions-view.h"
#include "widgets/time/ember-timeline-view.h"

/* Below this width the panel would leave the view too little. */
#define SIDE_BY_SIDE_WIDTH 740
#define WIDEST_PANEL_SHARE 0.35
#define STACKED_VIEW_SHARE 0.67
#define WIDTH_KEY "ember-arranged-width"

static const struct {
  const char *name;
  GtkWidget *(*make)(EmberAnalysis *analysis);
} pages[] = {
    {"graph", ember_graph_view_new},         {"call-tree", ember_call_tree_view_new},
    {"functions", ember_functions_view_new}, {"timeline", ember_timeline_view_new},
    {"frame", ember_frame_panel_new},        {"search", ember_search_panel_new},
    {"threads", ember_threads_panel_new},
};

static void
show_page(EmberDocumentView *self, GtkStack *stack, const char *name, const char *action)
{
  for (gsize i = 0; i < G_N_ELEMENTS(pages) && !gtk_stack_get_child_by_name(stack, name); i++)
    if (g_str_equal(pages[i].name, name)) {
      GtkWidget *page = pages[i].make(self->analysis);

      gtk_stack_add_named(stack, page, name);
      ember_status_line_follow(self->status_line, page);
    }
  gtk_stack_set_visible_child_name(stack, name);
  ember_document_view_set_action_state(self, action, g_variant_new_string(name));
}

void
ember_document_view_show_view(EmberDocumentView *self, const char *name)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);

  show_page(self, self->views, name, "view");
  gtk_widget_set_visible(self->layout_switch, g_str_equal(name, "graph") &&
                                                  tree->profile->structure != EMBER_STRUCTURE_NONE);
}

void
ember_document_view_show_panel(EmberDocumentView *self, const char *name)
{
  show_page(self, self->panels, name, "panel");
}

void
ember_document_view_focus_view(EmberDocumentView *self)
{
  GtkWidget *view = gtk_stack_get_visible_child(self->views);

  if (view && !gtk_widget_grab_focus(view) && !gtk_widget_get_focus_child(view))
    gtk_widget_child_focus(view, GTK_DIR_TAB_FORWARD);
}

static gboolean
has_focus_in_panel(EmberDocumentView *self)
{
  return gtk_widget_get_focus_child(GTK_WIDGET(self->paned)) == self->side;
}

void
ember_document_view_switch_focus(EmberDocumentView *self)
{
  if (has_focus_in_panel(self) || !gtk_widget_get_visible(self->side))
    ember_document_view_focus_view(self);
  else
    gtk_widget_child_focus(self->side, GTK_DIR_TAB_FORWARD);
}

static int
get_arranged_width(EmberDocumentView *self)
{
  return GPOINTER_TO_INT(g_object_get_data(G_OBJECT(self->paned), WIDTH_KEY));
}

static void
arrange(gpointer data)
{
  EmberDocumentView *self = data;
  int width = gtk_widget_get_width(GTK_WIDGET(self->paned));
  int wanted = g_settings_get_int(ember_settings_get(), "panel-width");

  g_object_set_data(G_OBJECT(self->paned), WIDTH_KEY, GINT_TO_POINTER(width));
  if (width < SIDE_BY_SIDE_WIDTH) {
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self->paned), GTK_ORIENTATION_VERTICAL);
    gtk_paned_set_position(self->paned,
                           gtk_widget_get_height(GTK_WIDGET(self->paned)) * STACKED_VIEW_SHARE);
  } else {
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self->paned), GTK_ORIENTATION_HORIZONTAL);
    gtk_paned_set_position(self->paned, width - MIN(wanted, width * WIDEST_PANEL_SHARE));
  }
  self->arrange_source = 0;
}

/* GtkPaned reports this on every change of size, during which nothing may be moved. */
static void
on_resized(EmberDocumentView *self)
{
  if (!self->arrange_source)
    self->arrange_source = g_idle_add_once(arrange, self);
}

static void
on_moved(EmberDocumentView *self)
{
  int width = gtk_widget_get_width(GTK_WIDGET(self->paned));
  gboolean is_by_user = !self->arrange_source && width == get_arranged_width(self);

  if (is_by_user && width >= SIDE_BY_SIDE_WIDTH && gtk_widget_get_visible(self->side))
    g_settings_set_int(ember_settings_get(), "panel-width",
                       CLAMP(width - gtk_paned_get_position(self->paned), 1, G_MAXINT16));
}

static void
show_or_hide_panel(EmberDocumentView *self)
{
  gboolean is_shown = g_settings_get_boolean(ember_settings_get(), "show-panel");

  if (!is_shown && has_focus_in_panel(self) && gtk_widget_get_mapped(self->side))
    ember_document_view_focus_view(self);
  gtk_widget_set_visible(self->side, is_shown);
}

void
ember_document_view_manage_panel(EmberDocumentView *self)
{
  g_signal_connect_swapped(ember_settings_get(), "changed::show-panel",
                           G_CALLBACK(show_or_hide_panel), self);
  show_or_hide_panel(self);
  g_signal_connect_swapped(self->paned, "notify::max-position", G_CALLBACK(on_resized), self);
  g_signal_connect_swapped(self->paned, "notify::position", G_CALLBACK(on_moved), self);
}
