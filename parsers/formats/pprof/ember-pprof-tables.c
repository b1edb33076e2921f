/* Indexes the strings, mappings, locations and functions of a pprof file. */
#include "parsers/formats/pprof/ember-pprof-private.h"

#include <glib/gi18n.h>

#define SECOND 1000000000LL

static gboolean
add_text(EmberPprof *self, GArray *texts, EmberText text)
{
  g_array_append_val(texts, text);
  return ember_profile_builder_charge(self->builder, sizeof text);
}

static gboolean
add_record(EmberPprof *self, EmberIdTable *table, EmberText record)
{
  guint64 fields[2];
  return ember_protobuf_read_numbers(record, fields, G_N_ELEMENTS(fields)) &&
         ember_id_table_add(table, self->builder, fields[1], record);
}

static gboolean
index_field(EmberPprof *self, const EmberProtobufField *field)
{
  if (field->number <= PPROF_STRING && field->type != EMBER_WIRE_BYTES)
    return FALSE;

  switch (field->number) {
  case PPROF_SAMPLE_TYPE:
    return add_text(self, self->sample_types, field->bytes);
  case PPROF_MAPPING:
    return add_record(self, &self->mappings, field->bytes);
  case PPROF_LOCATION:
    return add_record(self, &self->locations, field->bytes);
  case PPROF_FUNCTION:
    return add_record(self, &self->functions, field->bytes);
  case PPROF_STRING:
    return add_text(self, self->strings, field->bytes);
  case PPROF_PERIOD_TYPE:
    self->period_type = field->bytes;
    return TRUE;
  case PPROF_COMMENT:
    return ember_profile_builder_charge(self->builder, field->bytes.length * sizeof(guint64)) &&
           ember_protobuf_append_numbers(field, self->comments);
  default:
    if (field->number < PPROF_N_FIELDS)
      self->numbers[field->number] = field->value;
    return TRUE;
  }
}

/* Joined messages are a sound message, but the second's indexes would be read against the first's
 * tables. Each table of strings begins with the empty one, and each profile has its own types. */
static gboolean
holds_several_profiles(EmberText content)
{
  EmberCursor cursor = ember_cursor(content);
  EmberProtobufField field;
  guint n_empty_strings = 0, n_runs_of_types = 0;
  gboolean is_in_run = FALSE;

  while (ember_protobuf_next(&cursor, &field)) {
    gboolean is_empty_string = field.number == PPROF_STRING && field.bytes.length == 0;

    n_empty_strings += is_empty_string;
    n_runs_of_types += field.number == PPROF_SAMPLE_TYPE && !is_in_run;
    is_in_run = field.number == PPROF_SAMPLE_TYPE ||
                (is_in_run && !is_empty_string && field.number != PPROF_SAMPLE);
  }
  return n_empty_strings > 1 && n_runs_of_types > 1;
}

/* Some writers give no function an id, and refer to them by position. */
static void
number_functions(EmberPprof *self)
{
  guint count = self->functions.entries ? self->functions.entries->len : 0;

  for (guint i = 0; i < count; i++)
    if (g_array_index(self->functions.entries, EmberIdEntry, i).id != 0)
      return;
  for (guint i = 0; i < count; i++)
    ember_id_table_add(&self->functions, self->builder, i + 1,
                       g_array_index(self->functions.entries, EmberIdEntry, i).bytes);
  if (count > 0)
    ember_profile_builder_warn(self->builder, 0,
                               _("The functions have no ids, and were numbered in order."));
}

gboolean
ember_pprof_read_tables(EmberPprof *self, GError **error)
{
  EmberText whole = ember_input_read_all(self->input);
  EmberCursor cursor = ember_cursor(whole);
  EmberProtobufField field;
  gsize sound = 0;

  self->strings = g_array_new(FALSE, FALSE, sizeof(EmberText));
  self->sample_types = g_array_new(FALSE, FALSE, sizeof(EmberText));
  self->comments = g_array_new(FALSE, FALSE, sizeof(guint64));
  while (ember_protobuf_next(&cursor, &field) && index_field(self, &field))
    sound = whole.length - cursor.rest.length;
  self->content = (EmberText){whole.data, sound};

  if (self->strings->len == 0) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("The profile is cut short or damaged at byte %llu, before its table of names."),
                (unsigned long long)sound);
    return FALSE;
  }
  if (g_array_index(self->strings, EmberText, 0).length > 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("This is not a pprof profile: its first string is not empty."));
    return FALSE;
  }
  if (holds_several_profiles(self->content)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The file holds several pprof profiles joined end to end, as by “cat”. "
                          "To merge them, give the files separately."));
    return FALSE;
  }
  number_functions(self);
  if (sound < whole.length) {
    ember_profile_builder_set_cut_short(self->builder);
    ember_profile_builder_warn(self->builder, 0,
                               _("The profile is cut short or damaged at byte %llu; the rest was "
                                 "not read."),
                               (unsigned long long)sound);
  }
  return ember_profile_builder_check(self->builder, error);
}

void
ember_pprof_clear(EmberPprof *self)
{
  g_clear_pointer(&self->strings, g_array_unref);
  g_clear_pointer(&self->sample_types, g_array_unref);
  g_clear_pointer(&self->comments, g_array_unref);
  ember_id_table_clear(&self->mappings);
  ember_id_table_clear(&self->locations);
  ember_id_table_clear(&self->functions);
}

EmberText
ember_pprof_string(EmberPprof *self, guint64 index)
{
  /* Names of an ordinary length cost no more than the record that refers to them. */
  const gsize free_length = 256;

  if (index >= self->strings->len) {
    self->lacks_entries = TRUE;
    return ember_text("");
  }
  EmberText text = g_array_index(self->strings, EmberText, index);
  if (text.length > free_length && !ember_profile_builder_charge(self->builder, text.length / 8))
    return ember_text("");
  return text;
}

static gboolean
is_among(EmberText name, const char *words)
{
  g_auto(GStrv) list = g_strsplit(words, " ", -1);

  for (guint i = 0; list[i]; i++)
    if (name.length == strlen(list[i]) && g_ascii_strncasecmp(name.data, list[i], name.length) == 0)
      return TRUE;
  return FALSE;
}

EmberUnit
ember_pprof_unit(EmberText name, gint64 *factor)
{
  static const struct {
    const char *words;
    EmberUnit unit;
    gint64 factor;
  } units[] = {
      {"ns nanosecond", EMBER_UNIT_NANOSECONDS, 1},
      {"us \u00b5s \u03bcs microsecond", EMBER_UNIT_NANOSECONDS, 1000},
      {"ms millisecond", EMBER_UNIT_NANOSECONDS, 1000000},
      {"s sec second", EMBER_UNIT_NANOSECONDS, SECOND},
      {"min minute", EMBER_UNIT_NANOSECONDS, SECOND * 60},
      {"hr hour", EMBER_UNIT_NANOSECONDS, SECOND * 3600},
      {"day", EMBER_UNIT_NANOSECONDS, SECOND * 3600 * 24},
      {"wk week", EMBER_UNIT_NANOSECONDS, SECOND * 3600 * 24 * 7},
      {"yr year", EMBER_UNIT_NANOSECONDS, SECOND * 3600 * 24 * 365},
      {"b byte", EMBER_UNIT_BYTES, 1},
      {"kb kbyte kilobyte", EMBER_UNIT_BYTES, 1LL << 10},
      {"mb mbyte megabyte", EMBER_UNIT_BYTES, 1LL << 20},
      {"gb gbyte gigabyte", EMBER_UNIT_BYTES, 1LL << 30},
      {"tb tbyte terabyte", EMBER_UNIT_BYTES, 1LL << 40},
      {"pb pbyte petabyte", EMBER_UNIT_BYTES, 1LL << 50},
      {"sample", EMBER_UNIT_SAMPLES, 1},
  };
  gboolean is_plural = ember_text_has_suffix(name, "s") || ember_text_has_suffix(name, "S");
  EmberText singular = {name.data, name.length - is_plural};

  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (is_among(name, units[i].words) || is_among(singular, units[i].words)) {
      *factor = units[i].factor;
      return units[i].unit;
    }
  }
  *factor = 1;
  return EMBER_UNIT_COUNT;
}
