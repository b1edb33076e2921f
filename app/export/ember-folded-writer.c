/* Folded stacks: a line per stack, with two counts in a comparison. */
#include "app/export/ember-data-writers.h"
#include "app/export/ember-graph-content.h"
#include "model/profile/ember-symbol.h"
#include "widgets/render/ember-describe.h"

typedef struct {
  EmberOutline *outline;
  EmberSink *sink;
  gboolean raw_names;
  GString *stack;
  GArray *ends; /* of gsize, per depth: where that frame ends in `stack` */
} Folder;

static void
enter(Folder *self, const EmberBranch *branch)
{
  g_array_set_size(self->ends, branch->depth + 1);
  if (branch->depth == 0)
    return;
  g_string_truncate(self->stack, g_array_index(self->ends, gsize, branch->depth - 1));
  if (branch->depth > 1)
    g_string_append_c(self->stack, ';');
  gsize start = self->stack->len;
  g_string_append(self->stack, ember_branch_get_name(self->outline, branch, self->raw_names));
  g_strdelimit(self->stack->str + start, ";", ':');
  g_string_append(self->stack, ember_kind_get_suffix(branch->stated_kind));
  g_array_index(self->ends, gsize, branch->depth) = self->stack->len;
}

/* `self` will not do: bottom-up, it is not the weight of the stacks that end at the branch. */
static void
write_own_weight(Folder *self, EmberBranch *branch)
{
  const EmberCallTree *tree = ember_outline_get_tree(self->outline);
  gint64 after = branch->total;
  gint64 before = branch->baseline_total;
  guint32 n_children;
  const EmberBranch *children = ember_outline_get_children(self->outline, branch, &n_children);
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
  g_autoptr(EmberOutline) outline = ember_outline_new(tree);
  EmberBranch *top = ember_export_find_zoom(outline, options, error);
  if (!top)
    return FALSE;
  g_autoptr(GString) stack = g_string_new(NULL);
  g_autoptr(GArray) ends = g_array_new(FALSE, TRUE, sizeof(gsize));
  Folder folder = {outline, sink, options->style.raw_names, stack, ends};

  g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
  for (EmberBranch *branch = top->parent; branch; branch = branch->parent)
    g_ptr_array_add(ancestors, branch);
  for (guint i = ancestors->len; i > 0; i--)
    enter(&folder, ancestors->pdata[i - 1]);

  for (EmberBranch *branch = top; branch && ember_sink_is_open(sink);
       branch = ember_outline_next_once(outline, branch, top, TRUE)) {
    enter(&folder, branch);
    write_own_weight(&folder, branch);
  }
  return TRUE;
}
