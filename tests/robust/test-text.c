/* Whatever a profile calls things, no command passes it on as anything but text. */
#include "tests/cli/ember-test-shell.h"

/* Markup, quotes, a format, and ESC, BEL, CSI, backspace and CR. */
#define MARKUP "</text><script>&amp]]>'%s%n"
#define IN_JSON MARKUP "\\\"\\u001b[31m\\u0007\\u009b\\b\\r"
#define IN_LINES MARKUP "\"\033c\a\xc2\x9b\b\x9b"

static void
write_inputs(void)
{
  ember_test_write("trace",
                   "[{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":1,"
                   "\"args\":{\"name\":\"" IN_JSON "\"}},"
                   "{\"ph\":\"X\",\"name\":\"" IN_JSON "\",\"pid\":1,\"tid\":1,"
                   "\"ts\":0,\"dur\":5},"
                   "{\"ph\":\"E\",\"name\":\"" IN_JSON "\",\"pid\":1,\"tid\":1,\"ts\":9}]");
  ember_test_write("scope", "{\"name\":\"" IN_JSON "\",\"shared\":{\"frames\":[{\"name\":\"" IN_JSON
                            "\",\"file\":\"" IN_JSON "\"}]},\"profiles\":[{\"type\":\"sampled\","
                            "\"name\":\"" IN_JSON "\",\"unit\":\"" IN_JSON
                            "\",\"samples\":[[0]],\"weights\":[1]}]}");
  ember_test_write("perf", IN_LINES " 1/2 5.000001: 3 " IN_LINES ":\n"
                                    "\t10 " IN_LINES " (/" IN_LINES ")\n\t20 main (/a)\n");
  ember_test_write("grind", "# callgrind format\ncmd: " IN_LINES "\nevents: " IN_LINES
                            "\nfn=" IN_LINES "\n1 7\n" IN_LINES "\n");
}

static const char *
run_on(const char *input, const char *command)
{
  g_autofree char *line = g_strdup_printf("in=%s; %s", input, command);
  g_test_message("%s", line);
  const char *output = ember_test_run(0, line);
  g_assert_true(g_utf8_validate(output, -1, NULL));
  for (const char *c = output; *c; c = g_utf8_next_char(c))
    g_assert_true(*c == '\n' || *c == '\t' || !g_unichar_iscntrl(g_utf8_get_char(c)));
  return output;
}

static const char *const inputs[] = {"trace", "scope", "perf", "grind"};

static void
test_terminal(void)
{
  static const char *const commands[] = {
      "emberscope report $in 2>&1",
      "emberscope report --tree --group thread $in 2>&1",
      "emberscope collapse $in 2>&1",
      "emberscope export --to folded $in 2>&1",
  };
  write_inputs();
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    for (gsize k = 0; k < G_N_ELEMENTS(commands); k++)
      ember_test_assert_holds(run_on(inputs[i], commands[k]), "<script>");
    run_on(inputs[i], "! emberscope report --metric none $in 2>&1");
  }
  ember_test_assert_holds(run_on("perf", "echo 'main 1' > bare; for i in $(seq 40); do cat $in; "
                                         "echo; done | emberscope diff bare - 2>&1"),
                          "<script>");
}

static void
test_json(void)
{
  static const char *const commands[] = {"emberscope report --json --tree $in",
                                         "emberscope diff --json $in $in",
                                         "emberscope export --to speedscope $in"};
  write_inputs();
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    for (gsize k = 0; k < G_N_ELEMENTS(commands); k++) {
      const char *output = run_on(inputs[i], commands[k]);
      g_autoptr(JsonNode) root = json_from_string(output, NULL);
      g_assert_nonnull(root);
      ember_test_assert_holds(output, "'%s%n\\\"");
    }
  }
}

static void
count_scripts(GMarkupParseContext *context, const char *element, const char **names,
              const char **values, gpointer n_scripts, GError **error)
{
  *(guint *)n_scripts += g_str_equal(element, "script");
}

static void
check_svg(const char *svg, guint most_scripts)
{
  static const GMarkupParser parser = {count_scripts};
  guint n_scripts = 0;
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &n_scripts, NULL);
  g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
  g_assert_true(g_markup_parse_context_end_parse(context, NULL));
  g_assert_cmpuint(n_scripts, <=, most_scripts);
  ember_test_assert_holds(svg, "&lt;script");
}

static void
test_svg(void)
{
  write_inputs();
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++)
    check_svg(run_on(inputs[i], "emberscope export --group thread --colors module $in"), 1);
  check_svg(run_on("trace", "emberscope export --view timeline $in"), 0);
}

static void
test_pdf(void)
{
  g_autofree char *reader = g_find_program_in_path("pdftotext");
  if (!reader) {
    g_test_skip("pdftotext is not installed");
    return;
  }
  write_inputs();
  ember_test_assert_holds(
      run_on("trace",
             "emberscope export --raw-names $in -o out.pdf && pdftotext -nopgbrk out.pdf -"),
      MARKUP);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/text/terminal", test_terminal);
  ember_test_add_shell("/text/json", test_json);
  ember_test_add_shell("/text/svg", test_svg);
  ember_test_add_shell("/text/pdf", test_pdf);
  return g_test_run();
}
