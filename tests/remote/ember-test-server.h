/* The stand-in server, for a test that runs in a folder of its own. */
#pragma once

#include "tests/cli/ember-test-shell.h"

/* Like ember_test_add_shell(). The environment has the origins of the test's three servers in $A,
 * $B and, for https, $S, and $A without its scheme in $HOST. */
void ember_test_add_with_server(const char *path, GTestFunc test);

/* A line for each request so far: the server's number, the path and the Authorization header. */
char *ember_test_dup_requests(void);
guint ember_test_count_requests(void);
