/* Chooses what to rank: hotspots, changes, or what a profile without either still has. */
#include "widgets/panels/ember-hotspot-list.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-tooltip.h"
#include "widgets/panels/ember-fact-view.h"
#include "widgets/panels/ember-frame-list.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_ROWS EMBER_ANALYSIS_N_EXPLAINED
/* Of the heaviest hotspot. */
#define LEAST_SHARE 0.002

struct _EmberHotspotList {
  AdwBin parent_instance;

  GtkBox *content;
  GtkLabel *title;
  GtkPopover *about;

  EmberAnalysis *analysis;
  EmberFrameList *list;
};

G_DEFINE_FINAL_TYPE(EmberHotspotList, ember_hotspot_list, ADW_TYPE_BIN)

static GtkWidget *
create_paragraph(const char *text, const char *style)
{
  GtkWidget *label = ember_paragraph_new(text, style);
  g_object_set(label, "width-chars", 30, "max-width-chars", 36, NULL);
  return label;
}

static void
describe_profile(EmberHotspotList *self)
{
  if (!ember_analysis_get_tree(self->analysis))
    return;
  g_autoptr(EmberFacts) facts = ember_facts_new_for_profile(self->analysis);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *details = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 2, NULL);
  GtkWidget *scroller = ember_scroller_new(box);

  ember_fact_view_show_details(GTK_GRID(details), facts->details);
  gtk_widget_add_css_class(box, "panel-section");
  gtk_box_append(GTK_BOX(box), create_paragraph(facts->title, "heading"));
  gtk_box_append(GTK_BOX(box), details);
  gtk_box_append(GTK_BOX(box), create_paragraph(facts->notes->str, "caption"));
  g_object_set(scroller, "propagate-natural-width", TRUE, "max-content-height", 480, NULL);
  gtk_popover_set_child(self->about, scroller);
}

static void
list_hotspots(GArray *entries, const EmberHotspots *hotspots)
{
  for (guint32 i = 0; i < MIN(hotspots->n_hotspots, MOST_ROWS); i++) {
    const EmberHotspot *hotspot = &hotspots->hotspots[i];
    if (fabs((double)hotspot->total) < LEAST_SHARE * fabs((double)hotspots->hotspots->total))
      continue;
    EmberFrameEntry entry = {hotspot->function, NULL, hotspot->total, .hotspot = hotspot};
    g_array_append_val(entries, entry);
  }
}

static void
list_heaviest(GArray *entries, const EmberFunctionTable *table, gboolean by_self)
{
  const EmberProfile *profile = table->tree->profile;
  g_autoptr(GHashTable) threads = g_hash_table_new(g_str_hash, g_str_equal);

  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    if (profile->threads[id].origin == EMBER_THREAD_FRAME)
      g_hash_table_add(threads, (gpointer)profile->threads[id].name);
  for (guint32 i = 0; i < table->n_listed && entries->len < MOST_ROWS; i++) {
    EmberFunctionId function = table->listed[i];
    const EmberFigures *figures = &table->figures[function];
    EmberFrameEntry entry = {function, NULL, by_self ? figures->self : figures->total,
                             figures->is_lower_bound};
    /* Processes and threads are no code; the Threads panel ranks them. */
    if (entry.weight != 0 && !g_hash_table_contains(threads, profile->functions[function].symbol))
      g_array_append_val(entries, entry);
  }
}

static void
list_changes(GArray *entries, const GArray *causes)
{
  for (guint i = 0; i < causes->len; i++) {
    const EmberChange *change = &g_array_index(causes, EmberChange, i);
    EmberFrameEntry entry = {change->function, .change = change};
    g_array_append_val(entries, entry);
  }
}

static void
rank(EmberHotspotList *self, const EmberCallTree *tree)
{
  const EmberHotspots *hotspots = ember_analysis_get_hotspots(self->analysis);
  gboolean has_self = ember_profile_has_stacks(tree->profile);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(EmberFrameEntry));
  const char *title = _("Hotspots"), *meaning = NULL;

  if (tree->baseline) {
    list_changes(entries, tree->comparison->causes);
    title = entries->len ? _("Largest Changes") : "";
  } else if (hotspots->n_hotspots > 0) {
    list_hotspots(entries, hotspots);
    meaning = _("Each sample counts for the innermost function of your own code");
  } else {
    list_heaviest(entries, ember_analysis_get_functions(self->analysis), has_self);
    title = has_self ? _("Heaviest by Self") : _("Widest Frames");
  }
  gtk_label_set_text(self->title, title);
  ember_tooltip_update(self->title, meaning);
  ember_frame_list_set(self->list, ember_analysis_get_view_tree(self->analysis),
                       entries->len || !tree->baseline ? entries : NULL,
                       ember_call_tree_get_whole(tree));
}

static void
update(gpointer widget, EmberStale stale)
{
  EmberHotspotList *self = widget;
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);

  if (tree && stale & EMBER_STALE_TREE)
    rank(self, tree);
  if (tree && stale & (EMBER_STALE_SELECTION | EMBER_STALE_SEARCH | EMBER_STALE_LOOKS))
    ember_frame_list_refresh(self->list);
}

GtkWidget *
ember_hotspot_list_new(EmberAnalysis *analysis)
{
  EmberHotspotList *self = g_object_new(EMBER_TYPE_HOTSPOT_LIST, NULL);
  self->analysis = analysis;
  self->list = EMBER_FRAME_LIST(
      ember_frame_list_new_ranking(analysis, _("Hotspots"), _("The filters leave nothing.")));
  gtk_box_append(self->content, GTK_WIDGET(self->list));
  ember_analysis_binding_new(self, analysis, update);
  return GTK_WIDGET(self);
}

static void
ember_hotspot_list_class_init(EmberHotspotListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(
      widget_class, "/org/emberscope/Emberscope/ui/ember-hotspot-list.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberHotspotList, content);
  gtk_widget_class_bind_template_child(widget_class, EmberHotspotList, title);
  gtk_widget_class_bind_template_child(widget_class, EmberHotspotList, about);
  gtk_widget_class_bind_template_callback(widget_class, describe_profile);
}

static void
ember_hotspot_list_init(EmberHotspotList *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
