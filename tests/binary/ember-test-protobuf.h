/* Writing small protocol buffers. */
#pragma once

#include <glib.h>

/* Writes fields as "1:5 2:'name' 3<text> 4{ 1:7 } 2[ 1 2 ] 6$": a number, an index into the table
 * of strings, a string in place, a message, packed numbers, and that table as it is so far. */
GString *ember_test_protobuf_write(const char *fields);
