/* From a profile's stacks to nodes in preorder. */
#include "model/base/ember-error.h"
#include "model/base/ember-memory.h"
#include "model/base/ember-parallel.h"
#include "model/profile/ember-kind-votes.h"
#include "model/tree/ember-call-tree-passes.h"

#include <glib/gi18n.h>

/* Unmerged, a small profile of deep stacks can have samples times depth nodes. */
#define MOST_UNMERGED_NODES 50000000
#define PREFETCH_DISTANCE 16
#define PLACING_DISTANCE 64
#define STACKS_PER_CACHE_LINE 16

static guint32
count_ends(const EmberProfile *profile)
{
  return profile->n_samples + profile->n_spans;
}

void
ember_draft_init(EmberDraft *self, guint32 expected)
{
  ember_trie_init(&self->trie, expected);
  self->kinds = g_byte_array_set_size(g_byte_array_new(), MAX(expected, 1));
  self->kinds->data[EMBER_ROOT] = EMBER_KIND_UNKNOWN;
  self->kind_weights = NULL;
}

static inline void
set_kind(EmberDraft *self, EmberNodeId node, EmberKind kind)
{
  if (G_UNLIKELY(node >= self->kinds->len))
    g_byte_array_set_size(self->kinds, node + node / 2 + 1);
  self->kinds->data[node] = kind;
}

EmberNodeId
ember_draft_append(EmberDraft *self, EmberNodeId parent, EmberFunctionId function, EmberKind kind)
{
  EmberNodeId node = ember_trie_append(&self->trie, parent, function);

  set_kind(self, node, kind);
  return node;
}

EmberNodeId
ember_draft_child(EmberDraft *self, EmberNodeId parent, EmberFunctionId function, EmberKind kind)
{
  guint32 n_before = self->trie.n_nodes;
  EmberNodeId node = ember_trie_child(&self->trie, parent, function);

  if (node == n_before)
    set_kind(self, node, kind);
  return node;
}

static void
clear_draft(EmberDraft *self)
{
  ember_trie_clear(&self->trie);
  g_clear_pointer(&self->kinds, g_byte_array_unref);
  g_clear_pointer(&self->kind_weights, g_free);
}

/* Nodes on their way into preorder. */
typedef struct {
  const EmberProfile *profile;
  const EmberDraft *draft; /* NULL if the nodes are the profile's stacks */
  guint32 n_nodes;
  const guint32 *parent;
  EmberNodeId *place; /* per node */
  guint32 *n_below;   /* likewise, how many descendants it has */
  EmberShape *shape;
} Placing;

static void
find_places(const Placing *placing)
{
  const guint32 *parent = placing->parent;
  guint32 n_nodes = placing->n_nodes;
  guint32 *place = placing->place, *n_below = placing->n_below;

  /* First, how far before the end of its parent a node lies. */
  for (guint32 node = n_nodes - 1; node > 0; node--) {
    if (node > PLACING_DISTANCE)
      __builtin_prefetch(&n_below[parent[node - PLACING_DISTANCE]]);
    place[node] = n_below[parent[node]] += n_below[node] + 1;
  }
  place[EMBER_ROOT] = EMBER_ROOT;
  for (guint32 node = 1; node < n_nodes; node++) {
    if (node + PLACING_DISTANCE < n_nodes) {
      __builtin_prefetch(&place[parent[node + PLACING_DISTANCE]]);
      __builtin_prefetch(&n_below[parent[node + PLACING_DISTANCE]]);
    }
    place[node] = n_below[parent[node]] + 1 - place[node] + place[parent[node]];
  }
}

static void
place_nodes(gpointer data, guint32 first, guint32 end)
{
  const Placing placing = *(Placing *)data;
  const EmberShape shape = *placing.shape;
  const EmberFrame *frames = placing.profile->frames;
  const guint32 *keys = placing.draft ? placing.draft->trie.key : placing.profile->stack_frame;
  const guint8 *kinds = placing.draft ? placing.draft->kinds->data : NULL;

  for (guint32 node = first; node < end; node++) {
    EmberNodeId at = placing.place[node];

    shape.function[at] = kinds ? keys[node] : frames[keys[node]].function;
    shape.parent[at] = placing.place[placing.parent[node]];
    shape.end[at] = at + 1 + placing.n_below[node];
    shape.kind[at] = kinds ? kinds[node] : frames[keys[node]].kind;
    if (placing.draft && shape.kind_weight)
      shape.kind_weight[at] = placing.draft->kind_weights[node];
  }
}

static void
place_ends(gpointer data, guint32 first, guint32 end)
{
  const Placing *placing = data;
  EmberNodeId *ends = placing->shape->sample_node;

  for (guint32 i = first; i < end; i++)
    if (ends[i] != EMBER_NONE)
      ends[i] = placing->place[ends[i]];
}

static EmberShape *
place_all(Placing placing, EmberNodeId *ends)
{
  guint32 n_nodes = placing.n_nodes;
  EmberShape *shape = placing.shape = g_atomic_rc_box_new0(EmberShape);
  g_autofree guint32 *n_below = ember_new_large0(guint32, n_nodes);

  placing.n_below = n_below;
  shape->n_nodes = n_nodes;
  shape->function = ember_new_large(EmberFunctionId, n_nodes);
  shape->parent = ember_new_large(EmberNodeId, n_nodes);
  shape->end = ember_new_large(EmberNodeId, n_nodes);
  shape->kind = ember_new_large(guint8, n_nodes);
  shape->kind_weight = placing.draft && placing.draft->kind_weights ? g_new(double, n_nodes) : NULL;
  shape->sample_node = ends;
  shape->span_node = ends + placing.profile->n_samples;

  find_places(&placing);
  ember_run_in_halves(place_nodes, &placing, n_nodes);
  ember_run_in_halves(place_ends, &placing, count_ends(placing.profile));
  return shape;
}

EmberShape *
ember_draft_finish(EmberDraft *self, const EmberProfile *profile, EmberNodeId *ends)
{
  const EmberTrie *trie = &self->trie;
  /* No more children are looked for, so the places can take their room. */
  EmberShape *shape =
      place_all((Placing){profile, self, trie->n_nodes, trie->parent, trie->first_child}, ends);

  clear_draft(self);
  return shape;
}

static void
clear_shape(gpointer data)
{
  EmberShape *self = data;

  g_free(self->function);
  g_free(self->parent);
  g_free(self->end);
  g_free(self->kind);
  g_free(self->kind_weight);
  g_free(self->sample_node);
  g_free(self->is_folded);
}

void
ember_shape_unref(const EmberShape *self)
{
  g_atomic_rc_box_release_full((gpointer)self, clear_shape);
}

static EmberStackId
get_end_stack(const EmberProfile *profile, guint32 end)
{
  return end < profile->n_samples ? profile->sample_stack[end]
                                  : profile->spans[end - profile->n_samples].stack;
}

/* Per sample, then span, the row that heads it or, with `is_leaf`, ends it. NULL for none. */
static EmberFunctionId *
list_rows(const EmberProfile *profile, EmberGrouping grouping, EmberLabelId key, gboolean is_leaf)
{
  EmberFunctionId *rows = key || grouping != EMBER_GROUP_NONE
                              ? ember_new_large(EmberFunctionId, count_ends(profile))
                              : NULL;
  g_autofree EmberLabelId *picked = key ? ember_profile_pick_labels(profile, key) : NULL;

  for (guint32 i = 0; rows && i < count_ends(profile); i++) {
    const EmberThread *thread = &profile->threads[ember_profile_get_thread(profile, i)];

    if (!picked) {
      rows[i] = thread->row[grouping];
      continue;
    }
    EmberLabelId own = picked[ember_profile_get_labels(profile, i)];
    const EmberLabel *label = &profile->labels[own ? own : MAX(picked[thread->labels], key)];
    rows[i] = is_leaf ? label->leaf_row : label->head_row;
  }
  return rows;
}

/* Where no function has two frames, as in most formats, different stacks are different nodes, and
 * none has to be looked up. */
static gboolean
has_one_frame_per_function(const EmberProfile *profile)
{
  g_autofree guint8 *is_seen = g_new0(guint8, profile->n_functions);

  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++)
    if (is_seen[profile->frames[frame].function]++)
      return FALSE;
  return TRUE;
}

static inline EmberNodeId
add_frame(EmberDraft *draft, const EmberProfile *profile, EmberNodeId parent, EmberStackId stack,
          gboolean is_new)
{
  const EmberFrame *frame = &profile->frames[profile->stack_frame[stack]];

  return is_new ? ember_draft_append(draft, parent, frame->function, frame->kind)
                : ember_draft_child(draft, parent, frame->function, frame->kind);
}

/* Makes each stack a node of its own. */
static EmberShape *
place_stacks(const EmberProfile *profile)
{
  EmberNodeId *ends = ember_new_large(EmberNodeId, count_ends(profile));
  g_autofree EmberNodeId *place = ember_new_large(EmberNodeId, profile->n_stacks);

  for (guint32 i = 0; i < count_ends(profile); i++)
    ends[i] = get_end_stack(profile, i);
  return place_all((Placing){profile, NULL, profile->n_stacks, profile->stack_parent, place}, ends);
}

/* Each stack votes for its frame's kind, with its total. */
static void
elect_ungrouped_kinds(EmberDraft *draft, const EmberProfile *profile, const EmberNodeId *node_of)
{
  g_autoptr(GArray) votes = ember_kinds_poll_stacks(profile);

  for (EmberStackId stack = 0; stack < profile->n_stacks; stack++)
    g_array_index(votes, EmberKindVote, stack).subject = node_of[stack];
  draft->kind_weights = ember_kinds_elect(votes, draft->kinds->data, draft->trie.n_nodes);
}

static void
draft_ungrouped(EmberDraft *draft, const EmberProfile *profile, gboolean has_mixed_kinds,
                EmberNodeId *ends)
{
  g_autofree EmberNodeId *node_of = ember_new_large(EmberNodeId, profile->n_stacks);

  node_of[EMBER_ROOT] = EMBER_ROOT;
  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++)
    node_of[stack] = add_frame(draft, profile, node_of[profile->stack_parent[stack]], stack, FALSE);
  if (has_mixed_kinds)
    elect_ungrouped_kinds(draft, profile, node_of);
  for (guint32 i = 0; i < count_ends(profile); i++)
    ends[i] = node_of[get_end_stack(profile, i)];
}

/* The samples and spans, sorted by row. */
static guint32 *
sort_ends_by_row(const EmberProfile *profile, const EmberFunctionId *rows)
{
  g_autofree guint32 *next = g_new0(guint32, profile->n_functions + 1);
  guint32 *sorted = ember_new_large0(guint32, count_ends(profile));

  for (guint32 i = 0; i < count_ends(profile); i++)
    next[rows[i] + 1]++;
  for (EmberFunctionId row = 0; row < profile->n_functions; row++)
    next[row + 1] += next[row];
  for (guint32 i = 0; i < count_ends(profile); i++)
    sorted[next[rows[i]]++] = i;
  return sorted;
}

/* A row's stacks lie all over the columns, so waiting for memory is most of the work. A new stack's
 * own frames lie just before it. Unless this is inlined, GCC drops it for having no effect. */
G_ALWAYS_INLINE static inline void
prefetch_stack(const EmberProfile *profile, const EmberNodeId *node_of, EmberStackId stack)
{
  EmberStackId earlier = stack - MIN(stack, STACKS_PER_CACHE_LINE);

  __builtin_prefetch(&node_of[stack]);
  __builtin_prefetch(&node_of[earlier]);
  __builtin_prefetch(&profile->stack_parent[stack]);
  __builtin_prefetch(&profile->stack_parent[earlier]);
  __builtin_prefetch(&profile->stack_frame[stack]);
  __builtin_prefetch(&profile->stack_frame[earlier]);
}

/* A stack has a node under each row that uses it. Taking the rows in turn lets one array remember
 * them: what it holds from an earlier row is older than the row's own node. `ends` comes with
 * the rows, and is left with the nodes. */
static void
draft_grouped(EmberDraft *draft, const EmberProfile *profile, const guint32 *sorted, guint32 *ends)
{
  g_autofree EmberNodeId *node_of = ember_new_large0(EmberNodeId, profile->n_stacks);
  g_autofree EmberStackId *unseen = g_new(EmberStackId, profile->n_stacks);
  EmberFunctionId row = EMBER_ROOT;
  EmberNodeId row_node = EMBER_ROOT;
  gboolean are_new = has_one_frame_per_function(profile);

  for (guint32 i = 0; i < count_ends(profile); i++) {
    EmberStackId stack = get_end_stack(profile, sorted[i]);
    guint32 n_unseen = 0;

    if (i + PREFETCH_DISTANCE < count_ends(profile))
      prefetch_stack(profile, node_of, get_end_stack(profile, sorted[i + PREFETCH_DISTANCE]));
    if (ends[sorted[i]] != row) {
      row = ends[sorted[i]];
      row_node = ember_draft_child(draft, EMBER_ROOT, row, EMBER_KIND_UNKNOWN);
    }
    for (; stack != EMBER_ROOT && node_of[stack] <= row_node;
         stack = profile->stack_parent[stack]) {
      __builtin_prefetch(&profile->stack_frame[stack]);
      unseen[n_unseen++] = stack;
    }

    EmberNodeId node = stack == EMBER_ROOT ? row_node : node_of[stack];
    while (n_unseen > 0) {
      stack = unseen[--n_unseen];
      node = node_of[stack] = add_frame(draft, profile, node, stack, are_new);
    }
    ends[sorted[i]] = node;
  }
}

/* Each stack under each row votes for its frame's kind, with its total. */
static void
elect_grouped_kinds(EmberShape *shape, const EmberProfile *profile, const guint32 *sorted)
{
  g_autofree guint32 *vote_of = ember_new_large0(guint32, profile->n_stacks);
  g_autofree EmberStackId *unseen = g_new(EmberStackId, profile->n_stacks);
  g_autoptr(GArray) votes = g_array_new(FALSE, TRUE, sizeof(EmberKindVote));
  g_autoptr(GArray) callers = g_array_new(FALSE, TRUE, sizeof(guint32));

  /* The first vote is the root's, and each comes after its caller's. */
  g_array_set_size(votes, 1);
  g_array_set_size(callers, 1);
  for (guint32 i = 0; i < count_ends(profile); i++) {
    guint32 item = sorted[i];
    EmberStackId end = get_end_stack(profile, item), stack = end;
    EmberNodeId node = shape->sample_node[item];
    guint32 n_unseen = 0;

    if (i + 2 * PREFETCH_DISTANCE < count_ends(profile)) {
      guint32 near = sorted[i + PREFETCH_DISTANCE];
      guint32 far = sorted[i + 2 * PREFETCH_DISTANCE];

      __builtin_prefetch(&vote_of[get_end_stack(profile, far)]);
      __builtin_prefetch(&shape->parent[shape->sample_node[near]]);
      __builtin_prefetch(
          &g_array_index(votes, EmberKindVote, vote_of[get_end_stack(profile, near)]));
    }
    for (EmberNodeId at = node;
         stack != EMBER_ROOT && g_array_index(votes, EmberKindVote, vote_of[stack]).subject != at;
         stack = profile->stack_parent[stack], at = shape->parent[at])
      unseen[n_unseen++] = stack;

    guint32 last = votes->len + n_unseen - 1;
    if (n_unseen > 0) {
      g_array_set_size(votes, last + 1);
      g_array_set_size(callers, last + 1);
    }
    for (guint32 j = 0; j < n_unseen; j++, node = shape->parent[node]) {
      vote_of[unseen[j]] = last - j;
      g_array_index(votes, EmberKindVote, last - j) =
          (EmberKindVote){node, profile->frames[profile->stack_frame[unseen[j]]].kind};
      g_array_index(callers, guint32, last - j) = j + 1 < n_unseen ? last - j - 1 : vote_of[stack];
    }
    if (item < profile->n_samples)
      g_array_index(votes, EmberKindVote, vote_of[end]).weight +=
          ember_kind_weigh_sample(profile, item);
  }
  for (guint32 i = votes->len - 1; i > 0; i--)
    g_array_index(votes, EmberKindVote, g_array_index(callers, guint32, i)).weight +=
        g_array_index(votes, EmberKindVote, i).weight;
  shape->kind_weight = ember_kinds_elect(votes, shape->kind, shape->n_nodes);
}

void
ember_draft_elect_kinds(EmberDraft *self, const EmberShape *from, const EmberNodeId *image)
{
  if (!from->kind_weight)
    return;

  g_autoptr(GArray) votes = g_array_new(FALSE, FALSE, sizeof(EmberKindVote));
  for (EmberNodeId node = 1; node < from->n_nodes; node++) {
    EmberKindVote vote = {image[node], from->kind[node], from->kind_weight[node]};

    if (image[node] != EMBER_NONE && self->trie.key[image[node]] == from->function[node])
      g_array_append_val(votes, vote);
  }
  self->kind_weights = ember_kinds_elect(votes, self->kinds->data, self->trie.n_nodes);
}

/* Takes `shape`. A span is a call of its function, and so gets no leaf. */
static EmberShape *
add_leaves(EmberShape *shape, const EmberProfile *profile, EmberLabelId key)
{
  g_autofree EmberFunctionId *rows = list_rows(profile, EMBER_GROUP_NONE, key, TRUE);
  EmberNodeId *ends = g_steal_pointer(&shape->sample_node);
  guint8 *is_folded = g_new0(guint8, count_ends(profile));
  EmberDraft draft;

  ember_draft_init(&draft, shape->n_nodes + 1);
  for (EmberNodeId node = 1; node < shape->n_nodes; node++)
    ember_draft_append(&draft, shape->parent[node], shape->function[node], shape->kind[node]);
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    is_folded[i] = rows[i] != EMBER_ROOT;
    if (is_folded[i])
      ends[i] = ember_draft_child(&draft, ends[i], rows[i], EMBER_KIND_UNKNOWN);
  }
  if (shape->kind_weight)
    draft.kind_weights = memcpy(g_new0(double, draft.trie.n_nodes), shape->kind_weight,
                                shape->n_nodes * sizeof(double));
  ember_shape_unref(shape);
  shape = ember_draft_finish(&draft, profile, ends);
  shape->is_folded = is_folded;
  return shape;
}

/* Takes `rows`, which may be NULL. */
static EmberShape *
merge_stacks(const EmberProfile *profile, EmberFunctionId *rows)
{
  g_autofree guint32 *sorted = rows ? sort_ends_by_row(profile, rows) : NULL;
  EmberNodeId *ends = rows ? rows : ember_new_large0(EmberNodeId, count_ends(profile));
  gboolean has_mixed_kinds = ember_profile_has_mixed_kinds(profile);
  EmberDraft draft;

  /* Room that is never written costs nothing, and rows repeat some stacks. */
  ember_draft_init(&draft, profile->n_stacks + profile->n_stacks / 4 + 1);
  if (!sorted)
    draft_ungrouped(&draft, profile, has_mixed_kinds, ends);
  else
    draft_grouped(&draft, profile, sorted, ends);

  /* Memory is at its peak while both the draft and the shape are held. */
  if (!has_mixed_kinds)
    g_clear_pointer(&sorted, g_free);

  EmberShape *shape = ember_draft_finish(&draft, profile, ends);
  if (sorted)
    elect_grouped_kinds(shape, profile, sorted);
  return shape;
}

EmberShape *
ember_shape_new(const EmberProfile *profile, EmberGrouping grouping, EmberLabelId head_key,
                EmberLabelId leaf_key)
{
  EmberFunctionId *rows = list_rows(profile, grouping, head_key, FALSE);
  EmberShape *shape = !rows && has_one_frame_per_function(profile) ? place_stacks(profile)
                                                                   : merge_stacks(profile, rows);

  return leaf_key ? add_leaves(shape, profile, leaf_key) : shape;
}

EmberShape *
ember_shape_unmerge(const EmberShape *shape, const EmberProfile *profile, GError **error)
{
  g_autofree EmberNodeId *ends = g_new(EmberNodeId, count_ends(profile));
  /* For the nodes on the last sample's stack, the copies that the next sample may extend. */
  g_autofree EmberNodeId *copy_of = ember_new_large0(EmberNodeId, shape->n_nodes);
  g_autofree EmberNodeId *unseen = ember_new_large(EmberNodeId, shape->n_nodes);
  EmberNodeId last = EMBER_ROOT;
  EmberShape *unmerged;
  EmberDraft draft;

  ember_draft_init(&draft, shape->n_nodes);
  for (guint32 i = 0; i < count_ends(profile); i++) {
    EmberNodeId node = i < profile->n_samples ? shape->sample_node[i] : EMBER_NONE;
    guint32 n_unseen = 0;

    ends[i] = EMBER_NONE;
    if (node == EMBER_NONE)
      continue;
    for (; node > last || shape->end[node] <= last; node = shape->parent[node])
      unseen[n_unseen++] = node;
    while (n_unseen > 0) {
      node = unseen[--n_unseen];
      copy_of[node] = ember_draft_append(&draft, copy_of[shape->parent[node]],
                                         shape->function[node], shape->kind[node]);
    }
    ends[i] = copy_of[node];
    last = node;

    if (draft.trie.n_nodes > MOST_UNMERGED_NODES) {
      clear_draft(&draft);
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                          _("The profile has too many frames to draw in the order of the file."));
      return NULL;
    }
  }

  unmerged = ember_draft_finish(&draft, profile, g_steal_pointer(&ends));
  unmerged->is_folded = shape->is_folded ? g_memdup2(shape->is_folded, count_ends(profile)) : NULL;
  return unmerged;
}
