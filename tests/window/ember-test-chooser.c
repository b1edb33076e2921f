/* Answers the application's file choosers. GTK's own chooser leaks, partly on GIO's threads, where
 * no frame has a name to suppress. So where leaks are looked for, the linker puts a stand-in in its
 * place. */
#include "tests/window/ember-test-desk.h"
#include "widgets/common/ember-file-chooser.h"

#ifdef EMBER_TEST_FINDS_LEAKS

__typeof__(ember_choose_profiles) __wrap_ember_choose_profiles;
__typeof__(ember_choose_folder) __wrap_ember_choose_folder;
__typeof__(ember_choose_target) __wrap_ember_choose_target;

const gboolean desk_has_file_chooser = FALSE;

static GtkWidget *last_asker;
static EmberFilesChosen answer;

void
__wrap_ember_choose_profiles(GtkWidget *asker, const char *title, EmberFilesChosen chosen)
{
  last_asker = asker;
  answer = chosen;
}

void
__wrap_ember_choose_folder(GtkWidget *asker, const char *title, EmberFilesChosen chosen)
{
  __wrap_ember_choose_profiles(asker, title, chosen);
}

void
__wrap_ember_choose_target(GtkWidget *asker, const char *title, GFile *folder, const char *name,
                           EmberFilesChosen chosen)
{
  __wrap_ember_choose_profiles(asker, title, chosen);
}

void
desk_choose_file(const char *name)
{
  g_autoptr(GFile) file = g_file_new_for_commandline_arg(name);

  WAIT_UNTIL(last_asker);
  answer(g_steal_pointer(&last_asker), &file, 1);
}

#else

const gboolean desk_has_file_chooser = TRUE;

G_GNUC_BEGIN_IGNORE_DEPRECATIONS

static gboolean
has_chosen(GtkFileChooser *chooser, GFile *file)
{
  g_autoptr(GFile) chosen = gtk_file_chooser_get_file(chooser);

  return chosen && g_file_equal(chosen, file);
}

void
desk_choose_file(const char *name)
{
  g_autoptr(GFile) file = g_file_new_for_commandline_arg(name);

  WAIT_UNTIL(GTK_IS_FILE_CHOOSER(desk_front()));
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(desk_front());
  GtkFileChooserAction action = gtk_file_chooser_get_action(chooser);

  if (action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER) {
    gtk_file_chooser_set_current_folder(chooser, file, NULL);
    WAIT_UNTIL(has_chosen(chooser, file));
    gtk_dialog_response(GTK_DIALOG(chooser), GTK_RESPONSE_ACCEPT);
  } else {
    /* Typing would race with the entry's completion. */
    desk_press(action == GTK_FILE_CHOOSER_ACTION_OPEN ? "ctrl+l" : "End");
    gtk_editable_set_text(GTK_EDITABLE(gtk_window_get_focus(desk_front())), g_file_peek_path(file));
    WAIT_UNTIL(has_chosen(chooser, file) &&
               gtk_widget_is_sensitive(gtk_window_get_default_widget(desk_front())));
    desk_press("Return");
  }
  WAIT_UNTIL(desk_front() != (GtkWindow *)chooser);
}

G_GNUC_END_IGNORE_DEPRECATIONS

#endif

void
desk_replace_file(void)
{
  if (desk_has_file_chooser)
    desk_click("Replace");
}
