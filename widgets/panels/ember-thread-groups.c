/* Arranges threads under merged files, processes and pools. */
#include "widgets/panels/ember-thread-groups.h"

#include <stdlib.h>
#include <string.h>

#define N_LEVELS 3

/* A thread with the names of its file, process and pool, each "" if it has none. */
typedef struct {
  EmberThreadId thread;
  const char *level[N_LEVELS];
} Member;

static gboolean
ends_word(char c)
{
  return !g_ascii_isalnum(c);
}

char *
ember_thread_dup_pool_name(const char *name)
{
  const char *end = name + strlen(name);
  const char *ids = name[0] == '[' ? g_strrstr(name, " tid=") : NULL;
  if (ids) {
    name++;
    end = ids;
  }

  /* The last number that ends the name or stands alone: "C2 Compiler" has none. */
  for (const char *after = end; after > name; after--) {
    const char *start = after;
    while (start > name && g_ascii_isdigit(start[-1]))
      start--;
    if (start == after)
      continue;
    if (start > name && (after == end || (ends_word(start[-1]) && ends_word(*after))))
      return g_strdup_printf("%.*s*%.*s", (int)(start - name), name, (int)(end - after), after);
    after = start + 1;
  }
  return g_strndup(name, end - name);
}

static Member
describe_member(EmberThreadGroups *self, EmberThreadId id)
{
  const EmberThread *thread = &self->profile->threads[id];
  g_autofree char *process = NULL;
  g_autofree char *pool = NULL;

  if (thread->pid != EMBER_UNKNOWN)
    process = g_strdup_printf("%s%s[%lld]", thread->process, *thread->process ? " " : "",
                              (long long)thread->pid);
  pool = ember_thread_dup_pool_name(thread->name);
  /* Root frames such as "sha1" and "sha256" are functions, not a pool. */
  if (pool && !ember_thread_is_real(thread) && !strstr(pool, "-*") && !strstr(pool, "#*"))
    g_clear_pointer(&pool, g_free);

  return (Member){id,
                  {thread->source,
                   g_string_chunk_insert_const(self->names, process ? process : thread->process),
                   g_string_chunk_insert_const(self->names, pool ? pool : "")}};
}

static int
compare_members(const void *a, const void *b)
{
  const Member *first = a;
  const Member *second = b;
  for (guint level = 0; level < N_LEVELS; level++) {
    int order = strcmp(first->level[level], second->level[level]);
    if (order)
      return order;
  }
  return (first->thread > second->thread) - (first->thread < second->thread);
}

static guint32
add_group(GArray *groups, EmberThreadGroupKind kind, const char *name, guint32 parent,
          guint32 n_threads)
{
  EmberThreadGroup group = {kind, name, parent, groups->len + 1, 0, n_threads, EMBER_NONE, name};
  if (groups->len)
    group.depth = g_array_index(groups, EmberThreadGroup, parent).depth + 1;
  g_array_append_val(groups, group);
  return groups->len - 1;
}

/* Where the run of members that share the name at `level` with `start` ends, within `limit`. */
static guint32
find_run_end(const Member *members, guint32 start, guint32 limit, guint level)
{
  guint32 end = start + 1;
  while (end < limit && g_str_equal(members[end].level[level], members[start].level[level]))
    end++;
  return end;
}

/* The label of a merged file's thread may start with that file, which heads its group already. */
static const char *
drop_source(const char *label, const char *source)
{
  gsize length = strlen(source);
  gboolean repeats = g_str_has_prefix(label, source) && g_str_has_prefix(label + length, ": ");
  return length > 0 && repeats ? label + length + 2 : label;
}

static void
add_members(EmberThreadGroups *self, GArray *groups, const Member *members, guint32 n_members)
{
  /* Per level, below all threads: where the open run ends, and the group that takes its members. */
  guint32 run_end[N_LEVELS + 1] = {n_members};
  guint32 holder[N_LEVELS + 1] = {add_group(groups, EMBER_THREAD_GROUP_ALL, "", 0, n_members)};

  for (guint32 i = 0; i < n_members; i++) {
    for (guint level = 0; level < N_LEVELS; level++) {
      if (i < run_end[level + 1])
        continue;
      run_end[level + 1] = find_run_end(members, i, run_end[level], level);
      guint32 size = run_end[level + 1] - i;
      const char *name = members[i].level[level];
      gboolean is_worthwhile =
          *name && (size > 1 || level == 0) &&
          size < g_array_index(groups, EmberThreadGroup, holder[level]).n_threads;
      holder[level + 1] = is_worthwhile ? add_group(groups, EMBER_THREAD_GROUP_SOURCE + level, name,
                                                    holder[level], size)
                                        : holder[level];
    }
    EmberThreadId thread = members[i].thread;
    const char *source = members[i].level[0];
    guint32 leaf =
        add_group(groups, EMBER_THREAD_GROUP_THREAD,
                  drop_source(self->profile->threads[thread].label, source), holder[N_LEVELS], 1);
    g_array_index(groups, EmberThreadGroup, leaf).thread = thread;
    self->thread_group[thread] = leaf;
    for (guint level = 0; level <= N_LEVELS; level++)
      g_array_index(groups, EmberThreadGroup, holder[level]).end = groups->len;
  }
}

static void
shorten_titles(EmberThreadGroups *self)
{
  g_autoptr(GHashTable) has_twin = g_hash_table_new(g_str_hash, g_str_equal);
  const EmberThread *threads = self->profile->threads;

  for (EmberThreadId id = 0; id < self->profile->n_threads; id++)
    if (threads[id].latest == id)
      g_hash_table_insert(has_twin, (gpointer)threads[id].name,
                          GINT_TO_POINTER(g_hash_table_contains(has_twin, threads[id].name)));
  for (EmberThreadGroup *group = self->groups; group < self->groups + self->n_groups; group++) {
    const EmberThread *thread = group->thread == EMBER_NONE ? NULL : &threads[group->thread];
    if (!thread || thread->origin != EMBER_THREAD_RECORDED || !*thread->name ||
        thread->tid == EMBER_UNKNOWN)
      continue;
    g_autofree char *numbered =
        g_strdup_printf("%s [%" G_GINT64_FORMAT "]", thread->name, thread->tid);
    group->title = g_hash_table_lookup(has_twin, thread->name)
                       ? g_string_chunk_insert(self->names, numbered)
                       : thread->name;
  }
}

EmberThreadGroups *
ember_thread_groups_new(EmberProfile *profile)
{
  EmberThreadGroups *self = g_atomic_rc_box_new0(EmberThreadGroups);
  self->profile = g_object_ref(profile);
  self->names = g_string_chunk_new(4096);
  self->thread_group = g_new0(guint32, profile->n_threads);

  g_autofree Member *members = g_new(Member, profile->n_threads + 1);
  guint32 n_members = 0;
  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    if (profile->threads[id].latest == id)
      members[n_members++] = describe_member(self, id);
  qsort(members, n_members, sizeof *members, compare_members);

  GArray *groups = g_array_new(FALSE, FALSE, sizeof(EmberThreadGroup));
  add_members(self, groups, members, n_members);
  for (EmberThreadId id = 0; id < profile->n_threads; id++)
    self->thread_group[id] = self->thread_group[profile->threads[id].latest];
  self->n_groups = groups->len;
  self->groups = (gpointer)g_array_free(groups, FALSE);
  shorten_titles(self);
  return self;
}

EmberThreadGroups *
ember_thread_groups_ref(EmberThreadGroups *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_groups(gpointer data)
{
  EmberThreadGroups *self = data;
  g_object_unref(self->profile);
  g_free(self->groups);
  g_free(self->thread_group);
  g_string_chunk_free(self->names);
}

void
ember_thread_groups_unref(EmberThreadGroups *self)
{
  g_atomic_rc_box_release_full(self, clear_groups);
}

gint64 *
ember_thread_groups_weigh(const EmberThreadGroups *self, const gint64 *thread_weights)
{
  gint64 *weights = g_new0(gint64, self->n_groups);
  for (EmberThreadId id = 0; id < self->profile->n_threads; id++)
    weights[self->thread_group[id]] += thread_weights[id];
  for (guint32 i = self->n_groups - 1; i > 0; i--)
    weights[self->groups[i].parent] += weights[i];
  return weights;
}

/* A byte per group: whether it, a group around it or one within it has `filter` in its name. */
static guint8 *
match_groups(const EmberThreadGroups *self, const char *filter)
{
  g_autofree char *needle = g_utf8_casefold(filter, -1);
  guint8 *matches = g_new0(guint8, self->n_groups);

  for (guint32 i = 1; i < self->n_groups; i++) {
    g_autofree char *name = g_utf8_casefold(self->groups[i].name, -1);
    matches[i] = matches[self->groups[i].parent] || strstr(name, needle);
  }
  for (guint32 i = self->n_groups - 1; i > 0; i--)
    matches[self->groups[i].parent] |= matches[i];
  return matches;
}

static int
compare_lightest_first(gconstpointer a, gconstpointer b, gpointer data)
{
  const gint64 *weights = data;
  guint32 first = *(const guint32 *)a;
  guint32 second = *(const guint32 *)b;
  if (ABS(weights[first]) != ABS(weights[second]))
    return ABS(weights[first]) < ABS(weights[second]) ? -1 : 1;
  return first < second ? 1 : -1;
}

GArray *
ember_thread_groups_list(const EmberThreadGroups *self, const gint64 *weights,
                         const guint8 *is_expanded, const char *filter)
{
  g_autofree guint8 *matches = *filter ? match_groups(self, filter) : NULL;
  g_autofree guint32 *pending = g_new0(guint32, self->n_groups);
  guint32 n_pending = 1;
  GArray *listed = g_array_new(FALSE, FALSE, sizeof(guint32));

  while (n_pending) {
    guint32 group = pending[--n_pending];
    g_array_append_val(listed, group);
    if (!matches && group != 0 && !is_expanded[group])
      continue;

    guint32 first = n_pending;
    for (guint32 child = group + 1; child < self->groups[group].end;
         child = self->groups[child].end)
      if (!matches || matches[child])
        pending[n_pending++] = child;
    g_qsort_with_data(pending + first, n_pending - first, sizeof *pending, compare_lightest_first,
                      (gpointer)weights);
  }
  return listed;
}

guint32
ember_thread_groups_count_chosen(const EmberThreadGroups *self, const guint8 *chosen, guint32 group)
{
  guint32 count = 0;
  for (guint32 i = group; i < self->groups[group].end; i++)
    count += self->groups[i].thread != EMBER_NONE && chosen[i];
  return count;
}

void
ember_thread_groups_apply(const EmberThreadGroups *self, const guint8 *chosen, EmberQuery *query)
{
  g_ptr_array_set_size(query->thread_patterns, 0);
  g_ptr_array_set_size(query->thread_labels, 0);
  if (ember_thread_groups_count_chosen(self, chosen, 0) == self->groups[0].n_threads)
    return;
  for (guint32 i = 0; i < self->n_groups; i++)
    if (self->groups[i].thread != EMBER_NONE && chosen[i])
      g_ptr_array_add(query->thread_labels, g_strdup(self->groups[i].name));
}
