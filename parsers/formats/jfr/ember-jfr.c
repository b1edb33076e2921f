/* Java Flight Recorder's recordings, from the JDK or async-profiler, read a chunk at a time. */
#include "parsers/formats/jfr/ember-jfr-private.h"

#include <glib/gi18n.h>

#define HEADER_SIZE 68
#define MOST_CACHE_BITS 16
#define N_SEEN_TYPES 1024

enum {
  EVENT_METADATA,
  EVENT_CHECKPOINT
};

typedef struct {
  guint major;
  guint minor;
  guint64 size;
  gint64 start; /* nanoseconds since 1970 */
  gint64 start_ticks;
  gint64 ticks_per_second;
} Header;

static gboolean
has_magic(EmberText bytes)
{
  return bytes.length >= 4 && memcmp(bytes.data, "FLR", 4) == 0;
}

static EmberConfidence
sniff(EmberText head)
{
  return has_magic(head) ? EMBER_CONFIDENCE_CERTAIN : EMBER_CONFIDENCE_NONE;
}

static gboolean
read_header(EmberInput *input, Header *header, GError **error)
{
  EmberText bytes = ember_input_peek(input, HEADER_SIZE);
  EmberCursor cursor = ember_cursor(ember_text_after(bytes, 4));

  header->major = ember_cursor_big_endian(&cursor, 2);
  header->minor = ember_cursor_big_endian(&cursor, 2);
  if (has_magic(bytes) && !cursor.failed && header->major != 1 && header->major != 2) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                header->major == 0
                    ? _("Flight Recorder format %u.%u, from Oracle’s JDK 8 or older, is not read.")
                    : _("Flight Recorder format %u.%u is newer than this program can read."),
                header->major, header->minor);
    return FALSE;
  }

  header->size = ember_cursor_big_endian(&cursor, 8);
  ember_cursor_take(&cursor, 16); /* where the last checkpoint and the metadata are */
  header->start = ember_cursor_big_endian(&cursor, 8);
  ember_cursor_take(&cursor, 8); /* the duration */
  header->start_ticks = ember_cursor_big_endian(&cursor, 8);
  header->ticks_per_second = ember_cursor_big_endian(&cursor, 8);
  if (has_magic(bytes) && bytes.length >= HEADER_SIZE && header->size >= HEADER_SIZE &&
      header->ticks_per_second > 0)
    return TRUE;

  g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
              _("The recording is unfinished or damaged at byte %llu, where a chunk should begin."),
              (unsigned long long)ember_input_get_offset(input));
  return FALSE;
}

typedef struct {
  guint64 type;
  EmberCursor body;
} Event;

/* Walks the events rather than trust the header's offsets, which a chunk that is cut short or still
 * being written gets wrong. Narrows the events to those that are sound. Gives the last metadata,
 * and lists every checkpoint and at least one event of each other type. */
static EmberCursor
survey(EmberJfrChunk *chunk, GArray *listed)
{
  EmberCursor events = ember_cursor(chunk->events), body, metadata = {.failed = TRUE};
  gsize unread = chunk->events.length;
  guint64 type, seen[N_SEEN_TYPES] = {0};

  while (ember_jfr_next_event(&events, &type, &body)) {
    unread = events.rest.length;
    /* Each repeats all that the earlier ones said. */
    if (type == EVENT_METADATA) {
      metadata = body;
    } else if (type == EVENT_CHECKPOINT || seen[type % N_SEEN_TYPES] != type) {
      seen[type % N_SEEN_TYPES] = type;
      if (ember_profile_builder_charge(chunk->builder, sizeof(Event)))
        g_array_append_vals(listed, &(Event){type, body}, 1);
    }
  }
  chunk->events.length -= unread;
  return metadata;
}

static void
read_pools(EmberJfrChunk *chunk, const GArray *listed)
{
  for (guint i = 0; i < listed->len; i++) {
    Event event = g_array_index(listed, Event, i);
    EmberJfrType *type =
        event.type > EVENT_CHECKPOINT ? ember_jfr_find_type(chunk, event.type) : NULL;

    if (type)
      type->has_events = TRUE;
    else if (event.type == EVENT_CHECKPOINT && !ember_jfr_read_checkpoint(chunk, event.body))
      ember_profile_builder_warn(
          chunk->builder, 0,
          _("The constants at byte %llu are damaged, so some names are missing."),
          (unsigned long long)chunk->offset + (event.body.rest.data - chunk->bytes.data));
  }
}

/* Reads what it can of the chunk. FALSE, with the cause, if that is not all of it. */
static gboolean
read_chunk(EmberJfrChunk *chunk, const Header *header, EmberJfrEvents *events, GError **error)
{
  chunk->bytes = ember_input_peek(chunk->input, MIN(header->size, G_MAXSSIZE / 2));
  chunk->bytes.length = MIN(chunk->bytes.length, header->size);
  chunk->events = ember_text_after(chunk->bytes, HEADER_SIZE);
  chunk->cache_bits = MIN(g_bit_storage(chunk->bytes.length / 128), MOST_CACHE_BITS);
  chunk->start_ticks = header->start_ticks;
  chunk->ticks_per_nanosecond = (double)header->ticks_per_second / 1e9;

  g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(Event));
  gboolean has_metadata = ember_jfr_read_metadata(chunk, survey(chunk, listed));
  if (has_metadata) {
    read_pools(chunk, listed);
    ember_jfr_events_read(events, chunk);
  }
  ember_input_skip(chunk->input, chunk->bytes.length);

  guint64 sound = HEADER_SIZE + chunk->events.length;
  if (sound < header->size)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("The recording is cut short or damaged at byte %llu, so events are missing."),
                (unsigned long long)chunk->offset + sound);
  else if (!has_metadata)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("The chunk at byte %llu cannot be read, as its metadata is missing or damaged."),
                (unsigned long long)chunk->offset);
  return has_metadata && sound == header->size;
}

/* Damage is a warning, and the first of it the error if nothing could be read. */
static void
report_damage(EmberProfileBuilder *builder, GError *damage, GError **first)
{
  g_assert(damage != NULL);
  ember_profile_builder_set_cut_short(builder);
  ember_profile_builder_warn(builder, 0, "%s", damage->message);
  if (!*first)
    *first = g_error_copy(damage);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJfrEvents) events = ember_jfr_events_new(builder);
  g_autoptr(GError) first_damage = NULL;
  g_auto(EmberJfrChunk) chunk = {input, builder, ember_profile_builder_peek(builder)};
  guint64 origin = 0;

  for (guint n = 0; ember_input_peek(input, 1).length > 0; n++) {
    g_autoptr(GError) damage = NULL;
    Header header;

    if (!read_header(input, &header, &damage)) {
      report_damage(builder, damage, &first_damage);
      break;
    }
    if (n == 0)
      origin = header.start;
    chunk.offset = ember_input_get_offset(input);
    chunk.start = (double)(gint64)((guint64)header.start - origin);
    if (!read_chunk(&chunk, &header, events, &damage))
      report_damage(builder, damage, &first_damage);
  }

  if (ember_jfr_events_finish(events))
    return TRUE;
  if (first_damage)
    g_propagate_error(error, g_steal_pointer(&first_damage));
  else
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                        _("The recording has no samples with stacks. Record with "
                          "-XX:StartFlightRecording=settings=profile to get them."));
  return FALSE;
}

const EmberFormat ember_format_jfr = {
    .id = "jfr",
    .name = N_("Java Flight Recorder recording"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
