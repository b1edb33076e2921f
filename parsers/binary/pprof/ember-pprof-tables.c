/* Indexes the strings, mappings, locations and functions of a pprof file. */
#include "parsers/binary/pprof/ember-pprof-private.h"

#include <glib/gi18n.h>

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
is_spelt(EmberText text, const char *word)
{
  return text.length == strlen(word) && g_ascii_strncasecmp(text.data, word, text.length) == 0;
}

EmberUnit
ember_pprof_unit(EmberText name, gint64 *factor)
{
  static const struct {
    const char *singular;
    const char *brief;
    EmberUnit unit;
    gint64 factor;
  } units[] = {
      {"nanosecond", "ns", EMBER_UNIT_NANOSECONDS, 1},
      {"microsecond", "us", EMBER_UNIT_NANOSECONDS, 1000},
      {"millisecond", "ms", EMBER_UNIT_NANOSECONDS, 1000000},
      {"second", "s", EMBER_UNIT_NANOSECONDS, 1000000000},
      {"minute", "min", EMBER_UNIT_NANOSECONDS, 60000000000},
      {"hour", "hr", EMBER_UNIT_NANOSECONDS, 3600000000000},
      {"byte", "b", EMBER_UNIT_BYTES, 1},
      {"kilobyte", "kb", EMBER_UNIT_BYTES, 1 << 10},
      {"megabyte", "mb", EMBER_UNIT_BYTES, 1 << 20},
      {"gigabyte", "gb", EMBER_UNIT_BYTES, 1 << 30},
      {"sample", "samples", EMBER_UNIT_SAMPLES, 1},
  };
  EmberText singular = {name.data, name.length - ember_text_has_suffix(name, "s")};

  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (is_spelt(singular, units[i].singular) || is_spelt(name, units[i].brief)) {
      *factor = units[i].factor;
      return units[i].unit;
    }
  }
  *factor = 1;
  return EMBER_UNIT_COUNT;
}
