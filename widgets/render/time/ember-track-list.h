/* The tracks of a timeline stacked one under another: which are expanded, and where each lies. */
#pragma once

#include "model/session/ember-style.h"
#include "model/time/ember-timeline.h"

typedef struct {
  EmberTimeline *timeline;
  double header_height;
  double row_height;
  guint8 *is_expanded; /* per track; call ember_track_list_arrange() after changing it */
  double *tops;        /* per track, and then the height of them all */
} EmberTrackList;

/* Expands the first tracks, for as long as they come to at most `rows`, and always the first. */
EmberTrackList *ember_track_list_new(EmberTimeline *timeline, const EmberStyle *style,
                                     guint64 rows);
void ember_track_list_free(EmberTrackList *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTrackList, ember_track_list_free)

void ember_track_list_arrange(EmberTrackList *self, const EmberStyle *style);
double ember_track_list_get_height(const EmberTrackList *self);
/* The track at `y`, or the number of tracks if that is under the last. */
guint ember_track_list_find(const EmberTrackList *self, double y);
/* The top of a level's row. */
double ember_track_list_get_row_top(const EmberTrackList *self, guint track, guint32 level);
/* A header stays at the top of the view for as long as its track is in it. */
double ember_track_list_get_header_top(const EmberTrackList *self, guint track, double scroll);
