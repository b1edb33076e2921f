#include "model/profile/ember-waiting.h"

#include "model/profile/ember-label-names.h"
#include "model/symbols/ember-origin.h"

/* Anyone may call a function `poll`, so a plain word counts only in the runtime's files. */
static gboolean
is_wait(const EmberFunction *function, gboolean is_on_cpu)
{
  if (!ember_symbol_waits(function->name, is_on_cpu))
    return FALSE;
  return strcspn(function->name, "_.(#") < strcspn(function->name, " ") ||
         ember_origin_of_module(function->module) != EMBER_ORIGIN_OWN ||
         ember_origin_of_file(function->file) != EMBER_ORIGIN_OWN;
}

static gboolean
says_waiting(const EmberLabel *label, gboolean is_on_cpu)
{
  static const char *const states[] = {EMBER_STATE_BLOCKED, EMBER_STATE_PARKED,
                                       EMBER_STATE_WAITING, EMBER_STATE_SLEEPING,
                                       EMBER_STATE_IO,      NULL};

  if (g_str_equal(label->name, EMBER_KEY_CATEGORY))
    return g_str_equal(label->value, "Idle");
  return !is_on_cpu && g_str_equal(label->name, EMBER_KEY_STATE) &&
         g_strv_contains(states, label->value);
}

guint8 *
ember_profile_mark_waiting(const EmberProfile *self, const EmberMetric *metric)
{
  gboolean is_on_cpu = g_str_equal(metric->measure, EMBER_MEASURE_CPU), has_any = FALSE;

  if (!is_on_cpu && *metric->measure && !g_str_equal(metric->measure, EMBER_MEASURE_WALL))
    return NULL;
  g_autofree guint8 *by_function = g_new0(guint8, self->n_functions);
  g_autofree guint8 *by_labels = g_new0(guint8, MAX(self->n_label_sets, 1));
  for (EmberFunctionId id = 1; id < self->n_functions; id++)
    has_any |= by_function[id] = is_wait(&self->functions[id], is_on_cpu);
  for (EmberLabelSetId id = 1; id < self->n_label_sets; id++)
    has_any |= by_labels[id] = by_labels[self->label_set_parent[id]] ||
                               says_waiting(&self->labels[self->label_set_label[id]], is_on_cpu);
  if (!has_any)
    return NULL;

  guint8 *marks = g_new(guint8, MAX(self->n_samples, 1));
  for (EmberSampleId i = 0; i < self->n_samples; i++)
    marks[i] = by_function[self->frames[self->stack_frame[self->sample_stack[i]]].function] ||
               by_labels[ember_profile_get_labels(self, i)];
  return marks;
}
