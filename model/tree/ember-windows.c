#include "model/tree/ember-windows.h"

#include "model/base/ember-error.h"

#include <glib/gi18n.h>

#define MOST_NAMES 50

typedef struct {
  gint64 from;
  gint64 to;
} Window;

/* The lists are those of each owner, then of each run's markers, then of each run's markers without
 * a thread. Those last hold for all its owners, and are not repeated for each. */
struct _EmberWindows {
  guint32 n_owners;
  guint n_runs;
  guint *run_of;      /* per owner */
  GArray **lists;     /* of Window, ascending and apart; or NULL */
  EmberDuring during; /* its name is the profile's */
};

static void
refuse_name(const EmberProfile *profile, const char *name, GError **error)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GString) names = g_string_new(NULL);

  for (guint32 i = 0; i < profile->n_markers && g_hash_table_size(seen) <= MOST_NAMES; i++)
    if (g_hash_table_add(seen, (gpointer)profile->markers[i].name))
      g_string_append_printf(names, "%s%s", i ? ", " : "",
                             g_hash_table_size(seen) > MOST_NAMES ? "…" : profile->markers[i].name);
  if (profile->n_markers)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                /* Translators: the second %s is a list of names. */
                _("The profile has no marker “%s”. It has: %s."), name, names->str);
  else
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                _("The profile has no marker “%s”, nor any other."), name);
}

static void
find_owners(EmberWindows *self, const EmberProfile *profile)
{
  self->n_runs = MAX(profile->n_runs, 1);
  self->n_owners = profile->n_threads;
  for (EmberSampleId i = 0; profile->sample_owner && i < profile->n_samples; i++)
    self->n_owners = MAX(self->n_owners, profile->sample_owner[i] + 1);
  for (guint32 i = 0; i < profile->n_markers; i++)
    if (profile->markers[i].owner != EMBER_NONE)
      self->n_owners = MAX(self->n_owners, profile->markers[i].owner + 1);

  self->run_of = g_new0(guint, self->n_owners);
  for (guint run = 1; run < self->n_runs; run++)
    for (EmberSampleId i = profile->run_starts[run]; i < ember_profile_get_run_end(profile, run);
         i++)
      self->run_of[ember_profile_get_owner(profile, i)] = run;
  for (guint32 i = 0; i < profile->n_markers; i++)
    if (profile->markers[i].owner != EMBER_NONE)
      self->run_of[profile->markers[i].owner] = profile->markers[i].run;
}

/* Markers come in the order of their starts. */
static void
cover(GArray **list, const EmberMarker *marker)
{
  Window window = {marker->start, marker->end};
  Window *last = *list ? &g_array_index(*list, Window, (*list)->len - 1) : NULL;

  if (!*list)
    *list = g_array_new(FALSE, FALSE, sizeof window);
  if (last && window.from <= last->to)
    last->to = MAX(last->to, window.to);
  else
    g_array_append_val(*list, window);
}

EmberWindows *
ember_windows_new(const EmberProfile *profile, const EmberDuring *during, GError **error)
{
  const char *name = NULL;

  for (guint32 i = 0; !name && i < profile->n_markers; i++)
    name = g_str_equal(profile->markers[i].name, during->name) ? profile->markers[i].name : NULL;
  if (!name) {
    refuse_name(profile, during->name, error);
    return NULL;
  }

  EmberWindows *self = g_atomic_rc_box_new0(EmberWindows);
  self->during = (EmberDuring){(char *)name, during->least, during->too_long};
  find_owners(self, profile);
  self->lists = g_new0(GArray *, self->n_owners + 2 * self->n_runs);
  for (guint32 i = 0; i < profile->n_markers; i++) {
    const EmberMarker *marker = &profile->markers[i];
    guint32 of_run = self->n_owners + marker->run;

    if (marker->name != name || marker->end == marker->start ||
        !ember_during_admits(during, marker))
      continue;
    cover(&self->lists[of_run], marker);
    cover(&self->lists[marker->owner == EMBER_NONE ? of_run + self->n_runs : marker->owner],
          marker);
  }
  return self;
}

guint32
ember_windows_count(const EmberWindows *self, const EmberWindows *other,
                    const EmberProfile *profile, EmberRange range)
{
  guint32 count = 0;

  for (guint32 i = 0; self->during.name == other->during.name && i < profile->n_markers; i++) {
    const EmberMarker *marker = &profile->markers[i];

    count += marker->name == self->during.name && marker->end > marker->start &&
             ember_during_admits(&self->during, marker) &&
             ember_range_clip(range, marker->start, 0, 1) > 0;
  }
  return count;
}

const EmberWindows *
ember_windows_ref(const EmberWindows *self)
{
  return g_atomic_rc_box_acquire((gpointer)self);
}

static void
clear_windows(gpointer data)
{
  EmberWindows *self = data;

  for (guint32 i = 0; i < self->n_owners + 2 * self->n_runs; i++)
    g_clear_pointer(&self->lists[i], g_array_unref);
  g_free((gpointer)self->lists);
  g_free(self->run_of);
}

void
ember_windows_unref(const EmberWindows *self)
{
  g_atomic_rc_box_release_full((gpointer)self, clear_windows);
}

guint32
ember_windows_get_run_owner(const EmberWindows *self, guint run)
{
  return self ? self->n_owners + run : 0;
}

/* The first that ends after `time`. */
static Window
find_window(const GArray *list, gint64 time)
{
  guint low = 0, high = list ? list->len : 0;

  while (low < high) {
    guint middle = low + (high - low) / 2;

    if (g_array_index(list, Window, middle).to > time)
      high = middle;
    else
      low = middle + 1;
  }
  return list && low < list->len ? g_array_index(list, Window, low)
                                 : (Window){G_MAXINT64, G_MAXINT64};
}

gboolean
ember_windows_next(const EmberWindows *self, guint32 owner, EmberRange *rest, EmberRange *part)
{
  Window window =
      self ? find_window(self->lists[owner], rest->from) : (Window){rest->from, rest->to};

  if (self && owner < self->n_owners) {
    Window common =
        find_window(self->lists[self->n_owners + self->n_runs + self->run_of[owner]], rest->from);

    window = common.from < window.from ? common : window;
  }
  *part = (EmberRange){TRUE, MAX(window.from, rest->from), MIN(window.to, rest->to)};
  rest->from = part->to;
  return part->from < part->to;
}

gint64
ember_windows_clip(const EmberWindows *self, guint32 owner, EmberRange range, gint64 time,
                   gint64 duration, gint64 value)
{
  EmberRange rest = {TRUE, time, time + MAX(duration, 1)}, part;
  gint64 sum = 0;

  if (!self && !range.is_set)
    return value;
  if (range.is_set)
    rest = (EmberRange){TRUE, MAX(rest.from, range.from), MIN(rest.to, range.to)};
  while (ember_windows_next(self, owner, &rest, &part))
    sum += ember_range_clip(part, time, duration, value);
  return sum;
}

double
ember_windows_measure(const EmberWindows *self, EmberRange range, gboolean per_thread)
{
  double length = 0;

  for (guint32 i = 0; i < self->n_owners + 2 * self->n_runs; i++) {
    gboolean is_by_clock = i >= self->n_owners && i < self->n_owners + self->n_runs;

    for (guint k = 0; is_by_clock == !per_thread && self->lists[i] && k < self->lists[i]->len;
         k++) {
      Window window = g_array_index(self->lists[i], Window, k);

      length += (double)ember_range_clip(range, window.from, window.to - window.from,
                                         window.to - window.from);
    }
  }
  return length;
}
