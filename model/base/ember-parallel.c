#include "model/base/ember-parallel.h"

EmberTask
ember_task_start(GThreadFunc func, gpointer data, gboolean is_long)
{
  gboolean has_thread = is_long && g_get_num_processors() > 1;

  return (EmberTask){func, data, has_thread ? g_thread_try_new("task", func, data, NULL) : NULL};
}

gpointer
ember_task_finish(EmberTask *self)
{
  return self->thread ? g_thread_join(g_steal_pointer(&self->thread)) : self->func(self->data);
}

typedef struct {
  EmberRangeFunc func;
  gpointer data;
  guint32 first;
  guint32 end;
} Range;

static gpointer
run_range(gpointer data)
{
  const Range *range = data;

  range->func(range->data, range->first, range->end);
  return NULL;
}

void
ember_run_in_halves(EmberRangeFunc func, gpointer data, guint32 count)
{
  Range second = {func, data, count / 2, count};
  EmberTask task = ember_task_start(run_range, &second, count >= EMBER_PARALLEL_ITEMS);

  func(data, 0, count / 2);
  ember_task_finish(&task);
}
