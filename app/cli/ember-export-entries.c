/* The tables of the export options, and the reading of each one's value. */
#include "app/cli/ember-export-arguments.h"
#include "app/options/ember-arguments.h"

#include <glib/gi18n.h>

#define MAX_FONT_SIZE 500
#define MAX_ROW_HEIGHT 1000

static EmberExportOptions *
options_of(gpointer data)
{
  return ((EmberExportArguments *)data)->options;
}

/* Options that only store what they are given: where in EmberExportOptions it goes. */
typedef struct {
  const char *option;
  gsize offset;
  double least;
  double most;
} Field;

#define FIELD(option, member, ...)                                                                 \
  {                                                                                                \
    "--" option, offsetof(EmberExportOptions, member), __VA_ARGS__                                 \
  }

static const Field fields[] = {
    FIELD("title", title),
    FIELD("subtitle", subtitle),
    FIELD("fonttype", font_family),
    FIELD("countname", count_name),
    FIELD("nametype", name_type),
    FIELD("notes", notes),
    FIELD("width", width, EMBER_EXPORT_MIN_WIDTH, EMBER_EXPORT_MAX_SIZE),
    FIELD("image-height", height, 0, EMBER_EXPORT_MAX_SIZE),
    FIELD("scale", scale, 0.05, 32),
    FIELD("fontsize", style.font_size, 1, MAX_FONT_SIZE),
    FIELD("fontwidth", font_width, 0.01, 10),
    FIELD("total", total, 0, 1e18),
    FIELD("factor", factor, 1e-12, 1e12),
    FIELD("inverted", style.icicle),
    FIELD("negate", style.negate),
    FIELD("dark", style.dark),
    FIELD("high-contrast", style.high_contrast),
    FIELD("color-blind", style.color_blind),
    FIELD("raw-names", style.raw_names),
};

static const Field *
find_field(const char *option)
{
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    if (g_str_equal(option, fields[i].option))
      return &fields[i];
  g_assert_not_reached();
}

static gpointer
locate(const char *option, gpointer data)
{
  return G_STRUCT_MEMBER_P(options_of(data), find_field(option)->offset);
}

static gboolean
set_text(const char *option, const char *value, gpointer data, GError **error)
{
  char **text = locate(option, data);
  g_free(*text);
  *text = *value ? ember_argument_dup_text(value) : NULL;
  return TRUE;
}

static gboolean
set_integer(const char *option, const char *value, gpointer data, GError **error)
{
  const Field *field = find_field(option);
  return ember_argument_to_integer(option, value, (guint)field->least, (guint)field->most,
                                   locate(option, data), error);
}

static gboolean
set_double(const char *option, const char *value, gpointer data, GError **error)
{
  const Field *field = find_field(option);
  return ember_argument_to_double(option, value, field->least, field->most, locate(option, data),
                                  error);
}

static gboolean
set_switch(const char *option, const char *value, gpointer data, GError **error)
{
  *(gboolean *)locate(option, data) = TRUE;
  return TRUE;
}

/* Output */

static gboolean
set_output(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportArguments *self = data;
  g_free(self->output);
  self->output = g_strdup(value);
  return *value || ember_usage_error(error, _("--%s needs a value."), "output");
}

static gboolean
set_format(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportArguments *self = data;
  const char *ids[EMBER_N_EXPORT_FORMATS + 1] = {NULL};
  for (EmberExportFormat format = 0; format < EMBER_N_EXPORT_FORMATS; format++)
    ids[format] = ember_export_format_get_info(format)->id;
  self->has_format = TRUE;
  return ember_argument_to_choice(option, value, ids, &self->options->format, error);
}

static gboolean
set_view(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_choice(option, value, ember_view_words, &options_of(data)->view, error);
}

static gboolean
set_zoom(const char *option, const char *value, gpointer data, GError **error)
{
  g_autofree char *path = ember_argument_dup_text(value);
  g_strfreev(options_of(data)->zoom);
  options_of(data)->zoom = *path ? ember_path_from_string(path) : NULL;
  return TRUE;
}

static gboolean
set_viewport(const char *option, const char *value, gpointer data, GError **error)
{
  EmberViewport *viewport = &options_of(data)->viewport;
  g_auto(GStrv) edges = g_strsplit(value, ":", -1);
  if (g_strv_length(edges) == 2 &&
      ember_argument_to_double(option, edges[0], 0, 1, &viewport->left, NULL) &&
      ember_argument_to_double(option, edges[1], 0, 1, &viewport->right, NULL) &&
      viewport->left < viewport->right)
    return TRUE;
  return ember_usage_error(
      error, _("%s takes LEFT:RIGHT between 0 and 1, such as 0.25:0.5, not “%s”."), option, value);
}

static gboolean
set_time_window(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_range(option, value, &options_of(data)->time_window, error);
}

/* Colours */

static gboolean
set_colors(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportArguments *self = data;
  const char *names[EMBER_N_COLOR_SCHEMES + 1] = {NULL};
  for (EmberColorScheme scheme = 0; scheme < EMBER_N_COLOR_SCHEMES; scheme++)
    names[scheme] = ember_color_scheme_to_string(scheme);
  self->has_colors = TRUE;
  return ember_color_scheme_from_string(value, &self->options->style.colors) ||
         ember_argument_to_choice(option, value, names, &self->options->style.colors, error);
}

static gboolean
set_color_by(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportArguments *self = data;
  self->has_color_by = TRUE;
  return ember_argument_to_self_or_total(option, value, &self->options->style.diff_by_self, error);
}

enum {
  YELLOW,
  BLUE,
  GREEN,
  GREY,
  PLAIN
};
static const char *const background_words[] = {"yellow", "blue",    "green", "grey",
                                               "plain",  "#rrggbb", NULL};
static const guint32 gradients[PLAIN][2] = {
    {0xeeeeee, 0xeeeeb0}, {0xeeeeee, 0xe0e0ff}, {0xeef2ee, 0xe0ffe0}, {0xf8f8f8, 0xe8e8e8}};

static void
set_gradient(EmberExportOptions *options, const guint32 stops[2])
{
  options->has_background = TRUE;
  for (int i = 0; i < 2; i++)
    options->background[i] = (EmberColor){stops[i] >> 16, stops[i] >> 8 & 0xff, stops[i] & 0xff};
}

void
ember_export_options_set_classic_background(EmberExportOptions *options)
{
  EmberColorScheme colors = options->style.colors;
  if (colors < EMBER_COLORS_HOT || options->style.dark)
    return;
  guint gradient = YELLOW;
  if (colors == EMBER_COLORS_MEM)
    gradient = GREEN;
  else if (colors >= EMBER_COLORS_IO && colors <= EMBER_COLORS_CHAIN)
    gradient = BLUE;
  else if (colors >= EMBER_COLORS_RED)
    gradient = GREY;
  set_gradient(options, gradients[gradient]);
}

static gboolean
set_background(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportArguments *self = data;
  guint64 flat;
  guint index = PLAIN;
  self->has_background = TRUE;
  self->options->has_background = FALSE;
  if (strlen(value) == strlen("#rrggbb") && value[0] == '#' &&
      g_ascii_string_to_unsigned(value + 1, 16, 0, 0xffffff, &flat, NULL))
    set_gradient(self->options, (const guint32[]){flat, flat});
  else if (!ember_argument_to_choice(option, value, background_words, &index, error))
    return FALSE;
  if (index < PLAIN)
    set_gradient(self->options, gradients[index]);
  return TRUE;
}

static gboolean
set_shade(const char *option, const char *value, gpointer data, GError **error)
{
  EmberStyle *style = &options_of(data)->style;
  style->shade = g_str_equal(option, "--hash") ? EMBER_SHADE_PREFIX : EMBER_SHADE_RANDOM;
  style->seed = style->shade == EMBER_SHADE_RANDOM ? g_random_int() : 0;
  return TRUE;
}

static gboolean
set_keeps_palette(const char *option, const char *value, gpointer data, GError **error)
{
  ((EmberExportArguments *)data)->keeps_palette = TRUE;
  return TRUE;
}

/* The rest of flamegraph.pl's */

static gboolean
set_row_height(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportArguments *self = data;
  return ember_argument_to_integer(option, value, 1, MAX_ROW_HEIGHT, &self->row_height, error);
}

static gboolean
set_min_width(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportOptions *options = options_of(data);
  options->min_width_is_percent = g_str_has_suffix(value, "%");
  return ember_argument_to_percent(option, value,
                                   options->min_width_is_percent ? 100 : EMBER_EXPORT_MAX_SIZE,
                                   &options->min_width, error);
}

static gboolean
set_flame_chart(const char *option, const char *value, gpointer data, GError **error)
{
  ((EmberExportArguments *)data)->query->order = EMBER_ORDER_FILE;
  return TRUE;
}

static gboolean
set_name_attributes(const char *option, const char *value, gpointer data, GError **error)
{
  EmberExportArguments *self = data;
  g_free(self->name_attributes_path);
  self->name_attributes_path = g_strdup(value);
  return TRUE;
}

static gboolean
set_encoding(const char *option, const char *value, gpointer data, GError **error)
{
  static const char probe[] = "<?xml a=\"&#+\"?>";
  g_autofree char *converted = g_regex_match_simple("^[A-Za-z][-.\\w]*\\z", value, G_REGEX_RAW, 0)
                                   ? g_convert(probe, -1, value, "UTF-8", NULL, NULL, NULL)
                                   : NULL;
  if (g_strcmp0(converted, probe) != 0)
    return ember_usage_error(
        error, _("%s takes an encoding that extends ASCII, such as ISO-8859-1, not “%s”."), option,
        value);
  g_free(options_of(data)->encoding);
  options_of(data)->encoding = g_strdup(value);
  return TRUE;
}

const GOptionEntry ember_output_entries[] = {
    {"output", 'o', G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, set_output,
     N_("Write this file, in the format of its ending"), N_("FILE")},
    EMBER_VALUE_OPTION("to", set_format, N_("Write: svg, png, pdf, folded, pprof or speedscope"),
                       N_("FORMAT")),
    EMBER_VALUE_OPTION("view", set_view, N_("Draw: graph, timeline or heatmap"), N_("VIEW")),
    EMBER_VALUE_OPTION("zoom", set_zoom, N_("Zoom to the frame at a path like a;b;c"), N_("PATH")),
    EMBER_VALUE_OPTION("viewport", set_viewport, N_("Show this part of the width, from 0 to 1"),
                       N_("LEFT:RIGHT")),
    EMBER_VALUE_OPTION("time-window", set_time_window, N_("Show these seconds of the timeline"),
                       N_("FROM:TO")),
    G_OPTION_ENTRY_NULL,
};

const GOptionEntry ember_picture_entries[] = {
    EMBER_VALUE_OPTION("title", set_text, N_("The heading"), N_("TEXT")),
    EMBER_VALUE_OPTION("subtitle", set_text, N_("A line under the heading"), N_("TEXT")),
    EMBER_VALUE_OPTION("width", set_integer, N_("The picture’s width (1200)"), N_("PIXELS")),
    EMBER_VALUE_OPTION("image-height", set_integer, N_("The picture’s height (0: as needed)"),
                       N_("PIXELS")),
    EMBER_VALUE_OPTION("scale", set_double, N_("Magnify a PNG, such as 2 for HiDPI"), "N"),
    EMBER_VALUE_OPTION("height", set_row_height, N_("The height of each frame"), N_("PIXELS")),
    EMBER_VALUE_OPTION("minwidth", set_min_width,
                       N_("Omit narrower frames: pixels (0.1), or a share such as 1%"),
                       N_("WIDTH")),
    EMBER_VALUE_OPTION("fonttype", set_text, N_("The font’s family"), N_("FONT")),
    EMBER_VALUE_OPTION("fontsize", set_double, N_("The font’s size (12)"), N_("PIXELS")),
    EMBER_VALUE_OPTION("colors", set_colors,
                       N_("Colour by: kind, module or package; or with a palette: hot, mem, io, "
                          "wakeup, chain, java, js, perl, red, green, blue, aqua, yellow, purple "
                          "or orange"),
                       N_("SCHEME")),
    EMBER_VALUE_OPTION("color-by", set_color_by,
                       N_("Colour a comparison by the change in: total or self"), N_("WHAT")),
    EMBER_SWITCH_OPTION("inverted", set_switch, N_("An icicle graph, with the root at the top")),
    EMBER_SWITCH_OPTION("dark", set_switch, N_("Light on dark")),
    EMBER_SWITCH_OPTION("high-contrast", set_switch, N_("Stronger colours and outlines")),
    EMBER_SWITCH_OPTION("color-blind", set_switch,
                        N_("Colours that are safe for colour blindness")),
    EMBER_SWITCH_OPTION("raw-names", set_switch, N_("Leave symbols mangled")),
    G_OPTION_ENTRY_NULL,
};

const GOptionEntry ember_classic_entries[] = {
    EMBER_VALUE_OPTION("bgcolors", set_background,
                       N_("The background: yellow, blue, green, grey, plain or #rrggbb"),
                       N_("COLOR")),
    EMBER_SWITCH_OPTION("hash", set_shade, N_("Give similar names similar shades")),
    EMBER_SWITCH_OPTION("random", set_shade, N_("Pick shades at random")),
    EMBER_SWITCH_OPTION("cp", set_keeps_palette, N_("Keep each name’s colour in ./palette.map")),
    EMBER_SWITCH_OPTION("negate", set_switch, N_("Swap the hues of a comparison")),
    EMBER_SWITCH_OPTION("flamechart", set_flame_chart,
                        N_("Keep the file’s order, merging only neighbours")),
    EMBER_VALUE_OPTION("fontwidth", set_double,
                       N_("A character’s average width, as a share of its size (0.59)"), "N"),
    EMBER_VALUE_OPTION("countname", set_text, N_("What the counts are, such as “bytes”"),
                       N_("TEXT")),
    EMBER_VALUE_OPTION("nametype", set_text, N_("What the names are (“Function:”)"), N_("TEXT")),
    EMBER_VALUE_OPTION("total", set_double, N_("The count that fills the whole width"), "N"),
    EMBER_VALUE_OPTION("factor", set_double, N_("Multiply the counts that are shown"), "N"),
    EMBER_VALUE_OPTION("notes", set_text, N_("A comment within the SVG"), N_("TEXT")),
    EMBER_VALUE_OPTION("nameattr", set_name_attributes,
                       N_("Read frames’ titles, links and attributes from this file"), N_("FILE")),
    EMBER_VALUE_OPTION("encoding", set_encoding, N_("The SVG’s encoding (UTF-8)"), N_("NAME")),
    G_OPTION_ENTRY_NULL,
};
