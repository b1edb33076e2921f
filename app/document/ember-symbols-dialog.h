/* Says which modules lack symbols and why, and loads again with another place to look. */
#pragma once

#include "app/document/ember-document.h"

#include <gtk/gtk.h>

void ember_show_symbols_dialog(GtkWindow *parent, EmberDocument *document);
/* Whether some module has no names, as opposed to no lines only. */
gboolean ember_profile_lacks_symbols(const EmberProfile *profile);
