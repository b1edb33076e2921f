/* Asking a server: with its token, through its redirects, and with its refusals put into words. */
#pragma once

#include "app/remote/ember-exchange.h"
#include "model/base/ember-text.h"

/* Blocks. Any status but 200 is an error. */
EmberReply *ember_http_fetch(const EmberUrl *url, const EmberRequest *request,
                             const EmberFetch *fetch, GError **error);

/* Where a Location header leads from `from`, if that may be followed. `first` is the address that
 * was asked for, and `token` (nullable) went to it. */
EmberUrl *ember_http_redirect(const EmberUrl *first, const char *token, const EmberUrl *from,
                              const char *location, GError **error);

/* What the server at `url` wrote, as one short and clean line without our secrets. */
char *ember_http_quote(const EmberUrl *url, EmberText words);
/* These set an error and return FALSE. `words` are the server's. */
gboolean ember_http_refuse_denied(const EmberUrl *url, const char *words, GError **error);
gboolean ember_http_refuse_page(GError **error);
