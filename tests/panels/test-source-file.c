/* Finding, reading and opening source files. */
#include "tests/support/ember-test-home.h"
#include "widgets/panels/ember-source-file.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *
get_path(const char *name)
{
  g_autofree char *path = g_build_filename(g_get_user_data_dir(), name, NULL);
  return g_intern_string(path);
}

static const char *
write_file(const char *name, const char *text, gssize length)
{
  g_autofree char *folder = g_path_get_dirname(get_path(name));
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(g_file_set_contents(get_path(name), text, length, NULL));
  return get_path(name);
}

static void
assert_found(const char *name, const char *folder, const char *first_line)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSourceFile) file = ember_source_file_find(name, folder, NULL, &error);
  g_assert_no_error(error);
  g_assert_cmpstr(ember_source_file_get_line(file, 1), ==, first_line);
}

static void
assert_refused(const char *name, const char *folder, GIOErrorEnum code)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSourceFile) file = ember_source_file_find(name, folder, NULL, &error);
  g_assert_null(file);
  g_assert_error(error, G_IO_ERROR, (int)code);
}

static void
test_lines(void)
{
  g_autofree char *long_line = g_strnfill(5000, 'x');
  g_autofree char *text = g_strconcat("\t int\ta;\r\n\ncaf\xe9\n", long_line, NULL);
  const char *path = write_file("a b.c", text, -1);
  g_autoptr(EmberSourceFile) file = ember_source_file_find(path, NULL, NULL, NULL);

  g_assert_null(ember_source_file_get_line(file, 0));
  g_assert_cmpstr(ember_source_file_get_line(file, 2), ==, "");
  g_assert_cmpstr(ember_source_file_get_line(file, 3), ==, "caf\\xE9");
  g_assert_cmpuint(strlen(ember_source_file_get_line(file, 4)), ==, EMBER_SOURCE_MAX_LINE);
  g_assert_null(ember_source_file_get_line(file, 5));
  g_autofree char *uri = g_filename_to_uri(path, NULL, NULL);
  assert_found(uri, NULL, "int a;");
}

static void
test_folder(void)
{
  write_file("project/src/net/io.c", "net", -1);
  write_file("project/src/disk/io.c", "disk", -1);
  write_file("project/java/org/example/Main.java", "main", -1);
  write_file("outside.c", "outside", -1);
  const char *folder = get_path("project");

  assert_found("/absent/build/src/net/io.c", folder, "net");
  assert_found("C:\\build\\disk\\io.c", folder, "disk");
  assert_found("Main.java", folder, "main");
  assert_found(get_path("outside.c"), folder, "outside");
  assert_refused("io.c", folder, G_IO_ERROR_NOT_FOUND);
  assert_refused("src/../../outside.c", folder, G_IO_ERROR_NOT_FOUND);
  assert_refused("/absent/build/src/net/io.c", NULL, G_IO_ERROR_NOT_FOUND);
}

static void
test_only_text(void)
{
  assert_refused(write_file("binary", "a\0b", 3), NULL, G_IO_ERROR_NOT_REGULAR_FILE);
  assert_refused(write_file("empty", "", 0), NULL, G_IO_ERROR_NOT_REGULAR_FILE);
  assert_refused(g_get_user_data_dir(), NULL, G_IO_ERROR_NOT_REGULAR_FILE);
  g_assert_cmpint(mkfifo(get_path("pipe"), 0600), ==, 0);
  assert_refused(get_path("pipe"), NULL, G_IO_ERROR_NOT_REGULAR_FILE);
  g_assert_cmpint(truncate(write_file("large", "x", 1), EMBER_SOURCE_MAX_BYTES + 1), ==, 0);
  assert_refused(get_path("large"), NULL, G_IO_ERROR_MESSAGE_TOO_LARGE);
}

static void
on_launched(GAppLaunchContext *context, GAppInfo *application, GVariant *data, char **id)
{
  *id = g_strdup(g_app_info_get_id(application));
}

static void
test_opens_in_editor(void)
{
  const char *entry = "[Desktop Entry]\nType=Application\nName=Test\nExec=true %f\n";
  write_file("applications/editor.desktop", entry, -1);
  write_file("applications/runner.desktop", entry, -1);
  write_file("applications/mimeapps.list",
             "[Default Applications]\ntext/plain=editor.desktop\n"
             "application/x-desktop=runner.desktop\napplication/x-shellscript=runner.desktop\n",
             -1);
  const char *paths[] = {write_file("named.desktop", entry, -1),
                         write_file("named.sh", "#!/bin/sh\n", -1)};

  for (guint i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autoptr(GError) error = NULL;
    g_autofree char *launched = NULL;
    g_autoptr(GAppLaunchContext) context = g_app_launch_context_new();
    g_signal_connect(context, "launched", G_CALLBACK(on_launched), &launched);
    g_assert_cmpint(g_chmod(paths[i], 0700), ==, 0);
    g_autoptr(EmberSourceFile) file = ember_source_file_find(paths[i], NULL, NULL, NULL);

    g_assert_true(ember_source_file_open(file, context, &error));
    g_assert_cmpstr(launched, ==, "editor.desktop");

    g_assert_true(g_file_set_contents(paths[i], "\0\0", 2, NULL));
    g_assert_false(ember_source_file_open(file, context, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE);
  }
}

int
main(int argc, char **argv)
{
  /* A launch is announced on the session bus, which is no business of a test. */
  g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_home("/source-file/lines", test_lines);
  ember_test_add_with_home("/source-file/folder", test_folder);
  ember_test_add_with_home("/source-file/only-text", test_only_text);
  ember_test_add_with_home("/source-file/opens-in-editor", test_opens_in_editor);
  return g_test_run();
}
