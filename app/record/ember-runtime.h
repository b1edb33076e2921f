/* Telling what a command or a process runs on. */
#pragma once

#include "app/record/ember-process.h"

typedef enum {
  EMBER_RUNTIME_NATIVE, /* or not known */
  EMBER_RUNTIME_JAVA,
  EMBER_RUNTIME_PYTHON,
  EMBER_RUNTIME_NODE,
} EmberRuntime;

/* Looks through wrappers, links and scripts, and runs nothing. `folder` is where the command would
 * run, or NULL for the current one. */
EmberRuntime ember_runtime_of_command(const char *const *command, const char *folder);
EmberRuntime ember_runtime_of_process(const EmberProcess *process);

/* The absolute path of the executable that `word` starts in `folder`, or NULL. */
char *ember_find_program(const char *word, const char *folder);
