/* What is asked of a server that stores profiles, and its spelling as one address:
 *
 *   pyroscope+https://HOST/PREFIX?type=cpu&label.service_name=shop&from=now-1h&to=now */
#pragma once

#include "app/remote/ember-url.h"

typedef enum {
  EMBER_SERVER_PYROSCOPE,
  EMBER_SERVER_PARCA,
} EmberServerKind;

typedef struct {
  char *name;
  const char *operation; /* "=", "!=", "=~" or "!~" */
  char *value;
} EmberMatcher;

typedef struct {
  EmberServerKind kind;
  EmberUrl *url;
  char *tenant;     /* nullable */
  char *type;       /* the server's id of a profile type, or a word of it; nullable */
  GArray *matchers; /* of EmberMatcher */
  gint64 from, to;  /* milliseconds since 1970 */
} EmberServerQuery;

/* `text` has a kind of server. Relative times count from now. */
EmberServerQuery *ember_server_query_parse(const char *text, GError **error);
/* The address of a query without type, labels and times, to be parsed. */
char *ember_server_query_dup_start(EmberServerKind kind, const char *address, const char *tenant);
void ember_server_query_free(EmberServerQuery *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberServerQuery, ember_server_query_free)

void ember_server_query_add_matcher(EmberServerQuery *self, const char *name, const char *operation,
                                    const char *value);
/* A time is "now", "now-90m", an ISO 8601 date and time, or seconds or milliseconds since 1970.
 * A NULL `from` is an hour before `to`. */
gboolean ember_server_query_set_range(EmberServerQuery *self, const char *from, const char *to,
                                      GError **error);

/* With absolute times, and with the login if it has one. */
char *ember_server_query_dup_url(const EmberServerQuery *self);
/* The type, labels and range in a few words, without the server. */
char *ember_server_query_dup_title(const EmberServerQuery *self);
/* As in Prometheus: name="value". */
char *ember_matcher_to_string(const EmberMatcher *matcher);
/* {name="value",…}, with the type as the value of `type_label` unless that is NULL. */
char *ember_server_query_dup_selector(const EmberServerQuery *self, const char *type_label);

/* "cpu" for "process_cpu:cpu:nanoseconds:cpu:nanoseconds": its sample type. */
char *ember_profile_type_dup_word(const char *type);
