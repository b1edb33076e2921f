#include "app/settings/ember-store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define VERSION 1
/* An instance that is stopped while it holds the lock must not freeze the others. */
#define LOCK_PATIENCE (2 * G_TIME_SPAN_SECOND)
#define LOCK_POLL (5 * G_TIME_SPAN_MILLISECOND)

static char *
dup_path(const char *name)
{
  return g_build_filename(g_get_user_state_dir(), "emberscope", name, NULL);
}

static gboolean
fail_with_errno(const char *path, GError **error)
{
  int cause = errno;
  g_autofree char *shown = g_filename_display_name(path);

  g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "%s: %s.", shown,
              g_strerror(cause));
  return FALSE;
}

void
ember_store_set_aside(const char *name, GError **error)
{
  g_autofree char *path = dup_path(name);
  g_autofree char *aside = g_strdup_printf("%s.damaged-%" G_GINT64_FORMAT, path, g_get_real_time());
  g_autofree char *shown = g_filename_display_name(aside);

  if (g_rename(path, aside) != 0)
    fail_with_errno(path, error);
  else
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                _("The stored file is damaged, and has been kept as %s."), shown);
}

GVariant *
ember_store_read(const char *name, GError **error)
{
  g_autofree char *path = dup_path(name);
  g_autofree char *text = NULL;
  g_autoptr(GVariant) record = NULL;
  gsize length;
  int version;

  if (!g_file_test(path, G_FILE_TEST_EXISTS) || !g_file_get_contents(path, &text, &length, error))
    return NULL;
  if (g_utf8_validate_len(text, length, NULL))
    record = g_variant_parse(G_VARIANT_TYPE_VARDICT, text, NULL, NULL, NULL);
  if (!record || !g_variant_lookup(record, "version", "i", &version)) {
    ember_store_set_aside(name, error);
    return NULL;
  }
  if (version > VERSION) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                        _("A later release of Emberscope wrote the stored file."));
    return NULL;
  }
  return g_steal_pointer(&record);
}

gboolean
ember_store_write(const char *name, GVariantDict *record, GError **error)
{
  g_autofree char *path = dup_path(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autoptr(GError) cause = NULL;
  G_GNUC_UNUSED g_autoptr(GVariant) old = ember_store_read(name, &cause);

  if (cause && !g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA)) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
  }
  if (g_mkdir_with_parents(folder, 0700) != 0)
    return fail_with_errno(folder, error);

  g_variant_dict_insert(record, "version", "i", VERSION);
  g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_dict_end(record));
  g_autofree char *text = g_variant_print(value, FALSE);
  return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

void
ember_store_remove(const char *name)
{
  g_autofree char *path = dup_path(name);

  g_unlink(path);
}

static int
compare_latest(gconstpointer a, gconstpointer b, gpointer times)
{
  const gint64 *first = g_hash_table_lookup(times, *(char *const *)a);
  const gint64 *second = g_hash_table_lookup(times, *(char *const *)b);

  return (*first < *second) - (*first > *second);
}

GPtrArray *
ember_store_list(const char *folder)
{
  g_autofree char *folder_path = dup_path(folder);
  g_autoptr(GDir) entries = g_dir_open(folder_path, 0, NULL);
  g_autoptr(GHashTable) times = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

  for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
    char *name = g_build_filename(folder, entry, NULL);
    g_autofree char *path = dup_path(name);
    GStatBuf facts;
    gint64 time = g_stat(path, &facts) == 0
                      ? facts.st_mtim.tv_sec * G_USEC_PER_SEC + facts.st_mtim.tv_nsec / 1000
                      : 0;

    g_ptr_array_add(names, name);
    g_hash_table_insert(times, name, g_memdup2(&time, sizeof time));
  }
  g_ptr_array_sort_with_data(names, compare_latest, times);
  return names;
}

EmberStoreLock
ember_store_lock(void)
{
  g_autofree char *folder = dup_path(NULL);
  gint64 deadline = g_get_monotonic_time() + LOCK_PATIENCE;
  int lock = g_mkdir_with_parents(folder, 0700) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;

  while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         g_get_monotonic_time() < deadline)
    g_usleep(LOCK_POLL);
  return lock;
}

void
ember_store_unlock(EmberStoreLock lock)
{
  close(lock);
}
