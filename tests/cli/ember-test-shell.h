/* Running the built program as a user does: from a shell, in a folder of the test's own. */
#pragma once

#include <json-glib/json-glib.h>

/* Adds a test that starts in a new folder with these inputs, and `emberscope` on its PATH:
 *   a.folded, b.folded   100 and 200 samples, `parse` growing from 30% to 50%
 *   p.perf               perf text: two threads, two events, times, kernel and JIT frames */
void ember_test_add_shell(const char *path, GTestFunc test);

void ember_test_write(const char *name, const char *content);

/* Asserts the exit status. The standard output holds until the next command. */
const char *ember_test_run(int status, const char *command);
/* The same, and that standard error holds `words`. */
const char *ember_test_run_saying(int status, const char *command, const char *words);
/* Asserts success and this output. */
void ember_test_expect(const char *command, const char *expected);
/* Asserts success, and that the JSONPath `path` finds `expected` in the output: a JSON
 * list, with single quotes. */
void ember_test_expect_json(const char *command, const char *path, const char *expected);

void ember_test_assert_holds(const char *text, const char *words);
