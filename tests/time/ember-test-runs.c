/* Profiles with times, random or regular. */
#include "tests/time/ember-test-runs.h"

#include "model/profile/ember-profile-builder.h"

#define N_THREADS 3
#define N_STEPS 150
#define DEEPEST 6

static const char *const names[] = {"a", "b", "c", "d"};

static EmberStackId
call(EmberProfileBuilder *builder, EmberStackId parent, const char *name)
{
  return ember_profile_builder_stack(builder, parent,
                                     ember_profile_builder_named_frame(builder, ember_text(name)));
}

static void
add_sample(EmberProfileBuilder *builder, EmberStackId stack, EmberThreadId thread, gint64 time,
           gint64 duration, gint64 value)
{
  EmberSampleId sample = ember_profile_builder_sample(builder, stack, thread);
  ember_profile_builder_add_value(builder, sample, 0, value);
  ember_profile_builder_set_time(builder, sample, time, duration);
}

static EmberProfile *
finish(EmberProfileBuilder *builder)
{
  g_autoptr(GError) error = NULL;
  EmberProfile *profile = ember_profile_builder_finish(builder, &error);
  g_assert_no_error(error);
  return profile;
}

/* Backwards in time, since nothing may rely on the file's order. */
static void
add_samples(EmberProfileBuilder *builder, GRand *dice, EmberThreadId thread, gboolean lasts)
{
  gint64 time = 100 * SECOND;
  for (guint i = 0; i < N_STEPS; i++) {
    EmberStackId stack = EMBER_ROOT;
    for (int depth = g_rand_int_range(dice, 1, DEEPEST); depth > 0; depth--)
      stack = call(builder, stack, names[g_rand_int_range(dice, 0, depth > 2 ? 2 : 4)]);
    gint64 length = lasts ? g_rand_int_range(dice, 1, 90 * MILLISECOND)
                          : 10 * MILLISECOND + g_rand_int_range(dice, 0, MILLISECOND);
    time -= length + (g_rand_int_range(dice, 0, 8) == 0 ? 200 * MILLISECOND : 0);
    add_sample(builder, stack, thread, time, lasts ? length : 0, g_rand_int_range(dice, 1, 1000));
  }
}

static void
add_trace(EmberProfileBuilder *builder, GRand *dice, EmberThreadId thread)
{
  EmberStackId stacks[DEEPEST + 1] = {EMBER_ROOT};
  guint32 spans[DEEPEST + 1] = {0};
  guint depth = 0;
  gint64 time = 0;
  for (guint i = 0; i < N_STEPS || depth > 0; i++) {
    gboolean enters = i < N_STEPS && depth < DEEPEST && (depth == 0 || g_rand_boolean(dice));
    if (enters) {
      depth++;
      stacks[depth] = call(builder, stacks[depth - 1], names[g_rand_int_range(dice, 0, 3)]);
      spans[depth] =
          ember_profile_builder_span(builder, 0, (EmberSpan){stacks[depth], thread, time, time});
    } else {
      ember_profile_builder_end_span(builder, spans[depth--], time);
    }
    gint64 pause = g_rand_int_range(dice, 0, 3) ? g_rand_int_range(dice, 1, 90 * MILLISECOND) : 0;
    if (depth > 0 && pause > 0)
      add_sample(builder, stacks[depth], thread, time, pause, pause);
    time += pause;
  }
}

EmberProfile *
ember_test_random_run(GRand *dice, EmberRunKind kind)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  ember_profile_builder_metric(builder, "time", EMBER_UNIT_NANOSECONDS, NULL);
  if (kind != EMBER_RUN_INSTANTS)
    ember_profile_builder_set_spread(builder, 0);
  for (int i = 0; i < N_THREADS; i++) {
    g_autofree char *name = g_strdup_printf("t%d", i);
    EmberThreadId thread = ember_profile_builder_thread(builder, ember_text(name), 1, i + 1);
    if (kind == EMBER_RUN_TRACE)
      add_trace(builder, dice, thread);
    else
      add_samples(builder, dice, thread, kind == EMBER_RUN_INTERVALS);
  }
  return finish(builder);
}

EmberQuery *
ember_test_random_query(GRand *dice)
{
  static const EmberTransformType types[] = {EMBER_TRANSFORM_FOCUS, EMBER_TRANSFORM_MERGE,
                                             EMBER_TRANSFORM_DROP, EMBER_TRANSFORM_COLLAPSE,
                                             EMBER_TRANSFORM_RECURSION};
  EmberQuery *query = ember_query_new();
  query->grouping = g_rand_boolean(dice) ? EMBER_GROUP_THREAD : EMBER_GROUP_NONE;
  if (g_rand_boolean(dice))
    g_ptr_array_add(query->thread_patterns, g_strdup("t[02]"));
  guint type = g_rand_int_range(dice, 0, G_N_ELEMENTS(types) + 2);
  if (type < G_N_ELEMENTS(types))
    ember_query_add_transform(query, types[type], "b", TRUE);
  return query;
}

EmberProfile *
ember_test_stalling_run(guint seconds)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  EmberThreadId thread = ember_profile_builder_thread(builder, ember_text("main"), 1, 1);
  EmberStackId top = call(builder, EMBER_ROOT, "main");
  for (guint i = 0; i < seconds * 100; i++) {
    const char *name = i % 100 >= 40 && i % 100 < 60 ? "stall" : "work";
    add_sample(builder, call(builder, top, name), thread, 10 * MILLISECOND * i, 0, 1);
  }
  return finish(builder);
}

/* `pairs` are keys and values in turn. */
static void
add_labelled(EmberProfileBuilder *builder, guint metric, EmberThreadId thread, EmberRange when,
             const char *const *pairs)
{
  EmberLabelId labels[3];
  guint count = 0;
  for (; *pairs; pairs += 2)
    labels[count++] =
        ember_profile_builder_label(builder, ember_text(pairs[0]), ember_text(pairs[1]));
  EmberSampleId sample =
      ember_profile_builder_sample(builder, call(builder, EMBER_ROOT, "serve"), thread);
  ember_profile_builder_add_value(builder, sample, metric, MAX(when.to - when.from, 1));
  ember_profile_builder_set_time(builder, sample, when.from, when.to - when.from);
  ember_profile_builder_set_labels(builder, sample,
                                   ember_profile_builder_label_set(builder, labels, count));
}

EmberProfile *
ember_test_service_run(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  guint waits = ember_profile_builder_metric(builder, "waits", EMBER_UNIT_NANOSECONDS, NULL);
  EmberThreadId worker = ember_profile_builder_thread(builder, ember_text("worker"), 1, 1);
  EmberThreadId janitor = ember_profile_builder_thread(builder, ember_text("janitor"), 1, 2);
  guint32 heap =
      ember_profile_builder_counter(builder, ember_text("heap used"), ember_text("bytes"));

  for (gint64 time = 0; time < 4 * SECOND; time += 10 * MILLISECOND) {
    if (time < SECOND || time >= 1500 * MILLISECOND)
      add_labelled(builder, 0, worker, (EmberRange){TRUE, time, time},
                   (const char *[]){"state", "running", NULL});
  }
  add_labelled(builder, waits, worker, (EmberRange){TRUE, 995 * MILLISECOND, 1500 * MILLISECOND},
               (const char *[]){"state", "blocked", "class", "Ledger", "owner", "janitor", NULL});
  add_labelled(builder, waits, janitor, (EmberRange){TRUE, 2 * SECOND, 4 * SECOND},
               (const char *[]){"state", "sleeping", NULL});
  ember_profile_builder_marker(builder, ember_text("request"), ember_text("/cart"), worker,
                               500 * MILLISECOND, 200 * MILLISECOND);
  ember_profile_builder_marker(builder, ember_text("request"), ember_text("/pay"), worker,
                               600 * MILLISECOND, SECOND);
  ember_profile_builder_marker(builder, ember_text("GC pause"), ember_text("Young"), EMBER_NONE,
                               2 * SECOND, 200 * MILLISECOND);
  ember_profile_builder_add_point(builder, heap, 0, 1024);
  ember_profile_builder_add_point(builder, heap, 2 * SECOND, 4096);
  ember_profile_builder_add_point(builder, heap, 3 * SECOND, 2048);
  return finish(builder);
}

EmberProfile *
ember_test_ordered_run(const char *const *stacks)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  ember_profile_builder_set_ordered(builder);
  for (; *stacks; stacks++) {
    g_auto(GStrv) frames = g_strsplit(*stacks, ";", -1);
    EmberStackId stack = EMBER_ROOT;
    for (char **frame = frames; *frame; frame++)
      stack = call(builder, stack, *frame);
    ember_profile_builder_add_value(builder,
                                    ember_profile_builder_sample(builder, stack, EMBER_NONE), 0, 1);
  }
  return finish(builder);
}
