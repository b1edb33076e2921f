/* Installs into a private prefix, then uses what is there as a desktop does. */
#include "tests/cli/ember-test-shell.h"

#include <cairo.h>
#include <gio/gio.h>

#define APP_ID "org.emberscope.Emberscope"
#define DATA "\"$G_TEST_SRCDIR/data\"/"
#define SAMPLE "\"$G_TEST_SRCDIR/../data/samples/sample.perf.gz\""
#define SHARE "\"$PREFIX/share\"/"
#define ON_DISPLAY "export DISPLAY=$TEST_DISPLAY; "

static void
test_files(void)
{
  ember_test_run(0, "cd " SHARE " && ls icons/hicolor/scalable/apps/" APP_ID ".svg "
                    "icons/hicolor/symbolic/apps/" APP_ID "-symbolic.svg man/man1/emberscope.1 "
                    "bash-completion/completions/emberscope zsh/site-functions/_emberscope");
  ember_test_expect("gsettings --schemadir " SHARE
                    "glib-2.0/schemas list-schemas | grep -x " APP_ID,
                    APP_ID "\n");
}

static void
test_validators(void)
{
  ember_test_expect("desktop-file-validate " SHARE "applications/" APP_ID ".desktop 2>&1", "");
  ember_test_expect("update-mime-database " SHARE "mime 2>&1", "");
  /* The project has neither a license nor a home page to name. */
  ember_test_expect("appstreamcli validate --no-net " SHARE "metainfo/" APP_ID ".metainfo.xml >log;"
                    "grep -q Validation log || echo 'It did not run.';"
                    "sed -nE '/metadata-license-missing|url-homepage-missing/d; /^[EW]:/p' log",
                    "");
}

static void
assert_type(const char *name, const char *type)
{
  g_autofree char *command = g_strdup_printf(
      "gio info -a standard::content-type '%s' | sed -n 's/.*content-type: //p' | tr -d '\\n'",
      name);
  ember_test_expect(command, type);
}

static void
test_types_by_name(void)
{
  static const char *const cases[][2] = {
      {"x.folded", "text/x-folded-stacks"},
      {"x.perf", "text/x-perf-script"},
      {"x.perf.txt", "text/x-perf-script"},
      {"perf.data", "application/x-perf-data"},
      {"cpu.pprof", "application/x-pprof"},
      {"cpu.pb.gz", "application/x-gzip-profile"},
      {"x.jfr", "application/x-java-flight-recording"},
      {"x.cpuprofile", "application/x-v8-cpuprofile"},
      {"x.heapprofile", "application/x-v8-heapprofile"},
      {"x.speedscope.json", "application/x-speedscope+json"},
      {"callgrind.out.4242", "application/x-kcachegrind"},
      {"x.ember", "application/x-emberscope-profile"},
      {"x.pstats", "application/x-python-pstats"},
      {"x.pyisession", "application/x-pyinstrument+json"},
      {"massif.out.4242", "application/x-valgrind-massif"},
      {"x.perf.gz", "application/x-gzip-profile"},
      {"x.folded.zst", "application/x-zstd-profile"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    /* Here our ending competes with gzip's, and the content is looked at too. */
    gboolean is_gzip = g_str_has_suffix(cases[i][0], ".gz");
    ember_test_write(cases[i][0], is_gzip ? "\x1f\x8b\x08" : "The name decides.\n");
    assert_type(cases[i][0], cases[i][1]);
  }
}

static void
test_types_by_content(void)
{
  static const char *const cases[][2] = {
      {"echo 'app;start_thread;work 3'", "text/x-folded-stacks"},
      {"cat " DATA "perf-script/call-chains.txt", "text/x-perf-script"},
      {"cat " DATA "perf-script/no-call-chains.txt", "text/x-perf-script"},
      {"cat " DATA "perf-script/source-lines.txt", "text/x-perf-script"},
      {"zcat " SAMPLE, "text/x-perf-script"},
      {"printf 'PERFILE2h\\0\\0\\0'", "application/x-perf-data"},
      {"cat " DATA "jfr/two-chunks.jfr", "application/x-java-flight-recording"},
      {"cat " DATA "cpuprofile/flat.cpuprofile", "application/x-v8-cpuprofile"},
      {"cat " DATA "heapprofile/sampled.heapprofile", "application/x-v8-heapprofile"},
      {"cat " DATA "speedscope/sampled.json", "application/x-speedscope+json"},
      {"cat " DATA "trace-event/slices.json", "application/x-trace-event+json"},
      {"cat " DATA "firefox/processed-shared.json", "application/x-firefox-profile+json"},
      {"cat " DATA "stackprof/wall.json", "application/x-stackprof+json"},
      {"cat " DATA "callgrind/recursion.out", "application/x-kcachegrind"},
      {"cat " DATA "callgrind/xdebug.out", "application/x-kcachegrind"},
      {"cat " DATA "pstats/bake.prof", "application/x-python-pstats"},
      {"cat " DATA "pyinstrument/session.json", "application/x-pyinstrument+json"},
      {"cat " DATA "heaptrack/bake.txt", "application/x-heaptrack"},
      {"cat " DATA "flamegraph-json/pyroscope.json", "application/x-pyroscope+json"},
      {"cat " DATA "massif/bake.txt", "application/x-valgrind-massif"},
      {"cat " DATA "ghc-prof/ticks.prof", "text/x-ghc-profile"},
      {"cat " DATA "macos-sample/threads.txt", "text/x-macos-sample"},
      {"cat " DATA "jstack/two-dumps.txt", "text/x-java-thread-dump"},
      {"cat " DATA "go-text/mutex.txt", "text/x-go-profile"},
      {"cat " DATA "ember/version-1.ember", "application/x-emberscope-profile"},
      {"cat " DATA "sysprof/shop.syscap", "application/x-sysprof-capture"},
      {"cat " DATA "nettrace/shop.nettrace", "application/x-nettrace"},
      {"cat " DATA "simpleperf/shop.trace", "application/x-simpleperf"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *command = g_strconcat(cases[i][0], " >attachment", NULL);
    ember_test_run(0, command);
    assert_type("attachment", cases[i][1]);
  }
}

static void
test_other_files_keep_their_types(void)
{
  static const char *const cases[][3] = {
      {"notes.txt", "a;b 1\n", "text/plain"},
      {"notes", "Things to buy: \n\tmilk (2)\n\tbread\n", "text/plain"},
      {"timings", "clock cycles: 12 (/s)\n", "text/plain"},
      {"settings.prof", "volume=3\n", "text/plain"},
      {"network", "{\"nodes\":[{\"id\":1}]}\n", "text/plain"},
      {"package.json", "{\"name\":\"x\"}\n", "application/json"},
      {"server.c", "void *(*entry)(void *) = 0;start_thread;\n", "text/x-csrc"},
      {"log.gz", "\x1f\x8b", "application/gzip"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    ember_test_write(cases[i][0], cases[i][1]);
    assert_type(cases[i][0], cases[i][2]);
  }
}

/* The hard case: nobody has chosen a default, and the only other application is an editor in a
 * folder that comes after ours. */
static void
test_open_with(void)
{
  static const char *const generic[] = {"image/svg+xml", "text/html", "application/json",
                                        "text/csv", "text/plain"};
  ember_test_run(0, "mkdir -p other/applications && ln -s /usr/share/mime other/mime");
  ember_test_write("other/applications/editor.desktop",
                   "[Desktop Entry]\nType=Application\nName=Editor\nExec=true %f\n"
                   "MimeType=text/plain;\n");
  ember_test_run(0, "update-desktop-database other/applications");
#define GIO_MIME "XDG_CONFIG_DIRS=$PWD XDG_DATA_DIRS=$PREFIX/share:$PWD/other gio mime "
  for (gsize i = 0; i < G_N_ELEMENTS(generic); i++) {
    g_autofree char *command = g_strconcat(GIO_MIME, generic[i], NULL);
    ember_test_assert_holds(ember_test_run(0, command),
                            ": editor.desktop\nRegistered applications:\n\teditor.desktop\n"
                            "\t" APP_ID ".desktop\n");
  }
  ember_test_assert_holds(ember_test_run(0, GIO_MIME "text/x-folded-stacks"),
                          ": " APP_ID ".desktop\n");
}

static char *
get_thumbnailer_command(const char *input)
{
  g_autofree char *path =
      g_build_filename(g_getenv("PREFIX"), "share/thumbnailers/" APP_ID ".thumbnailer", NULL);
  g_autoptr(GKeyFile) entry = g_key_file_new();
  g_assert_true(g_key_file_load_from_file(entry, path, G_KEY_FILE_NONE, NULL));
  g_autofree char *program = g_key_file_get_string(entry, "Thumbnailer Entry", "TryExec", NULL);
  g_autofree char *types = g_key_file_get_string(entry, "Thumbnailer Entry", "MimeType", NULL);
  g_assert_true(g_file_test(program, G_FILE_TEST_IS_EXECUTABLE));
  ember_test_assert_holds(types, "application/x-gzip-profile;");
  g_assert_null(strstr(types, "candidate"));

  GString *command = g_string_new(NULL);
  g_autofree char *pattern = g_key_file_get_string(entry, "Thumbnailer Entry", "Exec", NULL);
  g_string_append(command, pattern);
  g_string_replace(command, "%s", "128", 0);
  g_string_replace(command, "%o", "small.png", 0);
  g_string_replace(command, "%i", input, 0);
  return g_string_free(command, FALSE);
}

static guint
count_colors(cairo_surface_t *image)
{
  g_autoptr(GHashTable) colors = g_hash_table_new(g_int_hash, g_int_equal);
  guchar *pixels = cairo_image_surface_get_data(image);
  int size = cairo_image_surface_get_stride(image) * cairo_image_surface_get_height(image);
  for (int i = 0; i < size; i += 4)
    g_hash_table_add(colors, pixels + i);
  return g_hash_table_size(colors);
}

static void
test_thumbnail(void)
{
  g_autofree char *of_sample = get_thumbnailer_command(SAMPLE);
  g_autofree char *of_letter = get_thumbnailer_command("letter.folded");
  ember_test_write("letter.folded", "This is no profile.\n");
  ember_test_run(1, of_letter);
  g_assert_false(g_file_test("small.png", G_FILE_TEST_EXISTS));

  ember_test_run(0, of_sample);
  cairo_surface_t *image = cairo_image_surface_create_from_png("small.png");
  g_assert_cmpint(cairo_image_surface_get_width(image), ==, 128);
  g_assert_cmpuint(count_colors(image), >, 10);
  cairo_surface_destroy(image);

  /* Xfce opens the file first, and reads it through that descriptor afterwards. */
  g_autofree char *held_open =
      g_strconcat("mv small.png first.png && : >small.png && exec 3<small.png && ", of_sample,
                  " && cmp first.png - <&3", NULL);
  ember_test_run(0, held_open);
}

/* Returns the ids of the windows whose title matches, once there is one. */
static char *
wait_for_window(const char *title)
{
  g_autofree char *command = g_strdup_printf(
      ON_DISPLAY "timeout 90 xdotool search --sync --onlyvisible --name '%s' || ! cat log >&2",
      title);
  return g_strdup(ember_test_run(0, command));
}

static void
press(const char *key)
{
  g_autofree char *command = g_strconcat(
      ON_DISPLAY "xdotool search --onlyvisible --name '[.](folded|perf)' windowfocus --sync &&"
                 "xdotool key ",
      key, NULL);
  ember_test_run(0, command);
}

static void
test_gio_open(void)
{
  ember_test_run(0, "mv p.perf 'my run.perf'");
  ember_test_run(0, ON_DISPLAY "gio open a.folded >>log 2>&1");
  g_autofree char *first = wait_for_window("a[.]folded");
  ember_test_run(0, ON_DISPLAY "gio open 'my run.perf' >>log 2>&1");
  g_autofree char *second = wait_for_window("my run[.]perf");
  g_assert_cmpstr(second, ==, first);

  /* The first file was kept, in the tab behind. */
  press("ctrl+w");
  g_autofree char *again = wait_for_window("a[.]folded");
  g_assert_cmpstr(again, ==, first);
  press("ctrl+q");
  ember_test_expect("grep -E 'CRITICAL|Sanitizer|runtime error' log || true", "");
}

static void
test_translations_move_along(void)
{
  ember_test_write("xx.po", "msgid \"Commands:\"\nmsgstr \"Sdnammoc:\"\n");
  ember_test_run(0, "mkdir -p moved/bin moved/share/locale/xx/LC_MESSAGES build/app locales &&"
                    "localedef -i en_US -f ISO-8859-1 locales/xx_XX &&"
                    "msgfmt xx.po -o moved/share/locale/xx/LC_MESSAGES/emberscope.mo &&"
                    "cp \"$PREFIX/bin/emberscope\" moved/bin && ln -s moved/bin/emberscope link &&"
                    "cp -r moved/share/locale build/po && cp \"$EMBERSCOPE\" build/app");
#define IN_XX "env -u LANGUAGE LOCPATH=$PWD/locales LC_ALL=xx_XX "
  ember_test_assert_holds(ember_test_run(0, IN_XX "./link --help"), "Sdnammoc:");
  ember_test_assert_holds(ember_test_run(0, IN_XX "build/app/emberscope --help"), "Sdnammoc:");
  ember_test_assert_holds(ember_test_run(0, IN_XX "emberscope --help"), "Commands:");
}

static void
test_window_moves_along(void)
{
  ember_test_run(0, "cp -r \"$PREFIX\" moved && ln -s moved/bin/emberscope link &&"
                    "echo 'main;work 3' >a.folded");
  ember_test_run_saying(1, "./link a.folded", "no display");

  ember_test_run(0, "find moved -name emberscope-window.so -delete");
  ember_test_run_saying(1, "./link a.folded", "The window cannot be loaded");
  ember_test_run_saying(1, "./link a.folded", "/emberscope/emberscope-window.so");
  ember_test_expect("./link collapse a.folded", "main;work 3\n");
}

static void
test_commands_load_no_toolkit(void)
{
#define COUNT_GTK(arguments)                                                                       \
  "LD_DEBUG=files emberscope " arguments " 2>&1 | grep -c 'calling init.*libgtk' || true"
  ember_test_expect(COUNT_GTK("export " SAMPLE " -o a.png"), "0\n");
  ember_test_expect(COUNT_GTK(SAMPLE), "1\n");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  /* The space tries the quoting in the entries. */
  g_autofree char *prefix = g_dir_make_tmp("emberscope prefix-XXXXXX", NULL);
  g_assert_nonnull(prefix);
  g_autofree char *data_dirs = g_strconcat(prefix, "/share:/usr/share", NULL);
  g_setenv("PREFIX", prefix, TRUE);
  g_setenv("XDG_DATA_DIRS", data_dirs, TRUE);
  g_setenv("TEST_DISPLAY", g_getenv("DISPLAY"), TRUE);
  ember_test_run(0, "\"$G_TEST_SRCDIR/desktop/install-privately\" \"$PREFIX\" >&2");

  ember_test_add_shell("/installed/files", test_files);
  ember_test_add_shell("/installed/validators", test_validators);
  ember_test_add_shell("/installed/types/by-name", test_types_by_name);
  ember_test_add_shell("/installed/types/by-content", test_types_by_content);
  ember_test_add_shell("/installed/types/other-files", test_other_files_keep_their_types);
  ember_test_add_shell("/installed/open-with", test_open_with);
  ember_test_add_shell("/installed/thumbnail", test_thumbnail);
  ember_test_add_shell("/installed/translations", test_translations_move_along);
  ember_test_add_shell("/installed/window", test_window_moves_along);
  ember_test_add_shell("/installed/no-toolkit", test_commands_load_no_toolkit);
  ember_test_add_shell("/installed/gio-open", test_gio_open);
  int status = g_test_run();
  ember_test_run(0, "rm -r \"$PREFIX\"");
  return status;
}
