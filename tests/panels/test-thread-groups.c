/* Threads under files, processes and pools. */
#include "model/combine/ember-combine.h"
#include "model/profile/ember-profile-builder.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/panels/ember-thread-groups.h"

typedef struct {
  const char *name;
  gint64 pid;
  gint64 tid;
  gint64 weight;
} Thread;

static EmberProfile *
make_profile(const Thread *threads, guint count)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  EmberStackId stack = ember_profile_builder_stack(
      builder, EMBER_ROOT, ember_profile_builder_named_frame(builder, ember_text("main")));
  for (guint i = 0; i < count; i++) {
    EmberThreadId thread = ember_profile_builder_thread(builder, ember_text(threads[i].name),
                                                        threads[i].pid, threads[i].tid);
    ember_profile_builder_add_value(builder, ember_profile_builder_sample(builder, stack, thread),
                                    metric, threads[i].weight);
  }
  return ember_profile_builder_finish(builder, NULL);
}

static EmberProfile *
make_two_processes(void)
{
  static const Thread threads[] = {
      {"server", 10, 10, 1},   {"worker-1", 10, 11, 2}, {"worker-2", 10, 12, 5},
      {"flusher", 10, 13, 10}, {"cron", 20, 20, 4},
  };
  return make_profile(threads, G_N_ELEMENTS(threads));
}

/* A line per listed group: a dot per level, its name and its weight. */
static void
assert_listing(EmberProfile *profile, gboolean expanded, const char *filter, const char *expected)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberThreadGroups) groups = ember_thread_groups_new(profile);
  g_autofree gint64 *thread_weights = ember_call_tree_weigh_threads(tree, NULL);
  g_autofree gint64 *weights = ember_thread_groups_weigh(groups, thread_weights);
  g_autofree guint8 *is_expanded = memset(g_malloc(groups->n_groups), expanded, groups->n_groups);
  g_autoptr(GArray) listed = ember_thread_groups_list(groups, weights, is_expanded, filter);

  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < listed->len; i++) {
    guint32 index = g_array_index(listed, guint32, i);
    const EmberThreadGroup *group = &groups->groups[index];
    g_string_append_printf(text, "%.*s%s %d\n", (int)group->depth, "....",
                           group->thread == EMBER_NONE ? group->name
                                                       : profile->threads[group->thread].name,
                           (int)weights[index]);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

static void
test_pool_names(void)
{
  static const char *const cases[][2] = {
      {"worker-64", "worker-*"},
      {"pool-1-thread-3", "pool-1-thread-*"},
      {"GC Thread#0", "GC Thread#*"},
      {"rayon7", "rayon*"},
      {"Thread-2 (serve)", "Thread-* (serve)"},
      {"[pool-1 tid=7]", "pool-*"},
      {"C2 CompilerThre", "C2 CompilerThre"},
      {"4207", "4207"},
      {"", ""},
  };
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *pool = ember_thread_dup_pool_name(cases[i][0]);
    g_assert_cmpstr(pool, ==, cases[i][1]);
  }
}

static void
test_processes_and_pools(void)
{
  g_autoptr(EmberProfile) profile = make_two_processes();
  assert_listing(profile, TRUE, "",
                 " 22\n.server [10] 18\n..flusher 10\n..worker-* 7\n...worker-2 5\n"
                 "...worker-1 2\n..server 1\n.cron 4\n");
  assert_listing(profile, FALSE, "", " 22\n.server [10] 18\n.cron 4\n");
  assert_listing(profile, FALSE, "KER-1", " 22\n.server [10] 18\n..worker-* 7\n...worker-1 2\n");
  assert_listing(profile, FALSE, "nobody", " 22\n");
}

static void
test_renamed_thread(void)
{
  static const Thread threads[] = {{"sh", 7, 7, 1}, {"make", 7, 7, 3}, {"cc", 8, 8, 2}};
  g_autoptr(EmberProfile) profile = make_profile(threads, G_N_ELEMENTS(threads));
  assert_listing(profile, TRUE, "", " 6\n.make 4\n.cc 2\n");
}

static void
test_root_frames(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("sha1;a 1\nsha256;a 2\nmain;b 4\n");
  assert_listing(profile, TRUE, "", " 7\n.main 4\n.sha256 2\n.sha1 1\n");
}

static void
test_merged_files(void)
{
  g_autoptr(EmberProfile) first = ember_test_profile("io|a 1\nui|a 2\n");
  g_autoptr(EmberProfile) second = ember_test_profile("io|a 5\n");
  g_autoptr(EmberProfile) merged = ember_profile_merge(
      (EmberProfile *[]){first, second}, (const char *[]){"one", "two"}, 2, NULL, NULL);
  assert_listing(merged, TRUE, "", " 8\n.two 5\n..io 5\n.one 3\n..ui 2\n..io 1\n");
}

static void
test_many_threads(void)
{
  enum {
    COUNT = 10000
  };
  g_autoptr(GString) lines = g_string_new("main|a 1\n");
  for (guint i = 0; i < COUNT; i++)
    g_string_append_printf(lines, "worker-%u|a 2\n", i);
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  assert_listing(profile, FALSE, "", " 20001\n.worker-* 20000\n.main 1\n");
  assert_listing(profile, FALSE, "-9999", " 20001\n.worker-* 20000\n..worker-9999 2\n");
}

static void
test_choice(void)
{
  g_autoptr(EmberProfile) profile = make_two_processes();
  g_autoptr(EmberThreadGroups) groups = ember_thread_groups_new(profile);
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autofree guint8 *chosen = g_new0(guint8, groups->n_groups);

  g_ptr_array_add(query->thread_patterns, g_strdup("flusher"));
  chosen[groups->thread_group[2]] = chosen[groups->thread_group[4]] = TRUE;
  g_assert_cmpuint(ember_thread_groups_count_chosen(groups, chosen, 0), ==, 2);
  ember_thread_groups_apply(groups, chosen, query);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_assert_cmpint(ember_call_tree_get_total(tree), ==, 9);

  memset(chosen, TRUE, groups->n_groups);
  ember_thread_groups_apply(groups, chosen, query);
  g_assert_false(ember_query_filters_threads(query));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/thread-groups/pool-names", test_pool_names);
  g_test_add_func("/thread-groups/processes-and-pools", test_processes_and_pools);
  g_test_add_func("/thread-groups/renamed-thread", test_renamed_thread);
  g_test_add_func("/thread-groups/root-frames", test_root_frames);
  g_test_add_func("/thread-groups/merged-files", test_merged_files);
  g_test_add_func("/thread-groups/many-threads", test_many_threads);
  g_test_add_func("/thread-groups/choice", test_choice);
  return g_test_run();
}
