/* The dialogs that ask for a profile on a server. Each manages its own life. */
#pragma once

#include <adwaita.h>

/* Called unless the user cancels. Without a `profile`, the baseline is for the tab in view. */
typedef void (*EmberLocationChosen)(GtkWindow *parent, GFile *profile, GFile *baseline);

void ember_show_location_dialog(GtkWindow *parent, gboolean can_compare,
                                EmberLocationChosen chosen);
/* It starts from the query at `last_url`, which is nullable. */
void ember_show_server_dialog(GtkWindow *parent, const char *last_url, EmberLocationChosen chosen);
