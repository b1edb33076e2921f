/* A function's name as people say it: `Class.method`, however the profiler spelled it. */
#pragma once

#include "model/tree/ember-function-table.h"

/* Replaces the contents of `brief`. It has no package, arguments or generated numbers, and a bare
 * address gains its module: `libc.so.6+0xfc26f`. */
void ember_function_get_brief(const EmberFunction *function, GString *brief);
char *ember_function_dup_brief(const EmberFunction *function);

/* The same for the rows of a list. Those that would read alike end in what tells them apart, as in
 * `Table::iterate · InstanceKlass`, which ember_label_shorten() keeps. */
GStrv ember_profile_dup_briefs(const EmberProfile *profile, const EmberFunctionId *functions,
                               guint n_functions);
/* For a table that shortens full names: the brief name of a bare address, or of a function that has
 * a twin among the heaviest; otherwise NULL. The table's tree keeps it. Main thread only. */
const char *ember_function_table_get_telling_name(const EmberFunctionTable *table,
                                                  EmberFunctionId function);
