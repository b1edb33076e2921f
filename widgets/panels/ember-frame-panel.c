/* Shares the panel's room among its three parts, so that the hotspots are always in sight. */
#include "widgets/panels/ember-frame-panel.h"

#include "model/tree/ember-changes.h"
#include "widgets/common/ember-analysis-binding.h"
#include "widgets/panels/ember-finding-list.h"
#include "widgets/panels/ember-frame-details.h"
#include "widgets/panels/ember-hotspot-list.h"

/* Of a tall panel's height. */
#define MOST_FOR_FINDINGS 0.3
#define MOST_FOR_HOTSPOTS 0.4 /* of what the findings leave, while there are details */
/* In less, a comparison's figures for one frame do not fit beside its verdict and its changes. */
#define ROOMY_HEIGHT 520

struct _EmberFramePanel {
  GtkWidget parent_instance;

  EmberAnalysis *analysis;
  GtkWidget *findings;
  GtkWidget *hotspots;
  GtkWidget *separator;
  GtkWidget *details;
};

G_DEFINE_FINAL_TYPE(EmberFramePanel, ember_frame_panel, GTK_TYPE_WIDGET)

static int
get_least(GtkWidget *part, GtkOrientation orientation)
{
  int least = 0;
  gtk_widget_measure(part, orientation, -1, &least, NULL, NULL, NULL);
  return least;
}

static int
fit_height(GtkWidget *part, int wanted, double most)
{
  return MAX(get_least(part, GTK_ORIENTATION_VERTICAL), MIN(wanted, (int)most));
}

static void
ember_frame_panel_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                          int *natural, int *minimum_baseline, int *natural_baseline)
{
  for (GtkWidget *part = gtk_widget_get_first_child(widget); part;
       part = gtk_widget_get_next_sibling(part))
    *minimum = *natural = MAX(*minimum, get_least(part, orientation));
}

static void
place(EmberFramePanel *self, GtkWidget *part, GtkAllocation area)
{
  gtk_widget_set_child_visible(part, area.width > 0 && area.height > 0);
  if (!gtk_widget_should_layout(part) || !gtk_widget_get_child_visible(part))
    return;
  if (gtk_widget_get_direction(GTK_WIDGET(self)) == GTK_TEXT_DIR_RTL)
    area.x = gtk_widget_get_width(GTK_WIDGET(self)) - area.x - area.width;
  area.height = MAX(area.height, get_least(part, GTK_ORIENTATION_VERTICAL));
  gtk_widget_size_allocate(part, &area, -1);
}

static gboolean
compares(EmberFramePanel *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  return tree && tree->baseline;
}

static gboolean
lists_no_changes(EmberFramePanel *self)
{
  return compares(self) && ember_analysis_get_tree(self->analysis)->comparison->causes->len == 0;
}

/* Under the graph there is height for one part only, so the details take the findings' place. */
static void
lay_out_wide(EmberFramePanel *self, int width, int height)
{
  gboolean has_details = gtk_widget_get_visible(self->details);
  int left = has_details || gtk_widget_get_visible(self->findings) ? width / 2 : width;
  GtkAllocation right = {left + 1, 0, width - left - 1, height};
  GtkAllocation first = {0, 0, left, height}, none = {0};
  gboolean keeps_verdict = has_details && lists_no_changes(self);

  place(self, self->hotspots, keeps_verdict ? none : first);
  place(self, self->separator, (GtkAllocation){left, 0, left < width, height});
  place(self, self->findings, keeps_verdict ? first : has_details ? none : right);
  place(self, self->details, right);
}

static void
lay_out_tall(EmberFramePanel *self, int width, int height)
{
  gboolean has_details = gtk_widget_get_visible(self->details);
  int wanted = 0;
  gtk_widget_measure(self->hotspots, GTK_ORIENTATION_VERTICAL, -1, NULL, &wanted, NULL, NULL);
  int top = fit_height(self->findings,
                       ember_finding_list_get_height(EMBER_FINDING_LIST(self->findings), width),
                       MAX(height * MOST_FOR_FINDINGS, has_details ? 0 : height - wanted));
  /* Of the verdict and the changes, only the one that says more stays above the details. */
  gboolean is_cramped = has_details && compares(self) && height < ROOMY_HEIGHT;
  if (is_cramped && !lists_no_changes(self))
    top = 0;
  int bottom = height;
  if (is_cramped && lists_no_changes(self))
    bottom = top;
  else if (has_details)
    bottom = top + fit_height(self->hotspots, wanted, (height - top) * MOST_FOR_HOTSPOTS);

  place(self, self->findings, (GtkAllocation){0, 0, width, top});
  place(self, self->hotspots, (GtkAllocation){0, top, width, bottom - top});
  place(self, self->separator, (GtkAllocation){0, bottom, width, has_details});
  place(self, self->details, (GtkAllocation){0, bottom + 1, width, height - bottom - 1});
}

static void
ember_frame_panel_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  gboolean is_wide = width > height && width / 2 > get_least(widget, GTK_ORIENTATION_HORIZONTAL);
  (is_wide ? lay_out_wide : lay_out_tall)(EMBER_FRAME_PANEL(widget), width, height);
}

static void
update(gpointer widget, EmberStale stale)
{
  EmberFramePanel *self = widget;
  const EmberBranch *selection = ember_analysis_get_selection(self->analysis);
  gtk_widget_set_visible(self->details, selection && selection->parent);
  if (stale & EMBER_STALE_TREE)
    gtk_widget_queue_allocate(widget);
}

static GtkWidget *
adopt(EmberFramePanel *self, GtkWidget *part)
{
  gtk_widget_set_parent(part, GTK_WIDGET(self));
  return part;
}

GtkWidget *
ember_frame_panel_new(EmberAnalysis *analysis)
{
  EmberFramePanel *self = g_object_new(EMBER_TYPE_FRAME_PANEL, NULL);
  self->analysis = analysis;
  self->findings = adopt(self, ember_finding_list_new(analysis));
  self->hotspots = adopt(self, ember_hotspot_list_new(analysis));
  self->separator = adopt(self, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
  self->details = adopt(self, ember_frame_details_new(analysis));
  ember_analysis_binding_new_immediate(self, analysis, update);
  return GTK_WIDGET(self);
}

static void
ember_frame_panel_dispose(GObject *object)
{
  for (GtkWidget *part; (part = gtk_widget_get_first_child(GTK_WIDGET(object)));)
    gtk_widget_unparent(part);
  G_OBJECT_CLASS(ember_frame_panel_parent_class)->dispose(object);
}

static void
ember_frame_panel_class_init(EmberFramePanelClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_frame_panel_dispose;
  GTK_WIDGET_CLASS(klass)->measure = ember_frame_panel_measure;
  GTK_WIDGET_CLASS(klass)->size_allocate = ember_frame_panel_size_allocate;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
ember_frame_panel_init(EmberFramePanel *self)
{
  gtk_widget_add_css_class(GTK_WIDGET(self), "side-panel");
  gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
