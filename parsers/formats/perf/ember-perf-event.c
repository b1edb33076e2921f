/* What the name of a perf event says. */
#include "parsers/formats/perf/ember-perf-event.h"

#define MODIFIERS "ukhIGHpPSDWebRX"
#define OFF_CPU_EVENT "offcpu-time"

char *
ember_perf_event_join_cores(const char *event)
{
  g_auto(GStrv) parts = g_strsplit(event, "/", 4);

  if (g_strv_length(parts) != 3 ||
      !g_regex_match_simple("^(cpu_(core|atom|lowpower)|armv\\d_\\w+|apple_\\w+_pmu)$", parts[0], 0,
                            0))
    return g_strdup(event);
  if (strpbrk(parts[1], "=,"))
    return g_strconcat("cpu/", parts[1], "/", parts[2], NULL);
  return g_strconcat(parts[1], *parts[2] && *parts[2] != ':' ? ":" : "", parts[2], NULL);
}

/* The event without its PMU, settings and modifiers. One given by number keeps its numbers. */
static char *
dup_plain_name(const char *event)
{
  g_auto(GStrv) parts = g_strsplit(event, "/", 3);
  const char *name = parts[0] ? parts[0] : "";
  const char *colon;
  gsize length = strlen(name);

  if (parts[0] && parts[1] && *parts[1]) {
    gsize n_term = strcspn(parts[1], ",=");

    if (parts[1][n_term] != '=' && !g_str_has_prefix(parts[1], "no-")) {
      name = parts[1];
      length = n_term;
    } else if (strstr(parts[1], "event=") || strstr(parts[1], "config=")) {
      return g_strconcat(parts[0], "/", parts[1], "/", NULL);
    }
  }
  colon = memrchr(name, ':', length);
  if (colon && colon + 1 + strspn(colon + 1, MODIFIERS) == name + length)
    length = colon - name;
  return g_strndup(name, length);
}

static gboolean
is_clock(const char *plain)
{
  return g_str_equal(plain, "cpu-clock") || g_str_equal(plain, "task-clock");
}

char *
ember_perf_event_dup_measure(const char *event)
{
  static const char *const cycles[] = {"cycles", "cpu-cycles", "cpu_cycles", "ref-cycles", NULL};
  g_autofree char *plain = dup_plain_name(event);

  if (is_clock(plain) || g_strv_contains(cycles, plain))
    return g_strdup(EMBER_MEASURE_CPU);
  if (g_str_equal(plain, OFF_CPU_EVENT))
    return g_strdup(EMBER_MEASURE_OFF_CPU);
  if (g_str_equal(plain, "faults"))
    return g_strdup("page-faults");
  if (g_str_equal(plain, "cs"))
    return g_strdup("context-switches");
  return g_strdup(*plain ? plain : EMBER_MEASURE_UNSTATED);
}

guint
ember_perf_event_add_periods(const char *event, EmberProfileBuilder *builder)
{
  g_autofree char *plain = dup_plain_name(event);
  g_autofree char *measure = ember_perf_event_dup_measure(event);
  const char *name = *event && !g_str_equal(event, "samples") ? event : "period";
  guint metric =
      is_clock(plain) || g_str_equal(plain, OFF_CPU_EVENT)
          ? ember_profile_builder_metric(builder, name, EMBER_UNIT_NANOSECONDS, NULL)
          : ember_profile_builder_metric(builder, name, EMBER_UNIT_COUNT,
                                         *plain && !strpbrk(plain, ":/") ? plain : "events");

  ember_profile_builder_set_measure(builder, metric, measure);
  return metric;
}
