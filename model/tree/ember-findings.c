/* The findings about the recording itself. */
#include "model/tree/ember-findings-private.h"

#include "model/base/ember-numbers.h"
#include "model/profile/ember-recording.h"
#include "model/profile/ember-waiting.h"
#include "model/symbols/ember-symbol.h"

#include <glib/gi18n.h>
#include <math.h>

/* Less than this of the weight is not worth a sentence. */
#define NOTABLE 0.1
/* With fewer, a share of 10% is uncertain by more than half of itself. */
#define FEW_SAMPLES 100
#define LEAST_WORKERS 4

static double
get_share(const EmberCallTree *tree, gint64 weight)
{
  return (double)weight / (double)ember_call_tree_get_whole(tree);
}

static void
find_waiting(GArray *findings, const EmberCallTree *tree, const guint8 *waits)
{
  gint64 weight = 0;

  for (EmberSampleId i = 0; waits && i < tree->profile->n_samples; i++)
    if (waits[i] && ember_call_tree_find_end(tree, i) != EMBER_NONE)
      weight += ember_call_tree_weigh_sample(tree, i);
  if (get_share(tree, weight) < NOTABLE || weight == ember_call_tree_get_total(tree))
    return;
  g_autofree char *percent = ember_findings_dup_percent(get_share(tree, weight));
  /* Translators: %s is a percentage. */
  EmberFinding *finding = ember_findings_add(findings, "waiting", _("Hide"),
                                             g_strdup_printf(_("%s is waiting"), percent));
  finding->query = ember_query_copy(tree->query);
  finding->query->hides_waiting = TRUE;
}

/* Waiting is told apart, since it needs no symbols and is nobody's code. */
static gint64
weigh_work(const EmberCallTree *tree, const guint8 *waits, const guint8 *marks)
{
  gint64 weight = 0;

  for (EmberSampleId i = 0; i < tree->profile->n_samples; i++) {
    EmberNodeId node = ember_call_tree_find_end(tree, i);

    if (node != EMBER_NONE && marks[node] && !(waits && waits[i]))
      weight += ember_call_tree_weigh_sample(tree, i);
  }
  return weight;
}

static void
find_missing_symbols(GArray *findings, const EmberCallTree *tree, const guint8 *waits)
{
  const EmberProfile *profile = tree->profile;
  g_autofree gint64 *by_function = g_new0(gint64, profile->n_functions);
  g_autofree gint64 *balance = g_new0(gint64, profile->n_functions);
  g_autofree guint32 *n_addresses = g_new0(guint32, profile->n_functions);
  g_autoptr(GString) modules = g_string_new(NULL);
  g_autofree guint8 *is_bare = g_new0(guint8, profile->n_functions);
  g_autofree guint8 *marks = g_new(guint8, tree->shape->n_nodes);

  for (EmberNodeId node = 1; node < tree->shape->n_nodes; node++)
    by_function[tree->shape->function[node]] += tree->weights->self[node];
  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    const EmberFunction *function = &profile->functions[id];

    is_bare[id] = !function->is_row && ember_symbol_is_unresolved(function->name);
    balance[function->module_row] += is_bare[id] ? by_function[id] : -by_function[id];
    n_addresses[function->module_row] += is_bare[id] && *function->module;
  }
  for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++)
    marks[node] = is_bare[tree->shape->function[node]];
  gint64 weight = weigh_work(tree, waits, marks);
  if (get_share(tree, weight) < 2 * NOTABLE)
    return;
  for (EmberFunctionId row = 1; row < profile->n_functions; row++)
    if (balance[row] >= 0 && n_addresses[row] > 1) {
      g_autofree char *name = g_regex_escape_string(profile->functions[row].name, -1);

      g_string_append_printf(modules, "%s^%s$", modules->len ? "|" : "", name);
    }

  g_autofree char *percent = ember_findings_dup_percent(get_share(tree, weight));
  /* Translators: %s is a percentage. */
  EmberFinding *finding =
      ember_findings_add(findings, "no-symbols", modules->len ? _("Group by Library") : _("Why?"),
                         g_strdup_printf(_("No symbols for %s"), percent));
  finding->advice = _("The profiler found no names for this code. Record a build that has symbols, "
                      "or install its debug package.");
  if (modules->len) {
    finding->query = ember_query_copy(tree->query);
    ember_query_add_transform(finding->query, EMBER_TRANSFORM_MODULE, modules->str, FALSE);
  }
}

static void
find_few_samples(GArray *findings, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  guint metric = tree->metric - profile->metrics;
  guint samples = ember_metric_counts_samples(tree->metric)
                      ? metric
                      : ember_profile_find_twin(profile, metric, EMBER_UNIT_SAMPLES);

  if (samples == EMBER_NONE || profile->metrics[samples].decimals > 0)
    return;
  gint64 count = ember_call_tree_weigh_metric(tree, &profile->metrics[samples]);
  if (count > 0 && count < FEW_SAMPLES)
    ember_findings_add(
        findings, "few-samples", _("Why It Matters"),
        g_strdup_printf(ngettext("Only %d sample", "Only %d samples", count), (int)count))
        ->advice =
        _("Shares of so few samples are mostly chance. Record for longer, or sample more often.");
}

typedef struct {
  guint n_threads;
  gint64 total;
  EmberThreadId busiest;
} Pool;

/* Workers are threads whose names differ only in their numbers. */
static void
find_lopsided_pool(GArray *findings, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  g_autofree gint64 *weights = ember_call_tree_weigh_threads(tree, NULL);
  g_autoptr(GHashTable) pools = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  const Pool *heaviest = NULL;

  for (EmberThreadId id = 0; id < profile->n_threads; id++) {
    const EmberThread *thread = &profile->threads[id];
    GString *key = g_string_new(thread->source);

    for (const char *c = thread->name; *c; c++)
      if (!g_ascii_isdigit(*c))
        g_string_append_c(key, *c);
    gboolean is_numbered = key->len < strlen(thread->source) + strlen(thread->name) &&
                           thread->origin == EMBER_THREAD_RECORDED;
    g_string_append_printf(key, " %" G_GINT64_FORMAT, thread->pid);
    g_autofree char *name = g_string_free(key, FALSE);
    if (!is_numbered || thread->latest != id || !tree->thread_is_kept[id])
      continue;
    Pool *pool = g_hash_table_lookup(pools, name);
    if (!pool)
      g_hash_table_insert(pools, g_steal_pointer(&name),
                          pool = g_memdup2(&(Pool){.busiest = id}, sizeof *pool));
    pool->n_threads++;
    pool->total += weights[id];
    pool->busiest = weights[id] > weights[pool->busiest] ? id : pool->busiest;
    heaviest = pool->n_threads >= LEAST_WORKERS && (!heaviest || pool->total > heaviest->total)
                   ? pool
                   : heaviest;
  }
  if (!heaviest || get_share(tree, heaviest->total) < 2 * NOTABLE)
    return;
  double share = (double)weights[heaviest->busiest] / (double)heaviest->total;
  if (share < MIN(0.6, MAX(4.0 / heaviest->n_threads, 0.3)) ||
      (ember_metric_counts_samples(tree->metric) && heaviest->total < FEW_SAMPLES))
    return;

  g_autofree char *percent = ember_findings_dup_percent(share);
  /* Translators: a number of threads of one pool, and a percentage of what they all do. */
  EmberFinding *finding = ember_findings_add(
      findings, "lopsided", _("Show It"),
      g_strdup_printf(_("One of %u workers does %s of their work"), heaviest->n_threads, percent));
  finding->query = ember_query_copy(tree->query);
  g_ptr_array_set_size(finding->query->thread_patterns, 0);
  g_ptr_array_set_size(finding->query->thread_labels, 0);
  g_ptr_array_add(finding->query->thread_labels,
                  g_strdup(profile->threads[heaviest->busiest].label));
}

/* Some recorders mark a stack that they cut. The others show it by stopping at a round depth, in
 * the midst of different functions. */
static void
find_cut_stacks(GArray *findings, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  g_autofree guint32 *depth = g_new0(guint32, profile->n_stacks);
  g_autofree EmberFunctionId *first = g_new0(EmberFunctionId, profile->n_stacks);
  EmberFunctionId usual_first = EMBER_NONE;
  gboolean starts_differ = FALSE;
  gint64 marked = 0, deepest = 0;
  guint32 most = 0;

  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    EmberStackId parent = profile->stack_parent[stack];

    depth[stack] = depth[parent] + 1;
    first[stack] = parent ? first[parent] : profile->frames[profile->stack_frame[stack]].function;
    most = MAX(most, depth[stack]);
  }
  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    EmberStackId stack = profile->sample_stack[i];

    if (ember_call_tree_find_end(tree, i) == EMBER_NONE)
      continue;
    if (g_str_equal(profile->functions[first[stack]].name, "[truncated]")) {
      marked += ember_call_tree_weigh_sample(tree, i);
    } else if (depth[stack] == most) {
      deepest += ember_call_tree_weigh_sample(tree, i);
      starts_differ |= usual_first != EMBER_NONE && usual_first != first[stack];
      usual_first = first[stack];
    }
  }
  gboolean is_limit =
      most >= 32 && ((most & (most - 1)) == 0 || (most & (most + 1)) == 0 || most % 100 == 0);
  double share = get_share(tree, marked + (is_limit && starts_differ ? deepest : 0));
  if (share < NOTABLE / 2 || tree->query->inverted)
    return;

  g_autofree char *percent = ember_findings_dup_percent(share);
  /* Translators: %s is a percentage. */
  EmberFinding *finding =
      ember_findings_add(findings, "cut-stacks", _("Read Bottom-Up"),
                         g_strdup_printf(_("Stacks are cut short in %s"), percent));
  finding->advice = _("Their outer frames are missing, so callers’ totals are too low. Record with "
                      "a greater stack depth.");
  finding->query = ember_query_copy(tree->query);
  finding->query->inverted = TRUE;
}

/* The hotspots leave this out, and must not seem to be all there is. */
static void
find_outside_work(GArray *findings, const EmberCallTree *tree, const EmberHotspots *hotspots,
                  const guint8 *waits)
{
  const guint8 *origins = ember_call_tree_get_origins(tree);
  g_autofree guint8 *is_outside = g_new(guint8, tree->shape->n_nodes);

  if (get_share(tree, hotspots->outside.total) < NOTABLE)
    return;
  is_outside[EMBER_ROOT] = TRUE;
  for (EmberNodeId node = 1; node < tree->shape->n_nodes; node++)
    is_outside[node] = is_outside[tree->shape->parent[node]] &&
                       origins[tree->shape->function[node]] != EMBER_ORIGIN_OWN;
  gint64 weight = weigh_work(tree, waits, is_outside);
  if (get_share(tree, weight) < NOTABLE)
    return;

  g_autofree char *percent = ember_findings_dup_percent(get_share(tree, weight));
  EmberFunctionId mostly =
      weight == hotspots->outside.total ? hotspots->outside.mostly : EMBER_NONE;
  char *text = mostly == EMBER_NONE
                   /* Translators: %s is a percentage. */
                   ? g_strdup_printf(_("%s is outside your own code"), percent)
                   /* Translators: a percentage, and a function's name. */
                   : g_strdup_printf(_("%s is outside your own code, mostly in %s"), percent,
                                     tree->profile->functions[mostly].name);
  EmberFinding *finding = ember_findings_add(findings, "outside", _("Count All Code"), text);
  finding->query = ember_query_copy(tree->query);
  g_ptr_array_add(finding->query->own, g_strdup("."));
}

static void
clear_finding(gpointer data)
{
  EmberFinding *finding = data;

  g_free(finding->text);
  g_clear_pointer(&finding->query, ember_query_free);
}

GArray *
ember_findings_new(const EmberCallTree *tree, const EmberHotspots *hotspots)
{
  GArray *findings = g_array_new(FALSE, TRUE, sizeof(EmberFinding));

  g_array_set_clear_func(findings, clear_finding);
  if (!ember_profile_has_stacks(tree->profile) || tree->baseline || tree->metric->has_negatives ||
      ember_call_tree_get_total(tree) == 0)
    return findings;
  g_autofree guint8 *waits = ember_profile_mark_waiting(tree->profile, tree->metric);
  find_waiting(findings, tree, waits);
  ember_findings_add_causes(findings, tree);
  find_missing_symbols(findings, tree, waits);
  find_few_samples(findings, tree);
  find_lopsided_pool(findings, tree);
  find_cut_stacks(findings, tree);
  find_outside_work(findings, tree, hotspots, waits);
  return findings;
}
