/* The builder's threads: those that the file records, those that root frames name, and the labels
 * and rows of both. */
#include "model/base/ember-memory.h"
#include "model/profile/ember-profile-builder-private.h"
#include "model/symbols/ember-symbol.h"

EmberThreadId
ember_profile_builder_thread_from(EmberProfileBuilder *self, const char *source, EmberText name,
                                  gint64 pid, gint64 tid)
{
  EmberProfile *profile = self->profile;
  struct {
    gint64 pid, tid;
    const char *source, *name;
  } key = {pid, tid, ember_profile_builder_intern(self, ember_text(source)),
           ember_profile_builder_intern(self, name)};
  const EmberInternEntry *entry = ember_intern_find(&self->threads, EMBER_INTERN_KEY(key));

  if (entry)
    return entry->value;
  if (!ember_profile_builder_reserve(self, (gpointer *)&profile->threads, sizeof(EmberThread),
                                     profile->n_threads, &self->thread_capacity))
    return 0;
  profile->threads[profile->n_threads] = (EmberThread){
      .name = key.name,
      .label = key.name,
      .process = "",
      .source = key.source,
      .pid = pid,
      .tid = tid,
      .latest = profile->n_threads,
  };
  return ember_intern_add(&self->threads, EMBER_INTERN_KEY(key), profile->n_threads++)->value;
}

EmberThreadId
ember_profile_builder_thread(EmberProfileBuilder *self, EmberText name, gint64 pid, gint64 tid)
{
  return ember_profile_builder_thread_from(self, "", name, pid, tid);
}

void
ember_profile_builder_name_thread(EmberProfileBuilder *self, EmberThreadId thread, EmberText name)
{
  if (!self->error)
    self->profile->threads[thread].name = ember_profile_builder_intern(self, name);
}

void
ember_profile_builder_name_process(EmberProfileBuilder *self, EmberThreadId thread, EmberText name)
{
  if (!self->error)
    self->profile->threads[thread].process = ember_profile_builder_intern(self, name);
}

void
ember_profile_builder_set_thread_origin(EmberProfileBuilder *self, EmberThreadId thread,
                                        EmberThreadOrigin origin)
{
  if (!self->error)
    self->profile->threads[thread].origin = origin;
}

static EmberThreadId
add_no_thread(EmberProfileBuilder *self)
{
  EmberThreadId thread =
      ember_profile_builder_thread(self, ember_text("(no thread)"), EMBER_UNKNOWN, EMBER_UNKNOWN);

  ember_profile_builder_set_thread_origin(self, thread, EMBER_THREAD_ROOT_FRAME);
  return thread;
}

/* Root frames are threads all together or not at all: `main` beside `worker-1` and `worker-2` is
 * one, and `sha-256` among functions is not. */
static gboolean
roots_are_threads(const EmberProfile *profile)
{
  guint32 n_roots = 0, n_named = 0;

  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    gint64 pid, tid;

    if (profile->stack_parent[stack] != EMBER_ROOT)
      continue;
    n_roots++;
    EmberFunctionId function = profile->frames[profile->stack_frame[stack]].function;
    n_named += ember_symbol_names_thread(profile->functions[function].name, &pid, &tid);
  }
  return n_named > n_roots / 2;
}

static EmberThreadId
add_root_thread(EmberProfileBuilder *self, EmberStackId root, gboolean is_thread)
{
  EmberProfile *profile = self->profile;
  EmberFunctionId id = profile->frames[profile->stack_frame[root]].function;
  EmberFunction *function = &profile->functions[id];
  gint64 pid = EMBER_UNKNOWN, tid = EMBER_UNKNOWN;
  EmberThreadId thread;

  if (is_thread && ember_symbol_names_thread(function->name, &pid, &tid))
    function->kind = EMBER_KIND_GROUP;
  thread = ember_profile_builder_thread(self, ember_text(function->name), pid, tid);
  ember_profile_builder_set_thread_origin(self, thread,
                                          is_thread ? EMBER_THREAD_FRAME : EMBER_THREAD_ROOT_FRAME);
  return thread;
}

/* Per stack, the thread that its root frame stands for. */
static EmberThreadId *
split_by_root(EmberProfileBuilder *self)
{
  const EmberProfile *profile = self->profile;
  EmberThreadId *owner = ember_new_large(EmberThreadId, profile->n_stacks);
  gboolean are_threads = roots_are_threads(profile);

  owner[EMBER_ROOT] = EMBER_NONE;
  for (EmberStackId stack = 1; stack < profile->n_stacks; stack++) {
    EmberStackId parent = profile->stack_parent[stack];

    owner[stack] = parent == EMBER_ROOT ? add_root_thread(self, stack, are_threads) : owner[parent];
  }
  return owner;
}

static void
give_samples_threads(EmberProfileBuilder *self)
{
  EmberProfile *profile = self->profile;
  g_autofree EmberThreadId *owner = NULL;

  if (profile->n_threads == 0 && ember_profile_has_stacks(profile))
    owner = split_by_root(self);

  for (guint64 i = 0; i < (guint64)profile->n_samples + profile->n_spans; i++) {
    EmberSpan *span = i < profile->n_samples ? NULL : &profile->spans[i - profile->n_samples];
    EmberThreadId *thread = span ? &span->thread : &profile->sample_thread[i];

    if (*thread == EMBER_NONE && owner)
      *thread = owner[span ? span->stack : profile->sample_stack[i]];
    if (*thread == EMBER_NONE)
      *thread = add_no_thread(self);
  }
}

static const char *
intern_and_free(EmberProfileBuilder *self, char *text)
{
  const char *kept = ember_profile_builder_intern(self, ember_text(text));

  g_free(text);
  return kept;
}

/* The first of the threads offered with this source and these ids. */
static EmberThreadId
claim(EmberIntern *claims, const EmberThread *thread, gint64 tid, EmberThreadId id)
{
  gint64 key[] = {(gintptr)thread->source, thread->pid, tid};
  const EmberInternEntry *entry = ember_intern_find(claims, EMBER_INTERN_KEY(key));

  return (entry ? entry : ember_intern_add(claims, EMBER_INTERN_KEY(key), id))->value;
}

static void
link_renamed_threads(EmberProfileBuilder *self)
{
  EmberIntern claims;

  ember_intern_init(&claims, self->keys);
  for (EmberThreadId id = self->profile->n_threads; id-- > 0;) {
    EmberThread *thread = &self->profile->threads[id];

    if (thread->tid != EMBER_UNKNOWN && thread->origin == EMBER_THREAD_RECORDED)
      thread->latest = claim(&claims, thread, thread->tid, id);
    if (*thread->name)
      continue;
    thread->name =
        thread->tid == EMBER_UNKNOWN
            ? "(unnamed)"
            : intern_and_free(self, g_strdup_printf("Thread %lld", (long long)thread->tid));
  }
  ember_intern_clear(&claims);
}

/* A process takes the name that a thread gives it, else its main thread's, else its first's. */
static void
name_processes(EmberProfileBuilder *self)
{
  EmberThread *threads = self->profile->threads;
  guint32 n_threads = self->profile->n_threads;
  EmberIntern claims;

  ember_intern_init(&claims, self->keys);
  for (EmberThreadId id = 0; id < n_threads; id++)
    if (*threads[id].process)
      claim(&claims, &threads[id], 0, id);
  for (EmberThreadId id = 0; id < n_threads; id++)
    if (threads[id].pid != EMBER_UNKNOWN && threads[id].pid == threads[id].tid)
      claim(&claims, &threads[id], 0, id);
  for (EmberThreadId id = 0; id < n_threads; id++) {
    if (threads[id].pid == EMBER_UNKNOWN || *threads[id].process)
      continue;
    const EmberThread *head = &threads[claim(&claims, &threads[id], 0, id)];
    threads[id].process = *head->process ? head->process : threads[head->latest].name;
  }
  ember_intern_clear(&claims);
}

static const char *
make_label(EmberProfileBuilder *self, const char *source, const char *name, gint64 pid, gint64 tid)
{
  GString *label = g_string_new(source);

  g_string_append(g_string_append(label, *source ? ": " : ""), name);
  if (pid != EMBER_UNKNOWN && tid != EMBER_UNKNOWN)
    g_string_append_printf(label, " [%lld/%lld]", (long long)pid, (long long)tid);
  else if (pid != EMBER_UNKNOWN || tid != EMBER_UNKNOWN)
    g_string_append_printf(label, " [%lld]", (long long)MAX(pid, tid));
  return intern_and_free(self, g_string_free(label, FALSE));
}

static EmberFunctionId
add_row(EmberProfileBuilder *self, const char *name)
{
  return *name && !self->grouping_is_fixed
             ? ember_profile_builder_row(self, name, EMBER_THREAD_ROW, EMBER_KIND_GROUP)
             : EMBER_ROOT;
}

static void
add_label(EmberProfileBuilder *self, EmberThread *thread, const char *key, const char *value)
{
  EmberLabelId first_new = self->profile->n_labels;
  EmberLabelId label = ember_profile_builder_label(self, ember_text(key), ember_text(value));
  EmberLabel *labels = self->profile->labels;

  labels[labels[label].key].is_of_threads |= labels[label].key >= first_new;
  thread->labels = ember_profile_builder_extend_labels(self, thread->labels, label);
}

static void
label_thread(EmberProfileBuilder *self, EmberThread *thread)
{
  const EmberProfile *profile = self->profile;
  const char *process = thread->process;

  add_label(self, thread, EMBER_KEY_FILE, thread->source);
  if (ember_thread_is_real(thread))
    add_label(self, thread, EMBER_KEY_THREAD, profile->threads[thread->latest].name);
  if (thread->origin == EMBER_THREAD_FRAME || thread->origin == EMBER_THREAD_ROOT_FRAME) {
    thread->label = make_label(self, thread->source, thread->name, EMBER_UNKNOWN, EMBER_UNKNOWN);
    thread->row[EMBER_GROUP_PROCESS] = add_row(self, thread->source);
    return;
  }

  /* Where perf prints no pid, the command is all that is known of the process. */
  if (!*process && profile->default_grouping == EMBER_GROUP_COMMAND && thread->tid != EMBER_UNKNOWN)
    process = thread->name;
  add_label(self, thread, EMBER_KEY_PROCESS, process);
  process = *process ? make_label(self, thread->source, process, thread->pid, EMBER_UNKNOWN)
                     : thread->source;
  thread->label = make_label(self, thread->source, profile->threads[thread->latest].name,
                             thread->pid, thread->tid);
  thread->row[EMBER_GROUP_COMMAND] = add_row(self, thread->name);
  thread->row[EMBER_GROUP_PROCESS] = add_row(self, process);
  thread->row[EMBER_GROUP_THREAD] = add_row(self, thread->label);
}

void
ember_profile_builder_finish_threads(EmberProfileBuilder *self)
{
  give_samples_threads(self);
  link_renamed_threads(self);
  name_processes(self);
  for (EmberThreadId id = 0; id < self->profile->n_threads; id++)
    label_thread(self, &self->profile->threads[id]);
}
