/* Lists a function's lines, and opens its file. */
#include "widgets/panels/ember-source-list.h"

#include "model/base/ember-text.h"
#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-wording.h"
#include "widgets/panels/ember-source-file.h"
#include "widgets/tables/list/ember-cell.h"
#include "widgets/tables/list/ember-list.h"

#include <glib/gi18n.h>

/* Reference counted. */
typedef struct {
  EmberCallTree *tree;
  EmberFunctionId function;
  gint64 total;
  char *folder;

  GArray *lines; /* of EmberLineFigures */
  EmberSourceFile *file;
  GError *error;
} Listing;

struct _EmberSourceList {
  AdwBin parent_instance;

  GtkLabel *message;
  GtkWidget *open_button;
  GtkListView *list;

  EmberAnalysis *analysis;
  EmberAnalysisBinding *binding;
  EmberRows *rows;
  Listing *shown;
  GtkFileChooserNative *chooser;
};

G_DEFINE_FINAL_TYPE(EmberSourceList, ember_source_list, ADW_TYPE_BIN)

/* The last that was chosen, in any tab: it lasts as long as the program runs. */
static char *chosen_folder;

static void
clear_listing(gpointer data)
{
  Listing *listing = data;
  g_object_unref(listing->tree);
  g_free(listing->folder);
  g_clear_pointer(&listing->lines, g_array_unref);
  g_clear_pointer(&listing->file, ember_source_file_free);
  g_clear_error(&listing->error);
}

static void
release_listing(gpointer listing)
{
  g_rc_box_release_full(listing, clear_listing);
}

static void
read_listing(gpointer job, GCancellable *cancellable)
{
  Listing *listing = job;
  const EmberFunction *function = &listing->tree->profile->functions[listing->function];
  listing->lines = ember_call_tree_weigh_lines(listing->tree, listing->function);
  if (*function->file)
    listing->file =
        ember_source_file_find(function->file, listing->folder, cancellable, &listing->error);
}

static GtkWidget *
create_row(gpointer owner, guint column)
{
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *code = ember_cell_new(EMBER_CELL_CODE, 8);
  gtk_widget_add_css_class(code, "caption");
  gtk_box_append(GTK_BOX(row), ember_cell_new(EMBER_CELL_NUMBER, 4));
  gtk_box_append(GTK_BOX(row), code);
  gtk_box_append(GTK_BOX(row), ember_cell_new(EMBER_CELL_BAR, 8));
  return row;
}

static void
fill_row(gpointer owner, guint column, GtkWidget *row, guint position)
{
  const Listing *listing = EMBER_SOURCE_LIST(owner)->shown;
  if (position >= listing->lines->len)
    return;
  const EmberLineFigures *line = &g_array_index(listing->lines, EmberLineFigures, position);
  g_autofree char *number = g_strdup_printf("%u", line->line);
  const char *code = listing->file ? ember_source_file_get_line(listing->file, line->line) : NULL;

  GtkWidget *first = gtk_widget_get_first_child(row);
  ember_cell_set(
      first, (EmberCellContent){.text = line->line ? number : EMBER_WORDING_NONE, .is_dim = TRUE});
  ember_cell_set(gtk_widget_get_next_sibling(first), (EmberCellContent){.text = code});
  ember_cell_set_weight(gtk_widget_get_last_child(row), listing->tree, line->total, listing->total,
                        FALSE);
}

static void
show_message(EmberSourceList *self, const char *message)
{
  g_autofree char *clean = ember_text_sanitize(ember_text(message));
  gtk_label_set_text(self->message, clean);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->message), clean);
}

static const char *
explain_listing(const Listing *listing)
{
  if (listing->error)
    return listing->error->message;
  if (!listing->file)
    return _("The profile does not name this function’s source file.");
  if (listing->lines->len == 0)
    return _("The profile does not say which lines were running.");
  for (guint i = 0; i < listing->lines->len; i++)
    if (g_array_index(listing->lines, EmberLineFigures, i).line > listing->file->lines->len)
      return _("The file found is shorter than the one that was profiled.");
  return listing->file->path;
}

static void
show_listing(gpointer widget, gpointer job)
{
  EmberSourceList *self = widget;
  g_clear_pointer(&self->shown, release_listing);
  self->shown = g_rc_box_acquire(job);
  show_message(self, explain_listing(self->shown));
  gtk_widget_set_sensitive(self->open_button, self->shown->file != NULL);
  ember_rows_set_count(self->rows, self->shown->lines->len);
  ember_list_refresh(self->list);
}

static void
update(gpointer widget, EmberStale stale)
{
  static const EmberJobType type = {read_listing, show_listing, release_listing};
  EmberSourceList *self = widget;
  EmberFunctionId function = ember_analysis_get_selected_function(self->analysis);
  if (function == EMBER_NONE || !(stale & (EMBER_STALE_SELECTION | EMBER_STALE_OPTIONS)))
    return;

  if (self->shown && self->shown->function != function) {
    ember_analysis_binding_cancel(self->binding);
    ember_rows_set_count(self->rows, 0);
    g_clear_pointer(&self->shown, release_listing);
    show_message(self, "");
  }
  Listing *listing = g_rc_box_new0(Listing);
  listing->tree = g_object_ref(ember_analysis_get_tree(self->analysis));
  listing->function = function;
  listing->total = ember_analysis_get_functions(self->analysis)->figures[function].total;
  listing->folder = g_strdup(chosen_folder);
  ember_analysis_binding_run(self->binding, &type, listing);
}

static void
open_file(EmberSourceList *self)
{
  if (!self->shown || !self->shown->file)
    return;
  g_autoptr(GError) error = NULL;
  g_autoptr(GAppLaunchContext) context = G_APP_LAUNCH_CONTEXT(
      gdk_display_get_app_launch_context(gtk_widget_get_display(GTK_WIDGET(self))));
  if (!ember_source_file_open(self->shown->file, context, &error))
    show_message(self, error->message);
}

void
ember_source_list_set_folder(EmberSourceList *self, const char *folder)
{
  g_free(chosen_folder);
  chosen_folder = g_strdup(folder);
  ember_analysis_binding_invalidate(self->binding, EMBER_STALE_OPTIONS);
}

static void
on_folder_chosen(EmberSourceList *self, int response)
{
  g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);
  g_autoptr(GFile) folder =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser)) : NULL;
  if (folder && g_file_peek_path(folder))
    ember_source_list_set_folder(self, g_file_peek_path(folder));
}

static void
choose_folder(EmberSourceList *self)
{
  if (self->chooser)
    return;
  self->chooser = gtk_file_chooser_native_new(
      _("Choose Source Folder"), GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))),
      GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("_Choose"), NULL);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
  g_signal_connect_object(self->chooser, "response", G_CALLBACK(on_folder_chosen), self,
                          G_CONNECT_SWAPPED);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

GtkWidget *
ember_source_list_new(EmberAnalysis *analysis)
{
  static const EmberListType type = {create_row, fill_row};
  EmberSourceList *self = g_object_new(EMBER_TYPE_SOURCE_LIST, NULL);
  self->analysis = analysis;
  self->binding = ember_analysis_binding_new(self, analysis, update);
  self->rows = ember_list_bind(self->list, &type, NULL, self);
  return GTK_WIDGET(self);
}

static void
ember_source_list_finalize(GObject *object)
{
  EmberSourceList *self = EMBER_SOURCE_LIST(object);
  g_clear_pointer(&self->shown, release_listing);
  g_clear_object(&self->chooser);
  G_OBJECT_CLASS(ember_source_list_parent_class)->finalize(object);
}

static void
ember_source_list_class_init(EmberSourceListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  G_OBJECT_CLASS(klass)->finalize = ember_source_list_finalize;

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-source-list.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberSourceList, message);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceList, open_button);
  gtk_widget_class_bind_template_child(widget_class, EmberSourceList, list);
  gtk_widget_class_bind_template_callback(widget_class, open_file);
  gtk_widget_class_bind_template_callback(widget_class, choose_folder);
}

static void
ember_source_list_init(EmberSourceList *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
