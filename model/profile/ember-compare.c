/* Two profiles joined into one with a metric for each. */
#include "model/profile/ember-combine.h"
#include "model/profile/ember-error.h"
#include "model/profile/ember-function-match.h"
#include "model/profile/ember-profile-copy.h"
#include "model/profile/ember-symbol.h"

#include <glib/gi18n.h>

enum {
  BEFORE,
  AFTER
};

typedef struct {
  EmberProfile *profile;
  guint metric;
  EmberGrouping grouping;
} Side;

/* Starts from a metric of `lead` and finds the other side's. Folded stacks do not say what they
 * count, so as a last resort their numbers go with any default count. */
static gboolean
pair_metrics(Side *lead, guint metric, Side *other)
{
  const EmberMetric *fallback = &other->profile->metrics[other->profile->default_metric];

  if (metric == EMBER_NONE)
    return FALSE;
  lead->metric = metric;
  other->metric = ember_profile_find_counterpart(other->profile, &lead->profile->metrics[metric]);
  if (other->metric == EMBER_NONE && g_str_equal(other->profile->format, "folded") &&
      fallback->unit == EMBER_UNIT_SAMPLES &&
      lead->profile->metrics[metric].unit == EMBER_UNIT_COUNT &&
      metric == lead->profile->default_metric)
    other->metric = other->profile->default_metric;
  return other->metric != EMBER_NONE;
}

static gboolean
choose_metrics(Side sides[2], const char *name, GError **error)
{
  guint leads[2];

  for (guint i = 0; i < 2; i++)
    leads[i] =
        name ? ember_profile_find_metric(sides[i].profile, name) : sides[i].profile->default_metric;
  if (pair_metrics(&sides[AFTER], leads[AFTER], &sides[BEFORE]) ||
      pair_metrics(&sides[BEFORE], leads[BEFORE], &sides[AFTER]))
    return TRUE;

  if (leads[BEFORE] == EMBER_NONE && leads[AFTER] == EMBER_NONE) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY, _("Neither profile has a metric “%s”."),
                name);
    return FALSE;
  }
  const EmberMetric *metrics[2];
  for (guint i = 0; i < 2; i++)
    metrics[i] =
        &sides[i].profile->metrics[leads[i] == EMBER_NONE ? sides[i].profile->default_metric
                                                          : leads[i]];
  /* Translators: each pair of %s is the name and the unit of what a profile measures. */
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
              _("The profiles cannot be compared because their units differ: the baseline measures "
                "%s (%s), and the other %s (%s)."),
              metrics[BEFORE]->name, ember_unit_to_string(metrics[BEFORE]->unit),
              metrics[AFTER]->name, ember_unit_to_string(metrics[AFTER]->unit));
  return FALSE;
}

static char *
dup_head_name(const char *name)
{
  g_autofree char *stable = ember_thread_dup_stable_name(name);

  return ember_symbol_dup_stable_name(stable);
}

/* Whether the root frames of `flat` are the thread rows of `grouped`, as in a flame graph made from
 * a perf recording. */
static gboolean
has_rows_as_frames(const Side *flat, const Side *grouped)
{
  g_autoptr(GHashTable) roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const EmberProfile *profile = flat->profile;

  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    EmberFunctionId function = profile->frames[profile->stack_frame[stack]].function;

    if (profile->stack_parent[stack] == EMBER_ROOT)
      g_hash_table_add(roots, dup_head_name(profile->functions[function].name));
  }
  for (EmberThreadId id = 0; id < grouped->profile->n_threads; id++) {
    g_autofree char *name = dup_head_name(grouped->profile->threads[id].name);

    if (g_hash_table_contains(roots, name))
      return TRUE;
  }
  return FALSE;
}

/* The two trees overlay only if both start with threads or neither does. */
static void
choose_groupings(Side sides[2], EmberGrouping grouping)
{
  for (guint i = 0; i < 2; i++)
    sides[i].grouping =
        grouping == EMBER_GROUP_DEFAULT ? sides[i].profile->default_grouping : grouping;
  for (guint i = 0; grouping == EMBER_GROUP_DEFAULT && i < 2; i++)
    if (sides[!i].grouping == EMBER_GROUP_NONE)
      sides[i].grouping = sides[i].profile->threads[0].row[EMBER_GROUP_COMMAND] != EMBER_ROOT &&
                                  has_rows_as_frames(&sides[!i], &sides[i])
                              ? EMBER_GROUP_COMMAND
                              : EMBER_GROUP_NONE;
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
  EmberProfileBuilder *builder;
  const EmberProfile *profile;
  const EmberFrameId *frames;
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

/* Copies a stack beneath `row`, a function of the builder or EMBER_ROOT. */
static EmberStackId
copy_stack(StackCopier *self, EmberFunctionId row, EmberStackId stack)
{
  EmberStackId copy = EMBER_ROOT;

  for (; stack != EMBER_ROOT; stack = self->profile->stack_parent[stack]) {
    copy = GPOINTER_TO_UINT(g_hash_table_lookup(self->copies, pair_key(row, stack)));
    if (copy != EMBER_ROOT)
      break;
    g_array_append_val(self->unseen, stack);
  }
  if (copy == EMBER_ROOT && row != EMBER_ROOT)
    copy = ember_profile_builder_stack(
        self->builder, copy,
        ember_profile_builder_frame(self->builder, row, 0, EMBER_KIND_UNKNOWN));

  for (guint i = self->unseen->len; i > 0; i--) {
    stack = g_array_index(self->unseen, EmberStackId, i - 1);
    copy = ember_profile_builder_stack(self->builder, copy,
                                       self->frames[self->profile->stack_frame[stack]]);
    g_hash_table_insert(self->copies, pair_key(row, stack), GUINT_TO_POINTER(copy));
  }
  g_array_set_size(self->unseen, 0);
  return copy;
}

static void
copy_side(EmberProfileBuilder *builder, const Side *side, const EmberFunctionId *functions,
          guint metric, GCancellable *cancellable)
{
  const EmberProfile *profile = side->profile;
  g_autofree EmberFrameId *frames = ember_copy_frames(builder, profile, functions);
  g_autofree EmberThreadId *threads = join_threads(builder, profile);
  g_autofree guint *metrics = g_new(guint, profile->n_metrics);
  g_autoptr(GHashTable) copies = g_hash_table_new(hash_pair, NULL);
  g_autoptr(GArray) unseen = g_array_new(FALSE, FALSE, sizeof(EmberStackId));
  StackCopier copier = {builder, profile, frames, copies, unseen};

  for (guint i = 0; i < profile->n_metrics; i++)
    metrics[i] = i == side->metric ? metric : EMBER_NONE;
  for (EmberSampleId i = 0; i < profile->n_samples && !g_cancellable_is_cancelled(cancellable);
       i++) {
    EmberThreadId thread = profile->sample_thread[i];
    EmberFunctionId row = functions[profile->threads[thread].row[side->grouping]];

    if (profile->metrics[side->metric].values[i] != 0)
      ember_copy_sample(builder, profile, i, copy_stack(&copier, row, profile->sample_stack[i]),
                        threads[thread], metrics);
  }
  ember_copy_exact_figures(builder, profile, functions, metrics);
  if (profile->structure == EMBER_STRUCTURE_ESTIMATED)
    ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_ESTIMATED);
}

static void
join(EmberProfileBuilder *builder, const Side sides[2], GCancellable *cancellable)
{
  const EmberProfile *before = sides[BEFORE].profile, *after = sides[AFTER].profile;
  const EmberMetric *metric = &after->metrics[sides[AFTER].metric];
  g_autofree char *baseline_name = g_strconcat(metric->name, " (before)", NULL);
  guint after_metric = ember_copy_metric(builder, metric, metric->name);
  guint before_metric =
      ember_copy_metric(builder, &before->metrics[sides[BEFORE].metric], baseline_name);
  g_autofree guint8 *used_before = find_used_functions(&sides[BEFORE]);
  g_autofree guint8 *used_after = find_used_functions(&sides[AFTER]);
  g_autofree EmberFunctionId *map_before = g_new0(EmberFunctionId, before->n_functions);
  g_autofree EmberFunctionId *map_after = g_new0(EmberFunctionId, after->n_functions);

  builder->grouping_is_fixed = TRUE;
  ember_profile_builder_set_format(builder, after->format);
  ember_profile_builder_set_title(builder, ember_text(after->title));
  ember_profile_builder_set_baseline_metric(builder, before_metric);
  ember_functions_match(builder, (EmberMatchSide[]){{before, used_before, map_before},
                                                    {after, used_after, map_after}});
  copy_side(builder, &sides[BEFORE], map_before, before_metric, cancellable);
  copy_side(builder, &sides[AFTER], map_after, after_metric, cancellable);
  ember_copy_remarks(builder, after, NULL);
  ember_copy_remarks(builder, before, _("Baseline"));
}

EmberProfile *
ember_profile_compare(EmberProfile *before, EmberProfile *after, const char *metric,
                      EmberGrouping grouping, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberProfileBuilder) builder = ember_copy_builder_new();
  Side sides[2] = {{before}, {after}};

  if (before->structure == EMBER_STRUCTURE_NONE || after->structure == EMBER_STRUCTURE_NONE) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_INCOMPATIBLE,
                        _("A list of frames cannot be compared: without stacks, its totals are "
                          "only lower bounds."));
    return NULL;
  }
  if (!choose_metrics(sides, metric, error))
    return NULL;
  choose_groupings(sides, grouping);
  join(builder, sides, cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  return ember_profile_builder_finish(builder, error);
}
