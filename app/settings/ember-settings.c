#include "app/settings/ember-settings.h"

#include "ember-config.h"
#include "widgets/common/ember-appearance.h"

#include <adwaita.h>
#include <glib/gstdio.h>

/* The schema is built in, so that the program runs from any prefix and never meets one of another
 * version. GSettings reads schemas only from a folder, but keeps them mapped once it has. */
static GSettingsSchemaSource *
load_built_in_schema(void)
{
  g_autoptr(GBytes) bytes =
      g_resources_lookup_data("/org/emberscope/Emberscope/gschemas.compiled", 0, NULL);
  g_autofree char *folder = g_dir_make_tmp("emberscope-XXXXXX", NULL);
  g_autofree char *path = NULL;
  GSettingsSchemaSource *source = NULL;

  if (!folder)
    return NULL;
  path = g_build_filename(folder, "gschemas.compiled", NULL);
  if (g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                               G_FILE_SET_CONTENTS_NONE, 0600, NULL))
    source = g_settings_schema_source_new_from_directory(folder, NULL, TRUE, NULL);
  g_unlink(path);
  g_rmdir(folder);
  return source;
}

GSettings *
ember_settings_get(void)
{
  static GSettings *settings;

  if (!settings) {
    g_autoptr(GSettingsSchemaSource) source = load_built_in_schema();
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, EMBER_APP_ID, FALSE) : NULL;

    settings = schema ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(EMBER_APP_ID);
  }
  return settings;
}

EmberOrder
ember_settings_get_order(void)
{
  g_autofree char *order = g_settings_get_string(ember_settings_get(), "order");

  return g_str_equal(order, "heaviest") ? EMBER_ORDER_HEAVIEST : EMBER_ORDER_NAME;
}

static void
store(GSettings *delayed, const char *key, GSettings *stored)
{
  g_autoptr(GVariant) value = g_settings_get_value(delayed, key);
  g_autoptr(GVariant) old = g_settings_get_value(stored, key);

  if (!g_variant_equal(value, old))
    g_settings_set_value(stored, key, value);
}

/* From the first override on, changes are held back, and a twin stores all but the overrides. */
static void
set_without_storing(const char *key, GVariant *value)
{
  static gulong handler;
  GSettings *settings = ember_settings_get();

  if (!handler) {
    g_autoptr(GSettingsSchema) schema = NULL;

    g_object_get(settings, "settings-schema", &schema, NULL);
    g_settings_delay(settings);
    handler = g_signal_connect(settings, "changed", G_CALLBACK(store),
                               g_settings_new_full(schema, NULL, NULL));
  }
  g_signal_handler_block(settings, handler);
  g_settings_set_value(settings, key, value);
  g_signal_handler_unblock(settings, handler);
}

void
ember_settings_override(const char *key, GVariant *value)
{
  g_object_set_data(G_OBJECT(ember_settings_get()), key, GINT_TO_POINTER(TRUE));
  set_without_storing(key, value);
}

void
ember_settings_suggest(const char *key, GVariant *value)
{
  g_autoptr(GVariant) current = g_settings_get_value(ember_settings_get(), key);

  if (!g_object_get_data(G_OBJECT(ember_settings_get()), key) && !g_variant_equal(current, value))
    set_without_storing(key, value);
}

static gboolean
read_layout(GValue *icicle, GVariant *layout, gpointer data)
{
  g_value_set_boolean(icicle, g_str_equal(g_variant_get_string(layout, NULL), "icicle"));
  return TRUE;
}

static gboolean
read_theme(GValue *scheme, GVariant *theme, gpointer data)
{
  const char *name = g_variant_get_string(theme, NULL);

  g_value_set_enum(scheme, g_str_equal(name, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                           : g_str_equal(name, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                        : ADW_COLOR_SCHEME_DEFAULT);
  return TRUE;
}

void
ember_settings_apply(void)
{
  GSettings *settings = ember_settings_get();
  EmberAppearance *appearance = ember_appearance_get_default();

  g_settings_bind_with_mapping(settings, "theme", adw_style_manager_get_default(), "color-scheme",
                               G_SETTINGS_BIND_GET, read_theme, NULL, NULL, NULL);
  g_settings_bind_with_mapping(settings, "layout", appearance, "icicle", G_SETTINGS_BIND_GET,
                               read_layout, NULL, NULL, NULL);
  g_settings_bind(settings, "classic-graph", appearance, "classic", G_SETTINGS_BIND_GET);
  g_settings_bind(settings, "colors", appearance, "color-scheme", G_SETTINGS_BIND_GET);
  g_settings_bind(settings, "color-blind", appearance, "color-blind", G_SETTINGS_BIND_GET);
  g_settings_bind(settings, "diff-by-self", appearance, "diff-by-self", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind(settings, "font-size", appearance, "font-size", G_SETTINGS_BIND_GET);
}

static gboolean
read_choice(GValue *position, GVariant *value, gpointer data)
{
  GStrv choices = data;

  for (guint i = 0; choices[i]; i++)
    if (g_str_equal(choices[i], g_variant_get_string(value, NULL)))
      g_value_set_uint(position, i);
  return TRUE;
}

static GVariant *
write_choice(const GValue *position, const GVariantType *type, gpointer data)
{
  GStrv choices = data;
  guint index = g_value_get_uint(position);

  return index < g_strv_length(choices) ? g_variant_new_string(choices[index]) : NULL;
}

void
ember_settings_bind_choice(const char *key, gpointer object, const char *property)
{
  g_autoptr(GSettingsSchema) schema = NULL;
  g_autoptr(GSettingsSchemaKey) description = NULL;
  g_autoptr(GVariant) range = NULL;
  g_autoptr(GVariant) choices = NULL;

  g_object_get(ember_settings_get(), "settings-schema", &schema, NULL);
  description = g_settings_schema_get_key(schema, key);
  range = g_settings_schema_key_get_range(description);
  g_variant_get(range, "(&sv)", NULL, &choices);
  g_settings_bind_with_mapping(ember_settings_get(), key, object, property, G_SETTINGS_BIND_DEFAULT,
                               read_choice, write_choice, g_variant_dup_strv(choices, NULL),
                               (GDestroyNotify)g_strfreev);
}
