/* A streaming, validating JSON reader.
 *
 * The caller pulls values in document order and must read or skip each one:
 *
 *     if (ember_json_enter_object(json))
 *       while (ember_json_next_key(json, &key))
 *         ...
 *
 * Asking for a value of the wrong type skips it and gives FALSE. Once the document is found to be
 * damaged or cut short every call gives FALSE, so loops unwind by themselves and
 * ember_json_finish() tells why. Text that is handed out holds until the next call. */
#pragma once

#include "model/base/ember-scan.h"
#include "model/profile/ember-profile-builder.h"
#include "parsers/io/ember-input.h"

typedef struct _EmberJson EmberJson;

typedef enum {
  EMBER_JSON_NONE, /* the reader has stopped */
  EMBER_JSON_OBJECT,
  EMBER_JSON_ARRAY,
  EMBER_JSON_STRING,
  EMBER_JSON_NUMBER,
  EMBER_JSON_BOOLEAN,
  EMBER_JSON_NULL,
} EmberJsonType;

EmberJson *ember_json_new(EmberInput *input);
/* Reads a copy of `text`. */
EmberJson *ember_json_new_for_text(EmberText text, const EmberLimits *limits);
void ember_json_free(EmberJson *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJson, ember_json_free)

/* Accepts what hand-rolled writers emit: spare commas, control characters in strings, and NaN and
 * Infinity, which read as null. */
void ember_json_set_lenient(EmberJson *self);

/* Structure */

EmberJsonType ember_json_peek(EmberJson *self);
gboolean ember_json_enter_object(EmberJson *self);
gboolean ember_json_enter_array(EmberJson *self);
/* These two give FALSE at the end of the container, which they leave. */
gboolean ember_json_next_key(EmberJson *self, EmberText *key);
gboolean ember_json_next_element(EmberJson *self);
void ember_json_skip(EmberJson *self);

/* Values. The result is untouched on FALSE. Numbers may be quoted. */

gboolean ember_json_read_string(EmberJson *self, EmberText *text);
gboolean ember_json_read_boolean(EmberJson *self, gboolean *value);
gboolean ember_json_read_number(EmberJson *self, EmberNumber *number);
/* The number times 10^`power`, rounded; FALSE if that is too large. */
gboolean ember_json_read_scaled(EmberJson *self, int power, gint64 *value);
gboolean ember_json_read_int(EmberJson *self, gint64 *value);
/* Replaces the contents of `string`. */
gboolean ember_json_read_into(EmberJson *self, GString *string);
/* Replaces and frees `*string`. The copy is charged to `builder`, unless that is NULL. */
gboolean ember_json_read_dup(EmberJson *self, char **string, EmberProfileBuilder *builder);
/* Appends an array's elements to `values`, an array of gint64, each as ember_json_read_scaled()
 * gives it or else as EMBER_UNKNOWN. What `values` grows by is charged to `builder`. */
gboolean ember_json_read_scaled_array(EmberJson *self, int power, GArray *values,
                                      EmberProfileBuilder *builder);
/* The same for the frames of one stack, which the limit on depth bounds instead. */
gboolean ember_json_read_stack(EmberJson *self, GArray *values);

/* State */

/* Whether reading has ended early. A value that was being read is then incomplete. */
gboolean ember_json_has_stopped(EmberJson *self);
gboolean ember_json_is_cut_short(EmberJson *self);
guint64 ember_json_get_line(EmberJson *self);
/* How many containers are open, and whether the innermost is an object. */
guint ember_json_get_depth(EmberJson *self);
gboolean ember_json_is_in_object(EmberJson *self);

/* FALSE, with the cause and its position, if the document is damaged or cut short. */
gboolean ember_json_check(EmberJson *self, GError **error);
/* Warns if a number that was asked for was too large, NaN or infinite. */
void ember_json_warn_of_numbers(EmberJson *self, EmberProfileBuilder *builder);
/* After the root value: does that, and fails if the document is damaged. That it is cut short, or
 * has other text after it, is only a warning. */
gboolean ember_json_finish(EmberJson *self, EmberProfileBuilder *builder, GError **error);
/* Last of all: fails if the document was cut short before it gave any sample. */
gboolean ember_json_check_yield(EmberJson *self, EmberProfileBuilder *builder, GError **error);
/* Fails for want of the member `key`, or with the reason why reading stopped before it. */
gboolean ember_json_lacks(EmberJson *self, const char *key, GError **error);
