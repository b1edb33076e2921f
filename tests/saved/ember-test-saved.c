#include "tests/saved/ember-test-saved.h"

#include "model/profile/ember-profile-builder.h"

#include <zstd.h>

#define N_METRICS 11
#define MOST_UNPACKED (16 << 20)

static EmberStackId
add_stack(EmberProfileBuilder *builder)
{
  EmberFunctionInfo outer = {ember_text("main"), ember_text("oven"), ember_text("oven.c"), 3};
  EmberFunctionInfo inner = {ember_text("_ZN4Oven4bakeEv"), ember_text("oven"),
                             ember_text("oven.c")};
  EmberFunctionId bake = ember_profile_builder_function(builder, &inner);
  guint32 mapping = ember_profile_builder_mapping(builder, ember_text("/opt/oven"),
                                                  ember_text("0a1b"), 0x1000, 0x9000, 0x200);
  EmberFrame frame = {bake, 12, EMBER_KIND_INLINED,
                      ember_profile_builder_file(builder, bake, ember_text("dough.inc")),
                      ember_profile_builder_address(builder, mapping, 0x1234)};
  EmberFrameId first = ember_profile_builder_frame(
      builder, ember_profile_builder_function(builder, &outer), 5, EMBER_KIND_UNKNOWN);

  ember_profile_builder_set_gap(builder, mapping, EMBER_GAP_STRIPPED);
  ember_profile_builder_count_from_base(builder, mapping);
  return ember_profile_builder_stack(builder,
                                     ember_profile_builder_stack(builder, EMBER_ROOT, first),
                                     ember_profile_builder_add_frame(builder, frame));
}

EmberProfile *
ember_test_rich_profile(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberStackId stack = add_stack(builder);
  EmberThreadId threads[] = {ember_profile_builder_thread(builder, ember_text("sh"), 7, 7),
                             ember_profile_builder_thread(builder, ember_text("oven"), 7, 7)};
  EmberLabelId labels[] = {
      ember_profile_builder_label(builder, ember_text("tray"), ember_text("top")),
      ember_profile_builder_number_label(builder, ember_text("size"), -4, ember_text("bytes"))};
  guint32 heat = ember_profile_builder_counter(builder, ember_text("heat"), ember_text("percent"));

  ember_profile_builder_set_format(builder, "pprof");
  ember_profile_builder_set_title(builder, ember_text("Baking"));
  ember_profile_builder_set_may_be_reversed(builder);
  ember_profile_builder_set_cut_short(builder);
  ember_profile_builder_warn(builder, 9, "A line was skipped.");
  ember_profile_builder_note(builder, "It was warm.");
  for (guint i = 0; i < N_METRICS; i++) {
    g_autofree char *name = g_strdup_printf("m%u", i);
    guint metric = ember_profile_builder_metric(builder, name, EMBER_UNIT_COUNT, "loaves");
    EmberSampleId sample = ember_profile_builder_sample(builder, stack, threads[i % 2]);

    /* The last is sparse and has no values at all. */
    if (i + 1 < N_METRICS)
      ember_profile_builder_add_decimal(builder, sample, metric,
                                        (EmberDecimal){i == 3 ? -25 : 25 + (int)i, i % 2});
    ember_profile_builder_set_time(builder, sample, 1000 - 10 * i, i);
    ember_profile_builder_set_labels(builder, sample,
                                     ember_profile_builder_label_set(builder, labels, i % 3));
  }
  ember_profile_builder_set_calls(builder, 0, 2);
  ember_profile_builder_set_stated_self(builder, 0, 20);
  ember_profile_builder_marker(builder, ember_text("door"), ember_text("open"), threads[0], 800,
                               250);
  ember_profile_builder_marker(builder, ember_text("bell"), ember_text(""), EMBER_NONE, 950, 0);
  ember_profile_builder_add_point(builder, heat, 850, -0.1);
  ember_profile_builder_add_point(builder, heat, 990, 1e300);
  ember_profile_builder_counter(builder, ember_text("unused"), ember_text(""));

  g_autoptr(GError) error = NULL;
  EmberProfile *profile = ember_profile_builder_finish(builder, &error);
  g_assert_no_error(error);
  profile->asked_duration = 5000;
  return profile;
}

GBytes *
ember_test_save(const EmberProfile *profile, const EmberSaved *saved, GError **error)
{
  g_autoptr(EmberSaved) plain = ember_saved_new();
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(EmberSink) sink = ember_sink_new(stream, NULL);

  if (!ember_write_saved(profile, saved ? saved : plain, sink, error))
    return NULL;
  g_assert_true(ember_sink_finish(sink, NULL) && g_output_stream_close(stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(stream));
}

EmberProfile *
ember_test_reopen(const EmberProfile *profile, const EmberSaved *saved)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) file = ember_test_save(profile, saved, &error);

  g_assert_no_error(error);
  EmberProfile *reopened = ember_test_try_load(ember_test_bytes_text(file), NULL, &error);
  g_assert_no_error(error);
  return reopened;
}

GString *
ember_test_unpack(GBytes *file)
{
  GString *content = g_string_sized_new(MOST_UNPACKED);
  gsize length = ZSTD_decompress(content->str, MOST_UNPACKED, g_bytes_get_data(file, NULL),
                                 g_bytes_get_size(file));

  g_assert_false(ZSTD_isError(length));
  return g_string_set_size(content, length);
}
