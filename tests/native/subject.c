/* Optimised code with known stacks, which the tests load and sample from within. */
#include "tests/native/subject.h"

#include <alloca.h>
#include <signal.h>

#define KEEP __attribute__((noinline, used))

static SubjectFunc *volatile callback;
static volatile int n_calls;

/* Work after each call keeps it from being a jump. */

static inline __attribute__((always_inline)) void
inner(SubjectLines *lines)
{
  lines->inner = __LINE__ + 1;
  callback();
  n_calls++;
}

KEEP void
subject_holder(SubjectLines *lines)
{
  /* In DWARF 4, GCC loses what is inlined at the very start of a unit. */
  n_calls++;
  lines->holder = __LINE__ + 1;
  inner(lines);
  n_calls++;
}

/* Frames whose size is not known when compiling are found through another register. */
KEEP void
subject_descend(int depth, SubjectLines *lines) // NOLINT(misc-no-recursion)
{
  volatile char *room = alloca(16 + depth % 3 * 16);

  *room = 1;
  if (depth > 1)
    subject_descend(depth - 1, lines);
  else
    subject_holder(lines);
  n_calls += *room;
}

static SubjectLines *volatile handler_lines;

KEEP void
subject_handle(int number)
{
  subject_holder(handler_lines);
  n_calls++;
}

__attribute__((visibility("default"))) void
subject_run(int depth, SubjectFunc *func, SubjectLines *lines)
{
  callback = func;
  handler_lines = lines;
  if (depth == 0) {
    signal(SIGUSR1, subject_handle);
    raise(SIGUSR1);
  } else {
#line SUBJECT_INCLUDED_LINE "/included/body.inc"
    subject_descend(depth, lines);
  }
  n_calls++;
}
