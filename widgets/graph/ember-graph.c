/* The graph widget: what it shows, and what it tells others about that. */
#include "widgets/common/ember-appearance.h"
#include "widgets/graph/ember-graph-private.h"
#include "widgets/render/ember-describe.h"

#include <glib/gi18n.h>

enum {
  PROP_HOVER_TEXT = 1,
  PROP_HADJUSTMENT,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static GParamSpec *hover_text_property;
static guint function_activated_signal;

G_DEFINE_FINAL_TYPE_WITH_CODE(EmberGraph, ember_graph, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

gboolean
ember_graph_is_list(EmberGraph *self)
{
  return self->view_tree &&
         ember_view_tree_get_tree(self->view_tree)->profile->structure == EMBER_STRUCTURE_NONE;
}

gboolean
ember_graph_hangs(EmberGraph *self)
{
  return self->style.icicle || ember_graph_is_list(self);
}

static char *
describe_selection(EmberGraph *self)
{
  return ember_describe_branch(self->view_tree, self->selection, self->zoom, &self->style);
}

void
ember_graph_update_hover_text(EmberGraph *self)
{
  g_autofree char *text = NULL;

  if (self->hovered)
    text = ember_describe_box(self->layout, self->hovered);
  else
    text = self->selection ? describe_selection(self) : g_strdup("");
  if (g_str_equal(text, self->hover_text))
    return;
  g_free(self->hover_text);
  self->hover_text = g_steal_pointer(&text);
  g_object_notify_by_pspec(G_OBJECT(self), hover_text_property);
}

static char *
describe_for_screen_reader(EmberGraph *self)
{
  const EmberBranch *branch = self->selection;
  g_autofree char *frame = NULL;
  const EmberBranch *siblings;
  guint32 n_siblings;

  if (!branch)
    return g_strdup(_("No frame is selected. The arrow keys move from frame to frame."));
  frame = describe_selection(self);
  if (!branch->parent)
    /* Translators: %s is a frame's name and figures. */
    return g_strdup_printf(_("%s, the root"), frame);
  siblings = ember_view_tree_get_children(self->view_tree, branch->parent, &n_siblings);
  /* Translators: a frame's name and figures, its depth in the stack, and its place among the
   * frames that share its parent. */
  return g_strdup_printf(_("%s, level %u, %u of %u"), frame, branch->depth,
                         (guint)(branch - siblings) + 1, n_siblings);
}

static void
show_selection(EmberGraph *self)
{
  g_autofree char *description = describe_for_screen_reader(self);

  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description, -1);
  ember_graph_update_hover_text(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_graph_select(EmberGraph *self, EmberBranch *branch)
{
  if (self->is_detached) {
    self->selection = branch;
    show_selection(self);
  } else {
    ember_analysis_select(self->analysis, branch);
  }
}

void
ember_graph_activate_branch(EmberGraph *self, const EmberBranch *branch)
{
  if (self->is_detached)
    g_signal_emit(self, function_activated_signal, 0, branch->function);
}

static const EmberProfile *
get_profile(EmberViewTree *view_tree)
{
  return view_tree ? ember_view_tree_get_tree(view_tree)->profile : NULL;
}

static void
show_view_tree(EmberGraph *self, EmberViewTree *view_tree)
{
  ember_graph_invalidate(self);
  self->clicked = self->trail = self->selection = NULL;
  if (get_profile(view_tree) != get_profile(self->view_tree))
    g_clear_pointer(&self->colors, g_free);
  g_set_object(&self->view_tree, view_tree);
  self->zoom = view_tree ? ember_view_tree_get_root(view_tree) : NULL;
  self->viewport = (EmberViewport){0, 1};
  if (view_tree && !self->is_detached) {
    self->zoom = ember_analysis_get_zoom(self->analysis);
    self->viewport = ember_analysis_get_viewport(self->analysis);
    self->selection = ember_analysis_get_selection(self->analysis);
  }

  if (ember_graph_is_animating(self))
    adw_animation_skip(self->animation);
  self->camera.viewport = self->viewport;
  self->wants_framing = TRUE;
  ember_graph_refit(self);
  show_selection(self);
}

static void
on_tree_changed(EmberGraph *self)
{
  if (self->is_detached)
    ember_graph_invalidate(self);
  else
    show_view_tree(self, ember_analysis_get_view_tree(self->analysis));
}

/* An earlier handler of "tree-changed" may zoom or select before this graph has heard of it. */
static gboolean
is_up_to_date(EmberGraph *self)
{
  return self->view_tree == ember_analysis_get_view_tree(self->analysis);
}

static void
on_zoom_changed(EmberGraph *self)
{
  if (!is_up_to_date(self))
    return;
  self->zoom = ember_analysis_get_zoom(self->analysis);
  self->viewport = ember_analysis_get_viewport(self->analysis);
  ember_graph_follow_zoom(self);
}

static void
on_selection_changed(EmberGraph *self)
{
  if (!is_up_to_date(self))
    return;
  self->selection = ember_analysis_get_selection(self->analysis);
  show_selection(self);
}

static void
update_style(EmberGraph *self)
{
  gboolean icicle = self->style.icicle;

  self->style = *ember_appearance_get_style(ember_appearance_get_default());
  self->style.raw_names = ember_analysis_get_raw_names(self->analysis);
  self->style.min_width = 1.0 / gtk_widget_get_scale_factor(GTK_WIDGET(self));
  if (self->is_detached)
    self->style.icicle = icicle;
  g_clear_pointer(&self->painter, ember_painter_free);
  g_clear_pointer(&self->colors, g_free);
  ember_graph_refit(self);
  show_selection(self);
}

static void
ember_graph_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = 4 * EMBER_GRAPH_MARGIN;
  *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? 600 : 300;
}

static void
ember_graph_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  ember_graph_refit(EMBER_GRAPH(widget));
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child)) {
    if (GTK_IS_POPOVER(child))
      gtk_popover_present(GTK_POPOVER(child));
  }
}

/* A graph in a hidden tab has no need of its images. */
static void
ember_graph_unmap(GtkWidget *widget)
{
  EmberGraph *self = EMBER_GRAPH(widget);

  GTK_WIDGET_CLASS(ember_graph_parent_class)->unmap(widget);
  self->has_pointer = FALSE;
  ember_graph_invalidate(self);
  g_clear_pointer(&self->painter, ember_painter_free);
}

static void
ember_graph_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  EmberGraph *self = EMBER_GRAPH(object);

  if (id == PROP_HOVER_TEXT)
    g_value_set_string(value, self->hover_text);
  else if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object(value, id == PROP_HADJUSTMENT ? self->hadjustment : self->vadjustment);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void
ember_graph_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberGraph *self = EMBER_GRAPH(object);

  if (id == PROP_VADJUSTMENT)
    ember_graph_set_vadjustment(self, g_value_get_object(value));
  else if (id == PROP_HADJUSTMENT)
    g_set_object(&self->hadjustment, g_value_get_object(value));
}

static void
ember_graph_dispose(GObject *object)
{
  EmberGraph *self = EMBER_GRAPH(object);
  GtkWidget *menu;

  if (self->analysis)
    g_signal_handlers_disconnect_by_data(self->analysis, self);
  g_signal_handlers_disconnect_by_data(ember_appearance_get_default(), self);
  while ((menu = gtk_widget_get_first_child(GTK_WIDGET(self))))
    gtk_widget_unparent(menu);
  ember_graph_dispose_camera(self);
  ember_graph_invalidate(self);
  self->zoom = self->selection = NULL;
  g_clear_pointer(&self->painter, ember_painter_free);
  g_clear_pointer(&self->colors, g_free);
  g_clear_object(&self->tooltip);
  g_clear_object(&self->view_tree);
  g_clear_object(&self->analysis);
  g_clear_handle_id(&self->hover_source, g_source_remove);
  G_OBJECT_CLASS(ember_graph_parent_class)->dispose(object);
}

static void
ember_graph_finalize(GObject *object)
{
  g_free(EMBER_GRAPH(object)->hover_text);
  G_OBJECT_CLASS(ember_graph_parent_class)->finalize(object);
}

static void
ember_graph_class_init(EmberGraphClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->get_property = ember_graph_get_property;
  object_class->set_property = ember_graph_set_property;
  object_class->dispose = ember_graph_dispose;
  object_class->finalize = ember_graph_finalize;
  widget_class->measure = ember_graph_measure;
  widget_class->size_allocate = ember_graph_size_allocate;
  widget_class->unmap = ember_graph_unmap;
  widget_class->snapshot = ember_graph_snapshot;

  hover_text_property =
      g_param_spec_string("hover-text", NULL, NULL, "", G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property(object_class, PROP_HOVER_TEXT, hover_text_property);
  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  function_activated_signal =
      g_signal_new("function-activated", EMBER_TYPE_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                   G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("zoom-changed", EMBER_TYPE_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name(widget_class, "flamegraph");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_graph_init(EmberGraph *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  self->hover_text = g_strdup("");
  self->style = ember_style_default();
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Flame graph"), -1);
  ember_graph_init_camera(self);
  ember_graph_init_pointer(self);
  ember_graph_init_keys(self);
}

static EmberGraph *
create(EmberAnalysis *analysis, gboolean is_detached, gboolean icicle)
{
  EmberGraph *self = g_object_new(EMBER_TYPE_GRAPH, NULL);

  self->analysis = g_object_ref(analysis);
  self->is_detached = is_detached;
  self->style.icicle = icicle;
  g_signal_connect_swapped(analysis, "tree-changed", G_CALLBACK(on_tree_changed), self);
  g_signal_connect_swapped(analysis, "search-changed", G_CALLBACK(ember_graph_invalidate), self);
  g_signal_connect_swapped(analysis, "notify::raw-names", G_CALLBACK(update_style), self);
  g_signal_connect_swapped(ember_appearance_get_default(), "changed", G_CALLBACK(update_style),
                           self);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(update_style), NULL);
  update_style(self);
  return self;
}

GtkWidget *
ember_graph_new(EmberAnalysis *analysis)
{
  EmberGraph *self = create(analysis, FALSE, FALSE);

  g_signal_connect_swapped(analysis, "zoom-changed", G_CALLBACK(on_zoom_changed), self);
  g_signal_connect_swapped(analysis, "selection-changed", G_CALLBACK(on_selection_changed), self);
  g_signal_connect_swapped(analysis, "search-changed", G_CALLBACK(ember_graph_scroll_to_hits),
                           self);
  g_signal_connect_swapped(analysis, "revealed", G_CALLBACK(ember_graph_scroll_to_selection), self);
  on_tree_changed(self);
  return GTK_WIDGET(self);
}

GtkWidget *
ember_graph_new_detached(EmberAnalysis *analysis, gboolean icicle)
{
  return GTK_WIDGET(create(analysis, TRUE, icicle));
}

void
ember_graph_set_view_tree(EmberGraph *self, EmberViewTree *view_tree)
{
  g_return_if_fail(EMBER_IS_GRAPH(self) && self->is_detached);
  show_view_tree(self, view_tree);
}

const char *
ember_graph_get_hover_text(EmberGraph *self)
{
  return self->hover_text;
}

EmberBranch *
ember_graph_get_zoom(EmberGraph *self)
{
  return self->zoom;
}
