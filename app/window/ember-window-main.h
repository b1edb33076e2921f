/* The entry point of the window command. */
#pragma once

/* Returns the exit status. */
int ember_window_main(int argc, char **argv);
