/* C++ and Rust symbols, through libiberty. */
#include "model/symbols/ember-symbol.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

/* libiberty works on the stack, in proportion to the symbol. */
#define LONGEST_SYMBOL 4096
/* Back-references let a short symbol expand exponentially. */
#define LONGEST_NAME 65536

typedef int (*Demangler)(const char *, int, demangle_callbackref, void *);

typedef struct {
  GString *name;
  jmp_buf too_long;
} Output;

static void
collect(const char *text, size_t length, void *data)
{
  Output *output = data;

  /* The callback interface allocates nothing, and offers no other way to stop. */
  if (output->name->len + length > LONGEST_NAME)
    longjmp(output->too_long, 1);
  g_string_append_len(output->name, text, length);
}

static gboolean
run(Demangler demangler, const char *symbol, int options, GString *name)
{
  Output output = {.name = g_string_truncate(name, 0)};

  if (setjmp(output.too_long))
    return FALSE;
  return demangler(symbol, options, collect, &output) != 0;
}

/* perf before 4.8 and some agents leave Rust's escapes in an otherwise demangled name. */
static char *
unescape_rust(const char *symbol)
{
  static const char *const escapes[][2] = {
      {"_$LT$", "<"}, {"_$u7b$", "{"}, {"$LT$", "<"},  {"$GT$", ">"},  {"$LP$", "("},
      {"$RP$", ")"},  {"$RF$", "&"},   {"$BP$", "*"},  {"$C$", ","},   {"$u20$", " "},
      {"$u27$", "'"}, {"$u2b$", "+"},  {"$u3b$", ";"}, {"$u5b$", "["}, {"$u5d$", "]"},
      {"$u7b$", "{"}, {"$u7d$", "}"},  {"..", "::"},
  };
  GString *name = g_string_new(symbol);

  for (gsize i = 0; i < G_N_ELEMENTS(escapes); i++)
    g_string_replace(name, escapes[i][0], escapes[i][1], 0);
  return g_string_free(name, FALSE);
}

static char *
demangle(const char *symbol, int options)
{
  /* macOS puts one more underscore in front. */
  const char *start = symbol[0] == '_' && symbol[1] == '_' ? symbol + 1 : symbol;
  gboolean is_mangled = start[0] == '_' && (start[1] == 'Z' || start[1] == 'R');

  if ((!is_mangled && !strchr(symbol, '$')) || strnlen(symbol, LONGEST_SYMBOL) == LONGEST_SYMBOL)
    return NULL;
  if (!is_mangled)
    return strstr(symbol, "::") && (strstr(symbol, "$LT$") || strstr(symbol, "$u7b$"))
               ? unescape_rust(symbol)
               : NULL;

  gsize length = strcspn(start, "@");
  g_autofree char *mangled = g_strndup(start, length);
  g_autoptr(GString) name = g_string_sized_new(2 * length);
  /* Rust's older symbols look like C++'s, but end in a hash. */
  gboolean may_be_rust = start[1] == 'R' || strstr(mangled, "17h");

  if (!(may_be_rust && run(rust_demangle_callback, mangled, DMGL_NO_OPTS, name)) &&
      !run(cplus_demangle_v3_callback, mangled, options | DMGL_NO_RECURSE_LIMIT, name))
    return NULL;
  return g_strconcat(name->str, start + length, NULL);
}

char *
ember_symbol_demangle(const char *symbol)
{
  return demangle(symbol, DMGL_PARAMS | DMGL_ANSI);
}

char *
ember_symbol_demangle_name(const char *symbol)
{
  return demangle(symbol, DMGL_NO_OPTS);
}
