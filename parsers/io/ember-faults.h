/* Warnings about the faults that files of many formats have. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* The warning for a tree whose file ends early, at `line`. */
void ember_warn_cut_short(EmberProfileBuilder *builder, guint64 line);

/* For a binary file that is read only up to `offset`. Also marks the profile as cut short. */
void ember_warn_cut_at_byte(EmberProfileBuilder *builder, guint64 offset);
/* For records that were whole but made no sense. Says nothing of none. */
void ember_warn_damaged_records(EmberProfileBuilder *builder, gulong count);
/* For what the profiler says that it failed to record. Says nothing of none. */
void ember_warn_lost_records(EmberProfileBuilder *builder, gulong count);

/* Counts a kind of fault that may occur a million times, so that one warning covers them all. */
typedef struct {
  gulong count;
  guint64 line; /* of the first */
} EmberFaultCount;

static inline void
ember_fault_count_add(EmberFaultCount *self, guint64 line)
{
  if (self->count++ == 0)
    self->line = line;
}

/* `format` has one %lu, for the count. A macro, so that the compiler checks the format. */
#define ember_fault_count_warn(self, builder, format)                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if ((self)->count)                                                                             \
      ember_profile_builder_warn((builder), (self)->line, (format), (self)->count);                \
  }                                                                                                \
  G_STMT_END
