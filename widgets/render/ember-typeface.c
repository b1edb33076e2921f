/* Nearly all labels are ASCII and change with every frame of a zoom, so they are set straight from
 * a table of glyphs. Pango shapes the rest, and those layouts are kept. */
#include "widgets/render/ember-typeface.h"

#include <math.h>
#include <pango/pangocairo.h>

#define MAX_SHAPED 4096
#define ELLIPSIS 0x2026
/* The ellipsis takes the place of DEL in the table. */
#define ELLIPSIS_SLOT 0x7f

typedef struct {
  gulong index; /* 0 if the font lacks it */
  double advance;
} Glyph;

struct _EmberTypeface {
  gboolean is_vector;
  PangoContext *context;
  cairo_scaled_font_t *font; /* NULL if no font could be loaded */
  double capital_height;
  Glyph glyphs[0x80];
  GArray *run;          /* of cairo_glyph_t, reused from label to label */
  GHashTable *advances; /* character → Pango units, for those that are not in the table */
  GHashTable *shaped;   /* text → PangoLayout */
};

static PangoContext *
create_context(const char *family, double pixels, gboolean is_vector)
{
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  PangoFontDescription *description = pango_font_description_new();
  cairo_font_options_t *options = cairo_font_options_create();

  pango_font_description_set_family(description, family);
  pango_font_description_set_absolute_size(description, pixels * PANGO_SCALE);
  pango_context_set_font_description(context, description);
  pango_font_description_free(description);

  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options,
                                    is_vector ? CAIRO_HINT_STYLE_NONE : CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics(options,
                                      is_vector ? CAIRO_HINT_METRICS_OFF : CAIRO_HINT_METRICS_ON);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  pango_context_set_round_glyph_positions(context, !is_vector);
  return context;
}

static void
load_glyph(EmberTypeface *self, gunichar character, Glyph *glyph)
{
  char text[8];
  int length = g_unichar_to_utf8(character, text);
  cairo_glyph_t *glyphs = NULL;
  int n_glyphs = 0;
  cairo_text_extents_t extents;

  if (cairo_scaled_font_text_to_glyphs(self->font, 0, 0, text, length, &glyphs, &n_glyphs, NULL,
                                       NULL, NULL) == CAIRO_STATUS_SUCCESS &&
      n_glyphs == 1) {
    cairo_scaled_font_glyph_extents(self->font, glyphs, 1, &extents);
    *glyph = (Glyph){glyphs[0].index, extents.x_advance};
    if (character == 'H')
      self->capital_height = -extents.y_bearing;
  }
  cairo_glyph_free(glyphs);
}

EmberTypeface *
ember_typeface_new(const char *family, double pixels, gboolean is_vector)
{
  EmberTypeface *self = g_new0(EmberTypeface, 1);
  g_autoptr(PangoFont) font = NULL;

  self->is_vector = is_vector;
  self->context = create_context(family, pixels, is_vector);
  self->capital_height = pixels * 0.7;
  self->run = g_array_new(FALSE, FALSE, sizeof(cairo_glyph_t));
  self->advances = g_hash_table_new(NULL, NULL);
  self->shaped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);

  font = pango_context_load_font(self->context, pango_context_get_font_description(self->context));
  if (font)
    self->font =
        cairo_scaled_font_reference(pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(font)));
  for (gunichar slot = ' '; self->font && slot <= ELLIPSIS_SLOT; slot++)
    load_glyph(self, slot == ELLIPSIS_SLOT ? ELLIPSIS : slot, &self->glyphs[slot]);
  return self;
}

void
ember_typeface_free(EmberTypeface *self)
{
  g_hash_table_unref(self->shaped);
  g_hash_table_unref(self->advances);
  g_array_unref(self->run);
  cairo_scaled_font_destroy(self->font);
  g_object_unref(self->context);
  g_free(self);
}

static const Glyph *
find_glyph(const EmberTypeface *self, const char *text)
{
  guchar slot = (guchar)*text;

  if (slot >= ELLIPSIS_SLOT) {
    if (g_utf8_get_char(text) != ELLIPSIS)
      return NULL;
    slot = ELLIPSIS_SLOT;
  }
  return self->glyphs[slot].index ? &self->glyphs[slot] : NULL;
}

static PangoLayout *
create_layout(EmberTypeface *self, const char *text, int length)
{
  PangoLayout *layout = pango_layout_new(self->context);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

  /* As the table sets it, so that widths agree and a PDF can be searched. */
  pango_attr_list_insert(attributes, pango_attr_font_features_new("kern=0,liga=0"));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_auto_dir(layout, FALSE);
  pango_layout_set_text(layout, text, length);
  return layout;
}

static double
measure_character(EmberTypeface *self, const char *text)
{
  gunichar character = g_utf8_get_char(text);
  gpointer known;
  int units = 0;

  if (g_hash_table_lookup_extended(self->advances, GUINT_TO_POINTER(character), NULL, &known))
    return pango_units_to_double(GPOINTER_TO_INT(known));
  if (!g_unichar_iszerowidth(character)) {
    g_autoptr(PangoLayout) layout = create_layout(self, text, g_utf8_skip[(guchar)*text]);

    pango_layout_get_size(layout, &units, NULL);
  }
  g_hash_table_insert(self->advances, GUINT_TO_POINTER(character), GINT_TO_POINTER(units));
  return pango_units_to_double(units);
}

double
ember_typeface_measure(EmberText text, gpointer typeface)
{
  double width = 0;

  for (gsize at = 0; at < text.length;) {
    const Glyph *glyph = find_glyph(typeface, text.data + at);
    guchar lead = (guchar)text.data[at];

    width += glyph ? glyph->advance : measure_character(typeface, text.data + at);
    at += lead < 0x80 ? 1 : (gsize)g_utf8_skip[lead];
  }
  return width;
}

/* FALSE, with nothing drawn, if the table lacks one of the characters. */
static gboolean
draw_from_table(EmberTypeface *self, cairo_t *cr, double x, double baseline, const char *text)
{
  int n_glyphs = 0;

  g_array_set_size(self->run, (guint)strlen(text));
  for (const char *p = text; *p; p = g_utf8_next_char(p)) {
    const Glyph *glyph = find_glyph(self, p);

    if (!glyph)
      return FALSE;
    g_array_index(self->run, cairo_glyph_t, n_glyphs++) =
        (cairo_glyph_t){glyph->index, x, baseline};
    x += glyph->advance;
  }
  if (n_glyphs && cairo_get_scaled_font(cr) != self->font)
    cairo_set_scaled_font(cr, self->font);
  cairo_show_glyphs(cr, (cairo_glyph_t *)self->run->data, n_glyphs);
  return TRUE;
}

static PangoLayout *
get_shaped(EmberTypeface *self, const char *text)
{
  PangoLayout *layout = g_hash_table_lookup(self->shaped, text);

  if (!layout) {
    if (g_hash_table_size(self->shaped) >= MAX_SHAPED)
      g_hash_table_remove_all(self->shaped);
    layout = create_layout(self, text, -1);
    g_hash_table_insert(self->shaped, g_strdup(text), layout);
  }
  return layout;
}

void
ember_typeface_draw(EmberTypeface *self, cairo_t *cr, double x, double top, double height,
                    const char *text)
{
  double baseline = top + (height + self->capital_height) / 2;

  if (!self->is_vector) {
    x = round(x);
    baseline = ceil(baseline - 0.5);
    if (draw_from_table(self, cr, x, baseline, text))
      return;
  }
  cairo_move_to(cr, x, baseline);
  pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(get_shaped(self, text), 0));
  cairo_new_path(cr);
}
