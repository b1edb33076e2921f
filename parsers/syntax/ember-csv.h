/* Tables from text separated by commas, semicolons or tabs. */
#pragma once

#include "parsers/syntax/ember-table.h"

/* A header has a title from each list. Both end with NULL and are in lower case, and an entry
 * matches any title that starts with it. */
typedef struct {
  const char *const *names;
  const char *const *weights;
} EmberCsvHeader;

/* Whether `head` has the header, perhaps below title rows. */
gboolean ember_csv_sniff(EmberText head, const EmberCsvHeader *header);

/* The rows below the header, split by the separator that it uses. Blanks before a cell's opening
 * quote are kept, since they may be its indentation. A line break inside quotes reads as a space.
 */
EmberTable *ember_csv_read(EmberInput *input, const EmberCsvHeader *header,
                           EmberProfileBuilder *builder, GError **error);
