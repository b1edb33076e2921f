/* Aligned columns for a terminal. The last column is text, and the others are figures. */
#pragma once

#include "app/export/ember-sink.h"
#include "model/profile/ember-profile.h"

typedef struct _EmberTextTable EmberTextTable;

/* A NULL heading leaves its column out: the cells given for it are dropped. */
EmberTextTable *ember_text_table_new(const char *const *headings, guint n_columns);
void ember_text_table_free(EmberTextTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTextTable, ember_text_table_free)

/* Cells fill the rows from left to right. */
void ember_text_table_take(EmberTextTable *self, char *cell);
/* A dash for EMBER_UNKNOWN. A NULL `metric` is a plain count. */
void ember_text_table_add_amount(EmberTextTable *self, const EmberMetric *metric, gint64 value);
void ember_text_table_add_share(EmberTextTable *self, gint64 part, gint64 whole);
/* Its name after `prefix`, and where it is from. */
void ember_text_table_add_function(EmberTextTable *self, const char *prefix,
                                   const EmberFunction *function);

/* Writes an empty line, then the table. */
void ember_text_table_write(EmberTextTable *self, EmberSink *sink);
/* Forgets the rows but not their widths, after writing them without headings if there is a sink. */
void ember_text_table_flush(EmberTextTable *self, EmberSink *sink);
