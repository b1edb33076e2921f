#include "widgets/panels/ember-share-row.h"

#include "model/profile/ember-units.h"
#include "model/tree/ember-verdict.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/time/ember-sparkline.h"

#include <glib/gi18n.h>

/* A row is a grid: name and share above; details, sparkline and the selected frame's share below.
 */
static GtkWidget *
get_part(GtkWidget *row, int column, int line)
{
  return gtk_grid_get_child_at(GTK_GRID(row), column, line);
}

GtkWidget *
ember_share_row_new(void)
{
  GtkGrid *row = g_object_new(GTK_TYPE_GRID, "column-spacing", 6, "row-spacing", 1, NULL);
  gtk_grid_attach(row, ember_cell_new(EMBER_CELL_TEXT, 8), 0, 0, 2, 1);
  gtk_grid_attach(row, ember_cell_new(EMBER_CELL_BAR, 8), 2, 0, 1, 1);
  gtk_grid_attach(row, ember_cell_new(EMBER_CELL_TEXT, 8), 0, 1, 1, 1);
  gtk_grid_attach(row, g_object_new(EMBER_TYPE_SPARKLINE, NULL), 1, 1, 1, 1);
  gtk_grid_attach(row, ember_cell_new(EMBER_CELL_BAR, 8), 2, 1, 1, 1);
  gtk_widget_set_hexpand(get_part(GTK_WIDGET(row), 1, 1), TRUE);
  gtk_widget_add_css_class(get_part(GTK_WIDGET(row), 0, 1), "caption");
  gtk_widget_add_css_class(get_part(GTK_WIDGET(row), 2, 1), "caption");
  return GTK_WIDGET(row);
}

static void
show_selected_share(GtkWidget *cell, const EmberCallTree *tree, const EmberShare *row)
{
  static const EmberColor blue = {53, 132, 228};
  gint64 whole = row->weight;
  if (!row->selected || whole == 0) {
    ember_cell_set(cell, (EmberCellContent){0});
    return;
  }
  gint64 part = *row->selected;
  g_autofree char *share = ember_format_share(part, whole, EMBER_NUMBERS_LOCAL);
  g_autofree char *weight = ember_format_weight(tree->metric, part, EMBER_NUMBERS_LOCAL);
  g_autofree char *tooltip =
      /* Translators: a percentage, and a weight such as "1.2 s". */
      g_strdup_printf(_("The selected frame takes %s of this row: %s"), share, weight);
  ember_cell_set(cell, (EmberCellContent){.text = share,
                                          .tooltip = tooltip,
                                          .bar = ABS((double)part / (double)whole),
                                          .has_color = TRUE,
                                          .color = blue,
                                          .is_dim = part == 0});
}

static void
show_change(GtkWidget *cell, const EmberCallTree *tree, const EmberShare *share)
{
  g_autofree char *change = ember_verdict_dup_difference(tree, share->difference);
  g_autofree char *tooltip = ember_difference_is_noise(share->difference)
                                 ? g_strconcat(change, "\n", _("Within noise"), NULL)
                                 : g_strdup(change);
  ember_cell_set_change(cell, share->difference, share->largest_points, tooltip);
}

void
ember_share_row_fill(GtkWidget *row, const EmberCallTree *tree, const EmberShare *share)
{
  g_autofree char *weight = ember_format_weight(tree->metric, share->weight, EMBER_NUMBERS_LOCAL);
  gboolean has_sparkline = share->series != EMBER_NONE && share->sparklines;

  ember_cell_set(get_part(row, 0, 0), (EmberCellContent){.text = share->name,
                                                         .tooltip = share->tooltip,
                                                         .is_dim = share->weight == 0});
  if (share->difference)
    show_change(get_part(row, 2, 0), tree, share);
  else
    ember_cell_set_weight(get_part(row, 2, 0), tree, share->weight, share->whole, FALSE);
  ember_cell_set(
      get_part(row, 0, 1),
      (EmberCellContent){.text = share->details ? share->details : weight, .is_dim = TRUE});
  /* A row without a sparkline gives its place to the details. */
  GtkWidget *sparkline = gtk_widget_get_prev_sibling(get_part(row, 2, 1));
  ember_sparkline_set(EMBER_SPARKLINE(sparkline), share->sparklines, share->series);
  gtk_widget_set_child_visible(sparkline, has_sparkline);
  GtkLayoutChild *place =
      gtk_layout_manager_get_layout_child(gtk_widget_get_layout_manager(row), get_part(row, 0, 1));
  gtk_grid_layout_child_set_column_span(GTK_GRID_LAYOUT_CHILD(place), has_sparkline ? 1 : 2);
  show_selected_share(get_part(row, 2, 1), tree, share);
}

gint64
ember_difference_get_rank(const EmberDifference *self)
{
  const double step = 1e15;
  double tier = self->verdict == EMBER_SLOWER ? 2 : ABS(self->verdict);
  return (gint64)(tier * step + MIN(ABS(self->points) * 1e9, step - 1));
}

double
ember_differences_find_largest(const EmberDifference *differences, guint count)
{
  double largest = 0;
  for (guint i = 0; i < count; i++)
    if (differences[i].verdict != EMBER_SAME)
      largest = MAX(largest, ABS(differences[i].points));
  return largest;
}
