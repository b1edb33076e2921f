/* Whose code a function is, as far as its name, module and source file tell. */
#pragma once

#include <glib.h>

typedef enum {
  EMBER_ORIGIN_OWN,
  EMBER_ORIGIN_LIBRARY,
  EMBER_ORIGIN_RUNTIME, /* with the standard library and the kernel */
  EMBER_ORIGIN_NONE,    /* not code: the root, a thread */
} EmberOrigin;

/* What a rule is held against. */
typedef enum {
  EMBER_RULE_NAME,        /* its start; `.` stands for `/` too, and for the end of the name */
  EMBER_RULE_GO_NAME,     /* the same, in a Go program */
  EMBER_RULE_MODULE,      /* the start of the module's file name */
  EMBER_RULE_LIBRARY_DIR, /* any part of a shared library's path */
  EMBER_RULE_FILE,        /* any part of the source file's path */
  EMBER_RULE_FILE_START,
  EMBER_RULE_WAITS, /* the whole name of a function in which a thread sleeps */
  EMBER_RULE_IDLES, /* or a processor */
  EMBER_N_RULE_TYPES,
} EmberRuleType;

typedef struct {
  EmberRuleType type;
  EmberOrigin origin;
  const char *words; /* separated by spaces; `␣` is a space within one */
} EmberOriginRule;

/* Ends with NULL words. */
extern const EmberOriginRule ember_origin_rules[];

/* These give EMBER_ORIGIN_OWN where no rule applies. */
EmberOrigin ember_origin_of_name(const char *name, gboolean is_go);
EmberOrigin ember_origin_of_module(const char *module);
EmberOrigin ember_origin_of_file(const char *file);

/* Whether a sample that ends in this function did no work: always, if `is_on_cpu`, and otherwise
 * because a profiler that watches the clock found the thread asleep. */
gboolean ember_symbol_waits(const char *name, gboolean is_on_cpu);
