/* Tables of columns as a protobuf message. The same calls write it or read it, so that one
 * description of the tables serves both ways.
 *
 * Failure is sticky: afterwards every table is empty, and ember_coder_finish() has the cause. */
#pragma once

#include "model/profile/ember-profile-builder.h"

typedef struct _EmberCoder EmberCoder;

/* Only reads what it is given, and appends to `message`. */
EmberCoder *ember_coder_new_writer(GString *message);
/* Text is sanitised and kept once in `strings`. Memory is charged to `budget`. */
EmberCoder *ember_coder_new_reader(EmberText message, GStringChunk *strings,
                                   EmberProfileBuilder *budget);
/* Frees it. */
gboolean ember_coder_finish(EmberCoder *self, GError **error);

gboolean ember_coder_is_reading(const EmberCoder *self);
/* Fails, for something wrong in the current table. */
void ember_coder_refuse(EmberCoder *self);

/* Starts the next table with this field number. `row_bytes` is the memory that a row will take. */
void ember_coder_table(EmberCoder *self, guint number, const char *name, guint32 *n_rows,
                       gsize row_bytes);
/* A reader sets the pointer at `array` to zeroed items for the table's rows, and one more. */
void ember_coder_allocate(EmberCoder *self, gpointer array, gsize item_size);
/* Whether the table has this column, whose items are at `array`. If so, a reader allocates them. */
gboolean ember_coder_optional(EmberCoder *self, guint number, gpointer array, gsize item_size);

/* Where a column's values are in memory. */
typedef struct {
  gconstpointer rows;
  gsize stride;
  gsize offset;
  gsize size;
} EmberCells;

#define EMBER_ITEMS(array) ((EmberCells){array, sizeof *(array), 0, sizeof *(array)})
#define EMBER_MEMBERS(rows, member)                                                                \
  ((EmberCells){rows, sizeof *(rows), offsetof(__typeof__(*(rows)), member), sizeof(rows)->member})

typedef enum {
  EMBER_CODING_NUMBER,
  EMBER_CODING_SIGNED,
  EMBER_CODING_DELTA, /* from the row before */
  EMBER_CODING_FLAG,
  EMBER_CODING_INDEX_OR_NONE,
  EMBER_CODING_TEXT,
  EMBER_CODING_TEXT_OR_NULL,
  EMBER_CODING_REAL, /* finite */
} EmberCoding;

void ember_coder_column(EmberCoder *self, guint number, EmberCells cells, EmberCoding coding);
/* The same for values that must be less than `bound`. */
void ember_coder_indexes(EmberCoder *self, guint number, EmberCells cells, EmberCoding coding,
                         guint64 bound);
