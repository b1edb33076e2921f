#include "tests/benchmark/ember-benchmark.h"

#include <sys/resource.h>
#include <sys/wait.h>

double
ember_benchmark_now(void)
{
  return (double)g_get_monotonic_time() / 1000;
}

EmberRun
ember_benchmark_run(const char *const *argv)
{
  double started = ember_benchmark_now();
  struct rusage usage;
  int status;
  GPid pid;

  if (!g_spawn_async(NULL, (char **)argv, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                         G_SPAWN_STDERR_TO_DEV_NULL,
                     NULL, NULL, &pid, NULL) ||
      wait4(pid, &status, 0, &usage) != pid)
    return (EmberRun){.status = -1};
  return (EmberRun){ember_benchmark_now() - started, (double)usage.ru_maxrss * 1024 / 1e6,
                    WIFEXITED(status) ? WEXITSTATUS(status) : -1};
}

GArray *
ember_benchmark_new_values(void)
{
  return g_array_new(FALSE, FALSE, sizeof(double));
}

static int
compare_values(gconstpointer a, gconstpointer b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double
ember_benchmark_rank(GArray *values, double share)
{
  g_array_sort(values, compare_values);
  return g_array_index(values, double, MIN((guint)(values->len * share), values->len - 1));
}
