#include "parsers/source/ember-source-finder.h"

#include "parsers/io/ember-archive.h"
#include "parsers/native/ember-regular-file.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* Bounds the walk when the user picks a folder as wide as their home. */
#define MOST_ENTRIES_WALKED 200000
#define MOST_FILES_SEARCHED 500
#define LONGEST_ENDING 32

/* A file on disk, or in a source archive. */
typedef struct {
  const char *path;
  const char *member; /* or NULL */
} Entry;

typedef struct {
  char *path;
  gboolean is_given;
  gboolean is_walked; /* else only its own files, and those that a name leads to, are looked at */
  gboolean is_jdk;    /* `path` is the JDK's archive */
  GArray *entries;    /* NULL until needed */
} Place;

struct _EmberSourceFinder {
  GArray *places;
  GStringChunk *strings;
  GHashTable *files;           /* by name; NULL for those that were not found */
  gint64 recorded;             /* seconds since 1970, or 0 */
  EmberProfile *saved_profile; /* keeps the next alive */
  GHashTable *saved;           /* EmberSavedSource by name; nullable */
};

typedef struct {
  EmberSourceFinder *finder;
  const EmberSourceName *name;
  GPtrArray *parts;
  GCancellable *cancellable;
  EmberSourceFile *file;
  gboolean is_tied;
  GError *error; /* of the first file that is there but cannot be shown */
} Search;

static void
add_folders(EmberSourceFinder *self, const char *lines, gboolean is_given)
{
  g_auto(GStrv) paths = g_strsplit(lines ? lines : "", "\n", -1);

  for (char **path = paths; *path; path++)
    g_array_append_vals(self->places, &(Place){g_strdup(*path), is_given, TRUE}, 1);
}

static void
add_jdk(EmberSourceFinder *self)
{
  const char *home = g_getenv("JAVA_HOME");
  g_autofree char *java = home && *home ? NULL : g_find_program_in_path("java");
  g_autofree char *real = java ? realpath(java, NULL) : NULL;
  g_autofree char *root = real ? g_canonicalize_filename("../..", real) : g_strdup(home);
  static const char *const names[] = {"lib/src.zip", "src.zip"};

  for (gsize i = 0; root && *root && i < G_N_ELEMENTS(names); i++)
    g_array_append_vals(self->places,
                        &(Place){g_build_filename(root, names[i], NULL), .is_jdk = TRUE}, 1);
}

static void
clear_place(gpointer data)
{
  Place *place = data;

  g_free(place->path);
  g_clear_pointer(&place->entries, g_array_unref);
}

static void
unref_file(gpointer file)
{
  if (file)
    ember_source_file_unref(file);
}

EmberSourceFinder *
ember_source_finder_new(const char *given, const char *remembered, GFile *profile)
{
  EmberSourceFinder *self = g_atomic_rc_box_new0(EmberSourceFinder);
  const char *path = profile && g_file_is_native(profile) ? g_file_peek_path(profile) : NULL;
  struct stat status;

  self->places = g_array_new(FALSE, FALSE, sizeof(Place));
  g_array_set_clear_func(self->places, clear_place);
  self->strings = g_string_chunk_new(4096);
  self->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unref_file);
  self->recorded = path && stat(path, &status) == 0 ? status.st_mtime : 0;
  add_folders(self, given, TRUE);
  if (path)
    g_array_append_vals(self->places, &(Place){g_path_get_dirname(path)}, 1);
  add_folders(self, remembered, FALSE);
  add_jdk(self);
  return self;
}

EmberSourceFinder *
ember_source_finder_ref(EmberSourceFinder *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_finder(gpointer data)
{
  EmberSourceFinder *self = data;

  g_array_unref(self->places);
  g_string_chunk_free(self->strings);
  g_hash_table_unref(self->files);
  g_clear_pointer(&self->saved, g_hash_table_unref);
  g_clear_object(&self->saved_profile);
}

void
ember_source_finder_unref(EmberSourceFinder *self)
{
  g_atomic_rc_box_release_full(self, clear_finder);
}

/* Text in a .ember file */

void
ember_source_finder_use_saved(EmberSourceFinder *self, EmberProfile *profile)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);

  if (!saved || self->saved)
    return;
  self->recorded = saved->recorded;
  self->saved_profile = g_object_ref(profile);
  self->saved = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < saved->sources->len; i++) {
    EmberSavedSource *source = saved->sources->pdata[i];

    g_hash_table_insert(self->saved, source->name, source);
  }
}

static char *
join_lines(const EmberSourceFile *file)
{
  GString *text = g_string_new(file->lines->len ? NULL : "\n");

  for (guint i = 0; i < file->lines->len; i++)
    g_string_append_c(g_string_append(text, file->lines->pdata[i]), '\n');
  return g_string_free(text, FALSE);
}

void
ember_source_finder_collect(EmberSourceFinder *self, const EmberProfile *profile, EmberSaved *saved,
                            GCancellable *cancellable)
{
  g_autofree guint8 *is_sought = g_new0(guint8, profile->n_functions);

  for (EmberFrameId id = 1; id < profile->n_frames && !g_cancellable_is_cancelled(cancellable);
       id++) {
    const EmberFrame *frame = &profile->frames[id];

    if (!(frame->line || profile->functions[frame->function].line) ||
        (!frame->file && is_sought[frame->function]))
      continue;
    is_sought[frame->function] |= !frame->file;
    unref_file(ember_source_finder_find_frame(self, profile, frame, cancellable, NULL));
  }

  /* The finder still has those of an earlier call. */
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(self->files), (GCompareFunc)strcmp);
  g_ptr_array_set_size(saved->sources, 0);
  for (const GList *name = names; name; name = name->next) {
    const EmberSourceFile *file = g_hash_table_lookup(self->files, name->data);
    g_autofree char *text = file ? join_lines(file) : NULL;

    /* Stand-ins for stray bytes can make it longer than the file was. */
    if (text && strlen(text) <= EMBER_SOURCE_MAX_BYTES)
      *ember_saved_add_source(saved) = (EmberSavedSource){
          g_strdup(name->data),
          ember_text_sanitize(ember_text_get_base_name(ember_text(file->path))),
          g_steal_pointer(&text),
          file->doubt != NULL,
      };
  }
}

/* Listing a place */

typedef struct {
  GStringChunk *strings;
  GArray *entries;
  const char *archive;
} Listing;

static gboolean
list_member(const char *path, gpointer data)
{
  Listing *listing = data;

  if (ember_path_is_jvm_source(path) && listing->entries->len < 5 * MOST_ENTRIES_WALKED)
    g_array_append_vals(listing->entries,
                        &(Entry){listing->archive, g_string_chunk_insert(listing->strings, path)},
                        1);
  return FALSE;
}

static void
list_file(Listing *listing, const char *path)
{
  gboolean is_archive = g_str_has_suffix(path, "sources.jar") ||
                        g_str_has_suffix(path, "src.jar") || g_str_has_suffix(path, "src.zip");
  struct stat status;
  int fd = is_archive ? ember_regular_file_open(path, &status) : -1;

  listing->archive = g_string_chunk_insert(listing->strings, path);
  if (fd < 0) {
    g_array_append_vals(listing->entries, &(Entry){listing->archive}, 1);
    return;
  }
  ember_zip_search(fd, list_member, listing, 0);
  close(fd);
}

/* Breadth first, so that the bound cuts off what lies deepest. NULL if cancelled. */
static const GArray *
list_place(Search *search, Place *place)
{
  if (place->entries)
    return place->entries;

  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  Listing listing = {search->finder->strings, entries};
  guint n_walked = 0;

  if (place->is_jdk)
    list_file(&listing, place->path);
  else
    g_ptr_array_add(folders, g_strdup(place->path));
  for (guint i = 0; i < folders->len; i++) {
    g_autoptr(GDir) folder = g_dir_open(folders->pdata[i], 0, NULL);

    for (const char *name;
         folder && n_walked++ < MOST_ENTRIES_WALKED && (name = g_dir_read_name(folder));) {
      g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
      struct stat status;

      if (g_cancellable_is_cancelled(search->cancellable))
        return NULL;
      if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        list_file(&listing, path);
      else if (place->is_walked && *name != '.')
        g_ptr_array_add(folders, g_steal_pointer(&path));
    }
  }
  return place->entries = g_steal_pointer(&entries);
}

/* Judging candidates */

/* The parts of `path` after its last "..", which therefore cannot lead out of a folder. */
static GPtrArray *
split_path(const char *path)
{
  g_auto(GStrv) pieces = g_strsplit_set(path, "/\\", -1);
  GPtrArray *parts = g_ptr_array_new_null_terminated(8, g_free, TRUE);

  for (char **piece = pieces; *piece; piece++) {
    if (g_str_equal(*piece, ".."))
      g_ptr_array_set_size(parts, 0);
    else if (**piece && !g_str_equal(*piece, "."))
      g_ptr_array_add(parts, g_strdup(*piece));
  }
  return parts;
}

/* How many parts two paths share, leaving out the last `skipped` of each. */
static guint
count_shared_ending(const GPtrArray *parts, const char *path, guint skipped)
{
  g_autoptr(GPtrArray) others = split_path(path);
  guint count = skipped;

  while (count < parts->len && count < others->len &&
         g_str_equal(parts->pdata[parts->len - 1 - count], others->pdata[others->len - 1 - count]))
    count++;
  return count - skipped;
}

static gboolean
holds_class(const EmberSourceFile *file, const EmberSourceName *name)
{
  g_autofree char *package = ember_source_file_dup_package(file);

  return g_str_equal(package, name->package) && ember_source_file_declares(file, name->class_name);
}

/* NULL unless it can be read and, where a class is sought, holds that. */
static EmberSourceFile *
read_candidate(Search *search, const Entry *entry)
{
  EmberSourceFile *file =
      ember_source_file_read(entry->path, entry->member, search->error ? NULL : &search->error);

  if (file && search->name->class_name && !holds_class(file, search->name))
    g_clear_pointer(&file, ember_source_file_unref);
  return file;
}

static void
doubt_if_bare(Search *search, guint n_shared)
{
  if (search->file && n_shared == 1 && search->parts->len > 1 && !search->name->class_name)
    search->file->doubt = _("Only the name of this file matches, not its folder.");
}

/* Usually the folder is a checkout, and an ending of the name leads straight to the file. */
static void
try_endings(Search *search, const Place *place)
{
  guint length = search->parts->len;

  for (guint count = MIN(length, LONGEST_ENDING); count > 0 && !search->file; count--) {
    g_autofree char *ending = g_build_filenamev((char **)search->parts->pdata + length - count);
    g_autofree char *path = g_build_filename(place->path, ending, NULL);

    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      search->file = read_candidate(search, &(Entry){path});
    if (!place->is_given)
      doubt_if_bare(search, count);
  }
}

static void
try_own_path(Search *search, const char *path)
{
  gint64 recorded = search->finder->recorded;

  if (search->file || !g_file_test(path, G_FILE_TEST_EXISTS))
    return;
  search->file = read_candidate(search, &(Entry){path});
  if (search->file && recorded && search->file->modified > recorded)
    search->file->doubt = _("The file was changed after the profile was recorded.");
}

static gboolean
has_same_text(const EmberSourceFile *a, const EmberSourceFile *b)
{
  return a->lines->len == b->lines->len &&
         (!a->lines->len ||
          g_strv_equal((const char **)a->lines->pdata, (const char **)b->lines->pdata));
}

/* How well a path fits; 0 if not at all. A class is most likely in the file of its name, which in
 * Kotlin and Scala may lie anywhere, but it can be in any file of its package's folder. */
static guint
score_path(const Search *search, const char *path)
{
  const char *class_name = search->name->class_name;
  const char *slash = strrchr(path, '/');
  const char *base = slash ? slash + 1 : path;
  gsize stem = strcspn(base, ".");

  if (!class_name)
    return g_str_equal(base, search->parts->pdata[search->parts->len - 1])
               ? count_shared_ending(search->parts, path, 0)
               : 0;
  if (!ember_path_is_jvm_source(base))
    return 0;
  if (g_ascii_strncasecmp(base, class_name, stem) == 0 &&
      (!class_name[stem] || g_str_equal(class_name + stem, "Kt")))
    return 2;
  if (!*search->name->package)
    return 1;
  return strstr(path, search->parts->pdata[search->parts->len - 2]) &&
         count_shared_ending(search->parts, path, 1) > 0;
}

/* Takes none if several differ that fit equally well: the wrong text would mislead. */
static void
try_entries(Search *search, Place *place)
{
  const GArray *entries = search->file ? NULL : list_place(search, place);
  g_autofree guint *scores = entries ? g_new(guint, entries->len) : NULL;
  guint score = 0, n_searched = 0;

  for (guint i = 0; entries && i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);

    scores[i] = score_path(search, entry->member ? entry->member : entry->path);
    /* Reading a whole package out of an archive would take too long. */
    scores[i] = search->name->class_name && entry->member && scores[i] < 2 ? 0 : scores[i];
    score = MAX(score, scores[i]);
  }
  for (; score > 0 && !search->file; score--) {
    for (guint i = 0; i < entries->len && n_searched < MOST_FILES_SEARCHED; i++) {
      if (scores[i] != score)
        continue;
      n_searched++;
      g_autoptr(EmberSourceFile) file = read_candidate(search, &g_array_index(entries, Entry, i));

      if (file && search->file && !has_same_text(file, search->file)) {
        g_clear_pointer(&search->file, ember_source_file_unref);
        search->is_tied = TRUE;
        return;
      }
      if (!search->file)
        search->file = g_steal_pointer(&file);
    }
    doubt_if_bare(search, score);
    if (search->file && place->is_jdk)
      search->file->doubt =
          _("This is the installed JDK’s source, which fits only if that version ran.");
  }
}

static void
run_search(Search *search, const char *path)
{
  GArray *places = search->finder->places;
  Place *all = (Place *)places->data;
  gboolean is_absolute = g_path_is_absolute(path);

  for (guint i = 0; i < places->len && all[i].is_given && !search->file; i++)
    try_endings(search, &all[i]);
  if (is_absolute)
    try_own_path(search, path);
  for (guint i = 0; i < places->len && !search->file && !search->is_tied; i++) {
    if (all[i].is_jdk && !(ember_path_is_jvm_source(path) && search->parts->len > 2))
      continue;
    if (!all[i].is_given)
      try_endings(search, &all[i]);
    /* A class's own file comes before a neighbour's namesake deeper down. */
    if (search->name->class_name && all[i].is_walked && !search->file) {
      Place top = {all[i].path};

      if (!*search->name->package)
        try_entries(search, &top);
      g_clear_pointer(&top.entries, g_array_unref);
    }
    try_entries(search, &all[i]);
  }
  if (!is_absolute && !search->is_tied)
    try_own_path(search, path);
}

/* Saved text gives way only where it is in doubt, and a file of this machine is not. */
static void
search_with_saved(Search *search, const char *path)
{
  GHashTable *saved = search->finder->saved;
  const EmberSavedSource *source = saved ? g_hash_table_lookup(saved, path) : NULL;

  if (!source || source->is_doubtful)
    run_search(search, path);
  if (!source || (search->file && !search->file->doubt))
    return;
  g_clear_pointer(&search->file, ember_source_file_unref);
  search->file = ember_source_file_new(ember_saved_source_dup_path(source), source->text);
  if (source->is_doubtful)
    search->file->doubt = _("This text was saved with the profile, but may not be what ran.");
}

EmberSourceFile *
ember_source_finder_find(EmberSourceFinder *self, const EmberFunction *function,
                         GCancellable *cancellable, GError **error)
{
  g_auto(EmberSourceName) name = ember_source_name_of(function->name, function->file);
  g_autofree char *local = name.path ? g_filename_from_uri(name.path, NULL, NULL) : NULL;
  const char *path = local ? local : name.path;
  /* A script's address may end in a query. */
  g_autofree char *plain =
      path ? g_strndup(path, strstr(path, "://") ? strcspn(path, "?#") : strlen(path)) : NULL;
  g_autoptr(GPtrArray) parts = split_path(plain ? plain : "");
  Search search = {self, &name, parts, cancellable};

  if (parts->len == 0) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
                        _("The profile does not name this function’s source file."));
    return NULL;
  }
  if (g_hash_table_lookup_extended(self->files, plain, NULL, (gpointer *)&search.file) &&
      (search.file || !error))
    return search.file ? ember_source_file_ref(search.file) : NULL;

  search_with_saved(&search, plain);
  g_autoptr(GError) refusal = search.error;
  g_autoptr(EmberSourceFile) file = search.file;
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  g_hash_table_insert(self->files, g_strdup(plain), file ? ember_source_file_ref(file) : NULL);
  if (file)
    return g_steal_pointer(&file);
  if (refusal && !name.class_name && !search.is_tied)
    g_propagate_error(error, g_steal_pointer(&refusal));
  else
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        search.is_tied
                            ? _("Several files in the folder fit. Choose a narrower one.")
                            : _("The source file was not found."));
  return NULL;
}

EmberSourceFile *
ember_source_finder_find_frame(EmberSourceFinder *self, const EmberProfile *profile,
                               const EmberFrame *frame, GCancellable *cancellable, GError **error)
{
  EmberFunction function = profile->functions[frame->function];

  function.file = ember_profile_get_file(profile, frame);
  return ember_source_finder_find(self, &function, cancellable, error);
}

/* The frames of one file */

typedef struct {
  const EmberProfile *profile;
  const EmberFrame *frame;
  const EmberSourceName *name;
  const EmberSourceFile *file;
  GHashTable *declared; /* by class: non-NULL if `file` declares it */
} Marking;

static gboolean
shares_file(Marking *self, const EmberFrame *frame)
{
  const EmberFunction *own = &self->profile->functions[self->frame->function];
  const EmberFunction *other = &self->profile->functions[frame->function];
  const char *file = ember_profile_get_file(self->profile, frame);

  if (!g_str_equal(file, ember_profile_get_file(self->profile, self->frame)))
    return FALSE;
  if (other == own)
    return TRUE;
  if (!self->name->path || other->is_row ||
      (!strchr(self->name->path, '/') && !g_str_equal(other->module, own->module)))
    return FALSE;

  g_auto(EmberSourceName) name = ember_source_name_of(other->name, file);
  if (g_strcmp0(name.path, self->name->path) == 0)
    return TRUE;
  if (!self->file || !self->name->package || g_strcmp0(name.package, self->name->package) != 0)
    return FALSE;
  if (!g_hash_table_contains(self->declared, name.class_name))
    g_hash_table_insert(self->declared, g_strdup(name.class_name),
                        ember_source_file_declares(self->file, name.class_name) ? self : NULL);
  return g_hash_table_lookup(self->declared, name.class_name) != NULL;
}

guint8 *
ember_source_mark_frames(const EmberProfile *profile, const EmberFrame *frame,
                         const EmberSourceFile *file)
{
  g_auto(EmberSourceName) name = ember_source_name_of(profile->functions[frame->function].name,
                                                      ember_profile_get_file(profile, frame));
  g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint8 *functions = g_new0(guint8, profile->n_functions);
  guint8 *marks = g_new0(guint8, profile->n_frames);
  Marking marking = {profile, frame, &name, file, declared};

  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    functions[id] = shares_file(&marking, &(EmberFrame){id});
  for (EmberFrameId id = 1; id < profile->n_frames; id++) {
    const EmberFrame *other = &profile->frames[id];

    marks[id] = other->file ? shares_file(&marking, other) : functions[other->function];
  }
  return marks;
}
