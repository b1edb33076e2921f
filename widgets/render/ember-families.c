#include "widgets/render/ember-families.h"

#include "model/profile/ember-own-code.h"
#include "model/symbols/ember-origin.h"
#include "widgets/render/ember-brief.h"

#include <math.h>

/* Ranking colours needs only a rough picture. */
#define MOST_SAMPLES 2000
#define MOST_DEPTH 200
#define MOST_FUNCTIONS 500
/* Of an area: a smaller part makes no difference to the eye. */
#define LEAST_SHARE 0.1
#define LEAST_RANKED_SHARE 0.005
#define LEAST_OWN_SHARE 0.02

typedef struct {
  EmberFunctionId function;
  double area;
} Part;

static char *
dup_name(EmberFamilyLevel level, const EmberProfile *profile, const EmberFunction *function)
{
  const char *package = profile->functions[function->package_row].name;
  const char *module = profile->functions[function->module_row].name;
  const char *family = g_str_equal(package, EMBER_NO_PACKAGE) ? module : package;

  if (level == EMBER_FAMILY_FUNCTION)
    return ember_function_dup_brief(function);
  if (level == EMBER_FAMILY_CLASS) {
    g_autofree char *brief = ember_function_dup_brief(function);
    gsize length = strcspn(brief, ".:$ (+");

    if (length > 0 && brief[length] && strchr(".:$", brief[length]) &&
        !g_str_has_prefix(module, brief) && strncmp(brief, package, length + 1) != 0 &&
        !strstr(brief, "+0x") && !g_str_has_suffix(function->file, ".go"))
      return g_strndup(brief, length);
    if (*function->file)
      return g_strdup(function->file);
  }
  return g_strdup(family);
}

char *
ember_families_dup_name(const EmberFamilies *self, const EmberProfile *profile,
                        const EmberFunction *function)
{
  return dup_name(self->level, profile, function);
}

static int
compare_parts(gconstpointer a, gconstpointer b)
{
  const Part *x = a, *y = b;

  return x->area != y->area ? (x->area < y->area) - (x->area > y->area)
                            : (x->function > y->function) - (x->function < y->function);
}

/* The functions by the area that they cover, largest first; `kinds` gets the same by kind. */
static GArray *
measure_parts(const EmberProfile *profile, double *kinds)
{
  const gint64 *values = profile->metrics[profile->default_metric].values;
  g_autofree guint32 *places = g_new0(guint32, profile->n_functions);
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
  guint32 stride = profile->n_samples / MOST_SAMPLES + 1;

  for (guint64 sample = 0; sample < profile->n_samples; sample += stride) {
    EmberStackId stack = profile->sample_stack[sample];
    double weight = fabs((double)values[sample]) + 1e-3;

    for (int depth = 0; stack != EMBER_ROOT && depth < MOST_DEPTH; depth++) {
      const EmberFrame *frame = &profile->frames[profile->stack_frame[stack]];

      if (places[frame->function] == 0)
        places[frame->function] = g_array_append_val(parts, (Part){frame->function})->len;
      g_array_index(parts, Part, places[frame->function] - 1).area += weight;
      kinds[frame->kind ? frame->kind : profile->functions[frame->function].kind] += weight;
      stack = profile->stack_parent[stack];
    }
  }
  g_array_sort(parts, compare_parts);
  return parts;
}

/* Ranks the families at the level of `self`. Declines if one has nearly all, and a finer level is
 * left. */
static gboolean
rank(EmberFamilies *self, const EmberProfile *profile, const GArray *own)
{
  g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) families = g_array_new(FALSE, FALSE, sizeof(Part));
  double whole = 0;

  for (guint i = 0; i < MIN(own->len, MOST_FUNCTIONS); i++) {
    Part part = g_array_index(own, Part, i);
    char *name = dup_name(self->level, profile, &profile->functions[part.function]);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));

    if (place == 0)
      place = g_array_append_val(families, (Part){part.function})->len;
    g_hash_table_insert(places, name, GUINT_TO_POINTER(place));
    g_array_index(families, Part, place - 1).area += part.area;
    whole += part.area;
  }
  g_array_sort(families, compare_parts);
  if (families->len == 0 || (self->level < EMBER_FAMILY_FUNCTION &&
                             g_array_index(families, Part, 0).area > whole * (1 - LEAST_SHARE)))
    return FALSE;
  for (guint i = 0; i < MIN(families->len, EMBER_MOST_FAMILIES) &&
                    g_array_index(families, Part, i).area > whole * LEAST_RANKED_SHARE;
       i++)
    self->ranked[self->n_ranked++] = dup_name(
        self->level, profile, &profile->functions[g_array_index(families, Part, i).function]);
  return TRUE;
}

static EmberFamilies *
create(const EmberCallTree *tree)
{
  const guint8 *origins = ember_call_tree_get_origins(tree);
  EmberFamilies *self = g_new0(EmberFamilies, 1);
  double kinds[EMBER_N_KINDS] = {0};
  g_autoptr(GArray) parts = measure_parts(tree->profile, kinds);
  g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(Part));
  double own_area = 0, area = 0;
  guint n_kinds = 0;

  for (guint i = 0; i < parts->len; i++) {
    Part part = g_array_index(parts, Part, i);

    area += origins[part.function] == EMBER_ORIGIN_NONE ? 0 : part.area;
    if (origins[part.function] == EMBER_ORIGIN_OWN) {
      own_area += part.area;
      g_array_append_val(own, part);
    }
  }
  for (EmberKind kind = 0; kind < EMBER_KIND_GROUP; kind++)
    n_kinds += kinds[kind] > area * LEAST_SHARE;
  self->prefers_kinds =
      own_area < area * LEAST_OWN_SHARE || (own_area > area * (1 - LEAST_OWN_SHARE) && n_kinds > 1);
  while (!rank(self, tree->profile, own) && self->level < EMBER_FAMILY_FUNCTION)
    self->level++;
  return self;
}

static void
free_families(gpointer data)
{
  EmberFamilies *self = data;

  for (guint i = 0; i < self->n_ranked; i++)
    g_free(self->ranked[i]);
  g_free(self);
}

const EmberFamilies *
ember_families_obtain(const EmberCallTree *tree)
{
  GQuark key = g_quark_from_static_string("ember-families");
  /* Unless the query corrects what is own code, every tree of a profile has the same. */
  gboolean is_corrected =
      ember_call_tree_get_origins(tree) != ember_profile_get_origins(tree->profile);
  GObject *object = is_corrected ? (GObject *)tree : (GObject *)tree->profile;

  if (!g_object_get_qdata(object, key)) {
    EmberFamilies *self = create(tree);

    if (!g_object_replace_qdata(object, key, NULL, self, free_families, NULL))
      free_families(self);
  }
  return g_object_get_qdata(object, key);
}
