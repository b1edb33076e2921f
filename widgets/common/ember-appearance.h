/* The look that every drawing widget follows: the user's choices, and the desktop's dark style,
 * high contrast and font.
 *
 * Properties: "icicle", "classic", "color-scheme" (see ember_color_scheme_to_string()),
 * "diff-by-self", "color-blind", and "font-size" (an int, in pixels). The signal "changed" follows
 * any change. */
#pragma once

#include "model/session/ember-style.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_APPEARANCE (ember_appearance_get_type())
G_DECLARE_FINAL_TYPE(EmberAppearance, ember_appearance, EMBER, APPEARANCE, GObject)

/* Borrowed. Needs libadwaita to be initialised. */
EmberAppearance *ember_appearance_get_default(void);

/* Holds until "changed". `raw_names` is never set here: each EmberAnalysis has its own. */
const EmberStyle *ember_appearance_get_style(EmberAppearance *self);
