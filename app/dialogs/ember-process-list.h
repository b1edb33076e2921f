/* A searchable list of the running processes, each with the recorder that suits it.
 *
 * Signals: "changed", when the selection has; "activated", by Enter or a double click. */
#pragma once

#include "app/record/ember-subject.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_PROCESS_LIST (ember_process_list_get_type())
G_DECLARE_FINAL_TYPE(EmberProcessList, ember_process_list, EMBER, PROCESS_LIST, GtkBox)

/* Borrowed; NULL if none is selected. */
EmberSubject *ember_process_list_get_selected(EmberProcessList *self);
