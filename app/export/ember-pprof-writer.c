/* pprof's gzipped profile.proto, with every metric, label, time and address. */
#include "app/export/ember-data-writers.h"
#include "app/export/ember-stacks.h"
#include "model/base/ember-scan.h"
#include "parsers/syntax/ember-protobuf-writer.h"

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
  LABEL_NUMBER,
  LABEL_UNIT
};
enum {
  MAPPING_ID = 1,
  MAPPING_START,
  MAPPING_END,
  MAPPING_OFFSET,
  MAPPING_FILE,
  MAPPING_BUILD_ID,
  MAPPING_HAS_FUNCTIONS
};
enum {
  LOCATION_ID = 1,
  LOCATION_MAPPING,
  LOCATION_ADDRESS,
  LOCATION_LINE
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

typedef struct {
  EmberStacks *stacks;
  const EmberProfile *profile;
  /* The fields of the profile, of the message within it, and of a message within that. */
  GString *fields;
  GString *message;
  GString *inner;
  GOutputStream *compressor;
  GHashTable *strings;  /* text → index */
  GHashTable *mappings; /* EmberMapping, or else module → id */
  guint8 *has_location;
  GHashTable *functions; /* the ids that are written */
  GPtrArray *metrics;    /* those to write */
} Writer;

/* Fields may come in any order, so a string joins the table when it is first used. */
static guint
intern(Writer *self, const char *text)
{
  gpointer index;
  if (g_hash_table_lookup_extended(self->strings, text, NULL, &index))
    return GPOINTER_TO_UINT(index);
  guint count = g_hash_table_size(self->strings);
  g_hash_table_insert(self->strings, g_strdup(text), GUINT_TO_POINTER(count));
  ember_protobuf_put_bytes(self->fields, PROFILE_STRING, text, strlen(text));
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
  ember_protobuf_put_number(self->message, VALUE_TYPE_NAME, intern(self, metric->measure));
  ember_protobuf_put_number(self->message, VALUE_TYPE_UNIT, intern(self, get_unit(metric)));
  ember_protobuf_put_message(self->fields, PROFILE_PERIOD_TYPE, self->message);
}

static void
write_header(Writer *self)
{
  const EmberCallTree *tree = self->stacks->tree;
  /* A metric without times has no part that a range or a marker could choose. */
  for (guint i = 0; i < self->profile->n_metrics; i++)
    if (self->profile->metrics[i].timing == EMBER_TIMING_TIMES ||
        ((!tree->query->range.is_set || self->profile->metrics[i].history) && !tree->windows))
      g_ptr_array_add(self->metrics, &self->profile->metrics[i]);

  intern(self, "");
  for (guint i = 0; i < self->metrics->len; i++) {
    ember_protobuf_put_number(self->message, VALUE_TYPE_NAME,
                              intern_type(self, self->metrics->pdata[i]));
    ember_protobuf_put_number(self->message, VALUE_TYPE_UNIT,
                              intern(self, get_unit(self->metrics->pdata[i])));
    ember_protobuf_put_message(self->fields, PROFILE_SAMPLE_TYPE, self->message);
  }
  ember_protobuf_put_number(self->fields, PROFILE_DEFAULT_SAMPLE_TYPE,
                            intern_type(self, tree->metric));
  write_period_type(self);
  if (self->profile->timing == EMBER_TIMING_TIMES && self->profile->time_unit == EMBER_TIME_REAL &&
      !tree->query->range.is_set)
    ember_protobuf_put_number(self->fields, PROFILE_DURATION, self->profile->duration);

  g_autofree char *grouping =
      g_strconcat("emberscope.grouping=", ember_stacks_get_grouping(self->stacks), NULL);
  ember_protobuf_put_number(self->fields, PROFILE_COMMENT, intern(self, grouping));
  for (guint i = 0; i < self->metrics->len; i++) {
    const EmberMetric *metric = self->metrics->pdata[i];
    g_autofree char *measure = g_strconcat("emberscope.measure=", metric->measure, NULL);
    ember_protobuf_put_number(self->fields, PROFILE_COMMENT, intern(self, measure));
    if (metric->is_spread)
      ember_protobuf_put_number(self->fields, PROFILE_COMMENT, intern(self, "emberscope.spread"));
  }
  for (guint i = 0; i < self->profile->notes->len; i++)
    ember_protobuf_put_number(self->fields, PROFILE_COMMENT,
                              intern(self, self->profile->notes->pdata[i]));
}

/* Even "no module" gets a mapping, or pprof would make one up and look for its binary. */
static guint
write_mapping(Writer *self, guint32 index, const char *module)
{
  const EmberMapping *mapping =
      index ? &self->profile->mappings[index] : &(EmberMapping){module, ""};
  gpointer key = index ? (gpointer)mapping : (gpointer)module;
  guint id = GPOINTER_TO_UINT(g_hash_table_lookup(self->mappings, key));
  if (id)
    return id;
  id = g_hash_table_size(self->mappings) + 1;
  g_hash_table_insert(self->mappings, key, GUINT_TO_POINTER(id));
  ember_protobuf_put_number(self->message, MAPPING_ID, id);
  ember_protobuf_put_number(self->message, MAPPING_START, (gint64)mapping->start);
  ember_protobuf_put_number(self->message, MAPPING_END, (gint64)mapping->end);
  ember_protobuf_put_number(self->message, MAPPING_OFFSET, (gint64)mapping->offset);
  ember_protobuf_put_number(self->message, MAPPING_FILE, intern(self, mapping->path));
  ember_protobuf_put_number(self->message, MAPPING_BUILD_ID, intern(self, mapping->build_id));
  ember_protobuf_put_number(self->message, MAPPING_HAS_FUNCTIONS, TRUE);
  ember_protobuf_put_message(self->fields, PROFILE_MAPPING, self->message);
  return id;
}

/* pprof has a function for each file that its lines are in. The low half of such an id leads our
 * reader back to the one function. */
static gint64
get_function_id(const EmberFrame *frame)
{
  return (gint64)frame->file << 32 | frame->function;
}

static void
write_function(Writer *self, const EmberFrame *frame)
{
  const EmberFunction *function = &self->profile->functions[frame->function];
  gint64 id = get_function_id(frame);

  if (g_hash_table_contains(self->functions, &id))
    return;
  g_hash_table_add(self->functions, g_memdup2(&id, sizeof id));
  ember_protobuf_put_number(self->message, FUNCTION_ID, id);
  ember_protobuf_put_number(self->message, FUNCTION_NAME, intern(self, function->name));
  ember_protobuf_put_number(self->message, FUNCTION_SYMBOL, intern(self, function->symbol));
  ember_protobuf_put_number(self->message, FUNCTION_FILE,
                            intern(self, ember_profile_get_file(self->profile, frame)));
  ember_protobuf_put_number(self->message, FUNCTION_LINE, frame->file ? 0 : function->line);
  ember_protobuf_put_message(self->fields, PROFILE_FUNCTION, self->message);
}

/* Our ids serve as pprof's: the root, whose 0 is not allowed there, is on no stack. */
static void
write_location(Writer *self, guint32 id)
{
  EmberFrame frame = ember_stacks_get_frame(self->stacks, id);
  EmberAddress address =
      frame.address ? self->profile->addresses[frame.address] : (EmberAddress){0};
  guint mapping =
      write_mapping(self, address.mapping, self->profile->functions[frame.function].module);
  write_function(self, &(EmberFrame){frame.function});
  write_function(self, &frame);
  self->has_location[id] = TRUE;
  ember_protobuf_put_number(self->message, LOCATION_ID, id);
  ember_protobuf_put_number(self->message, LOCATION_MAPPING, mapping);
  ember_protobuf_put_number(self->message, LOCATION_ADDRESS, (gint64)address.address);
  ember_protobuf_put_number(self->inner, LINE_FUNCTION, get_function_id(&frame));
  ember_protobuf_put_number(self->inner, LINE_NUMBER, frame.line);
  ember_protobuf_put_message(self->message, LOCATION_LINE, self->inner);
  ember_protobuf_put_message(self->fields, PROFILE_LOCATION, self->message);
}

static void
put_text_label(Writer *self, const char *key, const char *text)
{
  if (!*text)
    return;
  ember_protobuf_put_number(self->inner, LABEL_KEY, intern(self, key));
  ember_protobuf_put_number(self->inner, LABEL_TEXT, intern(self, text));
  ember_protobuf_put_message(self->message, SAMPLE_LABEL, self->inner);
}

static void
put_number_label(Writer *self, const char *key, gint64 number, const char *unit)
{
  if (number == EMBER_UNKNOWN)
    return;
  ember_protobuf_put_number(self->inner, LABEL_KEY, intern(self, key));
  ember_protobuf_put_number(self->inner, LABEL_NUMBER, number);
  ember_protobuf_put_number(self->inner, LABEL_UNIT, intern(self, unit));
  ember_protobuf_put_message(self->message, SAMPLE_LABEL, self->inner);
}

static void
put_labels(Writer *self, EmberSampleId sample)
{
  const EmberProfile *profile = self->profile;
  const EmberThread *thread = ember_stacks_get_thread(self->stacks, sample);
  gboolean has_pid = FALSE, has_tid = FALSE;

  for (EmberLabelSetId set = ember_profile_get_labels(profile, sample); set;
       set = profile->label_set_parent[set]) {
    const EmberLabel *label = &profile->labels[profile->label_set_label[set]];
    gint64 number;

    has_pid |= g_str_equal(label->name, "pid");
    has_tid |= g_str_equal(label->name, "tid");
    /* pprof takes a zero without a unit for no label. */
    if (label->unit && ember_text_to_int64(ember_text(label->value), &number) &&
        (number || *label->unit))
      put_number_label(self, label->name, number, label->unit);
    else
      put_text_label(self, label->name, label->value);
  }
  put_text_label(self, EMBER_KEY_FILE, profile->threads[profile->sample_thread[sample]].source);
  if (!thread)
    return;
  put_text_label(self, EMBER_KEY_THREAD, thread->name);
  put_text_label(self, EMBER_KEY_PROCESS, thread->process);
  put_number_label(self, "pid", has_pid ? EMBER_UNKNOWN : thread->pid, "");
  put_number_label(self, "tid", has_tid ? EMBER_UNKNOWN : thread->tid, "");
}

/* A sample that a range cuts keeps only the time within it. */
static void
put_time(Writer *self, EmberSampleId sample)
{
  EmberRange range = self->stacks->tree->query->range;
  gint64 start = self->profile->sample_time[sample];
  gint64 end =
      start + (self->profile->sample_duration ? self->profile->sample_duration[sample] : 0);

  if (range.is_set) {
    start = MAX(start, range.from);
    end = MIN(end, range.to);
  }
  put_number_label(self, "timestamp_ns", start, "nanoseconds");
  if (end > start)
    put_number_label(self, "emberscope::duration", end - start, "nanoseconds");
}

/* Writes `sample`'s stack and labels with `values`, one for each metric. */
static void
write_sample(Writer *self, EmberSampleId sample, const gint64 *values, gboolean has_time)
{
  guint depth;
  const guint32 *frames =
      ember_stacks_read(self->stacks, ember_stacks_find(self->stacks, sample), &depth);
  for (guint i = 0; i < depth; i++)
    if (!self->has_location[frames[i]])
      write_location(self, frames[i]);

  for (guint i = 0; i < depth; i++)
    ember_protobuf_put_varint(self->inner, frames[i]);
  ember_protobuf_put_message(self->message, SAMPLE_LOCATIONS, self->inner);
  for (guint i = 0; i < self->metrics->len; i++)
    ember_protobuf_put_varint(self->inner, (guint64)values[i]);
  ember_protobuf_put_message(self->message, SAMPLE_VALUES, self->inner);
  put_labels(self, sample);
  if (has_time && self->profile->time_unit == EMBER_TIME_REAL)
    put_time(self, sample);
  ember_protobuf_put_message(self->fields, PROFILE_SAMPLE, self->message);
}

static gboolean
compress(Writer *self, GError **error)
{
  gboolean is_written = g_output_stream_write_all(self->compressor, self->fields->str,
                                                  self->fields->len, NULL, NULL, error);
  g_string_truncate(self->fields, 0);
  return is_written;
}

static int
compare_labels(gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberProfile *profile = data;
  guint64 keys[2];
  for (guint i = 0; i < 2; i++) {
    EmberSampleId sample = ((const EmberStacksEntry *)(i ? b : a))->sample;
    keys[i] = (guint64)ember_profile_get_labels(profile, sample) << 32 |
              profile->threads[profile->sample_thread[sample]].labels;
  }
  return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

/* Without times, samples of one thread, stack and set of labels become one. */
static gboolean
write_samples(Writer *self, EmberSink *sink, GError **error)
{
  EmberProfile *profile = self->stacks->tree->profile;
  g_autoptr(GArray) entries = ember_stacks_sort(self->stacks, profile->sample_time != NULL);
  g_autofree gint64 *values = g_new0(gint64, self->metrics->len);
  gboolean has_weight = FALSE;
  if (!profile->sample_time)
    g_array_sort_with_data(entries, compare_labels, profile);
  for (guint i = 0; i < entries->len && ember_sink_is_open(sink); i++) {
    const EmberStacksEntry *entry = &g_array_index(entries, EmberStacksEntry, i);
    gboolean has_time = FALSE;
    for (guint k = 0; k < self->metrics->len; k++) {
      const EmberMetric *metric = self->metrics->pdata[k];
      values[k] += ember_call_tree_weigh_sample_in(self->stacks->tree, metric, entry->sample);
      has_weight |= values[k] != 0;
      has_time |= values[k] != 0 && metric->timing == EMBER_TIMING_TIMES;
    }
    if (!has_weight || (!profile->sample_time && ember_stacks_repeats(entries, i + 1) &&
                        compare_labels(entry, entry + 1, profile) == 0))
      continue;
    write_sample(self, entry->sample, values, has_time);
    memset(values, 0, self->metrics->len * sizeof *values);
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
  g_autoptr(GHashTable) mappings = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) metrics = g_ptr_array_new();
  g_autofree guint8 *has_location = g_new0(guint8, stacks.n_frames);
  g_autoptr(GHashTable) functions =
      g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  Writer writer = {&stacks, tree->profile, fields,       message,   inner,  compressor,
                   strings, mappings,      has_location, functions, metrics};

  write_header(&writer);
  if (!write_samples(&writer, sink, error) || !g_output_stream_close(compressor, NULL, error))
    return FALSE;
  ember_sink_write(sink, g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(packed)),
                   g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(packed)));
  return TRUE;
}
