/* How the commands take the view of a .ember file, and write one. */
#pragma once

#include "app/cli/ember-command.h"
#include "app/export/ember-sink.h"

/* If `profile` is a .ember file's, takes its notes, and those fields of its view in `groups` that
 * the options leave to it. EMBER_STATE_BASELINE says that its baseline will be used. Returns the
 * sentence that says so, or NULL. */
char *ember_command_take_saved_view(EmberCommand *self, const EmberProfile *profile, guint groups);
/* Prints such a sentence (nullable) above a table or, if `sink` is NULL, on standard error. */
void ember_say_saved(const char *remark, EmberSink *sink);
/* Whether `profile` was saved with a view that chooses, reshapes or compares its samples. */
gboolean ember_command_finds_saved_query(const EmberCommand *self, const EmberProfile *profile);

/* The baseline that `profile` was saved with, unless the query has its own; else NULL. */
EmberProfile *ember_command_get_saved_baseline(const EmberCommand *self,
                                               const EmberProfile *profile);
/* Whether `profile` was saved as a comparison of two of its own parts, such as two ranges. */
gboolean ember_command_finds_saved_parts(const EmberCommand *self, const EmberProfile *profile);
/* Joins the two under the query's metric and grouping. `metric` (nullable) is that of `before`. */
EmberProfile *ember_command_compare(EmberCommand *self, EmberProfile *before, EmberProfile *after,
                                    const char *metric, GError **error);

/* Writes `profile`, or the two that ember_command_compare() joined into it, with the view. */
gboolean ember_command_save(EmberCommand *self, EmberProfile *profile, GFile *output,
                            GError **error);
