/* The activity card: its title, the plot, and the button that compares two ranges. */
#include "widgets/time/ember-activity-strip.h"

#include "model/profile/ember-units.h"
#include "widgets/common/ember-tooltip.h"
#include "widgets/time/ember-activity-plot.h"

#include <glib/gi18n.h>

struct _EmberActivityStrip {
  GtkBox parent_instance;

  GtkLabel *title;
  GtkLabel *caption;
  EmberTimeCanvas *plot;
  GtkWidget *compare_button;
};

G_DEFINE_FINAL_TYPE(EmberActivityStrip, ember_activity_strip, GTK_TYPE_BOX)

static const char *
explain_button(const EmberQuery *query)
{
  if (query->baseline_range.is_set)
    return _("Stop comparing the two ranges");
  if (query->range.is_set)
    return _("Keep this range as the baseline, then select another to compare with it");
  return _("Drag over the activity to select a range first");
}

static void
update(gpointer widget, EmberStale stale)
{
  EmberActivityStrip *self = widget;
  if (!(stale & (EMBER_STALE_TREE | EMBER_STALE_QUERY)))
    return;
  EmberAnalysis *analysis = ember_canvas_get_analysis(self->plot);
  gboolean has_times = ember_time_data_get_timing(analysis) == EMBER_TIMING_TIMES;
  gtk_widget_set_visible(GTK_WIDGET(self), ember_time_data_has_strip(analysis));
  if (!ember_time_data_has_strip(analysis))
    return;

  const EmberProfile *profile = ember_analysis_get_tree(analysis)->profile;
  g_autofree char *length =
      ember_format_elapsed(profile->duration, profile->time_unit, EMBER_NUMBERS_LOCAL);
  /* Translators: under “Activity”. %s is the length of the recording. */
  g_autofree char *caption = g_strdup_printf(_("over %s"), length);
  gtk_label_set_text(self->title, has_times && !ember_analysis_get_tree(analysis)->metric->history
                                      ? _("Activity")
                                      : _("Memory"));
  /* Translators: under “Memory”. */
  gtk_label_set_text(self->caption, has_times ? caption : _("over the run"));

  const EmberQuery *query = ember_analysis_get_query(analysis);
  GtkWidget *button = self->compare_button;
  gtk_widget_set_visible(button, has_times && !ember_analysis_get_baseline(analysis));
  gtk_widget_set_sensitive(button, query->range.is_set || query->baseline_range.is_set);
  ember_tooltip_update(button, explain_button(query));
  gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), query->baseline_range.is_set);
}

static void
on_compare_toggled(EmberActivityStrip *self, GtkToggleButton *button)
{
  EmberAnalysis *analysis = ember_canvas_get_analysis(self->plot);
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(analysis));
  gboolean compares = gtk_toggle_button_get_active(button);
  if (compares == query->baseline_range.is_set)
    return;

  if (compares) {
    query->baseline_range = query->range;
    query->range = (EmberRange){0};
    gtk_widget_grab_focus(GTK_WIDGET(self->plot));
  } else {
    query->range = query->range.is_set ? query->range : query->baseline_range;
    query->baseline_range = (EmberRange){0};
  }
  ember_analysis_set_query(analysis, query);
}

static void
ember_activity_strip_class_init(EmberActivityStripClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

  g_type_ensure(EMBER_TYPE_ACTIVITY_PLOT);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-activity-strip.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberActivityStrip, title);
  gtk_widget_class_bind_template_child(widget_class, EmberActivityStrip, caption);
  gtk_widget_class_bind_template_child(widget_class, EmberActivityStrip, plot);
  gtk_widget_class_bind_template_child(widget_class, EmberActivityStrip, compare_button);
  gtk_widget_class_bind_template_callback(widget_class, on_compare_toggled);
}

static void
ember_activity_strip_init(EmberActivityStrip *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
ember_activity_strip_new(EmberAnalysis *analysis)
{
  EmberActivityStrip *self = g_object_new(EMBER_TYPE_ACTIVITY_STRIP, NULL);
  ember_canvas_bind(self->plot, analysis);
  ember_analysis_binding_new_immediate(self, analysis, update);
  return GTK_WIDGET(self);
}
