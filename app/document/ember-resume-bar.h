/* The bar that says what came back when a file was reopened, and offers to start afresh. */
#pragma once

#include <gtk/gtk.h>

#define EMBER_TYPE_RESUME_BAR (ember_resume_bar_get_type())
G_DECLARE_FINAL_TYPE(EmberResumeBar, ember_resume_bar, EMBER, RESUME_BAR, GtkBox)

GtkWidget *ember_resume_bar_new(void);
/* `parts` names what came back, and `remarks` are sentences on what did not. Either may be "". */
void ember_resume_bar_show(EmberResumeBar *self, const char *parts, const char *remarks);
