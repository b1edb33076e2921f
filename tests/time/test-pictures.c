/* The chart and the heat map, as display lists and as exports. */
#include "app/export/ember-export.h"
#include "model/base/ember-error.h"
#include "tests/time/ember-test-runs.h"
#include "widgets/render/time/ember-chart-picture.h"
#include "widgets/render/time/ember-heat-picture.h"

static char *export(EmberProfile *profile, EmberView view, EmberExportFormat format, char **remark,
                    GError **error)
{
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  options->state.view = view;
  options->format = format;
  if (!ember_export_to_stream(tree, options, stream, remark, NULL, error))
    return NULL;
  g_output_stream_write(stream, "", 1, NULL, NULL);
  g_output_stream_close(stream, NULL, NULL);
  return g_memory_output_stream_steal_data(G_MEMORY_OUTPUT_STREAM(stream));
}

static void
add_text(GMarkupParseContext *context, const char *text, gsize length, gpointer lines,
         GError **error)
{
  g_string_append_printf(lines, "%s: %.*s\n", g_markup_parse_context_get_element(context),
                         (int)length, text);
}

/* Asserts that the SVG is well-formed, and has each of `expected`, such as "title: words\n". */
static void
assert_svg(EmberProfile *profile, EmberView view, const char *const *expected)
{
  static const GMarkupParser parser = {.text = add_text};
  g_autoptr(GError) error = NULL;
  g_autofree char *svg = export(profile, view, EMBER_EXPORT_SVG, NULL, &error);
  g_assert_no_error(error);

  g_autoptr(GString) lines = g_string_new(NULL);
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, lines, NULL);
  g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
  g_assert_true(g_markup_parse_context_end_parse(context, NULL));
  for (; *expected; expected++) {
    if (!strstr(lines->str, *expected))
      g_test_fail_printf("No “%s” in the SVG", *expected);
  }
}

static void
test_svg(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(4);
  assert_svg(profile, EMBER_VIEW_TIMELINE,
             (const char *[]){"title: stall (starts at 1.4 s, lasts about 200 ms, 20 samples)\n",
                              "text: stall\n", "text: 1.5 s\n", NULL});
  assert_svg(profile, EMBER_VIEW_HEATMAP,
             (const char *[]){"title: 1.4 s to 1.42 s: 2 samples\n", "text: 800 ms\n",
                              "text: 2 samples per 20 ms\n", NULL});
}

static void
test_lanes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_service_run();
  assert_svg(profile, EMBER_VIEW_TIMELINE,
             (const char *[]){"title: GC pause, 200 ms at 2 s: Young\n", "text: up to 4 KiB\n",
                              "title: Blocked, 505 ms at 995 ms, on Ledger, held by janitor\n",
                              "text: Sleeping\n", "text: request\n", NULL});
}

static void
test_order_is_labelled(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_ordered_run((const char *[]){"a", "a", "<b>&", "<b>&", NULL});
  assert_svg(profile, EMBER_VIEW_TIMELINE,
             (const char *[]){"not time\n", "title: <b>& (2 samples, after 2 samples)\n", NULL});
}

static void
test_png_and_pdf(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(4);
  for (EmberView view = EMBER_VIEW_TIMELINE; view <= EMBER_VIEW_HEATMAP; view++) {
    g_autofree char *png = export(profile, view, EMBER_EXPORT_PNG, NULL, NULL);
    g_autofree char *pdf = export(profile, view, EMBER_EXPORT_PDF, NULL, NULL);
    g_assert_true(g_str_has_prefix(png, "\x89PNG"));
    g_assert_true(g_str_has_prefix(pdf, "%PDF"));
  }
}

static void
test_no_times(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("a;b 1");
  for (EmberView view = EMBER_VIEW_TIMELINE; view <= EMBER_VIEW_HEATMAP; view++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(export(profile, view, EMBER_EXPORT_SVG, NULL, &error));
    g_assert_error(error, EMBER_ERROR, EMBER_ERROR_QUERY);
    g_assert_nonnull(strstr(error->message, "times"));
  }
}

static void
test_many_threads(void)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  for (guint i = 0; i < 10000; i++)
    g_string_append_printf(lines, "t%u@%u|a;b 1\n", i, i);
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autofree char *remark = NULL;
  g_autofree char *svg = export(profile, EMBER_VIEW_TIMELINE, EMBER_EXPORT_SVG, &remark, NULL);
  g_assert_nonnull(strstr(remark, "cut off"));
  g_assert_nonnull(strstr(svg, remark));
}

typedef struct {
  EmberDisplayList list;
  const EmberChartScene *scene;
  guint n_boxes;
} Picker;

static double
measure_bytes(EmberText text, gpointer list)
{
  return 7.0 * (double)text.length;
}

static void
pick_box(EmberDisplayList *list, const EmberItem *box)
{
  Picker *picker = (Picker *)list;
  if (box->type != EMBER_ITEM_BOX || box->width < 8 || !box->tooltip)
    return;
  const EmberCallTree *tree = picker->scene->layout->timeline->tree;
  EmberChartSpot spot = ember_chart_pick(picker->scene, box->x + box->width / 2, box->y + 2);
  cairo_rectangle_t area = ember_chart_locate(picker->scene, &spot);
  g_autofree char *start =
      g_strconcat(tree->profile->functions[tree->shape->function[spot.call.node]].name, " (", NULL);
  g_assert_true(g_str_has_prefix(box->tooltip, start));
  g_assert_cmpfloat(area.y, ==, box->y);
  g_assert_cmpfloat_with_epsilon(area.x, box->x, 4);
  picker->n_boxes++;
}

static EmberLaneLayout *
expand_all(EmberTimeline *timeline, const EmberStyle *style)
{
  g_autoptr(EmberLanes) lanes = ember_lanes_new(timeline, NULL);
  EmberLaneLayout *layout = ember_lane_layout_new(lanes, style);
  memset(layout->is_expanded, TRUE, lanes->count);
  ember_lane_layout_arrange(layout, style);
  return layout;
}

static void
test_boxes_are_picked(void)
{
  g_autoptr(GRand) dice = g_rand_new_with_seed(7);
  g_autoptr(EmberProfile) profile = ember_test_random_run(dice, EMBER_RUN_TRACE);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  EmberStyle style = ember_style_default();
  g_autoptr(EmberLaneLayout) layout = expand_all(timeline, &style);
  EmberChartScene scene = {layout,      {SECOND, 3 * SECOND, 0, 800}, 0,
                           tree->query, .selected = EMBER_NONE,       .height = 600};
  Picker picker = {{pick_box, measure_bytes, style, ember_style_get_theme(&style),
                    EMBER_NUMBERS_ENGLISH, 800, 600, .is_interactive = TRUE},
                   &scene};
  ember_chart_draw(&scene, &picker.list);
  g_assert_cmpuint(picker.n_boxes, >, 20);
}

static void
test_crowds_are_picked(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(100);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(tree, NULL);
  EmberStyle style = ember_style_default();
  g_autoptr(EmberLaneLayout) layout = expand_all(timeline, &style);
  EmberChartScene scene = {layout,      {0, 100 * SECOND, 0, 50}, 0,
                           tree->query, .selected = EMBER_NONE,   .height = 600};
  double top = ember_chart_get_ruler_height(layout) + ember_lane_layout_get_level_top(layout, 0, 1);

  EmberChartSpot outer = ember_chart_pick(&scene, 25, top + 1);
  g_assert_cmpint(outer.call.end - outer.call.start, ==, 100 * SECOND);
  g_assert_cmpuint(outer.crowd.level, ==, 0);

  EmberChartSpot inner = ember_chart_pick(&scene, 25, top + layout->row_height + 1);
  g_assert_cmpstr(profile->functions[tree->shape->function[inner.call.node]].name, ==, "work");
  g_assert_cmpint(inner.call.end - inner.call.start, ==, 800 * MILLISECOND);
  g_assert_cmpint(inner.crowd.end - inner.crowd.start, ==, 100 * SECOND);
}

static void
test_cells_are_picked(void)
{
  g_autoptr(EmberProfile) profile = ember_test_stalling_run(7);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberHeatMap) map = ember_heat_map_new(tree, NULL, NULL);
  cairo_rectangle_t plot = {50, 30, 611, 333};
  for (guint cell = 0; cell < map->cells->buckets.count; cell++) {
    cairo_rectangle_t area = ember_heat_locate(map, plot, cell);
    g_assert_cmpuint(ember_heat_pick(map, plot, area.x + 1, area.y + 1), ==, cell);
  }
  g_assert_cmpuint(ember_heat_pick(map, plot, -9, 999), ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/export/svg", test_svg);
  g_test_add_func("/export/lanes", test_lanes);
  g_test_add_func("/export/order", test_order_is_labelled);
  g_test_add_func("/export/png-and-pdf", test_png_and_pdf);
  g_test_add_func("/export/no-times", test_no_times);
  g_test_add_func("/export/many-threads", test_many_threads);
  g_test_add_func("/chart/picking", test_boxes_are_picked);
  g_test_add_func("/heat-map/picking", test_cells_are_picked);
  g_test_add_func("/chart/picking-crowds", test_crowds_are_picked);
  return g_test_run();
}
