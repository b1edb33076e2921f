/* Plain words for what profilers call their metrics. */
#include "model/profile/ember-units.h"

#include <glib/gi18n.h>

/* Names that say more than their measure does. */
static const struct {
  const char *name;
  const char *title;
} by_name[] = {
    {"jdk.NativeMethodSample", NC_("metric", "Samples in native code")},
    {"jdk.ObjectAllocationInNewTLAB", NC_("metric", "Allocated in new TLABs")},
    {"jdk.ObjectAllocationOutsideTLAB", NC_("metric", "Allocated outside TLABs")},
    {"jdk.ThreadPark", NC_("metric", "Time parked")},
    {"jdk.JavaMonitorWait", NC_("metric", "Time in wait()")},
    {"jdk.ThreadSleep", NC_("metric", "Time asleep")},
    {"jdk.VirtualThreadPinned", NC_("metric", "Time pinned")},
    {"jdk.SocketRead", NC_("metric", "Socket reads")},
    {"jdk.SocketWrite", NC_("metric", "Socket writes")},
    {"jdk.FileRead", NC_("metric", "File reads")},
    {"jdk.FileWrite", NC_("metric", "File writes")},
    {"jdk.FileForce", NC_("metric", "File syncs")},
    {"jdk.MethodTrace", NC_("metric", "Traced calls")},
    {"jdk.JavaExceptionThrow", NC_("metric", "Exceptions")},
    {"jdk.JavaErrorThrow", NC_("metric", "Errors")},
    {"profiler.Malloc", NC_("metric", "Native allocations")},
    {"profiler.NativeLock", NC_("metric", "Native lock waits")},
    {"runnable", NC_("metric", "Runnable threads")},
    {"blocked", NC_("metric", "Blocked threads")},
    {"all_states", NC_("metric", "Threads in any state")},
    {"goroutine", NC_("metric", "Goroutines")},
    {"threadcreate", NC_("metric", "Threads created")},
    {"contentions", NC_("metric", "Number of lock waits")},
    {"lock_count", NC_("metric", "Number of lock waits")},
    {"alloc_objects", NC_("metric", "Allocated objects")},
    {"inuse_objects", NC_("metric", "Objects in use")},
    {"objects", NC_("metric", "Objects")},
    {"calls", NC_("metric", "Calls")},
    {"instructions", NC_("metric", "Instructions")},
    {"Ir", NC_("metric", "Instructions")},
};

static const struct {
  const char *measure;
  EmberUnit unit;
  const char *title;
} by_measure[] = {
    {EMBER_MEASURE_CPU, EMBER_UNIT_SAMPLES, NC_("metric", "CPU samples")},
    {EMBER_MEASURE_CPU, EMBER_UNIT_NANOSECONDS, NC_("metric", "CPU time")},
    {EMBER_MEASURE_WALL, EMBER_UNIT_SAMPLES, NC_("metric", "Wall-clock samples")},
    {EMBER_MEASURE_WALL, EMBER_UNIT_NANOSECONDS, NC_("metric", "Elapsed time")},
    {EMBER_MEASURE_OFF_CPU, EMBER_UNIT_SAMPLES, NC_("metric", "Off-CPU samples")},
    {EMBER_MEASURE_OFF_CPU, EMBER_UNIT_NANOSECONDS, NC_("metric", "Time off the CPU")},
    {EMBER_MEASURE_LOCKS, EMBER_UNIT_NANOSECONDS, NC_("metric", "Lock waits")},
    {EMBER_MEASURE_ALLOCATED, EMBER_UNIT_SAMPLES, NC_("metric", "Allocation samples")},
    {EMBER_MEASURE_ALLOCATED, EMBER_UNIT_BYTES, NC_("metric", "Allocated memory")},
    {EMBER_MEASURE_IN_USE, EMBER_UNIT_BYTES, NC_("metric", "Memory in use")},
    {"page-faults", EMBER_UNIT_COUNT, NC_("metric", "Page faults")},
    {"context-switches", EMBER_UNIT_COUNT, NC_("metric", "Context switches")},
};

/* In English; NULL if there are no better words than its name. */
static const char *
find_title(const EmberMetric *metric)
{
  EmberUnit unit = ember_metric_counts_samples(metric) ? EMBER_UNIT_SAMPLES : metric->unit;

  for (gsize i = 0; i < G_N_ELEMENTS(by_name); i++)
    if (g_str_equal(metric->name, by_name[i].name))
      return by_name[i].title;
  for (gsize i = 0; i < G_N_ELEMENTS(by_measure); i++)
    if (unit == by_measure[i].unit && g_str_equal(metric->measure, by_measure[i].measure))
      return by_measure[i].title;
  if (g_str_equal(metric->measure, EMBER_MEASURE_CPU) && strstr(metric->name, "cycles"))
    return NC_("metric", "CPU cycles");
  if (unit == EMBER_UNIT_SAMPLES && g_str_equal(metric->name, "samples"))
    return NC_("metric", "Samples");
  if (unit == EMBER_UNIT_NANOSECONDS && g_str_equal(metric->name, "time"))
    return NC_("metric", "Time");
  return NULL;
}

const char *
ember_metric_get_title(const EmberProfile *profile, const EmberMetric *metric)
{
  const char *title = find_title(metric);

  if (!title)
    return metric->name;

  const char *translated = g_dpgettext2(GETTEXT_PACKAGE, "metric", title);
  for (guint i = 0; i < profile->n_metrics; i++) {
    const EmberMetric *other = &profile->metrics[i];
    const char *its_title = find_title(other);

    /* The two sides of a comparison are one metric to the reader. */
    if (i != profile->baseline_metric && !g_str_equal(other->name, metric->name) &&
        g_str_equal(its_title ? its_title : other->name, title)) {
      g_autofree char *distinct = g_strdup_printf("%s (%s)", translated, metric->name);

      return g_intern_string(distinct);
    }
  }
  return translated;
}
