/* A drop-down of what a server lists: profile types, label names, or one label's values.
 *
 * Signal: "changed", after anything that a getter reports. */
#pragma once

#include "app/remote/ember-server-query.h"

#include <adwaita.h>

#define EMBER_TYPE_SERVER_CHOICE (ember_server_choice_get_type())
G_DECLARE_FINAL_TYPE(EmberServerChoice, ember_server_choice, EMBER, SERVER_CHOICE, AdwBin)

/* `title` is for screen readers. */
void ember_server_choice_set_title(EmberServerChoice *self, const char *title);

/* Lists the types if the query has none, else the names, or else the values of the label `name`.
 * Nothing is asked twice in a row, and the choice stays unless the label is another. */
void ember_server_choice_ask(EmberServerChoice *self, const EmberServerQuery *query,
                             const char *name);
/* Lets the same be asked again. */
void ember_server_choice_expire(EmberServerChoice *self);
/* What is chosen until the user says otherwise, even if the server does not list it. */
void ember_server_choice_set_value(EmberServerChoice *self, const char *value);
/* A value that is not chosen for the user while the list has another. */
void ember_server_choice_avoid(EmberServerChoice *self, const char *value);

/* As the server spells it. Nullable. */
const char *ember_server_choice_get_value(EmberServerChoice *self);
gboolean ember_server_choice_is_busy(EmberServerChoice *self);
/* Why there is no list, or NULL. */
const char *ember_server_choice_get_problem(EmberServerChoice *self);
