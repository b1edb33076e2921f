/* Where a token is typed, with the choices of keeping it and of sending it unencrypted. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_TOKEN_ROWS (ember_token_rows_get_type())
G_DECLARE_FINAL_TYPE(EmberTokenRows, ember_token_rows, EMBER, TOKEN_ROWS, GtkBox)

/* What the token is for, as it is typed. */
void ember_token_rows_set_address(EmberTokenRows *self, const char *address);
/* Binds the token to that server. If the keyring fails, `parent` shows why. */
void ember_token_rows_apply(EmberTokenRows *self, GtkWindow *parent);
