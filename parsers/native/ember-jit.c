/* The formats are described in Linux's tools/perf/Documentation, in jit-interface.txt and
 * jitdump-specification.txt. */
#include "parsers/native/ember-jit.h"

#include "model/base/ember-absent.h"
#include "parsers/native/ember-range-index.h"
#include "parsers/native/ember-regular-file.h"
#include "parsers/syntax/ember-cursor.h"

#define DUMP_MAGIC 0x4a695444
#define DUMP_HAS_PROCESSOR_CLOCK 1
#define RECORD_HEADER_SIZE 16
/* V8 marks its dumps so. It gives lines the addresses that they will have in the ELF files of
 * `perf inject`, after the header. */
#define V8_MARK 0xdeadbeef
#define V8_LINE_SHIFT 64

enum {
  CODE_LOAD,
  CODE_MOVE,
  CODE_DEBUG_INFO,
};

typedef struct {
  const char *name;
  guint64 start;
  guint64 first_start; /* before any move: where its lines' addresses count from */
  EmberText lines;     /* as the dump has them */
} Code;

struct _EmberJit {
  GBytes *content;
  GStringChunk *names;
  GArray *codes;
  EmberRangeIndex ranges;
  gboolean has_times;
  guint line_shift;
};

static EmberJit *
new_jit(GBytes *content)
{
  EmberJit *self = g_new(EmberJit, 1);

  *self = (EmberJit){content, g_string_chunk_new(4096), g_array_new(FALSE, FALSE, sizeof(Code))};
  return self;
}

void
ember_jit_free(EmberJit *self)
{
  g_bytes_unref(self->content);
  g_string_chunk_free(self->names);
  g_array_unref(self->codes);
  ember_range_index_clear(&self->ranges);
  g_free(self);
}

/* Without times, a code's number stands in for one. */
static void
add_code(EmberJit *self, Code code, guint64 size, gint64 time)
{
  guint32 number = self->codes->len;

  ember_range_index_add(
      &self->ranges,
      (EmberAddressRange){code.start, code.start + size, self->has_times ? time : number, number});
  g_array_append_val(self->codes, code);
}

EmberJit *
ember_jit_new_from_map(GBytes *content)
{
  EmberJit *self = new_jit(content);
  const char *end;

  /* A line with no end is still being written. */
  for (const char *line = g_bytes_get_data(content, NULL); (end = strchr(line, '\n'));
       line = end + 1) {
    char *rest = (char *)line;
    guint64 start = g_ascii_isxdigit(*rest) ? g_ascii_strtoull(rest, &rest, 16) : 0;
    guint64 size =
        *rest == ' ' && g_ascii_isxdigit(rest[1]) ? g_ascii_strtoull(rest, &rest, 16) : 0;
    EmberText name = ember_text_trim(ember_text_between(rest, end));

    if (size && name.length)
      add_code(
          self,
          (Code){g_string_chunk_insert_len(self->names, name.data, (gssize)name.length), start},
          size, 0);
  }
  return self;
}

/* Dumps */

static const char *
read_string(EmberCursor *cursor)
{
  EmberText rest = cursor->rest;

  ember_cursor_take(cursor, (rest.length ? strnlen(rest.data, rest.length) : 0) + 1);
  return cursor->failed ? NULL : rest.data;
}

typedef struct {
  GHashTable *by_index; /* from a dump's own number for a code to ours */
  guint64 lines_start;  /* of the code that the last lines were for */
  EmberText lines;
} Reading;

static void
read_record(EmberJit *self, Reading *reading, guint32 type, gint64 time, EmberCursor record)
{
  Code code = {0};
  guint64 start, size;
  gpointer index, number;

  if (type == CODE_DEBUG_INFO) {
    reading->lines_start = ember_cursor_u64(&record);
    ember_cursor_u64(&record);
    reading->lines = record.rest;
    return;
  }
  /* The process, the thread, a virtual address and, in a move, where the code was. */
  ember_cursor_take(&record, type == CODE_MOVE ? 24 : 16);
  start = code.first_start = ember_cursor_u64(&record);
  size = ember_cursor_u64(&record);
  index = GSIZE_TO_POINTER(ember_cursor_u64(&record));
  if (type == CODE_LOAD) {
    code.name = read_string(&record);
    code.lines = reading->lines_start == start ? reading->lines : (EmberText){0};
    reading->lines = (EmberText){0};
  } else if (g_hash_table_lookup_extended(reading->by_index, index, NULL, &number)) {
    code = g_array_index(self->codes, Code, GPOINTER_TO_UINT(number));
  }
  code.start = start;
  if (record.failed || !code.name || !*code.name)
    return;
  g_hash_table_insert(reading->by_index, index, GUINT_TO_POINTER(self->codes->len));
  add_code(self, code, size, time);
}

EmberJit *
ember_jit_new_from_dump(GBytes *content, gboolean has_same_clock)
{
  EmberJit *self = new_jit(content);
  EmberCursor file = ember_cursor(ember_bytes_get_text(content));
  EmberCursor header = file;
  g_autoptr(GHashTable) by_index = g_hash_table_new(NULL, NULL);
  Reading reading = {by_index};

  if (ember_cursor_u32(&header) != DUMP_MAGIC) {
    ember_jit_free(self);
    return NULL;
  }
  ember_cursor_u32(&header);
  ember_cursor_take(&file, ember_cursor_u32(&header));
  ember_cursor_u32(&header);
  self->line_shift = ember_cursor_u32(&header) == V8_MARK ? V8_LINE_SHIFT : 0;
  ember_cursor_take(&header, 12);
  self->has_times = has_same_clock && !(ember_cursor_u64(&header) & DUMP_HAS_PROCESSOR_CLOCK);
  while (file.rest.length) {
    guint32 type = ember_cursor_u32(&file);
    guint64 size = ember_cursor_u32(&file);
    gint64 time = (gint64)ember_cursor_u64(&file);
    EmberText record = ember_cursor_take(&file, size - RECORD_HEADER_SIZE);

    if (!file.failed && type <= CODE_DEBUG_INFO)
      read_record(self, &reading, type, time, ember_cursor(record));
  }
  return self;
}

/* Looking up */

guint32
ember_jit_find(EmberJit *self, guint64 address, gint64 time, gint64 *since, gint64 *until)
{
  const EmberAddressRange *range =
      ember_range_index_find(&self->ranges, address, self->has_times ? time : G_MAXINT64, until);

  if (range && self->has_times)
    *since = MAX(*since, range->since);
  return range ? range->value : EMBER_NONE;
}

gboolean
ember_jit_is_ambiguous(EmberJit *self, guint32 code, guint64 address)
{
  const EmberAddressRange *earlier =
      self->has_times ? NULL
                      : ember_range_index_find(&self->ranges, address, (gint64)code - 1, NULL);

  return earlier && !g_str_equal(g_array_index(self->codes, Code, earlier->value).name,
                                 g_array_index(self->codes, Code, code).name);
}

EmberSourceFrame
ember_jit_describe(EmberJit *self, guint32 code, guint64 address)
{
  const Code *found = &g_array_index(self->codes, Code, code);
  EmberSourceFrame frame = {found->name};
  EmberCursor lines = ember_cursor(found->lines);
  const char *last_file = NULL;

  while (lines.rest.length) {
    guint64 start = ember_cursor_u64(&lines) - self->line_shift;
    guint32 line = ember_cursor_u32(&lines);
    const char *file;

    ember_cursor_u32(&lines);
    file = read_string(&lines);
    if (lines.failed)
      break;
    /* This stands for the name before. */
    last_file = g_str_equal(file, "\xff") ? last_file : file;
    /* Some versions of Node write garbage for a script's name. */
    if (!last_file || !*last_file || !ember_text_is_clean(ember_text(last_file)))
      return (EmberSourceFrame){found->name};
    frame.function_file = frame.function_file ? frame.function_file : last_file;
    if (start > address - found->start + found->first_start)
      break;
    frame.file = last_file;
    frame.line = line;
  }
  return frame;
}
