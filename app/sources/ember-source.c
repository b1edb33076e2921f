#include "app/sources/ember-source.h"

#include "model/base/ember-text.h"

#include <glib/gi18n.h>

char *
ember_file_dup_name(GFile *file)
{
  g_autofree char *name = g_file_get_basename(file);

  return ember_text_sanitize(ember_text(name));
}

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

static EmberSource *
create(GFile *const *files, guint n_files, const EmberLoadOptions *options)
{
  EmberSource *self = g_atomic_rc_box_new0(EmberSource);

  self->files = g_ptr_array_new_with_free_func(g_object_unref);
  for (guint i = 0; i < n_files; i++)
    g_ptr_array_add(self->files, g_object_ref(files[i]));
  if (options)
    self->options = *options;
  self->options.format = g_intern_string(self->options.format);
  self->limits = *(self->options.limits ? self->options.limits : ember_limits_get_default());
  self->options.limits = &self->limits;
  return self;
}

EmberSource *
ember_source_new_for_files(GFile *const *files, guint n_files, const EmberLoadOptions *options)
{
  EmberSource *self = create(files, n_files, options);
  g_autofree char *first = ember_file_dup_name(files[0]);

  self->location = ember_file_dup_location(files[0]);
  if (n_files == 1)
    self->name = g_steal_pointer(&first);
  else
    /* Translators: %s is the first of several merged files. */
    self->name = g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n_files - 1), first,
                                 n_files - 1);
  return self;
}

EmberSource *
ember_source_new_for_stream(GInputStream *stream, const EmberLoadOptions *options)
{
  EmberSource *self = create(NULL, 0, options);

  self->stream = g_object_ref(stream);
  self->name = g_strdup(_("Standard Input"));
  self->location = g_strdup(self->name);
  return self;
}

EmberSource *
ember_source_new_for_text(const char *text)
{
  EmberSource *self = create(NULL, 0, NULL);

  self->text = g_bytes_new(text, strlen(text));
  self->name = g_strdup(_("Pasted Text"));
  self->location = g_strdup(self->name);
  return self;
}

EmberSource *
ember_source_new_reversed(const EmberSource *source, gboolean stacks_reversed)
{
  EmberSource *self = create((GFile **)source->files->pdata, source->files->len, &source->options);

  self->options.stacks_reversed = stacks_reversed;
  g_set_object(&self->stream, source->stream);
  self->text = source->text ? g_bytes_ref(source->text) : NULL;
  self->name = g_strdup(source->name);
  self->location = g_strdup(source->location);
  return self;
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

  g_ptr_array_unref(self->files);
  g_clear_object(&self->stream);
  g_clear_pointer(&self->text, g_bytes_unref);
  g_free(self->name);
  g_free(self->location);
}

void
ember_source_unref(EmberSource *self)
{
  g_atomic_rc_box_release_full(self, clear_source);
}

gboolean
ember_source_equal(const EmberSource *a, const EmberSource *b)
{
  if (a->files->len == 0 || a->files->len != b->files->len ||
      a->options.format != b->options.format ||
      a->options.stacks_reversed != b->options.stacks_reversed ||
      memcmp(&a->limits, &b->limits, sizeof a->limits) != 0)
    return FALSE;
  for (guint i = 0; i < a->files->len; i++)
    if (!g_file_equal(a->files->pdata[i], b->files->pdata[i]))
      return FALSE;
  return TRUE;
}

typedef struct {
  EmberSource *source;
  EmberProgress *progress;
  EmberFileState state;
} Load;

static void
free_load(gpointer data)
{
  Load *load = data;

  ember_source_unref(load->source);
  ember_progress_unref(load->progress);
  g_free(load);
}

static void
work(GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Load *load = data;
  const EmberSource *self = load->source;
  g_autoptr(GInputStream) text =
      self->text ? g_memory_input_stream_new_from_bytes(self->text) : NULL;
  EmberLoadOptions options = self->options;
  GError *error = NULL;
  EmberProfile *profile;

  load->state = ember_files_get_state(self->files) & EMBER_FILE_HAS_WRITER;
  options.progress = load->progress;
  if (self->files->len > 0)
    profile = ember_load_files((GFile **)self->files->pdata, self->files->len, &options,
                               cancellable, &error);
  else
    profile =
        ember_load_stream(text ? text : self->stream, self->name, &options, cancellable, &error);
  load->state |= ember_files_get_state(self->files);

  if (!g_task_set_return_on_cancel(task, FALSE)) {
    g_clear_object(&profile);
    g_clear_error(&error);
  } else if (profile) {
    g_task_return_pointer(task, profile, g_object_unref);
  } else {
    g_task_return_error(task, error);
  }
}

void
ember_source_load_async(EmberSource *self, EmberProgress *progress, GCancellable *cancellable,
                        GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);
  Load load = {ember_source_ref(self), ember_progress_ref(progress)};

  g_task_set_task_data(task, g_memdup2(&load, sizeof load), free_load);
  g_task_set_return_on_cancel(task, TRUE);
  g_task_run_in_thread(task, work);
}

EmberProfile *
ember_source_load_finish(GAsyncResult *result, EmberFileState *state, GError **error)
{
  const Load *load = g_task_get_task_data(G_TASK(result));
  EmberProfile *profile = g_task_propagate_pointer(G_TASK(result), error);

  *state = profile ? load->state : 0;
  return profile;
}
