/* Putting any bytes through the readers of the files that a recording names. */
#pragma once

#include "model/base/ember-text.h"

typedef struct {
  const char *id;
  gboolean is_binary;
  /* Reads `content` and looks addresses up in it. Aborts if a result is unsound. */
  void (*exercise)(EmberText content);
} EmberCompanion;

/* Ends with one that has no id. */
extern const EmberCompanion ember_companions[];
