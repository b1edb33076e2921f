/* Parsing lines on every core.
 *
 * Each thread takes a chunk of whole lines and scans it, doing all the work that needs nothing but
 * the text. The chunks are then committed one at a time, in file order. As only commits touch the
 * builder, the profile is the same for any number of threads. */
#pragma once

#include "parsers/io/ember-input.h"

typedef struct {
  /* What is kept from a scan to its commit, and reused for a later chunk. */
  gpointer (*new_scan)(gconstpointer parser);
  void (*free_scan)(gpointer scan);
  /* Returns the number of lines. EMBER_INPUT_PADDING readable bytes follow `chunk`, which holds
   * until it has been committed. Only the file's last line can lack its "\n". */
  guint64 (*scan)(gpointer scan, EmberText chunk);
  void (*commit)(gpointer parser, gpointer scan, guint64 first_line);
} EmberChunkFuncs;

/* Parses the rest of the input. Failures stay in the input, as usual. */
void ember_input_parse_chunks(EmberInput *self, const EmberChunkFuncs *funcs, gpointer parser);
