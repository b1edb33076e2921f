#include "parsers/ember-format.h"

guint
ember_add_metric(EmberProfileBuilder *builder, const char *name, EmberUnit unit,
                 const char *measure)
{
  guint n_known = ember_profile_builder_peek(builder)->n_metrics;
  guint metric = ember_profile_builder_metric(builder, name, unit, NULL);

  if (metric == n_known)
    ember_profile_builder_set_measure(builder, metric, measure);
  return metric;
}
