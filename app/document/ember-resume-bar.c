#include "app/document/ember-resume-bar.h"

#include "app/settings/ember-settings.h"
#include "model/session/ember-view-fit.h"
#include "widgets/common/ember-wording.h"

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

static gboolean
differs_in_view(const EmberViewState *state, const EmberQuery *fresh)
{
  g_autofree char *usual = g_settings_get_string(ember_settings_get(), "view");
  const EmberQuery *query = state->query;

  return (state->view != EMBER_VIEW_GRAPH && !g_str_equal(ember_view_words[state->view], usual)) ||
         query->inverted || query->folds_inlined || ember_query_get_group(query) ||
         g_strcmp0(query->leaf_key, fresh->leaf_key) != 0;
}

char *
ember_resume_list_parts(const EmberViewState *state, const EmberProfile *profile,
                        gboolean has_baseline)
{
  g_auto(EmberViewState) fresh = {0};
  GString *list = g_string_new(NULL);

  ember_view_state_init_for(&fresh, profile);

  const EmberQuery *query = state->query;
  gboolean has_metric =
      query->metric && !g_str_equal(query->metric, profile->metrics[profile->default_metric].name);
  const struct {
    gboolean is_back;
    const char *name;
  } parts[] = {
      {has_metric, C_("resumed", "metric")},
      {ember_query_filters_threads(query) || query->where->len || query->hides_waiting ||
           query->transforms->len || query->own->len || query->also_own->len || query->not_own->len,
       C_("resumed", "filters")},
      {query->range.is_set || query->during.name, C_("resumed", "range")},
      {state->zoom || state->viewport.right > 0 || state->time_window.is_set,
       C_("resumed", "zoom")},
      {state->search != NULL, C_("resumed", "search")},
      {differs_in_view(state, has_metric ? query : fresh.query), C_("resumed", "view")},
      {has_baseline || ember_query_has_baseline(query), C_("resumed", "baseline")},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
    if (parts[i].is_back)
      g_string_append_printf(list, "%s%s", list->len ? C_("list", ", ") : "", parts[i].name);
  return g_string_free(list, FALSE);
}

char *
ember_resume_describe_lost(const GPtrArray *options)
{
  g_autoptr(GString) list = g_string_new(NULL);

  for (guint i = 0; i < options->len; i++) {
    g_autofree char *option = ember_wording_bound(options->pdata[i]);

    g_string_append_printf(list, "%s%s", i ? C_("list", ", ") : "", option);
  }
  g_string_replace(list, ":key=", "=", 0);
  /* Translators: %s is a list of command-line options. */
  return g_strdup_printf(_("What no longer applies was left out: %s."), list->str);
}
