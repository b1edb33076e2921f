/* `emberscope record`, which the window runs too. */
#include "app/cli/ember-commands.h"
#include "app/cli/ember-record-output.h"
#include "app/options/ember-load-fields.h"
#include "app/record/ember-channel.h"
#include "app/record/ember-recordings.h"
#include "app/remote/ember-credentials.h"
#include "model/base/ember-error.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/socket.h>
#include <sys/wait.h>

#define LEAST_SECONDS 0.01
#define MOST_SECONDS (7 * 24 * 3600)
/* A program that fails this soon may not have got to its work. With so few samples it has not. */
#define AT_ONCE (5 * G_TIME_SPAN_SECOND)
#define FEW_SAMPLES 20
#define SIGNALLED_STATUS 128

typedef struct {
  EmberCommand *command;
  char *output;
  double duration;
  guint pid;
  const EmberRecorder *recorder;
  int channel;

  GTimeSpan elapsed;
  char *failure; /* of the program, in words */
} Request;

static gboolean
set_duration(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_double(option, value, LEAST_SECONDS, MOST_SECONDS,
                                  &((Request *)data)->duration, error);
}

static gboolean
set_pid(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_integer(option, value, 1, G_MAXINT, &((Request *)data)->pid, error);
}

static gboolean
set_recorder(const char *option, const char *value, gpointer data, GError **error)
{
  g_autoptr(GPtrArray) ids = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  guint index;

  for (const EmberRecorder *const *recorder = ember_recorders; *recorder; recorder++)
    g_ptr_array_add(ids, (gpointer)(*recorder)->id);
  if (!ember_argument_to_choice(option, value, (const char *const *)ids->pdata, &index, error))
    return FALSE;
  ((Request *)data)->recorder = ember_recorders[index];
  return TRUE;
}

/* Everything from the program's name on is the program's, with or without "--". */
static guint
count_own_words(const EmberCommand *command)
{
  g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, TRUE);

  for (guint i = 0; command->words[i]; i++) {
    g_ptr_array_add(words, command->words[i]);
    if (ember_arguments_count_operands(&command->arguments, (char **)words->pdata, NULL) > 0)
      return i;
  }
  return words->len;
}

static EmberSubject *
parse(Request *self, GError **error)
{
  EmberCommand *command = self->command;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output,
       N_("Write to this file, in the format of its ending"), "FILE"},
      EMBER_VALUE_OPTION("duration", set_duration, N_("Stop after this long"), N_("SECONDS")),
      EMBER_VALUE_OPTION("pid", set_pid, N_("Record this running process"), "PID"),
      EMBER_VALUE_OPTION("recorder", set_recorder, N_("Use perf, jfr, py-spy or node"), N_("NAME")),
      {NULL},
  };
  ember_command_describe(
      command, _("(--pid PID | -- COMMAND…)"),
      _("Record a command or a running process, with the recorder that suits it: Java Flight\n"
        "Recorder, py-spy, Node’s profiler or perf. Ctrl+C stops and keeps the recording."),
      _("Examples:\n"
        "  emberscope record -- ./server --port 8080\n"
        "  emberscope record -o tests.svg -- python3 -m pytest\n"
        "  emberscope record --duration 30 --pid 4242"),
      entries, self);
  ember_arguments_add_fields(&command->arguments, "loading", _("Loading Options:"),
                             ember_load_fields, EMBER_FIELD_ALL, &command->loading);

  guint n_own = count_own_words(command);
  g_autofree char **own = g_new0(char *, n_own + 1);
  const char *const *program = (const char *const *)command->words + n_own;
  memcpy(own, command->words, n_own * sizeof *own);
  if (!ember_arguments_parse(&command->arguments, own, error))
    return NULL;
  if (!*program == !self->pid) {
    ember_usage_error(error, "%s", _("Give either a command after “--”, or --pid."));
    return NULL;
  }
  return *program ? ember_subject_new_for_command(program, NULL, error)
                  : ember_subject_new_for_process((pid_t)self->pid, error);
}

/* The program must inherit neither the variable nor the socket. */
static int
take_channel(void)
{
  const char *number = g_getenv(EMBER_CHANNEL_VARIABLE);
  int channel = number ? (int)g_ascii_strtoll(number, NULL, 10) : 0;

  g_unsetenv(EMBER_CHANNEL_VARIABLE);
  return channel > STDERR_FILENO && fcntl(channel, F_SETFD, FD_CLOEXEC) == 0 ? channel : 0;
}

/* FALSE if there is no window to tell. */
static gboolean
tell(const Request *self, EmberChannelEvent event, const char *text)
{
  g_autofree char *escaped = g_strescape(text, NULL);
  g_autofree char *line = g_strdup_printf("%c%s\n", event, escaped);

  if (self->channel)
    send(self->channel, line, strlen(line), MSG_NOSIGNAL);
  return self->channel != 0;
}

static gboolean
check_recorder(const Request *self, const EmberSubject *subject, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (self->recorder->check(subject, &cause))
    return TRUE;
  if (!self->channel && ember_recorder_perf.check(subject, NULL))
    g_set_error(error, cause->domain, cause->code, "%s\n%s", cause->message,
                _("Or add “--recorder perf”, which names native functions only."));
  else
    g_propagate_error(error, g_steal_pointer(&cause));
  return FALSE;
}

static void
judge_program(Request *self, int status)
{
  if (WIFSIGNALED(status)) {
    self->command->status = SIGNALLED_STATUS + WTERMSIG(status);
    self->failure = g_strdup_printf(_("The program was ended by signal %d (%s)."), WTERMSIG(status),
                                    g_strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) != 0) {
    self->command->status = WEXITSTATUS(status);
    self->failure =
        g_strdup_printf(_("The program failed with exit status %d."), WEXITSTATUS(status));
  }
}

static gboolean
is_asked_to_stop(EmberRun *run)
{
  return run->is_asked_to_stop;
}

/* Whatever happens, no recorder runs on afterwards. */
static gboolean
record(Request *self, EmberRun *run, GError **error)
{
  const EmberRecorder *recorder = self->recorder;
  gboolean has_started = recorder->start(run, error);
  gint64 start = g_get_monotonic_time();

  if (has_started && !ember_run_is_over(run)) {
    tell(self, EMBER_EVENT_STARTED, "");
    ember_run_wait(run, ember_run_is_over, self->duration);
  }
  self->elapsed = g_get_monotonic_time() - start;
  tell(self, EMBER_EVENT_STOPPING, "");

  /* Ctrl+C may end the program before word of it gets here. */
  gboolean has_ended = has_started && run->program.has_ended &&
                       (!run->program.status || !ember_run_wait(run, is_asked_to_stop, 0.2));
  gboolean has_stopped = recorder->stop(run, has_started ? error : NULL);
  if (has_ended)
    judge_program(self, run->program.status);
  /* What a program leaves running is its own affair, unless the recorder is in there. */
  if (run->subject->command && !has_ended)
    ember_run_end_programs(run, EMBER_RUNTIME_NATIVE);
  else if (run->subject->command && recorder->host && ember_run_end_programs(run, recorder->host))
    ember_run_note(run, "%s",
                   _("Processes that the program left running were ended, so that "
                     "their recording would end too."));
  if (run->folder && recorder->collect)
    recorder->collect(run);
  if (has_started && !has_stopped && run->folder)
    ember_record_rescue(recorder, run, error);
  return has_started && has_stopped;
}

static gboolean
has_failed_at_once(const Request *self)
{
  return self->failure && self->elapsed < AT_ONCE;
}

static gboolean
has_few_samples(const EmberProfile *profile)
{
  const gint64 *values = profile->metrics[profile->default_metric].values;
  guint count = 0;

  for (guint32 i = 0; i < profile->n_samples && count < FEW_SAMPLES; i++)
    count += values[i] != 0;
  return count < FEW_SAMPLES;
}

static void
explain_nothing(const Request *self, const EmberRun *run, GError **error)
{
  g_autoptr(GString) message = g_string_new(NULL);

  if (self->failure)
    g_string_printf(message, "%s %s", self->failure, _("It did too little to give a profile."));
  else
    g_string_printf(message,
                    _("%s took no samples. The program was idle, ended too soon, or is not of the "
                      "kind that this recorder is for."),
                    _(self->recorder->title));
  for (guint i = 0; i < run->notes->len && self->recorder->host; i++)
    g_string_append_printf(message, "\n%s", (const char *)run->notes->pdata[i]);
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY, message->str);
}

static gboolean
write_output(Request *self, EmberRun *run, EmberProfile *profile, GError **error)
{
  gboolean exists = self->output && g_file_test(self->output, G_FILE_TEST_IS_REGULAR);
  gboolean spares_output = exists && has_failed_at_once(self);
  gboolean is_named = self->output && !spares_output;
  g_autofree char *path =
      is_named ? g_strdup(self->output)
               : ember_recordings_reserve(self->channel || spares_output ? NULL : ".",
                                          run->subject->name, EMBER_SAVED_ENDING, error);

  if (!path || !ember_record_write(self->command, profile, run, path, error)) {
    if (path && !is_named)
      g_unlink(path);
    return FALSE;
  }
  if (self->failure && !tell(self, EMBER_EVENT_PROGRAM_FAILED, self->failure))
    ember_say("%s", self->failure);
  if (tell(self, EMBER_EVENT_WRITTEN, path))
    return TRUE;
  ember_say_notes(profile);
  if (spares_output)
    ember_say(_("As the program failed so soon, “%s” was left as it was."), self->output);
  ember_say(exists && is_named ? _("The recording has replaced “%s”.")
                               : _("The recording is in “%s”."),
            path);
  return TRUE;
}

/* Nobody should record for an hour to learn that the result cannot be kept. */
static gboolean
check_output(const Request *self, const EmberSubject *subject, GError **error)
{
  if (self->output)
    return ember_record_check_output(self->output, self->recorder, subject, error);

  g_autofree char *trial = ember_recordings_reserve(self->channel ? NULL : ".", subject->name,
                                                    EMBER_SAVED_ENDING, error);
  if (trial)
    g_unlink(trial);
  return trial != NULL;
}

static gboolean
record_and_write(Request *self, EmberRun *run, GError **error)
{
  g_autofree char *subject = ember_subject_describe(run->subject);
  g_autoptr(GError) cause = NULL;

  if (!check_output(self, run->subject, error))
    return FALSE;
  if (!self->channel)
    /* Translators: a command or a process, then a recorder such as perf. */
    ember_say(_("Recording %s with %s. Ctrl+C stops."), subject, _(self->recorder->title));
  if (!record(self, run, error))
    return FALSE;

  g_autoptr(EmberProfile) profile = ember_record_load(self->command, self->recorder, run, &cause);
  if (g_error_matches(cause, EMBER_ERROR, EMBER_ERROR_EMPTY) ||
      (profile && has_failed_at_once(self) && has_few_samples(profile))) {
    explain_nothing(self, run, error);
    return FALSE;
  }
  if (profile && write_output(self, run, profile, &cause))
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&cause));
  ember_record_rescue(self->recorder, run, error);
  return FALSE;
}

static gboolean
run_request(Request *self, GError **error)
{
  g_autoptr(EmberSubject) subject = parse(self, error);
  pid_t group;
  int status;

  if (!subject)
    return FALSE;
  if (!self->recorder)
    self->recorder = ember_recorder_choose(subject);
  if (!check_recorder(self, subject, error))
    return FALSE;
  if (!ember_become_keeper(&group, &status)) {
    self->command->status = status;
    return TRUE;
  }

  g_autoptr(EmberRun) run = ember_run_new(subject, group, self->channel);
  run->duration = self->duration;
  return record_and_write(self, run, error);
}

gboolean
ember_run_record(EmberCommand *command, GError **error)
{
  Request request = {command, .channel = take_channel()};
  g_autoptr(GError) cause = NULL;

  /* JFR writes down a program's environment, and perf copies it along with the stack. */
  ember_credentials_clear_environment();
  run_request(&request, &cause);
  g_free(request.output);
  g_free(request.failure);
  if (!cause)
    return TRUE;
  if (cause->domain == G_OPTION_ERROR && !request.channel) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
  }
  /* Said here, so that a program that failed still gives its own exit status. */
  if (!tell(&request, EMBER_EVENT_FAILED, cause->message))
    ember_say("%s", cause->message);
  command->status = command->status ? command->status : EMBER_EXIT_FAILED;
  return TRUE;
}
