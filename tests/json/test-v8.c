/* V8's CPU and heap profiles. */
#include "tests/json/ember-test-json.h"

#define NODE(id, name, links) "{'id':" #id ",'callFrame':{'functionName':'" name "'}" links "}"

static void
test_flat(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("cpuprofile", "flat.cpuprofile");

  ember_test_json_assert_stacks(profile, NULL,
                                "(idle) 20000\nserve 10000\nserve;(anonymous min.js:1:41) 30000\n"
                                "serve;(anonymous min.js:1:91) 40000\nserve;route 50000\n");
  ember_test_json_assert_times(
      profile, "0+10000 10000+20000 30000+30000 60000+30000 90000+40000 130000+20000");
  g_assert_true(profile->metrics[profile->default_metric].is_spread);
  g_assert_cmpint(ember_test_figures(profile, "samples", "route").self, ==, 2);
  g_assert_cmpstr(ember_test_json_function(profile, "route")->file, ==, "file:///app/server.js");
  g_assert_cmpuint(ember_test_json_function(profile, "route")->line, ==, 20);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_small_step_back(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_json_load_edited("cpuprofile", "flat.cpuprofile", "-30,60", "-5,35");

  ember_test_json_assert_times(profile,
                               "0+10000 10000+50000 60000+0 60000+30000 90000+40000 130000+20000");
}

static void
test_nested(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("cpuprofile", "nested.cpuprofile");

  ember_test_json_assert_stacks(profile, NULL, "draw 100000\ndraw;(anonymous ui.js:6) 300000\n");
}

static void
test_parent_links_in_a_reply(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "cpuprofile", "{'profile':{'nodes':[" NODE(30, "b", ",'parent':20") "," NODE(
                        20, "a", "") "],"
                                     "'samples':[30,20],'timeDeltas':[5,2]}}");

  ember_test_json_assert_stacks(profile, NULL, "a;b 2000\n");
}

static void
test_hit_counts_alone(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "cpuprofile",
      "{'nodes':[" NODE(1, "a", ",'hitCount':3") "," NODE(2, "b", ",'hitCount':1e40") "]}");

  ember_test_json_assert_stacks(profile, "samples", "a 3\n");
  ember_test_assert_warning(profile, 0, "too large");
  g_assert_cmpint(profile->timing, ==, EMBER_TIMING_NONE);
}

static void
test_broken_links(void)
{
  g_autoptr(EmberProfile) profile = ember_test_json_load(
      "cpuprofile",
      "{'nodes':[" NODE(1, "a", ",'children':[2,99]") "," NODE(2, "b", ",'children':[1]") "," NODE(
          3, "c", ",'parent':77,'children':[2]") "],'samples':[1,3,50],'timeDeltas':[0,1,1]}");

  g_assert_cmpint(ember_test_figures(profile, "samples", "a").self, ==, 1);
  g_assert_cmpint(profile->metrics[profile->default_metric].total, ==, 2000);
  ember_test_assert_warning(profile, 0, "2 frames whose callers are missing or form a cycle");
  ember_test_assert_warning(profile, 0, "two places");
  ember_test_assert_warning(profile, 0, "1 link to a node");
  ember_test_assert_warning(profile, 0, "unknown node");
}

static void
test_unusable_times(void)
{
  g_autoptr(EmberProfile) absurd =
      ember_test_json_load_edited("cpuprofile", "flat.cpuprofile", "-30", "9e15");
  g_autoptr(EmberProfile) cut =
      ember_test_json_load_edited("cpuprofile", "flat.cpuprofile", "0,-30,60,40]}\n", "");

  g_assert_cmpint(absurd->timing, ==, EMBER_TIMING_ORDER);
  g_assert_cmpint(absurd->metrics[absurd->default_metric].total, ==, 6);
  ember_test_assert_warning(absurd, 0, "only counted");
  ember_test_json_assert_stacks(cut, NULL, "serve 10000\n");
  ember_test_assert_warning(cut, 8, "cut short");
  ember_test_assert_warning(cut, 0, "4 samples");
}

static void
test_heap(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_file("heapprofile", "sampled.heapprofile");

  ember_test_json_assert_stacks(profile, NULL, "load 4096\nload;parse 65536\n");
  g_assert_cmpint(profile->metrics[0].unit, ==, EMBER_UNIT_BYTES);
}

static void
test_deep_heap(void)
{
  const guint depth = 100000;
  g_autoptr(GString) json = g_string_new("{'head':");

  for (guint i = 0; i < depth; i++)
    g_string_append(json, "{'selfSize':1,'callFrame':{'functionName':'f'},'children':[");
  for (guint i = 0; i < depth; i++)
    g_string_append(json, "]}");
  g_string_append(json, "}");

  g_autofree char *text = ember_test_json_quote(json->str);
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text(text), NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(profile->n_stacks, ==, depth + 1);
}

static void
test_refusals(void)
{
  ember_test_json_refuse("cpuprofile", "{'timeDeltas':[1]}", EMBER_ERROR_MALFORMED, "nodes");
  ember_test_json_refuse("cpuprofile", "{'nodes':[\n{'id':1;}]}", EMBER_ERROR_MALFORMED,
                         "line 2, column 8");
  ember_test_json_refuse("heapprofile", "{'samples':[]}", EMBER_ERROR_MALFORMED, "head");
  ember_test_json_refuse("heapprofile", "{'hea", EMBER_ERROR_MALFORMED, "cut short");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/v8/flat", test_flat);
  g_test_add_func("/v8/small-step-back", test_small_step_back);
  g_test_add_func("/v8/nested", test_nested);
  g_test_add_func("/v8/parent-links-in-a-reply", test_parent_links_in_a_reply);
  g_test_add_func("/v8/hit-counts-alone", test_hit_counts_alone);
  g_test_add_func("/v8/broken-links", test_broken_links);
  g_test_add_func("/v8/unusable-times", test_unusable_times);
  g_test_add_func("/v8/heap", test_heap);
  g_test_add_func("/v8/deep-heap", test_deep_heap);
  g_test_add_func("/v8/refusals", test_refusals);
  return g_test_run();
}
