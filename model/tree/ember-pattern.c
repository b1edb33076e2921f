#include "model/tree/ember-pattern.h"

#include "model/base/ember-error.h"

#include <glib/gi18n.h>

/* PCRE2 stops an expression that runs away on one name. This stops one that is merely slow on each
 * of many. */
#define PATIENCE (5 * G_USEC_PER_SEC)
#define PATIENCE_PER_NAME 50

struct _EmberPattern {
  char *text;
  EmberSearchFlags flags;
  GRegex *regex; /* NULL where a plain comparison of bytes will do */
};

EmberPattern *
ember_pattern_new(const char *text, EmberSearchFlags flags, GError **error)
{
  g_autoptr(EmberPattern) self = g_new0(EmberPattern, 1);
  g_autoptr(GError) cause = NULL;
  g_autofree char *expression = NULL;

  self->text = g_utf8_make_valid(text, -1);
  self->flags = flags;
  if (!(flags & EMBER_SEARCH_REGEX) && ((flags & EMBER_SEARCH_MATCH_CASE) || g_str_is_ascii(text)))
    return g_steal_pointer(&self);

  expression =
      flags & EMBER_SEARCH_REGEX ? g_strdup(self->text) : g_regex_escape_string(self->text, -1);
  self->regex = g_regex_new(
      expression, G_REGEX_OPTIMIZE | (flags & EMBER_SEARCH_MATCH_CASE ? 0 : G_REGEX_CASELESS), 0,
      &cause);
  if (self->regex)
    return g_steal_pointer(&self);

  /* GLib's message repeats the expression; what is wrong comes last. */
  const char *reason = g_strrstr(cause->message, ": ");
  g_set_error(
      error, EMBER_ERROR, EMBER_ERROR_PATTERN,
      /* Translators: the second %s says what is wrong, such as "missing closing parenthesis". */
      _("“%s” is not a valid regular expression: %s"), self->text,
      reason ? reason + 2 : cause->message);
  return NULL;
}

void
ember_pattern_free(EmberPattern *self)
{
  g_clear_pointer(&self->regex, g_regex_unref);
  g_free(self->text);
  g_free(self);
}

static gboolean
refuse_runaway(const EmberPattern *self, GError **error)
{
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_PATTERN,
              _("The regular expression “%s” backtracks too much and was stopped."), self->text);
  return FALSE;
}

gboolean
ember_pattern_try(EmberPattern *self, const char *text, gboolean *matches, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (self->regex)
    *matches = g_regex_match_full(self->regex, text, -1, 0, 0, NULL, &cause);
  else if (self->flags & EMBER_SEARCH_MATCH_CASE)
    *matches = strstr(text, self->text) != NULL;
  else
    *matches = strcasestr(text, self->text) != NULL;
  return cause ? refuse_runaway(self, error) : TRUE;
}

static gboolean
try_function(EmberPattern *self, const EmberFunction *function, gboolean *matches, GError **error)
{
  g_autofree char *identity = NULL;

  if (self->regex && strchr(self->text, '`')) {
    identity = ember_function_dup_identity(function);
    if (!ember_pattern_try(self, identity, matches, error))
      return FALSE;
  }
  if (ember_function_heads_thread(function))
    return TRUE;
  return (*matches || ember_pattern_try(self, function->name, matches, error)) &&
         (*matches || function->symbol == function->name ||
          ember_pattern_try(self, function->symbol, matches, error));
}

guint8 *
ember_pattern_match_functions(EmberPattern *self, const EmberProfile *profile,
                              GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *functions = g_new0(guint8, profile->n_functions);
  gint64 deadline =
      g_get_monotonic_time() + PATIENCE + (gint64)profile->n_functions * PATIENCE_PER_NAME;

  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    gboolean matches = FALSE;

    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !try_function(self, &profile->functions[id], &matches, error) ||
        (self->regex && g_get_monotonic_time() > deadline && !refuse_runaway(self, error)))
      return NULL;
    functions[id] = matches;
  }
  return g_steal_pointer(&functions);
}
