/* speedscope's format. */
#include "tests/json/ember-test-json.h"

#define FRAMES "{'shared':{'frames':[{'name':'a'},{'name':'b'}]},'profiles':["

static void
test_sampled(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("speedscope", "sampled.json");

  ember_test_json_assert_stacks(
      profile, NULL,
      "fetch 3000000\nrun 500000\nrun;<lambda> 1000000\nrun;<lambda> 1000000\nrun;fetch 3000000\n");
  ember_test_json_assert_times(profile, "0+1000000 1000000+2000000 3000000+500000 3500000+1000000 "
                                        "4500000+1000000 1000000+3000000");
  g_assert_true(ember_test_json_has_line(profile, "fetch", 10));
  g_assert_true(ember_test_json_has_line(profile, "fetch", 12));
  g_assert_cmpint(profile->default_grouping, ==, EMBER_GROUP_COMMAND);
  g_assert_cmpstr(profile->threads[1].name, ==, "worker");
  g_assert_cmpstr(profile->title, ==, "nightly job");
}

static void
assert_timing(const char *old, const char *replacement, EmberTiming timing)
{
  g_autoptr(EmberProfile) profile =
      ember_test_json_load_edited("speedscope", "sampled.json", old, replacement);

  g_assert_cmpint(profile->timing, ==, timing);
  g_assert_cmpint(profile->metrics[0].total, ==, 8500000);
}

static void
test_weights_that_give_no_times(void)
{
  assert_timing("'endValue':4", "'endValue':40", EMBER_TIMING_ORDER);
  assert_timing("'startValue':1,", "", EMBER_TIMING_ORDER);
  assert_timing("'name':'nightly job'", "'exporter':'py-spy@0.4.0'", EMBER_TIMING_ORDER);
  assert_timing("'name':'nightly job'", "'exporter':'pyroscope'", EMBER_TIMING_NONE);
}

static void
test_evented(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("speedscope", "evented.json");
  g_autoptr(EmberProfile) unclosed =
      ember_test_json_load_edited("speedscope", "evented.json", "'C','frame':0", "'?','frame':0");

  ember_test_json_assert_spans(profile,
                               "Main 0-60000\nMain;Step 10000-20500\nMain;Step 20500-50000\n");
  ember_test_json_assert_stacks(unclosed, NULL, "Main 60000\nMain;Step 40000\n");
  ember_test_assert_warning(unclosed, 3, "never ends");
  ember_test_assert_warning(unclosed, 4, "no usable type");
}

static void
test_events_out_of_order(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "speedscope",
      FRAMES "{'unit':'none','events':[{'type':'O','frame':1,'at':1},{'type':'O','frame':0,'at':0},"
             "{'type':'C','frame':0,'at':3},{'type':'C','frame':1,'at':3}]}]}");

  ember_test_json_assert_stacks(profile, NULL, "a 1\na;b 2\n");
  ember_test_assert_warning(profile, 1, "2 events are out of order");
}

static void
test_units(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("speedscope", "units.json");

  ember_test_json_assert_stacks(profile, NULL, "a 64\n");
  ember_test_json_assert_stacks(profile, "time", "a;b 7\n");
  g_assert_cmpint(profile->metrics[2].total, ==, 225);
  g_assert_cmpuint(profile->metrics[2].decimals, ==, 2);
  g_assert_cmpint(profile->timing, ==, EMBER_TIMING_ORDER);
  g_assert_cmpuint(profile->n_threads, ==, 3);
}

static void
test_our_additions(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "speedscope",
      "{'profiles':[{'type':'sampled','unit':'none','metric':'hits','counts':'samples','name':'io "
      "[3/4]',"
      "'thread':'io','process':'db','pid':3,'tid':4,'samples':[[0],[1]],'weights':[2,5]}],"
      "'shared':{'frames':[{'name':'f()','symbol':'_Z1fv','module':'db','line':7},"
      "{'name':'f()','symbol':'_Z1fv','module':'db','line':9}]},'exporter':'emberscope@1','"
      "grouping':'process'}");
  g_autoptr(EmberProfile) threadless = ember_test_json_load(
      "speedscope", FRAMES "{'unit':'none','threadless':true,'samples':[[0]],'weights':[1]}]}");

  ember_test_json_assert_stacks(profile, "hits", "f() 2\nf() 5\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_SAMPLES);
  g_assert_cmpstr(profile->functions[1].symbol, ==, "_Z1fv");
  g_assert_cmpstr(profile->functions[1].module, ==, "db");
  g_assert_cmpstr(profile->threads[0].name, ==, "io");
  g_assert_cmpstr(profile->threads[0].process, ==, "db");
  g_assert_cmpint(profile->threads[0].tid, ==, 4);
  g_assert_cmpint(profile->default_grouping, ==, EMBER_GROUP_PROCESS);
  g_assert_false(ember_profile_has_threads(threadless));
}

static void
test_repairs(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "speedscope", FRAMES
      "\n{'type':'sampled','unit':'joules','samples':[[0,9],[1],[1],[0]],'weights':[2,null,1e30]},"
      "\n{'type':'hologram','unit':'none'},\n{'samples':[[0]],'weights':[5],'un");

  ember_test_json_assert_stacks(profile, NULL, "a;[unknown] 2\n");
  ember_test_assert_warning(profile, 2, "joules");
  ember_test_assert_warning(profile, 2, "does not list");
  ember_test_assert_warning(profile, 2, "2 samples whose weights");
  ember_test_assert_warning(profile, 2, "differ in number");
  ember_test_assert_warning(profile, 3, "hologram");
  ember_test_assert_warning(profile, 4, "cut short");
}

static void
test_refusals(void)
{
  ember_test_json_refuse("speedscope", FRAMES "]}", EMBER_ERROR_MALFORMED, "profiles");
  ember_test_json_refuse("speedscope",
                         "{'profiles':[{'unit':'none','samples':[[0]],'weights':[1]}],'sha",
                         EMBER_ERROR_MALFORMED, "cut short");
}

static void
test_command_lines(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "speedscope",
      "{'name':'/home/me/mill.py hunter2','shared':{'frames':[{'name':"
      "'process 7:\\'/usr/bin/python mill.py hunter2\\''}]},'profiles':[{'type':'sampled',"
      "'name':'mill --key hunter2','unit':'seconds','samples':[[0]],'weights':[1]}]}");

  g_assert_cmpstr(profile->title, ==, "mill.py");
  g_assert_cmpstr(profile->threads[0].name, ==, "mill");
  g_assert_cmpstr(profile->functions[1].symbol, ==, "process 7:\"python\"");
  g_assert_cmpstr(profile->metrics[0].measure, ==, EMBER_MEASURE_UNSTATED);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/speedscope/sampled", test_sampled);
  g_test_add_func("/speedscope/weights-that-give-no-times", test_weights_that_give_no_times);
  g_test_add_func("/speedscope/evented", test_evented);
  g_test_add_func("/speedscope/events-out-of-order", test_events_out_of_order);
  g_test_add_func("/speedscope/units", test_units);
  g_test_add_func("/speedscope/our-additions", test_our_additions);
  g_test_add_func("/speedscope/repairs", test_repairs);
  g_test_add_func("/speedscope/refusals", test_refusals);
  g_test_add_func("/speedscope/command-lines", test_command_lines);
  return g_test_run();
}
