/* The findings that name a cause: a pause, a lock, a class. */
#include "model/profile/ember-label-names.h"
#include "model/profile/ember-lock-holders.h"
#include "model/profile/ember-units.h"
#include "model/tree/ember-findings-private.h"

#include <glib/gi18n.h>

/* Of the time recorded. */
#define NOTABLE_PAUSES 0.05
#define NOTABLE_WAIT 0.1
/* A thread's first allocation sample stands for all that it allocated before. */
#define LEAST_ALLOCATIONS 20
/* A person notices one this long, in nanoseconds. */
#define NOTABLE_PAUSE 100000000

static EmberRange
get_span(const EmberCallTree *tree)
{
  EmberRange range = tree->query->range;

  return (EmberRange){TRUE, range.is_set ? MAX(range.from, 0) : 0,
                      range.is_set ? MIN(range.to, tree->profile->duration)
                                   : tree->profile->duration};
}

static void
find_pauses(GArray *findings, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  EmberRange span = get_span(tree);
  gint64 total = 0, longest = 0, counted_until = span.from;

  for (const EmberMarker *at = profile->markers;
       profile->n_runs <= 1 && at && at < profile->markers + profile->n_markers; at++)
    if (at->end > counted_until && at->start < span.to &&
        g_str_equal(at->name, EMBER_MARKER_GC_PAUSE)) {
      total += MIN(at->end, span.to) - MAX(at->start, counted_until);
      counted_until = MIN(at->end, span.to);
      longest = MAX(longest, at->end - at->start);
    }
  if (total == 0 ||
      ((double)total < NOTABLE_PAUSES * (double)(span.to - span.from) && longest < NOTABLE_PAUSE))
    return;
  g_autofree char *percent =
      ember_findings_dup_percent((double)total / (double)(span.to - span.from));
  g_autofree char *time = ember_format_duration(longest, EMBER_NUMBERS_LOCAL);
  /* Translators: a percentage, and a duration. GC is the garbage collector. */
  ember_findings_add(findings, "pauses", _("List Them"),
                     g_strdup_printf(_("GC pauses take %s, the longest %s"), percent, time))
      ->marker = EMBER_MARKER_GC_PAUSE;
}

/* The first that the file has: readers put the best first. */
static const EmberMetric *
find_metric(const EmberCallTree *tree, const char *measure, EmberUnit unit)
{
  const EmberProfile *profile = tree->profile;

  if (g_str_equal(tree->metric->measure, measure) && tree->metric->unit == unit)
    return tree->metric;
  for (const EmberMetric *at = profile->metrics; at < profile->metrics + profile->n_metrics; at++)
    if (g_str_equal(at->measure, measure) && at->unit == unit && at->total > 0 &&
        at->timing == tree->metric->timing)
      return at;
  return NULL;
}

typedef struct {
  EmberLabelId label; /* 0 if no sample has any */
  gint64 weight;
  gint64 of; /* all that was weighed */
  guint32 n_samples;
} Heaviest;

/* Per sample, its class; NULL if the profile has none or `metric` is NULL. */
static EmberLabelId *
list_classes(const EmberProfile *profile, const EmberMetric *metric)
{
  EmberLabelId key = metric ? ember_profile_find_key(profile, EMBER_KEY_CLASS, NULL) : 0;
  g_autofree EmberLabelId *of_set = key ? ember_profile_pick_labels(profile, key) : NULL;
  EmberLabelId *classes = key ? g_new(EmberLabelId, profile->n_samples) : NULL;

  for (EmberSampleId i = 0; key && i < profile->n_samples; i++)
    classes[i] = of_set[ember_profile_get_labels(profile, i)];
  return classes;
}

/* The heaviest of `labels` (per sample; nullable) in `metric`. */
static Heaviest
find_heaviest(const EmberCallTree *tree, const EmberMetric *metric, const EmberLabelId *labels)
{
  const EmberProfile *profile = tree->profile;
  g_autofree gint64 *weights = g_new0(gint64, profile->n_labels);
  Heaviest heaviest = {0};

  for (EmberSampleId i = 0; labels && i < profile->n_samples; i++) {
    gint64 weight = ember_call_tree_find_end(tree, i) == EMBER_NONE
                        ? 0
                        : ember_call_tree_weigh_sample_in(tree, metric, i);

    weights[labels[i]] += weight;
    heaviest.of += weight;
    heaviest.n_samples += weight != 0;
    if (labels[i] && weights[labels[i]] > heaviest.weight) {
      heaviest.label = labels[i];
      heaviest.weight = weights[labels[i]];
    }
  }
  return heaviest;
}

/* `Ledger` for com.shop.Ledger. */
static const char *
get_class_name(const EmberLabel *label)
{
  const char *dot = memrchr(label->value, '.', strcspn(label->value, "$<"));

  return dot && dot[1] ? dot + 1 : label->value;
}

static void
show_class(EmberFinding *finding, const EmberCallTree *tree, const EmberMetric *metric,
           const EmberLabel *label)
{
  finding->query = ember_query_copy(tree->query);
  g_free(finding->query->metric);
  finding->query->metric = g_strdup(metric->name);
  g_ptr_array_add(finding->query->where, ember_condition_to_string(&(EmberCondition){
                                             (char *)label->name, (char *)label->value}));
}

static void
find_lock(GArray *findings, const EmberCallTree *tree)
{
  const EmberLabel *labels = tree->profile->labels;
  const EmberMetric *metric = find_metric(tree, EMBER_MEASURE_LOCKS, EMBER_UNIT_NANOSECONDS);
  g_autofree EmberLabelId *classes = list_classes(tree->profile, metric);
  Heaviest lock = find_heaviest(tree, metric, classes);
  EmberRange span = get_span(tree);

  if (!lock.label || (double)lock.weight < NOTABLE_WAIT * (double)(span.to - span.from))
    return;
  g_autofree EmberLabelId *holders = ember_profile_find_lock_holders(tree->profile, metric);
  for (EmberSampleId i = 0; holders && i < tree->profile->n_samples; i++)
    holders[i] = classes[i] == lock.label ? holders[i] : 0;
  Heaviest owner = find_heaviest(tree, metric, holders);
  g_autofree char *time = ember_format_weight(metric, lock.weight, EMBER_NUMBERS_LOCAL);
  const char *name = get_class_name(&labels[lock.label]);
  char *text;
  if (owner.weight <= lock.weight / 2)
    /* Translators: a duration, and the class of a lock. */
    text = g_strdup_printf(_("%s waiting for %s"), time, name);
  else
    /* Translators: a duration, the class of a lock, and a thread's name. */
    text = g_strdup_printf((double)owner.weight >= 0.9 * (double)lock.weight
                               ? _("%s waiting for %s, held by %s")
                               : _("%s waiting for %s, mostly held by %s"),
                           time, name, labels[owner.label].value);
  show_class(ember_findings_add(findings, "lock", _("Show Where"), text), tree, metric,
             &labels[lock.label]);
}

static void
find_allocated_class(GArray *findings, const EmberCallTree *tree)
{
  const EmberMetric *metric = find_metric(tree, EMBER_MEASURE_ALLOCATED, EMBER_UNIT_BYTES);
  g_autofree EmberLabelId *classes = list_classes(tree->profile, metric);
  Heaviest class = find_heaviest(tree, metric, classes);

  if (!class.label || class.weight <= class.of / 2 || class.n_samples < LEAST_ALLOCATIONS)
    return;
  const EmberLabel *label = &tree->profile->labels[class.label];
  g_autofree char *percent = ember_findings_dup_percent((double)class.weight / (double)class.of);
  /* Translators: a percentage, and the name of a class. */
  char *text = g_strdup_printf(_("%s of allocation is %s"), percent, get_class_name(label));
  show_class(ember_findings_add(findings, "allocation", _("Show Where"), text), tree, metric,
             label);
}

static gboolean
chooses_class(const EmberQuery *query)
{
  for (guint i = 0; i < query->where->len; i++)
    if (g_str_has_prefix(query->where->pdata[i], EMBER_KEY_CLASS "="))
      return TRUE;
  return FALSE;
}

void
ember_findings_add_causes(GArray *findings, const EmberCallTree *tree)
{
  find_pauses(findings, tree);
  if (chooses_class(tree->query))
    return;
  find_lock(findings, tree);
  find_allocated_class(findings, tree);
}
