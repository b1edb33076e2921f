/* perf.data's containers and records, on recordings written here. */
#include "tests/native/ember-test-elf.h"
#include "tests/native/ember-test-perf.h"
#include "tests/support/ember-test-home.h"

#include <time.h>

#define LOW 0x400000
#define HIGH 0x7f0000000000
#define KERNEL 0xffffffff81000000
#define IN(base, function) ((base) + EMBER_TEST_FUNCTION(function) + 8)
#define COOK(function) IN(LOW, function)

static void
map(EmberTestPerf *perf, gint32 pid, guint64 time, guint64 base, const char *name, guint8 id,
    const char *functions)
{
  const char *path = ember_test_save_elf(name, (EmberTestElf){functions, id});

  ember_test_perf_build_id(perf, path, ember_test_build_id(id));
  ember_test_perf_map(perf, pid, time, path, base + 0x1000, 0x1000, 0x1000, 0);
}

/* Process 10 runs main, stir and chop. */
static EmberTestPerf *
start_cook(EmberTestPerf *perf)
{
  ember_test_perf_exec(perf, 10, 1, "cook");
  map(perf, 10, 2, LOW, "cook", 1, "main stir _ZN5Knife4chopEi");
  return perf;
}

static EmberTestPerf *
new_cook(void)
{
  EmberTestPerf *perf = ember_test_perf_new();

  ember_test_perf_clock(perf, 0);
  return start_cook(perf);
}

static void
add_cooking(EmberTestPerf *perf)
{
  for (guint i = 0; i < 3; i++)
    ember_test_perf_sample(
        perf, (EmberTestSample){0, 10, .time = 100 + i, CHAIN(COOK(1 + i / 2), COOK(0))});
}

#define COOKING "main;Knife::chop 1\nmain;stir 2\n"

static const char *
save_companion(const char *kind, const char *name, EmberText content)
{
  ember_test_keep_seed(kind, content);
  return ember_test_save(name, content);
}

static void
add_kernel(EmberTestPerf *perf)
{
  g_autofree char *name =
      g_strdup_printf(".debug/.build-id/77/%s/kallsyms", ember_test_build_id(0x77) + 2);

  ember_test_perf_build_id(perf, "[kernel.kallsyms]", ember_test_build_id(0x77));
  ember_test_perf_map(perf, -1, 0, "[kernel.kallsyms]_text", KERNEL, 0x10000, KERNEL, 0);
  save_companion("kallsyms", name,
                 ember_text("ffffffff81000000 T _text\n"
                            "ffffffff81000100 T schedule\n"
                            "ffffffff81000200 t io_schedule\n"
                            "ffffffffc0000000 t play\t[snd_hda]\n"));
}

static void
assert_where(EmberProfile *profile, const char *metric, const char *condition, const char *expected)
{
  g_autoptr(EmberQuery) query = ember_query_new();

  query->metric = g_strdup(metric);
  query->grouping = EMBER_GROUP_NONE;
  g_ptr_array_add(query->where, g_strdup(condition));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view = ember_view_tree_new(tree);
  g_autofree char *folded = ember_test_fold_view_tree(view);
  g_assert_cmpstr(folded, ==, expected);
}

static void
test_containers(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();

  add_cooking(perf);
  for (guint i = 0; i < 4; i++) {
    perf->compresses = i >= 2;
    g_autoptr(GBytes) bytes = i % 2 ? ember_test_perf_to_pipe(perf) : ember_test_perf_to_file(perf);
    g_autoptr(EmberProfile) profile = ember_test_load("perf.data", ember_test_bytes_text(bytes));

    ember_test_assert_stacks(profile, NULL, COOKING);
    g_assert_cmpuint(profile->warnings->len + profile->notes->len, ==, 0);
    g_assert_cmpint(profile->metrics[ember_profile_find_metric(profile, "cpu-clock")].total, ==,
                    3000);
  }
}

static void
test_large(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();

  for (guint i = 0; i < 5000; i++)
    add_cooking(perf);
  for (perf->compresses = 0; perf->compresses < 2; perf->compresses++) {
    g_autoptr(EmberProgress) progress = ember_progress_new();
    g_autoptr(EmberProfile) profile =
        ember_test_perf_load(perf, &(EmberLoadOptions){.progress = progress});

    ember_test_assert_stacks(profile, NULL, "main;Knife::chop 5000\nmain;stir 10000\n");
    g_assert_cmpfloat_with_epsilon(ember_progress_get_fraction(progress), 1, 0.01);
  }
}

static void
test_folder(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();
  g_autoptr(GBytes) mappings = NULL;
  g_autoptr(GBytes) samples = NULL;
  g_autoptr(GBytes) header = NULL;

  perf->compresses = TRUE;
  mappings = ember_test_perf_steal_records(perf);
  add_cooking(perf);
  samples = ember_test_perf_steal_records(perf);
  ember_test_perf_exec(perf, 11, 0, "other");
  header = ember_test_perf_to_file(perf);
  ember_test_save("run/data.0", ember_test_bytes_text(samples));
  ember_test_save("run/data.1", ember_text(""));
  ember_test_save("run/data.2", ember_test_bytes_text(mappings));
  ember_test_save("run/data", ember_test_bytes_text(header));
  for (guint i = 0; i < 2; i++) {
    g_autoptr(GFile) file = g_file_new_for_path(ember_test_home_path(i ? "run/data" : "run"));
    g_autoptr(EmberProfile) profile = ember_load_file(file, NULL, NULL, NULL);

    ember_test_assert_stacks(profile, NULL, COOKING);
    g_assert_cmpuint(profile->warnings->len, ==, 0);
  }
}

/* The samples come first in the file, as when another processor's buffer is written out earlier. */
static void
test_fork_exec_and_dlopen(void)
{
  static const guint64 samples[][2] = {{20, 600}, {10, 500}, {20, 450},
                                       {10, 150}, {10, 50},  {20, 250}};
  g_autoptr(EmberTestPerf) perf = new_cook();
  g_autoptr(EmberProfile) profile = NULL;
  g_autofree char *folded = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    ember_test_perf_sample(perf, (EmberTestSample){0, samples[i][0], .time = samples[i][1],
                                                   CHAIN(IN(HIGH, 0), COOK(0))});
  ember_test_perf_sample(perf, (EmberTestSample){0, 10, 11, 150, CHAIN(COOK(1))});
  ember_test_perf_fork(perf, 10, 11, 10, 120);
  map(perf, 20, 501, LOW, "wash", 4, "scrub");
  ember_test_perf_exec(perf, 20, 500, "wash");
  map(perf, 10, 300, HIGH, "libpepper.so", 3, "grind");
  ember_test_perf_fork(perf, 20, 20, 10, 200);
  map(perf, 10, 100, HIGH, "libsalt.so", 2, "sprinkle");
  profile = ember_test_perf_load(perf, NULL);
  folded = ember_test_fold(profile, NULL, EMBER_GROUP_COMMAND);
  g_assert_cmpstr(folded, ==,
                  "cook;main;[unknown] 1\ncook;main;grind 1\ncook;main;sprinkle 3\ncook;stir 1\n"
                  "wash;scrub;[unknown] 1\n");
}

/* A call may be a function's last instruction, and then returns to the next function's first. */
static void
test_return_address(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();
  guint64 end = LOW + EMBER_TEST_FUNCTION(0) + 0x80;

  ember_test_perf_sample(perf, (EmberTestSample){0, 10, .time = 9, CHAIN(end, end)});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL, "main;[cook] 1\n");
}

static void
test_same_as_text(void)
{
  g_autoptr(EmberTestPerf) perf = ember_test_perf_new();
  guint atom = ember_test_perf_event(perf, "cpu_atom/cycles/P", (struct perf_event_attr){0});
  guint core = ember_test_perf_event(perf, "cpu_core/cycles/P", (struct perf_event_attr){0});
  guint faults = ember_test_perf_event(perf, "faults", (struct perf_event_attr){1, .config = 2});
  g_autoptr(EmberProfile) text = ember_test_load(
      "perf-script",
      ember_text("cook 10/10 [000] 0.000000100: 7 cpu_core/cycles/P:\n\t1 stir (/cook)\n\n"
                 "cook 10/10 [000] 0.000000200: 2 faults:\n\t1 stir (/cook)\n\n"
                 "cook 10/10 [003] 0.000000300: 5 cpu_atom/cycles/P:\n\t1 main (/cook)\n\n"));

  start_cook(perf);
  ember_test_perf_sample(perf, (EmberTestSample){faults, 10, 10, 200, 2, CHAIN(COOK(1))});
  ember_test_perf_sample(perf, (EmberTestSample){core, 10, 10, 100, 7, CHAIN(COOK(1))});
  perf->cpu = 3;
  ember_test_perf_sample(perf, (EmberTestSample){atom, 10, 10, 300, 5, CHAIN(COOK(0))});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL, "main 5\nstir 7\n");
  assert_where(profile, "cycles:P", "cpu=3", "main 5\n");
  g_assert_cmpuint(profile->n_metrics, ==, text->n_metrics);
  g_assert_cmpint(profile->duration, ==, text->duration);
  for (guint i = 0; i < text->n_metrics; i++) {
    g_autofree char *expected = ember_test_fold(text, text->metrics[i].name, EMBER_GROUP_NONE);

    ember_test_assert_stacks(profile, text->metrics[i].name, expected);
    g_assert_cmpstr(profile->metrics[i].measure, ==, text->metrics[i].measure);
  }
}

static void
test_group_counts(void)
{
  struct perf_event_attr attr = {.sample_type = PERF_SAMPLE_READ,
                                 .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID};
  const guint64 counts[][5] = {{2, 30, 100, 4, 101}, {2, 70, 100, 4, 101}, {2, 80, 100, 9, 101}};
  g_autoptr(EmberTestPerf) perf = ember_test_perf_new();

  ember_test_perf_event(perf, "cycles", attr);
  ember_test_perf_event(perf, "cache-misses", attr);
  start_cook(perf);
  for (guint i = 0; i < 3; i++)
    ember_test_perf_sample(
        perf, (EmberTestSample){0, 10, .time = 9 + i, CHAIN(COOK(i)), BYTES(counts[i])});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, "cycles", "Knife::chop 10\nmain 30\nstir 40\n");
  ember_test_assert_stacks(profile, "cache-misses", "Knife::chop 5\nmain 4\n");
}

static void
test_branch_stacks(void)
{
  const guint64 calls[] = {COOK(1), COOK(2) - 8, 0, COOK(0), COOK(1) - 8, 0};
  g_autoptr(EmberTestPerf) perf = ember_test_perf_new();

  ember_test_perf_event(
      perf, "cycles",
      (struct perf_event_attr){.sample_type = PERF_SAMPLE_BRANCH_STACK,
                               .branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK});
  start_cook(perf);
  ember_test_perf_sample(
      perf, (EmberTestSample){0, 10, .time = 9, CHAIN(COOK(2), 0x1234), .branches = BYTES(calls)});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL, "main;stir;Knife::chop 1\n");
}

static void
test_lost(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();
  const guint64 lost[] = {100, 42};

  add_cooking(perf);
  ember_test_perf_record(perf, PERF_RECORD_LOST, 0, 10, 10, 102, BYTES(lost));
  ember_test_perf_record(perf, PERF_RECORD_LOST_SAMPLES, 0, 0, 0, 0, BYTES(lost[1]));
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_warning(profile, 0, "lost 42 samples");
  g_assert_cmpuint(profile->n_markers, ==, 1);
  g_assert_cmpstr(profile->markers[0].name, ==, "Lost samples");
  g_assert_cmpint(profile->markers[0].start, ==, 2);
}

/* Whether 127 frames are the limit shows in whether any chain is longer. */
static void
test_truncated(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();
  guint64 chain[131] = {0};

  for (guint i = 0; i < 130; i++)
    chain[i] = COOK(1);
  for (guint length = 126; length <= 128; length++) {
    ember_test_perf_sample(perf,
                           (EmberTestSample){0, 10, .time = length, .chain = chain + 130 - length});
    g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
    if (length == 126)
      g_assert_cmpuint(profile->notes->len, ==, 0);
    else
      g_assert_cmpint(ember_test_figures(profile, NULL, "[truncated]").total, ==, 1);
  }
}

static void
test_kernel(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();
  const char *module = "/lib/modules/0.1/snd-hda.ko.xz";

  ember_test_perf_map(perf, -1, 0, module, 0xffffffffc0000000, 0x1000, 0, 0);
  ember_test_perf_sample(
      perf,
      (EmberTestSample){0, 10, .time = 9, CHAIN(0xffffffffc0000010, KERNEL + 0x110, COOK(0))});
  add_kernel(perf);
  g_autoptr(EmberProfile) cached = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(cached, NULL, "main;schedule;play 1\n");
  g_assert_cmpint(cached->functions[ember_test_function(cached, "play")].kind, ==,
                  EMBER_KIND_KERNEL);

  /* After another boot the kernel is the same but has moved, and its modules have moved apart. */
  ember_test_perf_map(perf, -1, 0, "[kernel.kallsyms]_text", KERNEL - 0x100, 0x10000,
                      KERNEL - 0x100, 0);
  g_autoptr(EmberProfile) moved = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(moved, NULL, "main;io_schedule;[snd-hda.ko.xz] 1\n");
}

static void
test_other_kernel(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();

  ember_test_perf_map(perf, -1, 0, "[kernel.kallsyms]_text", KERNEL, 0x10000, KERNEL, 0);
  ember_test_perf_sample(perf, (EmberTestSample){0, 10, .time = 9, CHAIN(KERNEL + 0x110, COOK(0))});
  for (guint i = 0; i < 2; i++) {
    g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);

    ember_test_assert_stacks(profile, NULL, "main;[kernel.kallsyms] 1\n");
    g_assert_cmpint(ember_test_get_gap(profile, "[kernel.kallsyms]"), ==, EMBER_GAP_OTHER_KERNEL);
    ember_test_perf_build_id(perf, "[kernel.kallsyms]", ember_test_build_id(0x77));
  }
}

static void
test_jit_map(void)
{
  g_autoptr(EmberTestPerf) perf = ember_test_perf_new();

  ember_test_perf_clock(perf, 0);
  ember_test_perf_map(perf, 99999999, 1, "//anon", 0x5000, 0x1000, 0x5000, 0);
  ember_test_perf_sample(perf,
                         (EmberTestSample){0, 99999999, .time = 9, CHAIN(0x5010, 0x5110, 0x5900)});
  g_autoptr(EmberProfile) bare = ember_test_perf_load(perf, NULL);
  g_assert_cmpint(ember_test_get_gap(bare, "/tmp/perf-99999999.map"), ==, EMBER_GAP_NO_JIT_MAP);

  save_companion(
      "jit-map", "recorded/perf-99999999.map",
      ember_text("5000 80 old\nnonsense\n0x5100 0x80 outer->in lined\r\n5000 40 new\n5800 200 cu"));
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL, "[perf-99999999.map];outer;in lined;new 1\n");
  ember_test_assert_noted(profile, "several functions at one address");
}

static void
test_jitdump(void)
{
  /* clang-format off */
  static const struct {
    guint32 header[10];
    struct { guint32 type, size; guint64 time, start, count, address; guint32 line, other; char file[8]; } lines;
    struct { guint32 type, size; guint64 time, ids, vma, start, length, index; char name[8]; } loads[2];
    struct { guint32 type, size; guint64 time, ids, vma, from, to, length, index; } move;
  } dump = {
      {0x4a695444, 1, 40},
      {2, 56, 10, 0x5000, 1, 0x5008, 12, 0, "app.js"},
      {{0, 64, 10, 0, 0x5000, 0x5000, 0x80, 1, "first"}, {0, 64, 30, 0, 0x5000, 0x5000, 0x80, 2, "second"}},
      {1, 64, 20, 0, 0x5100, 0x5000, 0x5100, 0x80, 1},
  };
  /* clang-format on */
  static const guint64 samples[][2] = {{15, 0x5010}, {35, 0x5010}, {36, 0x5110}, {16, 0x5010}};
  g_autoptr(EmberTestPerf) perf = ember_test_perf_new();

  ember_test_perf_event(perf, "cycles",
                        (struct perf_event_attr){.use_clockid = TRUE, .clockid = CLOCK_MONOTONIC});
  ember_test_perf_map(perf, 7, 1, save_companion("jitdump", "jit-7.dump", BYTES(dump)), 0x9000,
                      0x1000, 0, 0);
  ember_test_perf_map(perf, 7, 2, "//anon", 0x5000, 0x1000, 0x5000, 0);
  for (gsize i = 0; i < G_N_ELEMENTS(samples); i++)
    ember_test_perf_sample(perf,
                           (EmberTestSample){0, 7, .time = samples[i][0], CHAIN(samples[i][1])});
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  ember_test_assert_stacks(profile, NULL, "first 3\nsecond 1\n");
  const EmberFrame *frame = &profile->frames[profile->stack_frame[profile->sample_stack[3]]];
  g_assert_cmpstr(profile->functions[frame->function].file, ==, "app.js");
  g_assert_cmpuint(frame->line, ==, 12);
}

/* Off the processor */

static void
add_scheduling(EmberTestPerf *perf, guint event, guint32 tid, guint64 time, guint32 subject,
               guint32 state, guint64 leaf)
{
  guint32 raw[3] = {subject, state};

  ember_test_perf_sample(
      perf, (EmberTestSample){event, tid, tid, time, CHAIN(leaf, COOK(0)), .raw = BYTES(raw)});
}

static EmberTestPerf *
new_scheduled_cook(void)
{
  EmberTestPerf *perf = new_cook();
  struct perf_event_attr attr = {PERF_TYPE_TRACEPOINT, .config = 300,
                                 .sample_type = PERF_SAMPLE_RAW};

  ember_test_perf_event(perf, "sched:sched_switch", attr);
  attr.config++;
  ember_test_perf_event(perf, "sched:sched_waking", attr);
  add_kernel(perf);
  return perf;
}

static void
test_states(void)
{
  g_autoptr(EmberTestPerf) perf = new_scheduled_cook();
  static const guint64 waits[][3] = {{1, KERNEL + 0x110, 100},
                                     {2, KERNEL + 0x110, 200},
                                     {2, KERNEL + 0x210, 300},
                                     {0x100, COOK(1), 400}};

  for (guint i = 0; i < G_N_ELEMENTS(waits); i++) {
    guint64 time = 1000 * (i + 1);

    add_scheduling(perf, 1, 10, time, 0, waits[i][0], waits[i][1]);
    if (i == 0)
      add_scheduling(perf, 2, 0, time + 70, 10, 0, KERNEL);
    add_scheduling(perf, 1, 0, time + waits[i][2], 10, 0, KERNEL);
  }
  ember_test_perf_sample(perf, (EmberTestSample){0, 10, .time = 1500, CHAIN(COOK(0))});
  g_autoptr(GBytes) piped = ember_test_perf_to_pipe(perf);
  g_autoptr(EmberProfile) profile = ember_test_load("perf.data", ember_test_bytes_text(piped));
  assert_where(profile, "off-cpu", "state=sleeping", "main;schedule 70\n");
  assert_where(profile, "off-cpu", "state=runnable", "main;schedule 30\nmain;stir 400\n");
  assert_where(profile, "off-cpu", "state=blocked", "main;schedule 200\n");
  assert_where(profile, "off-cpu", "state=in I/O", "main;io_schedule 300\n");
  assert_where(profile, "cpu-clock", "state=running", "main 1000\n");

  gint64 covered = 0;
  for (EmberSampleId i = 0; i < profile->n_samples; i++)
    covered += profile->sample_duration[i];
  g_assert_cmpint(covered, ==, 4400 - 1000);
}

/* A recording of one process sees it stop, but only switch records say when it goes on. */
static void
test_switch_records(void)
{
  g_autoptr(EmberTestPerf) perf = new_scheduled_cook();
  guint16 out = PERF_RECORD_MISC_SWITCH_OUT;
  const guint32 exit[6] = {10, 1, 10, 1};

  add_scheduling(perf, 1, 10, 1000, 0, 1, COOK(1));
  add_scheduling(perf, 1, 10, 2000, 0, 1, COOK(1));
  g_autoptr(EmberProfile) unknown = ember_test_perf_load(perf, NULL);
  g_assert_cmpuint(ember_profile_find_metric(unknown, "off-cpu"), ==, EMBER_NONE);
  ember_test_assert_noted(unknown, "--switch-events");

  for (guint64 time = 1000; time <= 3000; time += 1000) {
    ember_test_perf_record(perf, PERF_RECORD_SWITCH,
                           time < 3000 ? out : out | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT, 10, 10,
                           time + 5, ember_text(""));
    ember_test_perf_record(perf, PERF_RECORD_SWITCH, 0, 10, 10, time + 50, ember_text(""));
  }
  ember_test_perf_record(perf, PERF_RECORD_EXIT, 0, 10, 10, 4000, BYTES(exit));
  ember_test_perf_record(perf, PERF_RECORD_SWITCH_CPU_WIDE, out, 10, 10, 4100, BYTES((guint64){0}));
  ember_test_perf_exec(perf, 11, 9000, "later");
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, NULL);
  assert_where(profile, "off-cpu", "state=sleeping", "main;stir 100\n");
  assert_where(profile, "off-cpu", "state=runnable", "[no stack] 45\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

/* Damage */

static void
test_cut(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();
  guint n_before = 0;

  add_cooking(perf);
  g_autoptr(GBytes) bytes = ember_test_perf_to_file(perf);
  for (EmberText text = {g_bytes_get_data(bytes, NULL), 8}; text.length < g_bytes_get_size(bytes);
       text.length += 4) {
    g_autoptr(GError) error = NULL;
    g_autoptr(EmberProfile) profile = ember_test_try_load(text, NULL, &error);

    g_assert_cmpuint(profile ? profile->n_samples : 0, >=, n_before);
    if (!profile) {
      g_assert_nonnull(strstr(error->message, "cut short"));
      continue;
    }
    n_before = profile->n_samples;
    ember_test_assert_warning(profile, 0, "cut short");
    g_assert_cmpstr(profile->metrics[1].name, ==, "cpu-clock");
  }
  g_assert_cmpuint(n_before, ==, 3);
}

static void
test_damaged(void)
{
  g_autoptr(EmberTestPerf) perf = new_cook();
  const char zeros[16] = {0};

  ember_test_perf_record(perf, PERF_RECORD_SAMPLE, 0, 10, 10, 50, ember_text(""));
  add_cooking(perf);
  g_autoptr(GByteArray) bytes = g_bytes_unref_to_array(ember_test_perf_to_file(perf));
  guint64 data[2];

  /* As when perf is killed: the header has no size, and the file ends in what was never written. */
  memcpy(data, bytes->data + 40, sizeof data);
  memset(bytes->data + 48, 0, 8);
  g_byte_array_append(g_byte_array_set_size(bytes, data[0] + data[1]), (const guint8 *)zeros, 16);
  g_autoptr(EmberProfile) profile =
      ember_test_load("perf.data", (EmberText){(char *)bytes->data, bytes->len});
  ember_test_assert_stacks(profile, NULL, COOKING);
  ember_test_assert_warning(profile, 0, "has not finished");
  ember_test_assert_warning(profile, 0, "A record is damaged");
  ember_test_assert_warning(profile, 0, "Skipped 1 damaged record");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_home("/records/containers", test_containers);
  ember_test_add_with_home("/records/large", test_large);
  ember_test_add_with_home("/records/folder", test_folder);
  ember_test_add_with_home("/records/fork-exec-and-dlopen", test_fork_exec_and_dlopen);
  ember_test_add_with_home("/records/return-address", test_return_address);
  ember_test_add_with_home("/records/same-as-text", test_same_as_text);
  ember_test_add_with_home("/records/group-counts", test_group_counts);
  ember_test_add_with_home("/records/branch-stacks", test_branch_stacks);
  ember_test_add_with_home("/records/lost", test_lost);
  ember_test_add_with_home("/records/truncated", test_truncated);
  ember_test_add_with_home("/records/kernel", test_kernel);
  ember_test_add_with_home("/records/other-kernel", test_other_kernel);
  ember_test_add_with_home("/records/jit-map", test_jit_map);
  ember_test_add_with_home("/records/jitdump", test_jitdump);
  ember_test_add_with_home("/records/states", test_states);
  ember_test_add_with_home("/records/switch-records", test_switch_records);
  ember_test_add_with_home("/records/cut", test_cut);
  ember_test_add_with_home("/records/damaged", test_damaged);
  return g_test_run();
}
