#include "app/remote/ember-keyring.h"

#include "app/remote/ember-url.h"
#include "ember-config.h"
#include "model/base/ember-library.h"

#include <glib/gi18n.h>
#include <libsecret/secret.h>

#define FUNCTIONS(X) X(lookup_sync) X(store_sync)
#define LIBRARY_SYMBOL(name) secret_password_##name

EMBER_DEFINE_LIBRARY("libsecret-1.so.0", FUNCTIONS)

/* The name is not matched, so that secret-tool can store a token too. */
static const SecretSchema schema = {
    EMBER_APP_ID ".Token",
    SECRET_SCHEMA_DONT_MATCH_NAME,
    {{"application", SECRET_SCHEMA_ATTRIBUTE_STRING}, {"server", SECRET_SCHEMA_ATTRIBUTE_STRING}},
};

char *
ember_keyring_lookup(const char *origin, GCancellable *cancellable)
{
  char *token = has_library() ? lib.lookup_sync(&schema, cancellable, NULL, "application",
                                                "emberscope", "server", origin, NULL)
                              : NULL;

  return token ? g_strstrip(token) : NULL;
}

gboolean
ember_keyring_store(const char *origin, const char *token, GCancellable *cancellable,
                    GError **error)
{
  /* Translators: %s is the address of a server. */
  g_autofree char *label = g_strdup_printf(_("Emberscope’s token for %s"), origin);
  g_autoptr(GError) cause = NULL;

  if (has_library() && lib.store_sync(&schema, SECRET_COLLECTION_DEFAULT, label, token, cancellable,
                                      &cause, "application", "emberscope", "server", origin, NULL))
    return TRUE;
  return ember_remote_fail(error, _("The token cannot be kept in the keyring: %s"),
                           cause           ? cause->message
                           : has_library() ? _("The keyring stayed locked.")
                                           : _("libsecret is not installed."));
}
