#include "parsers/formats/perf/ember-perf-sample.h"

#define WORD sizeof(guint64)
#define BRANCH_SIZE (3 * WORD)
#define BRANCH_COUNTERS (1 << 19)
#define TRAILER_FIELDS                                                                             \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | \
   PERF_SAMPLE_IDENTIFIER)

static gsize
count_bits(guint64 bits)
{
  return __builtin_popcountll(bits);
}

static EmberText
take_items(EmberCursor *cursor, guint64 count, gsize size)
{
  return ember_cursor_take(cursor, MIN(count, G_MAXUINT32) * size);
}

/* All events of a recording have the id in one place, so the first one's layout finds it. */
static const EmberPerfAttr *
find_attr(const EmberPerfInfo *info, EmberText body, gboolean is_trailer)
{
  const EmberPerfAttr *first = ember_perf_info_find_attr(info, 0);
  guint64 type = first ? first->attr.sample_type : 0;
  gsize n_words = body.length / WORD;
  gsize index = 0;

  if (info->attrs->len <= 1 || !(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) ||
      (is_trailer && !first->attr.sample_id_all))
    return first;
  if (!(type & PERF_SAMPLE_IDENTIFIER))
    index = count_bits(type & (is_trailer ? PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU
                                          : PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                PERF_SAMPLE_ADDR));
  if (index >= n_words)
    return NULL;
  return ember_perf_info_find_attr(info,
                                   ember_perf_word(body, is_trailer ? n_words - 1 - index : index));
}

static void
read_identity(EmberPerfSample *self, EmberCursor *cursor, guint64 type)
{
  if (type & PERF_SAMPLE_TID) {
    self->pid = (gint32)ember_cursor_u32(cursor);
    self->tid = (gint32)ember_cursor_u32(cursor);
  }
  if (type & PERF_SAMPLE_TIME)
    self->time = ember_cursor_u64(cursor);
  take_items(cursor, count_bits(type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID)),
             WORD);
  if (type & PERF_SAMPLE_CPU) {
    self->cpu = (gint32)ember_cursor_u32(cursor);
    ember_cursor_u32(cursor);
  }
}

gboolean
ember_perf_sample_read_trailer(EmberPerfSample *self, const EmberPerfInfo *info, EmberText *body)
{
  const EmberPerfAttr *attr = find_attr(info, *body, TRUE);
  guint64 type = attr && attr->attr.sample_id_all ? attr->attr.sample_type & TRAILER_FIELDS : 0;
  gsize size = count_bits(type) * WORD;
  EmberCursor cursor;

  *self = (EmberPerfSample){attr, .pid = -1, .tid = -1, .cpu = -1};
  if (!attr || size > body->length)
    return FALSE;
  cursor = ember_cursor(ember_text_after(*body, body->length - size));
  body->length -= size;
  read_identity(self, &cursor, type);
  return TRUE;
}

static void
read_counts(EmberPerfSample *self, EmberCursor *cursor)
{
  guint64 format = self->attr->attr.read_format;
  gsize n_times =
      count_bits(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  gsize n_words = 1 + count_bits(format & (PERF_FORMAT_ID | PERF_FORMAT_LOST));
  guint64 n_counts = 1;

  if (format & PERF_FORMAT_GROUP) {
    n_counts = ember_cursor_u64(cursor);
    take_items(cursor, n_times, WORD);
    n_times = 0;
  }
  self->count_size = (n_words + n_times) * WORD;
  self->id_offset = (1 + n_times) * WORD;
  self->counts = take_items(cursor, n_counts, self->count_size);
  if (!(format & PERF_FORMAT_ID))
    self->counts.length = 0;
}

static void
read_branches(EmberPerfSample *self, EmberCursor *cursor)
{
  guint64 type = self->attr->attr.branch_sample_type;
  guint64 n_branches = ember_cursor_u64(cursor);

  if (type & PERF_SAMPLE_BRANCH_HW_INDEX)
    ember_cursor_u64(cursor);
  self->branches = take_items(cursor, n_branches, BRANCH_SIZE);
  if (type & BRANCH_COUNTERS)
    take_items(cursor, n_branches, WORD);
}

gboolean
ember_perf_sample_read(EmberPerfSample *self, const EmberPerfInfo *info,
                       const struct perf_event_header *header, EmberText body)
{
  const EmberPerfAttr *attr = find_attr(info, body, FALSE);
  EmberCursor cursor = ember_cursor(body);
  guint64 type;

  if (!attr)
    return FALSE;
  type = attr->attr.sample_type;
  *self = (EmberPerfSample){attr, header->misc & PERF_RECORD_MISC_CPUMODE_MASK,
                            -1,   -1,
                            -1,   .period = attr->attr.sample_period};
  if (type & PERF_SAMPLE_IDENTIFIER)
    ember_cursor_u64(&cursor);
  if (type & PERF_SAMPLE_IP)
    self->ip = ember_cursor_u64(&cursor);
  read_identity(self, &cursor, type);
  if (type & PERF_SAMPLE_PERIOD)
    self->period = ember_cursor_u64(&cursor);
  if (type & PERF_SAMPLE_READ)
    read_counts(self, &cursor);
  if (type & PERF_SAMPLE_CALLCHAIN)
    self->chain = take_items(&cursor, ember_cursor_u64(&cursor), WORD);
  if (type & PERF_SAMPLE_RAW)
    self->raw = ember_cursor_take(&cursor, ember_cursor_u32(&cursor));
  if (type & PERF_SAMPLE_BRANCH_STACK)
    read_branches(self, &cursor);
  if (type & PERF_SAMPLE_REGS_USER && (self->abi = ember_cursor_u64(&cursor)))
    self->registers = take_items(&cursor, count_bits(attr->attr.sample_regs_user), WORD);
  if (type & PERF_SAMPLE_STACK_USER)
    self->stack = ember_cursor_take(&cursor, ember_cursor_u64(&cursor));
  if (self->stack.length) {
    guint64 n_filled = ember_cursor_u64(&cursor);

    self->stack.length = MIN(self->stack.length, n_filled);
  }
  return !cursor.failed;
}

gboolean
ember_perf_sample_get_register(const EmberPerfSample *self, guint number, guint64 *value)
{
  guint64 mask = self->attr->attr.sample_regs_user;
  guint64 bit = G_GUINT64_CONSTANT(1) << number;

  if (!self->registers.length || !(mask & bit))
    return FALSE;
  *value = ember_perf_word(self->registers, count_bits(mask & (bit - 1)));
  return TRUE;
}

guint64
ember_perf_sample_get_field(const EmberPerfSample *self, EmberPerfField field)
{
  EmberCursor cursor = ember_cursor(ember_text_after(self->raw, field.offset));

  return field.size == 8 ? ember_cursor_u64(&cursor) : field.size ? ember_cursor_u32(&cursor) : 0;
}
