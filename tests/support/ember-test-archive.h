/* Archives and compressed files, made in memory. */
#pragma once

#include "model/base/ember-text.h"

typedef struct {
  const char *path; /* NULL ends a list */
  EmberText content;
} EmberTestEntry;

/* `format` and `filter` (or NULL) are libarchive's names, such as "zip", "pax", "raw" and "xz".
 * `options` may be NULL. */
GBytes *ember_test_pack(const char *format, const char *filter, const char *options,
                        const EmberTestEntry *entries);
