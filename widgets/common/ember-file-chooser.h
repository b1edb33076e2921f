/* Asking for files to read, a folder, or a file to write. `asker` is a window or lies in one. */
#pragma once

#include <gtk/gtk.h>

/* Called unless the user cancels, or the asker has gone. */
typedef void (*EmberFilesChosen)(GtkWidget *asker, GFile *const *files, guint n_files);

void ember_choose_profiles(GtkWidget *asker, const char *title, EmberFilesChosen chosen);
void ember_choose_folder(GtkWidget *asker, const char *title, EmberFilesChosen chosen);
/* `folder` may be NULL. */
void ember_choose_target(GtkWidget *asker, const char *title, GFile *folder, const char *name,
                         EmberFilesChosen chosen);
