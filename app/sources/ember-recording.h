/* A recording as a source. Opening it runs `emberscope record`, which keeps the result among the
 * user's recordings; once open it settles into that file, so no reload runs anything again. */
#pragma once

#include "app/record/ember-recorder.h"
#include "app/sources/ember-source.h"

typedef enum {
  EMBER_RECORDING_STARTING,
  EMBER_RECORDING_RUNNING,
  EMBER_RECORDING_FINISHING,
} EmberRecordingPhase;

typedef struct {
  EmberRecordingPhase phase;
  GTimeSpan elapsed;
  guint64 n_bytes;       /* that the program has printed */
  char *program_failure; /* these two are sentences, or NULL */
  char *failure;
} EmberRecordingStatus;

void ember_recording_status_clear(EmberRecordingStatus *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberRecordingStatus, ember_recording_status_clear)

typedef struct {
  EmberSubject *subject;
  const EmberRecorder *recorder;
  double duration; /* in seconds; 0 for no limit */
} EmberRecordingPlan;

EmberSource *ember_source_new_for_recording(const EmberRecordingPlan *plan);
/* NULL for any other kind of source. */
const EmberRecordingPlan *ember_source_get_recording_plan(const EmberSource *self);

/* The plan of a recording to compare with this one. If this was stopped by hand, that is as long,
 * or its length would show as a change in every function. */
EmberRecordingPlan ember_recording_plan_again(const EmberSource *source);

/* These may be asked of a recording while it is being opened. */
EmberRecordingStatus ember_recording_get_status(const EmberSource *source);
/* The end of the program's output, as plain text. */
char *ember_recording_dup_output(const EmberSource *source);
