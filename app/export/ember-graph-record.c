#include "app/export/ember-graph-record.h"

#include "app/export/ember-svg.h"
#include "parsers/formats/flamegraph/ember-own-svg.h"
#include "widgets/render/ember-describe.h"

/* What tells a function from its namesakes, without the folders of the machine that it ran on. */
typedef struct {
  const char *symbol;
  char *module;
  char *file;
} Identity;

struct _EmberGraphRecord {
  const EmberLayout *layout;
  gint64 *omitted;           /* per box: the total of its children that have none */
  EmberFunctionTable *table; /* NULL if the boxes tell everything */
  guint8 *is_first;          /* per box: no earlier one is of its function */
  GHashTable *identities;    /* EmberFunction → Identity */
  GHashTable *uses;          /* an identity as text → how many functions have it */
};

/* Returns whether any box lacks a child. */
static gboolean
find_omitted(EmberGraphRecord *self)
{
  const EmberLayout *layout = self->layout;
  g_autoptr(GArray) latest = g_array_new(FALSE, FALSE, sizeof(guint)); /* box, per depth */
  gboolean has_any = FALSE;
  for (guint i = 0; i < layout->n_boxes; i++) {
    EmberBranch *branch = layout->boxes[i].branch;
    if (layout->boxes[i].n_merged)
      continue;
    guint32 n_children;
    const EmberBranch *children =
        ember_view_tree_get_children(layout->scene.view_tree, branch, &n_children);
    for (guint32 child = 0; child < n_children; child++)
      self->omitted[i] += children[child].total;
    if (branch->depth >= latest->len)
      g_array_set_size(latest, branch->depth + 1);
    g_array_index(latest, guint, branch->depth) = i;
    if (branch->parent)
      self->omitted[g_array_index(latest, guint, branch->depth - 1)] -= branch->total;
  }
  for (guint i = 0; i < layout->n_boxes; i++)
    has_any |= self->omitted[i] != 0;
  return has_any;
}

static void
free_identity(gpointer data)
{
  Identity *identity = data;
  g_free(identity->module);
  g_free(identity->file);
  g_free(identity);
}

static EmberFunctionTable *
tabulate(const EmberLayout *layout, EmberCallTree *tree)
{
  g_autofree guint8 *is_drawn = g_new0(guint8, tree->profile->n_functions);
  for (guint i = 0; i < layout->n_boxes; i++)
    is_drawn[layout->boxes[i].branch->function] = TRUE;
  return ember_function_table_new_partial(tree, is_drawn);
}

/* Of a path or a URL. Where a URL has no path, its last part is a host, perhaps with a password. */
static char *
dup_last_part(const char *path)
{
  const char *end = path + strcspn(path, "?#");
  const char *start = end;
  while (start > path && !strchr("/\\@", start[-1]))
    start--;
  return g_strndup(start, end - start);
}

static void
identify(EmberGraphRecord *self, const EmberFunction *function, const char *shown_name)
{
  Identity *identity = g_new(Identity, 1);
  *identity = (Identity){strpbrk(function->symbol, "/\\") ? shown_name : function->symbol,
                         dup_last_part(function->module), dup_last_part(function->file)};
  g_hash_table_insert(self->identities, (gpointer)function, identity);

  char *key = g_strdup_printf("%s\n%s\n%s\n%u", identity->symbol, identity->module, identity->file,
                              function->line);
  guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(self->uses, key)) + 1;
  g_hash_table_insert(self->uses, key, GUINT_TO_POINTER(uses));
  if (uses > 1) {
    /* A number stands for the folder that told them apart. */
    char **place = *identity->file ? &identity->file : &identity->module;
    g_autofree char *name = *place;
    *place = g_strdup_printf("(%u)/%s", uses, name);
  }
}

/* Settles all that depends on the order of the boxes. */
static void
meet_functions(EmberGraphRecord *self, const EmberProfile *profile)
{
  const EmberLayout *layout = self->layout;
  g_autofree guint8 *is_met = g_new0(guint8, profile->n_functions);
  for (guint i = 0; i < layout->n_boxes; i++) {
    const EmberBranch *branch = layout->boxes[i].branch;
    if (layout->boxes[i].n_merged || is_met[branch->function])
      continue;
    is_met[branch->function] = self->is_first[i] = TRUE;
    if (profile->functions[branch->function].is_ambiguous)
      identify(self, &profile->functions[branch->function],
               ember_branch_get_name(layout->scene.view_tree, branch, layout->style.raw_names));
  }
}

EmberGraphRecord *
ember_graph_record_new(const EmberLayout *layout, EmberFunctionTable *table)
{
  EmberCallTree *tree = ember_view_tree_get_tree(layout->scene.view_tree);
  EmberGraphRecord *self = g_new(EmberGraphRecord, 1);
  *self = (EmberGraphRecord){
      .layout = layout,
      .omitted = g_new0(gint64, layout->n_boxes),
      .is_first = g_new0(guint8, layout->n_boxes),
      .identities = g_hash_table_new_full(NULL, NULL, NULL, free_identity),
      .uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
  };
  if (layout->is_list || find_omitted(self) || tree->metric->exact_total)
    self->table = table ? ember_function_table_ref(table) : tabulate(layout, tree);
  meet_functions(self, tree->profile);
  return self;
}

void
ember_graph_record_free(EmberGraphRecord *self)
{
  g_clear_pointer(&self->table, ember_function_table_unref);
  g_hash_table_unref(self->identities);
  g_hash_table_unref(self->uses);
  g_free(self->is_first);
  g_free(self->omitted);
  g_free(self);
}

/* Once for each function: its figures, with those of its frames that the picture lacks. */
static void
introduce(const EmberGraphRecord *self, EmberFunctionId function, EmberSink *sink)
{
  const EmberFigures *figures = &self->table->figures[function];
  if (figures->is_lower_bound) {
    ember_svg_put_attribute(sink, "ember:lower-bound", "true");
  } else if (!self->layout->is_list) {
    ember_svg_put_integer(sink, "ember:function-self", figures->self);
    ember_svg_put_integer(sink, "ember:function-total", figures->total);
  }
}

void
ember_graph_record_write(const EmberGraphRecord *self, const EmberBox *box, EmberSink *sink)
{
  const EmberBranch *branch = box->branch;
  EmberViewTree *view_tree = self->layout->scene.view_tree;
  const EmberFunction *function = ember_view_tree_get_function(view_tree, branch);
  gint64 omitted = self->omitted[box - self->layout->boxes];
  if (branch->stated_kind != EMBER_KIND_UNKNOWN)
    ember_svg_put_integer(sink, "ember:kind", ember_own_svg_number_kind(branch->stated_kind));
  if (function->is_ambiguous) {
    const Identity *identity = g_hash_table_lookup(self->identities, function);
    ember_svg_put_attribute(sink, "ember:symbol", identity->symbol);
    ember_svg_put_attribute(sink, "ember:module", identity->module);
    ember_svg_put_attribute(sink, "ember:file", identity->file);
    ember_svg_put_integer(sink, "ember:line", function->line);
  }
  if (omitted != 0)
    ember_svg_put_integer(sink, "ember:omitted", omitted);
  if (self->table && branch->parent && self->is_first[box - self->layout->boxes])
    introduce(self, branch->function, sink);
}
