#include "app/record/ember-run.h"

#include "model/base/ember-text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK_MS 20
#define LONGEST_LOG 2000
/* In seconds. */
#define TOOL_PATIENCE 120
#define INTERRUPT_PATIENCE 2
#define PROGRAM_PATIENCE 10

static void
list_signals(sigset_t *set)
{
  struct sigaction hangup;

  sigemptyset(set);
  sigaddset(set, SIGINT);
  sigaddset(set, SIGTERM);
  sigaddset(set, SIGCHLD);
  /* nohup has it ignored. */
  if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
    sigaddset(set, SIGHUP);
}

static int
wait_for_keeper(pid_t keeper, const sigset_t *set)
{
  int status = 0;

  /* Ctrl+\ is for the program: it makes a JVM print its threads. */
  signal(SIGQUIT, SIG_IGN);
  while (waitpid(keeper, &status, WNOHANG) == 0) {
    siginfo_t info;

    /* To the keeper, SIGINT means that the terminal has told the program too. */
    if (sigwaitinfo(set, &info) > 0 && info.si_signo != SIGCHLD)
      kill(keeper, info.si_signo == SIGINT && info.si_code == SI_KERNEL ? SIGINT : SIGTERM);
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

gboolean
ember_become_keeper(pid_t *group, int *status)
{
  pid_t parent = getpid();
  sigset_t set;

  /* A closed standard stream would hand its number to one of our own descriptors. */
  for (int stream = 0; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDWR);
  *group = getpgrp();
  signal(SIGCHLD, SIG_DFL);
  list_signals(&set);
  sigprocmask(SIG_BLOCK, &set, NULL);

  pid_t keeper = fork();
  if (keeper != 0) {
    if (keeper < 0)
      perror("emberscope");
    *status = keeper < 0 ? 1 : wait_for_keeper(keeper, &set);
    return FALSE;
  }
  /* What is sent to the whole job then spares the keeper and the recorder. It may still print. */
  setpgid(0, 0);
  sigaddset(&set, SIGTTOU);
  sigprocmask(SIG_BLOCK, &set, NULL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != parent)
    raise(SIGTERM);
  return TRUE;
}

EmberRun *
ember_run_new(EmberSubject *subject, pid_t group, int channel)
{
  EmberRun *self = g_new0(EmberRun, 1);
  sigset_t set;

  list_signals(&set);
  self->subject = ember_subject_ref(subject);
  self->group = group;
  self->channel = channel;
  self->signals = signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
  self->environment = g_get_environ();
  self->notes = g_ptr_array_new_with_free_func(g_free);
  return self;
}

static int
remove_entry(const char *path, const struct stat *info, int type, struct FTW *place)
{
  remove(path);
  return 0;
}

void
ember_run_free(EmberRun *self)
{
  if (self->folder)
    nftw(self->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  if (self->outer_folder > 0)
    close(self->outer_folder);
  if (self->tool.output > 0)
    close(self->tool.output);
  close(self->signals);
  ember_subject_unref(self->subject);
  g_strfreev(self->environment);
  g_ptr_array_unref(self->notes);
  g_free(self->paths[0]);
  g_free(self->paths[1]);
  g_free(self->folder);
  g_free(self->inner_folder);
  g_free(self);
}

/* The folder stays ours, so another user cannot leave links in it for root to follow. */
static gboolean
share_file(const EmberRun *self, const char *name)
{
  uid_t user = ember_process_get_user(&self->subject->process);
  g_autofree char *path = g_build_filename(self->folder, name, NULL);

  return mknod(path, S_IFREG | 0600, 0) == 0 &&
         (user == geteuid() ||
          (lchown(path, user, (gid_t)-1) == 0 && chmod(self->folder, 0711) == 0));
}

gboolean
ember_run_make_folder(EmberRun *self, const char *shared_file, GError **error)
{
  gboolean is_plain =
      g_regex_match_simple("^/[A-Za-z0-9_./-]*\\z", g_get_tmp_dir(), G_REGEX_RAW, 0);
  const char *parent = is_plain && !shared_file ? g_get_tmp_dir() : "/tmp";
  g_autofree char *path = g_build_filename(parent, "emberscope-XXXXXX", NULL);

  if (shared_file) {
    g_autofree char *theirs = g_strdup_printf("/proc/%d/root/tmp", self->subject->process.pid);

    self->outer_folder = open(theirs, O_DIRECTORY | O_CLOEXEC);
    g_free(path);
    path = g_strdup_printf("/proc/self/fd/%d/emberscope-XXXXXX", self->outer_folder);
  }
  if (self->outer_folder >= 0 && g_mkdtemp(path)) {
    self->inner_folder = g_build_filename(parent, strrchr(path, '/'), NULL);
    self->folder = g_steal_pointer(&path);
    if (!shared_file || share_file(self, shared_file))
      return TRUE;
  }

  int cause = errno;
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause),
              _("Could not make a folder in “%s”: %s"), parent, g_strerror(cause));
  return FALSE;
}

static int
compare_paths(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *
ember_run_list_files(const EmberRun *self, const char *subfolder, const char *ending)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *parent = g_build_filename(self->folder, subfolder, NULL);
  g_autoptr(GDir) folder = g_dir_open(parent, 0, NULL);

  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *path = g_build_filename(parent, name, NULL);
    struct stat info;

    if (g_str_has_suffix(name, ending) && lstat(path, &info) == 0 && S_ISREG(info.st_mode))
      g_ptr_array_add(paths, g_steal_pointer(&path));
  }
  g_ptr_array_sort(paths, compare_paths);
  return paths;
}

gboolean
ember_run_rename(const EmberRun *self, const char *path, const char *stem, const char *ending)
{
  g_autofree char *unused = g_strconcat(self->folder, "/", stem, ending, NULL);

  for (guint count = 2; g_file_test(unused, G_FILE_TEST_EXISTS); count++) {
    g_free(unused);
    unused = g_strdup_printf("%s/%s-%u%s", self->folder, stem, count, ending);
  }
  return rename(path, unused) == 0;
}

void
ember_run_add_options(EmberRun *self, const char *variable, const char *options)
{
  const char *theirs = g_environ_getenv(self->environment, variable);
  /* The user's come last, and so win. */
  g_autofree char *all = g_strjoin(" ", options, theirs, NULL);

  self->environment = g_environ_setenv(self->environment, variable, all, TRUE);
}

void
ember_run_note(EmberRun *self, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_ptr_array_add(self->notes, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

EmberChild *
ember_run_prepare_program(EmberRun *self)
{
  char **command = self->subject->command;

  self->paths[0] = ember_find_program(command[0], NULL);
  self->program =
      (EmberChild){self->paths[0] ? self->paths[0] : command[0], (const char *const *)command,
                   self->environment, self->group, SIGTERM};
  return &self->program;
}

EmberChild *
ember_run_prepare_tool(EmberRun *self, const char *path, const char *const *arguments)
{
  if (self->tool.output > 0)
    close(self->tool.output);
  g_free(self->paths[1]);
  self->paths[1] = g_strdup(path);
  self->tool = (EmberChild){self->paths[1], arguments, environ, .death_signal = SIGINT,
                            .output = memfd_create("log", MFD_CLOEXEC)};
  return &self->tool;
}

char *
ember_run_read_log(const EmberRun *self)
{
  char bytes[LONGEST_LOG + 1] = "";
  struct stat info;

  if (self->tool.output > 0 && fstat(self->tool.output, &info) == 0 &&
      pread(self->tool.output, bytes, LONGEST_LOG, MAX(info.st_size - LONGEST_LOG, 0)) < 0)
    bytes[0] = '\0';

  g_auto(GStrv) lines = g_strsplit_set(bytes, "\r\n", -1);
  GString *log = g_string_new(NULL);
  for (guint i = 0; lines[i]; i++) {
    g_autofree char *line = ember_text_sanitize(ember_text_trim(ember_text(lines[i])));

    if (*line)
      g_string_append(g_string_append(log, log->len ? "\n" : ""), line);
  }
  return g_string_free(log, FALSE);
}

gboolean
ember_run_launch(EmberRun *self, GError **error)
{
  return ember_child_fork(ember_run_prepare_program(self), NULL, error) &&
         ember_child_release(&self->program, error);
}

static void
take_events(EmberRun *self, int timeout_ms)
{
  struct pollfd watched[] = {
      {self->signals, POLLIN},
      {self->channel && !self->is_asked_to_stop ? self->channel : -1, POLLIN}};
  EmberChild *children[] = {&self->program, &self->tool};
  struct signalfd_siginfo info;
  int status;

  poll(watched, G_N_ELEMENTS(watched), timeout_ms);
  self->is_asked_to_stop |= watched[1].revents != 0;
  while (read(self->signals, &info, sizeof info) > 0) {
    self->is_asked_to_stop |= info.ssi_signo != SIGCHLD;
    self->was_interrupted |= info.ssi_signo == SIGINT;
  }
  for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
    for (gsize i = 0; i < G_N_ELEMENTS(children); i++) {
      if (children[i]->pid == pid && !children[i]->has_ended) {
        children[i]->has_ended = TRUE;
        children[i]->status = status;
      }
    }
  }
}

gboolean
ember_run_wait(EmberRun *self, EmberRunCondition condition, double seconds)
{
  gint64 start = g_get_monotonic_time();

  for (take_events(self, 0); !condition(self); take_events(self, TICK_MS))
    if (seconds > 0 && (double)(g_get_monotonic_time() - start) >= seconds * G_USEC_PER_SEC)
      return FALSE;
  return TRUE;
}

gboolean
ember_run_subject_has_ended(EmberRun *self)
{
  return self->subject->command ? !ember_child_is_running(&self->program)
                                : !ember_process_is_alive(&self->subject->process);
}

gboolean
ember_run_is_over(EmberRun *self)
{
  /* A tool may be done with a program that still has work to finish. */
  gboolean has_given_up = self->tool.has_ended && (self->tool.status || !self->subject->command);

  return self->is_asked_to_stop || has_given_up || ember_run_subject_has_ended(self);
}

static gboolean
has_tool_ended(EmberRun *self)
{
  return !ember_child_is_running(&self->tool);
}

gboolean
ember_run_finish_tool(EmberRun *self, int number)
{
  ember_child_abandon(&self->tool);
  if (number)
    ember_child_signal(&self->tool, number);
  if (!ember_run_wait(self, has_tool_ended, TOOL_PATIENCE)) {
    ember_child_signal(&self->tool, SIGKILL);
    ember_run_wait(self, has_tool_ended, PROGRAM_PATIENCE);
  }

  /* perf ends by raising the signal that stopped it. */
  int status = self->tool.status;
  return self->tool.pid == 0 ||
         (self->tool.has_ended &&
          (status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == number)));
}

/* The keeper adopts orphans, so whatever the program started stays among its descendants. */
static guint
signal_programs(EmberRuntime runtime, int number)
{
  g_autoptr(GArray) processes = ember_processes_list_below(getpid());
  guint count = 0;

  for (guint i = 0; i < processes->len; i++) {
    const EmberProcess *process = &g_array_index(processes, EmberProcess, i);

    if (!runtime || ember_runtime_of_process(process) == runtime) {
      ember_process_signal(process, number);
      count++;
    }
  }
  return count;
}

static gboolean
wait_for_programs(EmberRun *self, EmberRuntime runtime, int seconds)
{
  gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;

  while (signal_programs(runtime, 0) > 0) {
    if (g_get_monotonic_time() > deadline)
      return FALSE;
    take_events(self, TICK_MS);
  }
  take_events(self, 0);
  return TRUE;
}

guint
ember_run_end_programs(EmberRun *self, EmberRuntime runtime)
{
  ember_child_abandon(&self->program);
  if (self->was_interrupted && wait_for_programs(self, runtime, INTERRUPT_PATIENCE))
    return 0;

  guint count = signal_programs(runtime, SIGTERM);
  signal_programs(runtime, SIGCONT);
  if (!wait_for_programs(self, runtime, PROGRAM_PATIENCE)) {
    signal_programs(runtime, SIGKILL);
    wait_for_programs(self, runtime, PROGRAM_PATIENCE);
  }
  return count;
}
