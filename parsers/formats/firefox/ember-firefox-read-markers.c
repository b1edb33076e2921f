/* Reads the JSON of a Firefox profile's markers, their schemas, and its counters. */
#include "parsers/formats/firefox/ember-firefox.h"

#include <math.h>

/* About what a table's entry costs. */
#define ENTRY_SIZE 64

gboolean
ember_firefox_next_member(EmberJson *json, const char *wanted)
{
  EmberText key;

  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, wanted))
      return TRUE;
    ember_json_skip(json);
  }
  return FALSE;
}

/* Markers */

typedef struct {
  EmberFirefoxThread *thread;
  EmberProfileBuilder *builder;
} Reader;

/* A Gecko profile's allocations are markers, each with a backtrace of one sample. */
static gboolean
take_allocation(EmberFirefoxThread *thread, guint first, const EmberFirefoxTable *backtrace)
{
  EmberFirefoxTable **table = NULL;
  double size = NAN;

  for (guint i = first; i < thread->fields.items->len; i++) {
    const char *key = ember_json_fields_get_key(&thread->fields, i);
    const char *text = ember_json_fields_get_string(&thread->fields, i);

    if (g_str_equal(key, "size"))
      size = ember_json_fields_get_number(&thread->fields, i);
    else if (g_str_equal(key, "type") && text && g_str_has_suffix(text, " allocation"))
      table = &thread->scope.tables[g_str_has_prefix(text, "JS") ? EMBER_TABLE_JS_ALLOCATIONS
                                                                 : EMBER_TABLE_NATIVE_ALLOCATIONS];
  }
  if (!table)
    return FALSE;
  ember_firefox_table_append(table, EMBER_COLUMN_WEIGHT, size);
  ember_firefox_table_append(table, EMBER_COLUMN_STACK,
                             ember_firefox_table_get(backtrace, EMBER_COLUMN_STACK, 0));
  ember_firefox_table_append(table, EMBER_COLUMN_TIME,
                             ember_firefox_table_get(backtrace, EMBER_COLUMN_TIME, 0));
  ember_json_fields_truncate(&thread->fields, first);
  return TRUE;
}

static void
read_payload(EmberJson *json, guint32 row, gpointer data)
{
  const Reader *self = data;
  EmberJsonFields *fields = &self->thread->fields;
  g_autoptr(EmberFirefoxTable) backtrace = NULL;
  EmberFirefoxPayload payload = {row, fields->items->len};
  gsize size = ember_json_fields_get_size(fields);
  EmberText key;

  ember_json_enter_object(json);
  while (ember_json_next_key(json, &key)) {
    if (!ember_text_is(key, "stack"))
      ember_json_fields_read(fields, json, key);
    else if (ember_json_enter_object(json))
      while (ember_firefox_next_member(json, "samples"))
        ember_firefox_table_read(&backtrace, json, self->builder);
  }
  payload.is_allocation = backtrace && !ember_json_has_stopped(json) &&
                          take_allocation(self->thread, payload.first, backtrace);
  payload.end = fields->items->len;
  if (ember_profile_builder_charge(self->builder,
                                   sizeof payload + ember_json_fields_get_size(fields) - size))
    g_array_append_val(self->thread->payloads, payload);
  else
    ember_json_fields_truncate(fields, payload.first);
}

void
ember_firefox_thread_read_markers(EmberFirefoxThread *self, EmberJson *json,
                                  EmberProfileBuilder *builder)
{
  g_array_set_size(self->payloads, 0);
  ember_firefox_table_read_with_payloads(&self->markers, json, builder, read_payload,
                                         &(Reader){self, builder});
}

/* Schemas */

static void
read_schema_fields(EmberJson *json, GPtrArray *indexed_keys, EmberProfileBuilder *builder)
{
  EmberText key, format;

  for (gboolean is_array = ember_json_enter_array(json);
       is_array && ember_json_next_element(json);) {
    g_autofree char *name = NULL;
    gboolean is_indexed = FALSE;

    for (gboolean is_object = ember_json_enter_object(json);
         is_object && ember_json_next_key(json, &key);) {
      if (ember_text_is(key, "key"))
        ember_json_read_dup(json, &name, builder);
      else if (!ember_text_is(key, "format"))
        ember_json_skip(json);
      else if (ember_json_read_string(json, &format))
        is_indexed =
            ember_text_is(format, "unique-string") || ember_text_has_suffix(format, "flow-id");
    }
    if (name && is_indexed)
      g_ptr_array_add(indexed_keys, g_steal_pointer(&name));
  }
}

void
ember_firefox_process_read_schemas(EmberFirefoxProcess *self, EmberJson *json,
                                   EmberProfileBuilder *builder)
{
  EmberText key;

  if (!self->indexed_fields)
    self->indexed_fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (gboolean is_array = ember_json_enter_array(json);
       is_array && ember_json_next_element(json);) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *type = NULL;

    for (gboolean is_object = ember_json_enter_object(json);
         is_object && ember_json_next_key(json, &key);) {
      if (ember_text_is(key, "name"))
        ember_json_read_dup(json, &type, builder);
      else if (ember_text_is(key, "fields") || ember_text_is(key, "data"))
        read_schema_fields(json, keys, builder);
      else
        ember_json_skip(json);
    }
    for (guint i = 0;
         type && i < keys->len && ember_profile_builder_charge(builder, ENTRY_SIZE + strlen(type));
         i++)
      g_hash_table_add(self->indexed_fields, g_strconcat(type, " ", keys->pdata[i], NULL));
  }
}

/* Counters */

static void
read_group(EmberFirefoxCounter *counter, EmberJson *json, EmberProfileBuilder *builder)
{
  for (gboolean is_object = ember_json_enter_object(json);
       is_object && ember_firefox_next_member(json, "samples");)
    ember_firefox_table_read(&counter->samples, json, builder);
}

/* Older versions wrap the samples in a group, or in a list of that one group. */
static void
read_groups(EmberFirefoxCounter *counter, EmberJson *json, EmberProfileBuilder *builder)
{
  if (ember_json_peek(json) != EMBER_JSON_ARRAY)
    read_group(counter, json, builder);
  else
    for (ember_json_enter_array(json); ember_json_next_element(json);)
      read_group(counter, json, builder);
}

static void
read_counter(EmberFirefoxCounter *counter, EmberJson *json, EmberProfileBuilder *builder)
{
  EmberText key;

  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "name"))
      ember_json_read_dup(json, &counter->name, builder);
    else if (ember_text_is(key, "category"))
      ember_json_read_dup(json, &counter->category, builder);
    else if (ember_text_is(key, "pid"))
      ember_json_read_int(json, &counter->pid);
    else if (ember_text_is(key, "samples"))
      ember_firefox_table_read(&counter->samples, json, builder);
    else if (ember_text_is(key, "sampleGroups") || ember_text_is(key, "sample_groups"))
      read_groups(counter, json, builder);
    else if (!ember_text_is(key, "display"))
      ember_json_skip(json);
    else if (ember_json_enter_object(json))
      while (ember_firefox_next_member(json, "graphType"))
        ember_json_read_dup(json, &counter->graph_type, builder);
  }
}

static void
clear_counter(gpointer data)
{
  EmberFirefoxCounter *counter = data;

  g_free(counter->name);
  g_free(counter->category);
  g_free(counter->graph_type);
  g_clear_pointer(&counter->samples, ember_firefox_table_free);
}

void
ember_firefox_process_read_counters(EmberFirefoxProcess *self, EmberJson *json,
                                    EmberProfileBuilder *builder)
{
  if (!self->counters) {
    self->counters = g_array_new(FALSE, FALSE, sizeof(EmberFirefoxCounter));
    g_array_set_clear_func(self->counters, clear_counter);
  }
  for (gboolean is_array = ember_json_enter_array(json);
       is_array && ember_json_next_element(json);) {
    EmberFirefoxCounter counter = {.pid = EMBER_UNKNOWN};

    if (!ember_json_enter_object(json))
      continue;
    read_counter(&counter, json, builder);
    ember_profile_builder_charge(builder, sizeof counter + sizeof(EmberFirefoxTable));
    g_array_append_val(self->counters, counter);
  }
}
