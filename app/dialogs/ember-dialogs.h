/* The small dialogs and messages. Each manages its own life. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

void ember_show_about(GtkWindow *parent);
void ember_show_preferences(GtkWindow *parent);
void ember_show_shortcuts(GtkWindow *parent);
/* Asks for a transform and a regular expression, and adds them to the query. */
void ember_show_pattern_dialog(GtkWindow *parent, EmberAnalysis *analysis);
/* Edits `note`, or writes one for the frame at `path` if that is NULL: at first for every frame of
 * its function, if `on_function`. */
void ember_show_note_dialog(GtkWidget *widget, EmberAnalysis *analysis, const EmberNote *note,
                            const char *const *path, gboolean on_function);
/* With a toast that undoes it. */
void ember_delete_note(GtkWidget *widget, EmberAnalysis *analysis, const EmberNote *note);

/* These take plain text. `widget` lies inside an AdwToastOverlay. */
void ember_show_toast(GtkWidget *widget, const char *text);
/* A dialog, since a cause is too long for a toast and must not slip by. */
void ember_show_problem(GtkWidget *widget, const char *text);

/* Adds an item whose label is not ours, so that an underscore in it is no mnemonic. */
void ember_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target);
