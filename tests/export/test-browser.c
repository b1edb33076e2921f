/* The script in an exported SVG, run by a headless Chromium. */
#include "app/export/ember-export.h"
#include "tests/support/ember-test-home.h"
#include "tests/support/ember-test-profiles.h"

#include <unistd.h>

static const char expected[] = "at first: 300,false,Matched: 60.00%\n"
                               "hover: Function: parse (30 samples, 30.00%)\n"
                               "zoomed: 1000,1000,667,0,true\n"
                               "labels: all,main,parse,lex,&lt;b&gt;x&lt;/b&gt;\n"
                               "reset: 300,600,false\n"
                               "escape: 300\n"
                               "cleared: ,Search\n"
                               "nested: Matched: 30.00%\n"
                               "apart: Matched: 80.00%,true,Reset Search\n"
                               "case: Matched: 0.00%\n"
                               "any case: Matched: 60.00%\n"
                               "invalid: Matched: 60.00%,true\n"
                               "elements from names: 0\n";

static void
write_pages(GFile *folder)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(
      "main;parse;lex 17\nmain;parse;lex;<b>x</b> 3\nmain;parse 10\nmain;draw 60\nmain;idle 10\n");
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  g_autoptr(EmberExportOptions) options = ember_export_options_new();
  g_autoptr(GFile) graph = g_file_get_child(folder, "graph.svg");
  options->width = 1020;
  options->state.search = g_strdup("draw");
  g_assert_true(ember_export_to_file(tree, options, graph, NULL, NULL, NULL));

  g_autoptr(GFile) source =
      g_file_new_for_path(g_test_get_filename(G_TEST_DIST, "export", "use-graph.html", NULL));
  g_autoptr(GFile) page = g_file_get_child(folder, "index.html");
  g_assert_true(g_file_copy(source, page, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
}

/* Returns what the page saw. */
static char *
browse(const char *browser, GFile *folder)
{
  g_autofree char *data = g_strconcat("--user-data-dir=", g_file_peek_path(folder), "/data", NULL);
  g_autofree char *base = g_file_get_uri(folder);
  g_autofree char *page = g_strconcat(base, "/index.html", NULL);
  const char *argv[] = {browser, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                        "--disable-background-networking", "--disable-component-update",
                        "--disable-sync", "--allow-file-access-from-files", data, "--dump-dom",
                        page,
                        /* Chromium does not start as root with its sandbox. */
                        geteuid() == 0 ? "--no-sandbox" : NULL, NULL};
  /* The browser's own GLib warnings are not ours to fail on. */
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "G_DEBUG");
  g_autofree char *errors = NULL;
  g_autofree char *document = NULL;
  g_assert_true(g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_DEFAULT, NULL, NULL,
                             &document, &errors, NULL, NULL));
  g_auto(GStrv) parts = g_regex_split_simple("</?pre[^>]*>", document, 0, 0);
  if (g_strv_length(parts) < 3)
    g_error("Chromium gave no page:\n%s", errors);
  return g_strdup(parts[1]);
}

static void
test_script(void)
{
  g_autofree char *browser = g_find_program_in_path("chromium");
  if (!browser)
    browser = g_find_program_in_path("chromium-browser");
  if (!browser) {
    g_test_skip("Chromium is not installed");
    return;
  }
  g_autoptr(GFile) folder = g_file_new_for_path(g_get_user_cache_dir());
  write_pages(folder);

  g_autofree char *seen = browse(browser, folder);
  g_assert_cmpstr(seen, ==, expected);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_with_home("/browser/script", test_script);
  return g_test_run();
}
