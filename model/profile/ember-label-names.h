/* The names that labels, markers and counters have in every format. */
#pragma once

#define EMBER_KEY_CATEGORY "category"
#define EMBER_KEY_CLASS "class" /* allocated, locked, parked on or thrown */
#define EMBER_KEY_CPU "cpu"
#define EMBER_KEY_HOST "host"
#define EMBER_KEY_OWNER "owner" /* the name of the thread that held the lock */
#define EMBER_KEY_PATH "path"
#define EMBER_KEY_STATE "state"

#define EMBER_STATE_RUNNING "running"
#define EMBER_STATE_BLOCKED "blocked"
#define EMBER_STATE_PARKED "parked"
#define EMBER_STATE_WAITING "waiting"
#define EMBER_STATE_SLEEPING "sleeping"
#define EMBER_STATE_IO "in I/O"

#define EMBER_MARKER_GC_PAUSE "GC pause"
#define EMBER_MARKER_SAFEPOINT "Safepoint"
#define EMBER_MARKER_LOST_SAMPLES "Lost samples"

#define EMBER_COUNTER_HEAP_USED "heap used"
#define EMBER_COUNTER_CPU_LOAD "cpu load"
