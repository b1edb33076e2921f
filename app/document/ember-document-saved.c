/* A tab and .ember files: saving its view, and showing one that was saved. */
#include "app/document/ember-document-view-private.h"
#include "app/document/ember-save-dialog.h"
#include "app/settings/ember-remembered.h"
#include "app/settings/ember-settings.h"
#include "model/session/ember-saved-view.h"

#define NO_PANEL "none"

void
ember_document_view_save(EmberDocumentView *self, const EmberViewState *state)
{
  const char *panel = g_settings_get_boolean(ember_settings_get(), "show-panel")
                          ? gtk_stack_get_visible_child_name(self->panels)
                          : NO_PANEL;

  gtk_window_present(ember_save_dialog_new(GTK_WIDGET(self), self->document, state, panel));
}

const EmberSaved *
ember_document_view_get_saved(EmberDocumentView *self)
{
  const EmberProfile *profile = ember_analysis_get_profile(self->analysis);

  return profile && !ember_document_get_source(self->document)->options.is_whole
             ? ember_profile_get_saved(profile)
             : NULL;
}

static void
read_saved(const EmberSaved *saved, guint groups, EmberViewState *state)
{
  ember_view_state_read_words(state, (const char *const *)saved->view, groups, NULL);
}

static gboolean
has_field(const EmberSaved *saved, const char *name)
{
  for (char **word = saved->view; *word; word++)
    if (g_str_equal(ember_saved_view_find_field(*word)->name, name))
      return TRUE;
  return FALSE;
}

void
ember_document_view_take_saved_notes(EmberDocumentView *self, const char *key)
{
  const EmberSaved *saved = ember_profile_get_saved(ember_analysis_get_profile(self->analysis));
  g_autofree char *stamp = NULL;
  g_autoptr(GPtrArray) stored =
      saved && key ? ember_remembered_read_notes(key, &stamp, NULL) : NULL;
  g_auto(EmberViewState) state = {0};

  /* The store has those of this very file already, as the user has edited them since. */
  if (!saved || (stored && g_strcmp0(stamp, ember_document_view_get_stamp(self)) == 0))
    return;
  ember_view_state_init(&state);
  read_saved(saved, EMBER_STATE_NOTES, &state);
  ember_document_view_carry_notes(self, state.notes);
}

void
ember_document_view_take_saved_look(EmberDocumentView *self)
{
  const EmberSaved *saved = ember_document_view_get_saved(self);
  /* Only the window writes this, and with it every switch that is on. */
  gboolean is_complete = has_field(saved, "graph");
  g_auto(EmberViewState) state = {0};

  ember_view_state_init(&state);
  read_saved(saved, EMBER_STATE_LOOK, &state);

  const EmberStyle *style = &state.style;
  const struct {
    gboolean is_saved;
    const char *key;
    GVariant *value;
  } looks[] = {
      {is_complete || style->icicle, "layout",
       g_variant_new_string(style->icicle ? "icicle" : "flame")},
      {is_complete, "classic-graph", g_variant_new_boolean(!style->compact)},
      {has_field(saved, "colors") && style->colors <= EMBER_COLORS_HOT, "colors",
       g_variant_new_string(ember_color_scheme_to_string(style->colors))},
      {has_field(saved, "color-by"), "diff-by-self", g_variant_new_boolean(style->diff_by_self)},
      {is_complete || style->raw_names, "raw-names", g_variant_new_boolean(style->raw_names)},
      {saved->panel != NULL, "show-panel",
       g_variant_new_boolean(g_strcmp0(saved->panel, NO_PANEL) != 0)},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(looks); i++) {
    g_autoptr(GVariant) value = g_variant_ref_sink(looks[i].value);

    if (looks[i].is_saved)
      ember_settings_suggest(looks[i].key, value);
  }
}

void
ember_document_view_show_saved(EmberDocumentView *self)
{
  const EmberSaved *saved = ember_document_view_get_saved(self);
  g_auto(EmberViewState) state = {0};

  ember_view_state_init(&state);
  read_saved(saved, EMBER_FIELD_ALL & ~(EMBER_STATE_LOOK | EMBER_STATE_NOTES), &state);
  /* A viewport would show other frames in another order than that of `export`. */
  if (!has_field(saved, "order") && !has_field(saved, "viewport"))
    state.query->order = ember_settings_get_order();
  ember_document_compare(self->document, NULL);
  if (!ember_query_has_baseline(state.query))
    ember_document_compare_with_saved(self->document);
  ember_analysis_keep_leaf(self->analysis);
  ember_document_view_show_state(self, &state);
}

void
ember_document_view_finish_saved(EmberDocumentView *self)
{
  const EmberSaved *saved = ember_document_view_get_saved(self);

  if (saved && saved->is_search_plain)
    ember_document_view_make_search_plain(self);
  if (saved && saved->panel &&
      g_strv_contains((const char *const[]){"frame", "threads", NULL}, saved->panel))
    ember_document_view_show_panel(self, saved->panel);
}
