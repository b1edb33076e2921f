/* A profile's threads arranged under merged files, processes and pools. Needs no GTK. */
#pragma once

#include "model/tree/ember-query.h"

typedef enum {
  EMBER_THREAD_GROUP_ALL,
  EMBER_THREAD_GROUP_SOURCE,
  EMBER_THREAD_GROUP_PROCESS,
  EMBER_THREAD_GROUP_POOL,
  EMBER_THREAD_GROUP_THREAD,
} EmberThreadGroupKind;

typedef struct {
  EmberThreadGroupKind kind;
  const char *name; /* "" for all threads */
  guint32 parent;
  guint32 end; /* the group and all within it are [its index, end) */
  guint32 depth;
  guint32 n_threads;
  EmberThreadId thread; /* EMBER_NONE unless it is one thread */
  const char *title;    /* `name`, with only the id that a thread needs to be told from others */
} EmberThreadGroup;

/* In preorder; group 0 holds every thread. A group that would hold the same threads as its parent
 * is left out, as is a process or pool of one thread. Immutable and reference counted. */
typedef struct {
  EmberProfile *profile;
  guint32 n_groups;
  EmberThreadGroup *groups;
  guint32 *thread_group; /* per thread; a thread's earlier names lead to its latest */

  /*< private >*/
  GStringChunk *names;
} EmberThreadGroups;

EmberThreadGroups *ember_thread_groups_new(EmberProfile *profile);
EmberThreadGroups *ember_thread_groups_ref(EmberThreadGroups *self);
void ember_thread_groups_unref(EmberThreadGroups *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberThreadGroups, ember_thread_groups_unref)

/* "worker-*" for "worker-12"; the name itself if it has no serial number. */
char *ember_thread_dup_pool_name(const char *name);

/* From a weight per thread to a weight per group. */
gint64 *ember_thread_groups_weigh(const EmberThreadGroups *self, const gint64 *thread_weights);

/* The groups to list, as guint32, siblings heaviest first. `is_expanded` has a byte per group.
 * A `filter` that is not empty lists, expanded or not, the threads whose label or whose groups'
 * names contain it in any case, with their groups. */
GArray *ember_thread_groups_list(const EmberThreadGroups *self, const gint64 *weights,
                                 const guint8 *is_expanded, const char *filter);

/* Choices are a byte per group, of which only those of single threads are read. */

/* How many threads within `group` are chosen. */
guint32 ember_thread_groups_count_chosen(const EmberThreadGroups *self, const guint8 *chosen,
                                         guint32 group);
/* Replaces the query's thread filter. Choosing none or all of the threads filters nothing. */
void ember_thread_groups_apply(const EmberThreadGroups *self, const guint8 *chosen,
                               EmberQuery *query);
