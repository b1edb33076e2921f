/* From what a recorder left in its folder to the file that the user gets. */
#pragma once

#include "app/cli/ember-command.h"
#include "app/record/ember-recorder.h"

/* Before recording: refuses an output that could not be written afterwards, or should not. */
gboolean ember_record_check_output(const char *path, const EmberRecorder *recorder,
                                   const EmberSubject *subject, GError **error);

/* Reads the recorder's files. EMBER_ERROR_EMPTY if there is no sample in any. */
EmberProfile *ember_record_load(EmberCommand *command, const EmberRecorder *recorder, EmberRun *run,
                                GError **error);
/* Writes what was loaded to `path`, in the format that its ending names. */
gboolean ember_record_write(EmberCommand *command, EmberProfile *profile, const EmberRun *run,
                            const char *path, GError **error);
/* After a failure to read or write: keeps the recorder's own files, and adds to `error` where. */
void ember_record_rescue(const EmberRecorder *recorder, EmberRun *run, GError **error);
