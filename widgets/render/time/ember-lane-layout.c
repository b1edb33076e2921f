#include "widgets/render/time/ember-lane-layout.h"

#include <math.h>

#define LANE_GAP 6

EmberLaneLayout *
ember_lane_layout_new(EmberLanes *lanes, const EmberStyle *style)
{
  EmberLaneLayout *self = g_new0(EmberLaneLayout, 1);
  self->lanes = ember_lanes_ref(lanes);
  self->timeline = lanes->timeline;
  self->is_expanded = g_new0(guint8, lanes->count + 1);
  self->tops = g_new0(double, lanes->count + 1);
  self->is_expanded[lanes->first_track] = lanes->n_threads == 1;
  ember_lane_layout_arrange(self, style);
  return self;
}

void
ember_lane_layout_free(EmberLaneLayout *self)
{
  ember_lanes_unref(self->lanes);
  g_free(self->is_expanded);
  g_free(self->tops);
  g_free(self);
}

void
ember_lane_layout_arrange(EmberLaneLayout *self, const EmberStyle *style)
{
  self->row_height = style->row_height;
  for (guint i = 0; i < self->lanes->count; i++) {
    double body = self->is_expanded[i] ? ember_lane_layout_get_body_height(self, i) : 0;
    self->is_expanded[i] = body > 0;
    self->tops[i + 1] = self->tops[i] + ember_lane_layout_get_header_height(self, i) + body;
  }
}

double
ember_lane_layout_get_height(const EmberLaneLayout *self)
{
  return self->tops[self->lanes->count];
}

guint
ember_lane_layout_find(const EmberLaneLayout *self, double y)
{
  guint low = 0;
  guint high = self->lanes->count;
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
ember_lane_layout_get_body_height(const EmberLaneLayout *self, guint lane)
{
  const EmberLane *own = &self->lanes->lanes[lane];
  double rows = own->n_rows;
  if (own->track != EMBER_NONE)
    rows += self->timeline->tracks[own->track].depth;
  return rows > 0 ? rows * self->row_height + LANE_GAP : 0;
}

double
ember_lane_layout_get_header_height(const EmberLaneLayout *self, guint lane)
{
  const EmberLane *own = &self->lanes->lanes[lane];
  double row = ceil(self->row_height);
  return row + 2 * EMBER_LANE_PADDING + (own->curve ? row : 0) +
         (own->kind == EMBER_LANE_THREAD && own->markers ? EMBER_MARKER_STRIP : 0);
}

double
ember_lane_layout_get_header_top(const EmberLaneLayout *self, guint lane, double scroll)
{
  double lowest = self->tops[lane + 1] - ember_lane_layout_get_header_height(self, lane);
  return MAX(MIN(scroll, lowest), self->tops[lane]);
}

double
ember_lane_layout_get_row_top(const EmberLaneLayout *self, guint lane, guint row)
{
  return self->tops[lane] + ember_lane_layout_get_header_height(self, lane) +
         row * self->row_height;
}

double
ember_lane_layout_get_level_top(const EmberLaneLayout *self, guint lane, guint32 level)
{
  return ember_lane_layout_get_row_top(self, lane, self->lanes->lanes[lane].n_rows + level - 1);
}
