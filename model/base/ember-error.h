#pragma once

#include <glib.h>

#define EMBER_ERROR (ember_error_quark())
GQuark ember_error_quark(void);

typedef enum {
  EMBER_ERROR_UNKNOWN_FORMAT, /* not a profile */
  EMBER_ERROR_MALFORMED,      /* a known format, damaged beyond repair */
  EMBER_ERROR_UNSUPPORTED,    /* a known format in a version or variant that is not read */
  EMBER_ERROR_EMPTY,          /* sound, but with nothing to show */
  EMBER_ERROR_LIMIT,          /* past one of EmberLimits, or too large to count */
  EMBER_ERROR_INCOMPATIBLE,   /* profiles that cannot be merged or compared */
  EMBER_ERROR_QUERY,          /* the query asks for what the profile does not have */
  EMBER_ERROR_PATTERN,        /* an invalid or runaway regular expression */
} EmberError;
