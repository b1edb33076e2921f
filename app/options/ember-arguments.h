/* Reading options and their values, the same way in every locale. */
#pragma once

#include <glib.h>

/* An option whose callback gets the argument's own bytes, which GLib would refuse in the C locale
 * if they were not ASCII. */
#define EMBER_VALUE_OPTION(name, callback, description, placeholder)                               \
  {                                                                                                \
    name, 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, callback, description, placeholder     \
  }
#define EMBER_SWITCH_OPTION(name, callback, description)                                           \
  {                                                                                                \
    name, 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, callback, description, NULL              \
  }

/* Adds the operands among `arguments` to `operands`, and returns the options for GOptionContext,
 * spelled in full. As with Perl's Getopt::Long, an option of `tables` may have one dash or two, be
 * in either case, and be cut to a prefix that is unique. */
GStrv ember_arguments_split(char **arguments, GPtrArray *tables, GPtrArray *operands,
                            GError **error);
/* How many operands stand before the switch `until`, such as "--after". */
guint ember_arguments_count_operands(char **arguments, GPtrArray *tables, const char *until);

/* Sets a G_OPTION_ERROR. Returns FALSE. */
gboolean ember_usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The argument in UTF-8. */
char *ember_argument_dup_text(const char *value);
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
gboolean ember_argument_to_self_or_total(const char *option, const char *value, gboolean *is_self,
                                         GError **error);
