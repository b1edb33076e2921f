#include "parsers/adapters/ember-counters.h"

#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-json-frames.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>
#include <math.h>

/* About what a series costs before it has points. */
#define SERIES_SIZE 256

typedef struct {
  const char *name;
  gint64 owner;
  const char *unit;
  GArray *points; /* of EmberCounterPoint */
} Series;

struct _EmberCounters {
  EmberProfileBuilder *builder;
  GPtrArray *series; /* in the file's order */
  GHashTable *known;
  GHashTable *n_owners; /* by name */
  EmberFaultCount damaged;
};

static guint
hash_series(gconstpointer data)
{
  const Series *series = data;

  return g_str_hash(series->name) ^ ember_id_hash(&series->owner);
}

static gboolean
equal_series(gconstpointer a, gconstpointer b)
{
  const Series *first = a, *second = b;

  return first->owner == second->owner && g_str_equal(first->name, second->name);
}

static void
series_free(gpointer data)
{
  Series *series = data;

  g_free((char *)series->name);
  g_array_unref(series->points);
  g_free(series);
}

EmberCounters *
ember_counters_new(EmberProfileBuilder *builder)
{
  EmberCounters *self = g_new(EmberCounters, 1);

  *self = (EmberCounters){builder, g_ptr_array_new_with_free_func(series_free),
                          g_hash_table_new(hash_series, equal_series),
                          g_hash_table_new(g_str_hash, g_str_equal)};
  return self;
}

void
ember_counters_free(EmberCounters *self)
{
  g_hash_table_unref(self->known);
  g_hash_table_unref(self->n_owners);
  g_ptr_array_unref(self->series);
  g_free(self);
}

static guint
count_owners(EmberCounters *self, const char *name)
{
  return GPOINTER_TO_UINT(g_hash_table_lookup(self->n_owners, name));
}

void
ember_counters_add(EmberCounters *self, const char *name, const char *unit, gint64 owner,
                   gint64 time, double value, guint64 line)
{
  Series *series = g_hash_table_lookup(self->known, &(Series){name, owner});
  EmberCounterPoint point = {time, value};

  if (time == EMBER_UNKNOWN || time < -EMBER_MAX_TIME || time > EMBER_MAX_TIME ||
      !isfinite(value)) {
    ember_fault_count_add(&self->damaged, line);
    return;
  }
  if (!ember_profile_builder_charge(self->builder,
                                    series ? sizeof point : SERIES_SIZE + strlen(name)))
    return;
  if (!series) {
    series = g_new(Series, 1);
    *series = (Series){g_strdup(name), owner, unit, g_array_new(FALSE, FALSE, sizeof point)};
    g_ptr_array_add(self->series, series);
    g_hash_table_add(self->known, series);
    g_hash_table_insert(self->n_owners, (char *)series->name,
                        GUINT_TO_POINTER(count_owners(self, name) + 1));
  }
  g_array_append_val(series->points, point);
}

void
ember_counters_finish(EmberCounters *self)
{
  for (guint i = 0; i < self->series->len; i++) {
    const Series *series = self->series->pdata[i];
    g_autofree char *plain = ember_redact_urls(series->name);
    g_autofree char *owned =
        count_owners(self, series->name) > 1 && series->owner != EMBER_UNKNOWN
            ? g_strdup_printf("%s [%" G_GINT64_FORMAT "]", plain, series->owner)
            : NULL;
    guint32 counter = ember_profile_builder_counter(
        self->builder, ember_text(owned ? owned : plain), ember_text(series->unit));

    for (guint k = 0; k < series->points->len; k++) {
      EmberCounterPoint point = g_array_index(series->points, EmberCounterPoint, k);

      ember_profile_builder_add_point(self->builder, counter, point.time, point.value);
    }
  }
  ember_fault_count_warn(
      &self->damaged, self->builder,
      ngettext("Skipped %lu value of a counter that has no usable time or number.",
               "Skipped %lu values of counters that have no usable time or number.",
               self->damaged.count));
}
