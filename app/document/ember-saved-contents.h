/* What a .ember file will hold, in the words of the dialog that saves it. */
#pragma once

#include "model/profile/ember-saved.h"

/* Headings and their texts, by turns. `notes` are EmberNote. */
GStrv ember_saved_list_contents(const EmberProfile *profile, const EmberSaved *saved,
                                const GPtrArray *notes);
