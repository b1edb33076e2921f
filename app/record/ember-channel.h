/* How the window follows the `emberscope record` that it has started. The variable names a socket.
 * The command sends a line for each event: its letter, then text as from g_strescape(). When the
 * window's end is shut down or closed, the command stops and keeps what it has. */
#pragma once

#define EMBER_CHANNEL_VARIABLE "EMBERSCOPE_RECORD_CHANNEL"

typedef enum {
  EMBER_EVENT_STARTED = 'S',
  EMBER_EVENT_STOPPING = 'T',
  EMBER_EVENT_PROGRAM_FAILED = 'P', /* how */
  EMBER_EVENT_WRITTEN = 'W',        /* the path */
  EMBER_EVENT_FAILED = 'F',         /* why nothing was written */
} EmberChannelEvent;
