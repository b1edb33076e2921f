/* The options that say what picture or data to write, shared by export and diff. */
#pragma once

#include "app/cli/ember-command.h"

/* The command must be described. */
void ember_command_add_export_options(EmberCommand *self);
/* After parsing and before loading: settles the defaults and refuses what cannot work. The first
 * `n_before` files are the baseline. */
gboolean ember_command_settle_export(EmberCommand *self, guint n_before, GError **error);
/* Whether the export goes to standard output. */
gboolean ember_command_prints_export(const EmberCommand *self);
gboolean ember_command_export(EmberCommand *self, EmberCallTree *tree, GError **error);
/* As ember_command_take_saved_view(), and fits the output to that view. */
char *ember_command_take_saved_export(EmberCommand *self, const EmberProfile *profile,
                                      guint groups);
