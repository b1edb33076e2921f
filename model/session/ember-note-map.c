#include "model/session/ember-note-map.h"

typedef struct {
  const EmberNote *note;
  guint length;       /* of its path */
  gboolean has_moved; /* no frame has exactly that path */
  EmberNodeId heaviest;
  EmberNodeId counted_to; /* the nodes before this are in `total`, or have no part in it */
  gint64 total;
} Place;

struct _EmberNoteMap {
  const EmberCallTree *tree;
  gboolean cuts_stacks;
  Place *places;      /* per note */
  GPtrArray **placed; /* per function: the Place of the notes that end in it, or NULL */
};

/* A frame of either kind of tree, from which to walk to the root. */
typedef struct {
  const EmberBranch *branch; /* if NULL, `node` */
  EmberNodeId node;
} Cursor;

/* The next function on the way, leaving out the rows that head threads; NULL at the end. */
static const EmberFunction *
take_function(const EmberNoteMap *self, Cursor *cursor)
{
  const EmberShape *shape = self->tree->shape;

  for (;;) {
    EmberFunctionId id = cursor->branch ? cursor->branch->function : shape->function[cursor->node];

    if (id == EMBER_ROOT)
      return NULL;
    *cursor = cursor->branch ? (Cursor){cursor->branch->parent, EMBER_ROOT}
                             : (Cursor){NULL, shape->parent[cursor->node]};
    if (!ember_function_heads_thread(&self->tree->profile->functions[id]))
      return &self->tree->profile->functions[id];
  }
}

typedef enum {
  FIT_EXACT,
  FIT_MORE_CALLERS,
  FIT_FEWER_CALLERS,
} Fit;

static gboolean
fits(const EmberNoteMap *self, const Place *place, Cursor cursor, Fit fit)
{
  GStrv path = place->note->path;
  guint left = place->length;

  for (const EmberFunction *function; (function = take_function(self, &cursor));) {
    while (fit == FIT_FEWER_CALLERS && left > 0 &&
           !ember_function_has_key(function, path[left - 1]))
      left--;
    if (left > 0 && ember_function_has_key(function, path[left - 1]))
      left--;
    else if (fit != FIT_MORE_CALLERS)
      return FALSE;
    else if (left == 0)
      break;
  }
  return left == 0 || fit == FIT_FEWER_CALLERS;
}

/* The frame's function is the note's. */
static gboolean
carries(const EmberNoteMap *self, const Place *place, Cursor cursor)
{
  if (place->length == 1)
    return TRUE;
  if (!place->has_moved)
    return fits(self, place, cursor, FIT_EXACT);
  return fits(self, place, cursor, FIT_MORE_CALLERS) ||
         (self->cuts_stacks && fits(self, place, cursor, FIT_FEWER_CALLERS));
}

static gboolean
cuts_stacks(const EmberQuery *query)
{
  for (guint i = 0; i < query->transforms->len; i++)
    if (g_array_index(query->transforms, EmberTransform, i).type != EMBER_TRANSFORM_DROP)
      return TRUE;
  return query->folds_inlined;
}

static void
add_places(GPtrArray **to, GPtrArray *places)
{
  if (places && !*to)
    *to = g_ptr_array_new();
  if (places)
    g_ptr_array_extend(*to, places, NULL, NULL);
}

static void
find_functions(EmberNoteMap *self, const GPtrArray *notes)
{
  const EmberProfile *profile = self->tree->profile;
  g_autoptr(GHashTable) by_key =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  gboolean has_identities = FALSE;

  for (guint i = 0; i < notes->len; i++) {
    const EmberNote *note = notes->pdata[i];
    guint length = g_strv_length(note->path);
    char *key = note->path[length - 1];

    self->places[i] = (Place){note, length, TRUE, EMBER_NONE};
    has_identities |= strchr(key, '`') != NULL;
    if (!g_hash_table_contains(by_key, key))
      g_hash_table_insert(by_key, key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(by_key, key), &self->places[i]);
  }
  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    const EmberFunction *function = &profile->functions[id];
    g_autofree char *identity = has_identities ? ember_function_dup_identity(function) : NULL;

    add_places(&self->placed[id], g_hash_table_lookup(by_key, function->name));
    if (identity && !g_str_equal(identity, function->name))
      add_places(&self->placed[id], g_hash_table_lookup(by_key, identity));
  }
}

static void
weigh(const EmberCallTree *tree, Place *place, EmberNodeId node)
{
  const gint64 *magnitude = tree->weights->magnitude;

  if (place->heaviest == EMBER_NONE || magnitude[node] > magnitude[place->heaviest])
    place->heaviest = node;
  if (node >= place->counted_to) {
    place->total += tree->weights->total[node];
    place->counted_to = tree->shape->end[node];
  }
}

EmberNoteMap *
ember_note_map_new(const GPtrArray *notes, const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  EmberNoteMap *self = g_new(EmberNoteMap, 1);

  *self = (EmberNoteMap){tree, cuts_stacks(tree->query), g_new(Place, notes->len)};
  if (notes->len == 0)
    return self;
  self->placed = g_new0(GPtrArray *, tree->profile->n_functions);
  find_functions(self, notes);

  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    const GPtrArray *places = self->placed[shape->function[node]];

    for (guint i = 0; places && i < places->len; i++) {
      Place *place = places->pdata[i];

      place->has_moved = place->has_moved && !fits(self, place, (Cursor){NULL, node}, FIT_EXACT);
    }
  }
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    const GPtrArray *places = self->placed[shape->function[node]];

    for (guint i = 0; places && i < places->len; i++)
      if (ember_call_tree_has_node(tree, node) &&
          carries(self, places->pdata[i], (Cursor){NULL, node}))
        weigh(tree, places->pdata[i], node);
  }
  return self;
}

void
ember_note_map_free(EmberNoteMap *self)
{
  for (EmberFunctionId id = 0; self->placed && id < self->tree->profile->n_functions; id++)
    g_clear_pointer(&self->placed[id], g_ptr_array_unref);
  g_free(self->placed);
  g_free(self->places);
  g_free(self);
}

EmberNodeId
ember_note_map_get_node(const EmberNoteMap *self, guint index)
{
  return self->places[index].heaviest;
}

gint64
ember_note_map_get_total(const EmberNoteMap *self, guint index)
{
  return self->places[index].heaviest == EMBER_NONE ? EMBER_UNKNOWN : self->places[index].total;
}

GPtrArray *
ember_note_map_find(const EmberNoteMap *self, const EmberBranch *branch, gboolean merges)
{
  const GPtrArray *places = self->placed ? self->placed[branch->function] : NULL;
  GPtrArray *notes = NULL;

  for (guint i = 0; places && i < places->len; i++) {
    const Place *place = places->pdata[i];

    if (merges ? place->heaviest == EMBER_NONE : !carries(self, place, (Cursor){branch}))
      continue;
    notes = notes ? notes : g_ptr_array_new();
    g_ptr_array_add(notes, (gpointer)place->note);
  }
  return notes;
}

GStrv
ember_note_path_of_branch(EmberViewTree *view_tree, const EmberBranch *branch)
{
  const EmberFunction *own = ember_view_tree_get_function(view_tree, branch);
  gboolean has_callers =
      !ember_view_tree_is_inverted(view_tree) && !ember_function_heads_thread(own);
  g_autoptr(GPtrArray) outward = g_ptr_array_new();

  g_ptr_array_add(outward, ember_function_dup_key(own));
  for (const EmberBranch *caller = branch->parent; has_callers && caller->parent;
       caller = caller->parent) {
    const EmberFunction *function = ember_view_tree_get_function(view_tree, caller);

    if (!ember_function_heads_thread(function))
      g_ptr_array_add(outward, ember_function_dup_key(function));
  }

  GStrv path = g_new0(char *, outward->len + 1);
  for (guint i = 0; i < outward->len; i++)
    path[i] = outward->pdata[outward->len - 1 - i];
  return path;
}
