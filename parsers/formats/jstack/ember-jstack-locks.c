#include "parsers/formats/jstack/ember-jstack-locks.h"

#include "model/profile/ember-label-names.h"
#include "parsers/adapters/ember-java.h"
#include "parsers/adapters/ember-stack-dump.h"

/* About what a table's entry costs. */
#define ENTRY_SIZE 64

typedef struct {
  EmberSampleId sample;
  EmberLabelId state;
  EmberLabelId class;
  EmberLabelId owner;
  const char *lock; /* or NULL */
} Waiter;

struct _EmberJstackLocks {
  EmberProfileBuilder *builder;
  GStringChunk *strings; /* interns the ids of locks */
  GArray *waiters;
  GHashTable *holders; /* from a lock to its holder's name */
  /* The thread being read. */
  Waiter thread;
  GPtrArray *held;
  gboolean lacks_reference; /* it waits on the next monitor that it is said to have locked */
};

EmberJstackLocks *
ember_jstack_locks_new(EmberProfileBuilder *builder)
{
  EmberJstackLocks *self = g_new(EmberJstackLocks, 1);

  *self = (EmberJstackLocks){builder, g_string_chunk_new(1024),
                             g_array_new(FALSE, FALSE, sizeof(Waiter)),
                             g_hash_table_new(NULL, NULL), .held = g_ptr_array_new()};
  return self;
}

void
ember_jstack_locks_free(EmberJstackLocks *self)
{
  g_string_chunk_free(self->strings);
  g_array_unref(self->waiters);
  g_hash_table_unref(self->holders);
  g_ptr_array_unref(self->held);
  g_free(self);
}

static const char *
intern(EmberJstackLocks *self, EmberText text)
{
  g_autofree char *string = g_strndup(text.data, text.length);

  ember_profile_builder_charge(self->builder, ENTRY_SIZE + text.length);
  return g_string_chunk_insert_const(self->strings, string ? string : "");
}

static EmberLabelId
add_label(EmberJstackLocks *self, const char *key, EmberText value)
{
  return ember_profile_builder_label(self->builder, ember_text(key), value);
}

/* What follows the first `key`; empty without one. */
static EmberText
after(EmberText text, const char *key)
{
  const char *found = ember_text_find(text, key);

  return ember_text_after(text, found ? (gsize)(found - text.data) + strlen(key) : text.length);
}

static EmberText
until(EmberText text, const char *ends)
{
  gsize length = 0;

  while (length < text.length && !strchr(ends, text.data[length]))
    length++;
  return (EmberText){text.data, length};
}

/* "<0x7f10> (a shop.Ledger)", "<shop.Ledger@5e2d>" or "shop.Ledger@5e2d". Gives its id, or NULL. */
static const char *
parse_lock(EmberJstackLocks *self, EmberText text, EmberText *class)
{
  EmberText hash;

  text = ember_text_trim(text);
  gboolean is_bracketed = ember_dump_skip(&text, "<");
  EmberText id = until(text, is_bracketed ? ">" : " ,");

  *class = until(after(text, "(a "), " )");
  if (class->length == 0 && !ember_dump_split_last(id, "@", class, &hash))
    return NULL;
  return intern(self, id);
}

static void
read_awaited(EmberJstackLocks *self, EmberText text)
{
  EmberText class;
  const char *lock = self->thread.lock ? NULL : parse_lock(self, text, &class);
  EmberText owner = after(text, "owned by \""), rest;

  if (lock) {
    g_autofree char *name = ember_java_dup_class_name(class);

    self->thread.lock = lock;
    self->thread.class = add_label(self, EMBER_KEY_CLASS, ember_text(name));
  }
  if (ember_dump_split_last(owner, "\"", &owner, &rest))
    self->thread.owner = add_label(self, EMBER_KEY_OWNER, owner);
  self->lacks_reference = !self->thread.lock && ember_text_find(text, "<no object reference");
}

static void
read_held(EmberJstackLocks *self, EmberText text)
{
  EmberText class;
  const char *lock = parse_lock(self, text, &class);

  if (self->lacks_reference)
    read_awaited(self, text);
  if (lock)
    g_ptr_array_add(self->held, (char *)lock);
}

void
ember_jstack_locks_read(EmberJstackLocks *self, EmberText line)
{
  static const char *const waits[] = {"waiting to lock ", "parking to wait for ", "waiting on ",
                                      "blocked on ", "waiting to re-lock in wait() "};

  if (!ember_dump_skip(&line, "- ")) {
    /* ThreadMXBean's header: Id=12 BLOCKED on shop.Ledger@5e2d owned by "flusher" Id=11 */
    if (ember_text_find(line, "Id="))
      read_awaited(self, after(line, " on "));
    return;
  }
  line = ember_text_trim(line);
  for (gsize i = 0; i < G_N_ELEMENTS(waits); i++) {
    if (ember_dump_skip(&line, waits[i])) {
      read_awaited(self, line);
      return;
    }
  }
  /* With no verb, it is in the list of ownable synchronizers. */
  if (ember_dump_skip(&line, "locked ") || ember_text_has_prefix(line, "<") ||
      !ember_text_find(line, " "))
    read_held(self, line);
}

void
ember_jstack_locks_end_thread(EmberJstackLocks *self, const char *name, EmberSampleId sample,
                              const char *state)
{
  const char *holder = self->held->len ? intern(self, ember_text(name)) : NULL;
  Waiter waiter = self->thread;

  /* A thread in Object.wait() is still said to have locked the monitor that it gave up. */
  for (guint i = 0; i < self->held->len; i++)
    if (self->held->pdata[i] != waiter.lock)
      g_hash_table_insert(self->holders, self->held->pdata[i], (char *)holder);

  /* Nor is it kept waiting by whoever has that monitor now. */
  if (g_strcmp0(state, EMBER_STATE_WAITING) == 0) {
    waiter.lock = NULL;
    waiter.owner = 0;
  }
  waiter.sample = sample;
  waiter.state = add_label(self, EMBER_KEY_STATE, ember_text(state));
  if (sample != EMBER_NONE && ember_profile_builder_charge(self->builder, sizeof waiter))
    g_array_append_val(self->waiters, waiter);

  self->thread = (Waiter){0};
  self->lacks_reference = FALSE;
  g_ptr_array_set_size(self->held, 0);
}

void
ember_jstack_locks_end_dump(EmberJstackLocks *self)
{
  for (guint i = 0; i < self->waiters->len; i++) {
    const Waiter *waiter = &g_array_index(self->waiters, Waiter, i);
    const char *holder = g_hash_table_lookup(self->holders, waiter->lock);
    EmberLabelId labels[] = {waiter->state, waiter->class,
                             waiter->owner ? waiter->owner
                                           : add_label(self, EMBER_KEY_OWNER, ember_text(holder))};

    ember_profile_builder_set_labels(
        self->builder, waiter->sample,
        ember_profile_builder_label_set(self->builder, labels, G_N_ELEMENTS(labels)));
  }
  g_array_set_size(self->waiters, 0);
  g_hash_table_remove_all(self->holders);
  g_string_chunk_clear(self->strings);
}
