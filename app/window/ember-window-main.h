/* The entry point of the window's module. */
#pragma once

#include <gmodule.h>

/* Returns the exit status. */
G_MODULE_EXPORT int ember_window_main(int argc, char **argv);
