/* A view tree as the boxes that are in view. The painter, hit-testing and the SVG writer all read
 * them. The cost follows the pixels in view, not the size of the tree. */
#pragma once

#include "model/session/ember-analysis.h"
#include "model/tree/ember-folds.h"
#include "widgets/render/ember-colors.h"

/* What to lay out. Only `view_tree` and `width` are needed; the rest may be zero. */
typedef struct {
  EmberViewTree *view_tree;
  EmberBranch *zoom;         /* its ancestors are dimmed */
  EmberViewport viewport;    /* if empty, that of `zoom` */
  const EmberSearch *search; /* hits are highlighted and the rest dimmed */
  gint64 whole;              /* the weight that fills the root's place, if more than it: --total */
  double width;
  /* The slice in view, counted from the root's edge, which in a flame graph is the bottom. Boxes
   * are placed within it. With no `height`, it is all the rows that have a box. */
  double scroll;
  double height;
  EmberKeptColor *colors; /* for the view tree's profile; speeds up one layout after another */
  EmberFolds folds;       /* their zoom and hits are taken from the above */
  gboolean is_moving; /* one of many in a zoom or pan, which has no time for a pass over the tree */
} EmberScene;

typedef enum {
  EMBER_BOX_OPENS_FOLD = 1 << 0, /* the first frame of a fold that is open */
  EMBER_BOX_COMMON = 1 << 1,     /* merged from beyond a run: see ember_view_tree_new_common() */
} EmberBoxFlags;

typedef struct {
  /* For a run of siblings too narrow to draw singly, or for a fold, the first of them. */
  EmberBranch *branch;
  guint32 n_merged; /* the length of such a run; 0 for a frame of its own */
  guint32 row;      /* its depth less what is folded, or its place in a list of frames */
  /* From the top left of the slice, and cut to its width. A box is a row high; gaps between boxes
   * are left to whoever draws them. */
  double x;
  double y;
  double width;
  EmberColor fill;  /* with the emphasis applied */
  guint8 emphasis;  /* EmberEmphasis; a run is a hit if it hides one, however deep */
  guint16 n_folded; /* the length of a fold that is closed, else 0 */
  guint8 flags;     /* EmberBoxFlags */
} EmberBox;

typedef struct {
  EmberScene scene;
  EmberStyle style;
  /* A list of frames, as ranked bars: the root, then a row per function, always from the top down.
   * Name and figure run along the whole row, whatever the width of the bar. */
  gboolean is_list;
  double height;      /* of the slice */
  double scale;       /* from the view tree's axis to pixels */
  GPtrArray *commons; /* the view trees of EMBER_BOX_COMMON */
  guint n_boxes;
  EmberBox *boxes; /* in preorder */
} EmberLayout;

/* Borrows what the scene and the style point to. */
EmberLayout *ember_layout_new(const EmberScene *scene, const EmberStyle *style);
void ember_layout_free(EmberLayout *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLayout, ember_layout_free)

/* The box at a point, or of a branch or the fold that holds it; NULL if there is none. */
const EmberBox *ember_layout_pick(const EmberLayout *self, double x, double y);
const EmberBox *ember_layout_find(const EmberLayout *self, const EmberBranch *branch);

/* The scene's folds, made complete. */
EmberFolds ember_scene_get_folds(const EmberScene *scene);
/* How many rows have a box when the scene is not cut to a slice. */
guint32 ember_scene_count_rows(const EmberScene *scene, const EmberStyle *style);
/* Whether the first `n_rows` rows have at most `most_boxes` boxes. Neither may be 0. */
gboolean ember_scene_fits(const EmberScene *scene, const EmberStyle *style, guint32 n_rows,
                          guint64 most_boxes);
/* The viewport that `branch` fills. */
EmberViewport ember_viewport_of_branch(EmberViewTree *view_tree, const EmberBranch *branch);
