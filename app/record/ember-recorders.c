/* Choosing among the recorders, and what they share. */
#include "app/record/ember-recorder.h"

#include <glib/gi18n.h>

const EmberRecorder *const ember_recorders[] = {&ember_recorder_perf, &ember_recorder_jfr,
                                                &ember_recorder_py_spy, &ember_recorder_node, NULL};

const EmberRecorder *
ember_recorder_choose(const EmberSubject *subject)
{
  switch (subject->runtime) {
  case EMBER_RUNTIME_JAVA:
    return &ember_recorder_jfr;
  case EMBER_RUNTIME_PYTHON:
    return &ember_recorder_py_spy;
  case EMBER_RUNTIME_NODE:
    return subject->command ? &ember_recorder_node : &ember_recorder_perf;
  default:
    return &ember_recorder_perf;
  }
}

gboolean
ember_recorder_refuse(GError **error, const char *message)
{
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, message);
  return FALSE;
}

gboolean
ember_recorder_fail(const EmberRun *run, const char *remedy, GError **error)
{
  g_autofree char *log = ember_run_read_log(run);
  g_autofree char *name = g_path_get_basename(run->tool.path);
  g_autofree char *said = *log ? g_strdup_printf(_("%s failed, and said:\n%s"), name, log)
                               : g_strdup_printf(_("%s failed, and gave no reason."), name);

  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s%s%s", remedy ? remedy : "",
              remedy ? "\n" : "", said);
  return FALSE;
}

int
ember_read_kernel_setting(const char *name)
{
  g_autofree char *path = g_build_filename("/proc/sys/kernel", name, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents(path, &text, NULL, NULL) ? (int)g_ascii_strtoll(text, NULL, 10) : 0;
}
