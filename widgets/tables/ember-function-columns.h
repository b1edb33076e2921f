/* The cells of a table of functions. */
#pragma once

#include "widgets/tables/ember-function-rows.h"
#include "widgets/tables/list/ember-cell.h"

/* A bit for each column that the rows have figures for. */
guint ember_function_columns_find(const EmberFunctionRows *rows);
GtkWidget *ember_function_column_create_cell(EmberFunctionColumn column);
void ember_function_column_fill(EmberFunctionColumn column, GtkWidget *cell,
                                EmberAnalysis *analysis, const EmberFunctionRows *rows,
                                guint position);
