/* Assembling a tab, and switching it between loading, failure and content. */
#include "app/dialogs/ember-dialogs.h"
#include "app/dialogs/ember-problem.h"
#include "app/document/ember-document-view-private.h"
#include "app/document/ember-entry-dialog.h"
#include "app/document/ember-filter-bar.h"
#include "app/document/ember-notice.h"
#include "app/document/ember-recording-page.h"
#include "app/settings/ember-settings.h"
#include "model/base/ember-error.h"
#include "widgets/time/ember-activity-strip.h"

#include <glib/gi18n.h>

#define PROGRESS_INTERVAL_MS 100

G_DEFINE_FINAL_TYPE(EmberDocumentView, ember_document_view, GTK_TYPE_WIDGET)

static gboolean
show_progress(gpointer data)
{
  EmberDocumentView *self = data;
  EmberProgress *progress = ember_document_get_progress(self->document);
  double fraction = progress ? ember_progress_get_fraction(progress) : 1;
  g_autofree char *detail = progress ? ember_describe_progress(progress) : NULL;

  gtk_widget_set_opacity(self->loading, 1);
  if (fraction < 0)
    gtk_progress_bar_pulse(self->progress);
  else
    gtk_progress_bar_set_fraction(self->progress, fraction);
  gtk_label_set_text(self->loading_detail, progress ? detail : _("Building the call tree"));
  ember_document_view_update_partial(self, fraction, gtk_label_get_text(self->loading_detail));
  return G_SOURCE_CONTINUE;
}

static void
show_loading(EmberDocumentView *self)
{
  if (self->progress_source)
    return;
  /* Unseen until the first tick, so that a small file opens without a flash. */
  gtk_widget_set_opacity(self->loading, 0);
  gtk_stack_set_visible_child_name(self->states, "loading");
  self->partial_load = ember_partial_load_new(self->document);
  self->progress_source = g_timeout_add(PROGRESS_INTERVAL_MS, show_progress, self);
}

static const char *
suggest(const GError *error)
{
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    return _("Check whether it has been moved or renamed.");
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    return _("Make the file readable; one recorded with sudo belongs to root.");
  if (g_error_matches(error, EMBER_ERROR, EMBER_ERROR_MALFORMED))
    return _("Copy or export it again, and let the profiler finish writing.");
  if (g_error_matches(error, EMBER_ERROR, EMBER_ERROR_EMPTY))
    return _("Record again, for longer and while the program is at work.");
  if (g_error_matches(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT))
    return _("Open a file that a profiler wrote.");
  return NULL;
}

static void
show_failure(EmberDocumentView *self, const GError *error)
{
  gboolean was_asked_for = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  if (!self->failure_message) {
    g_autoptr(GtkBuilder) builder =
        gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-failure.ui");

    gtk_stack_add_named(self->states, GTK_WIDGET(gtk_builder_get_object(builder, "failure")),
                        "failure");
    self->failure_message = ADW_BIN(gtk_builder_get_object(builder, "message"));
  }
  g_object_set(gtk_stack_get_child_by_name(self->states, "failure"), "icon-name",
               was_asked_for ? "process-stop-symbolic" : "dialog-warning-symbolic", "title",
               was_asked_for ? _("Not Opened") : _("Cannot Open the Profile"), NULL);
  adw_bin_set_child(self->failure_message, ember_problem_new(error->message, suggest(error)));
  gtk_stack_set_visible_child_name(self->states, "failure");
}

static gboolean
show_first_panel(gpointer data)
{
  EmberDocumentView *self = data;
  g_autofree char *panel = g_settings_get_string(ember_settings_get(), "panel");

  self->panel_source = 0;
  if (!gtk_stack_get_visible_child(self->panels))
    ember_document_view_show_panel(self, g_str_equal(panel, "search") ? "frame" : panel);
  return G_SOURCE_REMOVE;
}

/* The first frame should not wait for more than the view. */
static gboolean
on_first_frame(GtkWidget *content, GdkFrameClock *clock, gpointer data)
{
  ((EmberDocumentView *)data)->panel_source =
      g_idle_add_full(G_PRIORITY_LOW, show_first_panel, data, NULL);
  return G_SOURCE_REMOVE;
}

static void
show_content(EmberDocumentView *self)
{
  g_autofree char *view = g_settings_get_string(ember_settings_get(), "view");

  self->has_shown_content = TRUE;
  if (self->asked.query)
    ember_document_view_show_asked(self);
  else
    ember_document_view_show_view(self,
                                  ember_document_view_explain_off(self, view) ? "graph" : view);
  gtk_widget_add_tick_callback(GTK_WIDGET(self->content), on_first_frame, self, NULL);
  gtk_stack_set_visible_child_name(self->states, "content");
  if (gtk_widget_get_child_visible(GTK_WIDGET(self)))
    ember_document_view_focus_view(self);
}

static void
on_document_changed(EmberDocumentView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  /* A load that was stopped has an error, and yet a tree on the way. */
  const GError *error =
      ember_analysis_is_busy(self->analysis) ? NULL : ember_document_get_error(self->document);

  if (self->has_shown_content)
    return;
  if (tree || error)
    g_clear_handle_id(&self->progress_source, g_source_remove);
  if (tree)
    show_content(self);
  else if (self->recording_page)
    gtk_stack_set_visible_child(self->states, self->recording_page);
  else if (error)
    show_failure(self, error);
  else
    show_loading(self);
  if (tree || error)
    ember_document_view_end_partial(self);
}

/* Most tabs never open it, and a menu is slow to build. */
static void
make_view_menu(GtkMenuButton *button, gpointer data)
{
  g_autoptr(GtkBuilder) builder = NULL;

  if (gtk_menu_button_get_menu_model(button))
    return;
  builder = gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-view-menu.ui");
  gtk_menu_button_set_menu_model(button,
                                 G_MENU_MODEL(gtk_builder_get_object(builder, "view_menu")));
}

static gboolean
ember_document_view_grab_focus(GtkWidget *widget)
{
  EmberDocumentView *self = EMBER_DOCUMENT_VIEW(widget);

  if (self->has_shown_content)
    ember_document_view_focus_view(self);
  else if (self->partial_view)
    return gtk_widget_grab_focus(GTK_WIDGET(self->partial_view));
  return self->has_shown_content;
}

static GtkSizeRequestMode
ember_document_view_get_request_mode(GtkWidget *widget)
{
  return gtk_widget_get_request_mode(gtk_widget_get_first_child(widget));
}

static void
ember_document_view_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                            int *minimum, int *natural, int *minimum_baseline,
                            int *natural_baseline)
{
  gtk_widget_measure(gtk_widget_get_first_child(widget), orientation, for_size, minimum, natural,
                     minimum_baseline, natural_baseline);
  /* The wide arrangement must not keep the window from the width at which it gives way. */
  if (orientation == GTK_ORIENTATION_HORIZONTAL &&
      gtk_widget_get_visible(EMBER_DOCUMENT_VIEW(widget)->bottom_up))
    *minimum = 0;
}

/* Nothing else tells of a new size while the panel is below the view. */
static void
ember_document_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberDocumentView *self = EMBER_DOCUMENT_VIEW(widget);
  int least;

  gtk_widget_measure(GTK_WIDGET(self->states), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                     NULL);
  gtk_widget_allocate(GTK_WIDGET(self->states), MAX(width, least), height, baseline, NULL);
  if (width != self->arranged_width ||
      gtk_widget_get_height(GTK_WIDGET(self->paned)) != self->arranged_height)
    ember_document_view_queue_arrange(self);
}

static void
ember_document_view_dispose(GObject *object)
{
  EmberDocumentView *self = EMBER_DOCUMENT_VIEW(object);

  g_clear_handle_id(&self->progress_source, g_source_remove);
  g_clear_pointer(&self->partial_load, ember_partial_load_free);
  g_clear_handle_id(&self->panel_source, g_source_remove);
  g_clear_handle_id(&self->arrange_source, g_source_remove);
  if (self->document) {
    ember_document_view_end_resume(self);
    ember_document_view_end_notes(self);
    g_signal_handlers_disconnect_by_data(self->document, self);
    g_signal_handlers_disconnect_by_data(self->analysis, self);
    g_signal_handlers_disconnect_by_data(self->search_bar, self);
    g_signal_handlers_disconnect_by_data(self->paned, self);
    g_signal_handlers_disconnect_by_data(ember_settings_get(), self);
  }
  gtk_widget_dispose_template(GTK_WIDGET(self), EMBER_TYPE_DOCUMENT_VIEW);
  ember_view_state_clear(&self->asked);
  g_clear_object(&self->actions);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ember_document_view_parent_class)->dispose(object);
}

static void
ember_document_view_class_init(EmberDocumentViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_document_view_dispose;
  widget_class->grab_focus = ember_document_view_grab_focus;
  widget_class->get_request_mode = ember_document_view_get_request_mode;
  widget_class->measure = ember_document_view_measure;
  widget_class->size_allocate = ember_document_view_size_allocate;
  /* A box lets Tab visit each child, where a plain widget would jump to what it grabs. */
  widget_class->focus = GTK_WIDGET_CLASS(g_type_class_ref(GTK_TYPE_BOX))->focus;

  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-document-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, states);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, loading);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, loading_title);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, progress);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, loading_detail);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, content);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, view_switch);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, filter_slot);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, bottom_up);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, metric);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, metric_label);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, view_button);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, paned);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, main);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, views);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, side);
  gtk_widget_class_bind_template_child(widget_class, EmberDocumentView, panels);
}

static void
ember_document_view_init(EmberDocumentView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->actions = g_simple_action_group_new();
  gtk_menu_button_set_create_popup_func(self->view_button, make_view_menu, NULL, NULL);
}

static void
add_bars(EmberDocumentView *self)
{
  GtkWidget *strip = ember_activity_strip_new(self->analysis);

  self->search_bar = ember_search_bar_new(self->analysis);
  self->status_line = ember_status_line_new(self->document);
  self->filter_bar = ember_filter_bar_new(self->document);
  gtk_box_append(self->filter_slot, self->filter_bar);
  gtk_box_prepend(self->main, strip);
  /* What comes and goes does so below the view. */
  gtk_box_append(self->main, GTK_WIDGET(self->search_bar));
  gtk_box_append(self->content, ember_notice_new(self->document));
  if ((self->recording_page = ember_recording_page_new(self->document))) {
    gtk_stack_add_child(self->states, self->recording_page);
    gtk_box_append(self->content,
                   ember_recording_page_get_bar(EMBER_RECORDING_PAGE(self->recording_page)));
  }
  gtk_box_append(self->content, GTK_WIDGET(self->status_line));
  ember_status_line_follow(self->status_line, strip);
}

GtkWidget *
ember_document_view_new(EmberDocument *document)
{
  EmberDocumentView *self = g_object_new(EMBER_TYPE_DOCUMENT_VIEW, NULL);

  self->document = g_object_ref(document);
  self->analysis = ember_document_get_analysis(document);
  gtk_label_set_text(self->loading_title, ember_document_get_source(document)->name);
  add_bars(self);
  ember_document_view_watch_state(self);
  ember_document_view_add_actions(self);
  ember_document_view_manage_panel(self);
  ember_document_view_add_query_actions(self);
  ember_document_view_add_notes(self);
  ember_document_view_add_resume(self);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "document", G_ACTION_GROUP(self->actions));
  g_signal_connect_swapped(document, "changed", G_CALLBACK(on_document_changed), self);
  g_signal_connect_swapped(document, "problem", G_CALLBACK(ember_show_problem), self);
  g_signal_connect_object(document, "offer", G_CALLBACK(ember_show_entry_dialog), self, 0);
  on_document_changed(self);
  return GTK_WIDGET(self);
}

EmberDocument *
ember_document_view_get_document(EmberDocumentView *self)
{
  return self->document;
}

EmberSource *
ember_document_view_get_recording(EmberDocumentView *self)
{
  return self->recording_page
             ? ember_recording_page_get_source(EMBER_RECORDING_PAGE(self->recording_page))
             : NULL;
}

GActionGroup *
ember_document_view_get_actions(EmberDocumentView *self)
{
  return G_ACTION_GROUP(self->actions);
}

void
ember_document_view_follow(EmberDocumentView *self, const char *signal,
                           void (*handler)(EmberDocumentView *))
{
  g_signal_connect_swapped(self->analysis, signal, G_CALLBACK(handler), self);
}

void
ember_document_view_enable_action(EmberDocumentView *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name)), enabled);
}

void
ember_document_view_set_action_state(EmberDocumentView *self, const char *name, GVariant *state)
{
  g_simple_action_set_state(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name)), state);
}
