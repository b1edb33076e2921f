/* Errors as the window words them: the cause, a next step, and the rest folded away. */
#pragma once

#include <gtk/gtk.h>

/* The message without any long list or tail. `details` (nullable) gets what a reader may ask for,
 * or NULL if nothing was left out. */
char *ember_problem_split(const char *message, char **details);
GtkWidget *ember_problem_fold(const char *details);
/* `next_step` (nullable) is shown unless the message has advice of its own. */
GtkWidget *ember_problem_new(const char *message, const char *next_step);
