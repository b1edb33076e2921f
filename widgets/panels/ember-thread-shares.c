/* Weighs the groups of threads, and shows one of them in a row. */
#include "widgets/panels/ember-thread-shares.h"

#include "model/profile/ember-units.h"
#include "widgets/common/ember-wording.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/time/ember-sparkline.h"

#include <glib/gi18n.h>

EmberThreadShares *
ember_thread_shares_new(EmberAnalysis *analysis, const EmberThreadShares *previous)
{
  EmberThreadShares *self = g_rc_box_new0(EmberThreadShares);
  const EmberBranch *selection = ember_analysis_get_selection(analysis);

  self->tree = g_object_ref(ember_analysis_get_tree(analysis));
  if (selection && selection->parent && self->tree->profile->structure != EMBER_STRUCTURE_NONE)
    self->marks = ember_view_tree_mark(ember_analysis_get_view_tree(analysis), selection);
  if (previous && previous->groups->profile == self->tree->profile)
    self->groups = ember_thread_groups_ref(previous->groups);
  self->sparklines = ember_time_data_new(analysis, EMBER_TIME_DATA_THREADS,
                                         previous ? previous->sparklines : NULL);
  return self;
}

static gint64 *
weigh_groups(const EmberThreadShares *self, const guint8 *marks)
{
  g_autofree gint64 *thread_weights = ember_call_tree_weigh_threads(self->tree, marks);
  return ember_thread_groups_weigh(self->groups, thread_weights);
}

void
ember_thread_shares_weigh(gpointer shares, GCancellable *cancellable)
{
  EmberThreadShares *self = shares;
  if (!self->groups)
    self->groups = ember_thread_groups_new(self->tree->profile);
  if (self->sparklines && !self->sparklines->activity)
    ember_time_data_compute(self->sparklines, cancellable);
  self->weights = weigh_groups(self, NULL);
  if (self->marks)
    self->selected = weigh_groups(self, self->marks);

  for (guint32 i = 0; i < self->groups->n_groups; i++)
    if (self->groups->groups[i].thread != EMBER_NONE)
      self->whole += ABS(self->weights[i]);
  /* The threads in a list of frames are only those that were wide enough to be listed. */
  if (self->tree->profile->structure == EMBER_STRUCTURE_NONE)
    self->whole = self->weights[0] = self->tree->weights->whole;
}

EmberThreadShares *
ember_thread_shares_ref(EmberThreadShares *self)
{
  return g_rc_box_acquire(self);
}

static void
clear_shares(gpointer data)
{
  EmberThreadShares *self = data;
  g_object_unref(self->tree);
  g_clear_pointer(&self->groups, ember_thread_groups_unref);
  g_clear_pointer(&self->sparklines, ember_time_data_unref);
  g_free(self->marks);
  g_free(self->weights);
  g_free(self->selected);
}

void
ember_thread_shares_unref(EmberThreadShares *self)
{
  g_rc_box_release_full(self, clear_shares);
}

/* A row is a grid: name and share above; details, sparkline and the selected frame's share below.
 */
static GtkWidget *
get_part(GtkWidget *row, int column, int line)
{
  return gtk_grid_get_child_at(GTK_GRID(row), column, line);
}

GtkWidget *
ember_thread_row_new(void)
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

/* Samples that name no thread have a row too, which the window's title does not count either. */
static guint32
count_real_threads(const EmberThreadGroups *groups, guint32 index)
{
  guint32 count = 0;
  for (guint32 i = index; i < groups->groups[index].end; i++) {
    EmberThreadId thread = groups->groups[i].thread;
    count += thread != EMBER_NONE && ember_thread_is_real(&groups->profile->threads[thread]);
  }
  return count ? count : groups->groups[index].n_threads;
}

static char *
describe_group(const EmberThreadShares *shares, guint32 index, guint32 n_chosen)
{
  const EmberThreadGroup *group = &shares->groups->groups[index];
  if (group->thread != EMBER_NONE || !ember_profile_has_threads(shares->tree->profile))
    return ember_format_weight(shares->tree->metric, shares->weights[index], EMBER_NUMBERS_LOCAL);

  if (n_chosen > 0 && n_chosen < group->n_threads) {
    g_autofree char *count = ember_wording_count(group->n_threads);
    g_autofree char *chosen = ember_wording_count(n_chosen);
    /* Translators: how many of a group's threads are chosen. */
    return g_strdup_printf(_("%s of %s chosen"), chosen, count);
  }
  guint32 n_threads = count_real_threads(shares->groups, index);
  g_autofree char *count = ember_wording_count(n_threads);
  return g_strdup_printf(ngettext("%s thread", "%s threads", n_threads), count);
}

static void
show_selected_share(GtkWidget *cell, const EmberThreadShares *shares, guint32 group)
{
  static const EmberColor blue = {53, 132, 228};
  gint64 whole = shares->weights[group];
  if (!shares->selected || whole == 0) {
    ember_cell_set(cell, (EmberCellContent){0});
    return;
  }
  gint64 part = shares->selected[group];
  g_autofree char *share = ember_format_share(part, whole, EMBER_NUMBERS_LOCAL);
  g_autofree char *weight = ember_format_weight(shares->tree->metric, part, EMBER_NUMBERS_LOCAL);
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

void
ember_thread_row_fill(GtkWidget *row, const EmberThreadShares *shares, guint32 group,
                      guint32 n_chosen)
{
  const EmberThreadGroup *entry = &shares->groups->groups[group];
  const char *name = group == 0 ? _("<All threads>") : entry->name;
  g_autofree char *details = describe_group(shares, group, n_chosen);
  gboolean has_sparkline = entry->thread != EMBER_NONE && shares->sparklines;

  ember_cell_set(get_part(row, 0, 0),
                 (EmberCellContent){.text = name, .is_dim = shares->weights[group] == 0});
  ember_cell_set_weight(get_part(row, 2, 0), shares->tree, shares->weights[group], shares->whole,
                        FALSE);
  ember_cell_set(get_part(row, 0, 1), (EmberCellContent){.text = details, .is_dim = TRUE});
  /* A row without a sparkline gives its place to the details. */
  GtkWidget *sparkline = gtk_widget_get_prev_sibling(get_part(row, 2, 1));
  ember_sparkline_set(EMBER_SPARKLINE(sparkline), shares->sparklines, entry->thread);
  gtk_widget_set_child_visible(sparkline, has_sparkline);
  GtkLayoutChild *place =
      gtk_layout_manager_get_layout_child(gtk_widget_get_layout_manager(row), get_part(row, 0, 1));
  gtk_grid_layout_child_set_column_span(GTK_GRID_LAYOUT_CHILD(place), has_sparkline ? 1 : 2);
  show_selected_share(get_part(row, 2, 1), shares, group);
}
