/* The profiles of Go, .NET, Android, Sysprof and web flame graphs. */
#include "model/profile/ember-history.h"
#include "tests/binary/ember-test-checks.h"
#include "tests/support/ember-test-events.h"

#define BYTES(literal) ((EmberText){literal, sizeof(literal) - 1})

static void
test_go_dump(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "go-text", ember_text("starting\npanic: no\n\ngoroutine 4 [sync.Mutex.Lock, 5 minutes]:\n"
                            "main.(*T).Put(...)\n\tt.go:3\nmain.run({0x1, 0x2})\n\tm.go:9 +0x1\n"
                            "created by main.main in goroutine 1\n\tm.go:2 +0x1\n\n"
                            "goroutine 5 [running]:\nmain.a()\n\tm.go:1\nmain.b()\n"));

  ember_test_assert_stacks(profile, "goroutine", "main.run;main.(*T).Put 1\n");
  ember_test_assert_sample_labels(
      profile, "created by=main.main state=blocked status=sync.Mutex.Lock waited=5\n");
  ember_test_assert_warning(profile, 1, "Skipped 1 line");
  ember_test_assert_warning(profile, 0, "ends within a stack");
}

static void
test_go_scaling(void)
{
#define FRAME " @ 0x1\n#\t0x1\tmain.f+0x1\tm.go:1\n\n"
#define MUTEX "--- mutex:\ncycles/second=2000000000\nsampling period=5\n"
  g_autoptr(EmberProfile) heap = ember_test_load(
      "go-text",
      ember_text("heap profile: 1: 1000 [1: 1000] @ heap/2000\n1: 1000 [1: 1000]" FRAME));
  g_autoptr(EmberProfile) unscaled = ember_test_load("go-text", ember_text(MUTEX "200 3" FRAME));
  g_autoptr(EmberProfile) scaled = ember_test_load("go-text", ember_text(MUTEX "200 15" FRAME));

  /* 1000 / (1 - 1/e) */
  ember_test_assert_stacks(heap, "inuse_space", "main.f 1581\n");
  ember_test_assert_stacks(unscaled, "delay", "main.f 500\n");
  ember_test_assert_stacks(scaled, "delay", "main.f 100\n");
}

static void
test_flamegraph_json(void)
{
  g_autoptr(EmberProfile) tree = ember_test_load_file("flamegraph-json", "tree.json");
  g_autoptr(EmberProfile) bars = ember_test_load_file("flamegraph-json", "pyroscope.json");
  g_autoptr(EmberProfile) own = ember_test_load(
      "flamegraph-json", ember_text("{\"n\":\"a\",\"v\":1,\"c\":[{\"n\":\"b\",\"v\":4}]}"));
  g_autoptr(EmberProfile) both = ember_test_load(
      "flamegraph-json", ember_text("{\"flamebearer\":{\"names\":[\"total\",\"a\"],\"levels\":[[0,"
                                    "2,0,0,5,0,0],[0,2,2,0,5,5,1]]}}"));

  ember_test_assert_stacks(tree, NULL, "main 2\nmain;parse 3\n");
  ember_test_assert_stacks(bars, "bytes", "main 2\nmain;draw 4\nmain;parse 3\n");
  g_assert_cmpstr(ember_test_metric(bars, "bytes")->measure, ==, EMBER_MEASURE_IN_USE);
  ember_test_assert_stacks(own, NULL, "a 1\na;b 4\n");
  ember_test_assert_stacks(both, "before", "a 2\n");
  ember_test_assert_stacks(both, "after", "a 5\n");
}

static void
test_flamegraph_json_values(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "flamegraph-json", ember_text("{\"n\":\"a\",\"v\":\"5\",\"c\":[{\"n\":\"b\",\"v\":null}]}"));

  ember_test_assert_stacks(profile, NULL, "a 5\n");
  ember_test_assert_warning(profile, 1, "not a number");
  ember_test_refuse(NULL, ember_text("{\"names\":[\"total\"],\"levels\":[[0,null,0,0]]}"),
                    EMBER_ERROR_MALFORMED, "levels");
}

static void
test_pyroscope_metadata(void)
{
#define BARS(metadata)                                                                             \
  ember_text("{\"names\":[\"total\",\"a\",\"b\",\"c\"],\"levels\":[[0,9,0,0],[0,4,4,1,0,5,2,2],"   \
             "[6,3,3,3,-1,1,1,1]]," metadata "}")
  g_autoptr(EmberProfile) time =
      ember_test_load("flamegraph-json", BARS("\"sampleRate\":1000000000"));
  g_autoptr(EmberProfile) locks =
      ember_test_load("flamegraph-json", BARS("\"units\":\"lock_nanoseconds\""));

  ember_test_assert_stacks(time, "time", "a 4\nb 2\nb;c 3\n");
  ember_test_assert_warning(time, 0, "Skipped 1 record");
  g_assert_cmpint(time->metrics[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpstr(locks->metrics[0].measure, ==, EMBER_MEASURE_LOCKS);
}

static void
test_d3_deltas(void)
{
#define TREE(main, parse)                                                                          \
  ember_text("{\"n\":\"main\",\"v\":9,\"d\":" main ",\"c\":[{\"n\":\"parse\",\"v\":5,\"d\":" parse \
             "}]}")
  g_autoptr(EmberProfile) totals = ember_test_load_file("flamegraph-json", "delta.json");
  g_autoptr(EmberProfile) own = ember_test_load("flamegraph-json", TREE("1", "-4"));
  g_autoptr(EmberProfile) unfit = ember_test_load("flamegraph-json", TREE("0", "6"));
  g_autoptr(EmberProfile) unchanged = ember_test_load("flamegraph-json", TREE("0", "0"));

  ember_test_assert_stacks(totals, "before", "main 2\nmain;draw 3\nmain;parse 2\n");
  ember_test_assert_stacks(totals, NULL, "main 2\nmain;draw 2\nmain;parse 5\n");
  g_assert_cmpstr(totals->metrics[totals->baseline_metric].name, ==, "before");
  ember_test_assert_stacks(own, "before", "main 3\nmain;parse 9\n");
  ember_test_assert_note(own, "self value");
  ember_test_assert_stacks(unfit, "samples", "main 4\nmain;parse 5\n");
  ember_test_assert_warning(unfit, 0, "do not fit");
  g_assert_cmpuint(unchanged->n_metrics, ==, 1);
}

static void
test_sysprof(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("sysprof", "shop.syscap");

  ember_test_assert_stacks(profile, "samples", "main;parse 1\n");
  ember_test_assert_stacks(profile, "allocated", "main 130\n");
  ember_test_assert_stacks(profile, "leaked", "main 30\n");
  ember_test_assert_counter_list(
      profile,
      "cpu load (percent) 2:50\nheap used (bytes) 3:100 3:100 4:130 4:130 5:130 5:30 6:30\n");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "shop");
  g_assert_cmpstr(profile->markers[0].detail, ==, "gtk: window");
  g_assert_cmpint(profile->markers[0].end - profile->markers[0].start, ==, 3000);
}

/* What the heap held when it was largest between two times, in microseconds. */
static gint64
weigh_moment(const EmberProfile *profile, gint64 from, gint64 to)
{
  const EmberHistory *history = ember_test_metric(profile, "peak")->history;
  gint64 held = 0;

  for (EmberSampleId i = 0; i < profile->n_samples; i++)
    held += ember_history_weigh(history, i, from * 1000, to * 1000);
  return held;
}

/* The file starts with another thread's free of the large block. */
static void
test_sysprof_memory(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("sysprof", "memory.syscap");

  ember_test_assert_stacks(profile, NULL, "main;draw 30\nmain;parse 500\n");
  ember_test_assert_stacks(profile, "leaked", "main;draw 30\n");
  ember_test_assert_stacks(profile, "allocated", "main;draw 38\nmain;parse 500\n");
  ember_test_assert_stacks(profile, "allocations", "main;draw 2\nmain;parse 1\n");
  ember_test_assert_stacks(profile, "temporary", "main;draw 1\n");
  g_assert_true(ember_metric_has_times(ember_test_metric(profile, "leaked")));
  g_assert_cmpint(weigh_moment(profile, 0, 1999), ==, 30);
  g_assert_cmpint(weigh_moment(profile, 4000, 4001), ==, 530);
  g_assert_cmpint(weigh_moment(profile, 6001, 6999), ==, 30);
  g_assert_cmpint(weigh_moment(profile, 6001, 9000), ==, 38);
}

/* Its symbols are gzipped, in two chunks. */
static void
test_sysprof_script(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("sysprof", "script.syscap");

  ember_test_assert_stacks(profile, "samples", "main;onClick 1\nonClick 1\n");
  ember_test_assert_stacks(profile, "wall", "main 4000\nmain;parse 3000\n");
  g_assert_cmpstr(ember_test_sample_thread(profile, 1)->name, ==, "shop");
  g_assert_cmpstr(profile->mappings[1].build_id, ==, "c0ffee");
  g_assert_cmpstr(profile->markers[0].detail, ==, "Gjs: slow");
  ember_test_assert_note(profile, "D-Bus");
  ember_test_assert_warning(profile, 0, "1 record of an unknown type");
}

static void
test_nettrace_plain_headers(void)
{
#define STACK "Shop.Main();Shop.Pay() "
  g_autoptr(EmberProfile) profile = ember_test_load_file("nettrace", "plain-headers.nettrace");

  ember_test_assert_stacks(profile, "managed", STACK "1\n");
  ember_test_assert_stacks(profile, "allocated", STACK "102400\n");
  ember_test_assert_stacks(profile, "exceptions", STACK "1\n");
  ember_test_assert_stacks(profile, "contention", STACK "3000\n");
  ember_test_assert_sample_labels(
      profile, "state=running\nclass=System.Byte[]\nclass=System.Exception\nstate=blocked\n");
  ember_test_assert_counter_list(profile, "heap used (bytes) 7:10\nthreads () 8:3\n");
  g_assert_cmpstr(profile->markers[0].name, ==, "Checkout");
  g_assert_cmpstr(ember_test_get_function(profile, "Shop.Pay()")->module, ==, "shop.dll");
  ember_test_assert_note(profile, "1 other event");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_nettrace(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("nettrace", "shop.nettrace");

  ember_test_assert_stacks(profile, "samples", "Shop.Main();Shop.Parse() 2\n");
  ember_test_assert_sample_labels(profile, "state=running\nstate=external\n");
  /* The second suspension is the sampler's. */
  g_assert_cmpuint(profile->n_markers, ==, 1);
  g_assert_cmpint(profile->markers[0].end - profile->markers[0].start, ==, 2000);
}

static void
test_perfetto(gconstpointer name)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("perfetto", name);

  ember_test_assert_stacks(profile, "wall", "main 7000\nmain;parse 3000\n");
  ember_test_assert_stacks(profile, "samples", "spin 1\n");
  ember_test_assert_counter_list(profile, "cache (bytes) 6:2048\n");
  g_assert_cmpstr(profile->markers[0].name, ==, "fetch");
  g_assert_cmpint(profile->markers[0].end - profile->markers[0].start, ==, 2000);
}

static void
test_atrace(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("perfetto", "atrace.pftrace");

  ember_test_assert_stacks(profile, "wall", "draw 4000\n");
  ember_test_assert_counter_list(profile, "frames () 1:3\n");
}

/* Chromium's sampler, with names appended for one of two modules that share an address. */
static void
test_perfetto_sampler(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("perfetto", "sampler.pftrace");

  ember_test_assert_stacks(profile, "wall-samples", "main;other.so+0x20 1\nmain;price;round 2\n");
  g_assert_cmpint(ember_test_get_frame(profile, "round")->kind, ==, EMBER_KIND_INLINED);
  g_assert_cmpuint(ember_test_get_frame(profile, "price")->line, ==, 9);
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "CrRendererMain");
  g_assert_cmpint(profile->sample_time[2], ==, 20000);
}

/* Three dumps, of which the first comes in parts before its stacks, and one that has no end. */
static void
test_perfetto_heap(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("perfetto", "heap.pftrace");

  ember_test_assert_stacks(profile, "peak", "main;load 300\n");
  ember_test_assert_stacks(profile, "leaked", "main;load 70\n");
  ember_test_assert_stacks(profile, "allocated", "main;draw 58\nmain;load 400\n");
  ember_test_assert_stacks(profile, "allocations", "main;draw 2\nmain;load 5\n");
  ember_test_assert_counter_list(profile, "heap used (bytes) 1:130 3:300 5:70\n");
  g_assert_cmpint(weigh_moment(profile, 2, 3), ==, 130);
  g_assert_cmpint(weigh_moment(profile, 5, 6), ==, 70);
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "shop");
  ember_test_assert_warning(profile, 0, "has no end");
  ember_test_assert_warning(profile, 0, "ends early");
}

/* In the layout of Android 10. */
static void
test_perfetto_heap_at_peak(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("perfetto", "heap-at-peak.pftrace");

  ember_test_assert_stacks(profile, "peak", "main;draw 64\nmain;load 640\n");
  g_assert_cmpint(ember_test_metric(profile, "leaked")->total, ==, 0);
  g_assert_cmpstr(ember_test_get_function(profile, "load")->module, ==, "libshop.so");
  ember_test_assert_note(profile, "attached");
}

static char *
list_states(const EmberProfile *profile, gint64 tid)
{
  g_autofree EmberLabelId *states =
      ember_profile_pick_labels(profile, ember_profile_find_key(profile, "state", NULL));
  GString *list = g_string_new(NULL);

  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    const EmberThread *thread = ember_test_sample_thread(profile, i);
    EmberLabelId state = states[ember_profile_get_labels(profile, i)];

    if (state && thread->tid == tid)
      g_string_append_printf(list, "%s %s %d, ", list->len ? "then" : thread->name,
                             profile->labels[state].value,
                             (int)(profile->sample_duration[i] / 1000));
  }
  return g_string_free(list, FALSE);
}

/* The worker's events are in the compact form, and some are lost after it starts again. */
static void
test_perfetto_scheduling(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("perfetto", "scheduling.pftrace");
  g_autofree char *shop = list_states(profile, 10), *worker = list_states(profile, 11),
                  *other = list_states(profile, 20);

  g_assert_cmpstr(shop, ==,
                  "shop running 1, then running 2, then sleeping 2, then runnable 1, then running "
                  "1, then running 1, ");
  g_assert_cmpstr(worker, ==, "worker running 2, then blocked 2, then runnable 1, ");
  g_assert_cmpstr(other, ==, "other running 3, then runnable 3, ");
  ember_test_assert_stacks(profile, NULL, "draw 6000\n");
  ember_test_assert_stacks(profile, "cpu", "[outside slices] 7000\ndraw 3000\n");
  ember_test_assert_stacks(profile, "off-cpu", "[outside slices] 6000\ndraw 3000\n");
  ember_test_assert_counter_list(profile,
                                 "cpu 0 frequency (kHz) 2:800000\nresident (bytes) 4:4096\n");
  ember_test_assert_note(profile, "ftrace_events, android_log");
}

static void
test_simpleperf(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("simpleperf", "shop.trace");

  ember_test_assert_stacks(profile, "cpu-clock", "main;parse 250\nmain;shop.so+0x10 100\n");
  ember_test_assert_stacks(profile, "off-cpu", "main 5000\n");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "shop");
}

static void
test_refusals(void)
{
  const struct {
    EmberText content;
    const char *words;
  } cases[] = {
      {BYTES("SIMPLEPERF\2\0\0\0\0\0"), "Version 2"},
      {BYTES("Nettrace\0\0\0\0\6\0\0\0\0\0\0\0"), "Version 6"},
      {BYTES("{\"version\":2,\"flamebearer\":{}}"), "Version 2"},
      {BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x10\x27\0\0\0\0\0\0"), "gperftools"},
      {BYTES("heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ 0x1\n"), "gperftools"},
      {BYTES("memray\0\x0b\0\0\0"), "memray flamegraph"},
      {BYTES("*version\n3\nclock=dual\n*threads\n"), "ART"},
      {BYTES("v8-version,11,3,244,8,0\nv8-platform,linux,linux\n"), "--cpu-prof"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    ember_test_refuse(NULL, cases[i].content, EMBER_ERROR_UNSUPPORTED, cases[i].words);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/go-text/dump", test_go_dump);
  g_test_add_func("/go-text/scaling", test_go_scaling);
  g_test_add_func("/flamegraph-json/layouts", test_flamegraph_json);
  g_test_add_func("/flamegraph-json/values", test_flamegraph_json_values);
  g_test_add_func("/flamegraph-json/pyroscope", test_pyroscope_metadata);
  g_test_add_func("/flamegraph-json/deltas", test_d3_deltas);
  g_test_add_func("/sysprof/capture", test_sysprof);
  g_test_add_func("/sysprof/memory", test_sysprof_memory);
  g_test_add_func("/sysprof/script", test_sysprof_script);
  g_test_add_func("/nettrace/plain-headers", test_nettrace_plain_headers);
  g_test_add_func("/nettrace/trace", test_nettrace);
  g_test_add_data_func("/perfetto/plain", "shop.pftrace", test_perfetto);
  g_test_add_data_func("/perfetto/deflated", "deflated.pftrace", test_perfetto);
  g_test_add_data_func("/perfetto/zstd", "zstd.pftrace", test_perfetto);
  g_test_add_func("/perfetto/sampler", test_perfetto_sampler);
  g_test_add_func("/perfetto/heap", test_perfetto_heap);
  g_test_add_func("/perfetto/heap-at-peak", test_perfetto_heap_at_peak);
  g_test_add_func("/perfetto/scheduling", test_perfetto_scheduling);
  g_test_add_func("/perfetto/atrace", test_atrace);
  g_test_add_func("/simpleperf/report", test_simpleperf);
  g_test_add_func("/unread/refusals", test_refusals);
  return g_test_run();
}
