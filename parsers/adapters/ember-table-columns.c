/* What a table's columns hold, and how their numbers are to be read. */
#include "parsers/adapters/ember-table-columns.h"

#include <glib/gi18n.h>

#define MOST_COLUMNS 64
#define LONGEST_QUOTE 40

/* Takes a unit, as in `time (ms)`, `time [ms]` or `time ms`, off the end of `title`. */
static const EmberUnitWord *
take_title_unit(char *title)
{
  char *space = strrchr(title, ' ');
  if (!space)
    return NULL;
  EmberText word = ember_text(space + 1);
  if (word.length > 2 && strchr("([", word.data[0]))
    word = (EmberText){word.data + 1, word.length - 2};

  const EmberUnitWord *unit = ember_unit_word_find(word);
  if (unit)
    *space = '\0';
  return unit;
}

static const EmberColumnRule *
find_rule(const EmberColumnRule *rules, const char *title)
{
  for (; rules->title; rules++) {
    if (g_ascii_strcasecmp(rules->title, title) == 0)
      return rules;
  }
  return NULL;
}

static gboolean
match_column(const char *title, const EmberColumnRule *rules, EmberColumn *column)
{
  column->rule = find_rule(rules, title);
  if (!column->rule) {
    g_autofree char *plain = g_strdelimit(g_strdup(title), "_", ' ');
    column->rule = find_rule(rules, plain);
    if (!column->rule && (column->unit = take_title_unit(plain)))
      column->rule = find_rule(rules, plain);
  }
  if (column->rule && !column->unit)
    column->unit = ember_unit_word_find(ember_text(column->rule->unit));
  return column->rule != NULL;
}

static gboolean
is_numeric(const EmberColumn *column)
{
  EmberColumnRole role = column->rule->role;
  return role != EMBER_COLUMN_NAME && role != EMBER_COLUMN_MODULE && role != EMBER_COLUMN_FILE;
}

static gboolean
is_whole(const EmberColumn *column)
{
  return column->rule->style == EMBER_FIGURES_WHOLE || column->rule->role == EMBER_COLUMN_CALLS ||
         column->rule->role == EMBER_COLUMN_LEVEL;
}

/* Returns the marks that the column's cells prove. */
static EmberMarks
survey_column(EmberColumn *column, const EmberTable *table)
{
  const EmberUnitWord *seen = NULL;
  EmberMarks proven = EMBER_MARK_NONE;
  EmberMarks grouping = EMBER_MARK_NONE;

  for (guint row = 0; row < ember_table_get_n_rows(table); row++) {
    EmberText cell = ember_table_get_cell(table, row, column->index);
    EmberNumeral numeral;
    if (!ember_numeral_scan(&cell, &numeral))
      continue;
    column->has_numbers = TRUE;
    proven |= numeral.proves;
    if (numeral.doubtful && is_whole(column))
      grouping |= numeral.doubtful;
    else
      column->places = MAX(column->places, numeral.places);

    const EmberUnitWord *unit = ember_unit_word_scan(&cell);
    if (unit && numeral.value.digits != 0) {
      column->has_mixed_units |= seen && seen->factor != unit->factor;
      seen = seen ? seen : unit;
    }
    /* A share may follow, as in "1,261 ms (12.5%)". */
    cell = ember_text_skip_blanks(cell);
    cell = ember_text_after(cell, ember_text_has_prefix(cell, "("));
    if (ember_numeral_scan(&cell, &numeral))
      proven |= numeral.proves | numeral.doubtful;
  }

  if (seen)
    column->unit = seen;
  return proven || !grouping ? proven : EMBER_MARK_BOTH & ~grouping;
}

static int
compare_rules(gconstpointer a, gconstpointer b)
{
  const EmberColumnRule *first = ((const EmberColumn *)a)->rule;
  const EmberColumnRule *second = ((const EmberColumn *)b)->rule;
  return (first > second) - (first < second);
}

GArray *
ember_table_survey(const EmberTable *table, const EmberColumnRule *rules)
{
  GArray *columns = g_array_new(FALSE, FALSE, sizeof(EmberColumn));
  EmberMarks table_marks = EMBER_MARK_NONE;

  for (guint i = 0; i < ember_table_get_n_columns(table) && columns->len < MOST_COLUMNS; i++) {
    EmberColumn column = {i};
    if (!match_column(ember_table_get_title(table, i), rules, &column))
      continue;
    if (is_numeric(&column))
      column.marks = survey_column(&column, table);
    table_marks |= column.marks;
    g_array_append_val(columns, column);
  }

  /* A spreadsheet rewrites bare numbers in its own locale but leaves "1,261 ms" alone, so a
   * column's own evidence comes first. */
  for (guint i = 0; i < columns->len; i++) {
    EmberColumn *column = &g_array_index(columns, EmberColumn, i);
    if (!column->marks)
      column->marks = table_marks;
  }
  g_array_sort(columns, compare_rules);
  return columns;
}

static char *
quote(EmberText cell)
{
  return ember_text_sanitize((EmberText){cell.data, MIN(cell.length, LONGEST_QUOTE)});
}

static EmberMarks
choose_mark(EmberColumn *column, const EmberNumeral *numeral, EmberText cell, guint64 line,
            EmberProfileBuilder *builder)
{
  if (column->marks == EMBER_MARK_POINT || column->marks == EMBER_MARK_COMMA)
    return column->marks;
  if (is_whole(column))
    return EMBER_MARK_NONE;

  gboolean is_fraction = column->rule->style == EMBER_FIGURES_MOSTLY_FRACTIONS;
  if (!column->has_warned) {
    g_autofree char *text = quote(cell);
    column->has_warned = TRUE;
    ember_profile_builder_warn(
        builder, line,
        is_fraction ? _("“%s” is ambiguous: nothing in the file shows whether its separator marks "
                        "decimals or thousands. Such numbers were read as decimals.")
                    : _("“%s” is ambiguous: nothing in the file shows whether its separator marks "
                        "decimals or thousands. Such numbers were read as thousands."),
        text);
  }
  return is_fraction ? numeral->doubtful : EMBER_MARK_NONE;
}

/* Whether `rest` may follow a number and its unit: nothing, or a share. */
static gboolean
is_sound_ending(EmberText rest)
{
  rest = ember_text_skip_blanks(rest);
  return rest.length == 0 || rest.data[0] == '(' || ember_text_find(rest, "%");
}

gint64
ember_column_read(EmberColumn *column, const EmberTable *table, guint row, guint decimals,
                  EmberProfileBuilder *builder, gint64 *step)
{
  EmberText cell = ember_text_trim(ember_table_get_cell(table, row, column->index));
  guint64 line = ember_table_get_line(table, row);
  *step = 0;
  if (cell.length == 0 || ember_text_is(cell, "-"))
    return EMBER_UNKNOWN;

  /* "< 0.1 ms" is a weight too small to print. */
  gboolean is_bound = cell.data[0] == '<';
  EmberText rest = ember_text_after(cell, is_bound);
  EmberNumeral numeral;
  if (ember_numeral_scan(&rest, &numeral)) {
    if (numeral.doubtful)
      ember_numeral_settle(&numeral, choose_mark(column, &numeral, cell, line, builder));
    const EmberUnitWord *unit = ember_unit_word_scan(&rest);
    gboolean fits =
        !unit || numeral.value.digits == 0 || (column->unit && unit->unit == column->unit->unit);
    unit = unit ? unit : column->unit;

    gint64 factor;
    gint64 value;
    if (fits && is_sound_ending(rest) &&
        !__builtin_mul_overflow(unit ? unit->factor : 1, ember_power_of_ten(decimals), &factor) &&
        ember_decimal_scale(numeral.value, factor, &value)) {
      *step = MAX(factor / ember_power_of_ten(numeral.places), 1);
      return is_bound ? 0 : value;
    }
  }

  g_autofree char *text = quote(cell);
  ember_profile_builder_warn(builder, line,
                             _("Ignored “%s”, which is not a number that can be counted."), text);
  return EMBER_UNKNOWN;
}
