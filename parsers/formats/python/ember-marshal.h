/* A reader of Python's marshal encoding, for data whose shape the caller knows.
 *
 * Failure is sticky: once the data has ended or held something else, every call gives zero. */
#pragma once

#include "model/base/ember-intern.h"
#include "parsers/ember-format.h"

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  GArray *objects;  /* those that a reference can name */
  GArray *interned; /* of const char *: the strings that Python 2 refers to */
  GStringChunk *chunk;
  EmberIntern strings;
  gboolean has_ended;
  gboolean is_damaged;
} EmberMarshal;

#define EMBER_MARSHAL_MOST_ITEMS 4
/* The text of a code object in a row. `python -m profile` has one for the name of the program. */
#define EMBER_MARSHAL_CODE "<program>"

typedef struct {
  const char *text; /* equal strings have one address, and last as long as the reader; or NULL */
  double number;
} EmberMarshalItem;

/* A tuple of strings and numbers, or one of those alone. */
typedef struct {
  guint length; /* 0 for one alone */
  EmberMarshalItem items[EMBER_MARSHAL_MOST_ITEMS];
  guint32 place; /* among the objects that a reference can name, from 1; else 0 */
} EmberMarshalRow;

EmberMarshal ember_marshal_init(EmberInput *input, EmberProfileBuilder *builder);
void ember_marshal_clear(EmberMarshal *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberMarshal, ember_marshal_clear)

/* Whether `head` starts a dict whose first key is a tuple of `length` that starts with a string. */
gboolean ember_marshal_sniff(EmberText head, guint8 length);

void ember_marshal_enter_dict(EmberMarshal *self);
/* FALSE at the end of the dict, which it leaves. */
gboolean ember_marshal_next_entry(EmberMarshal *self);
/* For a tuple that holds containers. Its `length` items are to be read next. */
void ember_marshal_enter_tuple(EmberMarshal *self, guint length);
double ember_marshal_read_number(EmberMarshal *self);
EmberMarshalRow ember_marshal_read_row(EmberMarshal *self);

/* Notes what the caller made of a row, so that it need not be read again. */
void ember_marshal_tag_row(EmberMarshal *self, const EmberMarshalRow *row, guint32 tag);
/* If a reference to a tagged row comes next, reads it and gives the tag; else EMBER_NONE. */
guint32 ember_marshal_take_tag(EmberMarshal *self);

static inline gboolean
ember_marshal_has_stopped(const EmberMarshal *self)
{
  return self->has_ended || self->is_damaged;
}
