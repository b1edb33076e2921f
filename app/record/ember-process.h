/* Running processes, as /proc shows them. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* A pid is used again once its process has gone; together with the start time it is not. */
typedef struct {
  pid_t pid;
  pid_t parent;
  guint64 start_time;
  guint64 cpu_ticks;
  gboolean is_kernel;
  char name[32];
} EmberProcess;

/* FALSE if there is no such process, or it has ended. */
gboolean ember_process_find(pid_t pid, EmberProcess *process);
gboolean ember_process_is_alive(const EmberProcess *self);
/* Of EmberProcess: all of them, or those below `ancestor`. */
GArray *ember_processes_list(void);
GArray *ember_processes_list_below(pid_t ancestor);

/* A file of its folder in /proc, or NULL. `length` is nullable. */
char *ember_process_read(const EmberProcess *self, const char *name, gsize *length);
/* The last number on the line `key` of its status, or 0. */
guint64 ember_process_read_status(const EmberProcess *self, const char *key, guint base);
uid_t ember_process_get_user(const EmberProcess *self);
/* NULL if that may not be known. */
char *ember_process_dup_executable(const EmberProcess *self);
/* For display. */
char *ember_process_dup_command_line(const EmberProcess *self);

/* Reaches no other process that has since got its pid. */
void ember_process_signal(const EmberProcess *self, int number);
