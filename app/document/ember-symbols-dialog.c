#include "app/document/ember-symbols-dialog.h"

#include "app/dialogs/ember-dialogs.h"
#include "model/base/ember-numbers.h"
#include "model/base/ember-text.h"
#include "model/tree/ember-line-figures.h"
#include "widgets/common/ember-file-chooser.h"

#include <glib/gi18n.h>

#define MOST_LISTED 100

G_DECLARE_FINAL_TYPE(EmberSymbolsDialog, ember_symbols_dialog, EMBER, SYMBOLS_DIALOG, AdwWindow)

struct _EmberSymbolsDialog {
  AdwWindow parent_instance;

  GtkLabel *summary;
  GtkListBox *modules;
  GtkWidget *folder_button;
  GtkWidget *server_button;

  EmberDocument *document;
};

G_DEFINE_FINAL_TYPE(EmberSymbolsDialog, ember_symbols_dialog, ADW_TYPE_WINDOW)

typedef struct {
  const EmberMapping *mapping;
  gint64 total;
} Module;

gboolean
ember_profile_lacks_symbols(const EmberProfile *profile)
{
  for (guint i = 0; i < profile->n_mappings; i++)
    if (profile->mappings[i].gap != EMBER_GAP_NONE &&
        profile->mappings[i].gap != EMBER_GAP_NO_LINES)
      return TRUE;
  return FALSE;
}

static int
compare_modules(gconstpointer a, gconstpointer b)
{
  const Module *x = a, *y = b;
  int by_gap = (x->mapping->gap == EMBER_GAP_NO_LINES) - (y->mapping->gap == EMBER_GAP_NO_LINES);

  return by_gap ? by_gap : (x->total < y->total) - (x->total > y->total);
}

/* Those without names first, and then the heaviest. */
static GArray *
list_modules(const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  GArray *modules = g_array_new(FALSE, FALSE, sizeof(Module));
  g_autofree guint32 *places = g_new(guint32, profile->n_frames);

  if (profile->n_mappings == 0)
    return modules;
  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++) {
    guint32 mapping = profile->addresses[profile->frames[frame].address].mapping;

    places[frame] = profile->mappings[mapping].gap != EMBER_GAP_NONE ? mapping : EMBER_NONE;
  }
  g_autofree EmberLineFigures *figures =
      ember_call_tree_weigh_places(tree, places, profile->n_mappings);
  for (guint i = 0; i < profile->n_mappings; i++)
    if (profile->mappings[i].gap != EMBER_GAP_NONE)
      g_array_append_vals(modules, &(Module){&profile->mappings[i], figures[i].total}, 1);
  g_array_sort(modules, compare_modules);
  return modules;
}

static GtkWidget *
new_row(const EmberCallTree *tree, const Module *module)
{
  const EmberMapping *mapping = module->mapping;
  g_autofree char *name = g_markup_escape_text(mapping->path, -1);
  g_autofree char *reason =
      g_markup_printf_escaped("%s%s%s", ember_symbol_gap_describe(mapping->gap),
                              *mapping->build_id ? "\n" : "", mapping->build_id);
  g_autofree char *share =
      ember_format_share(module->total, ember_call_tree_get_whole(tree), EMBER_NUMBERS_LOCAL);
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", name, "subtitle", reason, NULL);

  adw_action_row_add_suffix(row, g_object_new(GTK_TYPE_LABEL, "label", share, "tooltip-text",
                                              _("The share of stacks that pass through it"), NULL));
  return GTK_WIDGET(row);
}

static void
update(EmberSymbolsDialog *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(ember_document_get_analysis(self->document));
  g_autoptr(GArray) modules = list_modules(tree);
  const char *servers = g_getenv("DEBUGINFOD_URLS");
  g_autofree char *shown = ember_text_sanitize(ember_text(servers));
  /* Translators: %s is a list of addresses. */
  g_autofree char *offer = g_strdup_printf(_("Sends the modules’ build ids to %s"), shown);
  gboolean is_loading = ember_document_get_progress(self->document) != NULL;
  gboolean can_reload = ember_document_can_reload(self->document);

  for (GtkWidget *row; (row = gtk_widget_get_first_child(GTK_WIDGET(self->modules)));)
    gtk_list_box_remove(self->modules, row);
  for (guint i = 0; i < MIN(modules->len, MOST_LISTED); i++)
    gtk_list_box_append(self->modules, new_row(tree, &g_array_index(modules, Module, i)));
  gtk_widget_set_visible(GTK_WIDGET(self->modules), modules->len > 0);
  gtk_label_set_text(
      self->summary,
      is_loading      ? _("Looking for symbols…")
      : !modules->len ? _("No module is known to lack symbols.")
      : can_reload    ? _("These modules lack names or lines. Choose a folder that holds their "
                             "binaries or debug files.")
                   : _("These modules lack names or lines. The profile cannot be read again: save "
                       "it to a file first."));
  gtk_widget_set_sensitive(self->folder_button, can_reload);
  gtk_widget_set_sensitive(self->server_button, can_reload && *shown);
  gtk_widget_set_tooltip_text(self->server_button,
                              *shown ? offer : _("DEBUGINFOD_URLS names no server"));
}

static void
on_folder_chosen(GtkWidget *dialog, GFile *const *folders, guint n_folders)
{
  if (g_file_peek_path(folders[0]))
    ember_document_find_symbols(EMBER_SYMBOLS_DIALOG(dialog)->document,
                                g_file_peek_path(folders[0]));
}

static void
choose_folder(EmberSymbolsDialog *self)
{
  ember_choose_folder(GTK_WIDGET(self), _("Choose Symbol Folder"), on_folder_chosen);
}

static void
ask_server(EmberSymbolsDialog *self)
{
  ember_document_find_symbols(self->document, NULL);
}

static void
ember_symbols_dialog_finalize(GObject *object)
{
  g_object_unref(EMBER_SYMBOLS_DIALOG(object)->document);
  G_OBJECT_CLASS(ember_symbols_dialog_parent_class)->finalize(object);
}

static void
ember_symbols_dialog_class_init(EmberSymbolsDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_symbols_dialog_finalize;
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-symbols-dialog.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsDialog, summary);
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsDialog, modules);
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsDialog, folder_button);
  gtk_widget_class_bind_template_child(widget_class, EmberSymbolsDialog, server_button);
  gtk_widget_class_bind_template_callback(widget_class, choose_folder);
  gtk_widget_class_bind_template_callback(widget_class, ask_server);
}

static void
ember_symbols_dialog_init(EmberSymbolsDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void
ember_show_symbols_dialog(GtkWindow *parent, EmberDocument *document)
{
  EmberSymbolsDialog *self =
      g_object_new(ember_symbols_dialog_get_type(), "transient-for", parent, NULL);

  self->document = g_object_ref(document);
  g_signal_connect_object(document, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_document_get_analysis(document), "tree-changed", G_CALLBACK(update),
                          self, G_CONNECT_SWAPPED);
  update(self);
  gtk_window_present(GTK_WINDOW(self));
}
