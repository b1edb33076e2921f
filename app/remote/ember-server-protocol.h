/* What each kind of server provides. Calls block, and return NULL with an error. */
#pragma once

#include "app/remote/ember-http.h"
#include "app/remote/ember-server-query.h"
#include "model/profile/ember-profile.h"
#include "parsers/syntax/ember-protobuf-writer.h"
#include "parsers/syntax/ember-protobuf.h"

#include <glib/gi18n.h>

typedef struct {
  /* Each replies with a message whose field 1 is repeated: of profile types, or of strings. */
  GBytes *(*list_types)(const EmberServerQuery *query, const EmberFetch *fetch, GError **error);
  /* The names of the labels, or the values of the one called `name`. */
  GBytes *(*list_labels)(const EmberServerQuery *query, const char *name, const EmberFetch *fetch,
                         GError **error);
  /* The id of one of the listed types. */
  char *(*dup_type)(EmberText message);
  /* The merged profile as pprof, which may be compressed or empty. */
  GBytes *(*merge)(const EmberServerQuery *query, const EmberFetch *fetch, GError **error);
  /* Whether each stored profile is a state, such as the heap, and not what happened since the last.
   */
  gboolean (*is_snapshot)(const char *type);
  /* Warns of what the server has left out without saying so. Nullable. */
  void (*review)(const EmberServerQuery *query, EmberProfile *profile);
} EmberServerProtocol;

extern const EmberServerProtocol ember_pyroscope_protocol;
extern const EmberServerProtocol ember_parca_protocol;

static inline void
ember_protobuf_put_string(GString *to, guint field, const char *text)
{
  ember_protobuf_put_bytes(to, field, text, strlen(text));
}

/* Sets the error for a reply that is not in the protocol of `server`. Returns FALSE. */
static inline gboolean
ember_server_refuse_reply(const char *server, const EmberReply *reply, GError **error)
{
  return ember_reply_is(reply, "text/html")
             ? ember_http_refuse_page(error)
             /* Translators: %s is Pyroscope or Parca. */
             : ember_remote_fail(error, _("The server does not answer as %s does."), server);
}
