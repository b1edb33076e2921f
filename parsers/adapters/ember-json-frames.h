/* What the JSON formats share in making frames, stacks and threads. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* Script functions are told apart by where they are defined. */
typedef struct {
  EmberProfileBuilder *builder;
  GArray *columns; /* per function, 1 + the column it was first seen at; 0 until then */
  struct EmberRecentFrame *recent;
} EmberScripts;

EmberScripts ember_scripts_init(EmberProfileBuilder *builder);
void ember_scripts_clear(EmberScripts *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberScripts, ember_scripts_clear)

/* Lines and columns count from 1, and are 0 if unknown. An anonymous function is named after its
 * place. */
EmberFunctionId ember_scripts_function(EmberScripts *self, EmberText name, EmberText url,
                                       guint32 line, guint32 column);

/* The frame, on no line, of that function. For files that spell a function out again at every
 * mention: a recent one is found in one step. */
EmberFrameId ember_scripts_frame(EmberScripts *self, EmberText name, EmberText url, guint32 line,
                                 guint32 column);

/* A file's number as a line or column: 0 unless it is a possible one. */
static inline guint32
ember_line_from(gint64 number)
{
  return number > 0 && number <= G_MAXINT32 ? (guint32)number : 0;
}

/* For tables keyed by a file's ids. g_int64_hash() ignores the upper half before GLib 2.76. */
static inline guint
ember_id_hash(gconstpointer id)
{
  return *(const guint64 *)id * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) >> 32;
}

/* A node of a tree that a file gives as links to parents, in any order. */
typedef struct {
  guint32 parent;     /* an index, EMBER_NONE for a root, or EMBER_LINK_DANGLING */
  EmberFrameId frame; /* EMBER_ROOT for a node that adds no frame */
} EmberLink;

#define EMBER_LINK_DANGLING (EMBER_NONE - 1)

/* The stack of each of `links`. Links that dangle or close a cycle are cut, with a warning. */
EmberStackId *ember_links_resolve(const EmberLink *links, guint32 count,
                                  EmberProfileBuilder *builder);

/* Adds a thread that no other call can return, whatever its name and ids. */
EmberThreadId ember_add_distinct_thread(EmberProfileBuilder *builder, const char *name, gint64 pid,
                                        gint64 tid);
/* Heads stacks with their thread's name by default, if more than one thread has weight. */
void ember_group_several_threads(EmberProfileBuilder *builder);
