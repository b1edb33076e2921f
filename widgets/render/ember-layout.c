/* Walks the part of a view tree that is in view and wide enough to see, and places its boxes. */
#include "widgets/render/ember-layout.h"

#include "widgets/render/ember-hit-map.h"

#include <math.h>

/* The children of a branch that are still to be visited. */
typedef struct {
  EmberBranch *next;
  EmberBranch *end;
} Siblings;

typedef struct {
  const EmberScene *scene;
  const EmberStyle *style;
  const EmberCallTree *tree;
  EmberColor muted;
  const guint8 *hits;         /* per function; NULL without a search */
  const EmberHitMap *hit_map; /* likewise */
  GArray *boxes;              /* NULL when only counting rows */

  /* The left edge on the view tree's axis is `origin` + `fraction`. Keeping the integer apart keeps
   * a deep zoom exact, whatever the weights. */
  gint64 origin;
  double fraction;
  double scale;
  gint64 least_width; /* of a frame that is drawn singly, on the axis */

  guint32 first_row;
  guint32 last_row;
  guint32 n_rows;
  guint64 n_boxes;
  guint64 most_boxes; /* counting stops beyond this, unless it is 0 */
} Walk;

static gboolean
is_list(EmberViewTree *view_tree)
{
  return ember_view_tree_get_tree(view_tree)->profile->structure == EMBER_STRUCTURE_NONE;
}

EmberViewport
ember_viewport_of_branch(EmberViewTree *view_tree, const EmberBranch *branch)
{
  double whole = (double)ember_view_tree_get_root(view_tree)->width;

  if (!branch || branch->width <= 0 || whole <= 0 || is_list(view_tree))
    return (EmberViewport){0, 1};
  return (EmberViewport){(double)branch->offset / whole,
                         (double)(branch->offset + branch->width) / whole};
}

static gint64
to_axis(double position)
{
  return (gint64)CLAMP(position, 0, (double)G_MAXINT64 / 2);
}

static void
aim(Walk *walk)
{
  const EmberScene *scene = walk->scene;
  const EmberBranch *root = ember_view_tree_get_root(scene->view_tree);
  const EmberBranch *zoom = scene->zoom && scene->zoom->width > 0 ? scene->zoom : root;
  EmberViewport fitted = ember_viewport_of_branch(scene->view_tree, zoom);
  EmberViewport viewport = scene->viewport;
  double span;

  if (is_list(scene->view_tree)) {
    span = (double)MAX(root->width, scene->whole);
  } else if (!(viewport.right > viewport.left) ||
             (viewport.left == fitted.left && viewport.right == fitted.right)) {
    walk->origin = zoom->offset;
    span = (double)(zoom == root ? MAX(root->width, scene->whole) : zoom->width);
  } else {
    walk->origin = to_axis(viewport.left * (double)root->width);
    walk->fraction = viewport.left * (double)root->width - (double)walk->origin;
    span = (viewport.right - viewport.left) * (double)root->width;
  }
  walk->scale = span > 0 ? scene->width / span : 0;
  if (walk->style->min_width > 0 && walk->scale > 0)
    walk->least_width = MAX(1, to_axis(ceil(walk->style->min_width / walk->scale)));
}

static double
project(const Walk *walk, gint64 position)
{
  return ((double)(position - walk->origin) - walk->fraction) * walk->scale;
}

static gint64
get_end(const EmberBranch *branch)
{
  return branch->offset + branch->width;
}

static EmberEmphasis
get_emphasis(const Walk *walk, const EmberBranch *branch)
{
  const EmberBranch *zoom = walk->scene->zoom;

  if (walk->hits)
    return walk->hits[branch->function] ? EMBER_EMPHASIS_HIT : EMBER_EMPHASIS_DIMMED;
  if (zoom && branch->depth < zoom->depth && branch->offset <= zoom->offset &&
      get_end(branch) >= get_end(zoom))
    return EMBER_EMPHASIS_DIMMED;
  return EMBER_EMPHASIS_NORMAL;
}

static EmberColor
get_fill(const Walk *walk, const EmberBranch *branch)
{
  if (!walk->scene->colors || walk->tree->baseline)
    return ember_color_of_branch(walk->style, walk->scene->view_tree, branch);
  return ember_color_recall(walk->scene->colors, walk->style, walk->tree->profile, branch->function,
                            branch->kind);
}

/* Of `box`, the branch, run, row and emphasis are set. */
static void
add_box(Walk *walk, EmberBox box, gint64 end)
{
  const EmberBranch *branch = box.branch;
  guint32 row = box.row;
  double limit = walk->scene->width;

  walk->n_rows = MAX(walk->n_rows, row + 1);
  walk->n_boxes++;
  if (!walk->boxes || row < walk->first_row)
    return;

  box.x = project(walk, branch->offset);
  box.x = CLAMP(box.x, 0, limit);
  /* A root that weighs nothing still fills the view. */
  box.width = walk->scale == 0 && row == 0 ? limit : project(walk, end);
  box.width = CLAMP(box.width, box.x, limit) - box.x;
  box.fill = box.n_merged ? walk->muted : get_fill(walk, branch);
  box.fill = ember_color_emphasize(walk->style, box.fill, box.emphasis);
  g_array_append_val(walk->boxes, box);
}

static void
add_frame(Walk *walk, EmberBranch *branch, guint32 row)
{
  add_box(walk, (EmberBox){branch, .row = row, .emphasis = get_emphasis(walk, branch)},
          get_end(branch));
}

/* The first sibling that ends after `position`, or `siblings.end`. It gallops before it bisects,
 * since the answer is usually near. */
static EmberBranch *
seek(Siblings siblings, gint64 position)
{
  EmberBranch *low = siblings.next;
  EmberBranch *high = low;

  for (gssize step = 1; high < siblings.end && get_end(high) <= position; step *= 2) {
    low = high + 1;
    high += MIN(step, siblings.end - high);
  }
  while (low < high) {
    EmberBranch *middle = low + (high - low) / 2;

    if (get_end(middle) <= position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static Siblings
get_visible_children(const Walk *walk, EmberBranch *parent)
{
  guint32 n_children;
  EmberBranch *children = ember_view_tree_get_children(walk->scene->view_tree, parent, &n_children);
  Siblings visible = {children, n_children ? children + n_children : children};
  double width = walk->scene->width;

  if (parent->offset < walk->origin)
    visible.next = seek(visible, walk->origin);
  if (project(walk, get_end(parent)) > width + 1e-6) {
    gint64 right = walk->origin + to_axis(walk->fraction + width / walk->scale);
    EmberBranch *last = seek(visible, right);

    visible.end =
        last < visible.end && project(walk, last->offset) < width - 1e-6 ? last + 1 : last;
  }
  return visible;
}

static EmberEmphasis
get_run_emphasis(const Walk *walk, const EmberBranch *first, const EmberBranch *end)
{
  if (!walk->hit_map || first->depth < walk->first_row)
    return EMBER_EMPHASIS_NORMAL;
  for (const EmberBranch *branch = first; branch < end; branch++) {
    if (branch->width > 0 && ember_hit_map_holds(walk->hit_map, branch))
      return EMBER_EMPHASIS_HIT;
  }
  return EMBER_EMPHASIS_DIMMED;
}

/* Takes the narrow siblings that come next, as far as they are alike in holding hits. No wide one
 * fits between two probes, so without a search the cost follows the run's width on screen. */
static void
add_run(Walk *walk, Siblings *siblings)
{
  EmberBox run = {siblings->next, .row = siblings->next->depth};

  while (siblings->next < siblings->end && siblings->next->width < walk->least_width) {
    EmberBranch *probe = seek(*siblings, siblings->next->offset + walk->least_width - 1);
    EmberEmphasis emphasis = get_run_emphasis(walk, siblings->next, probe);

    if (siblings->next != run.branch && emphasis != run.emphasis)
      break;
    run.emphasis = emphasis;
    siblings->next = probe;
  }
  run.n_merged = (guint32)(siblings->next - run.branch);
  if (get_end(siblings->next - 1) > run.branch->offset)
    add_box(walk, run, get_end(siblings->next - 1));
}

/* Counts what lies beyond a branch that is wholly in view, if that spares unfolding it. */
static gboolean
survey_beyond(Walk *walk, const EmberBranch *branch)
{
  EmberSurvey survey = {walk->least_width, walk->last_row,
                        walk->most_boxes ? walk->most_boxes : G_MAXUINT64, walk->n_boxes};

  if (walk->boxes || branch->offset < walk->origin ||
      project(walk, get_end(branch)) > walk->scene->width + 1e-6 ||
      !ember_view_tree_survey(walk->scene->view_tree, branch, &survey))
    return FALSE;
  walk->n_rows = MAX(walk->n_rows, survey.depth + 1);
  walk->n_boxes = survey.n_branches;
  return TRUE;
}

static void
walk_tree(Walk *walk)
{
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Siblings));
  EmberBranch *root = ember_view_tree_get_root(walk->scene->view_tree);
  Siblings siblings = {root, root + 1};

  while (siblings.next < siblings.end || stack->len) {
    EmberBranch *branch = siblings.next;

    if (walk->most_boxes && walk->n_boxes > walk->most_boxes)
      return;
    if (branch == siblings.end) {
      siblings = g_array_index(stack, Siblings, stack->len - 1);
      g_array_set_size(stack, stack->len - 1);
    } else if (branch->width < walk->least_width && branch != root) {
      add_run(walk, &siblings);
    } else {
      siblings.next++;
      add_frame(walk, branch, branch->depth);
      if (branch->depth >= walk->last_row || walk->scale == 0 || survey_beyond(walk, branch))
        continue;
      if (siblings.next < siblings.end)
        g_array_append_val(stack, siblings);
      siblings = get_visible_children(walk, branch);
    }
  }
}

static void
walk_list(Walk *walk)
{
  EmberBranch *root = ember_view_tree_get_root(walk->scene->view_tree);
  guint32 n_bars;
  EmberBranch *bars = ember_view_tree_get_children(walk->scene->view_tree, root, &n_bars);

  for (guint32 row = walk->first_row; walk->boxes && row <= MIN(walk->last_row, n_bars); row++) {
    add_frame(walk, row ? &bars[row - 1] : root, row);
  }
  walk->n_rows = n_bars + 1;
}

static void
run_walk(Walk *walk)
{
  walk->tree = ember_view_tree_get_tree(walk->scene->view_tree);
  walk->muted = ember_style_get_theme(walk->style)->muted;
  aim(walk);
  if (is_list(walk->scene->view_tree))
    walk_list(walk);
  else
    walk_tree(walk);
}

guint32
ember_scene_count_rows(const EmberScene *scene, const EmberStyle *style)
{
  Walk walk = {.scene = scene, .style = style, .last_row = G_MAXUINT32};

  run_walk(&walk);
  return walk.n_rows;
}

gboolean
ember_scene_fits(const EmberScene *scene, const EmberStyle *style, guint32 n_rows,
                 guint64 most_boxes)
{
  Walk walk = {.scene = scene, .style = style, .last_row = n_rows - 1, .most_boxes = most_boxes};

  run_walk(&walk);
  return walk.n_boxes <= most_boxes;
}

static guint32
to_row(double rows)
{
  return (guint32)CLAMP(rows, 0, G_MAXUINT32);
}

static void
place_rows(EmberLayout *self)
{
  double row_height = self->style.row_height;
  const EmberTheme *theme = ember_style_get_theme(&self->style);

  for (guint i = 0; i < self->n_boxes; i++) {
    EmberBox *box = &self->boxes[i];
    double from_root = box->row * row_height - self->scene.scroll;

    box->y =
        self->style.icicle || self->is_list ? from_root : self->height - from_root - row_height;
    /* A label runs on past its bar, so both should take the same ink. */
    if (self->is_list && self->style.dark && box->emphasis == EMBER_EMPHASIS_NORMAL && box->row)
      box->fill =
          ember_color_mix(box->fill, theme->background, self->style.high_contrast ? 0.7 : 0.5);
  }
}

EmberLayout *
ember_layout_new(const EmberScene *scene, const EmberStyle *style)
{
  EmberLayout *self = g_new0(EmberLayout, 1);
  Walk walk = {.scene = &self->scene, .style = style, .last_row = G_MAXUINT32};

  self->scene = *scene;
  self->style = *style;
  self->is_list = is_list(scene->view_tree);
  if (self->is_list)
    self->scene.zoom = NULL;

  walk.boxes = g_array_sized_new(FALSE, FALSE, sizeof(EmberBox), 1024);
  if (scene->search &&
      scene->search->tree->profile == ember_view_tree_get_tree(scene->view_tree)->profile)
    walk.hits = scene->search->functions;
  if (walk.hits && !self->is_list)
    walk.hit_map = ember_hit_map_obtain(scene->view_tree, scene->search);
  if (scene->height > 0) {
    walk.first_row = to_row(scene->scroll / style->row_height);
    walk.last_row = to_row(ceil((scene->scroll + scene->height) / style->row_height) - 1);
  } else {
    self->scene.scroll = 0;
  }
  run_walk(&walk);

  self->height = scene->height > 0 ? scene->height : walk.n_rows * style->row_height;
  self->n_boxes = walk.boxes->len;
  self->boxes = (EmberBox *)g_array_free(walk.boxes, FALSE);
  place_rows(self);
  return self;
}

void
ember_layout_free(EmberLayout *self)
{
  if (self)
    g_free(self->boxes);
  g_free(self);
}

const EmberBox *
ember_layout_pick(const EmberLayout *self, double x, double y)
{
  if (x < 0 || x >= self->scene.width)
    return NULL;
  for (guint i = 0; i < self->n_boxes; i++) {
    const EmberBox *box = &self->boxes[i];

    if (y >= box->y && y < box->y + self->style.row_height &&
        (self->is_list || (x >= box->x && x < box->x + box->width)))
      return box;
  }
  return NULL;
}

const EmberBox *
ember_layout_find(const EmberLayout *self, const EmberBranch *branch)
{
  for (guint i = 0; i < self->n_boxes; i++) {
    if (self->boxes[i].branch == branch)
      return self->boxes[i].n_merged ? NULL : &self->boxes[i];
  }
  return NULL;
}
