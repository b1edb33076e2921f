#include "app/sources/ember-source.h"

#include "app/remote/ember-remote-file.h"
#include "app/sources/ember-stoppable-stream.h"
#include "model/base/ember-text.h"

#include <glib/gi18n.h>

char *
ember_file_dup_location(GFile *file)
{
  g_autofree char *name = g_file_get_parse_name(file);
  const char *home = g_get_home_dir();
  gsize length = strlen(home);

  if (length > 1 && g_str_has_prefix(name, home) && (name[length] == '/' || !name[length])) {
    name[length - 1] = '~';
    return ember_text_sanitize(ember_text(name + length - 1));
  }
  return ember_text_sanitize(ember_text(name));
}

char *
ember_describe_progress(EmberProgress *progress)
{
  int seconds = ember_progress_get_wait(progress);
  g_autofree char *size = g_format_size(ember_progress_get_bytes(progress));

  if (seconds > 0)
    return g_strdup_printf(ngettext("The server is recording: %d second left",
                                    "The server is recording: %d seconds left", seconds),
                           seconds);
  if (seconds == 0)
    return g_strdup(_("Waiting for the server"));
  /* Translators: %s is a size, such as "12.5 MB". */
  return g_strdup_printf(_("%s read"), size);
}

EmberSourceOptions
ember_source_options_default(void)
{
  return (EmberSourceOptions){.limits = *ember_limits_get_default()};
}

static void
unref_file(gpointer file)
{
  g_clear_object(&file);
}

EmberSource *
ember_source_new(const EmberSourceKind *kind, gpointer data, const char *name,
                 const EmberSourceOptions *options)
{
  EmberSource *self = g_atomic_rc_box_new(EmberSource);

  *self = (EmberSource){kind,
                        data ? kind->ref_data(data) : NULL,
                        g_ptr_array_new_with_free_func(unref_file),
                        g_strdup(name),
                        g_strdup(name),
                        options ? *options : ember_source_options_default(),
                        g_cancellable_new()};
  return self;
}

static void
add_files(EmberSource *self, GFile *const *files, guint n_files)
{
  for (guint i = 0; i < n_files; i++)
    g_ptr_array_add(self->files, files[i] ? ember_remote_file_adopt(files[i]) : NULL);
  if (n_files > 0 && files[0]) {
    g_free(self->location);
    self->location = ember_file_dup_location(self->files->pdata[0]);
  }
}

static EmberProfile *
open_files(const EmberSource *self, const EmberLoadOptions *options, GCancellable *cancellable,
           GError **error)
{
  return ember_load_files((GFile **)self->files->pdata, self->files->len, options, cancellable,
                          error);
}

EmberSource *
ember_source_new_for_files(GFile *const *files, guint n_files, const EmberSourceOptions *options)
{
  static const EmberSourceKind kind = {open_files, .can_reload = TRUE};
  g_autoptr(GFile) lead = files[0] ? ember_remote_file_adopt(files[0]) : NULL;
  g_autofree char *first = ember_file_dup_public_name(lead);
  /* Translators: %s is the first of several merged files. */
  g_autofree char *several = g_strdup_printf(
      ngettext("%s and %u more", "%s and %u more", n_files - 1), first, n_files - 1);
  EmberSource *self = ember_source_new(&kind, NULL, n_files == 1 ? first : several, options);

  add_files(self, files, n_files);
  return self;
}

static EmberProfile *
open_stream(const EmberSource *self, const EmberLoadOptions *options, GCancellable *cancellable,
            GError **error)
{
  g_autoptr(GInputStream) stream = ember_stoppable_stream_new(self->data, self->stop);

  return ember_load_stream(stream, self->name, options, cancellable, error);
}

EmberSource *
ember_source_new_for_stream(GInputStream *stream, const char *name,
                            const EmberSourceOptions *options)
{
  static const EmberSourceKind kind = {open_stream, FALSE, TRUE, g_object_ref, g_object_unref};

  return ember_source_new(&kind, stream, name, options);
}

static EmberProfile *
open_text(const EmberSource *self, const EmberLoadOptions *options, GCancellable *cancellable,
          GError **error)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(self->data);

  return ember_load_stream(stream, self->name, options, cancellable, error);
}

EmberSource *
ember_source_new_for_text(const char *text)
{
  static const EmberSourceKind kind = {open_text, TRUE, FALSE, (GBoxedCopyFunc)g_bytes_ref,
                                       (GDestroyNotify)g_bytes_unref};
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));

  return ember_source_new(&kind, bytes, _("Pasted Text"), NULL);
}

EmberSource *
ember_source_new_reversed(const EmberSource *source)
{
  EmberSource *self = ember_source_new(source->kind, source->data, source->name, &source->options);

  self->options.load.stacks_reversed = !source->options.load.stacks_reversed;
  add_files(self, (GFile **)source->files->pdata, source->files->len);
  return self;
}

EmberSource *
ember_source_new_with_symbols(const EmberSource *source, const char *folder)
{
  EmberSource *self = ember_source_new(source->kind, source->data, source->name, &source->options);
  EmberLoadOptions *load = &self->options.load;
  g_autofree char *folders =
      g_strconcat(folder, load->symbol_folders ? "\n" : NULL, load->symbol_folders, NULL);

  if (folder)
    load->symbol_folders = g_intern_string(folders);
  else
    load->use_debuginfod = TRUE;
  add_files(self, (GFile **)source->files->pdata, source->files->len);
  return self;
}

EmberSource *
ember_source_new_for_entry(const EmberSource *archive, const char *path)
{
  /* Translators: a file in an archive, and the archive. */
  g_autofree char *name = g_strdup_printf(
      _("%s in %s"), ember_text_get_base_name(ember_text(path)).data, archive->name);
  EmberSource *self = ember_source_new(archive->kind, archive->data, name, &archive->options);

  self->options.load.entry = g_intern_string(path);
  add_files(self, (GFile **)archive->files->pdata, archive->files->len);
  return self;
}

EmberSource *
ember_source_new_for_name(const char *name)
{
  static const EmberSourceKind kind = {0};

  return ember_source_new(&kind, NULL, name, NULL);
}

EmberSource *
ember_source_ref(EmberSource *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_source(gpointer data)
{
  EmberSource *self = data;

  g_clear_pointer(&self->data, self->kind->unref_data);
  g_ptr_array_unref(self->files);
  g_object_unref(self->stop);
  g_free(self->name);
  g_free(self->location);
}

void
ember_source_unref(EmberSource *self)
{
  g_atomic_rc_box_release_full(self, clear_source);
}

static void
add_offer(const char *path, EmberProfile *profile, gpointer offers)
{
  g_hash_table_insert(offers, g_strdup(path), g_object_ref(profile));
}

EmberProfile *
ember_source_open(const EmberSource *self, EmberProgress *progress, GCancellable *cancellable,
                  GError **error)
{
  return ember_source_open_offering(self, NULL, progress, cancellable, error);
}

EmberProfile *
ember_source_open_offering(const EmberSource *self, GHashTable *offers, EmberProgress *progress,
                           GCancellable *cancellable, GError **error)
{
  EmberLoadOptions options = self->options.load;

  options.limits = &self->options.limits;
  options.progress = progress;
  /* Several files load at once, and are merged whole. */
  if (offers && self->files->len <= 1) {
    options.offer = add_offer;
    options.offer_data = offers;
  }
  return self->kind->open(self, &options, cancellable, error);
}

gboolean
ember_source_stop(EmberSource *self)
{
  if (!self->kind->can_stop || g_cancellable_is_cancelled(self->stop))
    return FALSE;
  g_cancellable_cancel(self->stop);
  return TRUE;
}

gboolean
ember_source_is_remote(const EmberSource *self)
{
  for (guint i = 0; i < self->files->len; i++)
    if (EMBER_IS_REMOTE_FILE(self->files->pdata[i]))
      return TRUE;
  return FALSE;
}

void
ember_source_expire(const EmberSource *self)
{
  for (guint i = 0; i < self->files->len; i++)
    if (EMBER_IS_REMOTE_FILE(self->files->pdata[i]))
      ember_remote_file_expire(self->files->pdata[i]);
}

gboolean
ember_source_equal(const EmberSource *a, const EmberSource *b)
{
  if (a->files->len == 0 || a->files->len != b->files->len ||
      g_strcmp0(a->options.load.format, b->options.load.format) != 0 ||
      g_strcmp0(a->options.load.entry, b->options.load.entry) != 0 ||
      a->options.load.stacks_reversed != b->options.load.stacks_reversed ||
      g_strcmp0(a->options.load.symbol_folders, b->options.load.symbol_folders) != 0 ||
      a->options.is_whole != b->options.is_whole ||
      a->options.load.use_debuginfod != b->options.load.use_debuginfod ||
      memcmp(&a->options.limits, &b->options.limits, sizeof(EmberLimits)) != 0)
    return FALSE;
  for (guint i = 0; i < a->files->len; i++)
    if (!g_file_equal(a->files->pdata[i], b->files->pdata[i]))
      return FALSE;
  return TRUE;
}

GPtrArray *
ember_source_list_arguments(const EmberSource *self)
{
  GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);

  for (guint i = 0; i < self->files->len; i++) {
    GFile *file = self->files->pdata[i];
    const char *path = !file ? "-" : g_file_is_native(file) ? g_file_peek_path(file) : NULL;

    /* A URI can spell what must not reach a terminal. */
    g_ptr_array_add(arguments, path && ember_text_is_clean(ember_text(path))
                                   ? g_strdup(path)
                                   : g_file_get_uri(file));
  }
  return arguments;
}

char *
ember_source_dup_stem(const EmberSource *self)
{
  g_autoptr(GRegex) endings =
      g_regex_new("(\\.(perf|speedscope|tar))?(\\.[A-Za-z][-\\w]*)?(\\.(gz|zst|xz|bz2|zip))?$",
                  G_REGEX_RAW, 0, NULL);

  if (self->files->len != 1 || !self->files->pdata[0] || self->name[0] == '.')
    return g_strdup("profile");
  return g_regex_replace_literal(endings, self->name, -1, 0, "", 0, NULL);
}
