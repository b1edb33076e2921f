/* Read-only text with self and total in its gutter, and heat along its scrollbar.
 *
 * Signals: "moved", when the user puts the cursor on another row, and "activated". */
#pragma once

#include "model/base/ember-absent.h"

#include <gtk/gtk.h>

typedef struct {
  guint32 number; /* in the gutter; 0 for none */
  guint32 jump;   /* the row that it may jump to, or EMBER_NONE */
  gint64 self;
  gint64 total;
  gboolean has_callees;
} EmberListingRow;

#define EMBER_TYPE_LISTING (ember_listing_get_type())
G_DECLARE_FINAL_TYPE(EmberListing, ember_listing, EMBER, LISTING, GtkBox)

/* `label` is for screen readers. */
EmberListing *ember_listing_new(const char *label);

/* `file_name` chooses the highlighting; with NULL, each row's first word is dimmed. */
void ember_listing_set_text(EmberListing *self, const char *text, const char *file_name);
/* Of EmberListingRow, one for each row of the text. Weights are shown as shares of `whole`. */
void ember_listing_set_rows(EmberListing *self, GArray *rows, gint64 whole);

/* The row of the cursor; EMBER_NONE if there are no rows. */
guint32 ember_listing_get_cursor(EmberListing *self);
/* Emits nothing. */
void ember_listing_go_to(EmberListing *self, guint32 row);
/* Moves as the user would, to the next cooler (+1) or hotter (-1) row by total. */
void ember_listing_step(EmberListing *self, int direction);
void ember_listing_mark(EmberListing *self, guint32 row);
void ember_listing_clear_marks(EmberListing *self);
/* What a screen reader says of the cursor's row, beside its text. */
void ember_listing_describe(EmberListing *self, const char *description);
