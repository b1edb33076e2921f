/* gzip and zstd: whole, joined, cut short, damaged and explosive. */
#include "tests/support/ember-test-formats.h"

#include <zstd.h>

typedef GBytes *(*Compress)(EmberText content);

static GBytes *
zstd(EmberText content)
{
  gsize size = ZSTD_compressBound(content.length);
  char *data = g_malloc(size);

  size = ZSTD_compress(data, size, content.data, content.length, 1);
  g_assert_false(ZSTD_isError(size));
  return g_bytes_new_take(data, size);
}

static void
append_member(GString *file, gconstpointer compress, const char *content)
{
  g_autoptr(GBytes) member = (*(const Compress *)compress)(ember_text(content));

  g_string_append_len(file, g_bytes_get_data(member, NULL), (gssize)g_bytes_get_size(member));
}

static EmberText
text_of(GString *file)
{
  return (EmberText){file->str, file->len};
}

static void
test_members(gconstpointer compress)
{
  g_autoptr(GString) file = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;

  append_member(file, compress, "a;b 1\na;c 2");
  append_member(file, compress, "");
  append_member(file, compress, "0\n");
  g_string_append_len(file, "\0\0\0\0\0", 5);
  profile = ember_test_load("folded", text_of(file));
  ember_test_assert_stacks(profile, NULL, "a;b 1\na;c 20\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_other_data_after(gconstpointer compress)
{
  g_autoptr(GString) file = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;

  append_member(file, compress, "a;b 1\n");
  g_string_append(file, "a;c 2\n");
  profile = ember_test_load("folded", text_of(file));
  ember_test_assert_stacks(profile, NULL, "a;b 1\n");
  ember_test_assert_warning(profile, 0, "Other data follows");
}

/* Wherever the cut falls, no count may lose its last digits. */
static void
test_cut_short(gconstpointer compress)
{
  const guint n_lines = 60000;
  g_autoptr(GString) content = g_string_new(NULL);
  g_autoptr(GString) file = g_string_new(NULL);

  for (guint i = 0; i < n_lines; i++)
    g_string_append_printf(content, "main;f%u 1000000\n", i);
  append_member(file, compress, content->str);
  for (gsize length = file->len * 3 / 4; length < file->len; length += file->len / 40) {
    g_autoptr(EmberProfile) profile =
        ember_test_try_load((EmberText){file->str, length}, NULL, NULL);

    g_assert_nonnull(profile);
    ember_test_assert_warning(profile, 0, "cut short");

    g_assert_cmpint(profile->metrics[0].total, ==, (gint64)profile->n_samples * 1000000);
  }
  ember_test_refuse(NULL, (EmberText){file->str, 11}, EMBER_ERROR_MALFORMED, "cut short");
}

static void
test_damaged(void)
{
  static const Compress gzip = ember_test_gzip;
  g_autoptr(GString) file = g_string_new(NULL);

  append_member(file, &gzip, "a;b 1\n");
  file->str[file->len - 6] ^= 1; /* in the checksum */
  ember_test_refuse(NULL, text_of(file), EMBER_ERROR_MALFORMED, "damaged");
  ember_test_refuse(NULL,
                    ember_text("\x28\xb5\x2f\xfd\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
                               "\xff\xff\xff\xff\xff"),
                    EMBER_ERROR_MALFORMED, "damaged");
}

static void
assert_bomb_is_refused(char filler, const char *option)
{
  static const Compress compress = zstd;
  g_autofree char *filling = g_strnfill(4 << 20, filler);
  g_autoptr(GString) file = g_string_new(NULL);
  g_autoptr(GError) error = NULL;
  EmberLimits limits = *ember_limits_get_default();
  EmberLoadOptions options = {.format = "folded", .limits = &limits};

  limits.most[EMBER_LIMIT_LINE] = 1 << 16;
  limits.most[EMBER_LIMIT_MEMORY] = 2 << 20;
  append_member(file, &compress, "a;b 1\n");
  append_member(file, &compress, filling);
  g_assert_null(ember_test_try_load(text_of(file), &options, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  g_assert_nonnull(strstr(error->message, option));
}

static void
test_bombs(void)
{
  assert_bomb_is_refused('x', "--max-line");
  assert_bomb_is_refused('\n', "--max-memory");
}

int
main(int argc, char **argv)
{
  static const Compress compressors[] = {ember_test_gzip, zstd};

  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/gzip/members", &compressors[0], test_members);
  g_test_add_data_func("/zstd/members", &compressors[1], test_members);
  g_test_add_data_func("/gzip/other-data-after", &compressors[0], test_other_data_after);
  g_test_add_data_func("/zstd/other-data-after", &compressors[1], test_other_data_after);
  g_test_add_data_func("/gzip/cut-short", &compressors[0], test_cut_short);
  g_test_add_data_func("/zstd/cut-short", &compressors[1], test_cut_short);
  g_test_add_func("/compression/damaged", test_damaged);
  g_test_add_func("/compression/bombs", test_bombs);
  return g_test_run();
}
