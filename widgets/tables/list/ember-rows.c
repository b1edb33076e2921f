/* A selection model that asks its owner. */
#include "widgets/tables/list/ember-rows.h"

/* A list makes widgets for its first 200 rows, in view or not. Adding those rows a few at a time
 * keeps the main loop turning. */
#define ROWS_WITH_WIDGETS 200
#define ROWS_AT_A_TIME 32
#define FRAME_MILLISECONDS 20

struct _EmberRows {
  GObject parent_instance;

  const EmberRowsSelection *selection;
  gpointer owner;
  guint count;
  guint wanted_count;
  guint growth;
};

static void list_model_init(GListModelInterface *iface);
static void selection_model_init(GtkSelectionModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE(EmberRows, ember_rows, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init)
                                  G_IMPLEMENT_INTERFACE(GTK_TYPE_SELECTION_MODEL,
                                                        selection_model_init))

static GType
get_item_type(GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items(GListModel *model)
{
  return EMBER_ROWS(model)->count;
}

static gpointer
get_item(GListModel *model, guint position)
{
  return position < EMBER_ROWS(model)->count ? g_object_new(G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init(GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static gboolean
is_selected(GtkSelectionModel *model, guint position)
{
  EmberRows *self = EMBER_ROWS(model);
  return self->selection && position < self->count &&
         self->selection->is_selected(self->owner, position);
}

static gboolean
set_selection(GtkSelectionModel *model, GtkBitset *selected, GtkBitset *mask)
{
  EmberRows *self = EMBER_ROWS(model);
  if (!self->selection)
    return FALSE;
  if (self->selection->select_many)
    self->selection->select_many(self->owner, selected, mask);
  else if (gtk_bitset_get_size(selected) == 1)
    self->selection->select(self->owner, gtk_bitset_get_minimum(selected));
  else
    return FALSE;
  return TRUE;
}

static void
selection_model_init(GtkSelectionModelInterface *iface)
{
  iface->is_selected = is_selected;
  iface->set_selection = set_selection;
}

static void
resize(EmberRows *self, guint count)
{
  guint old_count = self->count;
  guint kept = MIN(count, old_count);
  self->count = count;
  if (count != old_count)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, old_count - kept, count - kept);
}

static gboolean
grow(gpointer data)
{
  EmberRows *self = data;
  resize(self, self->count < ROWS_WITH_WIDGETS
                   ? MIN(self->wanted_count, self->count + ROWS_AT_A_TIME)
                   : self->wanted_count);
  if (self->count < self->wanted_count)
    return G_SOURCE_CONTINUE;
  self->growth = 0;
  return G_SOURCE_REMOVE;
}

gboolean
ember_rows_is_coming(EmberRows *self, guint position)
{
  return position >= self->count && position < self->wanted_count;
}

void
ember_rows_set_count(EmberRows *self, guint count)
{
  g_clear_handle_id(&self->growth, g_source_remove);
  self->wanted_count = count;
  if (grow(self))
    self->growth = g_timeout_add(FRAME_MILLISECONDS, grow, self);
  ember_rows_selection_changed(self);
}

void
ember_rows_selection_changed(EmberRows *self)
{
  if (self->count)
    gtk_selection_model_selection_changed(GTK_SELECTION_MODEL(self), 0, self->count);
}

EmberRows *
ember_rows_new(const EmberRowsSelection *selection, gpointer owner)
{
  EmberRows *self = g_object_new(EMBER_TYPE_ROWS, NULL);
  self->selection = selection;
  self->owner = owner;
  return self;
}

static void
ember_rows_finalize(GObject *object)
{
  g_clear_handle_id(&EMBER_ROWS(object)->growth, g_source_remove);
  G_OBJECT_CLASS(ember_rows_parent_class)->finalize(object);
}

static void
ember_rows_class_init(EmberRowsClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_rows_finalize;
}

static void
ember_rows_init(EmberRows *self)
{
}
