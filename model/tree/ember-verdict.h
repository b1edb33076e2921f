/* A comparison's result in words, for the window, the command and pictures. */
#pragma once

#include "model/base/ember-numbers.h"
#include "model/tree/ember-changes.h"

/* "cpu: 496 ms → 445 ms, −10%". */
char *ember_verdict_dup_totals(const EmberCallTree *tree, const char *metric_name,
                               EmberNumberStyle style);
/* That all of the profile grew or shrank, and what may be why; NULL if it did not. */
char *ember_verdict_dup_even_change(const EmberCallTree *tree);
/* That, then after `separator`: "2 functions are slower. 1 function is faster." */
char *ember_verdict_dup_summary(const EmberCallTree *tree, const char *separator);
/* "120 ms → 240 ms, +100% (+24% of the whole)", after scaling. */
char *ember_verdict_dup_change(const EmberCallTree *tree, const EmberChange *change);
char *ember_verdict_dup_difference(const EmberCallTree *tree, const EmberDifference *difference);
/* Two sentences: the scale, and how noise is told from change. */
char *ember_verdict_dup_method(const EmberCallTree *tree);

/* "+24%", "−0.35%". */
char *ember_format_change(double percent, EmberNumberStyle style);
/* In English, for programs; pass it to gettext for people. */
const char *ember_scale_basis_describe(EmberScaleBasis basis);
