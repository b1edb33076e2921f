/* The threads of a recording and what each process had mapped, at any time. Records come in the
 * order of the processors' buffers, so all are gathered before the first question. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct {
  guint64 start;
  guint64 size;
  guint64 offset;
  guint32 module; /* the caller's number for it */
} EmberPerfMapping;

/* Times in [since, until). */
typedef struct {
  gint64 since;
  gint64 until;
} EmberPerfPeriod;

typedef struct _EmberPerfTasks EmberPerfTasks;

/* Borrows `builder`. */
EmberPerfTasks *ember_perf_tasks_new(EmberProfileBuilder *builder);
void ember_perf_tasks_free(EmberPerfTasks *self);

#define EMBER_PERF_KERNEL_PID G_MININT32

void ember_perf_tasks_map(EmberPerfTasks *self, gint64 time, gint32 pid, EmberPerfMapping mapping);
void ember_perf_tasks_name(EmberPerfTasks *self, gint64 time, gint32 pid, gint32 tid,
                           EmberText name, gboolean is_exec);
/* `is_listed` is for one that perf found running, whose mappings it lists in full. */
void ember_perf_tasks_fork(EmberPerfTasks *self, gint64 time, gint32 pid, gint32 tid,
                           gint32 parent_pid, gint32 parent_tid, gboolean is_listed);
void ember_perf_tasks_settle(EmberPerfTasks *self);

/* NULL if nothing was mapped there. Sets `period` to when the same is true. */
const EmberPerfMapping *ember_perf_tasks_find_mapping(EmberPerfTasks *self, gint32 pid,
                                                      guint64 address, gint64 time,
                                                      EmberPerfPeriod *period);
/* The profile's thread, under the name that it then had. */
EmberThreadId ember_perf_tasks_get_thread(EmberPerfTasks *self, gint32 pid, gint32 tid,
                                          gint64 time);
