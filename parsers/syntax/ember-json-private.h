/* The reader's window on its input, shared by the tokenizer and the grammar. */
#pragma once

#include "parsers/syntax/ember-json.h"

struct _EmberJson {
  /* Zero bytes follow the window, so scanners test for its end only when they meet one. */
  const char *at;
  const char *end;
  const char *start;
  guint64 start_offset;
  EmberInput *input; /* NULL when the window is `text` */
  char *text;
  const EmberLimits *limits;

  guint64 line;
  guint64 line_offset;

  GString *closers;  /* the bracket that closes each open container */
  gboolean is_first; /* nothing has been read from the innermost container */
  gboolean is_lenient;
  GString *unescaped;

  GError *error;
  gboolean is_cut_short;
  guint64 bad_number_line; /* of the first that was asked for and cannot be counted; or 0 */
};

/* Each of these makes the window empty for good. */
void ember_json_refuse(EmberJson *self, EmberLimit limit);
/* `expected` is missing at `where`: the document is damaged or, at its end, cut short. */
void ember_json_fail(EmberJson *self, const char *where, const char *expected);

char ember_json_pass_blanks(EmberJson *self);

/* Moves to the next token and gives its first byte, or 0 at the end. */
static inline char
ember_json_next_byte(EmberJson *self)
{
  return G_LIKELY((guchar)*self->at > ' ') ? *self->at : ember_json_pass_blanks(self);
}

/* Each reads the token that the reader is at. */
gboolean ember_json_scan_string(EmberJson *self, EmberText *text);
gboolean ember_json_scan_number(EmberJson *self, EmberNumber *number);
gboolean ember_json_scan_word(EmberJson *self, const char *word);

/* Whether `text` comes next. */
gboolean ember_json_looks_at(EmberJson *self, const char *text);
