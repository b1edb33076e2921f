/* Perfetto's trace: one protobuf field, repeated, each a TracePacket. */
#include "parsers/formats/perfetto/ember-perfetto.h"

#include "parsers/io/ember-faults.h"
#include "parsers/io/ember-inflate.h"

#include <glib/gi18n.h>

#define PACKET_TAG 0x0a
#define LARGEST_PACKET (256 * 1024 * 1024)
#define FLAG_STATE_CLEARED 1

enum {
  PACKET_FTRACE = 1,
  PACKET_PROCESS_TREE = 2,
  PACKET_CLOCKS = 6,
  PACKET_TIMESTAMP = 8,
  PACKET_PROCESS_STATS,
  PACKET_SEQUENCE,
  PACKET_EVENT,
  PACKET_INTERNED,
  PACKET_FLAGS,
  PACKET_HEAP_PROFILE = 37,
  PACKET_STATE_CLEARED = 41,
  PACKET_FOLLOWS_LOSS,
  PACKET_PROCESS,
  PACKET_THREAD,
  PACKET_DEFLATED = 50,
  PACKET_SAMPLE_RUN = 54,
  PACKET_HEAP_GRAPH = 56,
  PACKET_CLOCK = 58,
  PACKET_DEFAULTS,
  PACKET_TRACK,
  PACKET_SYMBOLS,
  PACKET_SAMPLE = 66,
  PACKET_ZSTD = 133,
  PACKET_STACK_SAMPLE = 135,
};

/* There is no magic number, so the whole head has to be packets, some with a telling field. */
static EmberConfidence
sniff(EmberText head)
{
  EmberCursor cursor = ember_cursor(head);
  guint n_marks = 0;

  for (EmberProtobufField packet, field; ember_protobuf_next_in_head(&cursor, &packet);) {
    EmberCursor fields = ember_cursor(packet.bytes);
    guint n_own = 0;

    if (packet.number != 1 || packet.type != EMBER_WIRE_BYTES)
      break;
    while (ember_protobuf_next_in_head(&fields, &field)) {
      if (field.type == EMBER_WIRE_VARINT)
        n_own += field.number == PACKET_SEQUENCE || field.number == PACKET_TIMESTAMP;
      else if (field.type == EMBER_WIRE_BYTES && field.number == PACKET_DEFLATED)
        n_own += ember_text_has_prefix(field.bytes, "\x78") ? 3 : 0;
      else if (field.type == EMBER_WIRE_BYTES && field.number == PACKET_ZSTD)
        n_own += ember_text_has_prefix(field.bytes, "\x28\xb5\x2f\xfd") ? 3 : 0;
      else if (field.type == EMBER_WIRE_BYTES)
        n_own += field.number == PACKET_TRACK;
    }
    if (fields.failed && !cursor.failed)
      break;
    n_marks += cursor.failed || n_own >= 3 ? n_own / 3 * 3 : MIN(n_own, 1);
  }
  return n_marks >= 3 ? EMBER_CONFIDENCE_LIKELY
         : n_marks    ? EMBER_CONFIDENCE_WEAK
                      : EMBER_CONFIDENCE_NONE;
}

/* Packets that have data of their own, as against settings, by the names that a trace's
 * configuration and Perfetto's own tools give them. */
static void
pass_over(EmberPerfetto *self, guint32 number)
{
  static const char *const names[] = {
      [7] = "sys_stats",
      [38] = "battery",
      [39] = "android_log",
      [40] = "power_rails",
      [52] = "gpu_counter_event",
      [53] = "gpu_render_stage_event",
      [57] = "graphics_frame_event",
      [64] = "deobfuscation_mapping",
      [68] = "smaps_packet",
      [73] = "memory_tracker_snapshot",
      [74] = "streaming_allocation",
      [76] = "frame_timeline_event",
      [84] = "statsd_atom",
      [95] = "etw_events",
      [99] = "v8_js_code",
      [117] = "generic_kernel_task_state_event",
      [132] = "journald_event",
  };

  if (number < G_N_ELEMENTS(names) && names[number])
    ember_perfetto_pass_over(self, names[number]);
}

static void
read_payload(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberProtobufField field,
             gint64 time)
{
  switch (field.number) {
  case PACKET_EVENT:
    ember_perfetto_read_event(self, sequence, field.bytes, time);
    break;
  case PACKET_FTRACE:
    ember_perfetto_read_ftrace(self, field.bytes);
    break;
  case PACKET_TRACK:
    ember_perfetto_read_track(self, field.bytes);
    break;
  case PACKET_PROCESS:
    ember_perfetto_read_process(self, field.bytes);
    break;
  case PACKET_THREAD:
    ember_perfetto_read_thread(self, sequence, field.bytes);
    break;
  case PACKET_PROCESS_TREE:
    ember_perfetto_read_process_tree(self, field.bytes);
    break;
  case PACKET_SAMPLE:
    ember_perfetto_read_sample(self, sequence, field.bytes, time);
    break;
  case PACKET_SAMPLE_RUN:
    ember_perfetto_read_sample_run(self, sequence, field.bytes);
    break;
  case PACKET_SYMBOLS:
    ember_perfetto_read_symbols(self, field.bytes);
    break;
  case PACKET_PROCESS_STATS:
    ember_perfetto_read_process_stats(self, field.bytes, time);
    break;
  case PACKET_HEAP_PROFILE:
    ember_perfetto_read_heap(self, sequence, field.bytes);
    break;
  case PACKET_HEAP_GRAPH:
  case PACKET_STACK_SAMPLE:
    self->unread =
        _("The trace holds Java heap dumps or generic stack samples, which are not read. "
          "“traceconv profile FILE” converts them to pprof.");
    break;
  default:
    pass_over(self, field.number);
    break;
  }
}

/* Gives the packets that it holds compressed, if any. */
static EmberProtobufField
read_packet(EmberPerfetto *self, EmberText packet)
{
  EmberProtobufField fields[PACKET_TRACK];
  EmberProtobufField packed = {0};
  EmberCursor cursor = ember_cursor(packet);

  if (!ember_protobuf_read_fields(packet, fields, G_N_ELEMENTS(fields))) {
    self->n_damaged++;
    return packed;
  }

  guint64 id = fields[PACKET_SEQUENCE].value;
  EmberPerfettoSequence *sequence = ember_id_map_find(self->sequences, id);
  /* A sequence's first packet says so too. */
  self->n_lost += sequence && fields[PACKET_FOLLOWS_LOSS].value;
  if (!sequence)
    sequence = ember_id_map_get(self->sequences, self->builder, id, sizeof *sequence);

  if (fields[PACKET_FLAGS].value & FLAG_STATE_CLEARED || fields[PACKET_STATE_CLEARED].value)
    ember_perfetto_sequence_clear(sequence);
  if (fields[PACKET_DEFAULTS].number)
    ember_perfetto_read_defaults(self, sequence, fields[PACKET_DEFAULTS].bytes);
  for (EmberProtobufField data;
       fields[PACKET_INTERNED].number && ember_protobuf_find(&cursor, PACKET_INTERNED, &data);)
    ember_perfetto_read_interned(self, sequence, data.bytes);

  gint64 time = EMBER_UNKNOWN;
  if (fields[PACKET_CLOCKS].number)
    ember_perfetto_read_clocks(self, sequence, fields[PACKET_CLOCKS].bytes);
  else if (fields[PACKET_TIMESTAMP].number)
    time = ember_perfetto_convert_time(
        self, sequence, fields[PACKET_CLOCK].number ? fields[PACKET_CLOCK].value : sequence->clock,
        fields[PACKET_TIMESTAMP].value);

  cursor = ember_cursor(packet);
  for (EmberProtobufField field; ember_protobuf_next(&cursor, &field);)
    if (field.number == PACKET_DEFLATED || field.number == PACKET_ZSTD)
      packed = field;
    else if (field.type == EMBER_WIRE_BYTES)
      read_payload(self, sequence, field, time);
  return packed;
}

static void
read_packed(EmberPerfetto *self, EmberProtobufField packed)
{
  g_autoptr(GString) plain =
      packed.number == PACKET_ZSTD
          ? ember_inflate_zstd(packed.bytes, self->builder)
          : ember_inflate(packed.bytes, G_ZLIB_COMPRESSOR_FORMAT_ZLIB, self->builder);
  EmberCursor cursor = ember_cursor(plain ? (EmberText){plain->str, plain->len} : ember_text(""));

  for (EmberProtobufField packet;
       ember_protobuf_find(&cursor, 1, &packet) && ember_input_check(self->input, NULL);)
    self->n_damaged += read_packet(self, packet.bytes).bytes.length > 0;
  self->n_damaged += !plain || cursor.failed;
}

static void
read_packets(EmberPerfetto *self)
{
  for (EmberText head; (head = ember_input_peek(self->input, 16)).length;) {
    EmberCursor cursor = ember_cursor(head);
    gboolean is_packet = ember_cursor_byte(&cursor) == PACKET_TAG;
    guint64 length = ember_cursor_varint(&cursor);
    gsize start = head.length - cursor.rest.length;

    if (!is_packet || cursor.failed || length > LARGEST_PACKET ||
        (head = ember_input_peek(self->input, start + length)).length < start + length) {
      ember_warn_cut_at_byte(self->builder, ember_input_get_offset(self->input));
      return;
    }

    EmberProtobufField packed = read_packet(self, (EmberText){head.data + start, length});
    if (packed.bytes.length)
      read_packed(self, packed);
    ember_input_skip(self->input, start + length);
  }
}

static void
note_passed_over(EmberPerfetto *self)
{
  if (self->passed_over->len == 0)
    return;
  g_ptr_array_add(self->passed_over, NULL);

  g_autofree char *names = g_strjoinv(", ", (char **)self->passed_over->pdata);
  /* Translators: a list of names from Perfetto's format. */
  g_autofree char *note = g_strdup_printf(_("Some of the trace’s data is not shown: %s."), names);
  ember_profile_builder_note(self->builder, note);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GStringChunk) strings = g_string_chunk_new(64 * 1024);
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GTree) sequences = ember_id_map_new(ember_perfetto_sequence_free);
  g_autoptr(GTree) tracks = ember_id_map_new(g_free);
  g_autoptr(GTree) threads = ember_id_map_new(g_free);
  g_autoptr(GTree) processes = ember_id_map_new(g_free);
  g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(EmberPerfettoEvent));
  g_autoptr(EmberLateSamples) samples = ember_late_samples_new(input, builder);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberPerfettoFrame));
  g_autoptr(GTree) symbols = ember_id_map_new(ember_perfetto_symbol_free);
  g_autoptr(GArray) switches = g_array_new(FALSE, FALSE, sizeof(EmberPerfettoSwitch));
  g_autoptr(GPtrArray) passed_over = g_ptr_array_new();
  EmberPerfetto trace = {input,
                         builder,
                         strings,
                         .text = text,
                         .numbers = numbers,
                         .sequences = sequences,
                         .tracks = tracks,
                         .threads = threads,
                         .processes = processes,
                         .events = events,
                         .samples = samples,
                         .frames = frames,
                         .symbols = symbols,
                         .switches = switches,
                         .passed_over = passed_over};

  ember_intern_init(&trace.known_strings, strings);
  read_packets(&trace);
  ember_perfetto_add_samples(&trace);

  EmberSampleId first_slice = ember_profile_builder_peek(builder)->n_samples;
  ember_perfetto_add_events(&trace);
  ember_perfetto_add_scheduling(&trace, first_slice);
  ember_perfetto_add_heaps(&trace);
  note_passed_over(&trace);
  ember_intern_clear(&trace.known_strings);
  ember_warn_damaged_records(builder, trace.n_damaged);
  ember_warn_lost_records(builder, trace.n_lost);
  if (trace.unread && ember_profile_builder_peek(builder)->n_samples == 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, trace.unread);
    return FALSE;
  }
  if (trace.unread)
    ember_profile_builder_warn(builder, 0, "%s", trace.unread);
  return TRUE;
}

const EmberFormat ember_format_perfetto = {
    .id = "perfetto",
    .name = N_("Perfetto trace"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
