/* When each thread ran or waited, by the kernel's scheduler. That time is charged to the slices
 * that the thread was in. */
#include "model/profile/ember-label-names.h"
#include "parsers/formats/perfetto/ember-perfetto.h"

/* Bits of the kernel's task state. Those above mark a task that was preempted. */
#define TASK_STATES 0xff
#define TASK_UNINTERRUPTIBLE 0x02
#define TASK_DEAD 0x30

typedef struct {
  guint64 tid;
  const char *state; /* NULL while it is not known */
  gint64 since;
  guint32 cpu;
  guint32 thread; /* one more than its EmberThreadId; 0 until that is needed */
  /* The samples of its slices' self time that have not ended by `since`, in order. */
  EmberSampleId next_slice;
  EmberSampleId slices_end;
} Task;

typedef struct {
  guint64 cpu;
  Task *task; /* NULL if it is idle, or that is not known */
} Processor;

typedef struct {
  EmberPerfetto *trace;
  GTree *tasks;
  GTree *processors;
  guint cpu_metric;
  guint off_cpu_metric;
  EmberStackId outside;
} Scheduler;

static const char running[] = EMBER_STATE_RUNNING, runnable[] = "runnable";

static const char *
name_state(guint32 bits)
{
  return (bits & TASK_STATES) == 0     ? runnable
         : bits & TASK_UNINTERRUPTIBLE ? EMBER_STATE_BLOCKED
         : bits & TASK_DEAD            ? NULL
                                       : EMBER_STATE_SLEEPING;
}

/* NULL for the idle task. */
static Task *
get_task(Scheduler *self, gint64 tid)
{
  return tid > 0 ? ember_id_map_get(self->tasks, self->trace->builder, tid, sizeof(Task)) : NULL;
}

static void
find_slices(Scheduler *self, EmberSampleId first)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->trace->builder);

  for (EmberSampleId i = first; profile->sample_duration && i < profile->n_samples; i++) {
    Task *task = get_task(self, profile->threads[profile->sample_thread[i]].tid);

    if (task && !task->thread) {
      task->thread = profile->sample_thread[i] + 1;
      task->next_slice = task->slices_end = i;
    }
    if (task && task->slices_end == i && task->thread == profile->sample_thread[i] + 1)
      task->slices_end++;
  }
}

/* Adds the time from `task->since` until `end`, in parts where it crosses slices. */
static void
add_samples(Scheduler *self, Task *task, gint64 end)
{
  EmberProfileBuilder *builder = self->trace->builder;
  const EmberProfile *profile = ember_profile_builder_peek(builder);
  EmberLabelId labels[] = {
      ember_profile_builder_label(builder, ember_text(EMBER_KEY_STATE), ember_text(task->state)),
      task->state == running ? ember_profile_builder_number_label(
                                   builder, ember_text(EMBER_KEY_CPU), task->cpu, ember_text(""))
                             : 0};
  EmberLabelSetId set = ember_profile_builder_label_set(builder, labels, G_N_ELEMENTS(labels));

  if (!task->thread)
    task->thread = 1 + ember_perfetto_add_thread(self->trace, 0, (gint64)task->tid);
  for (gint64 now = task->since, until; now < end; now = until) {
    EmberStackId stack = self->outside;

    until = end;
    for (; task->next_slice < task->slices_end; task->next_slice++) {
      gint64 start = profile->sample_time[task->next_slice];
      gint64 stop = start + profile->sample_duration[task->next_slice];

      if (stop > now) {
        until = MIN(end, start > now ? start : stop);
        stack = start > now ? stack : profile->sample_stack[task->next_slice];
        break;
      }
    }

    EmberSampleId sample = ember_profile_builder_sample(builder, stack, task->thread - 1);
    ember_profile_builder_add_value(
        builder, sample, task->state == running ? self->cpu_metric : self->off_cpu_metric,
        until - now);
    ember_profile_builder_set_time(builder, sample, now, until - now);
    ember_profile_builder_set_labels(builder, sample, set);
  }
}

static void
change_state(Scheduler *self, Task *task, const char *state, gint64 time)
{
  if (task->state && time > task->since)
    add_samples(self, task, time);
  task->state = state;
  task->since = time;
}

/* Where events were lost, a state's end is not known, and its time is left out. */
static void
switch_tasks(Scheduler *self, const EmberPerfettoSwitch *event)
{
  Processor *processor =
      ember_id_map_get(self->processors, self->trace->builder, event->cpu, sizeof *processor);
  Task *known = processor->task;

  if (known && (known->state != running || known->cpu != event->cpu))
    known = NULL;

  Task *previous = event->previous == EMBER_UNKNOWN ? known : get_task(self, event->previous);
  if (previous != known && known)
    known->state = NULL;
  if (previous != known && previous)
    previous->state = NULL;
  if (previous)
    change_state(self, previous, name_state(event->state), event->time);

  Task *next = processor->task = get_task(self, event->next);
  if (next) {
    next->state = next->state == running ? NULL : next->state;
    change_state(self, next, running, event->time);
    next->cpu = event->cpu;
  }
}

static int
compare_switches(gconstpointer a, gconstpointer b)
{
  const EmberPerfettoSwitch *left = a, *right = b;

  return (left->time > right->time) - (left->time < right->time);
}

static guint
add_metric(EmberProfileBuilder *builder, const char *name, const char *measure)
{
  guint metric = ember_add_metric(builder, name, EMBER_UNIT_NANOSECONDS, measure);

  ember_profile_builder_set_spread(builder, metric);
  return metric;
}

void
ember_perfetto_add_scheduling(EmberPerfetto *self, EmberSampleId first_slice)
{
  EmberProfileBuilder *builder = self->builder;

  if (!self->has_switches)
    return;
  /* Without slices, only the threads tell the time apart. */
  if (ember_profile_builder_peek(builder)->n_samples == 0)
    ember_profile_builder_set_grouping(builder, EMBER_GROUP_COMMAND);

  g_autoptr(GTree) tasks = ember_id_map_new(g_free);
  g_autoptr(GTree) processors = ember_id_map_new(g_free);
  EmberFunctionInfo outside = {ember_text("[outside slices]"), .kind = EMBER_KIND_GROUP};
  Scheduler scheduler = {self, tasks, processors};
  gint64 end = 0;

  scheduler.cpu_metric = add_metric(builder, "cpu", EMBER_MEASURE_CPU);
  scheduler.off_cpu_metric = add_metric(builder, "off-cpu", EMBER_MEASURE_OFF_CPU);
  scheduler.outside = ember_profile_builder_stack(
      builder, EMBER_ROOT,
      ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &outside), 0,
                                  EMBER_KIND_UNKNOWN));
  find_slices(&scheduler, first_slice);
  g_array_sort(self->switches, compare_switches);
  for (guint i = 0; i < self->switches->len && ember_input_check(self->input, NULL); i++) {
    const EmberPerfettoSwitch *event = &g_array_index(self->switches, EmberPerfettoSwitch, i);
    Task *woken = event->is_waking ? get_task(&scheduler, event->next) : NULL;

    if (!event->is_waking)
      switch_tasks(&scheduler, event);
    else if (woken && woken->state != running && woken->state != runnable)
      change_state(&scheduler, woken, runnable, event->time);
    end = event->time;
  }
  for (GTreeNode *node = g_tree_node_first(tasks); node; node = g_tree_node_next(node))
    change_state(&scheduler, g_tree_node_value(node), NULL, end);
}
