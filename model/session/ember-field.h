/* A table of fields gives a plain struct a text form: options such as "--range=1:2", which read
 * the same in every locale. */
#pragma once

#include <glib-object.h>

typedef struct _EmberField EmberField;

typedef struct {
  /* `option` names the field in messages. A switch gets no `text`. */
  gboolean (*read)(const EmberField *field, const char *option, const char *text, gpointer value,
                   GError **error);
  /* Calls ember_field_write() for each option that the value needs. Nullable. */
  void (*write)(const EmberField *field, gconstpointer value, GPtrArray *options);
  GBoxedCopyFunc copy; /* these two if the value is a pointer that the struct owns */
  GDestroyNotify free;
} EmberFieldType;

/* The bits below these are the table's own, to sort its fields into groups. */
typedef enum {
  EMBER_FIELD_ALL = 0xffff,
  EMBER_FIELD_UNWRITTEN = 1 << 16, /* read but never written, as a synonym is */
  EMBER_FIELD_FILENAME = 1 << 17,  /* bytes, which need not be UTF-8 */
  EMBER_FIELD_YIELDS = 1 << 18,    /* leaves to others an abbreviation that it shares with them */
} EmberFieldFlags;

/* A table ends with a field that has no name. */
struct _EmberField {
  const char *name;
  guint flags;
  const EmberFieldType *type;
  gsize offset;
  gpointer (*get_part)(gconstpointer owner); /* what `offset` is within, if not the owner itself */
  const char *placeholder;                   /* NULL for a switch */
  const char *help;

  char short_name;
  int constant;             /* what a switch stores, if not TRUE */
  const char *const *words; /* of a choice */
  double least;             /* of a number */
  double most;
  gboolean (*check)(const char *text, GError **error); /* before any type reads it */
};

/* clang-format off */
extern const EmberFieldType
    ember_field_switch,   /* int */
    ember_field_choice,   /* guint */
    ember_field_integer,  /* guint */
    ember_field_number,   /* double */
    ember_field_name,     /* char * */
    ember_field_text,     /* the same, but NULL if empty */
    ember_field_names,    /* GPtrArray of char *; each option adds one */
    ember_field_path,     /* GStrv, as in ember_path_to_string() */
    ember_field_range;    /* EmberRange */
/* clang-format on */

const EmberField *ember_fields_find(const EmberField *fields, const char *name);
gboolean ember_field_read(const EmberField *self, gpointer owner, const char *text, GError **error);
/* Takes `text`; NULL writes a switch. */
void ember_field_write(const EmberField *self, GPtrArray *options, char *text);
/* The value of its option, or NULL if it has none. */
char *ember_field_dup_text(const EmberField *self, gconstpointer owner);
/* The options of the fields in `groups`, less those that `usual` (nullable) has the same. */
GPtrArray *ember_fields_list(const EmberField *fields, guint groups, gconstpointer owner,
                             gconstpointer usual);

/* Sets a G_OPTION_ERROR. Returns FALSE. */
gboolean ember_usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The argument in UTF-8. */
char *ember_argument_dup_text(const char *value);
/* The shortest text that reads back as `number`. */
char *ember_argument_from_double(double number);
/* These fail with a message that names `option` and says what it takes. */
gboolean ember_argument_to_integer(const char *option, const char *value, guint least, guint most,
                                   guint *number, GError **error);
gboolean ember_argument_to_double(const char *option, const char *value, double least, double most,
                                  double *number, GError **error);
/* A number, with or without "%" after it. */
gboolean ember_argument_to_percent(const char *option, const char *value, double most,
                                   double *percent, GError **error);
/* The index of `value` in `choices`, which ends with NULL. */
gboolean ember_argument_to_choice(const char *option, const char *value, const char *const *choices,
                                  guint *index, GError **error);
