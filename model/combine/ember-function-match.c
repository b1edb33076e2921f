/* Functions with the same stable name form a family. Within it, arguments, module, file and line
 * tell members apart, but each only if both sides know it: a picture has no modules, and
 * stackcollapse-perf.pl drops arguments. */
#include "model/combine/ember-function-match.h"

#include "model/combine/ember-profile-copy.h"
#include "model/symbols/ember-symbol.h"

typedef enum {
  KERNEL,
  SCOPE, /* what follows the arguments, as in `f(int)::{lambda()#1}` */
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
  guint set;   /* shared by the members that nothing has told apart so far */
  char *value; /* of the trait being tried; NULL if the file does not say */
} Member;

/* What the members of a set, per side, have to say of a trait. */
typedef struct {
  guint n_members[2];
  guint n_known[2];
  guint n_kernel[2];
} Census;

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

/* `[unknown]`, or the `[libfoo.so]` or `[libfoo.so <7f3a10>]` that stands for it. */
static gboolean
is_unresolved(const EmberFunction *function)
{
  const char *name = function->name, *space = strchr(name, ' ');

  return function->kind != EMBER_KIND_GROUP && name[0] == '[' &&
         g_str_has_suffix(name, space ? ">]" : "]") && (!space || space[1] == '<');
}

/* stackcollapse-perf.pl marks the vDSO as the kernel's, and perf does not. */
static gboolean
is_in_kernel(const EmberFunction *function)
{
  return function->kind == EMBER_KIND_KERNEL && !strstr(function->name, "vdso");
}

static char *
dup_family_name(const EmberFunction *function, gboolean is_first, gboolean rows_keep_apart)
{
  g_autofree char *thread = NULL;

  if (is_unresolved(function))
    return g_strdup("[unknown]");
  if (is_first || function->kind == EMBER_KIND_GROUP)
    thread = ember_thread_dup_stable_name(function->name);
  if (function->is_row && rows_keep_apart)
    return g_strconcat("\n", thread, NULL);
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
  gboolean is_named = is_unresolved(function) && !g_str_has_prefix(function->name, "[unknown");
  const char *module = is_named ? function->name : get_base_name(function->module);

  if (is_in_kernel(function))
    return g_strdup("kernel");
  if (!*module || g_str_equal(module, "[unknown]"))
    return NULL;
  module += strspn(module, "[");
  return g_strndup(module, strcspn(module, "0123456789-.] "));
}

/* py-spy's "work (queue.py:12)" has a place there, and its line may move. */
static const char *
find_arguments(const EmberFunction *function)
{
  const char *arguments = ember_symbol_find_arguments(function->name);

  return arguments && *function->file && strstr(arguments, get_base_name(function->file))
             ? NULL
             : arguments;
}

static char *
dup_scope(const char *arguments)
{
  const char *c = arguments + 1;

  for (guint depth = 1; *c && depth > 0; c++)
    depth += (*c == '(') - (*c == ')');
  return strstr(c, "::") ? ember_symbol_dup_stable_name(c) : g_strdup("");
}

static char *
dup_trait(const EmberFunction *function, Trait trait)
{
  const char *arguments = trait == SCOPE || trait == ARGUMENTS ? find_arguments(function) : NULL;

  switch (trait) {
  case KERNEL:
    if (is_in_kernel(function))
      return g_strdup("kernel");
    return *function->module && !function->is_row ? g_strdup("") : NULL;
  case SCOPE:
    return arguments ? dup_scope(arguments) : NULL;
  case ARGUMENTS:
    return arguments ? ember_symbol_dup_general_name(arguments) : NULL;
  case MODULE:
    return function->is_row ? NULL : dup_module_stem(function);
  case SOURCE_FILE:
    return *function->file ? g_strdup(get_base_name(function->file)) : NULL;
  default:
    return function->line ? g_strdup_printf("%u", function->line) : NULL;
  }
}

static gboolean
tells_apart(const Census *census, Trait trait, gboolean is_unresolved_family)
{
  gboolean is_crowded = FALSE;

  for (guint side = 0; side < 2; side++) {
    if (census->n_members[side] > 0 && census->n_known[side] == 0)
      return FALSE;
    /* A side that names some modules may still have left kernel frames unmarked. */
    if (trait == KERNEL && census->n_kernel[side] == 0 &&
        census->n_known[side] < census->n_members[side])
      return FALSE;
    is_crowded |= census->n_members[side] > 1;
  }
  /* With one function per side, a new argument, a moved line or a renamed library is no change. */
  return is_crowded || trait == KERNEL || trait == SCOPE || is_unresolved_family;
}

/* Splits the sets that `trait` serves to tell apart. Returns how many there are then. */
static guint
split_sets(Member *members, guint n_members, guint n_sets, Trait trait)
{
  g_autofree Census *censuses = g_new0(Census, n_sets);
  g_autoptr(GHashTable) sets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  gboolean is_unresolved_family = is_unresolved(members[0].function);

  for (Member *member = members; member < members + n_members; member++) {
    Census *census = &censuses[member->set];

    member->value = dup_trait(member->function, trait);
    census->n_members[member->side]++;
    census->n_known[member->side] += member->value != NULL;
    census->n_kernel[member->side] += is_in_kernel(member->function);
  }
  for (Member *member = members; member < members + n_members; member++) {
    g_autofree char *value = g_steal_pointer(&member->value);
    gboolean counts = value && tells_apart(&censuses[member->set], trait, is_unresolved_family);
    char *key = g_strdup_printf("%u %s", member->set, counts ? value : "");
    gpointer set;

    if (!g_hash_table_lookup_extended(sets, key, NULL, &set))
      set = GUINT_TO_POINTER(g_hash_table_size(sets));
    g_hash_table_insert(sets, key, set);
    member->set = GPOINTER_TO_UINT(set);
  }
  return g_hash_table_size(sets);
}

/* The plainest name claims least about the functions that it stands for. */
static gboolean
names_better(const EmberFunction *candidate, const EmberFunction *best)
{
  if (candidate->is_row != best->is_row)
    return best->is_row;
  if (is_unresolved(best))
    return !g_str_equal(best->name, "[unknown]");
  return !ember_symbol_find_arguments(candidate->name) || ember_symbol_find_arguments(best->name);
}

typedef struct {
  const EmberFunction *best;
  const char *names[2]; /* one from each side */
  gboolean has_many_names;
  EmberFunctionId id;
} Set;

/* The sum of many addresses or threads must not pass for the weight of one of them. */
static EmberFunctionId
add_set(EmberProfileBuilder *builder, const Set *set)
{
  EmberFunction function = *set->best;
  g_autofree char *general = NULL;
  g_autofree char *name = NULL;

  if (set->has_many_names) {
    general = ember_symbol_dup_general_name(function.name);
    function.name = name = ember_thread_dup_stable_name(general);
  }
  return ember_copy_function(builder, &function);
}

static void
add_family(EmberProfileBuilder *builder, Member *members, guint n_members)
{
  g_autofree Set *sets = NULL;
  guint n_sets = 1;

  for (Trait trait = 0; trait < N_TRAITS && n_sets < n_members; trait++)
    n_sets = split_sets(members, n_members, n_sets, trait);

  sets = g_new0(Set, n_sets);
  for (const Member *member = members; member < members + n_members; member++) {
    Set *set = &sets[member->set];
    const char *name = set->names[member->side];

    set->has_many_names |= name && name != member->function->name;
    set->names[member->side] = member->function->name;
    if (!set->best || names_better(member->function, set->best))
      set->best = member->function;
  }
  for (const Member *member = members; member < members + n_members; member++) {
    Set *set = &sets[member->set];

    if (set->id == EMBER_ROOT)
      set->id = add_set(builder, set);
    *member->id = set->id;
  }
}

static gboolean
uses_rows(const EmberMatchSide *side)
{
  for (EmberFunctionId id = 1; id < side->profile->n_functions; id++)
    if (side->is_used[id] && side->profile->functions[id].is_row)
      return TRUE;
  return FALSE;
}

/* Per function, whether a stack starts with it, so that it may be a thread's name. */
static guint8 *
find_first_frames(const EmberProfile *profile)
{
  guint8 *is_first = g_new0(guint8, profile->n_functions);

  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++)
    if (profile->stack_parent[stack] == EMBER_ROOT)
      is_first[profile->frames[profile->stack_frame[stack]].function] = TRUE;
  return is_first;
}

/* The name without its brackets and any tool's punctuation. */
static char *
dup_letters(const char *name, gsize length)
{
  GString *letters = g_string_new(NULL);

  for (const char *c = name + strspn(name, "L"); c < name + length; c++)
    if (!strchr("<>()/:;. _'\"", *c))
      g_string_append_c(letters, *c);
  return g_string_free(letters, FALSE);
}

static gboolean
has_angle_brackets(const EmberProfile *profile)
{
  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    if (strpbrk(profile->functions[id].name, "<>"))
      return TRUE;
  return FALSE;
}

/* flamegraph.pl writes `()` for `<>`, and old collapsers drop them. If `profile` may be such a
 * file, gives its functions with the names that they have in `other`, which `names` keeps. */
static EmberFunction *
restore_brackets(const EmberProfile *profile, const EmberProfile *other, GStringChunk *names)
{
  if (has_angle_brackets(profile) || !has_angle_brackets(other))
    return NULL;
  g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) plain = g_hash_table_new(g_str_hash, g_str_equal);
  EmberFunction *functions =
      g_memdup2(profile->functions, profile->n_functions * sizeof *functions);

  for (EmberFunctionId id = 1; id < other->n_functions; id++) {
    const char *name = other->functions[id].name, *arguments = ember_symbol_find_arguments(name);

    if (!strpbrk(name, "<>")) {
      g_hash_table_add(plain, (gpointer)name);
      continue;
    }
    g_hash_table_insert(spellings, dup_letters(name, strlen(name)), (gpointer)name);
    if (arguments && strpbrk(name, "<>") < arguments)
      g_hash_table_insert(spellings, dup_letters(name, arguments - name),
                          g_string_chunk_insert_len(names, name, arguments - name));
  }
  for (EmberFunction *function = functions; function < functions + profile->n_functions;
       function++) {
    g_autofree char *letters = dup_letters(function->name, strlen(function->name));
    const char *spelling = g_hash_table_lookup(spellings, letters);

    if (spelling && !g_hash_table_contains(plain, function->name))
      function->name = function->symbol = spelling;
  }
  return functions;
}

void
ember_functions_match(EmberProfileBuilder *builder, const EmberMatchSide sides[2])
{
  g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  /* A thread's row stands for a frame only where the other side has its threads as frames. */
  gboolean rows_keep_apart = uses_rows(&sides[0]) && uses_rows(&sides[1]);
  g_autoptr(GStringChunk) names = g_string_chunk_new(4096);
  g_autofree EmberFunction *before = restore_brackets(sides[0].profile, sides[1].profile, names);
  g_autofree EmberFunction *after = restore_brackets(sides[1].profile, sides[0].profile, names);

  for (guint side = 0; side < 2; side++) {
    const EmberFunction *restored = side == EMBER_BEFORE ? before : after;
    const EmberFunction *functions = restored ? restored : sides[side].profile->functions;
    g_autofree guint8 *is_first = find_first_frames(sides[side].profile);

    for (EmberFunctionId id = 1; id < sides[side].profile->n_functions; id++) {
      Member member = {&functions[id], side, &sides[side].map[id]};

      if (!sides[side].is_used[id])
        continue;
      g_autofree char *name = dup_family_name(member.function, is_first[id], rows_keep_apart);
      GArray *family = g_hash_table_lookup(by_name, name);
      if (!family) {
        family = g_array_new(FALSE, FALSE, sizeof(Member));
        g_ptr_array_add(families, family);
        g_hash_table_insert(by_name, g_steal_pointer(&name), family);
      }
      g_array_append_val(family, member);
    }
  }

  for (guint i = 0; i < families->len; i++) {
    GArray *family = families->pdata[i];

    add_family(builder, &g_array_index(family, Member, 0), family->len);
  }
}
