/* The labels of an event: its thread's state, and the class, lock owner, file or host concerned. */
#include "model/profile/ember-label-names.h"
#include "parsers/adapters/ember-java.h"
#include "parsers/formats/jfr/ember-jfr-private.h"

static EmberLabelId
add_label(EmberJfrChunk *chunk, const char *key, const char *value)
{
  return ember_profile_builder_label(chunk->builder, ember_text(key), ember_text(value));
}

char *
ember_jfr_dup_class_name(EmberJfrChunk *chunk, EmberJfrValue value)
{
  EmberJfrRecord class;

  ember_jfr_follow(chunk, value, &class);
  g_autofree char *name = ember_jfr_dup_text(chunk, class.values[JFR_NAME]);
  return ember_java_dup_class_name(ember_text(name));
}

static EmberLabelId
add_class(EmberJfrChunk *chunk, EmberJfrValue value)
{
  g_autofree char *name = ember_jfr_dup_class_name(chunk, value);

  return add_label(chunk, EMBER_KEY_CLASS, name);
}

static EmberLabelId
add_sampled_state(EmberJfrChunk *chunk, EmberJfrValue value)
{
  static const char *const states[][2] = {
      {"STATE_SLEEPING", EMBER_STATE_SLEEPING},
      {"STATE_IN_OBJECT_WAIT", EMBER_STATE_WAITING},
      {"STATE_PARKED", EMBER_STATE_PARKED},
      {"STATE_BLOCKED", EMBER_STATE_BLOCKED},
  };
  g_autofree char *name = ember_jfr_dup_text(chunk, value);

  for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
    if (g_str_has_prefix(name, states[i][0]))
      return add_label(chunk, EMBER_KEY_STATE, states[i][1]);
  return add_label(chunk, EMBER_KEY_STATE, EMBER_STATE_RUNNING);
}

static EmberLabelId
add_text(EmberJfrChunk *chunk, const char *key, const EmberJfrValue *value)
{
  g_autofree char *text = value->field ? ember_jfr_dup_text(chunk, *value) : NULL;

  return text ? add_label(chunk, key, text) : 0;
}

EmberLabelId
ember_jfr_find_sampled_state(EmberJfrChunk *chunk, const EmberJfrValue *state)
{
  return ember_jfr_resolve(chunk, state, add_sampled_state, chunk->profile->n_labels);
}

EmberLabelId
ember_jfr_find_native_state(EmberJfrChunk *chunk, EmberSampleId sample)
{
  const EmberProfile *profile = chunk->profile;

  if (sample >= profile->n_samples)
    return 0;
  EmberFrameId frame = profile->stack_frame[profile->sample_stack[sample]];
  const char *symbol = profile->functions[profile->frames[frame].function].symbol;
  return add_label(chunk, EMBER_KEY_STATE,
                   ember_java_get_runnable_state((EmberText){symbol, strcspn(symbol, "(")}));
}

void
ember_jfr_set_labels(EmberJfrChunk *chunk, EmberSampleId sample, EmberLabelId state,
                     const EmberJfrValue *values, GHashTable *owners)
{
  const EmberProfile *profile = chunk->profile;
  EmberLabelId labels[5] = {state};
  guint count = 1;

  if (values[JFR_CLASS].field)
    labels[count++] = ember_jfr_resolve(chunk, &values[JFR_CLASS], add_class, profile->n_labels);
  if (values[JFR_PREVIOUS_OWNER].number && ember_jfr_find_constant(&values[JFR_PREVIOUS_OWNER])) {
    EmberThreadId owner = ember_jfr_find_thread(chunk, &values[JFR_PREVIOUS_OWNER], owners);

    if (owner < profile->n_threads)
      labels[count++] = add_label(chunk, EMBER_KEY_OWNER, profile->threads[owner].name);
  }
  if (values[JFR_PATH].field)
    labels[count++] = add_text(chunk, EMBER_KEY_PATH, &values[JFR_PATH]);
  if (values[JFR_HOST].field) {
    /* A peer that was given by its address has no name. */
    EmberLabelId host = add_text(chunk, EMBER_KEY_HOST, &values[JFR_HOST]);

    labels[count++] = host ? host : add_text(chunk, EMBER_KEY_HOST, &values[JFR_ADDRESS]);
  }
  ember_profile_builder_set_labels(chunk->builder, sample,
                                   ember_profile_builder_label_set(chunk->builder, labels, count));
}
