/* The Java profilers whose exported call trees make up the format `call-tree`. */
#pragma once

#include "parsers/adapters/ember-table-tree.h"
#include "parsers/ember-format.h"

/* One way in which a profiler exports its tree. A list of them ends with a NULL `sniff`. */
typedef struct {
  gboolean (*sniff)(EmberText head);
  /* Either rows that `table` explains, or a parser of its own. */
  EmberTable *(*read)(EmberInput *input, EmberProfileBuilder *builder, GError **error);
  const EmberTableDialect *table;
  gboolean (*parse)(EmberInput *input, EmberProfileBuilder *builder, GError **error);
} EmberTreeDialect;

extern const EmberTreeDialect ember_async_profiler_dialects[];
extern const EmberTreeDialect ember_jprofiler_dialects[];
extern const EmberTreeDialect ember_visualvm_dialects[];
extern const EmberTreeDialect ember_yourkit_dialects[];

/* Whether `name` is a Java method, `package.Class.method(…)`, and so no thread. */
gboolean ember_names_java_method(EmberText name);
