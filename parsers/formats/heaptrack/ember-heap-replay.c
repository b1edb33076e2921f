#include "parsers/formats/heaptrack/ember-heap-replay.h"

#include "parsers/ember-format.h"

#include <glib/gi18n.h>

/* A period lasts at least this fraction of the run before it, which bounds their number. */
#define PERIODS_PER_RUN 2000
/* For what follows the last time stamp. */
#define LAST_PERIOD 1000000

typedef struct {
  gint64 size;
  gint64 n_live;
  guint32 site;
} Kind;

/* What one stack allocates. */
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
  EmberStackId stack;
  gint64 level; /* what it has held at each high point since `since` */
  gint64 since;
  guint64 peak; /* likewise numbered: `at_peak` is `level` unless this is the latest */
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
  GArray *kinds;       /* of Kind */
  GArray *sites;       /* of Site */
  GArray *active;      /* of guint32: the sites that the period's end must look at */
  GHashTable *site_of; /* from a stack, plus one */
  guint64 last_kind;   /* of the latest allocation if nothing was freed since; else G_MAXUINT64 */
  gint64 allocated;
  gint64 held;
  gint64 high_bytes; /* in the current period */
  guint64 high;
  gint64 peak_bytes;
  guint64 peak;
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
ember_heap_replay_new(EmberProfileBuilder *builder)
{
  EmberHeapReplay *self = g_new0(EmberHeapReplay, 1);

  self->builder = builder;
  self->peak_metric = ember_add_metric(builder, "peak", EMBER_UNIT_BYTES, EMBER_MEASURE_IN_USE);
  self->leaked_metric = ember_add_metric(builder, "leaked", EMBER_UNIT_BYTES, "leaked");
  self->allocated_metric =
      ember_add_metric(builder, "allocated", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED);
  ember_profile_builder_set_spread(builder, self->allocated_metric);
  self->allocations_metric = add_count(builder, "allocations", EMBER_MEASURE_ALLOCATED);
  self->temporary_metric = add_count(builder, "temporary", "temporary");
  self->counter =
      ember_profile_builder_counter(builder, ember_text("heap used"), ember_text("bytes"));
  self->kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
  self->sites = g_array_new(FALSE, FALSE, sizeof(Site));
  self->active = g_array_new(FALSE, FALSE, sizeof(guint32));
  self->site_of = g_hash_table_new(NULL, NULL);
  self->last_kind = G_MAXUINT64;
  return self;
}

void
ember_heap_replay_free(EmberHeapReplay *self)
{
  g_array_unref(self->kinds);
  g_array_unref(self->sites);
  g_array_unref(self->active);
  g_hash_table_unref(self->site_of);
  g_free(self);
}

void
ember_heap_replay_define(EmberHeapReplay *self, EmberStackId stack, gint64 size)
{
  guint known = GPOINTER_TO_UINT(g_hash_table_lookup(self->site_of, GUINT_TO_POINTER(stack)));
  Kind kind = {size, 0, known ? known - 1 : self->sites->len};

  if (!ember_profile_builder_charge(self->builder, 2 * (sizeof kind + (known ? 0 : sizeof(Site)))))
    return;
  if (!known) {
    Site site = {.stack = stack};

    g_array_append_val(self->sites, site);
    g_hash_table_insert(self->site_of, GUINT_TO_POINTER(stack), GUINT_TO_POINTER(self->sites->len));
  }
  g_array_append_val(self->kinds, kind);
}

static inline Site *
change(EmberHeapReplay *self, guint32 index, gint64 bytes)
{
  Site *site = &g_array_index(self->sites, Site, index);

  if (site->high != self->high) {
    site->high = self->high;
    site->at_high = site->held;
  }
  if (!site->is_active) {
    site->is_active = TRUE;
    g_array_append_val(self->active, index);
  }
  site->held += bytes;
  self->held += bytes;
  return site;
}

gboolean
ember_heap_replay_allocate(EmberHeapReplay *self, guint64 index)
{
  if (index >= self->kinds->len)
    return FALSE;

  Kind *kind = &g_array_index(self->kinds, Kind, index);
  if (kind->size > EMBER_MAX_WEIGHT - self->allocated) {
    ember_profile_builder_fail(self->builder,
                               g_error_new_literal(EMBER_ERROR, EMBER_ERROR_LIMIT,
                                                   _("The sizes are too large to count.")));
    return TRUE;
  }

  Site *site = change(self, kind->site, kind->size);
  kind->n_live++;
  site->allocated += kind->size;
  site->n_allocations++;
  self->allocated += kind->size;
  self->last_kind = index;
  if (self->held > self->high_bytes) {
    self->high_bytes = self->held;
    self->high++;
  }
  return TRUE;
}

gboolean
ember_heap_replay_release(EmberHeapReplay *self, guint64 index)
{
  Kind *kind = index < self->kinds->len ? &g_array_index(self->kinds, Kind, index) : NULL;

  if (!kind || kind->n_live == 0)
    return FALSE;
  kind->n_live--;
  change(self, kind->site, -kind->size)->n_temporary += index == self->last_kind;
  self->last_kind = G_MAXUINT64;
  return TRUE;
}

static EmberSampleId
add_sample(EmberHeapReplay *self, const Site *site)
{
  return ember_profile_builder_sample(self->builder, site->stack, EMBER_NONE);
}

/* From the start of the current period on, the site holds `level`. */
static void
set_level(EmberHeapReplay *self, Site *site, gint64 level)
{
  if (level == site->level)
    return;
  if (site->peak != self->peak) {
    site->peak = self->peak;
    site->at_peak = site->level;
  }
  if (site->level > 0)
    ember_profile_builder_set_held(self->builder, add_sample(self, site), self->peak_metric,
                                   site->level, site->since, self->start - site->since);
  site->level = level;
  site->since = self->start;
}

static void
add_allocations(EmberHeapReplay *self, Site *site)
{
  if (site->n_allocations == 0 && site->n_temporary == 0)
    return;

  EmberProfileBuilder *builder = self->builder;
  EmberSampleId sample = add_sample(self, site);
  ember_profile_builder_add_value(builder, sample, self->allocated_metric, site->allocated);
  ember_profile_builder_add_value(builder, sample, self->allocations_metric, site->n_allocations);
  if (site->n_temporary > 0)
    ember_profile_builder_add_value(builder, sample, self->temporary_metric, site->n_temporary);
  ember_profile_builder_set_time(builder, sample, self->start, self->now - self->start);
  site->allocated = site->n_allocations = site->n_temporary = 0;
}

static void
end_period(EmberHeapReplay *self)
{
  guint n_left = 0;

  for (guint i = 0; i < self->active->len; i++) {
    guint32 index = g_array_index(self->active, guint32, i);
    Site *site = &g_array_index(self->sites, Site, index);

    add_allocations(self, site);
    set_level(self, site, site->high == self->high ? site->at_high : site->held);
    site->is_active = site->level != site->held;
    if (site->is_active)
      g_array_index(self->active, guint32, n_left++) = index;
  }
  g_array_set_size(self->active, n_left);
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

gboolean
ember_heap_replay_advance(EmberHeapReplay *self, gint64 time)
{
  if (time < self->now)
    return FALSE;
  self->now = time;
  if (time - self->start > self->start / PERIODS_PER_RUN)
    end_period(self);
  return TRUE;
}

void
ember_heap_replay_set_resident(EmberHeapReplay *self, double bytes)
{
  guint32 counter =
      ember_profile_builder_counter(self->builder, ember_text("resident"), ember_text("bytes"));

  ember_profile_builder_add_point(self->builder, counter, self->now, bytes);
}

void
ember_heap_replay_finish(EmberHeapReplay *self, gboolean has_ended)
{
  self->now += LAST_PERIOD;
  end_period(self);
  for (guint i = 0; i < self->sites->len; i++) {
    Site *site = &g_array_index(self->sites, Site, i);
    gint64 at_peak = site->peak == self->peak ? site->at_peak : site->level;
    gint64 leaked = has_ended ? site->held : 0;

    set_level(self, site, 0);
    if (at_peak == 0 && leaked == 0)
      continue;
    /* A free does not say which block of its kind it frees, so a leak has no time. */
    EmberSampleId sample = add_sample(self, site);
    ember_profile_builder_add_value(self->builder, sample, self->peak_metric, at_peak);
    ember_profile_builder_add_value(self->builder, sample, self->leaked_metric, leaked);
  }
}
