#include "model/profile/ember-kind-votes.h"

#include "model/base/ember-memory.h"

G_STATIC_ASSERT(EMBER_N_KINDS <= 16);

/* Per function, a bit for each kind among its frames. */
static guint16 *
list_kinds(const EmberProfile *profile)
{
  guint16 *kinds = ember_new_large0(guint16, profile->n_functions);

  for (EmberFrameId id = 1; id < profile->n_frames; id++)
    kinds[profile->frames[id].function] |= 1U << profile->frames[id].kind;
  return kinds;
}

static gboolean
are_several(guint kinds)
{
  return (kinds & (kinds - 1)) != 0;
}

gboolean
ember_profile_has_mixed_kinds(const EmberProfile *profile)
{
  g_autofree guint16 *kinds = list_kinds(profile);

  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    if (are_several(kinds[id]))
      return TRUE;
  return FALSE;
}

double *
ember_kinds_elect(const GArray *votes, guint8 *kinds, guint32 n_subjects)
{
  const EmberKindVote *all = (const EmberKindVote *)votes->data;
  double *most = g_new0(double, n_subjects);
  guint running = 0;

  for (guint i = 0; i < votes->len; i++)
    running |= 1U << all[i].kind;
  for (guint kind = 0; kind < EMBER_N_KINDS; kind++) {
    if (!(running >> kind & 1))
      continue;

    g_autofree double *sums = g_new0(double, n_subjects);
    for (guint i = 0; i < votes->len; i++) {
      guint32 subject = all[i].subject;

      if (all[i].kind == kind && (sums[subject] += all[i].weight) > most[subject]) {
        most[subject] = sums[subject];
        kinds[subject] = kind;
      }
    }
  }
  return most;
}

GArray *
ember_kinds_poll_stacks(const EmberProfile *profile)
{
  GArray *votes = g_array_sized_new(FALSE, TRUE, sizeof(EmberKindVote), profile->n_stacks);
  EmberKindVote *all = (EmberKindVote *)g_array_set_size(votes, profile->n_stacks)->data;

  for (EmberSampleId i = 0; i < profile->n_samples; i++)
    all[profile->sample_stack[i]].weight += ember_kind_weigh_sample(profile, i);
  for (EmberStackId stack = profile->n_stacks - 1; stack > 0; stack--) {
    const EmberFrame *frame = &profile->frames[profile->stack_frame[stack]];

    all[stack].subject = frame->function;
    all[stack].kind = frame->kind;
    all[profile->stack_parent[stack]].weight += all[stack].weight;
  }
  return votes;
}

static void
elect_function_kinds(const EmberProfile *profile, guint8 *kinds)
{
  g_autoptr(GArray) votes = ember_kinds_poll_stacks(profile);

  for (EmberStackId stack = 0; stack < profile->n_stacks; stack++) {
    EmberKindVote *vote = &g_array_index(votes, EmberKindVote, stack);

    if (kinds[vote->subject] == EMBER_KIND_UNKNOWN || vote->kind == EMBER_KIND_UNKNOWN)
      vote->weight = 0;
  }
  g_free(ember_kinds_elect(votes, kinds, profile->n_functions));
}

void
ember_profile_correct_kinds(EmberProfile *profile)
{
  g_autofree guint16 *stated = list_kinds(profile);
  g_autofree guint8 *kinds = g_new0(guint8, profile->n_functions);
  gboolean is_contested = FALSE;

  for (EmberFunctionId id = 1; id < profile->n_functions; id++) {
    guint known = stated[id] & ~(1U << EMBER_KIND_UNKNOWN);

    /* Being inlined does not by itself say what sort of code it is. */
    if ((known & ~(1U << EMBER_KIND_INLINED)) && profile->functions[id].kind == EMBER_KIND_NATIVE) {
      kinds[id] = g_bit_nth_lsf(known, -1);
      is_contested |= are_several(known);
    }
  }
  if (is_contested)
    elect_function_kinds(profile, kinds);
  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    if (kinds[id] != EMBER_KIND_UNKNOWN)
      profile->functions[id].kind = kinds[id];
}
