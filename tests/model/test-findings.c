/* Each finding appears where it is true, and only there. */
#include "model/profile/ember-profile-builder.h"
#include "model/tree/ember-findings.h"
#include "tests/support/ember-test-profiles.h"

#define MS G_GINT64_CONSTANT(1000000)

/* `then` is what is found, if anything, after taking the first finding's step. */
static void
assert_found(EmberProfile *profile, const char *expected, const char *then)
{
  g_autoptr(EmberQuery) query = ember_query_new();

  for (const char *const *want = (const char *[]){expected, then, NULL}; *want; want++) {
    g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
    g_autoptr(EmberHotspots) hotspots = ember_hotspots_new(tree);
    g_autoptr(GArray) findings = ember_findings_new(tree, hotspots);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < findings->len; i++)
      g_string_append_printf(text, "%s%s", i ? "|" : "",
                             g_array_index(findings, EmberFinding, i).text);
    g_assert_cmpstr(text->str, ==, *want);
    if (want[1]) {
      ember_query_free(query);
      query = ember_query_copy(g_array_index(findings, EmberFinding, 0).query);
    }
  }
}

static void
assert_stacks(const char *stacks, const char *expected, const char *then)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(stacks);

  assert_found(profile, expected, then);
}

static void
test_recording(void)
{
  assert_stacks("main;f 950\nmain;epoll_wait 50", "", NULL);
  assert_stacks("main;f 390\nmain;__GI_epoll_wait 610", "61% is waiting", "");
  assert_stacks("main;f 390\nmain;poll 610", "", NULL);
  assert_stacks("main;f 600\nmain;0x7f12 300\nmain;[libz.so.1] 100", "No symbols for 40%", NULL);
  assert_stacks("main;f 29", "Only 29 samples", NULL);
  assert_stacks("main;f 800\n[truncated];f 200", "Stacks are cut short in 20%", "");
  assert_stacks("main;f 800\n(garbage collector) 200",
                "20% is outside your own code, mostly in (garbage collector)", "");
  assert_stacks("w1|f 660\nw2|f 120\nw3|f 110\nw4|f 110\nio|g 50",
                "One of 4 workers does 66% of their work", "");
  assert_stacks("w1|f 300\nw2|f 220\nw3|f 210\nw4|f 210", "", NULL);
  assert_stacks("a|f 660\nb|f 120\nc|f 110\nd|f 110", "", NULL);
}

static void
test_unmarked_cut(void)
{
  for (guint depth = 126; depth <= 127; depth++) {
    g_autoptr(GString) calls = g_string_new(NULL);

    for (guint i = 1; i < depth; i++)
      g_string_append(calls, ";f");
    g_autofree char *cut = g_strdup_printf("main 500\na%s 250\nb%s 250", calls->str, calls->str);
    g_autofree char *whole = g_strdup_printf("main 500\nmain%s 500", calls->str);
    assert_stacks(cut, depth == 127 ? "Stacks are cut short in 50%" : "", NULL);
    assert_stacks(whole, "", NULL);
  }
}

static void
add_event(EmberProfileBuilder *builder, guint metric, const char *thread, const char *class,
          const char *owner, gint64 start, gint64 value)
{
  EmberLabelId labels[] = {
      ember_profile_builder_label(builder, ember_text("class"), ember_text(class)),
      ember_profile_builder_label(builder, ember_text("owner"), ember_text(owner))};
  EmberStackId stack = ember_profile_builder_stack(
      builder, EMBER_ROOT, ember_profile_builder_named_frame(builder, ember_text("run")));
  EmberSampleId sample = ember_profile_builder_sample(
      builder, stack,
      ember_profile_builder_thread(builder, ember_text(thread), EMBER_UNKNOWN, EMBER_UNKNOWN));

  ember_profile_builder_add_value(builder, sample, metric, value);
  ember_profile_builder_set_labels(builder, sample,
                                   ember_profile_builder_label_set(builder, labels, 2));
  ember_profile_builder_set_time(builder, sample, start, owner ? value : 0);
}

static void
test_causes(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint bytes = ember_profile_builder_metric(builder, "bytes", EMBER_UNIT_BYTES, NULL);
  guint waits = ember_profile_builder_metric(builder, "waits", EMBER_UNIT_NANOSECONDS, NULL);

  ember_profile_builder_set_measure(builder, bytes, EMBER_MEASURE_ALLOCATED);
  ember_profile_builder_set_measure(builder, waits, EMBER_MEASURE_LOCKS);
  for (gint64 i = 0; i < 100; i++)
    add_event(builder, bytes, "a", i < 85 ? "shop.Order" : "byte[]", NULL, i * 10 * MS, 64);
  /* Three queue up behind the flusher, and two of them get the lock from one another. */
  add_event(builder, waits, "a", "shop.Ledger", "flusher", 500 * MS, 498 * MS);
  add_event(builder, waits, "b", "shop.Ledger", "a", 500 * MS, 499 * MS);
  add_event(builder, waits, "c", "shop.Ledger", "b", 497 * MS, 503 * MS);
  ember_profile_builder_marker(builder, ember_text("GC pause"), ember_text(""), EMBER_NONE, 0,
                               120 * MS);
  ember_profile_builder_marker(builder, ember_text("GC pause"), ember_text(""), EMBER_NONE,
                               200 * MS, 40 * MS);

  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  assert_found(profile,
               "GC pauses take 16%, the longest 120 ms|1.5 s waiting for Ledger, held by "
               "flusher|85% of allocation is Order",
               NULL);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/findings/recording", test_recording);
  g_test_add_func("/findings/unmarked-cut", test_unmarked_cut);
  g_test_add_func("/findings/causes", test_causes);
  return g_test_run();
}
