/* Reads the tables out of the page's script. */
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/formats/python/ember-memray.h"
#include "parsers/formats/python/ember-page-data.h"
#include "parsers/syntax/ember-entities.h"
#include "parsers/syntax/ember-json.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEAD_SIZE (256 * 1024)
#define DATA_MARK "const packed_data = "

static GArray *
new_numbers(void)
{
  return g_array_new(FALSE, FALSE, sizeof(gint64));
}

void
ember_memray_page_clear(MemrayPage *self)
{
  for (guint i = 0; i < MEMRAY_N_COLUMNS; i++)
    g_array_unref(self->columns[i]);
  g_array_unref(self->children);
  g_array_unref(self->children_ends);
  g_ptr_array_unref(self->strings);
  g_array_unref(self->intervals);
  g_array_unref(self->records);
  g_array_unref(self->marks);
}

/* The text from `mark` to the next tag. */
static EmberText
find_fact(EmberText head, const char *mark)
{
  const char *start = ember_text_find(head, mark);
  EmberText rest = ember_text_after(head, start ? start - head.data + strlen(mark) : head.length);
  const char *end = ember_text_find(rest, "<");

  return end ? ember_text_between(rest.data, end) : (EmberText){0};
}

/* "2.9 MiB", "3.0 MB" or "512 Bytes". */
static void
read_peak(MemrayPage *self, EmberText fact)
{
  static const char prefixes[] = "BKMGT";
  EmberText digits = ember_dump_span(&fact, EMBER_DIGITS ".");
  EmberText unit = ember_text_trim(fact);
  const char *prefix =
      unit.length && unit.data[0] ? strchr(prefixes, g_ascii_toupper(unit.data[0])) : NULL;
  g_autofree char *number = g_strndup(digits.data, digits.length);

  if (!prefix || digits.length == 0)
    return;
  double scale = pow(ember_text_has_suffix(unit, "iB") ? 1024 : 1000, (double)(prefix - prefixes));
  self->peak = g_ascii_strtod(number, NULL) * scale;
  self->peak_step = scale / 10;
}

static void
read_head(MemrayPage *self, EmberInput *input, EmberProfileBuilder *builder)
{
  EmberText head = ember_input_peek(input, HEAD_SIZE);
  g_autoptr(GString) command = g_string_new(NULL);

  head.length = MIN(head.length, HEAD_SIZE);
  self->shows_leaks = ember_text_find(find_fact(head, "<title>"), "leaks") != NULL;
  EmberText peak = find_fact(head, "Peak memory usage: ");
  read_peak(self, peak);
  if (peak.length && (self->peak_step == 0 || self->peak > (double)G_MAXINT64))
    ember_profile_builder_warn(builder, 0, _("The peak that the page states cannot be read."));
  ember_entities_append(command, find_fact(head, "Command line: <code>"));

  /* Under `memray run`, the program stands somewhere among memray's own arguments. */
  g_autofree char *program = ember_redact_command(ember_text(command->str));
  if (!g_str_equal(program, "memray") && !g_str_equal(program, "__main__.py"))
    ember_profile_builder_set_title(builder, ember_text(program));
}

/* An array of arrays of `size` bytes of numbers. Those of another size are dropped. */
static void
read_runs(EmberJson *json, GArray *numbers, gsize size, EmberProfileBuilder *builder)
{
  if (!ember_json_enter_array(json))
    return;
  while (ember_json_next_element(json)) {
    guint before = numbers->len;

    ember_json_read_scaled_array(json, 0, numbers, builder);
    if (numbers->len == before + size / sizeof(gint64) && !ember_json_has_stopped(json))
      continue;
    g_array_set_size(numbers, before);
    if (!ember_json_has_stopped(json))
      ember_profile_builder_warn(builder, ember_json_get_line(json),
                                 _("Skipped a record with the wrong number of fields."));
  }
}

static void
read_children(MemrayPage *self, EmberJson *json, EmberProfileBuilder *builder)
{
  if (!ember_json_enter_array(json))
    return;
  while (ember_json_next_element(json)) {
    ember_json_read_scaled_array(json, 0, self->children, builder);
    ember_profile_builder_charge(builder, 2 * sizeof(guint));
    g_array_append_val(self->children_ends, self->children->len);
  }
}

static void
read_nodes(MemrayPage *self, EmberJson *json, EmberProfileBuilder *builder)
{
  static const char *const names[MEMRAY_N_COLUMNS] = {"function",  "filename", "lineno",
                                                      "thread_id", "value",    "n_allocations"};
  EmberText key;

  if (!ember_json_enter_object(json))
    return;
  while (ember_json_next_key(json, &key)) {
    guint column = 0;

    while (column < MEMRAY_N_COLUMNS && !ember_text_is(key, names[column]))
      column++;
    if (column < MEMRAY_N_COLUMNS)
      ember_json_read_scaled_array(json, 0, self->columns[column], builder);
    else if (ember_text_is(key, "children"))
      read_children(self, json, builder);
    else
      ember_json_skip(json);
  }
}

static void
read_strings(MemrayPage *self, EmberJson *json, EmberProfileBuilder *builder)
{
  if (!ember_json_enter_array(json))
    return;
  while (ember_json_next_element(json)) {
    char *string = NULL;

    if (ember_json_read_dup(json, &string, builder))
      string[ember_entities_decode(string, strlen(string))] = '\0';
    ember_profile_builder_charge(builder, 2 * sizeof string);
    g_ptr_array_add(self->strings, string);
  }
}

static gboolean
has_members(EmberJson *json)
{
  gboolean has_any = FALSE;
  EmberText key;

  if (ember_json_enter_object(json))
    for (; ember_json_next_key(json, &key); has_any = TRUE)
      ember_json_skip(json);
  return has_any;
}

static gboolean
read_data(MemrayPage *self, EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJson) json = ember_json_new(input);
  EmberText key;

  if (!ember_json_enter_object(json))
    return ember_json_lacks(json, "nodes", error);
  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "nodes"))
      read_nodes(self, json, builder);
    else if (ember_text_is(key, "strings"))
      read_strings(self, json, builder);
    else if (ember_text_is(key, "intervals"))
      read_runs(json, self->intervals, sizeof(MemrayInterval), builder);
    else if (ember_text_is(key, "high_water_mark_by_snapshot"))
      ember_json_read_scaled_array(json, 0, self->marks, builder);
    else if (ember_text_is(key, "inverted_no_imports_nodes")) /* tells even if the page is cut */
      self->is_inverted = has_members(json);
    else
      ember_json_skip(json);
  }
  ember_json_warn_of_numbers(json, builder);
  /* The names come last, so no part of the data makes sense by itself. */
  return ember_json_check(json, error);
}

/* The constants that follow the data, one to a line. FALSE if the page ends among them. */
static gboolean
read_constants(MemrayPage *self, EmberInput *input, EmberProfileBuilder *builder)
{
  for (;;) {
    ember_page_data_end_line(input);

    EmberText line = ember_input_peek(input, 256);
    const char *start = line.data;
    ember_dump_span(&line, " \t");
    if (line.length == 0 || ember_text_has_prefix(line, "</script>"))
      return line.length > 0;
    self->splits_threads |= ember_text_has_prefix(line, "const merge_threads = false");
    self->is_inverted |= ember_text_has_prefix(line, "const inverted = true");
    if (ember_dump_skip(&line, "const memory_records = ")) {
      ember_input_skip(input, line.data - start);

      g_autoptr(EmberJson) json = ember_json_new(input);
      read_runs(json, self->records, sizeof(MemrayRecord), builder);
      if (ember_json_has_stopped(json))
        return FALSE;
    }
  }
}

gboolean
ember_memray_page_read(MemrayPage *self, EmberInput *input, EmberProfileBuilder *builder,
                       GError **error)
{
  for (guint i = 0; i < MEMRAY_N_COLUMNS; i++)
    self->columns[i] = new_numbers();
  self->children = new_numbers();
  self->children_ends = g_array_new(FALSE, FALSE, sizeof(guint));
  self->strings = g_ptr_array_new_with_free_func(g_free);
  self->intervals = new_numbers();
  self->records = new_numbers();
  self->marks = new_numbers();

  read_head(self, input, builder);
  if (!ember_page_data_seek(input, DATA_MARK)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("The page is cut short, or from a version of memray that is not read. "
                          "Make it again with a recent “memray flamegraph”."));
    return FALSE;
  }
  if (!read_data(self, input, builder, error))
    return FALSE;
  if (!read_constants(self, input, builder)) {
    ember_profile_builder_set_cut_short(builder);
    ember_profile_builder_warn(builder, 0,
                               _("The file is cut short; it was read as far as it is sound."));
  }
  return TRUE;
}
