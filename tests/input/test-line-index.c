/* The index of lines agrees with taking them one by one. */
#include "parsers/io/ember-input.h"
#include "parsers/io/ember-line-index.h"

static void
assert_indexed(EmberLineIndex *index, EmberText text)
{
  gsize n_lines = 0;

  ember_line_index_fill(index, text);
  g_assert_true(ember_text_equal(ember_line_index_span(index, 0, index->n_lines), text));
  for (EmberText line; ember_text_next_line(&text, &line); n_lines++) {
    g_assert_cmpuint(n_lines, <, index->n_lines);
    g_assert_true(ember_line_index_get(index, n_lines).data == line.data);
    g_assert_cmpuint(ember_line_index_get(index, n_lines).length, ==, line.length);
  }
  g_assert_cmpuint(n_lines, ==, index->n_lines);
}

static void
test_short_texts(void)
{
  static const char *const texts[] = {NULL, "", "\n", "a", "a\n", "\n\na \t\n b"};
  EmberLineIndex index = {0};

  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    assert_indexed(&index, ember_text(texts[i]));
  ember_line_index_clear(&index);
}

/* From nothing but line ends to hardly any, at lengths on both sides of a whole number of blocks.
 */
static void
test_long_texts(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int spacing = 1; spacing < 20000; spacing *= 3) {
    EmberLineIndex index = {0};

    for (gsize length = 8190; length <= 8194; length++) {
      g_autofree char *text = g_malloc(length);

      for (gsize i = 0; i < length; i++)
        text[i] = g_rand_int_range(random, 0, spacing) ? "x \x8a"[i % 3] : '\n';
      assert_indexed(&index, (EmberText){text, length});
    }
    ember_line_index_clear(&index);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/line-index/short-texts", test_short_texts);
  g_test_add_func("/line-index/long-texts", test_long_texts);
  return g_test_run();
}
