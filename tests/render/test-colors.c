/* Colours mean what they should, stay put, and can be read on. */
#include "model/symbols/ember-symbol.h"
#include "tests/render/ember-test-view-trees.h"
#include "tests/support/ember-test-profiles.h"
#include "widgets/render/ember-legend.h"

#include <math.h>

static gboolean
is_same(EmberColor a, EmberColor b)
{
  return a.red == b.red && a.green == b.green && a.blue == b.blue;
}

static EmberStyle
get_variant(int variant)
{
  EmberStyle style = ember_style_default();

  style.dark = variant & 1;
  style.high_contrast = variant & 2;
  style.color_blind = variant & 4;
  return style;
}

static void
test_contrast_formula(void)
{
  EmberColor white = {255, 255, 255};

  g_assert_cmpfloat_with_epsilon(ember_color_get_contrast((EmberColor){0, 0, 0}, white), 21, 1e-9);
  g_assert_cmpfloat_with_epsilon(ember_color_get_contrast(white, (EmberColor){0x76, 0x76, 0x76}),
                                 4.54, 0.01);
}

static void
assert_readable(const EmberStyle *style, EmberColor color)
{
  for (EmberEmphasis emphasis = 0; emphasis <= EMBER_EMPHASIS_HIT; emphasis++) {
    EmberColor fill = ember_color_emphasize(style, color, emphasis);

    g_assert_cmpfloat(ember_color_get_contrast(fill, ember_color_get_ink(fill)), >=,
                      style->high_contrast ? 7 : 4.5);
    g_assert_cmpfloat(ember_color_get_contrast(fill, ember_color_get_faint_ink(fill)), >=, 4.5);
  }
}

static void
assert_scheme_readable(const EmberStyle *style, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;

  for (EmberFunctionId function = 0; function < profile->n_functions; function++) {
    for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
      assert_readable(style, ember_color_of_function(style, tree, function, kind));
  }
}

static void
test_labels_are_readable(void)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  g_autoptr(EmberViewTree) view_tree = NULL;

  g_string_append(lines, "java/lang/Thread.run;org/springframework/Bean.get;schedule_[k] 1\n");
  for (int i = 0; i < 100; i++)
    g_string_append_printf(lines, "space%d::Type::run 1\n", i);
  view_tree = ember_test_view_tree(lines->str);

  for (int variant = 0; variant < 8; variant++) {
    EmberStyle style = get_variant(variant);
    const EmberTheme *theme = ember_style_get_theme(&style);

    for (style.colors = 0; style.colors < EMBER_N_COLOR_SCHEMES; style.colors++)
      assert_scheme_readable(&style, ember_view_tree_get_tree(view_tree));
    for (int percent = -100; percent <= 100; percent++)
      assert_readable(&style, ember_color_of_change(&style, percent / 100.0));
    g_assert_cmpfloat(ember_color_get_contrast(theme->faint_text, theme->background), >=, 4.5);
    g_assert_cmpfloat(ember_color_get_contrast(theme->text, theme->track), >=, 4.5);
  }
}

/* A rough stand-in for sight without red or without green: the two channels become their mean. */
static double
get_distance_without_red_green(EmberColor a, EmberColor b)
{
  return hypot((a.red + a.green - b.red - b.green) / 2.0, a.blue - b.blue);
}

static void
test_color_blind(void)
{
  static const EmberKind kinds[] = {EMBER_KIND_NATIVE,  EMBER_KIND_CPP,    EMBER_KIND_JAVA,
                                    EMBER_KIND_INLINED, EMBER_KIND_KERNEL, EMBER_KIND_SCRIPT};

  for (int dark = 0; dark < 2; dark++) {
    EmberStyle style = get_variant(4 + dark);

    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
      for (gsize j = 0; j < i; j++)
        g_assert_cmpfloat(get_distance_without_red_green(ember_color_of_kind(&style, kinds[i]),
                                                         ember_color_of_kind(&style, kinds[j])),
                          >, 40);
    }
    g_assert_cmpfloat(get_distance_without_red_green(ember_color_of_change(&style, 1),
                                                     ember_color_of_change(&style, -1)),
                      >, 150);
  }
}

static EmberColor
color_of(const EmberStyle *style, const char *lines, const char *name, EmberKind kind)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree(lines);
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);

  return ember_color_of_function(style, tree, ember_test_function(tree->profile, name), kind);
}

static void
test_stable_across_profiles(void)
{
  EmberStyle style = ember_style_default();

  for (style.colors = 0; style.colors < EMBER_N_COLOR_SCHEMES; style.colors++)
    /* Own code goes by rank, so that its largest parts never share a colour. */
    g_assert_true(style.colors == EMBER_COLORS_OWN ||
                  is_same(color_of(&style, "db::scan 1\n", "db::scan", 0),
                          color_of(&style, "a;net::send;db::scan 9\n", "db::scan", 0)));
}

static void
test_package(void)
{
  const char *lines = "db::Table::scan;db::Table::sort;net::Socket::send 1\n";
  EmberStyle style = ember_style_default();
  EmberColor scan;

  style.colors = EMBER_COLORS_PACKAGE;
  scan = color_of(&style, lines, "db::Table::scan", 0);
  g_assert_true(is_same(scan, color_of(&style, lines, "db::Table::sort", 0)));
  g_assert_false(is_same(scan, color_of(&style, lines, "net::Socket::send", 0)));
  g_assert_true(is_same(color_of(&style, "main 1\n", "main", 0),
                        ember_color_of_kind(&style, EMBER_KIND_GROUP)));
}

static const char *
name_hue(EmberColor color)
{
  int most = MAX(color.red, MAX(color.green, color.blue));
  gboolean red = color.red > most - 12;
  gboolean green = color.green > most - 12;

  if (color.blue > most - 12)
    return red ? "purple" : green ? "aqua" : "blue";
  if (green)
    return red ? "yellow" : "green";
  return color.green > color.blue + 60 ? "orange" : "red";
}

static void
test_classic_palettes(void)
{
  static const struct {
    const char *scheme;
    const char *name;
    EmberKind kind;
    const char *hue;
  } cases[] = {
      {"java", "java/util/Map.get", 0, "green"},
      {"java", "get", EMBER_KIND_JIT, "green"},
      {"java", "get", EMBER_KIND_INLINED, "aqua"},
      {"java", "Heap::collect", 0, "yellow"},
      {"java", "sys_read", EMBER_KIND_KERNEL, "orange"},
      {"java", "read", 0, "red"},
      {"js", "serve /app/main.js", 0, "green"},
      {"js", "serve /app/main", EMBER_KIND_JIT, "green"},
      {"js", "ArrayPush", EMBER_KIND_JIT, "aqua"},
      {"js", "Builtin:Call", EMBER_KIND_NATIVE, "aqua"},
      {"perl", "Perl_runops", 0, "green"},
      {"perl", "read", 0, "red"},
      {"chain", "wake", EMBER_KIND_WAKER, "aqua"},
      {"chain", "sleep", 0, "blue"},
      {"wakeup", "wake", 0, "aqua"},
      {"io", "read", 0, "blue"},
      {"red", "f", 0, "red"},
      {"green", "f", 0, "green"},
      {"blue", "f", 0, "blue"},
      {"aqua", "f", 0, "aqua"},
      {"yellow", "f", 0, "yellow"},
      {"purple", "f", 0, "purple"},
      {"orange", "f", 0, "orange"},
  };
  EmberStyle style = ember_style_default();

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *line = g_strconcat(cases[i].name, " 1\n", NULL);

    g_assert_true(ember_color_scheme_from_string(cases[i].scheme, &style.colors));
    g_assert_cmpstr(ember_color_scheme_to_string(style.colors), ==, cases[i].scheme);
    g_assert_cmpstr(name_hue(color_of(&style, line, cases[i].name, cases[i].kind)), ==,
                    cases[i].hue);
  }
  g_assert_true(ember_color_scheme_from_string("classic", &style.colors));
  g_assert_cmpint(style.colors, ==, EMBER_COLORS_HOT);
  g_assert_false(ember_color_scheme_from_string("plaid", &style.colors));
}

static void
test_shades_and_overrides(void)
{
  const char *lines = "tcp_send;tcp_receive 1\n";
  g_autoptr(GHashTable) fixed = g_hash_table_new(g_str_hash, g_str_equal);
  EmberStyle style = ember_style_default();
  EmberColor chosen = {1, 2, 3};
  EmberColor plain;

  style.colors = EMBER_COLORS_HOT;
  plain = color_of(&style, lines, "tcp_send", 0);
  g_assert_false(is_same(plain, color_of(&style, lines, "tcp_receive", 0)));
  style.shade = EMBER_SHADE_PREFIX;
  g_assert_true(
      is_same(color_of(&style, lines, "tcp_send", 0), color_of(&style, lines, "tcp_receive", 0)));
  style.shade = EMBER_SHADE_RANDOM;
  style.seed = 7;
  g_assert_false(is_same(plain, color_of(&style, lines, "tcp_send", 0)));

  g_hash_table_insert(fixed, "tcp_send", &chosen);
  style.fixed_colors = fixed;
  g_assert_true(is_same(chosen, color_of(&style, lines, "tcp_send", 0)));
}

static void
test_comparison(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_comparison(
      "a;grew 1000\nshrank 3000\nsame 1000\n", "a;grew 3000\nshrank 1000\nsame 1000\n");
  EmberStyle style = ember_style_default();
  EmberColor unchanged = ember_color_of_change(&style, 0);
  EmberBranch *caller = ember_test_branch(view_tree, "a");

  g_assert_cmpstr(name_hue(ember_color_of_branch(&style, view_tree, caller)), ==, "red");
  g_assert_cmpstr(
      name_hue(ember_color_of_branch(&style, view_tree, ember_test_branch(view_tree, "shrank"))),
      ==, "blue");
  g_assert_true(is_same(
      ember_color_of_branch(&style, view_tree, ember_test_branch(view_tree, "same")), unchanged));
  style.negate = TRUE;
  g_assert_cmpstr(name_hue(ember_color_of_branch(&style, view_tree, caller)), ==, "blue");
  style.diff_by_self = TRUE;
  g_assert_true(is_same(ember_color_of_branch(&style, view_tree, caller), unchanged));
}

static const EmberLegendEntry *
get_entry(GArray *legend, guint index)
{
  g_assert_cmpuint(index, <, legend->len);
  return &g_array_index(legend, EmberLegendEntry, index);
}

static void
test_legend(void)
{
  g_autoptr(EmberViewTree) view_tree = ember_test_view_tree("shop/db/Table.scan 9\nnet::send 1\n");
  g_autoptr(EmberViewTree) comparison = ember_test_comparison("a 1\n", "b 1\n");
  EmberStyle style = ember_style_default();
  g_autoptr(GArray) kinds = ember_legend_new(&style, view_tree);
  g_autoptr(GArray) changes = ember_legend_new(&style, comparison);
  g_autoptr(GArray) packages = NULL;
  g_autoptr(GArray) none = NULL;

  g_assert_cmpuint(kinds->len, ==, 2);
  g_assert_cmpstr(get_entry(kinds, 0)->label, ==, ember_kind_get_label(EMBER_KIND_CPP));
  g_assert_cmpstr(get_entry(kinds, 1)->label, ==, ember_kind_get_label(EMBER_KIND_JAVA));
  g_assert_cmpstr(name_hue(get_entry(changes, 0)->color), ==, "blue");
  g_assert_cmpstr(name_hue(get_entry(changes, 4)->color), ==, "red");

  style.colors = EMBER_COLORS_PACKAGE;
  packages = ember_legend_new(&style, view_tree);
  g_assert_cmpuint(packages->len, ==, 2);
  g_assert_nonnull(strstr(get_entry(packages, 1)->label, "net"));
  g_assert_true(
      is_same(get_entry(packages, 1)->color,
              ember_color_of_branch(&style, view_tree, ember_test_branch(view_tree, "net::send"))));

  style.colors = EMBER_COLORS_HOT;
  none = ember_legend_new(&style, view_tree);
  g_assert_cmpuint(none->len, ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/colors/contrast-formula", test_contrast_formula);
  g_test_add_func("/colors/labels-are-readable", test_labels_are_readable);
  g_test_add_func("/colors/color-blind", test_color_blind);
  g_test_add_func("/colors/stable-across-profiles", test_stable_across_profiles);
  g_test_add_func("/colors/package", test_package);
  g_test_add_func("/colors/classic-palettes", test_classic_palettes);
  g_test_add_func("/colors/shades-and-overrides", test_shades_and_overrides);
  g_test_add_func("/colors/comparison", test_comparison);
  g_test_add_func("/colors/legend", test_legend);
  return g_test_run();
}
