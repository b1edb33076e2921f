/* Call trees exported from Java profilers. Each profiler has a file in this folder. */
#include "parsers/formats/java-trees/ember-tree-dialect.h"

#include <glib/gi18n.h>

#define DIALECT_HEAD (1024 * 1024)

static const EmberTreeDialect *const PROFILERS[] = {
    ember_async_profiler_dialects,
    ember_jprofiler_dialects,
    ember_visualvm_dialects,
    ember_yourkit_dialects,
};

gboolean
ember_names_java_method(EmberText name)
{
  const char *arguments = ember_text_find(name, "(");
  if (!arguments || !ember_text_has_suffix(name, ")"))
    return FALSE;
  EmberText method = ember_text_trim(ember_text_between(name.data, arguments));
  return ember_text_find(method, ".") && !ember_text_find(method, " ");
}

static const EmberTreeDialect *
find_dialect(EmberText head)
{
  for (guint i = 0; i < G_N_ELEMENTS(PROFILERS); i++) {
    for (const EmberTreeDialect *dialect = PROFILERS[i]; dialect->sniff; dialect++) {
      if (dialect->sniff(head))
        return dialect;
    }
  }
  return NULL;
}

static EmberConfidence
sniff(EmberText head)
{
  return find_dialect(head) ? EMBER_CONFIDENCE_CERTAIN : EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  const EmberTreeDialect *dialect = find_dialect(ember_input_peek(input, DIALECT_HEAD));
  if (!dialect) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("This is not a call tree as YourKit, VisualVM, JProfiler or "
                          "async-profiler export it."));
    return FALSE;
  }
  if (dialect->parse)
    return dialect->parse(input, builder, error);

  g_autoptr(EmberTable) table = dialect->read(input, builder, error);
  return table && ember_table_build_tree(table, dialect->table, NULL, builder, error);
}

const EmberFormat ember_format_java_tree = {
    .id = "call-tree",
    .name = N_("Call tree from a Java profiler"),
    .sniff = sniff,
    .parse = parse,
};
