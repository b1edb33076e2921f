#include "app/options/ember-export-fields.h"

#include <glib/gi18n.h>

#define MAX_ROW_HEIGHT 1000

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
  EmberColorScheme colors = options->state.style.colors;
  if (colors < EMBER_COLORS_HOT || options->state.style.dark)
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
read_background(const EmberField *field, const char *option, const char *text, gpointer value,
                GError **error)
{
  EmberExportOptions *options = value;
  guint64 flat;
  guint index = PLAIN;
  options->has_background = FALSE;
  if (strlen(text) == strlen("#rrggbb") && text[0] == '#' &&
      g_ascii_string_to_unsigned(text + 1, 16, 0, 0xffffff, &flat, NULL))
    set_gradient(options, (const guint32[]){flat, flat});
  else if (!ember_argument_to_choice(option, text, background_words, &index, error))
    return FALSE;
  if (index < PLAIN)
    set_gradient(options, gradients[index]);
  return TRUE;
}

/* Unless told otherwise, a command gives flamegraph.pl's palettes their own background. */
static void
write_background(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const EmberExportOptions *self = value;
  if (self->state.style.colors >= EMBER_COLORS_HOT && !self->state.style.dark &&
      !self->has_background)
    ember_field_write(field, options, g_strdup(background_words[PLAIN]));
}

static gboolean
read_row_height(const EmberField *field, const char *option, const char *text, gpointer value,
                GError **error)
{
  guint height = 0;
  gboolean is_read = ember_argument_to_integer(option, text, 1, MAX_ROW_HEIGHT, &height, error);
  *(double *)value = height;
  return is_read;
}

static gboolean
read_min_width(const EmberField *field, const char *option, const char *text, gpointer value,
               GError **error)
{
  EmberExportOptions *options = value;
  options->min_width_is_percent = g_str_has_suffix(text, "%");
  return ember_argument_to_percent(option, text,
                                   options->min_width_is_percent ? 100 : EMBER_EXPORT_MAX_SIZE,
                                   &options->min_width, error);
}

static gboolean
read_encoding(const EmberField *field, const char *option, const char *text, gpointer value,
              GError **error)
{
  static const char probe[] = "<?xml a=\"&#+\"?>";
  g_autofree char *converted = g_regex_match_simple("^[A-Za-z][-.\\w]*\\z", text, G_REGEX_RAW, 0)
                                   ? g_convert(probe, -1, text, "UTF-8", NULL, NULL, NULL)
                                   : NULL;
  if (g_strcmp0(converted, probe) != 0)
    return ember_usage_error(
        error, _("%s takes an encoding that extends ASCII, such as ISO-8859-1, not “%s”."), option,
        text);
  return ember_field_name.read(field, option, text, value, error);
}

static gboolean
read_format(const EmberField *field, const char *option, const char *text, gpointer value,
            GError **error)
{
  EmberExportOptions *options = value;
  const char *ids[EMBER_N_EXPORT_FORMATS + 2] = {[EMBER_N_EXPORT_FORMATS] = "ember"};
  guint index;
  for (EmberExportFormat format = 0; format < EMBER_N_EXPORT_FORMATS; format++)
    ids[format] = ember_export_format_get_info(format)->id;
  if (!ember_argument_to_choice(option, text, ids, &index, error))
    return FALSE;
  options->saves = index == EMBER_N_EXPORT_FORMATS;
  options->format = options->saves ? EMBER_EXPORT_SVG : index;
  return TRUE;
}

static gpointer
get_query(gconstpointer options)
{
  return ((const EmberExportOptions *)options)->state.query;
}

static const EmberFieldType background_type = {read_background, write_background};
static const EmberFieldType row_height_type = {read_row_height};
static const EmberFieldType min_width_type = {read_min_width};
static const EmberFieldType encoding_type = {read_encoding};
static const EmberFieldType format_type = {read_format};

#define AT(member) offsetof(EmberExportOptions, member), NULL
#define WHOLE 0, NULL
#define OUTPUT EMBER_EXPORT_FIELDS_OUTPUT
#define PICTURE EMBER_EXPORT_FIELDS_PICTURE
#define CLASSIC EMBER_EXPORT_FIELDS_CLASSIC

const EmberField ember_export_fields[] = {
    {"output", OUTPUT | EMBER_FIELD_FILENAME, &ember_field_name, AT(output), N_("FILE"),
     N_("Write this file, in the format of its ending"), .short_name = 'o'},
    {"to", OUTPUT, &format_type, WHOLE, N_("FORMAT"),
     N_("Write: svg, png, pdf, folded, pprof, speedscope or ember")},
    {"with-source", OUTPUT | EMBER_FIELD_YIELDS, &ember_field_switch, AT(has_source_text), NULL,
     N_("Put the text of the source files into a .ember file")},

    {"title", PICTURE, &ember_field_text, AT(title), N_("TEXT"), N_("The heading")},
    {"subtitle", PICTURE, &ember_field_text, AT(subtitle), N_("TEXT"),
     N_("A line under the heading")},
    {"width", PICTURE, &ember_field_integer, AT(width), N_("PIXELS"),
     N_("The picture’s width (1200)"), .least = EMBER_EXPORT_MIN_WIDTH,
     .most = EMBER_EXPORT_MAX_SIZE},
    {"image-height", PICTURE, &ember_field_integer, AT(height), N_("PIXELS"),
     N_("The picture’s height (0: as needed)"), .most = EMBER_EXPORT_MAX_SIZE},
    {"scale", PICTURE, &ember_field_number, AT(scale), "N",
     N_("Magnify a PNG, such as 2 for HiDPI"), .least = 0.05, .most = 32},
    {"height", PICTURE, &row_height_type, AT(state.style.row_height), N_("PIXELS"),
     N_("The height of each frame")},
    {"minwidth", PICTURE, &min_width_type, WHOLE, N_("WIDTH"),
     N_("Omit narrower frames: pixels (0.1), or a share such as 1%")},
    {"fonttype", PICTURE, &ember_field_text, AT(font_family), N_("FONT"), N_("The font’s family")},
    {"high-contrast", PICTURE, &ember_field_switch, AT(state.style.high_contrast), NULL,
     N_("Stronger colours and outlines")},

    {"bgcolors", CLASSIC, &background_type, WHOLE, N_("COLOR"),
     N_("The background: yellow, blue, green, grey, plain or #rrggbb")},
    {"hash", CLASSIC, &ember_field_switch, AT(state.style.shade), NULL,
     N_("Give similar names similar shades"), .constant = EMBER_SHADE_PREFIX},
    {"random", CLASSIC, &ember_field_switch, AT(state.style.shade), NULL,
     N_("Pick shades at random"), .constant = EMBER_SHADE_RANDOM},
    {"cp", CLASSIC, &ember_field_switch, AT(keeps_palette), NULL,
     N_("Keep each name’s colour in ./palette.map")},
    {"negate", CLASSIC, &ember_field_switch, AT(state.style.negate), NULL,
     N_("Swap the hues of a comparison")},
    {"flamechart", CLASSIC | EMBER_FIELD_UNWRITTEN, &ember_field_switch,
     offsetof(EmberQuery, order), get_query, NULL,
     N_("Keep the file’s order, merging only neighbours"), .constant = EMBER_ORDER_FILE},
    {"fontwidth", CLASSIC, &ember_field_number, AT(font_width), "N",
     N_("A character’s average width, as a share of its size (0.59)"), .least = 0.01, .most = 10},
    {"countname", CLASSIC, &ember_field_text, AT(count_name), N_("TEXT"),
     N_("What the counts are, such as “bytes”")},
    {"nametype", CLASSIC, &ember_field_text, AT(name_type), N_("TEXT"),
     N_("What the names are (“Function:”)")},
    {"total", CLASSIC, &ember_field_number, AT(total), "N",
     N_("The count that fills the whole width"), .most = 1e18},
    {"factor", CLASSIC, &ember_field_number, AT(factor), "N",
     N_("Multiply the counts that are shown"), .least = 1e-12, .most = 1e12},
    {"notes", CLASSIC, &ember_field_text, AT(notes), N_("TEXT"), N_("A comment within the SVG")},
    {"nameattr", CLASSIC | EMBER_FIELD_FILENAME, &ember_field_name, AT(name_attributes_path),
     N_("FILE"), N_("Read frames’ titles, links and attributes from this file")},
    {"encoding", CLASSIC, &encoding_type, AT(encoding), N_("NAME"),
     N_("The SVG’s encoding (UTF-8)")},
    {NULL},
};
