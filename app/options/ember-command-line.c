/* Spells a view as the command that writes it. Only what differs from the default is named. */
#include "app/options/ember-command-line.h"

#include "app/options/ember-query-arguments.h"
#include "model/base/ember-numbers.h"
#include "model/base/ember-text.h"

#define PLAIN_LETTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+.,:/@%"
#define SECOND_DECIMALS 9

static void
add_word(GString *line, const char *word)
{
  g_autofree char *clean = ember_text_sanitize(ember_text(word));
  gboolean is_plain = *clean && !clean[strspn(clean, PLAIN_LETTERS)];
  g_autofree char *quoted = is_plain ? NULL : g_shell_quote(clean);
  g_string_append_printf(line, " %s", is_plain ? clean : quoted);
}

static void
add_switch(GString *line, const char *option, gboolean is_on)
{
  if (is_on)
    g_string_append_printf(line, " --%s", option);
}

/* Nothing for a NULL `value`. */
static void
add_option(GString *line, const char *option, const char *value)
{
  add_switch(line, option, value != NULL);
  if (value)
    add_word(line, value);
}

static void
take_option(GString *line, const char *option, char *value)
{
  add_option(line, option, value);
  g_free(value);
}

/* The shortest text that reads back as `value`. */
static char *
dup_double(double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", value), NULL) != value)
    g_ascii_dtostr(text, sizeof text, value);
  return g_strdup(text);
}

static void
add_number(GString *line, const char *option, double value, double usual)
{
  if (value != usual)
    take_option(line, option, dup_double(value));
}

static void
add_range(GString *line, const char *option, EmberRange range)
{
  if (!range.is_set)
    return;
  g_autofree char *from =
      ember_format_number(MAX(range.from, 0), SECOND_DECIMALS, EMBER_NUMBERS_PLAIN);
  g_autofree char *to = ember_format_number(range.to, SECOND_DECIMALS, EMBER_NUMBERS_PLAIN);
  take_option(line, option, g_strconcat(from, ":", range.to < EMBER_MAX_TIME ? to : "", NULL));
}

/* A URI can spell what must not reach a terminal. */
static char *
dup_location(GFile *file)
{
  if (!file)
    return g_strdup("-");
  const char *path = g_file_is_native(file) ? g_file_peek_path(file) : NULL;
  return path && ember_text_is_clean(ember_text(path)) ? g_strdup(path) : g_file_get_uri(file);
}

static void
add_files(GString *line, const char *option, GFile *const *files, guint n_files)
{
  for (guint i = 0; i < n_files; i++) {
    g_autofree char *location = dup_location(files[i]);
    add_switch(line, option, option != NULL);
    add_word(line, location);
  }
}

static void
add_loading(GString *line, const EmberLoadOptions *load)
{
  add_option(line, "format", load->format);
  add_switch(line, "stacks-reversed", load->stacks_reversed);
  for (EmberLimit limit = 0; load->limits && limit < EMBER_N_LIMITS; limit++)
    if (load->limits->most[limit] != ember_limits_get_default()->most[limit])
      take_option(line, ember_limit_get_option(limit),
                  g_strdup_printf("%" G_GUINT64_FORMAT, load->limits->most[limit]));
}

static void
add_query(GString *line, const EmberQuery *query)
{
  add_option(line, "metric", query->metric);
  for (guint i = 0; i < query->thread_patterns->len; i++)
    add_option(line, "thread", query->thread_patterns->pdata[i]);
  for (guint i = 0; i < query->thread_labels->len; i++)
    add_option(line, "only-thread", query->thread_labels->pdata[i]);
  add_range(line, "range", query->range);
  add_range(line, "baseline-range", query->baseline_range);
  if (query->grouping != EMBER_GROUP_DEFAULT)
    add_option(line, "group", ember_grouping_words[query->grouping]);
  for (guint i = 0; i < query->transforms->len; i++) {
    const EmberTransform *transform = &g_array_index(query->transforms, EmberTransform, i);
    take_option(line, ember_transform_type_get_option(transform->type),
                ember_transform_dup_argument(transform));
  }
  add_switch(line, "reverse", query->inverted);
  if (query->order != EMBER_ORDER_NAME)
    add_option(line, "order", ember_order_words[query->order]);
}

static void
add_comparison(GString *line, const EmberCommandLine *self)
{
  add_switch(line, "absolute", self->query->scaling == EMBER_SCALING_ABSOLUTE);
  add_switch(line, "normalize", self->query->scaling == EMBER_SCALING_SHARES);
  if (self->query->widths != EMBER_WIDTHS_AFTER)
    add_option(line, "widths", ember_widths_words[self->query->widths]);
  if (self->options->style.diff_by_self)
    add_option(line, "color-by", "self");
  add_switch(line, "negate", self->options->style.negate);
}

static void
add_view(GString *line, const EmberExportOptions *options)
{
  if (options->view != EMBER_EXPORT_GRAPH)
    add_option(line, "view", ember_view_words[options->view]);
  if (options->zoom)
    take_option(line, "zoom", ember_path_to_string((const char *const *)options->zoom));
  if (options->viewport.right > options->viewport.left) {
    g_autofree char *left = dup_double(CLAMP(options->viewport.left, 0, 1));
    g_autofree char *right = dup_double(CLAMP(options->viewport.right, 0, 1));
    take_option(line, "viewport", g_strconcat(left, ":", right, NULL));
  }
  add_range(line, "time-window", options->time_window);
  if (options->search && *options->search) {
    take_option(line, "search",
                options->search_flags & EMBER_SEARCH_REGEX
                    ? g_strdup(options->search)
                    : g_regex_escape_string(options->search, -1));
    add_switch(line, "ignore-case", !(options->search_flags & EMBER_SEARCH_MATCH_CASE));
  }
}

static void
add_colors(GString *line, const EmberExportOptions *options)
{
  const EmberStyle *style = &options->style;
  if (style->colors != EMBER_COLORS_KIND)
    add_option(line, "colors", ember_color_scheme_to_string(style->colors));
  if (style->colors >= EMBER_COLORS_HOT && !style->dark && !options->has_background)
    add_option(line, "bgcolors", "plain");
  add_switch(line, "dark", style->dark);
  add_switch(line, "high-contrast", style->high_contrast);
  add_switch(line, "color-blind", style->color_blind);
}

static void
add_picture(GString *line, const EmberExportOptions *options)
{
  g_autoptr(EmberExportOptions) usual = ember_export_options_new();
  add_switch(line, "inverted", options->style.icicle);
  add_colors(line, options);
  add_option(line, "title", options->title);
  add_option(line, "subtitle", options->subtitle);
  add_number(line, "width", options->width, usual->width);
  add_number(line, "image-height", options->height, usual->height);
  if (options->format == EMBER_EXPORT_PNG)
    add_number(line, "scale", options->scale, usual->scale);
  add_option(line, "fonttype", options->font_family);
  add_number(line, "fontsize", options->style.font_size, usual->style.font_size);
  ember_style_set_font_size(&usual->style, options->style.font_size);
  add_number(line, "height", (guint)options->style.row_height, usual->style.row_height);
  if (options->min_width >= 0) {
    g_autofree char *width = dup_double(options->min_width);
    take_option(line, "minwidth",
                g_strconcat(width, options->min_width_is_percent ? "%" : "", NULL));
  }
}

static void
add_output(GString *line, const EmberCommandLine *self)
{
  const EmberExportFormatInfo *info = ember_export_format_get_info(self->options->format);
  g_autofree char *usual = g_strconcat("flamegraph", info->endings[0], NULL);
  const char *output = self->output ? self->output : usual;
  EmberExportFormat implied;
  if (!ember_export_format_for_name(output, &implied) || implied != self->options->format)
    add_option(line, "to", info->id);
  g_string_append(line, " -o");
  add_word(line, output);
}

char *
ember_command_line_to_string(const EmberCommandLine *self)
{
  /* For a file with two counts, `export` has flamegraph.pl's defaults rather than the window's. */
  gboolean compares =
      self->is_comparison || self->n_baseline_files || self->query->baseline_range.is_set;
  GString *line = g_string_new(compares ? "emberscope diff" : "emberscope export");
  gboolean is_pair = self->n_baseline_files == 1 && self->n_files == 1;
  add_files(line, is_pair ? NULL : "baseline", self->baseline_files, self->n_baseline_files);
  add_files(line, NULL, self->files, self->n_files);
  if (self->load)
    add_loading(line, self->load);
  add_query(line, self->query);
  if (compares)
    add_comparison(line, self);
  add_view(line, self->options);
  add_switch(line, "raw-names", self->options->style.raw_names);
  if (ember_export_format_get_info(self->options->format)->is_picture)
    add_picture(line, self->options);
  add_output(line, self);
  return g_string_free(line, FALSE);
}
