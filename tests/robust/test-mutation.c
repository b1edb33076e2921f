/* Every test input, cut short and damaged, goes the same way as the fuzzer's inputs. The damage
 * follows from the content alone, so a failure repeats. `-m thorough` tries a hundred times more.
 */
#include "tests/robust/ember-exercise.h"
#include "tests/robust/ember-test-inputs.h"
#include "tests/support/ember-test-archive.h"

#define N_CUTS 40
#define N_MUTATIONS 80

static gint32
pick(GRand *rand, gsize count)
{
  return count ? g_rand_int_range(rand, 0, (gint32)count) : 0;
}

static void
change_byte(GString *text, gssize at, GRand *rand)
{
  static const char bytes[] = "\0\n\t \"'<>&;,:()[]{}\\-.09\x1b\x7f\x80\xff";
  text->str[at] = bytes[pick(rand, sizeof bytes - 1)];
}

static void
flip_bit(GString *text, gssize at, GRand *rand)
{
  text->str[at] = (char)(text->str[at] ^ 1 << pick(rand, 8));
}

static void
remove_run(GString *text, gssize at, GRand *rand)
{
  g_string_erase(text, at, pick(rand, MIN(text->len - at, 64)));
}

static void
copy_run(GString *text, gssize at, GRand *rand)
{
  gssize length = pick(rand, MIN(text->len - at, 256));
  g_string_insert_len(text, pick(rand, text->len), text->str + at, length);
}

/* Blind changes to bytes seldom make a number that is both well formed and extreme. */
static void
change_number(GString *text, gssize at, GRand *rand)
{
  static const char *const numbers[] = {
      "0",
      "1",
      "-1",
      "2147483648",
      "4294967295",
      "2305843009213693951",
      "9223372036854775807",
      "-9223372036854775808",
      "18446744073709551615",
      "1e308",
      "0.000000001",
      "NaN",
  };
  at += (gssize)strcspn(text->str + at, "0123456789");
  g_string_erase(text, at, (gssize)strspn(text->str + at, "0123456789"));
  g_string_insert(text, at, numbers[pick(rand, G_N_ELEMENTS(numbers))]);
}

static void
mutate(GString *text, GRand *rand)
{
  static void (*const changes[])(GString *, gssize, GRand *) = {
      change_byte, flip_bit, remove_run, copy_run, change_number, change_number, change_number,
  };
  for (gint32 n = 1 + pick(rand, 3); n > 0; n--)
    changes[pick(rand, G_N_ELEMENTS(changes))](text, pick(rand, text->len), rand);
}

/* Every fourth is left to detection. */
static void
exercise(const EmberTestInput *input, EmberText damaged, guint round)
{
  ember_exercise(round % 4 ? input->format : NULL, damaged);
}

static void
test_input(const EmberTestInput *input)
{
  EmberText whole = input->content;
  guint scale = g_test_thorough() ? 100 : 1;
  g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)whole.length);

  g_assert_true(ember_exercise(NULL, whole));
  for (guint i = 0; i < MIN(N_CUTS * scale, whole.length); i++)
    exercise(input, (EmberText){whole.data, pick(rand, whole.length)}, i);
  for (guint i = 0; i < N_MUTATIONS * scale; i++) {
    g_autoptr(GString) text = g_string_new_len(whole.data, (gssize)whole.length);
    mutate(text, rand);
    exercise(input, (EmberText){text->str, text->len}, i);
  }
}

static void
test_archives(void)
{
  static const char *const packings[][2] = {
      {"zip"}, {"pax"}, {"gnutar", "gzip"}, {"ustar", "xz"}, {"zip", "bzip2"}};
  const EmberTestEntry entries[] = {{"run/"},
                                    {"run/a", ember_text("main;a 1\n")},
                                    {"README", ember_text("Slow.\n")},
                                    {"run/b", ember_text("main;b 2\n")},
                                    {NULL}};

  for (gsize i = 0; i < G_N_ELEMENTS(packings); i++) {
    g_autoptr(GBytes) file = ember_test_pack(packings[i][0], packings[i][1], NULL, entries);

    test_input(&(EmberTestInput){"folded", {g_bytes_get_data(file, NULL), g_bytes_get_size(file)}});
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_for_inputs("/mutation", FALSE, test_input);
  g_test_add_func("/mutation/archives", test_archives);
  return g_test_run();
}
