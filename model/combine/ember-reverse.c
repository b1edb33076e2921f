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
  ember_profile_builder_set_time_unit(builder, profile->time_unit);
  ember_profile_builder_set_grouping(builder, profile->default_grouping);
  ember_profile_builder_set_default_metric(builder, profile->default_metric);
  if (profile->baseline_metric != EMBER_NONE)
    ember_profile_builder_set_baseline_metric(builder, profile->baseline_metric);
  if (profile->has_perf_events)
    ember_profile_builder_set_perf_events(builder);
  if (profile->may_be_reversed)
    ember_profile_builder_set_may_be_reversed(builder);
  if (profile->metrics[profile->default_metric].timing != EMBER_TIMING_NONE)
    ember_profile_builder_set_ordered(builder);
  ember_copy_remarks(builder, profile, NULL);
  ember_copy_note_unused_view(builder, profile, NULL);
}

typedef struct {
  EmberStackId *reversed;
  guint64 n_covered; /* stacks that need no more charge */
  GCancellable *cancellable;
} Reversal;

static EmberStackId
place_sample(EmberCopy *copy, EmberSampleId sample)
{
  Reversal *self = copy->data;
  const EmberProfile *profile = copy->from;
  EmberStackId stack = profile->sample_stack[sample];
  guint64 n_stacks = ember_profile_builder_peek(copy->to)->n_stacks;

  if (n_stacks > self->n_covered) {
    ember_profile_builder_charge(copy->to, (n_stacks - self->n_covered) * BYTES_PER_GROWN_STACK);
    self->n_covered = n_stacks;
  }
  if (copy->to->error || g_cancellable_is_cancelled(self->cancellable))
    return EMBER_NONE;
  if (self->reversed[stack] == EMBER_ROOT)
    self->reversed[stack] = reverse_stack(copy->to, profile, copy->frames, stack,
                                          profile->threads[profile->sample_thread[sample]].origin ==
                                              EMBER_THREAD_FRAME);
  return self->reversed[stack];
}

EmberProfile *
ember_profile_reverse(EmberProfile *profile, const EmberLimits *limits, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(limits);
  g_autofree guint *metrics = ember_copy_metrics(builder, profile);
  g_autofree EmberFunctionId *functions = ember_copy_functions(builder, profile);
  g_autofree EmberStackId *reversed = g_new0(EmberStackId, profile->n_stacks);
  /* Threads that only stand for root frames are found anew among the new roots. */
  gboolean has_own_threads = profile->threads[0].origin != EMBER_THREAD_ROOT_FRAME;
  g_autofree EmberThreadId *threads = NULL;
  Reversal reversal = {reversed, USUAL_GROWTH * (guint64)profile->n_stacks, cancellable};

  if (!ember_profile_has_stacks(profile)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_QUERY,
                        _("A list of frames has no stacks to turn round."));
    return NULL;
  }
  if (!ember_profile_builder_check(builder, error))
    return NULL;
  describe_reversed(builder, profile);
  threads = has_own_threads ? ember_copy_threads(builder, profile, NULL) : NULL;

  if (profile->n_runs > 0)
    ember_copy_begin_run(builder);
  ember_copy_contents(
      &(EmberCopy){builder, profile, functions, threads, metrics, place_sample, &reversal});
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  if (!ember_profile_builder_check(builder, error)) {
    g_prefix_error(error, "%s ", _("Its stacks cannot be turned round."));
    return NULL;
  }
  return ember_profile_builder_finish(builder, error);
}
