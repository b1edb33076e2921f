/* The command line of the window. */
#pragma once

#include "app/options/ember-load-arguments.h"

typedef struct {
  EmberLoadArguments load;
  GStrv files; /* NULL if there are none */
  char *baseline;
  gboolean merge;
  gboolean new_window;
} EmberWindowArguments;

gboolean ember_window_arguments_parse(EmberWindowArguments *self, char **argv, GError **error);
void ember_window_arguments_clear(EmberWindowArguments *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberWindowArguments, ember_window_arguments_clear)
