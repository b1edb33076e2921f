/* Two profiles joined into one with a metric for each. */
#include "model/base/ember-error.h"
#include "model/combine/ember-combine.h"
#include "model/combine/ember-function-match.h"
#include "model/combine/ember-metric-match.h"
#include "model/combine/ember-profile-copy.h"
#include "model/profile/ember-recording.h"
#include "model/symbols/ember-symbol.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  EmberProfile *profile;
  guint metric;
  const gint64 *values;
  guint32 first_owner; /* see EmberCopy */
  EmberGrouping grouping;
  gboolean keeps_exact_figures;
  gboolean borrows_unit; /* from the other side */
  EmberRecording recording;
} Side;

static char *
dup_head_name(const char *name)
{
  g_autofree char *stable = ember_thread_dup_stable_name(name);

  return ember_symbol_dup_stable_name(stable);
}

/* The names in a side's first row under `grouping`. */
static GHashTable *
collect_heads(const Side *side, EmberGrouping grouping)
{
  GHashTable *heads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const EmberProfile *profile = side->profile;

  for (EmberStackId stack = 1; grouping == EMBER_GROUP_NONE && stack < profile->n_stacks; stack++) {
    EmberFunctionId function = profile->frames[profile->stack_frame[stack]].function;

    if (profile->stack_parent[stack] == EMBER_ROOT)
      g_hash_table_add(heads, dup_head_name(profile->functions[function].name));
  }
  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    if (profile->threads[id].row[grouping] != EMBER_ROOT)
      g_hash_table_add(heads,
                       dup_head_name(profile->functions[profile->threads[id].row[grouping]].name));
  return heads;
}

static guint
count_shared_heads(GHashTable *roots, const Side *side, EmberGrouping grouping)
{
  g_autoptr(GHashTable) heads = collect_heads(side, grouping);
  GHashTableIter iter;
  gpointer name;
  guint count = 0;

  g_hash_table_iter_init(&iter, heads);
  while (g_hash_table_iter_next(&iter, &name, NULL))
    count += g_hash_table_contains(roots, name);
  return count;
}

/* The grouping that gives `side` the first row of `flat`, whose root frames may be threads, as in a
 * flame graph made from a perf recording. */
static EmberGrouping
imitate_roots(const Side *side, const Side *flat)
{
  g_autoptr(GHashTable) roots = collect_heads(flat, EMBER_GROUP_NONE);
  EmberGrouping best = EMBER_GROUP_NONE;
  guint most = 0;

  for (EmberGrouping grouping = 0; grouping < EMBER_N_GROUPINGS; grouping++) {
    guint count = count_shared_heads(roots, side, grouping);

    if (count > most || (count > 0 && count == most && grouping == side->grouping)) {
      most = count;
      best = grouping;
    }
  }
  return best;
}

/* Whether nearly all of the side's weight lies under rows that `other` has too. */
static gboolean
shares_rows(const Side *side, const Side *other)
{
  const EmberProfile *profile = side->profile;
  g_autoptr(GHashTable) heads = collect_heads(other, other->grouping);
  g_autofree gint64 *weights = g_new0(gint64, profile->n_threads);
  double balance = 0;

  for (EmberSampleId i = 0; i < profile->n_samples; i++)
    weights[profile->sample_thread[i]] += ABS(side->values[i]);
  for (EmberThreadId id = 0; id < profile->n_threads; id++) {
    EmberFunctionId row = profile->threads[id].row[side->grouping];
    g_autofree char *name = dup_head_name(profile->functions[row].name);

    balance += (double)weights[id] * (g_hash_table_contains(heads, name) ? 1 : -9);
  }
  return balance > 0;
}

/* The two trees overlay only if both start with threads or neither does. */
static void
choose_groupings(Side sides[2], EmberGrouping grouping)
{
  for (guint i = 0; i < 2; i++)
    sides[i].grouping =
        grouping == EMBER_GROUP_DEFAULT ? sides[i].profile->default_grouping : grouping;
  if (grouping == EMBER_GROUP_DEFAULT && sides[0].grouping != EMBER_GROUP_NONE &&
      sides[1].grouping != EMBER_GROUP_NONE) {
    sides[EMBER_BEFORE].grouping = sides[EMBER_AFTER].grouping;
    /* Two builds of a program under different names would have no stack in common. */
    if (!shares_rows(&sides[0], &sides[1]) && !shares_rows(&sides[1], &sides[0]))
      sides[0].grouping = sides[1].grouping = EMBER_GROUP_NONE;
    return;
  }
  for (guint i = 0; grouping == EMBER_GROUP_DEFAULT && i < 2; i++)
    if (sides[!i].grouping == EMBER_GROUP_NONE)
      sides[i].grouping = imitate_roots(&sides[i], &sides[!i]);
}

static guint8 *
find_used_functions(const Side *side)
{
  const EmberProfile *profile = side->profile;
  guint8 *is_used = g_new0(guint8, profile->n_functions);

  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    is_used[id] = !profile->functions[id].is_row;
  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    is_used[profile->threads[id].row[side->grouping]] = TRUE;
  return is_used;
}

/* Ids differ between runs, so threads join by name. */
static EmberThreadId *
join_threads(EmberProfileBuilder *builder, const EmberProfile *profile)
{
  EmberThreadId *map = g_new(EmberThreadId, profile->n_threads);

  for (EmberThreadId id = 0; id < profile->n_threads; id++) {
    g_autofree char *name = ember_thread_dup_stable_name(profile->threads[id].name);

    map[id] = ember_profile_builder_thread(builder, ember_text(name), EMBER_UNKNOWN, EMBER_UNKNOWN);
    ember_profile_builder_set_thread_origin(builder, map[id], profile->threads[id].origin);
  }
  return map;
}

typedef struct {
  const Side *side;
  GCancellable *cancellable;
  GHashTable *copies; /* row and stack, to the stack in the builder */
  GArray *unseen;
} StackCopier;

static gpointer
pair_key(EmberFunctionId row, EmberStackId stack)
{
  return GSIZE_TO_POINTER((gsize)row << 32 | stack);
}

static guint
hash_pair(gconstpointer key)
{
  return (guint)(GPOINTER_TO_SIZE(key) >> 32) * 0x9E3779B1u + (guint)GPOINTER_TO_SIZE(key);
}

/* Copies the stack beneath the row of its thread. */
static EmberStackId
place_sample(EmberCopy *whole, EmberSampleId sample)
{
  StackCopier *self = whole->data;
  const EmberProfile *profile = whole->from;
  const EmberThread *thread = &profile->threads[profile->sample_thread[sample]];
  EmberFunctionId row = whole->functions[thread->row[self->side->grouping]];
  EmberStackId stack = profile->sample_stack[sample], copy = EMBER_ROOT;

  if (self->side->values[sample] == 0 || g_cancellable_is_cancelled(self->cancellable))
    return EMBER_NONE;
  for (; stack != EMBER_ROOT; stack = profile->stack_parent[stack]) {
    gpointer known;

    if (g_hash_table_lookup_extended(self->copies, pair_key(row, stack), NULL, &known)) {
      copy = GPOINTER_TO_UINT(known);
      break;
    }
    g_array_append_val(self->unseen, stack);
  }
  if (copy == EMBER_ROOT && row != EMBER_ROOT)
    copy = ember_profile_builder_stack(
        whole->to, copy, ember_profile_builder_frame(whole->to, row, 0, EMBER_KIND_UNKNOWN));

  for (guint i = self->unseen->len; i > 0; i--) {
    stack = g_array_index(self->unseen, EmberStackId, i - 1);
    EmberFrameId frame = profile->stack_frame[stack];

    /* Folded stacks cannot hold a frame without a name. */
    if (*profile->functions[profile->frames[frame].function].name)
      copy = ember_profile_builder_stack(whole->to, copy, whole->frames[frame]);
    g_hash_table_insert(self->copies, pair_key(row, stack), GUINT_TO_POINTER(copy));
  }
  g_array_set_size(self->unseen, 0);
  return copy;
}

/* The totals that a picture states for functions that have joined may overlap, so those go to the
 * root, which has no use for them. */
static EmberFunctionId *
keep_stated_functions(EmberProfileBuilder *builder, const EmberProfile *profile,
                      const EmberFunctionId *functions)
{
  EmberFunctionId *kept = g_memdup2(functions, profile->n_functions * sizeof *functions);
  g_autofree guint32 *uses = g_new0(guint32, builder->profile->n_functions);

  for (EmberFunctionId id = 0; id < profile->n_functions; id++)
    uses[functions[id]]++;
  for (EmberFunctionId id = 0; id < profile->n_functions; id++)
    if (uses[functions[id]] > 1 && profile->structure == EMBER_STRUCTURE_EXACT)
      kept[id] = EMBER_ROOT;
  return kept;
}

static void
copy_side(EmberProfileBuilder *builder, Side *side, const EmberFunctionId *functions, guint metric,
          GCancellable *cancellable)
{
  const EmberProfile *profile = side->profile;
  g_autofree EmberThreadId *threads = join_threads(builder, profile);
  g_autofree guint *metrics = g_new(guint, profile->n_metrics);
  g_autoptr(GHashTable) copies = g_hash_table_new(hash_pair, NULL);
  g_autoptr(GArray) unseen = g_array_new(FALSE, FALSE, sizeof(EmberStackId));
  StackCopier copier = {side, cancellable, copies, unseen};

  side->recording = ember_profile_describe_recording(profile, side->metric);
  side->recording.first_run = builder->profile->n_runs;
  ember_copy_begin_run(builder);
  for (guint i = 0; i < profile->n_metrics; i++)
    metrics[i] = i == side->metric ? metric : EMBER_NONE;
  ember_copy_contents(&(EmberCopy){builder, profile, functions, threads, metrics, place_sample,
                                   &copier, .joins_threads = TRUE,
                                   .first_owner = side->first_owner});
  if (side->keeps_exact_figures) {
    g_autofree EmberFunctionId *stated = keep_stated_functions(builder, profile, functions);

    ember_copy_exact_figures(builder, profile, stated, metrics);
  }
  if (profile->structure == EMBER_STRUCTURE_ESTIMATED)
    ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_ESTIMATED);
}

static const EmberMetric *
get_described_metric(const Side sides[2], guint side)
{
  const Side *described = &sides[sides[side].borrows_unit ? !side : side];

  return &described->profile->metrics[described->metric];
}

static void
join(EmberProfileBuilder *builder, Side sides[2], GCancellable *cancellable)
{
  const EmberProfile *before = sides[EMBER_BEFORE].profile, *after = sides[EMBER_AFTER].profile;
  const EmberMetric *metric = get_described_metric(sides, EMBER_AFTER);
  g_autofree char *baseline_name = g_strconcat(metric->name, " (before)", NULL);
  guint after_metric = ember_copy_metric(builder, metric, metric->name);
  guint before_metric =
      ember_copy_metric(builder, get_described_metric(sides, EMBER_BEFORE), baseline_name);
  g_autofree guint8 *used_before = find_used_functions(&sides[EMBER_BEFORE]);
  g_autofree guint8 *used_after = find_used_functions(&sides[EMBER_AFTER]);
  g_autofree EmberFunctionId *map_before = g_new0(EmberFunctionId, before->n_functions);
  g_autofree EmberFunctionId *map_after = g_new0(EmberFunctionId, after->n_functions);

  builder->grouping_is_fixed = TRUE;
  ember_profile_builder_set_format(builder, after->format);
  ember_profile_builder_set_title(builder, ember_text(after->title));
  ember_profile_builder_set_baseline_metric(builder, before_metric);
  ember_functions_match(builder, (EmberMatchSide[]){{before, used_before, map_before},
                                                    {after, used_after, map_after}});
  copy_side(builder, &sides[EMBER_BEFORE], map_before, before_metric, cancellable);
  copy_side(builder, &sides[EMBER_AFTER], map_after, after_metric, cancellable);
  if (sides[EMBER_BEFORE].borrows_unit || sides[EMBER_AFTER].borrows_unit) {
    g_autofree char *note = g_strdup_printf(
        /* Translators: %s is the name of a metric, such as "cycles". */
        _("One profile does not say what it counts. Going by its total, it is taken to be “%s”."),
        metric->name);

    ember_profile_builder_note(builder, note);
  }
  builder->profile->sides = g_new(EmberRecording, 2);
  for (guint i = 0; i < 2; i++) {
    const EmberMetric *own = &sides[i].profile->metrics[sides[i].metric];
    guint decimals = MAX(builder->profile->metrics[before_metric].decimals,
                         builder->profile->metrics[after_metric].decimals);

    builder->profile->sides[i] = sides[i].recording;
    builder->profile->sides[i].period *= pow(10, (double)decimals - own->decimals);
  }
  ember_copy_remarks(builder, after, NULL);
  ember_copy_remarks(builder, before, _("Baseline"));
}

EmberProfile *
ember_profile_compare(EmberProfile *before, EmberProfile *after, const char *const *names,
                      EmberGrouping grouping, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberProfileBuilder) builder = ember_copy_builder_new();
  Side sides[2] = {{before}, {after}};
  guint metrics[2];

  if (!ember_profile_has_stacks(before) || !ember_profile_has_stacks(after)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
                        _("A list of frames cannot be compared: without stacks, its totals are "
                          "only lower bounds."));
    return NULL;
  }
  if (!ember_metrics_pair((EmberProfile *[]){before, after}, names ? names : (const char *[2]){0},
                          metrics, error))
    return NULL;
  for (guint i = 0; i < 2; i++) {
    const EmberMetric *own = &sides[i].profile->metrics[metrics[i]];

    sides[i].metric = metrics[i];
    sides[i].values = ember_profile_get_values(sides[i].profile, own);
    if (before->n_markers || after->n_markers)
      sides[i].first_owner = 1 + i * before->n_threads;
    sides[i].borrows_unit = !*own->measure && ember_metric_counts_samples(own) &&
                            !ember_metric_counts_samples(&sides[!i].profile->metrics[metrics[!i]]);
  }
  choose_groupings(sides, grouping);
  /* A call graph's exact figures differ from the estimate that its own export holds. */
  for (guint i = 0; i < 2; i++)
    sides[i].keeps_exact_figures = sides[i].profile->structure == EMBER_STRUCTURE_EXACT ||
                                   sides[!i].profile->metrics[metrics[!i]].exact_total;
  ember_copy_time_unit(builder, (EmberProfile *[]){before, after}, 2);
  join(builder, sides, cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  return ember_profile_builder_finish(builder, error);
}
