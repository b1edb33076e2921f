#include "app/cli/ember-countdown.h"

#include <stdio.h>
#include <unistd.h>

#define INTERVAL (G_TIME_SPAN_SECOND / 2)
#define ERASE_LINE "\r\033[K"

typedef struct {
  EmberProgress *progress;
  GAsyncQueue *ending;
} Countdown;

static gpointer
count_down(gpointer data)
{
  Countdown *self = data;

  while (!g_async_queue_timeout_pop(self->ending, INTERVAL)) {
    g_autofree char *words = ember_describe_progress(self->progress);

    fprintf(stderr, ERASE_LINE "emberscope: %s", words);
  }
  fputs(ERASE_LINE, stderr);
  return NULL;
}

EmberProfile *
ember_open_with_countdown(const EmberSource *source, GError **error)
{
  if (!ember_source_is_remote(source) || !isatty(STDERR_FILENO) ||
      g_strcmp0(g_getenv("TERM"), "dumb") == 0)
    return ember_source_open(source, NULL, NULL, error);

  g_autoptr(EmberProgress) progress = ember_progress_new();
  g_autoptr(GAsyncQueue) ending = g_async_queue_new();
  Countdown self = {progress, ending};
  GThread *thread = g_thread_new("countdown", count_down, &self);
  EmberProfile *profile = ember_source_open(source, progress, NULL, error);

  g_async_queue_push(ending, &self);
  g_thread_join(thread);
  return profile;
}
