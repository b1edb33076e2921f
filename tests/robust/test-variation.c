/* Every text input, as people really save it, gives the clean file's result. */
#include "tests/robust/ember-test-inputs.h"

typedef struct {
  const char *name;
  const char *above;      /* goes before the content, and is reported if it is a line */
  const char *line_start; /* goes before each line */
  const char *line_end;
  const char *encoding; /* NULL for UTF-8 */
  gboolean lacks_final_newline;
} Variation;

#define MARK "\xef\xbb\xbf"

static const Variation variations[] = {
    {"byte order mark", MARK, "", "\n"},
    {"UTF-16 as Windows writes it", MARK, "", "\r\n", "UTF-16LE"},
    {"big-endian UTF-16", MARK, "", "\n", "UTF-16BE"},
    {"CRLF", "", "", "\r\n"},
    {"CR", "", "", "\r"},
    {"trailing spaces", "", "", "  \n"},
    {"trailing tab and CRLF", "", "", "\t\r\n"},
    {"no final newline", "", "", "\n", .lacks_final_newline = TRUE},
    {"blank lines above", "\r\r", "", "\n"},
    {"prompt", "user@host:~/app$ cat profile\n", "", "\n"},
    {"coloured prompt", "\033]0;app\a\033[1;32muser@host\033[0m:~$ cat profile\n", "", "\r\n"},
    {"PowerShell", MARK "PS C:\\app> type profile\n", "", "\r\n", "UTF-16LE"},
    {"banner", "Profiler started, press Ctrl+C to stop.\nProfiler stopped.\n", "", "\n"},
    {"colours", "", "\033[38;5;208m", "\033[0m\033[K\n"},
};

static GBytes *
vary(EmberText content, const Variation *variation)
{
  g_autofree char *clean = g_strndup(content.data, content.length);
  g_auto(GStrv) lines = g_strsplit(g_strchomp(clean), "\n", -1);
  g_autoptr(GString) text = g_string_new(variation->above);
  for (char **line = lines; *line; line++) {
    const char *end = line[1] || !variation->lacks_final_newline ? variation->line_end : "";
    g_string_append_printf(text, "%s%s%s", variation->line_start, *line, end);
  }
  if (!variation->encoding)
    return g_bytes_new(text->str, text->len);

  gsize length;
  char *encoded = g_convert(text->str, -1, variation->encoding, "UTF-8", NULL, &length, NULL);
  g_assert_nonnull(encoded);
  return g_bytes_new_take(encoded, length);
}

/* What a report would say, but for the title, which a banner may pass for. */
static char *
describe(EmberProfile *profile)
{
  GString *text = g_string_new(NULL);
  g_string_append_printf(text, "%s over %lld\n", profile->format, (long long)profile->duration);
  for (guint i = 0; i < profile->n_metrics; i++) {
    const EmberMetric *metric = &profile->metrics[i];
    g_autofree char *stacks = ember_test_fold(profile, metric->name, EMBER_GROUP_THREAD);
    g_string_append_printf(text, "%s in %d:\n%s", metric->name, metric->unit, stacks);
  }
  for (guint32 i = 0; i < profile->n_functions; i++) {
    const EmberFunction *function = &profile->functions[i];
    g_string_append_printf(text, "%s`%s`%s\n", function->symbol, function->module, function->file);
  }
  return g_string_free(text, FALSE);
}

static void
check_variant(const char *name, EmberProfile *clean, GBytes *variant, gboolean may_warn)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) varied =
      ember_test_try_load(ember_test_bytes_text(variant), NULL, &error);
  g_autofree char *expected = describe(clean);
  g_autofree char *found = varied ? describe(varied) : g_strdup(error->message);
  if (!g_str_equal(found, expected))
    g_test_fail_printf("%s gives\n%s\nand not\n%s", name, found, expected);
  else if (!may_warn && varied && varied->warnings->len != clean->warnings->len)
    g_test_fail_printf("%s changes the warnings", name);
}

static void
test_text(const EmberTestInput *input)
{
  g_autoptr(EmberProfile) clean = ember_test_load(input->format, input->content);
  for (gsize i = 0; i < G_N_ELEMENTS(variations); i++) {
    g_autoptr(GBytes) variant = vary(input->content, &variations[i]);
    check_variant(variations[i].name, clean, variant, strchr(variations[i].above, '\n') != NULL);
  }
}

/* Members may end anywhere, and one may be empty. */
static void
test_gzip_members(const EmberTestInput *input)
{
  /* A saved profile keeps the format that it came from, so that is not asked for. */
  g_autoptr(EmberProfile) clean = ember_test_try_load(input->content, NULL, NULL);
  GString *joined = g_string_new(NULL);
  const char *start = input->content.data;
  gsize length = input->content.length;
  const gsize cuts[] = {0, 1, length / 3, length / 3, length};
  g_assert_nonnull(clean);
  for (gsize i = 1; i < G_N_ELEMENTS(cuts); i++) {
    g_autoptr(GBytes) member =
        ember_test_gzip(ember_text_between(start + cuts[i - 1], start + cuts[i]));
    g_string_append_len(joined, g_bytes_get_data(member, NULL), (gssize)g_bytes_get_size(member));
  }
  g_autoptr(GBytes) variant = g_string_free_to_bytes(joined);
  check_variant("Joining gzip members", clean, variant, FALSE);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_for_inputs("/variation", TRUE, test_text);
  ember_test_add_for_inputs("/gzip-members", FALSE, test_gzip_members);
  return g_test_run();
}
