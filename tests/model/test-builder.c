/* The builder's limits, arithmetic, warnings and threads. */
#include "model/base/ember-error.h"
#include "model/base/ember-memory.h"
#include "model/profile/ember-profile-builder.h"
#include "tests/support/ember-test-profiles.h"

#include <malloc.h>
#include <sys/resource.h>

static EmberProfileBuilder *
new_builder(const EmberLimits *limits)
{
  EmberProfileBuilder *builder = ember_profile_builder_new(limits);

  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  return builder;
}

static EmberStackId
add_call(EmberProfileBuilder *builder, EmberStackId parent, const char *name)
{
  return ember_profile_builder_stack(builder, parent,
                                     ember_profile_builder_named_frame(builder, ember_text(name)));
}

static EmberSampleId
add_sample(EmberProfileBuilder *builder, const char *name, EmberThreadId thread, gint64 weight)
{
  EmberSampleId sample =
      ember_profile_builder_sample(builder, add_call(builder, EMBER_ROOT, name), thread);

  ember_profile_builder_add_value(builder, sample, 0, weight);
  return sample;
}

/* These two free the builder. */
static void
assert_refused(EmberProfileBuilder *builder, EmberError code, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_profile_builder_finish(builder, &error));
  g_assert_error(error, EMBER_ERROR, (int)code);
  g_assert_nonnull(strstr(error->message, words));
  ember_profile_builder_free(builder);
}

static EmberProfile *
finish(EmberProfileBuilder *builder)
{
  EmberProfile *profile = ember_profile_builder_finish(builder, NULL);

  g_assert_true(ember_profile_check(profile, NULL));
  ember_profile_builder_free(builder);
  return profile;
}

static EmberProfileBuilder *
build_chain(EmberLimit limit, guint64 most, guint depth)
{
  EmberLimits limits = *ember_limits_get_default();
  EmberStackId stack = EMBER_ROOT;

  limits.most[limit] = most;
  EmberProfileBuilder *builder = new_builder(&limits);
  for (guint i = 0; i < depth; i++) {
    g_autofree char *name = g_strdup_printf("f%u", i);

    stack = add_call(builder, stack, name);
    ember_profile_builder_add_value(builder,
                                    ember_profile_builder_sample(builder, stack, EMBER_NONE), 0, 1);
  }
  return builder;
}

static void
test_limits(void)
{
  g_object_unref(finish(build_chain(EMBER_LIMIT_DEPTH, 5, 5)));
  assert_refused(build_chain(EMBER_LIMIT_DEPTH, 5, 6), EMBER_ERROR_LIMIT, "--max-depth");
  /* The memory runs out at each step of building and finishing in turn. */
  for (guint64 most = 0; most < 12000; most += 40)
    assert_refused(build_chain(EMBER_LIMIT_MEMORY, most, 40), EMBER_ERROR_LIMIT, "--max-memory");
  for (EmberLimit limit = 0; limit < EMBER_N_LIMITS; limit++) {
    g_autoptr(GError) error = NULL;

    ember_limits_refuse(ember_limits_get_default(), limit, &error);
    g_assert_nonnull(strstr(error->message, ember_limit_get_option(limit)));
  }
}

static void
test_overflow(void)
{
  EmberProfileBuilder *builder = new_builder(NULL);

  add_sample(builder, "f", EMBER_NONE, EMBER_MAX_WEIGHT);
  add_sample(builder, "g", EMBER_NONE, -1);
  assert_refused(builder, EMBER_ERROR_LIMIT, "overflow");

  builder = new_builder(NULL);
  add_sample(builder, "f", EMBER_NONE, G_MININT64);
  assert_refused(builder, EMBER_ERROR_LIMIT, "overflow");

  builder = new_builder(NULL);
  ember_profile_builder_set_calls(builder, add_sample(builder, "f", EMBER_NONE, 1), G_MAXINT64);
  assert_refused(builder, EMBER_ERROR_LIMIT, "overflow");

  builder = new_builder(NULL);
  ember_profile_builder_set_time(builder, add_sample(builder, "f", EMBER_NONE, 1), 1, G_MAXINT64);
  assert_refused(builder, EMBER_ERROR_LIMIT, "out of range");

  builder = new_builder(NULL);
  add_sample(builder, "f", EMBER_NONE, 0);
  assert_refused(builder, EMBER_ERROR_EMPTY, "no samples");
}

static void
test_late_decimals(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("a 3\nb 0.5\nc 1.125\nd 2");
  g_autofree char *stacks = ember_test_fold(profile, NULL, EMBER_GROUP_NONE);

  g_assert_cmpstr(stacks, ==, "a 3\nb 0.5\nc 1.125\nd 2\n");
  g_assert_cmpint(profile->metrics[0].total, ==, 6625);
}

static void
test_warnings(void)
{
  EmberProfileBuilder *builder = new_builder(NULL);
  g_autofree char *long_text = g_strnfill(5000, 'x');

  add_sample(builder, "f", EMBER_NONE, 1);
  ember_profile_builder_note(builder, "note");
  ember_profile_builder_note(builder, "note");
  ember_profile_builder_warn(builder, 3, "\x1b%s", long_text);
  for (guint i = 1; i <= 110; i++)
    ember_profile_builder_warn(builder, 50 + i, "skipped");

  g_autoptr(EmberProfile) profile = finish(builder);
  const EmberWarning *warnings = &g_array_index(profile->warnings, EmberWarning, 0);
  g_assert_cmpuint(profile->notes->len, ==, 1);
  g_assert_true(g_str_has_prefix(warnings[0].message, "␛x"));
  g_assert_true(g_str_has_suffix(warnings[0].message, "x…"));
  g_assert_cmpuint(warnings[1].line, ==, 51);
  g_assert_cmpuint(profile->warnings->len, ==, 101);
  g_assert_cmpstr(warnings[100].message, ==, "11 more warnings are not listed.");
}

static void
test_doubtful_times(void)
{
  g_autoptr(EmberProfile) partial = ember_test_profile("t@1|a 1\nt|a 1");
  EmberProfileBuilder *builder = new_builder(NULL);

  g_assert_null(partial->sample_time);
  for (int sign = -1; sign <= 1; sign += 2)
    ember_profile_builder_set_time(builder, add_sample(builder, "f", EMBER_NONE, 1),
                                   sign * EMBER_MAX_TIME, 0);
  g_autoptr(EmberProfile) absurd = finish(builder);
  g_assert_null(absurd->sample_time);
  g_assert_cmpuint(absurd->warnings->len, ==, 1);
}

static void
test_renamed_thread(void)
{
  EmberProfileBuilder *builder = new_builder(NULL);

  add_sample(builder, "f", ember_profile_builder_thread(builder, ember_text("sh"), 5, 5), 1);
  add_sample(builder, "f", ember_profile_builder_thread(builder, ember_text("cc"), 5, 5), 2);
  add_sample(builder, "f", ember_profile_builder_thread(builder, ember_text(""), 5, 6), 4);
  add_sample(builder, "f", EMBER_NONE, 8);

  g_autoptr(EmberProfile) profile = finish(builder);
  g_autofree char *threads = ember_test_fold(profile, NULL, EMBER_GROUP_THREAD);
  g_autofree char *processes = ember_test_fold(profile, NULL, EMBER_GROUP_PROCESS);
  g_assert_cmpstr(threads, ==, "Thread 6 [5/6];f 4\ncc [5/5];f 3\nf 8\n");
  g_assert_cmpstr(processes, ==, "cc [5];f 7\nf 8\n");
}

static void
test_root_frames(void)
{
  g_autoptr(EmberProfile) threads = ember_test_profile("main;f 1\nworker-1;f 1\nworker-2;f 1");
  g_autoptr(EmberProfile) functions = ember_test_profile("main;f 1\nsha-256 1\nidle 1");

  g_assert_true(ember_profile_has_threads(threads));
  g_assert_false(ember_profile_has_threads(functions));
  g_assert_cmpuint(functions->n_threads, ==, 3);
}

/* A call of `f` from 0 to 100 that spends 40 to 60 in `g`. */
static EmberProfile *
build_trace(void)
{
  EmberProfileBuilder *builder = new_builder(NULL);
  EmberStackId outer = add_call(builder, EMBER_ROOT, "f"), inner = add_call(builder, outer, "g");
  const EmberSpan slices[] = {{outer, 0, 0, 40}, {inner, 0, 40, 60}, {outer, 0, 60, 100}};

  ember_profile_builder_set_spread(builder, 0);
  ember_profile_builder_span(builder, 0, (EmberSpan){outer, EMBER_NONE, 0, 100});
  ember_profile_builder_span(builder, 0, (EmberSpan){inner, EMBER_NONE, 40, 60});
  for (gsize i = 0; i < G_N_ELEMENTS(slices); i++) {
    EmberSampleId sample = ember_profile_builder_sample(builder, slices[i].stack, EMBER_NONE);

    ember_profile_builder_add_value(builder, sample, 0, slices[i].end - slices[i].start);
    ember_profile_builder_set_time(builder, sample, slices[i].start,
                                   slices[i].end - slices[i].start);
  }
  return finish(builder);
}

static void
test_spans_in_a_range(void)
{
  g_autoptr(EmberProfile) profile = build_trace();
  g_autoptr(EmberQuery) query = ember_query_new();

  query->range = (EmberRange){TRUE, 30, 45};
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  g_autofree char *stacks = ember_test_fold_view_tree(view_tree);
  const EmberBranch *inner = ember_view_tree_resolve(view_tree, (const char *[]){"f", "g", NULL});

  g_assert_cmpstr(stacks, ==, "f 10\nf;g 5\n");
  g_assert_cmpint(inner->calls, ==, 1);
  g_assert_cmpint(inner->parent->calls, ==, 0);
}

static void
test_stated_self(void)
{
  EmberProfileBuilder *builder = new_builder(NULL);

  ember_profile_builder_set_stated_self(builder, add_sample(builder, "f", EMBER_NONE, 10), 4);
  add_sample(builder, "f", EMBER_NONE, 1);
  g_autoptr(EmberProfile) profile = finish(builder);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);

  g_assert_cmpint(ember_view_tree_resolve(view_tree, (const char *[]){"f", NULL})->stated_self, ==,
                  5);
}

static void
test_list_of_frames(void)
{
  EmberProfileBuilder *builder = new_builder(NULL);
  g_autoptr(EmberQuery) query = ember_query_new();

  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_NONE);
  ember_profile_builder_set_total(builder, 0, (EmberDecimal){10, 0});
  add_sample(builder, "f", EMBER_NONE, 7);
  add_sample(builder, "f", EMBER_NONE, 6);
  add_sample(builder, "g", EMBER_NONE, 9);
  g_autoptr(EmberProfile) profile = finish(builder);
  g_autofree char *frames = ember_test_fold(profile, NULL, EMBER_GROUP_NONE);
  EmberFigures figures = ember_test_figures(profile, NULL, "f");

  g_assert_cmpstr(frames, ==, "f 7\ng 9\n");
  g_assert_true(figures.is_lower_bound);
  g_assert_cmpint(figures.self, ==, EMBER_UNKNOWN);
  query->inverted = TRUE;
  g_assert_null(ember_call_tree_new(profile, query, NULL, NULL, NULL));
}

/* Through each way in which an array moves, with a run of zeros that is not copied. */
static void
test_growing_array(void)
{
  g_autofree guint32 *array = NULL;
  guint32 length = 0, n_wrong = 0;

  for (guint32 capacity = 3 << 15; capacity <= 3 << 23; capacity *= 2) {
    array = ember_renew_large(guint32, array, capacity);
    for (; length < capacity; length++)
      array[length] = length >> 21 == 1 ? 0 : length;
  }
  for (guint32 i = 0; i < length; i++)
    n_wrong += array[i] != (i >> 21 == 1 ? 0 : i);
  g_assert_cmpuint(n_wrong, ==, 0);
}

/* On either side of each size at which arrays are made in another way. Each is dirtied for the
 * next. */
static void
test_single_query(void)
{
  static const gsize kilobytes[] = {1000, 1100, 1600, 2048, 2049, 3600, 32768, 32769};

  if (!g_test_subprocess()) {
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
    g_test_trap_assert_passed();
    return;
  }
  ember_expect_single_query();
  for (gsize i = 0; i < G_N_ELEMENTS(kilobytes); i++) {
    gsize size = kilobytes[i] * 1024;
    g_autofree char *zeros = g_malloc0(size);
    g_autofree char *array = ember_new_large0(char, size);

    g_assert_cmpmem(array, size, zeros, size);
    memset(array, 'x', size);
    memset(zeros, 'x', size);
    array = ember_renew_large(char, array, 2 * size);
    array[2 * size - 1] = 'x';
    g_assert_cmpmem(array, size, zeros, size);
  }
}

static void
test_limited_space(void)
{
  struct rlimit before, limited;
  g_autofree char *array = g_malloc(1000);

  g_assert_no_errno(getrlimit(RLIMIT_AS, &before));
  limited = (struct rlimit){MIN(before.rlim_cur, RLIM_INFINITY / 2), before.rlim_max};
  g_assert_no_errno(setrlimit(RLIMIT_AS, &limited));
  array = ember_renew_large(char, array, 3 << 20);
  g_assert_no_errno(setrlimit(RLIMIT_AS, &before));
  g_assert_cmpuint(malloc_usable_size(array), <, 4 << 20);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/builder/limits", test_limits);
  g_test_add_func("/builder/overflow", test_overflow);
  g_test_add_func("/builder/late-decimals", test_late_decimals);
  g_test_add_func("/builder/warnings", test_warnings);
  g_test_add_func("/builder/doubtful-times", test_doubtful_times);
  g_test_add_func("/builder/renamed-thread", test_renamed_thread);
  g_test_add_func("/builder/root-frames", test_root_frames);
  g_test_add_func("/builder/spans-in-a-range", test_spans_in_a_range);
  g_test_add_func("/builder/stated-self", test_stated_self);
  g_test_add_func("/builder/list-of-frames", test_list_of_frames);
  g_test_add_func("/builder/growing-array", test_growing_array);
  g_test_add_func("/builder/single-query", test_single_query);
  g_test_add_func("/builder/limited-space", test_limited_space);
  return g_test_run();
}
