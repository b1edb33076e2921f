/* Node's own profiler, started and stopped by node-preload.cjs. Each thread has a .pending file in
 * the folder until it has written its profile, which a file named `stop` asks for. */
#include "app/record/ember-record-resources.h"
#include "app/record/ember-recorder.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define SCRIPT "node-preload.cjs"
/* In seconds. */
#define START_PATIENCE 10
#define STOP_PATIENCE 10

static gboolean
check(const EmberSubject *subject, GError **error)
{
  return subject->command ||
         ember_recorder_refuse(error, _("Node’s profiler cannot join a running process without "
                                        "opening a debugging port. Record the command instead."));
}

static guint
count_files(const EmberRun *run, const char *ending)
{
  g_autoptr(GPtrArray) files = ember_run_list_files(run, "", ending);

  return files->len;
}

static gboolean
is_profiling(EmberRun *run)
{
  return count_files(run, ".pending") > 0 || ember_run_is_over(run);
}

static gboolean
start(EmberRun *run, GError **error)
{
  g_autoptr(GBytes) script = g_resource_lookup_data(
      ember_record_get_resource(), "/org/emberscope/Emberscope/record/" SCRIPT, 0, NULL);

  if (!ember_run_make_folder(run, NULL, error))
    return FALSE;

  g_autofree char *path = g_build_filename(run->folder, SCRIPT, NULL);
  g_autofree char *option = g_strconcat("--require ", path, NULL);
  ember_run_add_options(run, "NODE_OPTIONS", option);
  if (!g_file_set_contents(path, g_bytes_get_data(script, NULL), -1, error) ||
      !ember_run_launch(run, error))
    return FALSE;
  ember_run_wait(run, is_profiling, START_PATIENCE);
  return TRUE;
}

/* The files' names start with the pid. */
static gboolean
has_all_written(EmberRun *run)
{
  g_autoptr(GPtrArray) pending = ember_run_list_files(run, "", ".pending");

  for (guint i = 0; i < pending->len; i++) {
    EmberProcess process;

    if (ember_process_find((pid_t)g_ascii_strtoll(strrchr(pending->pdata[i], '/') + 1, NULL, 10),
                           &process))
      return FALSE;
  }
  return TRUE;
}

static gboolean
stop(EmberRun *run, GError **error)
{
  if (!run->folder)
    return TRUE;

  g_autofree char *path = g_build_filename(run->folder, "stop", NULL);
  if (!g_file_set_contents(path, "", 0, error))
    return FALSE;
  ember_run_wait(run, has_all_written, STOP_PATIENCE);
  return TRUE;
}

static void
collect(EmberRun *run)
{
  g_autoptr(GPtrArray) profiles = ember_run_list_files(run, "", ".cpuprofile");
  g_autoptr(GPtrArray) launchers = g_ptr_array_new();
  guint n_missing = count_files(run, ".pending");

  for (guint i = 0; i < profiles->len; i++) {
    const char *name = strrchr(profiles->pdata[i], '/') + 1;
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));

    if (g_str_equal(stem, "launcher"))
      g_ptr_array_add(launchers, profiles->pdata[i]);
    else
      ember_run_rename(run, profiles->pdata[i], stem, ".cpuprofile");
  }
  /* npm only waits for the program, and that would weigh as much as the program's own work. */
  for (guint i = 0; i < launchers->len && launchers->len < profiles->len + n_missing; i++)
    g_unlink(launchers->pdata[i]);
  if (launchers->len > 0 && launchers->len == profiles->len + n_missing)
    ember_run_note(run, _("This is the package manager itself, which started no Node program."));
  if (n_missing > 0)
    ember_run_note(run,
                   ngettext("%u Node thread is missing: it was killed, or did not return from "
                            "native code, before it could write its profile.",
                            "%u Node threads are missing: they were killed, or did not return from "
                            "native code, before they could write their profiles.",
                            n_missing),
                   n_missing);
}

const EmberRecorder ember_recorder_node = {
    "node", N_("Node’s profiler"), ".cpuprofile", EMBER_RUNTIME_NODE, check, start, stop, collect};
