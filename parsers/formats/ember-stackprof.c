/* The JSON of stackprof, Ruby's sampling profiler. */
#include "parsers/adapters/ember-json-frames.h"
#include "parsers/ember-format.h"
#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-json-sniff.h"
#include "parsers/syntax/ember-json.h"

#include <glib/gi18n.h>

#define MICROSECONDS 3
#define NEWEST_MAJOR_VERSION 1

typedef struct {
  gint64 id;
  EmberFunctionId function;
  gint64 self;
  gint64 total;
} Frame;

typedef struct {
  EmberProfileBuilder *builder;
  EmberJson *json;
  char *mode;
  EmberNumber version;
  gint64 n_samples;
  GArray *frames;
  /* Of gint64. `raw` is runs of a depth, that many frame ids and a count; `lines` mirrors it. */
  GArray *raw;
  GArray *lines;
  /* Per sample, in nanoseconds. */
  GArray *timestamps;
  GArray *deltas;
  EmberFaultCount unknown_frames;
} Stackprof;

static void
stackprof_clear(Stackprof *self)
{
  g_free(self->mode);
  g_array_unref(self->frames);
  g_array_unref(self->raw);
  g_array_unref(self->lines);
  g_array_unref(self->timestamps);
  g_array_unref(self->deltas);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stackprof, stackprof_clear)

static EmberConfidence
sniff(EmberText head)
{
  static const char *const marks[] = {
      "gc_samples", "missed_samples", "raw_timestamp_deltas", "raw_sample_timestamps", "raw_lines",
      NULL};

  if (ember_json_sniff_any(head, marks))
    return EMBER_CONFIDENCE_CERTAIN;
  if (ember_json_sniff(head, "frames") &&
      (ember_text_find(head, "\"total_samples\"") || ember_json_sniff(head, "raw")))
    return EMBER_CONFIDENCE_LIKELY;
  return ember_json_sniff(head, "raw") ? EMBER_CONFIDENCE_WEAK : EMBER_CONFIDENCE_NONE;
}

/* Reading */

static void
read_frame(Stackprof *self, gint64 id)
{
  Frame frame = {id};
  g_autofree char *name = NULL;
  g_autofree char *file = NULL;
  gint64 line = 0;
  EmberText key;

  if (!ember_json_enter_object(self->json))
    return;
  while (ember_json_next_key(self->json, &key)) {
    if (ember_text_is(key, "name"))
      ember_json_read_dup(self->json, &name, NULL);
    else if (ember_text_is(key, "file"))
      ember_json_read_dup(self->json, &file, NULL);
    else if (ember_text_is(key, "line"))
      ember_json_read_int(self->json, &line);
    else if (ember_text_is(key, "samples"))
      ember_json_read_int(self->json, &frame.self);
    else if (ember_text_is(key, "total_samples"))
      ember_json_read_int(self->json, &frame.total);
    else
      ember_json_skip(self->json);
  }
  if (ember_json_has_stopped(self->json) ||
      !ember_profile_builder_charge(self->builder, sizeof frame))
    return;

  EmberFunctionInfo info = {
      .symbol = ember_text(name && *name ? name : "(unknown)"),
      .file = ember_text(file),
      .line = ember_line_from(line),
      .kind = g_strcmp0(file, "<cfunc>") == 0 ? EMBER_KIND_NATIVE : EMBER_KIND_SCRIPT,
  };
  frame.function = ember_profile_builder_function(self->builder, &info);
  g_array_append_val(self->frames, frame);
}

static void
read_frames(Stackprof *self)
{
  EmberText key;
  gint64 id;

  if (ember_json_enter_object(self->json)) {
    while (ember_json_next_key(self->json, &key))
      read_frame(self, ember_text_to_int64(key, &id) ? id : EMBER_UNKNOWN);
  }
}

static void
read_member(Stackprof *self, EmberText key)
{
  if (ember_text_is(key, "frames"))
    read_frames(self);
  else if (ember_text_is(key, "mode"))
    ember_json_read_dup(self->json, &self->mode, NULL);
  else if (ember_text_is(key, "version"))
    ember_json_read_number(self->json, &self->version);
  else if (ember_text_is(key, "samples"))
    ember_json_read_int(self->json, &self->n_samples);
  else if (ember_text_is(key, "raw"))
    ember_json_read_scaled_array(self->json, 0, self->raw, self->builder);
  else if (ember_text_is(key, "raw_lines"))
    ember_json_read_scaled_array(self->json, 0, self->lines, self->builder);
  else if (ember_text_is(key, "raw_sample_timestamps"))
    ember_json_read_scaled_array(self->json, MICROSECONDS, self->timestamps, self->builder);
  else if (ember_text_is(key, "raw_timestamp_deltas"))
    ember_json_read_scaled_array(self->json, MICROSECONDS, self->deltas, self->builder);
  else
    ember_json_skip(self->json);
}

/* Stacks */

static int
compare_frames(gconstpointer a, gconstpointer b)
{
  const Frame *first = a, *second = b;

  return (first->id > second->id) - (first->id < second->id);
}

static EmberFrameId
find_frame(Stackprof *self, guint position)
{
  Frame wanted = {g_array_index(self->raw, gint64, position)};
  gint64 line = position < self->lines->len ? g_array_index(self->lines, gint64, position) : 0;
  guint found;

  if (g_array_binary_search(self->frames, &wanted, compare_frames, &found))
    return ember_profile_builder_frame(self->builder,
                                       g_array_index(self->frames, Frame, found).function,
                                       ember_line_from(line), EMBER_KIND_UNKNOWN);
  ember_fault_count_add(&self->unknown_frames, 0);
  return ember_profile_builder_named_frame(self->builder, ember_text("[unknown]"));
}

/* Drops whatever follows the last sound run, and counts the samples before it. */
static gint64
trim_runs(Stackprof *self)
{
  const gint64 *raw = &g_array_index(self->raw, gint64, 0);
  gint64 n_samples = 0;
  guint at = 0;

  while (at < self->raw->len) {
    gint64 depth = raw[at];
    if (depth < 0 || depth > (gint64)(self->raw->len - at) - 2 || raw[at + depth + 1] < 0) {
      ember_profile_builder_warn(
          self->builder, 0,
          _("Skipped the stacks from entry %u of “raw” on, which are incomplete."), at + 1);
      break;
    }
    n_samples += MIN(raw[at + depth + 1], G_MAXINT32);
    at += depth + 2;
  }
  g_array_set_size(self->raw, at);
  return n_samples;
}

static gboolean
has_one_each(const GArray *times, gint64 n_samples)
{
  for (guint i = 0; i < times->len; i++) {
    if ((guint64)g_array_index(times, gint64, i) > EMBER_MAX_TIME)
      return FALSE;
  }
  return times->len == n_samples;
}

typedef struct {
  gboolean has_timestamps;
  gboolean has_deltas;
  guint count_metric;
  guint wall_metric; /* or EMBER_NONE */
  guint index;
  gint64 time;
} Clock;

/* A delta is the time since the sample before. */
static void
add_timed_sample(Stackprof *self, Clock *clock, EmberStackId stack)
{
  EmberSampleId sample = ember_profile_builder_sample(self->builder, stack, EMBER_NONE);
  gint64 delta = clock->has_deltas ? g_array_index(self->deltas, gint64, clock->index) : 0;

  clock->time = clock->has_timestamps ? g_array_index(self->timestamps, gint64, clock->index)
                                      : MIN(clock->time + delta, EMBER_MAX_TIME);
  clock->index++;
  ember_profile_builder_set_time(self->builder, sample, clock->time, 0);
  ember_profile_builder_add_value(self->builder, sample, clock->count_metric, 1);
  if (clock->wall_metric != EMBER_NONE)
    ember_profile_builder_add_value(self->builder, sample, clock->wall_metric, delta);
}

static void
add_runs(Stackprof *self, guint metric)
{
  gint64 n_samples = trim_runs(self);
  Clock clock = {has_one_each(self->timestamps, n_samples), has_one_each(self->deltas, n_samples),
                 metric, EMBER_NONE};
  gboolean is_timed = clock.has_timestamps || clock.has_deltas;

  if (clock.has_deltas && g_strcmp0(self->mode, "wall") == 0)
    clock.wall_metric =
        ember_add_metric(self->builder, "wall", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_WALL);
  if (!is_timed)
    ember_profile_builder_set_ordered(self->builder);
  if (!is_timed && self->timestamps->len + self->deltas->len > 0)
    ember_profile_builder_warn(self->builder, 0,
                               _("Skipped the times, which do not match the samples."));

  g_array_sort(self->frames, compare_frames);
  for (guint at = 0; at < self->raw->len;) {
    EmberStackId stack = EMBER_ROOT;
    for (gint64 depth = g_array_index(self->raw, gint64, at++); depth > 0; depth--)
      stack = ember_profile_builder_stack(self->builder, stack, find_frame(self, at++));

    gint64 count = g_array_index(self->raw, gint64, at++);
    for (gint64 i = 0; is_timed && i < count; i++)
      add_timed_sample(self, &clock, stack);
    if (!is_timed)
      ember_profile_builder_add_value(
          self->builder, ember_profile_builder_sample(self->builder, stack, EMBER_NONE), metric,
          count);
  }
  ember_fault_count_warn(&self->unknown_frames, self->builder,
                         ngettext("%lu reference is to a frame that the file does not list.",
                                  "%lu references are to frames that the file does not list.",
                                  self->unknown_frames.count));
}

/* Without stacks, there are still each frame's own figures. */
static void
add_frame_list(Stackprof *self, guint metric)
{
  EmberProfileBuilder *builder = self->builder;

  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_NONE);
  ember_profile_builder_note(builder,
                             _("The file has no stacks. To get them, record with “raw: true”."));
  if (self->n_samples > 0)
    ember_profile_builder_set_total(builder, metric, (EmberDecimal){self->n_samples});
  for (guint i = 0; i < self->frames->len; i++) {
    const Frame *frame = &g_array_index(self->frames, Frame, i);
    EmberStackId stack = ember_profile_builder_stack(
        builder, EMBER_ROOT,
        ember_profile_builder_frame(builder, frame->function, 0, EMBER_KIND_UNKNOWN));
    ember_profile_builder_add_value(
        builder, ember_profile_builder_sample(builder, stack, EMBER_NONE), metric, frame->total);
    ember_profile_builder_add_exact(builder, frame->function, metric, frame->self, frame->total);
  }
}

static const char *
find_measure(const char *mode)
{
  if (g_strcmp0(mode, "cpu") == 0)
    return EMBER_MEASURE_CPU;
  if (g_strcmp0(mode, "wall") == 0)
    return EMBER_MEASURE_WALL;
  return g_strcmp0(mode, "object") == 0 ? EMBER_MEASURE_ALLOCATED : EMBER_MEASURE_UNSTATED;
}

static GArray *
new_array(guint element_size)
{
  return g_array_new(FALSE, FALSE, element_size);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJson) json = ember_json_new(input);
  g_auto(Stackprof) self = {.builder = builder,
                            .json = json,
                            .frames = new_array(sizeof(Frame)),
                            .raw = new_array(sizeof(gint64)),
                            .lines = new_array(sizeof(gint64)),
                            .timestamps = new_array(sizeof(gint64)),
                            .deltas = new_array(sizeof(gint64))};
  EmberText key;

  if (ember_json_enter_object(json)) {
    while (ember_json_next_key(json, &key))
      read_member(&self, key);
  }
  if (!ember_json_finish(json, builder, error))
    return FALSE;
  if (self.frames->len == 0 && (self.raw->len > 0 || !self.mode))
    return ember_json_lacks(json, "frames", error);

  double version = ember_number_to_double(self.version);
  if (version >= NEWEST_MAJOR_VERSION + 1)
    ember_profile_builder_warn(
        builder, 0,
        _("The file is of version %g, which is newer than those known; it may be misread."),
        version);

  guint metric = ember_add_metric(builder, "samples", EMBER_UNIT_SAMPLES, find_measure(self.mode));
  if (self.raw->len > 0)
    add_runs(&self, metric);
  else
    add_frame_list(&self, metric);
  return ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_stackprof = {"stackprof", N_("stackprof JSON"), sniff, parse};
