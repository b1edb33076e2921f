/* The command line of the window. */
#pragma once

#include "app/options/ember-arguments.h"
#include "app/sources/ember-source.h"
#include "model/session/ember-view-state.h"

typedef struct {
  EmberArguments parsed; /* its operands are the files */
  EmberSourceOptions loading;
  EmberViewState state;
  gboolean has_state; /* an option says what to show, beyond baseline, look and notes */
  gboolean merge;
  gboolean new_window;
} EmberWindowArguments;

/* Borrows `argv`. */
gboolean ember_window_arguments_parse(EmberWindowArguments *self, char **argv, GError **error);
/* Makes the look that was asked for that of this run, and takes the user's order if none was. */
void ember_window_arguments_meet_settings(EmberWindowArguments *self);
void ember_window_arguments_clear(EmberWindowArguments *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberWindowArguments, ember_window_arguments_clear)
