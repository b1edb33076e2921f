/* Loads bytes, draws them, and checks what must hold whatever they are. */
#include "tests/robust/ember-exercise.h"

#include "app/export/ember-export.h"
#include "model/base/ember-error.h"
#include "model/tree/ember-function-table.h"
#include "parsers/loader/ember-loader.h"
#include "widgets/render/ember-layout.h"

#include <math.h>

#define WIDTH 300

/* Small, so that a few bytes reach each limit and none takes long to get there. */
static const EmberLimits limits = {{
    [EMBER_LIMIT_LINE] = 1 << 18,
    [EMBER_LIMIT_NESTING] = 1000,
    [EMBER_LIMIT_DEPTH] = 1000,
    [EMBER_LIMIT_MEMORY] = 4 << 20,
}};

/* Whatever is shown to people is UTF-8, with nothing that a terminal would obey. */
static void
check_text(const char *text)
{
  g_assert_true(g_utf8_validate(text, -1, NULL));
  for (const char *c = text; *c; c = g_utf8_next_char(c))
    g_assert_true(*c == '\n' || *c == '\t' || !g_unichar_iscntrl(g_utf8_get_char(c)));
}

static void
check_profile(const EmberProfile *profile)
{
  g_autoptr(GError) error = NULL;
  ember_profile_check(profile, &error);
  g_assert_no_error(error);
  check_text(profile->title);
  for (guint i = 0; i < profile->warnings->len; i++)
    check_text(g_array_index(profile->warnings, EmberWarning, i).message);
  for (guint i = 0; i < profile->notes->len; i++)
    check_text(profile->notes->pdata[i]);
  for (guint i = 0; i < profile->n_metrics; i++) {
    check_text(profile->metrics[i].name);
    check_text(profile->metrics[i].label);
  }
}

static EmberCallTree *
build_tree(EmberProfile *profile, const EmberQuery *query, EmberCallTree *previous)
{
  g_autoptr(GError) error = NULL;
  EmberCallTree *tree = ember_call_tree_new(profile, query, previous, NULL, &error);
  g_assert_no_error(error);
  if (profile->structure != EMBER_STRUCTURE_NONE)
    g_assert_cmpint(ember_call_tree_get_total(tree), ==, tree->metric->total);
  return tree;
}

static void
lay_out(EmberCallTree *tree, const EmberStyle *style)
{
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  EmberScene scene = {.view_tree = view_tree, .width = WIDTH};
  g_autoptr(EmberLayout) layout = ember_layout_new(&scene, style);
  for (guint i = 0; i < layout->n_boxes; i++) {
    const EmberBox *box = &layout->boxes[i];
    g_assert_true(isfinite(box->y) && box->x >= 0 && box->width >= 0);
    g_assert_cmpfloat(box->x + box->width, <, WIDTH + 1);
  }
}

static void
write_svg(EmberCallTree *tree, const EmberExportOptions *options)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  if (!ember_export_to_stream(tree, options, stream, NULL, NULL, &error)) {
    check_text(error->message);
    return;
  }

  static const GMarkupParser nothing = {0};
  GMemoryOutputStream *svg = G_MEMORY_OUTPUT_STREAM(stream);
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&nothing, 0, NULL, NULL);
  if (g_markup_parse_context_parse(context, g_memory_output_stream_get_data(svg),
                                   (gssize)g_memory_output_stream_get_data_size(svg), &error))
    g_markup_parse_context_end_parse(context, &error);
  g_assert_no_error(error);
}

static void
draw(EmberProfile *profile)
{
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autoptr(EmberQuery) query = ember_query_new();
  g_autoptr(EmberCallTree) tree = build_tree(profile, query, NULL);
  options->width = WIDTH;
  write_svg(tree, options);
  if (tree->metric->timing == EMBER_TIMING_TIMES) {
    options->state.view = EMBER_VIEW_TIMELINE;
    write_svg(tree, options);
  }

  if (profile->structure == EMBER_STRUCTURE_NONE)
    return;
  query->inverted = TRUE;
  query->metric = g_strdup(profile->metrics[profile->n_metrics - 1].name);
  g_autoptr(EmberCallTree) inverted = build_tree(profile, query, tree);
  lay_out(inverted, &options->state.style);
}

gboolean
ember_exercise(const char *format, EmberText content)
{
  g_autoptr(GError) error = NULL;
  EmberLoadOptions options = {
      .format = format, .limits = &limits, .n_threads = 1, .no_subprocesses = TRUE};
  g_autoptr(GInputStream) stream =
      g_memory_input_stream_new_from_data(content.data, (gssize)content.length, NULL);
  g_autoptr(EmberProfile) profile = ember_load_stream(stream, "input", &options, NULL, &error);
  if (!profile) {
    g_assert_nonnull(error);
    check_text(error->message);
    return FALSE;
  }
  g_assert_no_error(error);
  check_profile(profile);
  draw(profile);
  return TRUE;
}
