/* Names the addresses and processes of a Sysprof capture. */
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/formats/sysprof/ember-sysprof.h"
#include "parsers/io/ember-inflate.h"

#include <glib/gi18n.h>

/* perf marks in a stack where the kernel's frames begin, and where the program's do. */
#define FIRST_CONTEXT ((guint64)-4095)
#define CONTEXT_KERNEL ((guint64)-128)

typedef struct {
  guint64 pid;
  const char *name;
} Process;

static const char *
keep(EmberSysprof *self, EmberText text)
{
  return text.length && ember_profile_builder_charge(self->builder, text.length)
             ? g_string_chunk_insert_len(self->strings, text.data, (gssize)text.length)
             : "";
}

static EmberText
take_terminated(EmberCursor *body)
{
  EmberCursor rest = *body;
  EmberText text = ember_sysprof_take_string(&rest, rest.rest.length);

  ember_cursor_take(body, text.length + 1);
  return text;
}

static Process *
get_process(EmberSysprof *self, gint64 pid)
{
  return ember_id_map_get(self->processes, self->builder, pid, sizeof(Process));
}

void
ember_sysprof_read_process(EmberSysprof *self, EmberSysprofRecord *record)
{
  g_autofree char *name = ember_redact_command(take_terminated(&record->body));

  if (name && *name)
    get_process(self, record->pid)->name = keep(self, ember_text(name));
}

void
ember_sysprof_read_fork(EmberSysprof *self, EmberSysprofRecord *record)
{
  Process *child = get_process(self, (gint32)ember_cursor_little_endian(&record->body, 4));

  if (!child->name)
    child->name = get_process(self, record->pid)->name;
}

void
ember_sysprof_read_map(EmberSysprof *self, EmberSysprofRecord *record)
{
  EmberAddressRange map = {record->pid, ember_cursor_little_endian(&record->body, 8)};

  map.end = ember_cursor_little_endian(&record->body, 8);
  map.detail = ember_cursor_little_endian(&record->body, 8); /* the offset */
  ember_cursor_take(&record->body, 8);

  /* Newer versions put "@" and the build id after the path's end. It is kept in the same place. */
  EmberText path = take_terminated(&record->body);
  g_autoptr(GString) name = g_string_append_c(g_string_new_len(path.data, (gssize)path.length), 0);
  if (ember_dump_skip(&record->body.rest, "@")) {
    EmberText build_id = take_terminated(&record->body);
    g_string_append_len(name, build_id.data, (gssize)build_id.length);
  }
  map.name = g_string_chunk_insert_len(self->strings, name->str, (gssize)name->len);
  ember_profile_builder_charge(self->builder, name->len);
  if (!record->body.failed)
    ember_address_table_add(&self->maps, self->builder, map);
}

/* Runtimes such as GJS give their functions made-up addresses. */
void
ember_sysprof_read_jit_names(EmberSysprof *self, EmberSysprofRecord *record)
{
  for (guint64 n = ember_cursor_little_endian(&record->body, 4); n > 0 && !record->body.failed;
       n--) {
    guint64 address = ember_cursor_little_endian(&record->body, 8);

    ember_address_table_add(
        &self->jit_names, self->builder,
        (EmberAddressRange){0, address, address + 1, keep(self, take_terminated(&record->body))});
  }
}

void
ember_sysprof_read_file_chunk(EmberSysprof *self, EmberSysprofRecord *record)
{
  guint64 length = ember_cursor_little_endian(&record->body, 4) >> 16;
  EmberText path = ember_sysprof_take_string(&record->body, 256);
  EmberText data = ember_cursor_take(&record->body, length);
  gboolean is_packed = ember_text_is(path, "__symbols__.gz");

  if ((is_packed || ember_text_is(path, "__symbols__")) &&
      ember_profile_builder_charge(self->builder, data.length)) {
    g_string_append_len(self->symbol_file, data.data, (gssize)data.length);
    self->is_symbol_file_packed = is_packed;
  }
}

/* Rows up to one of zeros, then the strings that they point to. */
static void
index_symbols(EmberSysprof *self, const GString *file)
{
  EmberCursor rows = ember_cursor((EmberText){file->str, file->len});

  for (;;) {
    EmberAddressRange symbol = {.start = ember_cursor_little_endian(&rows, 8)};

    symbol.end = ember_cursor_little_endian(&rows, 8);
    symbol.pid = (gint32)ember_cursor_little_endian(&rows, 4);
    guint64 name = ember_cursor_little_endian(&rows, 4);
    ember_cursor_take(&rows, 8);
    if (rows.failed || !(symbol.start || symbol.end || symbol.pid || name))
      return;
    /* Up to 3.48 the end is the last address that was seen. A symbol that starts there wins. */
    symbol.end++;
    symbol.name = name && name < file->len ? file->str + name : "";
    /* "In File …" is what Sysprof says for want of a symbol. */
    if (*symbol.name && g_ascii_strncasecmp(symbol.name, "In file ", 8) != 0)
      ember_address_table_add(&self->symbols, self->builder, symbol);
  }
}

EmberFrameId
ember_sysprof_name_frame(EmberSysprof *self, gint64 pid, guint64 address, gboolean is_kernel)
{
  EmberProfileBuilder *builder = self->builder;
  const EmberAddressRange *map =
      is_kernel ? NULL : ember_address_table_find(&self->maps, pid, address);
  const EmberAddressRange *symbol =
      is_kernel ? NULL : ember_address_table_find(&self->jit_names, 0, address);
  EmberText path = ember_text(map ? map->name : is_kernel ? "[kernel.kallsyms]" : "");
  EmberFunctionInfo info = {.module = ember_text_get_base_name(path)};

  if (!symbol)
    symbol = ember_address_table_find(&self->symbols, pid, address);
  if (!symbol && is_kernel)
    symbol = ember_address_table_find(&self->symbols, 0, address);
  info.symbol = ember_text(symbol ? symbol->name : NULL);
  if (info.symbol.length > 256)
    ember_profile_builder_charge(builder, info.symbol.length / 64);
  return ember_profile_builder_frame_at(
      builder,
      symbol ? ember_profile_builder_function(builder, &info)
             : ember_unnamed_function(builder, info.module,
                                      map ? address - map->start + map->detail : address),
      0, is_kernel ? EMBER_KIND_KERNEL : EMBER_KIND_UNKNOWN,
      map ? ember_profile_builder_mapping(builder, path, ember_text(map->name + path.length + 1),
                                          map->start, map->end, map->detail)
          : 0,
      address);
}

EmberThreadId
ember_sysprof_name_thread(EmberSysprof *self, gint64 pid, gint64 tid)
{
  return ember_profile_builder_thread(self->builder, ember_text(get_process(self, pid)->name),
                                      pid < 0 ? EMBER_UNKNOWN : pid, tid < 0 ? EMBER_UNKNOWN : tid);
}

static EmberStackId
name_stack(gpointer reader, EmberLateStack stack, EmberThreadId *thread)
{
  EmberSysprof *self = reader;
  EmberCursor addresses = ember_cursor(stack.frames);
  gboolean is_kernel = FALSE;

  *thread = ember_sysprof_name_thread(self, stack.pid, stack.tid);
  while (addresses.rest.length) {
    guint64 address = ember_cursor_little_endian(&addresses, 8);

    if (address >= FIRST_CONTEXT)
      is_kernel = address == CONTEXT_KERNEL;
    else
      ember_dump_push(self->input, self->frames,
                      ember_sysprof_name_frame(self, stack.pid, address, is_kernel));
  }
  return ember_dump_take_stack(self->builder, EMBER_ROOT, self->frames);
}

void
ember_sysprof_name_samples(EmberSysprof *self)
{
  GString *file = self->symbol_file;

  if (self->is_symbol_file_packed) {
    g_autoptr(GString) plain = ember_inflate((EmberText){file->str, file->len},
                                             G_ZLIB_COMPRESSOR_FORMAT_GZIP, self->builder);

    g_string_truncate(file, 0);
    if (plain)
      g_string_append_len(file, plain->str, (gssize)plain->len);
    else
      ember_profile_builder_warn(self->builder, 0,
                                 _("The capture’s symbols are cut short or damaged."));
  }
  index_symbols(self, file);
  ember_profile_builder_set_grouping(self->builder, EMBER_GROUP_COMMAND);
  ember_late_samples_finish(self->samples, name_stack, self);
}

EmberStackId
ember_sysprof_name_stack(EmberSysprof *self, guint32 stack, EmberThreadId *thread)
{
  return ember_late_samples_name(self->samples, stack, name_stack, self, thread);
}
