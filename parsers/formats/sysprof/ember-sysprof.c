/* Sysprof's capture: a header, then records that each state their length and type. */
#include "parsers/formats/sysprof/ember-sysprof.h"

#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

#define MAGIC "\x5e\x97\xca\xfd"
#define SWAPPED_MAGIC "\xfd\xca\x97\x5e"
#define HEADER_SIZE 256
#define RECORD_HEADER_SIZE 24
#define TYPE_SAMPLE 2
#define TYPE_READINGS 9
/* Time stamps, exits, metadata and overlays, which say nothing of where the time went. */
#define IDLE_TYPES (1 << 1 | 1 << 6 | 1 << 11 | 1 << 15)
#define TYPE_BUS_MESSAGE 17

static EmberSysprofRead *const readers[] = {
    [2] = ember_sysprof_read_sample,      [3] = ember_sysprof_read_map,
    [4] = ember_sysprof_read_process,     [5] = ember_sysprof_read_fork,
    [7] = ember_sysprof_read_jit_names,   [8] = ember_sysprof_define_counters,
    [9] = ember_sysprof_read_counters,    [10] = ember_sysprof_read_mark,
    [12] = ember_sysprof_read_log,        [13] = ember_sysprof_read_file_chunk,
    [14] = ember_sysprof_read_allocation, [16] = ember_sysprof_read_call,
};

EmberText
ember_sysprof_take_string(EmberCursor *body, gsize size)
{
  EmberText field = ember_cursor_take(body, size);

  return (EmberText){field.data, field.length ? strnlen(field.data, field.length) : 0};
}

static EmberConfidence
sniff(EmberText head)
{
  return ember_text_has_prefix(head, MAGIC) || ember_text_has_prefix(head, SWAPPED_MAGIC)
             ? EMBER_CONFIDENCE_CERTAIN
             : EMBER_CONFIDENCE_NONE;
}

static gboolean
read_header(EmberInput *input, GError **error)
{
  EmberText header = ember_input_peek(input, HEADER_SIZE);

  if (header.length < HEADER_SIZE || !sniff(header)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("Sysprof’s header is missing or cut short."));
    return FALSE;
  }
  if (header.data[4] != 1) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("Version %u of Sysprof’s format is not read, only version 1."),
                (guint8)header.data[4]);
    return FALSE;
  }
  if (!(header.data[5] & 1)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("Sysprof captures from big-endian machines are not read."));
    return FALSE;
  }
  ember_input_skip(input, HEADER_SIZE);
  return TRUE;
}

static void
read_records(EmberSysprof *self)
{
  gulong n_damaged = 0, n_unknown = 0;

  for (EmberText bytes; (bytes = ember_input_peek(self->input, G_MAXUINT16)).length;) {
    EmberCursor header = ember_cursor(bytes);
    gsize length = ember_cursor_little_endian(&header, 2);
    EmberSysprofRecord record;

    if (length < RECORD_HEADER_SIZE || length > bytes.length) {
      ember_warn_cut_at_byte(self->builder, ember_input_get_offset(self->input));
      break;
    }
    record.cpu = (gint16)ember_cursor_little_endian(&header, 2);
    record.pid = (gint32)ember_cursor_little_endian(&header, 4);
    record.time = (gint64)ember_cursor_little_endian(&header, 8);
    record.body =
        ember_cursor(ember_text_after((EmberText){bytes.data, length}, RECORD_HEADER_SIZE));

    guint type = ember_cursor_byte(&header);
    if (record.time < -EMBER_MAX_TIME || record.time > EMBER_MAX_TIME)
      ember_cursor_fail(&record.body);
    else if (type < G_N_ELEMENTS(readers) && readers[type])
      readers[type](self, &record);
    else if (type == TYPE_BUS_MESSAGE)
      ember_profile_builder_note(self->builder, _("The capture’s D-Bus messages are not shown."));
    else
      n_unknown += type >= 32 || !(IDLE_TYPES & 1U << type);
    if (!record.body.failed && (type == TYPE_SAMPLE || type == TYPE_READINGS))
      self->end = MAX(self->end, record.time);
    n_damaged += record.body.failed;
    ember_input_skip(self->input, length);
  }
  ember_warn_damaged_records(self->builder, n_damaged);
  if (n_unknown)
    ember_profile_builder_warn(self->builder, 0,
                               ngettext("Skipped %lu record of an unknown type.",
                                        "Skipped %lu records of unknown types.", n_unknown),
                               n_unknown);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  if (!read_header(input, error))
    return FALSE;

  g_autoptr(EmberLateSamples) samples = ember_late_samples_new(input, builder);
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  g_autoptr(GTree) processes = ember_id_map_new(g_free);
  g_autoptr(GTree) counters = ember_id_map_new(g_free);
  g_autoptr(GArray) allocations = g_array_new(FALSE, FALSE, sizeof(EmberSysprofAllocation));
  g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(EmberSysprofCall));
  g_autoptr(GString) symbol_file = g_string_new(NULL);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  EmberSysprof capture = {input,           builder,   samples,
                          strings,         processes, counters,
                          allocations,     calls,     .symbol_file = symbol_file,
                          .frames = frames};

  read_records(&capture);
  ember_sysprof_name_samples(&capture);
  ember_sysprof_add_calls(&capture);
  ember_sysprof_add_allocations(&capture);
  ember_address_table_clear(&capture.maps);
  ember_address_table_clear(&capture.symbols);
  ember_address_table_clear(&capture.jit_names);
  return TRUE;
}

const EmberFormat ember_format_sysprof = {
    .id = "sysprof",
    .name = N_("Sysprof capture"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
