#include "parsers/adapters/ember-heap-replay.h"

#include "model/base/ember-intern.h"
#include "model/profile/ember-label-names.h"
#include "parsers/ember-format.h"

#include <glib/gi18n.h>

/* A period lasts at least this fraction of the run before it, which bounds their number. */
#define PERIODS_PER_RUN 2000
/* For what follows the last time stamp. */
#define LAST_PERIOD 1000000
/* How many events or sites ahead their memory is asked for. */
#define LOOK_AHEAD 16

/* What changes with every event of a site. It is kept apart from the rest, for the cache's sake. */
typedef struct {
  gint64 held;
  /* High points are numbered. Unless `high` is the latest, `held` has not changed since that one,
   * so a new high point costs nothing for each site. */
  guint64 high;
  gint64 at_high;
  gint64 allocated; /* these three in the current period */
  gint64 n_allocations;
  gint64 n_temporary;
  gboolean is_active; /* it is listed in `active` */
} Account;

typedef struct {
  EmberStackId stack;
  EmberThreadId thread;
  EmberLabelSetId labels;
} Place;

typedef struct {
  Place place;
  EmberSampleId sample; /* for the period from `since` to `sample_end`, or EMBER_NONE */
  gint64 sample_end;
  gint64 level; /* what it has held at each high point since `since` */
  gint64 since;
  guint64 peak; /* numbered as high points are: `at_peak` is `level` unless this is the latest */
  gint64 at_peak;
} Site;

struct _EmberHeapReplay {
  EmberProfileBuilder *builder;
  guint peak_metric;
  guint leaked_metric;
  guint allocated_metric;
  guint allocations_metric;
  guint temporary_metric;
  guint32 counter;
  GArray *sites;    /* of Site */
  GArray *accounts; /* of Account, for each site */
  GArray *active;   /* of guint32: the sites that the period's end must look at */
  guint n_active;   /* the array has room for all sites, and one more */
  GStringChunk *keys;
  EmberIntern site_of; /* from a Place */
  gint64 allocated;
  gint64 held;
  gint64 high_bytes; /* in the current period */
  guint64 high;
  gint64 peak_bytes;
  guint64 peak;
  gint64 origin;
  gint64 start; /* of the current period */
  gint64 now;
};

static guint
add_count(EmberProfileBuilder *builder, const char *name, const char *measure)
{
  guint metric = ember_profile_builder_metric(builder, name, EMBER_UNIT_COUNT, "allocations");

  ember_profile_builder_set_measure(builder, metric, measure);
  ember_profile_builder_set_spread(builder, metric);
  return metric;
}

EmberHeapReplay *
ember_heap_replay_new(EmberProfileBuilder *builder, gint64 start)
{
  EmberHeapReplay *self = g_new0(EmberHeapReplay, 1);

  self->builder = builder;
  self->peak_metric = ember_add_metric(builder, "peak", EMBER_UNIT_BYTES, EMBER_MEASURE_IN_USE);
  self->leaked_metric = ember_add_metric(builder, "leaked", EMBER_UNIT_BYTES, "leaked");
  self->allocated_metric =
      ember_add_metric(builder, "allocated", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED);
  ember_profile_builder_set_spread(builder, self->allocated_metric);
  self->allocations_metric = add_count(builder, "allocations", EMBER_MEASURE_ALLOCATED);
  self->temporary_metric = EMBER_NONE;
  self->counter = ember_profile_builder_counter(builder, ember_text(EMBER_COUNTER_HEAP_USED),
                                                ember_text("bytes"));
  self->sites = g_array_new(FALSE, FALSE, sizeof(Site));
  self->accounts = g_array_new(FALSE, TRUE, sizeof(Account));
  self->active = g_array_new(FALSE, FALSE, sizeof(guint32));
  self->keys = g_string_chunk_new(65536);
  ember_intern_init(&self->site_of, self->keys);
  self->origin = self->start = self->now = start;
  return self;
}

void
ember_heap_replay_free(EmberHeapReplay *self)
{
  g_array_unref(self->sites);
  g_array_unref(self->accounts);
  g_array_unref(self->active);
  ember_intern_clear(&self->site_of);
  g_string_chunk_free(self->keys);
  g_free(self);
}

guint32
ember_heap_replay_site(EmberHeapReplay *self, EmberStackId stack, EmberThreadId thread,
                       EmberLabelSetId labels)
{
  Site site = {{stack, thread, labels}, EMBER_NONE};
  const EmberInternEntry *known = ember_intern_find(&self->site_of, EMBER_INTERN_KEY(site.place));

  if (known)
    return known->value;
  /* After a failure, 0 must still be a site. */
  if (!ember_profile_builder_charge(self->builder,
                                    2 * (sizeof site + sizeof(Account) + sizeof *known)) &&
      self->sites->len > 0)
    return 0;
  g_array_append_val(self->sites, site);
  g_array_set_size(self->accounts, self->sites->len);
  g_array_set_size(self->active, self->sites->len + 1);
  return ember_intern_add(&self->site_of, EMBER_INTERN_KEY(site.place), self->sites->len - 1)
      ->value;
}

G_ALWAYS_INLINE static inline void
prefetch(const GArray *array, gsize size, guint32 index)
{
  __builtin_prefetch(array->data + index * size);
  __builtin_prefetch(array->data + index * size + size - 1);
}

/* Whether a site is new to the period or to the high point cannot be predicted, so this has no
 * branches. */
static inline Account *
change(EmberHeapReplay *self, guint32 site, gint64 bytes)
{
  Account *account = &g_array_index(self->accounts, Account, site);

  account->at_high += (account->held - account->at_high) & -(gint64)(account->high != self->high);
  account->high = self->high;
  g_array_index(self->active, guint32, self->n_active) = site;
  self->n_active += !account->is_active;
  account->is_active = TRUE;
  account->held += bytes;
  self->held += bytes;
  return account;
}

/* Bounding all that was ever added bounds every sum. */
static inline gboolean
admit(EmberHeapReplay *self, gint64 bytes)
{
  if (G_UNLIKELY(bytes > EMBER_MAX_WEIGHT - self->allocated)) {
    ember_profile_builder_fail(self->builder,
                               g_error_new_literal(EMBER_ERROR, EMBER_ERROR_LIMIT,
                                                   _("The sizes are too large to count.")));
    return FALSE;
  }
  self->allocated += bytes;
  return TRUE;
}

void
ember_heap_replay_run(EmberHeapReplay *self, const EmberHeapEvent *events, gsize n_events)
{
  if (self->temporary_metric == EMBER_NONE)
    self->temporary_metric = add_count(self->builder, "temporary", "temporary");

  /* A copy can stay in registers. */
  EmberHeapReplay heap = *self;

  if (!ember_profile_builder_check(self->builder, NULL))
    return;
  for (gsize i = 0; i < MIN(n_events, LOOK_AHEAD); i++)
    prefetch(heap.accounts, sizeof(Account), events[i].site);
  for (gsize i = 0; i < n_events; i++) {
    const EmberHeapEvent *event = &events[i];
    gint64 allocated = MAX(event->bytes, 0);

    prefetch(heap.accounts, sizeof(Account), events[MIN(i + LOOK_AHEAD, n_events - 1)].site);
    if (!admit(&heap, allocated))
      break;

    Account *account = change(&heap, event->site, event->bytes);
    account->allocated += allocated;
    account->n_allocations += event->is_allocation;
    account->n_temporary += event->is_temporary;
    heap.high += heap.held > heap.high_bytes;
    heap.high_bytes = MAX(heap.high_bytes, heap.held);
  }
  *self = heap;
}

void
ember_heap_replay_adjust(EmberHeapReplay *self, guint32 site, gint64 bytes)
{
  if (ember_profile_builder_check(self->builder, NULL) && admit(self, MAX(bytes, 0)))
    change(self, site, bytes);
}

static EmberSampleId
add_sample(EmberHeapReplay *self, const Site *site)
{
  EmberSampleId sample =
      ember_profile_builder_sample(self->builder, site->place.stack, site->place.thread);

  if (site->place.labels)
    ember_profile_builder_set_labels(self->builder, sample, site->place.labels);
  return sample;
}

/* From the start of the current period on, the site holds `level`. `sample` has the period's
 * allocations, or is EMBER_NONE. It is used again for a level that lasts just this period, as those
 * of a busy site do. */
static void
set_level(EmberHeapReplay *self, Site *site, gint64 level, EmberSampleId sample)
{
  if (level == site->level)
    return;
  if (site->peak != self->peak) {
    site->peak = self->peak;
    site->at_peak = site->level;
  }
  if (site->level > 0 && (site->sample == EMBER_NONE || site->sample_end != self->start))
    site->sample = add_sample(self, site);
  if (site->level > 0)
    ember_profile_builder_set_held(self->builder, site->sample, self->peak_metric, site->level,
                                   site->since, self->start - site->since);
  site->level = level;
  site->since = self->start;
  site->sample = sample;
  site->sample_end = self->now;
}

static EmberSampleId
add_allocations(EmberHeapReplay *self, const Site *site, Account *account)
{
  if (account->n_allocations == 0 && account->n_temporary == 0)
    return EMBER_NONE;

  EmberProfileBuilder *builder = self->builder;
  EmberSampleId sample = add_sample(self, site);
  ember_profile_builder_add_value(builder, sample, self->allocated_metric, account->allocated);
  ember_profile_builder_add_value(builder, sample, self->allocations_metric,
                                  account->n_allocations);
  if (account->n_temporary > 0)
    ember_profile_builder_add_value(builder, sample, self->temporary_metric, account->n_temporary);
  ember_profile_builder_set_time(builder, sample, self->start, self->now - self->start);
  account->allocated = account->n_allocations = account->n_temporary = 0;
  return sample;
}

static void
end_period(EmberHeapReplay *self)
{
  guint n_left = 0;

  for (guint i = 0; i < self->n_active; i++) {
    guint32 index = g_array_index(self->active, guint32, i);
    guint32 ahead = g_array_index(self->active, guint32, MIN(i + LOOK_AHEAD, self->n_active - 1));
    Site *site = &g_array_index(self->sites, Site, index);
    Account *account = &g_array_index(self->accounts, Account, index);

    prefetch(self->sites, sizeof(Site), ahead);
    prefetch(self->accounts, sizeof(Account), ahead);
    set_level(self, site, account->high == self->high ? account->at_high : account->held,
              add_allocations(self, site, account));
    account->is_active = site->level != account->held;
    if (account->is_active)
      g_array_index(self->active, guint32, n_left++) = index;
  }
  self->n_active = n_left;
  ember_profile_builder_add_point(self->builder, self->counter, self->start,
                                  (double)self->high_bytes);
  if (self->high_bytes > self->peak_bytes) {
    self->peak_bytes = self->high_bytes;
    self->peak++;
  }
  self->high_bytes = self->held;
  self->high++;
  self->start = self->now;
}

static gboolean
is_period_over(const EmberHeapReplay *self, gint64 time)
{
  return time - self->start > (self->start - self->origin) / PERIODS_PER_RUN;
}

gboolean
ember_heap_replay_advance(EmberHeapReplay *self, gint64 time)
{
  if (time < self->now)
    return FALSE;
  self->now = time;
  if (is_period_over(self, time))
    end_period(self);
  return TRUE;
}

/* The wait is a period of its own, so that the events before it are not spread over it. */
void
ember_heap_replay_wait(EmberHeapReplay *self, gint64 time)
{
  if (time > self->now && is_period_over(self, time)) {
    self->now++;
    end_period(self);
  }
  ember_heap_replay_advance(self, time);
}

void
ember_heap_replay_add_allocated(EmberHeapReplay *self, guint32 site, gint64 bytes, gint64 count,
                                gint64 start, gint64 end)
{
  if (bytes == 0 && count == 0)
    return;

  EmberSampleId sample = add_sample(self, &g_array_index(self->sites, Site, site));
  ember_profile_builder_add_value(self->builder, sample, self->allocated_metric, bytes);
  ember_profile_builder_add_value(self->builder, sample, self->allocations_metric, count);
  ember_profile_builder_set_time(self->builder, sample, start, end - start);
}

/* Adjusting makes no high point, so the period that ends shows the dump before. */
void
ember_heap_replay_end_dump(EmberHeapReplay *self, gint64 time)
{
  self->now = MAX(self->now, time);
  if (self->now > self->start)
    end_period(self);
  self->high_bytes = self->held;
  self->high++;
}

void
ember_heap_replay_set_resident(EmberHeapReplay *self, double bytes)
{
  guint32 counter =
      ember_profile_builder_counter(self->builder, ember_text("resident"), ember_text("bytes"));

  ember_profile_builder_add_point(self->builder, counter, self->now, bytes);
}

void
ember_heap_replay_add_leak(EmberHeapReplay *self, guint32 site, gint64 bytes, gint64 time)
{
  EmberSampleId sample = add_sample(self, &g_array_index(self->sites, Site, site));

  ember_profile_builder_add_value(self->builder, sample, self->leaked_metric, bytes);
  ember_profile_builder_set_time(self->builder, sample, time, 0);
}

void
ember_heap_replay_finish(EmberHeapReplay *self, gboolean adds_leaks)
{
  self->now += LAST_PERIOD;
  end_period(self);
  for (guint i = 0; i < self->sites->len; i++) {
    Site *site = &g_array_index(self->sites, Site, i);
    gint64 at_peak = site->peak == self->peak ? site->at_peak : site->level;
    gint64 leaked = adds_leaks ? g_array_index(self->accounts, Account, i).held : 0;

    set_level(self, site, 0, EMBER_NONE);
    if (at_peak == 0 && leaked == 0)
      continue;
    EmberSampleId sample = add_sample(self, site);
    ember_profile_builder_add_value(self->builder, sample, self->peak_metric, at_peak);
    ember_profile_builder_add_value(self->builder, sample, self->leaked_metric, leaked);
  }
}
