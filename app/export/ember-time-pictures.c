/* The time-order chart and the heat map as the content of a page. */
#include "app/export/ember-time-pictures.h"

#include "model/base/ember-error.h"
#include "widgets/render/time/ember-chart-picture.h"
#include "widgets/render/time/ember-heat-picture.h"

#include <glib/gi18n.h>
#include <math.h>

/* Unless a height is asked for. */
#define TALLEST_CHART 12000
#define HEAT_MAP_HEIGHT 560

static void
set_height(EmberPage *page, double height)
{
  page->content_height = page->has_fixed_height ? page->max_content_height
                                                : MIN(ceil(height), page->max_content_height);
}

/* The chart */

/* The time window if there is one, else the query's ranges, else the whole run. */
static EmberRuler
choose_ruler(const EmberPage *page, const EmberTimeline *timeline)
{
  const EmberQuery *query = page->tree->query;
  EmberRange window = page->options->state.time_window;
  if (!window.is_set && !query->baseline_range.is_set && timeline->axis != EMBER_AXIS_ORDER)
    window = query->range;
  if (!window.is_set || window.from >= timeline->extent || window.to <= MAX(window.from, 0))
    window = (EmberRange){TRUE, 0, timeline->extent};
  return ember_chart_make_ruler(
      (EmberRange){TRUE, MAX(window.from, 0), MIN(window.to, timeline->extent)},
      page->content_width);
}

/* Expands as many lanes as there is room for. */
static EmberLaneLayout *
fit_lanes(const EmberPage *page, EmberLanes *lanes, double height, guint *n_collapsed)
{
  EmberLaneLayout *layout = ember_lane_layout_new(lanes, &page->style);
  memset(layout->is_expanded, TRUE, lanes->count);
  ember_lane_layout_arrange(layout, &page->style);
  double excess =
      ember_chart_get_ruler_height(layout) + ember_lane_layout_get_height(layout) - height;
  for (guint lane = lanes->count; excess > 0 && lane > lanes->first_track + 1; lane--) {
    excess -= ember_lane_layout_get_body_height(layout, lane - 1);
    *n_collapsed += layout->is_expanded[lane - 1];
    layout->is_expanded[lane - 1] = FALSE;
  }
  ember_lane_layout_arrange(layout, &page->style);
  return layout;
}

static char *
explain_omissions(guint n_collapsed, gboolean is_cut)
{
  if (is_cut)
    return g_strdup(_("The chart is cut off at the bottom."));
  if (n_collapsed == 0)
    return NULL;
  return g_strdup_printf(ngettext("%u thread is collapsed for lack of room.",
                                  "%u threads are collapsed for lack of room.", n_collapsed),
                         n_collapsed);
}

static gboolean
prepare_chart(EmberPage *page, GCancellable *cancellable, GError **error)
{
  if (page->tree->metric->timing == EMBER_TIMING_NONE) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                        _("A timeline needs the times of the samples, or at least their order, "
                          "and this profile has neither"));
    return FALSE;
  }
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(page->tree, cancellable);
  g_autoptr(EmberLanes) lanes = timeline ? ember_lanes_new(timeline, cancellable) : NULL;
  if (!lanes)
    return !g_cancellable_set_error_if_cancelled(cancellable, error);

  double tallest = page->has_fixed_height ? page->max_content_height
                                          : MIN(page->max_content_height, TALLEST_CHART);
  guint n_collapsed = 0;
  EmberLaneLayout *layout = fit_lanes(page, lanes, tallest, &n_collapsed);
  double needed = ember_chart_get_ruler_height(layout) + ember_lane_layout_get_height(layout);
  page->content = layout;
  set_height(page, MIN(needed, tallest));

  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(page->tree);
  page->legend = page->tree->baseline ? NULL : ember_legend_new(&page->style, view_tree);
  page->default_title = _("Timeline");
  page->remark = explain_omissions(n_collapsed, needed > tallest);
  return TRUE;
}

static void
draw_chart(const EmberPage *page, EmberDisplayList *list)
{
  const EmberLaneLayout *layout = page->content;
  const guint8 *matches = page->search ? page->search->functions : NULL;
  g_autoptr(EmberMinima) hits =
      matches ? ember_timeline_find_hits(layout->timeline, matches) : NULL;
  EmberChartScene scene = {
      layout,    choose_ruler(page, layout->timeline), 0, page->tree->query, matches, hits,
      EMBER_NONE};
  ember_chart_draw(&scene, list);
}

const EmberContentKind ember_timeline_content = {"timeline", prepare_chart, draw_chart,
                                                 (GDestroyNotify)ember_lane_layout_free};

/* The heat map */

static gboolean
prepare_heat_map(EmberPage *page, GCancellable *cancellable, GError **error)
{
  if (!ember_metric_has_times(page->tree->metric)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                        _("A heat map needs the times of the samples, and this profile has none"));
    return FALSE;
  }
  page->content =
      ember_heat_map_new(page->tree, page->search ? page->search->marks : NULL, cancellable);
  if (!page->content)
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
  set_height(page, HEAT_MAP_HEIGHT);
  page->default_title = _("Heat Map");
  return TRUE;
}

static void
draw_heat_map(const EmberPage *page, EmberDisplayList *list)
{
  EmberHeatScene scene = {page->content, page->tree->metric, page->tree->query,
                          page->search ? page->search->text : NULL};
  ember_heat_draw(&scene, list);
}

const EmberContentKind ember_heatmap_content = {"heatmap", prepare_heat_map, draw_heat_map,
                                                (GDestroyNotify)ember_heat_map_free};
