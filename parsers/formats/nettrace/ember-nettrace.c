/* The EventPipe stream of dotnet-trace, versions 4 and 5: a Trace object, then blocks of metadata,
 * stacks and events. The layout is that of PerfView's NetTraceFormat_v5.md. */
#include "parsers/formats/nettrace/ember-nettrace.h"

#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-id-map.h"

#include <glib/gi18n.h>

#define MAGIC "Nettrace"
#define LONGEST_HEADER 256
#define LARGEST_BLOCK (256 * 1024 * 1024)
#define NEWEST_VERSION 5
#define NEWEST_BLOCK_VERSION 2
#define ACTIVITY_ID_SIZE 16

enum {
  TAG_NULL = 1,
  TAG_BEGIN = 5,
  TAG_END
};
enum {
  HAS_TYPE = 1 << 0,
  HAS_SEQUENCE = 1 << 1,
  HAS_THREAD = 1 << 2,
  HAS_STACK = 1 << 3,
  HAS_ACTIVITY = 1 << 4,
  HAS_RELATED_ACTIVITY = 1 << 5,
  HAS_SIZE = 1 << 7,
};

typedef struct {
  guint32 type;
  guint32 sequence;
  guint64 writer; /* the thread that wrote it, which for a sample is not the one sampled */
  guint64 tid;
  guint32 stack;
  guint64 ticks;
  guint32 size;
} EventHeader;

typedef struct {
  guint64 tid;
  guint32 sequence; /* of its last event */
} Writer;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberNettraceEvents *events;
  GTree *writers;
  GTree *stacks; /* of Stack, since the last sequence point */
  guint64 first_tick;
  guint64 ticks_per_second;
  gulong n_damaged;
  gulong n_lost;
} Reader;

typedef struct {
  guint64 id;
  gsize length;
  char addresses[];
} Stack;

static EmberConfidence
sniff(EmberText head)
{
  return ember_text_has_prefix(head, MAGIC) && head.length >= 12 && head.data[11] == 0
             ? EMBER_CONFIDENCE_CERTAIN
             : EMBER_CONFIDENCE_NONE;
}

static void
read_compressed_header(EmberCursor *block, EventHeader *header)
{
  guint8 flags = ember_cursor_byte(block);

  if (flags & HAS_TYPE)
    header->type = ember_cursor_varint(block);
  if (flags & HAS_SEQUENCE) {
    header->sequence += ember_cursor_varint(block);
    header->writer = ember_cursor_varint(block);
    ember_cursor_varint(block); /* its processor */
  }
  header->sequence += header->type != 0;
  if (flags & HAS_THREAD)
    header->tid = ember_cursor_varint(block);
  if (flags & HAS_STACK)
    header->stack = ember_cursor_varint(block);
  header->ticks += ember_cursor_varint(block);
  ember_cursor_take(block, flags & HAS_ACTIVITY ? ACTIVITY_ID_SIZE : 0);
  ember_cursor_take(block, flags & HAS_RELATED_ACTIVITY ? ACTIVITY_ID_SIZE : 0);
  if (flags & HAS_SIZE)
    header->size = ember_cursor_varint(block);
}

static void
read_plain_header(EmberCursor *block, EventHeader *header)
{
  ember_cursor_take(block, 4);
  header->type = ember_cursor_little_endian(block, 4) & G_MAXINT32;
  header->sequence = ember_cursor_little_endian(block, 4);
  header->tid = ember_cursor_little_endian(block, 8);
  header->writer = ember_cursor_little_endian(block, 8);
  ember_cursor_take(block, 4);
  header->stack = ember_cursor_little_endian(block, 4);
  header->ticks = ember_cursor_little_endian(block, 8);
  ember_cursor_take(block, 2 * ACTIVITY_ID_SIZE);
  header->size = ember_cursor_little_endian(block, 4);
}

/* Each writer numbers its events, the lost ones too. */
static void
count_lost(Reader *self, guint64 tid, guint32 sequence, guint32 n_new)
{
  Writer *writer = ember_id_map_get(self->writers, self->builder, tid, sizeof *writer);

  if (sequence > writer->sequence)
    self->n_lost += sequence - writer->sequence - n_new;
  if (n_new || sequence > writer->sequence)
    writer->sequence = sequence;
}

static gboolean
add_event(Reader *self, const EventHeader *header, EmberText payload)
{
  const Stack *stack = ember_id_map_find(self->stacks, header->stack);
  double time =
      (double)(gint64)(header->ticks - self->first_tick) * (1e9 / (double)self->ticks_per_second);

  count_lost(self, header->writer, header->sequence, 1);
  if (time < -0x1p59 || time > 0x1p59)
    return FALSE;

  /* An event may precede the trace's own start. */
  EmberNettraceEvent event = {
      header->type, (gint64)(header->tid & G_MAXINT64), (gint64)time + EMBER_MAX_TIME / 2,
      stack ? (EmberText){stack->addresses, stack->length} : ember_text(""), ember_cursor(payload)};
  return ember_nettrace_events_add(self->events, &event);
}

static void
read_events(Reader *self, EmberCursor *block, gboolean is_metadata)
{
  guint64 header_size = ember_cursor_little_endian(block, 2);
  gboolean is_compressed = ember_cursor_little_endian(block, 2) & 1;
  EventHeader header = {0};

  ember_cursor_take(block, header_size - 4);
  while (block->rest.length && ember_input_check(self->input, NULL)) {
    (is_compressed ? read_compressed_header : read_plain_header)(block, &header);

    EmberText payload = ember_cursor_take(block, header.size);
    if (block->failed)
      return;
    self->n_damaged += is_metadata ? !ember_nettrace_events_define(self->events, payload)
                                   : !add_event(self, &header, payload);
    if (!is_compressed)
      ember_cursor_take(block, MIN(-header.size % 4, block->rest.length));
  }
}

static void
read_stacks(Reader *self, EmberCursor *block)
{
  guint64 id = ember_cursor_little_endian(block, 4);

  for (guint64 n = ember_cursor_little_endian(block, 4);
       n > 0 && ember_input_check(self->input, NULL); n--, id++) {
    EmberText addresses = ember_cursor_take(block, ember_cursor_little_endian(block, 4));

    if (block->failed)
      return;
    ember_id_map_remove(self->stacks, id);
    Stack *stack =
        ember_id_map_get(self->stacks, self->builder, id, sizeof *stack + addresses.length);
    stack->length = addresses.length;
    memcpy(stack->addresses, addresses.data, addresses.length);
  }
}

static void
read_sequence_point(Reader *self, EmberCursor *block)
{
  g_tree_remove_all(self->stacks);
  ember_cursor_take(block, 8);
  for (guint64 n = ember_cursor_little_endian(block, 4); n > 0 && !block->failed; n--) {
    guint64 tid = ember_cursor_little_endian(block, 8);
    count_lost(self, tid, ember_cursor_little_endian(block, 4), 0);
  }
}

/* Gives the name of the object's type, and the oldest reader that understands it. */
static EmberText
begin_object(EmberCursor *cursor, guint *version)
{
  gboolean is_sound =
      ember_cursor_big_endian(cursor, 3) == (TAG_BEGIN << 16 | TAG_BEGIN << 8 | TAG_NULL);

  ember_cursor_take(cursor, 4);
  *version = ember_cursor_little_endian(cursor, 4);
  EmberText name = ember_cursor_take(cursor, ember_cursor_little_endian(cursor, 4));
  if (!is_sound || ember_cursor_byte(cursor) != TAG_END || name.length > LONGEST_HEADER / 2)
    ember_cursor_fail(cursor);
  return name;
}

static gboolean
refuse_version(guint version, GError **error)
{
  g_set_error(
      error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
      _("Version %u of the nettrace format is not read, only 4 and 5. “dotnet-trace convert "
        "--format speedscope FILE” converts it."),
      version);
  return FALSE;
}

/* FALSE after the last. */
static gboolean
read_block(Reader *self)
{
  guint64 offset = ember_input_get_offset(self->input);
  EmberText head = ember_input_peek(self->input, LONGEST_HEADER);
  EmberCursor cursor = ember_cursor(head);
  guint version;

  if (head.length && head.data[0] == TAG_NULL)
    return FALSE;
  EmberText type = begin_object(&cursor, &version);
  g_autofree char *name = ember_text_sanitize(type);
  guint64 size = ember_cursor_little_endian(&cursor, 4);
  gsize start = head.length - cursor.rest.length;
  gboolean is_whole = !cursor.failed && size <= LARGEST_BLOCK && version <= NEWEST_BLOCK_VERSION;

  if (is_whole) {
    start += -(offset + start) % 4;
    cursor = ember_cursor(ember_text_after(ember_input_peek(self->input, start + size + 1), start));
    is_whole = cursor.rest.length > size && cursor.rest.data[size] == TAG_END;
    /* The events before a cut are still good. */
    if (is_whole || cursor.rest.length <= size) {
      cursor.rest.length = MIN(cursor.rest.length, size);
      if (g_str_equal(name, "EventBlock") || g_str_equal(name, "MetadataBlock"))
        read_events(self, &cursor, *name == 'M');
      else if (g_str_equal(name, "StackBlock"))
        read_stacks(self, &cursor);
      else if (g_str_equal(name, "SPBlock"))
        read_sequence_point(self, &cursor);
    }
  }
  if (!is_whole) {
    ember_warn_cut_at_byte(self->builder, offset);
    return FALSE;
  }
  self->n_damaged += cursor.failed;
  ember_input_skip(self->input, start + size + 1);
  return TRUE;
}

static gboolean
read_header(Reader *self, GError **error)
{
  EmberText head = ember_input_peek(self->input, LONGEST_HEADER);
  EmberCursor cursor = ember_cursor(ember_text_after(head, strlen(MAGIC)));
  EmberText library = ember_cursor_take(&cursor, ember_cursor_little_endian(&cursor, 4));
  guint version;

  /* From version 6 on, a zero and the version stand here. */
  if (sniff(head) && library.length == 0 && cursor.rest.length >= 4)
    return refuse_version(ember_cursor_little_endian(&cursor, 4), error);
  gboolean is_trace = ember_text_is(begin_object(&cursor, &version), "Trace");
  if (is_trace && !cursor.failed && (version < 4 || version > NEWEST_VERSION))
    return refuse_version(version, error);

  ember_cursor_take(&cursor, 16); /* the date */
  self->first_tick = ember_cursor_little_endian(&cursor, 8);
  self->ticks_per_second = ember_cursor_little_endian(&cursor, 8);
  guint pointer_size = ember_cursor_little_endian(&cursor, 4);
  gint64 pid = (gint64)ember_cursor_little_endian(&cursor, 4);
  ember_cursor_take(&cursor, 8);
  if (!is_trace || ember_cursor_byte(&cursor) != TAG_END || self->ticks_per_second == 0 ||
      (pointer_size != 4 && pointer_size != 8)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The trace’s header is cut short or damaged."));
    return FALSE;
  }
  ember_input_skip(self->input, head.length - cursor.rest.length);
  self->events = ember_nettrace_events_new(self->input, self->builder, pointer_size, pid);
  return TRUE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GTree) writers = ember_id_map_new(g_free);
  g_autoptr(GTree) stacks = ember_id_map_new(g_free);
  Reader reader = {input, builder, .writers = writers, .stacks = stacks};

  if (!read_header(&reader, error))
    return FALSE;
  while (read_block(&reader))
    continue;
  ember_warn_damaged_records(builder, reader.n_damaged);
  ember_warn_lost_records(builder, reader.n_lost);
  ember_nettrace_events_finish(reader.events);
  ember_nettrace_events_free(reader.events);
  return TRUE;
}

const EmberFormat ember_format_nettrace = {
    .id = "nettrace",
    .name = N_(".NET trace"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
