/* Reads the JSON of a Firefox profile into its processes, threads and tables. */
#include "parsers/formats/firefox/ember-firefox.h"

#include <glib/gi18n.h>
#include <math.h>

/* About what a thread or process with empty tables costs. */
#define SCOPE_SIZE 512

typedef struct {
  EmberFirefoxFile *file;
  EmberProfileBuilder *builder;
  GQueue embedded; /* the earliest profiles hold a child process as a string of JSON */
} Reader;

static const char *const table_keys[EMBER_N_TABLES] = {
    [EMBER_TABLE_STACKS] = "stackTable",
    [EMBER_TABLE_FRAMES] = "frameTable",
    [EMBER_TABLE_FUNCTIONS] = "funcTable",
    [EMBER_TABLE_RESOURCES] = "resourceTable",
    [EMBER_TABLE_SOURCES] = "sources",
    [EMBER_TABLE_SAMPLES] = "samples",
    [EMBER_TABLE_JS_ALLOCATIONS] = "jsAllocations",
    [EMBER_TABLE_NATIVE_ALLOCATIONS] = "nativeAllocations",
};

static void
scope_clear(EmberFirefoxScope *scope)
{
  for (EmberTableRole role = 0; role < EMBER_N_TABLES; role++)
    g_clear_pointer(&scope->tables[role], ember_firefox_table_free);
  g_clear_pointer(&scope->strings, g_ptr_array_unref);
  g_clear_pointer(&scope->libraries, g_array_unref);
  g_free(scope->stacks);
  g_free(scope->labels);
}

static void
process_free(gpointer data)
{
  EmberFirefoxProcess *process = data;

  scope_clear(&process->scope);
  g_free(process->product);
  g_free(process->importer);
  g_clear_pointer(&process->categories, g_ptr_array_unref);
  g_clear_pointer(&process->indexed_fields, g_hash_table_unref);
  g_clear_pointer(&process->counters, g_array_unref);
  g_free(process->time_unit);
  g_free(process->cpu_unit);
  g_free(process);
}

static void
thread_free(gpointer data)
{
  EmberFirefoxThread *thread = data;

  scope_clear(&thread->scope);
  g_clear_pointer(&thread->markers, ember_firefox_table_free);
  g_array_unref(thread->payloads);
  ember_json_fields_clear(&thread->fields);
  g_free(thread->name);
  g_free(thread->process_name);
  g_free(thread);
}

static void
library_clear(gpointer data)
{
  EmberFirefoxLibrary *library = data;

  g_free(library->name);
  g_free(library->path);
  g_free(library->build_id);
}

void
ember_firefox_file_free(EmberFirefoxFile *self)
{
  g_ptr_array_unref(self->threads);
  g_ptr_array_unref(self->processes);
  g_free(self);
}

/* What threads and processes both may hold */

static void
read_strings(Reader *self, EmberJson *json, EmberFirefoxScope *scope)
{
  if (!ember_json_enter_array(json))
    return;
  g_clear_pointer(&scope->strings, g_ptr_array_unref);
  scope->strings = g_ptr_array_new_with_free_func(g_free);
  while (ember_json_next_element(json)) {
    char *string = NULL;
    ember_json_read_dup(json, &string, self->builder);
    ember_profile_builder_charge(self->builder, sizeof string);
    g_ptr_array_add(scope->strings, string);
  }
}

static guint64
read_address(EmberJson *json)
{
  double address = ember_firefox_read_cell(json);

  return address >= 0 && address < (double)G_MAXUINT64 ? (guint64)address : 0;
}

/* Breakpad keeps 16 bytes of a build id, read as a GUID, and adds an age of 0. */
static char *
dup_build_id(const char *breakpad_id)
{
  static const guint8 order[] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
  char digits[2 * sizeof order];

  if (strlen(breakpad_id) != sizeof digits + 1 || strspn(breakpad_id, "0") > sizeof digits)
    return NULL;
  for (gsize i = 0; i < sizeof order; i++)
    memcpy(digits + 2 * i, breakpad_id + 2 * order[i], 2);
  return g_ascii_strdown(digits, sizeof digits);
}

static EmberFirefoxLibrary
read_library(Reader *self, EmberJson *json)
{
  EmberFirefoxLibrary library = {0};
  g_autofree char *breakpad_id = NULL;
  EmberText key;

  for (gboolean is_object = ember_json_enter_object(json);
       is_object && ember_json_next_key(json, &key);) {
    if (ember_text_is(key, "name"))
      ember_json_read_dup(json, &library.name, self->builder);
    else if (ember_text_is(key, "path"))
      ember_json_read_dup(json, &library.path, self->builder);
    else if (ember_text_is(key, "codeId"))
      ember_json_read_dup(json, &library.build_id, self->builder);
    else if (ember_text_is(key, "breakpadId"))
      ember_json_read_dup(json, &breakpad_id, self->builder);
    else if (ember_text_is(key, "start"))
      library.start = read_address(json);
    else if (ember_text_is(key, "end"))
      library.end = read_address(json);
    else if (ember_text_is(key, "offset"))
      library.offset = read_address(json);
    else
      ember_json_skip(json);
  }
  if (!library.build_id && breakpad_id)
    library.build_id = dup_build_id(breakpad_id);
  return library;
}

static void
read_libraries(Reader *self, EmberJson *json, EmberFirefoxScope *scope)
{
  g_autoptr(EmberJson) embedded = NULL;
  EmberText text;

  if (ember_json_peek(json) == EMBER_JSON_STRING && ember_json_read_string(json, &text))
    json = embedded =
        ember_json_new_for_text(text, ember_profile_builder_get_limits(self->builder));
  if (!ember_json_enter_array(json))
    return;

  g_clear_pointer(&scope->libraries, g_array_unref);
  scope->libraries = g_array_new(FALSE, FALSE, sizeof(EmberFirefoxLibrary));
  g_array_set_clear_func(scope->libraries, library_clear);
  while (ember_json_next_element(json)) {
    EmberFirefoxLibrary library = read_library(self, json);
    ember_profile_builder_charge(self->builder, sizeof library);
    g_array_append_val(scope->libraries, library);
  }
}

static void
read_scope_member(Reader *self, EmberJson *json, EmberFirefoxScope *scope, EmberText key)
{
  EmberTableRole role = 0;

  while (role < EMBER_N_TABLES && !ember_text_is(key, table_keys[role]))
    role++;
  if (role < EMBER_N_TABLES)
    ember_firefox_table_read(&scope->tables[role], json, self->builder);
  else if (ember_text_is(key, "stringTable") || ember_text_is(key, "stringArray"))
    read_strings(self, json, scope);
  else if (ember_text_is(key, "libs"))
    read_libraries(self, json, scope);
  else
    ember_json_skip(json);
}

/* Threads */

static void
read_thread(Reader *self, EmberJson *json, EmberFirefoxProcess *process)
{
  EmberFirefoxThread *thread = g_new(EmberFirefoxThread, 1);
  EmberText key;

  *thread = (EmberFirefoxThread){.process = process,
                                 .pid = EMBER_UNKNOWN,
                                 .tid = EMBER_UNKNOWN,
                                 .payloads = g_array_new(FALSE, FALSE, sizeof(EmberFirefoxPayload)),
                                 .fields = ember_json_fields_init()};
  g_ptr_array_add(self->file->threads, thread);
  ember_profile_builder_charge(self->builder, SCOPE_SIZE);
  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "name"))
      ember_json_read_dup(json, &thread->name, self->builder);
    else if (ember_text_is(key, "processName"))
      ember_json_read_dup(json, &thread->process_name, self->builder);
    else if (ember_text_is(key, "pid"))
      ember_json_read_int(json, &thread->pid);
    else if (ember_text_is(key, "tid"))
      ember_json_read_int(json, &thread->tid);
    else if (ember_text_is(key, "markers"))
      ember_firefox_thread_read_markers(thread, json, self->builder);
    else
      read_scope_member(self, json, &thread->scope, key);
  }
  process->pid = thread->pid;
}

static void
read_threads(Reader *self, EmberJson *json, EmberFirefoxProcess *process)
{
  if (!ember_json_enter_array(json))
    return;
  while (ember_json_next_element(json)) {
    char *text = NULL;
    if (ember_json_peek(json) == EMBER_JSON_STRING)
      ember_json_read_dup(json, &text, self->builder);
    else if (ember_json_enter_object(json))
      read_thread(self, json, process);
    if (text)
      g_queue_push_tail(&self->embedded, text);
  }
}

/* Processes */

static void
read_units(Reader *self, EmberJson *json, EmberFirefoxProcess *process)
{
  EmberText key;

  if (!ember_json_enter_object(json))
    return;
  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "time"))
      ember_json_read_dup(json, &process->time_unit, self->builder);
    else if (ember_text_is(key, "threadCPUDelta"))
      ember_json_read_dup(json, &process->cpu_unit, self->builder);
    else
      ember_json_skip(json);
  }
}

/* The default is the first that is grey. */
static void
read_categories(Reader *self, EmberJson *json, EmberFirefoxProcess *process)
{
  EmberText key, color;

  if (!ember_json_enter_array(json))
    return;
  g_clear_pointer(&process->categories, g_ptr_array_unref);
  process->categories = g_ptr_array_new_with_free_func(g_free);
  process->default_category = EMBER_NONE;
  while (ember_json_next_element(json)) {
    char *name = NULL;

    for (gboolean is_object = ember_json_enter_object(json);
         is_object && ember_json_next_key(json, &key);) {
      if (ember_text_is(key, "name"))
        ember_json_read_dup(json, &name, self->builder);
      else if (!ember_text_is(key, "color"))
        ember_json_skip(json);
      else if (ember_json_read_string(json, &color) && ember_text_is(color, "grey"))
        process->default_category = MIN(process->default_category, process->categories->len);
    }
    ember_profile_builder_charge(self->builder, sizeof name);
    g_ptr_array_add(process->categories, name);
  }
}

static void
read_meta(Reader *self, EmberJson *json, EmberFirefoxProcess *process)
{
  EmberText key;

  if (!ember_json_enter_object(json))
    return;
  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "version"))
      ember_json_read_int(json, &process->version);
    else if (ember_text_is(key, "preprocessedProfileVersion"))
      ember_json_read_int(json, &process->processed_version);
    else if (ember_text_is(key, "startTime"))
      process->start_time = ember_firefox_read_cell(json);
    else if (ember_text_is(key, "product"))
      ember_json_read_dup(json, &process->product, self->builder);
    else if (ember_text_is(key, "importedFrom"))
      ember_json_read_dup(json, &process->importer, self->builder);
    else if (ember_text_is(key, "categories"))
      read_categories(self, json, process);
    else if (ember_text_is(key, "markerSchema"))
      ember_firefox_process_read_schemas(process, json, self->builder);
    else if (ember_text_is(key, "sampleUnits"))
      read_units(self, json, process);
    else
      ember_json_skip(json);
  }
}

static void
read_process_member(Reader *self, EmberJson *json, EmberFirefoxProcess *process, EmberText key)
{
  if (ember_text_is(key, "meta")) {
    read_meta(self, json, process);
  } else if (ember_text_is(key, "threads")) {
    read_threads(self, json, process);
  } else if (ember_text_is(key, "counters")) {
    ember_firefox_process_read_counters(process, json, self->builder);
  } else if (!ember_text_is(key, "shared")) {
    read_scope_member(self, json, &process->scope, key);
  } else if (ember_json_enter_object(json)) {
    while (ember_json_next_key(json, &key))
      read_scope_member(self, json, &process->scope, key);
  }
}

static void
enter_process(Reader *self, EmberJson *json, GPtrArray *open)
{
  if (!ember_json_enter_object(json))
    return;

  EmberFirefoxProcess *process = g_new0(EmberFirefoxProcess, 1);
  process->start_time = NAN;
  process->pid = EMBER_UNKNOWN;
  ember_profile_builder_charge(self->builder, SCOPE_SIZE);
  g_ptr_array_add(self->file->processes, process);
  g_ptr_array_add(open, process);
}

/* Reads a process and all those within it. DevTools' old wrapper reads as a process whose one child
 * is its "profile". */
static void
read_document(Reader *self, EmberJson *json)
{
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  EmberText key;

  enter_process(self, json, open);
  while (open->len > 0 && !ember_json_has_stopped(json)) {
    if (!ember_json_is_in_object(json)) {
      if (ember_json_next_element(json))
        enter_process(self, json, open);
    } else if (!ember_json_next_key(json, &key)) {
      g_ptr_array_set_size(open, (int)open->len - 1);
    } else if (ember_text_is(key, "processes")) {
      ember_json_enter_array(json);
    } else if (ember_text_is(key, "profile")) {
      enter_process(self, json, open);
    } else {
      read_process_member(self, json, open->pdata[open->len - 1], key);
    }
  }
}

EmberFirefoxFile *
ember_firefox_file_read(EmberJson *json, EmberProfileBuilder *builder)
{
  Reader self = {g_new(EmberFirefoxFile, 1), builder, G_QUEUE_INIT};

  self.file->processes = g_ptr_array_new_with_free_func(process_free);
  self.file->threads = g_ptr_array_new_with_free_func(thread_free);
  read_document(&self, json);

  while (!g_queue_is_empty(&self.embedded)) {
    g_autofree char *text = g_queue_pop_head(&self.embedded);
    g_autoptr(EmberJson) child =
        ember_json_new_for_text(ember_text(text), ember_profile_builder_get_limits(builder));
    read_document(&self, child);
    ember_json_warn_of_numbers(child, builder);
    if (ember_json_has_stopped(child))
      ember_profile_builder_warn(
          builder, 0,
          _("A child process’s profile is damaged; it was read as far as it is sound."));
  }
  return self.file;
}
