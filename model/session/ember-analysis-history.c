/* The places that an analysis has been: queries, each with a zoom. */
#include "model/session/ember-analysis-private.h"

#define MOST_PLACES 200

static void
free_place(gpointer data)
{
  EmberPlace *place = data;

  ember_view_state_clear(&place->state);
  g_free(place);
}

void
ember_analysis_init_history(EmberAnalysis *self)
{
  EmberPlace first = {.within_zoom = {0, 1}};

  ember_view_state_init(&first.state);
  self->places = g_ptr_array_new_with_free_func(free_place);
  g_ptr_array_add(self->places, g_memdup2(&first, sizeof first));
}

EmberPlace *
ember_analysis_get_place(EmberAnalysis *self)
{
  return self->places->pdata[self->place];
}

static void
notify_history(EmberAnalysis *self)
{
  g_object_notify(G_OBJECT(self), "can-go-back");
  g_object_notify(G_OBJECT(self), "can-go-forward");
  g_object_notify(G_OBJECT(self), "can-undo");
  g_object_notify(G_OBJECT(self), "can-redo");
}

static EmberPlace *
add_place_with(EmberAnalysis *self, const EmberViewState *state)
{
  EmberPlace *current = ember_analysis_get_place(self);
  EmberPlace copy = {.within_zoom = current->within_zoom};

  ember_view_state_copy(&copy.state, state);
  current->is_open = FALSE;
  g_ptr_array_set_size(self->places, self->place + 1);
  if (self->places->len == MOST_PLACES)
    g_ptr_array_remove_index(self->places, 0);
  self->place = self->places->len;
  g_ptr_array_add(self->places, g_memdup2(&copy, sizeof copy));
  notify_history(self);
  return ember_analysis_get_place(self);
}

EmberPlace *
ember_analysis_add_place(EmberAnalysis *self)
{
  EmberPlace *place = add_place_with(self, &ember_analysis_get_place(self)->state);

  place->state.viewport = (EmberViewport){0, 0};
  g_clear_pointer(&place->state.selection, g_strfreev);
  return place;
}

static gboolean
has_query(EmberAnalysis *self, int index, const EmberQuery *query)
{
  return index >= 0 && index < (int)self->places->len &&
         ember_query_equal(((EmberPlace *)self->places->pdata[index])->state.query, query);
}

void
ember_analysis_amend_place(EmberAnalysis *self)
{
  g_autoptr(EmberQuery) asked = ember_query_copy(ember_analysis_get_place(self)->state.query);
  int first = (int)self->place;

  if (ember_query_equal(asked, self->query))
    return;
  /* The zooms that were made under that query share its fate. */
  while (has_query(self, first - 1, asked))
    first--;
  for (int i = first; has_query(self, i, asked); i++) {
    EmberPlace *place = self->places->pdata[i];

    ember_query_free(place->state.query);
    place->state.query = ember_query_copy(self->query);
  }
  if (has_query(self, first - 1, self->query)) {
    g_ptr_array_remove_index(self->places, first);
    self->place--;
  }
  notify_history(self);
}

void
ember_analysis_set_query(EmberAnalysis *self, const EmberQuery *query)
{
  EmberQuery *wanted = ember_query_copy(query);
  EmberPlace *place = ember_analysis_get_place(self);
  /* A path from the root means nothing once the leaves come first. */
  gboolean turns_over = !place->state.query->inverted != !wanted->inverted;

  if (self->shown.tree)
    ember_query_default_leaf(wanted, place->state.query, self->profile);
  if (self->shown.tree && !ember_query_equal(place->state.query, wanted))
    place = ember_analysis_add_place(self);
  ember_query_free(place->state.query);
  place->state.query = ember_query_copy(wanted);
  if (turns_over) {
    g_clear_pointer(&place->state.zoom, g_strfreev);
    place->within_zoom = (EmberViewport){0, 1};
  }
  ember_analysis_want_query(self, wanted, TRUE);
  notify_history(self);
}

gboolean
ember_analysis_is_previewing(EmberAnalysis *self)
{
  return !ember_query_equal(ember_analysis_get_place(self)->state.query, self->query);
}

int
ember_analysis_find_other_query(EmberAnalysis *self, int direction)
{
  const EmberQuery *query = ember_analysis_get_place(self)->state.query;

  for (int i = (int)self->place + direction; i >= 0 && i < (int)self->places->len; i += direction)
    if (!has_query(self, i, query))
      return i;
  return -1;
}

static void
go_to(EmberAnalysis *self, int index)
{
  if (index < 0 || index >= (int)self->places->len)
    return;
  ember_analysis_get_place(self)->is_open = FALSE;
  self->place = index;
  ember_analysis_want_query(self, ember_query_copy(ember_analysis_get_place(self)->state.query),
                            TRUE);
  if (!ember_job_runner_is_busy(&self->tree_jobs) && self->shown.tree) {
    ember_analysis_restore_zoom(self);
    ember_analysis_emit(self, EMBER_ANALYSIS_ZOOM_CHANGED);
    if (ember_analysis_restore_selection(self))
      ember_analysis_emit(self, EMBER_ANALYSIS_SELECTION_CHANGED);
  }
  notify_history(self);
}

void
ember_analysis_set_state(EmberAnalysis *self, const EmberViewState *state)
{
  EmberPlace *place = ember_analysis_get_place(self);

  if (self->shown.tree && !ember_view_state_equal(&place->state, state))
    place = add_place_with(self, state);
  else
    ember_view_state_copy(&place->state, state);
  place->within_zoom = (EmberViewport){0, 1};
  g_ptr_array_set_size(place->state.notes, 0);
  ember_analysis_add_notes(self, state->notes);
  if (!state->selection)
    ember_analysis_select(self, NULL);
  ember_analysis_set_search(self, state->search, ember_view_state_get_search_flags(state));
  go_to(self, (int)self->place);
}

void
ember_analysis_go_back(EmberAnalysis *self)
{
  go_to(self, (int)self->place - 1);
}

void
ember_analysis_go_forward(EmberAnalysis *self)
{
  go_to(self, (int)self->place + 1);
}

void
ember_analysis_undo(EmberAnalysis *self)
{
  go_to(self, ember_analysis_find_other_query(self, -1));
}

void
ember_analysis_redo(EmberAnalysis *self)
{
  go_to(self, ember_analysis_find_other_query(self, 1));
}
