/* The syntax of one line of folded stacks. */
#pragma once

#include "model/base/ember-scan.h"

typedef enum {
  EMBER_FOLDED_NOTHING, /* blank, or a comment */
  EMBER_FOLDED_STACK,
  EMBER_FOLDED_NO_COUNT,
  EMBER_FOLDED_BAD_COUNT, /* NaN, infinite or too large */
} EmberFoldedLineType;

/* Splits "root;leaf 12" at its last blanks. */
EmberFoldedLineType ember_folded_split(EmberText line, EmberText *stack, EmberDecimal *count);

/* The length of the first name in `stack`, which ends at a semicolon unless that belongs to a Rust
 * array type such as `[u8; 32]`. The answer depends on no more than one byte past the name's end.
 */
gsize ember_folded_name_length(EmberText stack);
