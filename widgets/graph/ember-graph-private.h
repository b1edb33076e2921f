/* What the parts of EmberGraph share. */
#pragma once

#include "widgets/graph/ember-graph.h"

#include <adwaita.h>

/* The space round the boxes. */
#define EMBER_GRAPH_MARGIN 6

/* What part of the graph is in view. `scroll` counts from the root's edge. */
typedef struct {
  EmberViewport viewport;
  double scroll;
} EmberCamera;

struct _EmberGraph {
  EmberCanvas parent_instance;

  EmberAnalysis *analysis; /* NULL once disposed */
  gboolean is_detached;
  EmberStyle style;

  /* Copies of the analysis's, unless the graph is detached. */
  EmberViewTree *view_tree;
  EmberBranch *zoom;
  EmberBranch *selection;
  EmberViewport viewport;

  /* ember-graph-camera.c */
  EmberCamera camera; /* what is on screen, which lags behind during an animation */
  EmberCamera departure;
  EmberCamera destination;
  AdwAnimation *animation;
  guint32 n_rows;
  guint recount_source;
  gboolean is_steering;
  gboolean wants_framing; /* the zoom or the selection moved while there was no size */
  gboolean is_moving;
  gboolean follows_hotspot; /* until the user goes elsewhere */

  /* ember-graph-folds.c */
  EmberFolds folds;
  GPtrArray *unfolded;
  guint8 *opened;        /* the same per function */
  gboolean selects_fold; /* the selection stands for the closed fold that it starts */

  /* ember-graph-drawing.c; each is NULL until it is needed */
  EmberKeptColor *colors;
  EmberLayout *layout;
  GskRenderNode *overview;
  GArray *lit; /* of EmberBox */
  EmberFunctionId lit_function;
  gboolean lights_runs;

  /* ember-graph-notes.c */
  GHashTable *noted; /* a box of `layout` → its notes; NULL until it is needed */

  /* ember-graph-pointer.c */
  const EmberBox *hovered; /* in `layout` */
  guint hover_source;
  EmberBranch *clicked;
  GtkWidget *tooltip;

  /* ember-graph-keys.c */
  EmberBranch *trail; /* where the keys turned back towards the root */
};

/* ember-graph.c */
void ember_graph_select(EmberGraph *self, EmberBranch *branch);
void ember_graph_show_selection(EmberGraph *self);
void ember_graph_update_hover_text(EmberGraph *self);
gboolean ember_graph_is_list(EmberGraph *self);
/* Whether the root is at the top. */
gboolean ember_graph_hangs(EmberGraph *self);

/* ember-graph-camera.c */
void ember_graph_class_init_camera(EmberCanvasClass *klass);
void ember_graph_init_camera(EmberGraph *self);
/* The scene in view; its size is 0 until the widget has one. */
EmberScene ember_graph_get_scene(EmberGraph *self);
/* After a change of size, style or view tree. */
void ember_graph_refit(EmberGraph *self);
/* Brings the camera to the current zoom and viewport. */
void ember_graph_follow_zoom(EmberGraph *self);
void ember_graph_scroll_to_selection(EmberGraph *self);
/* If no hit of the search is in the rows in view. */
void ember_graph_scroll_to_hits(EmberGraph *self);
void ember_graph_zoom_to(EmberGraph *self, EmberBranch *branch);
void ember_graph_set_viewport(EmberCanvas *canvas, EmberViewport viewport, gboolean animate);

/* ember-graph-drawing.c */
void ember_graph_invalidate(EmberGraph *self);
/* NULL without a view tree or a size. */
const EmberLayout *ember_graph_get_layout(EmberGraph *self);
/* Where the layout's top left is in the widget. */
graphene_point_t ember_graph_get_origin(EmberGraph *self);
graphene_rect_t ember_graph_get_box_bounds(EmberGraph *self, const EmberBox *box);
void ember_graph_draw(EmberCanvas *canvas, EmberDisplayList *list);
void ember_graph_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
/* In the font of the labels, and cut to `width` unless that is -1. */
PangoLayout *ember_graph_create_text(EmberGraph *self, const char *text, int width);
void ember_graph_append_text(GtkSnapshot *snapshot, PangoLayout *text, double x, double y,
                             EmberColor color);

/* ember-graph-folds.c */
/* After a change of view tree or style. */
void ember_graph_plan_folds(EmberGraph *self);
/* As ember_folds_find(). */
EmberFold ember_graph_find_fold(EmberGraph *self, const EmberBranch *branch, guint32 *row);
void ember_graph_set_fold_open(EmberGraph *self, EmberBranch *first, gboolean is_open);
/* Opens the fold that hides the selection, if one does. */
void ember_graph_unfold_selection(EmberGraph *self);

/* ember-graph-lighting.c */
/* NULL if this graph does not point one out. */
const EmberHotspot *ember_graph_get_top_hotspot(EmberGraph *self);
char *ember_graph_describe_hotspot(EmberGraph *self, const EmberHotspot *hotspot);
void ember_graph_draw_lighting(EmberGraph *self, GtkSnapshot *snapshot);

/* ember-graph-notes.c */
void ember_graph_draw_notes(EmberGraph *self, GtkSnapshot *snapshot);
void ember_graph_forget_notes(EmberGraph *self);
/* `text`, and then a line for each note on `box`, or on the selection. */
char *ember_graph_add_notes_to(EmberGraph *self, const char *text, const EmberBox *box);
char *ember_graph_add_selected_notes_to(EmberGraph *self, const char *text);

/* ember-graph-overview.c */
void ember_graph_draw_overview(EmberGraph *self, GtkSnapshot *snapshot);
gboolean ember_graph_overview_meets(EmberGraph *self, const graphene_rect_t *area);
gboolean ember_graph_overview_contains(EmberGraph *self, double x, double y);
/* Centres the view on the rows that the overview has at `y`. */
void ember_graph_drag_overview(EmberGraph *self, double y);

/* ember-graph-pointer.c */
void ember_graph_class_init_pointer(EmberCanvasClass *klass);
/* Looks again, once the picture has settled, at what is under the pointer. */
void ember_graph_queue_hover(EmberGraph *self);

/* ember-graph-keys.c */
void ember_graph_class_init_keys(EmberCanvasClass *klass);
