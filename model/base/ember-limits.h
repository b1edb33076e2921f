/* The bounds on what a file may make us do. Each has an option that raises it. */
#pragma once

#include <glib.h>

typedef enum {
  EMBER_LIMIT_LINE,    /* bytes in a line or token: --max-line */
  EMBER_LIMIT_NESTING, /* levels of JSON, markup or other nested records: --max-nesting */
  EMBER_LIMIT_DEPTH,   /* frames in a stack: --max-depth */
  EMBER_LIMIT_MEMORY,  /* bytes held beyond EMBER_MEMORY_PER_BYTE per byte of file: --max-memory */
  EMBER_N_LIMITS,
} EmberLimit;

#define EMBER_MEMORY_PER_BYTE 64

typedef struct {
  guint64 most[EMBER_N_LIMITS];
} EmberLimits;

const EmberLimits *ember_limits_get_default(void);

/* The option that sets `limit`, without its dashes. */
const char *ember_limit_get_option(EmberLimit limit);

/* Sets an EMBER_ERROR_LIMIT that names the limit, its value and its option. Returns FALSE. */
gboolean ember_limits_refuse(const EmberLimits *limits, EmberLimit limit, GError **error);
