#include "app/sources/ember-recording.h"

#include "app/record/ember-channel.h"
#include "model/base/ember-text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#define LONGEST_OUTPUT 32768
#define CHANNEL_NUMBER 3
#define TICK_MS 50

typedef struct {
  EmberRecordingPlan plan;

  GMutex lock; /* for the rest */
  EmberRecordingStatus status;
  gint64 start_time;
  GString *output;
  char *path;
} Recording;

void
ember_recording_status_clear(EmberRecordingStatus *self)
{
  g_clear_pointer(&self->program_failure, g_free);
  g_clear_pointer(&self->failure, g_free);
}

static void
clear_recording(gpointer data)
{
  Recording *self = data;

  ember_subject_unref(self->plan.subject);
  ember_recording_status_clear(&self->status);
  g_mutex_clear(&self->lock);
  g_string_free(self->output, TRUE);
  g_free(self->path);
}

static void
unref_recording(gpointer data)
{
  g_atomic_rc_box_release_full(data, clear_recording);
}

static GStrv
list_arguments(const EmberRecordingPlan *plan)
{
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autofree char *pid = g_strdup_printf("--pid=%d", plan->subject->process.pid);
  char seconds[G_ASCII_DTOSTR_BUF_SIZE];

  g_strv_builder_add_many(words, "/proc/self/exe", "record", "--recorder", plan->recorder->id,
                          NULL);
  if (plan->duration > 0)
    g_strv_builder_add_many(words, "--duration",
                            g_ascii_formatd(seconds, sizeof seconds, "%.2f", plan->duration), NULL);
  g_strv_builder_add(words, plan->subject->command ? "--" : pid);
  if (plan->subject->command)
    g_strv_builder_addv(words, (const char **)plan->subject->command);
  return g_strv_builder_end(words);
}

/* Into a pipe, most programs would print nothing until they exit. */
static gboolean
open_terminal(int ends[2])
{
  char name[PATH_MAX];
  struct termios modes;

  ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
  if (ends[0] < 0 || unlockpt(ends[0]) != 0 || ptsname_r(ends[0], name, sizeof name) != 0)
    return FALSE;
  ends[1] = open(name, O_WRONLY | O_NOCTTY | O_CLOEXEC);
  if (ends[1] < 0 || tcgetattr(ends[1], &modes) != 0)
    return FALSE;
  cfmakeraw(&modes);
  return tcsetattr(ends[1], TCSANOW, &modes) == 0;
}

/* Ctrl+C in the window's own terminal is not for the program. */
static void
leave_terminal(gpointer data)
{
  setsid();
}

static GSubprocess *
spawn(const EmberRecordingPlan *plan, int terminal, int channel, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_auto(GStrv) arguments = list_arguments(plan);

  g_subprocess_launcher_take_stdout_fd(launcher, terminal);
  g_subprocess_launcher_take_fd(launcher, channel, CHANNEL_NUMBER);
  g_subprocess_launcher_setenv(launcher, EMBER_CHANNEL_VARIABLE, G_STRINGIFY(CHANNEL_NUMBER), TRUE);
  g_subprocess_launcher_setenv(launcher, "TERM", "dumb", TRUE);
  g_subprocess_launcher_set_child_setup(launcher, leave_terminal, NULL, NULL);
  if (plan->subject->folder) {
    g_subprocess_launcher_set_cwd(launcher, plan->subject->folder);
    g_subprocess_launcher_setenv(launcher, "PWD", plan->subject->folder, TRUE);
  }
  return g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments, error);
}

static void
take_event(Recording *self, EmberChannelEvent event, const char *escaped)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
  EmberRecordingStatus *status = &self->status;
  char **text = event == EMBER_EVENT_WRITTEN  ? &self->path
                : event == EMBER_EVENT_FAILED ? &status->failure
                                              : &status->program_failure;

  if (event == EMBER_EVENT_STARTED) {
    status->phase = EMBER_RECORDING_RUNNING;
    self->start_time = g_get_monotonic_time();
  } else if (event == EMBER_EVENT_STOPPING) {
    status->phase = EMBER_RECORDING_FINISHING;
    status->elapsed = self->start_time ? g_get_monotonic_time() - self->start_time : 0;
  } else if (!*text) {
    *text = g_strcompress(escaped);
  }
}

/* FALSE at the channel's end. */
static gboolean
read_events(Recording *self, int channel, GString *unread)
{
  char bytes[4096];
  gssize count = read(channel, bytes, sizeof bytes);

  g_string_append_len(unread, bytes, MAX(count, 0));
  for (char *end; (end = strchr(unread->str, '\n'));) {
    *end = '\0';
    take_event(self, unread->str[0], unread->str + 1);
    g_string_erase(unread, 0, end + 1 - unread->str);
  }
  return count > 0 || (count < 0 && errno == EINTR);
}

static gboolean
read_output(Recording *self, int terminal)
{
  char bytes[4096];
  gssize count = read(terminal, bytes, sizeof bytes);
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);

  if (count <= 0)
    return FALSE;
  self->status.n_bytes += count;
  g_string_append_len(self->output, bytes, count);
  if (self->output->len > 2 * (gsize)LONGEST_OUTPUT)
    g_string_erase(self->output, 0, (gssize)self->output->len - LONGEST_OUTPUT);
  return TRUE;
}

/* A cancelled recording is followed to its end too, or its program would block on its output. */
static void
follow(Recording *self, int terminal, int channel, GCancellable *stop, GCancellable *cancellable)
{
  struct pollfd watched[] = {{channel, POLLIN}, {terminal, POLLIN}};
  g_autoptr(GString) unread = g_string_new(NULL);

  do {
    if (g_cancellable_is_cancelled(stop) || g_cancellable_is_cancelled(cancellable))
      shutdown(channel, SHUT_WR);
    watched[0].revents = watched[1].revents = 0;
    poll(watched, G_N_ELEMENTS(watched), TICK_MS);
    if (watched[1].revents && !read_output(self, terminal) && watched[1].revents & POLLHUP)
      watched[1].fd = -1;
  } while (!watched[0].revents || read_events(self, channel, unread));
  /* Counted, as something that the program left running may print for ever. */
  for (int i = 0; i < 64 && read_output(self, terminal); i++)
    continue;
}

static gboolean
run(Recording *self, GCancellable *stop, GCancellable *cancellable, GError **error)
{
  int terminal[2] = {-1, -1};
  int channel[2] = {-1, -1};
  g_autoptr(GSubprocess) command = NULL;

  if (open_terminal(terminal) && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0) {
    command = spawn(&self->plan, terminal[1], channel[1], error);
  } else {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(errno));
    close(terminal[1]);
  }
  if (command)
    follow(self, terminal[0], channel[0], stop, cancellable);
  close(terminal[0]);
  close(channel[0]);
  return command != NULL;
}

static EmberSource *
settle(const EmberSource *source)
{
  g_autoptr(GFile) file = g_file_new_for_path(((const Recording *)source->data)->path);

  return ember_source_new_for_files(&file, 1, &source->options);
}

static EmberProfile *
open_recording(const EmberSource *source, const EmberLoadOptions *options,
               GCancellable *cancellable, GError **error)
{
  Recording *self = source->data;
  g_autoptr(GError) cause = NULL;

  if (ember_subject_check(self->plan.subject, &cause) &&
      run(self, source->stop, cancellable, &cause) && self->path) {
    g_autoptr(GFile) file = g_file_new_for_path(self->path);
    EmberProfile *profile = ember_load_file(file, options, cancellable, &cause);

    if (profile)
      return profile;
  }

  g_autofree char *escaped = g_strescape(
      cause ? cause->message : _("The recording was cut off, and nothing was kept."), NULL);
  take_event(self, EMBER_EVENT_FAILED, escaped);
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, self->status.failure);
  return NULL;
}

static const EmberSourceKind kind = {open_recording, .can_stop = TRUE,
                                     .ref_data = g_atomic_rc_box_acquire,
                                     .unref_data = unref_recording, .settle = settle};

EmberSource *
ember_source_new_for_recording(const EmberRecordingPlan *plan)
{
  Recording *self = g_atomic_rc_box_new0(Recording);

  self->plan = *plan;
  ember_subject_ref(plan->subject);
  g_mutex_init(&self->lock);
  self->output = g_string_new(NULL);

  EmberSource *source = ember_source_new(&kind, self, plan->subject->name, NULL);
  unref_recording(self);
  return source;
}

const EmberRecordingPlan *
ember_source_get_recording_plan(const EmberSource *self)
{
  return self->kind == &kind ? &((const Recording *)self->data)->plan : NULL;
}

EmberRecordingStatus
ember_recording_get_status(const EmberSource *source)
{
  Recording *self = source->data;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
  EmberRecordingStatus status = self->status;

  if (status.phase == EMBER_RECORDING_RUNNING)
    status.elapsed = g_get_monotonic_time() - self->start_time;
  if (g_cancellable_is_cancelled(source->stop))
    status.phase = EMBER_RECORDING_FINISHING;
  status.program_failure = g_strdup(status.program_failure);
  status.failure = status.failure ? g_utf8_make_valid(status.failure, -1) : NULL;
  return status;
}

EmberRecordingPlan
ember_recording_plan_again(const EmberSource *source)
{
  EmberRecordingPlan plan = *ember_source_get_recording_plan(source);
  g_auto(EmberRecordingStatus) status = ember_recording_get_status(source);

  if (g_cancellable_is_cancelled(source->stop) && !status.failure && status.elapsed > 0)
    plan.duration = MAX((double)status.elapsed / G_USEC_PER_SEC, 0.01);
  return plan;
}

char *
ember_recording_dup_output(const EmberSource *source)
{
  Recording *self = source->data;

  g_mutex_lock(&self->lock);
  gsize length = MIN(self->output->len, LONGEST_OUTPUT);
  gboolean is_cut = self->status.n_bytes > length;
  g_autofree char *bytes =
      g_utf8_make_valid(self->output->str + self->output->len - length, (gssize)length);
  g_mutex_unlock(&self->lock);

  /* Colours go, and so does a line that a progress bar has drawn over. */
  g_autoptr(GRegex) effects = g_regex_new(
      "\\e\\[[0-?]*[ -/]*[@-~]|\\r+(?=\\n|\\z)|(?<![^\\r\\n])[^\\r\\n]*+\\r+(?=[^\\r\\n])",
      G_REGEX_RAW, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal(effects, bytes, -1, 0, "", 0, NULL);
  GString *text = g_string_new(is_cut ? "…" : NULL);

  for (const char *next = plain ? plain : bytes; *next;) {
    gsize span = strcspn(next, "\n\t");
    g_autofree char *clean = ember_text_sanitize((EmberText){next, span});

    g_string_append(text, clean);
    next += span;
    if (*next)
      g_string_append_c(text, *next++);
  }
  return g_string_free(text, FALSE);
}
