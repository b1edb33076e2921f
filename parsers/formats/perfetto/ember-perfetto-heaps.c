/* heapprofd's dumps: for each call stack, all that it has allocated and freed so far. */
#include "parsers/adapters/ember-heap-replay.h"
#include "parsers/formats/perfetto/ember-perfetto.h"

#include <glib/gi18n.h>

#define CLOCK_MONOTONIC_COARSE_ID 4
/* The Java heap, whose frees are not reported. */
#define ART_HEAP "com.android.art"
#define WHOLE_HEAP G_MAXUINT64

enum {
  PROFILE_STRING = 1,
  PROFILE_FRAME,
  PROFILE_CALLSTACK,
  PROFILE_MAPPING,
  PROFILE_DUMP,
  PROFILE_IS_CONTINUED
};
enum {
  DUMP_PID = 1,
  DUMP_SAMPLE,
  DUMP_IS_FROM_START,
  DUMP_WAS_REJECTED,
  DUMP_OVERRAN = 7,
  DUMP_WAS_CORRUPTED,
  DUMP_TIME,
  DUMP_HIT_LIMIT,
  DUMP_HEAP,
  DUMP_ERROR = 14,
  DUMP_START,
  DUMP_N_FIELDS
};
enum {
  SAMPLE_STACK = 1,
  SAMPLE_ALLOCATED,
  SAMPLE_FREED,
  SAMPLE_N_ALLOCATED = 5,
  SAMPLE_AT_PEAK = 8,
  SAMPLE_N_FIELDS
};

typedef struct {
  guint64 sequence;
  guint64 pid;
  guint64 heap; /* the address of its name */
  guint64 stack;
} Key;

/* What the latest dump said of a stack. That of WHOLE_HEAP has only the times. */
typedef struct {
  gint64 allocated;
  gint64 n_allocated;
  gint64 held;
  gint64 start;
  gint64 time;
} Totals;

/* What a stack did between two dumps. */
typedef struct {
  Totals by;
  guint32 stack;
  EmberLabelSetId labels;
} Change;

struct _EmberPerfettoHeaps {
  EmberIntern known; /* from a Key to its index in `totals` */
  GArray *totals;
  GArray *changes;
  gboolean is_at_peak; /* heapprofd's dump_at_max, which tells nothing of the end */
  gboolean has_ended_early;
};

static Totals *
get_totals(EmberPerfetto *self, Key key)
{
  EmberPerfettoHeaps *heaps = self->heaps;
  const EmberInternEntry *entry = ember_intern_find(&heaps->known, EMBER_INTERN_KEY(key));

  if (!entry) {
    ember_profile_builder_charge(self->builder, 2 * (sizeof key + sizeof(Totals)));
    entry = ember_intern_add(&heaps->known, EMBER_INTERN_KEY(key), heaps->totals->len);
    g_array_set_size(heaps->totals, heaps->totals->len + 1);
  }
  return &g_array_index(heaps->totals, Totals, entry->value);
}

static gboolean
read_sample(EmberPerfetto *self, const EmberPerfettoSequence *sequence, EmberText sample, Key key,
            gboolean has_frees, Change change)
{
  EmberProtobufField fields[SAMPLE_N_FIELDS];

  if (!ember_protobuf_read_fields(sample, fields, SAMPLE_N_FIELDS) ||
      (fields[SAMPLE_ALLOCATED].value | fields[SAMPLE_N_ALLOCATED].value |
       fields[SAMPLE_AT_PEAK].value) > EMBER_MAX_WEIGHT ||
      fields[SAMPLE_FREED].value > fields[SAMPLE_ALLOCATED].value)
    return FALSE;
  key.stack = fields[SAMPLE_STACK].value;
  change.stack =
      ember_perfetto_find_stack(self, sequence, (gint64)key.pid, EMBER_UNKNOWN, key.stack);
  if (change.stack == EMBER_NONE || key.stack == WHOLE_HEAP)
    return FALSE;

  Totals now = {(gint64)fields[SAMPLE_ALLOCATED].value, (gint64)fields[SAMPLE_N_ALLOCATED].value,
                (gint64)fields[SAMPLE_AT_PEAK].value};
  if (fields[SAMPLE_AT_PEAK].number)
    self->heaps->is_at_peak = TRUE;
  else if (has_frees)
    now.held = now.allocated - (gint64)fields[SAMPLE_FREED].value;

  /* A stack that has long held nothing is forgotten, and counts from zero again. */
  Totals *before = get_totals(self, key);
  if (now.allocated < before->allocated || now.n_allocated < before->n_allocated)
    before->allocated = before->n_allocated = 0;
  change.by.allocated = now.allocated - before->allocated;
  change.by.n_allocated = now.n_allocated - before->n_allocated;
  change.by.held = now.held - before->held;
  *before = now;
  if (ember_profile_builder_charge(self->builder, 2 * sizeof change))
    g_array_append_val(self->heaps->changes, change);
  return TRUE;
}

static void
read_dump(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText dump)
{
  EmberProtobufField fields[DUMP_N_FIELDS];
  EmberCursor cursor = ember_cursor(dump);

  self->n_damaged += !ember_protobuf_read_fields(dump, fields, DUMP_N_FIELDS);
  self->heaps->has_ended_early |= fields[DUMP_WAS_REJECTED].value || fields[DUMP_OVERRAN].value ||
                                  fields[DUMP_WAS_CORRUPTED].value ||
                                  fields[DUMP_HIT_LIMIT].value || fields[DUMP_ERROR].value;
  if (fields[DUMP_IS_FROM_START].number && !fields[DUMP_IS_FROM_START].value)
    ember_profile_builder_note(self->builder, _("heapprofd was attached to a running program, so "
                                                "what that held before is not counted."));

  const char *heap = ember_perfetto_keep(self, fields[DUMP_HEAP].bytes);
  Key key = {sequence->id, (guint32)fields[DUMP_PID].value, GPOINTER_TO_SIZE(heap), WHOLE_HEAP};
  Totals *whole = get_totals(self, key);
  gint64 time = ember_perfetto_convert_time(self, sequence, CLOCK_MONOTONIC_COARSE_ID,
                                            fields[DUMP_TIME].value);
  gint64 start = ember_perfetto_convert_time(self, sequence, CLOCK_MONOTONIC_COARSE_ID,
                                             fields[DUMP_START].value);

  /* Each packet of a dump repeats its times. Older versions state no start. */
  if (time > whole->time) {
    whole->start = fields[DUMP_START].value && start != EMBER_UNKNOWN ? MIN(start, time)
                   : whole->time                                      ? whole->time
                                                                      : time;
    whole->time = time;
  }

  EmberLabelId label =
      ember_profile_builder_label(self->builder, ember_text("heap"), ember_text(heap));
  Change change = {{.start = whole->start, .time = whole->time},
                   .labels = ember_profile_builder_label_set(self->builder, &label, 1)};
  for (EmberProtobufField sample;
       ember_protobuf_find(&cursor, DUMP_SAMPLE, &sample) && ember_input_check(self->input, NULL);)
    self->n_damaged +=
        !read_sample(self, sequence, sample.bytes, key, !g_str_equal(heap, ART_HEAP), change);
}

/* Android 10 has its tables here, with one for all strings. */
static void
read_tables(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText profile)
{
  static const EmberPerfettoTable tables[] = {
      [PROFILE_STRING] = PERFETTO_FUNCTION_NAMES,
      [PROFILE_FRAME] = PERFETTO_FRAMES,
      [PROFILE_CALLSTACK] = PERFETTO_CALLSTACKS,
      [PROFILE_MAPPING] = PERFETTO_MAPPINGS,
  };
  EmberCursor cursor = ember_cursor(profile);

  for (EmberProtobufField field;
       ember_protobuf_next(&cursor, &field) && ember_input_check(self->input, NULL);) {
    if (field.number >= PROFILE_STRING && field.number < G_N_ELEMENTS(tables))
      ember_perfetto_intern(self, sequence, tables[field.number], field.bytes);
    if (field.number == PROFILE_STRING)
      ember_perfetto_intern(self, sequence, PERFETTO_MAPPING_PATHS, field.bytes);
  }
}

/* The stacks come after the samples, so those wait for the packet that ends the dump. */
void
ember_perfetto_read_heap(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText profile)
{
  if (!self->heaps) {
    self->heaps = g_new0(EmberPerfettoHeaps, 1);
    ember_intern_init(&self->heaps->known, self->strings);
    self->heaps->totals = g_array_new(FALSE, TRUE, sizeof(Totals));
    self->heaps->changes = g_array_new(FALSE, FALSE, sizeof(Change));
  }
  if (!sequence->dump) {
    sequence->dump = g_string_new(NULL);
    self->n_open_dumps++;
  }
  read_tables(self, sequence, profile);
  if (ember_profile_builder_charge(self->builder, profile.length))
    g_string_append_len(sequence->dump, profile.data, (gssize)profile.length);
  if (ember_protobuf_get(profile, PROFILE_IS_CONTINUED).value)
    return;

  g_autoptr(GString) packets = g_steal_pointer(&sequence->dump);
  EmberCursor cursor = ember_cursor((EmberText){packets->str, packets->len});
  for (EmberProtobufField dump;
       ember_protobuf_find(&cursor, PROFILE_DUMP, &dump) && ember_input_check(self->input, NULL);)
    read_dump(self, sequence, dump.bytes);
  self->n_damaged += cursor.failed;
  self->n_open_dumps--;
}

static int
compare_changes(gconstpointer a, gconstpointer b)
{
  const Change *left = a, *right = b;

  return (left->by.time > right->by.time) - (left->by.time < right->by.time);
}

static void
replay_changes(EmberPerfetto *self, GArray *changes)
{
  g_array_sort(changes, compare_changes);

  const Change *all = &g_array_index(changes, Change, 0);
  g_autoptr(EmberHeapReplay) replay = ember_heap_replay_new(self->builder, all->by.time);

  for (guint i = 0; i < changes->len && ember_input_check(self->input, NULL); i++) {
    const Totals *by = &all[i].by;
    EmberThreadId thread;
    EmberStackId stack = ember_perfetto_name_stack(self, all[i].stack, &thread);
    guint32 site = ember_heap_replay_site(replay, stack, thread, all[i].labels);

    ember_heap_replay_add_allocated(replay, site, by->allocated, by->n_allocated, by->start,
                                    by->time);
    ember_heap_replay_adjust(replay, site, by->held);
    if (i + 1 == changes->len || all[i + 1].by.time != by->time)
      ember_heap_replay_end_dump(replay, by->time);
  }
  ember_heap_replay_finish(replay, !self->heaps->is_at_peak);
  ember_profile_builder_note(self->builder,
                             _("heapprofd estimates sizes from a sample of the allocations, and "
                               "counts only that sample. The heap is known only at its dumps."));
}

void
ember_perfetto_add_heaps(EmberPerfetto *self)
{
  EmberPerfettoHeaps *heaps = self->heaps;

  if (!heaps)
    return;
  if (heaps->changes->len > 0)
    replay_changes(self, heaps->changes);
  if (self->n_open_dumps > 0)
    ember_profile_builder_warn(self->builder, 0, _("Skipped a heap dump that has no end."));
  if (heaps->has_ended_early)
    ember_profile_builder_warn(
        self->builder, 0, _("heapprofd gave up on a process, so its heap profile ends early."));
  ember_intern_clear(&heaps->known);
  g_array_unref(heaps->totals);
  g_array_unref(heaps->changes);
  g_clear_pointer(&self->heaps, g_free);
}
