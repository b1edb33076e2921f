/* Our own file: a finished profile, with the view, baseline and source text that were saved. */
#include "model/session/ember-saved-view.h"
#include "parsers/ember-format.h"
#include "parsers/formats/ember/ember-container.h"
#include "parsers/formats/ember/ember-tables.h"
#include "parsers/io/ember-input-private.h"
#include "parsers/source/ember-source-file.h"
#include "parsers/syntax/ember-protobuf.h"

#include <glib/gi18n.h>

#define HEAD_SIZE 256
#define LONGEST_NAME 4096
#define ENTRY_BYTES 128
/* What a line of source text takes once it is shown. */
#define LINE_BYTES 40

static EmberConfidence
sniff(EmberText head)
{
  return ember_text_has_prefix(head, EMBER_SAVED_MAGIC) ? EMBER_CONFIDENCE_CERTAIN
                                                        : EMBER_CONFIDENCE_NONE;
}

static gboolean
refuse(GError **error, const char *message)
{
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, message);
  return FALSE;
}

/* NULL if the field is absent. */
static char *
dup_name(const EmberProtobufField *field)
{
  EmberText name = {field->bytes.data, MIN(field->bytes.length, LONGEST_NAME)};

  return field->number ? ember_text_sanitize(name) : NULL;
}

/* Every version starts with its number and its writer, whatever follows. */
static gboolean
check_version(EmberText head, GError **error)
{
  EmberCursor message = ember_cursor(head);
  EmberProtobufField version = {0}, writer = {0};

  if (!ember_protobuf_next(&message, &version) || version.number != EMBER_SAVED_FIELD_VERSION ||
      version.value == 0)
    return refuse(error, _("It does not say which version of the .ember format it is in."));
  if (version.value <= EMBER_SAVED_VERSION)
    return TRUE;

  gboolean has_writer =
      ember_protobuf_next(&message, &writer) && writer.number == EMBER_SAVED_FIELD_WRITER;
  g_autofree char *name = has_writer ? dup_name(&writer) : g_strdup("?");
  g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, version.value);
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
              /* Translators: the second %s is a program, such as "Emberscope 2.0". */
              _("It is in version %s of the .ember format, and was written by %s. This Emberscope "
                "reads up to version %u, so open it with a newer one."),
              number, name, EMBER_SAVED_VERSION);
  return FALSE;
}

static gboolean
read_view(EmberText content, EmberSaved *saved, EmberProfileBuilder *budget, GError **error)
{
  g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  EmberCursor message = ember_cursor(content);
  EmberProtobufField field;

  while (ember_protobuf_find(&message, EMBER_SAVED_FIELD_VIEW, &field) &&
         ember_profile_builder_charge(budget, field.bytes.length + ENTRY_BYTES))
    g_ptr_array_add(words,
                    g_strndup(field.bytes.length ? field.bytes.data : "", field.bytes.length));
  g_strfreev(saved->view);
  saved->view = (GStrv)g_ptr_array_free(g_steal_pointer(&words), FALSE);
  return ember_profile_builder_check(budget, error) &&
         ember_saved_view_check_size((const char *const *)saved->view, error);
}

static gboolean
read_sources(EmberText content, EmberSaved *saved, EmberProfileBuilder *budget, GError **error)
{
  EmberCursor message = ember_cursor(content);
  EmberProtobufField field, fields[EMBER_SOURCE_N_FIELDS];

  while (ember_protobuf_find(&message, EMBER_SAVED_FIELD_SOURCE, &field) &&
         ember_profile_builder_charge(budget, field.bytes.length + ENTRY_BYTES)) {
    gboolean is_whole = ember_protobuf_read_fields(field.bytes, fields, EMBER_SOURCE_N_FIELDS);
    EmberText text = fields[EMBER_SOURCE_FIELD_TEXT].bytes;
    guint64 n_lines = 0;

    if (!is_whole || !fields[EMBER_SOURCE_FIELD_NAME].bytes.length ||
        !fields[EMBER_SOURCE_FIELD_BASE_NAME].bytes.length || !text.length ||
        text.length > EMBER_SOURCE_MAX_BYTES || memchr(text.data, '\0', text.length))
      return refuse(error, _("Its source text is damaged."));
    for (gsize i = 0; i < text.length; i++)
      n_lines += text.data[i] == '\n';
    ember_profile_builder_charge(budget, n_lines * LINE_BYTES);
    *ember_saved_add_source(saved) = (EmberSavedSource){
        dup_name(&fields[EMBER_SOURCE_FIELD_NAME]),
        dup_name(&fields[EMBER_SOURCE_FIELD_BASE_NAME]),
        g_strndup(text.data, text.length),
        fields[EMBER_SOURCE_FIELD_IS_DOUBTFUL].value != 0,
    };
  }
  return ember_profile_builder_check(budget, error);
}

static EmberSaved *
read_saved(EmberText content, const EmberProtobufField *fields, EmberProfileBuilder *budget,
           GError **error)
{
  g_autoptr(EmberSaved) saved = ember_saved_new();

  saved->name = dup_name(&fields[EMBER_SAVED_FIELD_NAME]);
  saved->recorded = (gint64)MIN(fields[EMBER_SAVED_FIELD_RECORDED].value, G_MAXINT64);
  saved->panel = dup_name(&fields[EMBER_SAVED_FIELD_PANEL]);
  saved->is_search_plain = fields[EMBER_SAVED_FIELD_IS_SEARCH_PLAIN].value != 0;
  saved->baseline_name = dup_name(&fields[EMBER_SAVED_FIELD_BASELINE_NAME]);
  saved->paired_metrics[EMBER_BEFORE] = dup_name(&fields[EMBER_SAVED_FIELD_BEFORE_METRIC]);
  saved->paired_metrics[EMBER_AFTER] = dup_name(&fields[EMBER_SAVED_FIELD_AFTER_METRIC]);
  if (fields[EMBER_SAVED_FIELD_BASELINE].number) {
    saved->baseline = ember_tables_read(fields[EMBER_SAVED_FIELD_BASELINE].bytes, budget, error);
    if (!saved->baseline)
      return NULL;
  }
  return read_view(content, saved, budget, error) && read_sources(content, saved, budget, error)
             ? g_steal_pointer(&saved)
             : NULL;
}

/* `cat` makes one well-formed message of two files, with one's samples under both their views. */
static gboolean
has_several_profiles(EmberText content)
{
  EmberCursor message = ember_cursor(content);
  EmberProtobufField field;
  guint count = 0;

  while (count < 2 && ember_protobuf_find(&message, EMBER_SAVED_FIELD_PROFILE, &field))
    count++;
  return count > 1;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  EmberProtobufField fields[EMBER_SAVED_N_FIELDS];

  if (sniff(ember_input_peek(input, HEAD_SIZE)) == EMBER_CONFIDENCE_NONE)
    return refuse(error, _("It does not begin as a .ember file does."));
  ember_input_skip(input, strlen(EMBER_SAVED_MAGIC));
  if (!check_version(ember_input_peek(input, HEAD_SIZE), error))
    return FALSE;

  EmberText content = ember_input_read_all(input);
  /* A part of the columns is no part of the samples, so nothing can be rescued. */
  if (ember_input_is_cut_short(input))
    return refuse(error, _("The file is cut short. A .ember file opens only when it is whole."));
  if (!ember_protobuf_read_fields(content, fields, EMBER_SAVED_N_FIELDS) ||
      !fields[EMBER_SAVED_FIELD_END].number)
    return refuse(error, _("The file is damaged or cut short: its end is missing."));
  if (has_several_profiles(content))
    return refuse(error, _("It is several .ember files in a row. To merge them, name each one."));

  g_autoptr(EmberProfile) profile =
      ember_tables_read(fields[EMBER_SAVED_FIELD_PROFILE].bytes, builder, error);
  EmberSaved *saved = profile ? read_saved(content, fields, builder, error) : NULL;
  if (!saved)
    return FALSE;
  ember_profile_set_saved(profile, saved);

  g_auto(GStrv) view = saved->view;
  saved->view = ember_saved_view_admit((const char *const *)view, profile,
                                       ember_input_get_cancellable(input));
  input->finished = g_steal_pointer(&profile);
  return TRUE;
}

const EmberFormat ember_format_ember = {"ember", N_("Emberscope profile"), sniff, parse, TRUE};
