/* Walks the part of a view tree that is in view and wide enough to see, and places its boxes. */
#include "widgets/render/ember-layout.h"

#include "widgets/render/ember-hit-map.h"

#include <math.h>

/* In font sizes: a narrower run has no room to name what its frames call. */
#define LEAST_RUN_WITH_CALLEES 4
/* Each run among common callees takes another pass over their nodes. */
#define MOST_NESTED_COMMONS 2
#define MOST_KEPT_COMMONS 256
#define COMMONS_KEY "ember-layout-commons"

/* The children of a branch that are still to be visited. */
typedef struct {
  EmberBranch *next;
  EmberBranch *end;
  guint32 row;
  /* The one that carries on a fold, if any, and how many frames that still has. */
  EmberBranch *folded;
  guint32 n_folded;
  gboolean is_open;
  EmberViewTree *common; /* where they are from, if not from the scene's view tree */
  guint n_commons;       /* how many runs they stand on */
} Siblings;

typedef struct {
  const EmberScene *scene;
  const EmberStyle *style;
  const EmberCallTree *tree;
  EmberColor muted;
  const guint8 *hits;         /* per function; NULL without a search */
  const EmberHitMap *hit_map; /* likewise */
  EmberFolds folds;
  GPtrArray *commons;
  GArray *boxes; /* NULL when only counting rows */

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
  return !ember_profile_has_stacks(ember_view_tree_get_tree(view_tree)->profile);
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
  return ember_color_recall(walk->scene->colors, walk->style, walk->tree, branch->function,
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
  if (box.n_folded)
    box.fill = ember_color_mix(box.fill, ember_style_get_theme(walk->style)->background,
                               walk->style->high_contrast ? 0 : 0.45);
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
get_visible_children(const Walk *walk, EmberViewTree *common, EmberBranch *parent, guint32 row)
{
  guint32 n_children;
  EmberBranch *children =
      ember_view_tree_get_children(common ? common : walk->scene->view_tree, parent, &n_children);
  Siblings visible = {children, n_children ? children + n_children : children, row,
                      .common = common};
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
get_run_emphasis(const Walk *walk, guint32 row, const EmberBranch *first, const EmberBranch *end)
{
  if (!walk->hit_map || row < walk->first_row)
    return EMBER_EMPHASIS_NORMAL;
  for (const EmberBranch *branch = first; branch < end; branch++) {
    if (branch->width > 0 && ember_hit_map_holds(walk->hit_map, branch))
      return EMBER_EMPHASIS_HIT;
  }
  return EMBER_EMPHASIS_DIMMED;
}

/* Takes the narrow siblings that come next, as far as they are alike in holding hits. No wide one
 * fits between two probes, so without a search the cost follows the run's width on screen. */
static EmberBox
add_run(Walk *walk, Siblings *siblings)
{
  EmberBox run = {siblings->next, .row = siblings->row,
                  .flags = siblings->common ? EMBER_BOX_COMMON : 0};

  while (siblings->next < siblings->end && siblings->next->width < walk->least_width) {
    EmberBranch *probe = seek(*siblings, siblings->next->offset + walk->least_width - 1);
    EmberEmphasis emphasis = get_run_emphasis(walk, run.row, siblings->next, probe);

    if (siblings->next != run.branch && emphasis != run.emphasis)
      break;
    run.emphasis = emphasis;
    siblings->next = probe;
  }
  run.n_merged = (guint32)(siblings->next - run.branch);
  if (get_end(siblings->next - 1) > run.branch->offset)
    add_box(walk, run, get_end(siblings->next - 1));
  return run;
}

typedef struct {
  guint32 n_siblings;
  EmberViewTree *view_tree;
} Common;

static void
free_common(gpointer data)
{
  g_object_unref(((Common *)data)->view_tree);
  g_free(data);
}

/* What the frames of a run call, which their view tree keeps from one layout to the next. */
static EmberViewTree *
obtain_common(const EmberScene *scene, EmberViewTree *source, const EmberBox *run)
{
  GHashTable *kept = g_object_get_data(G_OBJECT(source), COMMONS_KEY);
  Common *common = kept ? g_hash_table_lookup(kept, run->branch) : NULL;

  if (common && common->n_siblings == run->n_merged)
    return common->view_tree;
  if (scene->is_moving)
    return NULL;
  if (!kept || g_hash_table_size(kept) >= MOST_KEPT_COMMONS) {
    kept = g_hash_table_new_full(NULL, NULL, NULL, free_common);
    g_object_set_data_full(G_OBJECT(source), COMMONS_KEY, kept, (GDestroyNotify)g_hash_table_unref);
  }
  common = g_new(Common, 1);
  *common = (Common){run->n_merged, ember_view_tree_new_common(source, run->branch, run->n_merged)};
  g_hash_table_insert(kept, run->branch, common);
  return common->view_tree;
}

/* Adds a run, and returns the callees to show beyond it. */
static Siblings
visit_run(Walk *walk, Siblings *siblings)
{
  EmberBox run = add_run(walk, siblings);
  double width = (double)(get_end(siblings->next - 1) - run.branch->offset) * walk->scale;
  EmberViewTree *common = NULL;

  if (walk->style->compact && siblings->n_commons < MOST_NESTED_COMMONS &&
      run.row < walk->last_row && width >= LEAST_RUN_WITH_CALLEES * walk->style->font_size &&
      !ember_view_tree_is_inverted(walk->scene->view_tree))
    common = obtain_common(walk->scene,
                           siblings->common ? siblings->common : walk->scene->view_tree, &run);
  if (!common)
    return (Siblings){0};
  if (walk->commons)
    g_ptr_array_add(walk->commons, g_object_ref(common));

  Siblings callees =
      get_visible_children(walk, common, ember_view_tree_get_root(common), run.row + 1);
  callees.n_commons = siblings->n_commons + 1;
  return callees;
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

/* Adds the next of the siblings unless a fold hides it, and returns its children. Those that leave
 * a closed fold on the way stand on it, so a gap is still self weight and nothing else. */
static Siblings
visit_frame(Walk *walk, Siblings *siblings)
{
  EmberBranch *branch = siblings->next++;
  gboolean carries_on = branch == siblings->folded;
  EmberFold fold = {.n_frames = siblings->n_folded, .is_open = siblings->is_open};
  guint32 row = siblings->row;

  if (!carries_on)
    fold = siblings->common ? (EmberFold){0} : ember_folds_measure(&walk->folds, branch);
  if (!carries_on || fold.is_open) {
    EmberBox box = {branch, .row = row++, .emphasis = get_emphasis(walk, branch),
                    .n_folded = fold.is_open ? 0 : fold.n_frames,
                    .flags = siblings->common ? EMBER_BOX_COMMON : 0};

    box.flags |= fold.is_open && !carries_on ? EMBER_BOX_OPENS_FOLD : 0;
    add_box(walk, box, get_end(branch));
  }
  if (row > walk->last_row || walk->scale == 0 || survey_beyond(walk, branch))
    return (Siblings){0};

  Siblings children = get_visible_children(walk, siblings->common, branch, row);
  children.n_commons = siblings->n_commons;
  if (fold.n_frames > 1) {
    children.folded = ember_view_tree_get_main_child(walk->scene->view_tree, branch);
    children.n_folded = fold.n_frames - 1;
    children.is_open = fold.is_open;
  }
  return children;
}

static void
walk_tree(Walk *walk)
{
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Siblings));
  EmberBranch *root = ember_view_tree_get_root(walk->scene->view_tree);
  Siblings siblings = {root, root + 1};

  while (siblings.next != siblings.end || stack->len) {
    if (walk->most_boxes && walk->n_boxes > walk->most_boxes)
      return;
    if (siblings.next == siblings.end) {
      siblings = g_array_index(stack, Siblings, stack->len - 1);
      g_array_set_size(stack, stack->len - 1);
      continue;
    }
    Siblings children = siblings.next->width < walk->least_width && siblings.next != root
                            ? visit_run(walk, &siblings)
                            : visit_frame(walk, &siblings);
    if (children.next == children.end)
      continue;
    if (siblings.next != siblings.end)
      g_array_append_val(stack, siblings);
    siblings = children;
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

static const guint8 *
get_hits(const EmberScene *scene)
{
  const EmberSearch *search = scene->search;

  return search && search->tree->profile == ember_view_tree_get_tree(scene->view_tree)->profile
             ? search->functions
             : NULL;
}

EmberFolds
ember_scene_get_folds(const EmberScene *scene)
{
  EmberFolds folds = scene->folds;

  folds.hits = get_hits(scene);
  folds.zoom = scene->zoom;
  return folds;
}

static void
run_walk(Walk *walk)
{
  walk->tree = ember_view_tree_get_tree(walk->scene->view_tree);
  walk->muted = ember_style_get_theme(walk->style)->muted;
  walk->folds = ember_scene_get_folds(walk->scene);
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
  walk.commons = self->commons = g_ptr_array_new_with_free_func(g_object_unref);
  walk.hits = get_hits(scene);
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
  self->scale = walk.scale;
  self->n_boxes = walk.boxes->len;
  self->boxes = (EmberBox *)g_array_free(walk.boxes, FALSE);
  place_rows(self);
  return self;
}

void
ember_layout_free(EmberLayout *self)
{
  if (!self)
    return;
  g_ptr_array_unref(self->commons);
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
  EmberFolds folds = ember_scene_get_folds(&self->scene);
  EmberFold fold = ember_folds_find(&folds, branch, NULL);

  if (fold.n_frames && !fold.is_open)
    branch = fold.first;
  for (guint i = 0; i < self->n_boxes; i++) {
    if (self->boxes[i].branch == branch)
      return self->boxes[i].n_merged ? NULL : &self->boxes[i];
  }
  return NULL;
}
