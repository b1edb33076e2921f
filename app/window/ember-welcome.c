#include "app/window/ember-welcome.h"

#include "app/settings/ember-recent.h"
#include "app/sources/ember-source.h"

#define MOST_RECENT 5

struct _EmberWelcome {
  AdwBin parent_instance;

  GtkWidget *heading;
  GtkWidget *recent;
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

static void
on_map(EmberWelcome *self)
{
  g_autoptr(GPtrArray) files = ember_recent_list(MOST_RECENT);
  GtkWidget *row;

  while ((row = gtk_widget_get_first_child(self->recent)))
    gtk_list_box_remove(GTK_LIST_BOX(self->recent), row);
  for (guint i = 0; i < files->len; i++)
    gtk_list_box_append(GTK_LIST_BOX(self->recent), make_row(files->pdata[i]));
  gtk_widget_set_visible(self->heading, files->len > 0);
  gtk_widget_set_visible(self->recent, files->len > 0);
}

static void
ember_welcome_class_init(EmberWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-welcome.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberWelcome, heading);
  gtk_widget_class_bind_template_child(widget_class, EmberWelcome, recent);
  gtk_widget_class_bind_template_callback(widget_class, on_map);
}

static void
ember_welcome_init(EmberWelcome *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
ember_welcome_new(void)
{
  return g_object_new(EMBER_TYPE_WELCOME, NULL);
}
