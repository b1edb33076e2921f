/* The text that flame graphs give each frame. It is read from its end, since names hold anything.
 */
#include "parsers/formats/flamegraph/ember-frame-label.h"

#include "parsers/syntax/ember-numerals.h"

/* The figures fit in this much of a label's end. */
#define LONGEST_FIGURES 512

static const char *
find_last(EmberText text, const char *pair)
{
  for (gsize i = text.length; i >= 2; i--) {
    if (text.data[i - 2] == pair[0] && text.data[i - 1] == pair[1])
      return text.data + i - 2;
  }
  return NULL;
}

/* Reads "12.5%" or "12.5%; +1.2%". The decimal mark, if there is one, is the label's too. */
static gboolean
read_shares(EmberText text, EmberFrameLabel *label, EmberMarks *decimal_mark)
{
  EmberNumeral percent;
  if (!ember_numeral_scan(&text, &percent) || !ember_text_has_prefix(text, "%"))
    return FALSE;
  label->percent = percent.value;
  label->is_differential = ember_text_has_prefix(text, "%;");
  *decimal_mark = percent.proves == EMBER_MARK_COMMA ? EMBER_MARK_COMMA : EMBER_MARK_POINT;
  return text.length == 1 || label->is_differential;
}

static gboolean
read_count(EmberText text, EmberMarks decimal_mark, EmberFrameLabel *label)
{
  EmberNumeral count;
  if (ember_text_has_prefix(text, " ") || !ember_numeral_scan(&text, &count) ||
      (text.length > 0 && text.data[0] != ' '))
    return FALSE;
  ember_numeral_settle(&count, decimal_mark);
  label->count = count.value;
  label->unit = ember_text_trim(text);
  return TRUE;
}

gboolean
ember_frame_label_parse(EmberText text, EmberFrameLabel *label)
{
  while (text.length > 0 && g_ascii_isspace(text.data[text.length - 1]))
    text.length--;
  if (!ember_text_has_suffix(text, "%)"))
    return FALSE;

  const char *end = text.data + text.length - 1;
  const char *start = text.data + text.length - MIN(text.length, LONGEST_FIGURES);
  const char *comma = find_last(ember_text_between(start, end), ", ");
  EmberMarks decimal_mark;
  if (!comma || !read_shares(ember_text_between(comma + 2, end), label, &decimal_mark))
    return FALSE;

  for (const char *open = comma; open-- > start;) {
    if (*open != '(' || (open > text.data && open[-1] != ' ') ||
        !read_count(ember_text_between(open + 1, comma), decimal_mark, label))
      continue;
    label->name = ember_text_between(text.data, open > text.data ? open - 1 : open);

    /* An early differential graph has "(-2 sample weight, 2 samples, 0.65%)". */
    const char *second = find_last(label->unit, ", ");
    if (second && ember_text_find(label->unit, "weight, ") &&
        read_count(ember_text_between(second + 2, comma), decimal_mark, label))
      label->is_differential = TRUE;
    return TRUE;
  }
  return FALSE;
}

gboolean
ember_frame_label_is_root(const EmberFrameLabel *label)
{
  EmberText name = ember_text_trim(label->name);
  gint64 hundredths;
  return (ember_text_is(name, "all") || ember_text_is(name, "all samples")) &&
         ember_decimal_scale(label->percent, 100, &hundredths) && hundredths == 10000;
}

static guint
add_metric(EmberProfileBuilder *builder, EmberText unit, gint64 *factor)
{
  const EmberUnitWord *known = ember_unit_word_find(unit.length ? unit : ember_text("samples"));
  /* The word is free text, in which "m" or "KB" need not mean what they do in a table. */
  gboolean is_time = known && known->unit == EMBER_UNIT_NANOSECONDS && known->label[0];
  *factor = is_time ? known->factor : 1;

  if (is_time)
    return ember_profile_builder_metric(builder, "time", known->unit, known->label);
  if (known && known->factor == 1 && known->unit != EMBER_UNIT_COUNT)
    return ember_profile_builder_metric(builder, ember_unit_to_string(known->unit), known->unit,
                                        NULL);

  g_autofree char *word = ember_text_sanitize(unit);
  return ember_profile_builder_metric(builder, word, EMBER_UNIT_COUNT, word);
}

gboolean
ember_frame_label_get_weight(const EmberFrameLabel *label, gint64 factor, EmberDecimal *weight)
{
  *weight = factor > 1 ? (EmberDecimal){0} : label->count;
  return factor <= 1 || ember_decimal_scale(label->count, factor, &weight->digits);
}

guint
ember_frame_label_add_metric(EmberProfileBuilder *builder, EmberText unit, gint64 *factor)
{
  guint metric = add_metric(builder, unit, factor);
  ember_profile_builder_set_measure(builder, metric, EMBER_MEASURE_UNSTATED);
  return metric;
}
