/* The processes and threads of a trace, and their names. */
#include "model/symbols/ember-redact.h"
#include "parsers/formats/trace-event/ember-trace-event.h"

/* Names are numbered upward from here. */
#define FIRST_NAMED_ID (EMBER_UNKNOWN + 1)
/* About what a table's entry costs. */
#define ENTRY_SIZE 96

/* A thread or, in the table of processes, a process. */
typedef struct {
  EmberTraceOwner owner;
  char *name;
  EmberThreadId thread; /* EMBER_NONE until something happens on it */
} Entry;

struct _EmberTraceThreads {
  EmberProfileBuilder *builder;
  GHashTable *threads;
  GHashTable *processes;
  GPtrArray *id_names;
  GHashTable *index_of_name;
  Entry *last;
};

static guint
hash_owner(gconstpointer data)
{
  const EmberTraceOwner *owner = data;

  return ember_id_hash(&owner->pid) * 31 + ember_id_hash(&owner->tid);
}

static gboolean
equal_owners(gconstpointer a, gconstpointer b)
{
  return memcmp(a, b, sizeof(EmberTraceOwner)) == 0;
}

static void
entry_free(gpointer data)
{
  g_free(((Entry *)data)->name);
  g_free(data);
}

EmberTraceThreads *
ember_trace_threads_new(EmberProfileBuilder *builder)
{
  EmberTraceThreads *self = g_new0(EmberTraceThreads, 1);

  self->builder = builder;
  self->threads = g_hash_table_new_full(hash_owner, equal_owners, entry_free, NULL);
  self->processes = g_hash_table_new_full(hash_owner, equal_owners, entry_free, NULL);
  self->id_names = g_ptr_array_new_with_free_func(g_free);
  self->index_of_name = g_hash_table_new(g_str_hash, g_str_equal);
  return self;
}

void
ember_trace_threads_free(EmberTraceThreads *self)
{
  g_hash_table_unref(self->threads);
  g_hash_table_unref(self->processes);
  g_hash_table_unref(self->index_of_name);
  g_ptr_array_unref(self->id_names);
  g_free(self);
}

gint64
ember_trace_threads_id_from_text(EmberTraceThreads *self, EmberText text)
{
  gint64 id;
  gpointer index;

  if (ember_text_to_int64(text, &id))
    return id;

  g_autofree char *name = g_strndup(text.data, text.length);
  if (!g_hash_table_lookup_extended(self->index_of_name, name, NULL, &index)) {
    index = GUINT_TO_POINTER(self->id_names->len);
    ember_profile_builder_charge(self->builder, ENTRY_SIZE + text.length);
    g_hash_table_insert(self->index_of_name, name, index);
    g_ptr_array_add(self->id_names, g_steal_pointer(&name));
  }
  return FIRST_NAMED_ID + GPOINTER_TO_UINT(index);
}

gint64
ember_trace_threads_read_id(EmberTraceThreads *self, EmberJson *json)
{
  gint64 id = EMBER_UNKNOWN;
  EmberNumber number;
  EmberText text;

  if (ember_json_peek(json) == EMBER_JSON_STRING)
    return ember_json_read_string(json, &text) ? ember_trace_threads_id_from_text(self, text) : id;
  /* Hashed thread ids take all of 64 bits; their leading digits still tell them apart. */
  if (ember_json_read_number(json, &number) && !ember_number_scale(number, 0, &id))
    id = number.digits;
  return id;
}

/* The name that `id` stands for, or NULL if it is a number. */
static const char *
get_id_name(EmberTraceThreads *self, gint64 id)
{
  guint64 index = (guint64)id - (guint64)FIRST_NAMED_ID;

  return index < self->id_names->len ? self->id_names->pdata[index] : NULL;
}

gint64
ember_trace_threads_get_number(EmberTraceThreads *self, gint64 id)
{
  return get_id_name(self, id) ? id - FIRST_NAMED_ID + 1 : id;
}

static Entry *
find_entry(EmberTraceThreads *self, GHashTable *table, EmberTraceOwner owner)
{
  Entry *entry = g_hash_table_lookup(table, &owner);

  if (!entry) {
    entry = g_new(Entry, 1);
    *entry = (Entry){owner, NULL, EMBER_NONE};
    ember_profile_builder_charge(self->builder, ENTRY_SIZE);
    g_hash_table_add(table, entry);
  }
  return entry;
}

EmberThreadId
ember_trace_threads_get(EmberTraceThreads *self, EmberTraceOwner owner)
{
  if (!self->last || !equal_owners(&self->last->owner, &owner))
    self->last = find_entry(self, self->threads, owner);

  if (self->last->thread == EMBER_NONE) {
    const char *name = get_id_name(self, owner.tid);
    gboolean has_named_process = get_id_name(self, owner.pid) != NULL;
    self->last->thread = ember_add_distinct_thread(self->builder, name,
                                                   has_named_process ? EMBER_UNKNOWN : owner.pid,
                                                   name ? EMBER_UNKNOWN : owner.tid);
  }
  return self->last->thread;
}

static void
set_name(EmberTraceThreads *self, Entry *entry, const char *name)
{
  ember_profile_builder_charge(self->builder, strlen(name));
  g_free(entry->name);
  entry->name = g_strdup(name);
}

void
ember_trace_threads_name_thread(EmberTraceThreads *self, EmberTraceOwner owner, const char *name)
{
  set_name(self, find_entry(self, self->threads, owner), name);
}

void
ember_trace_threads_name_process(EmberTraceThreads *self, gint64 pid, const char *name)
{
  set_name(self, find_entry(self, self->processes, (EmberTraceOwner){pid}), name);
}

void
ember_trace_threads_finish(EmberTraceThreads *self)
{
  GHashTableIter iter;
  gpointer key;

  g_hash_table_iter_init(&iter, self->threads);
  while (g_hash_table_iter_next(&iter, &key, NULL)) {
    const Entry *entry = key;
    if (entry->thread == EMBER_NONE)
      continue;

    const Entry *process =
        g_hash_table_lookup(self->processes, &(EmberTraceOwner){entry->owner.pid});
    const char *process_name = process ? process->name : get_id_name(self, entry->owner.pid);
    g_autofree char *caption = process_name ? ember_redact_caption(process_name) : NULL;
    /* A main thread may be named after its process. */
    const char *name = g_strcmp0(entry->name, process_name) == 0 ? caption : entry->name;
    if (name)
      ember_profile_builder_name_thread(self->builder, entry->thread, ember_text(name));
    if (caption)
      ember_profile_builder_name_process(self->builder, entry->thread, ember_text(caption));
  }
}
