/* A button that counts a tab's notes, and opens a list from which to go to their frames. */
#pragma once

#include "model/session/ember-analysis.h"

#include <adwaita.h>

#define EMBER_TYPE_NOTE_LIST (ember_note_list_get_type())
G_DECLARE_FINAL_TYPE(EmberNoteList, ember_note_list, EMBER, NOTE_LIST, AdwBin)

GtkWidget *ember_note_list_new(EmberAnalysis *analysis);
void ember_note_list_popup(EmberNoteList *self);
