/* Decodes a Perfetto trace's track events. */
#include "model/profile/ember-label-names.h"
#include "model/symbols/ember-redact.h"
#include "parsers/formats/perfetto/ember-perfetto.h"

#define LONGEST_DETAIL 512
#define MOST_CATEGORIES 8

enum {
  EVENT_DELTA_US = 1,
  EVENT_CATEGORY_IID = 3,
  EVENT_ANNOTATION,
  EVENT_LEGACY = 6,
  EVENT_TYPE = 9,
  EVENT_NAME_IID,
  EVENT_TRACK,
  EVENT_TIME_US = 16,
  EVENT_CATEGORY = 22,
  EVENT_NAME,
  EVENT_INTEGER = 30,
  EVENT_DOUBLE = 44,
  EVENT_N_FIELDS
};
enum {
  LEGACY_NAME_IID = 1,
  LEGACY_PHASE,
  LEGACY_DURATION_US,
  LEGACY_ID = 6,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID,
  LEGACY_N_FIELDS
};
enum {
  ANNOTATION_NAME_IID = 1,
  ANNOTATION_FLAG,
  ANNOTATION_UNSIGNED,
  ANNOTATION_INTEGER,
  ANNOTATION_DOUBLE,
  ANNOTATION_STRING,
  ANNOTATION_NAME = 10,
  ANNOTATION_STRING_IID = 17,
  ANNOTATION_N_FIELDS
};

void
ember_perfetto_add_event(EmberPerfetto *self, const EmberPerfettoEvent *event)
{
  if (event->time == EMBER_UNKNOWN)
    self->n_damaged++;
  else if (ember_profile_builder_charge(self->builder, sizeof *event))
    g_array_append_vals(self->events, event, 1);
}

/* Gives FALSE for a value that is nested, or that may hold a command line or an environment. */
static gboolean
describe_annotation(const EmberPerfettoSequence *sequence, EmberText annotation, GString *detail)
{
  EmberProtobufField fields[ANNOTATION_N_FIELDS];
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  ember_protobuf_read_fields(annotation, fields, ANNOTATION_N_FIELDS);
  EmberText key = fields[ANNOTATION_NAME].number
                      ? fields[ANNOTATION_NAME].bytes
                      : ember_perfetto_find_string(sequence, PERFETTO_ANNOTATION_NAMES,
                                                   fields[ANNOTATION_NAME_IID].value);
  EmberText text = fields[ANNOTATION_STRING].number
                       ? fields[ANNOTATION_STRING].bytes
                       : ember_perfetto_find_string(sequence, PERFETTO_ANNOTATION_STRINGS,
                                                    fields[ANNOTATION_STRING_IID].value);

  g_string_append_c(g_string_append_len(detail, key.data, (gssize)MIN(key.length, LONGEST_DETAIL)),
                    '=');
  if (fields[ANNOTATION_FLAG].number)
    g_string_append(detail, fields[ANNOTATION_FLAG].value ? "true" : "false");
  else if (fields[ANNOTATION_UNSIGNED].number)
    g_string_append_printf(detail, "%" G_GUINT64_FORMAT, fields[ANNOTATION_UNSIGNED].value);
  else if (fields[ANNOTATION_INTEGER].number)
    g_string_append_printf(detail, "%" G_GINT64_FORMAT, (gint64)fields[ANNOTATION_INTEGER].value);
  else if (fields[ANNOTATION_DOUBLE].number)
    g_string_append(detail, g_ascii_formatd(digits, sizeof digits, "%.15g",
                                            ember_protobuf_to_double(fields[ANNOTATION_DOUBLE])));
  else if (text.length && text.length <= LONGEST_DETAIL && !ember_text_find(key, "command") &&
           !ember_text_find(key, "cmd") && !ember_text_find(key, "argv") &&
           !ember_text_has_prefix(key, "env"))
    g_string_append_len(detail, text.data, (gssize)text.length);
  else
    return FALSE;
  return TRUE;
}

static const char *
describe(EmberPerfetto *self, const EmberPerfettoSequence *sequence, EmberText message)
{
  EmberCursor cursor = ember_cursor(message);
  GString *detail = g_string_truncate(self->text, 0);

  for (EmberProtobufField field;
       detail->len < LONGEST_DETAIL && ember_protobuf_find(&cursor, EVENT_ANNOTATION, &field);) {
    gsize length = detail->len;

    if (!describe_annotation(sequence, field.bytes, g_string_append(detail, length ? ", " : "")))
      g_string_truncate(detail, length);
  }

  g_autofree char *safe = ember_redact_urls(detail->str);
  return ember_perfetto_keep(self, ember_text(safe));
}

static EmberLabelSetId
read_categories(EmberPerfetto *self, const EmberPerfettoSequence *sequence, EmberText message)
{
  EmberCursor cursor = ember_cursor(message);
  EmberText key = ember_text(EMBER_KEY_CATEGORY);
  EmberLabelId labels[MOST_CATEGORIES];
  guint count = 0;

  ember_protobuf_collect(message, EVENT_CATEGORY_IID, self->numbers);
  for (; count < MIN(self->numbers->len, MOST_CATEGORIES); count++)
    labels[count] = ember_profile_builder_label(
        self->builder, key,
        ember_perfetto_find_string(sequence, PERFETTO_CATEGORIES,
                                   g_array_index(self->numbers, guint64, count)));
  for (EmberProtobufField field;
       count < MOST_CATEGORIES && ember_protobuf_find(&cursor, EVENT_CATEGORY, &field);)
    labels[count++] = ember_profile_builder_label(self->builder, key, field.bytes);
  return ember_profile_builder_label_set(self->builder, labels, count);
}

/* An event of the JSON format's, with its phase. */
static void
read_legacy(const guint64 *legacy, EmberPerfettoEvent *event)
{
  static const char phases[] = "BEXIiRnbSeF";
  static const EmberPerfettoEventType types[] = {
      PERFETTO_BEGIN,       PERFETTO_END,       PERFETTO_COMPLETE, PERFETTO_INSTANT,
      PERFETTO_INSTANT,     PERFETTO_INSTANT,   PERFETTO_INSTANT,  PERFETTO_ASYNC_BEGIN,
      PERFETTO_ASYNC_BEGIN, PERFETTO_ASYNC_END, PERFETTO_ASYNC_END};
  const char *phase = legacy[LEGACY_PHASE] < 128
                          ? memchr(phases, (int)legacy[LEGACY_PHASE], G_N_ELEMENTS(types))
                          : NULL;

  event->type = phase ? types[phase - phases] : 0;
  if (event->type == PERFETTO_COMPLETE)
    event->duration = (gint64)(legacy[LEGACY_DURATION_US] * 1000);
  else
    event->async_id = legacy[LEGACY_ID] | legacy[LEGACY_LOCAL_ID] | legacy[LEGACY_GLOBAL_ID];
}

void
ember_perfetto_read_event(EmberPerfetto *self, EmberPerfettoSequence *sequence, EmberText message,
                          gint64 time)
{
  EmberProtobufField fields[EVENT_N_FIELDS];
  guint64 legacy[LEGACY_N_FIELDS];

  if (!ember_protobuf_read_fields(message, fields, EVENT_N_FIELDS) ||
      !ember_protobuf_read_numbers(fields[EVENT_LEGACY].bytes, legacy, LEGACY_N_FIELDS)) {
    self->n_damaged++;
    return;
  }
  if (fields[EVENT_DELTA_US].number)
    time =
        ember_perfetto_convert_time(self, sequence, PERFETTO_CLOCK_MONOTONIC,
                                    sequence->thread_time += fields[EVENT_DELTA_US].value * 1000);
  else if (fields[EVENT_TIME_US].number)
    time = ember_perfetto_convert_time(self, sequence, PERFETTO_CLOCK_MONOTONIC,
                                       fields[EVENT_TIME_US].value * 1000);

  EmberPerfettoEvent event = {
      fields[EVENT_TRACK].number ? fields[EVENT_TRACK].value : sequence->track, time, "", "",
      .type = fields[EVENT_TYPE].value <= PERFETTO_COUNTER ? fields[EVENT_TYPE].value : 0};
  if (!event.type)
    read_legacy(legacy, &event);
  if (!event.type)
    return;
  if (event.type == PERFETTO_COUNTER) {
    event.value = fields[EVENT_DOUBLE].number ? ember_protobuf_to_double(fields[EVENT_DOUBLE])
                                              : (double)(gint64)fields[EVENT_INTEGER].value;
  } else if (event.type != PERFETTO_END) {
    const EmberPerfettoTrack *track = ember_id_map_find(self->tracks, event.track);
    guint64 iid =
        fields[EVENT_NAME_IID].number ? fields[EVENT_NAME_IID].value : legacy[LEGACY_NAME_IID];

    event.name = ember_perfetto_keep(
        self, fields[EVENT_NAME].number
                  ? fields[EVENT_NAME].bytes
                  : ember_perfetto_find_string(sequence, PERFETTO_EVENT_NAMES, iid));
    event.labels = read_categories(self, sequence, message);
    /* Only markers have details. */
    if (fields[EVENT_ANNOTATION].number && (event.type != PERFETTO_BEGIN || !track || !track->tid))
      event.detail = describe(self, sequence, message);
  }
  ember_perfetto_add_event(self, &event);
}
