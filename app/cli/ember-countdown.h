/* A line on the terminal that says for how much longer a server will record. */
#pragma once

#include "app/sources/ember-source.h"

/* ember_source_open(), with that line if standard error is a terminal. */
EmberProfile *ember_open_with_countdown(const EmberSource *source, GError **error);
