/* OpenTelemetry's ProfilesData, or a request to export it. It is held whole, as the dictionary
 * comes last. */
#include "parsers/formats/otlp/ember-otlp.h"

#include "model/symbols/ember-redact.h"
#include "parsers/formats/pprof/ember-pprof-types.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

#define MOST_METRICS 4096

/* A resource's scopes, a scope's profiles and a profile's samples all have one number. */
enum {
  DATA_RESOURCE = 1,
  DATA_DICTIONARY,
  CHILDREN = 2,
  RESOURCE_ITSELF = 1,
  RESOURCE_ATTRIBUTE = 1
};
enum {
  PROFILE_TYPE = 1,
  PROFILE_PERIOD_TYPE = 5,
  PROFILE_ATTRIBUTES = 11
};
enum {
  TYPE_NAME = 1,
  TYPE_UNIT,
  TYPE_N_FIELDS
};
enum {
  SAMPLE_STACK = 1,
  SAMPLE_TIMES = 5,
  SAMPLE_N_FIELDS
};
enum {
  LINK_TRACE = 1,
  LINK_SPAN
};

/* The numbers of a sample's fields. */
typedef struct {
  guint32 attributes;
  guint32 link;
  guint32 values;
} Layout;

static const Layout LAYOUT_1_8 = {3, 4, 2}, LAYOUT_1_10 = {2, 3, 4};

/* What attributes say: a resource's, then with a profile's, then with a sample's. */
typedef struct {
  EmberText thread;
  EmberText process;
  gint64 pid;
  gint64 tid;
  guint n_labels; /* the first so many of Reader.labels */
} Context;

typedef struct {
  EmberOtlpDictionary *dictionary;
  EmberProfileBuilder *builder;
  GArray *labels;
  GArray *sorted;  /* scratch */
  GArray *numbers; /* scratch */
  GString *times;  /* scratch */
  const Layout *layout;
  gulong n_damaged;
} Reader;

/* Recognition */

static gboolean
is_profile(EmberText message)
{
  EmberCursor cursor = ember_cursor(message);
  guint64 type[TYPE_N_FIELDS];

  for (EmberProtobufField field; ember_protobuf_next_in_head(&cursor, &field);)
    if (field.number == PROFILE_TYPE)
      return field.type == EMBER_WIRE_BYTES && field.bytes.length <= 24 &&
             ember_protobuf_read_numbers(field.bytes, type, TYPE_N_FIELDS) && type[TYPE_NAME];
  return FALSE;
}

/* Whether all fields are messages or strings with numbers up to `most`. Gives the first of
 * `wanted`. */
static gboolean
find_in_head(EmberText *message, guint32 most, guint32 wanted)
{
  EmberCursor cursor = ember_cursor(*message);
  gboolean is_found = FALSE;

  for (EmberProtobufField field; ember_protobuf_next_in_head(&cursor, &field);) {
    if (field.type != EMBER_WIRE_BYTES || field.number > most)
      return FALSE;
    if (field.number == wanted && !is_found)
      *message = field.bytes;
    is_found |= field.number == wanted;
  }
  return is_found;
}

static EmberConfidence
sniff(EmberText head)
{
  EmberText profile = head, stack = head;

  if (find_in_head(&profile, 2, DATA_RESOURCE) && find_in_head(&profile, 3, CHILDREN) &&
      find_in_head(&profile, 3, CHILDREN) && is_profile(profile))
    return EMBER_CONFIDENCE_LIKELY;
  /* Some writers fill their buffer from the end, which puts the last field first. The first entry
   * of a table is empty, which no text would be. */
  if (find_in_head(&stack, 2, DATA_DICTIONARY) && find_in_head(&stack, OTLP_STACKS, OTLP_STACKS) &&
      stack.length == 0)
    return EMBER_CONFIDENCE_LIKELY;
  return EMBER_CONFIDENCE_NONE;
}

/* Attributes */

static gboolean
is_private(EmberText key)
{
  static const char *const starts[] = {"process.command", "process.env", "container.command",
                                       "env."};

  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
    if (ember_text_has_prefix(key, starts[i]))
      return TRUE;
  return FALSE;
}

static void
add_label(Reader *self, Context *context, EmberLabelId label)
{
  g_array_set_size(self->labels, context->n_labels++);
  g_array_append_val(self->labels, label);
}

static void
apply_attribute(Reader *self, const EmberOtlpAttribute *attribute, Context *context)
{
  EmberText key = attribute->key, text = attribute->text;
  gboolean is_text = text.length && text.data != attribute->digits;

  if (ember_text_is(key, "thread.name") && is_text)
    context->thread = text;
  else if (ember_text_is(key, "process.executable.name") && is_text)
    context->process = text;
  else if (ember_text_is(key, "thread.id") && attribute->is_integer)
    context->tid = attribute->integer;
  else if (ember_text_is(key, "process.pid") && attribute->is_integer)
    context->pid = attribute->integer;
  if (is_private(key))
    return;
  if (attribute->is_integer) {
    add_label(self, context,
              ember_profile_builder_number_label(self->builder, key, attribute->integer,
                                                 attribute->unit));
  } else {
    g_autofree char *plain = ember_text_find(text, "://") ? ember_text_sanitize(text) : NULL;
    g_autofree char *safe = plain ? ember_redact_urls(plain) : NULL;

    add_label(self, context,
              ember_profile_builder_label(self->builder, key, safe ? ember_text(safe) : text));
  }
}

static void
apply_attributes(Reader *self, EmberText record, guint32 field, Context *context)
{
  ember_protobuf_collect(record, field, self->numbers);
  for (guint i = 0; i < self->numbers->len; i++) {
    EmberOtlpAttribute attribute;

    ember_otlp_get_attribute(self->dictionary, g_array_index(self->numbers, guint64, i),
                             &attribute);
    apply_attribute(self, &attribute, context);
  }
}

static void
apply_link(Reader *self, const char *key, EmberText id, Context *context)
{
  g_autoptr(GString) hex = g_string_new(NULL);

  for (gsize i = 0; i < MIN(id.length, 16); i++)
    g_string_append_printf(hex, "%02x", (guint8)id.data[i]);
  if (strspn(hex->str, "0") < hex->len)
    add_label(self, context,
              ember_profile_builder_label(self->builder, ember_text(key), ember_text(hex->str)));
}

/* Metrics */

static char *
dup_type(Reader *self, EmberText profile, guint32 field, EmberText *unit)
{
  guint64 type[TYPE_N_FIELDS];

  ember_protobuf_read_numbers(ember_protobuf_get(profile, field).bytes, type, TYPE_N_FIELDS);
  if (unit)
    *unit = ember_otlp_get(self->dictionary, OTLP_STRINGS, type[TYPE_UNIT]);
  return ember_text_sanitize(ember_otlp_get(self->dictionary, OTLP_STRINGS, type[TYPE_NAME]));
}

/* Profiles of one type and unit add up. */
static guint
find_metric(Reader *self, EmberText profile, gint64 *factor)
{
  const EmberProfile *known = ember_profile_builder_peek(self->builder);
  EmberText unit_name;
  g_autofree char *type = dup_type(self, profile, PROFILE_TYPE, &unit_name);
  g_autofree char *period_type = dup_type(self, profile, PROFILE_PERIOD_TYPE, NULL);
  g_autofree char *unit_word = ember_text_sanitize(unit_name);
  g_autofree char *name = g_strdup(*type ? type : "value");

  *factor = 1;
  EmberUnit unit = ember_pprof_unit(unit_name, factor);
  gboolean is_bare = !*unit_word || g_str_equal(unit_word, "count");
  if (is_bare && g_str_equal(type, "samples"))
    unit = EMBER_UNIT_SAMPLES;

  guint metric;
  while ((metric = ember_profile_find_metric(known, name)) != EMBER_NONE) {
    if (known->metrics[metric].unit == unit)
      return metric;
    char *longer = g_strconcat(name, "-", is_bare ? "count" : unit_word, NULL);
    g_free(name);
    name = longer;
  }
  if (known->n_metrics >= MOST_METRICS)
    return EMBER_NONE;

  g_autofree char *own =
      ember_pprof_dup_measure(g_str_equal(type, "allocations") ? "alloc_space" : type);
  g_autofree char *of_period = ember_pprof_dup_measure(period_type);
  metric = ember_profile_builder_metric(self->builder, name, unit,
                                        unit != EMBER_UNIT_COUNT ? NULL
                                        : is_bare                ? type
                                                                 : unit_word);
  ember_profile_builder_set_measure(self->builder, metric, *own ? own : of_period);
  return metric;
}

/* Samples */

static EmberThreadId
find_thread(Reader *self, const Context *context)
{
  EmberText name = context->thread.length ? context->thread : context->process;

  if (name.length == 0 && context->pid == EMBER_UNKNOWN && context->tid == EMBER_UNKNOWN)
    return EMBER_NONE;
  EmberThreadId thread =
      ember_profile_builder_thread(self->builder, name, context->pid, context->tid);
  if (context->process.length)
    ember_profile_builder_name_process(self->builder, thread, context->process);
  return thread;
}

static EmberLabelSetId
read_labels(Reader *self, EmberText record, Context *context)
{
  guint64 index = ember_protobuf_get(record, self->layout->link).value;

  apply_attributes(self, record, self->layout->attributes, context);
  if (index) {
    EmberText link = ember_otlp_get(self->dictionary, OTLP_LINKS, index);
    apply_link(self, "trace_id", ember_protobuf_get(link, LINK_TRACE).bytes, context);
    apply_link(self, "span_id", ember_protobuf_get(link, LINK_SPAN).bytes, context);
  }
  if (!ember_profile_builder_charge(self->builder, context->n_labels))
    return 0;
  g_array_append_vals(g_array_set_size(self->sorted, 0), self->labels->data, context->n_labels);
  return ember_profile_builder_label_set(self->builder, (gpointer)self->sorted->data,
                                         self->sorted->len);
}

static gboolean
read_sample(Reader *self, EmberText record, Context context, guint metric, gint64 factor)
{
  EmberCursor cursor = ember_cursor(record);
  EmberLabelSetId labels = read_labels(self, record, &context);

  g_string_truncate(self->times, 0);
  for (EmberProtobufField times; ember_protobuf_find(&cursor, SAMPLE_TIMES, &times);)
    g_string_append_len(self->times, times.bytes.data, (gssize)times.bytes.length);
  if (!ember_protobuf_collect(record, self->layout->values, self->numbers))
    return FALSE;

  EmberStackId stack =
      ember_otlp_get_stack(self->dictionary, ember_protobuf_get(record, SAMPLE_STACK).value);
  EmberThreadId thread = find_thread(self, &context);
  gsize n_times = self->times->len / 8, count = self->numbers->len ? self->numbers->len : n_times;

  cursor = ember_cursor((EmberText){self->times->str, self->times->len});
  for (gsize i = 0; i < count; i++) {
    gint64 value = self->numbers->len ? (gint64)g_array_index(self->numbers, guint64, i) : 1;
    guint64 time = ember_cursor_little_endian(&cursor, 8);

    if (__builtin_mul_overflow(value, factor, &value))
      return FALSE;
    EmberSampleId sample = ember_profile_builder_sample(self->builder, stack, thread);
    ember_profile_builder_add_value(self->builder, sample, metric, value);
    ember_profile_builder_set_labels(self->builder, sample, labels);
    if (n_times == count && time <= EMBER_MAX_TIME)
      ember_profile_builder_set_time(self->builder, sample, (gint64)time, 0);
  }
  return count > 0;
}

static void
read_profile(Reader *self, EmberText profile, Context context)
{
  EmberCursor cursor = ember_cursor(profile);
  gint64 factor;
  guint metric = find_metric(self, profile, &factor);

  if (self->layout == &LAYOUT_1_10)
    apply_attributes(self, profile, PROFILE_ATTRIBUTES, &context);
  for (EmberProtobufField sample; ember_protobuf_find(&cursor, CHILDREN, &sample) &&
                                  ember_input_check(self->dictionary->input, NULL);)
    self->n_damaged +=
        metric == EMBER_NONE || !read_sample(self, sample.bytes, context, metric, factor);
  self->n_damaged += cursor.failed;
}

/* Files state no version. A sample gives the older layout away by a list where the link now is, by
 * seeming to have neither values nor times, or by values that cannot be attributes. */
static void
find_layout(Reader *self, EmberText profile, Context context)
{
  EmberCursor cursor = ember_cursor(profile);

  for (EmberProtobufField sample; ember_protobuf_find(&cursor, CHILDREN, &sample);) {
    EmberProtobufField fields[SAMPLE_N_FIELDS];

    if (!ember_protobuf_read_fields(sample.bytes, fields, SAMPLE_N_FIELDS) ||
        fields[LAYOUT_1_10.values].type == EMBER_WIRE_BYTES)
      continue;
    gboolean is_old = fields[LAYOUT_1_10.link].type == EMBER_WIRE_BYTES ||
                      (fields[LAYOUT_1_8.values].number && !fields[LAYOUT_1_10.values].number &&
                       !fields[SAMPLE_TIMES].number);
    ember_protobuf_collect(sample.bytes, LAYOUT_1_10.attributes, self->numbers);
    for (guint i = 0; i < self->numbers->len; i++)
      is_old |= g_array_index(self->numbers, guint64, i) >=
                MAX(self->dictionary->tables[OTLP_ATTRIBUTES]->len, 1);
    if (is_old)
      self->layout = &LAYOUT_1_8;
  }
}

/* Also gives what there is of a message that the file's end cuts. */
static gboolean
find_child(EmberCursor *parent, guint32 number, EmberProtobufField *child)
{
  while (!parent->failed && ember_protobuf_next_in_head(parent, child))
    if (child->number == number)
      return TRUE;
  return FALSE;
}

static void
visit_profiles(Reader *self, EmberText content, void (*visit)(Reader *, EmberText, Context))
{
  EmberCursor resources = ember_cursor(content);
  EmberProtobufField resource, field;

  while (find_child(&resources, DATA_RESOURCE, &resource)) {
    EmberCursor pairs = ember_cursor(ember_protobuf_get(resource.bytes, RESOURCE_ITSELF).bytes);
    EmberCursor scopes = ember_cursor(resource.bytes);
    Context context = {.pid = EMBER_UNKNOWN, .tid = EMBER_UNKNOWN};
    EmberOtlpAttribute attribute;

    while (ember_protobuf_find(&pairs, RESOURCE_ATTRIBUTE, &field)) {
      ember_otlp_read_attribute(self->dictionary, field.bytes, &attribute);
      apply_attribute(self, &attribute, &context);
    }
    while (find_child(&scopes, CHILDREN, &field)) {
      EmberCursor profiles = ember_cursor(field.bytes);

      while (find_child(&profiles, CHILDREN, &field))
        if (!profiles.failed || is_profile(field.bytes))
          visit(self, field.bytes, context);
      scopes.failed |= profiles.failed;
    }
    self->n_damaged += scopes.failed && visit == read_profile;
  }
}

static gboolean
read_dictionary(EmberOtlpDictionary *dictionary, EmberText content, GError **error)
{
  EmberCursor cursor = ember_cursor(content);
  EmberText message = {0};
  gsize sound = 0;
  guint n_found = 0;

  for (EmberProtobufField field; !cursor.failed && ember_protobuf_next_in_head(&cursor, &field);) {
    sound = cursor.failed ? content.length : content.length - cursor.rest.length;
    if (field.number == DATA_DICTIONARY && n_found++ == 0)
      message = field.bytes;
  }
  if (n_found > 1) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The file holds several OTLP messages joined end to end. To merge them, "
                          "give the files separately."));
    return FALSE;
  }

  /* The stacks are the last table. Whatever it lacks of them, the weights are known. */
  gboolean is_whole = ember_otlp_dictionary_read(dictionary, message);
  dictionary->is_cut =
      cursor.failed && n_found && message.data + message.length == content.data + content.length;
  gboolean lacks_stacks = dictionary->tables[OTLP_STACKS]->len == 0;
  if ((cursor.failed && lacks_stacks) || (!is_whole && !dictionary->is_cut)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("The profile is cut short or damaged at byte %llu, before its table of stacks."),
                (unsigned long long)sound);
    return FALSE;
  }
  if (lacks_stacks) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("The file has no table of stacks. It is cut short, or from OTLP 1.7 or "
                          "older, which is not read."));
    return FALSE;
  }
  if (cursor.failed)
    ember_warn_cut_at_byte(dictionary->builder, sound);
  return TRUE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  EmberText content = ember_input_read_all(input);
  g_auto(EmberOtlpDictionary) dictionary = {input, builder};
  g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(EmberLabelId));
  g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(EmberLabelId));
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GString) times = g_string_new(NULL);
  Reader reader = {&dictionary, builder, labels, sorted, numbers, times, &LAYOUT_1_10};

  if (!read_dictionary(&dictionary, content, error))
    return FALSE;
  visit_profiles(&reader, content, find_layout);
  visit_profiles(&reader, content, read_profile);
  ember_warn_damaged_records(builder, reader.n_damaged);
  if (dictionary.lacks_entries)
    ember_profile_builder_warn(builder, 0,
                               _("The profile refers to names or locations that it does not hold; "
                                 "they are shown by address or as unknown."));
  return TRUE;
}

const EmberFormat ember_format_otlp = {
    .id = "otlp",
    .name = N_("OpenTelemetry profile"),
    .sniff = sniff,
    .parse = parse,
    .is_binary = TRUE,
};
