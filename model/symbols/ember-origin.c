#include "model/symbols/ember-origin.h"

#include <string.h>

typedef struct {
  char *text;
  EmberOrigin origin;
} Word;

/* By type and first byte, so that a million names cost a few comparisons each. */
static GArray *(*words)[256];
/* By type and first two bytes: whether a text that starts so can match at all. */
static guint8 may_match[EMBER_N_RULE_TYPES][256][256 / 8];

static void
note_start(EmberRuleType type, const char *word)
{
  guint8 *seconds = may_match[type][(guchar)word[0]];

  if (!word[0] || !word[1] || word[1] == '.')
    memset(seconds, 0xff, 256 / 8);
  else
    seconds[(guchar)word[1] / 8] |= 1U << (guchar)word[1] % 8;
}

static void
index_words(void)
{
  if (!g_once_init_enter(&words))
    return;
  static GArray *index[EMBER_N_RULE_TYPES][256];
  for (const EmberOriginRule *rule = ember_origin_rules; rule->words; rule++) {
    g_auto(GStrv) texts = g_strsplit(rule->words, " ", -1);

    for (char **text = texts; *text; text++) {
      GArray **list = &index[rule->type][(guchar) * *text];
      GString *spaced = g_string_new(*text);

      g_string_replace(spaced, "␣", " ", 0);
      Word word = {g_string_free(spaced, FALSE), rule->origin};
      *list = *list ? *list : g_array_new(FALSE, FALSE, sizeof word);
      g_array_append_val(*list, word);
      note_start(rule->type, word.text);
    }
  }
  g_once_init_leave(&words, index);
}

/* How much of `text` the word covers, or 0. */
static gsize
match_start(const char *text, const char *word)
{
  gsize i = 0;

  for (; word[i]; i++) {
    if (word[i] == '.' && !word[i + 1] && (!text[i] || strchr("( @", text[i])))
      return i;
    if (text[i] != word[i] && !(word[i] == '.' && text[i] == '/'))
      return 0;
  }
  return i;
}

static EmberOrigin
find_at_start(EmberRuleType type, const char *text)
{
  index_words();
  const GArray *list = words[type][(guchar)*text];
  if (*text && !(may_match[type][(guchar)text[0]][(guchar)text[1] / 8] >> (guchar)text[1] % 8 & 1))
    return EMBER_ORIGIN_OWN;
  for (guint i = 0; list && i < list->len; i++)
    if (match_start(text, g_array_index(list, Word, i).text))
      return g_array_index(list, Word, i).origin;
  return EMBER_ORIGIN_OWN;
}

/* Libraries are installed within their runtime's folder, so the last match counts. */
static EmberOrigin
find_within(EmberRuleType type, const char *path)
{
  EmberOrigin origin = EMBER_ORIGIN_OWN;

  for (; *path; path++) {
    EmberOrigin found = find_at_start(type, path);

    origin = found == EMBER_ORIGIN_OWN ? origin : found;
  }
  return origin;
}

/* Passes over `void ` in `void std::sort<T>(…)`, but not over `operator ` or a Java method's name.
 */
static const char *
skip_return_type(const char *name)
{
  const char *scope = g_strstr_len(name, (gssize)strcspn(name, "(<"), "::");
  const char *space = scope ? memrchr(name, ' ', scope - name) : NULL;

  return space ? space + 1 : name;
}

EmberOrigin
ember_origin_of_name(const char *name, gboolean is_go)
{
  EmberOrigin origin = is_go ? find_at_start(EMBER_RULE_GO_NAME, name) : EMBER_ORIGIN_OWN;

  if (origin != EMBER_ORIGIN_OWN)
    return origin;
  if (strchr(name, '$') && strstr(name, "$$Lambda"))
    return EMBER_ORIGIN_RUNTIME;
  /* Rust's `<u8 as core::clone::Clone>::clone` is its trait's where the type has no crate. */
  if (name[0] == '<' && strstr(name, " as ")) {
    const char *trait = strstr(name, " as ") + strlen(" as ");

    name += strspn(name, "<&*[(");
    name += g_str_has_prefix(name, "mut ") ? strlen("mut ") : 0;
    name = g_strstr_len(name, trait - name, "::") ? name : trait;
  } else if ((name[0] == '<' && strstr(name, "::")) ||
             (name[0] == 'L' && g_ascii_islower(name[1]) && strchr(name, '/'))) {
    name++; /* the mark of a Rust type, or of a JVM class */
  }
  origin = find_at_start(EMBER_RULE_NAME, name);
  return origin == EMBER_ORIGIN_OWN && strchr(name, ' ')
             ? find_at_start(EMBER_RULE_NAME, skip_return_type(name))
             : origin;
}

EmberOrigin
ember_origin_of_module(const char *module)
{
  const char *name = module + strlen(module);

  while (name > module && name[-1] != '/' && name[-1] != '\\')
    name--;
  EmberOrigin origin = find_at_start(EMBER_RULE_MODULE, name);
  gboolean is_shared = strstr(name, ".so") || strstr(name, ".dylib") || strstr(name, ".dll") ||
                       strstr(module, ".framework/");
  return origin == EMBER_ORIGIN_OWN && is_shared ? find_within(EMBER_RULE_LIBRARY_DIR, module)
                                                 : origin;
}

EmberOrigin
ember_origin_of_file(const char *file)
{
  /* Go's own `internal/` is a folder of the program. */
  EmberOrigin origin =
      g_str_has_suffix(file, ".go") ? EMBER_ORIGIN_OWN : find_at_start(EMBER_RULE_FILE_START, file);

  return origin == EMBER_ORIGIN_OWN ? find_within(EMBER_RULE_FILE, file) : origin;
}

static gboolean
is_listed(EmberRuleType type, const char *name)
{
  const GArray *list = words[type][(guchar)*name];

  for (guint i = 0; list && i < list->len; i++) {
    gsize length = match_start(name, g_array_index(list, Word, i).text);

    if (length > 0 && strchr("( @", name[length]))
      return TRUE;
  }
  return FALSE;
}

gboolean
ember_symbol_waits(const char *name, gboolean is_on_cpu)
{
  index_words();
  name += g_str_has_prefix(name, "__GI_") ? strlen("__GI_") : 0;
  name += strspn(name, "_");
  return is_listed(EMBER_RULE_IDLES, name) || (!is_on_cpu && is_listed(EMBER_RULE_WAITS, name));
}
