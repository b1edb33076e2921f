/* Android's `simpleperf report-sample --protobuf`. Field numbers are cmd_report_sample.proto's. */
#include "parsers/adapters/ember-addresses.h"
#include "parsers/adapters/ember-late-samples.h"
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/formats/perf/ember-perf-event.h"
#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-id-map.h"
#include "parsers/syntax/ember-protobuf.h"

#include <glib/gi18n.h>

#define MAGIC "SIMPLEPERF"
#define MOST_EVENTS 1024
#define LARGEST_RECORD (256 * 1024 * 1024)

enum {
  RECORD_SAMPLE = 1,
  RECORD_LOST,
  RECORD_FILE,
  RECORD_THREAD,
  RECORD_META,
  RECORD_SWITCH
};
enum {
  SAMPLE_TIME = 1,
  SAMPLE_TID,
  SAMPLE_ENTRY,
  SAMPLE_COUNT,
  SAMPLE_EVENT,
  SAMPLE_N_FIELDS
};
enum {
  ENTRY_ADDRESS = 1,
  ENTRY_FILE,
  ENTRY_SYMBOL,
  ENTRY_EXECUTION,
  ENTRY_N_FIELDS
};
enum {
  FILE_ID = 1,
  FILE_PATH,
  FILE_SYMBOL
};
enum {
  THREAD_TID = 1,
  THREAD_PID,
  THREAD_NAME,
  THREAD_N_FIELDS
};
enum {
  SWITCH_IS_ON = 1,
  SWITCH_TIME,
  SWITCH_TID,
  SWITCH_N_FIELDS
};
enum {
  META_EVENT = 1,
  META_PACKAGE,
  LOST_COUNT = 2
};
enum {
  EXECUTION_INTERPRETED = 1,
  EXECUTION_JIT
};

typedef struct {
  guint64 id;
  EmberText path;
  GArray *symbols; /* of EmberText */
} File;

typedef struct {
  guint64 tid;
  gint64 pid;
  EmberText name;
  EmberLateSample absence; /* since it left the processor; its time is 0 while it runs */
} Thread;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberLateSamples *samples;
  GTree *files;
  GTree *threads;
  GStringChunk *strings;
  GString *entries; /* scratch */
  GArray *frames;   /* scratch */
  guint metrics[MOST_EVENTS];
  guint n_events;
  guint samples_metric; /* counts the first event's samples */
  guint switch_event;   /* or EMBER_NONE */
  gulong n_damaged;
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  return ember_text_has_prefix(head, MAGIC) && head.length > 11 && head.data[11] == 0
             ? EMBER_CONFIDENCE_CERTAIN
             : EMBER_CONFIDENCE_NONE;
}

static void
file_free(gpointer file)
{
  g_clear_pointer(&((File *)file)->symbols, g_array_unref);
  g_free(file);
}

static EmberText
keep(Reader *self, EmberText text)
{
  if (text.length == 0 || !ember_profile_builder_charge(self->builder, text.length))
    return ember_text("");
  return (EmberText){g_string_chunk_insert_len(self->strings, text.data, (gssize)text.length),
                     text.length};
}

static Thread *
get_thread(Reader *self, guint64 tid)
{
  return ember_id_map_get(self->threads, self->builder, (guint32)tid, sizeof(Thread));
}

static void
add_event(Reader *self, EmberText event)
{
  g_autofree char *name = ember_text_sanitize(event);
  g_autofree char *measure = ember_perf_event_dup_measure(name);

  if (g_str_equal(name, "sched:sched_switch"))
    self->switch_event = self->n_events;
  self->metrics[self->n_events++] = ember_perf_event_add_periods(name, self->builder);
  if (self->n_events == 1)
    self->samples_metric = ember_add_metric(self->builder, "samples", EMBER_UNIT_SAMPLES, measure);
}

static void
read_meta(Reader *self, EmberText record)
{
  EmberCursor cursor = ember_cursor(record);

  for (EmberProtobufField event;
       self->n_events < MOST_EVENTS && ember_protobuf_find(&cursor, META_EVENT, &event);)
    add_event(self, event.bytes);
  ember_profile_builder_set_title(self->builder, ember_protobuf_get(record, META_PACKAGE).bytes);
}

static gboolean
read_sample(Reader *self, EmberText record)
{
  EmberCursor cursor = ember_cursor(record);
  guint64 fields[SAMPLE_N_FIELDS];

  if (self->n_events == 0)
    add_event(self, ember_text(""));
  if (!ember_protobuf_read_numbers(record, fields, SAMPLE_N_FIELDS) ||
      fields[SAMPLE_EVENT] >= self->n_events || fields[SAMPLE_COUNT] > G_MAXINT64)
    return FALSE;

  g_string_truncate(self->entries, 0);
  for (const char *start = record.data; cursor.rest.length; start = cursor.rest.data) {
    EmberProtobufField field;
    if (ember_protobuf_next(&cursor, &field) && field.number == SAMPLE_ENTRY)
      g_string_append_len(self->entries, start, cursor.rest.data - start);
  }

  EmberLateStack stack = {0, (guint32)fields[SAMPLE_TID], {self->entries->str, self->entries->len}};
  EmberLateSample sample = {ember_late_samples_stack(self->samples, stack),
                            self->metrics[fields[SAMPLE_EVENT]], (gint64)fields[SAMPLE_COUNT],
                            (gint64)fields[SAMPLE_TIME],
                            .count_metric = fields[SAMPLE_EVENT] ? 0 : self->samples_metric + 1};
  ember_late_samples_add(self->samples, &sample);
  if (fields[SAMPLE_EVENT] == self->switch_event)
    get_thread(self, stack.tid)->absence = (EmberLateSample){sample.stack, .time = sample.time};
  return TRUE;
}

/* A thread is off the processor from its sched_switch sample until it is switched on. */
static void
read_switch(Reader *self, EmberText record)
{
  guint64 fields[SWITCH_N_FIELDS];

  ember_protobuf_read_numbers(record, fields, SWITCH_N_FIELDS);
  EmberLateSample *absence = &get_thread(self, fields[SWITCH_TID])->absence;
  if (!fields[SWITCH_IS_ON] || absence->time <= 0 || (gint64)fields[SWITCH_TIME] < absence->time)
    return;
  absence->value = absence->duration = (gint64)fields[SWITCH_TIME] - absence->time;
  absence->metric =
      ember_add_metric(self->builder, "off-cpu", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_OFF_CPU);
  ember_profile_builder_set_spread(self->builder, absence->metric);
  ember_late_samples_add(self->samples, absence);
  absence->time = 0;
}

static void
read_file(Reader *self, EmberText record)
{
  File *file = ember_id_map_get(self->files, self->builder,
                                ember_protobuf_get(record, FILE_ID).value, sizeof(File));
  EmberCursor cursor = ember_cursor(keep(self, record));

  file->path = ember_protobuf_get(cursor.rest, FILE_PATH).bytes;
  g_clear_pointer(&file->symbols, g_array_unref);
  file->symbols = g_array_new(FALSE, FALSE, sizeof(EmberText));
  for (EmberProtobufField symbol; ember_protobuf_find(&cursor, FILE_SYMBOL, &symbol) &&
                                  ember_profile_builder_charge(self->builder, sizeof(EmberText));)
    g_array_append_val(file->symbols, symbol.bytes);
}

static void
read_thread(Reader *self, EmberText record)
{
  EmberProtobufField fields[THREAD_N_FIELDS];

  ember_protobuf_read_fields(record, fields, THREAD_N_FIELDS);
  Thread *thread = get_thread(self, fields[THREAD_TID].value);
  thread->pid = (guint32)fields[THREAD_PID].value;
  thread->name = keep(self, fields[THREAD_NAME].bytes);
}

static void
read_record(Reader *self, EmberText record)
{
  EmberCursor cursor = ember_cursor(record);
  EmberProtobufField field;

  if (!ember_protobuf_next(&cursor, &field))
    field = (EmberProtobufField){0};
  if (field.number == RECORD_SAMPLE)
    self->n_damaged += !read_sample(self, field.bytes);
  else if (field.number == RECORD_LOST)
    ember_warn_lost_records(self->builder, ember_protobuf_get(field.bytes, LOST_COUNT).value);
  else if (field.number == RECORD_FILE)
    read_file(self, field.bytes);
  else if (field.number == RECORD_THREAD)
    read_thread(self, field.bytes);
  else if (field.number == RECORD_META)
    read_meta(self, field.bytes);
  else if (field.number == RECORD_SWITCH)
    read_switch(self, field.bytes);
  else
    self->n_damaged++;
}

/* FALSE if the closing length of 0 never comes. */
static gboolean
read_records(Reader *self)
{
  for (;;) {
    EmberCursor cursor = ember_cursor(ember_input_peek(self->input, 4));
    guint64 length = ember_cursor_little_endian(&cursor, 4);

    if (length == 0 || length > LARGEST_RECORD)
      return length == 0 && !cursor.failed;
    cursor = ember_cursor(ember_text_after(ember_input_peek(self->input, 4 + length), 4));
    EmberText record = ember_cursor_take(&cursor, length);
    if (cursor.failed)
      return FALSE;
    read_record(self, record);
    ember_input_skip(self->input, 4 + length);
  }
}

static EmberFrameId
name_frame(Reader *self, EmberText entry)
{
  guint64 fields[ENTRY_N_FIELDS];

  ember_protobuf_read_numbers(entry, fields, ENTRY_N_FIELDS);
  const File *file = ember_id_map_find(self->files, fields[ENTRY_FILE]);
  EmberText path = file ? file->path : ember_text("");
  EmberFunctionInfo info = {.module = ember_text_get_base_name(path)};
  EmberKind kind = fields[ENTRY_EXECUTION] == EXECUTION_INTERPRETED ? EMBER_KIND_INTERPRETED
                   : fields[ENTRY_EXECUTION] == EXECUTION_JIT       ? EMBER_KIND_JIT
                   : ember_text_is(path, "[kernel.kallsyms]")       ? EMBER_KIND_KERNEL
                                                                    : EMBER_KIND_UNKNOWN;

  if (file && fields[ENTRY_SYMBOL] < file->symbols->len)
    info.symbol = g_array_index(file->symbols, EmberText, fields[ENTRY_SYMBOL]);
  /* Its address is the ELF file's own, which no mapping describes. */
  return ember_profile_builder_frame(
      self->builder,
      info.symbol.length
          ? ember_profile_builder_function(self->builder, &info)
          : ember_unnamed_function(self->builder, info.module, fields[ENTRY_ADDRESS]),
      0, kind);
}

static EmberStackId
name_stack(gpointer reader, EmberLateStack stack, EmberThreadId *id)
{
  Reader *self = reader;
  const Thread *thread = get_thread(self, stack.tid);
  EmberCursor cursor = ember_cursor(stack.frames);

  *id = ember_profile_builder_thread(self->builder, thread->name,
                                     thread->pid ? thread->pid : EMBER_UNKNOWN, stack.tid);
  for (EmberProtobufField entry; ember_protobuf_next(&cursor, &entry);)
    ember_dump_push(self->input, self->frames, name_frame(self, entry.bytes));
  return ember_dump_take_stack(self->builder, EMBER_ROOT, self->frames);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  EmberCursor header = ember_cursor(ember_input_peek(input, 12));
  gboolean has_magic = ember_text_is(ember_cursor_take(&header, 10), MAGIC);
  guint version = ember_cursor_little_endian(&header, 2);

  if (!has_magic || header.failed) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The file does not start with simpleperf’s header."));
    return FALSE;
  }
  if (version != 1) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("Version %u of simpleperf’s format is not read, only version 1."), version);
    return FALSE;
  }
  ember_input_skip(input, 12);

  g_autoptr(EmberLateSamples) samples = ember_late_samples_new(input, builder);
  g_autoptr(GTree) files = ember_id_map_new(file_free);
  g_autoptr(GTree) threads = ember_id_map_new(g_free);
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  g_autoptr(GString) entries = g_string_new(NULL);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  Reader reader = {input,   builder, samples,
                   files,   threads, strings,
                   entries, frames,  .switch_event = EMBER_NONE};

  if (!read_records(&reader))
    ember_warn_cut_at_byte(builder, ember_input_get_offset(input));
  ember_warn_damaged_records(builder, reader.n_damaged);
  ember_late_samples_finish(samples, name_stack, &reader);
  return TRUE;
}

const EmberFormat ember_format_simpleperf = {
    .id = "simpleperf",
    .name = N_("simpleperf report"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
