/* perf, for native code and for whatever has no recorder of its own. It attaches to a command too,
 * before that starts, so the program's output and exit status do not pass through it. */
#include "app/record/ember-recorder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define START_PATIENCE 20

static gboolean
check(const EmberSubject *subject, GError **error)
{
  g_autofree char *perf = g_find_program_in_path("perf");

  return perf || ember_recorder_refuse(error, _("perf is not installed. Install it with one of:\n"
                                                "sudo apt install linux-perf (Debian)\n"
                                                "sudo apt install linux-tools-generic (Ubuntu)\n"
                                                "sudo dnf install perf (Fedora)"));
}

static char *
dup_remedy(const EmberRun *run)
{
  g_autofree char *log = ember_run_read_log(run);
  g_autofree char *owner = ember_subject_explain_owner(run->subject);
  int paranoia = ember_read_kernel_setting("perf_event_paranoid");

  if (!g_regex_match_simple("paranoid|permi(ssion|tted)", log, G_REGEX_CASELESS, 0))
    return NULL;
  if (owner)
    return g_steal_pointer(&owner);
  if (paranoia > 2)
    return g_strdup_printf(_("perf is not allowed, as kernel.perf_event_paranoid is %d. This lets "
                             "users record their own programs, until the next boot:\n"
                             "sudo sysctl kernel.perf_event_paranoid=2"),
                           paranoia);
  return g_strdup_printf(
      _("perf was refused, although kernel.perf_event_paranoid is %d. A container needs "
        "“--cap-add PERFMON”, and a program with privileges must be recorded by root."),
      paranoia);
}

/* If not, perf leaves out the kernel's samples by itself, but still asks for the kernel's part of
 * each stack, which newer kernels refuse. */
static gboolean
may_see_kernel(void)
{
  return geteuid() == 0 || ember_read_kernel_setting("perf_event_paranoid") < 2;
}

static gboolean
has_answered(EmberRun *run)
{
  char answer[8];

  return recv(run->tool.socket, answer, sizeof answer, MSG_DONTWAIT | MSG_PEEK) > 0 ||
         ember_run_is_over(run);
}

static void
note_missing_names(EmberRun *run, pid_t pid)
{
  g_autofree char *map = g_strdup_printf("/tmp/perf-%d.map", pid);

  if (g_file_test(map, G_FILE_TEST_EXISTS))
    return;
  if (run->subject->runtime == EMBER_RUNTIME_NODE)
    ember_run_note(run, _("perf cannot name JavaScript functions unless Node was started with "
                          "--perf-basic-prof. Recording the command with Node’s profiler does."));
  else if (run->subject->runtime == EMBER_RUNTIME_PYTHON)
    ember_run_note(run, _("perf shows the interpreter’s own functions. Python’s need py-spy, or "
                          "“python -X perf” in Python 3.12 and later."));
  else if (run->subject->runtime == EMBER_RUNTIME_JAVA)
    ember_run_note(run, _("perf cannot name Java methods unless the JVM writes a map of them. Java "
                          "Flight Recorder names them."));
}

static gboolean
start(EmberRun *run, GError **error)
{
  gboolean launches = run->subject->command != NULL;
  int control[2];

  if (!ember_run_make_folder(run, NULL, error) ||
      (launches && !ember_child_fork(ember_run_prepare_program(run), NULL, error)))
    return FALSE;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, control) != 0)
    return ember_recorder_refuse(error, g_strerror(errno));

  g_autofree char *perf = g_find_program_in_path("perf");
  g_autofree char *output = g_build_filename(run->folder, "perf.data", NULL);
  g_autofree char *pid =
      g_strdup_printf("%d", launches ? run->program.pid : run->subject->process.pid);
  g_autofree char *descriptors = g_strdup_printf("fd:%d,%d", control[1], control[1]);
  /* The clock gives times, and exists in virtual machines. Copies of the stack can be unwound
   * without frame pointers, but are large, hence the modest rate. */
  const char *arguments[] = {"perf",
                             "record",
                             "-e",
                             "cpu-clock",
                             "-F",
                             "499",
                             "--call-graph",
                             "dwarf,16384",
                             "--no-bpf-event",
                             "--control",
                             descriptors,
                             "-o",
                             output,
                             "-p",
                             pid,
                             may_see_kernel() ? NULL : "--user-callchains",
                             NULL};

  ember_run_prepare_tool(run, perf, arguments)->socket = control[1];
  gboolean has_started =
      ember_child_fork(&run->tool, NULL, error) && ember_child_release(&run->tool, error);
  close(control[1]);
  /* It answers once it is recording. Our end stays open, as perf minds a hangup. */
  run->tool.socket = control[0];
  if (!has_started)
    return FALSE;
  send(control[0], "ping\n", strlen("ping\n"), MSG_NOSIGNAL);
  ember_run_wait(run, has_answered, START_PATIENCE);
  return !launches || ember_run_is_over(run) || ember_child_release(&run->program, error);
}

static gboolean
stop(EmberRun *run, GError **error)
{
  gboolean has_succeeded = ember_run_finish_tool(run, SIGINT);
  g_autofree char *remedy = has_succeeded ? NULL : dup_remedy(run);

  if (run->tool.socket)
    close(run->tool.socket);
  note_missing_names(run, run->subject->command ? run->program.pid : run->subject->process.pid);
  return has_succeeded || ember_recorder_fail(run, remedy, error);
}

const EmberRecorder ember_recorder_perf = {"perf", "perf", ".data", EMBER_RUNTIME_NATIVE,
                                           check,  start,  stop};
