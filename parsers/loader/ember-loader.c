/* Opens a location, detects its format and runs the parser. */
#include "parsers/loader/ember-loader.h"

#include "model/combine/ember-combine.h"
#include "parsers/formats/perf/ember-perf-data.h"
#include "parsers/io/ember-input-private.h"
#include "parsers/io/ember-progress.h"
#include "parsers/loader/ember-detect.h"

#include <glib/gi18n.h>

#define DESCRIBED_SIZE 8192

static const EmberLoadOptions default_options;

static void
skip_banner(EmberInput *input, guint n_lines)
{
  EmberText line;

  for (guint i = 0; i < n_lines; i++)
    ember_input_next_line(input, &line);
  if (n_lines)
    ember_profile_builder_warn(input->builder, 1,
                               ngettext("Skipped %u line of other text above the profile.",
                                        "Skipped %u lines of other text above the profile.",
                                        n_lines),
                               n_lines);
}

static gboolean
run_parser(EmberInput *input, EmberDetection found, GError **error)
{
  g_autoptr(GError) cause = NULL;
  gboolean is_parsed;

  if (!found.format->is_binary) {
    ember_input_decode(input);
    skip_banner(input, found.n_banner_lines);
  }
  ember_profile_builder_set_format(input->builder, found.format->id);
  is_parsed = found.format->parse(input, input->builder, &cause);
  /* A checksum or a cut may lie beyond the last byte that the parser wanted. */
  if (is_parsed)
    ember_input_peek(input, ember_input_peek(input, 0).length + 1);
  ember_input_settle(input);
  if (ember_input_is_cut_short(input))
    ember_profile_builder_set_cut_short(input->builder);
  if (!ember_input_check(input, error))
    return FALSE;
  if (!is_parsed)
    g_propagate_error(error, g_steal_pointer(&cause));
  return is_parsed;
}

/* Whether the error says no more than that the content made no sense. */
static gboolean
is_about_content(const GError *error)
{
  return g_error_matches(error, EMBER_ERROR, EMBER_ERROR_MALFORMED) ||
         g_error_matches(error, EMBER_ERROR, EMBER_ERROR_EMPTY) ||
         g_error_matches(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT);
}

static EmberProfile *
read_profile(EmberInput *input, const EmberFormat *only, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *head = NULL;
  EmberProfile *profile = NULL;
  EmberDetection found;
  EmberText start;
  gboolean is_guess;

  ember_input_decompress(input);
  found = ember_detect(input, only);
  start = ember_input_peek(input, DESCRIBED_SIZE);
  start.length = MIN(start.length, DESCRIBED_SIZE);
  start.data = head = g_memdup2(start.data, start.length);
  if (!ember_input_check(input, error))
    return NULL;

  if (found.format && run_parser(input, found, &cause))
    profile = ember_profile_builder_finish(input->builder, &cause);
  if (profile)
    return profile;

  is_guess = !only && found.confidence <= EMBER_CONFIDENCE_WEAK;
  if (cause && (input->error || !is_guess || !is_about_content(cause)))
    g_propagate_error(error, g_steal_pointer(&cause));
  else if (input->context.is_cut_short)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The file is cut short, and too little is left to read."));
  else
    ember_refuse_unknown(start, error);
  return NULL;
}

static EmberProfile *
load(GInputStream *stream, GFile *file, const EmberLoadOptions *options, GCancellable *cancellable,
     GError **error)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(options->limits);
  g_autoptr(EmberInput) input = ember_input_new(stream, file, options, builder, cancellable);
  const EmberFormat *only = options->format ? ember_registry_find(options->format) : NULL;
  g_autoptr(EmberProfile) profile = NULL;

  if (options->format && !only) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                _("There is no format called “%s”."), options->format);
    return NULL;
  }
  profile = read_profile(input, only, error);
  if (profile && options->stacks_reversed)
    return ember_profile_reverse(profile, ember_input_get_limits(input), cancellable, error);
  return g_steal_pointer(&profile);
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
  if (!profile)
    propagate_with_name(error, cause, name);
  return profile;
}

static char *
dup_full_name(GFile *file)
{
  return file ? g_file_get_parse_name(file) : g_strdup(_("standard input"));
}

static EmberProfile *
load_location(GFile *file, const EmberLoadOptions *options, GCancellable *cancellable,
              GError **error)
{
  GError *cause = NULL;
  g_autoptr(GFile) header = file ? ember_perf_data_find_header(file) : NULL;
  GFile *source = header ? header : file;
  g_autoptr(GInputStream) stream = ember_byte_source_open(source, cancellable, &cause);
  EmberProfile *profile = stream ? load(stream, source, options, cancellable, &cause) : NULL;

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

static void
load_batch(Batch *batch)
{
  guint n_cores = batch->options.n_threads ? batch->options.n_threads : g_get_num_processors();
  guint n_threads = MIN(n_cores, batch->n_files);
  g_autofree GThread **helpers = g_new0(GThread *, n_threads);

  batch->options.n_threads = n_cores / n_threads;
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
