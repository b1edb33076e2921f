#include "app/document/ember-note-list.h"

#include "app/dialogs/ember-dialogs.h"
#include "model/profile/ember-units.h"

#include <glib/gi18n.h>

struct _EmberNoteList {
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkLabel *count;
  GtkListBox *rows;

  EmberAnalysis *analysis;
};

G_DEFINE_FINAL_TYPE(EmberNoteList, ember_note_list, ADW_TYPE_BIN)

/* The list closes when the notes change, so its rows are always in step with them. */
static const EmberNote *
get_note(EmberNoteList *self, GtkWidget *within_row)
{
  GtkWidget *row = gtk_widget_get_ancestor(within_row, GTK_TYPE_LIST_BOX_ROW);

  return ember_analysis_get_notes(self->analysis)
      ->pdata[gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(row))];
}

static void
edit(EmberNoteList *self, GtkWidget *within_row)
{
  const EmberNote *note = get_note(self, within_row);

  gtk_menu_button_popdown(self->button);
  ember_show_note_dialog(GTK_WIDGET(self), self->analysis, note, (const char *const *)note->path,
                         FALSE);
}

static void
on_activated(EmberNoteList *self, GtkListBoxRow *row)
{
  EmberNodeId node = ember_note_map_get_node(ember_analysis_get_note_map(self->analysis),
                                             gtk_list_box_row_get_index(row));

  if (node == EMBER_NONE) {
    edit(self, GTK_WIDGET(row));
    return;
  }
  gtk_menu_button_popdown(self->button);
  ember_analysis_reveal(self->analysis,
                        ember_view_tree_locate(ember_analysis_get_view_tree(self->analysis), node));
  gtk_widget_activate_action(GTK_WIDGET(self), "document.focus-view", NULL);
}

static GtkWidget *
make_row(EmberNoteList *self, guint index)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  const EmberNote *note = ember_analysis_get_notes(self->analysis)->pdata[index];
  gint64 total = ember_note_map_get_total(ember_analysis_get_note_map(self->analysis), index);
  g_autofree char *name = ember_note_dup_name(note);
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *text = g_markup_escape_text(note->text, -1);
  g_autofree char *share =
      total == EMBER_UNKNOWN
          ? g_strdup(_("Not in this view"))
          : ember_format_share(total, ember_call_tree_get_whole(tree), EMBER_NUMBERS_LOCAL);
  AdwActionRow *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", g_strdelimit(text, "\n", ' '),
                   "title-lines", 1, "subtitle-lines", 3, "activatable", TRUE, NULL);
  GtkWidget *figure = gtk_label_new(share);
  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "icon-name", "document-edit-symbolic", "tooltip-text",
                   _("Edit Note"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class(figure, total == EMBER_UNKNOWN ? "dim-label" : "numeric");
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Edit Note"), -1);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(edit), self);
  adw_action_row_add_suffix(row, figure);
  adw_action_row_add_suffix(row, button);
  return GTK_WIDGET(row);
}

static void
on_shown(EmberNoteList *self)
{
  for (GtkWidget *row; (row = gtk_widget_get_first_child(GTK_WIDGET(self->rows)));)
    gtk_list_box_remove(self->rows, row);
  for (guint i = 0; i < ember_analysis_get_notes(self->analysis)->len; i++)
    gtk_list_box_append(self->rows, make_row(self, i));
}

static void
update(EmberNoteList *self)
{
  guint n_notes = ember_analysis_get_notes(self->analysis)->len;
  g_autofree char *count = g_strdup_printf(ngettext("%u note", "%u notes", n_notes), n_notes);

  gtk_menu_button_popdown(self->button);
  gtk_label_set_text(self->count, count);
  gtk_widget_set_visible(GTK_WIDGET(self), n_notes > 0);
}

static void
ember_note_list_dispose(GObject *object)
{
  g_clear_object(&EMBER_NOTE_LIST(object)->analysis);
  G_OBJECT_CLASS(ember_note_list_parent_class)->dispose(object);
}

static void
ember_note_list_class_init(EmberNoteListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_note_list_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-note-list.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberNoteList, button);
  gtk_widget_class_bind_template_child(widget_class, EmberNoteList, count);
  gtk_widget_class_bind_template_child(widget_class, EmberNoteList, rows);
  gtk_widget_class_bind_template_callback(widget_class, on_shown);
  gtk_widget_class_bind_template_callback(widget_class, on_activated);
}

static void
ember_note_list_init(EmberNoteList *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
ember_note_list_new(EmberAnalysis *analysis)
{
  EmberNoteList *self = g_object_new(EMBER_TYPE_NOTE_LIST, NULL);

  self->analysis = g_object_ref(analysis);
  g_signal_connect_object(analysis, "notes-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(analysis, "tree-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  update(self);
  return GTK_WIDGET(self);
}

void
ember_note_list_popup(EmberNoteList *self)
{
  gtk_menu_button_popup(self->button);
}
