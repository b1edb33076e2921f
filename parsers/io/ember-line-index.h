/* Where the lines of a text start, found in one pass, so that they can be visited in any order. */
#pragma once

#include "model/base/ember-text.h"

/* Starts all zero, and may be filled again and again. */
typedef struct {
  const char **starts; /* one more than there are lines; the last is the end of the text */
  gsize n_lines;
  gsize capacity;
} EmberLineIndex;

/* Borrows `text`. */
void ember_line_index_fill(EmberLineIndex *self, EmberText text);
void ember_line_index_clear(EmberLineIndex *self);

/* The lines from `first` up to `end`, with their line ends. */
static inline EmberText
ember_line_index_span(const EmberLineIndex *self, gsize first, gsize end)
{
  return ember_text_between(self->starts[first], self->starts[end]);
}

/* A line as ember_text_next_line() gives it. */
static inline EmberText
ember_line_index_get(const EmberLineIndex *self, gsize line)
{
  return ember_text_trim_end(ember_line_index_span(self, line, line + 1));
}
