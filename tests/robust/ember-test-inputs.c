/* Finds the inputs in tests/data. */
#include "tests/robust/ember-test-inputs.h"

#include "parsers/ember-format.h"

typedef struct {
  EmberTestInputFunc test;
  const char *format;
  char *path;
} Case;

static void
run_case(gconstpointer data)
{
  const Case *self = data;
  g_autofree char *content = NULL;
  gsize length;
  g_assert_true(g_file_get_contents(self->path, &content, &length, NULL));
  self->test(&(EmberTestInput){self->format, {content, length}});
}

static void
free_case(gpointer data)
{
  g_free(((Case *)data)->path);
  g_free(data);
}

void
ember_test_add_for_inputs(const char *prefix, gboolean is_text_only, EmberTestInputFunc test)
{
  guint n_added = 0;
  for (const EmberFormat *const *each = ember_registry_list(); *each; each++) {
    const EmberFormat *format = *each;
    if (is_text_only && format->is_binary)
      continue;
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "data", format->id, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir)); n_added++) {
      g_autofree char *test_path = g_strjoin("/", prefix, format->id, name, NULL);
      Case added = {test, format->id, g_build_filename(folder, name, NULL)};
      g_test_add_data_func_full(test_path, g_memdup2(&added, sizeof added), run_case, free_case);
    }
  }
  g_assert_cmpuint(n_added, >, 0);
}
