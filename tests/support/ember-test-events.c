#include "tests/support/ember-test-events.h"

static int
compare_strings(gconstpointer a, gconstpointer b)
{
  return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Frees `parts`. */
static char *
sort_and_join(GPtrArray *parts, const char *separator)
{
  g_ptr_array_sort(parts, compare_strings);
  g_ptr_array_add(parts, NULL);
  g_auto(GStrv) list = (GStrv)g_ptr_array_free(parts, FALSE);
  return g_strjoinv(separator, list);
}

void
ember_test_assert_sample_labels(const EmberProfile *profile, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    GPtrArray *pairs = g_ptr_array_new();

    for (EmberLabelSetId set = ember_profile_get_labels(profile, i); set;
         set = profile->label_set_parent[set]) {
      const EmberLabel *label = &profile->labels[profile->label_set_label[set]];

      g_ptr_array_add(pairs, g_strdup_printf("%s=%s", label->name, label->value));
    }
    g_autofree char *line = sort_and_join(pairs, " ");
    g_string_append_printf(text, "%s\n", line);
  }
  g_assert_cmpstr(text->str, ==, expected);
}

void
ember_test_assert_marker_list(const EmberProfile *profile, const char *expected)
{
  GPtrArray *lines = g_ptr_array_new();

  for (guint32 i = 0; i < profile->n_markers; i++) {
    const EmberMarker *marker = &profile->markers[i];

    g_ptr_array_add(
        lines,
        g_strdup_printf("%s %lld..%lld [%s] %s\n", marker->name, (long long)marker->start / 1000,
                        (long long)marker->end / 1000,
                        marker->thread == EMBER_NONE ? "" : profile->threads[marker->thread].name,
                        marker->detail));
  }
  g_autofree char *text = sort_and_join(lines, "");
  g_assert_cmpstr(text, ==, expected);
}

void
ember_test_assert_counter_list(const EmberProfile *profile, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint32 i = 0; i < profile->n_counters; i++) {
    const EmberCounter *counter = &profile->counters[i];

    g_string_append_printf(text, "%s (%s)", counter->name, counter->unit);
    for (guint k = 0; k < counter->points->len; k++) {
      EmberCounterPoint point = g_array_index(counter->points, EmberCounterPoint, k);

      g_string_append_printf(text, " %lld:%g", (long long)point.time / 1000, point.value);
    }
    g_string_append_c(text, '\n');
  }
  g_assert_cmpstr(text->str, ==, expected);
}
