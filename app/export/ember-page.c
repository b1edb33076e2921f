/* Arranges a picture: asks its content for a size, and words and places the text around it. */
#include "app/export/ember-page.h"

#include "model/base/ember-error.h"
#include "model/profile/ember-units.h"
#include "model/tree/ember-verdict.h"

#include <glib/gi18n.h>
#include <math.h>

#define MARGIN EMBER_PAGE_MARGIN
/* Cairo makes no image with a longer side, and we make none that takes over a gibibyte. */
#define MAX_IMAGE_SIDE 32767
#define MAX_IMAGE_PIXELS (1 << 28)

static double
get_line_height(const EmberPage *self)
{
  return ceil(self->style.font_size * 1.75);
}

static double
get_subject_pitch(const EmberPage *self)
{
  return ceil(self->style.font_size * 1.3);
}

static double
get_top_height(const EmberPage *self)
{
  return MARGIN + get_line_height(self) * (self->options->subtitle ? 2.25 : 1.25) +
         self->subject->len * get_subject_pitch(self);
}

static double
get_bottom_height(const EmberPage *self, gboolean has_legend)
{
  return MARGIN + get_line_height(self) * (has_legend ? 2 : 1);
}

static void
complete_style(EmberPage *self, EmberExportFormat format)
{
  const EmberExportOptions *options = self->options;
  EmberStyle plain = ember_style_default();
  self->style = options->state.style;
  self->style.font_family = options->font_family ? options->font_family : plain.font_family;
  self->style.fixed_colors = options->fixed_colors;
  if (options->min_width < 0 && self->style.compact && options->state.view == EMBER_VIEW_GRAPH)
    self->style.min_width = EMBER_COMPACT_MIN_WIDTH;
  else if (options->min_width < 0)
    self->style.min_width =
        format == EMBER_EXPORT_PNG ? plain.min_width / options->scale : EMBER_PAGE_VECTOR_MIN_WIDTH;
  else if (options->min_width_is_percent)
    self->style.min_width = options->min_width * self->content_width / 100;
  else
    self->style.min_width = options->min_width;
}

static gboolean
limit_height(EmberPage *self, EmberExportFormat format, GError **error)
{
  double most = format == EMBER_EXPORT_SVG ? G_MAXINT32 : EMBER_EXPORT_MAX_SIZE;
  double around = ceil(get_top_height(self)) + get_bottom_height(self, TRUE);
  double least = around + self->style.row_height;
  guint chosen = self->options->height;
  if (chosen && chosen < least) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("The picture must be at least %u high to hold its title and one row."),
                (guint)ceil(least));
    return FALSE;
  }

  if (format == EMBER_EXPORT_PNG) {
    double columns = ceil(self->width * self->scale);
    most = floor(MIN(MAX_IMAGE_SIDE, floor(MAX_IMAGE_PIXELS / columns)) / self->scale);
    if (columns > MAX_IMAGE_SIDE || MAX(chosen, least) > most) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                  _("An image can have at most %d pixels on a side and %d million in all. Choose "
                    "a smaller size or scale, or export SVG or PDF."),
                  MAX_IMAGE_SIDE, MAX_IMAGE_PIXELS / 1000000);
      return FALSE;
    }
  }
  self->has_fixed_height = chosen > 0;
  self->max_content_height = (chosen ? chosen : most) - around;
  return TRUE;
}

static char *
dup_matched(const EmberPage *self)
{
  if (!self->search)
    return g_strdup("");
  g_autofree char *share = ember_format_share(
      self->search->matched, ember_call_tree_get_whole(self->tree), EMBER_NUMBERS_ENGLISH);
  return g_strdup_printf(self->search->is_lower_bound ? _("Matched: %s or more") : _("Matched: %s"),
                         share);
}

static void
add_part(GString *caption, const char *part)
{
  g_string_append_printf(caption, "%s%s", caption->len ? " · " : "", part);
}

static char *
dup_weight(const EmberPage *self, gint64 weight)
{
  if (self->options->count_name || self->options->factor != 1)
    return ember_page_dup_count(self, weight);
  return ember_format_weight(self->tree->metric, weight, EMBER_NUMBERS_ENGLISH);
}

static char *
dup_caption(const EmberPage *self)
{
  const EmberCallTree *tree = self->tree;
  gint64 total = ember_call_tree_get_total(tree);
  g_autofree char *weight = dup_weight(self, total);
  GString *caption = g_string_new(NULL);
  if (tree->baseline) {
    g_autofree char *totals =
        ember_verdict_dup_totals(tree, tree->metric->name, EMBER_NUMBERS_ENGLISH);
    g_autofree char *factor =
        ember_format_fixed(tree->baseline_scale, 2, FALSE, EMBER_NUMBERS_ENGLISH);
    /* Translators: the scale of a comparison. */
    g_autofree char *scale = g_strdup_printf(_("after divided by %s"), factor);
    add_part(caption, totals);
    if (tree->baseline_scale != 1)
      add_part(caption, scale);
  } else {
    add_part(caption, weight);
  }

  if (total != tree->weights->whole) {
    g_autofree char *share = ember_format_share(tree->weights->whole - total, tree->weights->whole,
                                                EMBER_NUMBERS_ENGLISH);
    /* Translators: the placeholder is a percentage. */
    g_autofree char *filtered = g_strdup_printf(_("%s filtered out"), share);
    add_part(caption, filtered);
  }
  if (tree->profile->structure == EMBER_STRUCTURE_ESTIMATED)
    add_part(caption, _("estimated from a call graph"));
  if (self->remark)
    add_part(caption, self->remark);
  return g_string_free(caption, FALSE);
}

static void
arrange(EmberPage *self)
{
  const EmberExportOptions *options = self->options;
  double bottom = get_bottom_height(self, self->legend && self->legend->len > 0);
  self->height = self->has_fixed_height
                     ? options->height
                     : ceil(ceil(get_top_height(self)) + self->content_height + bottom);
  self->title_y = MARGIN + (get_line_height(self) - self->style.row_height) / 2;
  self->ink = options->has_background ? ember_color_get_ink(options->background[0])
                                      : ember_style_get_theme(&self->style)->text;
}

EmberPage *
ember_page_new(const EmberContentKind *kind, EmberCallTree *tree, const EmberExportOptions *options,
               EmberExportFormat format, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail(options->width >= EMBER_EXPORT_MIN_WIDTH && options->scale > 0, NULL);

  g_autoptr(EmberPage) self = g_new(EmberPage, 1);
  *self = (EmberPage){
      .tree = tree,
      .options = options,
      .kind = kind,
      .scale = format == EMBER_EXPORT_PNG ? options->scale : 0,
      .width = options->width,
      .content_width = options->width - 2 * MARGIN,
  };
  complete_style(self, format);
  self->subject = ember_page_describe_subject(self);
  if (!limit_height(self, format, error))
    return NULL;
  if (options->state.search && *options->state.search) {
    self->search = ember_search_new(tree, options->state.search,
                                    ember_view_state_get_search_flags(&options->state), NULL,
                                    cancellable, error);
    if (!self->search)
      return NULL;
  }
  if (!self->kind->prepare(self, cancellable, error))
    return NULL;
  arrange(self);
  return g_steal_pointer(&self);
}

void
ember_page_free(EmberPage *self)
{
  if (self->content)
    self->kind->free_content(self->content);
  g_clear_pointer(&self->search, ember_search_unref);
  g_clear_pointer(&self->legend, g_array_unref);
  g_ptr_array_unref(self->subject);
  g_free(self->remark);
  g_free(self);
}

char *
ember_page_dup_count(const EmberPage *self, gint64 weight)
{
  const EmberExportOptions *options = self->options;
  const EmberMetric *metric = self->tree->metric;
  if (options->factor != 1)
    weight = llround(CLAMP((double)weight * options->factor, -9e18, 9e18));
  if (!options->count_name)
    return ember_format_exact(metric, weight, EMBER_NUMBERS_ENGLISH);
  g_autofree char *number = ember_format_number(weight, metric->decimals, EMBER_NUMBERS_ENGLISH);
  return g_strconcat(number, " ", options->count_name, NULL);
}

static void
add_heading(const EmberPage *self, EmberDisplayList *list, EmberColor faint_ink)
{
  const EmberExportOptions *options = self->options;
  const char *own_title = self->tree->profile->title;
  const char *title = options->title ? options->title
                      : *own_title   ? own_title
                                     : self->default_title;
  EmberItem line = {
      EMBER_ITEM_TEXT,     self->ink,     self->width / 2, self->title_y,
      self->content_width, .text = title, .id = "title",   .anchor = EMBER_ANCHOR_MIDDLE,
      .is_title = TRUE};
  list->add(list, &line);

  line.color = faint_ink;
  line.is_title = FALSE;
  if (options->subtitle) {
    line.y += get_line_height(self);
    line.id = "subtitle";
    line.text = options->subtitle;
    list->add(list, &line);
  }

  line.y += (get_line_height(self) + get_subject_pitch(self)) / 2;
  line.width = self->width;
  line.id = NULL;
  list->add(list, &(EmberItem){EMBER_ITEM_GROUP, .id = "subject"});
  for (guint i = 0; i < self->subject->len; i++, line.y += get_subject_pitch(self)) {
    line.text = self->subject->pdata[i];
    list->add(list, &line);
  }
  list->add(list, &(EmberItem){EMBER_ITEM_END});
}

/* As many entries as fit. */
static void
add_legend(const EmberPage *self, EmberDisplayList *list, double y, EmberColor ink)
{
  double dot = self->style.font_size * 0.8;
  double x = MARGIN;
  list->add(list, &(EmberItem){EMBER_ITEM_GROUP, .id = "legend"});
  for (guint i = 0; self->legend && i < self->legend->len; i++) {
    const EmberLegendEntry *entry = &g_array_index(self->legend, EmberLegendEntry, i);
    double end = x + 1.5 * dot + ember_display_list_measure(list, entry->label);
    if (end > self->width - MARGIN)
      break;
    list->add(list, &(EmberItem){EMBER_ITEM_DOT, entry->color, x + dot / 2,
                                 y + self->style.row_height / 2, dot});
    ember_display_list_add_text(list, x + 1.5 * dot, y, EMBER_ANCHOR_START, ink, entry->label);
    x = end + self->style.font_size;
  }
  list->add(list, &(EmberItem){EMBER_ITEM_END});
}

static void
add_footing(const EmberPage *self, EmberDisplayList *list, EmberColor faint_ink)
{
  double y = self->height - (MARGIN + get_line_height(self) + self->style.row_height) / 2;
  g_autofree char *caption = dup_caption(self);
  g_autofree char *matched = dup_matched(self);
  double taken = *matched ? ember_display_list_measure(list, matched) + self->style.font_size : 0;
  add_legend(self, list, y - get_line_height(self), faint_ink);
  list->add(list,
            &(EmberItem){EMBER_ITEM_TEXT, faint_ink, MARGIN, y, MAX(self->content_width - taken, 1),
                         .text = caption, .id = "details"});
  list->add(list,
            &(EmberItem){EMBER_ITEM_TEXT, self->ink, self->width - MARGIN, y, self->content_width,
                         .text = matched, .id = "matched", .anchor = EMBER_ANCHOR_END});
}

void
ember_page_draw(const EmberPage *self, EmberDisplayList *list)
{
  ember_page_draw_with(self, self->kind->draw, list);
}

void
ember_page_draw_with(const EmberPage *self,
                     void (*draw_content)(const EmberPage *, EmberDisplayList *),
                     EmberDisplayList *list)
{
  const EmberColor plain[] = {list->theme->background, list->theme->background};
  const EmberColor *background = self->options->has_background ? self->options->background : plain;
  EmberColor faint_ink = self->options->has_background ? self->ink : list->theme->faint_text;
  list->numbers = EMBER_NUMBERS_ENGLISH;
  list->add(list, &(EmberItem){EMBER_ITEM_BACKGROUND, background[0], 0, 0, self->width,
                               self->height, .end_color = background[1]});
  add_heading(self, list, faint_ink);
  add_footing(self, list, faint_ink);

  list->width = self->content_width;
  list->height = self->content_height;
  list->add(list, &(EmberItem){EMBER_ITEM_GROUP, .x = MARGIN, ceil(get_top_height(self)),
                               list->width, list->height});
  draw_content(self, list);
  list->add(list, &(EmberItem){EMBER_ITEM_END});
}
