/* A function's source file with the figures of its lines. Immutable and reference counted. */
#pragma once

#include "model/tree/ember-hotspots.h"
#include "model/tree/ember-line-figures.h"
#include "parsers/source/ember-source-finder.h"
#include "widgets/source/ember-listing.h"

/* A file that some of a function's lines are in. */
typedef struct {
  guint32 file; /* as EmberFrame.file */
  gint64 total;
} EmberSourcePart;

typedef struct {
  EmberCallTree *tree;
  EmberFunctionId function;
  GArray *parts;         /* of EmberSourcePart, heaviest first */
  guint32 part;          /* the `file` of the one that is shown */
  EmberSourceFile *file; /* or NULL */
  char *path;            /* to show: where the file is, or what was sought */
  char *problem;         /* why there is no file, or a doubt about it; or NULL */
  gboolean wants_folder;

  /* Without the file, there is a row for each line that has weight. */
  char *text;
  GArray *rows;               /* of EmberListingRow */
  GArray *lines;              /* of EmberLineFigures */
  GArray *callees;            /* likewise */
  guint32 hottest_line;       /* of the function in this file; 0 if it has none */
  EmberFrameId hottest_frame; /* there, or anywhere in a function without lines */
} EmberSourcePage;

/* The function to show when none is selected: the first hotspot that has lines. May be EMBER_NONE.
 */
EmberFunctionId ember_source_page_suggest(const EmberCallTree *tree, const EmberHotspots *hotspots);

/* Blocks. Shows the heaviest part unless the function has `part`, which may be EMBER_NONE. */
EmberSourcePage *ember_source_page_new(EmberCallTree *tree, EmberFunctionId function, guint32 part,
                                       EmberSourceFinder *finder, GCancellable *cancellable);
EmberSourcePage *ember_source_page_ref(EmberSourcePage *self);
void ember_source_page_unref(EmberSourcePage *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSourcePage, ember_source_page_unref)

/* The file of a part, as the profile names it. */
const char *ember_source_page_name_part(const EmberSourcePage *self, guint32 part);
/* EMBER_NONE if the line has no row. */
guint32 ember_source_page_find_row(const EmberSourcePage *self, guint32 line);
/* The heaviest frame on the line; EMBER_ROOT if it has no weight. */
EmberFrameId ember_source_page_find_frame(const EmberSourcePage *self, guint32 line);

/* A row's self and total, in words. */
char *ember_describe_row(const EmberCallTree *tree, const EmberListingRow *row);
