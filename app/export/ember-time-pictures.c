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
  return (EmberRuler){MAX(window.from, 0), MIN(window.to, timeline->extent), 0,
                      page->content_width};
}

/* Expands as many tracks as there is room for. */
static EmberTrackList *
fit_tracks(const EmberPage *page, EmberTimeline *timeline, double height)
{
  EmberTrackList *tracks = ember_track_list_new(timeline, &page->style, G_MAXUINT64);
  double room = height - ember_chart_get_ruler_height(tracks);
  for (guint kept = timeline->n_tracks; kept > 1; kept--) {
    if (tracks->tops[kept] + (timeline->n_tracks - kept) * tracks->header_height <= room)
      break;
    tracks->is_expanded[kept - 1] = FALSE;
  }
  ember_track_list_arrange(tracks, &page->style);
  return tracks;
}

static char *
explain_omissions(const EmberTrackList *tracks, gboolean is_cut)
{
  guint n_collapsed = 0;
  for (guint track = 0; track < tracks->timeline->n_tracks; track++)
    n_collapsed += !tracks->is_expanded[track];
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
  if (!timeline)
    return !g_cancellable_set_error_if_cancelled(cancellable, error);

  double tallest = page->has_fixed_height ? page->max_content_height
                                          : MIN(page->max_content_height, TALLEST_CHART);
  EmberTrackList *tracks = fit_tracks(page, timeline, tallest);
  double needed = ember_chart_get_ruler_height(tracks) + ember_track_list_get_height(tracks);
  page->content = tracks;
  set_height(page, MIN(needed, tallest));

  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(page->tree);
  page->legend = page->tree->baseline ? NULL : ember_legend_new(&page->style, view_tree);
  page->default_title = _("Timeline");
  page->remark = explain_omissions(tracks, needed > tallest);
  return TRUE;
}

static void
draw_chart(const EmberPage *page, EmberDisplayList *list)
{
  const EmberTrackList *tracks = page->content;
  const guint8 *matches = page->search ? page->search->functions : NULL;
  g_autoptr(EmberMinima) hits =
      matches ? ember_timeline_find_hits(tracks->timeline, matches) : NULL;
  EmberChartScene scene = {
      tracks,    choose_ruler(page, tracks->timeline), 0, page->tree->query, matches, hits,
      EMBER_NONE};
  ember_chart_draw(&scene, list);
}

const EmberContentKind ember_timeline_content = {"timeline", prepare_chart, draw_chart,
                                                 (GDestroyNotify)ember_track_list_free};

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
