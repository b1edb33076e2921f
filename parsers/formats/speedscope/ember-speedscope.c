/* speedscope's own format, which py-spy, rbspy, dotnet-trace and others write. Each of a file's
 * profiles becomes a thread, and each kind of unit a metric. */
#include "parsers/formats/speedscope/ember-speedscope.h"

#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-json-frames.h"
#include "parsers/adapters/ember-slices.h"
#include "parsers/ember-format.h"
#include "parsers/syntax/ember-json-sniff.h"

#include <glib/gi18n.h>
#include <math.h>

/* More places than this are the noise of binary fractions, and would crowd out large counts. */
#define MAX_DECIMALS 6
/* How closely weights must fill a profile's extent to be taken for a stretch of time. */
#define EXTENT_TOLERANCE 0.01

typedef struct {
  const char *word;
  const char *metric;
  EmberUnit unit;
  int power; /* of ten, to the metric's unit */
} Unit;

static const Unit units[] = {
    {"none", "count", EMBER_UNIT_COUNT, 0},
    {"bytes", "bytes", EMBER_UNIT_BYTES, 0},
    {"nanoseconds", "time", EMBER_UNIT_NANOSECONDS, 0},
    {"microseconds", "time", EMBER_UNIT_NANOSECONDS, 3},
    {"milliseconds", "time", EMBER_UNIT_NANOSECONDS, 6},
    {"seconds", "time", EMBER_UNIT_NANOSECONDS, 9},
};

typedef struct {
  EmberProfileBuilder *builder;
  const EmberSpeedscopeFile *file;
  gboolean is_timed;
  const EmberFrameId *frames;
  EmberFaultCount unknown_frames, bad_weights;
  /* The profile being added. Its numbers are multiplied by 10^`power`. */
  const EmberSpeedscopeProfile *profile;
  EmberThreadId thread;
  guint metric;
  guint decimals;
  int power;
} Converter;

static EmberConfidence
sniff(EmberText head)
{
  static const char *const marks[] = {"shared/frames", "profiles/startValue", "profiles/endValue",
                                      "profiles/weights", NULL};
  static const char *const shapes[] = {"profiles/samples", "profiles/events", NULL};

  if (ember_json_sniff_any(head, marks) ||
      (ember_text_find(head, "speedscope.app") && ember_json_sniff(head, "$schema")))
    return EMBER_CONFIDENCE_CERTAIN;
  return ember_json_sniff_any(head, shapes) ? EMBER_CONFIDENCE_LIKELY : EMBER_CONFIDENCE_NONE;
}

/* NULL if the unit is missing or unknown. */
static const Unit *
find_unit(const EmberSpeedscopeProfile *profile)
{
  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (g_strcmp0(profile->unit, units[i].word) == 0)
      return &units[i];
  }
  return NULL;
}

static guint
count_samples(const EmberSpeedscopeProfile *profile)
{
  return MIN(profile->samples->len, profile->weights->len);
}

/* A profile whose unit was cut off cannot be told from the others' kind. */
static gboolean
has_content(const EmberSpeedscopeProfile *profile)
{
  return (profile->events->len > 0 || count_samples(profile) > 0) &&
         (profile->unit || !profile->is_cut_short);
}

static gboolean
is_from(const EmberSpeedscopeFile *file, const char *exporter)
{
  return file->exporter && g_ascii_strncasecmp(file->exporter, exporter, strlen(exporter)) == 0;
}

/* Frames */

static gboolean
is_anonymous(const char *name)
{
  static const char *const names[] = {"",         "(anonymous)", "(anonymous function)",
                                      "<lambda>", "<anonymous>", NULL};

  return !name || g_strv_contains(names, name);
}

/* Other writers give a function a frame for each of its lines, so there the line tells functions
 * apart only where the name cannot. */
static EmberFrameId
add_frame(const EmberSpeedscopeFrame *frame, gboolean is_ours, EmberScripts *scripts)
{
  guint32 line = ember_line_from(frame->line);
  EmberFunctionInfo info = {.symbol = ember_text(frame->symbol ? frame->symbol : frame->name),
                            .name = ember_text(frame->symbol ? frame->name : NULL),
                            .module = ember_text(frame->module),
                            .file = ember_text(frame->file),
                            .line = is_ours ? line : 0};
  EmberFunctionId function = !is_ours && is_anonymous(frame->name)
                                 ? ember_scripts_function(scripts, info.symbol, info.file, line,
                                                          ember_line_from(frame->column))
                                 : ember_profile_builder_function(scripts->builder, &info);

  return ember_profile_builder_frame(scripts->builder, function, is_ours ? 0 : line,
                                     EMBER_KIND_UNKNOWN);
}

static EmberFrameId *
add_frames(const EmberSpeedscopeFile *file, EmberProfileBuilder *builder)
{
  EmberFrameId *frames = g_new(EmberFrameId, file->frames->len);
  g_auto(EmberScripts) scripts = ember_scripts_init(builder);
  gboolean is_ours = is_from(file, "emberscope");

  for (guint i = 0; i < file->frames->len; i++)
    frames[i] = add_frame(&g_array_index(file->frames, EmberSpeedscopeFrame, i), is_ours, &scripts);
  return frames;
}

/* Times */

/* Samples have no times of their own. Laid end to end from the start, their weights give times
 * only if they fill the profile's extent: otherwise there are gaps, at places unknown. */
static gboolean
fills_extent(const EmberSpeedscopeProfile *profile, const Unit *unit)
{
  gint64 start, end;
  double sum = 0;

  if (profile->start.digits == EMBER_UNKNOWN || profile->end.digits == EMBER_UNKNOWN ||
      !ember_number_scale(profile->start, unit->power, &start) ||
      !ember_number_scale(profile->end, unit->power, &end) || start < -EMBER_MAX_TIME / 2 ||
      end > EMBER_MAX_TIME / 8 * 7)
    return FALSE;

  for (guint i = 0; i < count_samples(profile); i++) {
    EmberNumber weight = g_array_index(profile->weights, EmberNumber, i);
    if (weight.digits < 0)
      return FALSE;
    weight.exponent += unit->power;
    sum += ember_number_to_double(weight);
  }

  double extent = (double)end - (double)start;
  return fabs(sum - extent) <= extent * EXTENT_TOLERANCE;
}

static EmberTiming
decide_timing(const EmberSpeedscopeFile *file)
{
  gboolean may_list_totals = is_from(file, "emberscope") || is_from(file, "pyroscope");
  /* These leave out the moments at which a thread is idle, and close the gaps. */
  gboolean drops_idle_time = is_from(file, "py-spy") || is_from(file, "rbspy");
  EmberTiming timing = EMBER_TIMING_TIMES;

  for (guint i = 0; i < file->profiles->len; i++) {
    const EmberSpeedscopeProfile *profile = file->profiles->pdata[i];
    const Unit *unit = find_unit(profile);
    gboolean is_sampled = profile->events->len == 0;

    if (!has_content(profile))
      continue;
    if (is_sampled && may_list_totals)
      return EMBER_TIMING_NONE;
    if (!unit || unit->unit != EMBER_UNIT_NANOSECONDS ||
        (is_sampled && (drops_idle_time || !fills_extent(profile, unit))))
      timing = EMBER_TIMING_ORDER;
  }
  return timing;
}

/* One profile */

static guint
count_decimals(const EmberSpeedscopeProfile *profile)
{
  guint most = 0;

  for (guint i = 0; i < profile->weights->len; i++) {
    EmberNumber weight = g_array_index(profile->weights, EmberNumber, i);
    most = MAX(most, ember_number_get_decimals(weight, MAX_DECIMALS));
  }
  for (guint i = 0; i < profile->events->len; i++) {
    EmberNumber at = g_array_index(profile->events, EmberSpeedscopeEvent, i).at;
    most = MAX(most, ember_number_get_decimals(at, MAX_DECIMALS));
  }
  return most;
}

/* EMBER_UNKNOWN if it is missing or too large. */
static gint64
scale(Converter *self, EmberNumber number)
{
  gint64 value = EMBER_UNKNOWN;

  if (number.digits != EMBER_UNKNOWN)
    ember_number_scale(number, self->power, &value);
  return value;
}

static EmberFrameId
find_frame(Converter *self, guint32 index, guint64 line)
{
  if (index < self->file->frames->len)
    return self->frames[index];
  ember_fault_count_add(&self->unknown_frames, line);
  return ember_profile_builder_named_frame(self->builder, ember_text("[unknown]"));
}

static EmberStackId
find_stack(Converter *self, EmberSpeedscopeStack *stack)
{
  if (stack->id == EMBER_NONE) {
    stack->id = EMBER_ROOT;
    for (guint32 i = 0; i < stack->depth; i++)
      stack->id = ember_profile_builder_stack(
          self->builder, stack->id, find_frame(self, stack->frames[i], self->profile->line));
  }
  return stack->id;
}

static void
add_samples(Converter *self)
{
  const EmberSpeedscopeProfile *profile = self->profile;
  gint64 time = scale(self, profile->start);

  if (self->is_timed)
    ember_profile_builder_set_spread(self->builder, self->metric);
  for (guint i = 0; i < count_samples(profile); i++) {
    gint64 weight = scale(self, g_array_index(profile->weights, EmberNumber, i));
    if (weight == EMBER_UNKNOWN) {
      ember_fault_count_add(&self->bad_weights, profile->line);
      continue;
    }

    EmberSampleId sample = ember_profile_builder_sample(
        self->builder, find_stack(self, profile->samples->pdata[i]), self->thread);
    ember_profile_builder_add_decimal(self->builder, sample, self->metric,
                                      (EmberDecimal){weight, self->decimals});
    if (self->is_timed) {
      ember_profile_builder_set_time(self->builder, sample, time, weight);
      time += weight;
    }
  }
}

static void
add_events(Converter *self)
{
  const EmberSpeedscopeProfile *profile = self->profile;
  g_autoptr(EmberSlices) calls =
      self->is_timed ? ember_slices_new(self->builder, self->metric)
                     : ember_slices_new_untimed(self->builder, self->metric, self->decimals);

  ember_slices_expect_order(calls);
  for (guint i = 0; i < profile->events->len; i++) {
    const EmberSpeedscopeEvent *given = &g_array_index(profile->events, EmberSpeedscopeEvent, i);
    EmberSliceEvent event = {self->thread, find_frame(self, given->frame, given->line),
                             scale(self, given->at), given->line};
    if (given->opens)
      ember_slices_enter(calls, event);
    else
      ember_slices_leave(calls, event);
  }
  ember_slices_finish(calls, profile->is_cut_short ? EMBER_UNKNOWN : scale(self, profile->end));
}

static EmberThreadId
add_thread(EmberProfileBuilder *builder, const EmberSpeedscopeProfile *profile)
{
  if (profile->is_threadless && profile->events->len == 0)
    return EMBER_NONE;

  g_autofree char *name = profile->name ? ember_redact_caption(profile->name) : NULL;
  EmberThreadId thread = ember_add_distinct_thread(
      builder, profile->thread ? profile->thread : name, profile->pid, profile->tid);
  if (profile->process)
    ember_profile_builder_name_process(builder, thread, ember_text(profile->process));
  return thread;
}

static void
add_profile(Converter *self, const EmberSpeedscopeProfile *profile)
{
  const Unit *unit = find_unit(profile);

  if (!unit) {
    unit = &units[0];
    ember_profile_builder_warn(
        self->builder, profile->line,
        _("A profile’s unit, “%.40s”, is not known; its values are read as counts."),
        profile->unit ? profile->unit : "");
  }
  self->profile = profile;
  self->metric =
      ember_add_metric(self->builder, profile->metric ? profile->metric : unit->metric,
                       g_strcmp0(profile->counts, "samples") == 0 ? EMBER_UNIT_SAMPLES : unit->unit,
                       profile->measure ? profile->measure : EMBER_MEASURE_UNSTATED);
  self->thread = add_thread(self->builder, profile);
  self->decimals = unit->unit == EMBER_UNIT_NANOSECONDS ? 0 : count_decimals(profile);
  self->power = unit->power + (int)self->decimals;
  if (profile->events->len > 0)
    add_events(self);
  else
    add_samples(self);
}

static void
warn_about_profile(EmberProfileBuilder *builder, const EmberSpeedscopeProfile *profile)
{
  if (profile->type && !g_str_equal(profile->type, "sampled") &&
      !g_str_equal(profile->type, "evented"))
    ember_profile_builder_warn(
        builder, profile->line,
        _("A profile is of the unknown type “%.40s”, perhaps of a newer version of the format."),
        profile->type);
  if (profile->samples->len != profile->weights->len)
    ember_profile_builder_warn(
        builder, profile->line,
        _("A profile’s samples (%u) and weights (%u) differ in number; the surplus was skipped."),
        profile->samples->len, profile->weights->len);
}

/* The whole file */

static void
set_grouping(const EmberSpeedscopeFile *file, EmberProfileBuilder *builder)
{
  static const char *const words[EMBER_N_GROUPINGS] = {"none", "command", "process", "thread"};

  ember_group_several_threads(builder);
  for (EmberGrouping grouping = 0; grouping < EMBER_N_GROUPINGS; grouping++) {
    if (g_strcmp0(file->grouping, words[grouping]) == 0)
      ember_profile_builder_set_grouping(builder, grouping);
  }
}

static void
convert(const EmberSpeedscopeFile *file, EmberProfileBuilder *builder)
{
  EmberTiming timing = decide_timing(file);
  g_autofree EmberFrameId *frames = add_frames(file, builder);
  Converter self = {builder, file, timing == EMBER_TIMING_TIMES, frames};

  for (guint i = 0; i < file->profiles->len && ember_profile_builder_check(builder, NULL); i++) {
    const EmberSpeedscopeProfile *profile = file->profiles->pdata[i];
    warn_about_profile(builder, profile);
    if (!has_content(profile))
      continue;
    add_profile(&self, profile);
    if (i == file->active_profile)
      ember_profile_builder_set_default_metric(builder, self.metric);
  }

  if (timing == EMBER_TIMING_ORDER)
    ember_profile_builder_set_ordered(builder);
  if (file->name) {
    g_autofree char *title = ember_redact_caption(file->name);
    ember_profile_builder_set_title(builder, ember_text(title));
  }
  set_grouping(file, builder);
  ember_fault_count_warn(&file->bad_events, builder,
                         ngettext("Skipped %lu event that has no usable type or time.",
                                  "Skipped %lu events that have no usable type or time.",
                                  file->bad_events.count));
  ember_fault_count_warn(&self.unknown_frames, builder,
                         ngettext("%lu reference is to a frame that the file does not list.",
                                  "%lu references are to frames that the file does not list.",
                                  self.unknown_frames.count));
  ember_fault_count_warn(&self.bad_weights, builder,
                         ngettext("Skipped %lu sample whose weight is too large or not a number.",
                                  "Skipped %lu samples whose weights are too large or not numbers.",
                                  self.bad_weights.count));
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJson) json = ember_json_new(input);
  g_autoptr(EmberSpeedscopeFile) file = ember_speedscope_file_read(json, builder);

  if (!ember_json_finish(json, builder, error))
    return FALSE;
  if (file->profiles->len == 0)
    return ember_json_lacks(json, "profiles", error);
  if (file->frames->len == 0 && ember_json_is_cut_short(json))
    return ember_json_lacks(json, "frames", error);
  convert(file, builder);
  return ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_speedscope = {"speedscope", N_("speedscope JSON"), sniff, parse};
