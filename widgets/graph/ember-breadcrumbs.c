/* Shows the root and as many of the zoomed frame's nearest ancestors as fit. A few buttons are
 * made as needed and then reused, so the depth of the stack does not matter. */
#include "widgets/graph/ember-breadcrumbs.h"

#include "widgets/common/ember-analysis-binding.h"
#include "widgets/common/ember-tooltip.h"
#include "widgets/render/ember-brief.h"
#include "widgets/render/ember-label.h"

#define N_CRUMBS 10
#define CRUMB_CHARACTERS 30
#define CURRENT_CHARACTERS 60
#define ROW_CHARACTERS 48
#define TOOLTIP_CHARACTERS 400

/* The first is the root, and the last one in use is the zoomed frame. */
typedef struct {
  GtkWidget *separator; /* before the button; the root's is shown before `more` */
  GtkWidget *button;
  EmberBranch *branch;
} Crumb;

struct _EmberBreadcrumbs {
  GtkWidget parent_instance;

  GtkWidget *more;
  GtkPopover *popover;
  GtkListView *list;

  EmberAnalysis *analysis;
  Crumb crumbs[N_CRUMBS];
  guint n_crumbs;
  guint n_made;
  GPtrArray *listed; /* the branches in the popover, nearest first */
};

G_DEFINE_FINAL_TYPE(EmberBreadcrumbs, ember_breadcrumbs, GTK_TYPE_WIDGET)

static char *
shorten_name(EmberBreadcrumbs *self, const EmberBranch *branch, double characters)
{
  GString *label = g_string_new(NULL);
  double character_width = 1;
  gboolean is_raw = ember_analysis_get_raw_names(self->analysis);
  g_autofree char *brief = ember_function_dup_brief(
      &ember_analysis_get_tree(self->analysis)->profile->functions[branch->function]);

  (is_raw ? ember_label_shorten_raw
          : ember_label_shorten)(label,
                                 is_raw || characters > CURRENT_CHARACTERS
                                     ? ember_analysis_get_name(self->analysis, branch->function)
                                     : brief,
                                 characters, ember_measure_by_average, &character_width);
  return g_string_free(label, FALSE);
}

static void
go_to(EmberBreadcrumbs *self, EmberBranch *branch)
{
  ember_analysis_select(self->analysis, branch);
  ember_analysis_zoom_to(self->analysis, branch);
}

static void
on_crumb_clicked(EmberBreadcrumbs *self, GtkWidget *button)
{
  for (guint i = 0; i < self->n_crumbs; i++) {
    if (self->crumbs[i].button == button) {
      go_to(self, self->crumbs[i].branch);
      return;
    }
  }
}

static void
make_crumb(EmberBreadcrumbs *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  gboolean is_root = self->n_made == 0;
  Crumb *crumb = &self->crumbs[self->n_made++];
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);

  crumb->separator = g_object_new(GTK_TYPE_LABEL, "label", "›", "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  crumb->button = g_object_new(GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE,
                               "focus-on-click", FALSE, NULL);
  gtk_widget_add_css_class(crumb->separator, "dim-label");
  gtk_widget_insert_before(crumb->separator, widget, is_root ? self->more : NULL);
  gtk_widget_insert_before(crumb->button, widget, is_root ? crumb->separator : NULL);
  g_signal_connect_swapped(crumb->button, "clicked", G_CALLBACK(on_crumb_clicked), self);
}

static void
fill_crumb(EmberBreadcrumbs *self, Crumb *crumb, EmberBranch *branch, gboolean is_current)
{
  g_autofree char *label =
      shorten_name(self, branch, is_current ? CURRENT_CHARACTERS : CRUMB_CHARACTERS);
  g_autofree char *tooltip = shorten_name(self, branch, TOOLTIP_CHARACTERS);

  crumb->branch = branch;
  gtk_label_set_text(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(crumb->button))), label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(crumb->button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 label, -1);
  ember_tooltip_update(crumb->button, g_str_equal(label, tooltip) ? NULL : tooltip);
  if (is_current)
    gtk_widget_add_css_class(crumb->button, "current");
  else
    gtk_widget_remove_css_class(crumb->button, "current");
}

static void
rebuild(EmberBreadcrumbs *self)
{
  EmberViewTree *view_tree = ember_analysis_get_view_tree(self->analysis);
  EmberBranch *branch = view_tree ? ember_analysis_get_zoom(self->analysis) : NULL;

  gtk_popover_popdown(self->popover);
  gtk_list_view_set_model(self->list, NULL);
  self->n_crumbs = branch ? MIN(branch->depth + 1, N_CRUMBS) : 0;
  while (self->n_made < self->n_crumbs)
    make_crumb(self);
  for (guint i = self->n_crumbs; i-- > 0; branch = branch->parent)
    fill_crumb(self, &self->crumbs[i], i ? branch : ember_view_tree_get_root(view_tree),
               i == self->n_crumbs - 1);
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

/* A pan changes the viewport with every frame, but seldom the path. */
static void
update(gpointer widget, EmberStale stale)
{
  EmberBreadcrumbs *self = widget;
  const EmberBranch *last = self->n_crumbs ? self->crumbs[self->n_crumbs - 1].branch : NULL;

  if (stale & (EMBER_STALE_TREE | EMBER_STALE_LOOKS) ||
      last != ember_analysis_get_zoom(self->analysis))
    rebuild(self);
}

static void
on_popover_shown(EmberBreadcrumbs *self)
{
  GtkStringList *rows = gtk_string_list_new(NULL);
  g_autoptr(GtkNoSelection) model = NULL;

  gtk_list_view_set_model(self->list, NULL);
  g_ptr_array_set_size(self->listed, 0);
  /* The rows only hold places: a name is shortened when its row comes into view. */
  for (EmberBranch *step = ember_analysis_get_zoom(self->analysis); step; step = step->parent) {
    g_ptr_array_add(self->listed, step);
    gtk_string_list_append(rows, "");
  }
  model = gtk_no_selection_new(G_LIST_MODEL(rows));
  gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(model));
}

static void
on_row_setup(EmberBreadcrumbs *self, GtkListItem *item)
{
  gtk_list_item_set_child(
      item, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
}

static void
on_row_bind(EmberBreadcrumbs *self, GtkListItem *item)
{
  g_autofree char *name =
      shorten_name(self, self->listed->pdata[gtk_list_item_get_position(item)], ROW_CHARACTERS);

  gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)), name);
}

static void
on_row_activated(EmberBreadcrumbs *self, guint position)
{
  gtk_popover_popdown(self->popover);
  go_to(self, self->listed->pdata[position]);
}

static int
get_natural_width(GtkWidget *widget)
{
  int natural;

  gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &natural, NULL, NULL);
  return natural;
}

static int
get_crumb_width(const Crumb *crumb)
{
  return get_natural_width(crumb->separator) + get_natural_width(crumb->button);
}

/* The first crumb after the root that is shown. The zoomed frame's always is. */
static guint
find_first_shown(EmberBreadcrumbs *self, int width)
{
  guint first = self->n_crumbs - 1;

  width -= get_crumb_width(&self->crumbs[0]) + get_natural_width(self->more) +
           get_crumb_width(&self->crumbs[first]);
  while (first > 1) {
    width -= get_crumb_width(&self->crumbs[first - 1]);
    if (width < 0)
      break;
    first--;
  }
  return first;
}

/* Puts `child` at `*x` and moves that on, or hides the child. */
static void
place(GtkWidget *child, gboolean is_shown, int *x, int width, int height)
{
  GtkAllocation area = {.height = height};
  int least;

  gtk_widget_set_child_visible(child, is_shown);
  if (!is_shown)
    return;
  gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &least, &area.width, NULL, NULL);
  area.width = MAX(least, MIN(area.width, width - *x));
  area.x = gtk_widget_get_direction(child) == GTK_TEXT_DIR_RTL ? width - *x - area.width : *x;
  gtk_widget_size_allocate(child, &area, -1);
  *x += area.width;
}

static void
ember_breadcrumbs_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberBreadcrumbs *self = EMBER_BREADCRUMBS(widget);
  guint first = self->n_crumbs > 1 ? find_first_shown(self, width) : 1;
  gboolean has_more = first < self->n_crumbs && self->crumbs[first].branch->depth > 1;
  int x = 0;

  place(self->crumbs[0].button, self->n_crumbs > 0, &x, width, height);
  place(self->crumbs[0].separator, has_more, &x, width, height);
  place(self->more, has_more, &x, width, height);
  for (guint i = 1; i < self->n_made; i++) {
    gboolean is_shown = i >= first && i < self->n_crumbs;

    place(self->crumbs[i].separator, is_shown, &x, width, height);
    place(self->crumbs[i].button, is_shown, &x, width, height);
  }
}

static void
ember_breadcrumbs_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                          int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = 0;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child)) {
    int least;

    gtk_widget_measure(child, orientation, -1, &least, NULL, NULL, NULL);
    *minimum = MAX(*minimum, least);
  }
  *natural = *minimum;
}

static void
ember_breadcrumbs_dispose(GObject *object)
{
  EmberBreadcrumbs *self = EMBER_BREADCRUMBS(object);
  GtkWidget *child;

  gtk_widget_dispose_template(GTK_WIDGET(self), EMBER_TYPE_BREADCRUMBS);
  while ((child = gtk_widget_get_first_child(GTK_WIDGET(self))))
    gtk_widget_unparent(child);
  g_clear_pointer(&self->listed, g_ptr_array_unref);
  G_OBJECT_CLASS(ember_breadcrumbs_parent_class)->dispose(object);
}

static void
ember_breadcrumbs_class_init(EmberBreadcrumbsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_breadcrumbs_dispose;
  widget_class->measure = ember_breadcrumbs_measure;
  widget_class->size_allocate = ember_breadcrumbs_size_allocate;
  gtk_widget_class_set_css_name(widget_class, "breadcrumbs");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/emberscope/Emberscope/ui/ember-breadcrumbs.ui");
  gtk_widget_class_bind_template_child(widget_class, EmberBreadcrumbs, more);
  gtk_widget_class_bind_template_child(widget_class, EmberBreadcrumbs, popover);
  gtk_widget_class_bind_template_child(widget_class, EmberBreadcrumbs, list);
  gtk_widget_class_bind_template_callback(widget_class, on_popover_shown);
  gtk_widget_class_bind_template_callback(widget_class, on_row_setup);
  gtk_widget_class_bind_template_callback(widget_class, on_row_bind);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static void
ember_breadcrumbs_init(EmberBreadcrumbs *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->listed = g_ptr_array_new();
  make_crumb(self);
}

void
ember_breadcrumbs_set_analysis(EmberBreadcrumbs *self, EmberAnalysis *analysis)
{
  self->analysis = analysis;
  ember_analysis_binding_new_immediate(self, analysis, update);
}
