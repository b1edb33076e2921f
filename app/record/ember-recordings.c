#include "app/record/ember-recordings.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <unistd.h>

#define LONGEST_NAME 40

char *
ember_recordings_dup_folder(void)
{
  return g_build_filename(g_get_user_data_dir(), "emberscope", "recordings", NULL);
}

char *
ember_recordings_reserve(const char *folder, const char *name, const char *ending, GError **error)
{
  g_autofree char *own = folder ? NULL : ember_recordings_dup_folder();
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *time = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
  const char *visible = name + strspn(name, ".-");
  g_autofree char *stem =
      g_utf8_substring(visible, 0, MIN(g_utf8_strlen(visible, -1), LONGEST_NAME));
  int cause = !own || g_mkdir_with_parents(own, 0700) == 0 ? EEXIST : errno;

  g_strdelimit(stem, "/ ", '-');
  for (guint count = 1; cause == EEXIST; count++) {
    g_autofree char *suffix = count > 1 ? g_strdup_printf("-%u", count) : g_strdup("");
    g_autofree char *path =
        g_strdup_printf("%s/%s-%s%s%s", own ? own : folder, stem, time, suffix, ending);
    int fd = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);

    if (fd >= 0) {
      close(fd);
      return g_steal_pointer(&path);
    }
    cause = errno;
  }
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause), _("Could not write “%s”: %s"),
              own ? own : folder, g_strerror(cause));
  return NULL;
}
