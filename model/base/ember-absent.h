/* The values that stand for nothing. */
#pragma once

#include <glib.h>

/* An absent index. */
#define EMBER_NONE G_MAXUINT32
/* An absent count, time or id. */
#define EMBER_UNKNOWN G_MININT64
