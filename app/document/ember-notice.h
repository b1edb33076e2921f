/* A line above the views with what to know before trusting them. */
#pragma once

#include "app/document/ember-document.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_NOTICE (ember_notice_get_type())
G_DECLARE_FINAL_TYPE(EmberNotice, ember_notice, EMBER, NOTICE, GtkBox)

GtkWidget *ember_notice_new(EmberDocument *document);
