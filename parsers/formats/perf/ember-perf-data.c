/* perf's own binary recordings. The few that only perf can read go through `perf script`. */
#include "parsers/formats/perf/ember-perf-data.h"

#include "model/base/ember-memory.h"
#include "parsers/ember-format.h"
#include "parsers/formats/perf/ember-perf-process.h"
#include "parsers/formats/perf/ember-perf-recording.h"
#include "parsers/io/ember-input-private.h"
#include "parsers/io/ember-progress.h"
#include "parsers/native/ember-regular-file.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

extern const EmberFormat ember_format_perf_script;

#define MAGIC "PERFILE2"
#define SWAPPED_MAGIC "2ELIFREP"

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

/* The folder whose header is at `path`, or NULL. */
static char *
dup_folder(const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFile) folder = g_file_get_parent(file);
  g_autoptr(GFile) header = ember_perf_data_find_header(folder);

  return header && g_file_equal(header, file) ? g_file_get_path(folder) : NULL;
}

/* The file itself, if it can be read by name. Some recordings refer to files beside them. */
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

/* A recording is read out of order, so what is piped or packed is copied to a file in memory. */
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
parse_output(EmberInput *input, GInputStream *output, GError **error)
{
  g_autoptr(EmberInput) text =
      ember_input_new(output, NULL, &input->options, input->builder, input->context.cancellable);

  /* perf ends every line and stack, so one that is left open is from a perf that died. */
  text->context.is_cut_short = TRUE;
  return ember_format_perf_script.parse(text, input->builder, error);
}

/* `path` is NULL for a copy, which perf gets as its standard input. */
static gboolean
run_perf(EmberInput *input, const char *path, int fd, const char *obstacle, GError **error)
{
  const EmberProfile *profile = ember_profile_builder_peek(input->builder);
  g_autoptr(EmberPerfProcess) perf = NULL;
  g_autofree char *note = NULL;

  if (input->options.no_subprocesses) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("The recording has %s, which only perf can read, and running perf is not allowed "
                  "here."),
                obstacle);
    return FALSE;
  }
  perf = ember_perf_process_start(path ? path : "/proc/self/fd/0", path ? -1 : fd, error);
  if (!perf) {
    g_prefix_error(error, _("The recording has %s. "), obstacle);
    return FALSE;
  }
  note = g_strdup_printf(_("The recording has %s, so it was read by running “perf script”. It has "
                           "no source lines, and --symbols does not apply."),
                         obstacle);
  ember_profile_builder_note(input->builder, note);
  return parse_output(input, ember_perf_process_get_output(perf), error) &&
         ember_perf_process_finish(perf, input->builder, profile->n_samples > 0,
                                   input->context.cancellable, error);
}

static gboolean
read_recording(EmberInput *input, const EmberPerfOrigin *origin, const char *path, GError **error)
{
  EmberByteFilterContext *file = &input->context;
  char magic[sizeof SWAPPED_MAGIC] = "";
  const char *obstacle = NULL;

  ember_prepare_heap();
  /* What was read so far was the quick part, so progress starts again. */
  if (file->file_size)
    ember_progress_advance(file->progress, 0, -(double)file->file_bytes / (double)file->file_size);
  if (pread(origin->fd, magic, sizeof magic - 1, 0) > 0 && g_str_equal(magic, SWAPPED_MAGIC))
    obstacle = _("another byte order");
  else if (ember_perf_recording_read(origin, input, input->builder, &obstacle, error))
    return TRUE;
  return obstacle &&
         run_perf(input, origin->folder ? origin->folder : path, origin->fd, obstacle, error);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autofree char *path = dup_path_on_disk(input);
  g_autofree char *folder = path ? dup_folder(path) : NULL;
  g_autofree char *beside = path ? g_path_get_dirname(folder ? folder : path) : NULL;
  g_autoptr(GOutputStream) copy = NULL;
  struct stat status;
  gboolean is_read;
  int fd;

  if (input->options.no_symbols) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("A perf recording needs the binaries that it names, which may not be "
                          "read here."));
    return FALSE;
  }
  fd = path ? ember_regular_file_open(path, &status) : -1;
  if (fd >= 0) {
    is_read =
        read_recording(input, &(EmberPerfOrigin){fd, folder, beside, status.st_mtime}, path, error);
    close(fd);
    return is_read;
  }
  copy = copy_content(input, error);
  return copy &&
         read_recording(input,
                        &(EmberPerfOrigin){g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(copy))},
                        NULL, error);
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
