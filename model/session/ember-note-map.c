#include "model/session/ember-note-map.h"

#include "model/symbols/ember-symbol.h"

typedef struct {
  const EmberNote *note;
  guint length;       /* of its path */
  gboolean has_moved; /* no frame has exactly that path */
  EmberNodeId heaviest;
  EmberNodeId counted_to; /* the nodes before this are in `total`, or have no part in it */
  gint64 total;
  GPtrArray *general_keys; /* per key: its general name if it is matched by that, else NULL */
} Place;

struct _EmberNoteMap {
  const EmberCallTree *tree;
  gboolean cuts_stacks;
  guint n_places;
  Place *places;      /* per note */
  char **general;     /* per function: its general name, once that has been needed */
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

static const char *
get_general_name(const EmberNoteMap *self, const EmberFunction *function)
{
  char **name = &self->general[function - self->tree->profile->functions];

  if (!*name)
    *name = ember_symbol_dup_general_name(function->name);
  return *name;
}

static gboolean
has_key(const EmberNoteMap *self, const EmberFunction *function, const Place *place, guint index)
{
  const char *general = place->general_keys->pdata[index];

  return general ? g_str_equal(get_general_name(self, function), general)
                 : ember_function_has_key(function, place->note->path[index]);
}

typedef enum {
  FIT_EXACT,
  FIT_MORE_CALLERS,
  FIT_FEWER_CALLERS,
} Fit;

static gboolean
fits(const EmberNoteMap *self, const Place *place, Cursor cursor, Fit fit)
{
  guint left = place->length;

  for (const EmberFunction *function; (function = take_function(self, &cursor));) {
    while (fit == FIT_FEWER_CALLERS && left > 0 && !has_key(self, function, place, left - 1))
      left--;
    if (left > 0 && has_key(self, function, place, left - 1))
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

static GHashTable *
list_names(const EmberProfile *profile)
{
  GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);

  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    g_hash_table_add(names, (gpointer)profile->functions[id].name);
  return names;
}

/* A lambda has another number in each run, and none in a comparison. A key that names a function of
 * this profile means that one alone. `names` is filled when first needed. */
static GPtrArray *
list_general_keys(const EmberProfile *profile, GStrv path, GHashTable **names)
{
  GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);

  for (; *path; path++) {
    g_autofree char *general = ember_symbol_dup_general_name(*path);
    gboolean varies = strstr(general, "…") && !strchr(*path, '`');

    if (varies && !*names)
      *names = list_names(profile);
    g_ptr_array_add(
        keys, varies && !g_hash_table_contains(*names, *path) ? g_steal_pointer(&general) : NULL);
  }
  return keys;
}

static GHashTable *
new_index(void)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void
index_place(GHashTable *index, char *key, Place *place)
{
  if (!g_hash_table_contains(index, key))
    g_hash_table_insert(index, key, g_ptr_array_new());
  g_ptr_array_add(g_hash_table_lookup(index, key), place);
}

static void
find_functions(EmberNoteMap *self, const GPtrArray *notes)
{
  const EmberProfile *profile = self->tree->profile;
  g_autoptr(GHashTable) by_key = new_index();
  g_autoptr(GHashTable) by_general_name = new_index();
  g_autoptr(GHashTable) names = NULL;
  gboolean has_identities = FALSE;

  for (guint i = 0; i < notes->len; i++) {
    const EmberNote *note = notes->pdata[i];
    GPtrArray *general_keys = list_general_keys(profile, note->path, &names);
    guint length = general_keys->len;
    char *key = note->path[length - 1];
    char *general = general_keys->pdata[length - 1];

    self->places[i] = (Place){note, length, TRUE, EMBER_NONE, .general_keys = general_keys};
    has_identities |= strchr(key, '`') != NULL;
    /* A note passes between a comparison and its sides, but to no other lambda of another run. */
    index_place(g_strcmp0(general, key) == 0 ? by_general_name : by_key, general ? general : key,
                &self->places[i]);
  }
  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    const EmberFunction *function = &profile->functions[id];
    g_autofree char *identity = has_identities ? ember_function_dup_identity(function) : NULL;

    add_places(&self->placed[id], g_hash_table_lookup(by_key, function->name));
    if (identity && !g_str_equal(identity, function->name))
      add_places(&self->placed[id], g_hash_table_lookup(by_key, identity));
    if (g_hash_table_size(by_general_name) > 0)
      add_places(&self->placed[id],
                 g_hash_table_lookup(by_general_name, get_general_name(self, function)));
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

  *self = (EmberNoteMap){tree, cuts_stacks(tree->query), notes->len, g_new(Place, notes->len)};
  if (notes->len == 0)
    return self;
  self->placed = g_new0(GPtrArray *, tree->profile->n_functions);
  self->general = g_new0(char *, tree->profile->n_functions);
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
  for (EmberFunctionId id = 0; self->placed && id < self->tree->profile->n_functions; id++) {
    g_clear_pointer(&self->placed[id], g_ptr_array_unref);
    g_free(self->general[id]);
  }
  for (guint i = 0; i < self->n_places; i++)
    g_ptr_array_unref(self->places[i].general_keys);
  g_free(self->general);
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
