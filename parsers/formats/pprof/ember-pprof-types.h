/* pprof's words for sample types and units, which other formats have taken over. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* What `name` measures, and how many nanoseconds or bytes one of it is. */
EmberUnit ember_pprof_unit(EmberText name, gint64 *factor);
/* See EmberMetric.measure. */
char *ember_pprof_dup_measure(const char *type);
