/* A tab's partial graph: it comes during a slow first load, and gives way to the content. */
#include "app/document/ember-document-view-private.h"

void
ember_document_view_update_partial(EmberDocumentView *self, double fraction, const char *detail)
{
  EmberAnalysis *analysis = ember_partial_load_poll(self->partial_load);

  if (!analysis)
    return;
  if (!self->partial_view) {
    const EmberQuery *asked = ember_analysis_get_query(self->analysis);

    self->partial_view = ember_partial_view_new(analysis, ember_query_has_filters(asked));
    gtk_stack_add_child(self->states, GTK_WIDGET(self->partial_view));
    gtk_stack_set_visible_child(self->states, GTK_WIDGET(self->partial_view));
    if (gtk_widget_get_child_visible(GTK_WIDGET(self)))
      gtk_widget_grab_focus(GTK_WIDGET(self->partial_view));
  }
  ember_partial_view_set_progress(self->partial_view, fraction, detail);
}

void
ember_document_view_end_partial(EmberDocumentView *self)
{
  EmberPartialView *view = g_steal_pointer(&self->partial_view);

  g_clear_pointer(&self->partial_load, ember_partial_load_free);
  if (!view)
    return;
  if (self->has_shown_content && ember_partial_view_is_in_use(view)) {
    /* A remembered view that has not come back by now would undo what the user has done. */
    if (!self->asked.query)
      ember_document_view_overrule_resume(self);
    ember_document_view_show_view(self, "graph");
    if (gtk_widget_get_child_visible(GTK_WIDGET(self)))
      ember_document_view_focus_view(self);
    /* The user's zoom is newer than one that was asked for. */
    if (ember_partial_view_pass_zoom(view, self->analysis))
      g_clear_pointer(&self->asked.zoom, g_strfreev);
    ember_partial_view_pass_search(view, self->search_bar);
  }
  gtk_stack_remove(self->states, GTK_WIDGET(view));
}
