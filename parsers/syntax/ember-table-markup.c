/* Tables from nested XML nodes and from HTML. */
#include "parsers/syntax/ember-markup.h"
#include "parsers/syntax/ember-table.h"

EmberTable *
ember_table_read_nodes(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberTable) table = ember_table_new(builder);
  g_autoptr(EmberMarkup) markup = ember_markup_new(input, "node");

  while (ember_markup_next(markup)) {
    if (ember_markup_opens(markup, "node")) {
      guint n_attributes;
      const EmberAttribute *attributes = ember_markup_get_attributes(markup, &n_attributes);
      ember_table_add_row(table, ember_markup_get_line(markup),
                          ember_markup_get_tree_depth(markup));
      for (guint i = 0; i < n_attributes; i++)
        ember_table_set_named_cell(table, attributes[i].name, attributes[i].value);
    } else if (ember_markup_opens(markup, "property") && ember_markup_get_tree_depth(markup) > 0) {
      ember_table_set_named_cell(table, ember_markup_get_attribute(markup, "name"),
                                 ember_markup_get_attribute(markup, "value"));
    }
  }
  ember_markup_warn_if_cut(markup, builder);
  return ember_input_check(input, error) ? g_steal_pointer(&table) : NULL;
}

EmberTable *
ember_table_read_html(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberTable) table = ember_table_new(builder);
  g_autoptr(EmberMarkup) markup = ember_markup_new(input, NULL);
  g_autoptr(GString) cell = g_string_new(NULL);
  guint column = 0;

  while (ember_markup_next(markup)) {
    EmberText text = ember_markup_opens(markup, "pre") ? ember_markup_read_content(markup)
                                                       : ember_markup_get_text(markup);
    g_string_append_len(cell, text.data, text.length);
    EmberText content = {cell->str, cell->len};

    if (ember_markup_opens(markup, "tr")) {
      column = 0;
    } else if (ember_markup_opens(markup, "td") || ember_markup_opens(markup, "th")) {
      g_string_truncate(cell, 0);
    } else if (ember_markup_closes(markup, "th") && ember_table_get_n_rows(table) == 0) {
      ember_table_add_column(table, content);
      g_string_truncate(cell, 0);
    } else if (ember_markup_closes(markup, "td") && ember_table_get_n_columns(table) > 0) {
      if (column == 0)
        ember_table_add_row(table, ember_markup_get_line(markup), 0);
      ember_table_set_cell(table, column++, ember_text_trim(content));
      g_string_truncate(cell, 0);
    }
  }
  ember_markup_warn_if_cut(markup, builder);
  return ember_input_check(input, error) ? g_steal_pointer(&table) : NULL;
}
