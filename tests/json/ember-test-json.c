/* What the tests of the JSON formats share. */
#include "tests/json/ember-test-json.h"

char *
ember_test_json_quote(const char *json)
{
  return g_strdelimit(g_strdup(json), "'", '"');
}

EmberProfile *
ember_test_json_load(const char *format, const char *json)
{
  g_autofree char *quoted = ember_test_json_quote(json);

  return ember_test_load(format, ember_text(quoted));
}

void
ember_test_json_refuse(const char *format, const char *json, EmberError code, const char *words)
{
  g_autofree char *quoted = ember_test_json_quote(json);

  ember_test_refuse(format, ember_text(quoted), code, words);
}

char *
ember_test_json_read_file(const char *format, const char *name)
{
  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", format, name, NULL);
  char *content;

  g_assert_true(g_file_get_contents(path, &content, NULL, NULL));
  return content;
}

EmberProfile *
ember_test_json_load_edited(const char *format, const char *name, const char *old,
                            const char *replacement)
{
  g_autofree char *content = ember_test_json_read_file(format, name);
  g_autofree char *from = ember_test_json_quote(old);
  g_autofree char *to = ember_test_json_quote(replacement);
  g_autoptr(GString) edited = g_string_new(content);

  g_assert_cmpuint(g_string_replace(edited, from, to, 0), ==, 1);
  return ember_test_load(format, ember_text(edited->str));
}

void
ember_test_json_assert_stacks(EmberProfile *profile, const char *metric, const char *expected)
{
  g_autofree char *stacks = ember_test_fold(profile, metric, EMBER_GROUP_NONE);

  g_assert_cmpstr(stacks, ==, expected);
}

void
ember_test_json_assert_times(const EmberProfile *profile, const char *expected)
{
  g_autoptr(GString) times = g_string_new(NULL);

  g_assert_cmpint(profile->timing, ==, EMBER_TIMING_TIMES);
  for (guint32 i = 0; i < profile->n_samples; i++)
    g_string_append_printf(times, "%s%" G_GINT64_FORMAT "+%" G_GINT64_FORMAT, i ? " " : "",
                           profile->sample_time[i],
                           profile->sample_duration ? profile->sample_duration[i] : 0);
  g_assert_cmpstr(times->str, ==, expected);
}

void
ember_test_json_assert_spans(const EmberProfile *profile, const char *expected)
{
  g_autoptr(GString) spans = g_string_new(NULL);

  for (guint32 i = 0; i < profile->n_spans; i++) {
    const EmberSpan *span = &profile->spans[i];
    gssize start = (gssize)spans->len;
    for (EmberStackId stack = span->stack; stack; stack = profile->stack_parent[stack]) {
      g_string_insert_c(spans, start, stack == span->stack ? ' ' : ';');
      g_string_insert(
          spans, start,
          profile->functions[profile->frames[profile->stack_frame[stack]].function].name);
    }
    g_string_append_printf(spans, "%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT "\n", span->start,
                           span->end);
  }
  g_assert_cmpstr(spans->str, ==, expected);
}

const EmberFunction *
ember_test_json_function(const EmberProfile *profile, const char *name)
{
  return &profile->functions[ember_test_function(profile, name)];
}

gboolean
ember_test_json_has_line(const EmberProfile *profile, const char *name, guint32 line)
{
  EmberFunctionId function = ember_test_function(profile, name);

  for (guint32 i = 0; i < profile->n_frames; i++) {
    if (profile->frames[i].function == function && profile->frames[i].line == line)
      return TRUE;
  }
  return FALSE;
}
