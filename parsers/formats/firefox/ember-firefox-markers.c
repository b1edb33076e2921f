/* A Firefox profile's markers and counters, from the tables that were read. */
#include "parsers/formats/firefox/ember-firefox.h"

#include <math.h>

#define JOULES_PER_PICOWATT_HOUR 3.6e-9

enum {
  PHASE_INSTANT,
  PHASE_INTERVAL,
  PHASE_START,
  PHASE_END
};

gint64
ember_firefox_process_get_time(const EmberFirefoxProcess *self, double milliseconds)
{
  const gint64 most = EMBER_MAX_TIME;
  double time = (milliseconds + self->shift) * 1e6;

  /* In a size profile, a "time" is an offset in a file. */
  if (g_strcmp0(self->time_unit, "bytes") == 0 || !(fabs(time) < (double)most))
    return EMBER_UNKNOWN;
  return llround(time);
}

/* Markers */

typedef struct {
  const EmberFirefoxThread *thread;
  const GPtrArray *strings;
  GString *detail;
  GString *key;
  /* The marker being read. */
  const char *type;
  double phase;
  double start;
  double end;
} Reader;

static const char *
get_string(const Reader *self, double index)
{
  return self->strings && index >= 0 && index < self->strings->len
             ? self->strings->pdata[(guint)index]
             : NULL;
}

/* The text of a field which the schema says is an index in the strings; else NULL. */
static const char *
look_up(Reader *self, guint field)
{
  const EmberJsonFields *fields = &self->thread->fields;
  GHashTable *indexed = self->thread->process->indexed_fields;

  if (!indexed || ember_json_fields_get_string(fields, field))
    return NULL;
  g_string_assign(self->key, self->type);
  g_string_append(g_string_append_c(self->key, ' '), ember_json_fields_get_key(fields, field));
  return g_hash_table_contains(indexed, self->key->str)
             ? get_string(self, ember_json_fields_get_number(fields, field))
             : NULL;
}

/* Before markers had phases, their payloads told. Gives whether the field is one that did. */
static gboolean
read_timing(Reader *self, guint field, gboolean has_phase)
{
  const char *key = ember_json_fields_get_key(&self->thread->fields, field);
  const char *string = ember_json_fields_get_string(&self->thread->fields, field);
  double number = ember_json_fields_get_number(&self->thread->fields, field);

  if (g_str_equal(key, "startTime")) {
    self->start = has_phase ? self->start : number;
  } else if (g_str_equal(key, "endTime")) {
    self->end = has_phase ? self->end : number;
    if (!has_phase && self->phase == PHASE_INSTANT)
      self->phase = PHASE_INTERVAL;
  } else if (g_str_equal(key, "interval") && string) {
    if (!has_phase)
      self->phase = g_str_equal(string, "start") ? PHASE_START : PHASE_END;
  } else {
    return FALSE;
  }
  return TRUE;
}

/* A preference's value may be a secret. */
static gboolean
is_shown(const char *key)
{
  static const char *const hidden[] = {
      "type", "innerWindowID", "flow", "terminatingFlow", "prefValue", NULL};

  return !g_strv_contains(hidden, key);
}

static const char *
find_string(const Reader *self, const EmberFirefoxPayload *payload, const char *key)
{
  for (guint i = payload->first; i < payload->end; i++)
    if (g_str_equal(ember_json_fields_get_key(&self->thread->fields, i), key))
      return ember_json_fields_get_string(&self->thread->fields, i);
  return NULL;
}

static void
read_payload(Reader *self, const EmberFirefoxPayload *payload, gboolean has_phase)
{
  const EmberJsonFields *fields = &self->thread->fields;
  const char *type = find_string(self, payload, "type");

  self->type = type ? type : "";
  for (guint i = payload->first; i < payload->end; i++)
    if (!read_timing(self, i, has_phase) && is_shown(ember_json_fields_get_key(fields, i)))
      ember_json_fields_describe(fields, i, look_up(self, i), self->detail);
}

static void
set_times(const Reader *self, EmberMarkerEvent *marker)
{
  const EmberFirefoxProcess *process = self->thread->process;
  gint64 end = ember_firefox_process_get_time(process, self->end);

  marker->time = ember_firefox_process_get_time(process, self->start);
  if (self->phase == PHASE_START) {
    marker->part = EMBER_MARKER_START;
  } else if (self->phase == PHASE_END) {
    marker->part = EMBER_MARKER_END;
    marker->time = end;
  } else if (self->phase == PHASE_INTERVAL) {
    marker->duration =
        end == EMBER_UNKNOWN || marker->time == EMBER_UNKNOWN ? -1 : end - marker->time;
  }
}

/* A request is two intervals with one name, the first of which only leads up to the second. */
static void
join_request(Reader *self, const EmberFirefoxPayload *payload, GHashTable *requests,
             const char *name)
{
  if (g_strcmp0(find_string(self, payload, "status"), "STATUS_START") == 0) {
    g_hash_table_add(requests, (char *)name);
    g_string_truncate(self->detail, 0);
    self->phase = PHASE_START;
  } else if (g_hash_table_remove(requests, name)) {
    self->phase = PHASE_END;
  }
}

void
ember_firefox_thread_add_markers(const EmberFirefoxThread *self, EmberThreadId id,
                                 EmberMarkers *markers, EmberProfileBuilder *builder)
{
  const EmberFirefoxTable *table = self->markers;
  gboolean has_phase = ember_firefox_table_length(table, EMBER_COLUMN_PHASE) > 0;
  g_autoptr(GHashTable) requests = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) detail = g_string_new(NULL);
  g_autoptr(GString) key = g_string_new(NULL);
  Reader reader = {self, self->scope.strings ? self->scope.strings : self->process->scope.strings,
                   detail, key};
  guint n_read = 0;

  for (guint32 row = 0; row < ember_firefox_table_length(table, EMBER_COLUMN_NAME); row++) {
    EmberFirefoxPayload payload = {row};
    const char *name = get_string(&reader, ember_firefox_table_get(table, EMBER_COLUMN_NAME, row));

    while (n_read < self->payloads->len &&
           g_array_index(self->payloads, EmberFirefoxPayload, n_read).row == row)
      payload = g_array_index(self->payloads, EmberFirefoxPayload, n_read++);
    if (payload.is_allocation)
      continue;

    g_string_truncate(detail, 0);
    reader.phase =
        has_phase ? ember_firefox_table_get(table, EMBER_COLUMN_PHASE, row) : PHASE_INSTANT;
    reader.start = ember_firefox_table_get(
        table, has_phase ? EMBER_COLUMN_START_TIME : EMBER_COLUMN_TIME, row);
    reader.end =
        has_phase ? ember_firefox_table_get(table, EMBER_COLUMN_END_TIME, row) : reader.start;
    read_payload(&reader, &payload, has_phase);
    if (name && g_str_equal(reader.type, "Network"))
      join_request(&reader, &payload, requests, name);

    EmberMarkerEvent marker = {.name = ember_text(name),
                               .detail = {detail->str, detail->len},
                               .thread = id,
                               .time = EMBER_UNKNOWN,
                               .line = table->line,
                               .scope = id};
    /* Many rows may refer to one long string, so each use is charged: that bounds the work. */
    if (!ember_profile_builder_charge(builder, marker.name.length + detail->len))
      return;
    if (name)
      set_times(&reader, &marker);
    ember_markers_add(markers, &marker);
  }
}

/* Counters */

/* The file gives each change since the sample before. As in the Firefox Profiler, those of memory
 * add up to a level, and the others are rates. */
void
ember_firefox_counter_add(const EmberFirefoxCounter *self, const EmberFirefoxProcess *process,
                          EmberCounters *counters)
{
  const EmberFirefoxTable *table = self->samples;
  gboolean has_deltas = ember_firefox_table_length(table, EMBER_COLUMN_TIME_DELTAS) > 0;
  gboolean is_memory = g_strcmp0(self->category, "Memory") == 0;
  gboolean is_power = g_strcmp0(self->category, "power") == 0;
  gboolean is_level =
      self->graph_type ? g_str_equal(self->graph_type, "line-accumulated") : is_memory;
  const char *unit = is_level ? "" : "per second";
  double time = 0, level = 0;

  if (is_memory || g_strcmp0(self->category, "Bandwidth") == 0)
    unit = is_level ? "bytes" : "bytes per second";
  else if (is_power && !is_level)
    unit = "watts";
  for (guint32 i = 0; i < ember_firefox_table_length(table, EMBER_COLUMN_COUNT); i++) {
    double before = time, change = ember_firefox_table_get(table, EMBER_COLUMN_COUNT, i);

    time = has_deltas ? time + ember_firefox_table_get(table, EMBER_COLUMN_TIME_DELTAS, i)
                      : ember_firefox_table_get(table, EMBER_COLUMN_TIME, i);
    level += isfinite(change) ? change : 0;
    if (!is_level && (i == 0 || time == before))
      continue;

    double rate = change * (is_power ? JOULES_PER_PICOWATT_HOUR : 1) * 1000 / (time - before);
    ember_counters_add(counters, self->name ? self->name : "(unnamed)", unit,
                       self->pid != EMBER_UNKNOWN ? self->pid : process->pid,
                       ember_firefox_process_get_time(process, time),
                       is_level && isfinite(change) ? level : rate, table->line);
  }
}
