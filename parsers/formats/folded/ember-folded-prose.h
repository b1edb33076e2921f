/* Other text that ends in a number, and so has the shape of a stack of one frame. These judge the
 * text before the number. */
#pragma once

#include "model/base/ember-text.h"

/* "Recorded 3 March", "Samples taken:", "Sampling at a rate of" or "$ head -n". The names of
 * functions and threads are not, though they may hold spaces. */
gboolean ember_folded_is_prose(EmberText text);

/* "Total", "sum" and the like, which only the number can tell from a function. */
gboolean ember_folded_names_sum(EmberText text);
