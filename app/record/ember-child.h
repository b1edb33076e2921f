/* A child process that is held before it runs its program, so that a recorder can be ready first.
 * GLib's spawning returns only after the exec, and would hand a file without #! to a shell. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#define EMBER_CHILD_WORD_SIZE 16

typedef struct EmberChild EmberChild;

struct EmberChild {
  /* These are borrowed until it has been forked. */
  const char *path;
  const char *const *arguments;
  char **environment;
  pid_t group;      /* the process group to join, or 0 to stay in ours */
  int death_signal; /* what it gets if we die */
  int output;       /* takes both of its outputs, and it gets no input; or 0 to share ours */
  int socket;       /* stays open in it; or 0 */
  /* An argument may point here. It is passed on as it is when the child is released. */
  char late_word[EMBER_CHILD_WORD_SIZE];

  pid_t pid; /* 0 until it has been forked */
  int gate;
  gboolean has_ended;
  int status; /* as from wait() */
};

/* Forks `self`. If `descendant` is not NULL, that is forked below it: where ptrace is restricted,
 * a process may read only its descendants. The caller must be a subreaper, and then reaps both. */
gboolean ember_child_fork(EmberChild *self, EmberChild *descendant, GError **error);
/* Returns once it runs its program. */
gboolean ember_child_release(EmberChild *self, GError **error);
gboolean ember_child_is_held(const EmberChild *self);
gboolean ember_child_is_running(const EmberChild *self);
/* Does nothing once it has been reaped, until when its pid cannot be another's. */
void ember_child_signal(const EmberChild *self, int number);
/* Makes a child that is still held exit. */
void ember_child_abandon(EmberChild *self);
