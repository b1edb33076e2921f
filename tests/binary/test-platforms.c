/* The profiles of Go, .NET, Android, Sysprof, OpenTelemetry and web flame graphs. */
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
test_otlp(gconstpointer name)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("otlp", name);

  ember_test_assert_stacks(profile, "cpu", "main;parse 7000\n");
  ember_test_assert_sample_labels(profile,
                                  "service.name=shop tenant=blue\nservice.name=shop tenant=blue\n");
  g_assert_cmpuint(ember_test_get_frame(profile, "parse")->line, ==, 9);
}

static void
test_sysprof(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("sysprof", "shop.syscap");

  ember_test_assert_stacks(profile, "samples", "main;parse 1\n");
  ember_test_assert_stacks(profile, "allocated", "main 130\n");
  ember_test_assert_stacks(profile, "leaked", "main 30\n");
  ember_test_assert_counter_list(profile, "cpu load (percent) 2:50\n");
  g_assert_cmpstr(ember_test_sample_thread(profile, 0)->name, ==, "shop");
  g_assert_cmpstr(profile->markers[0].detail, ==, "gtk: window");
  g_assert_cmpint(profile->markers[0].end - profile->markers[0].start, ==, 3000);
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
  g_test_add_data_func("/otlp/1.8", "shop-1.8.otlp", test_otlp);
  g_test_add_data_func("/otlp/1.10", "shop-1.10.otlp", test_otlp);
  g_test_add_func("/sysprof/capture", test_sysprof);
  g_test_add_func("/nettrace/trace", test_nettrace);
  g_test_add_data_func("/perfetto/plain", "shop.pftrace", test_perfetto);
  g_test_add_data_func("/perfetto/deflated", "deflated.pftrace", test_perfetto);
  g_test_add_func("/perfetto/atrace", test_atrace);
  g_test_add_func("/simpleperf/report", test_simpleperf);
  g_test_add_func("/unread/refusals", test_refusals);
  return g_test_run();
}
