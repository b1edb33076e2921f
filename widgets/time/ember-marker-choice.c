#include "widgets/time/ember-marker-choice.h"

#include "widgets/common/ember-frame-menu.h"

#include <glib/gi18n.h>

#define GRAINS_ROUND_INSTANT 2

EmberRange
ember_stretch_get_range(const EmberStretch *stretch, const EmberProfile *profile,
                        const EmberRuler *ruler)
{
  gint64 margin =
      stretch->end > stretch->start ? 0 : GRAINS_ROUND_INSTANT * ember_ruler_get_grain(ruler);
  gint64 duration = MAX(profile->duration, 1);
  gint64 from = CLAMP(stretch->start - margin, 0, duration - 1);
  return (EmberRange){TRUE, from, CLAMP(stretch->end + margin, from + 1, duration)};
}

void
ember_marker_choose(gpointer canvas, const EmberStretch *marker, const EmberRuler *ruler)
{
  const EmberQuery *query = ember_analysis_get_query(ember_canvas_get_analysis(canvas));
  EmberRange range =
      ember_stretch_get_range(marker, ember_time_canvas_get_data(canvas)->tree->profile, ruler);
  ember_time_canvas_choose_range(
      canvas, ember_range_equal(range, query->range) ? (EmberRange){0} : range, TRUE);
}

/* The click that chose the marker may have set a range, which would hide the others. */
static void
on_during(EmberAnalysis *analysis, GVariant *parameter)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_analysis_get_query(analysis));
  g_free(query->during.name);
  g_variant_get(parameter, "(sx)", &query->during.name, &query->during.least);
  query->during.too_long = 0;
  query->range = query->baseline_range = (EmberRange){0};
  ember_analysis_set_query(analysis, query);
}

static void
add_item(GMenu *menu, const char *label, const char *name, gint64 least)
{
  g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);
  g_menu_item_set_action_and_target(item, "marker.during", "(sx)", name, least);
  g_menu_append_item(menu, item);
}

void
ember_marker_show_menu(gpointer canvas, const EmberStretch *marker, double x, double y)
{
  const char *name = ember_time_canvas_get_data(canvas)->tree->profile->markers[marker->item].name;
  g_autofree char *title = ember_cut_text(name, 40);
  g_autoptr(GMenu) menu = g_menu_new();
  g_autoptr(GMenu) section = g_menu_new();
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_autoptr(GSimpleAction) during = g_simple_action_new("during", G_VARIANT_TYPE("(sx)"));

  add_item(section, _("Only During These"), name, 0);
  if (marker->end > marker->start)
    add_item(section, _("Only During Those at Least This Long"), name, marker->end - marker->start);
  g_menu_append_section(menu, title, G_MENU_MODEL(section));
  g_signal_connect_object(during, "activate", G_CALLBACK(on_during),
                          ember_canvas_get_analysis(canvas), G_CONNECT_SWAPPED);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(during));
  /* The menu hangs from an ancestor, and its items look for their action as they are made. */
  gtk_widget_insert_action_group(GTK_WIDGET(gtk_widget_get_root(canvas)), "marker",
                                 G_ACTION_GROUP(actions));
  ember_menu_popup(canvas, G_MENU_MODEL(menu), x, y);
}
