/* Rows of text under column titles, whether they came as CSV, HTML or XML. A table is held whole,
 * since how its numbers are to be read depends on all of them. */
#pragma once

#include "model/profile/ember-profile-builder.h"
#include "parsers/io/ember-input.h"

typedef struct _EmberTable EmberTable;

/* What the table holds is charged to `builder`, which also gets its warnings. */
EmberTable *ember_table_new(EmberProfileBuilder *builder);
void ember_table_free(EmberTable *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTable, ember_table_free)

/* Filling */

guint ember_table_add_column(EmberTable *self, EmberText title);
/* `depth` is the row's nesting where markup gives it, else 0. */
void ember_table_add_row(EmberTable *self, guint64 line, guint depth);
/* These set a cell of the last row; the second adds the column if need be. */
void ember_table_set_cell(EmberTable *self, guint column, EmberText text);
void ember_table_set_named_cell(EmberTable *self, EmberText title, EmberText text);

/* Reading */

guint ember_table_get_n_columns(const EmberTable *self);
guint ember_table_get_n_rows(const EmberTable *self);
const char *ember_table_get_title(const EmberTable *self, guint column);
/* Empty where the row has no such cell, as for the column EMBER_NONE. */
EmberText ember_table_get_cell(const EmberTable *self, guint row, guint column);
EmberText ember_table_get_named_cell(const EmberTable *self, guint row, const char *title);
guint64 ember_table_get_line(const EmberTable *self, guint row);
guint ember_table_get_depth(const EmberTable *self, guint row);

/* Markup */

/* A row for each nested `<node>`, with a column for each attribute or `<property name value>`. */
EmberTable *ember_table_read_nodes(EmberInput *input, EmberProfileBuilder *builder, GError **error);
/* The rows of an HTML table, below its row of `<th>`. */
EmberTable *ember_table_read_html(EmberInput *input, EmberProfileBuilder *builder, GError **error);
