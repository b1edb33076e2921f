#include "parsers/formats/perf/ember-perf-tasks.h"

#include "parsers/native/ember-range-index.h"

/* What a change and all that comes of it may take. */
#define CHANGE_BYTES 256
/* A fork of a fork of a fork…, with no exec */
#define MOST_ANCESTORS 4096

/* The mappings of a process, from a fork or an exec to the next. */
typedef struct _Space {
  EmberRangeIndex mappings; /* the values are indices of changes */
  struct _Space *parent;    /* has the rest, as they were at `forked_at` */
  gint64 forked_at;
} Space;

typedef enum {
  MAP,
  NAME,
  EXEC,
  FORK,
  LISTING,
} ChangeType;

typedef struct {
  gint64 time;
  ChangeType type;
  gint32 pid;
  gint32 tid;
  union {
    EmberPerfMapping mapping;
    const char *name;
    struct {
      gint32 parent_pid;
      gint32 parent_tid;
    };
  };
} Change;

/* What an id stands for from some time on: a Space or a name. */
typedef struct {
  gint64 since;
  gpointer value;
} Epoch;

struct _EmberPerfTasks {
  EmberProfileBuilder *builder;
  GArray *changes;
  GStringChunk *strings;
  GPtrArray *all_spaces;
  GHashTable *spaces; /* from pid to its Epochs */
  GHashTable *names;  /* from tid likewise */
};

static void
free_space(gpointer space)
{
  ember_range_index_clear(&((Space *)space)->mappings);
  g_free(space);
}

EmberPerfTasks *
ember_perf_tasks_new(EmberProfileBuilder *builder)
{
  EmberPerfTasks *self = g_new(EmberPerfTasks, 1);

  *self = (EmberPerfTasks){
      builder,
      g_array_new(FALSE, FALSE, sizeof(Change)),
      g_string_chunk_new(4096),
      g_ptr_array_new_with_free_func(free_space),
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
  };
  return self;
}

void
ember_perf_tasks_free(EmberPerfTasks *self)
{
  g_array_unref(self->changes);
  g_string_chunk_free(self->strings);
  g_ptr_array_unref(self->all_spaces);
  g_hash_table_unref(self->spaces);
  g_hash_table_unref(self->names);
  g_free(self);
}

/* Gathering */

static void
add_change(EmberPerfTasks *self, Change change)
{
  if (ember_profile_builder_charge(self->builder, CHANGE_BYTES))
    g_array_append_val(self->changes, change);
}

void
ember_perf_tasks_map(EmberPerfTasks *self, gint64 time, gint32 pid, EmberPerfMapping mapping)
{
  add_change(self, (Change){time, MAP, pid, .mapping = mapping});
}

void
ember_perf_tasks_name(EmberPerfTasks *self, gint64 time, gint32 pid, gint32 tid, EmberText name,
                      gboolean is_exec)
{
  EmberText kept = ember_text_trim(name);

  ember_profile_builder_charge(self->builder, kept.length);
  add_change(self, (Change){time, is_exec ? EXEC : NAME, pid, tid,
                            .name = g_string_chunk_insert_len(
                                self->strings, kept.length ? kept.data : "", (gssize)kept.length)});
}

void
ember_perf_tasks_fork(EmberPerfTasks *self, gint64 time, gint32 pid, gint32 tid, gint32 parent_pid,
                      gint32 parent_tid, gboolean is_listed)
{
  add_change(self, (Change){time, is_listed ? LISTING : FORK, pid, tid, .parent_pid = parent_pid,
                            .parent_tid = parent_tid});
}

/* Epochs */

static void
begin_epoch(GHashTable *table, gint32 id, gint64 time, gpointer value)
{
  GArray *epochs = g_hash_table_lookup(table, GINT_TO_POINTER(id));

  if (!epochs) {
    epochs = g_array_new(FALSE, FALSE, sizeof(Epoch));
    g_hash_table_insert(table, GINT_TO_POINTER(id), epochs);
  }
  g_array_append_vals(epochs, &(Epoch){time, value}, 1);
}

/* `period` may be NULL. */
static gpointer
find_epoch(GHashTable *table, gint32 id, gint64 time, EmberPerfPeriod *period)
{
  const GArray *epochs = g_hash_table_lookup(table, GINT_TO_POINTER(id));
  guint length = epochs ? epochs->len : 0;
  guint low = 0;

  for (guint high = length; low < high;) {
    guint middle = low + (high - low) / 2;

    if (g_array_index(epochs, Epoch, middle).since <= time)
      low = middle + 1;
    else
      high = middle;
  }
  if (period)
    *period =
        (EmberPerfPeriod){low ? g_array_index(epochs, Epoch, low - 1).since : G_MININT64,
                          low < length ? g_array_index(epochs, Epoch, low).since : G_MAXINT64};
  return low ? g_array_index(epochs, Epoch, low - 1).value : NULL;
}

static Space *
begin_space(EmberPerfTasks *self, const Change *change, Space *parent)
{
  Space *space = g_new(Space, 1);

  *space = (Space){.parent = parent, .forked_at = change->time};
  g_ptr_array_add(self->all_spaces, space);
  begin_epoch(self->spaces, change->pid, change->time, space);
  return space;
}

static void
apply(EmberPerfTasks *self, const Change *change, guint32 index)
{
  gint64 time = change->time;

  if (change->type == MAP) {
    const EmberPerfMapping *mapping = &change->mapping;
    Space *space = find_epoch(self->spaces, change->pid, time, NULL);
    guint64 size = MIN(mapping->size, G_MAXUINT64 - mapping->start);

    space = space ? space : begin_space(self, change, NULL);
    ember_range_index_add(&space->mappings,
                          (EmberAddressRange){mapping->start, mapping->start + size, time, index});
  } else if (change->type == NAME || change->type == EXEC) {
    begin_epoch(self->names, change->tid, time, (gpointer)change->name);
    if (change->type == EXEC)
      begin_space(self, change, NULL);
  } else {
    begin_epoch(self->names, change->tid, time,
                find_epoch(self->names, change->parent_tid, time, NULL));
    if (change->type == FORK && change->pid != change->parent_pid)
      begin_space(self, change, find_epoch(self->spaces, change->parent_pid, time, NULL));
  }
}

static int
compare_changes(gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Change *)a)->time;
  gint64 second = ((const Change *)b)->time;

  return (first > second) - (first < second);
}

void
ember_perf_tasks_settle(EmberPerfTasks *self)
{
  g_array_sort(self->changes, compare_changes);
  for (guint i = 0; i < self->changes->len; i++)
    apply(self, &g_array_index(self->changes, Change, i), i);
}

/* Asking */

const EmberPerfMapping *
ember_perf_tasks_find_mapping(EmberPerfTasks *self, gint32 pid, guint64 address, gint64 time,
                              EmberPerfPeriod *period)
{
  Space *space = find_epoch(self->spaces, pid, time, period);
  const EmberAddressRange *range =
      space ? ember_range_index_find(&space->mappings, address, time, &period->until) : NULL;

  for (guint i = 0; !range && space && space->parent && i < MOST_ANCESTORS; i++) {
    range = ember_range_index_find(&space->parent->mappings, address, space->forked_at, NULL);
    space = space->parent;
  }
  if (!range)
    return NULL;
  period->since = MAX(period->since, range->since);
  return &g_array_index(self->changes, Change, range->value).mapping;
}

EmberThreadId
ember_perf_tasks_get_thread(EmberPerfTasks *self, gint32 pid, gint32 tid, gint64 time)
{
  const char *name = tid == 0 ? "swapper" : find_epoch(self->names, tid, time, NULL);
  char unnamed[16];

  if (!name)
    g_snprintf(unnamed, sizeof unnamed, ":%d", tid);
  return ember_profile_builder_thread(self->builder, ember_text(name ? name : unnamed), pid, tid);
}
