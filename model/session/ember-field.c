#include "model/session/ember-field.h"

#include "model/base/ember-numbers.h"
#include "model/base/ember-scan.h"
#include "model/tree/ember-query.h"

#include <glib/gi18n.h>

#define NANOSECONDS_PER_SECOND 1000000000
#define SECOND_DECIMALS 9

/* Values */

gboolean
ember_usage_error(GError **error, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(
      error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
  va_end(arguments);
  return FALSE;
}

char *
ember_argument_dup_text(const char *value)
{
  if (g_utf8_validate(value, -1, NULL))
    return g_strdup(value);
  char *text = g_locale_to_utf8(value, -1, NULL, NULL, NULL);
  return text ? text : ember_text_sanitize(ember_text(value));
}

gboolean
ember_argument_to_integer(const char *option, const char *value, guint least, guint most,
                          guint *number, GError **error)
{
  guint64 parsed;
  if (!g_ascii_string_to_unsigned(value, 10, least, most, &parsed, NULL))
    /* Translators: an option, its bounds, and what was given. */
    return ember_usage_error(error, _("%s takes a whole number from %u to %u, not “%s”."), option,
                             least, most, value);
  *number = (guint)parsed;
  return TRUE;
}

gboolean
ember_argument_to_double(const char *option, const char *value, double least, double most,
                         double *number, GError **error)
{
  char *end;
  double parsed = g_ascii_strtod(value, &end);
  if (end != value && !*end && parsed >= least && parsed <= most) {
    *number = parsed;
    return TRUE;
  }
  char from[G_ASCII_DTOSTR_BUF_SIZE];
  char to[G_ASCII_DTOSTR_BUF_SIZE];
  /* Translators: an option, its bounds, and what was given. */
  return ember_usage_error(error, _("%s takes a number from %s to %s, not “%s”."), option,
                           g_ascii_formatd(from, sizeof from, "%g", least),
                           g_ascii_formatd(to, sizeof to, "%g", most), value);
}

gboolean
ember_argument_to_percent(const char *option, const char *value, double most, double *percent,
                          GError **error)
{
  g_autofree char *number = g_strndup(value, strlen(value) - g_str_has_suffix(value, "%"));
  return ember_argument_to_double(option, number, 0, most, percent, error);
}

gboolean
ember_argument_to_choice(const char *option, const char *value, const char *const *choices,
                         guint *index, GError **error)
{
  for (guint i = 0; choices[i]; i++) {
    if (g_ascii_strcasecmp(value, choices[i]) == 0) {
      *index = i;
      return TRUE;
    }
  }
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  /* Translators: an option, what was given, and a list of words. */
  return ember_usage_error(error, _("%s does not take “%s”. It takes one of: %s."), option, value,
                           list);
}

char *
ember_argument_from_double(double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", number), NULL) != number)
    g_ascii_dtostr(text, sizeof text, number);
  return g_strdup(text);
}

/* Tables */

static gpointer
locate(const EmberField *self, gconstpointer owner)
{
  return G_STRUCT_MEMBER_P(self->get_part ? self->get_part(owner) : owner, self->offset);
}

const EmberField *
ember_fields_find(const EmberField *fields, const char *name)
{
  for (; fields->name; fields++)
    if (g_str_equal(fields->name, name))
      return fields;
  g_return_val_if_reached(NULL);
}

gboolean
ember_field_read(const EmberField *self, gpointer owner, const char *text, GError **error)
{
  g_autofree char *option = g_strconcat("--", self->name, NULL);
  g_autofree char *value =
      !text || self->flags & EMBER_FIELD_FILENAME ? g_strdup(text) : ember_argument_dup_text(text);
  g_autoptr(GError) cause = NULL;
  if (self->check && !self->check(value, &cause))
    return ember_usage_error(error, "%s: %s", option, cause->message);
  return self->type->read(self, option, value, locate(self, owner), error);
}

void
ember_field_write(const EmberField *self, GPtrArray *options, char *text)
{
  g_ptr_array_add(options, g_strconcat("--", self->name, text ? "=" : NULL, text, NULL));
  g_free(text);
}

char *
ember_field_dup_text(const EmberField *self, gconstpointer owner)
{
  g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
  self->type->write(self, locate(self, owner), options);
  const char *equals = options->len ? strchr(options->pdata[0], '=') : NULL;
  return equals ? g_strdup(equals + 1) : NULL;
}

GPtrArray *
ember_fields_list(const EmberField *fields, guint groups, gconstpointer owner, gconstpointer usual)
{
  GPtrArray *options = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  for (const EmberField *field = fields; field->name; field++) {
    if (!(field->flags & groups) || field->flags & EMBER_FIELD_UNWRITTEN || !field->type->write)
      continue;
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    field->type->write(field, locate(field, owner), own);
    if (usual)
      field->type->write(field, locate(field, usual), others);
    for (guint i = 0; i < own->len; i++)
      if (!g_ptr_array_find_with_equal_func(others, own->pdata[i], g_str_equal, NULL))
        g_ptr_array_add(options, g_strdup(own->pdata[i]));
  }
  return options;
}

/* Types */

static gboolean
read_switch(const EmberField *field, const char *option, const char *text, gpointer value,
            GError **error)
{
  *(int *)value = field->constant ? field->constant : TRUE;
  return TRUE;
}

static void
write_switch(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  if (field->constant ? *(const int *)value == field->constant : *(const int *)value)
    ember_field_write(field, options, NULL);
}

static gboolean
read_choice(const EmberField *field, const char *option, const char *text, gpointer value,
            GError **error)
{
  return ember_argument_to_choice(option, text, field->words, value, error);
}

static void
write_choice(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  ember_field_write(field, options, g_strdup(field->words[*(const guint *)value]));
}

static gboolean
read_integer(const EmberField *field, const char *option, const char *text, gpointer value,
             GError **error)
{
  return ember_argument_to_integer(option, text, (guint)field->least, (guint)field->most, value,
                                   error);
}

static void
write_integer(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  ember_field_write(field, options, g_strdup_printf("%u", *(const guint *)value));
}

static gboolean
read_number(const EmberField *field, const char *option, const char *text, gpointer value,
            GError **error)
{
  return ember_argument_to_double(option, text, field->least, field->most, value, error);
}

static void
write_number(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  ember_field_write(field, options, ember_argument_from_double(*(const double *)value));
}

static gboolean
read_name(const EmberField *field, const char *option, const char *text, gpointer value,
          GError **error)
{
  g_free(*(char **)value);
  *(char **)value = *text || field->type == &ember_field_name ? g_strdup(text) : NULL;
  return TRUE;
}

static void
write_name(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  if (*(char *const *)value)
    ember_field_write(field, options, g_strdup(*(char *const *)value));
}

static gboolean
read_names(const EmberField *field, const char *option, const char *text, gpointer value,
           GError **error)
{
  g_ptr_array_add(*(GPtrArray **)value, g_strdup(text));
  return TRUE;
}

static void
write_names(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const GPtrArray *names = *(GPtrArray *const *)value;
  for (guint i = 0; i < names->len; i++)
    ember_field_write(field, options, g_strdup(names->pdata[i]));
}

static gpointer
copy_name(gconstpointer name, gpointer data)
{
  return g_strdup(name);
}

static gpointer
copy_names(gpointer names)
{
  return g_ptr_array_copy(names, copy_name, NULL);
}

static gboolean
read_path(const EmberField *field, const char *option, const char *text, gpointer value,
          GError **error)
{
  g_strfreev(*(GStrv *)value);
  *(GStrv *)value = *text ? ember_path_from_string(text) : NULL;
  return TRUE;
}

static void
write_path(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const char *const *path = *(const char *const *const *)value;
  if (path && *path)
    ember_field_write(field, options, ember_path_to_string(path));
}

/* Empty text leaves `time` as it is. */
static gboolean
read_seconds(EmberText text, gint64 *time)
{
  EmberDecimal seconds;
  return text.length == 0 || (ember_text_to_decimal(text, &seconds) &&
                              ember_decimal_scale(seconds, NANOSECONDS_PER_SECOND, time) &&
                              *time >= 0 && *time <= EMBER_MAX_TIME);
}

static gboolean
read_range(const EmberField *field, const char *option, const char *text, gpointer value,
           GError **error)
{
  const char *colon = strchr(text, ':');
  EmberRange *range = value;
  *range = (EmberRange){.is_set = TRUE, .from = 0, .to = EMBER_MAX_TIME};
  if (!colon || !read_seconds(ember_text_between(text, colon), &range->from) ||
      !read_seconds(ember_text(colon + 1), &range->to))
    /* Translators: an option, a form such as FROM:TO, and what was given. */
    return ember_usage_error(error, _("%s takes %s in seconds, such as 1.5:4, not “%s”."), option,
                             _(field->placeholder), text);
  return range->to > range->from ||
         ember_usage_error(error, _("%s must end after it starts, which “%s” does not."), option,
                           text);
}

static void
write_range(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const EmberRange *range = value;
  if (!range->is_set)
    return;
  g_autofree char *from =
      ember_format_number(MAX(range->from, 0), SECOND_DECIMALS, EMBER_NUMBERS_PLAIN);
  g_autofree char *to = ember_format_number(range->to, SECOND_DECIMALS, EMBER_NUMBERS_PLAIN);
  ember_field_write(field, options,
                    g_strconcat(from, ":", range->to < EMBER_MAX_TIME ? to : "", NULL));
}

const EmberFieldType ember_field_switch = {read_switch, write_switch};
const EmberFieldType ember_field_choice = {read_choice, write_choice};
const EmberFieldType ember_field_integer = {read_integer, write_integer};
const EmberFieldType ember_field_number = {read_number, write_number};
const EmberFieldType ember_field_name = {read_name, write_name, (GBoxedCopyFunc)g_strdup, g_free};
const EmberFieldType ember_field_text = {read_name, write_name, (GBoxedCopyFunc)g_strdup, g_free};
const EmberFieldType ember_field_names = {read_names, write_names, copy_names,
                                          (GDestroyNotify)g_ptr_array_unref};
const EmberFieldType ember_field_path = {read_path, write_path, (GBoxedCopyFunc)g_strdupv,
                                         (GDestroyNotify)g_strfreev};
const EmberFieldType ember_field_range = {read_range, write_range};
