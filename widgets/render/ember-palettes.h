/* The colour that each scheme gives a function, before it is adapted to the theme. */
#pragma once

#include "model/profile/ember-profile.h"
#include "model/session/ember-style.h"

#define EMBER_RGB(hex)                                                                             \
  {                                                                                                \
    ((hex) >> 16) & 0xff, ((hex) >> 8) & 0xff, (hex)&0xff                                          \
  }

/* `share` of the way from `from` to `to`. */
EmberColor ember_color_mix(EmberColor from, EmberColor to, double share);

/* The row of its module or package, whichever the scheme goes by; else EMBER_NONE. */
EmberFunctionId ember_palette_get_family(const EmberStyle *style, const EmberFunction *function);
/* `shade` runs from 0 to 1. */
EmberColor ember_palette_pick_kind(const EmberStyle *style, EmberKind kind, double shade);
/* For a family of own code. `rank` is G_MAXUINT for all but the largest; `member` (nullable) names
 * the function, which picks the shade. */
EmberColor ember_palette_pick_own(const EmberStyle *style, guint rank, const char *family,
                                  const char *member);
EmberColor ember_palette_pick(const EmberStyle *style, const EmberProfile *profile,
                              const EmberFunction *function, EmberKind kind);
