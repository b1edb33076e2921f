/* Holds samples until the end of a file that names its functions and threads last. */
#include "parsers/adapters/ember-late-samples.h"

#include "model/base/ember-intern.h"

typedef struct {
  EmberLateStack encoded;
  EmberStackId stack; /* EMBER_NONE until it is named */
  EmberThreadId thread;
} Stack;

struct _EmberLateSamples {
  EmberInput *input;
  EmberProfileBuilder *builder;
  GStringChunk *keys;
  EmberIntern known; /* pid, tid and frames → index in `stacks` */
  GArray *stacks;
  GArray *samples;
  GString *key; /* scratch */
};

EmberLateSamples *
ember_late_samples_new(EmberInput *input, EmberProfileBuilder *builder)
{
  EmberLateSamples *self = g_new(EmberLateSamples, 1);

  *self = (EmberLateSamples){input,
                             builder,
                             g_string_chunk_new(64 * 1024),
                             .stacks = g_array_new(FALSE, FALSE, sizeof(Stack)),
                             .samples = g_array_new(FALSE, FALSE, sizeof(EmberLateSample)),
                             .key = g_string_new(NULL)};
  ember_intern_init(&self->known, self->keys);
  return self;
}

void
ember_late_samples_free(EmberLateSamples *self)
{
  ember_intern_clear(&self->known);
  g_string_chunk_free(self->keys);
  g_array_unref(self->stacks);
  g_array_unref(self->samples);
  g_string_free(self->key, TRUE);
  g_free(self);
}

guint32
ember_late_samples_stack(EmberLateSamples *self, EmberLateStack stack)
{
  const gint64 ids[] = {stack.pid, stack.tid};

  g_string_append_len(g_string_truncate(self->key, 0), (const char *)ids, sizeof ids);
  g_string_append_len(self->key, stack.frames.data, (gssize)stack.frames.length);

  EmberText key = {self->key->str, self->key->len};
  const EmberInternEntry *entry = ember_intern_find(&self->known, key);
  if (!entry) {
    if (!ember_profile_builder_charge(self->builder, 2 * sizeof(Stack) + key.length))
      return 0;
    entry = ember_intern_add(&self->known, key, self->stacks->len);
    stack.frames.data = entry->key + sizeof ids;
    g_array_append_vals(self->stacks, &(Stack){stack, EMBER_NONE, EMBER_NONE}, 1);
  }
  return entry->value;
}

void
ember_late_samples_add(EmberLateSamples *self, const EmberLateSample *sample)
{
  if (ember_profile_builder_charge(self->builder, sizeof *sample))
    g_array_append_vals(self->samples, sample, 1);
}

EmberStackId
ember_late_samples_name(EmberLateSamples *self, guint32 stack, EmberNameStack name_stack,
                        gpointer reader, EmberThreadId *thread)
{
  /* Once the builder has failed, an id may stand for nothing. */
  if (stack >= self->stacks->len) {
    *thread = EMBER_NONE;
    return EMBER_ROOT;
  }

  Stack *known = &g_array_index(self->stacks, Stack, stack);
  if (known->stack == EMBER_NONE)
    known->stack = name_stack(reader, known->encoded, &known->thread);
  *thread = known->thread;
  return known->stack;
}

void
ember_late_samples_finish(EmberLateSamples *self, EmberNameStack name_stack, gpointer reader)
{
  for (guint i = 0; i < self->samples->len && ember_input_check(self->input, NULL); i++) {
    const EmberLateSample *late = &g_array_index(self->samples, EmberLateSample, i);
    EmberThreadId thread;
    EmberStackId stack = ember_late_samples_name(self, late->stack, name_stack, reader, &thread);
    EmberSampleId sample = ember_profile_builder_sample(self->builder, stack, thread);

    ember_profile_builder_add_value(self->builder, sample, late->metric, late->value);
    if (late->count_metric)
      ember_profile_builder_add_value(self->builder, sample, late->count_metric - 1, 1);
    if (late->labels)
      ember_profile_builder_set_labels(self->builder, sample, late->labels);
    if (late->time >= 0 && late->duration >= 0 && late->time <= EMBER_MAX_TIME - late->duration)
      ember_profile_builder_set_time(self->builder, sample, late->time, late->duration);
  }
}
