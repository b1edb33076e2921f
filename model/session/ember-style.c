/* The default style, and the names of the colour schemes. */
#include "model/session/ember-style.h"

#include <math.h>

static const char *const scheme_names[EMBER_N_COLOR_SCHEMES] = {
    [EMBER_COLORS_KIND] = "kind",       [EMBER_COLORS_MODULE] = "module",
    [EMBER_COLORS_PACKAGE] = "package", [EMBER_COLORS_HOT] = "hot",
    [EMBER_COLORS_OWN] = "own",         [EMBER_COLORS_AUTO] = "auto",
    [EMBER_COLORS_MEM] = "mem",         [EMBER_COLORS_IO] = "io",
    [EMBER_COLORS_WAKEUP] = "wakeup",   [EMBER_COLORS_CHAIN] = "chain",
    [EMBER_COLORS_JAVA] = "java",       [EMBER_COLORS_JS] = "js",
    [EMBER_COLORS_PERL] = "perl",       [EMBER_COLORS_RED] = "red",
    [EMBER_COLORS_GREEN] = "green",     [EMBER_COLORS_BLUE] = "blue",
    [EMBER_COLORS_AQUA] = "aqua",       [EMBER_COLORS_YELLOW] = "yellow",
    [EMBER_COLORS_PURPLE] = "purple",   [EMBER_COLORS_ORANGE] = "orange",
};

EmberStyle
ember_style_default(void)
{
  EmberStyle style = {.font_family = "Cantarell, Verdana, sans-serif", .min_width = 0.5};

  ember_style_set_font_size(&style, 12);
  return style;
}

void
ember_style_set_font_size(EmberStyle *self, double pixels)
{
  self->font_size = pixels;
  self->row_height = round(pixels * 1.25) + 4;
}

const char *
ember_color_scheme_to_string(EmberColorScheme scheme)
{
  g_return_val_if_fail(scheme < EMBER_N_COLOR_SCHEMES, NULL);
  return scheme_names[scheme];
}

gboolean
ember_color_scheme_from_string(const char *name, EmberColorScheme *scheme)
{
  if (g_strcmp0(name, "classic") == 0)
    name = "hot";
  for (EmberColorScheme candidate = 0; candidate < EMBER_N_COLOR_SCHEMES; candidate++) {
    if (g_strcmp0(name, scheme_names[candidate]) == 0) {
      *scheme = candidate;
      return TRUE;
    }
  }
  return FALSE;
}
