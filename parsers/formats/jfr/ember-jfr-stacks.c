/* Turns a chunk's constants into functions, stacks and threads, each when it is first used. */
#include "parsers/adapters/ember-java.h"
#include "parsers/formats/jfr/ember-jfr-private.h"

#include <glib/gi18n.h>

/* Methods */

/* Appends one type of a descriptor as Java source has it. Gives what follows, or NULL at the end.
 */
static const char *
append_parameter(GString *name, const char *at)
{
  gsize dimensions = strspn(at, "[");
  const char *end = at += dimensions;
  const char *separator = name->str[name->len - 1] == '(' ? "" : ", ";

  if (*at == 'L' && (end = strchr(at, ';'))) {
    const char *slash = memrchr(at, '/', end - at);
    at = (slash ? slash : at) + 1;
    g_string_append_len(g_string_append(name, separator), at, end - at);
  } else if (ember_java_get_primitive(*at)) {
    g_string_append(g_string_append(name, separator), ember_java_get_primitive(*at));
  } else {
    return NULL;
  }
  while (dimensions-- > 0)
    g_string_append(name, "[]");
  return end + 1;
}

/* "java.util.Arrays.sort(int[], int)": overloads differ only in their parameters. */
static char *
dup_readable_name(const char *class, const char *method, const char *descriptor)
{
  GString *name = g_string_new(NULL);
  const char *at = *descriptor == '(' ? descriptor + 1 : NULL;

  g_string_printf(name, "%s.%s(", class, method);
  while (at)
    at = append_parameter(name, at);
  return g_string_free(g_string_append_c(name, ')'), FALSE);
}

static char *
dup_module(EmberJfrChunk *chunk, const EmberJfrRecord *class)
{
  EmberJfrRecord record;

  ember_jfr_follow(chunk, class->values[JFR_PACKAGE], &record);
  ember_jfr_follow(chunk, record.values[JFR_MODULE], &record);
  return ember_jfr_dup_text(chunk, record.values[JFR_NAME]);
}

static EmberFunctionId
add_method(EmberJfrChunk *chunk, EmberJfrValue value)
{
  EmberJfrRecord method, class;

  ember_jfr_follow(chunk, value, &method);
  ember_jfr_follow(chunk, method.values[JFR_TYPE], &class);
  g_autofree char *name = ember_jfr_dup_text(chunk, method.values[JFR_NAME]);
  g_autofree char *descriptor = ember_jfr_dup_text(chunk, method.values[JFR_DESCRIPTOR]);
  g_autofree char *class_name = ember_jfr_dup_text(chunk, class.values[JFR_NAME]);

  /* async-profiler gives native code a mock descriptor, and its library as the class. */
  if (!*name || !*class_name || g_str_has_suffix(descriptor, ")L;"))
    return ember_profile_builder_function(
        chunk->builder, &(EmberFunctionInfo){.symbol = ember_text(*name ? name : "[unknown]"),
                                             .module = ember_text(class_name)});

  g_strdelimit(class_name, "/", '.');
  g_autofree char *symbol = g_strconcat(class_name, ".", name, descriptor, NULL);
  g_autofree char *readable = dup_readable_name(class_name, name, descriptor);
  g_autofree char *module = dup_module(chunk, &class);
  return ember_profile_builder_function(chunk->builder,
                                        &(EmberFunctionInfo){.symbol = ember_text(symbol),
                                                             .name = ember_text(readable),
                                                             .module = ember_text(module),
                                                             .kind = EMBER_KIND_JAVA});
}

static EmberKind
read_kind(EmberJfrChunk *chunk, EmberJfrValue value)
{
  static const char *const descriptions[EMBER_N_KINDS] = {
      [EMBER_KIND_INTERPRETED] = "Interpreted", [EMBER_KIND_JIT] = "JIT compiled",
      [EMBER_KIND_C1] = "C1 compiled",          [EMBER_KIND_INLINED] = "Inlined",
      [EMBER_KIND_NATIVE] = "Native",           [EMBER_KIND_CPP] = "C++",
      [EMBER_KIND_KERNEL] = "Kernel",
  };
  g_autofree char *description = ember_jfr_dup_text(chunk, value);

  for (guint kind = 0; kind < EMBER_N_KINDS; kind++)
    if (g_strcmp0(description, descriptions[kind]) == 0)
      return kind;
  return EMBER_KIND_UNKNOWN;
}

/* Stacks */

static EmberFrameId
add_frame(EmberJfrChunk *chunk, const EmberJfrRecord *frame)
{
  const EmberProfile *profile = ember_profile_builder_peek(chunk->builder);
  gint32 line = (gint32)frame->values[JFR_LINE_NUMBER].number;
  EmberFunctionId function =
      ember_jfr_resolve(chunk, &frame->values[JFR_METHOD], add_method, profile->n_functions);
  EmberKind kind = ember_jfr_resolve(chunk, &frame->values[JFR_TYPE], read_kind, EMBER_N_KINDS);

  return ember_profile_builder_frame(chunk->builder, function, MAX(line, 0), kind);
}

EmberStackId
ember_jfr_placeholder(EmberProfileBuilder *builder, const char *name)
{
  EmberFunctionId function = ember_profile_builder_function(
      builder, &(EmberFunctionInfo){.symbol = ember_text(name), .kind = EMBER_KIND_GROUP});
  return ember_profile_builder_stack(
      builder, EMBER_ROOT, ember_profile_builder_frame(builder, function, 0, EMBER_KIND_UNKNOWN));
}

/* EMBER_ROOT if it has no frames. */
static EmberStackId
add_stack(EmberJfrChunk *chunk, EmberJfrValue value)
{
  EmberJfrRecord trace, frame;

  ember_jfr_follow(chunk, value, &trace);
  const EmberJfrField *field = trace.values[JFR_FRAMES].field;
  if (!field || !field->is_array || field->is_pooled || !field->type)
    return EMBER_ROOT;

  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  EmberCursor cursor = ember_cursor(trace.values[JFR_FRAMES].bytes);
  for (guint64 n = ember_cursor_varint9(&cursor);
       n > 0 && ember_jfr_read_record(field->type, &cursor, &frame); n--) {
    EmberFrameId id = add_frame(chunk, &frame);
    g_array_append_val(frames, id);
  }

  EmberStackId stack = EMBER_ROOT;
  if (trace.values[JFR_TRUNCATED].number) {
    stack = ember_jfr_placeholder(chunk->builder, "[truncated]");
    ember_profile_builder_note(chunk->builder,
                               _("Stacks under “[truncated]” lost their outer frames, so callers’ "
                                 "totals are too low. Record with "
                                 "-XX:FlightRecorderOptions:stackdepth=2048 to keep them."));
  }
  for (guint i = frames->len; i-- > 0;)
    stack =
        ember_profile_builder_stack(chunk->builder, stack, g_array_index(frames, EmberFrameId, i));
  return stack;
}

EmberStackId
ember_jfr_find_stack(EmberJfrChunk *chunk, const EmberJfrValue *value)
{
  EmberStackId stack = ember_jfr_resolve(chunk, value, add_stack,
                                         ember_profile_builder_peek(chunk->builder)->n_stacks);
  return stack == EMBER_ROOT ? EMBER_NONE : stack;
}

EmberStackId
ember_jfr_add_call(EmberJfrChunk *chunk, EmberStackId stack, const EmberJfrValue *method)
{
  EmberProfileBuilder *builder = chunk->builder;

  if (method->number == 0 || !ember_jfr_find_constant(method))
    return stack;
  EmberFunctionId function = ember_jfr_resolve(chunk, method, add_method,
                                               ember_profile_builder_peek(builder)->n_functions);
  return ember_profile_builder_stack(
      builder, stack, ember_profile_builder_frame(builder, function, 0, EMBER_KIND_UNKNOWN));
}

/* Threads */

/* Virtual threads have no id in the system, and one id can serve several threads in turn. */
static gboolean
owns_system_id(GHashTable *owners, guint64 system_id, guint64 java_id)
{
  gpointer key = GSIZE_TO_POINTER(system_id);
  gpointer owner = g_hash_table_lookup(owners, key);

  if (system_id == 0)
    return FALSE;
  if (!owner)
    g_hash_table_insert(owners, key, GSIZE_TO_POINTER(java_id));
  return !owner || java_id == 0 || owner == GSIZE_TO_POINTER(java_id);
}

static EmberThreadId
add_thread(EmberJfrChunk *chunk, EmberJfrValue value, GHashTable *owners)
{
  EmberJfrRecord thread;

  ember_jfr_follow(chunk, value, &thread);
  g_autofree char *java_name = ember_jfr_dup_text(chunk, thread.values[JFR_JAVA_NAME]);
  g_autofree char *system_name = ember_jfr_dup_text(chunk, thread.values[JFR_OS_NAME]);
  const char *name = *java_name ? java_name : system_name;
  guint64 system_id = thread.values[JFR_OS_THREAD_ID].number;
  guint64 java_id = thread.values[JFR_JAVA_THREAD_ID].number;

  if (owns_system_id(owners, system_id, java_id))
    return ember_profile_builder_thread(chunk->builder, ember_text(name), EMBER_UNKNOWN, system_id);

  g_autofree char *numbered = g_strdup_printf("%s #%" G_GUINT64_FORMAT, name, java_id);
  return ember_profile_builder_thread(chunk->builder, ember_text_trim(ember_text(numbered)),
                                      EMBER_UNKNOWN, EMBER_UNKNOWN);
}

EmberThreadId
ember_jfr_find_thread(EmberJfrChunk *chunk, const EmberJfrValue *value, GHashTable *owners)
{
  EmberIdEntry *entry = ember_jfr_find_constant(value);

  if (!entry)
    return ember_profile_builder_thread(chunk->builder, ember_text("[unknown]"), EMBER_UNKNOWN,
                                        EMBER_UNKNOWN);
  if (entry->result >= ember_profile_builder_peek(chunk->builder)->n_threads)
    entry->result = add_thread(chunk, *value, owners);
  return entry->result;
}
