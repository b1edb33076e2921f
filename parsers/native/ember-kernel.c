#include "parsers/native/ember-kernel.h"

#include "parsers/native/ember-regular-file.h"

#include <sys/utsname.h>

/* kallsyms gives no sizes, and has gaps. */
#define LARGEST_FUNCTION (1024 * 1024)

struct _EmberKernel {
  char *text; /* of kallsyms, with each name ended by a zero, and then its module if it has one */
  EmberSymbolTable *symbols;
  guint64 shift; /* from a recorded address to one of those */
  EmberBinary *binary;
  guint64 binary_shift;
};

gboolean
ember_kernel_is_running(const char *release)
{
  struct utsname names;

  return release && uname(&names) == 0 && g_str_equal(names.release, release);
}

static char *
dup_running_build_id(void)
{
  g_autofree char *notes = NULL;
  gsize length = 0;
  Elf64_Nhdr note;

  g_file_get_contents("/sys/kernel/notes", &notes, &length, NULL);
  for (gsize at = 0; at + sizeof note <= length;) {
    const char *name = notes + at + sizeof note;

    memcpy(&note, notes + at, sizeof note);
    at += sizeof note + ((note.n_namesz + 3) & ~3u) + ((note.n_descsz + 3) & ~3u);
    if (at <= length && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
        memcmp(name, "GNU", sizeof "GNU") == 0)
      return ember_build_id_to_string((EmberText){name + sizeof "GNU", note.n_descsz});
  }
  return g_strdup("");
}

/* Lines are "ffffffff81000000 T name", then a tab and "[module]" if it is in one. Returns where the
 * anchor is, which is 0 if it is absent or the addresses are hidden. */
static guint64
read_kallsyms(EmberKernel *self, const char *anchor)
{
  guint64 anchor_address = 0;

  self->symbols = ember_symbol_table_new();
  for (char *line = self->text, *end; (end = strchr(line, '\n')); line = end + 1) {
    guint64 address = 0;
    char *name, *tab;

    for (; g_ascii_isxdigit(*line); line++)
      address = address << 4 | ((*line & 15) + (*line >> 6) * 9);
    if (end - line < 4)
      continue;
    name = line + 3;
    tab = memchr(name, '\t', end - name);
    *end = '\0';
    if (tab)
      *tab = '\0';
    if (!anchor_address && g_str_equal(name, anchor))
      anchor_address = address;
    if (strchr("TtWw", line[1]) && *name != '$')
      ember_symbol_table_add(self->symbols, (EmberSymbol){address, address + LARGEST_FUNCTION, name,
                                                          line[1] == 'T' ? STB_GLOBAL : STB_LOCAL});
  }
  return anchor_address;
}

/* Takes `text`, which may be NULL. */
static gboolean
try_kallsyms(EmberKernel *self, char *text, const EmberKernelId *id, gboolean may_have_moved)
{
  guint64 anchor_address;

  self->text = text;
  anchor_address = text ? read_kallsyms(self, id->anchor) : 0;
  self->shift = anchor_address - id->anchor_address;
  if (anchor_address && (may_have_moved || self->shift == 0))
    return TRUE;
  g_clear_pointer(&self->symbols, ember_symbol_table_free);
  g_clear_pointer(&self->text, g_free);
  return FALSE;
}

static char *
take_text(GBytes *bytes)
{
  gsize length;

  return bytes ? g_bytes_unref_to_data(bytes, &length) : NULL;
}

static EmberSymbolGap
open_kallsyms(EmberKernel *self, EmberFinder *finder, const EmberKernelId *id)
{
  g_autofree char *running = NULL;
  char *text = NULL;

  if ((id->kallsyms &&
       try_kallsyms(self, take_text(ember_regular_file_read(id->kallsyms)), id, FALSE)) ||
      try_kallsyms(self, take_text(ember_finder_read_cached(finder, id->build_id, "kallsyms")), id,
                   TRUE))
    return EMBER_GAP_NONE;
  running = dup_running_build_id();
  if (id->build_id ? !ember_build_id_matches(id->build_id, running)
                   : !ember_kernel_is_running(id->release))
    return EMBER_GAP_OTHER_KERNEL;
  /* Two builds may share a release, so without a build id it must also be where it was. */
  g_file_get_contents("/proc/kallsyms", &text, NULL, NULL);
  if (try_kallsyms(self, text, id, id->build_id != NULL))
    return EMBER_GAP_NONE;
  return self->shift + id->anchor_address ? EMBER_GAP_OTHER_KERNEL : EMBER_GAP_HIDDEN_KERNEL;
}

static void
open_binary(EmberKernel *self, EmberFinder *finder, const EmberKernelId *id)
{
  g_autofree char *path =
      g_strconcat("/usr/lib/debug/boot/vmlinux-", id->release ? id->release : "", NULL);
  EmberSymbolGap unused;
  guint64 anchor_address;

  self->binary = ember_finder_open(finder, &(EmberModuleId){path, id->build_id}, &unused);
  if (!self->binary)
    return;
  anchor_address = ember_symbol_table_find_name(ember_binary_get_symbols(self->binary), id->anchor);
  self->binary_shift = anchor_address - id->anchor_address;
  if (!anchor_address)
    g_clear_pointer(&self->binary, ember_binary_free);
}

EmberKernel *
ember_kernel_open(EmberFinder *finder, const EmberKernelId *id, EmberSymbolGap *gap)
{
  EmberKernel *self;

  *gap = EMBER_GAP_HIDDEN_KERNEL;
  if (!id->anchor || !id->anchor_address)
    return NULL;
  self = g_new0(EmberKernel, 1);
  *gap = open_kallsyms(self, finder, id);
  if (id->build_id)
    open_binary(self, finder, id);
  if (!self->symbols && !self->binary)
    g_clear_pointer(&self, ember_kernel_free);
  return self;
}

void
ember_kernel_free(EmberKernel *self)
{
  g_clear_pointer(&self->symbols, ember_symbol_table_free);
  g_clear_pointer(&self->binary, ember_binary_free);
  g_free(self->text);
  g_free(self);
}

EmberBinary *
ember_kernel_get_binary(EmberKernel *self)
{
  return self->binary;
}

guint64
ember_kernel_to_binary_address(EmberKernel *self, guint64 address)
{
  return address + self->binary_shift;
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
ember_kernel_find(EmberKernel *self, guint64 address, const char *module)
{
  const EmberSymbol *symbol;
  const char *owner;

  /* Modules move on their own, so they are known only within one boot. */
  if (!self->symbols || (module && self->shift != 0))
    return NULL;
  symbol = ember_symbol_table_find(self->symbols, address + self->shift);
  if (!symbol)
    return NULL;
  owner = symbol->name + strlen(symbol->name) + 1;
  return (module ? is_same_module(owner, module) : *owner != '[') ? symbol->name : NULL;
}
