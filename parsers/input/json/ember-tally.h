/* Counts a kind of fault that may occur a million times, so that one warning covers them all. */
#pragma once

#include <glib.h>

typedef struct {
  gulong count;
  guint64 line; /* of the first */
} EmberTally;

static inline void
ember_tally_add(EmberTally *self, guint64 line)
{
  if (self->count++ == 0)
    self->line = line;
}

/* `format` has one %lu, for the count. A macro, so that the compiler checks the format. */
#define ember_tally_warn(self, builder, format)                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((self)->count)                                                                             \
      ember_profile_builder_warn((builder), (self)->line, (format), (self)->count);                \
  }                                                                                                \
  G_STMT_END
