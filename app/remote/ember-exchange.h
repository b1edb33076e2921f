/* One HTTP request and its reply, through libsoup. No redirect is followed. */
#pragma once

#include "app/remote/ember-url.h"
#include "model/base/ember-limits.h"
#include "model/base/ember-text.h"
#include "parsers/io/ember-progress.h"

#define EMBER_LONGEST_ERROR 65536

/* What all the requests for one profile share. Each member is nullable. */
typedef struct {
  const EmberLimits *limits;
  EmberProgress *progress;
  GCancellable *cancellable;
} EmberFetch;

typedef struct {
  const char *path;           /* what follows the address's own path, instead of its query */
  const char *const *headers; /* names and values by turns; nullable */
  const GString *body;        /* makes it a POST; nullable */
} EmberRequest;

typedef struct {
  guint status;
  GHashTable *headers; /* by their names in lower case */
  GBytes *body;        /* as it came: still compressed, and only the start of an error's */
  gboolean has_end;    /* whether a cut would have shown */
} EmberReply;

/* Blocks. `token` is nullable. A reply that is cut, stalls or passes --max-memory is an error. */
EmberReply *ember_exchange(const EmberUrl *url, const EmberRequest *request, const char *token,
                           const EmberFetch *fetch, GError **error);
void ember_reply_free(EmberReply *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberReply, ember_reply_free)

/* "" if there is none. */
const char *ember_reply_get_header(const EmberReply *self, const char *name);
/* Whether its Content-Type starts with `type`. */
gboolean ember_reply_is(const EmberReply *self, const char *type);
/* Whether a cut in it would go unseen. */
gboolean ember_reply_may_be_cut(const EmberReply *self);
/* Sets the error for a reply that lacks its end. Returns FALSE. */
gboolean ember_reply_refuse_cut(GError **error);

static inline EmberText
ember_bytes_get_text(GBytes *bytes)
{
  return (EmberText){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
}
