/* The graph widget: what it shows, and what it tells others about that. */
#include "widgets/graph/ember-graph-private.h"
#include "widgets/render/ember-describe.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(EmberGraph, ember_graph, EMBER_TYPE_CANVAS)

gboolean
ember_graph_is_list(EmberGraph *self)
{
  return self->view_tree &&
         !ember_profile_has_stacks(ember_view_tree_get_tree(self->view_tree)->profile);
}

gboolean
ember_graph_hangs(EmberGraph *self)
{
  return self->style.icicle || ember_graph_is_list(self);
}

static char *
describe_selection(EmberGraph *self)
{
  EmberFold fold = ember_graph_find_fold(self, self->selection, NULL);

  if (!self->selects_fold || !fold.n_frames || fold.is_open)
    return ember_describe_branch(self->view_tree, self->selection, self->zoom, &self->style);
  g_autofree char *frames = ember_describe_fold(self->view_tree, fold.first, fold.n_frames, TRUE);
  g_autofree char *figures =
      ember_describe_figures(self->view_tree, fold.first, &self->style, EMBER_NUMBERS_LOCAL);
  /* Translators: "12 runtime frames" with the first and last of them, and their figures. */
  return g_strdup_printf(_("%s (%s), folded; Enter opens"), frames, figures);
}

void
ember_graph_update_hover_text(EmberGraph *self)
{
  if (self->hovered)
    ember_canvas_set_hover_text(self, ember_describe_box(self->layout, self->hovered));
  else
    ember_canvas_set_hover_text(self, self->selection ? describe_selection(self) : NULL);
}

static char *
describe_for_screen_reader(EmberGraph *self)
{
  const EmberBranch *branch = self->selection;
  g_autofree char *frame = NULL;
  const EmberBranch *siblings;
  guint32 n_siblings;

  if (!branch && ember_graph_get_top_hotspot(self)) {
    frame = ember_graph_describe_hotspot(self, ember_graph_get_top_hotspot(self));
    return g_strdup_printf(
        /* Translators: %s is as in "parse: 17% in all". */
        _("No frame is selected. The arrow keys move from frame to frame, and H goes to the top "
          "hotspot, %s."),
        frame);
  }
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

void
ember_graph_show_selection(EmberGraph *self)
{
  g_autofree char *frame = describe_for_screen_reader(self);
  g_autofree char *description = ember_graph_add_selected_notes_to(self, frame);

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
    ember_graph_show_selection(self);
  } else {
    ember_analysis_select(self->analysis, branch);
  }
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
  self->selects_fold = FALSE;
  self->follows_hotspot |= get_profile(view_tree) != get_profile(self->view_tree);
  g_clear_pointer(&self->colors, g_free);
  g_set_object(&self->view_tree, view_tree);
  self->zoom = view_tree ? ember_view_tree_get_root(view_tree) : NULL;
  self->viewport = (EmberViewport){0, 1};
  if (view_tree && !self->is_detached) {
    self->zoom = ember_analysis_get_zoom(self->analysis);
    self->viewport = ember_analysis_get_viewport(self->analysis);
    self->selection = ember_analysis_get_selection(self->analysis);
  }

  ember_graph_plan_folds(self);
  if (ember_graph_is_animating(self))
    adw_animation_skip(self->animation);
  self->camera.viewport = self->viewport;
  self->wants_framing = TRUE;
  ember_graph_unfold_selection(self);
  ember_graph_refit(self);
  ember_graph_show_selection(self);
}

static void
update_style(EmberGraph *self)
{
  gboolean icicle = self->style.icicle;
  gboolean was_compact = self->style.compact;

  self->style = ember_canvas_get_style(self);
  self->style.min_width = self->style.compact ? EMBER_COMPACT_MIN_WIDTH
                                              : 1.0 / gtk_widget_get_scale_factor(GTK_WIDGET(self));
  if (self->is_detached)
    self->style.icicle = icicle;
  g_clear_pointer(&self->colors, g_free);
  ember_graph_plan_folds(self);
  self->wants_framing |= self->style.compact != was_compact;
  ember_graph_refit(self);
  ember_graph_show_selection(self);
}

static void
ember_graph_update(gpointer widget, EmberStale stale)
{
  EmberGraph *self = widget;
  EmberViewTree *view_tree = ember_analysis_get_view_tree(self->analysis);

  if (stale & EMBER_STALE_LOOKS)
    update_style(self);
  if (stale & (EMBER_STALE_TREE | EMBER_STALE_SEARCH))
    ember_graph_invalidate(self);
  if (self->is_detached)
    return;
  if (stale & EMBER_STALE_TREE)
    show_view_tree(self, view_tree);
  /* Whoever hears of a new tree first may zoom or select before this graph has heard of it. */
  if (self->view_tree != view_tree)
    return;

  if (stale & EMBER_STALE_ZOOM) {
    self->zoom = ember_analysis_get_zoom(self->analysis);
    self->viewport = ember_analysis_get_viewport(self->analysis);
    ember_graph_follow_zoom(self);
  }
  if (stale & EMBER_STALE_SELECTION) {
    self->selects_fold &= self->selection == ember_analysis_get_selection(self->analysis);
    self->selection = ember_analysis_get_selection(self->analysis);
    self->follows_hotspot = FALSE;
    ember_graph_unfold_selection(self);
    ember_graph_show_selection(self);
  }
  if (stale & EMBER_STALE_SEARCH) {
    /* Hits leave their folds. */
    self->follows_hotspot = FALSE;
    if (self->style.compact)
      ember_graph_refit(self);
    ember_graph_scroll_to_hits(self);
  }
  if (stale & EMBER_STALE_REVEAL)
    ember_graph_scroll_to_selection(self);
}

static gboolean
ember_graph_has_picture(EmberCanvas *canvas)
{
  return EMBER_GRAPH(canvas)->view_tree != NULL;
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
}

static void
ember_graph_dispose(GObject *object)
{
  EmberGraph *self = EMBER_GRAPH(object);

  g_clear_handle_id(&self->recount_source, g_source_remove);
  g_clear_object(&self->animation);
  ember_graph_invalidate(self);
  self->zoom = self->selection = NULL;
  g_clear_pointer(&self->colors, g_free);
  g_clear_pointer(&self->overview, gsk_render_node_unref);
  g_clear_pointer(&self->opened, g_free);
  g_clear_pointer(&self->unfolded, g_ptr_array_unref);
  self->folds = (EmberFolds){0};
  g_clear_object(&self->tooltip);
  g_clear_object(&self->view_tree);
  self->analysis = NULL;
  g_clear_handle_id(&self->hover_source, g_source_remove);
  G_OBJECT_CLASS(ember_graph_parent_class)->dispose(object);
}

static void
ember_graph_class_init(EmberGraphClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  EmberCanvasClass *canvas_class = EMBER_CANVAS_CLASS(klass);

  object_class->dispose = ember_graph_dispose;
  widget_class->measure = ember_graph_measure;
  widget_class->size_allocate = ember_graph_size_allocate;
  widget_class->snapshot = ember_graph_snapshot;
  canvas_class->update = ember_graph_update;
  canvas_class->has_picture = ember_graph_has_picture;
  canvas_class->draw = ember_graph_draw;
  ember_graph_class_init_camera(canvas_class);
  ember_graph_class_init_pointer(canvas_class);
  ember_graph_class_init_keys(canvas_class);

  g_signal_new("function-activated", EMBER_TYPE_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new("zoom-changed", EMBER_TYPE_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);

  gtk_widget_class_set_css_name(widget_class, "flamegraph");
}

static void
ember_graph_init(EmberGraph *self)
{
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _("Flame graph"), -1);
  self->unfolded = g_ptr_array_new_with_free_func(g_free);
  ember_graph_init_camera(self);
}

static GtkWidget *
create(EmberAnalysis *analysis, gboolean is_detached, gboolean icicle)
{
  EmberGraph *self = g_object_new(EMBER_TYPE_GRAPH, NULL);

  self->analysis = analysis;
  self->is_detached = is_detached;
  self->style.icicle = icicle;
  ember_canvas_bind(self, analysis);
  g_signal_connect_object(analysis, "highlight-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(analysis, "notes-changed", G_CALLBACK(ember_graph_forget_notes), self,
                          G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}

GtkWidget *
ember_graph_new(EmberAnalysis *analysis)
{
  return create(analysis, FALSE, FALSE);
}

GtkWidget *
ember_graph_new_detached(EmberAnalysis *analysis, gboolean icicle)
{
  return create(analysis, TRUE, icicle);
}

void
ember_graph_set_view_tree(EmberGraph *self, EmberViewTree *view_tree)
{
  g_return_if_fail(EMBER_IS_GRAPH(self) && self->is_detached);
  show_view_tree(self, view_tree);
}

EmberBranch *
ember_graph_get_zoom(EmberGraph *self)
{
  return self->zoom;
}
