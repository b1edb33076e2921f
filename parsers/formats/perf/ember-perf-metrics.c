#include "parsers/formats/perf/ember-perf-metrics.h"

#include "parsers/formats/perf/ember-perf-event.h"
#include "parsers/formats/perf/ember-perf-profile.h"

#include <glib/gi18n.h>

typedef struct {
  char *name; /* "" if none is printed */
  guint samples_metric;
  guint period_metric; /* or EMBER_NONE */
} Event;

struct _EmberPerfMetrics {
  EmberProfileBuilder *builder;
  GHashTable *events;    /* from name to Event */
  GHashTable *spellings; /* from what is printed to one of those */
  const char *last_spelling;
  Event *first_event;
  Event *last_event;
};

static void
event_free(gpointer data)
{
  Event *event = data;

  g_free(event->name);
  g_free(event);
}

static guint
state_measure(EmberPerfMetrics *self, guint metric, const char *event)
{
  g_autofree char *measure = ember_perf_event_dup_measure(event);

  ember_profile_builder_set_measure(self->builder, metric, measure);
  return metric;
}

static guint
add_samples_metric(EmberPerfMetrics *self, const char *event)
{
  g_autofree char *name = g_strconcat(EMBER_PERF_SAMPLES_PREFIX, event, NULL);

  return state_measure(
      self, ember_profile_builder_metric(self->builder, name, EMBER_UNIT_SAMPLES, NULL), event);
}

static Event *
add_spelling(EmberPerfMetrics *self, const char *spelling)
{
  g_autofree char *name = ember_perf_event_join_cores(spelling);
  Event *event = g_hash_table_lookup(self->events, name);

  if (!event) {
    event = g_new(Event, 1);
    event->name = g_steal_pointer(&name);
    event->samples_metric = self->first_event ? add_samples_metric(self, event->name)
                                              : state_measure(self, 0, event->name);
    event->period_metric = EMBER_NONE;
    g_hash_table_insert(self->events, event->name, event);
  }
  if (!self->first_event)
    self->first_event = event;
  return event;
}

static Event *
find_event(EmberPerfMetrics *self, EmberText name)
{
  g_autofree char *key = NULL;

  if (self->last_event && ember_text_is(name, self->last_spelling))
    return self->last_event;
  key = ember_text_sanitize(name);
  if (!g_hash_table_lookup_extended(self->spellings, key, (gpointer *)&self->last_spelling,
                                    (gpointer *)&self->last_event)) {
    self->last_event = add_spelling(self, key);
    self->last_spelling = key;
    g_hash_table_insert(self->spellings, g_steal_pointer(&key), self->last_event);
  }
  return self->last_event;
}

/* At a set frequency perf varies the period, and then samples stand for unequal shares. */
static void
choose_default_metric(EmberPerfMetrics *self)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  guint metric = self->first_event ? self->first_event->period_metric : EMBER_NONE;
  gint64 first = 0;

  for (EmberSampleId i = 0; metric != EMBER_NONE && i < profile->n_samples; i++) {
    gint64 period = ember_metric_get_value(&profile->metrics[metric], i);

    if (first && period && period != first) {
      ember_profile_builder_set_default_metric(self->builder, metric);
      return;
    }
    first = first ? first : period;
  }
}

static void
explain_events(EmberPerfMetrics *self)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  g_autofree char *note = NULL;
  guint named;

  if (g_hash_table_size(self->events) < 2 || !*self->first_event->name)
    return;
  /* Translators: %s is the name of a perf event, such as "cycles". "samples" is a metric's name. */
  note = g_strdup_printf(_("Several events were recorded. The metric “samples” counts only the "
                           "first, %s; the others have metrics of their own."),
                         self->first_event->name);
  ember_profile_builder_note(self->builder, note);
  if (self->first_event->period_metric != EMBER_NONE)
    return;
  named = add_samples_metric(self, self->first_event->name);
  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++)
    ember_profile_builder_add_value(self->builder, sample, named,
                                    ember_metric_get_value(&profile->metrics[0], sample));
}

EmberPerfMetrics *
ember_perf_metrics_new(EmberProfileBuilder *builder)
{
  EmberPerfMetrics *self = g_new(EmberPerfMetrics, 1);

  *self =
      (EmberPerfMetrics){builder, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, event_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  ember_profile_builder_set_grouping(builder, EMBER_GROUP_COMMAND);
  ember_profile_builder_set_ordered(builder);
  ember_profile_builder_set_perf_events(builder);
  return self;
}

void
ember_perf_metrics_free(EmberPerfMetrics *self)
{
  g_hash_table_unref(self->events);
  g_hash_table_unref(self->spellings);
  g_free(self);
}

void
ember_perf_metrics_weigh(EmberPerfMetrics *self, EmberSampleId sample, EmberText event,
                         gint64 period)
{
  Event *found = find_event(self, event);

  ember_profile_builder_add_value(self->builder, sample, found->samples_metric, 1);
  if (period == EMBER_UNKNOWN)
    return;
  if (found->period_metric == EMBER_NONE)
    found->period_metric = ember_perf_event_add_periods(found->name, self->builder);
  ember_profile_builder_add_value(self->builder, sample, found->period_metric, period);
}

void
ember_perf_metrics_finish(EmberPerfMetrics *self)
{
  choose_default_metric(self);
  explain_events(self);
}
