/* Reading and writing lines of "name->rgb(1,2,3)". */
#include "app/export/ember-palette-map.h"

#include "app/export/ember-sink.h"
#include "model/base/ember-error.h"
#include "widgets/render/ember-colors.h"

#include <glib/gi18n.h>

static void
set_color(GHashTable *colors, const char *name, EmberColor color)
{
  g_hash_table_replace(colors, g_strdup(name), g_memdup2(&color, sizeof color));
}

static gboolean
read_line(GHashTable *colors, char *line)
{
  char *arrow = g_strrstr(line, "->rgb(");
  if (!arrow || !g_str_has_suffix(line, ")"))
    return FALSE;
  line[strlen(line) - 1] = '\0';
  *arrow = '\0';

  g_auto(GStrv) channels = g_strsplit(arrow + strlen("->rgb("), ",", -1);
  guint64 values[3];
  if (g_strv_length(channels) != G_N_ELEMENTS(values))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
    if (!g_ascii_string_to_unsigned(g_strstrip(channels[i]), 10, 0, G_MAXUINT8, &values[i], NULL))
      return FALSE;
  set_color(colors, line, (EmberColor){values[0], values[1], values[2]});
  return TRUE;
}

GHashTable *
ember_palette_map_read(const char *path, GError **error)
{
  g_autoptr(GHashTable) colors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autofree char *text = NULL;
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&colors);
  if (!g_file_get_contents(path, &text, NULL, error))
    return NULL;

  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (guint i = 0; lines[i]; i++) {
    if (*g_strchomp(lines[i]) && !read_line(colors, lines[i])) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                  /* Translators: a file's name and a line's number. */
                  _("%s: line %u is not of the form name->rgb(1,2,3)"), path, i + 1);
      return NULL;
    }
  }
  return g_steal_pointer(&colors);
}

void
ember_palette_map_extend(GHashTable *colors, const EmberStyle *style, const EmberCallTree *tree)
{
  const EmberShape *shape = tree->shape;
  for (EmberNodeId node = 1; node < shape->n_nodes; node++) {
    EmberFunctionId function = shape->function[node];
    const char *name = tree->profile->functions[function].name;
    if (ember_call_tree_has_node(tree, node) && !g_hash_table_contains(colors, name))
      set_color(colors, name, ember_color_of_function(style, tree, function, shape->kind[node]));
  }
}

gboolean
ember_palette_map_write(GHashTable *colors, const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(EmberSink) sink = ember_sink_new_for_file(file, NULL, error);
  if (!sink)
    return FALSE;
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(colors), (GCompareFunc)g_strcmp0);
  for (const GList *name = names; name; name = name->next) {
    const EmberColor *color = g_hash_table_lookup(colors, name->data);
    ember_sink_printf(sink, "%s->rgb(%u,%u,%u)\n", (const char *)name->data, color->red,
                      color->green, color->blue);
  }
  return ember_sink_finish(sink, error);
}
