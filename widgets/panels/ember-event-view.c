/* Words the figures of events, and goes to the longest or to the lock's holder. */
#include "widgets/panels/ember-event-view.h"

#include "model/base/ember-job-runner.h"
#include "model/profile/ember-units.h"
#include "model/tree/ember-event-figures.h"
#include "widgets/common/ember-wording.h"
#include "widgets/panels/ember-fact-view.h"
#include "widgets/render/ember-brief.h"

#include <glib/gi18n.h>

typedef struct {
  EmberCallTree *tree;
  guint8 *marks;
  EmberFunctionId function;

  EmberEventFigures events;
  EmberLockHolder holder;
} Job;

/* A sentence or two, and the button that goes with it. */
typedef struct {
  GtkWidget *text;
  GtkWidget *button;
} Part;

struct _EmberEventView {
  AdwBin parent_instance;

  EmberAnalysis *analysis;
  EmberJobRunner jobs;
  Part events;
  Part holder;
  Job shown; /* its tree is NULL while that is not the selection's */
  /* A button that was pressed meanwhile, and the function that it was pressed for. */
  void (*pending)(EmberEventView *self);
  EmberFunctionId pending_function;
};

G_DEFINE_FINAL_TYPE(EmberEventView, ember_event_view, ADW_TYPE_BIN)

static void
choose_moment(EmberQuery *query, EmberRange range, const EmberThread *thread)
{
  query->range = range;
  g_ptr_array_set_size(query->thread_patterns, 0);
  g_ptr_array_set_size(query->thread_labels, 0);
  if (ember_thread_is_real(thread))
    g_ptr_array_add(query->thread_labels, g_strdup(thread->label));
}

/* While the figures are being worked out, `step` waits for them. */
static gboolean
must_wait(EmberEventView *self, void (*step)(EmberEventView *self))
{
  self->pending = self->shown.tree ? NULL : step;
  self->pending_function = ember_analysis_get_selected_function(self->analysis);
  return self->pending != NULL;
}

static void
go_to_longest(EmberEventView *self)
{
  const Job *job = &self->shown;
  if (must_wait(self, go_to_longest))
    return;
  g_autoptr(EmberQuery) query = ember_query_copy(job->tree->query);
  choose_moment(query, job->events.longest, &job->tree->profile->threads[job->events.thread]);
  ember_analysis_set_query(self->analysis, query);
}

static void
go_to_holder(EmberEventView *self)
{
  const Job *job = &self->shown;
  if (must_wait(self, go_to_holder) || !job->holder.metric)
    return;
  g_autoptr(EmberQuery) query = ember_query_copy(job->tree->query);
  /* What picked out the waits would leave nothing of the holder's work. */
  ember_query_remove_filters(query);
  choose_moment(query, job->holder.busiest, &job->tree->profile->threads[job->holder.thread]);
  g_free(query->metric);
  query->metric = g_strdup(job->holder.metric->name);
  ember_analysis_select(self->analysis, NULL);
  ember_analysis_set_query(self->analysis, query);
}

static char *
describe_events(const EmberEventFigures *events)
{
  g_autofree char *longest =
      ember_format_duration(events->longest.to - events->longest.from, EMBER_NUMBERS_LOCAL);
  if (events->are_calls)
    /* Translators: %s is a duration. */
    return g_strdup_printf(_("The longest call takes %s"), longest);

  g_autofree char *count = ember_wording_count(events->count);
  g_autofree char *average =
      ember_format_duration(events->sum / events->count, EMBER_NUMBERS_LOCAL);
  /* Translators: a number, and two durations. */
  return g_strdup_printf(ngettext("%s event, %s on average, the longest %s",
                                  "%s events, %s on average, the longest %s", events->count),
                         count, average, longest);
}

static char *
dup_percent(double share)
{
  return ember_format_share((gint64)(share * 1e6 + 0.5), 1000000, EMBER_NUMBERS_LOCAL);
}

static char *
describe_holder(const EmberProfile *profile, const EmberLockHolder *holder)
{
  GString *text = g_string_new(NULL);
  g_autofree char *thread = ember_wording_bound(holder->name);
  g_autofree char *share = dup_percent(holder->share);

  /* Translators: a thread's name, and a percentage. */
  g_string_printf(text, _("Held by %s for %s of the wait."), thread, share);
  g_string_append_printf(
      text, " %s", holder->metric ? _("It was then in:") : _("Nothing of it was recorded then."));
  for (guint i = 0; i < holder->n_functions; i++) {
    g_autofree char *name =
        ember_function_dup_brief(&profile->functions[holder->functions[i].function]);
    g_autofree char *bounded = ember_wording_bound(name);
    g_autofree char *percent = dup_percent(holder->functions[i].share);
    g_string_append_printf(text, "\n%s %s", bounded, percent);
  }
  return g_string_free(text, FALSE);
}

/* Takes `text`, which is nullable. */
static void
set_part(Part part, char *text, gboolean has_button)
{
  ember_paragraph_set(part.text, text);
  gtk_accessible_update_property(GTK_ACCESSIBLE(part.button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 text ? text : "", -1);
  gtk_widget_set_visible(part.button, has_button);
  g_free(text);
}

static void
show_figures(gpointer widget, gpointer data)
{
  EmberEventView *self = widget;
  Job *job = data;
  gboolean has_events = job->events.longest.is_set;

  g_clear_object(&self->shown.tree);
  self->shown = (Job){g_object_ref(job->tree), .events = job->events, .holder = job->holder};
  set_part(self->events, has_events ? describe_events(&job->events) : NULL, TRUE);
  set_part(self->holder,
           job->holder.name ? describe_holder(job->tree->profile, &job->holder) : NULL,
           job->holder.metric != NULL);
  gtk_widget_set_visible(widget, has_events);
  if (self->pending && has_events && self->pending_function == job->function)
    self->pending(self);
  self->pending = NULL;
}

static void
weigh(gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  job->events = ember_call_tree_sum_events(job->tree, job->marks, job->function);
  if (job->events.count > 0 && !job->events.are_calls)
    job->holder = ember_call_tree_find_holder(job->tree, job->marks);
}

static void
free_job(gpointer data)
{
  Job *job = data;
  g_object_unref(job->tree);
  g_free(job->marks);
  g_free(job);
}

void
ember_event_view_update(EmberEventView *self)
{
  static const EmberJobType type = {weigh, show_figures, free_job};
  EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberBranch *selection = ember_analysis_get_selection(self->analysis);

  ember_job_runner_cancel(&self->jobs);
  g_clear_object(&self->shown.tree);
  if (!selection || !tree->metric->is_spread || tree->baseline) {
    self->pending = NULL;
    gtk_widget_hide(GTK_WIDGET(self));
    return;
  }
  Job job = {g_object_ref(tree),
             ember_view_tree_mark(ember_analysis_get_view_tree(self->analysis), selection),
             selection->function};
  ember_job_runner_run(&self->jobs, &type, g_memdup2(&job, sizeof job), self);
}

static Part
add_part(EmberEventView *self, const char *label, const char *tooltip,
         void (*clicked)(EmberEventView *self))
{
  GtkWidget *card = adw_bin_get_child(ADW_BIN(self));
  Part part = {ember_paragraph_new(NULL, NULL),
               g_object_new(GTK_TYPE_BUTTON, "label", label, "tooltip-text", tooltip, NULL)};

  g_signal_connect_swapped(part.button, "clicked", G_CALLBACK(clicked), self);
  gtk_box_prepend(GTK_BOX(gtk_widget_get_last_child(card)), part.button);
  gtk_box_prepend(GTK_BOX(card), part.text);
  return part;
}

GtkWidget *
ember_event_view_new(EmberAnalysis *analysis)
{
  EmberEventView *self = g_object_new(EMBER_TYPE_EVENT_VIEW, "visible", FALSE, NULL);
  self->analysis = analysis;
  return GTK_WIDGET(self);
}

static void
ember_event_view_dispose(GObject *object)
{
  ember_job_runner_clear(&EMBER_EVENT_VIEW(object)->jobs);
  g_clear_object(&EMBER_EVENT_VIEW(object)->shown.tree);
  G_OBJECT_CLASS(ember_event_view_parent_class)->dispose(object);
}

static void
ember_event_view_class_init(EmberEventViewClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_event_view_dispose;
}

static void
ember_event_view_init(EmberEventView *self)
{
  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
  gtk_widget_add_css_class(card, "finding");
  gtk_box_append(GTK_BOX(card), gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
  adw_bin_set_child(ADW_BIN(self), card);
  self->events =
      add_part(self, _("Go to Longest"), _("Choose its time and its thread"), go_to_longest);
  self->holder =
      add_part(self, _("Show Holder"),
               _("Show what that thread did during one stretch of this waiting"), go_to_holder);
}
