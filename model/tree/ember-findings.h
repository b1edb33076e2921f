/* What a reader should know before trusting or reading the graph, each with a next step. */
#pragma once

#include "model/tree/ember-hotspots.h"

/* Its step is to take `query`, to list the markers called `marker`, or else to read `advice`. */
typedef struct {
  const char *id; /* for programs: "waiting", "no-symbols"… */
  char *text;
  const char *action; /* the step, as a button's label */
  EmberQuery *query;
  const char *marker;
  const char *advice;
} EmberFinding;

/* Of EmberFinding, translated. It visits every sample, so leave it to a worker. */
GArray *ember_findings_new(const EmberCallTree *tree, const EmberHotspots *hotspots);
