/* A hash that is wide enough to stand for the text itself. */
#pragma once

#include "model/base/ember-text.h"

typedef struct {
  guint64 low;
  guint64 high;
} EmberDigest;

EmberDigest ember_digest(EmberText text);
