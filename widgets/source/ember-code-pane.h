/* Machine code, beside its source.
 *
 * Signal: "line-chosen" (guint), when the user moves to an instruction: its line in the file that
 * was last named, or 0. */
#pragma once

#include "widgets/source/ember-machine-code.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_CODE_PANE (ember_code_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberCodePane, ember_code_pane, EMBER, CODE_PANE, GtkBox)

/* Where binaries are sought; both may be NULL. `symbol_folders` is interned. */
void ember_code_pane_set_folders(EmberCodePane *self, const char *symbol_folders,
                                 const char *beside);
/* Marks the instructions of a line. Unless `frame` is EMBER_ROOT, it goes to that one's first, in
 * whichever function that is. */
void ember_code_pane_show(EmberCodePane *self, EmberCallTree *tree, EmberFrameId frame,
                          const char *file, guint32 line);
