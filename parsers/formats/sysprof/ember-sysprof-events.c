/* What happens over time in a Sysprof capture: samples, allocations, marks, logs and counters. */
#include "model/profile/ember-label-names.h"
#include "model/symbols/ember-redact.h"
#include "parsers/formats/sysprof/ember-sysprof.h"

#define COUNTERS_PER_GROUP 8
#define HEAP_POINT_INTERVAL 1000000

typedef struct {
  guint64 id;
  guint32 counter;
  gboolean is_double;
} Counter;

typedef struct {
  guint64 address;
  EmberLateSample allocation;
} Block;

void
ember_sysprof_read_sample(EmberSysprof *self, EmberSysprofRecord *record)
{
  guint64 n_addresses = ember_cursor_little_endian(&record->body, 4) & G_MAXUINT16;
  EmberLateStack stack = {record->pid, (gint32)ember_cursor_little_endian(&record->body, 4)};

  stack.frames = ember_cursor_take(&record->body, n_addresses * 8);
  if (record->body.failed)
    return;

  EmberLabelId cpu =
      record->cpu < 0 ? 0
                      : ember_profile_builder_number_label(self->builder, ember_text(EMBER_KEY_CPU),
                                                           record->cpu, ember_text(""));
  EmberLateSample sample = {
      ember_late_samples_stack(self->samples, stack),
      ember_add_metric(self->builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_CPU), 1,
      record->time, .labels = ember_profile_builder_label_set(self->builder, &cpu, 1)};
  ember_late_samples_add(self->samples, &sample);
}

/* A size of 0 frees the block. */
void
ember_sysprof_read_allocation(EmberSysprof *self, EmberSysprofRecord *record)
{
  guint64 address = ember_cursor_little_endian(&record->body, 8);
  gint64 size = (gint64)ember_cursor_little_endian(&record->body, 8);
  EmberLateStack stack = {record->pid, (gint32)ember_cursor_little_endian(&record->body, 4)};

  stack.frames = ember_cursor_take(
      &record->body, (ember_cursor_little_endian(&record->body, 4) & G_MAXUINT16) * 8);
  if (record->body.failed)
    return;

  /* Processes may use the same address. Its upper 16 bits are free to tell them apart. */
  guint64 id = address ^ (guint64)record->pid << 48;
  Block *block = ember_id_map_find(self->blocks, id);
  if (block) {
    self->heap_used -= block->allocation.value;
    ember_id_map_remove(self->blocks, id);
  }
  if (size > 0) {
    block = ember_id_map_get(self->blocks, self->builder, id, sizeof *block);
    block->allocation = (EmberLateSample){
        ember_late_samples_stack(self->samples, stack),
        ember_add_metric(self->builder, "allocated", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED),
        size, record->time};
    block->allocation.count_metric =
        1 +
        ember_add_metric(self->builder, "allocations", EMBER_UNIT_COUNT, EMBER_MEASURE_ALLOCATED);
    ember_late_samples_add(self->samples, &block->allocation);
    self->heap_used += size;
  }
  if (record->time - self->heap_time >= HEAP_POINT_INTERVAL) {
    ember_profile_builder_add_point(
        self->builder,
        ember_profile_builder_counter(self->builder, ember_text(EMBER_COUNTER_HEAP_USED),
                                      ember_text("bytes")),
        record->time, (double)self->heap_used);
    self->heap_time = record->time;
  }
}

void
ember_sysprof_add_leaks(EmberSysprof *self)
{
  for (GTreeNode *node = g_tree_node_first(self->blocks); node; node = g_tree_node_next(node)) {
    EmberLateSample leak = ((const Block *)g_tree_node_value(node))->allocation;

    leak.metric = ember_add_metric(self->builder, "leaked", EMBER_UNIT_BYTES, EMBER_MEASURE_IN_USE);
    leak.count_metric = 0;
    ember_late_samples_add(self->samples, &leak);
  }
}

/* The rest of the record is its message. */
static void
add_marker(EmberSysprof *self, EmberSysprofRecord *record, EmberText name, EmberText group,
           gint64 duration)
{
  EmberText message = ember_sysprof_take_string(&record->body, record->body.rest.length);

  if (record->body.failed || duration < 0 || duration > EMBER_MAX_TIME - record->time) {
    ember_cursor_fail(&record->body);
    return;
  }

  g_autoptr(GString) text = g_string_new_len(group.data, (gssize)group.length);
  g_string_append(text, group.length && message.length ? ": " : "");
  g_string_append_len(text, message.data, (gssize)message.length);
  g_autofree char *detail = ember_redact_urls(text->str);
  ember_profile_builder_marker(self->builder, name.length ? name : ember_text("(unnamed)"),
                               ember_text(detail), EMBER_NONE, record->time, duration);
}

void
ember_sysprof_read_mark(EmberSysprof *self, EmberSysprofRecord *record)
{
  gint64 duration = (gint64)ember_cursor_little_endian(&record->body, 8);
  EmberText group = ember_sysprof_take_string(&record->body, 24);

  add_marker(self, record, ember_sysprof_take_string(&record->body, 40), group, duration);
}

void
ember_sysprof_read_log(EmberSysprof *self, EmberSysprofRecord *record)
{
  ember_cursor_take(&record->body, 8);
  add_marker(self, record, ember_text("Log"), ember_sysprof_take_string(&record->body, 32), 0);
}

static guint32
add_counter(EmberSysprof *self, EmberText category, EmberText name)
{
  gboolean is_load = ember_text_is(category, "CPU Percent");
  g_autoptr(GString) full = g_string_new_len(category.data, (gssize)category.length);

  g_string_append_len(g_string_append(full, ": "), name.data, (gssize)name.length);
  if (is_load && ember_text_is(name, "Combined"))
    g_string_assign(full, EMBER_COUNTER_CPU_LOAD);
  return ember_profile_builder_counter(
      self->builder, ember_text(full->str),
      ember_text(is_load || ember_text_is(category, "CPU Frequency") ? "percent" : ""));
}

/* A definition's own value is a placeholder, not a reading. */
void
ember_sysprof_define_counters(EmberSysprof *self, EmberSysprofRecord *record)
{
  EmberCursor *body = &record->body;

  for (guint64 n = ember_cursor_little_endian(body, 8) & G_MAXUINT16; n > 0; n--) {
    EmberText category = ember_sysprof_take_string(body, 32);
    EmberText name = ember_sysprof_take_string(body, 32);

    ember_cursor_take(body, 52);
    guint64 id = ember_cursor_little_endian(body, 3);
    gboolean is_double = ember_cursor_byte(body);
    ember_cursor_take(body, 8);
    if (body->failed)
      return;
    *(Counter *)ember_id_map_get(self->counters, self->builder, id, sizeof(Counter)) =
        (Counter){id, add_counter(self, category, name), is_double};
  }
}

void
ember_sysprof_read_counters(EmberSysprof *self, EmberSysprofRecord *record)
{
  EmberCursor *body = &record->body;

  for (guint64 n = ember_cursor_little_endian(body, 8) & G_MAXUINT16; n > 0 && !body->failed; n--) {
    EmberCursor ids = ember_cursor(ember_cursor_take(body, 4 * COUNTERS_PER_GROUP));

    for (guint i = 0; i < COUNTERS_PER_GROUP; i++) {
      guint64 id = ember_cursor_little_endian(&ids, 4);
      const Counter *counter = id ? ember_id_map_find(self->counters, id) : NULL;
      double value = counter && counter->is_double
                         ? ember_cursor_double(body)
                         : (double)(gint64)ember_cursor_little_endian(body, 8);

      if (counter && !body->failed)
        ember_profile_builder_add_point(self->builder, counter->counter, record->time, value);
    }
  }
}
