#include "parsers/adapters/ember-markers.h"

#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

/* A start or an end. Its name and id are interned. */
typedef struct {
  const char *id;
  const char *name;
  const char *detail;
  gint64 scope;
  gint64 time;
  EmberThreadId thread;
  guint is_start : 1;
  guint is_global : 1;
  guint is_paired : 1;
} Edge;

/* What an end must share with its start, beside the id. */
typedef enum {
  MATCH_NAME = 1 << 0,
  MATCH_SCOPE = 1 << 1,
} Match;

struct _EmberMarkers {
  EmberProfileBuilder *builder;
  GArray *edges;
  GStringChunk *strings;
  GString *scratch;
  gint64 first;
  gint64 last;
  EmberFaultCount damaged;
};

EmberMarkers *
ember_markers_new(EmberProfileBuilder *builder)
{
  EmberMarkers *self = g_new(EmberMarkers, 1);

  *self = (EmberMarkers){builder,
                         g_array_new(FALSE, FALSE, sizeof(Edge)),
                         g_string_chunk_new(4096),
                         g_string_new(NULL),
                         EMBER_MAX_TIME,
                         -EMBER_MAX_TIME};
  return self;
}

void
ember_markers_free(EmberMarkers *self)
{
  g_array_unref(self->edges);
  g_string_chunk_free(self->strings);
  g_string_free(self->scratch, TRUE);
  g_free(self);
}

static const char *
keep(EmberMarkers *self, EmberText text)
{
  return text.length ? g_string_chunk_insert_len(self->strings, text.data, (gssize)text.length)
                     : "";
}

static const char *
intern(EmberMarkers *self, EmberText text)
{
  g_string_append_len(g_string_truncate(self->scratch, 0), text.data, (gssize)text.length);
  return g_string_chunk_insert_const(self->strings, self->scratch->str);
}

static void
cover(EmberMarkers *self, gint64 start, gint64 end)
{
  self->first = MIN(self->first, start);
  self->last = MAX(self->last, end);
}

static void
add_marker(EmberMarkers *self, EmberText name, EmberText detail, EmberThreadId thread, gint64 start,
           gint64 end)
{
  ember_profile_builder_marker(self->builder, name.length ? name : ember_text("(unnamed)"), detail,
                               thread, start, end - start);
}

void
ember_markers_add(EmberMarkers *self, const EmberMarkerEvent *event)
{
  if (event->time < -EMBER_MAX_TIME || event->time > EMBER_MAX_TIME ||
      event->time == EMBER_UNKNOWN || event->duration < 0 ||
      event->duration > EMBER_MAX_TIME - event->time) {
    ember_fault_count_add(&self->damaged, event->line);
    return;
  }
  cover(self, event->time, event->time + event->duration);
  if (event->part == EMBER_MARKER_WHOLE) {
    add_marker(self, event->name, event->detail, event->thread, event->time,
               event->time + event->duration);
  } else if (ember_profile_builder_charge(self->builder, sizeof(Edge) + event->id.length +
                                                             event->name.length +
                                                             event->detail.length)) {
    Edge edge = {intern(self, event->id),
                 intern(self, event->name),
                 keep(self, event->detail),
                 event->scope,
                 event->time,
                 event->thread,
                 event->part == EMBER_MARKER_START,
                 event->is_global != FALSE};

    g_array_append_val(self->edges, edge);
  }
}

static int
compare_text(const char *a, const char *b)
{
  return a == b ? 0 : strcmp(a, b);
}

static int
compare_keys(const Edge *a, const Edge *b, Match match)
{
  int order = compare_text(a->id, b->id);

  if (order == 0 && match & MATCH_NAME)
    order = compare_text(a->name, b->name);
  if (order == 0 && match & MATCH_SCOPE)
    order = (a->scope > b->scope) - (a->scope < b->scope);
  return order;
}

static int
compare_edges(gconstpointer a, gconstpointer b, gpointer match)
{
  const Edge *first = a, *second = b;
  int order = compare_keys(first, second, *(Match *)match);

  return order ? order : (first->time > second->time) - (first->time < second->time);
}

static EmberText
join_details(EmberMarkers *self, const char *first, const char *second)
{
  g_string_assign(self->scratch, first);
  if (*second && !g_str_equal(first, second))
    g_string_append(g_string_append(self->scratch, *first ? ", " : ""), second);
  return (EmberText){self->scratch->str, self->scratch->len};
}

static gboolean
takes_part(const Edge *edge, Match match)
{
  return (match & MATCH_SCOPE || edge->is_global) &&
         (match & MATCH_NAME || edge->is_start || !*edge->name);
}

/* Adds the pairs that `match` finds, and leaves the other edges. */
static void
pair_edges(EmberMarkers *self, Match match)
{
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  guint n_left = 0;

  g_array_sort_with_data(self->edges, compare_edges, &match);
  for (guint i = 0; i < self->edges->len; i++) {
    Edge *edge = &g_array_index(self->edges, Edge, i);

    if (i > 0 && compare_keys(edge - 1, edge, match) != 0)
      g_ptr_array_set_size(open, 0);
    if (!takes_part(edge, match))
      continue;
    if (edge->is_start) {
      g_ptr_array_add(open, edge);
    } else if (open->len > 0) {
      Edge *start = g_ptr_array_steal_index(open, open->len - 1);

      start->is_paired = edge->is_paired = TRUE;
      add_marker(self, ember_text(start->name), join_details(self, start->detail, edge->detail),
                 start->thread == edge->thread ? edge->thread : EMBER_NONE, start->time,
                 edge->time);
    }
  }
  for (guint i = 0; i < self->edges->len; i++)
    if (!g_array_index(self->edges, Edge, i).is_paired)
      g_array_index(self->edges, Edge, n_left++) = g_array_index(self->edges, Edge, i);
  g_array_set_size(self->edges, n_left);
}

static void
cover_samples(EmberMarkers *self)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);

  for (EmberSampleId i = 0; profile->sample_time && i < profile->n_samples; i++) {
    gint64 time = profile->sample_time[i];

    if (time != EMBER_UNKNOWN && time >= -EMBER_MAX_TIME)
      cover(
          self, time,
          MIN(time + (profile->sample_duration ? profile->sample_duration[i] : 0), EMBER_MAX_TIME));
  }
}

void
ember_markers_finish(EmberMarkers *self)
{
  pair_edges(self, MATCH_NAME | MATCH_SCOPE);
  pair_edges(self, MATCH_SCOPE);
  pair_edges(self, MATCH_NAME);
  if (self->edges->len > 0)
    cover_samples(self);
  for (guint i = 0; i < self->edges->len; i++) {
    const Edge *edge = &g_array_index(self->edges, Edge, i);

    add_marker(self, ember_text(edge->name),
               join_details(self, edge->is_start ? "(end not recorded)" : "(start not recorded)",
                            edge->detail),
               edge->thread, edge->is_start ? edge->time : self->first,
               edge->is_start ? self->last : edge->time);
  }
  ember_fault_count_warn(
      &self->damaged, self->builder,
      ngettext("Skipped %lu marker whose name or time is missing or impossible.",
               "Skipped %lu markers whose names or times are missing or impossible.",
               self->damaged.count));
}
