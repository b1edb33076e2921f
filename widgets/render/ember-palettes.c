/* The colour that each scheme gives a function, before it is adapted to the theme. */
#include "widgets/render/ember-palettes.h"

#define XXH_INLINE_ALL
#include <string.h>
#include <xxhash.h>

/* Only so much of a name is looked at, so that a huge one costs no more than any other. */
#define MAX_NAME_BYTES 256

/* Neighbours of one family are told apart by their place between its two ends. */
typedef struct {
  EmberColor from;
  EmberColor to;
} Range;

#define RANGE(from, to)                                                                            \
  {                                                                                                \
    EMBER_RGB(from), EMBER_RGB(to)                                                                 \
  }

/* The hues are those that readers of mixed-mode flame graphs already know. */
static const Range kind_ranges[EMBER_N_KINDS] = {
    [EMBER_KIND_UNKNOWN] = RANGE(0xe0b49a, 0xeecfb8),
    [EMBER_KIND_NATIVE] = RANGE(0xf4877c, 0xfbb09c),
    [EMBER_KIND_CPP] = RANGE(0xe9cf55, 0xf4e48e),
    [EMBER_KIND_JAVA] = RANGE(0x6fcb80, 0xa2e09c),
    [EMBER_KIND_JIT] = RANGE(0x62c88c, 0x94dfa8),
    [EMBER_KIND_C1] = RANGE(0xb5d762, 0xcde68c),
    [EMBER_KIND_INTERPRETED] = RANGE(0xbfe8c0, 0xd5f0cf),
    [EMBER_KIND_INLINED] = RANGE(0x62cbd0, 0x98e0dc),
    [EMBER_KIND_KERNEL] = RANGE(0xf89f3c, 0xfcbd6a),
    [EMBER_KIND_WAKER] = RANGE(0xb3a2ee, 0xcbbff5),
    [EMBER_KIND_SCRIPT] = RANGE(0x7db3f2, 0xa9d0f8),
    [EMBER_KIND_GROUP] = RANGE(0xc9c7cd, 0xd9d7dc),
};

/* These differ along blue and yellow or in lightness, never along red and green alone. */
static const Range safe_kind_ranges[EMBER_N_KINDS] = {
    [EMBER_KIND_UNKNOWN] = RANGE(0xcdb99a, 0xd8c6aa),
    [EMBER_KIND_NATIVE] = RANGE(0xf0ad4a, 0xf5bc66),
    [EMBER_KIND_CPP] = RANGE(0xf6ec7c, 0xf9f198),
    [EMBER_KIND_JAVA] = RANGE(0x5fb0ee, 0x78bdf2),
    [EMBER_KIND_JIT] = RANGE(0x5fb0ee, 0x78bdf2),
    [EMBER_KIND_C1] = RANGE(0x6aab9c, 0x7cb8aa),
    [EMBER_KIND_INTERPRETED] = RANGE(0x5a62c4, 0x646ccc),
    [EMBER_KIND_INLINED] = RANGE(0xb4e0fa, 0xc4e8fc),
    [EMBER_KIND_KERNEL] = RANGE(0xb04a08, 0xbc5410),
    [EMBER_KIND_WAKER] = RANGE(0x7c4468, 0x884e74),
    [EMBER_KIND_SCRIPT] = RANGE(0x1c5c9c, 0x2468a8),
    [EMBER_KIND_GROUP] = RANGE(0xd2d2d2, 0xdcdcdc),
};

static const Range family_ranges[] = {
    RANGE(0xf4877c, 0xfbbcb2), RANGE(0xf89f4c, 0xfcc994), RANGE(0xe6c440, 0xf4e294),
    RANGE(0xaccf52, 0xd2e69a), RANGE(0x68c878, 0xabe2ae), RANGE(0x4cc7ac, 0x9ce2d0),
    RANGE(0x55c2e0, 0xa3dff0), RANGE(0x74aaf4, 0xb0d0fa), RANGE(0x9d9af2, 0xc7c5f8),
    RANGE(0xc494e6, 0xdfc2f2), RANGE(0xee8cbc, 0xf7bfda), RANGE(0xc7a17c, 0xe0c8b0),
};

static const Range safe_family_ranges[] = {
    RANGE(0xe69f28, 0xf5cd88), RANGE(0x56b0ea, 0xb4dcf6), RANGE(0x3cae90, 0x9cd6c6),
    RANGE(0xeadc48, 0xf8f2a8), RANGE(0x1c5c9c, 0x5a62c4), RANGE(0x9c4408, 0xe07a3a),
    RANGE(0xcc84b0, 0xe6c2d8),
};

/* Own code, in the order of its families' size: neighbours in this list are far apart. */
static const Range own_ranges[] = {
    RANGE(0xff9a3d, 0xffb261), RANGE(0x5aaefa, 0x7fc1fc), RANGE(0x5ccb7c, 0x83d995),
    RANGE(0xfa7f9e, 0xfc9db5), RANGE(0xf2ce30, 0xf6dc60), RANGE(0xb59af7, 0xc6b1fa),
    RANGE(0x35cbc8, 0x69dad6),
};

static const Range safe_own_ranges[] = {
    RANGE(0xe69f00, 0xedb030), RANGE(0x56b4e9, 0x70c0ee), RANGE(0xf0e442, 0xf4ea66),
    RANGE(0x14649e, 0x1c70ae), RANGE(0xb04a08, 0xbc5410), RANGE(0x1fae88, 0x3cba98),
    RANGE(0xcc79a7, 0xd48cb4),
};
G_STATIC_ASSERT(G_N_ELEMENTS(own_ranges) == G_N_ELEMENTS(safe_own_ranges));

/* The plain palettes of flamegraph.pl. */
static const Range plain_ranges[EMBER_N_COLOR_SCHEMES] = {
    [EMBER_COLORS_MEM] = RANGE(0x14c828, 0x14e6d2),
    [EMBER_COLORS_IO] = RANGE(0x7878d2, 0xa0a0f5),
    [EMBER_COLORS_RED] = RANGE(0xe65a5a, 0xff8c8c),
    [EMBER_COLORS_GREEN] = RANGE(0x3cc83c, 0x78f578),
    [EMBER_COLORS_BLUE] = RANGE(0x7474e6, 0x9c9cff),
    [EMBER_COLORS_AQUA] = RANGE(0x37aaaa, 0x73dcdc),
    [EMBER_COLORS_YELLOW] = RANGE(0xb9b937, 0xe6e64b),
    [EMBER_COLORS_PURPLE] = RANGE(0xc85ac8, 0xfa8cfa),
    [EMBER_COLORS_ORANGE] = RANGE(0xd26e00, 0xffa014),
};

static guint8
mix_channel(guint8 from, guint8 to, int weight)
{
  return (guint8)((from * (256 - weight) + to * weight + 128) >> 8);
}

EmberColor
ember_color_mix(EmberColor from, EmberColor to, double share)
{
  int weight = (int)(CLAMP(share, 0, 1) * 256);

  return (EmberColor){mix_channel(from.red, to.red, weight),
                      mix_channel(from.green, to.green, weight),
                      mix_channel(from.blue, to.blue, weight)};
}

static EmberColor
pick_within(const Range *range, double shade)
{
  return ember_color_mix(range->from, range->to, shade);
}

static guint64
hash_name(const char *name, guint32 seed)
{
  return XXH3_64bits_withSeed(name, strnlen(name, MAX_NAME_BYTES), seed);
}

/* Each of the first letters weighs less than the one before, so similar names come out close. */
static double
shade_by_prefix(const char *name)
{
  const char *module_end = memchr(name, '`', strnlen(name, MAX_NAME_BYTES));
  const guchar *letters = (const guchar *)(module_end ? module_end + 1 : name);
  double shade = 0;
  double weight = 0.6;

  for (int i = 0; i < 4 && letters[i]; i++) {
    shade += weight * (letters[i] * 7 % 16) / 15;
    weight *= 0.4;
  }
  return shade;
}

static double
shade_name(const EmberStyle *style, const char *name)
{
  if (style->shade == EMBER_SHADE_PREFIX)
    return shade_by_prefix(name);
  return (double)(hash_name(name, style->shade == EMBER_SHADE_RANDOM ? style->seed : 0) & 0xffff) /
         0xffff;
}

EmberColor
ember_palette_pick_kind(const EmberStyle *style, EmberKind kind, double shade)
{
  return pick_within(&(style->color_blind ? safe_kind_ranges : kind_ranges)[kind], shade);
}

/* A module or a package: one of a few hues, in one of three tones. */
static EmberColor
pick_family(const EmberStyle *style, const char *name)
{
  guint64 hash = hash_name(name, 0);
  double tone = (double)((hash >> 32) % 3) / 2;

  if (style->color_blind)
    return pick_within(&safe_family_ranges[hash % G_N_ELEMENTS(safe_family_ranges)], tone);
  return pick_within(&family_ranges[hash % G_N_ELEMENTS(family_ranges)], tone);
}

EmberColor
ember_palette_pick_own(const EmberStyle *style, guint rank, const char *family, const char *member)
{
  const Range *ranges = style->color_blind ? safe_own_ranges : own_ranges;
  double shade = member ? (double)(hash_name(member, 1) & 0xff) / 0xff : 0.4;
  guint64 hash = hash_name(family, 0);

  if (rank < G_N_ELEMENTS(own_ranges))
    return pick_within(&ranges[rank], shade);
  /* Other tones than the legend's. */
  return pick_within(style->color_blind
                         ? &safe_family_ranges[hash % G_N_ELEMENTS(safe_family_ranges)]
                         : &family_ranges[hash % G_N_ELEMENTS(family_ranges)],
                     0.2 + shade * 0.3);
}

static EmberColor
pick_warm(double shade)
{
  static const Range lower = RANGE(0xee5f43, 0xf79a38);
  static const Range upper = RANGE(0xf79a38, 0xf5d74e);

  return shade < 0.5 ? pick_within(&lower, shade * 2) : pick_within(&upper, shade * 2 - 1);
}

static gboolean
name_has(const char *name, const char *part)
{
  return g_strstr_len(name, (gssize)strnlen(name, MAX_NAME_BYTES), part) != NULL;
}

/* The kind that a language's palette sees in a frame: green for the language itself, aqua for what
 * is inlined or built in, yellow for C++, orange for the kernel and red for the rest. */
static EmberKind
classify(EmberColorScheme scheme, const char *name, EmberKind kind)
{
  gboolean is_java = kind == EMBER_KIND_JAVA || kind == EMBER_KIND_JIT || kind == EMBER_KIND_C1 ||
                     kind == EMBER_KIND_INTERPRETED;

  if (kind == EMBER_KIND_KERNEL)
    return kind;
  if (scheme == EMBER_COLORS_JAVA && (is_java || kind == EMBER_KIND_INLINED))
    return is_java ? EMBER_KIND_JAVA : kind;
  if (scheme == EMBER_COLORS_JS && kind == EMBER_KIND_JIT)
    return name_has(name, "/") ? EMBER_KIND_JAVA : EMBER_KIND_INLINED;
  if (kind == EMBER_KIND_CPP || name_has(name, "::"))
    return EMBER_KIND_CPP;
  if (scheme == EMBER_COLORS_PERL && (name_has(name, "Perl") || name_has(name, ".pl")))
    return EMBER_KIND_JAVA;
  if (scheme == EMBER_COLORS_JS && (kind == EMBER_KIND_SCRIPT || name_has(name, ".js")))
    return EMBER_KIND_JAVA;
  if (scheme == EMBER_COLORS_JS && name_has(name, ":"))
    return EMBER_KIND_INLINED;
  return EMBER_KIND_NATIVE;
}

static EmberColor
pick_for_language(const EmberStyle *style, const char *name, EmberKind kind, double shade)
{
  static const EmberColorScheme hues[EMBER_N_KINDS] = {
      [EMBER_KIND_JAVA] = EMBER_COLORS_GREEN, [EMBER_KIND_INLINED] = EMBER_COLORS_AQUA,
      [EMBER_KIND_CPP] = EMBER_COLORS_YELLOW, [EMBER_KIND_KERNEL] = EMBER_COLORS_ORANGE,
      [EMBER_KIND_NATIVE] = EMBER_COLORS_RED,
  };
  EmberKind seen = classify(style->colors, name, kind);

  if (style->color_blind)
    return ember_palette_pick_kind(style, seen, shade);
  return pick_within(&plain_ranges[hues[seen]], shade);
}

static EmberColor
pick_classic(const EmberStyle *style, const char *name, EmberKind kind)
{
  double shade = shade_name(style, name);

  /* Off-CPU graphs part a waker's stack from the sleeper's with these. */
  if (strcmp(name, "-") == 0 || strcmp(name, "--") == 0)
    return ember_palette_pick_kind(style, EMBER_KIND_GROUP, 0);

  switch (style->colors) {
  case EMBER_COLORS_HOT:
    return pick_warm(shade);
  case EMBER_COLORS_JAVA:
  case EMBER_COLORS_JS:
  case EMBER_COLORS_PERL:
    return pick_for_language(style, name, kind, shade);
  case EMBER_COLORS_WAKEUP:
    return pick_within(&plain_ranges[EMBER_COLORS_AQUA], shade);
  case EMBER_COLORS_CHAIN:
    return pick_within(
        &plain_ranges[kind == EMBER_KIND_WAKER ? EMBER_COLORS_AQUA : EMBER_COLORS_BLUE], shade);
  default:
    return pick_within(&plain_ranges[style->colors], shade);
  }
}

EmberFunctionId
ember_palette_get_family(const EmberStyle *style, const EmberFunction *function)
{
  if (style->colors == EMBER_COLORS_MODULE)
    return function->module_row;
  return style->colors == EMBER_COLORS_PACKAGE ? function->package_row : EMBER_NONE;
}

EmberColor
ember_palette_pick(const EmberStyle *style, const EmberProfile *profile,
                   const EmberFunction *function, EmberKind kind)
{
  EmberFunctionId family = ember_palette_get_family(style, function);

  if (family != EMBER_NONE)
    return pick_family(style, profile->functions[family].name);
  if (style->colors < EMBER_COLORS_HOT)
    return ember_palette_pick_kind(style, kind, shade_name(style, function->name));
  return pick_classic(style, function->name, kind);
}
