/* Finding, reading and opening source files. */
#include "parsers/source/ember-editor.h"
#include "parsers/source/ember-source-finder.h"
#include "tests/support/ember-test-archive.h"
#include "tests/support/ember-test-home.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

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

static EmberSourceFile *
find(const char *function, const char *file, const char *folder, GError **error)
{
  g_autoptr(EmberSourceFinder) finder = ember_source_finder_new(folder, NULL, NULL);
  return ember_source_finder_find(finder, &(EmberFunction){function, function, "", file}, NULL,
                                  error);
}

static void
assert_found(const char *name, const char *folder, const char *first_line)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSourceFile) file = find("f", name, folder, &error);
  g_assert_no_error(error);
  g_autofree char *line = ember_source_file_dup_line(file, 1);
  g_assert_cmpstr(line, ==, first_line);
}

static void
assert_refused(const char *name, const char *folder, GIOErrorEnum code)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSourceFile) file = find("f", name, folder, &error);
  g_assert_null(file);
  g_assert_error(error, G_IO_ERROR, (int)code);
}

static void
test_lines(void)
{
  g_autofree char *long_line = g_strnfill(5000, 'x');
  g_autofree char *text = g_strconcat("\xEF\xBB\xBF\t int\ta;\r\n\ncaf\xe9\n", long_line, NULL);
  const char *path = write_file("a b.c", text, -1);
  g_autoptr(EmberSourceFile) file = find("f", path, NULL, NULL);

  g_assert_cmpuint(file->lines->len, ==, 4);
  g_assert_cmpstr(file->lines->pdata[0], ==, "\t int\ta;");
  g_assert_cmpstr(file->lines->pdata[1], ==, "");
  g_assert_cmpstr(file->lines->pdata[2], ==, "caf\\xE9");
  g_assert_cmpuint(strlen(file->lines->pdata[3]), ==, EMBER_SOURCE_MAX_LINE + strlen("…"));
  g_assert_null(ember_source_file_dup_line(file, 0));
  g_assert_null(ember_source_file_dup_line(file, 5));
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
test_doubts(void)
{
  const char *own = write_file("own/main.c", "own", -1);
  write_file("other/main.c", "other", -1);
  g_autoptr(GFile) profile = g_file_new_for_path(write_file("profiles/p", "x", -1));
  g_assert_cmpint(g_utime(g_file_peek_path(profile), &(struct utimbuf){1, 1}), ==, 0);
  g_autoptr(EmberSourceFinder) finder = ember_source_finder_new(NULL, get_path("other"), profile);

  g_autoptr(EmberSourceFile) changed =
      ember_source_finder_find(finder, &(EmberFunction){"f", "f", "", own}, NULL, NULL);
  g_assert_cmpstr(changed->path, ==, own);
  g_assert_nonnull(strstr(changed->doubt, "changed after"));
  g_autoptr(EmberSourceFile) namesake = ember_source_finder_find(
      finder, &(EmberFunction){"f", "f", "", "/absent/main.c"}, NULL, NULL);
  g_assert_nonnull(strstr(namesake->doubt, "Only the name"));
  assert_found(own, get_path("other"), "other");
}

static void
assert_class(const char *method, const char *file_name, const char *ending)
{
  g_autoptr(EmberSourceFile) file = find(method, file_name, get_path("jvm"), NULL);
  g_assert_cmpstr(file ? file->path + strlen(get_path("jvm")) + 1 : NULL, ==, ending);
}

static void
test_classes(void)
{
  const EmberTestEntry entries[] = {{"lib/Pool.java", ember_text("package lib;\n")}, {NULL}};
  g_autoptr(GBytes) jar = ember_test_pack("zip", NULL, NULL, entries);
  write_file("jvm/libs/pool-1-sources.jar", g_bytes_get_data(jar, NULL),
             (gssize)g_bytes_get_size(jar));
  write_file("jvm/src/shop/Cart.java",
             "package shop;\npublic class Cart {\n  class Item {}\n}\nfinal class Price {}\n", -1);
  write_file("jvm/src/bank/Cart.java", "package bank;\n", -1);
  write_file("jvm/kotlin/Text.kt", "package org.shop\nfun f() {}\n", -1);
  write_file("jvm/scala/Sum.scala", "package org\npackage maths\nobject Sum\n", -1);

  assert_class("shop.Cart.add(int)", "", "src/shop/Cart.java");
  assert_class("bank/Cart$Item$1.run", "", "src/bank/Cart.java");
  assert_class("bank.Cart.add", "Cart.java", "src/bank/Cart.java");
  assert_class("shop.Price.<init>()", "", "src/shop/Cart.java");
  assert_class("org.shop.TextKt.f()", "", "kotlin/Text.kt");
  assert_class("org.maths.Sum$.$anonfun$go$1(int)", "", "scala/Sum.scala");
  assert_class("lib.Pool.take()", "", "libs/pool-1-sources.jar!/lib/Pool.java");
  assert_class("shop.Item.get()", "", NULL);
  assert_class("mall.Cart.add()", "", NULL);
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
    g_autoptr(EmberSourceFile) file = find("f", paths[i], NULL, NULL);

    g_assert_true(ember_editor_open(file, 1, context, &error));
    g_assert_cmpstr(launched, ==, "editor.desktop");

    g_assert_true(g_file_set_contents(paths[i], "\0\0", 2, NULL));
    g_assert_false(ember_editor_open(file, 1, context, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE);
  }
}

static void
test_opens_at_line(void)
{
  g_autofree char *script =
      g_strdup_printf("#!/bin/sh\nprintf '%%s|' \"$@\" >%s.new && mv %s.new %s\n",
                      get_path("words"), get_path("words"), get_path("words"));
  g_autofree char *entry = g_strdup_printf(
      "[Desktop Entry]\nType=Application\nName=Test\nExec=%s -s %%U\n", get_path("gedit"));
  g_assert_cmpint(g_chmod(write_file("gedit", script, -1), 0700), ==, 0);
  write_file("applications/editor.desktop", entry, -1);
  write_file("applications/mimeapps.list", "[Default Applications]\ntext/plain=editor.desktop\n",
             -1);
  const char *path = write_file("it's $HOME; %u.c", "text", -1);
  g_autoptr(EmberSourceFile) file = find("f", path, NULL, NULL);
  g_autofree char *expected = g_strdup_printf("-s|+12|%s|", path);
  g_autofree char *words = NULL;

  g_assert_true(ember_editor_open(file, 12, NULL, NULL));
  while (!g_file_get_contents(get_path("words"), &words, NULL, NULL))
    g_usleep(10000);
  g_assert_cmpstr(words, ==, expected);
}

/* GIO reads the list of applications once. */
static void
test_opens_at_line_alone(void)
{
  if (g_test_subprocess()) {
    test_opens_at_line();
    return;
  }
  g_test_trap_subprocess(NULL, (guint64)60 * G_USEC_PER_SEC, 0);
  g_test_trap_assert_passed();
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
  ember_test_add_with_home("/source-file/opens-at-line", test_opens_at_line_alone);
  ember_test_add_with_home("/source-file/doubts", test_doubts);
  ember_test_add_with_home("/source-file/classes", test_classes);
  return g_test_run();
}
