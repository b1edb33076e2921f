/* Functions with the same stable name form a family. Within it, arguments, module, file and line
 * tell members apart, but each only if every member has it: a picture has no modules, and
 * stackcollapse-perf.pl drops arguments. */
#include "model/profile/ember-function-match.h"

#include "model/profile/ember-profile-copy.h"
#include "model/profile/ember-symbol.h"

typedef enum {
  ARGUMENTS,
  MODULE,
  SOURCE_FILE,
  LINE,
  N_TRAITS
} Trait;

typedef struct {
  const EmberFunction *function;
  guint side;
  EmberFunctionId *id;
} Member;

char *
ember_thread_dup_stable_name(const char *name)
{
  static GRegex *ids;
  char *stable;

  /* `worker-3` is a name; `java-11033` is a name and an id. */
  if (g_once_init_enter(&ids))
    g_once_init_leave(&ids, g_regex_new("-(?:\\?|\\d{4,}|(?:\\d+|\\?)/\\d+)$| \\[[\\d/]+\\]$"
                                        "| tid=\\d+(?=\\]$)|^thread \\K\\(\\w+\\)",
                                        G_REGEX_RAW, 0, NULL));
  stable = g_regex_replace_literal(ids, name, -1, 0, "", 0, NULL);
  return stable ? stable : g_strdup(name);
}

/* `[unknown]`, or the `[libfoo.so]` that stands for it once the module is no longer a field. */
static gboolean
is_unresolved(const EmberFunction *function)
{
  const char *name = function->name;

  return function->kind != EMBER_KIND_GROUP && name[0] == '[' && g_str_has_suffix(name, "]") &&
         !strchr(name, ' ');
}

static char *
dup_family_name(const EmberFunction *function)
{
  g_autofree char *thread = NULL;

  if (is_unresolved(function))
    return g_strdup("[unknown]");
  if (function->kind == EMBER_KIND_GROUP)
    thread = ember_thread_dup_stable_name(function->name);
  return ember_symbol_dup_stable_name(thread ? thread : function->name);
}

static const char *
get_base_name(const char *path)
{
  const char *slash = strrchr(path, '/');

  return slash ? slash + 1 : path;
}

/* "libc" for libc-2.19.so and libc.so.6 alike, and for a copy with a random name in /tmp. */
static char *
dup_module_stem(const EmberFunction *function)
{
  const char *module = is_unresolved(function) && !*function->module
                           ? function->name
                           : get_base_name(function->module);

  if (function->kind == EMBER_KIND_KERNEL)
    return g_strdup("kernel");
  module += strspn(module, "[");
  return *module ? g_strndup(module, strcspn(module, "0123456789-.]")) : NULL;
}

static char *
dup_trait(const EmberFunction *function, Trait trait)
{
  const char *arguments = strchr(function->name, '(');

  switch (trait) {
  case ARGUMENTS:
    /* py-spy's "work (queue.py:12)" has a place there, and its line may move. */
    return arguments && !strstr(arguments, get_base_name(*function->file ? function->file : "\n"))
               ? g_strdup(arguments)
               : NULL;
  case MODULE:
    return dup_module_stem(function);
  case SOURCE_FILE:
    return *function->file ? g_strdup(get_base_name(function->file)) : NULL;
  default:
    return function->line ? g_strdup_printf("%u", function->line) : NULL;
  }
}

/* Appends `trait` to every member's key, if it serves to tell them apart. */
static void
refine_keys(const GArray *family, GString **keys, Trait trait)
{
  g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  gboolean is_needed = FALSE;

  for (guint i = 0; i < family->len; i++) {
    const Member *member = &g_array_index(family, Member, i);
    char *value = dup_trait(member->function, trait);

    if (!value)
      return;
    g_ptr_array_add(values, value);
    is_needed |= !g_hash_table_add(seen, g_strdup_printf("%u%s", member->side, keys[i]->str));
  }
  /* Once each key is one function per side, a moved line or a renamed library changes nothing. */
  for (guint i = 0; is_needed && i < family->len; i++)
    g_string_append(g_string_append_c(keys[i], '\n'), values->pdata[i]);
}

/* The plainest name claims least about the functions that it stands for. */
static gboolean
names_better(const EmberFunction *candidate, const EmberFunction *best)
{
  if (candidate->is_row != best->is_row)
    return best->is_row;
  if (is_unresolved(best))
    return !g_str_equal(best->name, "[unknown]");
  return !strchr(candidate->name, '(') || strchr(best->name, '(');
}

static void
add_family(EmberProfileBuilder *builder, const GArray *family)
{
  g_autofree GString **keys = g_new(GString *, family->len);
  g_autoptr(GHashTable) best = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint i = 0; i < family->len; i++)
    keys[i] = g_string_new(NULL);
  for (Trait trait = 0; trait < N_TRAITS && family->len > 1; trait++)
    refine_keys(family, keys, trait);

  for (guint i = 0; i < family->len; i++) {
    const EmberFunction *function = g_array_index(family, Member, i).function;
    const EmberFunction *rival = g_hash_table_lookup(best, keys[i]->str);

    if (!rival || names_better(function, rival))
      g_hash_table_insert(best, keys[i]->str, (gpointer)function);
  }
  for (guint i = 0; i < family->len; i++)
    *g_array_index(family, Member, i).id =
        ember_copy_function(builder, g_hash_table_lookup(best, keys[i]->str));
  for (guint i = 0; i < family->len; i++)
    g_string_free(keys[i], TRUE);
}

void
ember_functions_match(EmberProfileBuilder *builder, const EmberMatchSide sides[2])
{
  g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

  for (guint side = 0; side < 2; side++)
    for (EmberFunctionId id = 1; id < sides[side].profile->n_functions; id++) {
      Member member = {&sides[side].profile->functions[id], side, &sides[side].map[id]};

      if (!sides[side].is_used[id])
        continue;
      g_autofree char *name = dup_family_name(member.function);
      GArray *family = g_hash_table_lookup(by_name, name);
      if (!family) {
        family = g_array_new(FALSE, FALSE, sizeof(Member));
        g_ptr_array_add(families, family);
        g_hash_table_insert(by_name, g_steal_pointer(&name), family);
      }
      g_array_append_val(family, member);
    }

  for (guint i = 0; i < families->len; i++)
    add_family(builder, families->pdata[i]);
}
