#include "widgets/render/ember-lighting.h"

#include "widgets/render/ember-hit-map.h"

static gboolean
fold_holds(const EmberLayout *layout, const EmberBox *box, EmberFunctionId function)
{
  EmberBranch *branch = box->branch;

  for (guint i = 1; i < box->n_folded && branch->function != function; i++)
    branch = ember_view_tree_get_main_child(layout->scene.view_tree, branch);
  return branch->function == function;
}

/* Parts that are less than a pixel apart become one. */
static void
light_run(const EmberBox *run, const EmberHitMap *map, double scale, GArray *lit)
{
  const EmberBranch *last = run->branch + run->n_merged - 1;
  /* The view may have cut off either end, but not by more than a narrow frame. */
  double right = run->x + run->width;
  guint n_before = lit->len;

  for (EmberBranch *branch = run->branch; branch <= last; branch++) {
    if (branch->width == 0 || !ember_hit_map_holds(map, branch))
      continue;
    double x = MIN(run->x + (double)(branch->offset - run->branch->offset) * scale, right);
    EmberBox *part = lit->len > n_before ? &g_array_index(lit, EmberBox, lit->len - 1) : NULL;

    if (!part || x > part->x + part->width + 1) {
      g_array_append_vals(lit, run, 1);
      part = &g_array_index(lit, EmberBox, lit->len - 1);
      part->x = x;
    }
    part->width = MIN(x + (double)branch->width * scale, right) - part->x;
  }
}

GArray *
ember_layout_light(const EmberLayout *layout, EmberFunctionId function)
{
  GArray *lit = g_array_new(FALSE, FALSE, sizeof(EmberBox));
  const EmberHitMap *map = NULL;

  for (const EmberBox *box = layout->boxes; box < layout->boxes + layout->n_boxes; box++) {
    if (!box->n_merged) {
      if (fold_holds(layout, box, function))
        g_array_append_vals(lit, box, 1);
    } else if (!layout->scene.is_moving) {
      map = map ? map : ember_hit_map_obtain_for_function(layout->scene.view_tree, function);
      light_run(box, map, layout->scale, lit);
    }
  }
  return lit;
}
