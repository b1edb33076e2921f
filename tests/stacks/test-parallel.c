/* Files of many chunks give one answer, for any number of threads and after any cancellation. */
#include "tests/support/ember-test-formats.h"

#define N_SAMPLES 12000
#define JUNK_AFTER 9000

typedef struct {
  GString *folded;
  GString *perf;
  guint64 perf_junk_line;
} Inputs;

static void
add_sample(Inputs *inputs, GRand *random, guint index)
{
  guint names[24];
  guint depth = g_rand_int_range(random, 1, G_N_ELEMENTS(names));
  guint thread = g_rand_int_range(random, 0, 5);

  g_string_append_printf(inputs->folded, "pool%u", thread);
  g_string_append_printf(inputs->perf, "pool%u 1/%u %u.000001: 10 cycles:\n", thread, thread,
                         index);
  for (guint i = 0; i < depth; i++) {
    names[i] = i * 2 + (g_rand_int_range(random, 0, 6) == 0);
    g_string_append_printf(inputs->folded, ";function_%u", names[i]);
  }
  for (guint i = depth; i-- > 0;)
    g_string_append_printf(inputs->perf, "\t%x function_%u+0x4 (/a)\n", names[i], names[i]);
  g_string_append(inputs->folded, " 1\n");
  g_string_append(inputs->perf, "\n");
  inputs->perf_junk_line += index < JUNK_AFTER ? depth + 2 : 0;
}

static Inputs
make_inputs(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Inputs inputs = {g_string_new(NULL), g_string_new(NULL), 1};

  for (guint i = 0; i < N_SAMPLES; i++) {
    if (i == JUNK_AFTER) {
      g_string_append(inputs.folded, "junk\n");
      g_string_append(inputs.perf, "junk\n");
    }
    add_sample(&inputs, random, i);
  }
  return inputs;
}

static EmberProfile *
load(const GString *content, guint n_threads, GCancellable *cancellable, GError **error)
{
  g_autoptr(GInputStream) stream =
      g_memory_input_stream_new_from_data(content->str, (gssize)content->len, NULL);

  return ember_load_stream(stream, "input", &(EmberLoadOptions){.n_threads = n_threads},
                           cancellable, error);
}

static char *
fold_with_any_threads(const char *format, const GString *content, guint64 junk_line)
{
  g_autoptr(EmberProfile) expected = ember_test_load(format, ember_text(content->str));

  g_assert_cmpint(expected->metrics[0].total, ==, N_SAMPLES);
  for (guint n_threads = 1; n_threads <= 8; n_threads *= 2) {
    g_autoptr(EmberProfile) profile = load(content, n_threads, NULL, NULL);

    ember_test_assert_same(profile, expected);
    g_assert_cmpuint(profile->warnings->len, ==, 1);
    ember_test_assert_warning(profile, junk_line, "Skipped");
  }
  return ember_test_fold(expected, NULL, EMBER_GROUP_DEFAULT);
}

static void
test_threads(gconstpointer data)
{
  const Inputs *inputs = data;
  g_autofree char *folded = fold_with_any_threads("folded", inputs->folded, JUNK_AFTER + 1);
  g_autofree char *perf =
      fold_with_any_threads("perf-script", inputs->perf, inputs->perf_junk_line);

  g_assert_true(g_str_equal(folded, perf));
}

static void
test_sample_longer_than_chunks(void)
{
  const guint depth = 100000;
  g_autoptr(GString) content = g_string_new("cook 1 cs:\n");
  g_autoptr(EmberProfile) profile = NULL;

  for (guint i = 0; i < depth; i++)
    g_string_append(content, "\t10 again (/a)\n");
  profile = load(content, 3, NULL, NULL);
  g_assert_cmpuint(profile->n_samples, ==, 1);
  g_assert_cmpuint(profile->n_stacks, ==, depth + 1);
}

typedef struct {
  GCancellable *cancellable;
  gulong delay;
} Canceller;

static gpointer
cancel_later(gpointer data)
{
  Canceller *canceller = data;

  g_usleep(canceller->delay);
  g_cancellable_cancel(canceller->cancellable);
  return NULL;
}

static void
test_repeated_cancellation(gconstpointer data)
{
  const Inputs *inputs = data;
  g_autoptr(EmberProfile) expected = load(inputs->perf, 1, NULL, NULL);
  g_autoptr(GBytes) bytes = ember_test_gzip(ember_text(inputs->perf->str));
  g_autoptr(GString) gzipped =
      g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
  guint n_whole = 0;

  /* Ever later, until some loads get through. */
  for (gulong round = 0, delay = 10; n_whole < 4; round++, delay += delay / 4) {
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Canceller canceller = {cancellable, delay};
    GThread *thread = g_thread_new("cancel", cancel_later, &canceller);
    g_autoptr(GError) error = NULL;
    g_autoptr(EmberProfile) profile =
        load(round % 2 ? gzipped : inputs->perf, 4, cancellable, &error);

    g_thread_join(thread);
    n_whole += profile != NULL;
    if (profile)
      ember_test_assert_same(profile, expected);
    else
      g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  }
}

int
main(int argc, char **argv)
{
  Inputs inputs = make_inputs();
  int status;

  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/parallel/threads", &inputs, test_threads);
  g_test_add_func("/parallel/sample-longer-than-chunks", test_sample_longer_than_chunks);
  g_test_add_data_func("/parallel/repeated-cancellation", &inputs, test_repeated_cancellation);
  status = g_test_run();
  g_string_free(inputs.folded, TRUE);
  g_string_free(inputs.perf, TRUE);
  return status;
}
