/* Opens locations, and merges the profiles that they hold. */
#include "parsers/loader/ember-loader.h"

#include "model/base/ember-memory.h"
#include "model/combine/ember-combine.h"
#include "parsers/ember-format.h"
#include "parsers/formats/perf/ember-perf-data.h"
#include "parsers/loader/ember-fetchable.h"
#include "parsers/loader/ember-parts.h"

#include <glib/gi18n.h>

#define MOST_FETCHES 32
/* Reading fewer leaves too little behind to be worth a walk of the heap. */
#define MANY_SAMPLES 32768

static const EmberLoadOptions default_options;

G_DEFINE_INTERFACE(EmberFetchable, ember_fetchable, G_TYPE_FILE)

static void
ember_fetchable_default_init(EmberFetchableInterface *iface)
{
}

static EmberProfile *
merge_parts(GPtrArray *parts, GPtrArray *paths, GCancellable *cancellable, GError **error)
{
  g_autofree const char **names = g_new(const char *, parts->len);

  for (guint i = 0; i < parts->len; i++)
    names[i] = ember_text_get_base_name(ember_text(paths->pdata[i])).data;
  return ember_profile_merge((EmberProfile **)parts->pdata, names, parts->len, cancellable, error);
}

static EmberProfile *
read_stream(GInputStream *stream, GFile *file, const EmberLoadOptions *options,
            GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(options->limits);
  g_autoptr(EmberInput) input = ember_input_new(stream, file, options, builder, cancellable);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) parts = NULL;

  if (options->format && !ember_registry_find(options->format)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                _("There is no format called “%s”."), options->format);
    return NULL;
  }
  parts = ember_read_parts(input, paths, error);
  if (!parts || parts->len == 1)
    return parts ? g_object_ref(parts->pdata[0]) : NULL;
  for (guint i = 0; options->offer && i < parts->len; i++)
    options->offer(paths->pdata[i], parts->pdata[i], options->offer_data);
  return merge_parts(parts, paths, cancellable, error);
}

static EmberProfile *
load(GInputStream *stream, GFile *file, const EmberLoadOptions *options, GCancellable *cancellable,
     GError **error)
{
  EmberProfile *profile = read_stream(stream, file, options, cancellable, error);

  if (profile && profile->n_samples >= MANY_SAMPLES)
    ember_release_freed_memory();
  return profile;
}

/* Takes `cause`. Both it and the name may quote what a stranger wrote. */
static void
propagate_with_name(GError **error, GError *cause, const char *name)
{
  g_autofree char *message = NULL;
  g_autofree char *safe = NULL;

  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_IS_DIRECTORY)) {
    g_clear_error(&cause);
    cause = g_error_new_literal(EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                                _("This is a folder, not a profile. Open a file inside it."));
  }
  /* Translators: a file's name, and what is wrong with the file. */
  message = g_strdup_printf(_("%s: %s"), name, cause->message);
  safe = ember_text_sanitize(ember_text(message));
  g_set_error_literal(error, cause->domain, cause->code, safe);
  g_error_free(cause);
}

EmberProfile *
ember_load_stream(GInputStream *stream, const char *name, const EmberLoadOptions *options,
                  GCancellable *cancellable, GError **error)
{
  GError *cause = NULL;
  EmberProfile *profile;

  options = options ? options : &default_options;
  ember_progress_start(options->progress, 1);
  profile = load(stream, NULL, options, cancellable, &cause);
  if (!profile && name)
    propagate_with_name(error, cause, name);
  else if (!profile)
    g_propagate_error(error, cause);
  return profile;
}

static char *
dup_full_name(GFile *file)
{
  return file ? g_file_get_parse_name(file) : g_strdup(_("standard input"));
}

static EmberProfile *
read_location(GFile *file, const EmberLoadOptions *options, GCancellable *cancellable,
              GError **error)
{
  g_autoptr(GFile) header = file ? ember_perf_data_find_header(file) : NULL;
  GFile *source = header ? header : file;
  g_autoptr(GInputStream) stream = ember_byte_source_open(source, cancellable, error);

  return stream ? load(stream, source, options, cancellable, error) : NULL;
}

static EmberProfile *
load_location(GFile *file, const EmberLoadOptions *options, GCancellable *cancellable,
              GError **error)
{
  GError *cause = NULL;
  EmberProfile *profile = EMBER_IS_FETCHABLE(file)
                              ? EMBER_FETCHABLE_GET_IFACE(file)->load(EMBER_FETCHABLE(file),
                                                                      options, cancellable, &cause)
                              : read_location(file, options, cancellable, &cause);

  if (!profile) {
    g_autofree char *name = dup_full_name(file);

    propagate_with_name(error, cause, name);
  }
  return profile;
}

EmberProfile *
ember_load_file(GFile *file, const EmberLoadOptions *options, GCancellable *cancellable,
                GError **error)
{
  options = options ? options : &default_options;
  ember_progress_start(options->progress, 1);
  return load_location(file, options, cancellable, error);
}

/* Several files */

typedef struct {
  GFile *const *files;
  guint n_files;
  EmberLoadOptions options;
  GCancellable *cancellable;
  EmberProfile **parts;
  GError **errors;
  _Atomic guint n_taken;
  _Atomic gboolean has_failed;
} Batch;

/* Files are taken in order and each one taken is finished, so the first error is always the same.
 */
static gpointer
load_from_batch(gpointer data)
{
  Batch *batch = data;
  guint i;

  while (!batch->has_failed && (i = batch->n_taken++) < batch->n_files) {
    batch->parts[i] =
        load_location(batch->files[i], &batch->options, batch->cancellable, &batch->errors[i]);
    if (!batch->parts[i])
      batch->has_failed = TRUE;
  }
  return NULL;
}

/* Servers are asked at once, whatever the cores, so that they record the same time. */
static guint
count_fetches(const Batch *batch)
{
  guint count = 0;

  for (guint i = 0; i < batch->n_files; i++)
    count += EMBER_IS_FETCHABLE(batch->files[i]);
  return MIN(count, MOST_FETCHES);
}

static void
load_batch(Batch *batch)
{
  guint n_cores = batch->options.n_threads ? batch->options.n_threads : g_get_num_processors();
  guint n_threads = MIN(n_cores + count_fetches(batch), batch->n_files);
  g_autofree GThread **helpers = g_new0(GThread *, n_threads);

  batch->options.n_threads = MAX(n_cores / n_threads, 1);
  ember_progress_start(batch->options.progress, batch->n_files);
  for (guint i = 1; i < n_threads; i++)
    helpers[i] = g_thread_try_new("load", load_from_batch, batch, NULL);
  load_from_batch(batch);
  for (guint i = 1; i < n_threads; i++) {
    if (helpers[i])
      g_thread_join(helpers[i]);
  }
}

char *
ember_file_dup_public_name(GFile *file)
{
  g_autofree char *name = file ? g_file_get_basename(file) : g_strdup(_("standard input"));

  return ember_text_sanitize(ember_text(name));
}

GStrv
ember_load_dup_short_names(GFile *const *files, guint n_files)
{
  GStrv names = g_new0(char *, n_files + 1);

  for (guint i = 0; i < n_files; i++)
    names[i] = ember_file_dup_public_name(files[i]);
  return names;
}

EmberProfile *
ember_load_files(GFile *const *files, guint n_files, const EmberLoadOptions *options,
                 GCancellable *cancellable, GError **error)
{
  g_autofree EmberProfile **parts = NULL;
  g_autofree GError **errors = NULL;
  Batch batch = {files, n_files, options ? *options : default_options, cancellable};
  EmberProfile *merged = NULL;
  GError *cause = NULL;

  if (n_files <= 1)
    return ember_load_file(n_files ? files[0] : NULL, options, cancellable, error);

  batch.parts = parts = g_new0(EmberProfile *, n_files);
  batch.errors = errors = g_new0(GError *, n_files);
  load_batch(&batch);
  if (!batch.has_failed) {
    g_auto(GStrv) names = ember_load_dup_short_names(files, n_files);

    merged = ember_profile_merge(parts, (const char *const *)names, n_files, cancellable, &cause);
  }
  for (guint i = 0; i < n_files; i++) {
    if (!cause)
      cause = g_steal_pointer(&errors[i]);
    g_clear_error(&errors[i]);
    g_clear_object(&parts[i]);
  }
  if (cause)
    g_propagate_error(error, cause);
  return merged;
}
