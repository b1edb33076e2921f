/* The commands' entry points. Errors in the G_OPTION_ERROR domain are wrong usage. */
#pragma once

#include "app/cli/ember-command.h"

gboolean ember_run_report(EmberCommand *command, GError **error);
gboolean ember_run_export(EmberCommand *command, GError **error);
gboolean ember_run_diff(EmberCommand *command, GError **error);
gboolean ember_run_collapse(EmberCommand *command, GError **error);
gboolean ember_run_record(EmberCommand *command, GError **error);
gboolean ember_run_thumbnail(EmberCommand *command, GError **error);
