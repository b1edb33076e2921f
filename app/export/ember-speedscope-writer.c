/* speedscope's JSON: a profile per thread, of calls where the file has them and else of samples.
 * Keys beyond its schema, which it ignores, let our own reader restore threads and modules. */
#include "app/export/ember-data-writers.h"
#include "app/export/ember-stacks.h"
#include "ember-config.h"

typedef struct {
  EmberStacks *stacks;
  const EmberCallTree *tree;
  EmberSink *sink;
  GArray *functions; /* of EmberFunctionId: speedscope's frames */
  guint32 *position; /* per function: its place among them, from 1 */
  guint n_profiles;
  const gint64 *thread_weights;
  guint heaviest_profile; /* speedscope shows one at a time, and opens on this */
  gint64 heaviest_weight;
} Writer;

static void
put_text(Writer *self, const char *key, const char *text)
{
  if (!*text)
    return;
  ember_sink_printf(self->sink, ",\"%s\":", key);
  ember_sink_put_json(self->sink, text);
}

static void
put_number(Writer *self, const char *key, gint64 value, guint decimals)
{
  if (value == EMBER_UNKNOWN)
    return;
  ember_sink_printf(self->sink, ",\"%s\":", key);
  ember_sink_put_number(self->sink, value, decimals);
}

/* speedscope would show each line of a function as a function, so lines are left out. */
static void
put_frame(Writer *self, guint32 frame)
{
  EmberFunctionId function = ember_stacks_get_frame(self->stacks, frame).function;
  if (!self->position[function]) {
    g_array_append_val(self->functions, function);
    self->position[function] = self->functions->len;
  }
  ember_sink_put_number(self->sink, self->position[function] - 1, 0);
}

static void
open_profile(Writer *self, const char *type, EmberThreadId id)
{
  const EmberMetric *metric = self->tree->metric;
  gboolean is_count = metric->unit == EMBER_UNIT_SAMPLES || metric->unit == EMBER_UNIT_COUNT;
  ember_sink_printf(self->sink, "%s\n{\"type\":\"%s\"", self->n_profiles++ ? "," : "", type);
  put_text(self, "unit", is_count ? "none" : ember_unit_to_string(metric->unit));
  put_text(self, "metric", metric->name);
  put_text(self, "measure", metric->measure);
  put_text(self, "counts", metric->unit == EMBER_UNIT_SAMPLES ? "samples" : "");
  if (id == EMBER_NONE) {
    ember_sink_put(self->sink, ",\"name\":\"all\",\"threadless\":true");
    return;
  }
  const EmberThread *thread = &self->tree->profile->threads[id];
  if (self->thread_weights[thread->latest] > self->heaviest_weight) {
    self->heaviest_weight = self->thread_weights[thread->latest];
    self->heaviest_profile = self->n_profiles - 1;
  }
  put_text(self, "name", thread->label);
  put_text(self, "thread", thread->name);
  put_text(self, "process", thread->process);
  put_number(self, "pid", thread->pid, 0);
  put_number(self, "tid", thread->tid, 0);
}

/* Samples */

static void
put_stack(Writer *self, guint32 stack)
{
  guint depth;
  const guint32 *frames = ember_stacks_read(self->stacks, stack, &depth);
  ember_sink_put(self->sink, "[");
  for (guint i = depth; i > 0; i--) {
    put_frame(self, frames[i - 1]);
    ember_sink_put(self->sink, i > 1 ? "," : "");
  }
  ember_sink_put(self->sink, "]");
}

static void
close_sampled(Writer *self, GArray *weights)
{
  guint decimals = self->tree->metric->decimals;
  gint64 total = 0;
  ember_sink_put(self->sink, "],\"weights\":[");
  for (guint i = 0; i < weights->len; i++) {
    ember_sink_put(self->sink, i ? "," : "");
    ember_sink_put_number(self->sink, g_array_index(weights, gint64, i), decimals);
    total += g_array_index(weights, gint64, i);
  }
  ember_sink_put(self->sink, "],\"startValue\":0");
  put_number(self, "endValue", total, decimals);
  ember_sink_put(self->sink, "}");
  g_array_set_size(weights, 0);
}

static void
write_samples(Writer *self)
{
  g_autoptr(GArray) entries =
      ember_stacks_sort(self->stacks, self->tree->metric->timing != EMBER_TIMING_NONE);
  g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(gint64));
  gint64 weight = 0;
  for (guint i = 0; i < entries->len && ember_sink_is_open(self->sink); i++) {
    const EmberStacksEntry *entry = &g_array_index(entries, EmberStacksEntry, i);
    weight += ember_call_tree_weigh_sample(self->tree, entry->sample);
    if (weight != 0 && !ember_stacks_repeats(entries, i + 1)) {
      if (weights->len == 0)
        open_profile(self, "sampled", entry->thread);
      ember_sink_put(self->sink, weights->len ? "," : ",\"samples\":[");
      put_stack(self, entry->stack);
      g_array_append_val(weights, weight);
      weight = 0;
    }
    if (weights->len > 0 && (i + 1 == entries->len || entry[1].thread != entry->thread))
      close_sampled(self, weights);
  }
}

/* Calls */

static gboolean
can_write_calls(const Writer *self)
{
  const EmberProfile *profile = self->tree->profile;
  return profile->n_spans > 0 && self->tree->metric == &profile->metrics[profile->span_metric] &&
         self->stacks->is_original && !self->stacks->marks && !self->tree->query->range.is_set &&
         !self->tree->windows && !self->tree->item_is_kept;
}

static void
put_event(Writer *self, const char *separator, char type, const EmberSpan *span)
{
  ember_sink_printf(self->sink, "%s{\"type\":\"%c\",\"frame\":", separator, type);
  put_frame(self, self->tree->profile->stack_frame[span->stack]);
  put_number(self, "at", type == 'O' ? span->start : span->end, 0);
  ember_sink_put(self->sink, "}");
}

/* Closes calls until `caller` is the innermost, and returns the time of the last event. */
static gint64
close_calls(Writer *self, GPtrArray *open, EmberStackId caller)
{
  gint64 end = 0;
  while (open->len > 0 && ((const EmberSpan *)open->pdata[open->len - 1])->stack != caller) {
    const EmberSpan *span = g_ptr_array_steal_index(open, open->len - 1);
    put_event(self, ",", 'C', span);
    end = span->end;
  }
  return end;
}

static int
compare_threads(gconstpointer a, gconstpointer b)
{
  EmberThreadId first = (*(const EmberSpan *const *)a)->thread;
  EmberThreadId second = (*(const EmberSpan *const *)b)->thread;
  return (first > second) - (first < second);
}

static void
write_calls(Writer *self)
{
  const EmberProfile *profile = self->tree->profile;
  g_autoptr(GPtrArray) spans = g_ptr_array_new();
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (guint32 i = 0; i < profile->n_spans; i++)
    if (self->tree->thread_is_kept[profile->spans[i].thread])
      g_ptr_array_add(spans, &profile->spans[i]);
  g_ptr_array_sort(spans, compare_threads);

  for (guint i = 0; i < spans->len && ember_sink_is_open(self->sink); i++) {
    const EmberSpan *span = spans->pdata[i];
    gboolean is_first = open->len == 0;
    if (is_first) {
      open_profile(self, "evented", span->thread);
      put_number(self, "startValue", span->start, 0);
    }
    close_calls(self, open, profile->stack_parent[span->stack]);
    put_event(self, is_first ? ",\"events\":[" : ",", 'O', span);
    g_ptr_array_add(open, (gpointer)span);
    if (i + 1 < spans->len && compare_threads(&spans->pdata[i], &spans->pdata[i + 1]) == 0)
      continue;
    gint64 end = close_calls(self, open, EMBER_ROOT);
    ember_sink_put(self->sink, "]");
    put_number(self, "endValue", end, 0);
    ember_sink_put(self->sink, "}");
  }
}

static void
write_frames(Writer *self)
{
  for (guint i = 0; i < self->functions->len; i++) {
    const EmberFunction *function =
        &self->tree->profile->functions[g_array_index(self->functions, EmberFunctionId, i)];
    ember_sink_put(self->sink, i ? ",\n{\"name\":" : "\n{\"name\":");
    ember_sink_put_json(self->sink, function->name);
    put_text(self, "symbol", g_str_equal(function->symbol, function->name) ? "" : function->symbol);
    put_text(self, "module", function->module);
    put_text(self, "file", function->file);
    put_number(self, "line", function->line ? function->line : EMBER_UNKNOWN, 0);
    ember_sink_put(self->sink, "}");
  }
}

gboolean
ember_write_speedscope(EmberCallTree *tree, const EmberExportOptions *options, EmberSink *sink,
                       GError **error)
{
  g_auto(EmberStacks) stacks = {0};
  if (!ember_stacks_init(&stacks, tree, options, error))
    return FALSE;
  g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(EmberFunctionId));
  g_autofree guint32 *position = g_new0(guint32, tree->profile->n_functions);
  g_autofree gint64 *weights = ember_call_tree_weigh_threads(tree, stacks.marks);
  Writer writer = {&stacks, tree, sink, functions, position, .thread_weights = weights};

  ember_sink_put(sink, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\"");
  put_text(&writer, "exporter", "emberscope@" EMBER_VERSION);
  put_text(&writer, "name", options->title ? options->title : tree->profile->title);
  put_text(&writer, "grouping", ember_stacks_get_grouping(&stacks));
  ember_sink_put(sink, ",\"profiles\":[");
  if (can_write_calls(&writer))
    write_calls(&writer);
  else
    write_samples(&writer);
  ember_sink_put(sink, "\n]");
  put_number(&writer, "activeProfileIndex", writer.heaviest_profile, 0);
  ember_sink_put(sink, ",\"shared\":{\"frames\":[");
  write_frames(&writer);
  ember_sink_put(sink, "\n]}}\n");
  return TRUE;
}
