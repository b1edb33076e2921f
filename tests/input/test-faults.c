/* Locations, several files, and what can go wrong with them while they load. */
#include "parsers/io/ember-input-private.h"
#include "tests/support/ember-test-formats.h"
#include "tests/support/ember-test-home.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* In a folder that the test framework removes. `content` is NULL to create no file. */
static GFile *
make_file(const char *name, const char *content)
{
  g_autofree char *path = g_build_filename(g_get_user_cache_dir(), name, NULL);
  g_autofree char *folder = g_path_get_dirname(path);

  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(!content || g_file_set_contents(path, content, -1, NULL));
  return g_file_new_for_path(path);
}

static void
assert_refused(GFile *file, GQuark domain, int code, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_load_file(file, NULL, NULL, &error));
  g_assert_error(error, domain, code);
  g_assert_nonnull(strstr(error->message, words));
}

static void
test_names(void)
{
  g_autoptr(GFile) odd = make_file("-профиль 火.json", "a;b 2\n");
  g_autoptr(GFile) missing = make_file("gone\033[2J", NULL);
  g_autoptr(GFile) folder = g_file_get_parent(odd);
  g_autoptr(GFile) elsewhere = g_file_new_for_uri("resource:///no/such/file");
  g_autoptr(EmberProfile) profile = ember_load_file(odd, NULL, NULL, NULL);
  g_autoptr(GError) error = NULL;

  ember_test_assert_stacks(profile, NULL, "a;b 2\n");
  assert_refused(folder, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT, "a folder");
  assert_refused(missing, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "gone");
  assert_refused(elsewhere, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, "resource:///no/such/file");
  g_assert_null(ember_load_file(missing, NULL, NULL, &error));
  g_assert_null(strchr(error->message, '\033'));
}

static void
test_standard_input(void)
{
  g_autoptr(GFile) file = make_file("in", "a;b 2\n");
  g_autoptr(EmberProfile) profile = NULL;

  g_assert_nonnull(freopen(g_file_peek_path(file), "r", stdin));
  profile = ember_load_file(NULL, NULL, NULL, NULL);
  ember_test_assert_stacks(profile, NULL, "a;b 2\n");
  assert_refused(NULL, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT, "standard input: ");
}

static void
test_progress(void)
{
  g_autoptr(GFile) file = make_file("in", "a;b 2\n");
  g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, NULL);
  g_autoptr(EmberProgress) progress = ember_progress_new();
  EmberLoadOptions options = {.progress = progress};

  g_assert_cmpfloat(ember_progress_get_fraction(progress), <, 0);
  g_object_unref(ember_load_stream(G_INPUT_STREAM(stream), "in", &options, NULL, NULL));
  g_assert_cmpfloat(ember_progress_get_fraction(progress), ==, 1);
  g_assert_cmpuint(ember_progress_get_bytes(progress), ==, 6);
  g_object_unref(ember_test_try_load(ember_text("a;b 25\n"), &options, NULL));
  g_assert_cmpfloat(ember_progress_get_fraction(progress), <, 0);
  g_assert_cmpuint(ember_progress_get_bytes(progress), ==, 7);
}

static void
test_reversed(void)
{
  EmberLoadOptions options = {.stacks_reversed = TRUE};
  g_autoptr(EmberProfile) profile = ember_test_try_load(ember_text("c;b;a 2\n"), &options, NULL);

  ember_test_assert_stacks(profile, NULL, "a;b;c 2\n");
}

static void
test_several_files(void)
{
  g_autoptr(GFile) first = make_file("job/1/out", "a;b 2\n");
  g_autoptr(GFile) second = make_file("job/2/out", "a;b 3\na;c 1\n");
  g_autoptr(GFile) bad = make_file("job/bad", "hello");
  g_autoptr(GFile) worse = make_file("job/worse", NULL);
  g_autoptr(EmberProgress) progress = ember_progress_new();
  EmberLoadOptions options = {.n_threads = 3, .progress = progress};
  GFile *files[] = {first, second, bad, worse};
  g_autoptr(EmberProfile) profile = ember_load_files(files, 2, &options, NULL, NULL);
  g_autoptr(GError) error = NULL;

  ember_test_assert_stacks(profile, NULL, "a;b 5\na;c 1\n");
  g_assert_cmpstr(profile->threads[0].source, ==, "out");
  g_assert_cmpstr(profile->threads[1].source, ==, "out (2)");
  g_assert_cmpfloat(ember_progress_get_fraction(progress), ==, 1);
  g_assert_null(ember_load_files(files, G_N_ELEMENTS(files), &options, NULL, &error));
  g_assert_nonnull(strstr(error->message, "job/bad: "));
}

/* Changes a file's size after its first bytes are read; a negative size removes it. */
static void
assert_change_is_reported(goffset size, gsize n_read, const char *words)
{
  g_autofree char *content = g_strnfill(1 << 20, 'x');
  g_autoptr(GFile) file = make_file("changing", content);
  g_autoptr(GInputStream) stream = ember_byte_source_open(file, NULL, NULL);
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  g_autoptr(EmberInput) input =
      ember_input_new(stream, file, &(EmberLoadOptions){0}, builder, NULL);
  const char *path = g_file_peek_path(file);

  ember_input_peek(input, 1);
  g_assert_cmpint(size < 0 ? g_unlink(path) : truncate(path, size), ==, 0);
  if (size == 1 << 20)
    g_assert_cmpint(utimensat(AT_FDCWD, path, (struct timespec[]){{1}, {1}}, 0), ==, 0);
  g_assert_cmpuint(ember_input_read_all(input).length, ==, n_read);
  g_assert_cmpuint(ember_profile_builder_peek(builder)->warnings->len, ==, words != NULL);
  if (words)
    ember_test_assert_warning(ember_profile_builder_peek(builder), 0, words);
}

static void
test_changing_file(void)
{
  assert_change_is_reported(1 << 19, 1 << 19, "shrank");
  assert_change_is_reported(1 << 21, 1 << 21, "grew");
  assert_change_is_reported(1 << 20, 1 << 20, "changed");
  assert_change_is_reported(-1, 1 << 20, NULL);
}

static gpointer
cancel_soon(gpointer cancellable)
{
  g_usleep(20000);
  g_cancellable_cancel(cancellable);
  return NULL;
}

/* The pipe never ends, so only cancellation lets the load return. */
static void
assert_pipe_is_cancellable(EmberText written)
{
  g_autoptr(GFile) fifo = make_file("fifo", NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  GThread *thread;
  int fd = -1;

  g_assert_cmpint(mkfifo(g_file_peek_path(fifo), 0600), ==, 0);
  if (written.length) {
    fd = open(g_file_peek_path(fifo), O_RDWR);
    g_assert_cmpint(write(fd, written.data, written.length), ==, written.length);
  }
  thread = g_thread_new("cancel", cancel_soon, cancellable);
  g_assert_null(ember_load_file(fifo, NULL, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join(thread);
  g_assert_true(fd < 0 || g_close(fd, NULL));
  g_assert_true(g_file_delete(fifo, NULL, NULL));
}

static void
test_blocked_pipe(void)
{
  g_autoptr(GString) lines = g_string_new(NULL);
  g_autoptr(GBytes) gzipped = NULL;

  for (guint i = 0; i < 150000; i++)
    g_string_append(lines, "main;work 1\n");
  gzipped = ember_test_gzip(ember_text(lines->str));
  assert_pipe_is_cancellable(ember_text(""));
  assert_pipe_is_cancellable(ember_text("a;b 1\n"));
  assert_pipe_is_cancellable(ember_test_bytes_text(gzipped));
}

static void
test_line_limit(void)
{
  EmberLimits limits = *ember_limits_get_default();
  EmberLoadOptions options = {.limits = &limits};
  g_autoptr(GError) error = NULL;

  limits.most[EMBER_LIMIT_LINE] = 8;
  g_object_unref(ember_test_try_load(ember_text("a;b 1\na;long 3\n"), &options, NULL));
  g_assert_null(ember_test_try_load(ember_text("a;b 1\na;long 30\n"), &options, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_home("/faults/line-limit", test_line_limit);
  ember_test_add_with_home("/faults/names", test_names);
  ember_test_add_with_home("/faults/standard-input", test_standard_input);
  ember_test_add_with_home("/faults/progress", test_progress);
  ember_test_add_with_home("/faults/reversed", test_reversed);
  ember_test_add_with_home("/faults/several-files", test_several_files);
  ember_test_add_with_home("/faults/changing-file", test_changing_file);
  ember_test_add_with_home("/faults/blocked-pipe", test_blocked_pipe);
  return g_test_run();
}
