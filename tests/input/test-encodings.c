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
  static const char *const texts[] = {CLEAN, MARKED, "main;größe 3\r\nmain;🔥 2"};

  for (gsize i = 0; i < G_N_ELEMENTS(encodings); i++) {
    for (gsize k = 0; k < G_N_ELEMENTS(texts); k++) {
      gsize length;
      g_autofree char *encoded =
          g_convert(texts[k], -1, encodings[i], "UTF-8", NULL, &length, NULL);

      assert_reads_as_clean((EmberText){encoded, length}, 0);
    }
  }
}

static void
test_unpaired_surrogates(void)
{
  static const char content[] = "\xff\xfe"
                                "a\0;\0\x00\xd8z\0\x00\xdc \0"
                                "7\0";
  g_autoptr(EmberProfile) profile =
      ember_test_load("folded", (EmberText){content, sizeof content - 1});

  ember_test_assert_stacks(profile, NULL, "a;\uFFFDz\uFFFD 7\n");
}

static void
test_latin1(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("folded", ember_text("main;gr\xf6\xdf 3\n"));

  ember_test_assert_stacks(profile, NULL, "main;größ 3\n");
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
  g_test_add_func("/encodings/unpaired-surrogates", test_unpaired_surrogates);
  g_test_add_func("/encodings/latin1", test_latin1);
  g_test_add_func("/encodings/terminal-escapes", test_terminal_escapes);
  g_test_add_func("/encodings/prompts", test_prompts);
  return g_test_run();
}
