/* The tracks of a timeline stacked one under another. */
#include "widgets/render/time/ember-track-list.h"

#include <math.h>

#define HEADER_PADDING 8
#define TRACK_GAP 6

EmberTrackList *
ember_track_list_new(EmberTimeline *timeline, const EmberStyle *style, guint64 rows)
{
  EmberTrackList *self = g_new0(EmberTrackList, 1);
  self->timeline = ember_timeline_ref(timeline);
  self->is_expanded = g_new0(guint8, timeline->n_tracks + 1);
  self->tops = g_new0(double, timeline->n_tracks + 1);

  guint64 used = 0;
  for (guint i = 0; i < timeline->n_tracks; i++) {
    used += timeline->tracks[i].depth;
    self->is_expanded[i] = i == 0 || used <= rows;
  }
  ember_track_list_arrange(self, style);
  return self;
}

void
ember_track_list_free(EmberTrackList *self)
{
  ember_timeline_unref(self->timeline);
  g_free(self->is_expanded);
  g_free(self->tops);
  g_free(self);
}

void
ember_track_list_arrange(EmberTrackList *self, const EmberStyle *style)
{
  self->row_height = style->row_height;
  self->header_height = ceil(style->row_height) + HEADER_PADDING;
  for (guint i = 0; i < self->timeline->n_tracks; i++) {
    double rows = self->timeline->tracks[i].depth * self->row_height + TRACK_GAP;
    self->tops[i + 1] = self->tops[i] + self->header_height + (self->is_expanded[i] ? rows : 0);
  }
}

double
ember_track_list_get_height(const EmberTrackList *self)
{
  return self->tops[self->timeline->n_tracks];
}

guint
ember_track_list_find(const EmberTrackList *self, double y)
{
  guint low = 0;
  guint high = self->timeline->n_tracks;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (self->tops[middle + 1] <= y)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

double
ember_track_list_get_row_top(const EmberTrackList *self, guint track, guint32 level)
{
  return self->tops[track] + self->header_height + (level - 1) * self->row_height;
}

double
ember_track_list_get_header_top(const EmberTrackList *self, guint track, double scroll)
{
  return CLAMP(scroll, self->tops[track], self->tops[track + 1] - self->header_height);
}
