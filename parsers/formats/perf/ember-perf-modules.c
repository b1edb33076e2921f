#include "parsers/formats/perf/ember-perf-modules.h"

#include "model/base/ember-intern.h"

#include <time.h>

#define KERNEL "[kernel.kallsyms]"
#define MODULE_BYTES 256
#define FILE_ID_SIZE 24
#define LONGEST_BUILD_ID 20

struct _EmberPerfModules {
  const EmberPerfOrigin *origin;
  const EmberPerfInfo *info;
  EmberFinder *finder;
  EmberPerfTasks *tasks;
  EmberProfileBuilder *builder;
  GPtrArray *modules;
  GStringChunk *strings;
  EmberIntern numbers;
  GHashTable *dumps; /* from pid to the path of its jitdump */

  EmberKernelId kernel_id;
  gboolean is_kernel_open;
  EmberKernel *kernel;
  EmberSymbolGap kernel_gap;
};

static void
free_module(gpointer data)
{
  EmberPerfModule *module = data;

  if (!module->kernel)
    g_clear_pointer(&module->binary, ember_binary_free);
  g_clear_pointer(&module->dump, ember_jit_free);
  g_clear_pointer(&module->map, ember_jit_free);
  g_free(module);
}

EmberPerfModules *
ember_perf_modules_new(const EmberPerfOrigin *origin, const EmberPerfInfo *info,
                       EmberFinder *finder, EmberPerfTasks *tasks, EmberProfileBuilder *builder)
{
  EmberPerfModules *self = g_new(EmberPerfModules, 1);

  *self = (EmberPerfModules){origin,
                             info,
                             finder,
                             tasks,
                             builder,
                             g_ptr_array_new_with_free_func(free_module),
                             g_string_chunk_new(4096),
                             .dumps = g_hash_table_new(NULL, NULL)};
  ember_intern_init(&self->numbers, self->strings);
  return self;
}

void
ember_perf_modules_free(EmberPerfModules *self)
{
  g_ptr_array_unref(self->modules);
  g_clear_pointer(&self->kernel, ember_kernel_free);
  ember_intern_clear(&self->numbers);
  g_hash_table_unref(self->dumps);
  g_string_chunk_free(self->strings);
  g_free(self);
}

/* Records */

static const char *
keep(EmberPerfModules *self, const char *text)
{
  return text ? g_string_chunk_insert_const(self->strings, text) : NULL;
}

/* Copies the text of `wanted`. */
static guint32
number_module(EmberPerfModules *self, EmberPerfModule wanted)
{
  g_autofree char *key =
      g_strdup_printf("%d %" G_GUINT64_FORMAT " %s %s\n%s", wanted.type, wanted.id.inode,
                      wanted.id.build_id ? wanted.id.build_id : "",
                      wanted.symbol ? wanted.symbol : "", wanted.path);
  const EmberInternEntry *entry = ember_intern_find(&self->numbers, ember_text(key));

  if (entry) {
    EmberModuleId *id = &((EmberPerfModule *)self->modules->pdata[entry->value])->id;

    id->code_offset = MIN(id->code_offset, wanted.id.code_offset);
    return entry->value;
  }
  ember_profile_builder_charge(self->builder, MODULE_BYTES + 2 * strlen(key));
  wanted.id.path = wanted.path = keep(self, wanted.path);
  wanted.id.build_id = keep(self, wanted.id.build_id);
  wanted.symbol = keep(self, wanted.symbol);
  g_ptr_array_add(self->modules, g_memdup2(&wanted, sizeof wanted));
  return ember_intern_add(&self->numbers, ember_text(key), self->modules->len - 1)->value;
}

static gboolean
is_anonymous(const char *path)
{
  static const char *const prefixes[] = {"//anon",  "/dev/zero", "/anon_hugepage", "/SYSV",
                                         "/memfd:", "[heap",     "[stack",         "[anon"};

  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (g_str_has_prefix(path, prefixes[i]))
      return TRUE;
  }
  return FALSE;
}

/* A runtime maps its dump only so that the recording names it. */
static gboolean
is_jitdump(const char *path)
{
  const char *slash = strrchr(path, '/');

  return slash && g_str_has_prefix(slash, "/jit-") && g_str_has_suffix(slash, ".dump");
}

static void
add_kernel_mapping(EmberPerfModules *self, EmberPerfModule module, EmberPerfMapping mapping,
                   gint64 time)
{
  module.type = EMBER_PERF_MODULE_LOADABLE;
  if (g_str_has_prefix(module.path, KERNEL)) {
    self->kernel_id.anchor = keep(self, module.path + strlen(KERNEL));
    self->kernel_id.anchor_address = mapping.offset;
    self->kernel_id.build_id = keep(self, module.id.build_id);
    module.type = EMBER_PERF_MODULE_KERNEL;
    module.path = KERNEL;
    /* The mapping leaves out some of its code, and is empty where addresses are hidden. */
    mapping = (EmberPerfMapping){0, G_MAXUINT64};
    time = G_MININT64;
  } else if (g_str_has_prefix(module.path, "__entry_SYSCALL")) {
    module = (EmberPerfModule){EMBER_PERF_MODULE_NAMED, KERNEL, module.path};
  }
  mapping.offset = mapping.start;
  mapping.module = number_module(self, module);
  ember_perf_tasks_map(self->tasks, time, EMBER_PERF_KERNEL_PID, mapping);
}

static void
add_user_mapping(EmberPerfModules *self, EmberPerfModule module, EmberPerfMapping mapping,
                 gint32 pid, gint64 time)
{
  g_autofree char *map_path = NULL;

  if (is_anonymous(module.path)) {
    map_path = g_strdup_printf("/tmp/perf-%d.map", pid);
    module = (EmberPerfModule){EMBER_PERF_MODULE_JIT, map_path, .pid = pid};
    mapping.offset = mapping.start;
  } else if (g_str_equal(module.path, EMBER_VDSO)) {
    mapping.offset = 0;
  } else if (*module.path != '/') {
    module.type = EMBER_PERF_MODULE_OTHER;
  }
  module.id.has_code_offset = TRUE;
  module.id.code_offset = mapping.offset;
  mapping.module = number_module(self, module);
  ember_perf_tasks_map(self->tasks, time, pid, mapping);
}

static gboolean
add_mapping(EmberPerfModules *self, const struct perf_event_header *header, EmberCursor record,
            gint64 time)
{
  guint mode = header->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  gint32 pid = (gint32)ember_cursor_u32(&record);
  g_autofree char *build_id = NULL;
  g_autofree char *path = NULL;
  EmberPerfModule module = {0};
  EmberPerfMapping mapping = {0};

  ember_cursor_u32(&record);
  mapping.start = ember_cursor_u64(&record);
  mapping.size = ember_cursor_u64(&record);
  mapping.offset = ember_cursor_u64(&record);
  if (header->type == PERF_RECORD_MMAP2) {
    EmberCursor id = ember_cursor(ember_cursor_take(&record, FILE_ID_SIZE));
    guint length = ember_cursor_u32(&id) & 0xff;

    if (header->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
      build_id = ember_build_id_to_string(ember_cursor_take(&id, MIN(length, LONGEST_BUILD_ID)));
    } else {
      ember_cursor_u32(&id);
      module.id.inode = ember_cursor_u64(&id);
    }
    ember_cursor_u64(&record);
  }
  if (record.failed || record.rest.length == 0)
    return FALSE;
  module.path = path = g_strndup(record.rest.data, record.rest.length);
  module.id.build_id = build_id && *build_id ? build_id : NULL;
  if (is_jitdump(path))
    g_hash_table_insert(self->dumps, GINT_TO_POINTER(pid), (gpointer)keep(self, path));
  else if (mode == PERF_RECORD_MISC_KERNEL)
    add_kernel_mapping(self, module, mapping, time);
  else if (mode < PERF_RECORD_MISC_HYPERVISOR && !(header->misc & PERF_RECORD_MISC_MMAP_DATA))
    add_user_mapping(self, module, mapping, pid, time);
  return TRUE;
}

static gboolean
add_kernel_symbol(EmberPerfModules *self, EmberCursor record, gint64 time)
{
  guint64 start = ember_cursor_u64(&record);
  guint64 size = ember_cursor_u32(&record);
  guint32 type_and_flags = ember_cursor_u32(&record);
  g_autofree char *name = g_strndup(record.rest.data, record.rest.length);
  gboolean is_bpf = (type_and_flags & 0xffff) == PERF_RECORD_KSYMBOL_TYPE_BPF;
  EmberPerfModule module = {EMBER_PERF_MODULE_NAMED, is_bpf ? "[bpf]" : KERNEL, name};

  if (!record.failed && !(type_and_flags >> 16 & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER))
    ember_perf_tasks_map(self->tasks, time, EMBER_PERF_KERNEL_PID,
                         (EmberPerfMapping){start, size, start, number_module(self, module)});
  return !record.failed;
}

gboolean
ember_perf_modules_add_record(EmberPerfModules *self, const struct perf_event_header *header,
                              EmberText body, gint64 time)
{
  return header->type == PERF_RECORD_KSYMBOL ? add_kernel_symbol(self, ember_cursor(body), time)
                                             : add_mapping(self, header, ember_cursor(body), time);
}

/* Opening */

static const char *
find_build_id(EmberPerfModules *self, const char *path)
{
  const char *build_id = g_hash_table_lookup(self->info->build_ids, path);

  return build_id && *build_id ? build_id : NULL;
}

/* perf lists the kernel under the path of its vmlinux, if it found one. */
static const char *
find_kernel_build_id(EmberPerfModules *self)
{
  const char *build_id = find_build_id(self, KERNEL);
  GHashTableIter iter;
  gpointer path;

  g_hash_table_iter_init(&iter, self->info->build_ids);
  while (!build_id && g_hash_table_iter_next(&iter, &path, NULL)) {
    const char *slash = strrchr(path, '/');

    if (slash && (g_str_equal(slash, "/vmlinux") || g_str_has_prefix(slash, "/vmlinux-")))
      build_id = find_build_id(self, path);
  }
  return build_id;
}

static void
open_kernel(EmberPerfModules *self, EmberPerfModule *module)
{
  EmberKernelId *id = &self->kernel_id;

  if (!self->is_kernel_open) {
    g_autofree char *copy = self->origin->folder
                                ? g_build_filename(self->origin->folder, "kcore_dir/kallsyms", NULL)
                                : NULL;

    id->build_id = id->build_id ? id->build_id : find_kernel_build_id(self);
    id->release = self->info->release;
    id->kallsyms = keep(self, copy);
    self->kernel = ember_kernel_open(self->finder, id, &self->kernel_gap);
    self->is_kernel_open = TRUE;
  }
  module->kernel = self->kernel;
  module->gap = self->kernel_gap;
  if (module->type != EMBER_PERF_MODULE_KERNEL)
    return;
  module->id.build_id = id->build_id;
  module->binary = self->kernel ? ember_kernel_get_binary(self->kernel) : NULL;
  if (module->binary)
    module->gap = EMBER_GAP_NONE;
}

static void
open_jit(EmberPerfModules *self, EmberPerfModule *module)
{
  const struct perf_event_attr *attr = &ember_perf_info_find_attr(self->info, 0)->attr;
  const char *dump_path = g_hash_table_lookup(self->dumps, GINT_TO_POINTER(module->pid));
  GBytes *dump = dump_path ? ember_finder_read_companion(self->finder, dump_path) : NULL;
  GBytes *map = ember_finder_read_companion(self->finder, module->path);

  if (dump)
    module->dump =
        ember_jit_new_from_dump(dump, attr->use_clockid && attr->clockid == CLOCK_MONOTONIC);
  if (map)
    module->map = ember_jit_new_from_map(map);
  if (!module->dump && !module->map)
    module->gap = EMBER_GAP_NO_JIT_MAP;
}

static void
open_file(EmberPerfModules *self, EmberPerfModule *module)
{
  EmberModuleId *id = &module->id;

  id->may_trust_path =
      !g_str_equal(module->path, EMBER_VDSO) || ember_kernel_is_running(self->info->release);
  id->recorded_at = self->origin->written_at;
  module->binary = ember_finder_open(self->finder, id, &module->gap);
  /* Whoever shows its code later must find this very file. */
  if (module->binary && !id->build_id)
    id->build_id = ember_binary_get_elf(module->binary)->build_id;
}

EmberPerfModule *
ember_perf_modules_open(EmberPerfModules *self, guint32 number)
{
  EmberPerfModule *module = self->modules->pdata[number];

  if (module->is_open)
    return module;
  module->is_open = TRUE;
  if (!module->id.build_id)
    module->id.build_id = find_build_id(self, module->path);
  if (module->type == EMBER_PERF_MODULE_FILE)
    open_file(self, module);
  else if (module->type == EMBER_PERF_MODULE_JIT)
    open_jit(self, module);
  else if (module->type == EMBER_PERF_MODULE_KERNEL || module->type == EMBER_PERF_MODULE_LOADABLE)
    open_kernel(self, module);
  return module;
}
