#include "widgets/render/ember-brief.h"

#include "widgets/render/ember-label.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define LONGEST_DISTINCTION 32
#define LEAST_HASH_LENGTH 12
#define MOST_DISTINCTIONS 3
#define MOST_COMPARED 500
#define NAMES_KEY "ember-telling-names"

static const char *
get_base_name(const char *path)
{
  const char *base = path + strlen(path);

  while (base > path && !strchr("/\\", base[-1]))
    base--;
  return base;
}

static gboolean
is_address(const char *name)
{
  return g_str_has_prefix(name, "0x") && name[2] && !name[2 + strspn(name + 2, HEX_DIGITS)];
}

void
ember_function_get_brief(const EmberFunction *function, GString *brief)
{
  if (function->kind == EMBER_KIND_GROUP) {
    g_string_assign(brief, function->name);
  } else if (is_address(function->name) && *get_base_name(function->module)) {
    g_string_printf(brief, "%s+%s", get_base_name(function->module), function->name);
  } else {
    ember_label_strip(brief, function->name);
    if (brief->len == 0)
      g_string_assign(brief, function->name);
  }
}

char *
ember_function_dup_brief(const EmberFunction *function)
{
  GString *brief = g_string_new(NULL);

  ember_function_get_brief(function, brief);
  return g_string_free(brief, FALSE);
}

static gboolean
is_word(char c)
{
  return g_ascii_isalnum(c) || c == '_' || (guchar)c >= 0x80;
}

/* Where `a` and `b` part. */
static gsize
count_alike(const char *a, const char *b)
{
  gsize length = 0;

  while (a[length] && a[length] == b[length])
    length++;
  return length;
}

/* The word of `text` at `at`, or else the next one; "" if there is none. */
static char *
dup_word(const char *text, gsize at, const char *other)
{
  const char *start = text + at;
  const char *end;

  while (start > text && is_word(start[-1]) && (is_word(text[at]) || is_word(other[at])))
    start--;
  while (*start && !is_word(*start))
    start++;
  for (end = start; is_word(*end);)
    end++;
  g_autofree char *word = g_strndup(start, end - start);
  /* A hash or an address would tell a reader nothing. */
  if (strlen(word) >= LEAST_HASH_LENGTH && !word[2 + strspn(word + 2, HEX_DIGITS)])
    return g_strdup("");
  return ember_cut_text(word, LONGEST_DISTINCTION);
}

static char *
dup_difference(const EmberFunction *function, const EmberFunction *other)
{
  const char *module = get_base_name(function->module), *file = get_base_name(function->file);

  if (!g_str_equal(function->name, other->name))
    return dup_word(function->name, count_alike(function->name, other->name), other->name);
  if (!g_str_equal(module, get_base_name(other->module)))
    return g_strdup(module);
  if (!g_str_equal(file, get_base_name(other->file)))
    return g_strdup(file);
  if (function->line != other->line)
    return function->line ? g_strdup_printf("%s:%u", file, function->line) : g_strdup(file);
  if (!g_str_equal(function->file, other->file))
    return dup_word(function->file, count_alike(function->file, other->file), other->file);
  return dup_word(function->module, count_alike(function->module, other->module), other->module);
}

/* Adds a distinction to each name that has a twin. Returns whether any had. */
static gboolean
tell_twins_apart(const EmberProfile *profile, const EmberFunctionId *functions, GStrv names,
                 gboolean is_last_resort)
{
  g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
  guint count = g_strv_length(names);
  g_autofree guint *twins = g_new0(guint, count); /* plus one */
  g_autofree guint *numbers = g_new0(guint, count);
  gboolean has_any = FALSE;

  for (guint i = 0; i < count; i++) {
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, names[i]));

    if (first == 0) {
      g_hash_table_insert(firsts, names[i], GUINT_TO_POINTER(i + 1));
    } else if (functions[first - 1] != functions[i]) {
      twins[i] = first;
      twins[first - 1] = twins[first - 1] ? twins[first - 1] : i + 1;
    }
  }
  for (guint i = 0; i < count; i++) {
    if (twins[i] == 0)
      continue;
    g_autofree char *word = is_last_resort
                                ? g_strdup_printf("#%u", ++numbers[MIN(i, twins[i] - 1)])
                                : dup_difference(&profile->functions[functions[i]],
                                                 &profile->functions[functions[twins[i] - 1]]);
    g_autofree char *name = names[i];

    names[i] = g_strconcat(name,
                           !*word                            ? ""
                           : strstr(name, EMBER_LABEL_JOINT) ? " "
                                                             : EMBER_LABEL_JOINT,
                           word, NULL);
    has_any = TRUE;
  }
  return has_any;
}

GStrv
ember_profile_dup_briefs(const EmberProfile *profile, const EmberFunctionId *functions,
                         guint n_functions)
{
  GStrv names = g_new0(char *, n_functions + 1);

  for (guint i = 0; i < n_functions; i++)
    names[i] = ember_function_dup_brief(&profile->functions[functions[i]]);
  for (int round = 0; round <= MOST_DISTINCTIONS; round++)
    if (!tell_twins_apart(profile, functions, names, round == MOST_DISTINCTIONS))
      break;
  return names;
}

const char *
ember_function_table_get_telling_name(const EmberFunctionTable *table, EmberFunctionId function)
{
  const EmberProfile *profile = table->tree->profile;
  GHashTable *names = g_object_get_data(G_OBJECT(table->tree), NAMES_KEY);
  gpointer key = GUINT_TO_POINTER(function);

  if (!names) {
    g_auto(GStrv) briefs =
        ember_profile_dup_briefs(profile, table->listed, MIN(table->n_listed, MOST_COMPARED));

    names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; briefs[i]; i++)
      if (strstr(briefs[i], EMBER_LABEL_JOINT))
        g_hash_table_insert(names, GUINT_TO_POINTER(table->listed[i]), g_strdup(briefs[i]));
    g_object_set_data_full(G_OBJECT(table->tree), NAMES_KEY, names,
                           (GDestroyNotify)g_hash_table_unref);
  }
  if (is_address(profile->functions[function].name) && !g_hash_table_contains(names, key))
    g_hash_table_insert(names, key, ember_function_dup_brief(&profile->functions[function]));
  return g_hash_table_lookup(names, key);
}
