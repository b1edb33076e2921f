/* Asking a server that stores profiles. Every call but the last blocks. */
#pragma once

#include "app/remote/ember-exchange.h"
#include "app/remote/ember-server-query.h"
#include "model/profile/ember-profile.h"

/* These give sorted UTF-8 strings, as the server spells them, of what it has in the range. */
GStrv ember_server_list_types(const EmberServerQuery *query, const EmberFetch *fetch,
                              GError **error);
/* The names of the labels, or the values of the one called `name`. The query has a type's id. */
GStrv ember_server_list_labels(const EmberServerQuery *query, const char *name,
                               const EmberFetch *fetch, GError **error);

/* The merged profile as pprof. A word for the query's type is first replaced by the id. */
GBytes *ember_server_merge(EmberServerQuery *query, const EmberFetch *fetch, GError **error);
/* Sets the error for a query that matches nothing, with what the server does have. */
void ember_server_refuse_empty(EmberServerQuery *query, const EmberFetch *fetch, GError **error);

/* Warns of what the figures of a merged profile do not show. */
void ember_server_review(const EmberServerQuery *query, EmberProfile *profile);
