/* No number that cannot be counted changes a total without a word. Each number of each text input
 * is replaced in turn. */
#include "tests/robust/ember-test-inputs.h"

#define DIGITS "0123456789"

static gboolean
have_same_totals(const EmberProfile *a, const EmberProfile *b)
{
  for (guint i = 0; i < a->n_metrics; i++) {
    guint match = ember_profile_find_metric(b, a->metrics[i].name);
    if (match == EMBER_NONE ? a->metrics[i].total != 0
                            : b->metrics[match].total != a->metrics[i].total)
      return FALSE;
  }
  return TRUE;
}

static void
try_number(const EmberTestInput *input, const EmberProfile *clean, EmberText old,
           const char *number)
{
  g_autoptr(GString) text = g_string_new_len(input->content.data, (gssize)input->content.length);
  gssize at = old.data - input->content.data;
  g_string_insert(g_string_erase(text, at, (gssize)old.length), at, number);

  EmberLoadOptions options = {.format = input->format, .n_threads = 1};
  g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text(text->str), &options, NULL);
  if (!profile || profile->warnings->len > clean->warnings->len ||
      profile->notes->len > clean->notes->len || have_same_totals(clean, profile))
    return;
  g_test_message("Unreported: %.60s", g_strdelimit(text->str + MAX(at - 30, 0), "\n", ' '));
  g_test_fail();
}

/* Not an id, nor digits in a name ("l1d", "10ns", "period=200") or after a decimal comma. */
static gboolean
stands_alone(EmberText content, EmberText digits)
{
  gboolean is_json = content.data[0] == '{' || content.data[0] == '[';
  const char *at = digits.data;
  if (g_ascii_isalpha(at[digits.length]) ||
      ember_text_has_suffix(ember_text_between(content.data, at), "id\":"))
    return FALSE;
  if (at - content.data < 2)
    return TRUE;
  return !g_ascii_isalpha(at[-1]) && at[-1] != '=' &&
         (is_json || at[-1] != ',' || !g_ascii_isdigit(at[-2]));
}

static void
test_input(const EmberTestInput *input)
{
  /* To DTrace's reader, a word in a count's place is one more frame. */
  gboolean tells_nan = !g_str_equal(input->format, "dtrace");
  g_autoptr(EmberProfile) clean = ember_test_load(input->format, input->content);
  const char *at = input->content.data;
  while (*(at += strcspn(at, DIGITS))) {
    EmberText old = {at, strspn(at, DIGITS ".")};
    at += old.length;
    if (!stands_alone(input->content, old))
      continue;
    try_number(input, clean, old, "18446744073709551617000000");
    if (tells_nan)
      try_number(input, clean, old, "NaN");
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_for_inputs("/numbers", TRUE, test_input);
  return g_test_run();
}
