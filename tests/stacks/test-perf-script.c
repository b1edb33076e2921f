/* What becomes of `perf script` text. */
#include "tests/support/ember-test-events.h"
#include "tests/support/ember-test-formats.h"

#define HEADER "cook 12/13 5.000001: 250 cpu-clock:\n"
#define SAMPLE HEADER "\t4010 stir+0x4 (/opt/a)\n\t4020 main+0x8 (/opt/a)\n\n"

static EmberProfile *
load(const char *content)
{
  return ember_test_load("perf-script", ember_text(content));
}

/* "name module file:line kind\n" for each frame of a sample, innermost first. */
static void
assert_frames(const EmberProfile *profile, EmberSampleId sample, const char *expected)
{
  static const char *const kinds[EMBER_N_KINDS] = {
      [EMBER_KIND_UNKNOWN] = "-",
      [EMBER_KIND_JIT] = "jit",
      [EMBER_KIND_INLINED] = "inlined",
      [EMBER_KIND_KERNEL] = "kernel",
  };
  g_autoptr(GString) text = g_string_new(NULL);

  for (EmberStackId stack = profile->sample_stack[sample]; stack != EMBER_ROOT;
       stack = profile->stack_parent[stack]) {
    const EmberFrame *frame = &profile->frames[profile->stack_frame[stack]];
    const EmberFunction *function = &profile->functions[frame->function];

    g_string_append_printf(text, "%s %s %s:%u %s\n", function->name, function->module,
                           ember_profile_get_file(profile, frame), frame->line, kinds[frame->kind]);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void
test_recordings(void)
{
  static const struct {
    const char *name;
    guint n_samples;
  } files[] = {
      {"call-chains.txt", 8},     {"source-lines.txt", 6}, {"two-events.txt", 8},
      {"no-call-chains.txt", 12}, {"few-fields.txt", 6},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load_file("perf-script", files[i].name);

    g_assert_cmpuint(profile->n_samples, ==, files[i].n_samples);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
    g_assert_cmpuint(profile->n_threads, ==, 2);
  }
}

static void
test_threads_and_times(void)
{
  g_autoptr(EmberProfile) profile =
      load("# perf version : 6.1\n#\n" SAMPLE "rack 2    14 5.250001: 250 cpu-clock:\n\n");
  g_autofree char *stacks = ember_test_fold(profile, NULL, EMBER_GROUP_DEFAULT);

  g_assert_cmpstr(stacks, ==, "cook;main;stir 1\nrack 2 1\n");
  g_assert_cmpint(profile->threads[0].pid, ==, 12);
  g_assert_cmpint(profile->threads[0].tid, ==, 13);
  g_assert_cmpint(profile->threads[1].pid, ==, EMBER_UNKNOWN);
  g_assert_cmpint(profile->threads[1].tid, ==, 14);
  g_assert_cmpint(profile->sample_time[1], ==, 250000000);
}

static void
assert_metric(const EmberProfile *profile, guint index, const char *name, EmberUnit unit,
              gint64 total)
{
  g_assert_cmpstr(profile->metrics[index].name, ==, name);
  g_assert_cmpint(profile->metrics[index].unit, ==, unit);
  g_assert_cmpint(profile->metrics[index].total, ==, total);
}

static void
test_events(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLE "cook 12/13 5.000002: 9 cycles:u:\n\t4020 main (/opt/a)\n\n" SAMPLE);
  g_autoptr(EmberProfile) periodless =
      load("a 1 cycles:\n\t10 f (/a)\n\na 1 cs:\n\t10 g (/a)\n\na 1 cycles:\n\t10 f (/a)\n");

  g_assert_cmpuint(profile->n_metrics, ==, 4);
  g_assert_cmpuint(profile->default_metric, ==, 0);
  assert_metric(profile, 0, "samples", EMBER_UNIT_SAMPLES, 2);
  assert_metric(profile, 1, "cpu-clock", EMBER_UNIT_NANOSECONDS, 500);
  assert_metric(profile, 2, "samples:cycles:u", EMBER_UNIT_SAMPLES, 1);
  assert_metric(profile, 3, "cycles:u", EMBER_UNIT_COUNT, 9);
  g_assert_cmpstr(profile->metrics[3].label, ==, "cycles");
  g_assert_nonnull(strstr(profile->notes->pdata[0], "cpu-clock"));

  assert_metric(periodless, 1, "samples:cs", EMBER_UNIT_SAMPLES, 1);
  assert_metric(periodless, 2, "samples:cycles", EMBER_UNIT_SAMPLES, 2);
  g_assert_cmpint(periodless->timing, ==, EMBER_TIMING_ORDER);
}

static void
test_kinds(void)
{
  g_autoptr(EmberProfile) profile = load(HEADER "\t10 xmit ([virtio_net])\n"
                                                "\t20 send (/boot/vmlinux-6.1)\n"
                                                "\t30 [unknown] ([vdso])\n"
                                                "\t40 A.a->B.b->C.c (/tmp/perf-12.map)\n"
                                                "\t50 get+0x4 (inlined)\n"
                                                "\t50 Box::operator->+0x4 (/opt/a)\n"
                                                "\t60 start (inlined)\n"
                                                "\t70 [unknown] (/lib/libc.so.6)\n"
                                                "\t80 [unknown] ([unknown])\n");

  assert_frames(profile, 0,
                "xmit [virtio_net] :0 kernel\n"
                "send /boot/vmlinux-6.1 :0 kernel\n"
                "[vdso] [vdso] :0 -\n"
                "C.c /tmp/perf-12.map :0 inlined\n"
                "B.b /tmp/perf-12.map :0 inlined\n"
                "A.a /tmp/perf-12.map :0 jit\n"
                "get /opt/a :0 inlined\n"
                "Box::operator-> /opt/a :0 -\n"
                "start  :0 inlined\n"
                "[libc.so.6] /lib/libc.so.6 :0 -\n"
                "[unknown]  :0 -\n");
}

static void
test_namesakes(void)
{
  g_autoptr(EmberProfile) profile = load(SAMPLE HEADER "\t10 stir (/lib/libpot.so.1)\n"
                                                       "\t20 main (/opt/b)\n");

  assert_frames(profile, 0, "stir /opt/a :0 -\nmain /opt/a :0 -\n");
  assert_frames(profile, 1, "stir /lib/libpot.so.1 :0 -\nmain /opt/b :0 -\n");
}

static void
test_addresses(void)
{
  EmberText content = ember_text(HEADER "\t70 [unknown] (/a)\n\t80 [unknown] (/a)\n");
  g_autoptr(EmberProfile) profile =
      ember_test_try_load(content, &(EmberLoadOptions){.keep_addresses = TRUE}, NULL);

  ember_test_assert_stacks(profile, NULL, "[a <80>];[a <70>] 1\n");
  g_assert_cmpstr(profile->functions[ember_test_function(profile, "[a <70>]")].symbol, ==,
                  "[unknown <70>]");
}

static void
test_source_lines(void)
{
  g_autoptr(EmberProfile) profile =
      load(HEADER "\t10 mix (/a)\n  a[10]\n\t20 main (/a)\n  ??:0\n\n" HEADER
                  "\t14 get\n  pot.h:3 (inlined)\n\t14 mix (/a)\n  a.c:7 (discriminator 2)\n"
                  "\t20 main (/a)\n  a.c:20\n\n" HEADER "\t18 mix (/a)\n  pot.h:9\n\n");

  assert_frames(profile, 0, "mix /a a.c:0 -\nmain /a a.c:0 -\n");
  assert_frames(profile, 1, "get /a pot.h:3 inlined\nmix /a a.c:7 -\nmain /a a.c:20 -\n");
  assert_frames(profile, 2, "mix /a pot.h:9 -\n");
  g_assert_cmpint(ember_test_figures(profile, NULL, "mix").total, ==, 3);
}

/* Writes a sample's text, and what assert_frames() should find in it. */
static void
make_deep_sample(GRand *random, gboolean has_sources, GString *text, GString *expected)
{
  g_string_append(text, HEADER);
  for (int level = g_rand_int_range(random, 1, 40); level > 0; level--) {
    int variant = g_rand_int_range(random, 0, 16);
    const char *module = variant == 1 ? "/b.so" : "/a.so";
    const char *file = has_sources ? "a.c" : "";

    /* An inlined frame takes its module from the line below, which other samples share. */
    if (variant == 2 || level % 5 == 0) {
      g_string_append_printf(
          text, has_sources ? "\t%x in%d\n  a.c:1 (inlined)\n" : "\t%x in%d (inlined)\n", level,
          level);
      g_string_append_printf(expected, "in%d %s %s:%d inlined\n", level, module, file, has_sources);
    }
    g_string_append_printf(text, "\t%x f%d+0x4 (%s)\n", level, level, module);
    if (has_sources)
      g_string_append_printf(text, "  a.c:%d\n", variant == 3 ? 3 : 2);
    g_string_append_printf(expected, "f%d %s %s:%d -\n", level, module, file,
                           has_sources * (variant == 3 ? 3 : 2));
  }
  g_string_append_c(text, '\n');
}

/* Over many chunks, so that later samples are put together from remembered parts of earlier ones.
 */
static void
test_shared_outer_frames(void)
{
  for (int has_sources = 0; has_sources <= 1; has_sources++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(EmberProfile) profile = NULL;

    while (text->len < 2000000) {
      GString *frames = g_string_new(NULL);

      make_deep_sample(random, has_sources, text, frames);
      g_ptr_array_add(expected, g_string_free(frames, FALSE));
    }
    profile = load(text->str);
    g_assert_cmpuint(profile->n_samples, ==, expected->len);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
    for (EmberSampleId sample = 0; sample < profile->n_samples; sample++)
      assert_frames(profile, sample, expected->pdata[sample]);
  }
}

static void
test_skipped_lines(void)
{
  g_autoptr(EmberProfile) profile =
      load("\t4020 main (/opt/a)\n\n" SAMPLE "Warning: out of order\n\t4020 main (/opt/a)\n\n"
           "cook 12/13 5.000002: PERF_RECORD_EXIT(12:13):(1:1)\n"
           "cook 12/13 5.000003: PERF_RECORD_LOST lost 7\n"
           "cook 12/13 5.000004: 99999999999999999999 cpu-clock:\n\t4020 main (/opt/a)\n\n" HEADER
           "\t4010 stir (/opt/a)\n\t4020 main (/opt/a)\n\tno frame\n\n" HEADER
           "\t4010 stir (/opt/a)\n\t4020 main (/opt/a)\n\tno frame\n\n");

  ember_test_assert_stacks(profile, NULL, "main;stir 3\n");
  g_assert_cmpuint(profile->warnings->len, ==, 7);
  ember_test_assert_warning(profile, 1, "belong to no sample");
  ember_test_assert_warning(profile, 7, "neither a sample nor a frame");
  ember_test_assert_warning(profile, 8, "belong to no sample");
  ember_test_assert_warning(profile, 11, "lost samples");
  ember_test_assert_warning(profile, 12, "too large");
  ember_test_assert_warning(profile, 18, "neither a sample nor a frame");
  ember_test_assert_warning(profile, 23, "neither a sample nor a frame");
}

static void
test_last_sample(void)
{
  g_autoptr(EmberProfile) whole = load(SAMPLE HEADER "\t4020 main (/opt/a)");
  g_autoptr(EmberProfile) cut = load(SAMPLE HEADER "\t4010 stir (/opt/a)\n\t4020 ma");

  ember_test_assert_stacks(whole, NULL, "main 1\nmain;stir 1\n");
  g_assert_cmpuint(whole->warnings->len, ==, 0);
  ember_test_assert_stacks(cut, NULL, "main;stir 1\n");
  ember_test_assert_warning(cut, 5, "cut short");
}

#define OF(period, event, function)                                                                \
  "cook 12 5.000001: " period " " event ":\n\t10 " function " (/a)\n\n"

static void
test_measures(void)
{
  static const char *const cases[][2] = {
      {"cycles:ppp", "cpu"},
      {"cpu/cycles/u", "cpu"},
      {"cpu_core/cycles:P/", "cpu"},
      {"task-clock", "cpu"},
      {"cpu-clock/period=9/", "cpu"},
      {"page-faults:u", "page-faults"},
      {"sched:sched_switch", "sched:sched_switch"},
      {"cpu/mem-loads,ldlat=30/P", "mem-loads"},
      {"cpu/event=0x3c/u", "cpu/event=0x3c/"},
      {"offcpu-time", "off-cpu"},
  };
  g_autoptr(EmberProfile) unnamed = load("cook 12 5.000001:\n\t10 stir (/a)\n\n");

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text = g_strdup_printf(OF("7", "%s", "stir"), cases[i][0]);
    g_autoptr(EmberProfile) profile = load(text);

    g_assert_cmpstr(profile->metrics[0].measure, ==, cases[i][1]);
    g_assert_cmpstr(profile->metrics[1].measure, ==, cases[i][1]);
  }
  g_assert_cmpstr(unnamed->metrics[0].measure, ==, EMBER_MEASURE_UNSTATED);
}

static void
test_default_metric(void)
{
  g_autoptr(EmberProfile) varying =
      load(OF("1", "cycles", "a") OF("1", "cycles", "a") OF("98", "cycles", "b"));
  g_autoptr(EmberProfile) equal =
      load(OF("50", "cycles", "a") OF("3", "faults", "a") OF("50", "cycles", "b"));

  ember_test_assert_stacks(varying, NULL, "a 2\nb 98\n");
  ember_test_assert_stacks(varying, "samples", "a 2\nb 1\n");
  ember_test_assert_stacks(equal, NULL, "a 1\nb 1\n");
}

static void
test_kinds_of_core(void)
{
  g_autoptr(EmberProfile) profile =
      load(OF("5", "cpu_atom/cycles/P", "a") OF("5", "cpu_core/cycles/P", "b")
               OF("2", "cpu_core/instructions/", "b") OF("3", "cpu_atom/instructions/", "b"));

  ember_test_assert_stacks(profile, NULL, "a 1\nb 1\n");
  ember_test_assert_stacks(profile, "cycles:P", "a 5\nb 5\n");
  ember_test_assert_stacks(profile, "instructions", "b 5\n");
}

static void
test_off_cpu(void)
{
  g_autoptr(EmberProfile) profile =
      load(SAMPLE "cook 12/13 18446744069.414584: 4000 offcpu-time:\n\t10 wait (/a)\n\n");

  ember_test_assert_stacks(profile, NULL, "main;stir 1\n");
  ember_test_assert_stacks(profile, "offcpu-time", "wait 4000\n");
  g_assert_cmpint(profile->metrics[3].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpint(profile->metrics[0].timing, ==, EMBER_TIMING_TIMES);
  g_assert_cmpint(profile->metrics[3].timing, ==, EMBER_TIMING_ORDER);
  g_assert_cmpint(profile->duration, ==, 1);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_like_the_kernel(void)
{
  g_autoptr(EmberProfile) profile = load(HEADER "\t10 a (/opt/vmlinux-to-elf)\n"
                                                "\t20 b (/src/vmlinux/tool)\n"
                                                "\t30 c (/lib/hangul.ko.so)\n\n");

  for (EmberFunctionId i = 0; i < profile->n_functions; i++)
    g_assert_cmpint(profile->functions[i].kind, !=, EMBER_KIND_KERNEL);
}

static void
test_processors_and_losses(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "perf-script", ember_text("app 7 [003] 1.000000: 1 cycles:\n\t4010 main (/bin/app)\n\n"
                                "app 7 [003] 1.000200: PERF_RECORD_LOST lost 12\n"
                                "app 7 [000] 1.000300: 1 cycles:\n\t4010 main (/bin/app)\n\n"
                                "app 7 [-01] 1.000400: 1 cycles:\n\t4010 main (/bin/app)\n\n"
                                "app 7 [003] 1.000500: 1 cycles:\n\t4010 main (/bin/app)\n\n"));

  ember_test_assert_sample_labels(profile, "cpu=3\ncpu=0\n\ncpu=3\n");
  ember_test_assert_marker_list(profile, "Lost samples 200..200 [] lost 12\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/perf-script/recordings", test_recordings);
  g_test_add_func("/perf-script/threads-and-times", test_threads_and_times);
  g_test_add_func("/perf-script/events", test_events);
  g_test_add_func("/perf-script/kinds", test_kinds);
  g_test_add_func("/perf-script/namesakes", test_namesakes);
  g_test_add_func("/perf-script/addresses", test_addresses);
  g_test_add_func("/perf-script/source-lines", test_source_lines);
  g_test_add_func("/perf-script/shared-outer-frames", test_shared_outer_frames);
  g_test_add_func("/perf-script/skipped-lines", test_skipped_lines);
  g_test_add_func("/perf-script/last-sample", test_last_sample);
  g_test_add_func("/perf-script/measures", test_measures);
  g_test_add_func("/perf-script/default-metric", test_default_metric);
  g_test_add_func("/perf-script/kinds-of-core", test_kinds_of_core);
  g_test_add_func("/perf-script/off-cpu", test_off_cpu);
  g_test_add_func("/perf-script/like-the-kernel", test_like_the_kernel);
  g_test_add_func("/perf-script/processors-and-losses", test_processors_and_losses);
  return g_test_run();
}
