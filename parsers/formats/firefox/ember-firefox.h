/* A Firefox profile as it is read: Gecko or processed, of any version. Versions differ in where
 * tables lie and which columns they have, so the reader goes by what is there. */
#pragma once

#include "parsers/adapters/ember-counters.h"
#include "parsers/adapters/ember-json-fields.h"
#include "parsers/adapters/ember-json-frames.h"
#include "parsers/adapters/ember-markers.h"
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
  char *path;
  char *build_id;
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
  EmberStackId *stacks;    /* per row of the stack table, once that is resolved */
  EmberLabelSetId *labels; /* likewise; NULL if there are no categories */
} EmberFirefoxScope;

typedef struct {
  char *name;
  char *category;
  char *graph_type;
  gint64 pid; /* or EMBER_UNKNOWN */
  EmberFirefoxTable *samples;
} EmberFirefoxCounter;

typedef struct {
  EmberFirefoxScope scope;
  char *product;
  char *importer;
  char *time_unit;
  char *cpu_unit;
  double start_time; /* what its samples' times count from, in milliseconds; or NaN */
  gint64 version;    /* these two are 0 if absent */
  gint64 processed_version;
  gboolean has_sorted_libraries;
  double shift; /* from its times to those of the earliest process */
  gint64 pid;   /* of one of its threads, or EMBER_UNKNOWN */
  guint32 default_category;
  /* These may be NULL. */
  GPtrArray *categories;
  GHashTable
      *indexed_fields; /* "TYPE KEY" of the markers' fields that are indexes in the strings */
  GArray *counters;
} EmberFirefoxProcess;

/* What a row of the markers holds beside its name and times: a run of its thread's fields. */
typedef struct {
  guint32 row;
  guint first;
  guint end;
  gboolean is_allocation; /* and so a sample instead */
} EmberFirefoxPayload;

typedef struct {
  EmberFirefoxScope scope;
  EmberFirefoxProcess *process;
  char *name;
  char *process_name;
  gint64 pid; /* these two may be EMBER_UNKNOWN */
  gint64 tid;
  EmberFirefoxTable *markers;
  GArray *payloads; /* by row */
  EmberJsonFields fields;
} EmberFirefoxThread;

typedef struct {
  GPtrArray *processes; /* a processed profile counts as one */
  GPtrArray *threads;
} EmberFirefoxFile;

EmberFirefoxFile *ember_firefox_file_read(EmberJson *json, EmberProfileBuilder *builder);
void ember_firefox_file_free(EmberFirefoxFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFirefoxFile, ember_firefox_file_free)

/* Moves to the value of the current object's next member called `wanted`. */
gboolean ember_firefox_next_member(EmberJson *json, const char *wanted);
void ember_firefox_thread_read_markers(EmberFirefoxThread *self, EmberJson *json,
                                       EmberProfileBuilder *builder);
void ember_firefox_process_read_schemas(EmberFirefoxProcess *self, EmberJson *json,
                                        EmberProfileBuilder *builder);
void ember_firefox_process_read_counters(EmberFirefoxProcess *self, EmberJson *json,
                                         EmberProfileBuilder *builder);

/* In nanoseconds on the profile's clock, or EMBER_UNKNOWN. */
gint64 ember_firefox_process_get_time(const EmberFirefoxProcess *self, double milliseconds);
void ember_firefox_thread_add_markers(const EmberFirefoxThread *self, EmberThreadId id,
                                      EmberMarkers *markers, EmberProfileBuilder *builder);
void ember_firefox_counter_add(const EmberFirefoxCounter *self, const EmberFirefoxProcess *process,
                               EmberCounters *counters);

/* The stack of each row of the thread's stack table; NULL if a table that they need is missing. */
const EmberStackId *ember_firefox_thread_get_stacks(EmberFirefoxThread *self, EmberScripts *scripts,
                                                    guint32 *count);
/* After that, the category of each row; NULL if the profile names none. */
const EmberLabelSetId *ember_firefox_thread_get_labels(const EmberFirefoxThread *self);

/* The library that a Gecko frame's location is an address in, or NULL. */
const EmberFirefoxLibrary *ember_firefox_locate(EmberText location, const GArray *libraries,
                                                guint64 *address);
/* Adds a function, and names it "libc.so.6+0x1f20" if its symbol is only an address. */
EmberFunctionId ember_firefox_add_native_function(EmberProfileBuilder *builder,
                                                  EmberFunctionInfo info);
gboolean ember_firefox_is_address(EmberText symbol);
/* The function that a Gecko frame's location names. `libraries` is sorted, or NULL. */
EmberFunctionId ember_firefox_parse_location(EmberText location, const GArray *libraries,
                                             EmberScripts *scripts);
