/* What it takes to drive one profiler. */
#pragma once

#include "app/record/ember-run.h"

#include <gio/gio.h>

typedef struct {
  const char *id;
  const char *title;  /* to be translated */
  const char *ending; /* of the files that it leaves in the run's folder */
  /* The runtime that it runs within, or NATIVE if it watches from outside. */
  EmberRuntime host;

  /* Whether it can record `subject`, as far as is known without starting anything. */
  gboolean (*check)(const EmberSubject *subject, GError **error);
  /* Makes the folder, starts any command, and returns once samples are being taken. */
  gboolean (*start)(EmberRun *run, GError **error);
  /* Has the recording written, while a program that we started still runs. It is called even if
   * `start` failed. */
  gboolean (*stop)(EmberRun *run, GError **error);
  /* Puts the files in order, once such a program has ended. Nullable. */
  void (*collect)(EmberRun *run);
} EmberRecorder;

extern const EmberRecorder ember_recorder_jfr;
extern const EmberRecorder ember_recorder_node;
extern const EmberRecorder ember_recorder_perf;
extern const EmberRecorder ember_recorder_py_spy;

/* Ends in NULL. */
extern const EmberRecorder *const ember_recorders[];

/* The one that suits, installed or not. */
const EmberRecorder *ember_recorder_choose(const EmberSubject *subject);

/* For the recorders. Each returns FALSE. */
gboolean ember_recorder_refuse(GError **error, const char *message);
/* Gives the `remedy` (nullable), and then what the tool said. */
gboolean ember_recorder_fail(const EmberRun *run, const char *remedy, GError **error);
/* A number under /proc/sys/kernel, or 0. */
int ember_read_kernel_setting(const char *name);
