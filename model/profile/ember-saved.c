#include "model/profile/ember-saved.h"

#include <glib/gi18n.h>

#define SAVED_KEY "ember-saved"

gboolean
ember_saved_has_ending(const char *name)
{
  g_autofree char *lower = g_ascii_strdown(name, -1);

  return g_str_has_suffix(lower, EMBER_SAVED_ENDING);
}

static void
free_source(gpointer data)
{
  EmberSavedSource *source = data;

  g_free(source->name);
  g_free(source->base_name);
  g_free(source->text);
  g_free(source);
}

EmberSaved *
ember_saved_new(void)
{
  EmberSaved *self = g_new0(EmberSaved, 1);

  self->view = g_new0(char *, 1);
  self->sources = g_ptr_array_new_with_free_func(free_source);
  return self;
}

void
ember_saved_free(EmberSaved *self)
{
  g_free(self->name);
  g_strfreev(self->view);
  g_free(self->panel);
  g_clear_object(&self->baseline);
  g_free(self->baseline_name);
  g_free(self->paired_metrics[EMBER_BEFORE]);
  g_free(self->paired_metrics[EMBER_AFTER]);
  g_ptr_array_unref(self->sources);
  g_free(self);
}

EmberSavedSource *
ember_saved_add_source(EmberSaved *self)
{
  EmberSavedSource *source = g_new0(EmberSavedSource, 1);

  g_ptr_array_add(self->sources, source);
  return source;
}

char *
ember_saved_source_dup_path(const EmberSavedSource *source)
{
  const char *base = source->name;

  for (const char *at = base; *at; at++)
    base = *at == '/' || *at == '\\' ? at + 1 : base;
  return g_strdup_printf("%.*s%s", (int)(base - source->name), source->name, source->base_name);
}

char *
ember_saved_list_source_paths(const EmberSaved *self, guint *count)
{
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GString *list = g_string_new(NULL);

  for (guint i = 0; i < self->sources->len; i++) {
    char *path = ember_saved_source_dup_path(self->sources->pdata[i]);

    if (g_hash_table_add(seen, path))
      g_string_append_printf(list, "%s%s", i ? "\n" : "", path);
  }
  *count = g_hash_table_size(seen);
  return g_string_free(list, FALSE);
}

void
ember_profile_set_saved(EmberProfile *profile, EmberSaved *saved)
{
  g_object_set_data_full(G_OBJECT(profile), SAVED_KEY, saved, (GDestroyNotify)ember_saved_free);
}

const EmberSaved *
ember_profile_get_saved(const EmberProfile *profile)
{
  return g_object_get_data(G_OBJECT(profile), SAVED_KEY);
}

const char *
ember_profile_get_paired_metric(const EmberProfile *profile, const EmberProfile *baseline,
                                const char *metric)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);

  return saved && saved->baseline == baseline &&
                 g_strcmp0(saved->paired_metrics[EMBER_AFTER], metric) == 0
             ? saved->paired_metrics[EMBER_BEFORE]
             : NULL;
}

char *
ember_profile_dup_unused_remark(const EmberProfile *profile, const char *name)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);

  if (!saved || !(*saved->view || saved->baseline || saved->sources->len))
    return NULL;
  return g_strdup_printf(
      _("All the samples of “%s” count here. Its saved view, and any baseline, "
        "notes or source text in it, apply only when it is opened by itself, as it is."),
      name          ? name
      : saved->name ? saved->name
                    : EMBER_SAVED_ENDING);
}
