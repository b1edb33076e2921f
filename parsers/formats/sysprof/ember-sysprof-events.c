/* What happens over time in a Sysprof capture: samples, calls, marks, logs and counters. */
#include "model/profile/ember-label-names.h"
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-slices.h"
#include "parsers/formats/sysprof/ember-sysprof.h"

#define COUNTERS_PER_GROUP 8
#define CALL_IS_ENTERING (1 << 16)

typedef struct {
  guint64 id;
  guint32 counter;
  gboolean is_double;
} Counter;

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

/* From a program built with -finstrument-functions. Of its stack, the called function is wanted,
 * which may lie under the tracer's own. */
void
ember_sysprof_read_call(EmberSysprof *self, EmberSysprofRecord *record)
{
  guint64 bits = ember_cursor_little_endian(&record->body, 4);
  EmberSysprofCall call = {record->time, record->pid,
                           (gint32)ember_cursor_little_endian(&record->body, 4),
                           .is_entering = (bits & CALL_IS_ENTERING) != 0};

  for (guint i = 0; i < MIN(bits & G_MAXUINT16, G_N_ELEMENTS(call.addresses)); i++)
    call.addresses[i] = ember_cursor_little_endian(&record->body, 8);
  if (!record->body.failed && ember_profile_builder_charge(self->builder, 2 * sizeof call))
    g_array_append_val(self->calls, call);
}

static EmberFrameId
find_called(EmberSysprof *self, const EmberSysprofCall *call)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  EmberFrameId frame = ember_sysprof_name_frame(self, call->pid, call->addresses[0], FALSE);

  return g_str_has_suffix(profile->functions[profile->frames[frame].function].symbol,
                          "profile_func_enter")
             ? ember_sysprof_name_frame(self, call->pid, call->addresses[1], FALSE)
             : frame;
}

void
ember_sysprof_add_calls(EmberSysprof *self)
{
  if (self->calls->len == 0)
    return;

  g_autoptr(EmberSlices) slices =
      ember_slices_new(self->builder, ember_add_metric(self->builder, "wall",
                                                       EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_WALL));
  for (guint i = 0; i < self->calls->len && ember_input_check(self->input, NULL); i++) {
    const EmberSysprofCall *call = &g_array_index(self->calls, EmberSysprofCall, i);
    EmberSliceEvent event = {ember_sysprof_name_thread(self, call->pid, call->tid), EMBER_NONE,
                             call->time};

    if (call->is_entering) {
      event.frame = find_called(self, call);
      ember_slices_enter(slices, event);
    } else {
      ember_slices_leave(slices, event);
    }
  }
  ember_slices_finish(slices, EMBER_UNKNOWN);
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
