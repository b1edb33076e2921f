/* Reads the JSON of a speedscope file. */
#include "parsers/adapters/ember-json-frames.h"
#include "parsers/formats/speedscope/ember-speedscope.h"

/* About what an empty profile costs. */
#define PROFILE_SIZE 256

typedef struct {
  EmberSpeedscopeFile *file;
  EmberJson *json;
  EmberProfileBuilder *builder;
  GArray *indexes; /* of the stack being read */
} Reader;

static guint
hash_stack(gconstpointer stack)
{
  return ((const EmberSpeedscopeStack *)stack)->hash;
}

static gboolean
equal_stacks(gconstpointer a, gconstpointer b)
{
  const EmberSpeedscopeStack *first = a, *second = b;

  return first->depth == second->depth &&
         memcmp(first->frames, second->frames, first->depth * sizeof *first->frames) == 0;
}

static void
profile_free(gpointer data)
{
  EmberSpeedscopeProfile *profile = data;

  g_free(profile->type);
  g_free(profile->name);
  g_free(profile->unit);
  g_free(profile->metric);
  g_free(profile->measure);
  g_free(profile->counts);
  g_free(profile->thread);
  g_free(profile->process);
  g_ptr_array_unref(profile->samples);
  g_array_unref(profile->weights);
  g_array_unref(profile->events);
  g_free(profile);
}

void
ember_speedscope_file_free(EmberSpeedscopeFile *self)
{
  g_free(self->name);
  g_free(self->exporter);
  g_free(self->grouping);
  g_array_unref(self->frames);
  g_ptr_array_unref(self->profiles);
  g_hash_table_unref(self->stacks);
  g_free(self);
}

static void
frame_clear(gpointer data)
{
  EmberSpeedscopeFrame *frame = data;

  g_free(frame->name);
  g_free(frame->file);
  g_free(frame->symbol);
  g_free(frame->module);
}

static void
read_frame(Reader *self)
{
  EmberSpeedscopeFrame frame = {0};
  EmberText key;

  for (gboolean is_object = ember_json_enter_object(self->json);
       is_object && ember_json_next_key(self->json, &key);) {
    if (ember_text_is(key, "name"))
      ember_json_read_dup(self->json, &frame.name, self->builder);
    else if (ember_text_is(key, "file"))
      ember_json_read_dup(self->json, &frame.file, self->builder);
    else if (ember_text_is(key, "symbol"))
      ember_json_read_dup(self->json, &frame.symbol, self->builder);
    else if (ember_text_is(key, "module"))
      ember_json_read_dup(self->json, &frame.module, self->builder);
    else if (ember_text_is(key, "line"))
      ember_json_read_int(self->json, &frame.line);
    else if (ember_text_is(key, "col"))
      ember_json_read_int(self->json, &frame.column);
    else
      ember_json_skip(self->json);
  }
  if (!ember_json_has_stopped(self->json) &&
      ember_profile_builder_charge(self->builder, sizeof frame))
    g_array_append_val(self->file->frames, frame);
  else
    frame_clear(&frame);
}

static void
read_shared(Reader *self)
{
  EmberText key;

  if (!ember_json_enter_object(self->json))
    return;
  while (ember_json_next_key(self->json, &key)) {
    if (!ember_text_is(key, "frames")) {
      ember_json_skip(self->json);
    } else if (ember_json_enter_array(self->json)) {
      while (ember_json_next_element(self->json))
        read_frame(self);
    }
  }
}

static guint32
to_index(gint64 number)
{
  return (guint32)MIN((guint64)number, EMBER_NONE);
}

static EmberSpeedscopeStack *
intern_stack(Reader *self)
{
  gsize size = sizeof(EmberSpeedscopeStack) + self->indexes->len * sizeof(guint32);
  g_autofree EmberSpeedscopeStack *stack = g_malloc(size);
  guint64 hash = 0;

  for (guint i = 0; i < self->indexes->len; i++) {
    stack->frames[i] = to_index(g_array_index(self->indexes, gint64, i));
    hash = (hash + stack->frames[i] + 1) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
  }
  stack->hash = hash >> 32;
  stack->id = EMBER_NONE;
  stack->depth = self->indexes->len;

  EmberSpeedscopeStack *known = g_hash_table_lookup(self->file->stacks, stack);
  if (known)
    return known;
  ember_profile_builder_charge(self->builder, size);
  g_hash_table_add(self->file->stacks, stack);
  return g_steal_pointer(&stack);
}

static void
read_samples(Reader *self, EmberSpeedscopeProfile *profile)
{
  if (!ember_json_enter_array(self->json))
    return;
  while (ember_json_next_element(self->json)) {
    g_array_set_size(self->indexes, 0);
    if (!ember_json_read_stack(self->json, self->indexes))
      g_array_append_vals(self->indexes, &(gint64){EMBER_UNKNOWN}, 1);
    if (!ember_json_has_stopped(self->json) &&
        ember_profile_builder_charge(self->builder, sizeof(gpointer)))
      g_ptr_array_add(profile->samples, intern_stack(self));
  }
}

static void
read_weights(Reader *self, EmberSpeedscopeProfile *profile)
{
  if (!ember_json_enter_array(self->json))
    return;
  while (ember_json_next_element(self->json)) {
    EmberNumber weight = EMBER_SPEEDSCOPE_NO_NUMBER;
    ember_json_read_number(self->json, &weight);
    if (!ember_json_has_stopped(self->json) &&
        ember_profile_builder_charge(self->builder, sizeof weight))
      g_array_append_val(profile->weights, weight);
  }
}

static void
read_event(Reader *self, EmberSpeedscopeProfile *profile)
{
  EmberNumber at = EMBER_SPEEDSCOPE_NO_NUMBER;
  guint64 line = ember_json_get_line(self->json);
  gint64 frame = -1;
  char type = 0;
  EmberText key, text;

  for (gboolean is_object = ember_json_enter_object(self->json);
       is_object && ember_json_next_key(self->json, &key);) {
    if (ember_text_is(key, "at"))
      ember_json_read_number(self->json, &at);
    else if (ember_text_is(key, "frame"))
      ember_json_read_int(self->json, &frame);
    else if (!ember_text_is(key, "type"))
      ember_json_skip(self->json);
    else if (ember_json_read_string(self->json, &text) && text.length == 1)
      type = text.data[0];
  }
  if (ember_json_has_stopped(self->json))
    return;

  EmberSpeedscopeEvent event = {at, to_index(frame), ember_line_from((gint64)line), type == 'O'};
  if ((type != 'O' && type != 'C') || at.digits == EMBER_UNKNOWN)
    ember_fault_count_add(&self->file->bad_events, line);
  else if (ember_profile_builder_charge(self->builder, sizeof event))
    g_array_append_val(profile->events, event);
}

static void
read_our_member(Reader *self, EmberSpeedscopeProfile *profile, EmberText key)
{
  if (ember_text_is(key, "metric"))
    ember_json_read_dup(self->json, &profile->metric, self->builder);
  else if (ember_text_is(key, "measure"))
    ember_json_read_dup(self->json, &profile->measure, self->builder);
  else if (ember_text_is(key, "counts"))
    ember_json_read_dup(self->json, &profile->counts, self->builder);
  else if (ember_text_is(key, "thread"))
    ember_json_read_dup(self->json, &profile->thread, self->builder);
  else if (ember_text_is(key, "process"))
    ember_json_read_dup(self->json, &profile->process, self->builder);
  else if (ember_text_is(key, "pid"))
    ember_json_read_int(self->json, &profile->pid);
  else if (ember_text_is(key, "tid"))
    ember_json_read_int(self->json, &profile->tid);
  else if (ember_text_is(key, "threadless"))
    ember_json_read_boolean(self->json, &profile->is_threadless);
  else
    ember_json_skip(self->json);
}

static void
read_profile_member(Reader *self, EmberSpeedscopeProfile *profile, EmberText key)
{
  if (ember_text_is(key, "type")) {
    ember_json_read_dup(self->json, &profile->type, self->builder);
  } else if (ember_text_is(key, "name")) {
    ember_json_read_dup(self->json, &profile->name, self->builder);
  } else if (ember_text_is(key, "unit")) {
    ember_json_read_dup(self->json, &profile->unit, self->builder);
  } else if (ember_text_is(key, "startValue")) {
    ember_json_read_number(self->json, &profile->start);
  } else if (ember_text_is(key, "endValue")) {
    ember_json_read_number(self->json, &profile->end);
  } else if (ember_text_is(key, "samples")) {
    read_samples(self, profile);
  } else if (ember_text_is(key, "weights")) {
    read_weights(self, profile);
  } else if (!ember_text_is(key, "events")) {
    read_our_member(self, profile, key);
  } else if (ember_json_enter_array(self->json)) {
    while (ember_json_next_element(self->json))
      read_event(self, profile);
  }
}

static void
read_profiles(Reader *self)
{
  EmberText key;

  if (!ember_json_enter_array(self->json))
    return;
  while (ember_json_next_element(self->json)) {
    if (!ember_json_enter_object(self->json))
      continue;

    EmberSpeedscopeProfile *profile = g_new(EmberSpeedscopeProfile, 1);
    *profile = (EmberSpeedscopeProfile){
        .start = EMBER_SPEEDSCOPE_NO_NUMBER,
        .end = EMBER_SPEEDSCOPE_NO_NUMBER,
        .samples = g_ptr_array_new(),
        .weights = g_array_new(FALSE, FALSE, sizeof(EmberNumber)),
        .events = g_array_new(FALSE, FALSE, sizeof(EmberSpeedscopeEvent)),
        .line = ember_json_get_line(self->json),
        .pid = EMBER_UNKNOWN,
        .tid = EMBER_UNKNOWN,
    };
    g_ptr_array_add(self->file->profiles, profile);
    while (ember_json_next_key(self->json, &key))
      read_profile_member(self, profile, key);
    profile->is_cut_short = ember_json_has_stopped(self->json);
    ember_profile_builder_charge(self->builder, PROFILE_SIZE);
  }
}

EmberSpeedscopeFile *
ember_speedscope_file_read(EmberJson *json, EmberProfileBuilder *builder)
{
  EmberSpeedscopeFile *file = g_new0(EmberSpeedscopeFile, 1);
  g_autoptr(GArray) indexes = g_array_new(FALSE, FALSE, sizeof(gint64));
  Reader reader = {file, json, builder, indexes};
  EmberText key;

  file->frames = g_array_new(FALSE, FALSE, sizeof(EmberSpeedscopeFrame));
  g_array_set_clear_func(file->frames, frame_clear);
  file->profiles = g_ptr_array_new_with_free_func(profile_free);
  file->stacks = g_hash_table_new_full(hash_stack, equal_stacks, g_free, NULL);
  if (!ember_json_enter_object(json))
    return file;

  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "shared"))
      read_shared(&reader);
    else if (ember_text_is(key, "profiles"))
      read_profiles(&reader);
    else if (ember_text_is(key, "name"))
      ember_json_read_dup(json, &file->name, builder);
    else if (ember_text_is(key, "exporter"))
      ember_json_read_dup(json, &file->exporter, builder);
    else if (ember_text_is(key, "grouping"))
      ember_json_read_dup(json, &file->grouping, builder);
    else if (ember_text_is(key, "activeProfileIndex"))
      ember_json_read_int(json, &file->active_profile);
    else
      ember_json_skip(json);
  }
  return file;
}
