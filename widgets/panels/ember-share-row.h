/* A row of the Threads panel: a thread, a group of them, or a label's value. */
#pragma once

#include "model/tree/ember-changes.h"
#include "widgets/time/ember-time-data.h"

#include <gtk/gtk.h>

typedef struct {
  const char *name;
  const char *tooltip; /* nullable, as are the other pointers */
  const char *details; /* in place of the weight */
  gint64 weight;
  gint64 whole;
  const gint64 *selected;            /* the selected frame's part of the weight */
  const EmberDifference *difference; /* shown in place of the share */
  double largest_points;             /* of any row's difference */
  EmberTimeData *sparklines;
  guint32 series; /* of those, or EMBER_NONE */
} EmberShare;

GtkWidget *ember_share_row_new(void);
void ember_share_row_fill(GtkWidget *row, const EmberCallTree *tree, const EmberShare *share);

/* Highest for what got slowest, then for what got fastest, and lowest for noise. */
gint64 ember_difference_get_rank(const EmberDifference *self);
/* Of those that are no noise. */
double ember_differences_find_largest(const EmberDifference *differences, guint count);
