/* Folded stacks: a line per stack, with two counts in a comparison. */
#include "app/export/ember-data-writers.h"
#include "app/export/ember-graph-content.h"
#include "model/symbols/ember-symbol.h"
#include "widgets/render/ember-describe.h"

typedef struct {
  EmberViewTree *view_tree;
  EmberSink *sink;
  gboolean raw_names;
  GString *stack;
  GArray *ends; /* of gsize, per depth: where that frame ends in `stack` */
} Writer;

static void
enter(Writer *self, const EmberBranch *branch)
{
  g_array_set_size(self->ends, branch->depth + 1);
  if (branch->depth == 0)
    return;
  g_string_truncate(self->stack, g_array_index(self->ends, gsize, branch->depth - 1));
  if (branch->depth > 1)
    g_string_append_c(self->stack, ';');
  gsize start = self->stack->len;
  g_string_append(self->stack, ember_branch_get_name(self->view_tree, branch, self->raw_names));
  g_strdelimit(self->stack->str + start, ";", ':');
  g_string_append(self->stack, ember_kind_get_suffix(branch->stated_kind));
  g_array_index(self->ends, gsize, branch->depth) = self->stack->len;
}

/* `self` will not do: bottom-up, it is not the weight of the stacks that end at the branch. */
static void
write_own_weight(Writer *self, EmberBranch *branch)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(self->view_tree);
  gint64 after = branch->total;
  gint64 before = branch->baseline_total;
  guint32 n_children;
  const EmberBranch *children = ember_view_tree_get_children(self->view_tree, branch, &n_children);
  for (guint32 i = 0; i < n_children; i++) {
    after -= children[i].total;
    before -= children[i].baseline_total;
  }
  if (after == 0 && before == 0)
    return;

  /* A lone separator is the stack of no frames. */
  ember_sink_put(self->sink, branch->depth ? self->stack->str : ";");
  if (tree->baseline) {
    ember_sink_put(self->sink, " ");
    ember_sink_put_number(self->sink, before, tree->metric->decimals);
  }
  ember_sink_put(self->sink, " ");
  ember_sink_put_number(self->sink, after, tree->metric->decimals);
  ember_sink_put(self->sink, "\n");
}

gboolean
ember_write_folded(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink,
                   GError **error)
{
  g_autoptr(EmberViewTree) view_tree = ember_view_tree_new(tree);
  EmberBranch *top = ember_export_find_zoom(view_tree, options, error);
  if (!top)
    return FALSE;
  g_autoptr(GString) stack = g_string_new(NULL);
  g_autoptr(GArray) ends = g_array_new(FALSE, TRUE, sizeof(gsize));
  Writer writer = {view_tree, sink, options->state.style.raw_names, stack, ends};

  g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
  for (EmberBranch *branch = top->parent; branch; branch = branch->parent)
    g_ptr_array_add(ancestors, branch);
  for (guint i = ancestors->len; i > 0; i--)
    enter(&writer, ancestors->pdata[i - 1]);

  for (EmberBranch *branch = top; branch && ember_sink_is_open(sink);
       branch = ember_view_tree_next_once(view_tree, branch, top, TRUE)) {
    enter(&writer, branch);
    write_own_weight(&writer, branch);
  }
  return TRUE;
}
