/* Draws a list's names, numbers and bars. */
#include "widgets/tables/list/ember-cell.h"

#include "model/profile/ember-units.h"
#include "model/tree/ember-verdict.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/common/ember-wording.h"
#include "widgets/render/ember-brief.h"
#include "widgets/render/ember-colors.h"
#include "widgets/render/ember-label.h"

#define SWATCH_SIZE 10
#define SWATCH_ROOM 16
#define BAR_PADDING 4
#define CORNER 3

struct _EmberCell {
  GtkWidget parent_instance;

  EmberCellType type;
  guint chars;
  EmberCellContent content; /* its strings are the three below */
  char *text;
  char *tooltip;
  char *brief;
  gboolean is_cut;
};

G_DEFINE_FINAL_TYPE(EmberCell, ember_cell, GTK_TYPE_WIDGET)

static gboolean
is_number(const EmberCell *self)
{
  return self->type == EMBER_CELL_NUMBER || self->type == EMBER_CELL_BAR;
}

static guint
count_chars(const EmberCell *self)
{
  guint count = 0;
  for (const char *c = self->text; is_number(self) && *c; c = g_utf8_next_char(c))
    count += g_unichar_iswide(g_utf8_get_char(c)) ? 2 : 1;
  /* "≥" and "%" are wider than a digit, and a bar has padding. */
  count += self->type == EMBER_CELL_BAR && g_str_has_prefix(self->text, "≥");
  return MAX(count, self->chars);
}

static void
ember_cell_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                   int *natural, int *minimum_baseline, int *natural_baseline)
{
  EmberCell *self = EMBER_CELL(widget);
  PangoFontMetrics *metrics =
      pango_context_get_metrics(gtk_widget_get_pango_context(widget), NULL, NULL);
  int size = orientation == GTK_ORIENTATION_HORIZONTAL
                 ? (int)count_chars(self) * pango_font_metrics_get_approximate_digit_width(metrics)
                 : pango_font_metrics_get_ascent(metrics) + pango_font_metrics_get_descent(metrics);
  pango_font_metrics_unref(metrics);
  *minimum = *natural = PANGO_PIXELS_CEIL(size);
}

static double
measure_text(EmberText text, gpointer layout)
{
  int width = 0;
  pango_layout_set_text(layout, text.data ? text.data : "", (int)text.length);
  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

static PangoLayout *
create_layout(EmberCell *self, int room)
{
  PangoLayout *layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), self->text);
  pango_layout_set_auto_dir(layout, FALSE);
  if (self->type == EMBER_CELL_NAME) {
    g_autoptr(GString) label = g_string_new(NULL);
    (self->content.is_raw ? ember_label_shorten_raw : ember_label_shorten)(label, self->text, room,
                                                                           measure_text, layout);
    self->is_cut = !g_str_equal(label->str, self->text);
    if (self->brief && !self->content.is_raw &&
        (self->is_cut || g_str_has_suffix(self->brief, self->text)))
      ember_label_shorten(label, self->brief, room, measure_text, layout);
    pango_layout_set_text(layout, label->str, (int)label->len);
  } else if (!is_number(self)) {
    pango_layout_set_width(layout, MAX(room, 1) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, self->type == EMBER_CELL_CODE ? PANGO_ELLIPSIZE_END
                                                                     : PANGO_ELLIPSIZE_MIDDLE);
    self->is_cut = pango_layout_is_ellipsized(layout);
  }
  return layout;
}

static GdkRGBA
to_rgba(EmberColor color, float alpha)
{
  return (GdkRGBA){color.red / 255.0F, color.green / 255.0F, color.blue / 255.0F, alpha};
}

static void
fill_rounded(GtkSnapshot *snapshot, GdkRGBA color, graphene_rect_t area)
{
  GskRoundedRect outline;
  gsk_rounded_rect_init_from_rect(&outline, &area, MIN(CORNER, area.size.width / 2));
  gtk_snapshot_push_rounded_clip(snapshot, &outline);
  gtk_snapshot_append_color(snapshot, &color, &area);
  gtk_snapshot_pop(snapshot);
}

static void
draw_bar(EmberCell *self, GtkSnapshot *snapshot, GdkRGBA ink, float top, float height)
{
  static const EmberColor ember = {240, 120, 40};
  float width = (float)gtk_widget_get_width(GTK_WIDGET(self));

  ink.alpha *= 0.05F;
  fill_rounded(snapshot, ink, GRAPHENE_RECT_INIT(0, top, width, height));
  if (self->content.bar > 0)
    fill_rounded(snapshot, to_rgba(self->content.has_color ? self->content.color : ember, 0.45F),
                 GRAPHENE_RECT_INIT(0, top, MAX(1, width * MIN(self->content.bar, 1)), height));
}

static void
ember_cell_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberCell *self = EMBER_CELL(widget);
  const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());
  gboolean has_swatch = self->content.has_color && self->type != EMBER_CELL_BAR;
  int x = has_swatch ? SWATCH_ROOM : 0;
  int width = 0;
  int height = 0;
  GdkRGBA ink;

  if (!*self->text)
    return;
  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
  g_autoptr(PangoLayout) layout = create_layout(self, gtk_widget_get_width(widget) - x);
  pango_layout_get_pixel_size(layout, &width, &height);
  int y = (gtk_widget_get_height(widget) - height) / 2;
  int swatch_y = (gtk_widget_get_height(widget) - SWATCH_SIZE) / 2;

  if (has_swatch)
    fill_rounded(snapshot, to_rgba(self->content.color, 1),
                 GRAPHENE_RECT_INIT(0, swatch_y, SWATCH_SIZE, SWATCH_SIZE));
  if (self->type == EMBER_CELL_BAR)
    draw_bar(self, snapshot, ink, (float)y, (float)height);
  if (is_number(self))
    x = gtk_widget_get_width(widget) - width - (self->type == EMBER_CELL_BAR ? BAR_PADDING : 0);
  if (self->content.is_hit) {
    EmberColor mark = ember_color_emphasize(style, self->content.color, EMBER_EMPHASIS_HIT);
    fill_rounded(snapshot, to_rgba(mark, 1), GRAPHENE_RECT_INIT(x - 2, y, width + 4, height));
    ink = to_rgba(ember_color_get_ink(mark), 1);
  } else if (self->content.is_dim && !style->high_contrast) {
    ink.alpha *= 0.7F;
  }

  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(snapshot, layout, &ink);
  gtk_snapshot_restore(snapshot);
}

static gboolean
ember_cell_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  EmberCell *self = EMBER_CELL(widget);
  gtk_tooltip_set_text(tooltip, self->tooltip ? self->tooltip : self->text);
  return self->tooltip || self->is_cut;
}

void
ember_cell_set(gpointer cell, EmberCellContent content)
{
  EmberCell *self = EMBER_CELL(cell);
  guint old_chars = count_chars(self);
  g_autofree char *old_text = self->text;

  self->text = ember_wording_bound(content.text ? content.text : "");
  g_free(self->tooltip);
  self->tooltip = content.tooltip ? ember_wording_bound(content.tooltip) : NULL;
  g_free(self->brief);
  self->brief = g_strdup(content.brief);
  self->content = content;
  self->content.brief = self->brief;
  self->content.text = self->text;
  self->content.tooltip = self->tooltip;

  if (!g_str_equal(old_text, self->text))
    gtk_accessible_update_property(cell, GTK_ACCESSIBLE_PROPERTY_LABEL, self->text, -1);
  if (count_chars(self) != old_chars)
    gtk_widget_queue_resize(cell);
  gtk_widget_queue_draw(cell);
}

const char *
ember_cell_get_text(EmberCell *self)
{
  return self->text;
}

gboolean
ember_cell_is_hit(EmberCell *self)
{
  return self->content.is_hit;
}

void
ember_cell_set_weight(gpointer cell, const EmberCallTree *tree, gint64 weight, gint64 whole,
                      gboolean is_lower_bound)
{
  g_autofree char *share = ember_format_share(weight, whole, EMBER_NUMBERS_LOCAL);
  g_autofree char *text = g_strconcat(is_lower_bound ? "≥ " : "", share, NULL);
  g_autofree char *tooltip = ember_wording_qualify(
      ember_format_weight(tree->metric, weight, EMBER_NUMBERS_LOCAL), is_lower_bound);
  ember_cell_set(cell, (EmberCellContent){.text = text,
                                          .tooltip = tooltip,
                                          .bar = whole ? ABS((double)weight / (double)whole) : 0,
                                          .is_dim = weight == 0});
}

void
ember_cell_set_change(gpointer cell, const EmberDifference *difference, double largest_points,
                      const char *tooltip)
{
  const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());
  g_autofree char *text = ember_format_change(difference->points, EMBER_NUMBERS_LOCAL);
  gboolean is_real = difference->verdict != EMBER_SAME;
  ember_cell_set(cell,
                 (EmberCellContent){.text = text,
                                    .tooltip = tooltip,
                                    .bar = is_real ? ABS(difference->points) / largest_points : 0,
                                    .has_color = TRUE,
                                    .color = ember_color_of_change(style, difference->verdict),
                                    .is_dim = !is_real});
}

void
ember_cell_set_brief(gpointer cell, EmberCellContent name, const char *brief)
{
  if (brief && !name.is_raw && !g_str_equal(name.text, brief)) {
    name.tooltip = name.text;
    name.text = brief;
  }
  ember_cell_set(cell, name);
}

void
ember_cell_set_bar(gpointer cell, double bar)
{
  EMBER_CELL(cell)->content.bar = bar;
  gtk_widget_queue_draw(cell);
}

EmberCellContent
ember_cell_describe_function(EmberAnalysis *analysis, const EmberProfile *profile,
                             EmberFunctionId function, EmberKind kind)
{
  const EmberStyle *style = ember_appearance_get_style(ember_appearance_get_default());
  const EmberSearch *search = ember_analysis_get_search(analysis);
  return (EmberCellContent){
      .text = ember_analysis_shows(analysis, profile) ? ember_analysis_get_name(analysis, function)
                                                      : profile->functions[function].name,
      .brief = ember_analysis_shows(analysis, profile)
                   ? ember_function_table_get_telling_name(ember_analysis_get_functions(analysis),
                                                           function)
                   : NULL,
      .is_raw = ember_analysis_get_raw_names(analysis),
      .has_color = TRUE,
      .color =
          ember_analysis_shows(analysis, profile)
              ? ember_color_of_function(style, ember_analysis_get_tree(analysis), function, kind)
              : ember_style_get_theme(style)->muted,
      .is_hit = search && search->tree->profile == profile && search->functions[function],
  };
}

GtkWidget *
ember_cell_new(EmberCellType type, guint chars)
{
  EmberCell *self = g_object_new(EMBER_TYPE_CELL, "has-tooltip", TRUE, NULL);
  self->type = type;
  self->chars = chars;
  if (is_number(self))
    gtk_widget_add_css_class(GTK_WIDGET(self), "numeric");
  else
    gtk_widget_set_hexpand(GTK_WIDGET(self), TRUE);
  if (type == EMBER_CELL_CODE)
    gtk_widget_add_css_class(GTK_WIDGET(self), "monospace");
  return GTK_WIDGET(self);
}

GtkWidget *
ember_cell_pair_new(void)
{
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_box_append(GTK_BOX(row), ember_cell_new(EMBER_CELL_NAME, 8));
  gtk_box_append(GTK_BOX(row), ember_cell_new(EMBER_CELL_BAR, 8));
  return row;
}

static void
ember_cell_finalize(GObject *object)
{
  g_free(EMBER_CELL(object)->text);
  g_free(EMBER_CELL(object)->tooltip);
  g_free(EMBER_CELL(object)->brief);
  G_OBJECT_CLASS(ember_cell_parent_class)->finalize(object);
}

static void
ember_cell_class_init(EmberCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_cell_finalize;
  widget_class->measure = ember_cell_measure;
  widget_class->snapshot = ember_cell_snapshot;
  widget_class->query_tooltip = ember_cell_query_tooltip;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
ember_cell_init(EmberCell *self)
{
  self->text = g_strdup("");
}
