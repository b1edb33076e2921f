#include "app/window/ember-launch.h"

#define LONGEST_WAIT_MS 50

static EmberDocument *early_document;

/* This comes before "startup", in which libadwaita reads its styles. */
static void
on_registered(GApplication *application, GParamSpec *spec, EmberSource *source)
{
  if (g_application_get_is_registered(application) && !g_application_get_is_remote(application))
    early_document = ember_document_new(source);
}

static void
free_source(gpointer source, GClosure *closure)
{
  ember_source_unref(source);
}

void
ember_launch_read_early(GApplication *application, EmberSource *source)
{
  g_signal_connect_data(application, "notify::is-registered", G_CALLBACK(on_registered), source,
                        free_source, G_CONNECT_DEFAULT);
}

EmberDocument *
ember_launch_claim_document(EmberSource *source)
{
  g_autoptr(EmberDocument) early = g_steal_pointer(&early_document);

  return early && ember_source_equal(ember_document_get_source(early), source)
             ? g_steal_pointer(&early)
             : ember_document_new(source);
}

static gboolean
present_once(gpointer window)
{
  /* One that has been closed meanwhile has no application. */
  if (!gtk_widget_get_visible(window) && gtk_window_get_application(window))
    gtk_window_present(window);
  return G_SOURCE_REMOVE;
}

/* The tree is built while the window is being shown. */
static void
on_changed(EmberDocument *document, GtkWindow *window)
{
  g_signal_handlers_disconnect_by_func(document, on_changed, window);
  present_once(window);
}

void
ember_launch_present(GtkWindow *window, EmberDocument *document)
{
  if (!document || gtk_widget_get_visible(GTK_WIDGET(window))) {
    gtk_window_present(window);
    return;
  }
  g_signal_connect_object(document, "changed", G_CALLBACK(on_changed), window, G_CONNECT_DEFAULT);
  g_timeout_add_full(G_PRIORITY_DEFAULT, LONGEST_WAIT_MS, present_once, g_object_ref(window),
                     g_object_unref);
}
