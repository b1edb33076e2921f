/* Reads perf.data without perf. */
#pragma once

#include "parsers/formats/perf/ember-perf-file.h"

/* If the recording holds something that only perf can read, fails with nothing built and no error,
 * and sets `obstacle` to a translated phrase that says what. */
gboolean ember_perf_recording_read(const EmberPerfOrigin *origin, EmberInput *input,
                                   EmberProfileBuilder *builder, const char **obstacle,
                                   GError **error);
