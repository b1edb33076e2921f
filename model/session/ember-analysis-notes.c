/* A tab's notes. They are no part of a place, so no step in the history loses one. */
#include "model/session/ember-analysis-private.h"

const GPtrArray *
ember_analysis_get_notes(EmberAnalysis *self)
{
  return self->notes;
}

void
ember_analysis_set_notes(EmberAnalysis *self, const GPtrArray *notes)
{
  if (ember_notes_equal(self->notes, notes))
    return;
  g_clear_pointer(&self->note_map, ember_note_map_free);
  g_ptr_array_unref(self->notes);
  self->notes = ember_notes_copy(notes);
  ember_analysis_emit(self, EMBER_ANALYSIS_NOTES_CHANGED);
}

void
ember_analysis_add_notes(EmberAnalysis *self, const GPtrArray *notes)
{
  g_autoptr(GPtrArray) all = ember_notes_copy(self->notes);

  ember_notes_merge(all, notes);
  ember_analysis_set_notes(self, all);
}

const EmberNoteMap *
ember_analysis_get_note_map(EmberAnalysis *self)
{
  if (!self->note_map)
    self->note_map = ember_note_map_new(self->notes, self->shown.tree);
  return self->note_map;
}

GPtrArray *
ember_analysis_find_notes(EmberAnalysis *self, const EmberBranch *branch)
{
  if (!branch || self->notes->len == 0)
    return NULL;
  return ember_note_map_find(ember_analysis_get_note_map(self), branch,
                             ember_view_tree_is_inverted(self->shown.view_tree));
}
