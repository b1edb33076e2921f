/* A picture as plain items, back to front. Every picture is drawn to one of these, and a back end
 * (the painter, or SVG) reads each item as it is added, so a large one takes no memory. */
#pragma once

#include "model/base/ember-numbers.h"
#include "widgets/render/ember-label.h"
#include "widgets/render/ember-layout.h"

#define EMBER_TITLE_SCALE 1.4 /* of the font's size */

typedef enum {
  EMBER_ITEM_AREA,       /* a rectangle, never less than a pixel */
  EMBER_ITEM_BOX,        /* a row high, less the gaps that part it from its neighbours */
  EMBER_ITEM_OUTLINE,    /* round the box before it */
  EMBER_ITEM_LABEL,      /* text in the box before it */
  EMBER_ITEM_TEXT,       /* a row high; cut to `width`, if given, where the font is known */
  EMBER_ITEM_DOT,        /* a circle `width` across, centred on (x, y) */
  EMBER_ITEM_BACKGROUND, /* from `color` at the top to `end_color` at the bottom */
  EMBER_ITEM_GROUP,      /* with a width, what follows is placed within it and cut to it */
  EMBER_ITEM_END,        /* of a group */
} EmberItemType;

typedef enum {
  EMBER_ANCHOR_START,
  EMBER_ANCHOR_MIDDLE,
  EMBER_ANCHOR_END,
} EmberAnchor;

/* Its pointers are nullable, and are borrowed only while it is added. */
typedef struct {
  guint8 type; /* EmberItemType */
  EmberColor color;
  double x;
  double y;
  double width;
  double height;
  const char *text;
  const char *tooltip;
  const char *id;        /* for scripts */
  const EmberBox *frame; /* what a box of the graph stands for */
  float transparency;    /* of an area, from 0 to 1 */
  guint8 anchor;         /* EmberAnchor: which part of a text lies at `x` */
  guint8 is_title;       /* text at EMBER_TITLE_SCALE */
  EmberColor end_color;
} EmberItem;

typedef struct _EmberDisplayList EmberDisplayList;

/* The first member of its back end, which fills it in. */
struct _EmberDisplayList {
  void (*add)(EmberDisplayList *self, const EmberItem *item);
  EmberMeasureFunc measure; /* its data is the list */
  EmberStyle style;         /* with a font size of 0, boxes have no text */
  const EmberTheme *theme;
  EmberNumberStyle numbers;
  double width;
  double height;
  double pixel;            /* in units; 0 for an SVG, which has none */
  gboolean is_interactive; /* tooltips show, and a script may move frames and their labels */
};

void ember_display_list_add_area(EmberDisplayList *self, double x, double y, double width,
                                 double height, EmberColor color);
/* An area that lets what is behind it show through. */
void ember_display_list_add_veil(EmberDisplayList *self, double x, double y, double width,
                                 double height, EmberColor color, float opacity);
/* Centred in the row whose top is `y`. */
void ember_display_list_add_text(EmberDisplayList *self, double x, double y, EmberAnchor anchor,
                                 EmberColor color, const char *text);
double ember_display_list_measure(EmberDisplayList *self, const char *text);

/* The next four follow a box, which is cut to the view so that its label stays in sight. */

/* Its outline, if the style calls for one. */
void ember_display_list_add_border(EmberDisplayList *self, const EmberItem *box);
/* Whether a box this wide is worth finding a name and an ink for. */
gboolean ember_display_list_has_room(const EmberDisplayList *self, double width);
/* How far a label starts from the edge of its box. */
double ember_display_list_get_inset(const EmberDisplayList *self);
/* `name`, shortened to fit; nothing if no useful part does. */
void ember_display_list_add_label(EmberDisplayList *self, const EmberItem *box, EmberColor ink,
                                  const char *name);
/* The same, with `figure` whole at the other end. */
void ember_display_list_add_labels(EmberDisplayList *self, const EmberItem *box, EmberColor ink,
                                   const char *name, const char *figure);
