/* What is exported reopens as the same tree, and stays well-formed whatever the names. */
#include "app/export/ember-export.h"
#include "model/profile/ember-profile-builder.h"
#include "tests/support/ember-test-formats.h"

#define N_SEEDS 40

static GBytes *
export_bytes(EmberCallTree *tree, const EmberExportOptions *options)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(GError) error = NULL;
  ember_export_to_stream(tree, options, stream, NULL, NULL, &error);
  g_assert_no_error(error);
  g_output_stream_close(stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(stream));
}

static EmberProfile *
reopen(EmberCallTree *tree, const EmberExportOptions *options)
{
  g_autoptr(GBytes) bytes = export_bytes(tree, options);
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(bytes);
  g_autoptr(GError) error = NULL;
  EmberProfile *profile = ember_load_stream(stream, "export", NULL, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  return profile;
}

static void
assert_reopens_as(EmberCallTree *tree, const EmberExportOptions *options, const char *expected)
{
  g_autoptr(EmberProfile) profile = reopen(tree, options);
  g_autofree char *folded = ember_test_fold(profile, NULL, EMBER_GROUP_DEFAULT);
  g_assert_cmpstr(folded, ==, expected);
}

/* Weights span twelve orders of magnitude, so that most frames are far below a pixel. */
static EmberProfile *
new_random_profile(GRand *random)
{
  static const char *const names[] = {"main",      "a<b>::c(&d)", "x (1 samples, 2.00%)",
                                      "\"q\" 'r'", "]]> <!--",    "火焰",
                                      "&amp",      "read_[k]",    "all",
                                      "\\u0041"};
  g_autoptr(GString) lines = g_string_new(NULL);
  for (int n_lines = g_rand_int_range(random, 1, 60); n_lines > 0; n_lines--) {
    g_string_append(lines, "top");
    for (int depth = g_rand_int_range(random, 0, 8); depth > 0; depth--)
      g_string_append_printf(lines, ";%s", names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))]);
    gint64 weight = (gint64)g_rand_int_range(random, 1, 1000) << g_rand_int_range(random, 0, 30);
    g_string_append_printf(lines, " %" G_GINT64_FORMAT "\n", weight);
  }
  return ember_test_profile(lines->str);
}

static void
test_round_trip(gconstpointer format)
{
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  options->format = GPOINTER_TO_UINT(format);
  options->min_width = 0;
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(EmberProfile) profile = new_random_profile(random);
    g_autoptr(EmberQuery) query = ember_query_new();
    query->inverted = seed % 3 == 1;
    query->order = seed % 2 ? EMBER_ORDER_HEAVIEST : EMBER_ORDER_NAME;
    options->state.style.icicle = seed % 5 == 0;
    if (seed % 4 == 3)
      ember_query_add_transform(query, EMBER_TRANSFORM_MERGE, "main", FALSE);
    g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
    /* An SVG records that it is bottom-up, and reopens the right way round. */
    query->inverted &= options->format != EMBER_EXPORT_SVG;
    g_autoptr(EmberCallTree) expected_tree = ember_test_tree(profile, query);
    g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(expected_tree);
    g_autofree char *expected = ember_test_fold_view_tree(view_tree);
    g_test_message("seed %u", seed);
    assert_reopens_as(tree, options, expected);
  }
}

/* Large enough for each pass to be shared between threads. */
static void
test_large_svg(void)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  for (guint i = 0; i < 40000; i++)
    g_string_append_printf(lines, "top;a%u;b%u;é%u %u\n", i % 37, i % 41, i % 43, i % 4 ? 1 : 500);
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autofree char *expected = ember_test_fold(profile, NULL, EMBER_GROUP_DEFAULT);
  options->format = EMBER_EXPORT_SVG;
  options->min_width = 0;
  assert_reopens_as(tree, options, expected);

  /* Without the light frames, a function's figures are those that its first frame states. */
  options->min_width = 0.01;
  options->encoding = g_strdup("US-ASCII");
  g_autoptr(GBytes) bytes = export_bytes(tree, options);
  g_autofree char *svg = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  g_auto(GStrv) parts = g_strsplit(svg, "ember:function-total=", -1);
  g_autoptr(EmberProfile) reopened = reopen(tree, options);
  g_assert_null(strstr(svg, "é"));
  g_assert_cmpuint(g_strv_length(parts) - 1, ==, 1 + 37 + 41 + 43);
  g_assert_cmpint(ember_test_figures(reopened, NULL, "é7").self, ==,
                  ember_test_figures(profile, NULL, "é7").self);
}

static void
test_zoomed_data(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("a;b;c 1\na;b 2\na;d 4\na 8\n");
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  options->state.zoom = g_strsplit("a;b", ";", -1);
  for (options->format = EMBER_EXPORT_FOLDED; options->format < EMBER_N_EXPORT_FORMATS;
       options->format++)
    assert_reopens_as(tree, options, "a;b 2\na;b;c 1\n");
}

static void
test_fractions_and_bare_weight(void)
{
  static const EmberExportFormat exact[] = {EMBER_EXPORT_SVG, EMBER_EXPORT_FOLDED,
                                            EMBER_EXPORT_SPEEDSCOPE};
  g_autoptr(EmberProfile) profile =
      ember_test_load("folded", ember_text("a;b 0.125\na;c 2.5\n; 1\n"));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autofree char *expected = ember_test_fold(profile, NULL, EMBER_GROUP_DEFAULT);
  for (gsize i = 0; i < G_N_ELEMENTS(exact); i++) {
    options->format = exact[i];
    assert_reopens_as(tree, options, expected);
  }
  options->format = EMBER_EXPORT_PPROF;
  g_autoptr(EmberProfile) scaled = reopen(tree, options);
  g_assert_cmpstr(scaled->metrics[0].name, ==, "samples_x1000");
  g_assert_cmpint(scaled->metrics[0].total, ==, 3625);
}

static void
test_pprof_labels(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "wall", EMBER_UNIT_NANOSECONDS, NULL);
  guint32 mapping = ember_profile_builder_mapping(builder, ember_text("/bin/mill"),
                                                  ember_text("c0ffee"), 4096, 8192, 64);
  EmberFunctionId function = ember_profile_builder_function(
      builder, &(EmberFunctionInfo){ember_text("grind"), ember_text("mill")});
  EmberStackId stack = ember_profile_builder_stack(
      builder, EMBER_ROOT,
      ember_profile_builder_frame_at(builder, function, 0, EMBER_KIND_UNKNOWN, mapping, 5000));
  ember_profile_builder_set_spread(builder, metric);
  for (gint64 i = 0; i < 3; i++) {
    EmberSampleId sample = ember_profile_builder_sample(builder, stack, EMBER_NONE);
    EmberLabelId labels[] = {
        ember_profile_builder_label(builder, ember_text("stage"), ember_text(i ? "late" : "early")),
        ember_profile_builder_number_label(builder, ember_text("size"), i, ember_text("bytes"))};
    ember_profile_builder_set_labels(builder, sample,
                                     ember_profile_builder_label_set(builder, labels, 2));
    ember_profile_builder_add_value(builder, sample, metric, 100);
    ember_profile_builder_set_time(builder, sample, 100 * i, 100);
  }
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  options->format = EMBER_EXPORT_PPROF;
  g_autoptr(EmberProfile) reopened = reopen(tree, options);

  g_autoptr(EmberQuery) query = ember_query_new();
  ember_query_set_group(query, "stage");
  query->leaf_key = g_strdup("size");
  query->range = (EmberRange){TRUE, 0, 230};
  g_autoptr(EmberCallTree) part = ember_test_tree(reopened, query);
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(part);
  g_autofree char *stacks = ember_test_fold_view_tree(view_tree);
  g_assert_cmpstr(stacks, ==, "early;grind;0 100\nlate;grind;1 100\nlate;grind;2 30\n");
  g_assert_cmpstr(reopened->labels[ember_profile_find_key(reopened, "size", NULL) + 1].unit, ==,
                  "bytes");

  const EmberAddress *address = &reopened->addresses[reopened->frames[1].address];
  g_assert_cmpuint(address->address, ==, 5000);
  g_assert_cmpstr(reopened->mappings[address->mapping].path, ==, "/bin/mill");
  g_assert_cmpstr(reopened->mappings[address->mapping].build_id, ==, "c0ffee");
  g_assert_cmpuint(reopened->mappings[address->mapping].offset, ==, 64);
}

static void
test_calls(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "trace-event",
      ember_text("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":9,\"pid\":1,\"tid\":1},"
                 "{\"ph\":\"X\",\"name\":\"b\",\"ts\":1,\"dur\":2,\"pid\":1,\"tid\":1},"
                 "{\"ph\":\"X\",\"name\":\"b\",\"ts\":3,\"dur\":6,\"pid\":1,\"tid\":1},"
                 "{\"ph\":\"X\",\"name\":\"b\",\"ts\":20,\"dur\":1,\"pid\":1,\"tid\":1},"
                 "{\"ph\":\"X\",\"name\":\"b\",\"ts\":2,\"dur\":4,\"pid\":1,\"tid\":2}]"));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  options->format = EMBER_EXPORT_SPEEDSCOPE;
  g_autoptr(EmberProfile) reopened = reopen(tree, options);
  g_assert_cmpint(ember_test_figures(reopened, NULL, "b").calls, ==, 4);
  g_assert_cmpint(ember_test_figures(reopened, NULL, "b").total, ==, 13000);
  g_assert_cmpint(reopened->duration, ==, profile->duration);
}

static void
test_well_formed(void)
{
  static const char *const awkward = "</text><script>--]]>&\"\x01\xff\xef\xbf\xbf-";
  static const GMarkupParser parser = {0};
  g_autofree char *line = g_strconcat("a;", awkward, " 1\n", NULL);
  g_autoptr(EmberProfile) profile = ember_test_profile(line);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  char **texts[] = {&options->title,       &options->subtitle,   &options->notes,
                    &options->font_family, &options->count_name, &options->name_type};
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    *texts[i] = g_strdup(awkward);

  g_autoptr(GBytes) bytes = export_bytes(tree, options);
  g_autofree char *svg = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, NULL, NULL);
  g_assert_true(g_utf8_validate(svg, -1, NULL));
  g_assert_true(g_markup_parse_context_parse(context, svg, -1, NULL));
  g_assert_true(g_markup_parse_context_end_parse(context, NULL));
  g_assert_null(strstr(svg, "<script>"));
  g_assert_null(strstr(svg, "\xef\xbf\xbf"));
  g_assert_null(strchr(svg, '\x01'));
}

static void
test_size_and_cancelling(void)
{
  g_autoptr(EmberProfile) profile = ember_test_profile("a;b 1\n");
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  guint width;
  guint height;
  options->format = EMBER_EXPORT_PNG;
  options->scale = 0.5;
  g_assert_true(ember_export_measure(tree, options, &width, &height, NULL, NULL));
  cairo_surface_t *image = ember_export_render(tree, options, NULL, NULL);
  g_assert_cmpuint(width, ==, 600);
  g_assert_cmpint(cairo_image_surface_get_width(image), ==, width);
  g_assert_cmpint(cairo_image_surface_get_height(image), ==, height);
  cairo_surface_destroy(image);

  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_cancellable_cancel(cancelled);
  for (options->format = 0; options->format < EMBER_N_EXPORT_FORMATS; options->format++) {
    g_autoptr(GError) error = NULL;
    g_assert_false(ember_export_to_stream(tree, options, stream, NULL, cancelled, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  }
}

static void
test_list_of_frames(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(
      "frame-list", ember_text("all (100 samples, 100%)\nmain (90 samples, 90.00%)\n"
                               "read (40 samples, 40.00%)\nread (30 samples, 30.00%)\n"));
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autoptr(EmberProfile) reopened = reopen(tree, options);
  g_assert_cmpint(reopened->structure, ==, EMBER_STRUCTURE_NONE);
  g_assert_cmpint(ember_test_figures(reopened, NULL, "read").total, ==, 40);

  g_autoptr(GError) error = NULL;
  g_assert_false(ember_export_check(tree, EMBER_EXPORT_FOLDED, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (EmberExportFormat format = 0; format < EMBER_N_EXPORT_FORMATS; format++) {
    g_autofree char *path =
        g_strconcat("/writers/round-trip/", ember_export_format_get_info(format)->id, NULL);
    if (format != EMBER_EXPORT_PNG && format != EMBER_EXPORT_PDF)
      g_test_add_data_func(path, GUINT_TO_POINTER(format), test_round_trip);
  }
  g_test_add_func("/writers/large-svg", test_large_svg);
  g_test_add_func("/writers/zoomed-data", test_zoomed_data);
  g_test_add_func("/writers/fractions-and-bare-weight", test_fractions_and_bare_weight);
  g_test_add_func("/writers/calls", test_calls);
  g_test_add_func("/writers/well-formed", test_well_formed);
  g_test_add_func("/writers/size-and-cancelling", test_size_and_cancelling);
  g_test_add_func("/writers/list-of-frames", test_list_of_frames);
  g_test_add_func("/writers/pprof-labels", test_pprof_labels);
  return g_test_run();
}
