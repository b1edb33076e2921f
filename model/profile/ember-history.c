#include "model/profile/ember-history.h"

#include "model/base/ember-absent.h"

/* All that is held from `time` until the next step. */
typedef struct {
  gint64 time;
  gint64 level;
} Step;

struct _EmberHistory {
  GArray *held;                    /* of gint64, per sample up to the last that holds anything */
  const gint64 *times, *durations; /* per sample */
  gint64 magnitude;
  guint n_steps;
  Step *steps; /* by time; the last only ends the one before */
  /* A tournament: entry `n_steps + i` is step i, and entry k the higher of 2k and 2k + 1. */
  guint *highest;
};

EmberHistory *
ember_history_new(void)
{
  EmberHistory *self = g_new0(EmberHistory, 1);

  self->held = g_array_new(FALSE, TRUE, sizeof(gint64));
  return self;
}

void
ember_history_free(EmberHistory *self)
{
  g_array_unref(self->held);
  g_free(self->steps);
  g_free(self->highest);
  g_free(self);
}

gboolean
ember_history_set_held(EmberHistory *self, guint32 sample, gint64 amount, gint64 limit)
{
  if (amount < 0 || amount > limit - self->magnitude)
    return FALSE;
  self->magnitude += amount;
  g_array_set_size(self->held, MAX(self->held->len, sample + 1));
  g_array_index(self->held, gint64, sample) = amount;
  return TRUE;
}

gint64
ember_history_get_held(const EmberHistory *self, guint32 sample)
{
  return sample < self->held->len ? g_array_index(self->held, gint64, sample) : 0;
}

static guint
choose_higher(const EmberHistory *self, guint a, guint b)
{
  if (self->steps[a].level == self->steps[b].level)
    return MIN(a, b);
  return self->steps[a].level > self->steps[b].level ? a : b;
}

static guint
hash_time(gconstpointer time)
{
  return *(const guint64 *)time * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) >> 32;
}

/* There are far fewer times than samples, so only those are sorted. Neighbouring samples mostly
 * share them: `change` is the one used before, or NULL, and the one used now is returned. */
static Step *
add_change(GHashTable *changes, Step *change, gint64 time, gint64 amount)
{
  if (!change || change->time != time)
    change = g_hash_table_lookup(changes, &time);
  if (!change) {
    change = g_memdup2(&(Step){time}, sizeof(Step));
    g_hash_table_add(changes, change);
  }
  change->level += amount;
  return change;
}

static int
compare_steps(gconstpointer a, gconstpointer b, gpointer data)
{
  const Step *x = a, *y = b;

  return (x->time > y->time) - (x->time < y->time);
}

void
ember_history_finish(EmberHistory *self, const gint64 *times, const gint64 *durations)
{
  g_autoptr(GHashTable) changes = g_hash_table_new_full(hash_time, g_int64_equal, g_free, NULL);
  GHashTableIter iter;
  Step *rise = NULL, *fall = NULL;
  gpointer change;

  self->times = times;
  self->durations = durations;
  for (guint32 i = 0; i < self->held->len; i++) {
    gint64 held = ember_history_get_held(self, i);

    if (held > 0) {
      rise = add_change(changes, rise, times[i], held);
      fall = add_change(changes, fall, times[i] + durations[i], -held);
    }
  }
  self->steps = g_new0(Step, g_hash_table_size(changes) + 1);
  for (g_hash_table_iter_init(&iter, changes); g_hash_table_iter_next(&iter, &change, NULL);)
    self->steps[self->n_steps++] = *(const Step *)change;
  g_qsort_with_data(self->steps, (int)self->n_steps, sizeof(Step), compare_steps, NULL);

  self->highest = g_new0(guint, 2 * (gsize)self->n_steps);
  for (guint i = 0; i < self->n_steps; i++) {
    self->steps[i].level += i ? self->steps[i - 1].level : 0;
    self->highest[self->n_steps + i] = i;
  }
  for (gsize k = self->n_steps; k-- > 1;)
    self->highest[k] = choose_higher(self, self->highest[2 * k], self->highest[2 * k + 1]);
}

/* How many steps begin by `time`. */
static guint
count_steps(const EmberHistory *self, gint64 time)
{
  guint low = 0, high = self->n_steps;

  while (low < high) {
    guint middle = low + (high - low) / 2;

    if (self->steps[middle].time <= time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

gint64
ember_history_find_moment(const EmberHistory *self, gint64 from, gint64 to)
{
  const guint end = from < to ? count_steps(self, to - 1) : 0;
  guint best = MAX(count_steps(self, from), 1) - 1;

  if (end == 0)
    return EMBER_UNKNOWN;
  for (gsize low = self->n_steps + best, high = self->n_steps + end; low < high;
       low /= 2, high /= 2) {
    if (low % 2)
      best = choose_higher(self, best, self->highest[low++]);
    if (high % 2)
      best = choose_higher(self, best, self->highest[--high]);
  }
  return MAX(self->steps[best].time, from);
}

gint64
ember_history_weigh(const EmberHistory *self, guint32 sample, gint64 from, gint64 to)
{
  const gint64 held = ember_history_get_held(self, sample);
  const gint64 start = self->times[sample];
  const gint64 end = start + self->durations[sample];

  if (held == 0 || end <= from || start >= to)
    return 0;

  gint64 moment = ember_history_find_moment(self, from, to);
  return moment >= start && moment < end ? held : 0;
}
