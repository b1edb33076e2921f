#include "app/options/ember-command-line.h"

#include "app/options/ember-export-fields.h"
#include "app/options/ember-load-fields.h"
#include "model/base/ember-text.h"

#define PLAIN_LETTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.,:/@%"

static void
add_word(GString *line, const char *word)
{
  g_autofree char *clean = ember_text_sanitize(ember_text(word));
  gboolean is_plain = *clean && !clean[strspn(clean, PLAIN_LETTERS)];
  g_autofree char *quoted = is_plain ? NULL : g_shell_quote(clean);
  g_string_append_printf(line, " %s", is_plain ? clean : quoted);
}

static void
add_fields(GString *line, const EmberField *fields, guint groups, gconstpointer owner,
           gconstpointer usual)
{
  g_autoptr(GPtrArray) options = ember_fields_list(fields, groups, owner, usual);
  for (guint i = 0; i < options->len; i++) {
    g_auto(GStrv) words = g_strsplit(options->pdata[i], "=", 2);
    for (GStrv word = words; *word; word++)
      add_word(line, *word);
  }
}

static GString *
start_line(const char *command, const EmberSource *source)
{
  GString *line = g_string_new(command);
  g_autoptr(GPtrArray) arguments = ember_source_list_arguments(source);
  EmberSourceOptions usual = ember_source_options_default();
  for (guint i = 0; i < arguments->len; i++)
    add_word(line, arguments->pdata[i]);
  if (arguments->len == 0)
    add_word(line, "-");
  add_fields(line, ember_load_fields, EMBER_FIELD_ALL, &source->options, &usual);
  return line;
}

char *
ember_command_line_for_export(const EmberSource *source, const EmberExportOptions *options,
                              gboolean compares)
{
  const EmberExportFormatInfo *info = ember_export_format_get_info(options->format);
  g_autoptr(EmberExportOptions) usual = ember_export_options_new();
  g_autofree char *output = options->output ? g_strdup(options->output)
                                            : g_strconcat("flamegraph", info->endings[0], NULL);
  GString *line = start_line(compares ? "emberscope diff" : "emberscope export", source);
  guint groups = EMBER_STATE_QUERY | EMBER_STATE_VIEW | EMBER_STATE_LOOK |
                 (compares ? EMBER_STATE_BASELINE | EMBER_STATE_COMPARISON : 0);
  EmberExportFormat implied;

  add_fields(line, ember_view_state_fields, groups, &options->state, &usual->state);
  if (info->is_picture)
    add_fields(line, ember_export_fields, EMBER_EXPORT_FIELDS_PICTURE | EMBER_EXPORT_FIELDS_CLASSIC,
               options, usual);
  if (!ember_export_format_for_name(output, &implied) || implied != options->format)
    g_string_append_printf(line, " --to %s", info->id);
  g_string_append(line, " -o");
  add_word(line, output);
  return g_string_free(line, FALSE);
}

char *
ember_command_line_for_window(const EmberSource *source, const EmberViewState *state)
{
  GString *line =
      start_line(source->files->len > 1 ? "emberscope --merge-files" : "emberscope", source);
  g_auto(EmberViewState) usual = {0};

  ember_view_state_init(&usual);
  usual.style.compact = TRUE;
  usual.style.colors = EMBER_COLORS_AUTO;
  /* The window's default order is the user's own, so it is always named. */
  usual.query->order =
      state->query->order == EMBER_ORDER_NAME ? EMBER_ORDER_FILE : EMBER_ORDER_NAME;
  /* Notes are no part of a view, and may be private. */
  add_fields(line, ember_view_state_fields, EMBER_FIELD_ALL & ~EMBER_STATE_NOTES, state, &usual);
  return g_string_free(line, FALSE);
}
