/* Gives V8's samples their times and weights. */
#include "parsers/ember-format.h"
#include "parsers/formats/v8/ember-v8.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

/* In nanoseconds. V8 samples a thread even while it is idle, so no sample lasts this long. */
#define LONGEST_LAST_SAMPLE 60000000000
#define GOLDEN_SECTION 0.618

typedef struct {
  gint64 time;
  guint32 index;
} Tick;

static EmberStackId
end_at_line(EmberProfileBuilder *builder, EmberStackId stack, guint32 line)
{
  if (line == 0 || stack == EMBER_ROOT)
    return stack;

  const EmberProfile *so_far = ember_profile_builder_peek(builder);
  EmberStackId caller = so_far->stack_parent[stack];
  EmberFunctionId function = so_far->frames[so_far->stack_frame[stack]].function;
  return ember_profile_builder_stack(
      builder, caller, ember_profile_builder_frame(builder, function, line, EMBER_KIND_UNKNOWN));
}

static void
add_weight(EmberV8Profile *self, const EmberV8Node *node, EmberStackId stack, EmberThreadId thread,
           guint metric)
{
  EmberProfileBuilder *builder = self->scripts->builder;
  gint64 placed = 0;

  for (guint32 i = 0; placed < node->weight; i++) {
    const EmberV8LineTicks *ticks =
        i < node->n_lines ? &g_array_index(self->line_ticks, EmberV8LineTicks, node->first_line + i)
                          : NULL;
    gint64 end = ticks ? MIN(ticks->end, node->weight) : node->weight;
    EmberSampleId sample = ember_profile_builder_sample(
        builder, end_at_line(builder, stack, ticks ? ticks->line : 0), thread);

    ember_profile_builder_add_value(builder, sample, metric, end - placed);
    placed = end;
  }
}

void
ember_v8_profile_add_weights(EmberV8Profile *self, EmberThreadId thread, guint metric)
{
  EmberProfileBuilder *builder = self->scripts->builder;
  g_autofree EmberStackId *stacks = ember_v8_profile_resolve(self);
  EmberFaultCount unusable = {0};

  for (guint32 i = 0; i < self->nodes->len; i++) {
    const EmberV8Node *node = &g_array_index(self->nodes, EmberV8Node, i);
    if (node->weight < 0)
      ember_fault_count_add(&unusable, 0);
    else
      add_weight(self, node, stacks[i], thread, metric);
  }
  ember_fault_count_warn(
      &unusable, builder,
      ngettext("Skipped %lu weight that is negative, too large or not a number.",
               "Skipped %lu weights that are negative, too large or not numbers.", unusable.count));
}

static int
compare_ticks(gconstpointer a, gconstpointer b)
{
  const Tick *first = a, *second = b;

  return (first->time > second->time) - (first->time < second->time);
}

/* V8's times now and then step back. A step of less than the sampling interval is below what the
 * profile can resolve, so the order stands and the clock waits; a longer one reorders the samples.
 */
static void
put_in_order(GArray *ticks, gint64 longest_step_back)
{
  Tick *first = &g_array_index(ticks, Tick, 0), *last = first + ticks->len - 1;

  if (longest_step_back >= (last->time - first->time) / (last - first))
    g_array_sort(ticks, compare_ticks);
  for (Tick *tick = first + 1; tick <= last; tick++)
    tick->time = MAX(tick->time, tick[-1].time);
}

/* The samples in time order, or NULL unless each has a usable time. */
static GArray *
order_samples(EmberV8Profile *self)
{
  gboolean has_deltas = self->deltas->len > 0;
  const GArray *times = has_deltas ? self->deltas : self->timestamps;
  g_autoptr(GArray) ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
  gint64 time = self->start == EMBER_UNKNOWN ? 0 : self->start;
  gint64 latest = -EMBER_MAX_TIME, longest_step_back = 0;

  for (guint32 i = 0; i < MIN(self->samples->len, times->len); i++) {
    gint64 given = g_array_index(times, gint64, i);
    Tick tick = {given, i};
    if (given == EMBER_UNKNOWN || (has_deltas && __builtin_add_overflow(time, given, &tick.time)) ||
        tick.time < -EMBER_MAX_TIME || tick.time > EMBER_MAX_TIME)
      return NULL;
    time = tick.time;
    latest = MAX(latest, time);
    longest_step_back = MAX(longest_step_back, latest - time);
    g_array_append_val(ticks, tick);
  }
  if (longest_step_back > 0)
    put_in_order(ticks, longest_step_back);
  return ticks->len > 0 ? g_steal_pointer(&ticks) : NULL;
}

/* The last sample lasts until the profile ends. Where that is unknown, no time is made up for it.
 */
static gint64
find_end(EmberV8Profile *self, const GArray *ticks)
{
  gint64 last = g_array_index(ticks, Tick, ticks->len - 1).time;
  gint64 end = self->is_nested && self->end < last ? self->end_if_in_seconds : self->end;
  gboolean has_same_clock = self->start != EMBER_UNKNOWN || self->deltas->len == 0;

  if (!has_same_clock || ticks->len != self->samples->len || end > EMBER_MAX_TIME)
    return last;
  if (end <= last + LONGEST_LAST_SAMPLE)
    return MAX(end, last);
  ember_profile_builder_warn(
      self->scripts->builder, 0,
      _("Ignored the time of the profile’s end, which is on another clock."));
  return last;
}

/* Deals a node's samples out to its lines. The file counts each line's ticks, but does not say
 * which samples they were. A stride that shares no factor with `count` visits every turn once, and
 * spreads each line over time. */
typedef struct {
  guint32 count;
  guint32 stride;
  guint32 turn;
} Dealer;

static guint32
choose_stride(guint32 count)
{
  for (guint32 stride = MAX(count * GOLDEN_SECTION, 1);; stride++) {
    guint32 divisor = count;

    for (guint32 rest = stride, next; rest; divisor = rest, rest = next)
      next = divisor % rest;
    if (divisor == 1)
      return stride;
  }
}

/* One for each node; NULL if the file has lines for its samples, or none at all. */
static Dealer *
new_dealers(EmberV8Profile *self)
{
  Dealer *dealers =
      self->line_ticks->len && !self->lines->len ? g_new0(Dealer, self->nodes->len) : NULL;

  for (guint32 i = 0; dealers && i < self->samples->len; i++) {
    guint32 node = ember_v8_profile_find(self, g_array_index(self->samples, gint64, i));

    if (node != EMBER_NONE)
      dealers[node].count++;
  }
  return dealers;
}

/* Hits that no line accounts for get none. */
static guint32
deal_line(const EmberV8Profile *self, const EmberV8Node *node, Dealer *dealer)
{
  if (node->n_lines == 0 || dealer->count == 0)
    return 0;
  const EmberV8LineTicks *lines =
      &g_array_index(self->line_ticks, EmberV8LineTicks, node->first_line);
  guint64 n_ticks = CLAMP(node->weight, lines[node->n_lines - 1].end, G_MAXINT32);
  guint64 tick = (2 * (guint64)dealer->turn + 1) * n_ticks / (2 * (guint64)dealer->count);
  guint32 low = 0;

  dealer->stride = dealer->stride ? dealer->stride : choose_stride(dealer->count);
  dealer->turn = ((guint64)dealer->turn + dealer->stride) % dealer->count;
  for (guint32 high = node->n_lines; low < high;) {
    guint32 middle = low + (high - low) / 2;

    if (lines[middle].end <= tick)
      low = middle + 1;
    else
      high = middle;
  }
  return low < node->n_lines ? lines[low].line : 0;
}

typedef struct {
  EmberV8Profile *profile;
  const EmberStackId *stacks;
  EmberThreadId thread;
  guint count_metric;
  Dealer *dealers;
  EmberFaultCount orphans;
} Sampler;

/* A sample in an unknown node keeps its weight, under no function. */
static EmberStackId
find_stack(Sampler *self, guint32 index)
{
  EmberV8Profile *v8 = self->profile;
  guint32 node = ember_v8_profile_find(v8, g_array_index(v8->samples, gint64, index));

  if (node == EMBER_NONE) {
    ember_fault_count_add(&self->orphans, 0);
    return EMBER_ROOT;
  }

  guint32 line =
      index < v8->lines->len ? ember_line_from(g_array_index(v8->lines, gint64, index)) : 0;
  if (self->dealers)
    line = deal_line(v8, &g_array_index(v8->nodes, EmberV8Node, node), &self->dealers[node]);
  return end_at_line(v8->scripts->builder, self->stacks[node], line);
}

static EmberSampleId
count_sample(Sampler *self, guint32 index)
{
  EmberProfileBuilder *builder = self->profile->scripts->builder;
  EmberSampleId sample =
      ember_profile_builder_sample(builder, find_stack(self, index), self->thread);

  ember_profile_builder_add_value(builder, sample, self->count_metric, 1);
  return sample;
}

/* A sample lasts until the next. */
static void
add_timed(Sampler *self, const GArray *ticks, guint time_metric)
{
  EmberProfileBuilder *builder = self->profile->scripts->builder;
  gint64 end = find_end(self->profile, ticks);
  EmberFaultCount untimed = {self->profile->samples->len - ticks->len};

  ember_profile_builder_set_spread(builder, time_metric);
  for (guint i = 0; i < ticks->len; i++) {
    const Tick *tick = &g_array_index(ticks, Tick, i);
    gint64 duration = (i + 1 < ticks->len ? tick[1].time : end) - tick->time;
    EmberSampleId sample = count_sample(self, tick->index);
    ember_profile_builder_add_value(builder, sample, time_metric, duration);
    ember_profile_builder_set_time(builder, sample, tick->time, duration);
  }
  ember_fault_count_warn(&untimed, builder,
                         ngettext("Skipped %lu sample that has no time.",
                                  "Skipped %lu samples that have no time.", untimed.count));
}

void
ember_v8_profile_add_samples(EmberV8Profile *self, EmberThreadId thread, const char *time_metric)
{
  EmberProfileBuilder *builder = self->scripts->builder;
  g_autoptr(GArray) ticks = order_samples(self);
  g_autofree EmberStackId *stacks = ember_v8_profile_resolve(self);
  guint metric =
      ticks ? ember_add_metric(builder, time_metric, EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_CPU)
            : EMBER_NONE;
  g_autofree Dealer *dealers = new_dealers(self);
  Sampler sampler = {self, stacks, thread,
                     ember_add_metric(builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_CPU),
                     dealers};

  if (ticks) {
    add_timed(&sampler, ticks, metric);
  } else {
    ember_profile_builder_warn(
        builder, 0, _("The samples’ times are missing or impossible, so they are only counted."));
    ember_profile_builder_set_ordered(builder);
    for (guint32 i = 0; i < self->samples->len; i++)
      count_sample(&sampler, i);
  }
  ember_fault_count_warn(&sampler.orphans, builder,
                         ngettext("%lu sample is in an unknown node, and counts for no function.",
                                  "%lu samples are in unknown nodes, and count for no function.",
                                  sampler.orphans.count));
}
