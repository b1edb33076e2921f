/* Decodes values by their types, and indexes the pools of constants that they refer to. */
#include "parsers/formats/jfr/ember-jfr-private.h"

/* The JDK's own types nest three deep; one that holds itself has no end. */
#define MOST_NESTING 16

enum {
  STRING_NULL,
  STRING_EMPTY,
  STRING_POOLED,
  STRING_UTF8,
  STRING_UTF16,
  STRING_LATIN1
};

/* Strings */

static void
read_utf16(EmberCursor *cursor, GString *text)
{
  gunichar high = 0;

  for (guint64 n = ember_cursor_varint9(cursor); n > 0 && !cursor->failed; n--) {
    gunichar unit = ember_cursor_varint9(cursor) & 0xffff;

    if ((unit & 0xfc00) == 0xd800) {
      high = unit;
      continue;
    }
    if ((unit & 0xfc00) == 0xdc00)
      unit = high ? 0x10000 + ((high & 0x3ff) << 10) + (unit & 0x3ff) : 0xfffd;
    high = 0;
    if (text)
      g_string_append_unichar(text, unit);
  }
}

gboolean
ember_jfr_read_string(EmberCursor *cursor, GString *text, guint64 *id)
{
  guint8 encoding = ember_cursor_byte(cursor);

  if (encoding == STRING_POOLED) {
    *id = ember_cursor_varint9(cursor);
  } else if (encoding == STRING_UTF16) {
    read_utf16(cursor, text);
  } else if (encoding == STRING_UTF8 || encoding == STRING_LATIN1) {
    EmberText bytes = ember_cursor_take(cursor, ember_cursor_varint9(cursor));
    if (text && encoding == STRING_UTF8)
      g_string_append_len(text, bytes.data, bytes.length);
    for (gsize i = 0; text && encoding == STRING_LATIN1 && i < bytes.length; i++)
      g_string_append_unichar(text, (guint8)bytes.data[i]);
  } else if (encoding > STRING_LATIN1) {
    ember_cursor_fail(cursor);
  }
  return encoding == STRING_POOLED;
}

/* Values */

/* Whether one element of the field is a record written in place. */
static gboolean
is_nested(const EmberJfrField *field)
{
  return !field->is_pooled && field->type && field->type->encoding == JFR_ENCODING_FIELDS &&
         field->type->fields->len > 0;
}

/* Reads one element that is not nested. Gives it if it is an integer or an id. */
static guint64
read_simple(const EmberJfrField *field, EmberCursor *cursor)
{
  guint64 id;

  if (field->is_pooled)
    return ember_cursor_varint9(cursor);

  switch (field->type ? field->type->encoding : JFR_ENCODING_FIELDS) {
  case JFR_ENCODING_VARINT:
    return ember_cursor_varint9(cursor);
  case JFR_ENCODING_BYTE:
    return ember_cursor_byte(cursor);
  case JFR_ENCODING_FLOAT:
    ember_cursor_take(cursor, 4);
    return 0;
  case JFR_ENCODING_DOUBLE:
    ember_cursor_take(cursor, 8);
    return 0;
  case JFR_ENCODING_STRING:
    ember_jfr_read_string(cursor, NULL, &id);
    return 0;
  default:
    ember_cursor_fail(cursor);
    return 0;
  }
}

/* A record that is being skipped. */
typedef struct {
  const EmberJfrField *next;
  const EmberJfrField *end;
  guint64 remaining; /* elements of the field before `next` */
} Level;

/* Every element takes at least a byte, so an absurd count ends with the data. */
static void
skip_field(const EmberJfrField *outermost, EmberCursor *cursor)
{
  Level levels[MOST_NESTING];
  guint depth = 1;

  levels[0] = (Level){outermost, outermost + 1, 0};
  while (depth > 0 && !cursor->failed) {
    Level *level = &levels[depth - 1];

    if (level->remaining == 0) {
      if (level->next == level->end)
        depth--;
      else
        level->remaining = level->next++->is_array ? ember_cursor_varint9(cursor) : 1;
      continue;
    }

    const EmberJfrField *field = level->next - 1;
    level->remaining--;
    if (!is_nested(field)) {
      read_simple(field, cursor);
    } else if (depth == MOST_NESTING) {
      ember_cursor_fail(cursor);
    } else if (field->type->is_all_varints) {
      guint64 n_elements = MIN(level->remaining, cursor->rest.length) + 1;

      ember_jfr_skip_varints(cursor, n_elements * field->type->fields->len);
      level->remaining = 0;
    } else {
      const EmberJfrField *first = &g_array_index(field->type->fields, EmberJfrField, 0);
      levels[depth++] = (Level){first, first + field->type->fields->len, 0};
    }
  }
}

EmberJfrValue
ember_jfr_read_value(const EmberJfrField *field, EmberCursor *cursor)
{
  EmberJfrValue value = {.field = field, .bytes = cursor->rest};

  if (field->is_array || is_nested(field))
    skip_field(field, cursor);
  else
    value.number = read_simple(field, cursor);
  value.bytes.length -= cursor->rest.length;
  return value;
}

/* Reads a record's first `n_fields`. Inlined, the cursor never leaves the registers. */
G_ALWAYS_INLINE static inline gboolean
read_fields(const EmberJfrType *type, guint n_fields, EmberCursor *cursor, EmberJfrRecord *record)
{
  const EmberJfrField *fields = (const EmberJfrField *)type->fields->data;
  EmberCursor at = {{cursor->rest.data, cursor->rest.length}, cursor->failed};

  for (guint i = 0; i < n_fields && !at.failed; i++) {
    const char *start = at.rest.data;
    gsize length = at.rest.length;
    guint64 number;

    if (G_LIKELY(fields[i].is_varint)) {
      number = ember_jfr_read_varint(&at);
    } else {
      EmberCursor copy = at;

      number = ember_jfr_read_value(&fields[i], &copy).number;
      at = copy;
    }
    if (fields[i].role != JFR_UNUSED)
      record->values[fields[i].role] =
          (EmberJfrValue){&fields[i], number, {start, length - at.rest.length}};
  }
  *cursor = at;
  return !at.failed;
}

gboolean
ember_jfr_reread_record(const EmberJfrType *type, EmberCursor *cursor, EmberJfrRecord *record)
{
  return read_fields(type, type->fields->len, cursor, record);
}

gboolean
ember_jfr_read_record(const EmberJfrType *type, EmberCursor *cursor, EmberJfrRecord *record)
{
  *record = (EmberJfrRecord){0};
  return ember_jfr_reread_record(type, cursor, record);
}

/* Pools */

static void
read_pool(EmberJfrChunk *chunk, EmberCursor *cursor)
{
  EmberJfrField constant = {.type = ember_jfr_find_type(chunk, ember_cursor_varint9(cursor))};

  for (guint64 n = ember_cursor_varint9(cursor); n > 0 && !cursor->failed; n--) {
    guint64 id = ember_cursor_varint9(cursor);
    EmberText bytes = ember_jfr_read_value(&constant, cursor).bytes;

    if (cursor->failed || !ember_id_table_add(&constant.type->pool, chunk->builder, id, bytes))
      ember_cursor_fail(cursor);
  }
}

gboolean
ember_jfr_read_checkpoint(EmberJfrChunk *chunk, EmberCursor body)
{
  /* Its time, its duration, the distance to the one before, and its purpose. */
  for (guint i = 0; i < 3; i++)
    ember_cursor_varint9(&body);
  ember_cursor_byte(&body);

  for (guint64 n = ember_cursor_varint9(&body); n > 0 && !body.failed; n--)
    read_pool(chunk, &body);
  return !body.failed;
}

/* A few bytes can refer to a large constant again and again, so reading it is charged. */
static gboolean
open_constant(EmberJfrChunk *chunk, const EmberIdEntry *entry, EmberCursor *cursor)
{
  if (!entry || !ember_profile_builder_charge(chunk->builder, entry->bytes.length / 8))
    return FALSE;
  *cursor = ember_cursor(entry->bytes);
  return TRUE;
}

void
ember_jfr_read_constant(EmberJfrChunk *chunk, const EmberJfrField *field, const EmberIdEntry *entry,
                        EmberJfrRecord *record)
{
  EmberCursor cursor;

  if (!open_constant(chunk, entry, &cursor))
    return;

  const EmberJfrType *type = field->type;
  guint n_fields = type->fields->len;
  const EmberJfrField *last =
      n_fields ? &g_array_index(type->fields, EmberJfrField, n_fields - 1) : NULL;
  /* An array at the end, as a stack trace's frames are, was measured with the constant. */
  if (!last || !last->is_array || last->role == JFR_UNUSED || type->encoding != JFR_ENCODING_FIELDS)
    ember_jfr_reread_record(type, &cursor, record);
  else if (read_fields(type, n_fields - 1, &cursor, record))
    record->values[last->role] = (EmberJfrValue){last, 0, cursor.rest};
}

void
ember_jfr_follow(EmberJfrChunk *chunk, EmberJfrValue value, EmberJfrRecord *record)
{
  *record = (EmberJfrRecord){0};
  ember_jfr_read_constant(chunk, value.field, ember_jfr_find_constant(&value), record);
}

char *
ember_jfr_dup_text(EmberJfrChunk *chunk, EmberJfrValue value)
{
  GString *text = g_string_new(NULL);
  EmberCursor cursor = ember_cursor(value.bytes);
  const EmberJfrField *field = value.field;
  guint64 id;

  /* Symbols, frame types and the like are records whose first field is the text. */
  for (guint hops = 0; field && field->type && !field->is_array && hops < MOST_NESTING; hops++) {
    EmberJfrType *type = field->type;

    if (field->is_pooled &&
        !open_constant(chunk, ember_id_table_find(&type->pool, ember_cursor_varint9(&cursor)),
                       &cursor))
      break;
    if (type->encoding == JFR_ENCODING_STRING && ember_jfr_read_string(&cursor, text, &id) &&
        open_constant(chunk, ember_id_table_find(&type->pool, id), &cursor))
      ember_jfr_read_string(&cursor, text, &id);
    field = type->fields->len ? &g_array_index(type->fields, EmberJfrField, 0) : NULL;
  }
  return g_string_free(text, FALSE);
}

guint32
ember_jfr_resolve(EmberJfrChunk *chunk, const EmberJfrValue *value,
                  guint32 (*make)(EmberJfrChunk *, EmberJfrValue), guint32 bound)
{
  EmberIdEntry *entry = ember_jfr_find_constant(value);

  if (!entry)
    return make(chunk, *value);
  /* Odd metadata can make one pool serve two purposes, hence the bound. */
  if (entry->result >= bound)
    entry->result = make(chunk, *value);
  return entry->result;
}
