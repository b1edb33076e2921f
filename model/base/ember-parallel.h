/* Puts a second core to work on one pass. The result never depends on whether there is one. */
#pragma once

#include <glib.h>

/* With fewer items, a pass is over before a thread would pay off. */
#define EMBER_PARALLEL_ITEMS 32768

typedef struct {
  GThreadFunc func;
  gpointer data;
  GThread *thread; /* NULL if the work waits for ember_task_finish() */
} EmberTask;

/* Starts `func` on a thread of its own if it `is_long`, and there is a core for it. */
EmberTask ember_task_start(GThreadFunc func, gpointer data, gboolean is_long);
/* Waits for the task, or else runs it, and gives its result. */
gpointer ember_task_finish(EmberTask *self);

typedef void (*EmberRangeFunc)(gpointer data, guint32 first, guint32 end);

/* Calls `func` for each half of `count` items, perhaps for both at once. */
void ember_run_in_halves(EmberRangeFunc func, gpointer data, guint32 count);
