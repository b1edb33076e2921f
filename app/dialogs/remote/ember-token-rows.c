#include "app/dialogs/remote/ember-token-rows.h"

#include "app/dialogs/ember-dialogs.h"
#include "app/remote/ember-credentials.h"
#include "app/remote/ember-keyring.h"

#include <glib/gi18n.h>

struct _EmberTokenRows {
  GtkBox parent_instance;

  GtkEditable *token;
  GtkCheckButton *keeps;
  GtkCheckButton *allows_cleartext;

  EmberUrl *url;     /* nullable */
  char *used_origin; /* that the token in the entry was applied to; nullable */
};

G_DEFINE_FINAL_TYPE(EmberTokenRows, ember_token_rows, GTK_TYPE_BOX)

static void
update(EmberTokenRows *self)
{
  gboolean has_token = *gtk_editable_get_text(self->token) != '\0';
  g_autofree char *known = self->url ? ember_credentials_dup_token(self->url) : NULL;

  gtk_widget_set_visible(GTK_WIDGET(self->keeps), has_token);
  gtk_widget_set_visible(GTK_WIDGET(self->allows_cleartext),
                         self->url && ember_url_is_exposed(self->url) &&
                             (has_token || known || self->url->secrets->len > 0));
}

void
ember_token_rows_set_address(EmberTokenRows *self, const char *address)
{
  g_autoptr(EmberUrl) before = g_steal_pointer(&self->url);

  self->url = ember_url_new(address, NULL);
  if (!self->url || !before || !g_str_equal(self->url->origin, before->origin)) {
    gtk_check_button_set_active(self->allows_cleartext, FALSE);
    /* One server's token must not go to the next. */
    if (self->used_origin)
      gtk_editable_set_text(self->token, "");
    g_clear_pointer(&self->used_origin, g_free);
  }
  update(self);
}

static void
store(GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
  GStrv origin_and_token = data;
  GError *error = NULL;

  if (ember_keyring_store(origin_and_token[0], origin_and_token[1], NULL, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
on_stored(GObject *none, GAsyncResult *result, gpointer data)
{
  g_autoptr(GtkWidget) window = data;
  g_autoptr(GError) error = NULL;

  if (!g_task_propagate_boolean(G_TASK(result), &error) && gtk_widget_get_visible(window))
    ember_show_problem(window, error->message);
}

void
ember_token_rows_apply(EmberTokenRows *self, GtkWindow *parent)
{
  const char *token = gtk_editable_get_text(self->token);

  if (self->url && gtk_check_button_get_active(self->allows_cleartext))
    ember_credentials_allow_cleartext(self->url->origin);
  if (!self->url || !*token)
    return;
  ember_credentials_set_token(self->url->origin, token);
  g_free(self->used_origin);
  self->used_origin = g_strdup(self->url->origin);
  if (gtk_check_button_get_active(self->keeps)) {
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_stored, g_object_ref(parent));

    g_task_set_task_data(task, g_strdupv((char *[]){self->url->origin, (char *)token, NULL}),
                         (GDestroyNotify)g_strfreev);
    g_task_run_in_thread(task, store);
  }
}

/* GTK 4.8 would tell the password entry of its lost focus after freeing it. */
static void
ember_token_rows_unmap(GtkWidget *widget)
{
  GtkRoot *root = gtk_widget_get_root(widget);
  GtkWidget *focus = gtk_root_get_focus(root);

  if (focus && gtk_widget_is_ancestor(focus, widget))
    gtk_root_set_focus(root, NULL);
  GTK_WIDGET_CLASS(ember_token_rows_parent_class)->unmap(widget);
}

static void
ember_token_rows_finalize(GObject *object)
{
  EmberTokenRows *self = EMBER_TOKEN_ROWS(object);

  g_clear_pointer(&self->url, ember_url_free);
  g_free(self->used_origin);
  G_OBJECT_CLASS(ember_token_rows_parent_class)->finalize(object);
}

static void
ember_token_rows_class_init(EmberTokenRowsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_token_rows_finalize;
  widget_class->unmap = ember_token_rows_unmap;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-token-rows.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberTokenRows, token);
  gtk_widget_class_bind_template_child(widget_class, EmberTokenRows, keeps);
  gtk_widget_class_bind_template_child(widget_class, EmberTokenRows, allows_cleartext);
  gtk_widget_class_bind_template_callback(widget_class, update);
}

static void
ember_token_rows_init(EmberTokenRows *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
