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
  gint32 line = (gint32)frame->values[JFR_LINE_NUMBER].number;
  EmberFunctionId function =
      ember_jfr_resolve(chunk, &frame->values[JFR_METHOD], add_method, chunk->profile->n_functions);
  EmberKind kind = ember_jfr_resolve(chunk, &frame->values[JFR_TYPE], read_kind, EMBER_N_KINDS);

  return ember_profile_builder_frame(chunk->builder, function, MAX(line, 0), kind);
}

/* A frame as it is written. A chunk has some thousands, and each comes hundreds of times. */
typedef struct _EmberJfrKnownFrame {
  guint64 head;
  guint32 tail;
  EmberFrameId frame; /* EMBER_ROOT in a free slot */
} KnownFrame;

static KnownFrame
read_frame_bytes(const EmberCursor *cursor, guint size)
{
  guint64 head = ember_jfr_peek_word(cursor);
  guint64 tail = ember_jfr_peek_word(&(EmberCursor){{cursor->rest.data + 8}});

  return (KnownFrame){head & G_MAXUINT64 >> (64 - 8 * MIN(size, 8)),
                      tail & ((G_GUINT64_CONSTANT(1) << 8 * (MAX(size, 8) - 8)) - 1)};
}

static inline KnownFrame *
find_slot(EmberJfrChunk *chunk, KnownFrame bytes)
{
  const guint64 golden = G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);

  return &chunk->known_frames[(bytes.head + bytes.tail * golden) * golden >>
                              (64 - chunk->cache_bits)];
}

/* The size of the next frame, or 0 if it cannot be remembered. */
static guint
measure_frame(const EmberJfrChunk *chunk, const EmberJfrType *type, const EmberCursor *cursor)
{
  guint size = type == chunk->frame_type ? ember_jfr_measure_varints(cursor, type->fields->len) : 0;

  return size <= G_STRUCT_OFFSET(KnownFrame, frame) ? size : 0;
}

/* Lets the waits for the slots of the frames before the last `n_known` bytes overlap. */
static void
prefetch_frames(EmberJfrChunk *chunk, const EmberJfrType *type, EmberCursor cursor, gsize n_known)
{
  guint size;

  while (cursor.rest.length > n_known && (size = measure_frame(chunk, type, &cursor)) > 0) {
    __builtin_prefetch(find_slot(chunk, read_frame_bytes(&cursor, size)));
    ember_cursor_take(&cursor, size);
  }
}

/* What add_frame() reads of `record` must be zero, or of this type already. */
static EmberFrameId
read_frame(EmberJfrChunk *chunk, const EmberJfrType *type, EmberCursor *cursor,
           EmberJfrRecord *record)
{
  guint size = measure_frame(chunk, type, cursor);

  if (size == 0) {
    ember_jfr_reread_record(type, cursor, record);
    return add_frame(chunk, record);
  }
  KnownFrame bytes = read_frame_bytes(cursor, size);
  KnownFrame *known = find_slot(chunk, bytes);
  if (known->frame && known->head == bytes.head && known->tail == bytes.tail) {
    ember_cursor_take(cursor, size);
    return known->frame;
  }
  ember_jfr_reread_record(type, cursor, record);
  bytes.frame = add_frame(chunk, record);
  *known = bytes;
  return bytes.frame;
}

EmberStackId
ember_jfr_placeholder(EmberProfileBuilder *builder, const char *name)
{
  EmberFunctionId function = ember_profile_builder_function(
      builder, &(EmberFunctionInfo){.symbol = ember_text(name), .kind = EMBER_KIND_GROUP});
  return ember_profile_builder_stack(
      builder, EMBER_ROOT, ember_profile_builder_frame(builder, function, 0, EMBER_KIND_UNKNOWN));
}

static gsize
count_equal_last_bytes(EmberText a, EmberText b)
{
  const char *a_end = a.data + a.length, *b_end = b.data + b.length;
  gsize most = MIN(a.length, b.length), n = 0;

  while (n + 8 <= most && memcmp(a_end - n - 8, b_end - n - 8, 8) == 0)
    n += 8;
  while (n < most && *(a_end - n - 1) == *(b_end - n - 1))
    n++;
  return n;
}

static EmberStackId
add_truncation(EmberJfrChunk *chunk)
{
  EmberStackId stack = ember_jfr_placeholder(chunk->builder, "[truncated]");

  ember_profile_builder_note(chunk->builder,
                             _("Stacks under “[truncated]” lost their outer frames, so callers’ "
                               "totals are too low. Record with "
                               "-XX:FlightRecorderOptions:stackdepth=2048 to keep them."));
  return stack;
}

/* Frames come innermost first, so reading stops where the rest is that of the last trace. */
static EmberStackId
add_frames(EmberJfrChunk *chunk, const EmberJfrValue *frames, gboolean is_truncated)
{
  EmberJfrTrace *last = &chunk->last_trace;
  EmberCursor cursor = ember_cursor(frames->bytes);
  guint64 n_frames = ember_jfr_read_varint(&cursor), depth = n_frames;
  gboolean is_alike = last->field == frames->field && last->is_truncated == is_truncated;
  gsize n_equal = is_alike ? count_equal_last_bytes(last->frames, cursor.rest) : 0;
  guint n_known = is_alike ? last->callers->len : 0;
  EmberJfrRecord frame;

  frame.values[JFR_METHOD] = frame.values[JFR_TYPE] = frame.values[JFR_LINE_NUMBER] =
      (EmberJfrValue){0};
  if (n_frames >= G_MAXINT || n_frames > cursor.rest.length)
    return EMBER_ROOT;
  *last = (EmberJfrTrace){frames->field, is_truncated, cursor.rest, last->callers};
  if (!last->callers)
    last->callers = g_array_new(FALSE, FALSE, sizeof(EmberJfrCallers));
  EmberJfrCallers *callers = (gpointer)g_array_set_size(last->callers, n_frames + 1)->data;

  if (!chunk->frame_type && frames->field->type->is_all_varints) {
    chunk->frame_type = frames->field->type;
    chunk->known_frames = g_new0(KnownFrame, (gsize)1 << chunk->cache_bits);
  }
  prefetch_frames(chunk, frames->field->type, cursor, n_equal);
  /* Until the second pass, `stack` holds a frame. */
  for (; depth > 0; depth--) {
    gsize n_bytes = cursor.rest.length;

    if (depth < n_known && n_bytes <= n_equal && n_bytes == callers[depth].n_bytes)
      break;
    callers[depth] =
        (EmberJfrCallers){n_bytes, read_frame(chunk, frames->field->type, &cursor, &frame)};
  }
  if (!is_alike)
    callers[0].stack = is_truncated ? add_truncation(chunk) : EMBER_ROOT;
  for (; depth < n_frames; depth++)
    callers[depth + 1].stack =
        ember_profile_builder_stack(chunk->builder, callers[depth].stack, callers[depth + 1].stack);
  return callers[n_frames].stack;
}

EmberStackId
ember_jfr_read_stack(EmberJfrChunk *chunk, const EmberJfrField *field, EmberIdEntry *entry)
{
  EmberJfrRecord trace;

  trace.values[JFR_FRAMES] = trace.values[JFR_TRUNCATED] = (EmberJfrValue){0};
  ember_jfr_read_constant(chunk, field, entry, &trace);

  const EmberJfrField *frames = trace.values[JFR_FRAMES].field;
  entry->result =
      frames && frames->is_array && !frames->is_pooled && frames->type
          ? add_frames(chunk, &trace.values[JFR_FRAMES], trace.values[JFR_TRUNCATED].number != 0)
          : EMBER_ROOT;
  return entry->result;
}

EmberStackId
ember_jfr_find_stack(EmberJfrChunk *chunk, const EmberJfrValue *value)
{
  EmberIdEntry *entry = ember_jfr_find_constant(value);

  if (entry && entry->result >= chunk->profile->n_stacks)
    ember_jfr_read_stack(chunk, value->field, entry);
  return entry && entry->result != EMBER_ROOT ? entry->result : EMBER_NONE;
}

EmberStackId
ember_jfr_add_call(EmberJfrChunk *chunk, EmberStackId stack, const EmberJfrValue *method)
{
  EmberProfileBuilder *builder = chunk->builder;

  if (method->number == 0 || !ember_jfr_find_constant(method))
    return stack;
  EmberFunctionId function =
      ember_jfr_resolve(chunk, method, add_method, chunk->profile->n_functions);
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
  if (entry->result >= chunk->profile->n_threads)
    entry->result = add_thread(chunk, *value, owners);
  return entry->result;
}
