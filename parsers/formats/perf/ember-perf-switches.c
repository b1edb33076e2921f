#include "parsers/formats/perf/ember-perf-switches.h"

#include "model/profile/ember-label-names.h"
#include "parsers/formats/perf/ember-perf-chains.h"

#include <glib/gi18n.h>

#define EVENT_BYTES 128
/* Of sched_switch's prev_state. Higher bits mark preemption, and differ between kernels. */
#define TASK_STATES 0xff
#define TASK_UNINTERRUPTIBLE 0x02
#define TASK_ENDED 0x30
/* How far from the leaf a wait for I/O shows. */
#define IO_DEPTH 12
/* With more than one in this many waits unfinished, the recording does not follow the threads. */
#define MOST_MISSED 20

typedef enum {
  UNKNOWN,
  RUNNING,
  SLEEPING,
  BLOCKED,
  IN_IO,
  RUNNABLE,
  ENDED,
} State;

/* One switch may be reported in all of the first three ways, in this order. */
typedef enum {
  OUT_BY_TRACEPOINT,
  OUT_BY_COUNTER,
  OUT_BY_RECORD,
  IN,
  WAKE,
  BIRTH,
  EXIT,
  NOTHING,
} EventType;

typedef struct {
  gint64 time;
  gint32 pid; /* -1 where it is not stated */
  gint32 tid;
  EmberStackId stack;
  guint8 type;
  guint8 state;
} Event;

typedef struct {
  EventType type;
  EmberPerfField subject; /* the thread that comes in, or is woken */
  EmberPerfField state;
} Role;

typedef struct {
  gint64 start;
  gint64 end;
  gint32 pid;
  gint32 tid;
  EmberStackId stack;
  State state;
} Stretch;

typedef struct {
  Stretch current;
  gboolean is_out;
  guint reports; /* a bit for each type of event that reported its going out */
  gint64 woken_at;
} Thread;

struct _EmberPerfSwitches {
  EmberProfileBuilder *builder;
  Role *roles; /* by attr */
  GArray *events;
  GArray *stretches;
  gboolean has_records;
  gboolean has_tracepoints;
  guint64 n_waits;
  guint64 n_missed;
};

static Role
find_role(const EmberPerfInfo *info, const EmberPerfAttr *attr)
{
  if (g_str_has_prefix(attr->name, "sched:sched_switch"))
    return (Role){OUT_BY_TRACEPOINT, ember_perf_info_find_field(info, attr, "next_pid"),
                  ember_perf_info_find_field(info, attr, "prev_state")};
  if (g_str_has_prefix(attr->name, "sched:sched_wakeup") ||
      g_str_has_prefix(attr->name, "sched:sched_waking"))
    return (Role){WAKE, ember_perf_info_find_field(info, attr, "pid")};
  if (attr->attr.type == PERF_TYPE_SOFTWARE && attr->attr.config == PERF_COUNT_SW_CONTEXT_SWITCHES)
    return (Role){OUT_BY_COUNTER};
  return (Role){NOTHING};
}

EmberPerfSwitches *
ember_perf_switches_new(const EmberPerfInfo *info, EmberProfileBuilder *builder)
{
  EmberPerfSwitches *self = g_new(EmberPerfSwitches, 1);

  *self = (EmberPerfSwitches){builder, g_new(Role, info->attrs->len),
                              g_array_new(FALSE, FALSE, sizeof(Event)),
                              g_array_new(FALSE, FALSE, sizeof(Stretch))};
  for (guint i = 0; i < info->attrs->len; i++)
    self->roles[i] = find_role(info, info->attrs->pdata[i]);
  return self;
}

void
ember_perf_switches_free(EmberPerfSwitches *self)
{
  g_free(self->roles);
  g_array_unref(self->events);
  g_array_unref(self->stretches);
  g_free(self);
}

/* Gathering */

static void
add_event(EmberPerfSwitches *self, Event event)
{
  /* Thread 0 stands for every processor's idling. */
  if (event.tid > 0 && ember_profile_builder_charge(self->builder, EVENT_BYTES))
    g_array_append_val(self->events, event);
}

static State
read_state(guint64 bits)
{
  if (!(bits & TASK_STATES))
    return RUNNABLE;
  return bits & TASK_ENDED ? ENDED : bits & TASK_UNINTERRUPTIBLE ? BLOCKED : SLEEPING;
}

gboolean
ember_perf_switches_add_sample(EmberPerfSwitches *self, const EmberPerfSample *sample, gint64 time,
                               EmberStackId stack)
{
  const Role *role = &self->roles[sample->attr->index];
  gint32 subject = (gint32)ember_perf_sample_get_field(sample, role->subject);
  State state = role->state.size && sample->raw.length
                    ? read_state(ember_perf_sample_get_field(sample, role->state))
                    : UNKNOWN;

  if (role->type == WAKE) {
    add_event(self, (Event){time, -1, subject, .type = WAKE});
  } else if (role->type != NOTHING) {
    add_event(self, (Event){time, sample->pid, sample->tid, stack, role->type, state});
    add_event(self, (Event){time, -1, subject, .type = IN});
  }
  self->has_tracepoints |= role->type == OUT_BY_TRACEPOINT;
  return role->type == OUT_BY_TRACEPOINT || role->type == OUT_BY_COUNTER;
}

void
ember_perf_switches_add_record(EmberPerfSwitches *self, const struct perf_event_header *header,
                               const EmberPerfSample *trailer, gint64 time)
{
  Event event = {time, trailer->pid, trailer->tid, .type = IN};

  if (header->type == PERF_RECORD_EXIT || header->type == PERF_RECORD_FORK)
    event.type = header->type == PERF_RECORD_EXIT ? EXIT : BIRTH;
  else if (header->misc & PERF_RECORD_MISC_SWITCH_OUT)
    event.type = OUT_BY_RECORD;
  self->has_records |= event.type == IN;
  event.state = header->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? RUNNABLE : UNKNOWN;
  add_event(self, event);
}

/* Pairing */

static gboolean
waits_for_io(const EmberProfile *profile, EmberStackId stack)
{
  for (guint i = 0; i < IO_DEPTH && stack != EMBER_ROOT;
       i++, stack = profile->stack_parent[stack]) {
    const EmberFrame *frame = &profile->frames[profile->stack_frame[stack]];

    if (g_str_has_prefix(profile->functions[frame->function].symbol, "io_schedule"))
      return TRUE;
  }
  return FALSE;
}

static void
add_stretch(EmberPerfSwitches *self, Stretch stretch, gint64 end)
{
  stretch.end = end;
  if (end > stretch.start)
    g_array_append_val(self->stretches, stretch);
}

static void
end_wait(EmberPerfSwitches *self, Thread *thread, gint64 time)
{
  Stretch wait = thread->current;

  if (wait.state != RUNNABLE) {
    if (waits_for_io(ember_profile_builder_peek(self->builder), wait.stack))
      wait.state = IN_IO;
    wait.state = wait.state == UNKNOWN ? SLEEPING : wait.state;
    if (thread->woken_at) {
      add_stretch(self, wait, thread->woken_at);
      wait.start = thread->woken_at;
      wait.state = RUNNABLE;
    }
  }
  add_stretch(self, wait, time);
}

static void
go_out(EmberPerfSwitches *self, Thread *thread, const Event *event)
{
  Stretch *current = &thread->current;
  gboolean is_repeat = thread->is_out && thread->reports >> event->type == 0;

  current->pid = event->pid;
  if (!is_repeat) {
    if (current->state == RUNNING)
      add_stretch(self, *current, event->time);
    /* Nothing said when it came back, so the length of its last wait is unknown. */
    self->n_missed += thread->is_out;
    *thread = (Thread){{event->time, .pid = event->pid, .tid = event->tid}, .is_out = TRUE};
  }
  thread->reports |= 1u << event->type;
  current->stack = current->stack != EMBER_ROOT ? current->stack : event->stack;
  current->state = current->state != UNKNOWN ? current->state : event->state;
  thread->is_out = current->state != ENDED;
}

static void
apply(EmberPerfSwitches *self, Thread *thread, const Event *event)
{
  Stretch *current = &thread->current;

  if (event->type == BIRTH) {
    *thread = (Thread){0};
  } else if (current->state == ENDED) {
    return;
  } else if (event->type == EXIT) {
    if (current->state == RUNNING && event->pid != -1)
      add_stretch(self, (Stretch){current->start, 0, event->pid, event->tid, .state = RUNNING},
                  event->time);
    self->n_missed += thread->is_out;
    *thread = (Thread){.current.state = ENDED};
  } else if (event->type == WAKE) {
    thread->woken_at = thread->woken_at ? thread->woken_at : event->time;
  } else if (event->type != IN) {
    go_out(self, thread, event);
  } else if (current->state != RUNNING) {
    gint32 pid = thread->is_out ? current->pid : event->pid;

    if (thread->is_out)
      end_wait(self, thread, event->time);
    self->n_waits += thread->is_out;
    *thread = (Thread){{event->time, .pid = pid, .tid = event->tid, .state = RUNNING}};
  }
}

static int
compare_events(gconstpointer a, gconstpointer b)
{
  const Event *first = a;
  const Event *second = b;

  if (first->tid != second->tid)
    return first->tid < second->tid ? -1 : 1;
  return (first->time > second->time) - (first->time < second->time);
}

gboolean
ember_perf_switches_settle(EmberPerfSwitches *self, gint64 end)
{
  const Event *events = (const Event *)self->events->data;
  Thread thread = {0};

  if (!self->has_records && !self->has_tracepoints)
    return FALSE;
  g_array_sort(self->events, compare_events);
  for (guint i = 0; i < self->events->len; i++) {
    apply(self, &thread, &events[i]);
    if (i + 1 < self->events->len && events[i + 1].tid == events[i].tid)
      continue;
    if (thread.is_out)
      end_wait(self, &thread, end);
    else if (thread.current.state == RUNNING && self->has_records && thread.current.pid != -1)
      add_stretch(self, thread.current, end);
    thread = (Thread){0};
  }
  if (!self->has_records && (self->n_waits == 0 || self->n_missed * MOST_MISSED > self->n_waits)) {
    ember_profile_builder_note(self->builder,
                               _("The recording says when threads stopped, but not when they ran "
                                 "again. Record with --switch-events to get off-CPU time."));
    return FALSE;
  }
  if (self->n_missed)
    ember_profile_builder_warn(self->builder, 0,
                               ngettext("Left out %u wait whose end was not recorded.",
                                        "Left out %u waits whose ends were not recorded.",
                                        self->n_missed),
                               (guint)self->n_missed);
  return TRUE;
}

/* Samples */

static int
compare_stretches(gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Stretch *)a)->start;
  gint64 second = ((const Stretch *)b)->start;

  return (first > second) - (first < second);
}

static EmberStackId
make_up_stack(EmberPerfSwitches *self)
{
  ember_profile_builder_note(
      self->builder, _("Off-CPU time under “[no stack]” was recorded without one. Add “-g -e "
                       "sched:sched_switch” or “-g -e cs/period=1/” to see where threads "
                       "wait."));
  return ember_perf_placeholder(self->builder, "[no stack]");
}

void
ember_perf_switches_add_samples(EmberPerfSwitches *self, EmberPerfTasks *tasks)
{
  static const char *const names[] = {[RUNNING] = EMBER_STATE_RUNNING,
                                      [SLEEPING] = EMBER_STATE_SLEEPING,
                                      [BLOCKED] = EMBER_STATE_BLOCKED,
                                      [IN_IO] = EMBER_STATE_IO,
                                      [RUNNABLE] = "runnable"};
  EmberProfileBuilder *builder = self->builder;
  guint metric = ember_profile_builder_metric(builder, "off-cpu", EMBER_UNIT_NANOSECONDS, NULL);
  EmberLabelSetId labels[G_N_ELEMENTS(names)] = {0};
  EmberStackId no_stack = EMBER_ROOT;

  ember_profile_builder_set_measure(builder, metric, EMBER_MEASURE_OFF_CPU);
  ember_profile_builder_set_spread(builder, metric);
  g_array_sort(self->stretches, compare_stretches);
  for (guint i = 0; i < self->stretches->len; i++) {
    Stretch stretch = g_array_index(self->stretches, Stretch, i);
    EmberSampleId sample;

    if (!labels[stretch.state]) {
      EmberLabelId label = ember_profile_builder_label(builder, ember_text(EMBER_KEY_STATE),
                                                       ember_text(names[stretch.state]));

      labels[stretch.state] = ember_profile_builder_label_set(builder, &label, 1);
    }
    if (stretch.stack == EMBER_ROOT && stretch.state != RUNNING)
      stretch.stack = no_stack = no_stack != EMBER_ROOT ? no_stack : make_up_stack(self);
    sample = ember_profile_builder_sample(
        builder, stretch.stack,
        ember_perf_tasks_get_thread(tasks, stretch.pid, stretch.tid, stretch.start));
    ember_profile_builder_set_labels(builder, sample, labels[stretch.state]);
    ember_profile_builder_set_time(builder, sample, stretch.start, stretch.end - stretch.start);
    if (stretch.state != RUNNING)
      ember_profile_builder_add_value(builder, sample, metric, stretch.end - stretch.start);
  }
}
