#include "model/profile/ember-lock-holders.h"

#include "model/profile/ember-label-names.h"

static gint64
get_end(const EmberProfile *profile, EmberSampleId sample)
{
  return profile->sample_time[sample] + profile->sample_duration[sample];
}

static int
compare_ends(gconstpointer a, gconstpointer b, gpointer profile)
{
  gint64 x = get_end(profile, *(const EmberSampleId *)a),
         y = get_end(profile, *(const EmberSampleId *)b);

  return (x > y) - (x < y);
}

static void
pass_blame_on(const EmberProfile *self, GArray *waits, EmberLabelId *holders)
{
  g_autofree EmberLabelId *classes =
      ember_profile_pick_labels(self, ember_profile_find_key(self, EMBER_KEY_CLASS, NULL));
  g_autoptr(GHashTable) last_waits = g_hash_table_new(g_str_hash, g_str_equal);

  g_array_sort_with_data(waits, compare_ends, (gpointer)self);
  for (guint i = 0; i < waits->len; i++) {
    EmberSampleId *wait = &g_array_index(waits, EmberSampleId, i);
    const EmberSampleId *earlier =
        g_hash_table_lookup(last_waits, self->labels[holders[*wait]].value);

    if (earlier && classes[self->sample_labels[*earlier]] == classes[self->sample_labels[*wait]] &&
        get_end(self, *earlier) - MAX(self->sample_time[*earlier], self->sample_time[*wait]) >
            self->sample_duration[*wait] / 2)
      holders[*wait] = holders[*earlier];
    g_hash_table_insert(last_waits, (gpointer)self->threads[self->sample_thread[*wait]].name, wait);
  }
}

EmberLabelId *
ember_profile_find_lock_holders(const EmberProfile *self, const EmberMetric *metric)
{
  EmberLabelId key = ember_profile_find_key(self, EMBER_KEY_OWNER, NULL);

  if (key == 0 || !self->sample_labels)
    return NULL;
  g_autofree EmberLabelId *owners = ember_profile_pick_labels(self, key);
  g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(EmberSampleId));
  EmberLabelId *holders = g_new0(EmberLabelId, self->n_samples);
  const gint64 *values = ember_profile_get_values(self, metric);

  for (EmberSampleId i = 0; i < self->n_samples; i++)
    if (values[i] != 0 && (holders[i] = owners[self->sample_labels[i]]))
      g_array_append_val(waits, i);
  if (self->sample_duration && metric->timing == EMBER_TIMING_TIMES && self->n_runs <= 1)
    pass_blame_on(self, waits, holders);
  return holders;
}
