#include "model/profile/ember-lack.h"

#include <glib/gi18n.h>

static const char *
explain_timing(const EmberProfile *self, const EmberMetric *metric, EmberTiming needed)
{
  if ((metric ? metric->timing : self->timing) >= needed)
    return NULL;
  if (self->timing >= needed)
    return _("This metric does not record when its samples were taken.");
  if (self->timing == EMBER_TIMING_ORDER)
    return _("This profile records the order of its samples, but not their times.");
  return _("This profile does not record when its samples were taken.");
}

static gboolean
has_lines(const EmberProfile *self)
{
  for (EmberFrameId id = 0; id < self->n_frames; id++)
    if (self->frames[id].line || self->frames[id].address ||
        self->functions[self->frames[id].function].line)
      return ember_profile_has_stacks(self);
  return FALSE;
}

const char *
ember_profile_explain_lack(const EmberProfile *self, const EmberMetric *metric, EmberNeed need)
{
  switch (need) {
  case EMBER_NEED_STACKS:
    return self->structure != EMBER_STRUCTURE_NONE
               ? NULL
               : _("This file lists frames without their nesting, so callers, callees and self "
                   "weights are unknown.");
  case EMBER_NEED_ORDER:
    return explain_timing(self, metric, EMBER_TIMING_ORDER);
  case EMBER_NEED_TIMES:
    return explain_timing(self, metric, EMBER_TIMING_TIMES);
  case EMBER_NEED_THREADS:
    return ember_profile_has_threads(self) ? NULL : _("This profile does not record threads.");
  case EMBER_NEED_MARKERS:
    return self->n_markers ? NULL : _("This profile has no markers, such as pauses or requests.");
  case EMBER_NEED_LINES:
    return has_lines(self) ? NULL : _("The profile does not say which lines were running.");
  default:
    return NULL;
  }
}
