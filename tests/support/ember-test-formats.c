/* Loading test inputs through the real loader. */
#include "tests/support/ember-test-formats.h"

#define EMBER_TYPE_TRICKLE (ember_trickle_get_type())
G_DECLARE_FINAL_TYPE(EmberTrickle, ember_trickle, EMBER, TRICKLE, GInputStream)

/* A stream that gives a few bytes at a time, as a slow pipe does. */
struct _EmberTrickle {
  GInputStream parent_instance;
  EmberText unread;
  gsize most;
  gsize n_reads;
};

G_DEFINE_FINAL_TYPE(EmberTrickle, ember_trickle, G_TYPE_INPUT_STREAM)

static gssize
ember_trickle_read(GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
                   GError **error)
{
  EmberTrickle *self = EMBER_TRICKLE(stream);
  gsize step = 1 + self->n_reads++ % self->most;

  size = MIN(MIN(size, step), self->unread.length);
  if (size)
    memcpy(buffer, self->unread.data, size);
  self->unread = ember_text_after(self->unread, size);
  return (gssize)size;
}

static void
ember_trickle_class_init(EmberTrickleClass *klass)
{
  G_INPUT_STREAM_CLASS(klass)->read_fn = ember_trickle_read;
}

static void
ember_trickle_init(EmberTrickle *self)
{
}

static EmberProfile *
load_trickling(EmberText content, GError **error)
{
  g_autoptr(EmberTrickle) stream = g_object_new(EMBER_TYPE_TRICKLE, NULL);

  stream->unread = content;
  stream->most = 7 + content.length / 4096;
  return ember_load_stream(G_INPUT_STREAM(stream), "input", NULL, NULL, error);
}

void
ember_test_keep_seed(const char *format, EmberText content)
{
  const char *seeds = g_getenv("EMBER_TEST_SEEDS");
  g_autofree char *folder = NULL;
  g_autofree char *name = NULL;
  g_autofree char *path = NULL;

  if (!seeds || !format || content.length == 0 || content.length > 16384)
    return;
  folder = g_build_filename(seeds, format, NULL);
  name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)content.data, content.length);
  path = g_build_filename(folder, name, NULL);
  g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
  g_assert_true(g_file_set_contents_full(path, content.data, (gssize)content.length,
                                         G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

static EmberProfile *
load_bytes(GBytes *bytes, const EmberLoadOptions *options, GError **error)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);

  return ember_load_stream(stream, "input", options, NULL, error);
}

EmberProfile *
ember_test_try_load(EmberText content, const EmberLoadOptions *options, GError **error)
{
  g_autoptr(GBytes) bytes = g_bytes_new_static(content.data, content.length);
  EmberProfile *profile = load_bytes(bytes, options, error);

  ember_test_keep_seed(profile ? profile->format : options ? options->format : NULL, content);
  return profile;
}

GBytes *
ember_test_gzip(EmberText content)
{
  g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
  g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(gzip));

  g_assert_true(g_output_stream_write_all(stream, content.data, content.length, NULL, NULL, NULL));
  g_assert_true(g_output_stream_close(stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
}

EmberText
ember_test_bytes_text(GBytes *bytes)
{
  return (EmberText){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}

#define assert_same_column(a, b, column, count)                                                    \
  g_assert_cmpmem((a)->column, (a)->column ? (a)->count * sizeof *(a)->column : 0, (b)->column,    \
                  (b)->column ? (b)->count * sizeof *(b)->column : 0)

void
ember_test_assert_same(const EmberProfile *a, const EmberProfile *b)
{
  g_assert_cmpstr(a->format, ==, b->format);
  g_assert_cmpuint(a->n_functions, ==, b->n_functions);
  for (guint32 i = 0; i < a->n_functions; i++) {
    g_assert_cmpstr(a->functions[i].symbol, ==, b->functions[i].symbol);
    g_assert_cmpstr(a->functions[i].module, ==, b->functions[i].module);
  }
  assert_same_column(a, b, frames, n_frames);
  assert_same_column(a, b, stack_parent, n_stacks);
  assert_same_column(a, b, stack_frame, n_stacks);
  assert_same_column(a, b, sample_stack, n_samples);
  assert_same_column(a, b, sample_thread, n_samples);
  assert_same_column(a, b, sample_time, n_samples);
  g_assert_cmpuint(a->n_metrics, ==, b->n_metrics);
  for (guint i = 0; i < a->n_metrics; i++)
    for (EmberSampleId k = 0; k < a->n_samples; k++)
      g_assert_cmpint(ember_metric_get_value(&a->metrics[i], k), ==,
                      ember_metric_get_value(&b->metrics[i], k));
  assert_same_column(a, b, sample_labels, n_samples);
}

EmberProfile *
ember_test_load(const char *format, EmberText content)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) gzipped = ember_test_gzip(content);
  g_autoptr(EmberProfile) unzipped = NULL;
  g_autoptr(EmberProfile) trickled = NULL;
  EmberProfile *profile = ember_test_try_load(content, NULL, &error);

  g_assert_no_error(error);
  g_assert_cmpstr(profile->format, ==, format);
  ember_profile_check(profile, &error);
  g_assert_no_error(error);

  unzipped = load_bytes(gzipped, NULL, &error);
  g_assert_no_error(error);
  ember_test_assert_same(profile, unzipped);
  trickled = load_trickling(content, &error);
  g_assert_no_error(error);
  ember_test_assert_same(profile, trickled);
  return profile;
}

EmberProfile *
ember_test_load_file(const char *format, const char *name)
{
  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", format, name, NULL);
  g_autoptr(GError) error = NULL;
  g_autofree char *content = NULL;
  gsize length = 0;

  g_file_get_contents(path, &content, &length, &error);
  g_assert_no_error(error);
  return ember_test_load(format, (EmberText){content, length});
}

void
ember_test_refuse(const char *format, EmberText content, EmberError code, const char *words)
{
  EmberLoadOptions options = {.format = format};
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) profile = ember_test_try_load(content, &options, &error);

  g_assert_error(error, EMBER_ERROR, (int)code);
  g_assert_null(profile);
  if (!strstr(error->message, words))
    g_error("Expected “%s” in the error “%s”", words, error->message);
}

void
ember_test_assert_warning(const EmberProfile *profile, guint64 line, const char *words)
{
  g_autoptr(GString) seen = g_string_new(NULL);

  for (guint i = 0; i < profile->warnings->len; i++) {
    const EmberWarning *warning = &g_array_index(profile->warnings, EmberWarning, i);

    if (strstr(warning->message, words) && (line == 0 || warning->line == line))
      return;
    g_string_append_printf(seen, "\n%" G_GUINT64_FORMAT ": %s", warning->line, warning->message);
  }
  g_error("Expected “%s” on line %" G_GUINT64_FORMAT " among the warnings:%s", words, line,
          seen->str);
}

void
ember_test_assert_stacks(EmberProfile *profile, const char *metric, const char *expected)
{
  g_autofree char *stacks = ember_test_fold(profile, metric, EMBER_GROUP_NONE);

  g_assert_cmpstr(stacks, ==, expected);
}
