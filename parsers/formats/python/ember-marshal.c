#include "parsers/formats/python/ember-marshal.h"

#include <math.h>

/* On a type: the object takes the next place in the table of references. */
#define FLAG_REF 0x80
#define STRING_TYPES "zZaAuts"
#define BITS_PER_LONG_DIGIT 15

/* A row takes a place for itself and keeps its items apart, so that a number takes little. */
typedef struct {
  union {
    EmberMarshalItem item;
    EmberMarshalRow *row;
  };
  enum {
    OBJECT_CONTAINER,
    OBJECT_ITEM,
    OBJECT_ROW
  } kind;
  guint32 tag; /* of a row */
} Object;

static void
clear_object(gpointer data)
{
  Object *object = data;

  if (object->kind == OBJECT_ROW)
    g_free(object->row);
}

EmberMarshal
ember_marshal_init(EmberInput *input, EmberProfileBuilder *builder)
{
  EmberMarshal self = {input, builder, g_array_new(FALSE, FALSE, sizeof(Object)),
                       g_array_new(FALSE, FALSE, sizeof(const char *)), g_string_chunk_new(65536)};

  g_array_set_clear_func(self.objects, clear_object);
  ember_intern_init(&self.strings, self.chunk);
  return self;
}

void
ember_marshal_clear(EmberMarshal *self)
{
  g_array_unref(self->objects);
  g_array_unref(self->interned);
  ember_intern_clear(&self->strings);
  g_string_chunk_free(self->chunk);
}

gboolean
ember_marshal_sniff(EmberText head, guint8 length)
{
  if (head.length < 8 || (head.data[0] & 0x7f) != '{' || (guint8)head.data[2] != length)
    return FALSE;

  char tuple = (char)(head.data[1] & 0x7f);
  char first = (char)(head.data[tuple == ')' ? 3 : 6] & 0x7f);
  return (tuple == ')' || tuple == '(') && first && strchr(STRING_TYPES, first);
}

/* NULL once stopped. */
static const char *
take(EmberMarshal *self, gsize count)
{
  if (ember_marshal_has_stopped(self))
    return NULL;

  EmberText text = ember_input_peek(self->input, count);
  self->has_ended = text.length < count;
  if (self->has_ended)
    return NULL;
  ember_input_skip(self->input, count);
  return text.data;
}

static inline guint64
take_integer(EmberMarshal *self, gsize size)
{
  const char *bytes = take(self, size);
  guint64 value = 0;

  if (bytes)
    memcpy(&value, bytes, size);
  return GUINT64_FROM_LE(value);
}

static void
reject(EmberMarshal *self)
{
  self->is_damaged = !self->has_ended;
}

static void
remember(EmberMarshal *self, guint8 type, Object object)
{
  if (type & FLAG_REF && ember_profile_builder_charge(self->builder, 2 * sizeof object))
    g_array_append_val(self->objects, object);
}

static const char *
take_string(EmberMarshal *self, gsize length)
{
  if (length > ember_input_get_limits(self->input)->most[EMBER_LIMIT_LINE])
    reject(self);

  EmberText text = {take(self, length), length};
  if (!text.data)
    return NULL;
  const EmberInternEntry *known = ember_intern_find(&self->strings, text);
  if (known)
    return known->key;
  ember_profile_builder_charge(self->builder, length + 2 * sizeof *known);
  return ember_intern_add(&self->strings, text, 0)->key;
}

static double
take_long(EmberMarshal *self)
{
  gint64 n_digits = (gint32)take_integer(self, 4);
  double value = 0;

  for (gint64 i = 0; i < ABS(n_digits) && !ember_marshal_has_stopped(self); i++)
    value += ldexp((double)take_integer(self, 2), BITS_PER_LONG_DIGIT * (int)MIN(i, 100));
  return n_digits < 0 ? -value : value;
}

static const Object *
follow_reference(EmberMarshal *self)
{
  static const Object nothing = {.kind = OBJECT_CONTAINER};
  guint64 index = take_integer(self, 4);

  return index < self->objects->len ? &g_array_index(self->objects, Object, index) : &nothing;
}

static EmberMarshalItem
get_item(EmberMarshal *self, const Object *object)
{
  if (object->kind == OBJECT_ITEM)
    return object->item;
  reject(self);
  return (EmberMarshalItem){0};
}

static EmberMarshalItem
read_item(EmberMarshal *self, guint8 type)
{
  EmberMarshalItem item = {0};
  guint64 bits;

  switch (type & ~FLAG_REF) {
  case 'r':
    return get_item(self, follow_reference(self));
  case 'R':
    bits = take_integer(self, 4);
    if (bits < self->interned->len)
      item.text = g_array_index(self->interned, const char *, bits);
    else
      reject(self);
    break;
  case 'z':
  case 'Z':
    item.text = take_string(self, take_integer(self, 1));
    break;
  case 'a':
  case 'A':
  case 'u':
  case 's':
  case 't':
    item.text = take_string(self, take_integer(self, 4));
    if (type == 't' && ember_profile_builder_charge(self->builder, 2 * sizeof item.text))
      g_array_append_val(self->interned, item.text);
    break;
  case 'i':
    item.number = (gint32)take_integer(self, 4);
    break;
  case 'I':
    item.number = (double)(gint64)take_integer(self, 8);
    break;
  case 'l':
    item.number = take_long(self);
    break;
  case 'g':
    bits = take_integer(self, 8);
    memcpy(&item.number, &bits, sizeof bits);
    break;
  case 'T':
    item.number = 1;
    break;
  default:
    reject(self);
  }
  remember(self, type, (Object){.item = item, .kind = OBJECT_ITEM});
  return item;
}

double
ember_marshal_read_number(EmberMarshal *self)
{
  EmberMarshalItem item = read_item(self, take_integer(self, 1));

  if (item.text)
    reject(self);
  return item.number;
}

static gboolean
is_tuple(guint8 type)
{
  return (type & ~FLAG_REF) == ')' || (type & ~FLAG_REF) == '(';
}

/* Returns its length. */
static guint32
open_tuple(EmberMarshal *self, guint8 type)
{
  remember(self, type, (Object){.kind = OBJECT_CONTAINER});
  return take_integer(self, (type & ~FLAG_REF) == ')' ? 1 : 4);
}

/* Steps of skipping: a count of objects, or this for the line number within a code object. */
#define LINE_NUMBER (-1)

static void
plan(EmberMarshal *self, GArray *steps, gint64 step)
{
  if (steps->len > 3 * ember_input_get_limits(self->input)->most[EMBER_LIMIT_NESTING])
    reject(self);
  g_array_append_val(steps, step);
}

static void
skip_object(EmberMarshal *self, guint8 type, gboolean is_old, GArray *steps)
{
  switch (type & ~FLAG_REF) {
  case 'c':
    take(self, (is_old ? 6 : 5) * sizeof(gint32));
    plan(self, steps, is_old ? 1 : 2);
    plan(self, steps, LINE_NUMBER);
    plan(self, steps, 8);
    break;
  case ')':
  case '(':
  case '>': /* a frozen set */
    plan(self, steps, open_tuple(self, type));
    return;
  case ':': /* a slice */
    plan(self, steps, 3);
    break;
  case 'y': /* a complex number */
    take(self, 2 * sizeof(double));
    break;
  case 'r':
    follow_reference(self);
    return;
  case 'N':
  case 'F':
  case '.':
    break;
  default:
    read_item(self, type);
    return;
  }
  remember(self, type, (Object){.kind = OBJECT_CONTAINER});
}

/* A module's code object, of Python 3.8 or later. What follows may refer to the strings in it. */
static EmberMarshalItem
read_code(EmberMarshal *self, guint8 type)
{
  const EmberMarshalItem item = {EMBER_MARSHAL_CODE};
  const guint place = self->objects->len;
  /* Before Python 3.11, a sixth integer comes before the string of bytecode. */
  EmberText head = ember_input_peek(self->input, 5 * sizeof(gint32) + 1);
  const gboolean is_old =
      head.length > 5 * sizeof(gint32) && (head.data[5 * sizeof(gint32)] & 0x7f) != 's';
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(gint64));

  skip_object(self, type, is_old, steps);
  if (self->objects->len > place)
    g_array_index(self->objects, Object, place) = (Object){.item = item, .kind = OBJECT_ITEM};
  while (steps->len > 0 && !ember_marshal_has_stopped(self)) {
    gint64 *step = &g_array_index(steps, gint64, steps->len - 1);

    if (*step > 0) {
      --*step;
      skip_object(self, take_integer(self, 1), is_old, steps);
    } else {
      take(self, *step == LINE_NUMBER ? sizeof(gint32) : 0);
      g_array_set_size(steps, steps->len - 1);
    }
  }
  return item;
}

EmberMarshalRow
ember_marshal_read_row(EmberMarshal *self)
{
  const guint8 type = take_integer(self, 1);
  const guint place = self->objects->len;
  EmberMarshalRow row = {0};

  if (type == 'r') {
    const Object *object = follow_reference(self);
    return object->kind == OBJECT_ROW ? *object->row
                                      : (EmberMarshalRow){0, {get_item(self, object)}};
  }
  if (!is_tuple(type))
    return (EmberMarshalRow){0, {read_item(self, type)}};

  row.length = open_tuple(self, type);
  const gboolean has_place = self->objects->len > place;
  if (row.length > EMBER_MARSHAL_MOST_ITEMS)
    reject(self);
  for (guint i = 0; i < row.length && !ember_marshal_has_stopped(self); i++) {
    guint8 inner = take_integer(self, 1);

    row.items[i] = (inner & ~FLAG_REF) == 'c' ? read_code(self, inner) : read_item(self, inner);
  }
  if (ember_marshal_has_stopped(self))
    return (EmberMarshalRow){0};
  if (has_place && ember_profile_builder_charge(self->builder, sizeof row)) {
    row.place = place + 1;
    g_array_index(self->objects, Object, place) =
        (Object){.row = g_memdup2(&row, sizeof row), .kind = OBJECT_ROW, .tag = EMBER_NONE};
  }
  return row;
}

void
ember_marshal_tag_row(EmberMarshal *self, const EmberMarshalRow *row, guint32 tag)
{
  if (row->place > 0)
    g_array_index(self->objects, Object, row->place - 1).tag = tag;
}

guint32
ember_marshal_take_tag(EmberMarshal *self)
{
  guint32 index;
  EmberText next = ember_input_peek(self->input, 1 + sizeof index);

  if (next.length <= sizeof index || next.data[0] != 'r')
    return EMBER_NONE;
  memcpy(&index, next.data + 1, sizeof index);
  index = GUINT32_FROM_LE(index);
  if (index >= self->objects->len)
    return EMBER_NONE;

  const Object *object = &g_array_index(self->objects, Object, index);
  if (object->kind != OBJECT_ROW || object->tag == EMBER_NONE)
    return EMBER_NONE;
  ember_input_skip(self->input, 1 + sizeof index);
  return object->tag;
}

void
ember_marshal_enter_tuple(EmberMarshal *self, guint length)
{
  guint8 type = take_integer(self, 1);

  if (!is_tuple(type) || open_tuple(self, type) != length)
    reject(self);
}

void
ember_marshal_enter_dict(EmberMarshal *self)
{
  guint8 type = take_integer(self, 1);

  if ((type & ~FLAG_REF) != '{')
    reject(self);
  remember(self, type, (Object){.kind = OBJECT_CONTAINER});
}

gboolean
ember_marshal_next_entry(EmberMarshal *self)
{
  EmberText next = ember_input_peek(self->input, 1);

  if (next.length > 0 && next.data[0] != '0')
    return !ember_marshal_has_stopped(self);
  take(self, 1);
  return FALSE;
}
