/* Figures in the words that the tables and panels share, in the user's locale. */
#pragma once

#include "model/base/ember-numbers.h"
#include "model/tree/ember-changes.h"

#define EMBER_WORDING_NONE "–"

/* A copy, without its middle if it is too long to lay out quickly. */
char *ember_wording_bound(const char *text);

/* These give a dash for EMBER_UNKNOWN. */
char *ember_wording_count(gint64 count);
char *ember_wording_amount(const EmberCallTree *tree, gint64 weight);
char *ember_wording_average(const EmberCallTree *tree, gint64 total, gint64 calls);

/* Takes `figure`, and says "at least" of it if it is a lower bound. */
char *ember_wording_qualify(char *figure, gboolean is_lower_bound);

/* As an amount or, where shares are compared, in percentage points. */
char *ember_wording_change(const EmberCallTree *tree, const EmberDifference *difference);

/* What a reader of the tree should know of its structure; NULL if it is exact. */
const char *ember_wording_structure(const EmberProfile *profile);
