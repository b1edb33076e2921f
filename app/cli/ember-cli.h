/* The commands. None of them opens a display. */
#pragma once

#include <glib.h>

/* Whether the arguments ask for a command, help or the version rather than the window. */
gboolean ember_cli_handles(int argc, char **argv);
/* These return the exit status. */
int ember_cli_run(int argc, char **argv);
int ember_cli_refuse_window(void);
