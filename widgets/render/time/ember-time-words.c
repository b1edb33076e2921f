/* Moments, stretches of time and what happened in them, in words. */
#include "widgets/render/time/ember-time-words.h"

#include "model/profile/ember-label-names.h"
#include "model/profile/ember-units.h"
#include "widgets/render/ember-label.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_NAME 300
#define LONGEST_LABEL 60
#define FEWEST_CHARACTERS 6

char *
ember_format_moment(gint64 time, gint64 magnitude, EmberTimeUnit unit, EmberNumberStyle numbers)
{
  guint digits = 0;
  for (; digits < 9 && magnitude >= 1000; magnitude /= 1000)
    digits += 3;
  g_autofree char *number = ember_format_number(time, digits, numbers);
  return g_strdup_printf("%s %s", number, ember_time_unit_get_symbol(unit, digits));
}

char *
ember_describe_range(EmberRange range, EmberTimeUnit unit, EmberNumberStyle numbers)
{
  g_autofree char *from = ember_format_moment(range.from, range.to, unit, numbers);
  g_autofree char *to = ember_format_moment(range.to, range.to, unit, numbers);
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
                       EmberTimeUnit unit, EmberNumberStyle numbers)
{
  g_autofree char *when = ember_describe_range(round_range(range), unit, numbers);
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
  const EmberTimeUnit unit = timeline->tree->profile->time_unit;
  g_autofree char *from = ember_format_elapsed(crowd->start, unit, numbers);
  g_autofree char *to = ember_format_elapsed(crowd->end, unit, numbers);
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

  const EmberTimeUnit unit = tree->profile->time_unit;
  g_autofree char *start = ember_format_moment(call->start, call->start, unit, numbers);
  g_autofree char *duration = ember_format_elapsed(call->end - call->start, unit, numbers);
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
ember_describe_leaf(const EmberTimeline *timeline, const EmberPiece *leaf, gboolean raw_names)
{
  g_autofree char *name = get_name(timeline->tree, leaf->node, raw_names);
  /* Translators: %s is a function, and “here” is a place in a thread's lane. */
  return g_strdup_printf(_("Mostly in %s here"), name);
}

char *
ember_describe_lane(const EmberLanes *lanes, guint lane)
{
  const EmberLane *own = &lanes->lanes[lane];
  if (own->kind != EMBER_LANE_THREAD)
    return ember_cut_text(own->name ? own->name : _("Other markers"), LONGEST_LABEL);
  const EmberThread *thread = &lanes->timeline->tree->profile->threads[own->thread];
  if (ember_thread_is_real(thread))
    return ember_cut_text(thread->label, LONGEST_LABEL);
  return g_strdup(lanes->n_threads > 1 ? _("Samples without a thread") : _("All samples"));
}

/* To the microsecond, or to about a hundredth of `length` if that is coarser. */
static char *
format_start(gint64 time, gint64 length, EmberTimeUnit unit, EmberNumberStyle numbers)
{
  gint64 step = time < 1000000 ? 1 : 1000;
  while (step < 1000000 && step <= length / 100)
    step *= 10;
  return ember_format_moment(time / step * step, ABS(time), unit, numbers);
}

static GString *
describe_event(const char *name, gint64 start, gint64 length, gboolean is_exact, EmberTimeUnit unit,
               EmberNumberStyle numbers)
{
  g_autofree char *cut = ember_cut_text(name, LONGEST_NAME);
  g_autofree char *when = format_start(start, length, unit, numbers);
  g_autofree char *duration = ember_format_elapsed(length, unit, numbers);
  GString *text = g_string_new(NULL);
  if (length == 0) {
    /* Translators: an event, and a time since the start of the recording. */
    g_string_printf(text, _("%s at %s"), cut, when);
  } else if (is_exact) {
    /* Translators: an event, its duration, and a time since the start of the recording. */
    g_string_printf(text, _("%s, %s at %s"), cut, duration, when);
  } else {
    /* Translators: an event, its duration, and a time since the start of the recording. */
    g_string_printf(text, _("%s, about %s at %s"), cut, duration, when);
  }
  return text;
}

static char *
add_neighbors(GString *text, const EmberCluster *cluster, EmberNumberStyle numbers)
{
  if (cluster->count > 1) {
    g_autofree char *count = ember_format_number(cluster->count, 0, numbers);
    g_string_append_c(text, ' ');
    /* Translators: follows an event that is drawn together with others. %s is their number. */
    g_string_append_printf(text, _("(one of %s here; zoom in to part them)"), count);
  }
  return g_string_free(text, FALSE);
}

char *
ember_describe_markers(const EmberProfile *profile, const EmberCluster *cluster,
                       EmberNumberStyle numbers)
{
  const EmberMarker *marker = &profile->markers[cluster->typical->item];
  GString *text = describe_event(marker->name, marker->start, marker->end - marker->start, TRUE,
                                 profile->time_unit, numbers);
  g_autofree char *detail = ember_cut_text(marker->detail, LONGEST_NAME);
  if (*detail)
    g_string_append_printf(text, ": %s", detail);
  return add_neighbors(text, cluster, numbers);
}

const char *
ember_thread_state_get_title(EmberThreadState state)
{
  static const char *const titles[EMBER_N_THREAD_STATES] = {
      NC_("thread state", "Running"),  NC_("thread state", "Runnable"),
      NC_("thread state", "Blocked"),  NC_("thread state", "In I/O"),
      NC_("thread state", "Parked"),   NC_("thread state", "Waiting"),
      NC_("thread state", "Sleeping"), NC_("thread state", "Other"),
  };
  return g_dpgettext2(NULL, "thread state", titles[state]);
}

/* NULL if the sample has none. */
static char *
dup_label(const EmberProfile *profile, EmberSampleId sample, const char *key)
{
  for (EmberLabelSetId set = ember_profile_get_labels(profile, sample); set != 0;
       set = profile->label_set_parent[set]) {
    const EmberLabel *label = &profile->labels[profile->label_set_label[set]];
    if (g_str_equal(label->name, key))
      return ember_cut_text(label->value, LONGEST_NAME);
  }
  return NULL;
}

char *
ember_describe_states(const EmberProfile *profile, const EmberCluster *cluster,
                      EmberNumberStyle numbers)
{
  static const char *const objects[] = {EMBER_KEY_CLASS, EMBER_KEY_PATH, EMBER_KEY_HOST};
  const EmberStretch *stretch = cluster->typical;
  EmberSampleId sample = stretch->item;
  gboolean is_exact = profile->sample_duration && profile->sample_duration[sample] > 0;
  g_autofree char *own_word = dup_label(profile, sample, EMBER_KEY_STATE);
  GString *text = describe_event(
      stretch->kind == EMBER_THREAD_OTHER ? own_word : ember_thread_state_get_title(stretch->kind),
      stretch->start, stretch->end - stretch->start, is_exact, profile->time_unit, numbers);

  for (gsize i = 0; i < G_N_ELEMENTS(objects) && stretch->kind != EMBER_THREAD_RUNNING; i++) {
    g_autofree char *object = dup_label(profile, sample, objects[i]);
    if (object) {
      /* Translators: follows “Blocked, 5 ms at 1 s”. %s is a lock's class, a file or a host. */
      g_string_append_printf(text, _(", on %s"), object);
    }
  }
  g_autofree char *owner = dup_label(profile, sample, EMBER_KEY_OWNER);
  if (owner) {
    /* Translators: follows “Blocked, 5 ms at 1 s, on Ledger”. %s is a thread. */
    g_string_append_printf(text, _(", held by %s"), owner);
  }
  return add_neighbors(text, cluster, numbers);
}

static char *
format_value(const EmberCounter *counter, double value, EmberNumberStyle numbers)
{
  static const EmberMetric bytes = {"", "", EMBER_UNIT_BYTES, ""};
  if (g_str_equal(counter->unit, "bytes") && fabs(value) < (double)G_MAXINT64)
    return ember_format_weight(&bytes, llround(value), numbers);
  /* Three digits, or all those before the point. */
  double places = value == round(value) ? 0 : 2 - floor(log10(fabs(value)));
  g_autofree char *number = ember_format_fixed(value, (guint)CLAMP(places, 0, 9), FALSE, numbers);
  if (g_str_equal(counter->unit, "percent"))
    return g_strconcat(number, "%", NULL);
  return g_strconcat(number, *counter->unit ? " " : "", counter->unit, NULL);
}

char *
ember_describe_point(const EmberCurve *curve, guint point, EmberTimeUnit unit,
                     EmberNumberStyle numbers)
{
  const EmberCounterPoint *own = ember_curve_get_point(curve, point);
  g_autofree char *name = ember_cut_text(curve->counter->name, LONGEST_NAME);
  g_autofree char *value = format_value(curve->counter, own->value, numbers);
  g_autofree char *when = format_start(own->time, own->time / 10, unit, numbers);
  /* Translators: a counter, its value, and a time since the start of the recording. */
  return g_strdup_printf(_("%s: %s at %s"), name, value, when);
}

char *
ember_describe_scale(const EmberCurve *curve, EmberNumberStyle numbers)
{
  g_autofree char *least = format_value(curve->counter, curve->floor, numbers);
  g_autofree char *most = format_value(curve->counter, curve->peak, numbers);
  if (curve->floor < 0)
    return g_strdup_printf(_("%s to %s"), least, most);
  /* Translators: the greatest value of a counter, as in “up to 197 MiB”. */
  return g_strdup_printf(_("up to %s"), most);
}

char *
ember_fit_text(EmberDisplayList *list, const char *text, double width)
{
  double whole = ember_display_list_measure(list, text);
  if (whole <= width)
    return g_strdup(text);
  glong length = g_utf8_strlen(text, -1);
  for (glong kept = (glong)((double)length * width / whole); kept >= FEWEST_CHARACTERS;
       kept -= 1 + kept / 32) {
    g_autofree char *start = g_utf8_substring(text, 0, kept - kept / 3);
    g_autofree char *cut =
        g_strconcat(start, "…", g_utf8_offset_to_pointer(text, length - kept / 3), NULL);
    if (ember_display_list_measure(list, cut) <= width)
      return g_steal_pointer(&cut);
  }
  return g_strdup("");
}
