#include "parsers/formats/perf/ember-perf-info.h"

#include "parsers/native/ember-elf.h"
#include "parsers/native/ember-regular-file.h"

#define BUILD_ID_SIZE 20
#define BUILD_ID_FIELD_SIZE 24
#define MISC_BUILD_ID_SIZE (1 << 15)
#define UPDATE_NAME 2
#define MOST_ATTRS 65536
/* The registers that `--call-graph dwarf` asks for. */
#define X86_64_REGISTERS 0xff0fff
#define AARCH64_REGISTERS G_GUINT64_CONSTANT(0x1ffffffff)

static void
free_attr(gpointer data)
{
  g_free(((EmberPerfAttr *)data)->name);
  g_free(data);
}

void
ember_perf_info_init(EmberPerfInfo *self)
{
  *self = (EmberPerfInfo){
      g_ptr_array_new_with_free_func(free_attr),
      g_hash_table_new(NULL, NULL),
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
  };
}

void
ember_perf_info_clear(EmberPerfInfo *self)
{
  g_ptr_array_unref(self->attrs);
  g_hash_table_unref(self->attrs_by_id);
  g_hash_table_unref(self->build_ids);
  g_free(self->arch);
  g_free(self->release);
  g_clear_pointer(&self->tracing_data, g_bytes_unref);
}

static void
set_string(char **string, EmberText field)
{
  g_free(*string);
  *string = ember_text_sanitize(ember_perf_string(field));
}

static EmberText
take_string(EmberCursor *cursor)
{
  return ember_cursor_take(cursor, ember_cursor_u32(cursor));
}

/* Events */

void
ember_perf_info_add_attr(EmberPerfInfo *self, EmberText attr, EmberText ids)
{
  EmberPerfAttr *added;

  if (attr.length < PERF_ATTR_SIZE_VER0 || self->attrs->len == MOST_ATTRS)
    return;
  added = g_new0(EmberPerfAttr, 1);
  memcpy(&added->attr, attr.data, MIN(attr.length, sizeof added->attr));
  added->index = self->attrs->len;
  g_ptr_array_add(self->attrs, added);
  for (EmberCursor each = ember_cursor(ids); each.rest.length >= sizeof(guint64);)
    g_hash_table_insert(self->attrs_by_id, GSIZE_TO_POINTER(ember_cursor_u64(&each)), added);
}

EmberPerfAttr *
ember_perf_info_find_attr(const EmberPerfInfo *self, guint64 id)
{
  /* The records that perf makes up itself have no id. */
  if (self->attrs->len == 1 || (id == 0 && self->attrs->len))
    return self->attrs->pdata[0];
  return g_hash_table_lookup(self->attrs_by_id, GSIZE_TO_POINTER(id));
}

static void
read_event_names(EmberPerfInfo *self, EmberCursor cursor)
{
  guint32 n_events = ember_cursor_u32(&cursor);
  guint32 attr_size = ember_cursor_u32(&cursor);

  for (guint i = 0; i < n_events && !cursor.failed; i++) {
    EmberPerfAttr *attr = i < self->attrs->len ? self->attrs->pdata[i] : NULL;
    EmberCursor ids;
    EmberText name;
    guint64 n_ids;

    ember_cursor_take(&cursor, attr_size);
    n_ids = ember_cursor_u32(&cursor);
    name = take_string(&cursor);
    ids = ember_cursor(ember_cursor_take(&cursor, n_ids * sizeof(guint64)));
    if (n_ids)
      attr = ember_perf_info_find_attr(self, ember_cursor_u64(&ids));
    if (attr && !cursor.failed)
      set_string(&attr->name, name);
  }
}

/* Tracepoints are described as in tracefs: "name: NAME\nID: 12\nformat:\n", fields, "print fmt". */
static EmberText
find_format(const EmberPerfInfo *self, const EmberPerfAttr *attr, EmberText *name)
{
  EmberText data = self->tracing_data ? ember_bytes_get_text(self->tracing_data) : (EmberText){0};
  g_autofree char *mark = g_strdup_printf("\nID: %llu\nformat:", attr->attr.config);
  const char *start = attr->attr.type == PERF_TYPE_TRACEPOINT ? ember_text_find(data, mark) : NULL;
  const char *space = start ? memrchr(data.data, ' ', start - data.data) : NULL;
  const char *end;

  if (!space)
    return (EmberText){0};
  *name = ember_text_between(space + 1, start);
  data = ember_text_after(data, start - data.data);
  end = ember_text_find(data, "\nprint fmt");
  return end ? ember_text_between(start, end) : data;
}

EmberPerfField
ember_perf_info_find_field(const EmberPerfInfo *self, const EmberPerfAttr *attr, const char *name)
{
  EmberText unused;
  EmberText format = find_format(self, attr, &unused);
  g_autofree char *mark = g_strdup_printf(" %s;\toffset:", name);
  const char *found = ember_text_find(format, mark);
  g_autofree char *numbers = NULL;
  EmberPerfField field = {0};
  char *rest;

  if (!found)
    return field;
  format = ember_text_after(format, found - format.data + strlen(mark));
  numbers = g_strndup(format.data, MIN(format.length, 32));
  field.offset = g_ascii_strtoull(numbers, &rest, 10);
  if (g_str_has_prefix(rest, ";\tsize:"))
    field.size = g_ascii_strtoull(rest + strlen(";\tsize:"), NULL, 10);
  return field;
}

static char *
make_name(const EmberPerfInfo *self, const EmberPerfAttr *event)
{
  static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                         "cache-misses", "branches",     "branch-misses"};
  static const char *const software[] = {"cpu-clock",        "task-clock",     "page-faults",
                                         "context-switches", "cpu-migrations", "minor-faults",
                                         "major-faults"};
  const struct perf_event_attr *attr = &event->attr;
  const char *modifier = attr->exclude_kernel ? ":u" : attr->exclude_user ? ":k" : "";
  /* The upper half says which kind of core. */
  guint32 number = (guint32)attr->config;
  EmberText name = {0};

  if (attr->type == PERF_TYPE_HARDWARE && number < G_N_ELEMENTS(hardware))
    return g_strconcat(hardware[number], modifier, NULL);
  if (attr->type == PERF_TYPE_SOFTWARE && number < G_N_ELEMENTS(software))
    return g_strconcat(software[number], modifier, NULL);
  if (find_format(self, event, &name).length)
    return g_strdup_printf("%s%.*s", ember_text_has_prefix(name, "sched_") ? "sched:" : "",
                           (int)MIN(name.length, 128), name.data);
  return g_strdup_printf("%u/config=0x%llx/", attr->type, attr->config);
}

void
ember_perf_info_settle(EmberPerfInfo *self)
{
  for (guint i = 0; i < self->attrs->len; i++) {
    EmberPerfAttr *attr = self->attrs->pdata[i];

    if (!attr->name)
      attr->name = make_name(self, attr);
  }
}

guint
ember_perf_info_get_machine(const EmberPerfInfo *self)
{
  if (self->arch)
    return g_str_equal(self->arch, "x86_64")                                        ? EM_X86_64
           : g_str_equal(self->arch, "aarch64") || g_str_equal(self->arch, "arm64") ? EM_AARCH64
                                                                                    : EM_NONE;
  for (guint i = 0; i < self->attrs->len; i++) {
    guint64 registers = ((EmberPerfAttr *)self->attrs->pdata[i])->attr.sample_regs_user;

    if (registers == X86_64_REGISTERS)
      return EM_X86_64;
    if ((registers & AARCH64_REGISTERS) == AARCH64_REGISTERS)
      return EM_AARCH64;
  }
  return EM_NONE;
}

/* Features */

static void
read_build_id(EmberPerfInfo *self, guint misc, EmberCursor record)
{
  guint mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  EmberText id;
  char *path = NULL;
  char *text;
  const char *earlier;

  ember_cursor_u32(&record);
  id = ember_cursor_take(&record, BUILD_ID_FIELD_SIZE);
  if (record.failed || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return;
  id.length = misc & MISC_BUILD_ID_SIZE ? MIN((guint8)id.data[BUILD_ID_SIZE], BUILD_ID_SIZE)
                                        : BUILD_ID_SIZE;
  path = g_strndup(record.rest.data, record.rest.length);
  text = ember_build_id_to_string(id);
  earlier = g_hash_table_lookup(self->build_ids, path);
  if (earlier && !g_str_equal(earlier, text))
    *text = '\0';
  g_hash_table_insert(self->build_ids, path, text);
}

static void
read_build_ids(EmberPerfInfo *self, EmberCursor cursor)
{
  struct perf_event_header header;

  while (cursor.rest.length >= sizeof header) {
    memcpy(&header, ember_cursor_take(&cursor, sizeof header).data, sizeof header);
    read_build_id(self, header.misc,
                  ember_cursor(ember_cursor_take(&cursor, header.size - sizeof header)));
  }
}

void
ember_perf_info_add_feature(EmberPerfInfo *self, guint64 feature, EmberText content)
{
  EmberCursor cursor = ember_cursor(content);

  if (feature == EMBER_PERF_FEATURE_TRACING_DATA && !self->tracing_data)
    self->tracing_data = g_bytes_new(content.data, content.length);
  else if (feature == EMBER_PERF_FEATURE_BUILD_ID)
    read_build_ids(self, cursor);
  else if (feature == EMBER_PERF_FEATURE_RELEASE)
    set_string(&self->release, take_string(&cursor));
  else if (feature == EMBER_PERF_FEATURE_ARCH)
    set_string(&self->arch, take_string(&cursor));
  else if (feature == EMBER_PERF_FEATURE_EVENT_DESC)
    read_event_names(self, cursor);
}

void
ember_perf_info_add_record(EmberPerfInfo *self, const struct perf_event_header *header,
                           EmberText body)
{
  EmberCursor cursor = ember_cursor(body);
  guint64 first = ember_cursor_u64(&cursor);
  EmberPerfAttr *attr;

  if (header->type == EMBER_PERF_RECORD_ATTR) {
    gsize size = MIN(first >> 32, body.length);

    ember_perf_info_add_attr(self, (EmberText){body.data, size}, ember_text_after(body, size));
  } else if (header->type == EMBER_PERF_RECORD_BUILD_ID) {
    read_build_id(self, header->misc, ember_cursor(body));
  } else if (header->type == EMBER_PERF_RECORD_FEATURE) {
    ember_perf_info_add_feature(self, first, cursor.rest);
  } else if (header->type == EMBER_PERF_RECORD_EVENT_UPDATE && first == UPDATE_NAME &&
             (attr = ember_perf_info_find_attr(self, ember_cursor_u64(&cursor)))) {
    set_string(&attr->name, cursor.rest);
  }
}
