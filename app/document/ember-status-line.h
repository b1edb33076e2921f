/* The foot of a tab: what is under the pointer, the matched share, work under way and warnings. */
#pragma once

#include "app/document/ember-document.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_STATUS_LINE (ember_status_line_get_type())
G_DECLARE_FINAL_TYPE(EmberStatusLine, ember_status_line, EMBER, STATUS_LINE, GtkBox)

EmberStatusLine *ember_status_line_new(EmberDocument *document);
/* Shows the hover text of each canvas within `widget` whenever it changes. */
void ember_status_line_follow(EmberStatusLine *self, GtkWidget *widget);
