#include "app/record/ember-child.h"

#include "model/base/ember-text.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOT_STARTED 127

/* What is done between fork and exec takes no lock and allocates nothing. */

G_NORETURN static void
run_when_released(EmberChild *self, int gate)
{
  pid_t pid = getpid();
  sigset_t none;

  prctl(PR_SET_PDEATHSIG, self->death_signal);
  if (send(gate, &pid, sizeof pid, 0) < 0 ||
      recv(gate, self->late_word, sizeof self->late_word, 0) <= 0)
    _exit(NOT_STARTED);
  if (self->group)
    setpgid(0, self->group);
  if (self->output) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(self->output, STDOUT_FILENO);
    dup2(self->output, STDERR_FILENO);
    /* It is how recorders are stopped, and a shell turns it off for its background jobs. */
    signal(SIGINT, SIG_DFL);
  }
  if (self->socket)
    fcntl(self->socket, F_SETFD, 0);
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_DFL);
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  execve(self->path, (char **)self->arguments, self->environment);

  int cause = errno;
  send(gate, &cause, sizeof cause, MSG_NOSIGNAL);
  _exit(NOT_STARTED);
}

/* A tracer that is also the parent would take the exit status, so a process stands between them.
 * It leaves the status for the subreaper to collect. */
static void
fork_grandchild(EmberChild *self, int gate, int other_gate)
{
  if (fork() != 0) {
    close(gate);
    return;
  }
  close(other_gate);

  pid_t pid = fork();
  siginfo_t ending;
  if (pid == 0)
    run_when_released(self, gate);
  closefrom(0);
  if (pid > 0)
    waitid(P_PID, (id_t)pid, &ending, WEXITED | WNOWAIT);
  _exit(0);
}

static gboolean
fail(const EmberChild *self, int cause, GError **error)
{
  g_autofree char *name = ember_text_sanitize(ember_text(self->path));

  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause), _("Could not start “%s”: %s"), name,
              cause == ENOEXEC  ? _("It is not a program for this machine, and has no #! line.")
              : cause == ENOENT ? _("The interpreter that it names is missing.")
                                : g_strerror(cause));
  return FALSE;
}

gboolean
ember_child_fork(EmberChild *self, EmberChild *descendant, GError **error)
{
  EmberChild *children[] = {self, descendant};
  int n_children = descendant ? 2 : 1;
  int ends[2] = {0};
  int cause = 0;

  for (int i = 0; i < n_children && !cause; i++) {
    int pair[2] = {0};

    cause = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, pair) == 0 ? 0 : errno;
    children[i]->gate = pair[0];
    ends[i] = pair[1];
  }

  pid_t pid = cause ? -1 : fork();
  if (pid == 0) {
    for (int i = 0; i < n_children; i++)
      close(children[i]->gate);
    if (descendant)
      fork_grandchild(descendant, ends[1], ends[0]);
    run_when_released(self, ends[0]);
  }
  if (pid < 0 && !cause)
    cause = errno;
  for (int i = 0; i < n_children && ends[i]; i++) {
    close(ends[i]);
    if (!cause && recv(children[i]->gate, &children[i]->pid, sizeof(pid_t), 0) <= 0)
      cause = EAGAIN;
  }
  return !cause || fail(self, cause, error);
}

gboolean
ember_child_release(EmberChild *self, GError **error)
{
  int cause = 0;

  send(self->gate, self->late_word, sizeof self->late_word, MSG_NOSIGNAL);
  /* The exec closes the other end. */
  recv(self->gate, &cause, sizeof cause, 0);
  ember_child_abandon(self);
  return !cause || fail(self, cause, error);
}

gboolean
ember_child_is_held(const EmberChild *self)
{
  return self->gate != 0;
}

gboolean
ember_child_is_running(const EmberChild *self)
{
  return self->pid > 0 && !self->has_ended;
}

void
ember_child_signal(const EmberChild *self, int number)
{
  if (ember_child_is_running(self))
    kill(self->pid, number);
}

void
ember_child_abandon(EmberChild *self)
{
  if (!self->gate)
    return;
  /* Another held child may have a copy of it. */
  shutdown(self->gate, SHUT_RDWR);
  close(self->gate);
  self->gate = 0;
}
