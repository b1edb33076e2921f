/* Formats are told by content, and what is no profile is refused with what it looks like. */
#include "parsers/ember-format.h"
#include "tests/support/ember-test-formats.h"

static void
test_not_profiles(void)
{
  static const struct {
    const char *content;
    const char *words;
  } cases[] = {
      {"", "It is empty"},
      {" \n\n", "blank"},
      {"\x89PNG\r\n\x1a\na;b 1\n", "PNG image"},
      {"\xff\xd8\xff\xe0", "JPEG image"},
      {"%PDF-1.7\n1 0 obj\n", "PDF"},
      {"\7\7\7\7\1\2\3\4", "binary data"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 1234\n", "Git LFS"},
      {"#include <stdio.h>\n#define N 10\nint main(void) {\n  for (;;);\n}\n", "source code"},
      {"x=1;y = 2\nimport os\nimport re\ndef f():\n  return 1\n", "not a profile"},
      {"2024-03-01 12:00:01 INFO listening on port 8080\n"
       "2024-03-01 12:00:02 WARN slow;retry 3\n",
       "not a profile"},
      {"[    0.000000] Linux version 6\n[    0.104211] smp: CPUs 2\n", "not a profile"},
      {"We met in 2019\nShe lived at number 12\nIt rained; we left at 5\n", "--format folded"},
      {"Name: bash\nPid: 12\nThreads: 1\n", "plain text"},
      {"1\n2\n3\n", "plain text"},
      {"Dear reader,\nnothing here.\n", "plain text"},
      {"{\"name\": \"left-pad\", \"size\": 3}", "JSON"},
      {"[1, 2, 3]", "JSON"},
      {"<?xml version=\"1.0\"?>\n<project><name>a</name></project>", "XML"},
      {"<!DOCTYPE html>\n<html><body>Sign in</body></html>", "web page"},
      {"city,people\nOslo,700000\nBergen,290000\n", "a table"},
      {"city;area;people\nOslo;454;700000\nBergen;465;290000\n", "a table"},
      {"# Samples: 4K of event 'cycles'\n# Overhead  Command  Symbol\n  9.1%  a  [.] main\n",
       "perf script"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_test_message("%" G_GSIZE_FORMAT, i);
    ember_test_refuse(NULL, ember_text(cases[i].content), EMBER_ERROR_UNKNOWN_FORMAT,
                      cases[i].words);
  }
}

static void
test_message_is_complete(void)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_test_try_load(ember_text("hello"), NULL, &error));
  g_assert_true(g_str_has_prefix(error->message, "input: "));
  for (const EmberFormat *const *format = ember_registry_list(); *format; format++)
    g_assert_nonnull(strstr(error->message, (*format)->id));
}

static void
test_forced_format(void)
{
  EmberLoadOptions options = {.format = "folded"};
  g_autoptr(EmberProfile) profile =
      ember_test_try_load(ember_text("read the file 3\n"), &options, NULL);

  ember_test_assert_stacks(profile, NULL, "read the file 3\n");
  ember_test_refuse("perf-script", ember_text("a;b 1\n"), EMBER_ERROR_EMPTY, "no samples");
  ember_test_refuse("foldid", ember_text("a;b 1\n"), EMBER_ERROR_UNKNOWN_FORMAT, "“foldid”");
}

static void
test_registry(void)
{
  for (const EmberFormat *const *format = ember_registry_list(); *format; format++)
    g_assert_true(ember_registry_find((*format)->id) == *format);
  g_assert_cmpstr(ember_registry_find("perf-data")->id, ==, "perf.data");
  g_assert_null(ember_registry_find(""));
}

static void
test_long_banner(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load("folded", ember_text("Hi\nIt\nis\non\nso\nmain;knead_the_dough 3\n"));

  ember_test_assert_stacks(profile, NULL, "main;knead_the_dough 3\n");
  ember_test_assert_warning(profile, 1, "above the profile");
}

static void
test_first_line_beyond_head(void)
{
  g_autofree char *name = g_strnfill(1 << 20, 'x');
  g_autofree char *content = g_strconcat("main;", name, " 3\n", NULL);
  g_autoptr(EmberProfile) profile = ember_test_load("folded", ember_text(content));

  ember_test_assert_stacks(profile, NULL, content);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/detection/not-profiles", test_not_profiles);
  g_test_add_func("/detection/message-is-complete", test_message_is_complete);
  g_test_add_func("/detection/forced-format", test_forced_format);
  g_test_add_func("/detection/registry", test_registry);
  g_test_add_func("/detection/long-banner", test_long_banner);
  g_test_add_func("/detection/first-line-beyond-head", test_first_line_beyond_head);
  return g_test_run();
}
