/* Gathers a tab's view state from its parts, and hands one out to them. */
#include "app/dialogs/ember-dialogs.h"
#include "app/document/ember-document-view-private.h"
#include "widgets/common/ember-appearance.h"
#include "widgets/graph/ember-graph-view.h"
#include "widgets/time/ember-timeline-view.h"

#include <glib/gi18n.h>

static gpointer
copy_key(gconstpointer key, gpointer data)
{
  return g_strdup(key);
}

void
ember_document_view_get_state(EmberDocumentView *self, EmberViewState *state)
{
  const EmberSource *baseline = ember_document_get_baseline(self->document);
  GtkWidget *page = gtk_stack_get_visible_child(self->views);

  ember_view_state_init(state);
  state->style = *ember_appearance_get_style(ember_appearance_get_default());
  ember_analysis_get_state(self->analysis, state);
  if (EMBER_IS_GRAPH_VIEW(page) && state->style.compact)
    g_ptr_array_extend(
        state->unfolded,
        (GPtrArray *)ember_graph_get_unfolded(ember_graph_view_get_graph(EMBER_GRAPH_VIEW(page))),
        copy_key, NULL);
  if (baseline)
    g_ptr_array_extend_and_steal(state->baseline, ember_source_list_arguments(baseline));
  if (!EMBER_IS_TIMELINE_VIEW(page)) {
    ember_field_read(ember_fields_find(ember_view_state_fields, "view"), state,
                     gtk_stack_get_visible_child_name(self->views), NULL);
    return;
  }
  EmberTimePicture picture = ember_timeline_view_get_picture(EMBER_TIMELINE_VIEW(page));
  if (picture == EMBER_TIME_PICTURE_HEAT_MAP) {
    state->view = EMBER_VIEW_HEATMAP;
  } else if (picture == EMBER_TIME_PICTURE_CHART) {
    state->view = EMBER_VIEW_TIMELINE;
    state->time_window = ember_timeline_view_get_window(EMBER_TIMELINE_VIEW(page));
  }
}

void
ember_document_view_show_asked(EmberDocumentView *self)
{
  const EmberViewState *asked = &self->asked;
  gboolean is_heat_map = asked->view == EMBER_VIEW_HEATMAP;

  ember_document_view_show_view(self,
                                ember_view_words[is_heat_map ? EMBER_VIEW_TIMELINE : asked->view]);
  if (is_heat_map || asked->view == EMBER_VIEW_TIMELINE)
    ember_timeline_view_show(EMBER_TIMELINE_VIEW(gtk_stack_get_visible_child(self->views)),
                             is_heat_map, asked->time_window);
  if (asked->view == EMBER_VIEW_GRAPH)
    ember_graph_set_unfolded(
        ember_graph_view_get_graph(EMBER_GRAPH_VIEW(gtk_stack_get_visible_child(self->views))),
        asked->unfolded);
  ember_search_bar_show(self->search_bar, asked->search, ember_view_state_get_search_flags(asked));
}

void
ember_document_view_make_search_plain(EmberDocumentView *self)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_auto(EmberViewState) state = {0};

  ember_document_view_get_state(self, &state);
  for (const char *at = state.search; at && *at; at++)
    g_string_append_c(text, *at == '\\' && at[1] ? *++at : *at);

  g_autofree char *escaped = g_regex_escape_string(text->str, -1);
  EmberSearchFlags flags = ember_view_state_get_search_flags(&state) & ~EMBER_SEARCH_REGEX;
  if (g_strcmp0(escaped, state.search) != 0)
    return;
  ember_search_bar_show(self->search_bar, text->str, flags);
  ember_analysis_set_search(self->analysis, text->str, flags);
}

static gboolean
is_at(const EmberBranch *branch, GStrv path)
{
  return !path || (branch && branch->depth == g_strv_length(path));
}

/* The analysis bends a query to a new profile in silence, which would hide a misspelt option. */
static void
check_asked(EmberDocumentView *self)
{
  const EmberCallTree *tree = ember_analysis_get_tree(self->analysis);
  g_auto(EmberViewState) shown = {0};

  if (!self->asked.query || !self->has_shown_content || ember_analysis_is_busy(self->analysis) ||
      ember_document_get_progress(self->document))
    return;
  ember_view_state_copy(&shown, &self->asked);
  ember_query_free(shown.query);
  shown.query = ember_query_copy(tree->query);
  if (!is_at(ember_analysis_get_zoom(self->analysis), shown.zoom))
    g_clear_pointer(&shown.zoom, g_strfreev);
  if (!is_at(ember_analysis_get_selection(self->analysis), shown.selection))
    g_clear_pointer(&shown.selection, g_strfreev);

  g_autoptr(GPtrArray) lost =
      ember_fields_list(ember_view_state_fields, EMBER_FIELD_ALL, &self->asked, &shown);
  g_autofree char *options = g_strjoinv("\n", (GStrv)lost->pdata);
  /* Translators: %s is a list of command-line options, one to a line. */
  g_autofree char *message = g_strdup_printf(
      _("The profile is shown without these options, which do not apply to it:\n%s"), options);
  ember_view_state_clear(&self->asked);
  if (!ember_document_view_finish_resuming(self, lost) && lost->len > 0)
    ember_show_problem(GTK_WIDGET(self), message);
}

/* The document has said why, and has gone back to a query that works. */
static void
forget_query(EmberDocumentView *self)
{
  if (!self->asked.query)
    return;
  ember_query_free(self->asked.query);
  self->asked.query = ember_query_copy(ember_analysis_get_query(self->analysis));
}

void
ember_document_view_show_state(EmberDocumentView *self, const EmberViewState *state)
{
  ember_view_state_clear(&self->asked);
  ember_analysis_set_state(self->analysis, state);
  ember_view_state_copy(&self->asked, state);
  if (self->has_shown_content)
    ember_document_view_show_asked(self);
  check_asked(self);
}

void
ember_document_view_set_state(EmberDocumentView *self, const EmberViewState *state)
{
  ember_document_view_overrule_resume(self);
  ember_document_view_show_state(self, state);
}

void
ember_document_view_watch_state(EmberDocumentView *self)
{
  g_signal_connect_swapped(self->analysis, "notify::busy", G_CALLBACK(check_asked), self);
  g_signal_connect_swapped(self->document, "changed", G_CALLBACK(check_asked), self);
  g_signal_connect_swapped(self->analysis, "failed", G_CALLBACK(forget_query), self);
}
