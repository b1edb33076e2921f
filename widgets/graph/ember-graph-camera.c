/* What part of the graph is in view: zoom, pan, scrolling, and the glide from one to the next. */
#include "widgets/graph/ember-graph-private.h"

#include <math.h>

#define GLIDE_MILLISECONDS 220
#define RECOUNT_MILLISECONDS 120
/* Below this, doubles no longer tell the pixels of a viewport apart. */
#define LEAST_SPAN 1e-12
/* Ancestors that stay in view beside a frame that was zoomed to. */
#define CONTEXT_ROWS 3

static double
get_span(EmberViewport viewport)
{
  return viewport.right - viewport.left;
}

EmberScene
ember_graph_get_scene(EmberGraph *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  return (EmberScene){
      .view_tree = self->view_tree,
      .zoom = self->zoom,
      .viewport = self->camera.viewport,
      .search = self->analysis ? ember_analysis_get_search(self->analysis) : NULL,
      .width = MAX(0, gtk_widget_get_width(widget) - 2 * EMBER_GRAPH_MARGIN),
      .height = MAX(0, gtk_widget_get_height(widget) - EMBER_GRAPH_MARGIN),
      .scroll = round(self->camera.scroll),
      .folds = self->folds,
      .is_moving = self->is_moving,
  };
}

static gboolean
is_ready(EmberGraph *self)
{
  EmberScene scene = ember_graph_get_scene(self);

  return scene.view_tree && scene.width > 0 && scene.height > 0;
}

/* The scroll at which the last row is in view. */
static double
get_last_scroll(EmberGraph *self)
{
  return MAX(0, self->n_rows * self->style.row_height + EMBER_GRAPH_MARGIN -
                    ember_graph_get_scene(self).height);
}

/* Rows that a pan leaves empty stay within reach, so that the view never jumps. */
static void
update_adjustment(EmberGraph *self)
{
  double page = gtk_widget_get_height(GTK_WIDGET(self));
  double range = MAX(get_last_scroll(self), self->camera.scroll);
  double value = ember_graph_hangs(self) ? self->camera.scroll : range - self->camera.scroll;

  ember_canvas_configure(self, GTK_ORIENTATION_VERTICAL, value, range + page, page);
}

static void
on_scrolled(EmberCanvas *canvas, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  EmberGraph *self = EMBER_GRAPH(canvas);
  double value = gtk_adjustment_get_value(adjustment);
  double range = gtk_adjustment_get_upper(adjustment) - gtk_adjustment_get_page_size(adjustment);

  self->follows_hotspot = FALSE;
  self->camera.scroll = MAX(0, ember_graph_hangs(self) ? value : range - value);
  self->departure.scroll = self->destination.scroll = self->camera.scroll;
  ember_graph_invalidate(self);
}

/* Only rows with something wide enough to see count, so there is no void to scroll into. */
static void
count_rows(EmberGraph *self)
{
  EmberScene scene = ember_graph_get_scene(self);

  g_clear_handle_id(&self->recount_source, g_source_remove);
  g_clear_pointer(&self->overview, gsk_render_node_unref);
  self->is_moving = scene.is_moving = FALSE;
  scene.viewport = self->viewport;
  self->n_rows = is_ready(self) ? ember_scene_count_rows(&scene, &self->style) : 0;
}

static void
move_camera(EmberGraph *self, EmberCamera camera)
{
  self->camera = camera;
  update_adjustment(self);
  ember_graph_invalidate(self);
}

static gboolean
recount(gpointer data)
{
  EmberGraph *self = data;

  self->recount_source = 0;
  count_rows(self);
  move_camera(self, self->camera);
  return G_SOURCE_REMOVE;
}

/* The span changes by the same factor in each step, which the eye takes for an even pace. */
static void
on_glide(double progress, gpointer data)
{
  EmberGraph *self = data;
  EmberCamera from = self->departure;
  EmberCamera to = self->destination;
  double from_span = MAX(get_span(from.viewport), LEAST_SPAN);
  double to_span = MAX(get_span(to.viewport), LEAST_SPAN);
  double span = from_span * pow(to_span / from_span, progress);
  double way =
      fabs(to_span / from_span - 1) < 1e-6 ? progress : (from_span - span) / (from_span - to_span);
  double left = from.viewport.left + (to.viewport.left - from.viewport.left) * way;
  EmberCamera between = {{left, left + span}, from.scroll + (to.scroll - from.scroll) * progress};

  self->is_moving = progress < 1;
  move_camera(self, progress < 1 ? between : to);
}

gboolean
ember_graph_is_animating(EmberGraph *self)
{
  return adw_animation_get_state(self->animation) == ADW_ANIMATION_PLAYING;
}

static EmberCamera
get_resting_camera(EmberGraph *self)
{
  return ember_graph_is_animating(self) ? self->destination : self->camera;
}

/* libadwaita skips to the end if the widget is hidden or the desktop has animations off. */
static void
glide_to(EmberGraph *self, double scroll)
{
  self->departure = self->camera;
  self->destination = (EmberCamera){self->viewport, scroll};
  adw_animation_reset(self->animation);
  adw_animation_play(self->animation);
}

static void
jump_to(EmberGraph *self, double scroll)
{
  self->destination = (EmberCamera){self->viewport, scroll};
  if (ember_graph_is_animating(self))
    adw_animation_skip(self->animation);
  move_camera(self, self->destination);
}

static double
get_row_start(EmberGraph *self, const EmberBranch *branch)
{
  guint32 row, n_bars;

  ember_graph_find_fold(self, branch, &row);
  if (branch->parent && ember_graph_is_list(self))
    row =
        (guint32)(branch - ember_view_tree_get_children(self->view_tree, branch->parent, &n_bars)) +
        1;
  return row * self->style.row_height;
}

/* The nearest scroll that shows `branch`, and a row on either side of it if there is room. */
static double
scroll_to_show(EmberGraph *self, const EmberBranch *branch, double scroll)
{
  double row_height = self->style.row_height;
  double start = get_row_start(self, branch);
  double spare = ember_graph_get_scene(self).height - row_height;

  if (start >= scroll && start <= scroll + spare)
    return scroll;
  scroll = start < scroll ? start - MIN(row_height, spare) : start - MAX(0, spare - row_height);
  return CLAMP(scroll, 0, MAX(get_last_scroll(self), start - spare));
}

/* Scrolls no further than it takes to make room for what the zoomed frame calls. */
static double
scroll_to_frame_zoom(EmberGraph *self)
{
  double rows_in_view = ember_graph_get_scene(self).height / self->style.row_height;
  double context = MIN(CONTEXT_ROWS, floor(rows_in_view / 4)) * self->style.row_height;

  if (ember_graph_is_list(self))
    return MIN(self->camera.scroll, get_last_scroll(self));
  return CLAMP(get_row_start(self, self->zoom) - context, 0, get_last_scroll(self));
}

static gboolean
is_fitted(EmberGraph *self)
{
  EmberViewport fitted = ember_viewport_of_branch(self->view_tree, self->zoom);

  return fabs(get_span(fitted) - get_span(self->viewport)) <= get_span(fitted) * 1e-9;
}

/* As near the root as leaves the top hotspot in view, with what it is mostly in if there is room.
 */
static double
scroll_to_hotspot(EmberGraph *self, const EmberHotspot *hotspot)
{
  EmberBranch *mostly;
  EmberBranch *branch = ember_view_tree_locate_hotspot(self->view_tree, hotspot, &mostly);
  double row_height = self->style.row_height;
  double scroll;

  if (!branch)
    return 0;
  scroll = get_row_start(self, mostly ? mostly : branch) + CONTEXT_ROWS * row_height -
           ember_graph_get_scene(self).height;
  scroll = MIN(ceil(scroll / row_height) * row_height, get_row_start(self, branch) - row_height);
  return CLAMP(scroll, 0, get_last_scroll(self));
}

void
ember_graph_refit(EmberGraph *self)
{
  double scroll;

  count_rows(self);
  scroll = MIN(get_resting_camera(self).scroll, get_last_scroll(self));
  if (self->wants_framing && is_ready(self)) {
    self->wants_framing = FALSE;
    scroll = is_fitted(self) ? scroll_to_frame_zoom(self) : scroll;
    if (self->selection && ember_branch_is_within(self->selection, self->zoom))
      scroll = scroll_to_show(self, self->selection, scroll);
  }
  if (self->follows_hotspot && is_ready(self) && !self->selection && !ember_graph_is_zoomed(self) &&
      ember_graph_get_top_hotspot(self) && !ember_view_tree_is_inverted(self->view_tree))
    scroll = scroll_to_hotspot(self, ember_graph_get_top_hotspot(self));
  if (ember_graph_is_animating(self))
    self->destination.scroll = scroll;
  else
    self->camera.scroll = scroll;
  move_camera(self, self->camera);
}

void
ember_graph_follow_zoom(EmberGraph *self)
{
  self->follows_hotspot = FALSE;
  if (!is_ready(self)) {
    self->wants_framing = TRUE;
    jump_to(self, 0);
  } else if (self->is_steering) {
    jump_to(self, self->camera.scroll);
    self->is_moving = TRUE;
    g_clear_handle_id(&self->recount_source, g_source_remove);
    self->recount_source = g_timeout_add(RECOUNT_MILLISECONDS, recount, self);
  } else {
    count_rows(self);
    glide_to(self, is_fitted(self) ? scroll_to_frame_zoom(self)
                                   : MIN(get_resting_camera(self).scroll, get_last_scroll(self)));
  }
}

void
ember_graph_scroll_to_selection(EmberGraph *self)
{
  double scroll = get_resting_camera(self).scroll;
  double wanted;

  if (!is_ready(self)) {
    self->wants_framing = TRUE;
    return;
  }
  wanted = self->selection ? scroll_to_show(self, self->selection, scroll) : scroll;
  if (wanted != scroll)
    glide_to(self, wanted);
}

/* The hit that is fewest rows from those in view; a frame of its own comes before any run. */
static const EmberBox *
find_nearest_hit(const EmberLayout *layout, double first_row, double last_row)
{
  const EmberBox *nearest = NULL;
  double least = INFINITY;

  for (guint i = 0; i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];
    double distance = MAX(MAX(first_row - box->row, box->row - last_row), 0) +
                      (box->n_merged ? (double)G_MAXUINT32 : 0);

    if (box->emphasis == EMBER_EMPHASIS_HIT && !(box->flags & EMBER_BOX_COMMON) &&
        distance < least) {
      nearest = box;
      least = distance;
    }
  }
  return nearest;
}

void
ember_graph_scroll_to_hits(EmberGraph *self)
{
  EmberScene scene = ember_graph_get_scene(self);
  double scroll = get_resting_camera(self).scroll;
  double row_height = self->style.row_height;
  double rows_in_view = scene.height / row_height;
  g_autoptr(EmberLayout) layout = NULL;
  const EmberBox *hit;

  if (!scene.search || !scene.search->n_frames || !is_ready(self) ||
      !gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  scene.viewport = self->viewport;
  scene.height = 0;
  layout = ember_layout_new(&scene, &self->style);
  hit = find_nearest_hit(layout, scroll / row_height, scroll / row_height + rows_in_view - 1);
  if (hit && scroll_to_show(self, hit->branch, scroll) != scroll)
    glide_to(self,
             CLAMP((hit->row - floor(rows_in_view / 2)) * row_height, 0, get_last_scroll(self)));
}

gboolean
ember_graph_is_zoomed(EmberGraph *self)
{
  return self->zoom && !ember_graph_is_list(self) &&
         (self->zoom->parent || get_span(self->viewport) < 1);
}

static void
follow_own_zoom(EmberGraph *self)
{
  ember_graph_follow_zoom(self);
  g_signal_emit_by_name(self, "zoom-changed");
}

void
ember_graph_zoom_to(EmberGraph *self, EmberBranch *branch)
{
  if (!self->view_tree || ember_graph_is_list(self))
    return;
  if (!self->is_detached) {
    ember_analysis_zoom_to(self->analysis, branch);
    return;
  }
  self->zoom = branch ? branch : ember_view_tree_get_root(self->view_tree);
  self->viewport = ember_viewport_of_branch(self->view_tree, self->zoom);
  follow_own_zoom(self);
}

void
ember_graph_reset_zoom(EmberGraph *self)
{
  ember_graph_zoom_to(self, NULL);
}

static gboolean
covers(EmberGraph *self, const EmberBranch *branch, EmberViewport viewport)
{
  EmberViewport own = ember_viewport_of_branch(self->view_tree, branch);
  double slack = get_span(viewport) * 1e-9;

  return own.left <= viewport.left + slack && own.right >= viewport.right - slack;
}

void
ember_graph_set_viewport(EmberCanvas *canvas, EmberViewport viewport, gboolean animate)
{
  EmberGraph *self = EMBER_GRAPH(canvas);

  if (viewport.left == self->viewport.left && viewport.right == self->viewport.right)
    return;

  self->is_steering = !animate;
  if (self->is_detached) {
    self->viewport = viewport;
    while (self->zoom->parent && !covers(self, self->zoom, viewport))
      self->zoom = self->zoom->parent;
    follow_own_zoom(self);
  } else {
    ember_analysis_set_viewport(self->analysis, viewport);
  }
  self->is_steering = FALSE;
}

static gboolean
get_view(EmberCanvas *canvas, EmberViewport *viewport, double *least_span)
{
  EmberGraph *self = EMBER_GRAPH(canvas);
  gint64 whole = ember_view_tree_get_root(self->view_tree)->width;

  *viewport = self->viewport;
  /* Nothing is narrower than one unit of weight. */
  *least_span = MAX(LEAST_SPAN, 1.0 / (double)MAX(whole, 1));
  return !ember_graph_is_list(self);
}

static gboolean
reset_view(EmberCanvas *canvas)
{
  if (!ember_graph_is_zoomed(EMBER_GRAPH(canvas)))
    return FALSE;
  ember_graph_reset_zoom(EMBER_GRAPH(canvas));
  return TRUE;
}

void
ember_graph_class_init_camera(EmberCanvasClass *klass)
{
  static const EmberCanvasZoom zoom = {EMBER_GRAPH_MARGIN, get_view, ember_graph_set_viewport,
                                       reset_view};

  ember_canvas_class_set_zoom(klass, &zoom);
  klass->scrolled = on_scrolled;
}

void
ember_graph_init_camera(EmberGraph *self)
{
  self->viewport = (EmberViewport){0, 1};
  self->camera = self->departure = self->destination = (EmberCamera){self->viewport, 0};
  self->animation =
      adw_timed_animation_new(GTK_WIDGET(self), 0, 1, GLIDE_MILLISECONDS,
                              adw_callback_animation_target_new(on_glide, self, NULL));
  adw_timed_animation_set_easing(ADW_TIMED_ANIMATION(self->animation), ADW_EASE_OUT_CUBIC);
}
