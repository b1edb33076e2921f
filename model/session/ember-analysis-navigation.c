/* Zoom, selection and stepping through frames. */
#include "model/session/ember-analysis-private.h"

/* A revealed frame takes at least this share of the view, so that it can be seen and hit. */
#define READABLE_SHARE 0.03
#define NARROWEST_VIEWPORT 1e-13

static const EmberViewport whole_viewport = {0, 1};

static EmberBranch *
get_root(EmberAnalysis *self)
{
  return ember_view_tree_get_root(self->shown.view_tree);
}

static gboolean
can_zoom(EmberAnalysis *self)
{
  return self->shown.tree && ember_profile_has_stacks(self->shown.tree->profile);
}

static EmberViewport
measure(EmberAnalysis *self, const EmberBranch *branch)
{
  double width = get_root(self)->width;

  if (width <= 0)
    return whole_viewport;
  return (EmberViewport){branch->offset / width, (branch->offset + branch->width) / width};
}

/* `inner` as fractions of `outer`. */
static EmberViewport
relate(EmberViewport inner, EmberViewport outer)
{
  double width = MAX(outer.right - outer.left, G_MINDOUBLE);

  return (EmberViewport){(inner.left - outer.left) / width, (inner.right - outer.left) / width};
}

static gboolean
covers(EmberViewport outer, EmberViewport inner)
{
  double slack = (inner.right - inner.left) * 1e-6;

  return outer.left <= inner.left + slack && outer.right >= inner.right - slack;
}

static EmberBranch *
skip_widthless(EmberBranch *branch)
{
  while (branch->parent && branch->width == 0)
    branch = branch->parent;
  return branch;
}

/* A change of grouping or a focus takes frames off the start of a path. */
static EmberBranch *
resolve_loosely(EmberViewTree *view_tree, GStrv path)
{
  EmberBranch *branch = ember_view_tree_resolve(view_tree, (const char *const *)path);

  if (branch->parent || !path || !path[0])
    return branch;
  return ember_view_tree_resolve(view_tree, (const char *const *)path + 1);
}

void
ember_analysis_restore_zoom(EmberAnalysis *self)
{
  EmberPlace *place = ember_analysis_get_place(self);
  EmberViewport asked = place->state.viewport;
  guint depth = place->state.zoom ? g_strv_length(place->state.zoom) : 0;
  EmberViewport frame, within;

  self->zoom = can_zoom(self)
                   ? skip_widthless(resolve_loosely(self->shown.view_tree, place->state.zoom))
                   : get_root(self);
  frame = measure(self, self->zoom);
  within = self->zoom->depth == depth && can_zoom(self) ? place->within_zoom : whole_viewport;
  self->viewport = (EmberViewport){frame.left + within.left * (frame.right - frame.left),
                                   frame.right - (1 - within.right) * (frame.right - frame.left)};
  if (asked.left < asked.right && can_zoom(self)) {
    self->viewport = asked;
    place->within_zoom = relate(asked, frame);
  }
}

gboolean
ember_analysis_restore_selection(EmberAnalysis *self)
{
  GStrv path = ember_analysis_get_place(self)->state.selection;
  EmberBranch *branch;

  if (!path)
    return FALSE;
  branch = ember_view_tree_resolve(self->shown.view_tree, (const char *const *)path);
  self->selection = branch->depth == g_strv_length(path) ? branch : NULL;
  g_clear_pointer(&self->steps, g_array_unref);
  return TRUE;
}

static GStrv
dup_path(EmberAnalysis *self, EmberBranch *branch)
{
  return branch && branch->parent ? ember_view_tree_dup_path(self->shown.view_tree, branch) : NULL;
}

void
ember_analysis_get_state(EmberAnalysis *self, EmberViewState *state)
{
  EmberViewport fitted = measure(self, self->zoom);
  const EmberSearch *search = self->search;

  ember_query_free(state->query);
  state->query = ember_query_copy(self->shown.tree->query);
  state->zoom = dup_path(self, self->zoom);
  state->selection = dup_path(self, self->selection);
  if (self->viewport.left != fitted.left || self->viewport.right != fitted.right)
    state->viewport = self->viewport;
  if (search) {
    state->search = search->flags & EMBER_SEARCH_REGEX ? g_strdup(search->text)
                                                       : g_regex_escape_string(search->text, -1);
    state->ignores_case = !(search->flags & EMBER_SEARCH_MATCH_CASE);
  }
  g_ptr_array_unref(state->notes);
  state->notes = ember_notes_copy(self->notes);
  state->style.raw_names = self->raw_names;
}

/* Moves there and notes it in the history. An open step is replaced by the next open one. */
static void
move(EmberAnalysis *self, EmberBranch *zoom, EmberViewport viewport, gboolean is_open)
{
  EmberPlace *place = ember_analysis_get_place(self);
  gboolean keeps_path = is_open && place->is_open && zoom == self->zoom;

  if (zoom == self->zoom && viewport.left == self->viewport.left &&
      viewport.right == self->viewport.right)
    return;
  if (!is_open || !place->is_open)
    place = ember_analysis_add_place(self);
  if (!keeps_path) {
    g_strfreev(place->state.zoom);
    place->state.zoom = ember_view_tree_dup_path(self->shown.view_tree, zoom);
  }
  place->within_zoom = relate(viewport, measure(self, zoom));
  place->is_open = is_open;
  self->zoom = zoom;
  self->viewport = viewport;
  ember_analysis_emit(self, EMBER_ANALYSIS_ZOOM_CHANGED);
}

EmberBranch *
ember_analysis_get_zoom(EmberAnalysis *self)
{
  return self->zoom;
}

EmberViewport
ember_analysis_get_viewport(EmberAnalysis *self)
{
  return self->viewport;
}

gboolean
ember_analysis_is_zoomed(EmberAnalysis *self)
{
  return self->zoom && (self->zoom->parent || !covers(self->viewport, whole_viewport));
}

void
ember_analysis_zoom_to(EmberAnalysis *self, EmberBranch *branch)
{
  if (!can_zoom(self))
    return;
  branch = skip_widthless(branch ? branch : get_root(self));
  move(self, branch, measure(self, branch), FALSE);
}

void
ember_analysis_set_viewport(EmberAnalysis *self, EmberViewport viewport)
{
  double width = CLAMP(viewport.right - viewport.left, NARROWEST_VIEWPORT, 1);
  EmberBranch *zoom = self->zoom;

  if (!can_zoom(self))
    return;
  viewport.left = CLAMP(viewport.left, 0, 1 - width);
  viewport.right = viewport.left + width;
  while (zoom->parent && !covers(measure(self, zoom), viewport))
    zoom = zoom->parent;
  move(self, zoom, viewport, TRUE);
}

EmberBranch *
ember_analysis_get_selection(EmberAnalysis *self)
{
  return self->selection;
}

EmberFunctionId
ember_analysis_get_selected_function(EmberAnalysis *self)
{
  return self->selection ? self->selection->function : EMBER_NONE;
}

void
ember_analysis_select(EmberAnalysis *self, EmberBranch *branch)
{
  g_clear_pointer(&ember_analysis_get_place(self)->state.selection, g_strfreev);
  if (branch == self->selection)
    return;
  g_clear_pointer(&self->steps, g_array_unref);
  self->selection = branch;
  ember_analysis_emit(self, EMBER_ANALYSIS_SELECTION_CHANGED);
}

/* Bottom-up, a function's own row at the top is the one to show, if it has one. */
static EmberBranch *
find_heaviest_frame(EmberAnalysis *self, EmberFunctionId function)
{
  const EmberCallTree *tree = self->shown.tree;
  const gint64 *weight = tree->query->inverted && self->shown.functions->figures[function].self
                             ? tree->weights->self
                             : tree->weights->magnitude;
  EmberNodeId heaviest = EMBER_NONE;

  for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++)
    if (tree->shape->function[node] == function && ember_call_tree_has_node(tree, node) &&
        (heaviest == EMBER_NONE || ABS(weight[node]) > ABS(weight[heaviest])))
      heaviest = node;
  return ember_view_tree_locate(self->shown.view_tree, heaviest);
}

void
ember_analysis_select_function(EmberAnalysis *self, EmberFunctionId function)
{
  if (self->shown.tree && function != ember_analysis_get_selected_function(self))
    ember_analysis_select(self,
                          function == EMBER_NONE ? NULL : find_heaviest_frame(self, function));
}

void
ember_analysis_carry_selection(EmberAnalysis *self, EmberViewTree *old)
{
  const EmberProfile *profile = self->shown.tree->profile;
  g_auto(GStrv) path = NULL;
  const char *key;

  if (ember_analysis_restore_selection(self) || !self->selection)
    return;
  path = ember_view_tree_dup_path(old, self->selection);
  key = self->selection->parent ? path[self->selection->depth - 1] : NULL;
  self->selection = resolve_loosely(self->shown.view_tree, path);
  if (!key || ember_function_has_key(&profile->functions[self->selection->function], key))
    return;

  /* The frame is gone from there, but its function may still be somewhere. */
  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    if (self->shown.functions->figures[id].n_frames &&
        ember_function_has_key(&profile->functions[id], key)) {
      self->selection = find_heaviest_frame(self, id);
      return;
    }
  if (!self->selection->parent)
    self->selection = NULL;
}

static void
bring_into_view(EmberAnalysis *self, EmberBranch *branch)
{
  EmberViewport frame = measure(self, branch), view = self->viewport;
  EmberBranch *zoom = branch;

  if (!can_zoom(self) || branch->width == 0 || covers(frame, view) ||
      (covers(view, frame) &&
       frame.right - frame.left >= (view.right - view.left) * READABLE_SHARE))
    return;
  while (zoom->parent && branch->width >= zoom->parent->width * READABLE_SHARE)
    zoom = zoom->parent;
  move(self, zoom, measure(self, zoom), TRUE);
}

void
ember_analysis_reveal(EmberAnalysis *self, EmberBranch *branch)
{
  if (!branch)
    return;
  ember_analysis_select(self, branch);
  bring_into_view(self, branch);
  ember_analysis_emit(self, EMBER_ANALYSIS_REVEALED);
}

static gboolean
start_stepping(EmberAnalysis *self, EmberFunctionId function)
{
  g_clear_pointer(&self->steps, g_array_unref);
  if (!self->shown.tree || (function == EMBER_NONE && !self->search))
    return FALSE;
  self->stepped_function = function;
  self->steps = function == EMBER_NONE
                    ? ember_call_tree_find_functions(self->shown.tree, self->search->functions)
                    : ember_call_tree_find_function(self->shown.tree, function);
  if (self->steps->len == 0)
    g_clear_pointer(&self->steps, g_array_unref);
  return self->steps != NULL;
}

void
ember_analysis_step(EmberAnalysis *self, EmberFunctionId function, int direction)
{
  gboolean is_under_way = self->steps && self->stepped_function == function;
  EmberBranch *branch = NULL;

  if (!is_under_way && !start_stepping(self, function))
    return;
  if (!is_under_way)
    self->step = direction > 0 ? self->steps->len - 1 : 0;

  /* Bottom-up, several nodes may show as one frame. */
  for (guint tried = 0; tried < self->steps->len; tried++) {
    self->step = (self->step + (direction > 0 ? 1 : self->steps->len - 1)) % self->steps->len;
    branch = ember_view_tree_locate(self->shown.view_tree,
                                    g_array_index(self->steps, EmberNodeId, self->step));
    if (branch && (branch != self->selection || !is_under_way))
      break;
  }
  if (!branch)
    return;
  self->selection = branch;
  ember_analysis_emit(self, EMBER_ANALYSIS_SELECTION_CHANGED);
  ember_analysis_reveal(self, branch);
}

gboolean
ember_analysis_get_step(EmberAnalysis *self, guint *position, guint *count)
{
  *position = self->steps ? self->step + 1 : 0;
  *count = self->steps ? self->steps->len : 0;
  return self->steps != NULL;
}
