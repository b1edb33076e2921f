/* Lays the graph out for a page. */
#include "app/export/ember-graph-content.h"

#include "model/base/ember-error.h"
#include "model/base/ember-parallel.h"
#include "widgets/render/ember-graph-picture.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_TOTAL 1e18 /* below EMBER_MAX_WEIGHT */
#define LEAST_NODES_PER_FUNCTION 8
#define BYTES_PER_FRAME (sizeof(EmberBranch) + 2 * sizeof(EmberBox))

EmberBranch *
ember_export_find_zoom(EmberViewTree *view_tree, const EmberExportOptions *options, GError **error)
{
  if (!options->state.zoom)
    return ember_view_tree_get_root(view_tree);
  EmberBranch *branch =
      ember_view_tree_resolve(view_tree, (const char *const *)options->state.zoom);
  if (branch->depth == g_strv_length(options->state.zoom))
    return branch;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
              /* Translators: the names of two functions. */
              _("Cannot zoom: there is no frame “%s” on “%s”."), options->state.zoom[branch->depth],
              ember_view_tree_get_function(view_tree, branch)->name);
  return NULL;
}

static const char *
get_default_title(const EmberPage *page)
{
  if (!ember_profile_has_stacks(page->tree->profile))
    return _("Frames by Weight");
  if (page->tree->query->order == EMBER_ORDER_FILE)
    return _("Flame Chart");
  if (page->tree->baseline)
    return _("Differential Flame Graph");
  return page->style.icicle ? _("Icicle Graph") : _("Flame Graph");
}

/* --total, or 0 if it adds nothing. */
static gint64
get_whole(EmberPage *page, const EmberBranch *root)
{
  double total = page->options->total * pow(10, page->tree->metric->decimals);
  gint64 whole = llround(MIN(total, MAX_TOTAL));
  if (whole > 0 && whole < root->width)
    page->remark = g_strdup(_("--total is less than the actual total and is ignored"));
  return whole > root->width ? whole : 0;
}

/* Bottom-up, a picture can have far more frames than its profile. The rows nearest the root say
 * the most, so those stay; but whoever sets a least width wants every frame of that width. */
static gboolean
limit_frames(const EmberPage *page, const EmberScene *scene, guint32 *n_rows, GError **error)
{
  guint64 most = ember_view_tree_get_allowance(scene->view_tree);
  gboolean wants_all = page->options->min_width >= 0;
  if (wants_all)
    most = MAX(most, page->options->max_memory / BYTES_PER_FRAME);
  if (!page->tree->query->inverted || *n_rows == 0 ||
      ember_scene_fits(scene, &page->style, *n_rows, most))
    return TRUE;
  if (wants_all) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                        _("The bottom-up picture has more frames than the memory limit allows. "
                          "Raise --minwidth or --max-memory, or set --image-height."));
    return FALSE;
  }

  guint32 too_many = *n_rows;
  for (*n_rows = 1; *n_rows + 1 < too_many;) {
    guint32 middle = *n_rows + (too_many - *n_rows) / 2;
    if (ember_scene_fits(scene, &page->style, middle, most))
      *n_rows = middle;
    else
      too_many = middle;
  }
  return TRUE;
}

static gboolean
fit_rows(EmberPage *page, EmberGraphContent *content, EmberScene *scene, GError **error)
{
  double row_height = page->style.row_height;
  guint32 n_rows = ember_scene_count_rows(scene, &page->style);
  guint32 n_kept = (guint32)MIN(n_rows, floor(page->max_content_height / row_height));
  if (!limit_frames(page, scene, &n_kept, error))
    return FALSE;
  scene->height = n_kept * row_height;
  if (page->has_fixed_height && n_kept == n_rows)
    scene->height = page->max_content_height;
  page->content_height = scene->height;
  content->is_cut = n_kept < n_rows;
  if (!content->is_cut)
    return TRUE;
  guint32 n_cut = n_rows - n_kept;
  g_free(page->remark);
  page->remark = g_strdup_printf(
      ngettext("%u more row does not fit", "%u more rows do not fit", n_cut), n_cut);
  return TRUE;
}

/* In the chain palette, the frames beyond a "--" are those of the thread that did the waking. */
static void
color_wakers(const EmberPage *page, EmberLayout *layout)
{
  const EmberProfile *profile = page->tree->profile;
  guint32 divider = G_MAXUINT32;
  for (guint i = 0; i < layout->n_boxes; i++) {
    EmberBox *box = &layout->boxes[i];
    EmberFunctionId function = box->branch->function;
    if (box->row <= divider) {
      divider = g_str_equal(profile->functions[function].name, "--") ? box->row : G_MAXUINT32;
    } else if (box->n_merged == 0) {
      EmberColor fill =
          ember_color_of_function(&page->style, page->tree, function, EMBER_KIND_WAKER);
      box->fill = ember_color_emphasize(&page->style, fill, box->emphasis);
    }
  }
}

/* Half of what the finest layout draws singly, so that no bundle carries on a fold either. */
static gint64
find_grain(const EmberPage *page, const EmberBranch *root)
{
  double finest = MIN(page->style.min_width, EMBER_PAGE_VECTOR_MIN_WIDTH);

  return (gint64)((double)root->width * finest / page->content_width / 2);
}

/* Unfolding is the slow part of a layout, and this way it takes both cores and can be cancelled. */
static gboolean
unfold(EmberPage *page, EmberGraphContent *content, EmberScene *scene, GCancellable *cancellable,
       GError **error)
{
  content->view_tree = ember_view_tree_new(page->tree);
  EmberBranch *root = ember_view_tree_get_root(content->view_tree);
  content->colors = g_new0(EmberKeptColor, page->tree->profile->n_functions);
  *scene = (EmberScene){
      .colors = content->colors,
      .view_tree = content->view_tree,
      .zoom = ember_export_find_zoom(content->view_tree, page->options, error),
      .viewport = page->options->state.viewport,
      .search = page->search,
      .whole = get_whole(page, root),
      .width = page->content_width,
  };
  if (!scene->zoom)
    return FALSE;
  if (scene->zoom == root && !scene->search && scene->viewport.right <= scene->viewport.left)
    ember_view_tree_set_grain(content->view_tree, find_grain(page, root));
  if (scene->zoom == root)
    ember_view_tree_prepare(content->view_tree, page->style.min_width / scene->width, cancellable);
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static gboolean
lay_out(EmberPage *page, EmberGraphContent *content, EmberScene *scene, GError **error)
{
  if (page->style.compact) {
    g_autoptr(EmberHotspots) hotspots = ember_hotspots_new_heaviest(page->tree);
    scene->folds = ember_folds_plan(content->view_tree, hotspots);
    scene->folds.opened = content->opened =
        ember_folds_mark_opened(page->tree->profile, page->options->state.unfolded);
  }
  if (!fit_rows(page, content, scene, error))
    return FALSE;
  content->layout = ember_layout_new(scene, &page->style);
  /* The root stands for all of --total. */
  content->layout->boxes[0].width = scene->width;
  if (page->style.colors == EMBER_COLORS_CHAIN && !page->tree->baseline &&
      !content->layout->is_list)
    color_wakers(page, content->layout);
  page->default_title = get_default_title(page);
  page->legend = ember_legend_new(&page->style, content->view_tree);
  return TRUE;
}

static gpointer
tabulate(gpointer tree)
{
  return ember_function_table_new_unlisted(tree, EMBER_TABLE_FUNCTIONS);
}

static gboolean
prepare(EmberPage *page, GCancellable *cancellable, GError **error)
{
  EmberGraphContent *content = page->content = g_new0(EmberGraphContent, 1);
  EmberScene scene;
  if (!unfold(page, content, &scene, cancellable, error))
    return FALSE;

  /* An SVG states the figures of the functions that it draws. If the tree has few functions, those
   * of all cost no more, and need not wait for the layout. */
  guint32 n_nodes = page->tree->shape->n_nodes;
  if (page->options->format != EMBER_EXPORT_SVG || n_nodes < EMBER_PARALLEL_ITEMS ||
      n_nodes / LEAST_NODES_PER_FUNCTION < page->tree->profile->n_functions)
    return lay_out(page, content, &scene, error);

  EmberTask task = ember_task_start(tabulate, page->tree, TRUE);
  gboolean is_laid_out = lay_out(page, content, &scene, error);
  content->table = ember_task_finish(&task);
  return is_laid_out;
}

EmberLayout *
ember_graph_content_lay_out_classic(const EmberPage *page)
{
  const EmberGraphContent *content = page->content;
  EmberScene scene = content->layout->scene;
  EmberStyle style = page->style;
  scene.folds = (EmberFolds){0};
  style.compact = FALSE;
  /* Bottom-up nothing is folded, and finer frames might not fit in memory. */
  if (!page->tree->query->inverted) {
    scene.height = 0;
    if (page->options->min_width < 0)
      style.min_width = EMBER_PAGE_VECTOR_MIN_WIDTH;
  }
  return ember_layout_new(&scene, &style);
}

static void
draw(const EmberPage *page, EmberDisplayList *list)
{
  const EmberGraphContent *content = page->content;
  ember_layout_draw(content->layout, list);
}

static void
free_content(gpointer data)
{
  EmberGraphContent *content = data;
  g_clear_pointer(&content->layout, ember_layout_free);
  g_clear_pointer(&content->table, ember_function_table_unref);
  g_object_unref(content->view_tree);
  g_free(content->colors);
  g_free(content->opened);
  g_free(content);
}

const EmberContentKind ember_graph_content = {"graph", prepare, draw, free_content};
