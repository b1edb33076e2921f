#include "tests/support/ember-test-archive.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t
append(struct archive *archive, void *bytes, const void *data, size_t length)
{
  g_byte_array_append(bytes, data, length);
  return (la_ssize_t)length;
}

GBytes *
ember_test_pack(const char *format, const char *filter, const char *options,
                const EmberTestEntry *entries)
{
  struct archive *archive = archive_write_new();
  GByteArray *bytes = g_byte_array_new();

  g_assert_cmpint(archive_write_set_format_by_name(archive, format), ==, ARCHIVE_OK);
  if (filter)
    g_assert_cmpint(archive_write_add_filter_by_name(archive, filter), ==, ARCHIVE_OK);
  g_assert_cmpint(archive_write_set_options(archive, options), ==, ARCHIVE_OK);
  archive_write_set_passphrase(archive, "used only if the options ask for encryption");
  archive_write_set_bytes_in_last_block(archive, 1);
  g_assert_cmpint(archive_write_open(archive, bytes, NULL, append, NULL), ==, ARCHIVE_OK);
  for (; entries->path; entries++) {
    struct archive_entry *entry = archive_entry_new();

    archive_entry_set_pathname(entry, entries->path);
    archive_entry_set_mode(entry,
                           (g_str_has_suffix(entries->path, "/") ? AE_IFDIR : AE_IFREG) | 0755);
    archive_entry_set_size(entry, (la_int64_t)entries->content.length);
    g_assert_cmpint(archive_write_header(archive, entry), >=, ARCHIVE_WARN);
    if (entries->content.length)
      archive_write_data(archive, entries->content.data, entries->content.length);
    archive_entry_free(entry);
  }
  g_assert_cmpint(archive_write_free(archive), ==, ARCHIVE_OK);
  return g_byte_array_free_to_bytes(bytes);
}
