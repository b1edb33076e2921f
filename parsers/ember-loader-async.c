/* Loading on a worker thread. */
#include "parsers/ember-loader.h"

typedef struct {
  GPtrArray *files; /* of GFile, or NULL for standard input */
  GBytes *bytes;    /* instead of files */
  char *name;
  char *format;
  EmberLimits limits;
  EmberLoadOptions options;
} Request;

static Request *
request_new(const EmberLoadOptions *options)
{
  Request *self = g_new0(Request, 1);

  self->files = g_ptr_array_new();
  if (!options)
    return self;
  self->options = *options;
  self->options.format = self->format = g_strdup(options->format);
  if (options->limits) {
    self->limits = *options->limits;
    self->options.limits = &self->limits;
  }
  if (options->progress)
    ember_progress_ref(options->progress);
  return self;
}

static void
request_free(gpointer data)
{
  Request *self = data;

  for (guint i = 0; i < self->files->len; i++)
    g_clear_object(&self->files->pdata[i]);
  g_ptr_array_unref(self->files);
  g_clear_pointer(&self->bytes, g_bytes_unref);
  g_clear_pointer(&self->options.progress, ember_progress_unref);
  g_free(self->name);
  g_free(self->format);
  g_free(self);
}

static void
load_in_thread(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  EmberProfile *profile;

  if (request->bytes) {
    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(request->bytes);

    profile = ember_load_stream(stream, request->name, &request->options, cancellable, &error);
  } else {
    profile = ember_load_files((GFile *const *)request->files->pdata, request->files->len,
                               &request->options, cancellable, &error);
  }
  if (profile)
    g_task_return_pointer(task, profile, g_object_unref);
  else
    g_task_return_error(task, error);
}

static void
start(Request *request, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, user_data);

  g_task_set_task_data(task, request, request_free);
  g_task_set_return_on_cancel(task, TRUE);
  g_task_run_in_thread(task, load_in_thread);
}

void
ember_load_files_async(GFile *const *files, guint n_files, const EmberLoadOptions *options,
                       GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  Request *request = request_new(options);

  for (guint i = 0; i < n_files; i++)
    g_ptr_array_add(request->files, files[i] ? g_object_ref(files[i]) : NULL);
  start(request, cancellable, callback, user_data);
}

void
ember_load_bytes_async(GBytes *bytes, const char *name, const EmberLoadOptions *options,
                       GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  Request *request = request_new(options);

  request->bytes = g_bytes_ref(bytes);
  request->name = g_strdup(name);
  start(request, cancellable, callback, user_data);
}

EmberProfile *
ember_load_finish(GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer(G_TASK(result), error);
}
