/* The allocations and frees of a Sysprof capture. */
#include "parsers/adapters/ember-heap-replay.h"
#include "parsers/formats/sysprof/ember-sysprof.h"

#define MICROSECOND 1000

typedef struct {
  guint64 id;
  const EmberSysprofAllocation *allocation;
  guint32 site;
} Block;

typedef struct {
  guint64 tid;
  const EmberSysprofAllocation *latest;
} Thread;

void
ember_sysprof_read_allocation(EmberSysprof *self, EmberSysprofRecord *record)
{
  EmberCursor *body = &record->body;
  /* Processes may use the same address. Its upper 16 bits are free to tell them apart. */
  EmberSysprofAllocation allocation = {record->time, ember_cursor_little_endian(body, 8) ^
                                                         (guint64)record->pid << 48};

  allocation.size = (gint64)ember_cursor_little_endian(body, 8);
  allocation.tid = (gint32)ember_cursor_little_endian(body, 4);

  EmberText frames =
      ember_cursor_take(body, (ember_cursor_little_endian(body, 4) & G_MAXUINT16) * 8);
  if (allocation.size > EMBER_MAX_WEIGHT)
    ember_cursor_fail(body);
  if (body->failed || !ember_profile_builder_charge(self->builder, 2 * sizeof allocation))
    return;
  if (allocation.size > 0)
    allocation.stack = ember_late_samples_stack(
        self->samples, (EmberLateStack){record->pid, allocation.tid, frames});
  g_array_append_val(self->allocations, allocation);
}

static int
compare_times(gconstpointer a, gconstpointer b)
{
  const EmberSysprofAllocation *left = a, *right = b;

  return (left->time > right->time) - (left->time < right->time);
}

/* A block that is allocated twice was freed in between. A free of one that is not known belongs to
 * the time before the capture. */
static void
replay_one(EmberSysprof *self, EmberHeapReplay *replay, GTree *blocks, Thread *thread,
           const EmberSysprofAllocation *allocation)
{
  const Block *freed = ember_id_map_find(blocks, allocation->block);

  ember_heap_replay_wait(replay, allocation->time);
  if (freed) {
    EmberHeapEvent event = {-freed->allocation->size, freed->site,
                            .is_temporary = freed->allocation == thread->latest};

    ember_heap_replay_run(replay, &event, 1);
    ember_id_map_remove(blocks, allocation->block);
  }
  if (allocation->size > 0) {
    EmberThreadId id;
    EmberStackId stack = ember_sysprof_name_stack(self, allocation->stack, &id);
    Block *block = ember_id_map_get(blocks, self->builder, allocation->block, sizeof *block);

    block->allocation = allocation;
    block->site = ember_heap_replay_site(replay, stack, id, 0);
    ember_heap_replay_run(replay, &(EmberHeapEvent){allocation->size, block->site, TRUE}, 1);
  }
  thread->latest = allocation;
}

void
ember_sysprof_add_allocations(EmberSysprof *self)
{
  const guint count = self->allocations->len;

  if (count == 0)
    return;
  /* Each thread has a buffer of its own, so a free may be written before its allocation. */
  g_array_sort(self->allocations, compare_times);

  const EmberSysprofAllocation *all = &g_array_index(self->allocations, EmberSysprofAllocation, 0);
  g_autoptr(EmberHeapReplay) replay = ember_heap_replay_new(self->builder, all->time);
  g_autoptr(GTree) blocks = ember_id_map_new(g_free);
  g_autoptr(GTree) threads = ember_id_map_new(g_free);

  for (guint i = 0; i < count && ember_input_check(self->input, NULL); i++)
    replay_one(self, replay, blocks,
               ember_id_map_get(threads, self->builder, all[i].tid, sizeof(Thread)), &all[i]);
  ember_heap_replay_wait(replay, MAX(self->end, all[count - 1].time + MICROSECOND));
  for (GTreeNode *node = g_tree_node_first(blocks); node; node = g_tree_node_next(node)) {
    const Block *block = g_tree_node_value(node);

    ember_heap_replay_add_leak(replay, block->site, block->allocation->size,
                               block->allocation->time);
  }
  ember_heap_replay_finish(replay, FALSE);
}
