/* The heat map, with its axes and its legend. */
#pragma once

#include "model/time/ember-heat-map.h"
#include "widgets/render/time/ember-ruler.h"

typedef struct {
  const EmberHeatMap *map;
  const EmberMetric *metric;
  const EmberQuery *query; /* for its ranges */
  const char *search;      /* what the map is restricted to; nullable */
} EmberHeatScene;

/* Where the cells lie in a picture of this size. */
cairo_rectangle_t ember_heat_get_plot(const EmberHeatMap *map, const EmberStyle *style,
                                      double width, double height);
cairo_rectangle_t ember_heat_locate(const EmberHeatMap *map, cairo_rectangle_t plot, guint cell);
/* The nearest cell. */
guint ember_heat_pick(const EmberHeatMap *map, cairo_rectangle_t plot, double x, double y);

char *ember_heat_describe(const EmberHeatScene *scene, guint cell, EmberNumberStyle numbers);
void ember_heat_draw(const EmberHeatScene *scene, EmberDisplayList *list);
