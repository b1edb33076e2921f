/* `emberscope thumbnail`, which a file manager runs unasked on whatever it lists. */
#include "app/cli/ember-commands.h"
#include "app/cli/ember-saved-arguments.h"
#include "app/export/ember-export.h"
#include "app/export/ember-target.h"
#include "app/export/ember-thumbnail.h"
#include "app/options/ember-arguments.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define DEFAULT_SIZE 256
#define MAX_SIZE 4096
#define MAX_SECONDS 10
/* The start of a large file stands for the whole. What the loader may hold grows with what it has
 * read, so these two bound the memory. */
#define MAX_BYTES_READ (8 << 20)
#define MAX_MEMORY (128 << 20)

static const char *too_slow_message;

static void
give_up(int number)
{
  G_GNUC_UNUSED ssize_t n_written =
      write(STDERR_FILENO, too_slow_message, strlen(too_slow_message));
  _exit(EMBER_EXIT_FAILED);
}

static gboolean
set_size(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_integer(option, value, 1, MAX_SIZE, data, error);
}

static GInputStream *
read_start(GFile *file, GError **error)
{
  g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
  g_autofree char *bytes = g_malloc(MAX_BYTES_READ);
  gsize length;
  if (!stream ||
      !g_input_stream_read_all(G_INPUT_STREAM(stream), bytes, MAX_BYTES_READ, &length, NULL, error))
    return NULL;
  return g_memory_input_stream_new_from_data(g_steal_pointer(&bytes), (gssize)length, g_free);
}

static cairo_surface_t *
render(EmberCommand *command, guint size, GError **error)
{
  g_autoptr(GInputStream) stream = read_start(command->files->pdata[0], error);
  if (!stream)
    return NULL;
  g_autoptr(EmberSource) source =
      ember_source_new_for_stream(stream, command->arguments.operands->pdata[0], &command->loading);
  g_autoptr(EmberProfile) profile = ember_source_open(source, NULL, NULL, error);
  if (!profile)
    return NULL;
  g_free(ember_command_take_saved_view(command, profile, EMBER_STATE_QUERY));
  g_autoptr(EmberCallTree) tree = ember_command_query(command, profile, NULL, error);
  return tree ? ember_thumbnail_render(tree, size) : NULL;
}

/* Xfce's thumbnail service makes an empty file and reads the result through the descriptor it
 * kept, so such a file is filled, not replaced. */
static EmberSink *
open_output(GFile *output, GError **error)
{
  const char *path = g_file_peek_path(output);
  GStatBuf status;
  if (!path || g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > 0)
    return ember_sink_new_for_file(output, NULL, error);
  g_autoptr(GFileOutputStream) stream = g_file_append_to(output, G_FILE_CREATE_NONE, NULL, error);
  return stream ? ember_sink_new(G_OUTPUT_STREAM(stream), NULL) : NULL;
}

static gboolean
save(cairo_surface_t *surface, GFile *output, GError **error)
{
  g_autoptr(EmberSink) sink = open_output(output, error);
  return sink && ember_export_write_surface(surface, sink, error) && ember_sink_finish(sink, error);
}

gboolean
ember_run_thumbnail(EmberCommand *command, GError **error)
{
  static const GOptionEntry entries[] = {
      {"size", 's', 0, G_OPTION_ARG_CALLBACK, set_size, N_("Make it N pixels wide (256)"), "N"},
      G_OPTION_ENTRY_NULL,
  };
  guint size = DEFAULT_SIZE;
  ember_command_describe(command, _("INPUT OUTPUT"),
                         _("Draw a profile as a small PNG without labels, for a file manager.\n"
                           "It reads at most 8 MiB, gives up after 10 seconds and runs no other "
                           "program."),
                         NULL, entries, &size);
  command->loading.limits.most[EMBER_LIMIT_MEMORY] = MAX_MEMORY;
  command->loading.load.n_threads = 1;
  command->loading.load.no_subprocesses = TRUE;
  command->loading.load.no_symbols = TRUE;
  if (!ember_command_parse(command, error))
    return FALSE;
  GFile *const *files = (GFile *const *)command->files->pdata;
  if (command->files->len != 2 || !files[0])
    return ember_usage_error(error, "%s", _("Name one profile and the PNG to write."));
  if (!ember_target_check_inputs(files[1], files, 1, error))
    return FALSE;

  /* An alarm also ends a read that blocks, which cancelling would not. */
  too_slow_message = _("emberscope: The profile takes too long to read for a thumbnail.\n");
  signal(SIGALRM, give_up);
  alarm(MAX_SECONDS);
  cairo_surface_t *surface = render(command, size, error);
  alarm(0);
  gboolean is_saved = surface && save(surface, files[1], error);
  cairo_surface_destroy(surface);
  return is_saved;
}
