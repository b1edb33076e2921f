#include "app/document/ember-notice.h"

#include "app/dialogs/ember-problem.h"
#include "app/document/ember-symbols-dialog.h"
#include "widgets/common/ember-wording.h"

#include <glib/gi18n.h>

struct _EmberNotice {
  GtkBox parent_instance;

  GtkLabel *text;
  GtkWidget *reversed;
  GtkWidget *symbols;
  GtkWidget *show_unfinished;

  EmberDocument *document;
  gboolean is_dismissed;
};

G_DEFINE_FINAL_TYPE(EmberNotice, ember_notice, GTK_TYPE_BOX)

static char *
dup_text(const EmberProfile *profile, const GError *error)
{
  g_autoptr(GString) text = g_string_new(NULL);

  if (error) {
    g_autofree char *cause = ember_problem_split(error->message, NULL);

    /* Translators: %s is a sentence that gives the cause. */
    g_string_printf(text, _("This is the profile as it was last read. %s"), cause);
  } else if (profile->structure == EMBER_STRUCTURE_ESTIMATED || profile->notes->len == 0) {
    /* The notes of a list of frames say as much. */
    const char *structure = ember_wording_structure(profile);

    g_string_append(text, structure ? structure : "");
  }
  for (guint i = 0; !error && i < profile->notes->len; i++)
    g_string_append(g_string_append(text, text->len ? " " : ""), profile->notes->pdata[i]);
  if (text->len == 0 && profile->may_be_reversed)
    g_string_append(text, _("The file does not record which way its stacks run."));
  return g_utf8_make_valid(text->str, -1);
}

static void
update(EmberNotice *self)
{
  const EmberProfile *profile =
      ember_analysis_get_profile(ember_document_get_analysis(self->document));
  g_autofree char *text =
      profile ? dup_text(profile, ember_document_get_error(self->document)) : NULL;

  if (!text || (!*text && !self->text))
    return;
  /* Most profiles have nothing to say, so its parts wait until one has. */
  if (!self->text)
    gtk_widget_init_template(GTK_WIDGET(self));
  if (!g_str_equal(text, gtk_label_get_text(self->text))) {
    self->is_dismissed = FALSE;
    gtk_label_set_text(self->text, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->text), text);
  }
  gtk_widget_set_visible(self->symbols, ember_profile_lacks_symbols(profile));
  gtk_widget_set_visible(self->reversed, profile->may_be_reversed);
  gtk_widget_set_visible(self->show_unfinished, ember_document_holds_unfinished(self->document));
  gtk_widget_set_visible(GTK_WIDGET(self), *text && !self->is_dismissed);
}

static void
on_dismiss(EmberNotice *self)
{
  self->is_dismissed = TRUE;
  update(self);
}

static void
on_show_unfinished(EmberNotice *self)
{
  ember_document_show_unfinished(self->document);
}

static void
ember_notice_dispose(GObject *object)
{
  g_clear_object(&EMBER_NOTICE(object)->document);
  G_OBJECT_CLASS(ember_notice_parent_class)->dispose(object);
}

static void
ember_notice_class_init(EmberNoticeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_notice_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-notice.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, text);
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, reversed);
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, symbols);
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, show_unfinished);
  gtk_widget_class_bind_template_callback(widget_class, on_show_unfinished);
  gtk_widget_class_bind_template_callback(widget_class, on_dismiss);
}

static void
ember_notice_init(EmberNotice *self)
{
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

GtkWidget *
ember_notice_new(EmberDocument *document)
{
  EmberNotice *self = g_object_new(EMBER_TYPE_NOTICE, NULL);

  self->document = g_object_ref(document);
  g_signal_connect_object(document, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}
