#include "model/symbols/ember-symbol.h"

#include "model/base/ember-scan.h"

#include <glib/gi18n.h>

/* Only so much of a name is looked at, which keeps a huge one cheap. */
#define LONGEST_THREAD_NAME 256

static gboolean
has_any_affix(EmberText text, gboolean (*has)(EmberText, const char *), const char *const *affixes)
{
  while (*affixes && !has(text, *affixes))
    affixes++;
  return *affixes != NULL;
}

gboolean
ember_is_kernel_module(EmberText module, EmberModuleNaming naming)
{
  static const char *const endings[] = {".ko", ".ko.xz", ".ko.zst", ".ko.gz", ".ko.debug", NULL};
  static const char *const of_dtrace[] = {"unix", "genunix", "kernel", "mach_kernel", NULL};
  /* perf puts kernel modules in brackets, and also these mappings of a process. */
  static const char *const of_process[] = {"[vdso",  "[vsyscall", "[vvar",    "[heap",
                                           "[stack", "[anon",     "[uprobes", "[sigpage",
                                           "[JIT",   "[vectors",  NULL};
  EmberText name = ember_text_get_base_name(module);
  EmberText rest = ember_text_after(name, strlen("vmlinux"));

  if (ember_text_has_prefix(module, "[") && naming == EMBER_MODULES_OF_PERF)
    return !has_any_affix(module, ember_text_has_prefix, of_process);
  if (naming == EMBER_MODULES_OF_DTRACE &&
      (has_any_affix(name, ember_text_is, of_dtrace) || ember_text_has_prefix(name, "kernel.")))
    return TRUE;
  /* "vmlinux-6.1.0", but not a program such as "vmlinux-to-elf". */
  if (ember_text_has_prefix(name, "vmlinux"))
    return rest.length == 0 || ember_text_is(rest, ".debug") ||
           (rest.length > 1 && strchr("-.", rest.data[0]) && g_ascii_isdigit(rest.data[1]));
  return ember_text_has_prefix(module, "[kernel") ||
         ember_text_has_prefix(module, "[guest.kernel") || ember_text_is(name, "kcore") ||
         (ember_text_find(name, ".ko") && has_any_affix(name, ember_text_has_suffix, endings));
}

static gboolean
is_script_file(const char *file)
{
  static const char *const suffixes[] = {".py",  ".rb",  ".js",  ".mjs", ".cjs", ".ts",
                                         ".jsx", ".tsx", ".php", ".lua", ".pl",  NULL};

  return *file &&
         (has_any_affix(ember_text(file), ember_text_has_suffix, suffixes) || strstr(file, "://") ||
          g_str_has_prefix(file, "node:") || g_str_has_prefix(file, "<frozen"));
}

/* The length of the part before any arguments or template arguments. */
static gsize
measure_path(const char *name)
{
  return strcspn(name, "(< ");
}

/* `java/lang/Thread.run`, `Ljava/lang/Thread;::run` or `java.lang.Thread.run`. Go's
 * `net/http.Serve` has no capital before its last dot. Returns where the class starts. */
static const char *
find_java_class(const char *name)
{
  const char *end = name + measure_path(name);

  if (!g_ascii_isalpha(name[0]))
    return NULL;
  for (const char *c = name + 1; c < end && *c != ':'; c++)
    if ((c[-1] == '/' || c[-1] == '.') && g_ascii_isupper(*c)) {
      const char *after = c + strcspn(c, "./:;");

      return after < end || (*after && (after[0] == ':' || after[0] == ';')) ? c : NULL;
    }
  return NULL;
}

/* Java's packages and methods start in lower case. That tells them from .NET's and Go's methods
 * and from a trace's slices, such as `Blink.Paint.UpdateTime` and `media.mojom.Renderer.Flush`. */
static gboolean
is_java_method(const char *name)
{
  const char *class = find_java_class(name);
  gsize length = measure_path(name);

  if (!class)
    return FALSE;
  if (name[0] == 'L' && class[-1] == '/')
    return TRUE;
  const char *dot = memrchr(class, '.', name + length - class);
  return g_ascii_islower(name[0]) && !(dot && g_ascii_isupper(dot[1]));
}

gboolean
ember_symbol_is_unresolved(const char *name)
{
  const char *offset = strstr(name, "+0x");

  if (name[0] == '[')
    return g_str_has_prefix(name, "[unknown") || g_str_has_suffix(name, ">]") ||
           (!strchr(name, ' ') && g_str_has_suffix(name, "]") && !g_str_equal(name, "[truncated]"));
  return g_str_has_prefix(name, "??") || g_str_has_prefix(name, "0x") ||
         (offset && !offset[3 + strspn(offset + 3, "0123456789abcdef")]);
}

/* That, or any other name that a tool made up. */
static gboolean
is_placeholder(const char *name)
{
  return name[0] == '[' || name[0] == '\0' || name[0] == '?' || g_str_has_prefix(name, "0x");
}

/* `thread_entry(JavaThread*, Thread*)`, but not `work (jobs.py:3)` or `jobs.py:3(work)`. */
static gboolean
has_cpp_arguments(const char *name)
{
  gsize length = 0;

  while (g_ascii_isalnum(name[length]) || name[length] == '_')
    length++;
  return length > 0 && name[length] == '(' && g_str_has_suffix(name, ")");
}

/* A name as C has them. Most are, and then no test of their punctuation need be made. */
static gboolean
is_identifier(const char *name)
{
  const char *end = name;

  while (g_ascii_isalnum(*end) || *end == '_')
    end++;
  return !*end && end > name && !g_ascii_isdigit(*name);
}

EmberKind
ember_symbol_guess_kind(const char *name, const char *module, const char *file)
{
  static const char *const jvm_files[] = {".java", ".kt", ".scala", ".clj", ".groovy", NULL};

  if (!*module && !*file && is_identifier(name))
    return name[0] == 'I' && g_str_equal(name, "Interpreter") ? EMBER_KIND_INTERPRETED
                                                              : EMBER_KIND_NATIVE;
  if (*module && ember_is_kernel_module(ember_text(module), EMBER_MODULES_OF_ANY))
    return EMBER_KIND_KERNEL;
  if (is_script_file(file) || g_str_has_prefix(name, "LazyCompile:") ||
      g_str_has_prefix(name, "JS:"))
    return EMBER_KIND_SCRIPT;
  if (g_str_equal(name, "Interpreter"))
    return EMBER_KIND_INTERPRETED;
  if (g_str_has_suffix(file, ".go"))
    return EMBER_KIND_NATIVE;
  if (is_java_method(name) || strstr(name, ":::") ||
      (*file && has_any_affix(ember_text(file), ember_text_has_suffix, jvm_files)))
    return EMBER_KIND_JAVA;
  if (strstr(name, "::") || has_cpp_arguments(name))
    return EMBER_KIND_CPP;
  if (g_str_has_suffix(module, ".map"))
    return EMBER_KIND_JIT;
  return is_placeholder(name) || name[0] == '(' ? EMBER_KIND_UNKNOWN : EMBER_KIND_NATIVE;
}

/* The outermost namespace, after any return type: "rocksdb" for `void rocksdb::DB::Get<T>()`. */
static char *
dup_namespace(const char *name)
{
  const char *end, *start;

  name += strspn(name, "<&*");
  end = g_strstr_len(name, strcspn(name, "(<"), "::");
  if (!end)
    return NULL;
  for (start = end; start > name && start[-1] != ' ';)
    start--;
  return start < end ? g_strndup(start, end - start) : NULL;
}

char *
ember_symbol_dup_package(const char *name, const char *file)
{
  if (!*file && is_identifier(name))
    return NULL;

  const char *class = g_str_has_suffix(file, ".go") ? NULL : find_java_class(name);
  const char *slash, *dot;
  gsize length = measure_path(name);

  if (is_script_file(file))
    return g_strdup(file);
  if (class) {
    const char *start = name[0] == 'L' && class[-1] == '/' ? name + 1 : name;

    return class - start > 1 ? g_strdelimit(g_strndup(start, class - start - 1), "/", '.') : NULL;
  }
  if (strstr(name, "::"))
    return dup_namespace(name);
  if (!g_ascii_isalpha(name[0]))
    return NULL;

  /* Go: the import path runs to the first dot after its last slash. */
  slash = memrchr(name, '/', strcspn(name, "(< ["));
  dot = strchr(slash ? slash : name, '.');
  if (!dot || dot >= name + length || strstr(dot, ".isra") || strstr(dot, ".constprop") ||
      strstr(dot, ".part") || strstr(dot, ".cold") || g_str_has_prefix(dot, ".so"))
    return NULL;
  return g_strndup(name, dot - name);
}

static GRegex *
compile_once(GRegex **regex, const char *pattern)
{
  if (g_once_init_enter(regex))
    g_once_init_leave(regex, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
  return *regex;
}

static char *
replace_generated_parts(const char *name, const char *replacement)
{
  static GRegex *generated;
  char *stable = g_regex_replace_literal(
      compile_once(&generated,
                   "(?:\\$\\$Lambda|LambdaForm\\$[A-Z]++)\\K(?:[$/.+](?:0x[[:xdigit:]]++|\\d++))++"
                   "|(?:Generated\\w{1,30}Accessor|\\$Proxy|jdk[./]proxy)\\K\\d++"
                   "|CGLIB\\$\\$\\K[[:xdigit:]]++"
                   "|(?<![[:alnum:]])0x\\K[[:xdigit:]]++"
                   "| <\\K[[:xdigit:]]++(?=>\\]$)"
                   "|::h[[:xdigit:]]{16}$"
                   "|\\.(?:llvm|isra|constprop|part|lto_priv)\\.\\d++"
                   "|(?<=LazyCompile:|JS:|Function:)[*~^+]"
                   "| \\([^()]+:\\K\\d++(?=\\)$)"),
      name, -1, 0, replacement, 0, NULL);

  return stable ? stable : g_strdup(name);
}

char *
ember_symbol_dup_general_name(const char *name)
{
  return replace_generated_parts(name, "…");
}

EmberText
ember_symbol_strip_arguments(EmberText name, EmberNameParts kept)
{
  for (const char *open = ember_text_find(name, "("); open;) {
    EmberText head = ember_text_between(name.data, open);
    EmberText rest = ember_text_after(name, head.length + 1);

    if (!ember_text_has_prefix(rest, "anonymous namespace)") &&
        !(kept & EMBER_NAME_RECEIVER && (!head.length || ember_text_has_suffix(head, "."))) &&
        !(kept & EMBER_NAME_OPERATOR && ember_text_has_suffix(head, "operator") &&
          ember_text_has_prefix(rest, ")")))
      return head;
    open = ember_text_find(rest, "(");
  }
  return name;
}

const char *
ember_symbol_find_arguments(const char *name)
{
  EmberText whole = ember_text(name);
  gsize length = ember_symbol_strip_arguments(whole, EMBER_NAME_RECEIVER).length;

  return length < whole.length ? name + length : NULL;
}

/* A library's path in place of a symbol, as opposed to a script's or a URL's. */
static gboolean
is_library_path(const char *name)
{
  static const char *const suffixes[] = {".so", ".dylib", ".dll", ".jnilib", ".tmp", NULL};

  return name[0] == '/' &&
         (has_any_affix(ember_text(name), ember_text_has_suffix, suffixes) || strstr(name, ".so."));
}

char *
ember_symbol_dup_stable_name(const char *name)
{
  const char *arguments = ember_symbol_find_arguments(name);
  g_autofree char *head = arguments ? g_strndup(name, arguments - name) : g_strdup(name);
  gboolean is_library = is_library_path(g_strchomp(head));
  g_autofree char *plain = NULL;
  GString *stable = g_string_new(NULL);

  name = head;
  if (is_library)
    name = strrchr(name, '/') + 1;
  else if (memchr(name, '/', measure_path(name)))
    name += strspn(name, "L"); /* the mark of a JVM class, which some tools drop */
  plain = replace_generated_parts(name, "");

  for (const char *c = g_strstrip(plain); *c; c++) {
    if (strchr("/:;.", *c)) {
      if (stable->len == 0 || stable->str[stable->len - 1] != '.')
        g_string_append_c(stable, '.');
    } else if (*c == ' ') {
      g_string_append_c(stable, '_');
    } else if (*c != '"' && *c != '\'' && !(is_library && g_ascii_isdigit(*c))) {
      g_string_append_c(stable, *c);
    }
  }
  return g_string_free(stable, FALSE);
}

static gint64
fetch_id(const GMatchInfo *match, const char *group)
{
  g_autofree char *digits = g_match_info_fetch_named(match, group);
  gint64 id;

  return ember_text_to_int64(ember_text(digits), &id) ? id : EMBER_UNKNOWN;
}

gboolean
ember_symbol_names_thread(const char *name, gint64 *pid, gint64 *tid)
{
  static GRegex *shapes;
  g_autoptr(GMatchInfo) match = NULL;
  gsize length = strnlen(name, LONGEST_THREAD_NAME);

  *pid = *tid = EMBER_UNKNOWN;
  if (length == 0 || length == LONGEST_THREAD_NAME || !strpbrk(name, "0123456789?"))
    return FALSE;
  if (!g_regex_match(compile_once(&shapes, "(?J)^(?:"
                                           "\\[.*\\btid=(?<tid>\\d+)\\]"
                                           "|thread \\((?:(?<tid>\\d+)|0x[[:xdigit:]]+)\\).*"
                                           "|.+-(?:(?<pid>\\d+)|\\?)/(?<tid>\\d+)"
                                           "|[^/(<\\s][^(<]*-(?:\\d+|\\?)"
                                           ")$"),
                     name, 0, &match))
    return FALSE;
  *pid = fetch_id(match, "pid");
  *tid = fetch_id(match, "tid");
  return TRUE;
}

const char *
ember_kind_get_suffix(EmberKind kind)
{
  static const char *const suffixes[EMBER_N_KINDS] = {
      [EMBER_KIND_JIT] = "_[j]",         [EMBER_KIND_C1] = "_[1]",
      [EMBER_KIND_INTERPRETED] = "_[0]", [EMBER_KIND_INLINED] = "_[i]",
      [EMBER_KIND_KERNEL] = "_[k]",      [EMBER_KIND_WAKER] = "_[w]",
  };
  return suffixes[kind] ? suffixes[kind] : "";
}

const char *
ember_kind_get_label(EmberKind kind)
{
  static const char *const labels[EMBER_N_KINDS] = {
      [EMBER_KIND_UNKNOWN] = NC_("kind of frame", "Other"),
      [EMBER_KIND_NATIVE] = NC_("kind of frame", "Native"),
      [EMBER_KIND_CPP] = NC_("kind of frame", "C++, Rust"),
      [EMBER_KIND_JAVA] = NC_("kind of frame", "Java"),
      [EMBER_KIND_JIT] = NC_("kind of frame", "JIT-compiled"),
      /* Translators: C1 is the name of a Java compiler. */
      [EMBER_KIND_C1] = NC_("kind of frame", "C1-compiled"),
      [EMBER_KIND_INTERPRETED] = NC_("kind of frame", "Interpreted"),
      [EMBER_KIND_INLINED] = NC_("kind of frame", "Inlined"),
      [EMBER_KIND_KERNEL] = NC_("kind of frame", "Kernel"),
      /* Translators: the code that woke a sleeping thread. */
      [EMBER_KIND_WAKER] = NC_("kind of frame", "Waker"),
      [EMBER_KIND_SCRIPT] = NC_("kind of frame", "Script"),
      [EMBER_KIND_GROUP] = NC_("kind of frame", "Thread"),
  };
  return g_dpgettext2(NULL, "kind of frame", labels[kind]);
}
