/* What the files that make findings share. */
#pragma once

#include "model/base/ember-numbers.h"
#include "model/tree/ember-findings.h"

/* Takes `text`. The result holds until the next is added. */
static inline EmberFinding *
ember_findings_add(GArray *findings, const char *id, const char *action, char *text)
{
  EmberFinding finding = {id, text, action};

  g_array_append_val(findings, finding);
  return &g_array_index(findings, EmberFinding, findings->len - 1);
}

/* "61%", and "100%" only for all of it. */
static inline char *
ember_findings_dup_percent(double share)
{
  g_autofree char *number =
      ember_format_fixed(share < 1 ? MIN(100 * share, 99) : 100, 0, FALSE, EMBER_NUMBERS_LOCAL);

  return g_strconcat(number, "%", NULL);
}

/* Pauses, locks and allocated classes, whichever metric is chosen. */
void ember_findings_add_causes(GArray *findings, const EmberCallTree *tree);
