/* Words figures for the tables and panels. */
#include "widgets/common/ember-wording.h"

#include "model/profile/ember-lack.h"
#include "model/profile/ember-units.h"

#include <glib/gi18n.h>
#include <math.h>

#define KEPT_AT_EACH_END 1000

char *
ember_wording_bound(const char *text)
{
  gsize length = strlen(text);
  if (length <= 2 * KEPT_AT_EACH_END + 8)
    return g_strdup(text);
  const char *head_end = g_utf8_find_prev_char(text, text + KEPT_AT_EACH_END);
  const char *tail = g_utf8_find_next_char(text + length - KEPT_AT_EACH_END, NULL);
  return g_strdup_printf("%.*s…%s", (int)(head_end - text), text, tail);
}

char *
ember_wording_count(gint64 count)
{
  return count == EMBER_UNKNOWN ? g_strdup(EMBER_WORDING_NONE)
                                : ember_format_number(count, 0, EMBER_NUMBERS_LOCAL);
}

char *
ember_wording_amount(const EmberCallTree *tree, gint64 weight)
{
  return weight == EMBER_UNKNOWN
             ? g_strdup(EMBER_WORDING_NONE)
             : ember_format_amount_among(tree->metric, weight, ember_call_tree_get_whole(tree),
                                         EMBER_NUMBERS_LOCAL);
}

char *
ember_wording_average(const EmberCallTree *tree, gint64 total, gint64 calls)
{
  if (calls <= 0)
    return g_strdup(EMBER_WORDING_NONE);

  double average = (double)total / (double)calls;
  double scale = pow(10, tree->metric->decimals);
  /* Not in the file's unit, which an average is often far below. */
  if (tree->metric->unit == EMBER_UNIT_NANOSECONDS)
    return ember_format_duration_among(llround(average / scale),
                                       llround(ember_call_tree_get_whole(tree) / scale),
                                       EMBER_NUMBERS_LOCAL);
  if (tree->metric->unit == EMBER_UNIT_BYTES)
    return ember_wording_amount(tree, llround(average));
  return ember_format_fixed(average / scale, fabs(average / scale) < 1000 ? 2 : 0, FALSE,
                            EMBER_NUMBERS_LOCAL);
}

char *
ember_wording_qualify(char *figure, gboolean is_lower_bound)
{
  if (!is_lower_bound)
    return figure;
  g_autofree char *taken = figure;
  /* Translators: %s is a weight or a percentage. */
  return g_strdup_printf(_("at least %s"), taken);
}

char *
ember_wording_change(const EmberCallTree *tree, const EmberDifference *difference)
{
  if (tree->query->scaling != EMBER_SCALING_SHARES) {
    gint64 amount = ember_weight_round(difference->amount);
    g_autofree char *text = ember_wording_amount(tree, amount);
    return g_strconcat(amount > 0 ? "+" : "", text, NULL);
  }
  g_autofree char *points = ember_format_fixed(difference->points, 2, TRUE, EMBER_NUMBERS_LOCAL);
  /* Translators: a change in percentage points, such as "+3.25 pp". */
  return g_strdup_printf(_("%s pp"), points);
}

const char *
ember_wording_structure(const EmberProfile *profile)
{
  if (profile->structure == EMBER_STRUCTURE_ESTIMATED)
    return _("Stacks are estimated: the file records who calls whom, but not whole stacks.");
  return ember_profile_explain_lack(profile, NULL, EMBER_NEED_STACKS);
}
