/* pprof's gzipped profile.proto, with every metric, and threads as labels. */
#include "app/export/ember-data-writers.h"
#include "app/export/ember-stacks.h"

#include <math.h>

#define FLUSH_SIZE (64 * 1024)

/* Field numbers, by message. */
enum {
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_DURATION = 10,
  PROFILE_PERIOD_TYPE = 11,
  PROFILE_COMMENT = 13,
  PROFILE_DEFAULT_SAMPLE_TYPE = 14,
};
enum {
  VALUE_TYPE_NAME = 1,
  VALUE_TYPE_UNIT
};
enum {
  SAMPLE_LOCATIONS = 1,
  SAMPLE_VALUES,
  SAMPLE_LABEL
};
enum {
  LABEL_KEY = 1,
  LABEL_TEXT,
  LABEL_NUMBER
};
enum {
  MAPPING_ID = 1,
  MAPPING_FILE = 5,
  MAPPING_HAS_FUNCTIONS = 7
};
enum {
  LOCATION_ID = 1,
  LOCATION_MAPPING,
  LOCATION_LINE = 4
};
enum {
  LINE_FUNCTION = 1,
  LINE_NUMBER
};
enum {
  FUNCTION_ID = 1,
  FUNCTION_NAME,
  FUNCTION_SYMBOL,
  FUNCTION_FILE,
  FUNCTION_LINE
};
enum {
  WIRE_VARINT = 0,
  WIRE_BYTES = 2
};

typedef struct {
  EmberStacks *stacks;
  const EmberProfile *profile;
  /* The fields of the profile, of the message within it, and of a message within that. */
  GString *fields;
  GString *message;
  GString *inner;
  GOutputStream *compressor;
  GHashTable *strings;  /* text → index */
  GHashTable *mappings; /* module → id */
  guint8 *has_location;
  guint8 *has_function;
} Writer;

static void
put_varint(GString *to, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c(to, (char)(value | 0x80));
  g_string_append_c(to, (char)value);
}

static void
put_number(GString *to, guint field, gint64 value)
{
  if (value == 0)
    return;
  put_varint(to, field << 3 | WIRE_VARINT);
  put_varint(to, (guint64)value);
}

static void
put_bytes(GString *to, guint field, const char *bytes, gsize length)
{
  put_varint(to, field << 3 | WIRE_BYTES);
  put_varint(to, length);
  g_string_append_len(to, bytes, (gssize)length);
}

/* Empties `message` into `to`. */
static void
put_message(GString *to, guint field, GString *message)
{
  put_bytes(to, field, message->str, message->len);
  g_string_truncate(message, 0);
}

/* Fields may come in any order, so a string joins the table when it is first used. */
static guint
intern(Writer *self, const char *text)
{
  gpointer index;
  if (g_hash_table_lookup_extended(self->strings, text, NULL, &index))
    return GPOINTER_TO_UINT(index);
  guint count = g_hash_table_size(self->strings);
  g_hash_table_insert(self->strings, g_strdup(text), GUINT_TO_POINTER(count));
  put_bytes(self->fields, PROFILE_STRING, text, strlen(text));
  return count;
}

/* pprof has only integers, so fractions keep their digits under a name that says so. */
static guint
intern_type(Writer *self, const EmberMetric *metric)
{
  g_autofree char *name = metric->decimals
                              ? g_strdup_printf("%s_x%.0f", metric->name, pow(10, metric->decimals))
                              : g_strdup(metric->name);
  return intern(self, name);
}

static const char *
get_unit(const EmberMetric *metric)
{
  if (metric->decimals ||
      (metric->unit == EMBER_UNIT_SAMPLES && g_str_equal(metric->name, "samples")))
    return "count";
  return ember_unit_to_string(metric->unit);
}

/* A type such as "samples" does not say what was sampled, so the period's type does. */
static void
write_period_type(Writer *self)
{
  const EmberMetric *metric = self->stacks->tree->metric;
  guint samples = ember_profile_find_metric(self->profile, "samples");
  if (samples != EMBER_NONE)
    metric = &self->profile->metrics[samples];
  if (g_str_equal(metric->measure, EMBER_MEASURE_UNSTATED))
    return;
  put_number(self->message, VALUE_TYPE_NAME, intern(self, metric->measure));
  put_number(self->message, VALUE_TYPE_UNIT, intern(self, get_unit(metric)));
  put_message(self->fields, PROFILE_PERIOD_TYPE, self->message);
}

static void
write_header(Writer *self)
{
  const EmberCallTree *tree = self->stacks->tree;
  intern(self, "");
  for (guint i = 0; i < self->profile->n_metrics; i++) {
    put_number(self->message, VALUE_TYPE_NAME, intern_type(self, &self->profile->metrics[i]));
    put_number(self->message, VALUE_TYPE_UNIT, intern(self, get_unit(&self->profile->metrics[i])));
    put_message(self->fields, PROFILE_SAMPLE_TYPE, self->message);
  }
  put_number(self->fields, PROFILE_DEFAULT_SAMPLE_TYPE, intern_type(self, tree->metric));
  write_period_type(self);
  if (self->profile->timing == EMBER_TIMING_TIMES && !tree->query->range.is_set)
    put_number(self->fields, PROFILE_DURATION, self->profile->duration);

  g_autofree char *grouping =
      g_strconcat("emberscope.grouping=", ember_stacks_get_grouping(self->stacks), NULL);
  put_number(self->fields, PROFILE_COMMENT, intern(self, grouping));
  for (guint i = 0; i < self->profile->n_metrics; i++) {
    g_autofree char *measure =
        g_strconcat("emberscope.measure=", self->profile->metrics[i].measure, NULL);
    put_number(self->fields, PROFILE_COMMENT, intern(self, measure));
  }
  for (guint i = 0; i < self->profile->notes->len; i++)
    put_number(self->fields, PROFILE_COMMENT, intern(self, self->profile->notes->pdata[i]));
}

/* Even "no module" gets a mapping, or pprof would make one up and look for its binary. */
static guint
write_mapping(Writer *self, const char *module)
{
  guint id = GPOINTER_TO_UINT(g_hash_table_lookup(self->mappings, module));
  if (id)
    return id;
  id = g_hash_table_size(self->mappings) + 1;
  g_hash_table_insert(self->mappings, (gpointer)module, GUINT_TO_POINTER(id));
  put_number(self->message, MAPPING_ID, id);
  put_number(self->message, MAPPING_FILE, intern(self, module));
  put_number(self->message, MAPPING_HAS_FUNCTIONS, TRUE);
  put_message(self->fields, PROFILE_MAPPING, self->message);
  return id;
}

static void
write_function(Writer *self, EmberFunctionId id)
{
  const EmberFunction *function = &self->profile->functions[id];
  self->has_function[id] = TRUE;
  put_number(self->message, FUNCTION_ID, id);
  put_number(self->message, FUNCTION_NAME, intern(self, function->name));
  put_number(self->message, FUNCTION_SYMBOL, intern(self, function->symbol));
  put_number(self->message, FUNCTION_FILE, intern(self, function->file));
  put_number(self->message, FUNCTION_LINE, function->line);
  put_message(self->fields, PROFILE_FUNCTION, self->message);
}

/* Our ids serve as pprof's: the root, whose 0 is not allowed there, is on no stack. */
static void
write_location(Writer *self, guint32 id)
{
  EmberFrame frame = ember_stacks_get_frame(self->stacks, id);
  guint mapping = write_mapping(self, self->profile->functions[frame.function].module);
  if (!self->has_function[frame.function])
    write_function(self, frame.function);
  self->has_location[id] = TRUE;
  put_number(self->message, LOCATION_ID, id);
  put_number(self->message, LOCATION_MAPPING, mapping);
  put_number(self->inner, LINE_FUNCTION, frame.function);
  put_number(self->inner, LINE_NUMBER, frame.line);
  put_message(self->message, LOCATION_LINE, self->inner);
  put_message(self->fields, PROFILE_LOCATION, self->message);
}

static void
put_text_label(Writer *self, const char *key, const char *text)
{
  if (!*text)
    return;
  put_number(self->inner, LABEL_KEY, intern(self, key));
  put_number(self->inner, LABEL_TEXT, intern(self, text));
  put_message(self->message, SAMPLE_LABEL, self->inner);
}

static void
put_id_label(Writer *self, const char *key, gint64 id)
{
  if (id == EMBER_UNKNOWN)
    return;
  put_number(self->inner, LABEL_KEY, intern(self, key));
  put_number(self->inner, LABEL_NUMBER, id);
  put_message(self->message, SAMPLE_LABEL, self->inner);
}

static void
put_labels(Writer *self, const EmberThread *thread)
{
  put_text_label(self, thread->origin == EMBER_THREAD_LABELS ? "labels" : "thread", thread->name);
  put_text_label(self, "process", thread->process);
  put_id_label(self, "pid", thread->pid);
  put_id_label(self, "tid", thread->tid);
}

/* Writes `sample`'s stack and thread with `values`, one for each metric. */
static void
write_sample(Writer *self, EmberSampleId sample, const gint64 *values)
{
  guint depth;
  const guint32 *frames =
      ember_stacks_read(self->stacks, ember_stacks_find(self->stacks, sample), &depth);
  for (guint i = 0; i < depth; i++)
    if (!self->has_location[frames[i]])
      write_location(self, frames[i]);

  for (guint i = 0; i < depth; i++)
    put_varint(self->inner, frames[i]);
  put_message(self->message, SAMPLE_LOCATIONS, self->inner);
  for (guint i = 0; i < self->profile->n_metrics; i++)
    put_varint(self->inner, (guint64)values[i]);
  put_message(self->message, SAMPLE_VALUES, self->inner);
  const EmberThread *thread = ember_stacks_get_thread(self->stacks, sample);
  if (thread)
    put_labels(self, thread);
  put_message(self->fields, PROFILE_SAMPLE, self->message);
}

static gboolean
compress(Writer *self, GError **error)
{
  gboolean is_written = g_output_stream_write_all(self->compressor, self->fields->str,
                                                  self->fields->len, NULL, NULL, error);
  g_string_truncate(self->fields, 0);
  return is_written;
}

static gint64
weigh(const EmberCallTree *tree, const EmberMetric *metric, EmberSampleId sample)
{
  const EmberProfile *profile = tree->profile;
  if (!tree->query->range.is_set)
    return metric->values[sample];
  gint64 duration =
      metric->is_spread && profile->sample_duration ? profile->sample_duration[sample] : 0;
  return ember_range_clip(tree->query->range, profile->sample_time[sample], duration,
                          metric->values[sample]);
}

/* Samples of one thread and stack become one. */
static gboolean
write_samples(Writer *self, EmberSink *sink, GError **error)
{
  const EmberProfile *profile = self->profile;
  g_autoptr(GArray) entries = ember_stacks_sort(self->stacks, FALSE);
  g_autofree gint64 *values = g_new0(gint64, profile->n_metrics);
  gboolean has_weight = FALSE;
  for (guint i = 0; i < entries->len && ember_sink_is_open(sink); i++) {
    const EmberStacksEntry *entry = &g_array_index(entries, EmberStacksEntry, i);
    for (guint metric = 0; metric < profile->n_metrics; metric++) {
      values[metric] += weigh(self->stacks->tree, &profile->metrics[metric], entry->sample);
      has_weight |= values[metric] != 0;
    }
    if (!has_weight || ember_stacks_repeats(entries, i + 1))
      continue;
    write_sample(self, entry->sample, values);
    memset(values, 0, profile->n_metrics * sizeof *values);
    has_weight = FALSE;
    if (self->fields->len >= FLUSH_SIZE && !compress(self, error))
      return FALSE;
  }
  return compress(self, error);
}

gboolean
ember_write_pprof(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink,
                  GError **error)
{
  g_auto(EmberStacks) stacks = {0};
  if (!ember_stacks_init(&stacks, tree, options, error))
    return FALSE;
  g_autoptr(GOutputStream) packed = g_memory_output_stream_new_resizable();
  g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr(GOutputStream) compressor = g_converter_output_stream_new(packed, G_CONVERTER(gzip));
  g_autoptr(GString) fields = g_string_new(NULL);
  g_autoptr(GString) message = g_string_new(NULL);
  g_autoptr(GString) inner = g_string_new(NULL);
  g_autoptr(GHashTable) strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) mappings = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree guint8 *has_location = g_new0(guint8, stacks.n_frames);
  g_autofree guint8 *has_function = g_new0(guint8, tree->profile->n_functions);
  Writer writer = {&stacks,    tree->profile, fields,   message,      inner,
                   compressor, strings,       mappings, has_location, has_function};

  write_header(&writer);
  if (!write_samples(&writer, sink, error) || !g_output_stream_close(compressor, NULL, error))
    return FALSE;
  ember_sink_write(sink, g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(packed)),
                   g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(packed)));
  return TRUE;
}
