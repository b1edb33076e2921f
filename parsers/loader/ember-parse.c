/* Detects the format of one input and runs its parser. */
#include "parsers/loader/ember-parse.h"

#include "model/combine/ember-combine.h"
#include "parsers/loader/ember-detect.h"
#include "parsers/native/ember-symbolize.h"

#include <glib/gi18n.h>

#define DESCRIBED_SIZE 8192

static void
skip_banner(EmberInput *input, guint n_lines)
{
  EmberText line;

  for (guint i = 0; i < n_lines; i++)
    ember_input_next_line(input, &line);
  if (n_lines)
    ember_profile_builder_warn(input->builder, 1,
                               ngettext("Skipped %u line of other text above the profile.",
                                        "Skipped %u lines of other text above the profile.",
                                        n_lines),
                               n_lines);
}

static gboolean
run_parser(EmberInput *input, EmberDetection found, GError **error)
{
  g_autoptr(GError) cause = NULL;
  gboolean is_parsed;

  if (!found.format->is_binary) {
    ember_input_decode(input);
    skip_banner(input, found.n_banner_lines);
  }
  ember_profile_builder_set_format(input->builder, found.format->id);
  is_parsed = found.format->parse(input, input->builder, &cause);
  /* A checksum or a cut may lie beyond the last byte that the parser wanted. */
  if (is_parsed)
    ember_input_peek(input, ember_input_peek(input, 0).length + 1);
  ember_input_settle(input);
  /* Text has had its warning while it was decoded. */
  if (found.format->is_binary && ember_profile_builder_get_misspelt(input->builder))
    ember_profile_builder_warn(input->builder, 0,
                               _("Some names are not UTF-8. The first is shown as “%s”."),
                               ember_profile_builder_get_misspelt(input->builder));
  if (ember_input_is_cut_short(input))
    ember_profile_builder_set_cut_short(input->builder);
  if (!ember_input_check(input, error))
    return FALSE;
  if (!is_parsed)
    g_propagate_error(error, g_steal_pointer(&cause));
  return is_parsed;
}

static EmberProfile *
finish(EmberInput *input, GError **error)
{
  const GArray *warnings = ember_profile_builder_peek(input->builder)->warnings;

  if (!input->finished) {
    ember_symbolize(input->builder, &input->options, input->file, input->caller_cancellable);
    return ember_profile_builder_finish(input->builder, error);
  }
  for (guint i = 0; i < warnings->len; i++)
    ember_profile_add_remark(input->finished, g_array_index(warnings, EmberWarning, i).message,
                             TRUE);
  return g_steal_pointer(&input->finished);
}

/* Whether the error says no more than that the content made no sense. */
static gboolean
is_about_content(const GError *error)
{
  return g_error_matches(error, EMBER_ERROR, EMBER_ERROR_MALFORMED) ||
         g_error_matches(error, EMBER_ERROR, EMBER_ERROR_EMPTY) ||
         g_error_matches(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT);
}

EmberProfile *
ember_parse(EmberInput *input, gboolean *is_sure, GError **error)
{
  const EmberFormat *only =
      input->options.format ? ember_registry_find(input->options.format) : NULL;
  g_autoptr(GError) cause = NULL;
  g_autofree char *head = NULL;
  g_autoptr(EmberProfile) profile = NULL;
  EmberDetection found;
  EmberText start;

  found = ember_detect(input, only);
  *is_sure = found.confidence > EMBER_CONFIDENCE_WEAK;
  start = ember_input_peek(input, DESCRIBED_SIZE);
  start.length = MIN(start.length, DESCRIBED_SIZE);
  start.data = head = g_memdup2(start.data, start.length);
  if (!ember_input_check(input, error))
    return NULL;

  if (found.format && run_parser(input, found, &cause))
    profile = finish(input, &cause);
  if (profile && input->options.stacks_reversed)
    return ember_profile_reverse(profile, &input->context.limits, input->caller_cancellable, error);
  if (profile)
    return g_steal_pointer(&profile);

  if (cause && (input->error || only || *is_sure || !is_about_content(cause)))
    g_propagate_error(error, g_steal_pointer(&cause));
  else if (input->context.is_cut_short)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The file is cut short, and too little is left to read."));
  else if (input->context.file == &input->context)
    ember_refuse_unknown(start, error);
  return NULL;
}
