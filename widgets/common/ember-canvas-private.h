/* What the canvas shares with its input handling. */
#pragma once

#include "widgets/common/ember-canvas.h"

typedef struct {
  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberPainter *painter;  /* NULL until it is needed */
  GskRenderNode *picture; /* likewise */
  graphene_rect_t bounds; /* of the picture */
  char *hover_text;
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  gboolean is_configuring;

  /* ember-canvas-input.c */
  gboolean has_pointer;
  graphene_point_t pointer;
  gboolean is_dragging;
  gboolean is_drag_taken; /* by the class, so it does not pan */
  graphene_point_t start; /* of a drag or a pinch */
  EmberViewport grabbed;  /* as that began */
  double scrolled;        /* how far the drag has moved the rows */
} EmberCanvasPrivate;

EmberCanvasPrivate *ember_canvas_get_private(gpointer self);
void ember_canvas_add_controllers(EmberCanvas *self);
