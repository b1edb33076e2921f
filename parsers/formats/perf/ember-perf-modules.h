/* The files that a recording's processes mapped, each opened when a sample first falls in it. */
#pragma once

#include "parsers/formats/perf/ember-perf-file.h"
#include "parsers/formats/perf/ember-perf-tasks.h"
#include "parsers/native/ember-jit.h"
#include "parsers/native/ember-kernel.h"

typedef enum {
  EMBER_PERF_MODULE_FILE,
  EMBER_PERF_MODULE_JIT, /* all of a process's anonymous memory */
  EMBER_PERF_MODULE_KERNEL,
  EMBER_PERF_MODULE_LOADABLE, /* into the kernel */
  EMBER_PERF_MODULE_NAMED,    /* one function that the kernel made, as for BPF */
  EMBER_PERF_MODULE_OTHER,
} EmberPerfModuleType;

typedef struct {
  EmberPerfModuleType type;
  const char *path;   /* as `perf script` prints it */
  const char *symbol; /* of EMBER_PERF_MODULE_NAMED */
  EmberModuleId id;
  gint32 pid; /* of EMBER_PERF_MODULE_JIT */

  /* Once it is open. What was not found is NULL. */
  gboolean is_open;
  EmberSymbolGap gap;
  EmberBinary *binary;
  EmberKernel *kernel;
  EmberJit *dump;
  EmberJit *map;
} EmberPerfModule;

typedef struct _EmberPerfModules EmberPerfModules;

/* Borrows its arguments. */
EmberPerfModules *ember_perf_modules_new(const EmberPerfOrigin *origin, const EmberPerfInfo *info,
                                         EmberFinder *finder, EmberPerfTasks *tasks,
                                         EmberProfileBuilder *builder);
void ember_perf_modules_free(EmberPerfModules *self);

/* Takes in a PERF_RECORD_MMAP, MMAP2 or KSYMBOL, and tells the tasks. FALSE if it is too short. */
gboolean ember_perf_modules_add_record(EmberPerfModules *self,
                                       const struct perf_event_header *header, EmberText body,
                                       gint64 time);

/* The module of an EmberPerfMapping. */
EmberPerfModule *ember_perf_modules_open(EmberPerfModules *self, guint32 number);
