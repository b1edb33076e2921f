/* The common items, and the text that goes in a box. */
#include "widgets/render/ember-display-list.h"

#include <math.h>

#define LEAST_WIDTH_WITH_BORDER 7

void
ember_display_list_add_area(EmberDisplayList *self, double x, double y, double width, double height,
                            EmberColor color)
{
  self->add(self, &(EmberItem){EMBER_ITEM_AREA, color, x, y, width, height});
}

void
ember_display_list_add_veil(EmberDisplayList *self, double x, double y, double width, double height,
                            EmberColor color, float opacity)
{
  self->add(self,
            &(EmberItem){EMBER_ITEM_AREA, color, x, y, width, height, .transparency = 1 - opacity});
}

void
ember_display_list_add_text(EmberDisplayList *self, double x, double y, EmberAnchor anchor,
                            EmberColor color, const char *text)
{
  self->add(self, &(EmberItem){EMBER_ITEM_TEXT, color, x, y, .text = text, .anchor = anchor});
}

double
ember_display_list_measure(EmberDisplayList *self, const char *text)
{
  return self->measure(ember_text(text), self);
}

void
ember_display_list_add_border(EmberDisplayList *self, const EmberItem *box)
{
  if (self->style.high_contrast && box->width >= LEAST_WIDTH_WITH_BORDER &&
      !(box->frame && self->is_interactive))
    self->add(self,
              &(EmberItem){EMBER_ITEM_OUTLINE, self->theme->text, box->x, box->y, box->width});
}

gboolean
ember_display_list_has_room(const EmberDisplayList *self, double width)
{
  double size = self->style.font_size;
  /* Like flamegraph.pl, an SVG has labels however low its rows. */
  return width >= size * 2 && size > 0 &&
         (self->is_interactive || self->style.row_height >= size * 0.8);
}

/* The script of an SVG works out the same inset and room. */
double
ember_display_list_get_inset(const EmberDisplayList *self)
{
  return round(self->style.font_size / 3);
}

void
ember_display_list_add_label(EmberDisplayList *self, const EmberItem *box, EmberColor ink,
                             const char *name)
{
  double inset = ember_display_list_get_inset(self);
  g_autoptr(GString) label = g_string_new(NULL);
  (self->style.raw_names ? ember_label_shorten_raw : ember_label_shorten)(
      label, name, box->width - 1 - 1.5 * inset, self->measure, self);
  if (label->len > 0)
    self->add(self,
              &(EmberItem){EMBER_ITEM_LABEL, ink, box->x + inset, box->y, .text = label->str});
}

void
ember_display_list_add_labels(EmberDisplayList *self, const EmberItem *box, EmberColor ink,
                              const char *name, const char *figure)
{
  EmberItem rest = *box;
  rest.width -= ember_display_list_measure(self, figure) + 2 * ember_display_list_get_inset(self);
  ember_display_list_add_label(self, &rest, ink, name);
  self->add(self, &(EmberItem){EMBER_ITEM_LABEL, ink,
                               box->x + box->width - 1 - ember_display_list_get_inset(self), box->y,
                               .text = figure, .anchor = EMBER_ANCHOR_END});
}
