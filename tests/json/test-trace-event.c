/* The Trace Event Format. */
#include "tests/json/ember-test-json.h"
#include "tests/support/ember-test-events.h"

static void
test_slices(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("trace-event", "slices.json");
  g_autofree char *grouped = ember_test_fold(profile, NULL, EMBER_GROUP_DEFAULT);

  g_assert_cmpstr(
      grouped, ==,
      "stream 7;copy 15000\nui;frame 30000\nui;frame;layout 30000\nui;frame;paint 40000\n");
  ember_test_json_assert_spans(profile,
                               "frame 0-100000\nframe;layout 0-20500\nframe;layout 20500-30000\n"
                               "frame;paint 60000-100000\ncopy 30000-45000\n");
  g_assert_cmpstr(profile->threads[0].process, ==, "Viewer");
  g_assert_cmpint(profile->threads[0].tid, ==, 11);
  g_assert_cmpstr(profile->threads[1].process, ==, "GPU");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_v8_chunks(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("trace-event", "v8-chunks.json");

  ember_test_json_assert_stacks(profile, NULL, "RunTask 500000\n");
  ember_test_json_assert_stacks(profile, "cpu", "tick 100000\ntick;sum 250000\n");
  ember_test_json_assert_times(profile, "0+500000 100000+100000 200000+100000 300000+150000");
  g_assert_true(ember_test_json_has_line(profile, "sum", 10));
  g_assert_cmpuint(profile->n_threads, ==, 1);
  g_assert_cmpint(profile->default_grouping, ==, EMBER_GROUP_NONE);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_uneven_chunk(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_json_load_edited("trace-event", "v8-chunks.json", "[2]", "[2,2]");

  ember_test_json_assert_stacks(profile, "samples", "tick 1\ntick;sum 2\n");
  ember_test_assert_warning(profile, 0, "unequal");
}

static void
test_whole_v8_profile(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[{'name':'CpuProfile','ph':'I','ts':9,'args':{'data':{'cpuProfile':{'startTime':0,'endTime':"
      "9,"
      "'nodes':[{'id':1,'callFrame':{'functionName':'f'}}],'samples':[1],'timeDeltas':[2]}}}}]");

  ember_test_json_assert_stacks(profile, "cpu", "f 7000\n");
}

static void
test_stack_frames(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("trace-event", "stack-frames.json");
  g_autoptr(EmberProfile) dangling =
      ember_test_json_load_edited("trace-event", "stack-frames.json", "'sf':1", "'sf':2");

  ember_test_json_assert_stacks(profile, NULL, "play 1\nplay;mix 4\n");
  g_assert_cmpstr(ember_test_json_function(profile, "mix")->module, ==, "libdsp.so");
  ember_test_assert_warning(dangling, 2, "no known stack frame");
}

static void
test_careless_writers(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[{'ph':'X','ts':1,'dur':2,'tid':18446744073709551557,'args':{'loss':NaN}},\n"
      "{'name':'a','ph':'X','ts':1},{'name':'b','ph':'B'},{'name':'c'},{},7,]\nDone.");

  ember_test_json_assert_stacks(profile, NULL, "(unnamed) 2000\n");
  ember_test_assert_warning(profile, 2, "Skipped 4 events");
  ember_test_assert_warning(profile, 3, "after the JSON");
}

#define STALL                                                                                      \
  "[{'name':'a','ph':'X','ts':0,'dur':9,'tid':1},{'name':'b','ph':'B','ts':2,'tid':2},{'name':'c'" \
  ",'ph':'X','ts':3,'dur':1,'tid':2}"

static void
test_unended(void)
{
  g_autoptr(EmberProfile) whole = ember_test_json_load("trace-event", STALL "]");
  g_autoptr(EmberProfile) cut =
      ember_test_json_load("trace-event", STALL ",{'name':'d','ph':'X','ts':5,'dur':1");

  ember_test_json_assert_stacks(whole, NULL, "a 9000\nb 6000\nb;c 1000\n");
  ember_test_json_assert_stacks(cut, NULL, "a 9000\nb 1000\nb;c 1000\n");
  ember_test_assert_warning(cut, 1, "cut short");
}

static void
test_huge_metadata_first(void)
{
  g_autofree char *filler = g_strnfill(5 << 20, 'x');
  g_autofree char *json = g_strconcat(
      "{'metadata':'", filler, "','traceEvents':[{'name':'a','ph':'X','ts':0,'dur':1}]}", NULL);
  g_autoptr(EmberProfile) profile = ember_test_json_load("trace-event", json);

  ember_test_json_assert_stacks(profile, NULL, "a 1000\n");
}

static void
test_compiler_totals(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[{'name':'Frontend','ph':'X','ts':5,'dur':7,'tid':1},"
      "{'name':'Total Frontend','ph':'X','ts':0,'dur':7,'tid':2,'args':{'count':1,'avg ms':0}},"
      "{'name':'Total recall','ph':'X','ts':0,'dur':2,'tid':1}]");

  ember_test_json_assert_stacks(profile, NULL, "Frontend 7000\nTotal recall 2000\n");
  g_assert_cmpuint(profile->notes->len, ==, 1);
}

static void
test_refusals(void)
{
  ember_test_json_refuse("trace-event", "{'ph':'X'}", EMBER_ERROR_MALFORMED, "traceEvents");
  ember_test_json_refuse("trace-event", "[{'ph':'X'} {}]", EMBER_ERROR_MALFORMED, "column 13");
  ember_test_json_refuse("trace-event", "[{'ph':'I','ts':1}]", EMBER_ERROR_EMPTY, "");
}

#define PROFILE(id, time, data)                                                                    \
  "{'name':'Profile','ph':'P','tid':1,'id':" id ",'ts':" time ",'args':{'data':{" data "}}},"
#define CHUNK(id, name, more, deltas)                                                              \
  "{'name':'ProfileChunk','ph':'P','tid':2,'id':" id                                               \
  ",'ts':900000000,'args':{'data':{'cpuProfile':{" more                                            \
  "'nodes':[{'id':1,'callFrame':{'functionName':'" name                                            \
  "'}}],'samples':[1,1]},'timeDeltas':" deltas "}}},"

static void
test_other_clocks(void)
{
  g_autoptr(EmberProfile) own = ember_test_json_load(
      "trace-event",
      "[{'name':'a','ph':'X','ts':800000000,'dur':50}," PROFILE("1", "800000000", "'startTime':0")
          CHUNK("1", "f", "'startTime':7000000000,'endTime':7000000035,'timeDeltas':[10,10],",
                "[10,10]") "]");
  g_autoptr(EmberProfile) end_only =
      ember_test_json_load("trace-event", "[" PROFILE("1", "0", "'startTime':0") CHUNK(
                                              "1", "f", "'endTime':7000000035,", "[10,10]") "]");

  ember_test_json_assert_stacks(own, "cpu", "f 25000\n");
  g_assert_cmpint(own->duration, ==, 50000);
  g_assert_cmpuint(own->warnings->len, ==, 0);
  g_assert_cmpstr(own->metrics[0].measure, ==, "wall");
  g_assert_cmpstr(own->metrics[1].measure, ==, "cpu");
  ember_test_json_assert_stacks(end_only, "cpu", "f 10000\n");
  ember_test_assert_warning(end_only, 0, "another clock");
}

static void
test_sampled_twice(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[" PROFILE("1", "0", "'source':'Inspector'") CHUNK("1", "repeat", "", "[10,10]")
          PROFILE("2", "3", "'source':'Internal'") CHUNK("2", "kept", "", "[10,10]")
              PROFILE("3", "22", "'source':'Inspector'") CHUNK("3", "later", "", "[10,10]") "]");

  ember_test_json_assert_stacks(profile, "samples", "kept 2\nlater 2\n");
  g_assert_cmpuint(profile->notes->len, ==, 1);
}

#define SOURCE(phase, time) "{'name':'Source','id':0,'ph':'" phase "','ts':" time "},"

static void
test_compiler_headers(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event", "[" SOURCE("b", "2") SOURCE("e", "3") SOURCE("b", "1")
                         SOURCE("e", "6") "{'name':'fetch','id':0,'ph':'b','ts':0},{'name':'"
                                          "Frontend','ph':'X','ts':0,'dur':9}]");

  ember_test_json_assert_stacks(
      profile, NULL, "Frontend 4000\nFrontend;Source 4000\nFrontend;Source;Source 1000\n");
}

static void
test_bad_punctuation(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event", "{'traceEvents':[,{'name':'a\tb','ph':'X','ts':0,'dur':1},,"
                     "{'name':'c','ph':'X','ts':1,'dur':2}],\n'command':'say 'hi''}");

  g_assert_cmpint(profile->metrics[0].total, ==, 3000);
  ember_test_assert_warning(profile, 2, "damaged after the events");
  ember_test_json_refuse("trace-event", "{'samples':[],'traceEvents':[{'name':'a'b'}]}",
                         EMBER_ERROR_MALFORMED, "damaged");
}

static void
test_command_as_process(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event", "[{'name':'process_name','ph':'M','pid':1,'args':{'name':'/opt/mill -p x'}},"
                     "{'name':'a','ph':'X','pid':1,'ts':0,'dur':1}]");

  g_assert_cmpstr(profile->threads[0].process, ==, "mill");
}

static void
test_categories(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[{'ph':'B','name':'a','cat':'io','ts':0},{'ph':'X','name':'b','cat':'v8,gc','ts':2,'dur':2},"
      "{'ph':'E','ts':9},{'ph':'X','name':'c','ts':10,'dur':1}]");

  ember_test_assert_sample_labels(profile, "category=io\ncategory=v8,gc\ncategory=io\n\n");
  g_assert_cmpuint(profile->span_labels[1], ==, profile->sample_labels[1]);
}

static void
test_instants(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[{'ph':'X','name':'work','pid':1,'tid':'main','ts':0,'dur':100},"
      "{'args':{'name':'x','n':1.5,'list':[1],'data':{'ok':true,'url':'http://u:p@h/a?k=1'}},"
      "'name':'fetch','ph':'I','pid':1,'tid':'main','ts':5},"
      "{'ph':'i','s':'g','name':'vsync','pid':1,'tid':'main','ts':6},"
      "{'ph':'R','name':'ready','pid':1,'tid':'main','ts':7,'args':{'cmd':'/bin/db -p x'}},"
      "{'ph':'i','name':'never'},{'ph':'i','name':'late','ts':4e15}]");

  ember_test_assert_marker_list(profile,
                                "fetch 5..5 [main] name=x, n=1.5, ok=true, url=http://h/a\n"
                                "ready 7..7 [main] cmd=db\n"
                                "vsync 6..6 [] \n");
  ember_test_assert_warning(profile, 0, "Skipped 2 markers");
}

static void
test_async_slices(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[{'ph':'X','name':'work','pid':1,'tid':'main','ts':0,'dur':100},"
      "{'ph':'e','name':'get','id':1,'pid':1,'tid':'main','ts':30,'args':{'status':200}},"
      "{'ph':'b','name':'get','id':1,'pid':1,'tid':'main','ts':10,'args':{'path':'/a'}},"
      "{'ph':'b','name':'get','id':2,'pid':1,'tid':'main','ts':20},"
      "{'ph':'e','id':2,'pid':1,'tid':'pool','ts':40},"
      "{'ph':'b','name':'get','id':1,'pid':2,'tid':'other','ts':15},"
      "{'ph':'e','name':'get','id':1,'pid':2,'tid':'other','ts':35},"
      "{'ph':'S','name':'call','id':'0xa','pid':1,'tid':'main','ts':50},"
      "{'ph':'F','name':'call','id':'0xa','pid':2,'tid':'other','ts':60},"
      "{'ph':'b','name':'own','id2':{'local':'0x1'},'pid':1,'tid':'main','ts':70},"
      "{'ph':'e','name':'own','id2':{'local':'0x1'},'pid':2,'tid':'other','ts':80}]");

  ember_test_assert_marker_list(profile, "call 50..60 [] \n"
                                         "get 10..30 [main] path=/a, status=200\n"
                                         "get 15..35 [other] \n"
                                         "get 20..40 [] \n"
                                         "own 0..80 [other] (start not recorded)\n"
                                         "own 70..100 [main] (end not recorded)\n");
}

static void
test_counters(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "trace-event",
      "[{'ph':'X','name':'work','pid':1,'tid':'main','ts':0,'dur':100},"
      "{'ph':'C','name':'pets','pid':1,'ts':1,'args':{'cats':2,'dogs':'3'}},"
      "{'ph':'C','name':'pets','pid':1,'ts':2,'args':{'cats':4,'dogs':'many'}},"
      "{'ph':'C','name':'queue','pid':1,'ts':3,'args':{'value':0.5}},"
      "{'ph':'C','name':'queue','pid':2,'ts':4,'args':{'value':9}},"
      "{'ph':'I','name':'UpdateCounters','ts':5,'args':{'data':{'jsHeapSizeUsed':64}}}]");

  ember_test_assert_counter_list(profile, "pets cats () 1:2 2:4\n"
                                          "pets dogs () 1:3\n"
                                          "queue [1] () 3:0.5\n"
                                          "queue [2] () 4:9\n"
                                          "heap used (bytes) 5:64\n");
  ember_test_assert_warning(profile, 0, "Skipped 1 value");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/trace-event/slices", test_slices);
  g_test_add_func("/trace-event/v8-chunks", test_v8_chunks);
  g_test_add_func("/trace-event/uneven-chunk", test_uneven_chunk);
  g_test_add_func("/trace-event/whole-v8-profile", test_whole_v8_profile);
  g_test_add_func("/trace-event/stack-frames", test_stack_frames);
  g_test_add_func("/trace-event/compiler-totals", test_compiler_totals);
  g_test_add_func("/trace-event/careless-writers", test_careless_writers);
  g_test_add_func("/trace-event/unended", test_unended);
  g_test_add_func("/trace-event/huge-metadata-first", test_huge_metadata_first);
  g_test_add_func("/trace-event/refusals", test_refusals);
  g_test_add_func("/trace-event/other-clocks", test_other_clocks);
  g_test_add_func("/trace-event/sampled-twice", test_sampled_twice);
  g_test_add_func("/trace-event/compiler-headers", test_compiler_headers);
  g_test_add_func("/trace-event/bad-punctuation", test_bad_punctuation);
  g_test_add_func("/trace-event/command-as-process", test_command_as_process);
  g_test_add_func("/trace-event/categories", test_categories);
  g_test_add_func("/trace-event/instants", test_instants);
  g_test_add_func("/trace-event/async-slices", test_async_slices);
  g_test_add_func("/trace-event/counters", test_counters);
  return g_test_run();
}
