#include "parsers/formats/ember/ember-coder.h"

#include "model/base/ember-error.h"
#include "model/base/ember-intern.h"
#include "model/base/ember-memory.h"
#include "parsers/syntax/ember-protobuf-writer.h"
#include "parsers/syntax/ember-protobuf.h"

#include <glib/gi18n.h>
#include <math.h>

#define FIELD_STRINGS 1 /* of the message; it has each string as a field 1 */
#define FIELD_ROWS 1    /* of a table */
#define N_TABLES 32
#define N_COLUMNS 32
#define MOST_ROWS (G_MAXINT32 / 2)
#define STRING_BYTES 104
#define UNBOUNDED G_MAXUINT64

struct _EmberCoder {
  GError *error;
  const char *name; /* of the current table */
  guint32 n_rows;
  GPtrArray *strings;

  /* Writing */
  GString *message;
  GHashTable *indexes; /* of `strings` */
  guint number;
  GString *table;
  GString *column;

  /* Reading */
  EmberProfileBuilder *budget;
  EmberCursor tables[N_TABLES]; /* where to look for the next of each number */
  EmberProtobufField columns[N_COLUMNS];
};

gboolean
ember_coder_is_reading(const EmberCoder *self)
{
  return self->budget != NULL;
}

void
ember_coder_refuse(EmberCoder *self)
{
  if (!self->error)
    g_set_error(&self->error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                /* Translators: %s is the English name of a table, such as "frames". */
                _("Its table “%s” is damaged."), self->name);
}

static gboolean
charge(EmberCoder *self, guint64 bytes)
{
  if (!self->error && !ember_profile_builder_charge(self->budget, bytes))
    ember_profile_builder_check(self->budget, &self->error);
  return !self->error;
}

EmberCoder *
ember_coder_new_writer(GString *message)
{
  EmberCoder *self = g_new0(EmberCoder, 1);

  self->strings = g_ptr_array_new();
  self->message = message;
  self->indexes = g_hash_table_new(g_str_hash, g_str_equal);
  self->table = g_string_new(NULL);
  self->column = g_string_new(NULL);
  return self;
}

/* Much code takes equal pointers for equal texts. */
static const char *
keep_string(EmberIntern *kept, EmberText text)
{
  g_autofree char *clean = ember_text_is_clean(text) ? NULL : ember_text_sanitize(text);
  const EmberInternEntry *entry;

  if (text.length == 0)
    return "";
  text = clean ? ember_text(clean) : text;
  entry = ember_intern_find(kept, text);
  return (entry ? entry : ember_intern_add(kept, text, 0))->key;
}

static void
read_strings(EmberCoder *self, GStringChunk *strings)
{
  const EmberLimits *limits = ember_profile_builder_get_limits(self->budget);
  EmberProtobufField field = {0};
  EmberIntern kept;

  self->name = "strings";
  ember_protobuf_find(&self->tables[FIELD_STRINGS], FIELD_STRINGS, &field);
  EmberCursor list = ember_cursor(field.bytes);

  ember_intern_init(&kept, strings);
  /* A stand-in for a stray byte is four times as long. */
  while (ember_protobuf_find(&list, 1, &field) &&
         charge(self,
                STRING_BYTES + field.bytes.length * (ember_text_is_clean(field.bytes) ? 1 : 4))) {
    if (field.bytes.length > limits->most[EMBER_LIMIT_LINE])
      ember_limits_refuse(limits, EMBER_LIMIT_LINE, &self->error);
    else
      g_ptr_array_add(self->strings, (gpointer)keep_string(&kept, field.bytes));
  }
  ember_intern_clear(&kept);
  if (list.failed || self->strings->len == 0)
    ember_coder_refuse(self);
}

EmberCoder *
ember_coder_new_reader(EmberText message, GStringChunk *strings, EmberProfileBuilder *budget)
{
  EmberCoder *self = g_new0(EmberCoder, 1);

  self->strings = g_ptr_array_new();
  self->budget = budget;
  for (guint i = 0; i < N_TABLES; i++)
    self->tables[i] = ember_cursor(message);
  read_strings(self, strings);
  return self;
}

static void
end_table(EmberCoder *self)
{
  if (self->number)
    ember_protobuf_put_bytes(self->message, self->number, self->table->str, self->table->len);
  g_string_truncate(self->table, 0);
}

gboolean
ember_coder_finish(EmberCoder *self, GError **error)
{
  GError *cause = self->error;

  if (!ember_coder_is_reading(self)) {
    end_table(self);
    self->number = FIELD_STRINGS;
    for (guint i = 0; i < self->strings->len; i++)
      ember_protobuf_put_bytes(self->table, 1, self->strings->pdata[i],
                               strlen(self->strings->pdata[i]));
    end_table(self);
    g_hash_table_unref(self->indexes);
    g_string_free(self->table, TRUE);
    g_string_free(self->column, TRUE);
  }
  g_ptr_array_unref(self->strings);
  g_free(self);
  if (cause)
    g_propagate_error(error, cause);
  return !cause;
}

/* Tables */

static guint32
read_table(EmberCoder *self, guint number, gsize row_bytes)
{
  EmberProtobufField table = {0};

  if (self->error)
    return 0;
  /* Every row takes a byte at least, so a count cannot promise more than the file has. */
  if (!ember_protobuf_find(&self->tables[number], number, &table) ||
      table.type != EMBER_WIRE_BYTES ||
      !ember_protobuf_read_fields(table.bytes, self->columns, N_COLUMNS) ||
      self->columns[FIELD_ROWS].value > MIN(table.bytes.length, MOST_ROWS))
    ember_coder_refuse(self);
  return charge(self, (self->columns[FIELD_ROWS].value + 1) * row_bytes)
             ? (guint32)self->columns[FIELD_ROWS].value
             : 0;
}

void
ember_coder_table(EmberCoder *self, guint number, const char *name, guint32 *n_rows,
                  gsize row_bytes)
{
  g_assert(number > FIELD_STRINGS && number < N_TABLES);
  self->name = name;
  if (ember_coder_is_reading(self)) {
    *n_rows = read_table(self, number, row_bytes);
  } else {
    end_table(self);
    self->number = number;
    ember_protobuf_put_number(self->table, FIELD_ROWS, *n_rows);
  }
  self->n_rows = *n_rows;
}

void
ember_coder_allocate(EmberCoder *self, gpointer array, gsize item_size)
{
  gsize size = ((gsize)self->n_rows + 1) * item_size;

  if (ember_coder_is_reading(self))
    *(gpointer *)array = ember_new_large0(char, size);
}

gboolean
ember_coder_optional(EmberCoder *self, guint number, gpointer array, gsize item_size)
{
  if (!ember_coder_is_reading(self))
    return *(gpointer *)array != NULL;
  if (!self->columns[number].number || !charge(self, (guint64)self->n_rows * item_size))
    return FALSE;
  ember_coder_allocate(self, array, item_size);
  return TRUE;
}

/* Columns */

static guint64
load(const char *cell, gsize size)
{
  guint64 wide = (guint8)*cell;
  guint32 narrow;

  if (size == sizeof wide) {
    memcpy(&wide, cell, sizeof wide);
  } else if (size == sizeof narrow) {
    memcpy(&narrow, cell, sizeof narrow);
    wide = narrow;
  }
  return wide;
}

/* FALSE if it does not fit. */
static gboolean
store(char *cell, gsize size, guint64 value)
{
  guint32 narrow = (guint32)value;

  if (size == sizeof value)
    memcpy(cell, &value, sizeof value);
  else if (size == sizeof narrow)
    memcpy(cell, &narrow, sizeof narrow);
  else
    *cell = (char)value;
  return load(cell, size) == value;
}

static guint64
zigzag(guint64 value)
{
  return value << 1 ^ -(value >> 63);
}

static guint64
unzigzag(guint64 code)
{
  return code >> 1 ^ -(code & 1);
}

static guint64
index_string(EmberCoder *self, const char *text)
{
  gpointer index;

  if (g_hash_table_lookup_extended(self->indexes, text, NULL, &index))
    return GPOINTER_TO_UINT(index);
  g_hash_table_insert(self->indexes, (gpointer)text, GUINT_TO_POINTER(self->strings->len));
  g_ptr_array_add(self->strings, (gpointer)text);
  return self->strings->len - 1;
}

static guint64
encode(EmberCoder *self, const char *cell, guint64 value, guint64 previous, EmberCoding coding)
{
  switch (coding) {
  case EMBER_CODING_SIGNED:
    return zigzag(value);
  case EMBER_CODING_DELTA:
    return zigzag(value - previous);
  case EMBER_CODING_FLAG:
    return value != 0;
  case EMBER_CODING_INDEX_OR_NONE:
    return value == EMBER_NONE ? 0 : value + 1;
  case EMBER_CODING_TEXT:
    return index_string(self, *(const char *const *)cell);
  case EMBER_CODING_TEXT_OR_NULL:
    return value ? index_string(self, *(const char *const *)cell) + 1 : 0;
  default:
    return value;
  }
}

static gboolean
is_within(guint64 value, EmberCoding coding, guint64 bound)
{
  return value < bound || bound == UNBOUNDED ||
         (coding == EMBER_CODING_INDEX_OR_NONE && value == EMBER_NONE);
}

static void
write_column(EmberCoder *self, guint number, EmberCells cells, EmberCoding coding, guint64 bound)
{
  guint64 previous = 0;

  g_string_truncate(self->column, 0);
  for (guint32 row = 0; row < self->n_rows; row++) {
    const char *cell = (const char *)cells.rows + row * cells.stride + cells.offset;
    guint64 value = load(cell, cells.size);

    /* Better no file than one that will not open. */
    if (!is_within(value, coding, bound))
      ember_coder_refuse(self);
    if (coding == EMBER_CODING_REAL)
      g_string_append_len(self->column, (const char *)&(guint64){GUINT64_TO_LE(value)},
                          sizeof value);
    else
      ember_protobuf_put_varint(self->column, encode(self, cell, value, previous, coding));
    previous = value;
  }
  ember_protobuf_put_bytes(self->table, number, self->column->str, self->column->len);
}

static gboolean
read_text(EmberCoder *self, guint64 code, EmberCoding coding, const char **cell)
{
  if (coding == EMBER_CODING_TEXT_OR_NULL && code-- == 0)
    return TRUE;
  if (code < self->strings->len)
    *cell = self->strings->pdata[code];
  return code < self->strings->len;
}

static gboolean
read_column(EmberCoder *self, EmberCursor *codes, EmberCells cells, EmberCoding coding,
            guint64 bound)
{
  guint64 value = 0;

  for (guint32 row = 0; row < self->n_rows; row++) {
    char *cell = (char *)cells.rows + row * cells.stride + cells.offset;

    if (coding == EMBER_CODING_REAL) {
      if (!isfinite(*(double *)cell = ember_cursor_double(codes)))
        return FALSE;
      continue;
    }
    guint64 code = ember_cursor_varint(codes);
    if (coding == EMBER_CODING_TEXT || coding == EMBER_CODING_TEXT_OR_NULL) {
      if (!read_text(self, code, coding, (const char **)cell))
        return FALSE;
      continue;
    }
    value = coding == EMBER_CODING_SIGNED          ? unzigzag(code)
            : coding == EMBER_CODING_DELTA         ? value + unzigzag(code)
            : coding == EMBER_CODING_FLAG          ? code != 0
            : coding != EMBER_CODING_INDEX_OR_NONE ? code
            : code                                 ? code - 1
                                                   : EMBER_NONE;
    if (!is_within(value, coding, bound) || !store(cell, cells.size, value))
      return FALSE;
  }
  return !codes->failed && codes->rest.length == 0;
}

void
ember_coder_indexes(EmberCoder *self, guint number, EmberCells cells, EmberCoding coding,
                    guint64 bound)
{
  g_assert(number > FIELD_ROWS && number < N_COLUMNS);
  EmberCursor codes = ember_cursor(self->columns[number].bytes);

  if (self->error)
    return;
  if (!ember_coder_is_reading(self))
    write_column(self, number, cells, coding, bound);
  else if (!read_column(self, &codes, cells, coding, bound))
    ember_coder_refuse(self);
}

void
ember_coder_column(EmberCoder *self, guint number, EmberCells cells, EmberCoding coding)
{
  ember_coder_indexes(self, number, cells, coding, UNBOUNDED);
}
