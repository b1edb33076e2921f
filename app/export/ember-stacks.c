/* Reads a sample's stack from the profile or from the transformed tree. */
#include "app/export/ember-stacks.h"

#include "app/export/ember-graph-content.h"

gboolean
ember_stacks_init(EmberStacks *self, EmberCallTree *tree, const EmberExportOptions *options,
                  GError **error)
{
  self->tree = tree;
  self->is_original = tree->query->transforms->len == 0 && !tree->query->inverted &&
                      !tree->query->group_key && !tree->query->leaf_key;
  self->n_frames = self->is_original ? tree->profile->n_frames : tree->profile->n_functions;
  self->frames = g_array_new(FALSE, FALSE, sizeof(guint32));
  if (!options->state.zoom)
    return TRUE;

  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  EmberBranch *zoom = ember_export_find_zoom(view_tree, options, error);
  if (zoom)
    self->marks = ember_view_tree_mark(view_tree, zoom);
  return zoom != NULL;
}

void
ember_stacks_clear(EmberStacks *self)
{
  g_free(self->marks);
  g_clear_pointer(&self->frames, g_array_unref);
}

guint32
ember_stacks_find(const EmberStacks *self, EmberSampleId sample)
{
  const EmberProfile *profile = self->tree->profile;
  EmberNodeId node = ember_call_tree_find_end(self->tree, sample);
  if (node == EMBER_NONE || (self->marks && !self->marks[node]))
    return EMBER_NONE;
  return self->is_original ? profile->sample_stack[sample] : node;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int
compare_stacks(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberStacksEntry *first = a;
  const EmberStacksEntry *second = b;
  return first->thread != second->thread ? COMPARE(first->thread, second->thread)
                                         : COMPARE(first->stack, second->stack);
}

/* `data` is the column of times, or NULL. The sort is stable. */
static int
compare_times(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberStacksEntry *first = a;
  const EmberStacksEntry *second = b;
  const gint64 *times = data;
  return first->thread != second->thread || !times
             ? COMPARE(first->thread, second->thread)
             : COMPARE(times[first->sample], times[second->sample]);
}

GArray *
ember_stacks_sort(const EmberStacks *self, gboolean by_time)
{
  const EmberProfile *profile = self->tree->profile;
  GArray *entries = g_array_new(FALSE, FALSE, sizeof(EmberStacksEntry));
  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++) {
    EmberThreadId thread =
        ember_stacks_get_thread(self, sample) ? profile->sample_thread[sample] : EMBER_NONE;
    EmberStacksEntry entry = {thread, ember_stacks_find(self, sample), sample};
    if (entry.stack != EMBER_NONE)
      g_array_append_val(entries, entry);
  }
  g_array_sort_with_data(entries, by_time ? compare_times : compare_stacks, profile->sample_time);
  return entries;
}

gboolean
ember_stacks_repeats(const GArray *entries, guint index)
{
  const EmberStacksEntry *all = (const EmberStacksEntry *)entries->data;
  return index < entries->len && compare_stacks(&all[index - 1], &all[index], NULL) == 0;
}

const guint32 *
ember_stacks_read(EmberStacks *self, guint32 stack, guint *depth)
{
  const EmberCallTree *tree = self->tree;
  const guint32 *parent = self->is_original ? tree->profile->stack_parent : tree->shape->parent;
  const guint32 *frame = self->is_original ? tree->profile->stack_frame : tree->shape->function;
  *depth = 0;
  for (guint32 step = stack; step != EMBER_ROOT; step = parent[step])
    ++*depth;
  g_array_set_size(self->frames, *depth);
  for (guint i = 0; i < *depth; i++, stack = parent[stack])
    g_array_index(self->frames, guint32, tree->query->inverted ? *depth - 1 - i : i) = frame[stack];
  return (const guint32 *)self->frames->data;
}

EmberFrame
ember_stacks_get_frame(const EmberStacks *self, guint32 frame)
{
  return self->is_original ? self->tree->profile->frames[frame] : (EmberFrame){.function = frame};
}

const EmberThread *
ember_stacks_get_thread(const EmberStacks *self, EmberSampleId sample)
{
  const EmberProfile *profile = self->tree->profile;
  const EmberThread *thread = &profile->threads[profile->sample_thread[sample]];
  return thread->origin == EMBER_THREAD_RECORDED ? thread : NULL;
}

const char *
ember_stacks_get_grouping(const EmberStacks *self)
{
  return ember_grouping_words[self->is_original ? self->tree->grouping : EMBER_GROUP_NONE];
}
