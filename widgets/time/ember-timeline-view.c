/* The Timeline view: a time-order chart or a heat map, or the reason why there is neither. */
#include "widgets/time/ember-timeline-view.h"

#include "widgets/time/ember-heat-map-view.h"
#include "widgets/time/ember-time-chart.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _EmberTimelineView {
  GtkBox parent_instance;

  EmberAnalysis *analysis;
  GtkWidget *toolbar;
  GtkToggleButton *chart_button;
  GtkToggleButton *heat_map_button;
  GtkWidget *chart_tools;
  GtkWidget *expand_button;
  GtkStack *stack;
  GtkWidget *scroller;
  EmberTimeChart *chart;
  EmberTimeCanvas *heat_map;
  AdwStatusPage *status;
};

G_DEFINE_FINAL_TYPE(EmberTimelineView, ember_timeline_view, GTK_TYPE_BOX)

EmberTimePicture
ember_timeline_view_get_picture(EmberTimelineView *self)
{
  EmberTiming timing = ember_time_data_get_timing(self->analysis);
  if (gtk_toggle_button_get_active(self->heat_map_button) && timing != EMBER_TIMING_NONE)
    return timing == EMBER_TIMING_TIMES ? EMBER_TIME_PICTURE_HEAT_MAP : EMBER_TIME_PICTURE_NONE;
  return timing == EMBER_TIMING_NONE || ember_analysis_get_tree(self->analysis)->metric->history
             ? EMBER_TIME_PICTURE_NONE
             : EMBER_TIME_PICTURE_CHART;
}

EmberRange
ember_timeline_view_get_window(EmberTimelineView *self)
{
  return ember_time_chart_get_window(self->chart);
}

void
ember_timeline_view_show(EmberTimelineView *self, gboolean heat_map, EmberRange window)
{
  gtk_toggle_button_set_active(heat_map ? self->heat_map_button : self->chart_button, TRUE);
  ember_time_chart_set_window(self->chart, window);
}

static void
update_tools(EmberTimelineView *self)
{
  if (!self->analysis || !ember_analysis_get_tree(self->analysis))
    return;
  GtkWidget *widget = GTK_WIDGET(self);
  const EmberTimeData *data = ember_time_canvas_get_data(self->chart);
  gboolean is_zoomed = ember_time_chart_get_window(self->chart).is_set;
  gtk_widget_action_set_enabled(widget, "timeline.zoom-out", is_zoomed);
  gtk_widget_action_set_enabled(widget, "timeline.zoom-reset", is_zoomed);
  gtk_widget_action_set_enabled(widget, "timeline.zoom-range",
                                ember_analysis_get_query(self->analysis)->range.is_set);
  gtk_widget_set_visible(self->expand_button, data && data->lanes->count > 1);

  const char *label =
      ember_time_chart_has_expanded_lane(self->chart) ? _("Collapse All") : _("Expand All");
  if (g_strcmp0(gtk_button_get_label(GTK_BUTTON(self->expand_button)), label) != 0)
    gtk_button_set_label(GTK_BUTTON(self->expand_button), label);
}

static const char *
explain_absence(EmberTimelineView *self, EmberTiming timing)
{
  if (ember_analysis_get_baseline(self->analysis))
    return _("Two profiles that are being compared have no time axis in common. Open either by "
             "itself to see its timeline.");
  if (ember_analysis_get_tree(self->analysis)->metric->history)
    return _("Memory that is held makes no sequence of calls. Select a moment on the activity "
             "card or the heat map to see what was held then.");
  if (timing == EMBER_TIMING_ORDER)
    return _(
        "A heat map needs the time of each sample, and this profile records only their order.");
  return _("This profile holds totals, but not when its samples were taken. Recordings from perf "
           "and JFR, CPU profiles from browsers and event traces have times.");
}

static void
show_picture(EmberTimelineView *self)
{
  EmberTiming timing = ember_time_data_get_timing(self->analysis);
  EmberTimePicture picture = ember_timeline_view_get_picture(self);
  gtk_widget_set_visible(self->toolbar, timing != EMBER_TIMING_NONE);
  gtk_widget_set_visible(self->chart_tools, picture == EMBER_TIME_PICTURE_CHART);

  GtkWidget *page =
      picture == EMBER_TIME_PICTURE_HEAT_MAP ? GTK_WIDGET(self->heat_map) : self->scroller;
  if (picture == EMBER_TIME_PICTURE_NONE && ember_analysis_get_tree(self->analysis)) {
    page = GTK_WIDGET(self->status);
    adw_status_page_set_title(self->status, _("No Times to Show"));
    adw_status_page_set_description(self->status, explain_absence(self, timing));
  }
  gtk_stack_set_visible_child(self->stack, page);
  update_tools(self);
}

static void
update(gpointer self, EmberStale stale)
{
  if (stale & EMBER_STALE_TREE)
    show_picture(self);
}

static void
on_action(GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(widget);
  if (g_str_equal(name, "timeline.expand"))
    ember_time_chart_expand_all(self->chart, !ember_time_chart_has_expanded_lane(self->chart));
  else if (g_str_equal(name, "timeline.zoom-range"))
    ember_time_chart_set_window(self->chart, ember_analysis_get_query(self->analysis)->range);
  else if (g_str_equal(name, "timeline.zoom-reset"))
    ember_time_chart_set_window(self->chart, (EmberRange){0});
  else
    ember_canvas_step_zoom(self->chart, g_str_equal(name, "timeline.zoom-in") ? 1 : -1);
}

static gboolean
ember_timeline_view_grab_focus(GtkWidget *widget)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW(widget);
  EmberTimePicture picture = ember_timeline_view_get_picture(self);
  return picture != EMBER_TIME_PICTURE_NONE &&
         gtk_widget_grab_focus(picture == EMBER_TIME_PICTURE_CHART ? GTK_WIDGET(self->chart)
                                                                   : GTK_WIDGET(self->heat_map));
}

static void
ember_timeline_view_class_init(EmberTimelineViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  widget_class->grab_focus = ember_timeline_view_grab_focus;

  static const char *const actions[] = {"timeline.expand", "timeline.zoom-in", "timeline.zoom-out",
                                        "timeline.zoom-range", "timeline.zoom-reset"};
  for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
    gtk_widget_class_install_action(widget_class, actions[i], NULL, on_action);

  g_type_ensure(EMBER_TYPE_TIME_CHART);
  g_type_ensure(EMBER_TYPE_HEAT_MAP_VIEW);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-timeline-view.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, toolbar);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, chart_button);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, heat_map_button);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, chart_tools);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, expand_button);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, scroller);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, chart);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, heat_map);
  gtk_widget_class_bind_template_child(widget_class, EmberTimelineView, status);
  gtk_widget_class_bind_template_callback(widget_class, show_picture);
  gtk_widget_class_bind_template_callback(widget_class, update_tools);
}

static void
ember_timeline_view_init(EmberTimelineView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *
ember_timeline_view_new(EmberAnalysis *analysis)
{
  EmberTimelineView *self = g_object_new(EMBER_TYPE_TIMELINE_VIEW, NULL);
  ember_canvas_bind(self->chart, analysis);
  ember_canvas_bind(self->heat_map, analysis);
  self->analysis = analysis;
  ember_analysis_binding_new_immediate(self, analysis, update);
  return GTK_WIDGET(self);
}
