#include "app/window/ember-window-arguments.h"

#include "app/options/ember-load-fields.h"
#include "app/remote/ember-url.h"
#include "app/settings/ember-settings.h"

#include <glib/gi18n.h>

/* The range of the setting. */
#define LEAST_FONT_SIZE 8
#define MOST_FONT_SIZE 32

static gboolean
check_files(const GPtrArray *names, GError **error)
{
  for (guint i = 0; i < names->len; i++)
    if (!ember_url_check_argument(names->pdata[i], error))
      return FALSE;
  return TRUE;
}

gboolean
ember_window_arguments_parse(EmberWindowArguments *self, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
      {"merge-files", 0, 0, G_OPTION_ARG_NONE, &self->merge,
       N_("Open the files as one profile, not a tab each")},
      {"new-window", 0, 0, G_OPTION_ARG_NONE, &self->new_window, N_("Open a new window")},
      {NULL},
  };
  const EmberViewState *state = &self->state;

  self->loading = ember_source_options_default();
  ember_view_state_init(&self->state);
  ember_arguments_init(&self->parsed, _("[FILE…]"));
  ember_arguments_add_entries(&self->parsed, entries, NULL);
  ember_arguments_add_fields(&self->parsed, "view", _("View Options:"), ember_view_state_fields,
                             EMBER_FIELD_ALL, &self->state);
  ember_arguments_add_fields(&self->parsed, "loading", _("Loading Options:"), ember_load_fields,
                             EMBER_FIELD_ALL, &self->loading);
  if (!ember_arguments_parse(&self->parsed, argv + 1, error) ||
      !ember_view_state_check(state, error) || !check_files(self->parsed.operands, error) ||
      !check_files(state->baseline, error))
    return FALSE;
  for (const EmberField *field = ember_view_state_fields; field->name; field++)
    self->has_state |=
        !(field->flags & (EMBER_STATE_BASELINE | EMBER_STATE_LOOK | EMBER_STATE_NOTES)) &&
        ember_arguments_has(&self->parsed, field->name);

  if ((self->has_state || state->notes->len > 0) && self->parsed.operands->len == 0)
    return ember_usage_error(error, "%s", _("Name the profile that these options are for."));
  if (state->baseline->len > 0 && ember_query_has_baseline(state->query))
    return ember_usage_error(error, "%s",
                             _("--baseline-range compares parts of one profile, as do "
                               "--baseline-during and --baseline-lasting."));
  if (state->style.colors > EMBER_COLORS_HOT)
    return ember_usage_error(error, "%s",
                             _("The window colours by kind, module, package, own, auto or hot."));
  return TRUE;
}

void
ember_window_arguments_meet_settings(EmberWindowArguments *self)
{
  const EmberStyle *style = &self->state.style;
  const struct {
    const char *option;
    const char *key;
    GVariant *value;
  } looks[] = {
      {"inverted", "layout", g_variant_new_string("icicle")},
      {"graph", "classic-graph", g_variant_new_boolean(!style->compact)},
      {"colors", "colors", g_variant_new_string(ember_color_scheme_to_string(style->colors))},
      {"color-by", "diff-by-self", g_variant_new_boolean(style->diff_by_self)},
      {"color-blind", "color-blind", g_variant_new_boolean(TRUE)},
      {"dark", "theme", g_variant_new_string("dark")},
      {"fontsize", "font-size",
       g_variant_new_int32((int)CLAMP(style->font_size, LEAST_FONT_SIZE, MOST_FONT_SIZE))},
      {"raw-names", "raw-names", g_variant_new_boolean(TRUE)},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(looks); i++) {
    g_autoptr(GVariant) value = g_variant_ref_sink(looks[i].value);

    if (ember_arguments_has(&self->parsed, looks[i].option))
      ember_settings_override(looks[i].key, value);
  }
  /* A viewport would show other frames in another order than that of `export`. */
  if (!ember_arguments_has(&self->parsed, "order") &&
      !ember_arguments_has(&self->parsed, "viewport"))
    self->state.query->order = ember_settings_get_order();
}

void
ember_window_arguments_clear(EmberWindowArguments *self)
{
  ember_arguments_clear(&self->parsed);
  ember_view_state_clear(&self->state);
}
