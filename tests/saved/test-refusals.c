/* Files that are cut, damaged, too new or made to do harm. */
#include "parsers/formats/ember/ember-container.h"
#include "parsers/formats/ember/ember-tables.h"
#include "parsers/syntax/ember-protobuf-writer.h"
#include "tests/saved/ember-test-saved.h"

static GBytes *
save_rich(void)
{
  g_autoptr(EmberProfile) profile = ember_test_rich_profile();

  return ember_test_save(profile, NULL, NULL);
}

static EmberText
get_text(const GString *string)
{
  return (EmberText){string->str, string->len};
}

static void
assert_refused(EmberText content, const EmberLoadOptions *options, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_test_try_load(content, options, &error));
  if (!strstr(error->message, words))
    g_error("“%s” is not in: %s", words, error->message);
}

static void
test_cut(void)
{
  g_autoptr(GBytes) file = save_rich();
  g_autoptr(GString) content = ember_test_unpack(file);
  EmberText whole = ember_test_bytes_text(file);

  for (gsize length = sizeof EMBER_SAVED_LABEL + 4; length < whole.length; length++)
    assert_refused((EmberText){whole.data, length}, NULL, "cut short");
  for (gsize length = strlen(EMBER_SAVED_MAGIC) + 2; length < content->len; length++)
    assert_refused((EmberText){content->str, length}, NULL, "cut short");
}

/* Some bits of a compressed file mean nothing. */
static void
test_flipped_bits(void)
{
  g_autoptr(GBytes) file = save_rich();
  guint n_refused = 0;

  for (gsize i = 0; i < g_bytes_get_size(file); i++) {
    g_autofree char *bytes = g_memdup2(g_bytes_get_data(file, NULL), g_bytes_get_size(file));

    bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
    g_autoptr(EmberProfile) profile =
        ember_test_try_load((EmberText){bytes, g_bytes_get_size(file)}, NULL, NULL);
    g_autoptr(GBytes) again = profile ? ember_test_save(profile, NULL, NULL) : NULL;
    g_assert_true(!again || g_bytes_equal(again, file));
    n_refused += !profile;
  }
  g_assert_cmpuint(n_refused, >, g_bytes_get_size(file) * 9 / 10);
}

static void
test_versions(void)
{
  static const char newer[] = EMBER_SAVED_MAGIC "\x08\x02\x12\x0f"
                                                "Emberscope 9\x1b.0\xff\xff";
  g_autoptr(GBytes) file = save_rich();
  g_autoptr(GString) content = ember_test_unpack(file);

  ember_test_refuse(NULL, ember_text(newer), EMBER_ERROR_UNSUPPORTED,
                    "version 2 of the .ember format, and was written by Emberscope 9␛.0");
  ember_test_refuse("ember", ember_text("main 1\n"), EMBER_ERROR_MALFORMED, "does not begin");

  /* What a later release adds within this version is passed over. */
  ember_protobuf_put_bytes(content, 14, "new", 3);
  ember_protobuf_put_number(content, 300, 7);
  g_autoptr(EmberProfile) profile = ember_test_try_load(get_text(content), NULL, NULL);
  g_assert_cmpstr(profile->title, ==, "Baking");
}

/* The writer refuses a broken profile only after it has coded it, so that is what gets read. */
static void
assert_broken(EmberProfile *profile, const char *words)
{
  g_autoptr(GString) content = g_string_new(EMBER_SAVED_MAGIC "\x08\x01");
  g_autoptr(GString) tables = g_string_new(NULL);

  g_assert_false(ember_tables_write(profile, tables, NULL));
  ember_protobuf_put_message(content, EMBER_SAVED_FIELD_PROFILE, tables);
  ember_protobuf_put_number(content, EMBER_SAVED_FIELD_END, 1);
  ember_test_refuse(NULL, get_text(content), EMBER_ERROR_MALFORMED, words);
  g_object_unref(profile);
}

#define BREAK(change, words) (p = ember_test_rich_profile(), (change), assert_broken(p, words))

static void
test_invariants(void)
{
  EmberProfile *p;

  BREAK(p->functions[1].module_row = p->n_functions, "functions");
  BREAK(p->functions[1].module_row = 2, "functions");
  BREAK(p->functions[1].kind = EMBER_N_KINDS, "functions");
  BREAK(p->functions[EMBER_ROOT].is_row = FALSE, "functions");
  BREAK(p->mappings[1].gap = 99, "mappings");
  BREAK(p->addresses[1].mapping = 2, "addresses");
  BREAK(p->frames[1].file = 2, "frames");
  BREAK(p->frames[1].function = EMBER_ROOT, "frames");
  BREAK(p->stack_parent[1] = 2, "stacks");
  BREAK((p->stack_parent[2] = EMBER_ROOT, p->stack_frame[2] = p->stack_frame[1]), "stacks");
  BREAK(p->labels[2].key = 2, "labels");
  BREAK(p->label_set_parent[1] = 1, "label sets");
  BREAK(p->threads[1].latest = 0, "threads");
  BREAK(p->sample_stack[0] = p->n_stacks, "samples");
  BREAK(p->sample_time[0] = -1, "samples");
  BREAK(p->sample_time[0] = p->duration, "outside the profile's duration");
  BREAK(p->sample_calls[0] = G_MAXINT64, "samples");
  BREAK(p->timing = EMBER_TIMING_ORDER, "samples");
  BREAK(p->metrics[0].total++, "do not add up");
  BREAK(p->metrics[0].values[1] = EMBER_MAX_WEIGHT, "metrics");
  BREAK(p->metrics[3].has_negatives = FALSE, "metrics");
  BREAK(p->metrics[0].decimals = 19, "metrics");
  BREAK(p->metrics[1].name = p->metrics[0].name, "metrics");
  BREAK(p->baseline_metric = 1, "metrics");
  BREAK(p->default_metric = p->n_metrics, "head");
  BREAK(p->markers[1].start = p->markers[0].start - 1, "markers");
  BREAK(p->markers[0].owner = 1u << 30, "markers");
  BREAK(p->markers[0].run = 1, "markers");
  BREAK(g_array_index(p->counters[0].points, EmberCounterPoint, 1).time = -999, "points");
}

static void
test_text_is_sanitized(void)
{
  g_autoptr(EmberProfile) profile = ember_test_rich_profile();
  g_autoptr(EmberSaved) saved = ember_saved_new();

  profile->title = "\x1b[2J\xff";
  saved->name = g_strdup("a\nb");
  g_autoptr(EmberProfile) reopened = ember_test_reopen(profile, saved);
  g_assert_cmpstr(reopened->title, ==, "␛[2J\\xFF");
  g_assert_cmpstr(ember_profile_get_saved(reopened)->name, ==, "a␊b");
}

static void
test_limits(void)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  EmberLimits limits = *ember_limits_get_default();
  EmberLoadOptions options = {.limits = &limits};

  for (int i = 0; i < 100000; i++)
    g_string_append(lines, "main;parse;lex 1\n");
  g_autoptr(EmberProfile) profile = ember_test_profile(lines->str);
  g_autoptr(GBytes) file = ember_test_save(profile, NULL, NULL);

  limits.most[EMBER_LIMIT_MEMORY] = 1 << 20;
  assert_refused(ember_test_bytes_text(file), &options, "--max-memory");
  limits = *ember_limits_get_default();
  limits.most[EMBER_LIMIT_DEPTH] = 2;
  assert_refused(ember_test_bytes_text(file), &options, "--max-depth");
  limits = *ember_limits_get_default();
  limits.most[EMBER_LIMIT_LINE] = 4;
  assert_refused(ember_test_bytes_text(file), &options, "--max-line");
}

static EmberProfile *
open_with_view(const char *stacks, const char *const *view)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(stacks);
  g_autoptr(EmberSaved) saved = ember_saved_new();

  g_strfreev(saved->view);
  saved->view = g_strdupv((GStrv)view);
  return ember_test_reopen(profile, saved);
}

static void
test_view_names_no_file(void)
{
  static const char *const refused[] = {
      "--baseline=secret.folded",
      "--baseline=http://127.0.0.1:1/x",
      "--output=x.svg",
      "--symbols=.",
      "--source=.",
      "--debuginfod",
      "--nameattr=x",
      "--max-memory=1T",
      "--fontsize=500",
      "--range=soon",
      "--search=(",
      "x.folded",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
    g_autoptr(EmberProfile) profile =
        open_with_view("main 1\n", (const char *[]){refused[i], "--reverse", NULL});

    g_assert_cmpstrv(ember_profile_get_saved(profile)->view, ((const char *[]){"--reverse", NULL}));
    ember_test_assert_warning(profile, 0, refused[i]);
  }

  g_autoptr(EmberProfile) profile =
      open_with_view("main 1\n", (const char *[]){"--leaf=\x1b[2J", NULL});
  g_assert_null(ember_profile_get_saved(profile)->view[0]);
  ember_test_assert_warning(profile, 0, "--leaf=␛[2J");
}

static void
test_view_is_bounded(void)
{
  g_autoptr(EmberProfile) profile =
      open_with_view("main;aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! 1\n",
                     (const char *[]){"--drop=^(a+)+$", "--merge=main", NULL});
  g_autoptr(GBytes) file = ember_test_save(profile, NULL, NULL);
  g_autoptr(GString) content = ember_test_unpack(file);

  g_assert_cmpstrv(ember_profile_get_saved(profile)->view,
                   ((const char *[]){"--merge=main", NULL}));
  ember_test_assert_warning(profile, 0, "too slow to match: --drop=^(a+)+$");

  for (int i = 0; i <= 200; i++)
    ember_protobuf_put_bytes(content, EMBER_SAVED_FIELD_VIEW, "--drop=x", strlen("--drop=x"));
  ember_test_refuse(NULL, get_text(content), EMBER_ERROR_LIMIT, "200 filters");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/refusals/cut", test_cut);
  g_test_add_func("/refusals/flipped-bits", test_flipped_bits);
  g_test_add_func("/refusals/versions", test_versions);
  g_test_add_func("/refusals/invariants", test_invariants);
  g_test_add_func("/refusals/text-is-sanitized", test_text_is_sanitized);
  g_test_add_func("/refusals/limits", test_limits);
  g_test_add_func("/refusals/view-names-no-file", test_view_names_no_file);
  g_test_add_func("/refusals/view-is-bounded", test_view_is_bounded);
  return g_test_run();
}
