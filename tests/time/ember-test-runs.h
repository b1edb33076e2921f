/* Profiles with times, random or regular. */
#pragma once

#include "tests/support/ember-test-profiles.h"

#define MILLISECOND G_GINT64_CONSTANT(1000000)
#define SECOND (1000 * MILLISECOND)

typedef enum {
  EMBER_RUN_INSTANTS,  /* every 10 ms give or take, with idle gaps, listed out of order */
  EMBER_RUN_INTERVALS, /* samples that last, whose weight is not their duration */
  EMBER_RUN_TRACE,     /* nested calls, with the same function often twice in a row */
} EmberRunKind;

/* Threads "t0" to "t2", running functions "a" to "d". */
EmberProfile *ember_test_random_run(GRand *dice, EmberRunKind kind);
/* Maybe a thread filter, a grouping and a transform. */
EmberQuery *ember_test_random_query(GRand *dice);

/* Thread "main", sampled every 10 ms for `seconds`. It is in "main;stall" from 400 to 600 ms of
 * each second, and otherwise in "main;work". */
EmberProfile *ember_test_stalling_run(guint seconds);
/* Four seconds of a service. "worker" is sampled every 10 ms, but from 995 to 1500 ms is blocked
 * on Ledger, which "janitor" holds; that one only sleeps. Waits are in the metric "waits". There
 * are two overlapping "request" markers on the worker, a GC pause at 2 s for 200 ms, and a heap. */
EmberProfile *ember_test_service_run(void);
/* A sample for each of `stacks`, such as "a;b", in an order but without times. */
EmberProfile *ember_test_ordered_run(const char *const *stacks);
