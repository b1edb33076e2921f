#include "parsers/native/ember-finder.h"

#include "model/base/ember-absent.h"
#include "parsers/native/ember-debuginfod.h"
#include "parsers/native/ember-regular-file.h"

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"
#define MOST_SCANNED_ENTRIES 50000
#define SHORTEST_BUILD_ID 4

struct _EmberFinder {
  GStrv folders; /* the user's */
  char *beside;
  GPtrArray *caches; /* folders that may hold a .build-id */
  gboolean use_debuginfod;
  GCancellable *cancellable;
  GPtrArray *scanned; /* of Scanned: every ELF file below `folders`; NULL until needed */
  GError *server_error;
  GPtrArray *unchecked;
};

typedef struct {
  char *path;
  char *build_id;
} Scanned;

/* What has been found of one module. */
typedef struct {
  const char *build_id;
  EmberElf *code;
  EmberElf *debug;
  gboolean has_met_other;
} Search;

char *
ember_dup_build_id_folder(void)
{
  g_autofree char *own = g_build_filename(g_get_home_dir(), ".perfconfig", NULL);
  const char *only = g_getenv("PERF_CONFIG");
  const char *paths[] = {only ? only : own, only ? NULL : "/etc/perfconfig", NULL};
  char *folder = NULL;

  for (gsize i = 0; paths[i] && !folder; i++) {
    g_autoptr(GKeyFile) settings = g_key_file_new();

    if (g_key_file_load_from_file(settings, paths[i], G_KEY_FILE_NONE, NULL))
      folder = g_key_file_get_value(settings, "buildid", "dir", NULL);
  }
  return folder ? g_strstrip(g_strdelimit(folder, "\"", ' ')) : NULL;
}

static void
add_caches(EmberFinder *self, const char *folder)
{
  g_ptr_array_add(self->caches, g_strdup(folder));
  g_ptr_array_add(self->caches, g_build_filename(folder, ".debug", NULL));
  g_ptr_array_add(self->caches, g_build_filename(folder, SYSTEM_DEBUG_FOLDER, NULL));
}

EmberFinder *
ember_finder_new(const EmberLoadOptions *options, const char *beside, GCancellable *cancellable)
{
  EmberFinder *self = g_new0(EmberFinder, 1);
  char *own = ember_dup_build_id_folder();

  self->folders = g_strsplit(options->symbol_folders ? options->symbol_folders : "", "\n", -1);
  self->beside = g_strdup(beside);
  self->use_debuginfod = options->use_debuginfod;
  self->cancellable = cancellable ? g_object_ref(cancellable) : NULL;
  self->unchecked = g_ptr_array_new_with_free_func(g_free);
  self->caches = g_ptr_array_new_with_free_func(g_free);
  for (char **folder = self->folders; *folder; folder++)
    add_caches(self, *folder);
  if (beside)
    add_caches(self, beside);
  g_ptr_array_add(self->caches, g_strdup(SYSTEM_DEBUG_FOLDER));
  g_ptr_array_add(self->caches, own ? own : g_build_filename(g_get_home_dir(), ".debug", NULL));
  return self;
}

void
ember_finder_free(EmberFinder *self)
{
  g_strfreev(self->folders);
  g_free(self->beside);
  g_ptr_array_unref(self->caches);
  g_clear_object(&self->cancellable);
  g_clear_pointer(&self->scanned, g_ptr_array_unref);
  g_clear_error(&self->server_error);
  g_ptr_array_unref(self->unchecked);
  g_free(self);
}

const GError *
ember_finder_get_server_error(EmberFinder *self)
{
  return self->server_error;
}

const GPtrArray *
ember_finder_get_unchecked(EmberFinder *self)
{
  return self->unchecked;
}

/* It becomes part of paths and addresses. */
static gboolean
is_build_id(const char *text)
{
  gsize length = text ? strspn(text, "0123456789abcdef") : 0;

  return length >= SHORTEST_BUILD_ID && length % 2 == 0 && !text[length];
}

static char *
dup_cache_entry(const char *cache, const char *build_id, const char *suffix)
{
  return g_strdup_printf("%s/.build-id/%.2s/%s%s", cache, build_id, build_id + 2, suffix);
}

/* Candidates */

static gboolean
has_dwarf(const Search *search)
{
  return (search->debug && ember_elf_has_dwarf(search->debug)) ||
         (search->code && ember_elf_has_dwarf(search->code));
}

static gboolean
is_complete(const Search *search)
{
  return search->code && has_dwarf(search);
}

/* Takes `elf`, which may be NULL. */
static void
consider(Search *search, EmberElf *elf)
{
  if (!elf)
    return;
  if (!ember_build_id_matches(search->build_id, elf->build_id)) {
    search->has_met_other = TRUE;
  } else if (!search->code && ember_elf_has_code(elf)) {
    search->code = g_steal_pointer(&elf);
  } else if (!has_dwarf(search) &&
             (ember_elf_has_dwarf(elf) ||
              (!search->debug && ember_elf_find_section(elf, ".symtab", NULL)))) {
    EmberElf *worse = search->debug;

    search->debug = elf;
    elf = worse;
  }
  g_clear_pointer(&elf, ember_elf_free);
}

/* Takes `path`, which may be NULL. */
static void
try_path(Search *search, char *path)
{
  if (path && !is_complete(search))
    consider(search, ember_elf_open(path));
  g_free(path);
}

static void
try_caches(EmberFinder *self, Search *search)
{
  /* Distributions use the first two, and perf the rest. */
  static const char *const suffixes[] = {".debug", "", "/elf", "/debug", "/vdso"};
  static const char *const downloads[] = {"executable", "debuginfo"};

  for (guint i = 0; i < self->caches->len; i++) {
    for (gsize j = 0; j < G_N_ELEMENTS(suffixes); j++)
      try_path(search, dup_cache_entry(self->caches->pdata[i], search->build_id, suffixes[j]));
  }
  for (gsize i = 0; i < G_N_ELEMENTS(downloads); i++)
    try_path(search, g_build_filename(g_get_user_cache_dir(), "debuginfod_client", search->build_id,
                                      downloads[i], NULL));
}

/* The file that the binary names with .gnu_debuglink, where gdb would look for it. */
static void
try_debug_link(EmberFinder *self, Search *search, const char *path)
{
  EmberText link = ember_elf_get_content(
      search->code ? ember_elf_find_section(search->code, ".gnu_debuglink", NULL) : NULL);
  g_autofree char *name = link.length ? g_strndup(link.data, link.length) : NULL;
  g_autofree char *folder = g_path_get_dirname(path);

  if (!name)
    return;
  try_path(search, g_build_filename(folder, name, NULL));
  try_path(search, g_build_filename(folder, ".debug", name, NULL));
  try_path(search, g_build_filename(SYSTEM_DEBUG_FOLDER, folder, name, NULL));
  if (self->beside)
    try_path(search, g_build_filename(self->beside, name, NULL));
}

static void
free_scanned(gpointer data)
{
  Scanned *scanned = data;

  g_free(scanned->path);
  g_free(scanned->build_id);
  g_free(scanned);
}

/* Breadth first, so that a bound cuts off what lies deepest. */
static void
scan_folders(EmberFinder *self)
{
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  guint n_entries = 0;

  self->scanned = g_ptr_array_new_with_free_func(free_scanned);
  for (char **folder = self->folders; *folder; folder++)
    g_ptr_array_add(folders, g_strdup(*folder));
  for (guint i = 0; i < folders->len && !g_cancellable_is_cancelled(self->cancellable); i++) {
    g_autoptr(GDir) dir = g_dir_open(folders->pdata[i], 0, NULL);

    for (const char *name;
         dir && n_entries++ < MOST_SCANNED_ENTRIES && (name = g_dir_read_name(dir));) {
      g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
      g_autoptr(EmberElf) elf = ember_elf_open(path);
      struct stat status;

      if (elf)
        g_ptr_array_add(
            self->scanned,
            g_memdup2(&(Scanned){g_strdup(path), g_strdup(elf->build_id)}, sizeof(Scanned)));
      else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        g_ptr_array_add(folders, g_steal_pointer(&path));
    }
  }
}

static void
try_folders(EmberFinder *self, Search *search)
{
  if (!self->scanned && !is_complete(search))
    scan_folders(self);
  for (guint i = 0; !is_complete(search) && i < self->scanned->len; i++) {
    const Scanned *scanned = self->scanned->pdata[i];

    if (ember_build_id_matches(search->build_id, scanned->build_id))
      try_path(search, g_strdup(scanned->path));
  }
}

static char *
fetch(EmberFinder *self, const char *build_id, EmberDebuginfodFile which)
{
  if (!self->use_debuginfod || self->server_error)
    return NULL;
  return ember_debuginfod_fetch(build_id, which, self->cancellable, &self->server_error);
}

/* The places where a file of this name may lie in the user's folders. */
static GPtrArray *
list_namesakes(EmberFinder *self, const char *path)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *name = g_path_get_basename(path);

  for (char **folder = self->folders; *folder; folder++) {
    g_ptr_array_add(paths, g_build_filename(*folder, path, NULL));
    g_ptr_array_add(paths, g_build_filename(*folder, name, NULL));
  }
  return paths;
}

/* Modules */

static void
search_by_id(EmberFinder *self, Search *search, const char *path)
{
  g_autoptr(GPtrArray) namesakes = list_namesakes(self, path);
  g_autofree char *name = g_path_get_basename(path);

  if (g_str_equal(path, EMBER_VDSO) && !search->code)
    consider(search, ember_elf_open_vdso());
  else if (g_path_is_absolute(path) && !search->code)
    try_path(search, g_strdup(path));
  for (guint i = 0; i < namesakes->len; i++)
    try_path(search, g_strdup(namesakes->pdata[i]));
  if (self->beside)
    try_path(search, g_build_filename(self->beside, name, NULL));
  try_caches(self, search);
  try_debug_link(self, search, path);
  try_folders(self, search);
  if (!has_dwarf(search))
    try_path(search, fetch(self, search->build_id, EMBER_DEBUGINFOD_DEBUG_FILE));
  if (!search->code)
    try_path(search, fetch(self, search->build_id, EMBER_DEBUGINFOD_EXECUTABLE));
}

/* Overlay file systems put a layer's number in an inode's upper bits. */
static gboolean
is_as_recorded(const EmberElf *elf, const EmberModuleId *id)
{
  return (!id->inode || (guint32)id->inode == (guint32)elf->status.st_ino) &&
         (!id->recorded_at || elf->status.st_mtime <= id->recorded_at);
}

static EmberElf *
open_by_name(EmberFinder *self, const EmberModuleId *id, EmberSymbolGap *gap)
{
  g_autoptr(GPtrArray) namesakes = list_namesakes(self, id->path);
  EmberElf *elf = g_path_is_absolute(id->path) ? ember_elf_open(id->path) : NULL;

  if (g_str_equal(id->path, EMBER_VDSO)) {
    *gap = EMBER_GAP_OTHER_KERNEL;
    return id->may_trust_path ? ember_elf_open_vdso() : NULL;
  }
  if (elf && !(id->may_trust_path && is_as_recorded(elf, id))) {
    *gap = id->may_trust_path ? EMBER_GAP_REPLACED : EMBER_GAP_UNIDENTIFIED;
    g_clear_pointer(&elf, ember_elf_free);
  }
  if (elf && id->inode)
    return elf;
  for (guint i = 0; i < namesakes->len; i++) {
    EmberElf *namesake = ember_elf_open(namesakes->pdata[i]);

    if (namesake) {
      g_clear_pointer(&elf, ember_elf_free);
      elf = namesake;
      break;
    }
  }
  if (elf)
    g_ptr_array_add(self->unchecked, g_strdup(id->path));
  return elf;
}

static EmberElf *
open_supplement(EmberFinder *self, const EmberElf *elf)
{
  g_autofree char *build_id = NULL;
  const char *name = ember_dwarf_get_supplement(elf, &build_id);
  g_autofree char *real_path = realpath(elf->path, NULL);
  g_autofree char *folder = g_path_get_dirname(real_path ? real_path : "/");
  g_autofree char *path = name ? g_canonicalize_filename(name, folder) : NULL;
  Search search = {build_id};

  if (!name || !is_build_id(build_id))
    return NULL;
  search_by_id(self, &search, path);
  if (search.debug)
    g_clear_pointer(&search.code, ember_elf_free);
  return search.debug ? search.debug : search.code;
}

EmberBinary *
ember_finder_open(EmberFinder *self, const EmberModuleId *id, EmberSymbolGap *gap)
{
  g_autofree char *build_id = id->build_id ? g_ascii_strdown(id->build_id, -1) : NULL;
  Search search = {0};

  *gap = EMBER_GAP_NOT_FOUND;
  if (!build_id || !*build_id) {
    EmberElf *elf = open_by_name(self, id, gap);

    if (!elf)
      return NULL;
    g_free(build_id);
    search.build_id = build_id = g_strdup(elf->build_id);
    consider(&search, elf);
  }
  search.build_id = build_id;
  if (is_build_id(build_id))
    search_by_id(self, &search, id->path);
  if (!search.code && !search.debug) {
    *gap = search.has_met_other ? EMBER_GAP_OTHER_BUILD : *gap;
    return NULL;
  }
  *gap = EMBER_GAP_NONE;
  if (search.code && ember_elf_has_dwarf(search.code))
    g_clear_pointer(&search.debug, ember_elf_free);
  return ember_binary_new(search.code, search.debug,
                          open_supplement(self, search.debug ? search.debug : search.code),
                          id->has_code_offset ? (gint64)id->code_offset : EMBER_UNKNOWN);
}

EmberBinary *
ember_finder_open_mapping(EmberFinder *self, const EmberMapping *mapping, EmberSymbolGap *gap)
{
  EmberModuleId id = {mapping->path, mapping->build_id,
                      .has_code_offset = mapping->start && !mapping->counts_from_base,
                      .code_offset = mapping->offset};

  return ember_finder_open(self, &id, gap);
}

/* Other files */

GBytes *
ember_finder_read_companion(EmberFinder *self, const char *path)
{
  g_autoptr(GPtrArray) paths = list_namesakes(self, path);
  g_autofree char *name = g_path_get_basename(path);
  GBytes *content = NULL;

  if (self->beside)
    g_ptr_array_add(paths, g_build_filename(self->beside, name, NULL));
  g_ptr_array_add(paths, g_strdup(path));
  for (guint i = 0; i < paths->len && !content; i++)
    content = ember_regular_file_read(paths->pdata[i]);
  return content;
}

GBytes *
ember_finder_read_cached(EmberFinder *self, const char *build_id, const char *name)
{
  g_autofree char *suffix = g_strconcat("/", name, NULL);
  GBytes *content = NULL;

  for (guint i = 0; is_build_id(build_id) && i < self->caches->len && !content; i++) {
    g_autofree char *path = dup_cache_entry(self->caches->pdata[i], build_id, suffix);

    content = ember_regular_file_map(path);
  }
  return content;
}
