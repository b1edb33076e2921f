/* Which token goes to which server, and which authorities are trusted besides the system's.
 * What is learnt here lasts until the program ends. Any thread. */
#pragma once

#include "app/remote/ember-url.h"

/* Takes in the variables of another process, which has asked this one to open something. */
void ember_credentials_read_environment(const char *const *environment);
/* Takes the tokens out of the environment that other programs inherit. Before there are threads. */
void ember_credentials_clear_environment(void);
void ember_credentials_set_token(const char *origin, const char *token);
/* Lets secrets go to this origin though it is exposed. */
void ember_credentials_allow_cleartext(const char *origin);

/* The address's own login, or else its origin's token. Nullable. */
char *ember_credentials_dup_token(const EmberUrl *url);
/* Whether the address, with `token` if that is not NULL, may be sent. */
gboolean ember_credentials_check(const EmberUrl *url, const char *token, GError **error);
/* The value of the Authorization header. */
char *ember_token_to_header(const char *token);
/* `text` without any spelling of `token` (nullable) or of the address's secrets. */
char *ember_credentials_scrub(const EmberUrl *url, const char *token, const char *text);

/* The path of a PEM file, or NULL. */
char *ember_credentials_dup_ca_file(void);
