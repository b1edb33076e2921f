/* py-spy, for Python. Left to start a command itself, it would hide the exit status, give up on a
 * slow launcher, and end the program with SIGKILL. */
#include "app/record/ember-recorder.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#define FILE_NAME "python.speedscope.json"
/* In seconds. */
#define LAUNCHER_PATIENCE 60
#define START_PATIENCE 10

static gboolean
check(const EmberSubject *subject, GError **error)
{
  g_autofree char *py_spy = g_find_program_in_path("py-spy");

  return py_spy ||
         ember_recorder_refuse(error, _("py-spy is not installed. Install it with one of:\n"
                                        "pipx install py-spy\n"
                                        "conda install -c conda-forge py-spy"));
}

static char *
dup_remedy(const EmberRun *run)
{
  g_autofree char *log = ember_run_read_log(run);
  g_autofree char *owner = ember_subject_explain_owner(run->subject);
  int scope = ember_read_kernel_setting("yama/ptrace_scope");

  if (owner)
    return g_steal_pointer(&owner);
  /* With --subprocesses, a process that may not be read passes for one that is not Python. */
  if (!g_regex_match_simple("permi(ssion|tted)", log, G_REGEX_CASELESS, 0) &&
      (run->subject->command || scope == 0 || geteuid() == 0))
    return NULL;
  if (scope >= 3)
    return g_strdup(_("py-spy cannot read any process, as kernel.yama.ptrace_scope is 3. Only a "
                      "reboot can lower that. Record with perf instead."));
  if (scope > (run->subject->command ? 1 : 0))
    return g_strdup_printf(_("py-spy may not read the process, as kernel.yama.ptrace_scope is %d. "
                             "This lets users read their own, until the next boot:\n"
                             "sudo sysctl kernel.yama.ptrace_scope=0"),
                           scope);
  return g_strdup(_("py-spy may not read the process. A container needs “--cap-add SYS_PTRACE”, "
                    "and a process that is being debugged cannot be read."));
}

static gboolean
has_python_started(EmberRun *run)
{
  g_autoptr(GArray) processes = ember_processes_list_below(getpid());

  for (guint i = 0; i < processes->len; i++)
    if (ember_runtime_of_process(&g_array_index(processes, EmberProcess, i)) ==
        EMBER_RUNTIME_PYTHON)
      return TRUE;
  return ember_run_is_over(run);
}

static gboolean
is_sampling(EmberRun *run)
{
  g_autofree char *log = ember_run_read_log(run);

  return *log || run->tool.has_ended || ember_run_subject_has_ended(run);
}

static gboolean
start(EmberRun *run, GError **error)
{
  if (!ember_run_make_folder(run, NULL, error))
    return FALSE;

  EmberChild *program = run->subject->command ? ember_run_prepare_program(run) : NULL;
  g_autofree char *py_spy = g_find_program_in_path("py-spy");
  g_autofree char *output = g_build_filename(run->folder, FILE_NAME, NULL);
  const char *arguments[] = {
      "py-spy",   "record", "--subprocesses", "--format",          "speedscope",
      "--output", output,   "--pid",          run->tool.late_word, NULL};

  if (!ember_child_fork(ember_run_prepare_tool(run, py_spy, arguments), program, error) ||
      (program && !ember_child_release(program, error)))
    return FALSE;
  if (program)
    ember_run_wait(run, has_python_started,
                   run->duration > 0 ? MAX(run->duration, START_PATIENCE) : LAUNCHER_PATIENCE);
  if (ember_run_is_over(run))
    return TRUE;
  g_snprintf(run->tool.late_word, sizeof run->tool.late_word, "%d",
             program ? program->pid : run->subject->process.pid);
  if (!ember_child_release(&run->tool, error))
    return FALSE;
  ember_run_wait(run, is_sampling, START_PATIENCE);
  return TRUE;
}

static gboolean
stop(EmberRun *run, GError **error)
{
  gboolean was_held = ember_child_is_held(&run->tool);

  /* It also fails on a program that ends before it has had a look. */
  if (ember_run_finish_tool(run, SIGINT) || was_held)
    return TRUE;

  g_autofree char *remedy = dup_remedy(run);
  return (!remedy && ember_run_subject_has_ended(run)) || ember_recorder_fail(run, remedy, error);
}

/* Ids would make every stack differ from those of the next run, and arguments may be secret. So the
 * frame `process 42:"/bin/python3 app.py --key=…"` becomes `python3`, and the thread
 * `Process 42 Thread 43 "pool"` becomes `pool`. */
static char *
drop_ids(const char *json)
{
  static const char *const changes[][2] = {
      {"process \\d+:\\\\\"(?:[^ \"\\\\]*/)?([^ \"\\\\]*+)(?:[^\"\\\\]++|\\\\.)*+", "\\1"},
      {"Process (\\d+) Thread \\1 \\\\\"\\\\\"", "MainThread"},
      {"Process \\d+ Thread \\w+ \\\\\"\\\\\"", "Thread"},
      {"Process \\d+ Thread \\w+ \\\\\"((?:[^\"\\\\]|\\\\.)+?)\\\\\"", "\\1"},
  };
  char *text = g_strdup(json);

  for (gsize i = 0; i < G_N_ELEMENTS(changes) && text; i++) {
    g_autofree char *pattern = g_strconcat("(?<=\"name\":\")", changes[i][0], "(?=\")", NULL);
    g_autoptr(GRegex) name = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *before = text;

    text = g_regex_replace(name, before, -1, 0, changes[i][1], 0, NULL);
  }
  return text;
}

static void
collect(EmberRun *run)
{
  g_autofree char *path = g_build_filename(run->folder, FILE_NAME, NULL);
  g_autofree char *log = ember_run_read_log(run);
  g_autofree char *json = NULL;
  g_autofree char *plain = g_file_get_contents(path, &json, NULL, NULL) ? drop_ids(json) : NULL;

  if (plain)
    g_file_set_contents_full(path, plain, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
  if (strstr(log, "behind in sampling"))
    ember_run_note(run, _("py-spy fell behind in sampling, so the times may be inaccurate."));
}

const EmberRecorder ember_recorder_py_spy = {
    "py-spy", "py-spy", ".speedscope.json", EMBER_RUNTIME_NATIVE, check, start, stop, collect};
