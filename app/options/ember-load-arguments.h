/* The options that say how files are read, for the commands and the window. */
#pragma once

#include "parsers/loader/ember-loader.h"

/* Holds nothing to free. `options` points into it, so it must not be moved. */
typedef struct {
  EmberLoadOptions options;
  EmberLimits limits;
} EmberLoadArguments;

void ember_load_arguments_init(EmberLoadArguments *self);
/* --format, --stacks-reversed, --jobs and the limits. Parsing fills in `self`. */
GOptionGroup *ember_load_arguments_new_group(EmberLoadArguments *self);

extern const GOptionEntry ember_load_entries[];
