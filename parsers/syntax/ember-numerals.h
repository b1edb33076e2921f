/* Numbers as any locale writes them, and the units that follow them. */
#pragma once

#include "model/base/ember-scan.h"
#include "model/profile/ember-profile.h"

/* A set of decimal marks: the evidence that a file gives of its locale. */
typedef enum {
  EMBER_MARK_NONE = 0,
  EMBER_MARK_POINT = 1 << 0,
  EMBER_MARK_COMMA = 1 << 1,
  EMBER_MARK_BOTH = EMBER_MARK_POINT | EMBER_MARK_COMMA,
} EmberMarks;

typedef struct {
  EmberDecimal value;
  guint places;      /* decimals as written, trailing zeros included */
  EmberMarks proves; /* the decimal mark that this spelling allows alone */
  /* The mark in `1,234` or `1.234`, which may also group thousands. Until the numeral is settled,
   * `value` takes it as the decimal mark. */
  EmberMarks doubtful;
} EmberNumeral;

/* Takes a number, and blanks before it, off the start of `text`. Thousands may be grouped by
 * points, commas, apostrophes or spaces. FALSE if there is none or it is too large. */
gboolean ember_numeral_scan(EmberText *text, EmberNumeral *numeral);
/* Removes the doubt, given the locale's decimal mark; EMBER_MARK_NONE for a whole number. */
void ember_numeral_settle(EmberNumeral *numeral, EmberMarks decimal_mark);

typedef struct {
  const char *word;
  EmberUnit unit;
  gint64 factor;     /* to nanoseconds, bytes or ones */
  const char *label; /* for EmberMetric.label */
} EmberUnitWord;

/* NULL if `word` is no unit that we know. */
const EmberUnitWord *ember_unit_word_find(EmberText word);
/* Takes a unit, and blanks before it, off the start of `text`. NULL if there is none. */
const EmberUnitWord *ember_unit_word_scan(EmberText *text);

/* The text after its leading blanks, no-break spaces included. */
EmberText ember_text_skip_blanks(EmberText text);
