/* Recording in a test's folder, with stand-in recorders or the real ones. */
#pragma once

#include "tests/cli/ember-test-shell.h"

/* Shell text: waits for a condition, and gives up after a minute. */
#define UNTIL(condition)                                                                           \
  "n=0; until " condition "; do [ $((n += 1)) -lt 3000 ] || exit 99; sleep 0.02; done; "
/* Whether the process whose pid is in a file has ended. */
#define HAS_ENDED(file) "! grep -qs '^State:.[^Z]' /proc/$(cat " file ")/status"

/* Puts the stand-ins first on PATH. Call it before any thread starts. */
void ember_test_use_stand_ins(void);

/* Runs `command` in a shell with a temporary folder and a data folder of its own, which are `tmp`
 * and `data`, and asserts that it leaves nothing in the first. $PROGRAMS has the programs to
 * record. Otherwise as ember_test_run_saying(). */
const char *ember_test_record(int status, const char *command, const char *words);
