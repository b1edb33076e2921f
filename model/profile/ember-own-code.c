#include "model/profile/ember-own-code.h"

#include <math.h>

/* With less of the weight under own code, the profile is about its libraries, or its runtime. */
static const double least_own_shares[] = {
    [EMBER_ORIGIN_LIBRARY] = 0.15, [EMBER_ORIGIN_RUNTIME] = 0.08};

/* What the profile's functions say about each other. */
typedef struct {
  gboolean is_go;
  gboolean has_managed_code; /* Java or a script, so that bare native frames are the runtime's */
  GHashTable *modules;       /* the origins found so far, plus one; texts are interned */
  GHashTable *files;
} Context;

static EmberOrigin
recall(GHashTable *known, const char *text, EmberOrigin (*find)(const char *))
{
  guint origin = *text ? GPOINTER_TO_UINT(g_hash_table_lookup(known, text)) : EMBER_ORIGIN_OWN + 1;

  if (origin == 0)
    g_hash_table_insert(known, (gpointer)text, GUINT_TO_POINTER(origin = find(text) + 1));
  return origin - 1;
}

/* `Shop.verify` and `a/B:::run`, but not `Thread::run`, `memcpy` or `scan.isra.3`. */
static gboolean
is_named_as_managed(const EmberFunction *function)
{
  const char *name = function->name;
  gsize length = strcspn(name, "(< ");

  return function->kind == EMBER_KIND_JAVA || function->kind == EMBER_KIND_SCRIPT ||
         (g_ascii_isalpha(*name) && strcspn(name, "./#") < length &&
          (function->kind != EMBER_KIND_CPP || strstr(name, ";::")) &&
          !g_ascii_isdigit(name[length - 1])) ||
         (g_ascii_isupper(*name) && strcspn(name, ".") < length &&
          function->kind != EMBER_KIND_CPP);
}

static EmberOrigin
classify(const Context *context, const EmberFunction *function)
{
  if (function->kind == EMBER_KIND_GROUP)
    return EMBER_ORIGIN_NONE;
  if (function->kind == EMBER_KIND_KERNEL || !*function->name)
    return EMBER_ORIGIN_RUNTIME;
  if (function->is_row)
    return MAX(ember_origin_of_module(function->name),
               MAX(ember_origin_of_file(function->name),
                   ember_origin_of_name(function->name, context->is_go)));

  EmberOrigin origin = recall(context->modules, function->module, ember_origin_of_module);
  if (origin == EMBER_ORIGIN_OWN)
    origin = recall(context->files, function->file, ember_origin_of_file);
  /* A script's function may be called `start` or `free` like anyone's. */
  if (origin == EMBER_ORIGIN_OWN && !(function->kind == EMBER_KIND_SCRIPT && *function->file))
    origin = ember_origin_of_name(function->name, context->is_go);
  if (origin == EMBER_ORIGIN_OWN && context->has_managed_code && !*function->file &&
      (!*function->module || g_str_has_suffix(function->module, ".map")) &&
      !is_named_as_managed(function))
    return EMBER_ORIGIN_RUNTIME;
  return origin;
}

/* The share of the default metric whose stacks hold own code. */
static double
measure_own_share(const EmberProfile *self, const guint8 *origins)
{
  g_autofree guint8 *has_own = g_new0(guint8, self->n_stacks);
  const gint64 *values = self->metrics[self->default_metric].values;
  double own = 0, all = 0;

  for (EmberStackId stack = 1; stack < self->n_stacks; stack++)
    has_own[stack] = has_own[self->stack_parent[stack]] ||
                     origins[self->frames[self->stack_frame[stack]].function] == EMBER_ORIGIN_OWN;
  for (EmberSampleId i = 0; i < self->n_samples; i++) {
    all += fabs((double)values[i]);
    own += has_own[self->sample_stack[i]] ? fabs((double)values[i]) : 0;
  }
  return all > 0 ? own / all : 1;
}

static guint8 *
find_origins(const EmberProfile *self)
{
  guint8 *origins = g_new(guint8, self->n_functions);
  g_autoptr(GHashTable) modules = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  Context context = {.modules = modules, .files = files};

  for (const EmberFunction *at = self->functions; at < self->functions + self->n_functions; at++) {
    context.is_go |= (at->name[0] == 'r' && g_str_has_prefix(at->name, "runtime.")) ||
                     (*at->file && g_str_has_suffix(at->file, ".go"));
    context.has_managed_code |=
        !at->is_row && (at->kind == EMBER_KIND_JAVA || at->kind == EMBER_KIND_SCRIPT);
  }
  context.has_managed_code &= !context.is_go;
  for (EmberFunctionId id = 0; id < self->n_functions; id++)
    origins[id] = classify(&context, &self->functions[id]);
  origins[EMBER_ROOT] = EMBER_ORIGIN_NONE;

  for (EmberOrigin next = EMBER_ORIGIN_LIBRARY;
       next <= EMBER_ORIGIN_RUNTIME && measure_own_share(self, origins) < least_own_shares[next];
       next++)
    for (EmberFunctionId id = 0; id < self->n_functions; id++)
      origins[id] = origins[id] == next ? EMBER_ORIGIN_OWN : origins[id];
  /* A class that ends a stack is no code, and must not hide the function that allocates it. */
  for (EmberLabelId id = 1; id < self->n_labels; id++)
    origins[self->labels[id].leaf_row] = EMBER_ORIGIN_NONE;
  return origins;
}

const guint8 *
ember_profile_get_origins(EmberProfile *self)
{
  if (g_once_init_enter(&self->origins))
    g_once_init_leave(&self->origins, find_origins(self));
  return self->origins;
}
