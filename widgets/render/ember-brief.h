/* A function's name as people say it: `Class.method`, however the profiler spelled it. */
#pragma once

#include "model/profile/ember-profile.h"

/* Replaces the contents of `brief`. It has no package, arguments or generated numbers, and a bare
 * address gains its module: `libc.so.6+0xfc26f`. */
void ember_function_get_brief(const EmberFunction *function, GString *brief);
char *ember_function_dup_brief(const EmberFunction *function);

/* The same for the rows of a list. Those that would read alike end in what tells them apart, as in
 * `Table::iterate · InstanceKlass`, which ember_label_shorten() keeps. */
GStrv ember_profile_dup_briefs(const EmberProfile *profile, const EmberFunctionId *functions,
                               guint n_functions);
