/* Which jobs a runner finishes, and that it frees them all. */
#include "model/base/ember-job-runner.h"

typedef struct {
  EmberJobRunner jobs;
  GString *finished;
} Owner;

static guint n_alive;

static void
work(gpointer name, GCancellable *cancellable)
{
  *(char *)name = g_ascii_toupper(*(char *)name);
}

static void
finish(gpointer owner, gpointer name)
{
  g_string_append(((Owner *)owner)->finished, name);
}

static void
free_name(gpointer name)
{
  n_alive--;
  g_free(name);
}

/* A letter runs a job, "-" cancels, "." clears and " " waits. */
static void
assert_finishes(const char *script, const char *expected)
{
  static const EmberJobType type = {work, finish, free_name};
  g_autoptr(GString) finished = g_string_new(NULL);
  Owner owner = {.finished = finished};

  for (const char *step = script; *step; step++) {
    if (*step == '-') {
      ember_job_runner_cancel(&owner.jobs);
    } else if (*step == '.') {
      ember_job_runner_clear(&owner.jobs);
    } else if (*step == ' ') {
      while (n_alive > 0)
        g_main_context_iteration(NULL, TRUE);
    } else {
      n_alive++;
      ember_job_runner_run(&owner.jobs, &type, g_strndup(step, 1), &owner);
    }
    g_assert_cmpint(ember_job_runner_is_busy(&owner.jobs), ==, g_ascii_isalpha(*step));
  }
  g_assert_cmpstr(finished->str, ==, expected);
}

static void
test_keeps_latest(void)
{
  assert_finishes("a b ", "AB");
  assert_finishes("abcd ", "AD");
}

static void
test_abandons(void)
{
  assert_finishes("ab- ", "");
  assert_finishes("ab-c ", "C");
  assert_finishes("ab. ", "");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/job-runner/keeps-latest", test_keeps_latest);
  g_test_add_func("/job-runner/abandons", test_abandons);
  return g_test_run();
}
