/* What `diff` prints, as text or as JSON. */
#pragma once

#include "app/export/ember-sink.h"
#include "model/tree/ember-changes.h"
#include "model/tree/ember-search.h"

typedef struct {
  EmberFunctionTable *table;
  EmberSearch *search; /* or NULL */
  GArray *changes;     /* from ember_changes_rank() */
  gboolean by_self;    /* how they are ranked */
  guint limit;         /* of regressions, and of improvements; G_MAXUINT for all */
} EmberDiffReport;

void ember_diff_report_write_text(const EmberDiffReport *report, EmberSink *sink);
void ember_diff_report_write_json(const EmberDiffReport *report, EmberSink *sink);
