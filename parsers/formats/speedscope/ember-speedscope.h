/* A speedscope file as it is read. Its members come in any order, and a profile's unit or the
 * frames may come last, so nothing reaches the builder until all of it is here. */
#pragma once

#include "parsers/io/ember-faults.h"
#include "parsers/syntax/ember-json.h"

/* Any string here may be NULL. Those marked as ours are Emberscope's additions to the format. */

typedef struct {
  char *name;
  char *file;
  char *symbol; /* these two are ours */
  char *module;
  gint64 line;
  gint64 column;
} EmberSpeedscopeFrame;

/* Each distinct stack is held once. */
typedef struct {
  guint hash;
  EmberStackId id; /* EMBER_NONE until it is in the builder */
  guint32 depth;
  guint32 frames[];
} EmberSpeedscopeStack;

typedef struct {
  EmberNumber at;
  guint32 frame;
  guint32 line : 31;
  guint32 opens : 1;
} EmberSpeedscopeEvent;

/* Stands for a weight, start or end that is missing or is not a number. */
#define EMBER_SPEEDSCOPE_NO_NUMBER ((EmberNumber){EMBER_UNKNOWN, 0})

typedef struct {
  char *type;
  char *name;
  char *unit;
  EmberNumber start;
  EmberNumber end;
  GPtrArray *samples; /* of EmberSpeedscopeStack */
  GArray *weights;    /* of EmberNumber */
  GArray *events;
  gboolean is_cut_short;
  guint64 line;
  /* Ours. */
  char *metric;
  char *measure;
  char *counts;
  char *thread;
  char *process;
  gint64 pid;
  gint64 tid;
  gboolean is_threadless;
} EmberSpeedscopeProfile;

typedef struct {
  char *name;
  char *exporter;
  char *grouping; /* ours */
  gint64 active_profile;
  GArray *frames;
  GPtrArray *profiles;
  GHashTable *stacks;
  EmberFaultCount bad_events;
} EmberSpeedscopeFile;

EmberSpeedscopeFile *ember_speedscope_file_read(EmberJson *json, EmberProfileBuilder *builder);
void ember_speedscope_file_free(EmberSpeedscopeFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSpeedscopeFile, ember_speedscope_file_free)
