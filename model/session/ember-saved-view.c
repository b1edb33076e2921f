#include "model/session/ember-saved-view.h"

#include "model/base/ember-error.h"
#include "model/base/ember-text.h"

#include <glib/gi18n.h>

#define GROUPS (EMBER_FIELD_ALL & ~EMBER_STATE_BASELINE)
#define MOST_WORDS 5000
#define MOST_BYTES (4 << 20)
/* Each is a pass over the profile. */
#define MOST_FILTERS 200
#define MOST_QUOTED 200
/* What one pattern of the user's own may take, for all of the view's together. */
#define PATIENCE (5 * G_USEC_PER_SEC)
#define PATIENCE_PER_NAME 50

const EmberField *
ember_saved_view_find_field(const char *word)
{
  static const char *const personal[] = {"dark", "color-blind", "fontsize", NULL};
  const char *start = g_str_has_prefix(word, "--") ? word + strlen("--") : "";
  EmberText name = {start, strcspn(start, ":=")};

  for (const EmberField *field = ember_view_state_fields; field->name; field++)
    if (ember_text_is(name, field->name))
      return field->flags & GROUPS && !(field->flags & EMBER_FIELD_FILENAME) &&
                     !g_strv_contains(personal, field->name)
                 ? field
                 : NULL;
  return NULL;
}

GStrv
ember_saved_view_from_state(const EmberViewState *state)
{
  g_auto(GStrv) words = ember_view_state_to_words(state, GROUPS);
  g_autoptr(GStrvBuilder) view = g_strv_builder_new();

  for (char **word = words; *word; word++)
    if (ember_saved_view_find_field(*word))
      g_strv_builder_add(view, *word);
  return g_strv_builder_end(view);
}

static gboolean
is_filter(const EmberField *field)
{
  return field && (field->check || g_str_equal(field->name, "focus-subtree"));
}

gboolean
ember_saved_view_check_size(const char *const *view, GError **error)
{
  gsize n_words = 0, n_bytes = 0, n_filters = 0;

  for (; view[n_words] && n_words <= MOST_WORDS; n_words++) {
    n_bytes += strlen(view[n_words]);
    n_filters += is_filter(ember_saved_view_find_field(view[n_words]));
  }
  if (n_words <= MOST_WORDS && n_bytes <= MOST_BYTES && n_filters <= MOST_FILTERS)
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
              _("The view is too large. It may have %u filters, and %u choices and notes in all, "
                "in %u MiB."),
              MOST_FILTERS, MOST_WORDS, MOST_BYTES >> 20);
  return FALSE;
}

/* Patterns that are slow on purpose */

typedef struct {
  EmberPattern *pattern;
  gint64 deadline;
  GCancellable *cancellable;
  gboolean is_slow;
} Trial;

static void
try_text(Trial *self, const char *text)
{
  gboolean matches;

  self->is_slow = self->is_slow || !ember_pattern_try(self->pattern, text, &matches, NULL) ||
                  g_get_monotonic_time() > self->deadline ||
                  g_cancellable_is_cancelled(self->cancellable);
}

/* Threads, labels, modules and packages have rows among the functions. */
static void
try_profile(Trial *self, const EmberProfile *profile, gboolean tries_identities)
{
  for (EmberFunctionId id = 1; profile && id < profile->n_functions && !self->is_slow; id++) {
    const EmberFunction *function = &profile->functions[id];
    g_autofree char *identity = tries_identities ? ember_function_dup_identity(function) : NULL;

    try_text(self, function->name);
    if (function->symbol != function->name)
      try_text(self, function->symbol);
    if (*function->file)
      try_text(self, function->file);
    if (*function->module)
      try_text(self, function->module);
    if (identity)
      try_text(self, identity);
  }
  for (EmberThreadId id = 0; profile && id < profile->n_threads && !self->is_slow; id++)
    try_text(self, profile->threads[id].name);
  for (EmberLabelId id = 1; profile && id < profile->n_labels && !self->is_slow; id++)
    try_text(self, profile->labels[id].value);
}

/* The regular expression in a word that has been read without fault, or NULL. */
static char *
dup_expression(const EmberField *field, const char *word)
{
  const char *rest = word + strlen("--") + strlen(field->name);
  g_auto(EmberCondition) condition = {0};

  if (!field->check || *rest != '=')
    return NULL;
  if (!g_str_equal(field->name, "where"))
    return g_strdup(rest + 1);
  return ember_condition_parse(&condition, rest + 1, NULL) && condition.is_pattern
             ? g_strdup(condition.value)
             : NULL;
}

static gboolean
is_quick(Trial *self, const EmberField *field, const char *word, const EmberProfile *profile,
         gboolean ignores_case)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);
  g_autofree char *expression = dup_expression(field, word);
  g_autoptr(EmberPattern) pattern =
      expression
          ? ember_pattern_new(
                expression, EMBER_SEARCH_REGEX | (ignores_case ? 0 : EMBER_SEARCH_MATCH_CASE), NULL)
          : NULL;

  self->pattern = pattern;
  self->is_slow = FALSE;
  if (pattern) {
    try_profile(self, profile, strchr(expression, '`') != NULL);
    try_profile(self, saved ? saved->baseline : NULL, strchr(expression, '`') != NULL);
  }
  self->pattern = NULL;
  return !self->is_slow;
}

/* Admitting */

static gboolean
is_readable(const EmberField *field, const char *word)
{
  g_auto(EmberViewState) state = {0};

  ember_view_state_init(&state);
  /* A note has lines, and is cleaned as it is read. */
  return field && (field->flags & EMBER_STATE_NOTES || ember_text_is_clean(ember_text(word))) &&
         ember_view_state_read_words(&state, (const char *[]){word, NULL}, GROUPS, NULL);
}

static void
quote(GString *list, const char *word)
{
  if (list->len < MOST_QUOTED)
    g_string_append_printf(list, "%s%.*s", list->len ? " " : "", MOST_QUOTED, word);
  else if (!g_str_has_suffix(list->str, " …"))
    g_string_append(list, " …");
}

/* Takes `message`. */
static void
warn(EmberProfile *profile, char *message)
{
  g_autofree char *safe = ember_text_sanitize(ember_text(message));

  ember_profile_add_remark(profile, safe, TRUE);
  g_free(message);
}

GStrv
ember_saved_view_admit(const char *const *view, EmberProfile *profile, GCancellable *cancellable)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);
  gint64 n_names =
      (gint64)profile->n_functions + (saved && saved->baseline ? saved->baseline->n_functions : 0);
  Trial trial = {NULL, g_get_monotonic_time() + PATIENCE + n_names * PATIENCE_PER_NAME,
                 cancellable};
  gboolean ignores_case = g_strv_contains(view, "--ignore-case");
  g_autoptr(GStrvBuilder) admitted = g_strv_builder_new();
  g_autoptr(GString) unknown = g_string_new(NULL);
  g_autoptr(GString) slow = g_string_new(NULL);

  for (const char *const *word = view; *word; word++) {
    const EmberField *field = ember_saved_view_find_field(*word);

    if (!is_readable(field, *word))
      quote(unknown, **word ? *word : "“”");
    else if (!is_quick(&trial, field, *word, profile,
                       ignores_case && g_str_equal(field->name, "search")))
      quote(slow, *word);
    else
      g_strv_builder_add(admitted, *word);
  }
  if (unknown->len)
    /* Translators: %s is a list of command-line options. */
    warn(profile, g_strdup_printf(_("Left out of the saved view, as unknown or not allowed: %s"),
                                  unknown->str));
  if (slow->len)
    /* Translators: %s is a list of command-line options. */
    warn(profile,
         g_strdup_printf(_("Left out of the saved view, as too slow to match: %s"), slow->str));
  return g_strv_builder_end(admitted);
}
