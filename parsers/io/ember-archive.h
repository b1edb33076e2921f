/* zip, tar, xz and bzip2, read in one pass by libarchive. */
#pragma once

#include "parsers/io/ember-byte-filter.h"

typedef enum {
  EMBER_PACKING_NONE,
  EMBER_PACKING_XZ,
  EMBER_PACKING_BZIP2,
  EMBER_PACKING_ZIP, /* from here on they have entries */
  EMBER_PACKING_TAR,
} EmberPacking;

#define EMBER_PACKING_HEAD_SIZE 265
EmberPacking ember_packing_detect(EmberText head);

/* Gives the content of xz or bzip2 data, or of an archive's current entry. */
EmberByteFilter *ember_archive_new(EmberByteFilter *packed, EmberPacking packing);
/* Moves on to the next regular file and gives its path, as harmless text. NULL at the end or with
 * an error. */
char *ember_archive_next(EmberByteFilter *archive, GError **error);
/* Reads the current entry for another input, without owning the archive. */
EmberByteFilter *ember_archive_entry_new(EmberByteFilter *archive, EmberByteFilterContext *context);

/* Goes through the directory of the zip file at `fd`, and unpacks only the first regular file that
 * is wanted, stopping a little past `most` bytes. NULL if there is none that can be read. */
GBytes *ember_zip_search(int fd, gboolean (*is_wanted)(const char *path, gpointer data),
                         gpointer data, gsize most);
/* Unpacks xz data, likewise stopping a little past `most` bytes. NULL if it cannot be read. */
GBytes *ember_xz_unpack(EmberText packed, gsize most);
