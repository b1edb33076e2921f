/* What a load has read so far. */
#include "parsers/ember-format.h"
#include "parsers/io/ember-input-private.h"
#include "parsers/io/ember-progress-snapshot.h"
#include "tests/robust/ember-test-inputs.h"

#include <gio/gunixinputstream.h>
#include <glib-unix.h>

#define PATIENCE (60 * G_TIME_SPAN_SECOND)

static void
assert_same_stacks(EmberProfile *a, EmberProfile *b)
{
  g_assert_cmpuint(a->n_metrics, ==, b->n_metrics);
  g_assert_cmpuint(a->default_metric, ==, b->default_metric);
  for (guint i = 0; i < a->n_metrics; i++) {
    g_autofree char *first = ember_test_fold(a, a->metrics[i].name, EMBER_GROUP_DEFAULT);
    g_autofree char *second = ember_test_fold(b, a->metrics[i].name, EMBER_GROUP_DEFAULT);

    g_assert_cmpstr(first, ==, second);
  }
}

/* The snapshot is used only after its builder has been finished and freed. */
static void
test_last_equals_whole(const EmberTestInput *test)
{
  const EmberFormat *format = ember_registry_find(test->format);
  g_autoptr(GInputStream) stream =
      g_memory_input_stream_new_from_data(test->content.data, (gssize)test->content.length, NULL);
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  g_autoptr(EmberInput) input =
      ember_input_new(stream, NULL, &(EmberLoadOptions){.no_subprocesses = TRUE}, builder, NULL);

  if (!format || ember_input_unpack(input, TRUE)) {
    g_test_skip("It is not one profile.");
    return;
  }
  if (!format->is_binary)
    ember_input_decode(input);
  if (!format->parse(input, builder, NULL)) {
    g_test_skip("It needs the loader.");
    return;
  }
  g_autoptr(EmberSnapshot) snapshot = ember_snapshot_new(builder);
  if (input->finished) {
    g_assert_null(snapshot);
    return;
  }
  g_autoptr(EmberProfile) whole = ember_profile_builder_finish(builder, NULL);

  g_clear_pointer(&input, ember_input_free);
  g_clear_pointer(&builder, ember_profile_builder_free);
  g_assert_nonnull(whole);
  g_assert_cmpint(snapshot != NULL, ==, whole->structure == EMBER_STRUCTURE_EXACT);
  if (!snapshot)
    return;

  g_autoptr(EmberProfile) partial = ember_snapshot_to_profile(snapshot);
  g_assert_true(ember_profile_check(partial, NULL));
  assert_same_stacks(partial, whole);
}

typedef struct {
  GInputStream *stream;
  EmberLoadOptions options;
} Load;

static gpointer
load(gpointer data)
{
  Load *self = data;

  return ember_load_stream(self->stream, "pipe", &self->options, NULL, NULL);
}

static void
write_times(int fd, const char *text, guint count)
{
  for (guint i = 0; i < count; i++)
    g_assert_cmpint(write(fd, text, strlen(text)), ==, strlen(text));
}

static void
wait_for_stacks(EmberProgress *progress, const char *expected)
{
  gint64 deadline = g_get_monotonic_time() + PATIENCE;
  g_autofree char *stacks = NULL;

  while (g_strcmp0(stacks, expected) != 0 && g_get_monotonic_time() < deadline) {
    g_autoptr(EmberSnapshot) snapshot = ember_progress_take_snapshot(progress);
    g_autoptr(EmberProfile) profile = snapshot ? ember_snapshot_to_profile(snapshot) : NULL;

    if (profile) {
      g_free(stacks);
      stacks = ember_test_fold(profile, NULL, EMBER_GROUP_NONE);
    }
    g_usleep(1000);
  }
  g_assert_cmpstr(stacks, ==, expected);
}

/* `first` is a sample in main;a, and `second` one in main;b. */
static void
check_stalled_pipe(const char *first, const char *second)
{
  g_autoptr(EmberProgress) progress = ember_progress_new();
  int ends[2];

  g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, NULL));
  g_autoptr(GInputStream) stream = g_unix_input_stream_new(ends[0], TRUE);
  Load job = {stream, {.n_threads = 3, .progress = progress}};
  GThread *thread = g_thread_new("load", load, &job);

  write_times(ends[1], first, 20000);
  wait_for_stacks(progress, "main;a 20000\n");
  write_times(ends[1], second, 3);
  wait_for_stacks(progress, "main;a 20000\nmain;b 3\n");
  write_times(ends[1], second, 2);
  close(ends[1]);

  g_autoptr(EmberProfile) whole = g_thread_join(thread);
  ember_test_assert_stacks(whole, NULL, "main;a 20000\nmain;b 5\n");
  /* One may have been left, but the builder is gone. */
  G_GNUC_UNUSED g_autoptr(EmberSnapshot) left = ember_progress_take_snapshot(progress);
  g_assert_null(ember_progress_take_snapshot(progress));
}

static void
test_folded_pipe(void)
{
  check_stalled_pipe("main;a 1\n", "main;b 1\n");
}

static void
test_perf_pipe(void)
{
#define PERF_SAMPLE(leaf) "app 7 1.000: 1 cycles:\n\t1 " leaf " (/app)\n\t2 main (/app)\n\n"
  check_stalled_pipe(PERF_SAMPLE("a"), PERF_SAMPLE("b"));
}

/* Read line by line, where the other two are read in chunks. */
static void
test_bpftrace_pipe(void)
{
  check_stalled_pipe("@[\n    a+1\n    main+2\n]: 1\n", "@[\n    b+1\n    main+2\n]: 1\n");
}

static void
test_none_of_merged_files(void)
{
  g_autoptr(EmberProgress) progress = ember_progress_new();
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);

  ember_profile_builder_sample(builder, EMBER_ROOT, EMBER_NONE);
  for (guint n_files = 1; n_files <= 2; n_files++) {
    ember_progress_start(progress, n_files);
    ember_progress_lend_builder(progress, builder);
    g_autoptr(EmberSnapshot) snapshot = ember_progress_take_snapshot(progress);
    ember_progress_reclaim_builder(progress);

    g_assert_cmpint(snapshot != NULL, ==, n_files == 1);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_for_inputs("/snapshot/last-equals-whole", FALSE, test_last_equals_whole);
  g_test_add_func("/snapshot/pipe/folded", test_folded_pipe);
  g_test_add_func("/snapshot/pipe/perf-script", test_perf_pipe);
  g_test_add_func("/snapshot/pipe/bpftrace", test_bpftrace_pipe);
  g_test_add_func("/snapshot/merged-files", test_none_of_merged_files);
  return g_test_run();
}
