/* What a window shows while it has no tabs. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_WELCOME (ember_welcome_get_type())
G_DECLARE_FINAL_TYPE(EmberWelcome, ember_welcome, EMBER, WELCOME, AdwBin)

GtkWidget *ember_welcome_new(void);
