/* One line of text in a list. It is shaped only when drawn, so the rows that a list keeps ready
 * out of sight cost next to nothing. */
#pragma once

#include "model/session/ember-style.h"
#include "model/tree/ember-changes.h"
#include "widgets/common/ember-analysis-binding.h"

#include <gtk/gtk.h>

typedef enum {
  EMBER_CELL_NAME,   /* shortened as the graph's labels are */
  EMBER_CELL_TEXT,   /* loses its middle */
  EMBER_CELL_CODE,   /* loses its end */
  EMBER_CELL_NUMBER, /* at the right, and never cut */
  EMBER_CELL_BAR,    /* a number over a bar */
} EmberCellType;

typedef struct {
  const char *text;
  const char *tooltip; /* NULL for the whole text, if some was cut */
  const char *brief;   /* nullable: stands in for a name that would be cut, or that is part of it */
  double bar;          /* from 0 to 1 */
  gboolean has_color;  /* shows a swatch, or colours the bar */
  EmberColor color;
  gboolean is_dim;
  gboolean is_hit;
  gboolean is_raw; /* a name that must keep its spelling */
} EmberCellContent;

#define EMBER_TYPE_CELL (ember_cell_get_type())
G_DECLARE_FINAL_TYPE(EmberCell, ember_cell, EMBER, CELL, GtkWidget)

/* At least as wide as `chars` digits. */
GtkWidget *ember_cell_new(EmberCellType type, guint chars);
/* A box of an EMBER_CELL_NAME and an EMBER_CELL_BAR: a row of a side panel. */
GtkWidget *ember_cell_pair_new(void);
/* `cell` is an EmberCell. */
void ember_cell_set(gpointer cell, EmberCellContent content);
const char *ember_cell_get_text(EmberCell *self);
gboolean ember_cell_is_hit(EmberCell *self);

/* For an EMBER_CELL_BAR: the share that `weight` is of `whole`, with the weight as tooltip. */
void ember_cell_set_weight(gpointer cell, const EmberCallTree *tree, gint64 weight, gint64 whole,
                           gboolean is_lower_bound);
/* For an EMBER_CELL_BAR: a change, whose bar is full at `largest_points`. Noise is dim and has
 * none. */
void ember_cell_set_change(gpointer cell, const EmberDifference *difference, double largest_points,
                           const char *tooltip);
/* Shows `brief` (nullable) in place of a name that is not raw, which becomes the tooltip. */
void ember_cell_set_brief(gpointer cell, EmberCellContent name, const char *brief);
/* Puts the bar on another scale than its text. */
void ember_cell_set_bar(gpointer cell, double bar);
/* Name, colour and whether the search matches, for a function of `profile`, which the analysis may
 * have left behind. `kind` is the frame's, or EMBER_KIND_UNKNOWN. */
EmberCellContent ember_cell_describe_function(EmberAnalysis *analysis, const EmberProfile *profile,
                                              EmberFunctionId function, EmberKind kind);
