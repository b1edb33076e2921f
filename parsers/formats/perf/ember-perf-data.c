/* perf's own binary recordings, read by running `perf script`: only perf can find the symbols. */
#include "parsers/formats/perf/ember-perf-data.h"

#include "parsers/ember-format.h"
#include "parsers/formats/perf/ember-perf-process.h"
#include "parsers/io/ember-input-private.h"
#include "parsers/io/ember-progress.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/mman.h>

extern const EmberFormat ember_format_perf_script;

#define MAGIC "PERFILE2"
#define SWAPPED_MAGIC "2ELIFREP"

/* From the kernel's tools/perf/Documentation/perf.data-file-format.txt */
#define FILE_HEADER_SIZE 104
#define DATA_OFFSET_AT 40
#define DATA_SIZE_AT 48
#define RECORD_SAMPLE 9

typedef struct {
  guint32 type;
  guint16 misc;
  guint16 size;
} RecordHeader;

#define SURVEY_SIZE (16 * 1024 * 1024)

/* A guess from the first records, for the progress bar; 0 if there is none to make. */
static double
estimate_samples(EmberText head)
{
  guint64 n_samples = 0;
  guint64 start;
  guint64 size;
  gsize length = 0;
  RecordHeader record;

  if (head.length < FILE_HEADER_SIZE || !ember_text_has_prefix(head, MAGIC) ||
      head.data[strlen(MAGIC)] != FILE_HEADER_SIZE)
    return 0;
  memcpy(&start, head.data + DATA_OFFSET_AT, sizeof start);
  memcpy(&size, head.data + DATA_SIZE_AT, sizeof size);
  head = ember_text_after(head, start);
  for (; length + sizeof record <= MIN(head.length, size); length += record.size) {
    memcpy(&record, head.data + length, sizeof record);
    if (record.size < sizeof record)
      return 0;
    n_samples += record.type == RECORD_SAMPLE;
  }
  return length ? (double)n_samples * (double)size / (double)length : 0;
}

GFile *
ember_perf_data_find_header(GFile *folder)
{
  g_autoptr(GFile) header = g_file_get_child(folder, "data");
  g_autoptr(GFile) thread = g_file_get_child(folder, "data.0");
  g_autoptr(GFile) kernel = g_file_get_child(folder, "kcore_dir");

  if (g_file_is_native(folder) && g_file_query_exists(header, NULL) &&
      (g_file_query_exists(thread, NULL) || g_file_query_exists(kernel, NULL)))
    return g_steal_pointer(&header);
  return NULL;
}

/* The folder whose header is at `path`, or NULL. perf cannot read the header alone. */
static char *
dup_folder(const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFile) folder = g_file_get_parent(file);
  g_autoptr(GFile) header = ember_perf_data_find_header(folder);

  return header && g_file_equal(header, file) ? g_file_get_path(folder) : NULL;
}

/* The file itself, if perf can read it by name. Some recordings refer to files beside them. */
static char *
dup_path_on_disk(EmberInput *input)
{
  /* Names such as /dev/stdin and /dev/fd/63 would mean something else to perf. */
  char *path = input->file && g_file_peek_path(input->file)
                   ? realpath(g_file_peek_path(input->file), NULL)
                   : NULL;

  if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return path;
  g_free(path);
  return NULL;
}

/* perf needs to seek, so what is piped or packed is copied to a file in memory. */
static GOutputStream *
copy_content(EmberInput *input, GError **error)
{
  int fd = memfd_create("perf.data", MFD_CLOEXEC);
  g_autoptr(GOutputStream) copy = fd < 0 ? NULL : g_unix_output_stream_new(fd, TRUE);
  EmberText block;

  if (!copy) {
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(errno), g_strerror(errno));
    return NULL;
  }
  while ((block = ember_input_peek(input, 1)).length &&
         ember_profile_builder_charge(input->builder, block.length)) {
    if (!g_output_stream_write_all(copy, block.data, block.length, NULL, NULL, error))
      return NULL;
    ember_input_skip(input, block.length);
  }
  return ember_input_check(input, error) ? g_steal_pointer(&copy) : NULL;
}

static gboolean
parse_output(EmberInput *input, GInputStream *output, double n_samples, GError **error)
{
  EmberByteFilterContext *file = &input->context;
  g_autoptr(EmberInput) text =
      ember_input_new(output, NULL, &input->options, input->builder, file->cancellable);

  /* Reading the recording was the quick part, so progress starts again. */
  if (file->file_size)
    ember_progress_advance(file->progress, 0, -(double)file->file_bytes / (double)file->file_size);
  text->expected_samples = n_samples;
  /* perf ends every line and stack, so one that is left open is from a perf that died. */
  text->context.is_cut_short = TRUE;
  return ember_format_perf_script.parse(text, input->builder, error);
}

static gboolean
run_perf(EmberInput *input, const char *path, int fd, double n_samples, GError **error)
{
  g_autoptr(EmberPerfProcess) perf = ember_perf_process_start(path, fd, error);
  const EmberProfile *profile = ember_profile_builder_peek(input->builder);

  return perf && parse_output(input, ember_perf_process_get_output(perf), n_samples, error) &&
         ember_perf_process_finish(perf, input->builder, profile->n_samples > 0,
                                   input->context.cancellable, error);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autofree char *path = dup_path_on_disk(input);
  g_autofree char *folder = path ? dup_folder(path) : NULL;
  g_autoptr(GOutputStream) copy = NULL;
  double n_samples;

  if (input->options.no_subprocesses) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("This perf recording can be read only by running perf, which is not "
                          "allowed here."));
    return FALSE;
  }
  if (folder)
    return run_perf(input, folder, -1, 0, error);
  n_samples = estimate_samples(ember_input_peek(input, SURVEY_SIZE));
  if (path)
    return run_perf(input, path, -1, n_samples, error);
  copy = copy_content(input, error);
  return copy &&
         run_perf(input, "/proc/self/fd/0", g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(copy)),
                  n_samples, error);
}

static EmberConfidence
sniff(EmberText head)
{
  return ember_text_has_prefix(head, MAGIC) || ember_text_has_prefix(head, SWAPPED_MAGIC)
             ? EMBER_CONFIDENCE_CERTAIN
             : EMBER_CONFIDENCE_NONE;
}

const EmberFormat ember_format_perf_data = {"perf.data", N_("perf recording"), sniff, parse,
                                            .is_binary = TRUE};
