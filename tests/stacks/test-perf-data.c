/* The perf.data that only perf can read, with a shell script standing in for it. */
#include "tests/support/ember-test-archive.h"
#include "tests/support/ember-test-formats.h"
#include "tests/support/ember-test-home.h"

#include <glib/gstdio.h>

#define RECORDING "2ELIFREP and what only perf understands"
#define PRINT_SAMPLE "printf 'cook 1/2 5.000001: cs:\\n\\t10 stir (/a)\\n\\t20 main (/a)\\n\\n'\n"

static char *
write_file(const char *name, EmberText content)
{
  char *path = g_build_filename(g_get_user_cache_dir(), name, NULL);

  g_assert_cmpint(g_mkdir_with_parents(g_get_user_cache_dir(), 0700), ==, 0);
  g_assert_true(g_file_set_contents(path, content.data, (gssize)content.length, NULL));
  return path;
}

/* The script finds the recording's path in $input. */
static void
install_perf(const char *script)
{
  g_autofree char *text =
      g_strconcat("#!/bin/sh\nPATH=/usr/bin:/bin\nfor input; do :; done\n", script, NULL);
  g_autofree char *path = write_file("perf", ember_text(text));

  g_assert_cmpint(g_chmod(path, 0700), ==, 0);
  g_setenv("PATH", g_get_user_cache_dir(), TRUE);
}

static EmberProfile *
load_from_disk(EmberText content, const EmberLoadOptions *options)
{
  g_autofree char *path = write_file("-a $(b); c", content);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GError) error = NULL;
  EmberProfile *profile = ember_load_file(file, options, NULL, &error);

  g_assert_no_error(error);
  return profile;
}

static void
test_file(void)
{
  g_autoptr(EmberProfile) profile = NULL;

  install_perf("[ \"$1\" = script ] && [ -z \"$DEBUGINFOD_URLS\" ] || exit 1\n"
               "[ \"${input##*/}\" = '-a $(b); c' ] || exit 1\n" PRINT_SAMPLE);
  g_setenv("DEBUGINFOD_URLS", "set", TRUE);
  profile = load_from_disk(ember_text(RECORDING), NULL);
  g_assert_cmpstr(profile->format, ==, "perf.data");
  ember_test_assert_stacks(profile, NULL, "main;stir 1\n");
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_stream_is_copied(void)
{
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(GBytes) zip = ember_test_pack(
      "zip", NULL, NULL, (EmberTestEntry[]){{"perf.data", ember_text(RECORDING)}, {NULL}});

  install_perf("[ \"$(cat \"$input\")\" = '" RECORDING "' ] || exit 1\n"
               "readlink \"$input\" >&2\n" PRINT_SAMPLE);
  profile = ember_test_load("perf.data", ember_test_bytes_text(zip));
  ember_test_assert_warning(profile, 0, "perf said: /memfd:");
}

static void
test_hardware_trace(void)
{
  /* A pipe's header, and PERF_RECORD_AUXTRACE_INFO */
  static const char recording[] = "PERFILE2\x10\0\0\0\0\0\0\0\x46\0\0\0\0\0\x08\0";
  g_autoptr(EmberProfile) profile = NULL;

  install_perf(PRINT_SAMPLE);
  profile = load_from_disk((EmberText){recording, sizeof recording - 1}, NULL);
  ember_test_assert_stacks(profile, NULL, "main;stir 1\n");
  g_assert_nonnull(strstr(profile->notes->pdata[0], "a hardware trace, so it was read by running"));
}

static void
test_failures(void)
{
  EmberText recording = ember_text(RECORDING);
  g_autoptr(GError) error = NULL;

  g_setenv("PATH", g_get_user_cache_dir(), TRUE);
  ember_test_refuse(NULL, recording, EMBER_ERROR_UNSUPPORTED, "not installed");
  install_perf("echo 'incompatible\n  file format' >&2; exit 1");
  ember_test_refuse(NULL, recording, EMBER_ERROR_MALFORMED, "(incompatible file format). Run");
  install_perf("exit 3");
  ember_test_refuse(NULL, recording, EMBER_ERROR_MALFORMED, "exit status 3");
  install_perf("exit 0");
  ember_test_refuse(NULL, recording, EMBER_ERROR_EMPTY, "no samples");

  install_perf(PRINT_SAMPLE);
  g_assert_null(
      ember_test_try_load(recording, &(EmberLoadOptions){.no_subprocesses = TRUE}, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED);
}

static void
test_dying(void)
{
  g_autoptr(EmberProfile) profile = NULL;

  install_perf(PRINT_SAMPLE "printf 'cook 1/2 5.000002: cs:\\n\\t10 stir (/a)\\n'\nkill -9 $$");
  profile = load_from_disk(ember_text(RECORDING), NULL);
  ember_test_assert_stacks(profile, NULL, "main;stir 1\n");
  ember_test_assert_warning(profile, 0, "samples are missing");
}

static gpointer
cancel_once_started(gpointer cancellable)
{
  g_autofree char *mark = g_build_filename(g_get_user_cache_dir(), "perf.started", NULL);

  while (!g_file_test(mark, G_FILE_TEST_EXISTS))
    g_usleep(1000);
  g_cancellable_cancel(cancellable);
  return NULL;
}

static void
test_cancel(void)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(RECORDING, -1, NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  GThread *thread;

  install_perf(PRINT_SAMPLE ": > \"$0.started\"\nexec sleep 600");
  thread = g_thread_new("cancel", cancel_once_started, cancellable);
  g_assert_null(ember_load_stream(stream, "input", NULL, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join(thread);
}

static void
test_settings(void)
{
  g_autofree char *settings = write_file(
      "settings", ember_text("[call-graph]\n\torder = caller\n[buildid]\n\tdir = /my ids\n"));
  g_autoptr(EmberProfile) profile = NULL;

  install_perf("[ ! -s \"$PERF_CONFIG\" ] && [ \"$1 $2\" = '--buildid-dir /my ids' ] || exit 1\n"
               "case $* in *'--max-stack 8192'*) ;; *) exit 1; esac\n" PRINT_SAMPLE);
  g_setenv("PERF_CONFIG", settings, TRUE);
  profile = load_from_disk(ember_text(RECORDING), NULL);
  g_unsetenv("PERF_CONFIG");
  ember_test_assert_stacks(profile, NULL, "main;stir 1\n");
}

static void
test_folder(void)
{
  g_autofree char *header = write_file("data", ember_text(RECORDING));
  g_autofree char *thread = write_file("data.0", ember_text("samples"));
  g_autofree char *folder = g_path_get_dirname(thread);
  const char *const paths[] = {folder, header};

  install_perf("[ -f \"$input/data.0\" ] || exit 1\n" PRINT_SAMPLE);
  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autoptr(GFile) file = g_file_new_for_path(paths[i]);
    g_autoptr(GError) error = NULL;
    g_autoptr(EmberProfile) profile = ember_load_file(file, NULL, NULL, &error);

    g_assert_no_error(error);
    ember_test_assert_stacks(profile, NULL, "main;stir 1\n");
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_home("/perf-data/file", test_file);
  ember_test_add_with_home("/perf-data/stream-is-copied", test_stream_is_copied);
  ember_test_add_with_home("/perf-data/hardware-trace", test_hardware_trace);
  ember_test_add_with_home("/perf-data/failures", test_failures);
  ember_test_add_with_home("/perf-data/dying", test_dying);
  ember_test_add_with_home("/perf-data/cancel", test_cancel);
  ember_test_add_with_home("/perf-data/settings", test_settings);
  ember_test_add_with_home("/perf-data/folder", test_folder);
  return g_test_run();
}
