/* The actions on a tab's notes, and keeping those in the store. */
#include "app/dialogs/ember-dialogs.h"
#include "app/document/ember-document-view-private.h"
#include "app/document/ember-note-list.h"
#include "app/settings/ember-remembered.h"

#include <glib/gi18n.h>

struct _EmberNoteKeeping {
  char *key;          /* NULL while there is nowhere to keep them */
  GPtrArray *kept;    /* the notes as the store last had them */
  GPtrArray *settled; /* as the tab had them then: any difference is the user's doing */
  GPtrArray *carried; /* those in the .ember file that is open */
  GPtrArray *saved;   /* those in the last one that was saved from the tab */
  gboolean has_failed;
  GtkWidget *list; /* made when there is a first note */
};

/* Keeping */

static void
replace(GPtrArray **notes, const GPtrArray *others)
{
  g_ptr_array_unref(*notes);
  *notes = ember_notes_copy(others);
}

static void
store(EmberDocumentView *self)
{
  EmberNoteKeeping *keeping = self->notes;
  const GPtrArray *notes = ember_analysis_get_notes(self->analysis);
  g_autoptr(GError) error = NULL;

  if (!keeping->key || ember_notes_equal(notes, keeping->settled))
    return;

  g_autoptr(GPtrArray) stored = ember_remembered_change_notes(
      keeping->key, ember_document_view_get_stamp(self), keeping->kept, notes, &error);
  if (stored) {
    replace(&keeping->kept, stored);
    replace(&keeping->settled, stored);
    ember_analysis_set_notes(self->analysis, stored);
  } else if (!keeping->has_failed) {
    /* Translators: %s is a sentence that gives the cause. */
    g_autofree char *message = g_strdup_printf(_("The notes cannot be kept. %s"), error->message);

    ember_show_problem(GTK_WIDGET(self), message);
  }
  keeping->has_failed = stored == NULL;
}

static void
find_stored(EmberDocumentView *self, const char *key)
{
  EmberNoteKeeping *keeping = self->notes;
  g_autoptr(GError) error = NULL;

  if (!key || g_strcmp0(key, keeping->key) == 0)
    return;

  g_autoptr(GPtrArray) stored = ember_remembered_read_notes(key, NULL, &error);
  g_autoptr(GPtrArray) notes = stored ? ember_notes_copy(stored) : ember_notes_new();
  g_autoptr(GPtrArray) none = ember_notes_new();

  /* Those that are kept under another key stay behind. */
  if (keeping->has_failed)
    ember_notes_merge(notes, ember_analysis_get_notes(self->analysis));
  g_free(keeping->key);
  keeping->key = g_strdup(key);
  replace(&keeping->kept, stored ? stored : none);
  replace(&keeping->settled, keeping->kept);
  ember_analysis_set_notes(self->analysis, notes);
  store(self);
  if (error) {
    /* Translators: %s is a sentence that gives the cause. */
    g_autofree char *message = g_strdup_printf(_("The notes cannot be read. %s"), error->message);

    ember_show_problem(GTK_WIDGET(self), message);
  }
}

void
ember_document_view_find_notes(EmberDocumentView *self, const char *key)
{
  g_autoptr(GPtrArray) given = key && !self->notes->key
                                   ? ember_notes_copy(ember_analysis_get_notes(self->analysis))
                                   : ember_notes_new();

  find_stored(self, key);
  ember_document_view_take_saved_notes(self, key);
  /* Last, as whatever is stored counts as the user's edition of the file's own notes. */
  if (given->len > 0)
    ember_analysis_add_notes(self->analysis, given);
}

/* Merely opening a file stores nothing, or its notes would pass to the next file of that name. */
void
ember_document_view_carry_notes(EmberDocumentView *self, const GPtrArray *carried)
{
  EmberNoteKeeping *keeping = self->notes;
  g_autoptr(GPtrArray) notes = ember_notes_copy(ember_analysis_get_notes(self->analysis));
  gboolean is_settled = ember_notes_equal(notes, keeping->settled);

  if (is_settled && keeping->kept->len == 0)
    ember_notes_rebase(notes, keeping->carried, carried);
  else
    ember_notes_merge(notes, carried);
  replace(&keeping->carried, carried);
  if (is_settled)
    replace(&keeping->settled, notes);
  ember_analysis_set_notes(self->analysis, notes);
}

void
ember_document_view_mark_notes_saved(EmberDocumentView *self)
{
  replace(&self->notes->saved, ember_analysis_get_notes(self->analysis));
}

static gboolean
holds(const GPtrArray *notes, const EmberNote *note)
{
  const EmberNote *other = ember_notes_find(notes, (const char *const *)note->path);

  return other && g_str_equal(other->text, note->text);
}

guint
ember_document_view_count_unkept_notes(EmberDocumentView *self)
{
  const GPtrArray *notes = ember_analysis_get_notes(self->analysis);
  guint count = 0;

  for (guint i = 0; i < notes->len; i++)
    count += !holds(self->notes->settled, notes->pdata[i]) &&
             !holds(self->notes->saved, notes->pdata[i]);
  return count;
}

/* Actions */

/* The most particular of those on the selected frame, or NULL. */
static const EmberNote *
find_selected_note(EmberDocumentView *self)
{
  EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  g_autoptr(GPtrArray) notes = ember_analysis_find_notes(self->analysis, selection);

  if (!notes)
    return NULL;

  g_auto(GStrv) path =
      ember_note_path_of_branch(ember_analysis_get_view_tree(self->analysis), selection);
  const EmberNote *own = ember_notes_find(notes, (const char *const *)path);
  return own ? own : notes->pdata[0];
}

static void
write_note(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;
  const EmberNote *note = find_selected_note(self);
  g_auto(GStrv) path = ember_note_path_of_branch(ember_analysis_get_view_tree(self->analysis),
                                                 ember_analysis_get_selection(self->analysis));
  /* These two show functions, of which the selected frame is merely the heaviest. */
  gboolean shows_functions = g_strv_contains((const char *const[]){"functions", "source", NULL},
                                             gtk_stack_get_visible_child_name(self->views));

  ember_show_note_dialog(data, self->analysis, note, (const char *const *)path, shows_functions);
}

static void
delete_note(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  EmberDocumentView *self = data;

  ember_delete_note(data, self->analysis, find_selected_note(self));
}

static void
list_notes(GSimpleAction *action, GVariant *parameter, gpointer data)
{
  ember_note_list_popup(EMBER_NOTE_LIST(((EmberDocumentView *)data)->notes->list));
}

static void
update_actions(EmberDocumentView *self)
{
  const EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  gboolean is_frame = selection && selection->parent;
  gboolean has_note = is_frame && find_selected_note(self);

  ember_document_view_enable_action(self, "note", is_frame);
  ember_document_view_enable_action(self, "add-note", is_frame && !has_note);
  ember_document_view_enable_action(self, "edit-note", has_note);
  ember_document_view_enable_action(self, "delete-note", has_note);
  ember_document_view_enable_action(self, "list-notes",
                                    ember_analysis_get_tree(self->analysis) &&
                                        ember_analysis_get_notes(self->analysis)->len > 0);
}

static void
on_notes_changed(EmberDocumentView *self)
{
  if (!self->notes->list) {
    self->notes->list = ember_note_list_new(self->analysis);
    gtk_box_append(GTK_BOX(self->status_line), self->notes->list);
  }
  update_actions(self);
  store(self);
}

void
ember_document_view_add_notes(EmberDocumentView *self)
{
  /* A menu has no label that changes, so it shows one of two items for "note". */
  static const GActionEntry entries[] = {
      {"note", write_note},         {"add-note", write_note},   {"edit-note", write_note},
      {"delete-note", delete_note}, {"list-notes", list_notes},
  };

  self->notes = g_new0(EmberNoteKeeping, 1);
  self->notes->kept = ember_notes_new();
  self->notes->settled = ember_notes_new();
  self->notes->carried = ember_notes_new();
  self->notes->saved = ember_notes_new();
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  ember_document_view_follow(self, "tree-changed", update_actions);
  ember_document_view_follow(self, "selection-changed", update_actions);
  ember_document_view_follow(self, "notes-changed", on_notes_changed);
  update_actions(self);
}

void
ember_document_view_end_notes(EmberDocumentView *self)
{
  g_free(self->notes->key);
  g_ptr_array_unref(self->notes->kept);
  g_ptr_array_unref(self->notes->settled);
  g_ptr_array_unref(self->notes->carried);
  g_ptr_array_unref(self->notes->saved);
  g_clear_pointer(&self->notes, g_free);
}
