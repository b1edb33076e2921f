#include "parsers/native/ember-kernel.h"

#include "parsers/native/ember-kallsyms.h"
#include "parsers/native/ember-regular-file.h"

#include <sys/utsname.h>

struct _EmberKernel {
  EmberKallsyms *symbols;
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

/* Takes `content`, which may be NULL. */
static gboolean
try_kallsyms(EmberKernel *self, GBytes *content, const EmberKernelId *id, gboolean may_have_moved)
{
  guint64 anchor_address;

  self->symbols = content ? ember_kallsyms_new(content) : NULL;
  anchor_address = content ? ember_kallsyms_find_name(self->symbols, id->anchor) : 0;
  self->shift = anchor_address - id->anchor_address;
  if (anchor_address && (may_have_moved || self->shift == 0))
    return TRUE;
  g_clear_pointer(&self->symbols, ember_kallsyms_free);
  return FALSE;
}

static EmberSymbolGap
open_kallsyms(EmberKernel *self, EmberFinder *finder, const EmberKernelId *id)
{
  g_autofree char *running = NULL;
  char *text = NULL;
  gsize length = 0;

  if ((id->kallsyms && try_kallsyms(self, ember_regular_file_map(id->kallsyms), id, FALSE)) ||
      try_kallsyms(self, ember_finder_read_cached(finder, id->build_id, "kallsyms"), id, TRUE))
    return EMBER_GAP_NONE;
  running = dup_running_build_id();
  if (id->build_id ? !ember_build_id_matches(id->build_id, running)
                   : !ember_kernel_is_running(id->release))
    return EMBER_GAP_OTHER_KERNEL;
  /* Two builds may share a release, so without a build id it must also be where it was. */
  g_file_get_contents("/proc/kallsyms", &text, &length, NULL);
  if (try_kallsyms(self, text ? g_bytes_new_take(text, length) : NULL, id, id->build_id != NULL))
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
  g_clear_pointer(&self->symbols, ember_kallsyms_free);
  g_clear_pointer(&self->binary, ember_binary_free);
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

const char *
ember_kernel_find(EmberKernel *self, guint64 address, const char *module)
{
  /* Modules move on their own, so they are known only within one boot. */
  if (!self->symbols || (module && self->shift != 0))
    return NULL;
  return ember_kallsyms_find(self->symbols, address + self->shift, module);
}
