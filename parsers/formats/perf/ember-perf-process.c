/* Starts `perf script`, and makes sense of how it ends. */
#include "parsers/formats/perf/ember-perf-process.h"

#include "parsers/ember-format.h"
#include "parsers/native/ember-finder.h"

#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define PIPE_SIZE (1024 * 1024)
#define MOST_COMPLAINT_BYTES 1024
/* perf would stop at 127. A sample has at most 64 KiB, and a frame takes 8 bytes of that. */
#define MOST_FRAMES "8192"

struct _EmberPerfProcess {
  GSubprocess *process;
  /* Its standard error: a file in memory, as a pipe that nobody reads would fill and block it. */
  int complaints;
};

static void
prepare_child(gpointer unused)
{
  /* GLib ignores this signal, which would keep perf running after we have gone. */
  signal(SIGPIPE, SIG_DFL);
}

static GSubprocess *
spawn(const char *program, const char *path, int stdin_fd, int stderr_fd, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | (stderr_fd < 0 ? G_SUBPROCESS_FLAGS_STDERR_SILENCE : 0));
  g_autofree char *build_ids = ember_dup_build_id_folder();
  /* --force reads a file that belongs to someone else, as one recorded with sudo does. */
  const char *const script[] = {"script",      "--force",   "--ns", "--show-lost-events",
                                "--max-stack", MOST_FRAMES, "-F",   "+pid",
                                "-i",          path,        NULL};
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_auto(GStrv) argv = NULL;

  if (stdin_fd >= 0)
    g_subprocess_launcher_take_stdin_fd(launcher, fcntl(stdin_fd, F_DUPFD_CLOEXEC, 0));
  if (stderr_fd >= 0)
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(stderr_fd, F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_set_child_setup(launcher, prepare_child, NULL, NULL);
  g_subprocess_launcher_setenv(launcher, "DEBUGINFOD_URLS", "", TRUE);
  g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
  /* Settings such as call-graph.order change what perf prints. Only its symbols are wanted. */
  g_subprocess_launcher_setenv(launcher, "PERF_CONFIG", "/dev/null", TRUE);
  g_strv_builder_add(command, program);
  if (build_ids)
    g_strv_builder_add_many(command, "--buildid-dir", build_ids, NULL);
  g_strv_builder_addv(command, (const char **)script);
  argv = g_strv_builder_end(command);
  return g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, error);
}

EmberPerfProcess *
ember_perf_process_start(const char *path, int stdin_fd, GError **error)
{
  g_autofree char *program = g_find_program_in_path("perf");
  g_autoptr(EmberPerfProcess) self = g_new0(EmberPerfProcess, 1);
  g_autoptr(GError) cause = NULL;
  GFileDescriptorBased *output;

  self->complaints = memfd_create("perf-stderr", MFD_CLOEXEC);
  if (!program) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("Reading this recording needs perf, which is not installed. Install it "
                          "(the package is linux-perf, perf or linux-tools), or run “perf script > "
                          "out.txt” where it was recorded and open that."));
    return NULL;
  }
  self->process = spawn(program, path, stdin_fd, self->complaints, &cause);
  if (!self->process) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("perf could not be started (%s). Run “perf script > out.txt” where the file was "
                  "recorded and open that."),
                cause->message);
    return NULL;
  }
  /* A larger pipe means fewer switches between the processes; failure is harmless. */
  output = G_FILE_DESCRIPTOR_BASED(ember_perf_process_get_output(self));
  fcntl(g_file_descriptor_based_get_fd(output), F_SETPIPE_SZ, PIPE_SIZE);
  return g_steal_pointer(&self);
}

void
ember_perf_process_free(EmberPerfProcess *self)
{
  if (self->process) {
    g_subprocess_force_exit(self->process);
    g_object_unref(self->process);
  }
  if (self->complaints >= 0)
    close(self->complaints);
  g_free(self);
}

GInputStream *
ember_perf_process_get_output(EmberPerfProcess *self)
{
  return g_subprocess_get_stdout_pipe(self->process);
}

/* The start of what it wrote, on one line. */
static char *
dup_complaints(EmberPerfProcess *self)
{
  char buffer[MOST_COMPLAINT_BYTES];
  gssize length = pread(self->complaints, buffer, sizeof buffer, 0);
  EmberText text = {buffer, MAX(length, 0)};
  g_autoptr(GString) joined = g_string_new(NULL);
  EmberText line;

  while (ember_text_next_line(&text, &line)) {
    line = ember_text_trim(line);
    if (joined->len && line.length)
      g_string_append_c(joined, ' ');
    g_string_append_len(joined, line.data, (gssize)line.length);
  }
  return ember_text_sanitize((EmberText){joined->str, joined->len});
}

static char *
dup_cause_of_failure(EmberPerfProcess *self, const char *complaints)
{
  if (g_subprocess_get_if_signaled(self->process))
    return g_strdup(g_strsignal(g_subprocess_get_term_sig(self->process)));
  if (*complaints)
    return g_strdup(complaints);
  return g_strdup_printf(_("exit status %d"), g_subprocess_get_exit_status(self->process));
}

gboolean
ember_perf_process_finish(EmberPerfProcess *self, EmberProfileBuilder *builder,
                          gboolean has_samples, GCancellable *cancellable, GError **error)
{
  g_autofree char *complaints = NULL;
  g_autofree char *cause = NULL;

  if (!g_subprocess_wait(self->process, cancellable, error))
    return FALSE;
  complaints = dup_complaints(self);
  if (g_subprocess_get_successful(self->process) && (has_samples || !*complaints)) {
    if (*complaints)
      ember_profile_builder_warn(builder, 0, _("perf said: %s"), complaints);
    return TRUE;
  }

  cause = dup_cause_of_failure(self, complaints);
  if (has_samples) {
    ember_profile_builder_warn(
        builder, 0, _("perf failed before the end of the recording (%s), so samples are missing."),
        cause);
    return TRUE;
  }
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
              _("perf could not read the recording (%s). Run “perf script > out.txt” where it was "
                "recorded and open that."),
              cause);
  return FALSE;
}
