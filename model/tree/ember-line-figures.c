/* Trees know no lines, so this reads the profile's stacks. */
#include "model/tree/ember-line-figures.h"

#include "model/base/ember-intern.h"
#include "model/symbols/ember-source-name.h"

/* Numbers pairs of numbers, in the order that they come. */
typedef struct {
  guint32 first;
  guint32 second;
} Pair;

typedef struct {
  GStringChunk *keys;
  EmberIntern numbers;
  GArray *pairs;
} Pairs;

static void
init_pairs(Pairs *self)
{
  self->keys = g_string_chunk_new(4096);
  self->pairs = g_array_new(FALSE, FALSE, sizeof(Pair));
  ember_intern_init(&self->numbers, self->keys);
}

static void
clear_pairs(Pairs *self)
{
  ember_intern_clear(&self->numbers);
  g_string_chunk_free(self->keys);
  g_array_unref(self->pairs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairs, clear_pairs)

static guint32
number_pair(Pairs *self, Pair pair)
{
  const EmberInternEntry *entry = ember_intern_find(&self->numbers, EMBER_INTERN_KEY(pair));

  if (entry)
    return entry->value;
  g_array_append_val(self->pairs, pair);
  return ember_intern_add(&self->numbers, EMBER_INTERN_KEY(pair), self->pairs->len - 1)->value;
}

/* Weighing */

static const EmberFrame *
get_frame(const EmberProfile *profile, EmberStackId stack)
{
  return &profile->frames[profile->stack_frame[stack]];
}

static gboolean
is_folded_away(const EmberCallTree *tree, EmberStackId stack)
{
  return tree->query->folds_inlined && get_frame(tree->profile, stack)->kind == EMBER_KIND_INLINED;
}

/* Fills `endings` with each stack and a node that its samples end in, and returns their weights. */
static GArray *
sum_endings(const EmberCallTree *tree, const EmberStackId *nearest, Pairs *endings)
{
  const EmberProfile *profile = tree->profile;
  GArray *weights = g_array_new(FALSE, TRUE, sizeof(gint64));

  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++) {
    EmberStackId stack = profile->sample_stack[sample];
    EmberNodeId node = nearest[stack] ? ember_call_tree_find_end(tree, sample) : EMBER_NONE;
    gint64 weight = node != EMBER_NONE ? ember_call_tree_weigh_sample(tree, sample) : 0;

    if (weight == 0)
      continue;
    guint32 ending = number_pair(endings, (Pair){stack, node});
    g_array_set_size(weights, endings->pairs->len);
    g_array_index(weights, gint64, ending) += weight;
  }
  return weights;
}

/* The innermost frame of the function that has the self weight; the root if there is none. */
static EmberStackId
find_owner(const EmberCallTree *tree, EmberStackId stack, EmberFunctionId function)
{
  const EmberProfile *profile = tree->profile;

  if (profile->functions[function].is_row)
    return EMBER_ROOT;
  while (stack && (get_frame(profile, stack)->function != function || is_folded_away(tree, stack)))
    stack = profile->stack_parent[stack];
  return stack;
}

/* The heaviest frame of each place; the root where none has weight. */
static EmberFrameId *
elect_frames(const EmberProfile *profile, const guint32 *places, guint32 n_places,
             const gint64 *stack_weights)
{
  g_autofree gint64 *weights = g_new0(gint64, profile->n_frames);
  EmberFrameId *elected = g_new0(EmberFrameId, n_places + 1);

  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++)
    weights[profile->stack_frame[stack]] += stack_weights[stack];
  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    EmberFrameId frame = profile->stack_frame[stack];
    EmberFrameId *best = stack_weights[stack] ? &elected[places[stack]] : NULL;

    if (best && (!*best || weights[frame] > weights[*best]))
      *best = frame;
  }
  return elected;
}

/* A call graph with too many paths is not unfolded whole. */
static void
mark_lower_bounds(const EmberCallTree *tree, EmberLineFigures *figures, guint32 n_places)
{
  const EmberProfile *profile = tree->profile;
  const EmberMetric *metric = tree->metric;

  if (profile->structure != EMBER_STRUCTURE_ESTIMATED || !metric->exact_self)
    return;
  g_autofree gint64 *in_stacks = g_new0(gint64, profile->n_functions);
  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++)
    in_stacks[get_frame(profile, profile->sample_stack[sample])->function] +=
        metric->values[sample];
  for (EmberLineFigures *at = figures; at < figures + n_places; at++)
    at->is_lower_bound = in_stacks[at->function] < metric->exact_self[at->function];
}

/* `places` gives the place of each stack's last frame, or EMBER_NONE. */
static EmberLineFigures *
weigh_stacks(const EmberCallTree *tree, const guint32 *places, guint32 n_places)
{
  const EmberProfile *profile = tree->profile;
  const EmberShape *shape = tree->shape;
  gboolean is_transformed = tree->query->transforms->len > 0;
  EmberLineFigures *figures = g_new0(EmberLineFigures, n_places + 1);
  /* The innermost part of each stack that ends in a place, so that walks skip the rest. */
  g_autofree EmberStackId *nearest = g_new0(EmberStackId, profile->n_stacks);
  g_autofree gint64 *stack_weights = g_new0(gint64, profile->n_stacks);
  g_autofree gint64 *stack_selves = g_new0(gint64, profile->n_stacks);
  /* The last turn that counted a place, and that had a function left in its stack. */
  g_autofree guint32 *counted = g_new0(guint32, n_places + 1);
  g_autofree guint32 *kept = g_new0(guint32, profile->n_functions);
  g_auto(Pairs) endings;

  init_pairs(&endings);
  for (EmberStackId stack = 1; stack < profile->n_stacks && ember_profile_has_stacks(profile);
       stack++)
    nearest[stack] = places[stack] != EMBER_NONE && !is_folded_away(tree, stack)
                         ? stack
                         : nearest[profile->stack_parent[stack]];

  g_autoptr(GArray) weights = sum_endings(tree, nearest, &endings);
  for (guint32 turn = 1; turn <= weights->len; turn++) {
    Pair ending = g_array_index(endings.pairs, Pair, turn - 1);
    gint64 weight = g_array_index(weights, gint64, turn - 1);
    EmberStackId owner = find_owner(tree, ending.first, shape->function[ending.second]);

    if (owner && places[owner] != EMBER_NONE) {
      figures[places[owner]].self += weight;
      stack_selves[owner] += weight;
    }
    for (EmberNodeId node = ending.second; is_transformed && node; node = shape->parent[node])
      kept[shape->function[node]] = turn;
    for (EmberStackId stack = nearest[ending.first]; stack;
         stack = nearest[profile->stack_parent[stack]]) {
      if (counted[places[stack]] == turn ||
          (is_transformed && kept[get_frame(profile, stack)->function] != turn))
        continue;
      counted[places[stack]] = turn;
      figures[places[stack]].total += weight;
      stack_weights[stack] += weight;
    }
  }

  g_autofree EmberFrameId *by_total = elect_frames(profile, places, n_places, stack_weights);
  g_autofree EmberFrameId *by_self = elect_frames(profile, places, n_places, stack_selves);
  for (guint32 place = 0; place < n_places; place++) {
    figures[place].frame = by_total[place];
    figures[place].function =
        profile->frames[by_self[place] ? by_self[place] : by_total[place]].function;
  }
  mark_lower_bounds(tree, figures, n_places);
  return figures;
}

EmberLineFigures *
ember_call_tree_weigh_places(const EmberCallTree *tree, const guint32 *frame_places,
                             guint32 n_places)
{
  const EmberProfile *profile = tree->profile;
  g_autofree guint32 *places = g_new(guint32, profile->n_stacks);

  for (EmberStackId stack = 0; stack < profile->n_stacks; stack++)
    places[stack] = frame_places[profile->stack_frame[stack]];
  return weigh_stacks(tree, places, n_places);
}

/* Lines */

static int
compare_totals(gconstpointer a, gconstpointer b)
{
  const EmberLineFigures *x = a, *y = b;

  return (x->total < y->total) - (x->total > y->total);
}

static int
compare_selves(gconstpointer a, gconstpointer b)
{
  const EmberLineFigures *x = a, *y = b;

  return x->self != y->self ? (x->self < y->self ? 1 : -1) : compare_totals(a, b);
}

/* Takes `figures`. The second of each pair is its line. */
static GArray *
list_lines(EmberLineFigures *figures, const Pairs *places, GCompareFunc compare)
{
  GArray *lines = g_array_new(FALSE, FALSE, sizeof(EmberLineFigures));

  for (guint i = 0; i < places->pairs->len; i++) {
    figures[i].line = g_array_index(places->pairs, Pair, i).second;
    if (figures[i].self || figures[i].total)
      g_array_append_val(lines, figures[i]);
  }
  g_free(figures);
  g_array_sort(lines, compare);
  return lines;
}

/* From 1. Files of one name in two modules are one only if the name has a folder. */
static guint32
number_file(GHashTable *numbers, const EmberProfile *profile, const EmberFrame *frame)
{
  const EmberFunction *function = &profile->functions[frame->function];
  g_auto(EmberSourceName) name =
      ember_source_name_of(function->name, ember_profile_get_file(profile, frame));
  char *key =
      name.path ? g_strconcat(name.path, "\n", strchr(name.path, '/') ? "" : function->module, NULL)
                : g_strdup_printf("%u", frame->function);
  guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));

  number = number ? number : g_hash_table_size(numbers) + 1;
  g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
  return number;
}

/* The number of each frame's file. */
static guint32 *
number_files(const EmberProfile *profile)
{
  g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint32 *own_files = g_new0(guint32, profile->n_functions);
  guint32 *files = g_new(guint32, profile->n_frames);

  for (EmberFrameId id = 0; id < profile->n_frames; id++) {
    const EmberFrame *frame = &profile->frames[id];

    if (!frame->file && !own_files[frame->function])
      own_files[frame->function] = number_file(numbers, profile, frame);
    files[id] = frame->file ? number_file(numbers, profile, frame) : own_files[frame->function];
  }
  return files;
}

GArray *
ember_call_tree_weigh_lines(const EmberCallTree *tree, const guint8 *frames)
{
  const EmberProfile *profile = tree->profile;
  g_autofree guint32 *files = frames ? NULL : number_files(profile);
  g_autofree guint32 *places = g_new(guint32, profile->n_frames);
  g_auto(Pairs) lines;

  init_pairs(&lines);
  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++) {
    guint32 line = ember_profile_get_line(profile, frame);

    places[frame] = line && (!frames || frames[frame])
                        ? number_pair(&lines, (Pair){files ? files[frame] : 0, line})
                        : EMBER_NONE;
  }
  return list_lines(ember_call_tree_weigh_places(tree, places, lines.pairs->len), &lines,
                    compare_selves);
}

GArray *
ember_call_tree_weigh_callees(const EmberCallTree *tree, const guint8 *frames)
{
  const EmberProfile *profile = tree->profile;
  g_autofree guint32 *places = g_new(guint32, profile->n_stacks);
  /* The line of each stack's last frame, if that is one of `frames`. */
  g_autofree guint32 *lines = g_new0(guint32, profile->n_stacks);
  g_auto(Pairs) calls;

  init_pairs(&calls);
  places[EMBER_ROOT] = EMBER_NONE;
  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    EmberFunctionId function = get_frame(profile, stack)->function;
    guint32 line = lines[profile->stack_parent[stack]];

    places[stack] = line ? number_pair(&calls, (Pair){function, line}) : EMBER_NONE;
    if (is_folded_away(tree, stack))
      lines[stack] = line;
    else if (frames[profile->stack_frame[stack]])
      lines[stack] = ember_profile_get_line(profile, profile->stack_frame[stack]);
  }
  return list_lines(weigh_stacks(tree, places, calls.pairs->len), &calls, compare_totals);
}
