/* A command line, of a command or of the window. As with Perl's Getopt::Long, an option may have
 * one dash or two, be in either case, and be cut to a prefix that is unique. */
#pragma once

#include "model/session/ember-field.h"

/* An option whose callback gets the argument's own bytes, which GLib would refuse in the C locale
 * if they were not ASCII. */
#define EMBER_VALUE_OPTION(name, callback, description, placeholder)                               \
  {                                                                                                \
    name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, callback, description, placeholder     \
  }

typedef struct {
  GOptionContext *context;
  GArray *entries;     /* of GOptionEntry */
  GPtrArray *operands; /* after parsing: the words that are no options, borrowed */
  GHashTable *given;   /* and the names of the fields that were set */
} EmberArguments;

/* `operands` describes them in the help. */
void ember_arguments_init(EmberArguments *self, const char *operands);
void ember_arguments_clear(EmberArguments *self);

/* The options that head the help. Their callbacks get `data`. */
void ember_arguments_add_entries(EmberArguments *self, const GOptionEntry *entries, gpointer data);
/* An option for each of the `fields` of `owner` in `groups`, listed by --help-NAME. Without a
 * name they head the help, in the place of entries. */
void ember_arguments_add_fields(EmberArguments *self, const char *name, const char *heading,
                                const EmberField *fields, guint groups, gpointer owner);
gboolean ember_arguments_parse(EmberArguments *self, char **words, GError **error);
gboolean ember_arguments_has(const EmberArguments *self, const char *name);
/* How many operands stand before the switch `until`, such as "--after". */
guint ember_arguments_count_operands(const EmberArguments *self, char **words, const char *until);
