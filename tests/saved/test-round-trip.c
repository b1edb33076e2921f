/* A profile is the same after saving and reopening.
 *
 * Each struct is compared as bytes, once the pointers named here have been followed and cleared. So
 * a member that is added later fails these tests until it is saved and, if a pointer, named. */
#include "model/combine/ember-combine.h"
#include "model/profile/ember-history.h"
#include "model/profile/ember-recording.h"
#include "tests/robust/ember-test-inputs.h"
#include "tests/saved/ember-test-saved.h"

#if __has_builtin(__builtin_clear_padding)
#define CLEAR_PADDING __builtin_clear_padding
#else
#define CLEAR_PADDING(pointer) (void)(pointer)
#define CANNOT_COMPARE
#endif

/* These work on two copies called `a` and `b`. */
#define FORGET(member) (a.member = NULL, b.member = NULL)
#define SAME_TEXT(member) (assert_text(a.member, b.member), FORGET(member))
#define SAME_COLUMN(member, count)                                                                 \
  (assert_bytes(#member, a.member, b.member, (count) * sizeof *a.member), FORGET(member))
#define SAME_REST()                                                                                \
  (CLEAR_PADDING(&a), CLEAR_PADDING(&b), assert_bytes(G_STRFUNC, &a, &b, sizeof a))
#define SAME_ROWS(member, count, compare)                                                          \
  for (guint32 i = 0; i < (count) || (FORGET(member), FALSE); i++)                                 \
  compare(a.member[i], b.member[i])

static void
assert_text(const char *a, const char *b)
{
  g_assert_cmpstr(a, ==, b);
}

static void
assert_bytes(const char *what, gconstpointer a, gconstpointer b, gsize size)
{
  if (size > 0 && (!a != !b || (a && memcmp(a, b, size) != 0)))
    g_error("Saving changes %s", what);
}

static void
compare_functions(EmberFunction a, EmberFunction b)
{
  g_assert_true((a.name == a.symbol) == (b.name == b.symbol));
  SAME_TEXT(name), SAME_TEXT(symbol), SAME_TEXT(module), SAME_TEXT(file), SAME_REST();
}

static void
compare_frames(EmberFrame a, EmberFrame b)
{
  SAME_REST();
}

static void
compare_mappings(EmberMapping a, EmberMapping b)
{
  SAME_TEXT(path), SAME_TEXT(build_id), SAME_REST();
}

static void
compare_addresses(EmberAddress a, EmberAddress b)
{
  SAME_REST();
}

static void
compare_threads(EmberThread a, EmberThread b)
{
  SAME_TEXT(name), SAME_TEXT(label), SAME_TEXT(process), SAME_TEXT(source), SAME_REST();
}

static void
compare_labels(EmberLabel a, EmberLabel b)
{
  SAME_TEXT(name), SAME_TEXT(value), SAME_TEXT(unit), SAME_REST();
}

static void
compare_spans(EmberSpan a, EmberSpan b)
{
  SAME_REST();
}

static void
compare_markers(EmberMarker a, EmberMarker b)
{
  SAME_TEXT(name), SAME_TEXT(detail), SAME_REST();
}

static void
compare_counters(EmberCounter a, EmberCounter b)
{
  g_assert_cmpmem(a.points->data, a.points->len * sizeof(EmberCounterPoint), b.points->data,
                  b.points->len * sizeof(EmberCounterPoint));
  SAME_TEXT(name), SAME_TEXT(unit), FORGET(points), SAME_REST();
}

static void
compare_sides(EmberRecording a, EmberRecording b)
{
  SAME_REST();
}

static void
compare_warnings(EmberWarning a, EmberWarning b)
{
  SAME_TEXT(message), SAME_REST();
}

static void
compare_metrics(const EmberProfile *profile, EmberMetric a, EmberMetric b)
{
  g_assert_true(!a.sparse_samples == !b.sparse_samples && !a.history == !b.history);
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    g_assert_cmpint(ember_metric_get_value(&a, i), ==, ember_metric_get_value(&b, i));
    if (!a.history)
      continue;
    g_assert_cmpint(ember_history_get_held(a.history, i), ==, ember_history_get_held(b.history, i));
    g_assert_cmpint(ember_history_find_moment(a.history, 0, profile->sample_time[i]), ==,
                    ember_history_find_moment(b.history, 0, profile->sample_time[i]));
  }
  FORGET(values), FORGET(sparse_samples), FORGET(sparse_values), FORGET(history);
  SAME_COLUMN(exact_self, profile->n_functions), SAME_COLUMN(exact_total, profile->n_functions);
  SAME_TEXT(name), SAME_TEXT(measure), SAME_TEXT(label), SAME_REST();
}

/* The same counts, so that the columns can be walked. */
static void
compare_counts(const EmberProfile *a, const EmberProfile *b)
{
  g_assert_true(a->n_metrics == b->n_metrics && a->n_functions == b->n_functions &&
                a->n_frames == b->n_frames && a->n_stacks == b->n_stacks &&
                a->n_samples == b->n_samples && !a->sides == !b->sides);
  g_assert_cmpuint(a->warnings->len, ==, b->warnings->len);
  g_assert_cmpuint(a->notes->len, ==, b->notes->len);
}

static void
compare_profiles(const EmberProfile *original, const EmberProfile *reopened)
{
  EmberProfile a = *original, b = *reopened;

#ifdef CANNOT_COMPARE
  g_test_skip("This compiler cannot tell a struct's members from its padding.");
  return;
#endif
  compare_counts(&a, &b);
  for (guint i = 0; i < a.n_metrics; i++)
    compare_metrics(original, a.metrics[i], b.metrics[i]);
  for (guint i = 0; i < a.warnings->len; i++)
    compare_warnings(g_array_index(a.warnings, EmberWarning, i),
                     g_array_index(b.warnings, EmberWarning, i));
  for (guint i = 0; i < a.notes->len; i++)
    assert_text(a.notes->pdata[i], b.notes->pdata[i]);
  FORGET(metrics), FORGET(warnings), FORGET(notes);

  SAME_ROWS(functions, a.n_functions, compare_functions);
  SAME_ROWS(frames, a.n_frames, compare_frames);
  SAME_ROWS(files, a.n_files, assert_text);
  SAME_ROWS(mappings, a.n_mappings, compare_mappings);
  SAME_ROWS(addresses, a.n_addresses, compare_addresses);
  SAME_ROWS(threads, a.n_threads, compare_threads);
  SAME_ROWS(labels, a.n_labels, compare_labels);
  SAME_ROWS(spans, a.n_spans, compare_spans);
  SAME_ROWS(markers, a.n_markers, compare_markers);
  SAME_ROWS(counters, a.n_counters, compare_counters);
  SAME_ROWS(sides, a.sides ? 2u : 0u, compare_sides);

  SAME_TEXT(format), SAME_TEXT(title), SAME_COLUMN(exact_calls, a.n_functions);
  SAME_COLUMN(stack_parent, a.n_stacks), SAME_COLUMN(stack_frame, a.n_stacks);
  SAME_COLUMN(label_set_parent, a.n_label_sets), SAME_COLUMN(label_set_label, a.n_label_sets);
  SAME_COLUMN(sample_stack, a.n_samples), SAME_COLUMN(sample_thread, a.n_samples);
  SAME_COLUMN(sample_labels, a.n_samples), SAME_COLUMN(sample_owner, a.n_samples);
  SAME_COLUMN(sample_time, a.n_samples), SAME_COLUMN(sample_duration, a.n_samples);
  SAME_COLUMN(sample_calls, a.n_samples), SAME_COLUMN(sample_stated_self, a.n_samples);
  SAME_COLUMN(span_labels, a.n_spans), SAME_COLUMN(run_starts, a.n_runs);

  /* These are no data. */
  a.parent_instance = b.parent_instance;
  FORGET(strings), FORGET(origins), SAME_REST();
}

static void
assert_survives(const EmberProfile *profile)
{
  g_autoptr(EmberProfile) reopened = ember_test_reopen(profile, NULL);

  compare_profiles(profile, reopened);
}

/* Whatever can be made of it can be saved too. */
static void
assert_all_survive(EmberProfile *profile)
{
  assert_survives(profile);
  if (!ember_profile_has_stacks(profile) || profile->sides)
    return;

  g_autoptr(EmberProfile) merged = ember_profile_merge(
      (EmberProfile *[]){profile, profile}, (const char *[]){"one", "two"}, 2, NULL, NULL);
  g_autoptr(EmberProfile) reversed = ember_profile_reverse(profile, NULL, NULL, NULL);
  g_autoptr(EmberProfile) joined =
      ember_profile_compare(merged, profile, NULL, EMBER_GROUP_DEFAULT, NULL, NULL);

  assert_survives(merged);
  assert_survives(reversed);
  if (joined)
    assert_survives(joined);
}

static void
test_input(const EmberTestInput *input)
{
  g_autoptr(EmberProfile) profile = ember_test_try_load(input->content, NULL, NULL);

  g_assert_nonnull(profile);
  assert_all_survive(profile);
}

static void
test_rich(void)
{
  g_autoptr(EmberProfile) profile = ember_test_rich_profile();

  assert_all_survive(profile);
}

static void
test_everything_beside(void)
{
  static const char *const view[] = {"--metric=m1", "--merge:key=Oven::bake()",
                                     "--frame-note=main=Two\nlines", NULL};
  g_autoptr(EmberProfile) profile = ember_test_rich_profile();
  g_autoptr(EmberSaved) saved = ember_saved_new();

  g_strfreev(saved->view);
  *saved = (EmberSaved){g_strdup("new.pb"),
                        1234567,
                        g_strdupv((GStrv)view),
                        g_strdup("threads"),
                        TRUE,
                        ember_test_profile("main;knead 3\n"),
                        g_strdup("old.folded"),
                        {g_strdup("samples"), g_strdup("m1")},
                        saved->sources};
  *ember_saved_add_source(saved) =
      (EmberSavedSource){g_strdup("a/Oven.kt"), g_strdup("Kitchen.kt"), g_strdup("\tx\n"), TRUE};

  g_autoptr(EmberProfile) reopened = ember_test_reopen(profile, saved);
  EmberSaved a = *saved, b = *ember_profile_get_saved(reopened);
  const EmberSavedSource *source = b.sources->pdata[0];
  g_autofree char *path = ember_saved_source_dup_path(source);

  compare_profiles(profile, reopened);
  compare_profiles(a.baseline, b.baseline);
  g_assert_cmpstrv(b.view, view);
  g_assert_cmpstr(path, ==, "a/Kitchen.kt");
  g_assert_cmpstr(source->text, ==, "\tx\n");
  g_assert_true(source->is_doubtful);
  SAME_TEXT(name), SAME_TEXT(panel), SAME_TEXT(baseline_name);
  SAME_TEXT(paired_metrics[EMBER_BEFORE]), SAME_TEXT(paired_metrics[EMBER_AFTER]);
  FORGET(view), FORGET(baseline), FORGET(sources), SAME_REST();
}

static guint64
list_features(const EmberProfile *p)
{
  const EmberSaved *saved = ember_profile_get_saved(p);
  const EmberMetric *last = &p->metrics[p->n_metrics - 1], *usual = &p->metrics[p->default_metric];
  const gboolean has[] = {
      !!p->exact_calls,
      p->n_files > 1,
      p->n_addresses > 1,
      !!p->sample_labels,
      !!p->sample_owner,
      !!p->sample_duration,
      !!p->sample_calls,
      !!p->sample_stated_self,
      p->n_runs > 1,
      !!usual->history,
      !!last->sparse_samples,
      !!usual->exact_total,
      p->n_spans > 0,
      !!p->span_labels,
      p->n_markers > 0,
      p->n_counters > 0,
      !!p->sides,
      p->warnings->len > 0,
      p->notes->len > 0,
      !ember_profile_has_stacks(p),
      !!saved->baseline,
      !!*saved->view,
      saved->sources->len > 0,
      !!saved->paired_metrics[0],
  };
  guint64 bits = G_MAXUINT64 << G_N_ELEMENTS(has);

  for (gsize i = 0; i < G_N_ELEMENTS(has); i++)
    bits |= (guint64)has[i] << i;
  return bits;
}

/* The fuzzer starts from these. */
static void
test_seeds_use_every_table(void)
{
  g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "data", "ember", NULL);
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  guint64 features = 0;

  for (const char *name; (name = g_dir_read_name(dir));) {
    g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);
    g_autoptr(EmberProfile) profile = ember_load_file(file, NULL, NULL, NULL);

    features |= g_str_has_suffix(name, ".unpacked") ? list_features(profile) : 0;
  }
  g_assert_cmphex(features, ==, G_MAXUINT64);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_for_inputs("/round-trip", FALSE, test_input);
  g_test_add_func("/round-trip/rich", test_rich);
  g_test_add_func("/round-trip/everything-beside", test_everything_beside);
  g_test_add_func("/round-trip/seeds-use-every-table", test_seeds_use_every_table);
  return g_test_run();
}
