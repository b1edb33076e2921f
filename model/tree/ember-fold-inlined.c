/* Gives the weight of inlined frames to the function that holds them. Inlining is a property of a
 * frame, not of a function, so this cannot be a transform of nodes. */
#include "model/tree/ember-call-tree-passes.h"

EmberShape *
ember_shape_new_without_inlined(const EmberProfile *profile, EmberGrouping grouping,
                                EmberLabelId head_key, EmberLabelId leaf_key)
{
  g_autofree EmberStackId *image = g_new0(EmberStackId, profile->n_stacks);
  g_autofree EmberStackId *sample_stack = g_new(EmberStackId, profile->n_samples);
  g_autofree EmberSpan *spans = g_memdup2(profile->spans, profile->n_spans * sizeof(EmberSpan));
  g_auto(EmberTrie) stacks = {0};
  /* The same columns, but for the stacks. It is read, and never used as an object. */
  EmberProfile folded = *profile;

  ember_trie_init(&stacks, profile->n_stacks);
  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    EmberStackId parent = image[profile->stack_parent[stack]];
    EmberFrameId frame = profile->stack_frame[stack];
    gboolean is_held = profile->frames[frame].kind == EMBER_KIND_INLINED && parent != EMBER_ROOT;

    image[stack] = is_held ? parent : ember_trie_child(&stacks, parent, frame);
  }
  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++)
    sample_stack[sample] = image[profile->sample_stack[sample]];
  for (guint32 i = 0; i < profile->n_spans; i++)
    spans[i].stack = image[spans[i].stack];

  folded.n_stacks = stacks.n_nodes;
  folded.stack_parent = stacks.parent;
  folded.stack_frame = stacks.key;
  folded.sample_stack = sample_stack;
  folded.spans = spans;
  return ember_shape_new(&folded, grouping, head_key, leaf_key);
}
