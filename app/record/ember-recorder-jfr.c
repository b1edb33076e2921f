/* Java Flight Recorder: through the environment for a command, which gets past Maven, Gradle and
 * scripts to every JVM that they start, and through jcmd for a running JVM. */
#include "app/record/ember-recorder.h"

#include "model/base/ember-text.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#define STACK_DEPTH "stackdepth=2048"
#define FILE_NAME "java.jfr"
#define REPOSITORY "repository"
/* In seconds. */
#define START_PATIENCE 20
#define OVERTIME 60

/* The JVM's own is run only if it is this user's too. */
static char *
find_jcmd(const EmberProcess *jvm)
{
  char *jcmd = g_find_program_in_path("jcmd");
  g_autofree char *java = ember_process_dup_executable(jvm);

  if (jcmd || !java || ember_process_get_user(jvm) != geteuid())
    return jcmd;

  g_autofree char *folder = g_path_get_dirname(java);
  return ember_find_program("./jcmd", folder);
}

/* jcmd calls a JVM that is not yet listening with SIGQUIT, which would end any other process. */
static gboolean
can_be_called(const EmberProcess *process)
{
  g_autofree char *maps = ember_process_read(process, "maps", NULL);
  g_autofree char *socket =
      g_strdup_printf("/proc/%d/root/tmp/.java_pid%" G_GUINT64_FORMAT, process->pid,
                      ember_process_read_status(process, "NSpid", 10));

  return maps && strstr(maps, "/libjvm.so") &&
         (ember_process_read_status(process, "SigCgt", 16) & 1U << (SIGQUIT - 1) ||
          g_file_test(socket, G_FILE_TEST_EXISTS));
}

static gboolean
check(const EmberSubject *subject, GError **error)
{
  if (subject->command)
    return TRUE;

  g_autofree char *owner = ember_subject_explain_owner(subject);
  g_autofree char *jcmd = find_jcmd(&subject->process);
  if (owner)
    return ember_recorder_refuse(error, owner);
  if (!can_be_called(&subject->process))
    return ember_recorder_refuse(error,
                                 _("The process is not a JVM, or does not take commands yet."));
  return jcmd || ember_recorder_refuse(error, _("A running JVM is recorded through jcmd, which is "
                                                "not installed. It comes with a JDK:\n"
                                                "sudo apt install default-jdk-headless"));
}

/* jcmd succeeds whatever the JVM answers, so `expected` must be in the answer. */
static gboolean
tell_jvm(EmberRun *run, const char *command, const char *expected, GError **error)
{
  const EmberProcess *jvm = &run->subject->process;
  g_autofree char *jcmd = find_jcmd(jvm);
  g_autofree char *pid = g_strdup_printf("%d", jvm->pid);
  const char *arguments[] = {"jcmd", pid, command, NULL};

  if (!ember_subject_check(run->subject, error) || !check(run->subject, error) ||
      !ember_child_fork(ember_run_prepare_tool(run, jcmd, arguments), NULL, error) ||
      !ember_child_release(&run->tool, error))
    return FALSE;

  gboolean has_succeeded = ember_run_finish_tool(run, 0);
  g_autofree char *answer = ember_run_read_log(run);
  if (!has_succeeded || !strstr(answer, expected))
    return ember_recorder_fail(run, NULL, error);
  /* The run goes on without it. */
  run->tool.pid = 0;
  run->tool.has_ended = FALSE;
  return TRUE;
}

/* Unique, so that no other recording in the JVM is touched. */
static const char *
get_recording_name(const EmberRun *run)
{
  return strrchr(run->inner_folder, '/') + 1;
}

static gboolean
mentions_jfr(const EmberProcess *jvm, const char *name)
{
  gsize length = 0;
  g_autofree char *text = ember_process_read(jvm, name, &length);

  return !text || ember_text_find((EmberText){text, length}, "FlightRecord");
}

/* Up to Java 17, deepening the stacks once JFR has run overflows its buffers and crashes the JVM.
 * JFR's threads stay for good, so it has not run if the threads have names and none is its. */
static gboolean
can_be_deepened(const EmberProcess *jvm)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/task", jvm->pid);
  g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
  gboolean has_names = FALSE;

  for (const char *id; threads && (id = g_dir_read_name(threads));) {
    g_autofree char *file = g_build_filename("task", id, "comm", NULL);
    g_autofree char *name = ember_process_read(jvm, file, NULL);

    if (name && g_str_has_prefix(name, "JFR "))
      return FALSE;
    has_names |= name && g_str_has_prefix(name, "Signal Dispatch");
  }
  /* With such an option it may be about to start. */
  return has_names && !mentions_jfr(jvm, "cmdline") && !mentions_jfr(jvm, "environ");
}

static gboolean
attach(EmberRun *run, GError **error)
{
  if (!ember_run_make_folder(run, FILE_NAME, error))
    return FALSE;

  g_autoptr(GString) command = g_string_new(NULL);
  g_string_printf(command,
                  "JFR.start name=%s settings=profile dumponexit=true filename=%s/" FILE_NAME,
                  get_recording_name(run), run->inner_folder);
  /* Then it ends even if the keeper is killed. */
  if (run->duration > 0)
    g_string_append_printf(command, " duration=%.0fs", run->duration + OVERTIME);
  if (can_be_deepened(&run->subject->process) &&
      !tell_jvm(run, "JFR.configure " STACK_DEPTH, "", error))
    return FALSE;
  run->has_begun = !run->is_asked_to_stop;
  return !run->has_begun || tell_jvm(run, command->str, "Started recording", error);
}

/* Each JVM has a folder in the repository, which it removes when it exits in order. */
static GPtrArray *
list_chunks(const EmberRun *run)
{
  g_autofree char *repository = g_build_filename(run->folder, REPOSITORY, NULL);
  g_autoptr(GDir) folder = g_dir_open(repository, 0, NULL);
  GPtrArray *chunks = g_ptr_array_new_with_free_func(g_free);

  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *subfolder = g_build_filename(REPOSITORY, name, NULL);

    g_ptr_array_extend_and_steal(chunks, ember_run_list_files(run, subfolder, ".jfr"));
  }
  return chunks;
}

static gboolean
is_recording(EmberRun *run)
{
  g_autoptr(GPtrArray) chunks = list_chunks(run);

  return chunks->len > 0 || ember_run_is_over(run);
}

static gboolean
launch(EmberRun *run, GError **error)
{
  if (!ember_run_make_folder(run, NULL, error))
    return FALSE;

  /* Java 8 does not know -Xlog, which keeps JFR's greeting out of the program's output. Given a
   * folder, each JVM names a file of its own. Without maxsize=0 it would drop all but 250 MB. */
  g_autofree char *options = g_strdup_printf(
      "-XX:+IgnoreUnrecognizedVMOptions -Xlog:jfr*=off "
      "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints "
      "-XX:FlightRecorderOptions=" STACK_DEPTH ",repository=%s/" REPOSITORY " "
      "-XX:StartFlightRecording=settings=profile,maxsize=0,dumponexit=true,filename=%s",
      run->folder, run->folder);
  ember_run_add_options(run, "JAVA_TOOL_OPTIONS", options);
  /* Gradle would hand the work to a daemon that was started without these. */
  ember_run_add_options(run, "GRADLE_OPTS", "-Dorg.gradle.daemon=false");
  if (!ember_run_launch(run, error))
    return FALSE;
  ember_run_wait(run, is_recording, START_PATIENCE);
  return TRUE;
}

static gboolean
start(EmberRun *run, GError **error)
{
  return run->subject->command ? launch(run, error) : attach(run, error);
}

/* A JVM that exits writes its recording unasked. */
static gboolean
stop(EmberRun *run, GError **error)
{
  if (!run->has_begun || ember_run_subject_has_ended(run))
    return TRUE;

  g_autofree char *command = g_strconcat("JFR.stop name=", get_recording_name(run), NULL);
  g_autoptr(GError) cause = NULL;
  if (tell_jvm(run, command, "Stopped recording", &cause) ||
      ember_run_wait(run, ember_run_subject_has_ended, 2))
    return TRUE;
  g_set_error(error, cause->domain, cause->code,
              _("The JVM may still be recording. This stops it:\njcmd %d %s\n%s"),
              run->subject->process.pid, command, cause->message);
  return FALSE;
}

static void
collect(EmberRun *run)
{
  g_autoptr(GPtrArray) written = ember_run_list_files(run, "", ".jfr");
  g_autoptr(GPtrArray) chunks = list_chunks(run);
  gboolean has_lost_end = FALSE;

  for (guint i = 0; i < chunks->len; i++) {
    g_autofree char *folder = g_path_get_dirname(chunks->pdata[i]);
    /* The folder's name ends in the pid. A JVM that wrote its file must not count twice. */
    const char *pid = strrchr(folder, '_');
    g_autofree char *mark = g_strdup_printf("-pid-%s-", pid ? pid + 1 : "");
    gboolean was_written = FALSE;

    for (guint j = 0; j < written->len; j++)
      was_written |= strstr(written->pdata[j], mark) != NULL;
    has_lost_end |= !was_written && ember_run_rename(run, chunks->pdata[i], "java", ".jfr");
  }
  for (guint i = 0; i < written->len && run->subject->command; i++)
    ember_run_rename(run, written->pdata[i], "java", ".jfr");
  if (has_lost_end)
    ember_run_note(run, _("A JVM was killed or crashed, so its last second or so is missing."));
}

const EmberRecorder ember_recorder_jfr = {
    "jfr", N_("Java Flight Recorder"), ".jfr", EMBER_RUNTIME_JAVA, check, start, stop, collect};
