/* The colours of frames and of what surrounds them. They are the same from run to run. */
#pragma once

#include "model/symbols/ember-origin.h"
#include "model/tree/ember-view-tree.h"
#include "widgets/render/ember-palettes.h"

#include <cairo.h>

typedef enum {
  EMBER_EMPHASIS_NORMAL,
  EMBER_EMPHASIS_DIMMED, /* an ancestor of the zoom, or no hit of the search */
  EMBER_EMPHASIS_HIT,
} EmberEmphasis;

typedef struct {
  EmberColor background;
  EmberColor text;
  EmberColor faint_text;
  EmberColor muted; /* frames too narrow to draw singly */
  EmberColor track; /* behind the bars of a list of frames */
} EmberTheme;

const EmberTheme *ember_style_get_theme(const EmberStyle *style);

/* The colour of a kind in the legend of EMBER_COLORS_KIND. */
EmberColor ember_color_of_kind(const EmberStyle *style, EmberKind kind);
/* The same for code that is not the user's, under EMBER_COLORS_OWN. */
EmberColor ember_color_of_origin(const EmberStyle *style, EmberOrigin origin, gboolean is_kernel);
/* And for a family of own code: see EmberFamilies.ranked. */
EmberColor ember_color_of_family(const EmberStyle *style, guint rank);
/* The style's scheme, with EMBER_COLORS_AUTO decided. */
EmberColorScheme ember_style_get_scheme(const EmberStyle *style, const EmberCallTree *tree);
/* Under the style's scheme. `kind` is the frame's own, or EMBER_KIND_UNKNOWN for the function's. */
EmberColor ember_color_of_function(const EmberStyle *style, const EmberCallTree *tree,
                                   EmberFunctionId function, EmberKind kind);
/* From -1, the most less, through 0 to 1, the most more. */
EmberColor ember_color_of_change(const EmberStyle *style, double strength);
/* The same as ember_color_of_function(), or by change if the view tree is of a comparison. */
EmberColor ember_color_of_branch(const EmberStyle *style, EmberViewTree *view_tree,
                                 const EmberBranch *branch);

/* An entry per function, zero at first, spares hashing a name for each of its boxes. It holds for
 * one style and one tree. */
typedef struct {
  EmberColor color;
  guint8 kind_plus_one;
} EmberKeptColor;

/* ember_color_of_function(), by way of such an array. */
EmberColor ember_color_recall(EmberKeptColor *kept, const EmberStyle *style,
                              const EmberCallTree *tree, EmberFunctionId function, EmberKind kind);

EmberColor ember_color_emphasize(const EmberStyle *style, EmberColor fill, EmberEmphasis emphasis);
/* Of the query's range, its baseline range, search hits and rules. */
EmberColor ember_color_of_range(const EmberStyle *style);
EmberColor ember_color_of_baseline(const EmberStyle *style);
EmberColor ember_color_of_hits(const EmberStyle *style);
EmberColor ember_color_of_rule(const EmberStyle *style);

/* For a label on `fill`, with a contrast of at least 4.5:1. */
EmberColor ember_color_get_ink(EmberColor fill);
/* The same for a label that should recede. */
EmberColor ember_color_get_faint_ink(EmberColor fill);
/* As WCAG defines it, from 1 to 21. */
double ember_color_get_contrast(EmberColor a, EmberColor b);
