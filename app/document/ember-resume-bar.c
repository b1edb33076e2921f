#include "app/document/ember-resume-bar.h"

#include <glib/gi18n.h>

struct _EmberResumeBar {
  GtkBox parent_instance;

  GtkImage *icon;
  GtkLabel *text;
  GtkWidget *afresh;
};

G_DEFINE_FINAL_TYPE(EmberResumeBar, ember_resume_bar, GTK_TYPE_BOX)

static void
on_dismiss(EmberResumeBar *self)
{
  gtk_widget_activate_action(GTK_WIDGET(self), "document.focus-view", NULL);
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void
ember_resume_bar_class_init(EmberResumeBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-resume-bar.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberResumeBar, icon);
  gtk_widget_class_bind_template_child(widget_class, EmberResumeBar, text);
  gtk_widget_class_bind_template_child(widget_class, EmberResumeBar, afresh);
  gtk_widget_class_bind_template_callback(widget_class, on_dismiss);
}

static void
ember_resume_bar_init(EmberResumeBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
ember_resume_bar_new(void)
{
  return g_object_new(EMBER_TYPE_RESUME_BAR, NULL);
}

void
ember_resume_bar_show(EmberResumeBar *self, const char *parts, const char *remarks)
{
  /* Translators: %s is a list such as "metric, filters, zoom". */
  g_autofree char *resumed = g_strdup_printf(_("Resumed where you left off: %s."), parts);
  g_autofree char *text = g_strstrip(g_strjoin(" ", *parts ? resumed : "", remarks, NULL));

  gtk_label_set_text(self->text, text);
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->text), *remarks ? text : NULL);
  gtk_image_set_from_icon_name(self->icon, *remarks ? "dialog-warning-symbolic"
                                                    : "document-open-recent-symbolic");
  (*remarks ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self), "doubtful");
  gtk_widget_set_visible(self->afresh, *parts != '\0');
  gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}
