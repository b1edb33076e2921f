/* Pairing, nesting and repair of a trace's events. */
#include "parsers/adapters/ember-slices.h"
#include "tests/json/ember-test-json.h"

/* From events such as "+a@0" (enter), "-a@5" or "-@5" (leave) and "=a@1:3" (complete). */
static EmberProfile *
build(const char *script, gint64 end)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  g_autoptr(EmberSlices) slices = ember_slices_new(
      builder, ember_profile_builder_metric(builder, "wall", EMBER_UNIT_NANOSECONDS, NULL));
  EmberThreadId thread = ember_profile_builder_thread(builder, ember_text("t"), 1, 1);
  g_auto(GStrv) words = g_strsplit(script, " ", -1);

  for (guint i = 0; words[i]; i++) {
    char *rest = strchr(words[i], '@');
    EmberText name = ember_text_between(words[i] + 1, rest);
    EmberSliceEvent event = {
        thread, name.length ? ember_profile_builder_named_frame(builder, name) : EMBER_NONE,
        g_ascii_strtoll(rest + 1, &rest, 10), i + 1};
    if (words[i][0] == '+')
      ember_slices_enter(slices, event);
    else if (words[i][0] == '-')
      ember_slices_leave(slices, event);
    else
      ember_slices_complete(slices, event, g_ascii_strtoll(rest + 1, NULL, 10));
  }
  ember_slices_finish(slices, end);

  EmberProfile *profile = ember_profile_builder_finish(builder, NULL);
  g_assert_true(ember_profile_check(profile, NULL));
  return profile;
}

static void
assert_sound(const char *script, const char *spans)
{
  g_autoptr(EmberProfile) profile = build(script, EMBER_UNKNOWN);

  ember_test_json_assert_spans(profile, spans);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
assert_repaired(const char *script, const char *spans, guint64 line, const char *warning)
{
  g_autoptr(EmberProfile) profile = build(script, 100);

  ember_test_json_assert_spans(profile, spans);
  ember_test_assert_warning(profile, line, warning);
}

static void
test_self_time(void)
{
  g_autoptr(EmberProfile) profile = build("+a@0 =b@2:3 =b@5:1 -a@10 =a@20:5", EMBER_UNKNOWN);

  ember_test_json_assert_spans(profile, "a 0-10\na;b 2-5\na;b 5-6\na 20-25\n");
  ember_test_json_assert_times(profile, "0+2 2+3 5+1 6+4 20+5");
  ember_test_json_assert_stacks(profile, NULL, "a 11\na;b 4\n");
  g_assert_true(profile->metrics[0].is_spread);
}

static void
test_any_order(void)
{
  assert_sound("+b@1 -b@9 +a@0 -a@10", "a 0-10\na;b 1-9\n");
  assert_sound("=b@0:1 =a@0:2", "a 0-2\na;b 0-1\n");
  assert_sound("=a@0:2 =b@0:2", "a 0-2\na;b 0-2\n");
  assert_sound("+b@0 -b@1 +a@0 -a@2", "a 0-2\na;b 0-1\n");
  assert_sound("+a@0 +b@1 -a@5 -b@5", "a 0-5\na;b 1-5\n");
  assert_sound("+a@0 +b@5 -a@5 -b@8", "a 0-5\nb 5-8\n");
  assert_sound("+a@0 +a@1 -@2 -a@3", "a 0-3\na;a 1-2\n");
}

static void
test_empty_calls_keep_their_place(void)
{
  assert_sound("+a@0 +z@0 -z@0 +b@0 -b@4 +y@4 -y@4 -a@4 +x@4 -x@4",
               "a 0-4\na;z 0-0\na;b 0-4\na;y 4-4\nx 4-4\n");
}

static void
test_repairs(void)
{
  assert_repaired("+a@0 +b@1 -a@5 +c@7", "a 0-5\na;b 1-5\nc 7-100\n", 2, "2 calls never end");
  assert_repaired("-z@0 =a@0:3", "a 0-3\n", 1, "never began");
  assert_repaired("+a@0 +b@1 -x@2 -y@3", "a 0-3\na;b 1-2\n", 3, "innermost");
  assert_repaired("+a@0 -x@2 -a@6", "a 0-6\n", 2, "innermost");
  assert_repaired("=a@0:10 =b@2:11", "a 0-10\na;b 2-10\n", 2, "overlaps");
  assert_repaired("=a@0:10 =b@8:20", "a 0-8\nb 8-28\n", 2, "overlaps");
  assert_repaired("=a@0:1 =b@0:-1 =c@5:9223372036854775807", "a 0-1\n", 2, "2 events");
  assert_sound("=a@0:11 =b@10:10", "a 0-10\nb 10-20\n");
}

/* Whatever the events, the spans nest and self time adds up to that of the outermost calls. */
static void
test_random_events(void)
{
  for (guint round = 0; round < 500; round++) {
    g_autoptr(GString) script = g_string_new("=r@200:1");
    for (guint i = 0; i < 20; i++)
      g_string_append_printf(script, " %c%c@%d:%d", "+-="[g_test_rand_int_range(0, 3)],
                             'a' + g_test_rand_int_range(0, 3), g_test_rand_int_range(0, 12),
                             g_test_rand_int_range(0, 8));

    g_autoptr(EmberProfile) profile = build(script->str, EMBER_UNKNOWN);
    gint64 outermost = 0;
    for (guint32 i = 0; i < profile->n_spans; i++) {
      if (profile->stack_parent[profile->spans[i].stack] == EMBER_ROOT)
        outermost += profile->spans[i].end - profile->spans[i].start;
    }
    g_assert_cmpint(profile->metrics[0].total, ==, outermost);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/slices/self-time", test_self_time);
  g_test_add_func("/slices/any-order", test_any_order);
  g_test_add_func("/slices/empty-calls-keep-their-place", test_empty_calls_keep_their_place);
  g_test_add_func("/slices/repairs", test_repairs);
  g_test_add_func("/slices/random-events", test_random_events);
  return g_test_run();
}
