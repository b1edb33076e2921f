/* What the page of `memray flamegraph` holds. */
#pragma once

#include "parsers/ember-format.h"

typedef enum {
  MEMRAY_FUNCTION,
  MEMRAY_FILENAME,
  MEMRAY_LINENO,
  MEMRAY_THREAD_ID,
  MEMRAY_VALUE,
  MEMRAY_N_ALLOCATIONS,
  MEMRAY_N_COLUMNS,
} MemrayColumn;

/* Memory that a node held from one period to before another. Period `n` ends at record `n`. */
typedef struct {
  gint64 from;
  gint64 to; /* EMBER_UNKNOWN if it was held to the end */
  gint64 node;
  gint64 blocks;
  gint64 bytes;
} MemrayInterval;

typedef struct {
  gint64 milliseconds;
  gint64 resident;
  gint64 heap;
} MemrayRecord;

typedef struct {
  GArray *columns[MEMRAY_N_COLUMNS]; /* of gint64, per node. Node 0 is the root. */
  GArray *children;                  /* of gint64: those of every node, one after another */
  GArray *children_ends;             /* of guint, per node */
  GPtrArray *strings;
  GArray *intervals; /* of gint64, in runs that are a MemrayInterval; empty unless --temporal */
  GArray *records;   /* likewise a MemrayRecord */
  GArray *marks;     /* of gint64: each period's high water mark */
  gboolean shows_leaks;
  gboolean is_inverted;
  gboolean splits_threads;
  double peak; /* as the page states it for people, or 0 */
  double peak_step;
} MemrayPage;

void ember_memray_page_clear(MemrayPage *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemrayPage, ember_memray_page_clear)

/* `self` starts as zeros, and is to be cleared whatever the result. */
gboolean ember_memray_page_read(MemrayPage *self, EmberInput *input, EmberProfileBuilder *builder,
                                GError **error);
