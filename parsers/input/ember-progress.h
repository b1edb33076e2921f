/* The loader's side of EmberProgress. Each function accepts NULL for `self`. */
#pragma once

#include "parsers/ember-loader.h"

/* Starts again from nothing, for a load of `n_files`. */
void ember_progress_start(EmberProgress *self, guint n_files);
/* `bytes` more were read, which are `share` of one file, or 0 if its size is unknown.
 * A negative share takes back what was reported. */
void ember_progress_advance(EmberProgress *self, guint64 bytes, double share);
