/* Adapts the palettes to the theme and to emphasis, and finds ink that can be read on them. */
#include "widgets/render/ember-colors.h"

#include "model/tree/ember-changes.h"
#include "widgets/render/ember-families.h"

#include <math.h>

#define LEAST_CONTRAST 4.5
#define HIGH_CONTRAST 7.0

static const EmberColor black = EMBER_RGB(0x000000);
static const EmberColor white = EMBER_RGB(0xffffff);

const EmberTheme *
ember_style_get_theme(const EmberStyle *style)
{
  static const EmberTheme themes[] = {
      {EMBER_RGB(0xffffff), EMBER_RGB(0x241f31), EMBER_RGB(0x67646e), EMBER_RGB(0xdddbde),
       EMBER_RGB(0xf5f4f5)},
      {EMBER_RGB(0x1e1e1e), EMBER_RGB(0xffffff), EMBER_RGB(0xaaa8ae), EMBER_RGB(0x4a494d),
       EMBER_RGB(0x2a2a2b)},
      {EMBER_RGB(0xffffff), EMBER_RGB(0x000000), EMBER_RGB(0x303030), EMBER_RGB(0x949494),
       EMBER_RGB(0xf0f0f0)},
      {EMBER_RGB(0x1e1e1e), EMBER_RGB(0xffffff), EMBER_RGB(0xe0e0e0), EMBER_RGB(0x808080),
       EMBER_RGB(0x2e2e2e)},
  };

  return &themes[(style->dark ? 1 : 0) + (style->high_contrast ? 2 : 0)];
}

static double
get_luminance(EmberColor color)
{
  static double linear[256];
  static gsize is_ready;

  if (g_once_init_enter(&is_ready)) {
    for (int i = 0; i < 256; i++)
      linear[i] = i <= 10 ? i / 255.0 / 12.92 : pow((i / 255.0 + 0.055) / 1.055, 2.4);
    g_once_init_leave(&is_ready, 1);
  }
  return 0.2126 * linear[color.red] + 0.7152 * linear[color.green] + 0.0722 * linear[color.blue];
}

double
ember_color_get_contrast(EmberColor a, EmberColor b)
{
  double ratio = (get_luminance(a) + 0.05) / (get_luminance(b) + 0.05);

  return ratio < 1 ? 1 / ratio : ratio;
}

/* One of the two reaches 4.58:1 on any colour. */
static EmberColor
get_strongest_ink(EmberColor fill)
{
  return ember_color_get_contrast(fill, black) >= ember_color_get_contrast(fill, white) ? black
                                                                                        : white;
}

EmberColor
ember_color_get_ink(EmberColor fill)
{
  EmberColor strongest = get_strongest_ink(fill);
  EmberColor tinted = ember_color_mix(fill, strongest, 0.88);

  return ember_color_get_contrast(fill, tinted) >= HIGH_CONTRAST ? tinted : strongest;
}

EmberColor
ember_color_get_faint_ink(EmberColor fill)
{
  EmberColor strongest = get_strongest_ink(fill);

  for (int percent = 62; percent < 100; percent += 4) {
    EmberColor faint = ember_color_mix(fill, strongest, percent / 100.0);

    if (ember_color_get_contrast(fill, faint) >= LEAST_CONTRAST)
      return faint;
  }
  return strongest;
}

/* Moves `fill` away from its ink until the two are far enough apart for high contrast. */
static EmberColor
heighten(const EmberStyle *style, EmberColor fill)
{
  EmberColor ink;

  if (!style->high_contrast)
    return fill;
  ink = get_strongest_ink(fill);
  while (ember_color_get_contrast(fill, ink) < HIGH_CONTRAST)
    fill = ember_color_mix(fill, ink.red ? black : white, 0.1);
  return fill;
}

/* Takes more from weak channels than from strong ones, so that a colour darkens without greying. */
static guint8
deepen(guint8 channel)
{
  return (guint8)(channel * (170 + channel / 4) / 256);
}

/* Colours made for white would glare on a dark background. */
static EmberColor
adapt(const EmberStyle *style, EmberColor color)
{
  if (!style->dark || style->high_contrast)
    return heighten(style, color);
  return (EmberColor){deepen(color.red), deepen(color.green), deepen(color.blue)};
}

/* Grey that is quiet on white is the brightest thing on a dark background. */
static EmberColor
get_dark_neutral(void)
{
  return (EmberColor)EMBER_RGB(0x56555b);
}

EmberColor
ember_color_of_kind(const EmberStyle *style, EmberKind kind)
{
  if (kind == EMBER_KIND_GROUP && style->dark)
    return get_dark_neutral();
  return adapt(style, ember_palette_pick_kind(style, kind, 0.4));
}

/* Whether it falls under "(no module)" or "(no package)". */
static gboolean
lacks_family(const EmberStyle *style, const EmberProfile *profile, const EmberFunction *function)
{
  EmberFunctionId family = ember_palette_get_family(style, function);

  return family != EMBER_NONE && g_str_has_prefix(profile->functions[family].name, "(no ");
}

EmberColor
ember_color_of_origin(const EmberStyle *style, EmberOrigin origin, gboolean is_kernel)
{
  static const EmberColor library[] = {EMBER_RGB(0xe9dfc9), EMBER_RGB(0x57503f)};
  static const EmberColor runtime[] = {EMBER_RGB(0xd3dce8), EMBER_RGB(0x3d4859)};
  static const EmberColor kernel[] = {EMBER_RGB(0xe6cfd0), EMBER_RGB(0x5a4346)};
  static const EmberColor safe_kernel[] = {EMBER_RGB(0xbdb8b4), EMBER_RGB(0x33302e)};
  const EmberColor *colors = origin == EMBER_ORIGIN_LIBRARY ? library : runtime;

  if (is_kernel)
    colors = style->color_blind ? safe_kernel : kernel;
  return heighten(style, colors[style->dark ? 1 : 0]);
}

EmberColor
ember_color_of_family(const EmberStyle *style, guint rank)
{
  return adapt(style, ember_palette_pick_own(style, rank, "", NULL));
}

static EmberColor
pick_by_owner(const EmberStyle *style, const EmberCallTree *tree, EmberFunctionId id,
              EmberKind kind)
{
  const EmberFunction *function = &tree->profile->functions[id];
  const EmberFamilies *families = ember_families_obtain(tree);
  EmberOrigin origin = ember_call_tree_get_origins(tree)[id];
  guint rank = 0;

  if (origin == EMBER_ORIGIN_NONE)
    return ember_color_of_kind(style, EMBER_KIND_GROUP);
  if (origin != EMBER_ORIGIN_OWN)
    return ember_color_of_origin(style, origin, kind == EMBER_KIND_KERNEL);

  g_autofree char *family = ember_families_dup_name(families, tree->profile, function);
  while (rank < families->n_ranked && !g_str_equal(families->ranked[rank], family))
    rank++;
  return adapt(style, ember_palette_pick_own(style, rank < families->n_ranked ? rank : G_MAXUINT,
                                             family, function->name));
}

EmberColorScheme
ember_style_get_scheme(const EmberStyle *style, const EmberCallTree *tree)
{
  if (style->colors != EMBER_COLORS_AUTO)
    return style->colors;
  return style->compact && !ember_families_obtain(tree)->prefers_kinds ? EMBER_COLORS_OWN
                                                                       : EMBER_COLORS_KIND;
}

EmberColor
ember_color_of_function(const EmberStyle *style, const EmberCallTree *tree,
                        EmberFunctionId function, EmberKind kind)
{
  const EmberProfile *profile = tree->profile;
  const EmberFunction *details = &profile->functions[function];
  const EmberColor *fixed =
      style->fixed_colors ? g_hash_table_lookup(style->fixed_colors, details->name) : NULL;

  if (fixed)
    return *fixed;
  if (kind == EMBER_KIND_UNKNOWN)
    kind = details->kind;
  if ((kind == EMBER_KIND_GROUP && style->colors < EMBER_COLORS_HOT) ||
      lacks_family(style, profile, details))
    return ember_color_of_kind(style, EMBER_KIND_GROUP);
  if (ember_style_get_scheme(style, tree) == EMBER_COLORS_OWN)
    return pick_by_owner(style, tree, function, kind);
  return adapt(style, ember_palette_pick(style, profile, details, kind));
}

EmberColor
ember_color_recall(EmberKeptColor *kept, const EmberStyle *style, const EmberCallTree *tree,
                   EmberFunctionId function, EmberKind kind)
{
  if (kept[function].kind_plus_one != kind + 1)
    kept[function] =
        (EmberKeptColor){ember_color_of_function(style, tree, function, kind), kind + 1};
  return kept[function].color;
}

EmberColor
ember_color_of_change(const EmberStyle *style, double strength)
{
  static const EmberColor same[] = {EMBER_RGB(0xe9e8ea), EMBER_RGB(0x434247)};
  static const EmberColor less[] = {EMBER_RGB(0x4d94f0), EMBER_RGB(0x2b6fd6)};
  static const EmberColor more[] = {EMBER_RGB(0xf4584f), EMBER_RGB(0xd1342f)};
  static const EmberColor safe_more[] = {EMBER_RGB(0xf08c14), EMBER_RGB(0xb85c00)};
  int theme = style->dark ? 1 : 0;
  const EmberColor *end = less;

  if ((strength > 0) != !!style->negate)
    end = style->color_blind ? safe_more : more;
  return heighten(style, ember_color_mix(same[theme], end[theme], fabs(strength)));
}

/* The change as a part of the frame, whose width already tells how much that is. The root lifts
 * modest changes into sight. What chance could explain has no colour. */
static double
get_change_strength(const EmberStyle *style, const EmberCallTree *tree, const EmberBranch *branch)
{
  EmberChange change = ember_change_of_branch(tree, branch);
  const EmberDifference *difference = style->diff_by_self ? &change.self : &change.total;
  double amount = difference->amount;
  double size =
      MAX(fabs((double)branch->total / tree->baseline_scale), fabs((double)branch->baseline_total));

  if (amount == 0 || (difference->verdict == EMBER_SAME && !style->colors_noise))
    return 0;
  return copysign(sqrt(fabs(amount) / MAX(size, fabs(amount))), amount);
}

EmberColor
ember_color_of_branch(const EmberStyle *style, EmberViewTree *view_tree, const EmberBranch *branch)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);

  if (tree->baseline)
    return ember_color_of_change(style, get_change_strength(style, tree, branch));
  return ember_color_of_function(style, tree, branch->function, branch->kind);
}

EmberColor
ember_color_emphasize(const EmberStyle *style, EmberColor fill, EmberEmphasis emphasis)
{
  static const EmberColor hit[] = {EMBER_RGB(0xa838c4), EMBER_RGB(0xe28df5)};

  switch (emphasis) {
  case EMBER_EMPHASIS_HIT:
    return heighten(style, hit[style->dark ? 1 : 0]);
  case EMBER_EMPHASIS_DIMMED:
    return heighten(style, ember_color_mix(fill, ember_style_get_theme(style)->background,
                                           style->dark ? 0.74 : 0.64));
  default:
    return fill;
  }
}

EmberColor
ember_color_of_range(const EmberStyle *style)
{
  return style->dark ? (EmberColor){120, 174, 237} : (EmberColor){28, 113, 216};
}

EmberColor
ember_color_of_baseline(const EmberStyle *style)
{
  return style->dark ? (EmberColor){143, 240, 164} : (EmberColor){27, 133, 83};
}

EmberColor
ember_color_of_hits(const EmberStyle *style)
{
  return ember_color_emphasize(style, ember_style_get_theme(style)->muted, EMBER_EMPHASIS_HIT);
}

EmberColor
ember_color_of_rule(const EmberStyle *style)
{
  const EmberTheme *theme = ember_style_get_theme(style);
  return ember_color_mix(theme->background, theme->text, style->high_contrast ? 0.5 : 0.14);
}
