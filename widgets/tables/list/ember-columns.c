/* Tells which column of a GtkColumnView is sorted, and offers the same choice in a menu. */
#include "widgets/tables/list/ember-columns.h"

#include <glib/gi18n.h>

#define SORTING_KEY "ember-sorting"
#define MAX_SPARE 8

typedef struct {
  GtkColumnView *view;
  GSimpleActionGroup *actions;
  guint text_columns;
  EmberColumnOrder order;
  guint probed;
  gboolean is_setting;
  void (*changed)(gpointer owner);
  gpointer owner;

  guint wanted; /* a bit for each column that has figures */
  const guint *spare;
  guint n_spare;
  guint n_left_out;
  double needed[MAX_SPARE]; /* the width that would bring each of those back */
  guint fitting_source;
} Sorting;

static Sorting *
get_sorting(gpointer view)
{
  return g_object_get_data(view, SORTING_KEY);
}

static void
free_sorting(gpointer data)
{
  Sorting *sorting = data;
  g_clear_handle_id(&sorting->fitting_source, g_source_remove);
  g_object_unref(sorting->actions);
  g_free(sorting);
}

GtkColumnViewColumn *
ember_columns_get(GtkColumnView *view, guint column)
{
  g_autoptr(GtkColumnViewColumn) item =
      g_list_model_get_item(gtk_column_view_get_columns(view), column);
  return item;
}

EmberColumnOrder
ember_columns_get_order(GtkColumnView *view)
{
  return get_sorting(view)->order;
}

static void
show_columns(Sorting *sorting)
{
  GListModel *columns = gtk_column_view_get_columns(sorting->view);
  guint shown = sorting->wanted;
  for (guint i = 0; i < sorting->n_left_out; i++)
    if (sorting->spare[i] != sorting->order.column)
      shown &= ~(1U << sorting->spare[i]);
  for (guint i = 0; i < g_list_model_get_n_items(columns); i++)
    gtk_column_view_column_set_visible(ember_columns_get(sorting->view, i), (shown >> i) & 1);
}

static void
set_state(Sorting *sorting, const char *name, GVariant *state)
{
  GAction *action = g_action_map_lookup_action(G_ACTION_MAP(sorting->actions), name);
  g_simple_action_set_state(G_SIMPLE_ACTION(action), state);
}

void
ember_columns_set_order(GtkColumnView *view, EmberColumnOrder order)
{
  Sorting *sorting = get_sorting(view);
  sorting->order = order;
  sorting->is_setting = TRUE;
  /* Unsorting first takes the arrow off the column that had it. */
  gtk_column_view_sort_by_column(view, NULL, GTK_SORT_ASCENDING);
  gtk_column_view_sort_by_column(view, ember_columns_get(view, order.column),
                                 order.ascending ? GTK_SORT_ASCENDING : GTK_SORT_DESCENDING);
  sorting->is_setting = FALSE;
  show_columns(sorting);
  set_state(sorting, "column", g_variant_new_uint32(order.column));
  set_state(sorting, "ascending", g_variant_new_boolean(order.ascending));
  sorting->changed(sorting->owner);
}

static void
start_sorting_by(Sorting *sorting, guint column)
{
  ember_columns_set_order(sorting->view,
                          (EmberColumnOrder){column, (sorting->text_columns >> column) & 1});
}

/* GTK 4.8 does not say which column is sorted, so the view's sorter is given the view to compare
 * with something else: the column's own sorter then names itself, and the result is reversed if
 * the order is. */
static int
answer_probe(gconstpointer view, gconstpointer other, gpointer column)
{
  get_sorting((gpointer)view)->probed = GPOINTER_TO_UINT(column);
  return -1;
}

static void
on_header_clicked(GtkSorter *sorter, GtkSorterChange change, GtkColumnView *view)
{
  Sorting *sorting = get_sorting(view);
  GtkOrdering result = gtk_sorter_compare(sorter, view, sorter);
  if (sorting->is_setting || result == GTK_ORDERING_EQUAL)
    return;
  if (sorting->probed == sorting->order.column)
    ember_columns_set_order(view,
                            (EmberColumnOrder){sorting->probed, result == GTK_ORDERING_SMALLER});
  else
    start_sorting_by(sorting, sorting->probed);
}

static void
change_column(GSimpleAction *action, GVariant *state, gpointer data)
{
  start_sorting_by(data, g_variant_get_uint32(state));
}

static void
change_direction(GSimpleAction *action, GVariant *state, gpointer data)
{
  Sorting *sorting = data;
  ember_columns_set_order(sorting->view,
                          (EmberColumnOrder){sorting->order.column, g_variant_get_boolean(state)});
}

static void
create_menu(GtkMenuButton *button, gpointer data)
{
  Sorting *sorting = data;
  g_autoptr(GMenu) columns = g_menu_new();
  for (guint i = 0; i < g_list_model_get_n_items(gtk_column_view_get_columns(sorting->view)); i++) {
    GtkColumnViewColumn *column = ember_columns_get(sorting->view, i);
    g_autofree char *action = g_strdup_printf("sort.column(uint32 %u)", i);
    if ((sorting->wanted >> i) & 1)
      g_menu_append(columns, gtk_column_view_column_get_title(column), action);
  }
  g_autoptr(GMenu) direction = g_menu_new();
  g_menu_append(direction, _("_Ascending"), "sort.ascending");

  g_autoptr(GMenu) menu = g_menu_new();
  g_menu_append_section(menu, _("Sort By"), G_MENU_MODEL(columns));
  g_menu_append_section(menu, NULL, G_MENU_MODEL(direction));
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

/* GTK has no property for this. */
void
ember_columns_align_titles(GtkColumnView *view, guint text_columns)
{
  GtkWidget *header = gtk_widget_get_first_child(GTK_WIDGET(view));
  for (GtkWidget *title = gtk_widget_get_first_child(header); title;
       title = gtk_widget_get_next_sibling(title), text_columns >>= 1)
    if (!(text_columns & 1) && gtk_widget_get_first_child(title))
      gtk_widget_set_halign(gtk_widget_get_first_child(title), GTK_ALIGN_END);
}

void
ember_columns_make_sortable(GtkColumnView *view, GtkMenuButton *button, guint text_columns,
                            void (*changed)(gpointer owner), gpointer owner)
{
  static const GActionEntry entries[] = {
      {"column", NULL, "u", "uint32 0", change_column},
      {"ascending", NULL, NULL, "false", change_direction},
  };
  Sorting *sorting = g_new(Sorting, 1);
  *sorting = (Sorting){.view = view,
                       .actions = g_simple_action_group_new(),
                       .text_columns = text_columns,
                       .changed = changed,
                       .owner = owner,
                       .wanted = G_MAXUINT};
  g_object_set_data_full(G_OBJECT(view), SORTING_KEY, sorting, free_sorting);

  for (guint i = 0; i < g_list_model_get_n_items(gtk_column_view_get_columns(view)); i++) {
    g_autoptr(GtkCustomSorter) sorter =
        gtk_custom_sorter_new(answer_probe, GUINT_TO_POINTER(i), NULL);
    gtk_column_view_column_set_sorter(ember_columns_get(view, i), GTK_SORTER(sorter));
  }
  ember_columns_align_titles(view, text_columns);
  g_signal_connect_object(gtk_column_view_get_sorter(view), "changed",
                          G_CALLBACK(on_header_clicked), view, 0);

  g_action_map_add_action_entries(G_ACTION_MAP(sorting->actions), entries, G_N_ELEMENTS(entries),
                                  sorting);
  gtk_widget_insert_action_group(GTK_WIDGET(button), "sort", G_ACTION_GROUP(sorting->actions));
  gtk_menu_button_set_create_popup_func(button, create_menu, sorting, NULL);
}

void
ember_columns_show(GtkColumnView *view, guint columns, guint fallback)
{
  Sorting *sorting = get_sorting(view);
  if (columns != sorting->wanted)
    sorting->n_left_out = 0;
  sorting->wanted = columns;
  show_columns(sorting);
  if (!((columns >> sorting->order.column) & 1))
    ember_columns_set_order(view, (EmberColumnOrder){fallback, FALSE});
}

/* One column at a time: the layout that follows tells whether that was enough. */
static gboolean
fit_columns(gpointer data)
{
  Sorting *sorting = data;
  GtkAdjustment *scroll = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(sorting->view));
  double room = gtk_adjustment_get_page_size(scroll);
  double needed = gtk_adjustment_get_upper(scroll);
  gboolean overflows = room > 0 && needed > room;

  sorting->fitting_source = 0;
  while (!overflows && sorting->n_left_out > 0 && sorting->needed[sorting->n_left_out - 1] <= room)
    sorting->n_left_out--;
  while (overflows && sorting->n_left_out < sorting->n_spare) {
    guint column = sorting->spare[sorting->n_left_out];
    sorting->needed[sorting->n_left_out++] = needed;
    overflows = !((sorting->wanted >> column) & 1) || column == sorting->order.column;
  }
  show_columns(sorting);
  return G_SOURCE_REMOVE;
}

/* Columns must not come or go in the midst of a layout. */
static void
queue_fitting(GtkColumnView *view)
{
  Sorting *sorting = get_sorting(view);
  if (!sorting->fitting_source)
    sorting->fitting_source = g_idle_add(fit_columns, sorting);
}

void
ember_columns_set_spare(GtkColumnView *view, const guint *columns, guint n_columns)
{
  g_return_if_fail(n_columns <= MAX_SPARE);
  get_sorting(view)->spare = columns;
  get_sorting(view)->n_spare = n_columns;
  g_signal_connect_object(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(view)), "changed",
                          G_CALLBACK(queue_fitting), view, G_CONNECT_SWAPPED);
}
