/* A Perfetto trace's sampled call stacks. Names may be appended to the trace long after them. */
#include "model/profile/ember-label-names.h"
#include "parsers/adapters/ember-addresses.h"
#include "parsers/formats/perfetto/ember-perfetto.h"

#define SKIPPED_OUT_OF_SCOPE 4
#define MOST_MODULES_AT_ADDRESS 256

enum {
  SAMPLE_CPU = 1,
  SAMPLE_PID,
  SAMPLE_TID,
  SAMPLE_STACK,
  SAMPLE_N_LOST = 17,
  SAMPLE_SKIPPED,
  SAMPLE_N_FIELDS
};
enum {
  RUN_STACKS = 1,
  RUN_DELTAS_US,
  STACK_FRAMES = 2,
  MAPPING_PATH = 7
};
enum {
  FRAME_FUNCTION = 2,
  FRAME_MAPPING,
  FRAME_OFFSET,
  FRAME_FILE,
  FRAME_LINE,
  FRAME_N_FIELDS
};
enum {
  MODULE_PATH = 1,
  MODULE_SYMBOL = 3,
  SYMBOL_ADDRESS = 1,
  SYMBOL_LINE
};
enum {
  LINE_FUNCTION = 1,
  LINE_FILE,
  LINE_NUMBER,
  LINE_N_FIELDS
};

typedef struct {
  const char *path;
  EmberText lines; /* an AddressSymbols message, innermost first */
} Naming;

typedef struct {
  guint64 offset;
  GArray *namings;
} Symbol;

static EmberText
get_bytes(const EmberPerfettoEntry *entry)
{
  return entry ? (EmberText){entry->bytes, entry->length} : ember_text("");
}

static guint32
to_line(guint64 number)
{
  return number <= G_MAXINT32 ? number : 0;
}

static const char *
read_path(EmberPerfetto *self, const EmberPerfettoSequence *sequence, EmberText mapping)
{
  g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GString) path = g_string_new(NULL);

  ember_protobuf_collect(mapping, MAPPING_PATH, parts);
  for (guint i = 0; i < parts->len && path->len < 4096; i++) {
    EmberText part = ember_perfetto_find_string(sequence, PERFETTO_MAPPING_PATHS,
                                                g_array_index(parts, guint64, i));

    g_string_append(path, ember_text_has_prefix(part, "/") ? "" : "/");
    g_string_append_len(path, part.data, (gssize)part.length);
  }
  return ember_perfetto_keep(self, ember_text(path->str));
}

/* Its index in EmberPerfetto.frames, or EMBER_NONE. */
static guint32
find_frame(EmberPerfetto *self, const EmberPerfettoSequence *sequence, guint64 iid)
{
  EmberPerfettoEntry *entry = ember_perfetto_find(sequence, PERFETTO_FRAMES, iid);
  guint64 fields[FRAME_N_FIELDS];

  if (!entry || entry->result != EMBER_NONE)
    return entry ? entry->result : EMBER_NONE;
  if (!ember_profile_builder_charge(self->builder, sizeof(EmberPerfettoFrame)))
    return EMBER_NONE;
  ember_protobuf_read_numbers(get_bytes(entry), fields, FRAME_N_FIELDS);

  EmberPerfettoFrame frame = {
      ember_perfetto_keep(self, ember_perfetto_find_string(sequence, PERFETTO_FUNCTION_NAMES,
                                                           fields[FRAME_FUNCTION])),
      ember_perfetto_keep(
          self, ember_perfetto_find_string(sequence, PERFETTO_SOURCE_PATHS, fields[FRAME_FILE])),
      .line = to_line(fields[FRAME_LINE]), .offset = fields[FRAME_OFFSET]};
  frame.path =
      read_path(self, sequence,
                get_bytes(ember_perfetto_find(sequence, PERFETTO_MAPPINGS, fields[FRAME_MAPPING])));
  g_array_append_val(self->frames, frame);
  return entry->result = self->frames->len - 1;
}

guint32
ember_perfetto_find_stack(EmberPerfetto *self, const EmberPerfettoSequence *sequence, gint64 pid,
                          gint64 tid, guint64 iid)
{
  const EmberPerfettoEntry *entry = ember_perfetto_find(sequence, PERFETTO_CALLSTACKS, iid);

  if (!entry || !ember_protobuf_collect(get_bytes(entry), STACK_FRAMES, self->numbers))
    return EMBER_NONE;
  if (self->numbers->len > ember_input_get_limits(self->input)->most[EMBER_LIMIT_DEPTH])
    ember_input_refuse(self->input, EMBER_LIMIT_DEPTH);
  for (guint i = 0; i < self->numbers->len; i++) {
    guint64 *frame = &g_array_index(self->numbers, guint64, i);

    if ((*frame = find_frame(self, sequence, *frame)) == EMBER_NONE)
      return EMBER_NONE;
    *frame = GUINT64_TO_LE(*frame);
  }
  return ember_late_samples_stack(
      self->samples,
      (EmberLateStack){pid, tid, {self->numbers->data, self->numbers->len * sizeof(guint64)}});
}

static void
add_sample(EmberPerfetto *self, EmberLateSample sample)
{
  if (sample.stack == EMBER_NONE)
    self->n_damaged++;
  else
    ember_late_samples_add(self->samples, &sample);
}

void
ember_perfetto_read_sample(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText sample,
                           gint64 time)
{
  EmberProtobufField fields[SAMPLE_N_FIELDS];

  self->n_damaged += !ember_protobuf_read_fields(sample, fields, SAMPLE_N_FIELDS);
  self->n_lost += (guint32)fields[SAMPLE_N_LOST].value;
  self->n_lost +=
      fields[SAMPLE_SKIPPED].number && fields[SAMPLE_SKIPPED].value != SKIPPED_OUT_OF_SCOPE;
  if (!fields[SAMPLE_STACK].number)
    return;

  guint metric =
      ember_add_metric(self->builder, sequence->event ? sequence->event : "samples",
                       EMBER_UNIT_SAMPLES, sequence->event ? sequence->event : EMBER_MEASURE_CPU);
  EmberLabelId cpu =
      !fields[SAMPLE_CPU].number
          ? 0
          : ember_profile_builder_number_label(self->builder, ember_text(EMBER_KEY_CPU),
                                               (guint32)fields[SAMPLE_CPU].value, ember_text(""));
  guint32 stack =
      ember_perfetto_find_stack(self, sequence, (guint32)fields[SAMPLE_PID].value,
                                (guint32)fields[SAMPLE_TID].value, fields[SAMPLE_STACK].value);
  add_sample(self,
             (EmberLateSample){stack, metric, 1, time,
                               .labels = ember_profile_builder_label_set(self->builder, &cpu, 1)});
}

void
ember_perfetto_read_sample_run(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText run)
{
  g_autoptr(GArray) stacks = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GArray) deltas = g_array_new(FALSE, FALSE, sizeof(guint64));
  const EmberPerfettoTrack *track = ember_perfetto_get_track(self, sequence->track);
  /* It samples whether or not the thread runs. */
  guint metric =
      ember_add_metric(self->builder, "wall-samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_WALL);

  ember_protobuf_collect(run, RUN_STACKS, stacks);
  ember_protobuf_collect(run, RUN_DELTAS_US, deltas);
  for (guint i = 0; i < stacks->len && ember_input_check(self->input, NULL); i++) {
    sequence->thread_time += i < deltas->len ? g_array_index(deltas, guint64, i) * 1000 : 0;

    gint64 time = ember_perfetto_convert_time(self, sequence, PERFETTO_CLOCK_MONOTONIC,
                                              sequence->thread_time);
    guint32 stack = ember_perfetto_find_stack(self, sequence, track->pid, track->tid,
                                              g_array_index(stacks, guint64, i));
    add_sample(self, (EmberLateSample){stack, metric, 1, time});
  }
}

/* Names */

void
ember_perfetto_symbol_free(gpointer symbol)
{
  g_array_unref(((Symbol *)symbol)->namings);
  g_free(symbol);
}

void
ember_perfetto_read_symbols(EmberPerfetto *self, EmberText module)
{
  const char *path = ember_perfetto_keep(self, ember_protobuf_get(module, MODULE_PATH).bytes);
  EmberCursor cursor = ember_cursor(module);

  for (EmberProtobufField field; ember_protobuf_find(&cursor, MODULE_SYMBOL, &field);) {
    Naming naming = {path, {ember_perfetto_keep(self, field.bytes), field.bytes.length}};

    if (!ember_profile_builder_charge(self->builder, 64))
      return;
    Symbol *symbol =
        ember_id_map_get(self->symbols, self->builder,
                         ember_protobuf_get(field.bytes, SYMBOL_ADDRESS).value, sizeof *symbol);
    if (!symbol->namings)
      symbol->namings = g_array_new(FALSE, FALSE, sizeof naming);
    if (symbol->namings->len < MOST_MODULES_AT_ADDRESS)
      g_array_append_val(symbol->namings, naming);
  }
}

static EmberStackId
push(EmberPerfetto *self, EmberStackId stack, const EmberPerfettoFrame *frame,
     EmberFunctionInfo info, guint32 line, EmberKind kind)
{
  info.module = ember_text_get_base_name(ember_text(frame->path));
  if (g_str_equal(frame->path, "/kernel"))
    kind = EMBER_KIND_KERNEL;
  return ember_profile_builder_stack(
      self->builder, stack,
      ember_profile_builder_frame(
          self->builder,
          info.symbol.length ? ember_profile_builder_function(self->builder, &info)
                             : ember_unnamed_function(self->builder, info.module, frame->offset),
          line, kind));
}

static EmberStackId
push_frame(EmberPerfetto *self, EmberStackId stack, const EmberPerfettoFrame *frame)
{
  const Symbol *symbol = ember_id_map_find(self->symbols, frame->offset);
  g_autoptr(GArray) lines = symbol ? g_array_new(FALSE, FALSE, sizeof(EmberText)) : NULL;

  for (guint i = 0; symbol && i < symbol->namings->len && lines->len == 0; i++) {
    const Naming *naming = &g_array_index(symbol->namings, Naming, i);
    EmberCursor cursor = ember_cursor(naming->lines);

    for (EmberProtobufField line;
         naming->path == frame->path && ember_protobuf_find(&cursor, SYMBOL_LINE, &line);)
      g_array_append_val(lines, line.bytes);
  }
  if (!symbol || lines->len == 0)
    return push(self, stack, frame,
                (EmberFunctionInfo){ember_text(frame->function), .file = ember_text(frame->file)},
                frame->line, EMBER_KIND_UNKNOWN);

  for (guint i = lines->len; i-- > 0 && ember_profile_builder_charge(self->builder, 4);) {
    EmberProtobufField fields[LINE_N_FIELDS];

    ember_protobuf_read_fields(g_array_index(lines, EmberText, i), fields, LINE_N_FIELDS);
    stack = push(self, stack, frame,
                 (EmberFunctionInfo){fields[LINE_FUNCTION].bytes, .file = fields[LINE_FILE].bytes},
                 to_line(fields[LINE_NUMBER].value),
                 i + 1 < lines->len ? EMBER_KIND_INLINED : EMBER_KIND_UNKNOWN);
  }
  return stack;
}

static EmberStackId
name_stack(gpointer reader, EmberLateStack encoded, EmberThreadId *thread)
{
  EmberPerfetto *self = reader;
  EmberCursor frames = ember_cursor(encoded.frames);
  EmberStackId stack = EMBER_ROOT;

  *thread = ember_perfetto_add_thread(self, encoded.pid, encoded.tid);
  while (frames.rest.length)
    stack = push_frame(
        self, stack,
        &g_array_index(self->frames, EmberPerfettoFrame, ember_cursor_little_endian(&frames, 8)));
  return stack;
}

EmberStackId
ember_perfetto_name_stack(EmberPerfetto *self, guint32 stack, EmberThreadId *thread)
{
  return ember_late_samples_name(self->samples, stack, name_stack, self, thread);
}

void
ember_perfetto_add_samples(EmberPerfetto *self)
{
  ember_late_samples_finish(self->samples, name_stack, self);
}
