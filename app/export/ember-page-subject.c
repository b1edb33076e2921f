/* What a picture shows, in words: its files, metric, range and filters. */
#include "app/export/ember-page.h"

#include "model/base/ember-numbers.h"
#include "model/base/ember-text.h"
#include "model/profile/ember-units.h"

#include <glib/gi18n.h>

#define LONGEST_NAME 200 /* letters */
#define MOST_THREADS 8
#define SEPARATOR " · "

G_GNUC_PRINTF(2, 3)
static void
add(GString *subject, const char *format, ...)
{
  va_list arguments;
  g_string_append(subject, subject->len ? SEPARATOR : "");
  va_start(arguments, format);
  g_string_append_vprintf(subject, format, arguments);
  va_end(arguments);
}

/* A function's key names its module and file, which are local paths. */
static char *
quote(const char *key)
{
  g_autofree char *clean = ember_text_sanitize(ember_text(key));
  g_autoptr(GRegex) place = g_regex_new("`[^`]*+`[^`]*:\\d+$", 0, 0, NULL);
  g_autofree char *name = g_regex_replace_literal(place, clean, -1, 0, "", 0, NULL);
  g_autofree char *cut = ember_cut_text(name ? name : "", LONGEST_NAME);
  return g_strdup_printf("“%s”", cut);
}

/* A pattern that only spells out some text is shown as that text, so that a choice made in the
 * window and the command for it read alike. */
static char *
quote_pattern(const char *pattern)
{
  gboolean is_whole = pattern[0] == '^' && g_str_has_suffix(pattern, "$");
  g_autofree char *inner = g_strndup(pattern + is_whole, strlen(pattern) - (is_whole ? 2 : 0));
  g_autoptr(GString) text = g_string_new(NULL);
  for (const char *letter = inner; *letter; letter++) {
    letter += letter[0] == '\\' && letter[1];
    g_string_append_c(text, *letter);
  }
  g_autofree char *escaped =
      g_utf8_validate(text->str, -1, NULL) ? g_regex_escape_string(text->str, -1) : NULL;
  return quote(g_strcmp0(escaped, inner) == 0 ? text->str : pattern);
}

static char *
format_range(const EmberProfile *profile, EmberRange range)
{
  gint64 from = CLAMP(range.from, 0, profile->duration);
  gint64 to = range.is_set ? CLAMP(range.to, from, profile->duration) : profile->duration;
  /* Enough decimals of a second to give the length three digits. */
  guint places = 2;
  from = range.is_set ? from : 0;
  for (gint64 length = to - from; length > 0 && length < 1000000000 && places < 9; length *= 10)
    places++;
  g_autofree char *start = ember_format_fixed(from / 1e9, places, FALSE, EMBER_NUMBERS_ENGLISH);
  g_autofree char *end = ember_format_fixed(to / 1e9, places, FALSE, EMBER_NUMBERS_ENGLISH);
  return g_strdup_printf("%s–%s %s", start, end, ember_time_unit_get_symbol(profile->time_unit, 9));
}

static void
add_sources(GString *subject, const EmberPage *page)
{
  const EmberExportOptions *options = page->options;
  if (options->source_name && options->baseline_name)
    /* Translators: the files, or the times, on the two sides of a comparison. */
    add(subject, _("before: %s, after: %s"), options->baseline_name, options->source_name);
  else if (options->source_name)
    add(subject, "%s", options->source_name);
  add(subject, _("metric: %s"),
      options->count_name ? options->count_name : page->tree->metric->name);
}

static void
add_ranges(GString *subject, const EmberPage *page)
{
  const EmberProfile *profile = page->tree->profile;
  const EmberQuery *query = page->tree->query;
  if (!ember_metric_has_times(page->tree->metric))
    return;
  g_autofree char *range = format_range(profile, query->range);
  if (query->baseline_range.is_set) {
    g_autofree char *before = format_range(profile, query->baseline_range);
    add(subject, _("before: %s, after: %s"), before, range);
  } else if (query->range.is_set) {
    add(subject, _("range: %s"), range);
  } else if (!page->tree->baseline) {
    add(subject, _("whole run: %s"), range);
  }
  if (page->options->state.view == EMBER_VIEW_TIMELINE && page->options->state.time_window.is_set) {
    g_autofree char *window = format_range(profile, page->options->state.time_window);
    add(subject, _("zoom: %s"), window);
  }
}

static void
add_threads(GString *subject, const EmberQuery *query)
{
  const GPtrArray *patterns = query->thread_patterns;
  guint count = patterns->len + query->thread_labels->len;
  g_autoptr(GString) list = g_string_new(NULL);
  for (guint i = 0; i < MIN(count, MOST_THREADS); i++) {
    g_autofree char *name = i < patterns->len
                                ? quote_pattern(patterns->pdata[i])
                                : quote(query->thread_labels->pdata[i - patterns->len]);
    g_string_append_printf(list, "%s%s", i ? ", " : "", name);
  }
  if (count > 0)
    add(subject, _("threads: %s"), list->str);
  if (count > MOST_THREADS)
    add(subject, ngettext("%u more thread", "%u more threads", count - MOST_THREADS),
        count - MOST_THREADS);
}

/* Of a path, the last frame says the most. */
static char *
quote_last(GStrv path)
{
  return quote(path[0] ? path[g_strv_length(path) - 1] : "");
}

/* Each goes by the name of its option. */
static void
add_transforms(GString *subject, const GArray *transforms)
{
  for (guint i = 0; i < transforms->len; i++) {
    const EmberTransform *transform = &g_array_index(transforms, EmberTransform, i);
    g_autofree char *target = NULL;
    if (transform->type == EMBER_TRANSFORM_FOCUS_SUBTREE) {
      g_auto(GStrv) path = ember_path_from_string(transform->target);
      target = quote_last(path);
    } else {
      target = (transform->is_key ? quote : quote_pattern)(transform->target);
    }
    add(subject, "%s: %s", ember_transform_type_get_option(transform->type), target);
  }
}

static void
add_view(GString *subject, const EmberPage *page)
{
  const EmberExportOptions *options = page->options;
  if (options->state.search && *options->state.search) {
    g_autofree char *text = quote_pattern(options->state.search);
    add(subject, _("search: %s"), text);
  }
  if (options->state.view != EMBER_VIEW_GRAPH)
    return;
  if (page->tree->query->inverted)
    add(subject, "%s", _("bottom-up"));
  if (options->state.zoom) {
    g_autofree char *frame = quote_last(options->state.zoom);
    add(subject, _("zoom: %s"), frame);
  }
  if (options->state.viewport.right > options->state.viewport.left) {
    g_autofree char *left = ember_format_fixed(CLAMP(options->state.viewport.left, 0, 1) * 100, 2,
                                               FALSE, EMBER_NUMBERS_ENGLISH);
    g_autofree char *right = ember_format_fixed(CLAMP(options->state.viewport.right, 0, 1) * 100, 2,
                                                FALSE, EMBER_NUMBERS_ENGLISH);
    /* Translators: two numbers, and %% is the percent sign. */
    add(subject, _("%s–%s%% of the graph’s width"), left, right);
  }
}

/* In ems, and on the wide side: an SVG's font is its reader's. */
static double
estimate_width(gunichar letter)
{
  if (g_unichar_iswide(letter) || (letter < 0x80 && strchr("mwMW@%", (int)letter)))
    return 1.05;
  return letter >= 0x80 || g_unichar_isupper(letter) ? 0.8 : 0.64;
}

/* Where the first line of `text` ends: between parts if it can, else between words. */
static const char *
find_break(const char *text, double room)
{
  const char *part = NULL;
  const char *word = NULL;
  const char *end = text;
  for (; *end; end = g_utf8_next_char(end)) {
    room -= estimate_width(g_utf8_get_char(end));
    if (end > text && *end == ' ' && g_str_has_prefix(end, SEPARATOR))
      part = end;
    else if (end > text && *end == ' ')
      word = end;
    if (room < 0 && end > text)
      return part ? part : word ? word : end;
  }
  return end;
}

GPtrArray *
ember_page_describe_subject(const EmberPage *self)
{
  g_autoptr(GString) subject = g_string_new(NULL);
  add_sources(subject, self);
  add_ranges(subject, self);
  add_threads(subject, self->tree->query);
  add_transforms(subject, self->tree->query->transforms);
  add_view(subject, self);

  g_autofree char *text = ember_text_sanitize(ember_text(subject->str));
  GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
  for (const char *rest = text; *rest;) {
    const char *end = find_break(rest, self->content_width / self->style.font_size);
    g_ptr_array_add(lines, g_strndup(rest, end - rest));
    gboolean ends_part = strncmp(end, SEPARATOR, strlen(SEPARATOR)) == 0;
    rest = end + (ends_part ? strlen(SEPARATOR) : *end == ' ');
  }
  return lines;
}
