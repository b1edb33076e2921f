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

/* A sentence or two, and a button. */
typedef struct {
  GtkWidget *box;
  GtkWidget *text;
} Card;

struct _EmberEventView {
  AdwBin parent_instance;

  EmberAnalysis *analysis;
  EmberJobRunner jobs;
  Card events;
  Card holder;
  Job shown; /* its tree is NULL while that is not the selection's */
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

static void
go_to_longest(EmberEventView *self)
{
  const Job *job = &self->shown;
  if (!job->tree)
    return;
  g_autoptr(EmberQuery) query = ember_query_copy(job->tree->query);
  choose_moment(query, job->events.longest, &job->tree->profile->threads[job->events.thread]);
  ember_analysis_set_query(self->analysis, query);
}

static void
go_to_holder(EmberEventView *self)
{
  const Job *job = &self->shown;
  if (!job->tree || !job->holder.metric)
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

/* Takes `text`; NULL hides the card. */
static void
set_card(Card card, char *text, gboolean has_button)
{
  GtkWidget *button = gtk_widget_get_last_child(card.box);
  ember_paragraph_set(card.text, text);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 text ? text : "", -1);
  gtk_widget_set_visible(button, has_button);
  gtk_widget_set_visible(card.box, text != NULL);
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
  set_card(self->events, has_events ? describe_events(&job->events) : NULL, TRUE);
  set_card(self->holder,
           job->holder.name ? describe_holder(job->tree->profile, &job->holder) : NULL,
           job->holder.metric != NULL);
  gtk_widget_set_visible(widget, has_events);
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
    gtk_widget_hide(GTK_WIDGET(self));
    return;
  }
  Job job = {g_object_ref(tree),
             ember_view_tree_mark(ember_analysis_get_view_tree(self->analysis), selection),
             selection->function};
  ember_job_runner_run(&self->jobs, &type, g_memdup2(&job, sizeof job), self);
}

static Card
add_card(EmberEventView *self, const char *label, const char *tooltip,
         void (*clicked)(EmberEventView *self))
{
  Card card = {gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8), ember_paragraph_new(NULL, "numeric")};
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "tooltip-text", tooltip,
                                   "valign", GTK_ALIGN_CENTER, NULL);

  g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), self);
  gtk_widget_set_hexpand(card.text, TRUE);
  gtk_widget_add_css_class(card.box, "finding");
  gtk_box_append(GTK_BOX(card.box), card.text);
  gtk_box_append(GTK_BOX(card.box), button);
  gtk_box_append(GTK_BOX(adw_bin_get_child(ADW_BIN(self))), card.box);
  return card;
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
  adw_bin_set_child(ADW_BIN(self), gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
  self->holder =
      add_card(self, _("Show Holder"),
               _("Show what that thread did during one stretch of this waiting"), go_to_holder);
  self->events =
      add_card(self, _("Go to Longest"), _("Choose its time and its thread"), go_to_longest);
}
