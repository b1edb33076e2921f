#pragma once

#include "widgets/source/ember-listing.h"

struct _EmberListing {
  GtkBox parent_instance;

  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkTextTag *marked;
  GtkTextTag *dim;
  GtkWidget *heading;
  GtkWidget *gutter;
  GtkWidget *heat;

  GArray *rows;
  gint64 whole;
  gint64 hottest; /* total */
  guint8 *lanes;  /* per row, of its jump, from 1 beside the text */
  guint n_lanes;
  guint32 cursor;
  guint scroller; /* a tick callback */
  guint n_scrolls;
  gboolean is_quiet;
};

static inline const EmberListingRow *
ember_listing_get_row(const EmberListing *self, guint32 row)
{
  return &g_array_index(self->rows, EmberListingRow, row);
}

/* Makes the heading, the gutter and the heat. */
void ember_listing_make_margins(EmberListing *self);
/* After the rows change. */
void ember_listing_arrange_margins(EmberListing *self);
