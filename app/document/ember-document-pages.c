/* A tab's views and side panels, and how the two share its room. */
#include "app/document/ember-document-view-private.h"
#include "app/settings/ember-settings.h"
#include "model/profile/ember-lack.h"
#include "widgets/common/ember-tooltip.h"
#include "widgets/graph/ember-graph-view.h"
#include "widgets/panels/ember-frame-panel.h"
#include "widgets/panels/ember-search-panel.h"
#include "widgets/panels/ember-threads-panel.h"
#include "widgets/source/ember-source-view.h"
#include "widgets/tables/ember-call-tree-view.h"
#include "widgets/tables/ember-functions-view.h"
#include "widgets/tables/ember-markers-view.h"
#include "widgets/time/ember-timeline-view.h"

/* Below this width the panel would leave the view too little. */
#define SIDE_BY_SIDE_WIDTH 740
/* And below this one the view bar would leave the filters too little. */
#define ONE_BAR_WIDTH 1060
#define WIDEST_PANEL_SHARE 0.35
#define STACKED_VIEW_SHARE 0.6
/* In less than this, a table has no room for a panel below it. */
#define STACKED_TABLE_HEIGHT 620

static const struct {
  const char *name;
  GtkWidget *(*make)(EmberAnalysis *analysis);
  EmberNeed need;
} pages[] = {
    {"graph", ember_graph_view_new},
    {"call-tree", ember_call_tree_view_new, EMBER_NEED_STACKS},
    {"functions", ember_functions_view_new},
    {"timeline", ember_timeline_view_new, EMBER_NEED_ORDER},
    {"markers", ember_markers_view_new, EMBER_NEED_MARKERS},
    {"source", ember_source_view_new, EMBER_NEED_LINES},
    {"frame", ember_frame_panel_new},
    {"search", ember_search_panel_new},
    {"threads", ember_threads_panel_new},
};

const char *
ember_document_view_explain_off(EmberDocumentView *self, const char *name)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);

  for (gsize i = 0; tree && i < G_N_ELEMENTS(pages); i++)
    if (g_str_equal(pages[i].name, name))
      return ember_profile_explain_lack(tree->profile, tree->metric, pages[i].need);
  return NULL;
}

void
ember_document_view_update_switch(EmberDocumentView *self)
{
  for (GtkWidget *button = gtk_widget_get_first_child(self->view_switch); button;
       button = gtk_widget_get_next_sibling(button)) {
    GVariant *name = gtk_actionable_get_action_target_value(GTK_ACTIONABLE(button));
    const char *reason = ember_document_view_explain_off(self, g_variant_get_string(name, NULL));

    /* GTK asks the display where the pointer is whenever a tooltip is set. */
    if (g_strcmp0(reason, gtk_widget_get_tooltip_text(button)) == 0)
      continue;
    gtk_widget_set_sensitive(button, !reason);
    ember_tooltip_update(button, reason);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   reason ? reason : "", -1);
  }
}

static void
tell_origin(EmberSourceView *view, EmberDocument *document)
{
  const EmberSource *source = ember_document_get_source(document);

  ember_source_view_set_origin(view, &source->options.load,
                               source->files->len ? source->files->pdata[0] : NULL);
}

static void
connect_source_view(EmberDocumentView *self, EmberSourceView *view)
{
  g_settings_bind(ember_settings_get(), "source-folders", view, "remembered-folders",
                  G_SETTINGS_BIND_NO_SENSITIVITY);
  g_signal_connect_object(self->document, "changed", G_CALLBACK(tell_origin), view,
                          G_CONNECT_SWAPPED);
  tell_origin(view, self->document);
}

static void
show_page(EmberDocumentView *self, GtkStack *stack, const char *name, const char *action)
{
  for (gsize i = 0; i < G_N_ELEMENTS(pages) && !gtk_stack_get_child_by_name(stack, name); i++)
    if (g_str_equal(pages[i].name, name)) {
      GtkWidget *page = pages[i].make(self->analysis);

      if (EMBER_IS_SOURCE_VIEW(page))
        connect_source_view(self, EMBER_SOURCE_VIEW(page));
      gtk_stack_add_named(stack, page, name);
      ember_status_line_follow(self->status_line, page);
    }
  gtk_stack_set_visible_child_name(stack, name);
  ember_document_view_set_action_state(self, action, g_variant_new_string(name));
}

static gboolean
is_stacked(EmberDocumentView *self)
{
  return gtk_orientable_get_orientation(GTK_ORIENTABLE(self->paned)) == GTK_ORIENTATION_VERTICAL;
}

static gboolean
has_focus_in_panel(EmberDocumentView *self)
{
  return gtk_widget_get_focus_child(GTK_WIDGET(self->paned)) == self->side;
}

/* Source beside machine code needs the whole width, so there the panel comes only on request. */
static gboolean
needs_whole_width(EmberDocumentView *self)
{
  return g_strcmp0(gtk_stack_get_visible_child_name(self->views), "source") == 0;
}

static void
show_or_hide_panel(EmberDocumentView *self)
{
  gboolean is_shown = needs_whole_width(self)
                          ? self->is_panel_wanted
                          : g_settings_get_boolean(ember_settings_get(), "show-panel");

  if (!is_shown && has_focus_in_panel(self) && gtk_widget_get_mapped(self->side))
    ember_document_view_focus_view(self);
  gtk_widget_set_visible(self->side, is_shown);
  ember_document_view_set_action_state(self, "show-panel", g_variant_new_boolean(is_shown));
}

void
ember_document_view_want_panel(EmberDocumentView *self, gboolean is_wanted)
{
  if (needs_whole_width(self))
    self->is_panel_wanted = is_wanted;
  else
    g_settings_set_boolean(ember_settings_get(), "show-panel", is_wanted);
  show_or_hide_panel(self);
}

void
ember_document_view_show_view(EmberDocumentView *self, const char *name)
{
  show_page(self, self->views, name, "view");
  self->is_panel_wanted = FALSE;
  show_or_hide_panel(self);
  if (is_stacked(self))
    ember_document_view_queue_arrange(self);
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

void
ember_document_view_switch_focus(EmberDocumentView *self)
{
  if (has_focus_in_panel(self) || !gtk_widget_get_visible(self->side))
    ember_document_view_focus_view(self);
  else
    gtk_widget_child_focus(self->side, GTK_DIR_TAB_FORWARD);
}

/* In the view bar while all of them fit there: a filter out of sight would mislead. */
static void
place_filters(EmberDocumentView *self)
{
  GtkBox *parent = GTK_BOX(gtk_widget_get_parent(self->filter_bar));
  int needed;

  gtk_widget_measure(self->filter_bar, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &needed, NULL, NULL);
  GtkBox *place = self->arranged_width >= ONE_BAR_WIDTH &&
                          needed <= gtk_widget_get_width(GTK_WIDGET(self->filter_slot))
                      ? self->filter_slot
                      : self->main;
  if (parent == place || ember_analysis_is_previewing(self->analysis) ||
      gtk_widget_get_focus_child(self->filter_bar))
    return;

  g_autoptr(GtkWidget) bar = g_object_ref(self->filter_bar);
  gtk_box_remove(parent, bar);
  gtk_box_append(place, bar);
}

/* With the bars round it. */
static gboolean
view_fits(EmberDocumentView *self, double height)
{
  int least;

  gtk_widget_measure(GTK_WIDGET(self->main), GTK_ORIENTATION_VERTICAL, -1, &least, NULL, NULL,
                     NULL);
  return least <= height;
}

static void
arrange(gpointer data)
{
  EmberDocumentView *self = data;
  int width = gtk_widget_get_width(GTK_WIDGET(self));
  int height = gtk_widget_get_height(GTK_WIDGET(self->paned));
  int wanted = g_settings_get_int(ember_settings_get(), "panel-width");
  gboolean stacks = width < SIDE_BY_SIDE_WIDTH;
  /* Down to its tabs, which bring it back. */
  gboolean folds = stacks && height < STACKED_TABLE_HEIGHT && !self->is_panel_wanted &&
                   (g_strcmp0(gtk_stack_get_visible_child_name(self->views), "graph") != 0 ||
                    !view_fits(self, height * STACKED_VIEW_SHARE));

  self->arranged_width = width;
  self->arranged_height = height;
  gtk_widget_set_visible(self->bottom_up, width >= ONE_BAR_WIDTH);
  place_filters(self);
  gtk_widget_set_visible(GTK_WIDGET(self->panels), !folds);
  gtk_orientable_set_orientation(GTK_ORIENTABLE(self->paned),
                                 stacks ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
  gtk_paned_set_position(self->paned, folds    ? height
                                      : stacks ? height * STACKED_VIEW_SHARE
                                               : width - MIN(wanted, width * WIDEST_PANEL_SHARE));
  self->arrange_source = 0;
}

/* Sizes change during a layout, when nothing may be moved. */
void
ember_document_view_queue_arrange(EmberDocumentView *self)
{
  if (!self->arrange_source)
    self->arrange_source = g_idle_add_once(arrange, self);
}

static void
on_moved(EmberDocumentView *self)
{
  int width = gtk_widget_get_width(GTK_WIDGET(self->paned));
  gboolean is_by_user = !self->arrange_source && width == self->arranged_width;

  if (is_by_user && width >= SIDE_BY_SIDE_WIDTH && gtk_widget_get_visible(self->side))
    g_settings_set_int(ember_settings_get(), "panel-width",
                       CLAMP(width - gtk_paned_get_position(self->paned), 1, G_MAXINT16));
}

void
ember_document_view_manage_panel(EmberDocumentView *self)
{
  g_signal_connect_swapped(ember_settings_get(), "changed::show-panel",
                           G_CALLBACK(show_or_hide_panel), self);
  show_or_hide_panel(self);
  ember_document_view_follow(self, "tree-changed", place_filters);
  g_signal_connect_swapped(self->paned, "notify::max-position",
                           G_CALLBACK(ember_document_view_queue_arrange), self);
  g_signal_connect_swapped(self->paned, "notify::position", G_CALLBACK(on_moved), self);
}
