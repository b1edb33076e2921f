/* A file as people really save it gives the clean file's result. */
#include "tests/support/ember-test-formats.h"

#define CLEAN "main;größe 3\nmain;🔥 2\n"
#define MARKED "\uFEFFmain;größe 3\nmain;🔥 2\n"

static void
assert_reads_as_clean(EmberText content, guint n_warnings)
{
  g_autoptr(EmberProfile) profile = ember_test_load("folded", content);

  ember_test_assert_stacks(profile, NULL, CLEAN);
  g_assert_cmpuint(profile->warnings->len, ==, n_warnings);
}

static void
test_line_ends(void)
{
  static const char *const variants[] = {
      CLEAN,
      MARKED,
      "main;größe 3\r\nmain;🔥 2\r\n",
      "main;größe 3\rmain;🔥 2\r",
      "main;größe 3\r\r\nmain;🔥 2",
      "\n\nmain;größe\t3  \n \n  main;🔥    2\t\n\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(variants); i++)
    assert_reads_as_clean(ember_text(variants[i]), 0);
}

static void
test_line_numbers(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("folded", ember_text("a;b 1\r\n\r\na;c 1\rjunk\r\na;d 1"));

  ember_test_assert_warning(profile, 4, "Skipped");
}

static void
test_utf16(void)
{
  static const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
  static const char *const texts[] = {MARKED, "\uFEFFmain;größe 3\r\nmain;🔥 2"};

  for (gsize i = 0; i < G_N_ELEMENTS(encodings); i++) {
    for (gsize k = 0; k < G_N_ELEMENTS(texts); k++) {
      gsize length;
      g_autofree char *encoded =
          g_convert(texts[k], -1, encodings[i], "UTF-8", NULL, &length, NULL);

      assert_reads_as_clean((EmberText){encoded, length}, 0);
    }
  }
}

#define BYTES(literal) ((EmberText){literal, sizeof(literal) - 1})

static void
test_bad_utf16(void)
{
  g_autoptr(EmberProfile) cut = ember_test_load("folded", BYTES("\xff\xfex\0;\0y\0 \0"
                                                                "7\0\n\0x\0 \0"
                                                                "1\0"
                                                                "2"));

  ember_test_assert_stacks(cut, NULL, "x;y 7\n");
  ember_test_assert_warning(cut, 0, "cut short");
  ember_test_refuse(NULL,
                    BYTES("\xff\xfex\0;\0\x00\xd8z\0 \0"
                          "7\0"),
                    EMBER_ERROR_UNKNOWN_FORMAT, "is UTF-16, but is not at offset 6");
  ember_test_refuse(NULL,
                    BYTES("x\0;\0y\0 \0"
                          "7\0\n\0"),
                    EMBER_ERROR_UNKNOWN_FORMAT, "without a byte order mark");
}

static void
test_stray_bytes(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("folded", ember_text("main;größe 1\nmain;x\xe8 2\nmain;x\xe9 3\n"));

  ember_test_assert_stacks(profile, NULL, "main;größe 1\nmain;x\\xE8 2\nmain;x\\xE9 3\n");
  ember_test_assert_warning(profile, 0, "not UTF-8 at offset 21");
  g_assert_cmpuint(profile->warnings->len, ==, 1);
}

static void
test_declared_charset(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "flamegraph-svg",
      ember_text("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<svg><g id=\"frames\">"
                 "<g><title>all (3 samples, 100%)</title><rect x=\"10\" y=\"40\" width=\"90\" "
                 "height=\"15\"/></g>"
                 "<g><title>gr\xf6\xdf (3 samples, 100%)</title><rect x=\"10\" y=\"24\" "
                 "width=\"90\" height=\"15\"/></g>"
                 "</g></svg>"));

  ember_test_assert_stacks(profile, NULL, "größ 3\n");
}

/* Plain text is passed over in blocks, so try every place in and across them. */
static void
test_every_place(void)
{
  static const char *const oddities[][2] = {
      {"\u00a0", " "}, {"\uFEFF", ""}, {"\033[m", ""}, {"ö", "ö"}};

  for (gsize k = 0; k < G_N_ELEMENTS(oddities); k++) {
    for (gsize at = 1; at < 600; at++) {
      g_autofree char *head = g_strnfill(at, 'x');
      g_autofree char *tail = g_strnfill(600, 'y');
      g_autofree char *odd = g_strconcat("m;", head, oddities[k][0], tail, " 1\r", NULL);
      g_autofree char *plain = g_strconcat("m;", head, oddities[k][1], tail, " 1\n", NULL);
      g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text(odd), NULL, NULL);

      ember_test_assert_stacks(profile, NULL, plain);
    }
  }
}

static void
test_terminal_escapes(void)
{
  assert_reads_as_clean(ember_text("\033[01;31m\033[Kmain\033[m\033[K;größe \033[32m3\033[0m\n"
                                   "\033]0;a title\007main;🔥\033(B 2\033]8;;\033\\\n\033"),
                        0);
}

static void
test_prompts(void)
{
  static const char *const prompts[] = {
      "$ head -n 20\n",
      "me@box:~/work$ ./record --rate 99\n",
      "[root@box tmp]# ./record; sleep 5\n",
      "(venv) me@box ~ % record -d 30\n\n",
      "PS C:\\Temp> record 30\n",
      "C:\\Temp>record 30\n",
      "Samples taken: 1200\n",
      "Sampling at a rate of 99\n",
      "Press Ctrl-C to stop.\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(prompts); i++) {
    g_autofree char *content = g_strconcat(prompts[i], CLEAN, NULL);

    assert_reads_as_clean(ember_text(content), 1);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/encodings/line-ends", test_line_ends);
  g_test_add_func("/encodings/line-numbers", test_line_numbers);
  g_test_add_func("/encodings/utf16", test_utf16);
  g_test_add_func("/encodings/bad-utf16", test_bad_utf16);
  g_test_add_func("/encodings/stray-bytes", test_stray_bytes);
  g_test_add_func("/encodings/declared-charset", test_declared_charset);
  g_test_add_func("/encodings/every-place", test_every_place);
  g_test_add_func("/encodings/terminal-escapes", test_terminal_escapes);
  g_test_add_func("/encodings/prompts", test_prompts);
  return g_test_run();
}
