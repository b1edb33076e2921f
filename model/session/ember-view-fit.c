#include "model/session/ember-view-fit.h"

#include "model/session/ember-analysis-private.h"

#define QUERY_GROUPS (EMBER_STATE_QUERY | EMBER_STATE_COMPARISON)

void
ember_view_state_init_for(EmberViewState *self, const EmberProfile *profile)
{
  ember_view_state_init(self);
  ember_query_default_leaf(self->query, NULL, profile);
}

static void
fit_threads(GPtrArray *labels, const EmberProfile *profile, GPtrArray *lost)
{
  for (guint i = 0; i < labels->len; i++) {
    g_autoptr(GPtrArray) heirs = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(heirs, g_strdup(labels->pdata[i]));
    ember_adapt_thread_labels(heirs, profile);
    if (heirs->len == 0)
      g_ptr_array_add(lost, g_strconcat("--only-thread=", labels->pdata[i], NULL));
  }
  ember_adapt_thread_labels(labels, profile);
}

/* Replaces `*tree` if the words give one that has something to show. */
static gboolean
try_words(const GPtrArray *words, EmberProfile *profile, EmberCallTree **tree,
          GCancellable *cancellable)
{
  g_auto(EmberViewState) state = {0};
  g_autoptr(EmberCallTree) made = NULL;

  ember_view_state_init(&state);
  ember_view_state_read_words(&state, (const char *const *)words->pdata, QUERY_GROUPS, NULL);
  if (ember_view_state_check(&state, NULL))
    made = ember_call_tree_new(profile, state.query, *tree, cancellable, NULL);
  if (!made || made->weights->magnitude[EMBER_ROOT] == 0 ||
      (made->baseline && made->baseline->magnitude[EMBER_ROOT] == 0))
    return FALSE;
  g_set_object(tree, made);
  return TRUE;
}

static gboolean
has_hits(const EmberViewState *state, EmberCallTree *tree, GCancellable *cancellable)
{
  g_autoptr(EmberSearch) search = ember_search_new(
      tree, state->search, ember_view_state_get_search_flags(state), NULL, cancellable, NULL);

  return search && search->n_frames > 0;
}

void
ember_view_state_fit(EmberViewState *self, EmberProfile *profile, GPtrArray *lost,
                     GCancellable *cancellable)
{
  g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(EmberCallTree) tree = NULL;

  fit_threads(self->query->thread_labels, profile, lost);
  g_auto(GStrv) words = ember_view_state_to_words(self, QUERY_GROUPS);
  for (GStrv word = words; *word; word++)
    g_ptr_array_add(kept, *word);

  if (!try_words(kept, profile, &tree, cancellable)) {
    g_ptr_array_set_size(kept, 0);
    for (GStrv word = words; *word && !g_cancellable_is_cancelled(cancellable); word++) {
      g_ptr_array_add(kept, *word);
      if (!try_words(kept, profile, &tree, cancellable))
        g_ptr_array_add(lost, g_strdup(g_ptr_array_steal_index(kept, kept->len - 1)));
    }
    ember_query_free(self->query);
    self->query = tree ? ember_query_copy(tree->query) : ember_query_new();
  }
  if (self->search && !(tree && has_hits(self, tree, cancellable))) {
    g_ptr_array_add(lost, g_strconcat("--search=", self->search, NULL));
    g_clear_pointer(&self->search, g_free);
    self->ignores_case = FALSE;
  }
}
