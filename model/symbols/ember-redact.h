/* Keeping arguments, credentials and local paths out of the names that exports carry. */
#pragma once

#include "model/base/ember-text.h"

/* The program's name alone: "app" for `KEY=1 /opt/bin/app --password x`. */
char *ember_redact_command(EmberText command);

/* For a title, a process's name or a comment, which may or may not hold a command line. It ends at
 * the first option, or with the name of the first path or script. */
char *ember_redact_caption(const char *caption);

/* Without the credentials and queries of its URLs. */
char *ember_redact_urls(const char *text);

/* Without the command line that py-spy and dotnet-trace put in a process's frame. NULL for any
 * other frame. */
char *ember_redact_process_frame(const char *name);
