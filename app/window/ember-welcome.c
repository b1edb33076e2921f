#include "app/window/ember-welcome.h"

#include "app/settings/ember-recent.h"
#include "app/settings/ember-remembered.h"

#include <glib/gi18n.h>

#define MOST_RECENT 5

struct _EmberWelcome {
  AdwBin parent_instance;

  GtkWidget *open;
  GtkWidget *last_tabs;
  AdwActionRow *reopen;
  GtkWidget *heading;
  GtkWidget *recent;

  GPtrArray *listed; /* of GFile */
};

G_DEFINE_FINAL_TYPE(EmberWelcome, ember_welcome, ADW_TYPE_BIN)

static GtkWidget *
make_row(GFile *file)
{
  g_autoptr(GFile) parent = g_file_get_parent(file);
  g_autofree char *name = ember_file_dup_public_name(file);
  g_autofree char *folder = ember_file_dup_location(parent ? parent : file);
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *subtitle = g_markup_escape_text(folder, -1);
  g_autofree char *uri = g_file_get_uri(file);

  return g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                      "subtitle-lines", 1, "activatable", TRUE, "action-target",
                      g_variant_new_string(uri), "action-name", "win.open-uri", NULL);
}

static gboolean
lists(EmberWelcome *self, const GPtrArray *files)
{
  for (guint i = 0; self->listed && i < MIN(files->len, self->listed->len); i++) {
    g_autofree char *uri = g_file_get_uri(files->pdata[i]);
    g_autofree char *listed = g_file_get_uri(self->listed->pdata[i]);

    if (!g_str_equal(uri, listed))
      return FALSE;
  }
  return self->listed && files->len == self->listed->len;
}

static void
show_recent(EmberWelcome *self)
{
  g_autoptr(GPtrArray) files = ember_recent_list(MOST_RECENT);

  /* Other programs change the desktop's list too, and must not take a row from under a click. */
  if (lists(self, files))
    return;
  for (GtkWidget *row; (row = gtk_widget_get_first_child(self->recent));)
    gtk_list_box_remove(GTK_LIST_BOX(self->recent), row);
  for (guint i = 0; i < files->len; i++)
    gtk_list_box_append(GTK_LIST_BOX(self->recent), make_row(files->pdata[i]));
  gtk_widget_set_visible(self->heading, files->len > 0);
  gtk_widget_set_visible(self->recent, files->len > 0);
  g_clear_pointer(&self->listed, g_ptr_array_unref);
  self->listed = g_steal_pointer(&files);
}

static void
show_last_tabs(EmberWelcome *self)
{
  guint selected, n_missing;
  g_autoptr(GPtrArray) sources = ember_remembered_read_tabs(&selected, &n_missing);
  g_autoptr(GString) names = g_string_new(NULL);
  g_autofree char *title = g_strdup_printf(
      ngettext("Reopen %u Tab from Last Time", "Reopen %u Tabs from Last Time", sources->len),
      sources->len);

  for (guint i = 0; i < sources->len; i++)
    g_string_append_printf(names, "%s%s", i ? C_("list", ", ") : "",
                           ((EmberSource *)sources->pdata[i])->name);
  if (n_missing > 0) {
    g_string_append(names, " · ");
    g_string_append_printf(
        names, ngettext("%u more is no longer there", "%u more are no longer there", n_missing),
        n_missing);
  }

  g_autofree char *subtitle = g_markup_escape_text(names->str, -1);
  g_object_set(self->reopen, "title", title, "subtitle", subtitle, NULL);
  gtk_widget_set_visible(self->last_tabs, sources->len > 0);
}

static void
update(EmberWelcome *self)
{
  if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
    return;
  show_last_tabs(self);
  show_recent(self);
}

static void
on_map(EmberWelcome *self)
{
  ember_remembered_follow_recent();
  update(self);
  /* So that Enter goes on from where the user was. */
  gtk_widget_grab_focus(gtk_widget_get_visible(self->last_tabs) ? GTK_WIDGET(self->reopen)
                                                                : self->open);
}

static void
on_clear(EmberWelcome *self)
{
  gtk_widget_grab_focus(self->open);
  ember_recent_clear();
  ember_remembered_forget_old();
  update(self);
}

static void
ember_welcome_finalize(GObject *object)
{
  g_clear_pointer(&EMBER_WELCOME(object)->listed, g_ptr_array_unref);
  G_OBJECT_CLASS(ember_welcome_parent_class)->finalize(object);
}

static void
ember_welcome_class_init(EmberWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_welcome_finalize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-welcome.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberWelcome, open);
  gtk_widget_class_bind_template_child(widget_class, EmberWelcome, last_tabs);
  gtk_widget_class_bind_template_child(widget_class, EmberWelcome, reopen);
  gtk_widget_class_bind_template_child(widget_class, EmberWelcome, heading);
  gtk_widget_class_bind_template_child(widget_class, EmberWelcome, recent);
  gtk_widget_class_bind_template_callback(widget_class, on_map);
  gtk_widget_class_bind_template_callback(widget_class, on_clear);
}

static void
ember_welcome_init(EmberWelcome *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_object(gtk_recent_manager_get_default(), "changed", G_CALLBACK(update), self,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

GtkWidget *
ember_welcome_new(void)
{
  return g_object_new(EMBER_TYPE_WELCOME, NULL);
}
