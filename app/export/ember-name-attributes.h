/* flamegraph.pl's --nameattr: titles, links and other attributes for the frames of an SVG. */
#pragma once

#include "model/profile/ember-profile.h"

typedef struct {
  char *title; /* or NULL */
  gboolean is_link;
  GPtrArray *names; /* well-formed and each there once */
  GPtrArray *values;
} EmberNameAttributes;

/* From lines of a function's name and tab-separated key=value pairs. Refuses event attributes, and
 * links that are not http, https or relative. */
GHashTable *ember_name_attributes_parse(const char *text, GError **error);
/* `table` may be NULL. A name in it may end in the suffix of `kind`. */
const EmberNameAttributes *
ember_name_attributes_find(GHashTable *table, const EmberFunction *function, EmberKind kind);
