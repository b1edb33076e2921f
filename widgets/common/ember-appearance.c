/* Gathers the user's choices and the desktop's settings into one style. */
#include "widgets/common/ember-appearance.h"

#include <adwaita.h>

struct _EmberAppearance {
  GObject parent_instance;

  EmberStyle style;
};

enum {
  PROP_ICICLE = 1,
  PROP_CLASSIC,
  PROP_COLOR_SCHEME,
  PROP_DIFF_BY_SELF,
  PROP_COLOR_BLIND,
  PROP_FONT_SIZE,
  N_PROPERTIES,
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(EmberAppearance, ember_appearance, G_TYPE_OBJECT)

static void
follow_desktop(EmberAppearance *self)
{
  AdwStyleManager *manager = adw_style_manager_get_default();
  g_autofree char *font_name = NULL;
  g_autoptr(PangoFontDescription) font = NULL;

  self->style.dark = adw_style_manager_get_dark(manager);
  self->style.high_contrast = adw_style_manager_get_high_contrast(manager);

  g_object_get(gtk_settings_get_default(), "gtk-font-name", &font_name, NULL);
  font = pango_font_description_from_string(font_name ? font_name : "");
  /* Interned, so that copies of the style outlive a change of font. */
  if (pango_font_description_get_family(font))
    self->style.font_family = g_intern_string(pango_font_description_get_family(font));
  g_signal_emit(self, changed_signal, 0);
}

static void
ember_appearance_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  const EmberStyle *style = &EMBER_APPEARANCE(object)->style;

  switch (id) {
  case PROP_ICICLE:
    g_value_set_boolean(value, style->icicle);
    break;
  case PROP_CLASSIC:
    g_value_set_boolean(value, !style->compact);
    break;
  case PROP_COLOR_SCHEME:
    g_value_set_static_string(value, ember_color_scheme_to_string(style->colors));
    break;
  case PROP_DIFF_BY_SELF:
    g_value_set_boolean(value, style->diff_by_self);
    break;
  case PROP_COLOR_BLIND:
    g_value_set_boolean(value, style->color_blind);
    break;
  case PROP_FONT_SIZE:
    g_value_set_int(value, (int)style->font_size);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
  }
}

static void
ember_appearance_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberStyle *style = &EMBER_APPEARANCE(object)->style;

  switch (id) {
  case PROP_ICICLE:
    style->icicle = g_value_get_boolean(value);
    break;
  case PROP_CLASSIC:
    style->compact = !g_value_get_boolean(value);
    break;
  case PROP_COLOR_SCHEME:
    /* Stored settings may name a scheme that this version lacks. */
    if (!ember_color_scheme_from_string(g_value_get_string(value), &style->colors))
      style->colors = EMBER_COLORS_KIND;
    break;
  case PROP_DIFF_BY_SELF:
    style->diff_by_self = g_value_get_boolean(value);
    break;
  case PROP_COLOR_BLIND:
    style->color_blind = g_value_get_boolean(value);
    break;
  case PROP_FONT_SIZE:
    ember_style_set_font_size(style, g_value_get_int(value));
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, pspec);
  }
  g_signal_emit(object, changed_signal, 0);
}

static void
ember_appearance_class_init(EmberAppearanceClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
  GParamSpec *properties[N_PROPERTIES] = {
      [PROP_ICICLE] = g_param_spec_boolean("icicle", NULL, NULL, FALSE, flags),
      [PROP_CLASSIC] = g_param_spec_boolean("classic", NULL, NULL, TRUE, flags),
      [PROP_COLOR_SCHEME] = g_param_spec_string("color-scheme", NULL, NULL, "kind", flags),
      [PROP_DIFF_BY_SELF] = g_param_spec_boolean("diff-by-self", NULL, NULL, FALSE, flags),
      [PROP_COLOR_BLIND] = g_param_spec_boolean("color-blind", NULL, NULL, FALSE, flags),
      [PROP_FONT_SIZE] = g_param_spec_int("font-size", NULL, NULL, 6, 48, 12, flags),
  };

  object_class->get_property = ember_appearance_get_property;
  object_class->set_property = ember_appearance_set_property;
  for (guint id = 1; id < N_PROPERTIES; id++)
    g_object_class_install_property(object_class, id, properties[id]);
  changed_signal = g_signal_new("changed", EMBER_TYPE_APPEARANCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ember_appearance_init(EmberAppearance *self)
{
  AdwStyleManager *manager = adw_style_manager_get_default();
  GCallback follow = G_CALLBACK(follow_desktop);

  self->style = ember_style_default();
  g_signal_connect_object(manager, "notify::dark", follow, self, G_CONNECT_SWAPPED);
  g_signal_connect_object(manager, "notify::high-contrast", follow, self, G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_settings_get_default(), "notify::gtk-font-name", follow, self,
                          G_CONNECT_SWAPPED);
  follow_desktop(self);
}

EmberAppearance *
ember_appearance_get_default(void)
{
  static EmberAppearance *instance;

  if (!instance)
    instance = g_object_new(EMBER_TYPE_APPEARANCE, NULL);
  return instance;
}

const EmberStyle *
ember_appearance_get_style(EmberAppearance *self)
{
  g_return_val_if_fail(EMBER_IS_APPEARANCE(self), NULL);
  return &self->style;
}
