/* Turning stacks round. */
#include "model/base/ember-error.h"
#include "model/combine/ember-combine.h"
#include "model/combine/ember-profile-copy.h"

#include <glib/gi18n.h>

/* Stacks that shared their callers share nothing once turned, so their number can be squared. What
 * they grow by is charged at what it will cost in the call tree and the graph. */
#define USUAL_GROWTH 16
#define BYTES_PER_GROWN_STACK 256

/* A frame that names the thread stays first, as it does in the files that are stored reversed. */
static EmberStackId
reverse_stack(EmberProfileBuilder *builder, const EmberProfile *profile, const EmberFrameId *frames,
              EmberStackId stack, gboolean keep_first)
{
  EmberStackId reversed = EMBER_ROOT, last = EMBER_ROOT;

  if (keep_first && stack != EMBER_ROOT) {
    for (last = stack; profile->stack_parent[last] != EMBER_ROOT;)
      last = profile->stack_parent[last];
    reversed = ember_profile_builder_stack(builder, reversed, frames[profile->stack_frame[last]]);
  }
  for (; stack != last; stack = profile->stack_parent[stack])
    reversed = ember_profile_builder_stack(builder, reversed, frames[profile->stack_frame[stack]]);
  return reversed;
}

static void
describe_reversed(EmberProfileBuilder *builder, const EmberProfile *profile)
{
  ember_profile_builder_set_format(builder, profile->format);
  ember_profile_builder_set_title(builder, ember_text(profile->title));
  ember_profile_builder_set_structure(builder, profile->structure);
  ember_profile_builder_set_grouping(builder, profile->default_grouping);
  ember_profile_builder_set_default_metric(builder, profile->default_metric);
  if (profile->baseline_metric != EMBER_NONE)
    ember_profile_builder_set_baseline_metric(builder, profile->baseline_metric);
  if (profile->has_perf_events)
    ember_profile_builder_set_perf_events(builder);
  if (profile->may_be_reversed)
    ember_profile_builder_set_may_be_reversed(builder);
  if (profile->timing != EMBER_TIMING_NONE)
    ember_profile_builder_set_ordered(builder);
  ember_copy_remarks(builder, profile, NULL);
}

static gboolean
charge_growth(EmberProfileBuilder *builder, guint64 *n_covered, GError **error)
{
  guint64 n_stacks = ember_profile_builder_peek(builder)->n_stacks;

  if (n_stacks > *n_covered) {
    ember_profile_builder_charge(builder, (n_stacks - *n_covered) * BYTES_PER_GROWN_STACK);
    *n_covered = n_stacks;
  }
  if (ember_profile_builder_check(builder, error))
    return TRUE;
  g_prefix_error(error, "%s ", _("Its stacks cannot be turned round."));
  return FALSE;
}

EmberProfile *
ember_profile_reverse(EmberProfile *profile, const EmberLimits *limits, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(limits);
  g_autofree guint *metrics = ember_copy_metrics(builder, profile);
  g_autofree EmberFunctionId *functions = ember_copy_functions(builder, profile);
  g_autofree EmberFrameId *frames = ember_copy_frames(builder, profile, functions);
  g_autofree EmberStackId *reversed = g_new0(EmberStackId, profile->n_stacks);
  /* Threads that only stand for root frames are found anew among the new roots. */
  gboolean has_own_threads = profile->threads[0].origin != EMBER_THREAD_ROOT_FRAME;
  g_autofree EmberThreadId *threads = NULL;
  guint64 n_covered = USUAL_GROWTH * (guint64)profile->n_stacks;

  if (profile->structure == EMBER_STRUCTURE_NONE) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                        _("A list of frames has no stacks to turn round."));
    return NULL;
  }
  if (!ember_profile_builder_check(builder, error))
    return NULL;
  describe_reversed(builder, profile);
  threads = has_own_threads ? ember_copy_threads(builder, profile, NULL) : NULL;

  for (EmberSampleId i = 0; i < profile->n_samples; i++) {
    EmberStackId stack = profile->sample_stack[i];
    EmberThreadId thread = profile->sample_thread[i];

    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !charge_growth(builder, &n_covered, error))
      return NULL;
    if (reversed[stack] == EMBER_ROOT)
      reversed[stack] = reverse_stack(builder, profile, frames, stack,
                                      profile->threads[thread].origin == EMBER_THREAD_FRAME);
    ember_copy_sample(builder, profile, i, reversed[stack], threads ? threads[thread] : EMBER_NONE,
                      metrics);
  }
  return ember_profile_builder_finish(builder, error);
}
