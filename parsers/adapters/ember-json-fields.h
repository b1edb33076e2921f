/* The strings, numbers and flags of an event's payload, kept until it is known whether they are
 * wanted as a marker's detail or a counter's values. */
#pragma once

#include "parsers/syntax/ember-json.h"

typedef struct {
  gsize key;    /* these two are offsets in the text */
  gsize string; /* 0 for a number */
  EmberNumber number;
} EmberJsonField;

typedef struct {
  GString *text;
  GArray *items; /* of EmberJsonField */
} EmberJsonFields;

EmberJsonFields ember_json_fields_init(void);
void ember_json_fields_clear(EmberJsonFields *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberJsonFields, ember_json_fields_clear)
/* Keeps the first `count`. */
void ember_json_fields_truncate(EmberJsonFields *self, guint count);
gsize ember_json_fields_get_size(const EmberJsonFields *self);

/* Reads the value of `key`, and skips it if it is null, an array or an object. */
void ember_json_fields_read(EmberJsonFields *self, EmberJson *json, EmberText key);

const char *ember_json_fields_get_key(const EmberJsonFields *self, guint index);
/* NULL for a number. */
const char *ember_json_fields_get_string(const EmberJsonFields *self, guint index);
/* NaN unless it is a number, quoted or not. */
double ember_json_fields_get_number(const EmberJsonFields *self, guint index);
/* Appends "key=value" to a list. `string`, unless NULL, stands for the value. */
void ember_json_fields_describe(const EmberJsonFields *self, guint index, const char *string,
                                GString *detail);
