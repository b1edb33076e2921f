/* perf's own binary recordings, read by running `perf script`: only perf can find the symbols. */
#include "parsers/formats/perf/ember-perf-data.h"

#include "parsers/formats/perf/ember-perf-process.h"
#include "parsers/formats/perf/ember-perf-script.h"
#include "parsers/io/ember-input-private.h"
#include "parsers/io/ember-progress.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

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

/* perf needs to seek, so a pipe or a compressed recording is copied first. */
static gboolean
copy_content(EmberInput *input, int fd, GError **error)
{
  g_autoptr(GOutputStream) stream = g_unix_output_stream_new(fd, TRUE);
  EmberText block;

  while ((block = ember_input_peek(input, 1)).length) {
    if (!g_output_stream_write_all(stream, block.data, block.length, NULL, NULL, error))
      return FALSE;
    ember_input_skip(input, block.length);
  }
  return g_output_stream_close(stream, NULL, error);
}

static char *
make_temporary_copy(EmberInput *input, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp("emberscope-XXXXXX.data", &path, &cause);

  if (fd >= 0 && copy_content(input, fd, &cause) && ember_input_check(input, NULL))
    return g_steal_pointer(&path);
  if (path)
    g_unlink(path);
  if (ember_input_check(input, error) && cause)
    g_set_error(error, cause->domain, cause->code,
                _("The recording could not be copied to %s for perf to read (%s). Set TMPDIR to a "
                  "folder with room, or unpack the file."),
                g_get_tmp_dir(), cause->message);
  return NULL;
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
run_perf(EmberInput *input, const char *path, double n_samples, GError **error)
{
  g_autoptr(EmberPerfProcess) perf = ember_perf_process_start(path, error);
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
  double n_samples;
  gboolean is_parsed;

  if (input->options.no_subprocesses) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("This perf recording can be read only by running perf, which is not "
                          "allowed here."));
    return FALSE;
  }
  if (folder)
    return run_perf(input, folder, 0, error);
  n_samples = estimate_samples(ember_input_peek(input, SURVEY_SIZE));
  if (path)
    return run_perf(input, path, n_samples, error);

  path = make_temporary_copy(input, error);
  if (!path)
    return FALSE;
  is_parsed = run_perf(input, path, n_samples, error);
  g_unlink(path);
  return is_parsed;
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
