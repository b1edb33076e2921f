#include "widgets/tables/ember-marker-rows.h"

#include "model/profile/ember-recording.h"

/* Enough to place the slowest tenth. */
#define MOST_SAMPLED 10000

typedef struct {
  union {
    gint64 number;
    const char *text;
  };
  guint32 marker;
} SortKey;

EmberMarkerRows *
ember_marker_rows_new(EmberProfile *profile, EmberMarkerOptions options)
{
  EmberMarkerRows *self = g_atomic_rc_box_new0(EmberMarkerRows);

  self->profile = g_object_ref(profile);
  self->options = options;
  self->options.name = g_strdup(options.name);
  self->options.text = g_strdup(options.text ? options.text : "");
  self->markers = g_array_new(FALSE, FALSE, sizeof(guint32));
  self->summaries = g_array_new(FALSE, TRUE, sizeof(EmberMarkerSummary));
  return self;
}

EmberMarkerRows *
ember_marker_rows_ref(EmberMarkerRows *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_rows(gpointer data)
{
  EmberMarkerRows *self = data;

  g_object_unref(self->profile);
  g_free((char *)self->options.name);
  g_free((char *)self->options.text);
  g_array_unref(self->markers);
  g_array_unref(self->summaries);
}

void
ember_marker_rows_unref(EmberMarkerRows *self)
{
  g_atomic_rc_box_release_full(self, clear_rows);
}

const EmberMarker *
ember_marker_rows_get(const EmberMarkerRows *self, guint position)
{
  return self && position < self->markers->len
             ? &self->profile->markers[g_array_index(self->markers, guint32, position)]
             : NULL;
}

const EmberMarkerSummary *
ember_marker_rows_get_summary(const EmberMarkerRows *self, guint position)
{
  return self && position < self->summaries->len
             ? &g_array_index(self->summaries, EmberMarkerSummary, position)
             : NULL;
}

const char *
ember_marker_rows_name_thread(const EmberMarkerRows *self, const EmberMarker *marker)
{
  if (marker->thread == EMBER_NONE)
    return "";

  const EmberThread *thread = &self->profile->threads[marker->thread];
  return *thread->name ? thread->name : thread->label;
}

static gboolean
is_baseline(const EmberMarkerRows *self, const EmberMarker *marker)
{
  return marker->run < ember_profile_count_baseline_runs(self->profile);
}

static gboolean
matches(const EmberMarkerRows *self, const GRegex *regex, const EmberMarker *marker)
{
  return !regex || g_regex_match(regex, marker->name, 0, NULL) ||
         g_regex_match(regex, ember_marker_rows_name_thread(self, marker), 0, NULL) ||
         g_regex_match(regex, marker->detail, 0, NULL);
}

static void
count(EmberMarkerRows *self, guint position, gint64 duration)
{
  EmberMarkerSummary *summary = &g_array_index(self->summaries, EmberMarkerSummary, position);

  summary->count++;
  summary->total = MIN(summary->total + duration, EMBER_MAX_TIME);
  summary->longest = MAX(summary->longest, duration);
}

static int
compare_summaries(gconstpointer a, gconstpointer b)
{
  const EmberMarkerSummary *first = a, *second = b;

  if (!first->name || !second->name)
    return first->name ? 1 : -1;
  return (first->total < second->total) - (first->total > second->total);
}

static void
filter(EmberMarkerRows *self, GCancellable *cancellable)
{
  g_autofree char *pattern = g_regex_escape_string(self->options.text, -1);
  g_autoptr(GRegex) regex =
      *pattern ? g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_OPTIMIZE, 0, NULL) : NULL;
  /* Names are interned. */
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);

  g_array_set_size(self->summaries, 1);
  if (*pattern && !regex)
    return;
  for (guint32 i = 0; i < self->profile->n_markers && !g_cancellable_is_cancelled(cancellable);
       i++) {
    const EmberMarker *marker = &self->profile->markers[i];
    gint64 duration = marker->end - marker->start;

    if (is_baseline(self, marker) || duration < self->options.least ||
        !matches(self, regex, marker))
      continue;

    guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, marker->name));
    if (!position) {
      position = self->summaries->len;
      g_hash_table_insert(positions, (gpointer)marker->name, GUINT_TO_POINTER(position));
      g_array_append_val(self->summaries, (EmberMarkerSummary){marker->name});
    }
    count(self, 0, duration);
    count(self, position, duration);
    if (self->options.name && !g_str_equal(self->options.name, marker->name))
      continue;
    self->name = self->markers->len == 0 || self->name == marker->name ? marker->name : NULL;
    self->longest = MAX(self->longest, duration);
    g_array_append_val(self->markers, i);
  }
  g_array_sort(self->summaries, compare_summaries);
}

static int
compare_numbers(gconstpointer a, gconstpointer b, gpointer ascending)
{
  gint64 first = ((const SortKey *)a)->number, second = ((const SortKey *)b)->number;

  return ((first > second) - (first < second)) * (ascending ? 1 : -1);
}

static int
compare_texts(gconstpointer a, gconstpointer b, gpointer ascending)
{
  const char *first = ((const SortKey *)a)->text, *second = ((const SortKey *)b)->text;

  return first == second ? 0 : g_ascii_strcasecmp(first, second) * (ascending ? 1 : -1);
}

/* Rounded down to two digits, as a person would have typed it. */
static gint64
find_slowest_tenth(const EmberMarkerRows *self)
{
  g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(SortKey));
  gint64 step = 1;

  for (guint i = 0; i < self->markers->len; i += self->markers->len / MOST_SAMPLED + 1) {
    const EmberMarker *marker = ember_marker_rows_get(self, i);

    g_array_append_val(keys, (SortKey){.number = marker->end - marker->start});
  }
  g_array_sort_with_data(keys, compare_numbers, NULL);

  gint64 duration = g_array_index(keys, SortKey, (keys->len - 1) / 10).number;
  while (duration / step >= 100)
    step *= 10;
  return duration / step * step;
}

static void
judge_name(EmberMarkerRows *self)
{
  gint64 slow = self->options.least ? self->options.least : find_slowest_tenth(self);
  guint n_lasting = 0;

  for (guint32 i = 0; i < self->profile->n_markers; i++) {
    const EmberMarker *marker = &self->profile->markers[i];
    gint64 duration = marker->end - marker->start;

    if (marker->name != self->name || is_baseline(self, marker))
      continue;
    n_lasting += duration >= self->options.least;
    if (duration > 0 && duration < slow)
      self->slow = slow;
  }
  self->is_narrow = n_lasting > self->markers->len;
}

/* The sort is stable, so equals stay in the order of their starts. */
static void
sort(EmberMarkerRows *self)
{
  EmberMarkerColumn column = self->options.column;
  gboolean by_number =
      column == EMBER_MARKER_COLUMN_START || column == EMBER_MARKER_COLUMN_DURATION;
  g_autoptr(GArray) keys = g_array_sized_new(FALSE, FALSE, sizeof(SortKey), self->markers->len);

  for (guint i = 0; i < self->markers->len; i++) {
    const EmberMarker *marker = ember_marker_rows_get(self, i);
    SortKey key = {.marker = g_array_index(self->markers, guint32, i)};

    if (by_number)
      key.number =
          column == EMBER_MARKER_COLUMN_START ? marker->start : marker->end - marker->start;
    else if (column == EMBER_MARKER_COLUMN_THREAD)
      key.text = ember_marker_rows_name_thread(self, marker);
    else
      key.text = column == EMBER_MARKER_COLUMN_NAME ? marker->name : marker->detail;
    g_array_append_val(keys, key);
  }
  g_array_sort_with_data(keys, by_number ? compare_numbers : compare_texts,
                         GINT_TO_POINTER(self->options.ascending));
  for (guint i = 0; i < keys->len; i++)
    g_array_index(self->markers, guint32, i) = g_array_index(keys, SortKey, i).marker;
}

void
ember_marker_rows_list(gpointer rows, GCancellable *cancellable)
{
  EmberMarkerRows *self = rows;

  filter(self, cancellable);
  if (g_cancellable_is_cancelled(cancellable))
    return;
  if (self->name)
    judge_name(self);
  sort(self);
}
