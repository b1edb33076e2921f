/* A profile compared with itself in another format shows no change. */
#include "app/export/ember-export.h"
#include "model/combine/ember-combine.h"
#include "tests/support/ember-test-formats.h"

static const char perf_text[] =
    "my app 10/11 1.000000: 500 cycles:\n"
    "\t1 read+0x1 ([kernel.kallsyms])\n"
    "\t2 read+0x1 (/lib/libc.so.6)\n"
    "\t3 Store::get(int)+0x1 (/bin/app)\n"
    "\t4 main+0x1 (/bin/app)\n\n"
    "my app 10/12 1.001000: 7000 cycles:\n"
    "\t5 [unknown] (/lib/libz.so.1)\n"
    "\t6 Store::get(char const*)+0x1 (/bin/app)\n"
    "\t7 [unknown] ([unknown])\n\n"
    "java 20/21 1.002000: 9000 cycles:\n"
    "\t8 Lorg/gen/script_1;.call(Ljava/lang/Object;)V (/tmp/perf-20.map)\n"
    "\t9 Lorg/app/Job$$Lambda$6/19;::run (/tmp/perf-20.map)\n"
    "\t9 Lorg/app/Job$$Lambda$7/23;::run (/tmp/perf-20.map)\n"
    "\ta start_thread+0x1 (/lib/libc.so.6)\n\n";

static void
assert_no_change(EmberProfile *a, EmberProfile *b)
{
  for (guint turn = 0; turn < 2; turn++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(EmberProfile) joined =
        ember_profile_compare(turn ? a : b, turn ? b : a, NULL, EMBER_GROUP_DEFAULT, NULL, &error);

    g_assert_no_error(error);
    g_autofree char *changes = ember_test_fold_changes(joined);
    g_assert_cmpstr(changes, ==, "");
  }
}

static EmberProfile *
load(EmberText content)
{
  g_autoptr(GError) error = NULL;
  EmberProfile *profile = ember_test_try_load(content, NULL, &error);

  g_assert_no_error(error);
  return profile;
}

static EmberProfile *
export_and_load(EmberProfile *profile, EmberExportFormat format)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(stream);

  options->format = format;
  options->min_width = 0;
  g_assert_true(ember_export_to_stream(tree, options, stream, NULL, NULL, NULL));
  return load((EmberText){g_memory_output_stream_get_data(memory),
                          g_memory_output_stream_get_data_size(memory)});
}

/* The original and its four exports, each against every other. */
static void
test_exports(gconstpointer text)
{
  static const EmberExportFormat formats[] = {EMBER_EXPORT_FOLDED, EMBER_EXPORT_PPROF,
                                              EMBER_EXPORT_SPEEDSCOPE, EMBER_EXPORT_SVG};
  g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(g_object_unref);

  g_ptr_array_add(profiles, load(ember_text(text)));
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    g_ptr_array_add(profiles, export_and_load(profiles->pdata[0], formats[i]));
  for (guint i = 0; i < profiles->len; i++)
    for (guint j = i; j < profiles->len; j++)
      assert_no_change(profiles->pdata[i], profiles->pdata[j]);
}

static void
test_collapse(gconstpointer option)
{
  const char *program = g_getenv("EMBERSCOPE");
  g_autoptr(EmberProfile) recorded = load(ember_text(perf_text));
  g_autofree char *output = NULL;

  if (!program) {
    g_test_skip("EMBERSCOPE does not name the program");
    return;
  }
  g_autoptr(GSubprocess) child =
      g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                       program, "collapse", option, NULL);
  g_assert_true(g_subprocess_communicate_utf8(child, perf_text, NULL, &output, NULL, NULL));
  g_autoptr(EmberProfile) collapsed = load(ember_text(output));
  assert_no_change(recorded, collapsed);
}

static void
test_renamed_program(void)
{
  g_autoptr(GString) renamed = g_string_new(perf_text);

  g_string_replace(renamed, "my app", "new build", 0);
  g_autoptr(EmberProfile) before = load(ember_text(perf_text));
  g_autoptr(EmberProfile) after = load(ember_text(renamed->str));
  g_autoptr(EmberProfile) alike =
      ember_profile_compare(before, before, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);

  assert_no_change(before, after);
  g_assert_cmpint(ember_test_figures(alike, NULL, "my app").total, ==, 7500);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/other-formats/export/perf", perf_text, test_exports);
  g_test_add_data_func("/other-formats/export/folded",
                       "java-1201;a/B.run_[j];a/B.run_[i];read_[k] 3\n"
                       "java-1202;_ZN1A1fEi;work (jobs.py:3);work (jobs.py:9) 5\n"
                       "java-1202;_ZN1A1fEd;<a & \"b\"> 1\n",
                       test_exports);
  g_test_add_data_func("/other-formats/collapse/plain", NULL, test_collapse);
  g_test_add_data_func("/other-formats/collapse/all", "--all", test_collapse);
  g_test_add_data_func("/other-formats/collapse/tid", "--tid", test_collapse);
  g_test_add_data_func("/other-formats/collapse/addrs", "--addrs", test_collapse);
  g_test_add_func("/other-formats/renamed-program", test_renamed_program);
  return g_test_run();
}
