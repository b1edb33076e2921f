/* Reads a chunk's metadata: the ids, names and fields of its types. */
#include "parsers/formats/jfr/ember-jfr-private.h"

/* The attributes of an element that matter. None is NULL. */
typedef struct {
  const char *tag;
  const char *name;
  const char *id;
  const char *class;
  const char *value;
  gboolean is_pooled;
  gboolean is_array;
} Element;

static EmberJfrRole
find_role(const char *name)
{
  static const char *const names[JFR_N_ROLES] = {
      [JFR_ADDRESS] = "address",
      [JFR_ALLOCATION_SIZE] = "allocationSize",
      [JFR_CLASS] = "objectClass",
      [JFR_DESCRIPTOR] = "descriptor",
      [JFR_DURATION] = "duration",
      [JFR_EVENT_THREAD] = "eventThread",
      [JFR_FRAMES] = "frames",
      [JFR_HOST] = "host",
      [JFR_JAVA_NAME] = "javaName",
      [JFR_JAVA_THREAD_ID] = "javaThreadId",
      [JFR_LINE_NUMBER] = "lineNumber",
      [JFR_LOST_SAMPLES] = "lostSamples",
      [JFR_METHOD] = "method",
      [JFR_MODULE] = "module",
      [JFR_NAME] = "name",
      [JFR_OS_NAME] = "osName",
      [JFR_OS_THREAD_ID] = "osThreadId",
      [JFR_PACKAGE] = "package",
      [JFR_PATH] = "path",
      [JFR_PREVIOUS_OWNER] = "previousOwner",
      [JFR_SAMPLED_THREAD] = "sampledThread",
      [JFR_SAMPLES] = "samples",
      [JFR_SAMPLING_PERIOD] = "samplingPeriod",
      [JFR_SIZE] = "size",
      [JFR_STACK_TRACE] = "stackTrace",
      [JFR_START_TIME] = "startTime",
      [JFR_STATE] = "state",
      [JFR_TIME_SPAN] = "timeSpan",
      [JFR_TLAB_SIZE] = "tlabSize",
      [JFR_TRUNCATED] = "truncated",
      [JFR_TYPE] = "type",
      [JFR_VALUE] = "value",
      [JFR_WEIGHT] = "weight",
  };
  static const char *const classes[] = {"monitorClass", "parkedClass", "thrownClass", NULL};

  for (guint role = JFR_UNUSED + 1; role < JFR_N_ROLES; role++)
    if (g_str_equal(name, names[role]))
      return role;
  return g_strv_contains(classes, name) ? JFR_CLASS : JFR_UNUSED;
}

static EmberJfrEncoding
find_encoding(const char *name)
{
  static const struct {
    const char *name;
    EmberJfrEncoding encoding;
  } primitives[] = {
      {"boolean", JFR_ENCODING_BYTE},
      {"byte", JFR_ENCODING_BYTE},
      {"char", JFR_ENCODING_VARINT},
      {"short", JFR_ENCODING_VARINT},
      {"int", JFR_ENCODING_VARINT},
      {"long", JFR_ENCODING_VARINT},
      {"float", JFR_ENCODING_FLOAT},
      {"double", JFR_ENCODING_DOUBLE},
      {"java.lang.String", JFR_ENCODING_STRING},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(primitives); i++)
    if (g_str_equal(name, primitives[i].name))
      return primitives[i].encoding;
  return JFR_ENCODING_FIELDS;
}

static void
free_type(gpointer data)
{
  EmberJfrType *type = data;
  g_array_unref(type->fields);
  ember_id_table_clear(&type->pool);
  g_free(type);
}

static guint64
parse_id(const char *text)
{
  gint64 id = -1;
  ember_text_to_int64((EmberText){text, strnlen(text, 20)}, &id);
  return id;
}

static void
add_type(EmberJfrChunk *chunk, const Element *element)
{
  if (!ember_id_table_add(&chunk->type_ids, chunk->builder, parse_id(element->id), ember_text("")))
    return;
  g_array_index(chunk->type_ids.entries, EmberIdEntry, chunk->types->len).result =
      chunk->types->len;

  EmberJfrType *type = g_new0(EmberJfrType, 1);
  /* JDK 9 and 10 have the same events under a longer name. */
  type->name = element->name +
               (g_str_has_prefix(element->name, "com.oracle.jdk.") ? strlen("com.oracle.") : 0);
  type->encoding = find_encoding(element->name);
  type->fields = g_array_new(FALSE, FALSE, sizeof(EmberJfrField));
  type->event_kind = EMBER_NONE;
  g_ptr_array_add(chunk->types, type);
}

static void
add_field(EmberJfrType *type, const Element *element)
{
  EmberJfrField field = {.name = element->name,
                         .type_id = parse_id(element->class),
                         .role = find_role(element->name),
                         .is_array = element->is_array,
                         .is_pooled = element->is_pooled};
  g_array_append_val(type->fields, field);
}

/* Its type may come later, so whether this is a Timespan is checked at the end. */
static void
annotate(EmberJfrType *type, const Element *element)
{
  static const struct {
    const char *name;
    int timespan;
  } units[] = {
      {"TICKS", JFR_TICKS},      {"NANOSECONDS", 1},      {"MICROSECONDS", 1000},
      {"MILLISECONDS", 1000000}, {"SECONDS", 1000000000},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(units) && type->fields->len > 0; i++) {
    EmberJfrField *field = &g_array_index(type->fields, EmberJfrField, type->fields->len - 1);

    if (g_str_equal(element->value, units[i].name)) {
      field->timespan = units[i].timespan;
      field->timespan_id = parse_id(element->class);
    }
  }
}

static const char *
read_string_index(EmberJfrChunk *chunk, EmberCursor *cursor)
{
  guint64 index = ember_cursor_varint9(cursor);

  if (index < chunk->strings->len)
    return g_ptr_array_index(chunk->strings, index);
  ember_cursor_fail(cursor);
  return "";
}

static Element
read_element(EmberJfrChunk *chunk, EmberCursor *cursor)
{
  Element element = {read_string_index(chunk, cursor), "", "", "", ""};

  for (guint64 n = ember_cursor_varint9(cursor); n > 0 && !cursor->failed; n--) {
    const char *key = read_string_index(chunk, cursor);
    const char *value = read_string_index(chunk, cursor);

    if (g_str_equal(key, "name"))
      element.name = value;
    else if (g_str_equal(key, "id"))
      element.id = value;
    else if (g_str_equal(key, "class"))
      element.class = value;
    else if (g_str_equal(key, "value"))
      element.value = value;
    else if (g_str_equal(key, "constantPool"))
      element.is_pooled = g_str_equal(value, "true");
    else if (g_str_equal(key, "dimension"))
      element.is_array = !g_str_equal(value, "0");
  }
  return element;
}

static gboolean
afford(EmberJfrChunk *chunk, EmberCursor *cursor, gsize bytes)
{
  if (!ember_profile_builder_charge(chunk->builder, bytes))
    ember_cursor_fail(cursor);
  return !cursor->failed;
}

static void
read_strings(EmberJfrChunk *chunk, EmberCursor *cursor)
{
  for (guint64 n = ember_cursor_varint9(cursor); n > 0 && afford(chunk, cursor, 48); n--) {
    GString *text = g_string_new(NULL);
    guint64 id;

    ember_jfr_read_string(cursor, text, &id);
    g_ptr_array_add(chunk->strings, g_string_free(text, FALSE));
  }
}

/* The tree comes in preorder and classes do not nest, so a field belongs to the latest class. */
static void
read_tree(EmberJfrChunk *chunk, EmberCursor *cursor)
{
  guint64 n_annotations = 0; /* that the latest field has yet to give */

  for (guint64 pending = 1; pending > 0 && afford(chunk, cursor, 32); pending--) {
    Element element = read_element(chunk, cursor);
    guint64 n_children = ember_cursor_varint9(cursor);
    EmberJfrType *type = chunk->types->len ? chunk->types->pdata[chunk->types->len - 1] : NULL;

    if (g_str_equal(element.tag, "class")) {
      add_type(chunk, &element);
    } else if (type && g_str_equal(element.tag, "field")) {
      add_field(type, &element);
      n_annotations = n_children;
    } else if (type && n_annotations > 0) {
      annotate(type, &element);
      n_annotations--;
    }
    if (!g_uint64_checked_add(&pending, pending, n_children))
      ember_cursor_fail(cursor);
  }
}

static void
link_types(EmberJfrChunk *chunk)
{
  for (guint i = 0; i < chunk->types->len; i++) {
    EmberJfrType *type = g_ptr_array_index(chunk->types, i);

    type->is_all_varints = TRUE;
    for (guint j = 0; j < type->fields->len; j++) {
      EmberJfrField *field = &g_array_index(type->fields, EmberJfrField, j);
      const EmberJfrType *annotation =
          field->timespan ? ember_jfr_find_type(chunk, field->timespan_id) : NULL;

      field->type = ember_jfr_find_type(chunk, field->type_id);
      field->is_varint =
          !field->is_array &&
          (field->is_pooled || (field->type && field->type->encoding == JFR_ENCODING_VARINT));
      type->is_all_varints &= field->is_varint;
      if (!annotation || !g_str_equal(annotation->name, "jdk.jfr.Timespan"))
        field->timespan = 0;
    }
  }
}

static void
forget_constants(EmberJfrChunk *chunk)
{
  for (guint i = 0; chunk->types && i < chunk->types->len; i++) {
    EmberJfrType *type = g_ptr_array_index(chunk->types, i);

    ember_id_table_clear(&type->pool);
    type->has_events = FALSE;
    type->event_kind = EMBER_NONE;
    type->marker_kind = 0;
  }
  g_clear_pointer(&chunk->known_frames, g_free);
  g_clear_pointer(&chunk->last_trace.callers, g_array_unref);
  chunk->last_trace.field = NULL;
  chunk->frame_type = NULL;
}

gboolean
ember_jfr_read_metadata(EmberJfrChunk *chunk, EmberCursor body)
{
  /* Its time, duration and serial number. */
  for (guint i = 0; i < 3; i++)
    ember_cursor_varint9(&body);

  /* Chunks mostly repeat it, and it is most of a small one. */
  g_autoptr(GBytes) metadata = g_bytes_new(body.rest.data, body.rest.length);
  if (chunk->metadata && g_bytes_equal(chunk->metadata, metadata)) {
    forget_constants(chunk);
    return TRUE;
  }

  ember_jfr_chunk_clear(chunk);
  chunk->strings = g_ptr_array_new_with_free_func(g_free);
  chunk->types = g_ptr_array_new_with_free_func(free_type);
  read_strings(chunk, &body);
  read_tree(chunk, &body);
  link_types(chunk);
  if (!body.failed)
    chunk->metadata = g_steal_pointer(&metadata);
  return !body.failed;
}

void
ember_jfr_chunk_clear(EmberJfrChunk *chunk)
{
  forget_constants(chunk);
  g_clear_pointer(&chunk->metadata, g_bytes_unref);
  g_clear_pointer(&chunk->strings, g_ptr_array_unref);
  g_clear_pointer(&chunk->types, g_ptr_array_unref);
  ember_id_table_clear(&chunk->type_ids);
}

EmberJfrType *
ember_jfr_find_type(EmberJfrChunk *chunk, guint64 id)
{
  const EmberIdEntry *entry = ember_id_table_find(&chunk->type_ids, id);
  return entry ? g_ptr_array_index(chunk->types, entry->result) : NULL;
}
