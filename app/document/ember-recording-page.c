#include "app/document/ember-recording-page.h"

#include "app/sources/ember-recording.h"

#include <glib/gi18n.h>

#define TICK_MS 200

struct _EmberRecordingPage {
  AdwBin parent_instance;

  GtkLabel *title;
  GtkLabel *subject;
  GtkLabel *clock;
  GtkLabel *detail;
  GtkWidget *stop;
  GtkWidget *retry_buttons;
  GtkWidget *output_frame;
  GtkTextView *output;
  GtkWidget *bar;
  GtkLabel *summary;
  GtkToggleButton *output_toggle;
  GtkTextView *bar_output;

  EmberDocument *document;
  EmberSource *source;
  guint64 n_shown; /* bytes of output */
  guint tick_source;
};

G_DEFINE_FINAL_TYPE(EmberRecordingPage, ember_recording_page, ADW_TYPE_BIN)

static char *
format_clock(double seconds)
{
  int whole = (int)seconds;

  return whole < 3600 ? g_strdup_printf("%d:%02d", whole / 60, whole % 60)
                      : g_strdup_printf("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
}

static void
scroll_to_end(GtkTextView *view)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);

  gtk_text_view_scroll_to_mark(view, gtk_text_buffer_get_mark(buffer, "end"), 0, TRUE, 0, 1);
}

/* Whoever has scrolled back or selected something is reading, and the text holds still. */
static gboolean
is_being_read(GtkTextView *view)
{
  GtkAdjustment *position = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));

  return gtk_text_buffer_get_has_selection(gtk_text_view_get_buffer(view)) ||
         (gtk_widget_get_state_flags(GTK_WIDGET(view)) & GTK_STATE_FLAG_PRELIGHT &&
          gtk_adjustment_get_value(position) + 1.1 * gtk_adjustment_get_page_size(position) <
              gtk_adjustment_get_upper(position));
}

static void
show_output(EmberRecordingPage *self, const EmberRecordingStatus *status)
{
  if (status->n_bytes == self->n_shown)
    return;

  g_autofree char *text = ember_recording_dup_output(self->source);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->output);
  GtkTextIter start, end;

  self->n_shown = status->n_bytes;
  gtk_text_buffer_set_text(buffer, g_strchomp(text), -1);
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_apply_tag_by_name(buffer, "verbatim", &start, &end);
  scroll_to_end(self->output);
}

static void
show_progress(EmberRecordingPage *self, const EmberRecordingStatus *status)
{
  const EmberRecordingPlan *plan = ember_source_get_recording_plan(self->source);
  const char *recorder = _(plan->recorder->title);
  g_autofree char *elapsed = format_clock((double)status->elapsed / G_USEC_PER_SEC);
  g_autofree char *duration = format_clock(plan->duration);
  g_autofree char *clock = g_strconcat(elapsed, plan->duration > 0 ? " / " : NULL, duration, NULL);
  g_autofree char *title =
      /* Translators: %s is a recorder, such as perf. */
      status->phase == EMBER_RECORDING_STARTING  ? g_strdup_printf(_("Starting %s"), recorder)
      : status->phase == EMBER_RECORDING_RUNNING ? g_strdup_printf(_("Recording with %s"), recorder)
                                                 : g_strdup(_("Saving the Recording"));

  gtk_label_set_text(self->title, title);
  gtk_label_set_text(self->clock, clock);
  gtk_widget_set_sensitive(self->stop, status->phase != EMBER_RECORDING_FINISHING);
}

static void
show_failure(EmberRecordingPage *self, const EmberRecordingStatus *status)
{
  const GError *error = ember_document_get_error(self->document);
  gboolean was_cancelled = !status->failure && error->code == G_IO_ERROR_CANCELLED;

  gtk_label_set_text(self->title, was_cancelled ? _("Not Opened") : _("Cannot Record"));
  gtk_label_set_text(self->detail, was_cancelled
                                       ? _("What was recorded is kept with your other recordings.")
                                   : status->failure ? status->failure
                                                     : error->message);
  gtk_label_set_selectable(self->detail, TRUE);
  gtk_widget_set_focusable(GTK_WIDGET(self->detail), FALSE);
  gtk_widget_remove_css_class(GTK_WIDGET(self->detail), "dim-label");
  gtk_widget_hide(GTK_WIDGET(self->clock));
  gtk_widget_hide(self->stop);
  gtk_widget_show(self->retry_buttons);
  gtk_widget_set_visible(self->output_frame, status->n_bytes > 0);
}

static void
show_bar(EmberRecordingPage *self, const EmberRecordingStatus *status)
{
  const EmberRecordingPlan *plan = ember_source_get_recording_plan(self->source);
  const EmberSource *file = ember_document_get_source(self->document);
  /* Translators: a recorder such as perf, then a file. */
  g_autofree char *kept = g_strdup_printf(_("Recorded with %s, and kept as %s"),
                                          _(plan->recorder->title), file->location);
  g_autofree char *summary = status->program_failure
                                 ? g_strjoin(" ", status->program_failure, kept, NULL)
                                 : g_strdup(kept);

  gtk_label_set_text(self->summary, summary);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->summary), summary);
  gtk_widget_set_visible(GTK_WIDGET(self->output_toggle), status->n_bytes > 0);
  gtk_toggle_button_set_active(self->output_toggle, status->program_failure && status->n_bytes > 0);
  gtk_widget_show(self->bar);
}

static gboolean
on_tick(gpointer data)
{
  EmberRecordingPage *self = data;
  g_auto(EmberRecordingStatus) status = ember_recording_get_status(self->source);

  show_progress(self, &status);
  if (!is_being_read(self->output))
    show_output(self, &status);
  return G_SOURCE_CONTINUE;
}

static void
on_document_changed(EmberRecordingPage *self)
{
  gboolean has_tree = ember_analysis_get_tree(ember_document_get_analysis(self->document)) != NULL;

  if (!self->tick_source || (!has_tree && !ember_document_get_error(self->document)))
    return;

  g_auto(EmberRecordingStatus) status = ember_recording_get_status(self->source);
  g_clear_handle_id(&self->tick_source, g_source_remove);
  show_output(self, &status);
  if (has_tree)
    show_bar(self, &status);
  else
    show_failure(self, &status);
}

static void
ember_recording_page_dispose(GObject *object)
{
  EmberRecordingPage *self = EMBER_RECORDING_PAGE(object);

  g_clear_handle_id(&self->tick_source, g_source_remove);
  g_clear_pointer(&self->source, ember_source_unref);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ember_recording_page_parent_class)->dispose(object);
}

static void
ember_recording_page_class_init(EmberRecordingPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_recording_page_dispose;
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-recording-page.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, title);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, subject);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, clock);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, detail);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, stop);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, retry_buttons);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, output_frame);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, output);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, bar);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, summary);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, output_toggle);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordingPage, bar_output);
  gtk_widget_class_bind_template_callback(widget_class, scroll_to_end);
}

static void
ember_recording_page_init(EmberRecordingPage *self)
{
  GtkTextIter end;

  gtk_widget_init_template(GTK_WIDGET(self));

  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->output);
  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_buffer_create_mark(buffer, "end", &end, FALSE);
  gtk_text_buffer_create_tag(buffer, "verbatim", "insert-hyphens", FALSE, NULL);
  gtk_text_buffer_set_enable_undo(buffer, FALSE);
  gtk_text_view_set_buffer(self->bar_output, buffer);
}

GtkWidget *
ember_recording_page_new(EmberDocument *document)
{
  EmberSource *source = ember_document_get_source(document);
  const EmberRecordingPlan *plan = ember_source_get_recording_plan(source);

  if (!plan)
    return NULL;

  EmberRecordingPage *self = g_object_new(EMBER_TYPE_RECORDING_PAGE, NULL);
  g_autofree char *subject = ember_subject_describe(plan->subject);
  gboolean launches = plan->subject->command != NULL;

  self->document = g_object_ref(document);
  self->source = ember_source_ref(source);
  self->tick_source = g_timeout_add(TICK_MS, on_tick, self);
  gtk_label_set_text(self->subject, subject);
  gtk_label_set_text(self->detail, launches
                                       ? _("Stop ends the program, and opens what was recorded.")
                                       : _("Stop opens what was recorded. The process runs on."));
  gtk_widget_set_visible(self->output_frame, launches);
  g_signal_connect_object(document, "changed", G_CALLBACK(on_document_changed), self,
                          G_CONNECT_SWAPPED);
  on_tick(self);
  return GTK_WIDGET(self);
}

GtkWidget *
ember_recording_page_get_bar(EmberRecordingPage *self)
{
  return self->bar;
}

EmberSource *
ember_recording_page_get_source(EmberRecordingPage *self)
{
  return self->source;
}
