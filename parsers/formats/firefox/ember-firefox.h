/* A Firefox profile as it is read: Gecko or processed, of any version. Versions differ in where
 * tables lie and which columns they have, so the reader goes by what is there. */
#pragma once

#include "parsers/adapters/ember-json-frames.h"
#include "parsers/formats/firefox/ember-firefox-table.h"

typedef enum {
  EMBER_TABLE_STACKS,
  EMBER_TABLE_FRAMES,
  EMBER_TABLE_FUNCTIONS,
  EMBER_TABLE_RESOURCES,
  EMBER_TABLE_SOURCES,
  EMBER_TABLE_SAMPLES,
  EMBER_TABLE_JS_ALLOCATIONS,
  EMBER_TABLE_NATIVE_ALLOCATIONS,
  EMBER_N_TABLES,
} EmberTableRole;

typedef struct {
  char *name;
  /* Where a Gecko profile's process had it mapped. */
  guint64 start;
  guint64 end;
  guint64 offset;
} EmberFirefoxLibrary;

/* What a thread holds for itself, or a process for all of its threads. Any pointer may be NULL. */
typedef struct {
  EmberFirefoxTable *tables[EMBER_N_TABLES];
  GPtrArray *strings;
  GArray *libraries;
  EmberStackId *stacks; /* per row of the stack table, once that is resolved */
} EmberFirefoxScope;

typedef struct {
  EmberFirefoxScope scope;
  char *product;
  char *time_unit;
  char *cpu_unit;
  double start_time; /* what its samples' times count from, in milliseconds; or NaN */
  gint64 version;    /* these two are 0 if absent */
  gint64 processed_version;
  gboolean has_sorted_libraries;
} EmberFirefoxProcess;

typedef struct {
  EmberFirefoxScope scope;
  EmberFirefoxProcess *process;
  char *name;
  char *process_name;
  gint64 pid; /* these two may be EMBER_UNKNOWN */
  gint64 tid;
} EmberFirefoxThread;

typedef struct {
  GPtrArray *processes; /* a processed profile counts as one */
  GPtrArray *threads;
} EmberFirefoxFile;

EmberFirefoxFile *ember_firefox_file_read(EmberJson *json, EmberProfileBuilder *builder);
void ember_firefox_file_free(EmberFirefoxFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFirefoxFile, ember_firefox_file_free)

/* The stack of each row of the thread's stack table; NULL if a table that they need is missing. */
const EmberStackId *ember_firefox_thread_get_stacks(EmberFirefoxThread *self, EmberScripts *scripts,
                                                    guint32 *count);

/* The function that a Gecko frame's location names. `libraries` is sorted, or NULL. */
EmberFunctionId ember_firefox_parse_location(EmberText location, const GArray *libraries,
                                             EmberScripts *scripts);
