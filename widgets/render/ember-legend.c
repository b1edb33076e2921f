/* Finds which colours a graph uses, and names them. */
#include "widgets/render/ember-legend.h"

#include "model/symbols/ember-symbol.h"
#include "widgets/render/ember-families.h"
#include "widgets/render/ember-label.h"

#include <glib/gi18n.h>

#define MAX_FAMILIES 8
#define MAX_LABEL_CHARACTERS 32

static void
clear_entry(gpointer data)
{
  g_free(((EmberLegendEntry *)data)->label);
}

static void
add_entry(GArray *legend, EmberColor color, const char *label)
{
  EmberLegendEntry entry = {color, g_strdup(label)};

  g_array_append_val(legend, entry);
}

static void
add_changes(GArray *legend, const EmberStyle *style)
{
  /* Translators: this and the next four are the legend of a comparison with a baseline. */
  add_entry(legend, ember_color_of_change(style, -1), _("Much less"));
  add_entry(legend, ember_color_of_change(style, -0.45), _("Less"));
  add_entry(legend, ember_color_of_change(style, 0), _("Unchanged"));
  add_entry(legend, ember_color_of_change(style, 0.45), _("More"));
  add_entry(legend, ember_color_of_change(style, 1), _("Much more"));
}

static gboolean
is_drawn(const EmberCallTree *tree, EmberNodeId node)
{
  return tree->weights->magnitude[node] != 0;
}

static void
add_kinds(GArray *legend, const EmberStyle *style, const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  g_autofree guint8 *has_own_kind = g_new0(guint8, tree->profile->n_functions);
  guint32 used = 0;

  G_STATIC_ASSERT(EMBER_N_KINDS <= 32);
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    if (!is_drawn(tree, node))
      continue;
    if (shape->kind[node] == EMBER_KIND_UNKNOWN)
      has_own_kind[shape->function[node]] = TRUE;
    else
      used |= 1U << shape->kind[node];
  }
  for (EmberFunctionId id = 0; id < tree->profile->n_functions; id++)
    used |= (guint32)has_own_kind[id] << tree->profile->functions[id].kind;
  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++) {
    if ((used >> kind & 1) && kind != EMBER_KIND_GROUP)
      add_entry(legend, ember_color_of_kind(style, kind), ember_kind_get_label(kind));
  }
}

/* The modules or packages that cover the most of the picture. */
static void
add_families(GArray *legend, const EmberStyle *style, const EmberCallTree *tree)
{
  const EmberProfile *profile = tree->profile;
  g_autofree double *area = g_new0(double, profile->n_functions);
  g_autofree EmberFunctionId *member = g_new0(EmberFunctionId, profile->n_functions);
  g_autoptr(GString) label = g_string_new(NULL);
  double character_width = 1;

  for (EmberNodeId node = 1; node < tree->shape->n_nodes; node++) {
    const EmberFunction *function = &profile->functions[tree->shape->function[node]];
    EmberFunctionId family = ember_palette_get_family(style, function);

    if (function->kind != EMBER_KIND_GROUP) {
      area[family] += (double)tree->weights->magnitude[node];
      member[family] = tree->shape->function[node];
    }
  }

  while (legend->len < MAX_FAMILIES) {
    EmberFunctionId largest = 0;

    for (EmberFunctionId family = 1; family < profile->n_functions; family++)
      largest = area[family] > area[largest] ? family : largest;
    if (area[largest] == 0)
      break;
    area[largest] = 0;
    ember_label_shorten(label, profile->functions[largest].name, MAX_LABEL_CHARACTERS,
                        ember_measure_by_average, &character_width);
    add_entry(legend, ember_color_of_function(style, tree, member[largest], EMBER_KIND_UNKNOWN),
              label->str);
  }
}

/* The last part of a path, with its folder if another ends alike. */
static const char *
name_family(const EmberFamilies *families, guint rank)
{
  const char *name = families->ranked[rank];
  const char *start = strrchr(name, '/');

  if (g_str_equal(name, EMBER_NO_MODULE))
    return _("Other own code");
  if (!start || !start[1] || families->level == EMBER_FAMILY_FUNCTION)
    return name;
  for (guint i = 0; i < families->n_ranked; i++)
    if (i != rank && g_str_has_suffix(families->ranked[i], start)) {
      const char *folder = g_strrstr_len(name, start - name, "/");

      return folder ? folder + 1 : name;
    }
  return start + 1;
}

/* Whose code a frame is, as far as that has an entry. */
typedef enum {
  OTHERS_LIBRARY = 1 << 0,
  OTHERS_RUNTIME = 1 << 1,
  OTHERS_KERNEL = 1 << 2,
} Others;

static Others
classify(EmberOrigin origin, EmberKind kind)
{
  if (origin == EMBER_ORIGIN_RUNTIME)
    return kind == EMBER_KIND_KERNEL ? OTHERS_KERNEL : OTHERS_RUNTIME;
  return origin == EMBER_ORIGIN_LIBRARY ? OTHERS_LIBRARY : 0;
}

static Others
find_others(const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  const EmberFunction *functions = tree->profile->functions;
  const guint8 *origins = ember_call_tree_get_origins(tree);
  gboolean states_kernel = memchr(shape->kind, EMBER_KIND_KERNEL, shape->n_nodes) != NULL;
  Others possible = 0, found = 0;

  /* Knowing what there is to find, the search can mostly end early. */
  for (EmberFunctionId id = 1; id < tree->profile->n_functions; id++)
    possible |= classify(origins[id], EMBER_KIND_UNKNOWN) |
                classify(origins[id], states_kernel ? EMBER_KIND_KERNEL : functions[id].kind);
  for (EmberNodeId node = 1; node < shape->n_nodes && found != possible; node++) {
    EmberFunctionId function = shape->function[node];
    EmberKind kind = shape->kind[node];

    if (is_drawn(tree, node))
      found |= classify(origins[function], kind ? kind : functions[function].kind);
    else
      node = shape->end[node] - 1;
  }
  return found;
}

/* The largest families of own code, then whatever else the tree has. */
static void
add_owners(GArray *legend, const EmberStyle *style, const EmberCallTree *tree)
{
  const EmberFamilies *families = ember_families_obtain(tree);
  Others others = find_others(tree);

  for (guint i = 0; i < families->n_ranked; i++) {
    g_autofree char *label = ember_cut_text(name_family(families, i), MAX_LABEL_CHARACTERS);

    add_entry(legend, ember_color_of_family(style, i), label);
  }
  if (others & OTHERS_LIBRARY)
    add_entry(legend, ember_color_of_origin(style, EMBER_ORIGIN_LIBRARY, FALSE), _("Libraries"));
  if (others & OTHERS_RUNTIME)
    add_entry(legend, ember_color_of_origin(style, EMBER_ORIGIN_RUNTIME, FALSE), _("Runtime"));
  if (others & OTHERS_KERNEL)
    add_entry(legend, ember_color_of_origin(style, EMBER_ORIGIN_RUNTIME, TRUE),
              ember_kind_get_label(EMBER_KIND_KERNEL));
}

GArray *
ember_legend_new(const EmberStyle *style, EmberViewTree *view_tree)
{
  const EmberCallTree *tree = ember_view_tree_get_tree(view_tree);
  GArray *legend = g_array_new(FALSE, FALSE, sizeof(EmberLegendEntry));

  g_array_set_clear_func(legend, clear_entry);
  if (tree->baseline)
    add_changes(legend, style);
  else if (ember_style_get_scheme(style, tree) == EMBER_COLORS_OWN)
    add_owners(legend, style, tree);
  else if (ember_style_get_scheme(style, tree) == EMBER_COLORS_KIND)
    add_kinds(legend, style, tree);
  else if (style->colors < EMBER_COLORS_HOT)
    add_families(legend, style, tree);
  return legend;
}
