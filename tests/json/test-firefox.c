/* The Firefox Profiler's Gecko and processed formats. */
#include "tests/json/ember-test-json.h"
#include "tests/support/ember-test-events.h"

static void
test_gecko(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("firefox", "gecko.json");
  const EmberFunction *script = ember_test_json_function(profile, "onLoad");

  ember_test_json_assert_stacks(
      profile, NULL,
      "XRE_main;libxul.so+0x10 1\nXRE_main;libxul.so+0x10;onLoad 1\n"
      "XRE_main;libxul.so+0x10;onLoad;(anonymous app.js:30:9) 1\nstart_thread;libxul.so+0x10 1\n");
  g_assert_cmpstr(ember_test_json_function(profile, "libxul.so+0x10")->module, ==, "libxul.so");
  g_assert_cmpstr(ember_test_json_function(profile, "start_thread")->module, ==, "libc.so.6");
  g_assert_cmpstr(script->file, ==, "https://example.org:8080/app.js");
  g_assert_cmpuint(script->line, ==, 12);
  g_assert_true(ember_test_json_has_line(profile, "onLoad", 14));
  g_assert_cmpstr(profile->threads[1].process, ==, "GPU Process");
  g_assert_cmpint(profile->sample_time[profile->n_samples - 1], ==, 10000000);
  g_assert_cmpint(profile->default_grouping, ==, EMBER_GROUP_COMMAND);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_gecko_metrics(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("firefox", "gecko.json");
  g_autoptr(EmberProfile) cycles =
      ember_test_json_load_edited("firefox", "gecko.json", "'ns'", "'variable CPU cycles'");

  g_assert_cmpint(profile->metrics[ember_profile_find_metric(profile, "cpu")].total, ==, 1000);
  g_assert_cmpint(ember_test_figures(cycles, "cycles", "onLoad").total, ==, 950);
  ember_test_json_assert_stacks(profile, "js-allocations", "XRE_main;libxul.so+0x10;onLoad 48\n");
  ember_test_json_assert_stacks(profile, "native-allocations", "XRE_main;libxul.so+0x10 512\n");
  ember_test_json_assert_stacks(profile, "native-deallocations", "XRE_main;libxul.so+0x10 128\n");
}

static void
test_labels_are_not_scripts(void)
{
  static const char *const labels[] = {"Load https://example.org:8080", "Draw (pass 2)", "List[3]",
                                       "ns::Type:4", "0xfeed"};

  for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
    g_autoptr(EmberProfile) profile =
        ember_test_json_load_edited("firefox", "gecko.json", "XRE_main", labels[i]);
    g_assert_cmpint(ember_test_figures(profile, NULL, labels[i]).total, ==, 3);
  }
}

static void
test_embedded_process(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("firefox", "gecko-embedded.json");
  g_autoptr(EmberProfile) damaged =
      ember_test_json_load_edited("firefox", "gecko-embedded.json", "1002", "?");

  ember_test_json_assert_stacks(profile, NULL, "emit 1\nxul.dll+0xff 1\n");
  ember_test_json_assert_times(profile, "0+0 2000000+0");
  g_assert_cmpstr(ember_test_json_function(profile, "emit")->file, ==, "resource://events.js");
  g_assert_cmpuint(profile->n_threads, ==, 2);
  ember_test_assert_warning(damaged, 0, "child process");
}

static void
test_processed_per_thread(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("firefox", "processed-per-thread.json");
  const EmberFrame *leaf = &profile->frames[profile->stack_frame[profile->sample_stack[1]]];

  ember_test_json_assert_stacks(profile, NULL, "main 1\nmain;hash;rotate 4\n");
  ember_test_json_assert_stacks(profile, "cpu", "main;hash;rotate 900000\n");
  g_assert_cmpint(leaf->kind, ==, EMBER_KIND_INLINED);
  g_assert_cmpstr(ember_test_json_function(profile, "hash")->module, ==, "tool");
  g_assert_cmpstr(ember_test_json_function(profile, "hash")->file, ==, "src/main.c");
  g_assert_cmpuint(profile->n_threads, ==, 1);
  g_assert_cmpint(profile->threads[0].tid, ==, 7);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_processed_shared(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("firefox", "processed-shared.json");

  /* The two functions called "t" differ only in their column. */
  ember_test_json_assert_stacks(profile, NULL, "RunScript;t 1000000\nRunScript;t 2500000\n");
  ember_test_json_assert_stacks(profile, "js-allocations", "RunScript;t 96\n");
  ember_test_json_assert_times(profile, "0+2500000 2500000+1000000 1000000+0");
  g_assert_cmpstr(ember_test_json_function(profile, "RunScript")->module, ==, "libxul.so");
}

static void
test_size_profile_has_no_times(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_json_load_edited("firefox", "processed-per-thread.json", "'ms'", "'bytes'");

  g_assert_cmpint(profile->timing, ==, EMBER_TIMING_ORDER);
}

static void
assert_warns(const char *name, const char *old, const char *replacement, const char *words)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load_edited("firefox", name, old, replacement);

  ember_test_assert_warning(profile, 0, words);
}

static void
test_repairs(void)
{
  assert_warns("processed-per-thread.json", "[0,2,null]", "[0,'n/a',-1]", "Skipped 2 samples");
  assert_warns("processed-per-thread.json", "[null,0,1]", "[2,0,1]", "cycle");
  assert_warns("processed-shared.json", "'prefixOffset':[0,1,2]", "'prefixOffset':[0,1,3]",
               "missing");
  assert_warns("processed-per-thread.json", "[0,2,null]", "[0,3,null]", "Skipped 1 sample");
  assert_warns("processed-per-thread.json", "[1,4,1]", "[1,1e300,1]", "Skipped 1 sample");
  assert_warns("processed-per-thread.json", "'func':[0,1,2]", "'func':[0,1,7]", "does not list");
  assert_warns("gecko.json", "'stringTable':['start", "'lost':['start", "Skipped 1 thread");
}

static void
test_newer_versions(void)
{
  assert_warns("processed-shared.json", ":70", ":99", "version 99 of the processed format");
  assert_warns("gecko-embedded.json", "'version':3", "'version':80",
               "version 80 of the Gecko format");
  ember_test_json_refuse(NULL,
                         "{'meta':{'preprocessedProfileVersion':99},'threads':[{'ticks':[1]}]}",
                         EMBER_ERROR_UNSUPPORTED, "version 99");
}

static void
test_refusals(void)
{
  ember_test_json_refuse("firefox", "{'meta':{}}", EMBER_ERROR_MALFORMED, "threads");
  ember_test_json_refuse("firefox", "{'threads':[{'samples':{'stack':[0]}}]}",
                         EMBER_ERROR_MALFORMED, "stackTable");
  ember_test_json_refuse("firefox", "{'threads':[{'samples':{'stack':[0]}}],'shared':{",
                         EMBER_ERROR_MALFORMED, "cut short");
}

static void
test_categories_and_addresses(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("firefox", "markers.json");
  const EmberAddress *address =
      &profile->addresses[profile->frames[profile->stack_frame[profile->sample_stack[1]]].address];

  ember_test_assert_sample_labels(
      profile, "category=Other\ncategory=Layout\ncategory=Idle\ncategory=Idle\n");
  g_assert_cmpstr(profile->metrics[0].measure, ==, EMBER_MEASURE_WALL);
  g_assert_cmpstr(ember_test_json_function(profile, "libc.so.6+0x20")->symbol, ==, "0x20");
  g_assert_cmphex(address->address, ==, 0x1020);
  g_assert_cmphex(profile->mappings[address->mapping].start, ==, 0x1000);
  g_assert_cmpstr(profile->mappings[address->mapping].path, ==, "/lib/libc.so.6");
  g_assert_cmpstr(profile->mappings[address->mapping].build_id, ==, "93ac61");
}

static void
test_markers_and_counters(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("firefox", "markers.json");
  g_autoptr(EmberProfile) damaged =
      ember_test_json_load_edited("firefox", "markers.json", "[8, 7, 8,", "[8, 7, 6,");

  ember_test_assert_marker_list(profile, "Load 1: https://example.org/a 1000..5000 [Main] "
                                         "status=STATUS_STOP, URI=https://example.org/a\n"
                                         "Paint 2000..6000 [Main] \n"
                                         "Paint 3000..4000 [Main] \n"
                                         "Read 7000..8000 [Main] prefName=proxy.token\n"
                                         "Send 1000..1000 [Main] topic=ping, size=5\n"
                                         "ping 9000..10000 [Main] (end not recorded)\n");
  ember_test_assert_counter_list(profile, "malloc (bytes) 0:100 1000:150 2000:120\n"
                                          "traffic (bytes per second) 2000:5000\n");
  ember_test_assert_warning(damaged, 0, "Skipped 1 marker");
}

static void
test_markers_without_phases(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "firefox",
      "{'meta':{'preprocessedProfileVersion':24},'threads':[{'name':'Main',"
      "'samples':{'stack':[0],'time':[0]},'stackTable':{'prefix':[null],'frame':[0]},"
      "'frameTable':{'func':[0]},'funcTable':{'name':[0]},'stringArray':['main','Paint','GC'],"
      "'markers':{'name':[1,0,1,2],'time':[1,2,3,9],"
      "'data':[{'type':'tracing','interval':'start'},null,{'type':'tracing','interval':'end'},"
      "{'startTime':5,'endTime':8}]}}]}");

  ember_test_assert_marker_list(profile, "GC 5000..8000 [Main] \n"
                                         "Paint 1000..3000 [Main] \n"
                                         "main 2000..2000 [Main] \n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/firefox/gecko", test_gecko);
  g_test_add_func("/firefox/gecko-metrics", test_gecko_metrics);
  g_test_add_func("/firefox/labels-are-not-scripts", test_labels_are_not_scripts);
  g_test_add_func("/firefox/embedded-process", test_embedded_process);
  g_test_add_func("/firefox/processed-per-thread", test_processed_per_thread);
  g_test_add_func("/firefox/processed-shared", test_processed_shared);
  g_test_add_func("/firefox/size-profile-has-no-times", test_size_profile_has_no_times);
  g_test_add_func("/firefox/repairs", test_repairs);
  g_test_add_func("/firefox/newer-versions", test_newer_versions);
  g_test_add_func("/firefox/refusals", test_refusals);
  g_test_add_func("/firefox/categories-and-addresses", test_categories_and_addresses);
  g_test_add_func("/firefox/markers-and-counters", test_markers_and_counters);
  g_test_add_func("/firefox/markers-without-phases", test_markers_without_phases);
  return g_test_run();
}
