/* Recovering a tree from the boxes of a flame graph: a box's parent is the box that spans it in
 * the next row towards the root. */
#include "parsers/formats/flamegraph/ember-frame-boxes.h"

#include <glib/gi18n.h>

/* These keep the search linear when boxes pile up on one spot or have no parent. */
#define MOST_CANDIDATES 64
#define EXTRA_ROWS_PER_BOX 32

typedef struct {
  guint row;       /* in the tree */
  guint gap_row;   /* stands for missing frames above it, or EMBER_NONE */
  gint64 unfilled; /* its weight, less that of the children found so far */
} Placed;

typedef struct {
  const EmberFrameBoxes *picture;
  EmberFrameBox *boxes;
  guint n_boxes;
  EmberTreeRows *tree;
  EmberProfileBuilder *builder;

  GArray *levels; /* where each row of boxes starts, then their end */
  gint64 pitch;   /* the least distance between rows */
  Placed *placed;
  Placed top;
  guint64 extra_rows;

  guint n_orphans;
  guint n_doubtful;
  guint64 orphan_line;
  guint64 doubtful_line;
} Nesting;

/* Orientation */

static int
compare_boxes(gconstpointer a, gconstpointer b)
{
  const EmberFrameBox *first = a;
  const EmberFrameBox *second = b;
  if (first->y != second->y)
    return first->y < second->y ? -1 : 1;
  if (first->left != second->left)
    return first->left < second->left ? -1 : 1;
  return (first->right > second->right) - (first->right < second->right);
}

/* The root is in the first or last row. Without it, rows get lighter away from where it was. */
static gboolean
is_icicle(const EmberFrameBox *boxes, guint n_boxes)
{
  gint64 top = G_MAXINT64;
  gint64 bottom = G_MININT64;
  for (guint i = 0; i < n_boxes; i++) {
    top = MIN(top, boxes[i].y);
    bottom = MAX(bottom, boxes[i].y);
  }

  const EmberFrameBox *root = NULL;
  double balance = 0;
  for (const EmberFrameBox *box = boxes; box < boxes + n_boxes; box++) {
    if (box->is_root && (box->y == top || box->y == bottom) &&
        (!root || box->weight > root->weight))
      root = box;
    balance += (double)(box->right - box->left) * (double)((box->y - top) - (bottom - box->y));
  }
  return top != bottom && (root ? root->y == top : balance < 0);
}

static void
find_levels(Nesting *nesting)
{
  nesting->pitch = G_MAXINT64;
  for (guint i = 0; i < nesting->n_boxes; i++) {
    gint64 distance = i > 0 ? nesting->boxes[i].y - nesting->boxes[i - 1].y : G_MAXINT64;
    if (distance > 0) {
      g_array_append_val(nesting->levels, i);
      nesting->pitch = MIN(nesting->pitch, distance);
    }
  }
  g_array_append_val(nesting->levels, nesting->n_boxes);
}

/* Parents */

/* How well `parent` fits `child`, larger being better; negative if it cannot be its parent. Overlap
 * comes first, and room for the child's weight decides between equals. */
static gint64
rate_parent(const Nesting *nesting, guint parent, const EmberFrameBox *child)
{
  const EmberFrameBox *box = &nesting->boxes[parent];
  gint64 tolerance = nesting->picture->tolerance;
  gint64 overhang = MAX(box->left - child->left, child->right - box->right);
  if (overhang > tolerance)
    return -1;
  if (tolerance > 0 && box->weight != EMBER_UNKNOWN && box->weight >= 0 &&
      child->weight > box->weight)
    return -1;
  return 2 * (tolerance - MAX(overhang, 0)) + (child->weight <= nesting->placed[parent].unfilled);
}

static guint
find_in_level(const Nesting *nesting, guint level, const EmberFrameBox *child,
              gboolean *is_doubtful)
{
  guint first = g_array_index(nesting->levels, guint, level);
  guint end = g_array_index(nesting->levels, guint, level + 1);
  gint64 tolerance = nesting->picture->tolerance;

  guint low = first;
  for (guint high = end; low < high;) {
    guint middle = low + (high - low) / 2;
    if (nesting->boxes[middle].left <= child->left + tolerance)
      low = middle + 1;
    else
      high = middle;
  }

  guint best = EMBER_NONE;
  gint64 best_rating = -1;
  for (guint i = low; i > first && low - i < MOST_CANDIDATES; i--) {
    gint64 rating = rate_parent(nesting, i - 1, child);
    if (rating >= 0 && rating >= best_rating) {
      *is_doubtful = rating == best_rating;
      best = i - 1;
      best_rating = rating;
    }
    if (nesting->boxes[i - 1].right < child->left - tolerance)
      break;
  }
  return best;
}

static guint
get_gap_row(Nesting *nesting, Placed *below, const EmberFrameBox *orphan)
{
  if (nesting->n_orphans++ == 0)
    nesting->orphan_line = orphan->line;
  if (below->gap_row == EMBER_NONE) {
    EmberTreeRow gap = {
        .frame =
            ember_profile_builder_named_frame(nesting->builder, ember_text("[missing frames]")),
        .line = orphan->line,
    };
    below->gap_row = ember_tree_rows_add(nesting->tree, below->row, &gap);
  }
  return below->gap_row;
}

/* The tree's row for the parent of a box in `level`. */
static guint
find_parent(Nesting *nesting, guint level, const EmberFrameBox *box)
{
  if (level == 0 && !nesting->picture->is_cut)
    return EMBER_NONE;

  for (guint below = level; below-- > 0;) {
    gboolean is_doubtful = FALSE;
    guint parent = find_in_level(nesting, below, box, &is_doubtful);
    if (parent == EMBER_NONE) {
      if (nesting->extra_rows == 0)
        break;
      nesting->extra_rows--;
      continue;
    }

    Placed *placed = &nesting->placed[parent];
    if (box->weight > 0)
      placed->unfilled = MAX(placed->unfilled, 0) - box->weight;
    if (is_doubtful && box->weight > 0 && nesting->n_doubtful++ == 0)
      nesting->doubtful_line = box->line;
    gboolean is_adjacent = box->y - nesting->boxes[parent].y - nesting->pitch <= nesting->pitch / 2;
    return is_adjacent ? placed->row : get_gap_row(nesting, placed, box);
  }
  return get_gap_row(nesting, &nesting->top, box);
}

static void
place_box(Nesting *nesting, guint level, guint index)
{
  const EmberFrameBox *box = &nesting->boxes[index];
  gboolean is_root = level == 0 && box->is_root && g_array_index(nesting->levels, guint, 1) == 1;
  EmberTreeRow row = {is_root ? EMBER_ROW_SUM : EMBER_ROW_FUNCTION, box->frame, .line = box->line};
  guint parent = is_root ? EMBER_NONE : find_parent(nesting, level, box);
  guint added = ember_tree_rows_add(nesting->tree, parent, &row);

  *ember_tree_rows_get_weight(nesting->tree, added, 0) =
      (EmberRowWeight){box->weight, EMBER_UNKNOWN, nesting->picture->step};
  nesting->placed[index] = (Placed){added, EMBER_NONE, box->weight};
  if (is_root)
    nesting->top.row = added;
}

static void
warn_of_doubts(const Nesting *nesting)
{
  if (nesting->n_orphans > 0)
    ember_profile_builder_warn(
        nesting->builder, nesting->orphan_line,
        ngettext("The caller of %u frame is not in the picture. It is shown as “[missing frames]”.",
                 "The callers of %u frames are not in the picture. They are shown as “[missing "
                 "frames]”.",
                 nesting->n_orphans),
        nesting->n_orphans);
  if (nesting->n_doubtful > 0)
    ember_profile_builder_warn(
        nesting->builder, nesting->doubtful_line,
        ngettext("%u frame is too narrow to tell its caller for certain.",
                 "%u frames are too narrow to tell their callers for certain.",
                 nesting->n_doubtful),
        nesting->n_doubtful);
}

gboolean
ember_frame_boxes_nest(const EmberFrameBoxes *picture, EmberTreeRows *tree,
                       EmberProfileBuilder *builder)
{
  g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(guint));
  g_autofree Placed *placed = g_new0(Placed, picture->boxes->len);
  Nesting nesting = {
      picture,
      (EmberFrameBox *)picture->boxes->data,
      picture->boxes->len,
      tree,
      builder,
      levels,
      .placed = placed,
      .top = {EMBER_NONE, EMBER_NONE},
      .extra_rows = (guint64)picture->boxes->len * EXTRA_ROWS_PER_BOX,
  };

  gboolean root_is_on_top = is_icicle(nesting.boxes, nesting.n_boxes);
  for (guint i = 0; i < nesting.n_boxes && !root_is_on_top; i++)
    nesting.boxes[i].y = -nesting.boxes[i].y;
  g_array_sort(picture->boxes, compare_boxes);
  find_levels(&nesting);

  for (guint level = 0; level + 1 < levels->len; level++) {
    guint end = g_array_index(levels, guint, level + 1);
    for (guint i = g_array_index(levels, guint, level); i < end; i++)
      place_box(&nesting, level, i);
  }
  warn_of_doubts(&nesting);
  return root_is_on_top;
}
