/* How a graph looks: a plain value, shared by the window and the exports. */
#pragma once

#include <glib.h>

/* Channels from 0 to 255. */
typedef struct {
  guint8 red;
  guint8 green;
  guint8 blue;
} EmberColor;

/* What a frame's colour tells. A comparison is always coloured by change. */
typedef enum {
  EMBER_COLORS_KIND,
  EMBER_COLORS_MODULE,
  EMBER_COLORS_PACKAGE,
  EMBER_COLORS_OWN,  /* own code by family, and the rest muted */
  EMBER_COLORS_AUTO, /* that, in a compact graph and unless kinds tell more; otherwise by kind */
  /* The palettes of flamegraph.pl. The first is the classic warm one. */
  EMBER_COLORS_HOT,
  EMBER_COLORS_MEM,
  EMBER_COLORS_IO,
  EMBER_COLORS_WAKEUP,
  EMBER_COLORS_CHAIN,
  EMBER_COLORS_JAVA,
  EMBER_COLORS_JS,
  EMBER_COLORS_PERL,
  EMBER_COLORS_RED,
  EMBER_COLORS_GREEN,
  EMBER_COLORS_BLUE,
  EMBER_COLORS_AQUA,
  EMBER_COLORS_YELLOW,
  EMBER_COLORS_PURPLE,
  EMBER_COLORS_ORANGE,
  EMBER_N_COLOR_SCHEMES,
} EmberColorScheme;

/* How a name picks its shade within a palette of flamegraph.pl. */
typedef enum {
  EMBER_SHADE_NAME,   /* by the whole name */
  EMBER_SHADE_PREFIX, /* by its first letters, so that similar names look alike: --hash */
  EMBER_SHADE_RANDOM, /* by the name and `seed`: --random */
} EmberShade;

/* Borrows its pointers. */
typedef struct {
  gboolean icicle;  /* the root at the top; otherwise a flame graph, with the root at the bottom */
  gboolean compact; /* with folds, common callees, brief names and shares; otherwise classic */
  EmberColorScheme colors;
  gboolean dark;
  gboolean high_contrast;
  gboolean color_blind;
  gboolean raw_names;

  const char *font_family;
  double font_size; /* in pixels, as are the next two */
  double row_height;
  double min_width; /* narrower frames are not drawn singly; 0 keeps every frame */

  gboolean diff_by_self; /* colour a comparison by the change in self, not in total */
  gboolean colors_noise; /* and by every change, real or not, as flamegraph.pl does */
  gboolean negate;       /* swap its two hues */

  EmberShade shade;
  guint32 seed;
  GHashTable *fixed_colors; /* name → EmberColor *, overriding the scheme; nullable */
} EmberStyle;

/* In a compact graph, narrower frames would be stripes. */
#define EMBER_COMPACT_MIN_WIDTH 3

/* A classic light flame graph, coloured by kind. */
EmberStyle ember_style_default(void);
/* Sets the font size and a row height that suits it. */
void ember_style_set_font_size(EmberStyle *self, double pixels);

/* "kind", "module", "package", "own", "auto", then flamegraph.pl's names: "hot", "mem"… */
const char *ember_color_scheme_to_string(EmberColorScheme scheme);
/* Also takes "classic" for "hot". FALSE if `name` is none of them. */
gboolean ember_color_scheme_from_string(const char *name, EmberColorScheme *scheme);
