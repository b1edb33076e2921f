/* The options that make a query and a search, shared by report, export and diff. */
#pragma once

#include "model/tree/ember-search.h"

typedef struct {
  EmberQuery *query;
  char *search; /* a regular expression, or NULL */
  gboolean ignores_case;
} EmberQueryArguments;

EmberSearchFlags ember_query_arguments_get_search_flags(const EmberQueryArguments *self);

/* Their callbacks take an EmberQueryArguments. */
extern const GOptionEntry ember_query_entries[];

/* The options' words for EmberOrder and EmberWidths. */
extern const char *const ember_order_words[];
extern const char *const ember_widths_words[];

/* "FROM:TO" in seconds, either of which may be left out. */
gboolean ember_argument_to_range(const char *option, const char *value, EmberRange *range,
                                 GError **error);
