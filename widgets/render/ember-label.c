/* Takes the least telling parts out of a name, one after another, until it fits. */
#include "widgets/render/ember-label.h"

/* No screen has room for more, and the telling part of a signature comes first. */
#define MAX_NAME_BYTES 2048
#define ELLIPSIS "…"
#define OPERATOR "operator"
#define LONGEST_SYMBOL 3
#define LEAST_CHARACTERS 2
#define LEAST_TELLING_CHARACTERS 5
#define LEAST_CLASS_CHARACTERS 4

typedef struct {
  double width;
  EmberMeasureFunc measure;
  gpointer data;
} Room;

static gboolean
is_word(char c)
{
  return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar)c >= 0x80;
}

static gboolean
follows(const GString *label, gsize at, const char *text)
{
  gsize length = strlen(text);

  return at >= length && memcmp(label->str + at - length, text, length) == 0;
}

/* Whether the C++ keyword starts at `p`, which lies within `text`. */
static gboolean
is_operator(const char *text, const char *p)
{
  return *p == 'o' && g_str_has_prefix(p, OPERATOR) && !is_word(p[strlen(OPERATOR)]) &&
         (p == text || !is_word(p[-1]));
}

/* The length of the symbol that follows that keyword. `<<int>` is `<` and its template argument. */
static gsize
measure_symbol(const char *p)
{
  static const char *const symbols[] = {"<=>", "<<=", ">>=", "->*", "()", "[]", "->",
                                        "<<",  ">>",  "++",  "--",  "&&", "||"};

  if (g_str_has_prefix(p, "<<") && is_word(p[2]))
    return 1;
  for (gsize i = 0; i < G_N_ELEMENTS(symbols); i++)
    if (g_str_has_prefix(p, symbols[i]))
      return strlen(symbols[i]);
  return *p && strchr("<>=!+-*/%^&|~,", *p) ? 1 + (p[1] == '=') : 0;
}

/* Just past the bracket that closes the one at `open`, or the end of the text. */
static const char *
skip_brackets(const char *open, char closer)
{
  const char *p = open;

  for (int depth = 0; *p; p++) {
    if (is_operator(open, p) && p[-1] == ':')
      p += strlen(OPERATOR) + measure_symbol(p + strlen(OPERATOR)) - 1;
    else if (*p == *open)
      depth++;
    else if (*p == closer && p[-1] != '-' && --depth == 0)
      return p + 1;
  }
  return p;
}

/* Past the symbol that names a C++ operator, if `at` follows that word. */
static gsize
skip_operator(const GString *label, gsize at)
{
  if (at < strlen(OPERATOR) || !is_operator(label->str, label->str + at - strlen(OPERATOR)))
    return at;
  return at + measure_symbol(label->str + at);
}

static gboolean
follows_operator(const GString *label, gsize at)
{
  for (gsize length = 1; length <= MIN(at, LONGEST_SYMBOL); length++)
    if (skip_operator(label, at - length) == at)
      return TRUE;
  return FALSE;
}

static void
erase_to(GString *label, gsize from, const char *end)
{
  g_string_erase(label, (gssize)from, end - label->str - (gssize)from);
}

static void
drop_rust_hash(GString *label)
{
  if (label->len > 19 && follows(label, label->len - 16, "::h") &&
      strspn(label->str + label->len - 16, "0123456789abcdef") == 16)
    g_string_truncate(label, label->len - 19);
}

/* Perf maps name a method after its class's descriptor, `Lpkg/Class;::method`. Scripts that fold
 * stacks turn the semicolon into a colon, and some drop the L. */
static void
respell_jvm_method(GString *label)
{
  static const char *const joints[] = {";::", ":::", ";.", ":."};
  gsize class_end = strcspn(label->str, ";: (<");
  const char *joint = label->str + class_end;

  for (gsize i = 0; class_end > 1 && *joint && i < G_N_ELEMENTS(joints); i++) {
    gsize length = strlen(joints[i]);

    if (strncmp(joint, joints[i], length) == 0 &&
        (is_word(joint[length]) || joint[length] == '<')) {
      label->str[class_end] = '.';
      erase_to(label, class_end + 1, joint + length);
      g_string_erase(label, 0, label->str[0] == 'L');
      return;
    }
  }
}

/* Of `void java.util.List.sort(java.util.Comparator)`, as the JDK's own perf maps have it. */
static void
drop_java_return_type(GString *label)
{
  gsize type_end = strcspn(label->str, " (</:");
  const char *name = label->str + type_end;
  gsize length = *name == ' ' ? strcspn(++name, " (/:") : 0;

  if (length > 0 && name[length] == '(' && name[length - 1] != '.' && memchr(name, '.', length))
    erase_to(label, 0, name);
}

/* With the last list of arguments goes what follows it: `const`, a return type or a file. Go's
 * `pkg.(*T).method` and C++'s `(anonymous namespace)` are no arguments. */
static void
drop_arguments(GString *label)
{
  gsize at = 0;

  drop_rust_hash(label);
  drop_java_return_type(label);
  while ((at += strcspn(label->str + at, "(<")) < label->len) {
    gsize past_operator = skip_operator(label, at);
    gboolean is_template = label->str[at] == '<';
    const char *end = skip_brackets(label->str + at, is_template ? '>' : ')');

    if (past_operator > at) {
      at = past_operator;
    } else if (is_template || at == 0 || strchr(".:", label->str[at - 1]) ||
               g_str_has_prefix(label->str + at, "(anonymous ")) {
      at = (gsize)(end - label->str);
    } else {
      end += g_str_has_prefix(end, " const::") ? strlen(" const") : 0;
      at -= at > 1 && label->str[at - 1] == ' ';
      erase_to(label, at, *end && strchr(":.#}", *end) ? end : label->str + label->len);
    }
  }
}

/* Rust's `<Type as Trait>::method` becomes `Type::method`. */
static void
drop_trait(GString *label)
{
  const char *end = label->str[0] == '<' ? skip_brackets(label->str, '>') : "";
  const char *trait;

  if (!g_str_has_prefix(end, "::"))
    return;
  trait = g_strrstr_len(label->str, end - label->str, " as ");
  erase_to(label, (gsize)((trait ? trait : end - 1) - label->str), end);
  g_string_erase(label, 0, 1);
}

/* `<init>` and `<module>` follow no word, and stay. Go has its type arguments in square brackets,
 * but those that follow an underscore are a frame's kind. */
static void
drop_template_arguments(GString *label)
{
  gsize at = 1;

  drop_trait(label);
  while (at < label->len && (at += strcspn(label->str + at, "<[")) < label->len) {
    gsize past_operator = skip_operator(label, at);

    if (past_operator > at)
      at = past_operator;
    else if (label->str[at] == '<' && (is_word(label->str[at - 1]) || follows_operator(label, at)))
      erase_to(label, at, skip_brackets(label->str + at, '>'));
    else if (follows(label, at + 1, " <") && follows_operator(label, at - 1))
      erase_to(label, at - 1, skip_brackets(label->str + at, '>'));
    else if (g_ascii_isalnum(label->str[at - 1]) && label->str[at + 1] != ']')
      erase_to(label, at, skip_brackets(label->str + at, ']'));
    else
      at++;
  }
}

/* Folders, and packages written like them. The slash in `kworker/u8:1`, `operator/` or
 * `Lambda$6/1960744205` parts no such thing. */
static void
drop_folders(GString *label)
{
  gsize base = label->len;
  gsize start;

  while (base > 0 && !(strchr("/\\", label->str[base - 1]) && is_word(label->str[base]) &&
                       !g_ascii_isdigit(label->str[base])))
    base--;
  if (base == 0)
    return;
  for (start = base; start > 0 && !strchr(" [(<`", label->str[start - 1]);)
    start--;
  /* A name that starts as a path is one, spaces and all. */
  if (label->str[0] == '/' || g_str_has_prefix(label->str + 1, ":\\"))
    start = 0;
  if (start + strcspn(label->str + start, "/\\") + 1 < base || label->str[start] == '/' ||
      strchr(label->str + base, '.') || strstr(label->str + base, "::"))
    erase_to(label, start, label->str + base);
}

/* The dot before a version, a file's ending or a compiler's suffix parts no class from a method. */
static gboolean
is_suffix(const char *text)
{
  static const char *const suffixes[] = {
      "so", "dll", "dylib", "exe",  "jar",  "map",  "js",        "mjs",  "ts",       "py",
      "rb", "php", "pl",    "isra", "part", "cold", "constprop", "llvm", "lto_priv", "kallsyms",
  };
  gsize length = 0;

  while (is_word(text[length]))
    length++;
  for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    if (text[0] == suffixes[i][0] && ember_text_is((EmberText){text, length}, suffixes[i]))
      return TRUE;
  }
  return g_ascii_isdigit(text[0]) || !text[0];
}

/* Where the last two parts of a qualified name start. They are equal if there is one part. */
static void
find_last_parts(const GString *label, gsize *class_start, gsize *method_start)
{
  const char *last_scope = g_strrstr(label->str, "::");

  *class_start = *method_start = 0;
  for (const char *p = label->str; *p; p++) {
    gsize next = (gsize)(p - label->str) + 1;

    /* The rest is the type that it converts to. */
    if (is_operator(label->str, p) && p[strlen(OPERATOR)] == ' ')
      break;
    if (*p == '(') {
      p = skip_brackets(p, ')') - 1;
    } else if (*p == ' ' && (!last_scope || p > last_scope)) {
      break;
    } else if (p[1] && (*p == ' ' || *p == '`')) {
      /* What came before was a return type or a module. */
      *class_start = *method_start = next;
    } else if ((*p == '.' && !is_suffix(p + 1)) ||
               (*p == ':' && follows(label, next, "::") && p[1] && p[1] != ':')) {
      *class_start = *method_start;
      *method_start = next;
    }
  }
}

static void
drop_packages(GString *label)
{
  gsize class_start;
  gsize method_start;

  find_last_parts(label, &class_start, &method_start);
  g_string_erase(label, 0, (gssize)class_start);
}

static double
measure_text(const Room *room, const char *text, gsize length)
{
  return room->measure((EmberText){text, length}, room->data);
}

/* The bytes of the longest start of `text` that is at most `width` wide. */
static gsize
fit_prefix(const Room *room, const char *text, gsize length, double width)
{
  gsize low = 0;
  gsize high = length;

  while (low < high) {
    gsize middle = low + (high - low + 1) / 2;

    while ((text[middle] & 0xc0) == 0x80)
      middle++;
    if (measure_text(room, text, middle) <= width)
      low = middle;
    else
      high = (gsize)(g_utf8_prev_char(text + middle) - text);
  }
  return low;
}

/* `LongClassName.method` becomes `LongCl…method`, then `method`, then `met…`. */
static void
cut(GString *label, const Room *room, glong least_characters)
{
  double spare = room->width - measure_text(room, ELLIPSIS, strlen(ELLIPSIS));
  gsize class_start;
  gsize method_start;
  double method_width;
  gsize kept;

  find_last_parts(label, &class_start, &method_start);
  method_width = measure_text(room, label->str + method_start, label->len - method_start);
  kept = fit_prefix(room, label->str, method_start, spare - method_width);
  if (g_utf8_strlen(label->str, (gssize)kept) >= LEAST_CLASS_CHARACTERS) {
    erase_to(label, kept, label->str + method_start);
    g_string_insert(label, (gssize)kept, ELLIPSIS);
    return;
  }

  g_string_erase(label, 0, (gssize)method_start);
  if (method_width <= room->width)
    return;
  g_string_truncate(label, fit_prefix(room, label->str, label->len, spare));
  if (g_utf8_strlen(label->str, -1) >= least_characters)
    g_string_append(label, ELLIPSIS);
  else
    g_string_truncate(label, 0);
}

static void
take_name(GString *label, const char *name)
{
  gsize length = strnlen(name, MAX_NAME_BYTES);

  while ((name[length] & 0xc0) == 0x80)
    length--;
  g_string_truncate(label, 0);
  g_string_append_len(label, name, (gssize)length);
  if (name[length])
    g_string_append(label, ELLIPSIS);
}

static void
fit(GString *label, const Room *room)
{
  static void (*const steps[])(GString *) = {drop_arguments, drop_template_arguments, drop_folders,
                                             drop_packages};
  gsize measured = G_MAXSIZE;

  for (gsize step = 0;; step++) {
    if (label->len != measured && measure_text(room, label->str, label->len) <= room->width)
      return;
    if (step == G_N_ELEMENTS(steps))
      break;
    measured = label->len;
    steps[step](label);
  }
  cut(label, room, LEAST_CHARACTERS);
}

void
ember_label_shorten(GString *label, const char *name, double width, EmberMeasureFunc measure,
                    gpointer data)
{
  Room room = {width, measure, data};

  take_name(label, name);
  respell_jvm_method(label);

  const char *joint = strstr(label->str, EMBER_LABEL_JOINT);
  double taken = joint ? measure_text(&room, joint, strlen(joint)) : 0;
  g_autofree char *distinction = taken < width * 0.7 ? g_strdup(joint) : NULL;
  if (distinction) {
    g_string_truncate(label, joint - label->str);
    room.width -= taken;
  }
  fit(label, &room);
  g_string_append(label, distinction ? distinction : "");
}

/* `Router$$Lambda$6/0x0000000800c01234.run` loses its numbers, which change from run to run. */
static void
drop_lambda_numbers(GString *label)
{
  static const char *const stems[] = {"$$Lambda", "LambdaForm$", "<lambda_"};

  for (gsize i = 0; strstr(label->str, "ambda") && i < G_N_ELEMENTS(stems); i++) {
    const char *start = strstr(label->str, stems[i]);
    const char *end;

    if (!start)
      continue;
    start += strlen(stems[i]);
    if (start[-1] == '_') {
      erase_to(label, start - 1 - label->str, start + strspn(start, "0123456789abcdef"));
      continue;
    }
    while (g_ascii_isupper(*start))
      start++;
    for (end = start; *end && strchr("$/.+_", *end) && g_ascii_isdigit(end[1]);)
      end += 1 + strspn(end + 1, "0123456789abcdefx");
    erase_to(label, start - label->str, end);
  }
}

/* Some profilers of the JVM write `java.util.List::add`, and Go has `(*List).add`. */
static void
respell_joint(GString *label)
{
  gsize class_end = strcspn(label->str, ":<( `[");
  const char *joint = label->str + class_end;
  const char *receiver = strstr(label->str, ".(*");

  if (g_str_has_prefix(joint, "::") && !strchr(joint + 2, ':') &&
      strcspn(label->str, "./") < class_end) {
    label->str[class_end] = '.';
    g_string_erase(label, (gssize)class_end + 1, 1);
  } else if (receiver && strstr(receiver, ").")) {
    g_string_erase(label, strstr(receiver, ").") - label->str, 1);
    g_string_erase(label, receiver + 1 - label->str, 2);
  }
}

/* Rust's `module::<impl Trait for Type>::method` becomes `<Type>::method`. */
static void
drop_impl(GString *label)
{
  const char *open = strstr(label->str, "::<impl ");
  const char *type;

  if (!open)
    return;
  type = g_strrstr_len(open, skip_brackets(open + 2, '>') - open, " for ");
  erase_to(label, 0, type ? type + strlen(" for ") : open + strlen("::<impl "));
  g_string_prepend_c(label, '<');
}

/* In `<module> (app.py:3)` and `(anonymous app.js:1:2)`, only the place tells anything. */
static gboolean
is_nameless(const char *name)
{
  return g_str_has_prefix(name, "(anonymous")
             ? !g_str_has_prefix(name, "(anonymous namespace)")
             : name[0] == '<' && g_str_has_prefix(skip_brackets(name, '>'), " (");
}

void
ember_label_strip(GString *label, const char *name)
{
  take_name(label, name);
  if (is_nameless(label->str)) {
    drop_folders(label);
    return;
  }
  drop_lambda_numbers(label);
  drop_impl(label);
  respell_jvm_method(label);
  respell_joint(label);
  drop_arguments(label);
  drop_template_arguments(label);
  drop_folders(label);
  drop_packages(label);
}

void
ember_label_cut(GString *label, double width, EmberMeasureFunc measure, gpointer data)
{
  Room room = {width, measure, data};
  gsize class_start;
  gsize method_start;

  if (measure_text(&room, label->str, label->len) <= width)
    return;
  find_last_parts(label, &class_start, &method_start);
  g_string_erase(label, 0, (gssize)method_start);
  cut(label, &room, LEAST_TELLING_CHARACTERS);
}

void
ember_label_shorten_raw(GString *label, const char *symbol, double width, EmberMeasureFunc measure,
                        gpointer data)
{
  take_name(label, symbol);
  fit(label, &(Room){width, measure, data});
}

char *
ember_cut_text(const char *text, guint most)
{
  const char *end = text;
  for (guint i = 0; i < most && *end; i++)
    end = g_utf8_next_char(end);
  return g_strdup_printf("%.*s%s", (int)(end - text), text, *end ? "…" : "");
}

double
ember_measure_by_average(EmberText text, gpointer data)
{
  guint cells = 0;

  for (gsize at = 0; at < text.length; at += (gsize)g_utf8_skip[(guchar)text.data[at]]) {
    gboolean is_ascii = (guchar)text.data[at] < 0x80;

    cells += !is_ascii && g_unichar_iswide(g_utf8_get_char(text.data + at)) ? 2 : 1;
  }
  return cells * *(const double *)data;
}
