/* The fields of EmberSourceOptions: how the commands and the window read their files. */
#pragma once

#include "app/sources/ember-source.h"
#include "model/session/ember-field.h"

extern const EmberField ember_load_fields[];
