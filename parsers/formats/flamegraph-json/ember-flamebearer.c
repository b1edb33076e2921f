/* Pyroscope's "flamebearer": for each level of the graph, a flat run of bars. A bar is its gap from
 * the one before, its total and its self weight (all three twice in a comparison), then its name.
 */
#include "parsers/formats/flamegraph-json/ember-flamegraph-json.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

enum {
  BAR_GAP,
  BAR_TOTAL,
  BAR_SELF,
  BAR_N_NUMBERS
};

typedef struct {
  EmberJson *json;
  EmberProfileBuilder *builder;
  GPtrArray *names;
  GPtrArray *levels; /* of arrays of gint64 */
  GString *format;
  GString *units;
  GString *title;
  gint64 version;
  gint64 rate;
  guint n_sides;
  guint metrics[2];
  gulong n_damaged;
} Reader;

typedef struct {
  gint64 start;
  gint64 end;
  EmberStackId stack;
} Bar;

static void
read_names(Reader *self)
{
  while (ember_json_next_element(self->json) && ember_profile_builder_charge(self->builder, 8)) {
    char *name = NULL;

    ember_json_read_dup(self->json, &name, self->builder);
    g_ptr_array_add(self->names, name);
  }
}

static void
read_levels(Reader *self)
{
  while (ember_json_next_element(self->json) && ember_profile_builder_charge(self->builder, 64)) {
    GArray *level = g_array_new(FALSE, FALSE, sizeof(gint64));

    ember_json_read_scaled_array(self->json, 0, level, self->builder);
    g_ptr_array_add(self->levels, level);
  }
}

/* Early versions have all members side by side, so they are taken wherever they stand. */
static void
read_members(Reader *self)
{
  EmberJson *json = self->json;
  EmberText key;

  ember_json_enter_object(json);
  while (ember_json_is_in_object(json) && ember_json_get_depth(json) &&
         !ember_json_has_stopped(json)) {
    if (!ember_json_next_key(json, &key))
      continue;
    if (ember_text_is(key, "flamebearer") || ember_text_is(key, "metadata"))
      ember_json_enter_object(json);
    else if (ember_text_is(key, "names")) {
      if (ember_json_enter_array(json))
        read_names(self);
    } else if (ember_text_is(key, "levels")) {
      if (ember_json_enter_array(json))
        read_levels(self);
    } else if (ember_text_is(key, "format"))
      ember_json_read_into(json, self->format);
    else if (ember_text_is(key, "units"))
      ember_json_read_into(json, self->units);
    else if (ember_text_is(key, "name"))
      ember_json_read_into(json, self->title);
    else if (ember_text_is(key, "version"))
      ember_json_read_int(json, &self->version);
    else if (ember_text_is(key, "sampleRate"))
      ember_json_read_int(json, &self->rate);
    else
      ember_json_skip(json);
  }
}

/* The profile's name ends with its type: "shop.alloc_objects". */
static const char *
find_measure(const Reader *self)
{
  static const char *const measures[][2] = {
      {"alloc_", EMBER_MEASURE_ALLOCATED}, {"inuse_", EMBER_MEASURE_IN_USE},
      {"wall", EMBER_MEASURE_WALL},        {"cpu", EMBER_MEASURE_CPU},
      {"itimer", EMBER_MEASURE_CPU},
  };
  g_autofree char *type = g_strndup(self->title->str, strcspn(self->title->str, "{ "));
  const char *dot = strrchr(type, '.');

  if (g_str_has_prefix(self->units->str, "lock_"))
    return EMBER_MEASURE_LOCKS;
  if (g_str_equal(self->units->str, "goroutines"))
    return "goroutine";
  for (gsize i = 0; i < G_N_ELEMENTS(measures); i++)
    if (g_str_has_prefix(dot ? dot + 1 : type, measures[i][0]))
      return measures[i][1];
  return EMBER_MEASURE_UNSTATED;
}

static void
add_metrics(Reader *self)
{
  g_autofree char *units =
      ember_text_sanitize(ember_text(self->units->len ? self->units->str : "samples"));
  const char *name = units;
  EmberUnit unit = g_str_equal(units, "samples")            ? EMBER_UNIT_SAMPLES
                   : g_str_equal(units, "bytes")            ? EMBER_UNIT_BYTES
                   : g_str_has_suffix(units, "nanoseconds") ? EMBER_UNIT_NANOSECONDS
                                                            : EMBER_UNIT_COUNT;

  /* This is how the server writes time. */
  if (unit == EMBER_UNIT_SAMPLES && self->rate == 1000000000) {
    unit = EMBER_UNIT_NANOSECONDS;
    name = "time";
  }
  for (guint side = 0; side < self->n_sides; side++) {
    self->metrics[side] =
        ember_profile_builder_metric(self->builder,
                                     self->n_sides == 1 ? name
                                     : side             ? "after"
                                                        : "before",
                                     unit, unit == EMBER_UNIT_COUNT ? units : NULL);
    ember_profile_builder_set_measure(self->builder, self->metrics[side], find_measure(self));
  }
  ember_profile_builder_set_default_metric(self->builder, self->metrics[self->n_sides - 1]);
  if (self->n_sides == 2)
    ember_profile_builder_set_baseline_metric(self->builder, self->metrics[0]);
}

/* Moves `bar` on to the next. The two sides of a comparison lie side by side. */
static gboolean
place_bar(const Reader *self, const gint64 *numbers, Bar *bar)
{
  bar->start = bar->end;
  for (guint i = 0; i < self->n_sides * BAR_N_NUMBERS; i++) {
    if (numbers[i] < 0 || numbers[i] > EMBER_MAX_WEIGHT - bar->end)
      return FALSE;
    bar->start += i % BAR_N_NUMBERS == BAR_GAP ? numbers[i] : 0;
    bar->end += i % BAR_N_NUMBERS == BAR_SELF ? 0 : numbers[i];
  }
  return TRUE;
}

/* `above` is NULL for the top level, whose one bar is no function. */
static GArray *
add_level(Reader *self, const GArray *level, const GArray *above)
{
  const guint stride = self->n_sides * BAR_N_NUMBERS + 1;
  GArray *bars = g_array_new(FALSE, FALSE, sizeof(Bar));
  Bar bar = {0};

  self->n_damaged += level->len % stride != 0;
  for (guint i = 0, parent = 0; i + stride <= level->len; i += stride) {
    const gint64 *numbers = &g_array_index(level, gint64, i);
    guint64 name = numbers[stride - 1];

    if (!place_bar(self, numbers, &bar)) {
      self->n_damaged += (level->len - i) / stride;
      break;
    }
    while (above && parent < above->len && g_array_index(above, Bar, parent).end <= bar.start)
      parent++;
    if (bar.end == bar.start)
      continue;
    if (above && (parent == above->len || g_array_index(above, Bar, parent).start > bar.start ||
                  name >= self->names->len)) {
      self->n_damaged++;
      continue;
    }
    if (above)
      bar.stack = ember_profile_builder_stack(
          self->builder, g_array_index(above, Bar, parent).stack,
          ember_profile_builder_named_frame(self->builder, ember_text(self->names->pdata[name])));
    g_array_append_val(bars, bar);

    EmberSampleId sample = EMBER_NONE;
    for (guint side = 0; side < self->n_sides; side++) {
      gint64 own = numbers[side * BAR_N_NUMBERS + BAR_SELF];

      if (own && sample == EMBER_NONE)
        sample = ember_profile_builder_sample(self->builder, bar.stack, EMBER_NONE);
      if (own)
        ember_profile_builder_add_value(self->builder, sample, self->metrics[side], own);
    }
  }
  return bars;
}

gboolean
ember_flamebearer_read(EmberJson *json, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autoptr(GString) format = g_string_new(NULL);
  g_autoptr(GString) units = g_string_new(NULL);
  g_autoptr(GString) title = g_string_new(NULL);
  g_autoptr(GArray) above = NULL;
  Reader reader = {json, builder, names, levels, format, units, title};

  read_members(&reader);
  if (!ember_profile_builder_check(builder, error) || !ember_json_finish(json, builder, error))
    return FALSE;
  if (reader.version > 1) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("Version %lld of Pyroscope’s format is not read, only version 1."),
                (long long)reader.version);
    return FALSE;
  }
  if (levels->len == 0)
    return ember_json_lacks(json, "levels", error);
  /* The top level is one bar, which tells the layout even if the metadata is cut off. */
  reader.n_sides =
      g_str_equal(format->str, "double") || ((GArray *)levels->pdata[0])->len == 7 ? 2 : 1;
  add_metrics(&reader);
  for (guint i = 0; i < levels->len; i++) {
    GArray *bars = add_level(&reader, levels->pdata[i], above);

    g_clear_pointer(&above, g_array_unref);
    above = bars;
  }
  if (reader.n_damaged && ember_profile_builder_peek(builder)->n_samples == 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The “levels” are damaged: their numbers describe no graph."));
    return FALSE;
  }
  ember_warn_damaged_records(builder, reader.n_damaged);
  return TRUE;
}
