/* The XML that `xctrace export` writes for a table of samples. */
#pragma once

#include "parsers/ember-format.h"

gboolean ember_xctrace_parse(EmberInput *input, EmberProfileBuilder *builder, GError **error);

/* Instruments' names for a thread, "Main Thread  0x1a2b" or "worker (0x1a2c)", and for a process,
 * "app (4200)". These leave their results alone and return FALSE for any other text. */
gboolean ember_xctrace_split_thread(EmberText text, EmberText *name, gint64 *tid);
gboolean ember_xctrace_split_process(EmberText text, EmberText *name, gint64 *pid);
