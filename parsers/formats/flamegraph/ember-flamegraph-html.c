/* async-profiler's flame graph page, 1.8 to 4.x. Its script draws one frame per line, in preorder.
 * The lines are read as data; nothing is run. */
#include "parsers/adapters/ember-tree-rows.h"
#include "parsers/ember-format.h"
#include "parsers/formats/flamegraph/ember-frame-label.h"
#include "parsers/formats/flamegraph/ember-picture.h"
#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-entities.h"
#include "parsers/syntax/ember-markup.h"

#include <glib/gi18n.h>

#define TYPE_BITS 3
#define N_TYPES (1 << TYPE_BITS)
#define MOST_NUMBERS 4

typedef struct {
  EmberProfileBuilder *builder;
  EmberTreeRows *tree;
  guint64 line;
  GString *string;

  EmberKind kinds[N_TYPES];
  guint n_colours;
  GPtrArray *pool; /* of names; from 3.0 */
  gboolean is_in_pool;

  gint64 level; /* of the previous call */
  gint64 width;
  gint64 deepest; /* the level that the next frame may have at most */
  gint64 factor;  /* from the page's unit to the metric's; 0 until there is a metric */
  gboolean knows_unit;
  gboolean has_frames;
  gboolean knows_direction;
  gboolean is_complete;
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  gboolean has_canvas = ember_markup_sniff(head, "<canvas id='canvas'") ||
                        ember_markup_sniff(head, "<canvas id=\"canvas\"");
  return has_canvas && ember_text_find(head, "function f(") ? EMBER_CONFIDENCE_CERTAIN
                                                            : EMBER_CONFIDENCE_NONE;
}

/* Unescapes the quoted string that starts `text` into the reader's buffer. */
static gboolean
read_string(Reader *reader, EmberText text)
{
  g_string_truncate(reader->string, 0);
  for (gsize i = 1; i < text.length; i++) {
    /* Early versions escape quotes but not backslashes. */
    if (text.data[i] == '\\' && i + 1 < text.length &&
        (text.data[i + 1] == '\'' || text.data[i + 1] == '\\'))
      i++;
    else if (text.data[i] == '\'')
      return TRUE;
    g_string_append_c(reader->string, text.data[i]);
  }
  return FALSE;
}

/* Types have been renumbered, but have kept their colours. */
static void
read_colour(Reader *reader, EmberText line)
{
  static const char *const COLOURS[] = {"[0xb2e1b2", "[0x50e150", "[0x50",    "[0xe15a5a",
                                        "[0xc8c83c", "[0xe17d00", "[0xcce880"};
  if (reader->n_colours == N_TYPES)
    return;
  for (guint type = 0; type < G_N_ELEMENTS(COLOURS); type++) {
    if (ember_text_has_prefix(line, COLOURS[type])) {
      reader->kinds[reader->n_colours] = ember_picture_kind_of_type(type);
      break;
    }
  }
  reader->n_colours++;
}

/* After the first, an entry starts with how much of the previous one it repeats. Only ASCII is ever
 * repeated, so that is a count of bytes. */
static void
read_pool_entry(Reader *reader, EmberText line)
{
  GString *name = reader->string;
  gboolean is_sound = read_string(reader, line);
  if (is_sound && reader->pool->len > 0) {
    const char *previous = g_ptr_array_index(reader->pool, reader->pool->len - 1);
    gsize shared = (guchar)name->str[0] - (gsize)' ';
    is_sound = shared <= G_MAXINT8 && strnlen(previous, shared) == shared;
    if (is_sound)
      g_string_prepend_len(g_string_erase(name, 0, 1), previous, shared);
  }
  if (!is_sound)
    ember_profile_builder_warn(reader->builder, reader->line, _("A frame’s name is damaged."));
  ember_profile_builder_charge(reader->builder, name->len + 4 * sizeof(char *));
  g_ptr_array_add(reader->pool, g_strdup(name->str));
}

typedef struct {
  gint64 numbers[MOST_NUMBERS];
  guint n_numbers;
  gboolean has_name; /* in the reader's buffer */
} Arguments;

/* Any numbers past the first four, or past a name, only divide the width among tiers. */
static gboolean
read_arguments(Reader *reader, EmberText text, Arguments *arguments)
{
  *arguments = (Arguments){0};
  while (!ember_text_has_prefix(text = ember_text_trim(text), "'")) {
    gsize length = 0;
    while (length < text.length && text.data[length] != ',' && text.data[length] != ')')
      length++;
    gint64 number;
    if (length == text.length || !ember_text_to_int64((EmberText){text.data, length}, &number))
      return FALSE;
    if (arguments->n_numbers < MOST_NUMBERS)
      arguments->numbers[arguments->n_numbers++] = number;
    if (text.data[length] == ')')
      return TRUE;
    text = ember_text_after(text, length + 1);
  }
  arguments->has_name = TRUE;
  return read_string(reader, text);
}

/* The first call decides. */
static void
add_metric(Reader *reader, EmberText unit)
{
  if (reader->factor == 0)
    ember_tree_rows_add_metric(
        reader->tree, ember_frame_label_add_metric(reader->builder, unit, &reader->factor), 0);
}

static void
read_unit(Reader *reader, EmberText text)
{
  if (reader->factor == 0 && read_string(reader, text) && reader->string->len > 0) {
    reader->knows_unit = TRUE;
    add_metric(reader, ember_text(reader->string->str));
  }
}

static gboolean
add_frame(Reader *reader, EmberText name, gint64 type)
{
  gint64 total;

  add_metric(reader, ember_text("samples"));
  if (reader->level < 0 || reader->level > reader->deepest || reader->width < 0 ||
      __builtin_mul_overflow(reader->width, reader->factor, &total))
    return FALSE;

  EmberTreeRow row = {reader->level == 0 ? EMBER_ROW_SUM : EMBER_ROW_FUNCTION,
                      .line = reader->line};
  if (row.role == EMBER_ROW_FUNCTION) {
    EmberKind kind = type >= 0 && type < N_TYPES ? reader->kinds[type] : EMBER_KIND_UNKNOWN;
    row.frame = ember_picture_restate_kind(
        reader->builder, ember_profile_builder_named_frame(reader->builder, name), kind);
  }
  guint added = ember_tree_rows_add_at_depth(reader->tree, reader->level, &row);
  ember_tree_rows_get_weight(reader->tree, added, 0)->total = total;
  reader->deepest = reader->level + 1;
  reader->has_frames = TRUE;
  return TRUE;
}

/* f(level,left,width,type,'name') or, with a pool, f(key,level,left,width), u(key,width) a level up
 * and n(key,width) on the same level. */
static gboolean
read_call(Reader *reader, EmberText line)
{
  char function = line.data[0];
  Arguments arguments;
  if (!read_arguments(reader, ember_text_after(line, strlen("f(")), &arguments))
    return FALSE;
  const gint64 *numbers = arguments.numbers;

  if (arguments.has_name) {
    reader->level = numbers[0];
    reader->width = numbers[2];
    return arguments.n_numbers == MOST_NUMBERS &&
           add_frame(reader, (EmberText){reader->string->str, reader->string->len}, numbers[3]);
  }

  guint width_at = function == 'f' ? 3 : 1;
  if (arguments.n_numbers < width_at)
    return FALSE;
  if (function == 'f')
    reader->level = numbers[1];
  else if (function == 'u' && reader->level < G_MAXINT64)
    reader->level++;
  if (numbers[width_at] != 0)
    reader->width = numbers[width_at];

  guint64 name = (guint64)numbers[0] >> TYPE_BITS;
  return name < reader->pool->len &&
         add_frame(reader, ember_text(g_ptr_array_index(reader->pool, name)), numbers[0] % N_TYPES);
}

static gboolean
is_call(EmberText line)
{
  return line.length > 2 && line.data[1] == '(' && g_ascii_isdigit(line.data[2]) &&
         (line.data[0] == 'f' || line.data[0] == 'u' || line.data[0] == 'n');
}

static void
read_heading(Reader *reader, EmberText line)
{
  const char *start = ember_text_find(line, ">");
  const char *end = ember_text_find(line, "</h1>");
  if (!start || !end || start > end)
    return;
  ember_entities_append(g_string_truncate(reader->string, 0), ember_text_between(start + 1, end));
  ember_profile_builder_set_title(reader->builder, ember_text(reader->string->str));
}

static void
read_line(Reader *reader, EmberText line)
{
  if (is_call(line)) {
    if (!read_call(reader, line)) {
      ember_profile_builder_warn(reader->builder, reader->line,
                                 _("Skipped a frame that is damaged or has no caller."));
      reader->deepest = CLAMP(reader->level, 1, MAX(reader->deepest, 1));
    }
  } else if (reader->is_in_pool) {
    reader->is_in_pool = !ember_text_has_prefix(line, "]");
    if (ember_text_has_prefix(line, "'"))
      read_pool_entry(reader, line);
  } else if (ember_text_has_prefix(line, "const cpool = [")) {
    reader->is_in_pool = TRUE;
  } else if (ember_text_has_prefix(line, "const units = '")) {
    read_unit(reader, ember_text_after(line, strlen("const units = ")));
  } else if (ember_text_has_prefix(line, "[0x")) {
    read_colour(reader, line);
  } else if (ember_text_has_prefix(line, "<h1")) {
    read_heading(reader, line);
  } else if (ember_text_has_prefix(line, "d=")) {
    ember_picture_note_differential(reader->builder);
  } else if (ember_text_has_prefix(line, "var reverse = ") ||
             ember_text_has_prefix(line, "let reverse = ")) {
    reader->knows_direction = TRUE;
    if (ember_text_find(line, "true"))
      ember_tree_rows_set_reversed(reader->tree);
  } else if (ember_text_find(line, "</script>")) {
    reader->is_complete = reader->has_frames;
  }
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberTreeRows) tree = ember_tree_rows_new(builder);
  g_autoptr(GString) string = g_string_new(NULL);
  g_autoptr(GPtrArray) pool = g_ptr_array_new_with_free_func(g_free);
  Reader reader = {builder, tree, .string = string, .pool = pool};
  for (guint type = 0; type < N_TYPES; type++)
    reader.kinds[type] = ember_picture_kind_of_type(type);

  for (EmberText line; ember_input_next_line(input, &line);) {
    reader.line = ember_input_get_line_number(input);
    read_line(&reader, ember_text_trim(line));
  }

  if (!reader.has_frames)
    return ember_picture_refuse_empty(error);
  if (!reader.is_complete)
    ember_warn_cut_short(builder, reader.line);
  if (!reader.knows_direction)
    ember_profile_builder_set_may_be_reversed(builder);
  ember_picture_note_dropped_frames(builder);
  if (!reader.knows_unit)
    ember_profile_builder_note(builder,
                               _("The page does not record its unit. Its counts are samples "
                                 "unless it was made with the “total” option."));
  return ember_tree_rows_finish(tree, error);
}

const EmberFormat ember_format_flamegraph_html = {
    .id = "flamegraph-html",
    .name = N_("async-profiler flame graph page"),
    .sniff = sniff,
    .parse = parse,
};
