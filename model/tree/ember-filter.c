/* Which threads and samples a query keeps by their labels. */
#include "model/profile/ember-waiting.h"
#include "model/tree/ember-call-tree-passes.h"
#include "model/tree/ember-pattern.h"

/* What a label, or a set of them, says of a clause. */
enum {
  HAS_KEY = 1,
  MATCHES = 2
};

/* Conditions on one key, of which any must hold. */
typedef struct {
  EmberLabelId key; /* 0 for the choice of threads, which also finds those that are root frames */
  GHashTable *values;
  GPtrArray *patterns;
  gboolean is_negated;
} Clause;

static void
free_clause(gpointer data)
{
  Clause *self = data;

  g_hash_table_unref(self->values);
  g_ptr_array_unref(self->patterns);
  g_free(self);
}

static Clause *
add_clause(GPtrArray *clauses, EmberLabelId key, gboolean is_negated)
{
  Clause *self = g_new(Clause, 1);

  *self = (Clause){key, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_ptr_array_new_with_free_func((GDestroyNotify)ember_pattern_free), is_negated};
  g_ptr_array_add(clauses, self);
  return self;
}

static gboolean
add_value(Clause *self, const char *text, gboolean is_pattern, GError **error)
{
  EmberPattern *pattern =
      is_pattern ? ember_pattern_new(text, EMBER_SEARCH_REGEX | EMBER_SEARCH_MATCH_CASE, error)
                 : NULL;

  if (pattern)
    g_ptr_array_add(self->patterns, pattern);
  else
    g_hash_table_add(self->values, g_strdup(text));
  return pattern || !is_pattern;
}

/* `=` on one key adds up, and so does what `!=` and `!~` leave out. */
static gboolean
add_condition(GPtrArray *clauses, const EmberProfile *profile, const EmberCondition *condition,
              GError **error)
{
  Clause *clause = NULL;

  for (guint i = 0; i < clauses->len && (condition->is_negated || !condition->is_pattern); i++) {
    Clause *other = clauses->pdata[i];

    if (g_str_equal(profile->labels[other->key].name, condition->key) &&
        other->is_negated == condition->is_negated &&
        (other->is_negated || other->patterns->len == 0))
      clause = other;
  }
  if (!clause)
    clause = add_clause(clauses, ember_profile_find_key(profile, condition->key, error),
                        condition->is_negated);
  return clause->key && add_value(clause, condition->value, condition->is_pattern, error);
}

/* Once `error` is set, it tries no more. */
static gboolean
matches_pattern(const Clause *self, const char *text, GError **error)
{
  gboolean is_match = FALSE;

  for (guint i = 0; i < self->patterns->len && !is_match && !*error; i++)
    ember_pattern_try(self->patterns->pdata[i], text, &is_match, error);
  return is_match;
}

static gboolean
has_id(const Clause *self, gint64 id)
{
  char digits[24];

  g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, id);
  return id != EMBER_UNKNOWN && g_hash_table_contains(self->values, digits);
}

/* A name may be that of several threads or processes, so they also answer to their ids. */
static gboolean
names_thread(const Clause *self, const EmberProfile *profile, const EmberThread *thread,
             GError **error)
{
  const char *key = profile->labels[self->key].name;

  if (self->key && !g_str_equal(key, EMBER_KEY_THREAD))
    return g_str_equal(key, EMBER_KEY_PROCESS) && has_id(self, thread->pid);
  return g_hash_table_contains(self->values, thread->label) || has_id(self, thread->tid) ||
         (!self->key && (matches_pattern(self, thread->name, error) ||
                         matches_pattern(self, profile->threads[thread->latest].name, error)));
}

static void
apply_clause(const Clause *self, const EmberProfile *profile, EmberFilter *filter, GError **error)
{
  guint32 n_items = profile->n_samples + profile->n_spans;
  g_autofree guint8 *of_label = g_new0(guint8, profile->n_labels);
  g_autofree guint8 *of_set = g_new0(guint8, profile->n_label_sets);
  g_autofree guint8 *of_thread = g_new0(guint8, profile->n_threads);

  for (EmberLabelId id = 1; id < profile->n_labels; id++) {
    const EmberLabel *label = &profile->labels[id];

    if (label->key == self->key)
      of_label[id] = g_hash_table_contains(self->values, label->value) ||
                             matches_pattern(self, label->value, error)
                         ? HAS_KEY | MATCHES
                         : HAS_KEY;
  }
  for (EmberLabelSetId set = 1; set < profile->n_label_sets; set++)
    of_set[set] = of_set[profile->label_set_parent[set]] | of_label[profile->label_set_label[set]];
  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    of_thread[id] = names_thread(self, profile, &profile->threads[id], error)
                        ? HAS_KEY | MATCHES
                        : of_set[profile->threads[id].labels];

  gboolean keeps[(HAS_KEY | MATCHES) + 1] = {
      [0] = of_label[self->key] & MATCHES ? !self->is_negated : self->is_negated,
      [HAS_KEY] = self->is_negated,
      [HAS_KEY | MATCHES] = !self->is_negated,
  };
  if (!self->key || profile->labels[self->key].is_of_threads) {
    for (EmberThreadId id = 0; id < profile->n_threads; id++)
      filter->threads[id] &= keeps[of_thread[id]];
    return;
  }
  if (!filter->items)
    filter->items = memset(g_malloc(n_items), TRUE, n_items);
  for (guint32 i = 0; i < n_items; i++)
    filter->items[i] &= keeps[of_thread[ember_profile_get_thread(profile, i)] |
                              of_set[ember_profile_get_labels(profile, i)]];
}

static void
hide_waiting(EmberFilter *self, const EmberProfile *profile, const char *metric_name)
{
  guint metric =
      metric_name ? ember_profile_find_metric(profile, metric_name) : profile->default_metric;
  guint32 n_items = profile->n_samples + profile->n_spans;
  g_autofree guint8 *waits =
      metric == EMBER_NONE ? NULL : ember_profile_mark_waiting(profile, &profile->metrics[metric]);

  if (waits && !self->items)
    self->items = memset(g_malloc(n_items), TRUE, n_items);
  for (EmberSampleId i = 0; waits && i < profile->n_samples; i++)
    self->items[i] &= !waits[i];
}

gboolean
ember_filter_init(EmberFilter *self, const EmberProfile *profile, const EmberQuery *query,
                  const char *ignored_key, GError **error)
{
  g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(free_clause);
  GError *failure = NULL;

  *self = (EmberFilter){memset(g_malloc(profile->n_threads), TRUE, profile->n_threads)};
  if (ember_query_filters_threads(query) && g_strcmp0(ignored_key, EMBER_KEY_THREAD) != 0) {
    Clause *choice = add_clause(clauses, 0, FALSE);

    for (guint i = 0; i < query->thread_labels->len; i++)
      add_value(choice, query->thread_labels->pdata[i], FALSE, NULL);
    for (guint i = 0; i < query->thread_patterns->len && !failure; i++)
      add_value(choice, query->thread_patterns->pdata[i], TRUE, &failure);
  }
  for (guint i = 0; i < query->where->len && !failure; i++) {
    g_auto(EmberCondition) condition = {0};

    if (ember_condition_parse(&condition, query->where->pdata[i], &failure) &&
        g_strcmp0(condition.key, ignored_key) != 0)
      add_condition(clauses, profile, &condition, &failure);
  }
  for (guint i = 0; i < clauses->len && !failure; i++)
    apply_clause(clauses->pdata[i], profile, self, &failure);
  if (query->hides_waiting)
    hide_waiting(self, profile, query->metric);
  if (failure)
    g_propagate_error(error, failure);
  return !failure;
}
