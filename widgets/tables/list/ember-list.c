/* Cells, scrolling and the context menu of list and column views. */
#include "widgets/tables/list/ember-list.h"

#include "widgets/common/ember-frame-menu.h"

#define BINDING_KEY "ember-list-binding"
#define FRAMES_FOR_FOCUS 30

/* Kept on a list, on each of its factories and on each cell. */
typedef struct {
  const EmberListType *type;
  gpointer owner;
  guint column;
  GtkListItem *item; /* for a cell that shows a row */

  /* For a list that is about to scroll. */
  guint wanted_position;
  guint frames_to_wait;
  gboolean owes_focus;

  guint frames_for_focus; /* how much longer a list with no rows yet may take the focus */
} Binding;

static Binding *
get_binding(gpointer object)
{
  return g_object_get_data(object, BINDING_KEY);
}

static void
set_binding(gpointer object, Binding binding)
{
  g_object_set_data_full(object, BINDING_KEY, g_memdup2(&binding, sizeof binding), g_free);
}

static void
fill_cell(GtkWidget *cell)
{
  const Binding *binding = get_binding(cell);
  binding->type->fill(binding->owner, binding->column, cell,
                      gtk_list_item_get_position(binding->item));
}

static void
on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
  const Binding *binding = get_binding(factory);
  GtkWidget *cell = binding->type->create(binding->owner, binding->column);
  set_binding(cell, *binding);
  gtk_list_item_set_child(item, cell);
}

static void
on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
  get_binding(gtk_list_item_get_child(item))->item = item;
  fill_cell(gtk_list_item_get_child(item));
}

static void
on_unbind(GtkListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child(item);
  if (cell)
    get_binding(cell)->item = NULL;
}

static void
set_factory(gpointer target, Binding binding)
{
  g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
  set_binding(factory, binding);
  g_signal_connect(factory, "setup", G_CALLBACK(on_setup), NULL);
  g_signal_connect(factory, "bind", G_CALLBACK(on_bind), NULL);
  g_signal_connect(factory, "unbind", G_CALLBACK(on_unbind), NULL);
  g_object_set(target, "factory", factory, NULL);
}

/* The widget whose children are the rows. */
static GtkWidget *
get_body(GtkWidget *list)
{
  GtkWidget *body = GTK_IS_LIST_VIEW(list) ? list : gtk_widget_get_first_child(list);
  while (!GTK_IS_LIST_VIEW(body))
    body = gtk_widget_get_next_sibling(body);
  return body;
}

/* Our widget in a row, or in a cell of a column view, if it shows anything. */
static GtkWidget *
find_cell(GtkWidget *holder)
{
  while (holder && !get_binding(holder))
    holder = gtk_widget_get_first_child(holder);
  return holder && get_binding(holder)->item ? holder : NULL;
}

static GtkWidget *
find_row(GtkWidget *widget)
{
  while (widget && !GTK_IS_LIST_VIEW(gtk_widget_get_parent(widget)))
    widget = gtk_widget_get_parent(widget);
  return widget;
}

guint
ember_list_get_position(GtkWidget *widget)
{
  GtkWidget *cell = find_cell(find_row(widget));
  return cell ? gtk_list_item_get_position(get_binding(cell)->item) : GTK_INVALID_LIST_POSITION;
}

guint
ember_list_get_focus(gpointer list)
{
  GtkRoot *root = gtk_widget_get_root(list);
  GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
  return ember_list_get_position(focus && gtk_widget_is_ancestor(focus, list) ? focus : NULL);
}

void
ember_list_foreach_cell(gpointer list, guint column, void (*func)(GtkWidget *cell))
{
  for (GtkWidget *row = gtk_widget_get_first_child(get_body(list)); row;
       row = gtk_widget_get_next_sibling(row)) {
    for (GtkWidget *holder = gtk_widget_get_first_child(row); holder;
         holder = gtk_widget_get_next_sibling(holder)) {
      GtkWidget *cell = find_cell(holder);
      if (cell && (column == G_MAXUINT || get_binding(cell)->column == column))
        func(cell);
    }
  }
}

void
ember_list_refresh(gpointer list)
{
  ember_list_foreach_cell(list, G_MAXUINT, fill_cell);
}

/* GTK places a row by the sizes of its last layout, and loses its way if there has been none. */
static gboolean
try_to_scroll(GtkWidget *list, guint position)
{
  GtkWidget *body = get_body(list);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(body));
  GtkSelectionModel *rows = gtk_list_view_get_model(GTK_LIST_VIEW(body));
  if (position >= g_list_model_get_n_items(G_LIST_MODEL(rows)) ||
      gtk_widget_get_height(body) == 0 || gtk_adjustment_get_page_size(scroll) <= 0)
    return FALSE;
  gtk_widget_activate_action(body, "list.scroll-to-item", "u", position);
  return TRUE;
}

static void
go_to_wanted_row(GtkWidget *list)
{
  Binding *binding = get_binding(list);
  if (!try_to_scroll(list, binding->wanted_position) || !binding->owes_focus)
    return;
  binding->owes_focus = FALSE;
  for (GtkWidget *row = gtk_widget_get_first_child(get_body(list)); row;
       row = gtk_widget_get_next_sibling(row))
    if (ember_list_get_position(row) == binding->wanted_position)
      gtk_widget_grab_focus(row);
}

static gboolean
scroll_after_layout(GtkWidget *list, GdkFrameClock *clock, gpointer data)
{
  Binding *binding = get_binding(list);
  g_autoptr(EmberRows) rows = NULL;
  g_object_get(list, "model", &rows, NULL);
  if (ember_rows_is_coming(rows, binding->wanted_position) || --binding->frames_to_wait > 0)
    return G_SOURCE_CONTINUE;
  binding->owes_focus &= ember_list_get_focus(list) != GTK_INVALID_LIST_POSITION;
  go_to_wanted_row(list);
  return G_SOURCE_REMOVE;
}

void
ember_list_scroll_to(gpointer list, guint position)
{
  Binding *binding = get_binding(list);
  if (binding->frames_to_wait == 0)
    gtk_widget_add_tick_callback(list, scroll_after_layout, NULL, NULL);
  /* A tick comes before the layout of its frame. */
  binding->frames_to_wait = 2;
  binding->wanted_position = position;
  binding->owes_focus = ember_list_get_focus(list) != GTK_INVALID_LIST_POSITION;
  /* If it can be helped, the focus does not wait: the next key must start from the new row. */
  if (binding->owes_focus)
    go_to_wanted_row(list);
}

/* The selected row if it is in view, else the first that is. */
static GtkWidget *
find_row_to_focus(GtkWidget *body)
{
  GtkWidget *found = NULL;
  graphene_rect_t bounds;
  for (GtkWidget *row = gtk_widget_get_first_child(body); row;
       row = gtk_widget_get_next_sibling(row))
    if (gtk_widget_get_mapped(row) && gtk_widget_compute_bounds(row, body, &bounds) &&
        bounds.origin.y >= 0 && bounds.origin.y < (float)gtk_widget_get_height(body) &&
        (!found || gtk_widget_get_state_flags(row) & GTK_STATE_FLAG_SELECTED))
      found = row;
  return found;
}

static gboolean
focus_a_row(GtkWidget *list)
{
  if (ember_list_get_focus(list) != GTK_INVALID_LIST_POSITION)
    return TRUE;
  GtkWidget *row = get_binding(list)->frames_to_wait ? NULL : find_row_to_focus(get_body(list));
  return row && gtk_widget_grab_focus(row);
}

static gboolean
focus_once_filled(GtkWidget *owner, GdkFrameClock *clock, gpointer list)
{
  Binding *binding = get_binding(list);
  gboolean is_typing = GTK_IS_TEXT(gtk_root_get_focus(gtk_widget_get_root(owner)));
  if (is_typing || !gtk_widget_get_mapped(owner) || focus_a_row(list))
    binding->frames_for_focus = 1;
  return --binding->frames_for_focus > 0;
}

gboolean
ember_list_grab_focus(gpointer list)
{
  Binding *binding = get_binding(list);
  if (focus_a_row(list))
    return TRUE;
  if (binding->frames_for_focus == 0)
    gtk_widget_add_tick_callback(binding->owner, focus_once_filled, list, NULL);
  binding->frames_for_focus = FRAMES_FOR_FOCUS;
  return gtk_widget_get_focus_child(binding->owner) ||
         gtk_widget_child_focus(gtk_widget_get_first_child(binding->owner), GTK_DIR_TAB_FORWARD);
}

static gboolean
show_menu(GtkWidget *list, GtkWidget *row, double x, double y)
{
  const Binding *binding = get_binding(list);
  guint position = ember_list_get_position(row);
  if (position == GTK_INVALID_LIST_POSITION ||
      !binding->type->prepare_menu(binding->owner, position))
    return FALSE;
  ember_frame_menu_popup(list, x, y);
  return TRUE;
}

static gboolean
show_menu_at(GtkWidget *list, double x, double y)
{
  return show_menu(list, gtk_widget_pick(list, x, y, GTK_PICK_DEFAULT), x, y);
}

static gboolean
on_menu_key(GtkWidget *list, GVariant *arguments, gpointer data)
{
  GtkWidget *row = find_row(gtk_root_get_focus(gtk_widget_get_root(list)));
  graphene_rect_t bounds;
  return row && gtk_widget_compute_bounds(row, list, &bounds) &&
         show_menu(list, row, gtk_widget_get_width(list) / 4.0,
                   bounds.origin.y + bounds.size.height);
}

static void
add_menu(GtkWidget *list)
{
  ember_frame_menu_add_gestures(list, show_menu_at);

  GtkEventController *keys = gtk_shortcut_controller_new();
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string(EMBER_FRAME_MENU_KEYS),
                       gtk_callback_action_new(on_menu_key, NULL, NULL)));
  gtk_widget_add_controller(list, keys);
}

EmberRows *
ember_list_bind(gpointer list, const EmberListType *type, const EmberRowsSelection *selection,
                gpointer owner)
{
  Binding binding = {type, owner};
  set_binding(list, binding);
  if (type->prepare_menu)
    add_menu(list);

  if (GTK_IS_COLUMN_VIEW(list)) {
    GListModel *columns = gtk_column_view_get_columns(list);
    for (; binding.column < g_list_model_get_n_items(columns); binding.column++) {
      g_autoptr(GtkColumnViewColumn) column = g_list_model_get_item(columns, binding.column);
      set_factory(column, binding);
    }
  } else {
    set_factory(list, binding);
  }

  g_autoptr(EmberRows) rows = ember_rows_new(selection, owner);
  g_object_set(list, "model", rows, NULL);
  return rows;
}
