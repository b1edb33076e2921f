/* Numbers as locales write them. */
#include "parsers/syntax/ember-numerals.h"

static void
test_spellings(void)
{
  static const struct {
    const char *text;
    gint64 thousandths;
    EmberMarks proves;
    EmberMarks doubtful;
    const char *rest;
  } CASES[] = {
      {"12", 12000, 0, 0, ""},
      {" -3,5 ms", -3500, EMBER_MARK_COMMA, 0, " ms"},
      {"1,234", 1234, 0, EMBER_MARK_COMMA, ""},
      {"0.250", 250, EMBER_MARK_POINT, 0, ""},
      {"1234.567", 1234567, EMBER_MARK_POINT, 0, ""},
      {"1.234.567", 1234567000, EMBER_MARK_COMMA, 0, ""},
      {"1.234,5", 1234500, EMBER_MARK_COMMA, 0, ""},
      {"12,34,567", 1234567000, EMBER_MARK_POINT, 0, ""},
      {"1'234.5", 1234500, EMBER_MARK_POINT, 0, ""},
      {"1\u202f234,500", 1234500, EMBER_MARK_COMMA, 0, ""},
      {"1\u00a0"
       "234",
       1234000, 0, 0, ""},
      {"\u0661\u0662\u066b\u0665", 12500, EMBER_MARK_POINT, 0, ""},
      {"1,250E+03", 1250000, EMBER_MARK_COMMA, 0, ""},
      {"12 100.0%", 12000, 0, 0, " 100.0%"},
      {"7 events", 7000, 0, 0, " events"},
  };
  for (guint i = 0; i < G_N_ELEMENTS(CASES); i++) {
    EmberText text = ember_text(CASES[i].text);
    EmberNumeral numeral;
    gint64 thousandths;
    g_test_message("%u", i);
    g_assert_true(ember_numeral_scan(&text, &numeral));
    g_assert_true(ember_decimal_scale(numeral.value, 1000, &thousandths));
    g_assert_cmpint(thousandths, ==, CASES[i].thousandths);
    g_assert_cmpint(numeral.proves, ==, CASES[i].proves);
    g_assert_cmpint(numeral.doubtful, ==, CASES[i].doubtful);
    g_assert_true(ember_text_is(text, CASES[i].rest));
  }
}

static void
test_refusals(void)
{
  static const char *const TEXTS[] = {"",
                                      "-",
                                      "NaN",
                                      "1.2.3",
                                      "1,234.5,6",
                                      "1,234,56",
                                      "99999999999999999999",
                                      "1111111111111111111111111111111111111111111111111111111"};
  for (guint i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
    EmberText text = ember_text(TEXTS[i]);
    EmberNumeral numeral;
    g_assert_false(ember_numeral_scan(&text, &numeral));
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/numerals/spellings", test_spellings);
  g_test_add_func("/numerals/refusals", test_refusals);
  return g_test_run();
}
