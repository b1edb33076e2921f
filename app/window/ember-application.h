/* The running program: one instance, which opens what later launches are given. */
#pragma once

#include <adwaita.h>

/* Starts GTK, before there is any other thread. FALSE if there is no display. */
gboolean ember_application_open_display(void);
AdwApplication *ember_application_new(void);
