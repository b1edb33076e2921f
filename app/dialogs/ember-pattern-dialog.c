/* A transform given by a regular expression rather than by the selection. */
#include "app/dialogs/ember-dialogs.h"

#include <glib/gi18n.h>

/* In the order of the dialog's list. */
static const EmberTransformType types[] = {
    EMBER_TRANSFORM_FOCUS,    EMBER_TRANSFORM_MERGE,     EMBER_TRANSFORM_DROP,
    EMBER_TRANSFORM_COLLAPSE, EMBER_TRANSFORM_RECURSION, EMBER_TRANSFORM_DIRECT_RECURSION,
    EMBER_TRANSFORM_MODULE,   EMBER_TRANSFORM_PACKAGE,
};

typedef struct {
  EmberAnalysis *analysis;
  AdwMessageDialog *dialog;
  GtkDropDown *type;
  GtkEditable *pattern;
  GtkLabel *problem;
} PatternDialog;

static void
free_state(gpointer data)
{
  g_object_unref(((PatternDialog *)data)->analysis);
  g_free(data);
}

static void
validate(PatternDialog *self)
{
  const char *text = gtk_editable_get_text(self->pattern);
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberPattern) pattern = ember_pattern_new(text, EMBER_SEARCH_REGEX, &error);

  gtk_label_set_text(self->problem, error ? error->message : "");
  gtk_widget_set_visible(GTK_WIDGET(self->problem), error != NULL);
  adw_message_dialog_set_response_enabled(self->dialog, "apply", pattern && *text);
}

static void
apply(PatternDialog *self)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(self->analysis));

  ember_query_add_transform(query, types[gtk_drop_down_get_selected(self->type)],
                            gtk_editable_get_text(self->pattern), FALSE);
  ember_analysis_set_query(self->analysis, query);
}

void
ember_show_pattern_dialog(GtkWindow *parent, EmberAnalysis *analysis)
{
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/emberscope/Emberscope/ui/ember-pattern-dialog.ui");
  PatternDialog *self = g_new(PatternDialog, 1);

  *self = (PatternDialog){
      .analysis = g_object_ref(analysis),
      .dialog = ADW_MESSAGE_DIALOG(gtk_builder_get_object(builder, "dialog")),
      .type = GTK_DROP_DOWN(gtk_builder_get_object(builder, "type")),
      .pattern = GTK_EDITABLE(gtk_builder_get_object(builder, "pattern")),
      .problem = GTK_LABEL(gtk_builder_get_object(builder, "problem")),
  };
  g_object_set_data_full(G_OBJECT(self->dialog), "ember-state", self, free_state);
  adw_message_dialog_add_responses(self->dialog, "cancel", _("_Cancel"), "apply", _("_Apply"),
                                   NULL);
  adw_message_dialog_set_response_appearance(self->dialog, "apply", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(self->dialog, "apply");
  g_signal_connect_swapped(self->pattern, "changed", G_CALLBACK(validate), self);
  g_signal_connect_swapped(self->dialog, "response::apply", G_CALLBACK(apply), self);
  validate(self);

  gtk_window_set_transient_for(GTK_WINDOW(self->dialog), parent);
  gtk_window_present(GTK_WINDOW(self->dialog));
  gtk_widget_grab_focus(GTK_WIDGET(self->pattern));
}
