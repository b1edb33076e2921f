/* Moments, stretches of time and calls in words. */
#include "widgets/render/time/ember-time-words.h"

#include "model/profile/ember-units.h"
#include "widgets/render/ember-label.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 300
#define LONGEST_LABEL 60

char *
ember_format_moment(gint64 time, gint64 magnitude, EmberNumberStyle numbers)
{
  static const char *const units[] = {"ns", "µs", "ms", "s"};
  guint unit = 0;
  for (; unit + 1 < G_N_ELEMENTS(units) && magnitude >= 1000; magnitude /= 1000)
    unit++;
  g_autofree char *number = ember_format_number(time, unit * 3, numbers);
  return g_strdup_printf("%s %s", number, units[unit]);
}

char *
ember_describe_range(EmberRange range, EmberNumberStyle numbers)
{
  g_autofree char *from = ember_format_moment(range.from, range.to, numbers);
  g_autofree char *to = ember_format_moment(range.to, range.to, numbers);
  /* Translators: two times since the start of a recording, as in “1.2 s to 1.45 s”. */
  return g_strdup_printf(_("%s to %s"), from, to);
}

/* To within a hundredth of its length. */
static EmberRange
round_range(EmberRange range)
{
  gint64 step = 1;
  while (step <= (range.to - range.from) / 500)
    step *= 10;
  return (EmberRange){TRUE, (range.from + step / 2) / step * step,
                      (range.to + step / 2) / step * step};
}

char *
ember_describe_stretch(EmberRange range, const EmberMetric *metric, gint64 weight,
                       EmberNumberStyle numbers)
{
  g_autofree char *when = ember_describe_range(round_range(range), numbers);
  g_autofree char *amount = ember_format_weight(metric, weight, numbers);
  /* Translators: a stretch of time and its weight, as in “1.2 s to 1.45 s: 25 samples”. */
  return g_strdup_printf(C_("time range", "%s: %s"), when, amount);
}

static char *
get_name(const EmberCallTree *tree, EmberNodeId node, gboolean raw)
{
  const EmberFunction *function = &tree->profile->functions[tree->shape->function[node]];
  return ember_cut_text(raw ? function->symbol : function->name, LONGEST_NAME);
}

char *
ember_describe_crowd(const EmberTimeline *timeline, const EmberPiece *crowd, gboolean raw_names,
                     EmberNumberStyle numbers)
{
  g_autofree char *name = get_name(timeline->tree, crowd->node, raw_names);
  if (timeline->axis == EMBER_AXIS_ORDER) {
    /* Translators: %s is a function. */
    return g_strdup_printf(_("%s (brief calls, merged with their neighbours at this zoom)"), name);
  }
  g_autofree char *from = ember_format_duration(crowd->start, numbers);
  g_autofree char *to = ember_format_duration(crowd->end, numbers);
  return g_strdup_printf(
      /* Translators: a function, and two times since the start of the recording. */
      _("%s (brief calls from %s to %s, merged with their neighbours at this zoom)"), name, from,
      to);
}

char *
ember_describe_call(const EmberTimeline *timeline, const EmberCall *call, gboolean raw_names,
                    EmberNumberStyle numbers)
{
  const EmberCallTree *tree = timeline->tree;
  g_autofree char *name = get_name(tree, call->node, raw_names);

  if (timeline->axis == EMBER_AXIS_ORDER) {
    g_autofree char *weight = ember_format_weight(tree->metric, call->end - call->start, numbers);
    g_autofree char *before = ember_format_weight(tree->metric, call->start, numbers);
    /* Translators: a function, its weight, and the weight of all that its thread did earlier. */
    return g_strdup_printf(_("%s (%s, after %s)"), name, weight, before);
  }

  g_autofree char *start = ember_format_moment(call->start, call->start, numbers);
  g_autofree char *duration = ember_format_duration(call->end - call->start, numbers);
  if (timeline->axis == EMBER_AXIS_EXACT) {
    /* Translators: a function, a time since the start of the recording, and a duration. */
    return g_strdup_printf(_("%s (starts at %s, lasts %s)"), name, start, duration);
  }

  gsize n_samples = call->last - call->first;
  g_autofree char *count = ember_format_number(n_samples, 0, numbers);
  /* Translators: a function, a time since the start of the recording, a duration and a count. */
  return g_strdup_printf(ngettext("%s (starts at %s, lasts about %s, %s sample)",
                                  "%s (starts at %s, lasts about %s, %s samples)", n_samples),
                         name, start, duration, count);
}

char *
ember_describe_track(const EmberTimeline *timeline, guint track)
{
  const EmberThread *thread = &timeline->tree->profile->threads[timeline->tracks[track].thread];
  if (ember_thread_is_real(thread))
    return ember_cut_text(thread->label, LONGEST_LABEL);
  return g_strdup(timeline->n_tracks > 1 ? _("Samples without a thread") : _("All samples"));
}
