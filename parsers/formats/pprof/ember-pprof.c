/* pprof's protocol buffer, as Go and many other runtimes write it. */
#include "model/symbols/ember-redact.h"
#include "parsers/formats/pprof/ember-pprof-private.h"

#include <glib/gi18n.h>

/* Most profiles have a handful; an export of perf's tracepoints has two for each. */
#define MOST_SAMPLE_TYPES 4096

/* One for each sample type. */
typedef struct {
  guint metric;
  gint64 factor;
  guint base_metric; /* EMBER_NONE until a sample of the base needs it */
} Column;

typedef struct {
  EmberPprof *pprof;
  EmberPprofStacks *stacks;
  EmberPprofLabels *labels;
  GArray *columns;    /* of Column */
  GArray *values;     /* of guint64: scratch */
  GString *locations; /* scratch */
} Reader;

/* Recognition */

/* Whether `message` is sound, and has one of its first two fields, as each of pprof's does. */
static gboolean
is_record(const EmberProtobufField *message)
{
  EmberCursor cursor = ember_cursor(message->bytes);
  EmberProtobufField field;
  gboolean has_known_field = message->bytes.length == 0;

  while (ember_protobuf_next(&cursor, &field))
    has_known_field |=
        field.number <= 2 && (field.type == EMBER_WIRE_VARINT || message->number == PPROF_SAMPLE);
  return message->type == EMBER_WIRE_BYTES && has_known_field && !cursor.failed;
}

/* There is no magic number and fields come in any order, so the whole head has to make sense. */
static EmberConfidence
sniff(EmberText head)
{
  EmberCursor cursor = ember_cursor(head);
  EmberProtobufField field;
  guint n_records = 0, n_strings = 0;

  while (ember_protobuf_next(&cursor, &field)) {
    if (field.number == PPROF_STRING) {
      if (field.type != EMBER_WIRE_BYTES || (n_strings == 0 && field.bytes.length > 0))
        return EMBER_CONFIDENCE_NONE;
      n_strings++;
    } else if (field.number < PPROF_STRING || field.number == PPROF_PERIOD_TYPE) {
      if (!is_record(&field))
        break;
      n_records += field.bytes.length > 0;
    }
  }
  if (n_records >= 3 || (n_strings > 0 && n_records + n_strings >= 3))
    return EMBER_CONFIDENCE_LIKELY;
  return n_records >= 2 ? EMBER_CONFIDENCE_WEAK : EMBER_CONFIDENCE_NONE;
}

/* Metrics */

/* Types may share a name, as "cpu" in samples and "cpu" in nanoseconds do. */
static guint
add_metric(EmberProfileBuilder *builder, const char *wanted, EmberUnit unit, const char *label)
{
  const EmberProfile *profile = ember_profile_builder_peek(builder);
  g_autofree char *name = g_strdup(wanted);

  for (guint n = profile->n_metrics + 1; ember_profile_find_metric(profile, name) != EMBER_NONE;
       n++) {
    g_free(name);
    name = g_strdup_printf("%s-%u", wanted, n);
  }
  return ember_profile_builder_metric(builder, name, unit, label);
}

/* The default type's makes the profile a comparison. */
static guint
add_base_metric(EmberProfileBuilder *builder, guint after)
{
  const EmberProfile *profile = ember_profile_builder_peek(builder);
  const EmberMetric like = profile->metrics[after];
  gboolean is_default = after == profile->default_metric;
  g_autofree char *name = is_default ? g_strdup("before") : g_strconcat("before-", like.name, NULL);
  guint metric = add_metric(builder, name, like.unit, like.label);

  if (is_default) {
    ember_profile_builder_set_measure(builder, metric, like.measure);
    ember_profile_builder_set_baseline_metric(builder, metric);
  }
  return metric;
}

static Column
add_column(EmberPprof *pprof, EmberText type, EmberText unit_name)
{
  g_autofree char *plain = ember_text_sanitize(type.length ? type : ember_text("value"));
  g_autofree char *label = NULL;
  Column column = {.base_metric = EMBER_NONE};
  EmberUnit unit = ember_pprof_unit(unit_name, &column.factor);

  if (unit == EMBER_UNIT_COUNT) {
    gboolean is_bare = unit_name.length == 0 || ember_text_is(unit_name, "count");
    if (is_bare && (g_str_equal(plain, "samples") || g_str_equal(plain, "sample")))
      unit = EMBER_UNIT_SAMPLES;
    else
      label = ember_text_sanitize(is_bare ? type : unit_name);
  }

  column.metric = add_metric(pprof->builder, plain, unit, label);
  return column;
}

static void
read_columns(Reader *self)
{
  EmberPprof *pprof = self->pprof;
  EmberText preferred = ember_pprof_string(pprof, pprof->numbers[PPROF_DEFAULT_SAMPLE_TYPE]);
  gboolean has_default = FALSE;

  for (guint i = 0; i < pprof->sample_types->len; i++) {
    guint64 fields[PPROF_VALUE_TYPE_N_FIELDS];

    ember_protobuf_read_numbers(g_array_index(pprof->sample_types, EmberText, i), fields,
                                PPROF_VALUE_TYPE_N_FIELDS);
    EmberText type = ember_pprof_string(pprof, fields[PPROF_VALUE_TYPE_NAME]);
    Column column =
        add_column(pprof, type, ember_pprof_string(pprof, fields[PPROF_VALUE_TYPE_UNIT]));
    g_array_append_val(self->columns, column);
    if (!has_default)
      ember_profile_builder_set_default_metric(pprof->builder, column.metric);
    has_default |= preferred.length && ember_text_equal(type, preferred);
  }
}

/* Samples */

static void
add_values(Reader *self, EmberSampleId sample, gboolean is_base)
{
  EmberProfileBuilder *builder = self->pprof->builder;

  for (guint i = 0; i < self->columns->len; i++) {
    Column *column = &g_array_index(self->columns, Column, i);
    gint64 value = g_array_index(self->values, guint64, i);

    if (is_base && column->base_metric == EMBER_NONE)
      column->base_metric = add_base_metric(builder, column->metric);
    if (__builtin_mul_overflow(value, is_base ? -column->factor : column->factor, &value))
      ember_profile_builder_fail(builder, g_error_new_literal(EMBER_ERROR, EMBER_ERROR_LIMIT,
                                                              _("A value is too large to count.")));
    else
      ember_profile_builder_add_value(builder, sample,
                                      is_base ? column->base_metric : column->metric, value);
  }
}

static gboolean
read_sample(Reader *self, EmberText record)
{
  EmberProfileBuilder *builder = self->pprof->builder;
  EmberCursor cursor = ember_cursor(record);
  EmberProtobufField field;

  g_array_set_size(self->values, 0);
  g_string_truncate(self->locations, 0);
  while (ember_protobuf_next(&cursor, &field)) {
    /* Packed or not, the ids' bytes join into one run of varints. */
    if (field.number == PPROF_SAMPLE_LOCATION)
      g_string_append_len(self->locations, field.bytes.data, field.bytes.length);
    else if (field.number == PPROF_SAMPLE_VALUE &&
             (field.bytes.length / 10 > self->columns->len ||
              self->values->len > self->columns->len ||
              !ember_protobuf_append_numbers(&field, self->values)))
      return FALSE;
  }
  if (cursor.failed || self->values->len != self->columns->len)
    return FALSE;

  EmberStackId stack = ember_pprof_stacks_find(
      self->stacks, (EmberText){self->locations->str, self->locations->len});
  if (stack == EMBER_NONE)
    return FALSE;
  EmberPprofMarks marks = ember_pprof_labels_read(self->labels, record);
  EmberSampleId sample = ember_profile_builder_sample(builder, stack, marks.thread);
  ember_profile_builder_set_labels(builder, sample, marks.labels);
  add_values(self, sample, marks.is_base);
  if (marks.time >= 0 && marks.time <= EMBER_MAX_TIME)
    ember_profile_builder_set_time(builder, sample, marks.time, marks.duration);
  return TRUE;
}

static void
read_samples(Reader *self)
{
  EmberPprof *pprof = self->pprof;
  EmberCursor cursor = ember_cursor(pprof->content);
  EmberProtobufField field;

  for (guint i = 0; ember_protobuf_next(&cursor, &field); i++) {
    if (i % 256 == 0 && !ember_input_check(pprof->input, NULL))
      return;
    if (field.number == PPROF_SAMPLE && !read_sample(self, field.bytes))
      ember_profile_builder_warn(pprof->builder, 0,
                                 _("Skipped the sample at byte %llu, which is damaged or lacks a "
                                   "value for each sample type."),
                                 (unsigned long long)(field.bytes.data - pprof->content.data));
  }
}

/* Our own export says how its stacks were grouped, so that it opens as the same tree. */
static gboolean
read_grouping(EmberProfileBuilder *builder, const char *comment)
{
  static const char *const comments[EMBER_N_GROUPINGS] = {
      [EMBER_GROUP_NONE] = "emberscope.grouping=none",
      [EMBER_GROUP_COMMAND] = "emberscope.grouping=command",
      [EMBER_GROUP_PROCESS] = "emberscope.grouping=process",
      [EMBER_GROUP_THREAD] = "emberscope.grouping=thread",
  };

  for (guint grouping = 0; grouping < EMBER_N_GROUPINGS; grouping++) {
    if (g_str_equal(comment, comments[grouping])) {
      ember_profile_builder_set_grouping(builder, grouping);
      return TRUE;
    }
  }
  return FALSE;
}

/* Our own export also states the measure of each sample type, in their order, and after it
 * whether that is spread. */
static void
read_comments(EmberPprof *pprof)
{
  static const char measure_key[] = "emberscope.measure=";
  const guint most_comments = 100 + 2 * MOST_SAMPLE_TYPES;
  EmberProfileBuilder *builder = pprof->builder;
  gboolean is_ours = FALSE;
  guint n_measures = 0;

  for (guint i = 0; i < MIN(pprof->comments->len, most_comments); i++) {
    EmberText text = ember_pprof_string(pprof, g_array_index(pprof->comments, guint64, i));
    g_autofree char *comment = ember_text_sanitize(ember_text_trim(text));

    if (read_grouping(builder, comment)) {
      is_ours = TRUE;
    } else if (g_str_has_prefix(comment, measure_key)) {
      if (n_measures < ember_profile_builder_peek(builder)->n_metrics)
        ember_profile_builder_set_measure(builder, n_measures++, comment + strlen(measure_key));
    } else if (g_str_equal(comment, "emberscope.spread") && n_measures > 0) {
      ember_profile_builder_set_spread(builder, n_measures - 1);
    } else {
      g_autofree char *note = is_ours ? g_strdup(comment) : ember_redact_caption(comment);
      if (*note)
        ember_profile_builder_note(builder, note);
    }
  }
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_auto(EmberPprof) pprof = {.input = input, .builder = builder};

  if (!ember_pprof_read_tables(&pprof, error))
    return FALSE;
  if (pprof.sample_types->len == 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The profile has no sample types, so its values have no meaning."));
    return FALSE;
  }

  if (pprof.sample_types->len > MOST_SAMPLE_TYPES) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("The profile has an absurd number of sample types: %u."),
                pprof.sample_types->len);
    return FALSE;
  }

  g_autoptr(EmberPprofStacks) stacks = ember_pprof_stacks_new(&pprof);
  g_autoptr(EmberPprofLabels) labels = ember_pprof_labels_new(&pprof);
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GString) locations = g_string_new(NULL);
  Reader reader = {&pprof, stacks, labels, columns, values, locations};

  read_columns(&reader);
  ember_pprof_set_measures(&pprof);
  read_comments(&pprof);
  read_samples(&reader);
  if (pprof.lacks_entries)
    ember_profile_builder_warn(builder, 0,
                               _("The profile refers to names or locations that it does not hold; "
                                 "they are shown by address or as unknown."));
  return TRUE;
}

const EmberFormat ember_format_pprof = {
    .id = "pprof",
    .name = N_("pprof profile"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
