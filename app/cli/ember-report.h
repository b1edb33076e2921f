/* What `report` prints, as text or as JSON. */
#pragma once

#include "app/export/ember-sink.h"
#include "model/session/ember-note-map.h"
#include "model/tree/ember-findings.h"
#include "model/tree/ember-function-table.h"
#include "model/tree/ember-label-figures.h"
#include "model/tree/ember-line-figures.h"
#include "model/tree/ember-search.h"
#include "model/tree/ember-view-tree.h"
#include "parsers/source/ember-source-finder.h"

typedef struct {
  EmberCallTree *tree;
  EmberFunctionTable *table;
  EmberTableKind kind;
  GArray *rows;  /* of EmberLabelFigures, listed instead of the table under --by KEY; or NULL */
  GArray *lines; /* of EmberLineFigures, likewise under --by line */
  EmberSourceFinder *sources;
  EmberSearch *search;      /* or NULL */
  EmberViewTree *view_tree; /* NULL unless the call tree is asked for */
  GArray *threads;          /* of EmberThreadWeight: those with weight, heaviest first */
  const GPtrArray *notes;
  const EmberNoteMap *note_map;
  guint limit;      /* of functions to list; G_MAXUINT for all */
  double min_share; /* of the branches to list, from 0 to 1 */
} EmberReport;

typedef struct {
  const EmberThread *thread;
  gint64 weight;
} EmberThreadWeight;

/* What a label's row is called: its value or, for the samples without one, "(no KEY)". */
const char *ember_report_name_label(const EmberReport *report, const EmberLabel *label);

/* The file of a line's function, and in `text` what the line says; either may be NULL. The file is
 * named as the profile names it or, where that names only a class, as it was found. */
char *ember_report_locate_line(const EmberReport *report, const EmberLineFigures *line,
                               char **text);

void ember_report_write_text(const EmberReport *report, EmberSink *sink);
gboolean ember_report_write_json(const EmberReport *report, EmberSink *sink, GError **error);

/* The next branch in preorder that is heavy enough to list, or NULL. It uses up the view tree. */
EmberBranch *ember_report_next_branch(const EmberReport *report, EmberBranch *branch);

/* The lines about the query that `diff` prints too: what is filtered out and matched, and notes. */
void ember_report_write_remarks(const EmberCallTree *tree, const EmberSearch *search,
                                EmberSink *sink);
/* Says how many of `count` rows a table cut at `limit` has left out, if any. */
void ember_report_write_remainder(guint count, guint limit, EmberSink *sink);
