/* What the benchmarks share: their inputs, and timing other programs. */
#pragma once

#include <glib.h>

/* The path of the input in `format`: the file of that name in $EMBER_BENCHMARK_INPUTS, or else in
 * the folder benchmark-inputs, where it is made if it is missing. NULL for "jfr" without a JDK. */
char *ember_benchmark_dup_input(const char *format);

typedef struct {
  double milliseconds; /* by the wall clock */
  double megabytes;    /* the peak resident size of its largest process */
  int status;          /* the exit status; -1 if a signal ended it */
} EmberRun;

/* Runs a program with its output thrown away. */
EmberRun ember_benchmark_run(const char *const *argv);

/* The value that `share` of `values`, which are doubles, do not exceed. Sorts them. */
double ember_benchmark_rank(GArray *values, double share);
GArray *ember_benchmark_new_values(void);
double ember_benchmark_now(void);
