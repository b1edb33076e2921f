/* Lines are "ffffffff81000000 T name", then a tab and "[module]" if it is in one. The kernel's own
 * come first and by address, so their megabytes are bisected and never read through. */
#include "parsers/native/ember-kallsyms.h"

#include "parsers/native/ember-regular-file.h"
#include "parsers/native/ember-symbol-table.h"

/* The list gives no sizes, and has gaps. */
#define LARGEST_FUNCTION (1024 * 1024)
/* How many symbols of data may lie between an address and its function's. */
#define MOST_SKIPPED 1000

struct _EmberKallsyms {
  GBytes *content;
  EmberText own;
  EmberText rest;
  EmberSymbolTable *modules; /* of `rest`; NULL until needed. A name ends in its tab and module. */
  GStringChunk *names;
};

typedef struct {
  const char *start;
  const char *end; /* after its line break */
  guint64 address;
  gboolean is_code;
  EmberText name; /* with its module */
} Line;

/* The line that `at` is in. */
static Line
read_line(EmberText text, const char *at)
{
  const char *before = memrchr(text.data, '\n', at - text.data);
  const char *end = memchr(at, '\n', text.data + text.length - at);
  Line line = {before ? before + 1 : text.data, end ? end + 1 : text.data + text.length};

  line.name = (EmberText){line.start, 0};
  for (at = line.start; end && g_ascii_isxdigit(*at); at++)
    line.address = line.address << 4 | g_ascii_xdigit_value(*at);
  if (end && end - at >= 4) {
    line.name = ember_text_between(at + 3, end);
    line.is_code = at[1] && strchr("TtWw", at[1]) && at[3] != '$';
  }
  return line;
}

/* The end of the kernel's own lines up to `address`. */
static const char *
bisect(EmberText text, guint64 address)
{
  const char *low = text.data;

  for (const char *high = low + text.length; low < high;) {
    Line line = read_line(text, low + (high - low) / 2);

    if (line.address <= address && !memchr(line.name.data, '\t', line.name.length))
      low = line.end;
    else
      high = line.start;
  }
  return low;
}

EmberKallsyms *
ember_kallsyms_new(GBytes *content)
{
  EmberKallsyms *self = g_new(EmberKallsyms, 1);
  EmberText text = ember_bytes_get_text(content);
  gsize length = bisect(text, G_MAXUINT64) - text.data;

  *self = (EmberKallsyms){content,
                          {text.data, length},
                          ember_text_after(text, length),
                          .names = g_string_chunk_new(4096)};
  return self;
}

void
ember_kallsyms_free(EmberKallsyms *self)
{
  g_bytes_unref(self->content);
  g_clear_pointer(&self->modules, ember_symbol_table_free);
  g_string_chunk_free(self->names);
  g_free(self);
}

guint64
ember_kallsyms_find_name(const EmberKallsyms *self, const char *name)
{
  g_autofree char *ending = g_strconcat(" ", name, "\n", NULL);
  const char *found = ember_text_find(self->own, ending);

  return found ? read_line(self->own, found).address : 0;
}

/* Equal names give one pointer. */
static const char *
keep_name(EmberKallsyms *self, EmberText name)
{
  g_autofree char *copy = g_strndup(name.data, name.length);

  return g_string_chunk_insert_const(self->names, copy);
}

/* Of several names for one address, perf shows the last. */
static const char *
find_own(EmberKallsyms *self, guint64 address)
{
  Line line = {bisect(self->own, address)};

  for (guint i = 0; i < MOST_SKIPPED && line.start > self->own.data && !line.is_code; i++)
    line = read_line(self->own, line.start - 1);
  return line.is_code && address - line.address < LARGEST_FUNCTION ? keep_name(self, line.name)
                                                                   : NULL;
}

static void
read_modules(EmberKallsyms *self)
{
  self->modules = ember_symbol_table_new();
  for (Line line = {.end = self->rest.data}; line.end < self->rest.data + self->rest.length;) {
    line = read_line(self->rest, line.end);
    if (line.is_code)
      ember_symbol_table_add(self->modules,
                             (EmberSymbol){line.address, line.address + LARGEST_FUNCTION,
                                           g_string_chunk_insert_len(self->names, line.name.data,
                                                                     (gssize)line.name.length)});
  }
}

/* "[snd_hda]" is both itself and /lib/modules/…/snd-hda.ko.xz. */
static gboolean
is_same_module(const char *bracketed, const char *module)
{
  const char *slash = strrchr(module, '/');
  const char *name = slash ? slash + 1 : module + (*module == '[');

  if (*bracketed++ != '[')
    return FALSE;
  for (; *bracketed && *bracketed != ']'; bracketed++, name++) {
    if (*bracketed != (*name == '-' ? '_' : *name))
      return FALSE;
  }
  return *name == '.' || *name == ']';
}

const char *
ember_kallsyms_find(EmberKallsyms *self, guint64 address, const char *module)
{
  const EmberSymbol *symbol;
  const char *tab;

  if (!module)
    return find_own(self, address);
  if (!self->modules)
    read_modules(self);
  symbol = ember_symbol_table_find(self->modules, address);
  tab = symbol ? strchr(symbol->name, '\t') : NULL;
  return tab && is_same_module(tab + 1, module)
             ? keep_name(self, ember_text_between(symbol->name, tab))
             : NULL;
}
