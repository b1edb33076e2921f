/* Addresses on the web, with their secrets kept apart from what may be shown. */
#pragma once

#include <gio/gio.h>

#define EMBER_REMOTE_ERROR (ember_remote_error_quark())
GQuark ember_remote_error_quark(void);

typedef enum {
  EMBER_REMOTE_ERROR_FAILED,
  EMBER_REMOTE_ERROR_DENIED, /* the server wants a token, or another one */
} EmberRemoteError;

/* Sets EMBER_REMOTE_ERROR_FAILED and returns FALSE. */
gboolean ember_remote_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
  char *kind;         /* "parca" in parca+https://…; NULL for a plain address */
  char *query;        /* as it was written; "" if there is none */
  GUri *uri;          /* http or https, without the login. Its other secrets are still in it. */
  char *origin;       /* as in "https://example.org:8443" */
  char *login;        /* "user:password", or NULL */
  GPtrArray *secrets; /* of strings: the login and the values of secret parameters */
} EmberUrl;

/* Whether the scheme is http or https, perhaps after a kind of server. */
gboolean ember_url_is_remote(const char *text);
/* What may be shown and stored of such an address, even of a malformed one. */
char *ember_url_redact(const char *text);
/* The same for each address in a message, whatever its scheme: it may quote a mistyped word. */
char *ember_url_redact_within(const char *message);
/* Whether redacting has taken out a value that the server will want. */
gboolean ember_url_is_redacted(const char *text);

/* No error quotes a secret. */
EmberUrl *ember_url_new(const char *text, GError **error);
void ember_url_free(EmberUrl *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberUrl, ember_url_free)

gboolean ember_url_is_loopback(const EmberUrl *self);
/* Whether others on the network could read what is sent there. */
gboolean ember_url_is_exposed(const EmberUrl *self);
/* For how long a pprof endpoint records before it answers, or 0. */
guint ember_url_get_seconds(const EmberUrl *self);
/* Gives what a user typed a scheme if it has none: http on this computer, and else https. */
char *ember_url_complete(const char *typed);
/* Fails if `text` names no file, but is an address without its scheme. The error about a
 * missing file would quote its secrets. */
gboolean ember_url_check_argument(const char *text, GError **error);
