/* The base of the widgets that draw a picture of an analysis. It turns pointer, touch and keys into
 * hover, clicks, zoom, pan and the frame menu, so that they work alike in all of them.
 *
 * Property: "hover-text", read-only, for a status line; "" when there is nothing to say. */
#pragma once

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/render/ember-painter.h"

#define EMBER_TYPE_CANVAS (ember_canvas_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberCanvas, ember_canvas, EMBER, CANVAS, GtkWidget)

/* The part of the horizontal axis that is in view. */
typedef struct {
  double margin; /* beside the picture, in pixels */
  /* FALSE if this picture has no zoom. `least_span` is how far in it goes. */
  gboolean (*get)(EmberCanvas *self, EmberViewport *viewport, double *least_span);
  void (*set)(EmberCanvas *self, EmberViewport viewport, gboolean animate);
  /* FALSE if there was no zoom to reset. */
  gboolean (*reset)(EmberCanvas *self);
  /* Nullable: the width of what stands before the picture and its margin. */
  double (*get_gutter)(EmberCanvas *self);
} EmberCanvasZoom;

/* The first four are required. The rest are called only while `has_picture` holds. */
struct _EmberCanvasClass {
  GtkWidgetClass parent_class;

  EmberUpdateFunc update; /* at once */
  gboolean (*has_picture)(EmberCanvas *self);
  void (*draw)(EmberCanvas *self, EmberDisplayList *list);
  /* The pointer has moved or left. */
  void (*hover)(EmberCanvas *self);

  /* Returns TRUE if a drag from here is for `drag`; any other pans. */
  gboolean (*press)(EmberCanvas *self, double x, double y, GdkModifierType held);
  void (*drag)(EmberCanvas *self, double x, double y, gboolean is_final);
  void (*click)(EmberCanvas *self, int n_presses, double x, double y);

  /* The rest are required with ember_canvas_class_set_zoom(). */
  const EmberCanvasZoom *zoom;
  void (*scrolled)(EmberCanvas *self, GtkOrientation orientation, GtkAdjustment *adjustment);
  /* Where the selected frame is; FALSE if it is not in view. */
  gboolean (*locate_selection)(EmberCanvas *self, graphene_rect_t *bounds);
  /* Selects the frame at `point`, or that of the keys if it is NULL; FALSE if there is none. */
  gboolean (*prepare_menu)(EmberCanvas *self, const graphene_point_t *point);
};

typedef struct {
  const char *keys; /* as gtk_shortcut_trigger_parse_string() takes them */
  gboolean (*press)(gpointer self, int argument); /* FALSE leaves the key to the window */
  int argument;
} EmberCanvasKey;

/* For class_init. Both keep their static argument. */
void ember_canvas_class_add_keys(gpointer klass, const EmberCanvasKey *keys, guint n_keys);
/* Brings the wheel, pinch, drag and keys that zoom and pan, and the frame menu. */
void ember_canvas_class_set_zoom(gpointer klass, const EmberCanvasZoom *zoom);

/* Once, before the widget is shown. */
void ember_canvas_bind(gpointer self, EmberAnalysis *analysis);
EmberAnalysisBinding *ember_canvas_get_binding(gpointer self);
EmberAnalysis *ember_canvas_get_analysis(gpointer self);
EmberStyle ember_canvas_get_style(gpointer self);

/* The picture is kept as an image, so that hover and selection cost only what is drawn over it. */
void ember_canvas_append_picture(gpointer self, GtkSnapshot *snapshot,
                                 const graphene_rect_t *bounds);
/* Has it drawn again. */
void ember_canvas_invalidate(gpointer self);
EmberPainter *ember_canvas_get_painter(gpointer self);
void ember_snapshot_fill(GtkSnapshot *snapshot, graphene_rect_t bounds, EmberColor color);
/* A line within `bounds`. */
void ember_snapshot_outline(GtkSnapshot *snapshot, graphene_rect_t bounds, float line,
                            EmberColor color);

/* FALSE if the pointer is elsewhere or pans, or a key was pressed since it moved. */
gboolean ember_canvas_get_pointer(gpointer self, double *x, double *y);
const char *ember_canvas_get_hover_text(gpointer self);
/* Takes `text`, which may be NULL. */
void ember_canvas_set_hover_text(gpointer self, char *text);
/* The same, and tells it to screen readers too. */
void ember_canvas_announce(gpointer self, char *text);

/* In (+1) or out (-1), round the selection if it is in view. */
gboolean ember_canvas_step_zoom(gpointer self, int direction);

/* For a canvas in a GtkScrolledWindow. All is in pixels, and configuring calls no `scrolled`. */
GtkAdjustment *ember_canvas_get_adjustment(gpointer self, GtkOrientation orientation);
void ember_canvas_configure(gpointer self, GtkOrientation orientation, double value, double whole,
                            double page);
