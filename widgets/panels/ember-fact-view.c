#include "widgets/panels/ember-fact-view.h"

static gboolean
tell_cut_text(GtkLabel *label, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
  return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

/* Labels stay from one frame to the next, so that only what differs is laid out again. */
static GtkLabel *
set_cell(GtkGrid *grid, int column, int row, const char *text, const char *style)
{
  GtkWidget *label = gtk_grid_get_child_at(grid, column, row);
  if (!label) {
    label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "valign", GTK_ALIGN_BASELINE, NULL);
    g_signal_connect(label, "query-tooltip", G_CALLBACK(tell_cut_text), NULL);
    gtk_grid_attach(grid, label, column, row, 1, 1);
  }
  gtk_widget_set_visible(label, text != NULL);
  gtk_widget_set_css_classes(label, (const char *[]){"numeric", style, NULL});
  gtk_label_set_text(GTK_LABEL(label), text ? text : "");
  return GTK_LABEL(label);
}

static void
remove_rows_from(GtkGrid *grid, guint first)
{
  while (gtk_grid_get_child_at(grid, 0, (int)first))
    gtk_grid_remove_row(grid, (int)first);
  gtk_widget_set_visible(GTK_WIDGET(grid), first > 0);
}

void
ember_fact_view_show_details(GtkGrid *grid, const GArray *details)
{
  for (guint row = 0; row < details->len; row++) {
    const EmberFact *fact = &g_array_index(details, EmberFact, row);
    set_cell(grid, 0, (int)row, fact->label, "dim-label");
    g_object_set(set_cell(grid, 1, (int)row, fact->total, NULL), "ellipsize", PANGO_ELLIPSIZE_START,
                 "max-width-chars", 16, "selectable", TRUE, "can-focus", FALSE, "hexpand", TRUE,
                 "has-tooltip", TRUE, NULL);
  }
  remove_rows_from(grid, details->len);
}

void
ember_fact_view_show_figures(GtkGrid *grid, const GArray *figures)
{
  for (guint row = 0; row < figures->len; row++) {
    const EmberFact *fact = &g_array_index(figures, EmberFact, row);
    const char *texts[] = {fact->label, fact->total, fact->self};
    for (int column = 0; column < 3; column++) {
      const char *style = fact->is_heading ? "caption-heading" : column ? NULL : "dim-label";
      g_object_set(set_cell(grid, column, (int)row, texts[column], style), "xalign",
                   column ? 1.0 : 0.0, "hexpand", column == 0, "ellipsize",
                   column ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END, "margin-top",
                   fact->is_heading && row ? 8 : 0, NULL);
    }
  }
  remove_rows_from(grid, figures->len);
}

GtkWidget *
ember_paragraph_new(const char *text, const char *style)
{
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                   "max-width-chars", 16, "xalign", 0.0, "attributes", attributes, NULL);
  if (style)
    gtk_widget_add_css_class(label, style);
  ember_paragraph_set(label, text);
  return label;
}

void
ember_paragraph_set(gpointer label, const char *text)
{
  gtk_label_set_text(label, text ? text : "");
  gtk_widget_set_visible(label, text && *text);
}

GtkWidget *
ember_scroller_new(GtkWidget *child)
{
  GtkWidget *viewport =
      g_object_new(GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", child, NULL);
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                      "propagate-natural-height", TRUE, "child", viewport, NULL);
}
