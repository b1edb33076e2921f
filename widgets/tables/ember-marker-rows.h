/* A profile's markers, filtered, sorted and summed by name. Needs no GTK, and any thread may list.
 */
#pragma once

#include "model/profile/ember-profile.h"

/* In the order of the template. */
typedef enum {
  EMBER_MARKER_COLUMN_NAME,
  EMBER_MARKER_COLUMN_THREAD,
  EMBER_MARKER_COLUMN_START,
  EMBER_MARKER_COLUMN_DURATION,
  EMBER_MARKER_COLUMN_DETAIL,
} EmberMarkerColumn;

typedef struct {
  const char *name; /* NULL for all */
  const char *text; /* sought in name, thread and detail, ignoring case; NULL or "" for any */
  gint64 least;     /* duration */
  EmberMarkerColumn column;
  gboolean ascending;
} EmberMarkerOptions;

typedef struct {
  const char *name;
  guint count;
  gint64 total; /* at most EMBER_MAX_TIME */
  gint64 longest;
} EmberMarkerSummary;

typedef struct {
  EmberProfile *profile;
  EmberMarkerOptions options;

  /* Set by ember_marker_rows_list(). */
  GArray *markers; /* of guint32, in EmberProfile.markers */
  /* Of EmberMarkerSummary: what passes the text and the least duration, whatever name is chosen.
   * The first has no name and stands for all; the others follow by total. */
  GArray *summaries;
  gint64 longest;     /* of the listed */
  const char *name;   /* that all the listed have; or NULL */
  gboolean is_narrow; /* the text leaves out some of that name */
  /* The least duration or, without one, about that of the slowest tenth of that name. 0 if that
   * leaves none faster. */
  gint64 slow;
} EmberMarkerRows;

/* Cheap. Copies the options. */
EmberMarkerRows *ember_marker_rows_new(EmberProfile *profile, EmberMarkerOptions options);
/* Does the work, once. */
void ember_marker_rows_list(gpointer rows, GCancellable *cancellable);
EmberMarkerRows *ember_marker_rows_ref(EmberMarkerRows *self);
void ember_marker_rows_unref(EmberMarkerRows *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMarkerRows, ember_marker_rows_unref)

/* These give NULL past the last row, or if `self` is NULL. */
const EmberMarker *ember_marker_rows_get(const EmberMarkerRows *self, guint position);
const EmberMarkerSummary *ember_marker_rows_get_summary(const EmberMarkerRows *self,
                                                        guint position);
/* The name of the marker's thread; "" if it has none. */
const char *ember_marker_rows_name_thread(const EmberMarkerRows *self, const EmberMarker *marker);
