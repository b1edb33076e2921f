/* Reading the options of a query. */
#include "app/options/ember-query-arguments.h"

#include "app/export/ember-export-options.h"
#include "app/options/ember-arguments.h"
#include "model/base/ember-scan.h"

#include <glib/gi18n.h>

#define NANOSECONDS_PER_SECOND 1000000000

const char *const ember_order_words[] = {"name", "heaviest", "file", NULL};
const char *const ember_widths_words[] = {"after", "before", "both", NULL};

static EmberQuery *
query_of(gpointer data)
{
  return ((EmberQueryArguments *)data)->query;
}

/* Checked now, so that a slip does not cost the time of loading. */
static char *
dup_pattern(const char *option, const char *value, GError **error)
{
  g_autofree char *text = ember_argument_dup_text(value);
  g_autoptr(GError) cause = NULL;
  g_autoptr(EmberPattern) pattern = ember_pattern_new(text, EMBER_SEARCH_REGEX, &cause);
  if (pattern)
    return g_steal_pointer(&text);
  ember_usage_error(error, "%s: %s", option, cause->message);
  return NULL;
}

static gboolean
set_metric(const char *option, const char *value, gpointer data, GError **error)
{
  g_free(query_of(data)->metric);
  query_of(data)->metric = ember_argument_dup_text(value);
  return TRUE;
}

static gboolean
add_thread_pattern(const char *option, const char *value, gpointer data, GError **error)
{
  char *pattern = dup_pattern(option, value, error);
  if (pattern)
    g_ptr_array_add(query_of(data)->thread_patterns, pattern);
  return pattern != NULL;
}

static gboolean
add_thread_label(const char *option, const char *value, gpointer data, GError **error)
{
  g_ptr_array_add(query_of(data)->thread_labels, ember_argument_dup_text(value));
  return TRUE;
}

/* Empty text leaves `time` as it is. */
static gboolean
read_seconds(EmberText text, gint64 *time)
{
  EmberDecimal seconds;
  return text.length == 0 || (ember_text_to_decimal(text, &seconds) &&
                              ember_decimal_scale(seconds, NANOSECONDS_PER_SECOND, time) &&
                              *time >= 0 && *time <= EMBER_MAX_TIME);
}

gboolean
ember_argument_to_range(const char *option, const char *value, EmberRange *range, GError **error)
{
  const char *colon = strchr(value, ':');
  *range = (EmberRange){.is_set = TRUE, .from = 0, .to = EMBER_MAX_TIME};
  if (!colon || !read_seconds(ember_text_between(value, colon), &range->from) ||
      !read_seconds(ember_text(colon + 1), &range->to))
    return ember_usage_error(
        error, _("%s takes FROM:TO in seconds from the first sample, such as 1.5:4, not “%s”."),
        option, value);
  if (range->to <= range->from)
    return ember_usage_error(error, _("%s must end after it starts, which “%s” does not."), option,
                             value);
  return TRUE;
}

static gboolean
set_range(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_range(option, value, &query_of(data)->range, error);
}

static gboolean
set_baseline_range(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_range(option, value, &query_of(data)->baseline_range, error);
}

static gboolean
set_inverted(const char *option, const char *value, gpointer data, GError **error)
{
  query_of(data)->inverted = TRUE;
  return TRUE;
}

static gboolean
set_scaling(const char *option, const char *value, gpointer data, GError **error)
{
  query_of(data)->scaling =
      g_str_equal(option, "--absolute") ? EMBER_SCALING_ABSOLUTE : EMBER_SCALING_SHARES;
  return TRUE;
}

static gboolean
set_grouping(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_choice(option, value, ember_grouping_words, &query_of(data)->grouping,
                                  error);
}

static gboolean
set_order(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_choice(option, value, ember_order_words, &query_of(data)->order, error);
}

static gboolean
set_widths(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_argument_to_choice(option, value, ember_widths_words, &query_of(data)->widths,
                                  error);
}

static gboolean
add_transform(const char *option, const char *value, gpointer data, GError **error)
{
  for (EmberTransformType type = 0; type < EMBER_N_TRANSFORMS; type++) {
    if (!g_str_equal(option + strlen("--"), ember_transform_type_get_option(type)))
      continue;
    g_autofree char *target = type == EMBER_TRANSFORM_FOCUS_SUBTREE
                                  ? ember_argument_dup_text(value)
                                  : dup_pattern(option, value, error);
    if (target)
      ember_query_add_transform(query_of(data), type, target, FALSE);
    return target != NULL;
  }
  g_return_val_if_reached(FALSE);
}

static gboolean
set_search(const char *option, const char *value, gpointer data, GError **error)
{
  EmberQueryArguments *self = data;
  g_free(self->search);
  self->search = dup_pattern(option, value, error);
  return self->search != NULL;
}

static gboolean
set_ignore_case(const char *option, const char *value, gpointer data, GError **error)
{
  EmberQueryArguments *self = data;
  self->ignores_case = TRUE;
  return TRUE;
}

EmberSearchFlags
ember_query_arguments_get_search_flags(const EmberQueryArguments *self)
{
  return EMBER_SEARCH_REGEX | (self->ignores_case ? 0 : EMBER_SEARCH_MATCH_CASE);
}

const GOptionEntry ember_query_entries[] = {
    EMBER_VALUE_OPTION("metric", set_metric, N_("Weigh by this metric; “report” lists them"),
                       N_("NAME")),
    EMBER_VALUE_OPTION("thread", add_thread_pattern, N_("Keep threads whose name matches"),
                       N_("REGEX")),
    EMBER_VALUE_OPTION("only-thread", add_thread_label,
                       N_("Keep the thread with exactly this label or id"), N_("LABEL")),
    EMBER_VALUE_OPTION("range", set_range,
                       N_("Keep these seconds from the first sample, TO excluded"), N_("FROM:TO")),
    EMBER_VALUE_OPTION("search", set_search, N_("Mark matching functions and weigh them"),
                       N_("REGEX")),
    EMBER_SWITCH_OPTION("ignore-case", set_ignore_case, N_("Search without regard to case")),
    EMBER_SWITCH_OPTION("reverse", set_inverted,
                        N_("Bottom-up: start from where the time is spent")),
    EMBER_VALUE_OPTION("group", set_grouping,
                       N_("Head stacks with: none, command, process or thread"), N_("WHAT")),
    EMBER_VALUE_OPTION("order", set_order, N_("Order siblings by: name, heaviest or file"),
                       N_("ORDER")),
    EMBER_VALUE_OPTION("focus", add_transform, N_("Keep stacks with a match, starting from it"),
                       N_("REGEX")),
    EMBER_VALUE_OPTION("focus-subtree", add_transform, N_("Keep the subtree at a path like a;b;c"),
                       N_("PATH")),
    EMBER_VALUE_OPTION("merge", add_transform, N_("Merge matching functions into their callers"),
                       N_("REGEX")),
    EMBER_VALUE_OPTION("drop", add_transform, N_("Drop the samples that contain a match"),
                       N_("REGEX")),
    EMBER_VALUE_OPTION("collapse", add_transform, N_("Fold what a match calls into it"),
                       N_("REGEX")),
    EMBER_VALUE_OPTION("collapse-recursion", add_transform,
                       N_("Fold the recursion of matching functions"), N_("REGEX")),
    EMBER_VALUE_OPTION("collapse-direct-recursion", add_transform,
                       N_("The same, only where one calls itself directly"), N_("REGEX")),
    EMBER_VALUE_OPTION("collapse-module", add_transform,
                       N_("Make one frame of each run in a matching module"), N_("REGEX")),
    EMBER_VALUE_OPTION("collapse-package", add_transform,
                       N_("Make one frame of each run in a matching package"), N_("REGEX")),
    EMBER_VALUE_OPTION("baseline-range", set_baseline_range,
                       N_("Compare --range with these seconds of the same profile"), N_("FROM:TO")),
    EMBER_SWITCH_OPTION("absolute", set_scaling, N_("Compare weights as they are, with no scale")),
    EMBER_SWITCH_OPTION("normalize", set_scaling, N_("Compare shares of the totals")),
    EMBER_VALUE_OPTION("widths", set_widths,
                       N_("Take a comparison’s widths from: after, before or both"), N_("SIDE")),
    G_OPTION_ENTRY_NULL,
};
