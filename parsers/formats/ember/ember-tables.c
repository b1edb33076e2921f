/* Every number here is part of the format that docs/formats/ember.md describes. A new column takes
 * a new number, and must be optional, so that older files still open. */
#include "parsers/formats/ember/ember-tables.h"

#include "model/profile/ember-history.h"
#include "model/profile/ember-recording.h"
#include "parsers/formats/ember/ember-coder.h"
#include "parsers/formats/ember/ember-invariants.h"

/* The file holds the values of these types as they are. */
G_STATIC_ASSERT(EMBER_KIND_INLINED == 7 && EMBER_KIND_GROUP == 11 && EMBER_N_KINDS == 12);
G_STATIC_ASSERT(EMBER_GAP_STRIPPED == 5 && EMBER_GAP_NO_LINES == 9);
G_STATIC_ASSERT(EMBER_GROUP_THREAD == 3 && EMBER_N_GROUPINGS == 4);
G_STATIC_ASSERT(EMBER_THREAD_ROOT_FRAME == 2 && EMBER_UNIT_BYTES == 3 && EMBER_TIMING_TIMES == 2);
G_STATIC_ASSERT(EMBER_TIME_BYTES == 2 && EMBER_STRUCTURE_NONE == 2);

/* What a row costs beside its own struct, once it is in tables and trees. */
#define ENTRY_BYTES 96
#define STACK_BYTES 24
#define HELD_BYTES 40

#define ITEMS EMBER_ITEMS
#define MEMBERS EMBER_MEMBERS
#define NUMBER EMBER_CODING_NUMBER
#define SIGNED EMBER_CODING_SIGNED
#define DELTA EMBER_CODING_DELTA
#define FLAG EMBER_CODING_FLAG
#define OR_NONE EMBER_CODING_INDEX_OR_NONE
#define TEXT EMBER_CODING_TEXT
#define REAL EMBER_CODING_REAL

#define ALLOCATE(coder, array) ember_coder_allocate(coder, &(array), sizeof *(array))
#define HAS(coder, number, array) ember_coder_optional(coder, number, &(array), sizeof *(array))

/* A table that has the `expected` rows, or else none. FALSE if it has none. */
static gboolean
begin_known(EmberCoder *coder, guint number, const char *name, guint32 n_rows, guint32 expected,
            gsize row_bytes)
{
  ember_coder_table(coder, number, name, &n_rows, row_bytes);
  if (n_rows != 0 && n_rows != expected)
    ember_coder_refuse(coder);
  return n_rows != 0 && n_rows == expected;
}

static void
begin_array(EmberCoder *coder, guint number, const char *name, GArray *array)
{
  guint32 n_rows = array->len;

  ember_coder_table(coder, number, name, &n_rows, 2 * (gsize)g_array_get_element_size(array));
  if (ember_coder_is_reading(coder))
    g_array_set_size(array, n_rows);
}

/* Code */

static void
code_functions(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 3, "functions", &p->n_functions, sizeof *p->functions + ENTRY_BYTES);
  ALLOCATE(coder, p->functions);
  ember_coder_column(coder, 2, MEMBERS(p->functions, name), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p->functions, symbol), TEXT);
  ember_coder_column(coder, 4, MEMBERS(p->functions, module), TEXT);
  ember_coder_column(coder, 5, MEMBERS(p->functions, file), TEXT);
  ember_coder_column(coder, 6, MEMBERS(p->functions, line), NUMBER);
  ember_coder_indexes(coder, 7, MEMBERS(p->functions, module_row), NUMBER, p->n_functions);
  ember_coder_indexes(coder, 8, MEMBERS(p->functions, package_row), NUMBER, p->n_functions);
  ember_coder_indexes(coder, 9, MEMBERS(p->functions, kind), NUMBER, EMBER_N_KINDS);
  ember_coder_column(coder, 10, MEMBERS(p->functions, is_row), FLAG);
  ember_coder_column(coder, 11, MEMBERS(p->functions, is_ambiguous), FLAG);
  if (HAS(coder, 12, p->exact_calls))
    ember_coder_column(coder, 12, ITEMS(p->exact_calls), SIGNED);
}

static void
code_places(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 4, "files", &p->n_files, ENTRY_BYTES);
  ALLOCATE(coder, p->files);
  ember_coder_column(coder, 2, ITEMS(p->files), TEXT);

  ember_coder_table(coder, 5, "mappings", &p->n_mappings, sizeof *p->mappings + ENTRY_BYTES);
  ALLOCATE(coder, p->mappings);
  ember_coder_column(coder, 2, MEMBERS(p->mappings, path), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p->mappings, build_id), TEXT);
  ember_coder_column(coder, 4, MEMBERS(p->mappings, start), NUMBER);
  ember_coder_column(coder, 5, MEMBERS(p->mappings, end), NUMBER);
  ember_coder_column(coder, 6, MEMBERS(p->mappings, offset), NUMBER);
  ember_coder_column(coder, 7, MEMBERS(p->mappings, counts_from_base), FLAG);
  ember_coder_indexes(coder, 8, MEMBERS(p->mappings, gap), NUMBER, EMBER_GAP_NO_LINES + 1);

  ember_coder_table(coder, 6, "addresses", &p->n_addresses, sizeof *p->addresses);
  ALLOCATE(coder, p->addresses);
  ember_coder_column(coder, 2, MEMBERS(p->addresses, address), DELTA);
  ember_coder_indexes(coder, 3, MEMBERS(p->addresses, mapping), NUMBER, p->n_mappings);
}

static void
code_frames(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 7, "frames", &p->n_frames, sizeof *p->frames + ENTRY_BYTES);
  ALLOCATE(coder, p->frames);

  /* These two are bit fields, which have no address. */
  g_autofree guint32 *kinds = g_new0(guint32, p->n_frames);
  g_autofree guint32 *files = g_new0(guint32, p->n_frames);
  for (EmberFrameId id = 0; id < p->n_frames; id++) {
    kinds[id] = p->frames[id].kind;
    files[id] = p->frames[id].file;
  }
  ember_coder_indexes(coder, 2, MEMBERS(p->frames, function), DELTA, p->n_functions);
  ember_coder_column(coder, 3, MEMBERS(p->frames, line), NUMBER);
  ember_coder_indexes(coder, 4, ITEMS(kinds), NUMBER, EMBER_N_KINDS);
  ember_coder_indexes(coder, 5, ITEMS(files), NUMBER, CLAMP(p->n_files, 1, EMBER_MOST_FILES));
  ember_coder_indexes(coder, 6, MEMBERS(p->frames, address), DELTA, MAX(p->n_addresses, 1));
  for (EmberFrameId id = 0; ember_coder_is_reading(coder) && id < p->n_frames; id++) {
    p->frames[id].kind = kinds[id];
    p->frames[id].file = files[id];
  }

  ember_coder_table(coder, 8, "stacks", &p->n_stacks, STACK_BYTES);
  ALLOCATE(coder, p->stack_parent);
  ALLOCATE(coder, p->stack_frame);
  ember_coder_indexes(coder, 2, ITEMS(p->stack_parent), DELTA, p->n_stacks);
  ember_coder_indexes(coder, 3, ITEMS(p->stack_frame), NUMBER, p->n_frames);
}

/* Samples */

static void
code_labels(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 9, "labels", &p->n_labels, sizeof *p->labels + ENTRY_BYTES);
  ALLOCATE(coder, p->labels);
  ember_coder_column(coder, 2, MEMBERS(p->labels, name), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p->labels, value), TEXT);
  ember_coder_column(coder, 4, MEMBERS(p->labels, unit), EMBER_CODING_TEXT_OR_NULL);
  ember_coder_indexes(coder, 5, MEMBERS(p->labels, key), NUMBER, p->n_labels);
  ember_coder_column(coder, 6, MEMBERS(p->labels, is_of_threads), FLAG);
  ember_coder_indexes(coder, 7, MEMBERS(p->labels, head_row), DELTA, p->n_functions);
  ember_coder_indexes(coder, 8, MEMBERS(p->labels, leaf_row), DELTA, p->n_functions);

  ember_coder_table(coder, 10, "label sets", &p->n_label_sets, STACK_BYTES);
  ALLOCATE(coder, p->label_set_parent);
  ALLOCATE(coder, p->label_set_label);
  ember_coder_indexes(coder, 2, ITEMS(p->label_set_parent), DELTA, p->n_label_sets);
  ember_coder_indexes(coder, 3, ITEMS(p->label_set_label), NUMBER, p->n_labels);
}

static void
code_threads(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 11, "threads", &p->n_threads, sizeof *p->threads + ENTRY_BYTES);
  ALLOCATE(coder, p->threads);
  ember_coder_column(coder, 2, MEMBERS(p->threads, name), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p->threads, label), TEXT);
  ember_coder_column(coder, 4, MEMBERS(p->threads, process), TEXT);
  ember_coder_column(coder, 5, MEMBERS(p->threads, source), TEXT);
  ember_coder_column(coder, 6, MEMBERS(p->threads, pid), SIGNED);
  ember_coder_column(coder, 7, MEMBERS(p->threads, tid), SIGNED);
  ember_coder_indexes(coder, 8, MEMBERS(p->threads, origin), NUMBER, EMBER_THREAD_ROOT_FRAME + 1);
  ember_coder_indexes(coder, 9, MEMBERS(p->threads, latest), DELTA, p->n_threads);
  ember_coder_indexes(coder, 10, MEMBERS(p->threads, labels), NUMBER, p->n_label_sets);
  ember_coder_indexes(coder, 11, MEMBERS(p->threads, row[EMBER_GROUP_COMMAND]), NUMBER,
                      p->n_functions);
  ember_coder_indexes(coder, 12, MEMBERS(p->threads, row[EMBER_GROUP_PROCESS]), NUMBER,
                      p->n_functions);
  ember_coder_indexes(coder, 13, MEMBERS(p->threads, row[EMBER_GROUP_THREAD]), NUMBER,
                      p->n_functions);
}

static void
code_samples(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 12, "samples", &p->n_samples, 2 * sizeof(guint32));
  ALLOCATE(coder, p->sample_stack);
  ALLOCATE(coder, p->sample_thread);
  ember_coder_indexes(coder, 2, ITEMS(p->sample_stack), NUMBER, p->n_stacks);
  ember_coder_indexes(coder, 3, ITEMS(p->sample_thread), NUMBER, p->n_threads);
  if (HAS(coder, 4, p->sample_labels))
    ember_coder_indexes(coder, 4, ITEMS(p->sample_labels), NUMBER, p->n_label_sets);
  if (HAS(coder, 5, p->sample_owner))
    ember_coder_column(coder, 5, ITEMS(p->sample_owner), NUMBER);
  if (HAS(coder, 6, p->sample_time))
    ember_coder_indexes(coder, 6, ITEMS(p->sample_time), DELTA, EMBER_MAX_TIME + 1);
  if (HAS(coder, 7, p->sample_duration))
    ember_coder_indexes(coder, 7, ITEMS(p->sample_duration), NUMBER, EMBER_MAX_TIME + 1);
  if (HAS(coder, 8, p->sample_calls))
    ember_coder_column(coder, 8, ITEMS(p->sample_calls), SIGNED);
  if (HAS(coder, 9, p->sample_stated_self))
    ember_coder_column(coder, 9, ITEMS(p->sample_stated_self), SIGNED);

  ember_coder_table(coder, 13, "runs", &p->n_runs, ENTRY_BYTES);
  if (p->n_runs > 0)
    ALLOCATE(coder, p->run_starts);
  ember_coder_indexes(coder, 2, ITEMS(p->run_starts), NUMBER, (guint64)p->n_samples + 1);
}

/* Metrics */

static void
code_values(EmberCoder *coder, EmberProfile *p, EmberMetric *metric)
{
  gboolean is_reading = ember_coder_is_reading(coder);
  EmberValues column = is_reading ? (EmberValues){0} : ember_profile_get_column(p, metric);

  /* An array that never had an item has no memory, and must still count as a column. */
  if (metric->sparse_samples && !column.samples)
    column.samples = &(EmberSampleId){0};
  ember_coder_table(coder, 15, "values", &column.length, sizeof *column.values);
  ALLOCATE(coder, column.values);
  ember_coder_column(coder, 2, ITEMS(column.values), SIGNED);
  if (HAS(coder, 3, column.samples))
    ember_coder_indexes(coder, 3, ITEMS(column.samples), DELTA, p->n_samples);
  else if (column.length != p->n_samples)
    ember_coder_refuse(coder);

  if (is_reading && column.samples) {
    metric->sparse_samples = g_array_new(FALSE, FALSE, sizeof *column.samples);
    metric->sparse_values = g_array_new(FALSE, FALSE, sizeof *column.values);
    g_array_append_vals(metric->sparse_samples, column.samples, column.length);
    g_array_append_vals(metric->sparse_values, column.values, column.length);
    g_free((gpointer)column.samples);
    g_free(column.values);
  } else if (is_reading) {
    metric->values = column.values;
  }
}

static void
code_exact_figures(EmberCoder *coder, EmberProfile *p, EmberMetric *metric)
{
  if (!begin_known(coder, 16, "exact figures", metric->exact_total ? p->n_functions : 0,
                   p->n_functions, 2 * sizeof(gint64)))
    return;
  ALLOCATE(coder, metric->exact_self);
  ALLOCATE(coder, metric->exact_total);
  ember_coder_column(coder, 2, ITEMS(metric->exact_self), SIGNED);
  ember_coder_column(coder, 3, ITEMS(metric->exact_total), SIGNED);
}

static void
code_history(EmberCoder *coder, EmberProfile *p, EmberMetric *metric)
{
  if (!begin_known(coder, 17, "history", metric->history ? p->n_samples : 0, p->n_samples,
                   HELD_BYTES))
    return;

  g_autofree gint64 *held = g_new0(gint64, p->n_samples);
  for (EmberSampleId i = 0; metric->history && i < p->n_samples; i++)
    held[i] = ember_history_get_held(metric->history, i);
  ember_coder_column(coder, 2, ITEMS(held), NUMBER);
  if (!ember_coder_is_reading(coder))
    return;
  metric->history = ember_history_new();
  for (EmberSampleId i = 0; i < p->n_samples; i++)
    if (held[i] && !ember_history_set_held(metric->history, i, held[i], EMBER_MAX_WEIGHT))
      ember_coder_refuse(coder);
}

static void
code_metrics(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 14, "metrics", &p->n_metrics, 4 * sizeof *p->metrics);
  ALLOCATE(coder, p->metrics);
  ember_coder_column(coder, 2, MEMBERS(p->metrics, name), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p->metrics, measure), TEXT);
  ember_coder_indexes(coder, 4, MEMBERS(p->metrics, unit), NUMBER, EMBER_UNIT_BYTES + 1);
  ember_coder_column(coder, 5, MEMBERS(p->metrics, label), TEXT);
  ember_coder_indexes(coder, 6, MEMBERS(p->metrics, decimals), NUMBER, EMBER_MAX_DECIMALS + 1);
  ember_coder_column(coder, 7, MEMBERS(p->metrics, is_spread), FLAG);
  ember_coder_column(coder, 8, MEMBERS(p->metrics, has_negatives), FLAG);
  ember_coder_column(coder, 9, MEMBERS(p->metrics, total), SIGNED);
  ember_coder_indexes(coder, 10, MEMBERS(p->metrics, timing), NUMBER, EMBER_TIMING_TIMES + 1);
  for (guint i = 0; i < p->n_metrics; i++) {
    code_values(coder, p, &p->metrics[i]);
    code_exact_figures(coder, p, &p->metrics[i]);
    code_history(coder, p, &p->metrics[i]);
  }
}

/* Time */

static void
code_spans(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 18, "spans", &p->n_spans, 2 * sizeof *p->spans);
  ALLOCATE(coder, p->spans);
  ember_coder_indexes(coder, 2, MEMBERS(p->spans, stack), NUMBER, p->n_stacks);
  ember_coder_indexes(coder, 3, MEMBERS(p->spans, thread), NUMBER, p->n_threads);
  ember_coder_column(coder, 4, MEMBERS(p->spans, start), DELTA);
  ember_coder_column(coder, 5, MEMBERS(p->spans, end), DELTA);
  if (HAS(coder, 6, p->span_labels))
    ember_coder_indexes(coder, 6, ITEMS(p->span_labels), NUMBER, p->n_label_sets);
}

static void
code_markers(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 19, "markers", &p->n_markers, 2 * sizeof *p->markers);
  ALLOCATE(coder, p->markers);
  ember_coder_column(coder, 2, MEMBERS(p->markers, name), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p->markers, detail), TEXT);
  ember_coder_column(coder, 4, MEMBERS(p->markers, start), DELTA);
  ember_coder_column(coder, 5, MEMBERS(p->markers, end), DELTA);
  ember_coder_indexes(coder, 6, MEMBERS(p->markers, thread), OR_NONE, p->n_threads);
  ember_coder_column(coder, 7, MEMBERS(p->markers, owner), OR_NONE);
  ember_coder_indexes(coder, 8, MEMBERS(p->markers, run), NUMBER, MAX(p->n_runs, 1));
}

static void
code_counters(EmberCoder *coder, EmberProfile *p)
{
  ember_coder_table(coder, 20, "counters", &p->n_counters, sizeof *p->counters + ENTRY_BYTES);
  ALLOCATE(coder, p->counters);
  ember_coder_column(coder, 2, MEMBERS(p->counters, name), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p->counters, unit), TEXT);
  ember_coder_indexes(coder, 4, MEMBERS(p->counters, run), NUMBER, MAX(p->n_runs, 1));
  for (guint32 i = 0; i < p->n_counters; i++) {
    if (ember_coder_is_reading(coder))
      p->counters[i].points = g_array_new(FALSE, FALSE, sizeof(EmberCounterPoint));
    begin_array(coder, 21, "points", p->counters[i].points);

    const EmberCounterPoint *points = (EmberCounterPoint *)p->counters[i].points->data;
    ember_coder_column(coder, 2, MEMBERS(points, time), DELTA);
    ember_coder_column(coder, 3, MEMBERS(points, value), REAL);
  }
}

/* The profile as a whole */

static void
code_sides(EmberCoder *coder, EmberProfile *p)
{
  if (!begin_known(coder, 22, "sides", p->sides ? 2 : 0, 2, sizeof *p->sides))
    return;
  ALLOCATE(coder, p->sides);
  ember_coder_column(coder, 2, MEMBERS(p->sides, is_instrumented), FLAG);
  ember_coder_column(coder, 3, MEMBERS(p->sides, lists_samples), FLAG);
  ember_coder_column(coder, 4, MEMBERS(p->sides, period), REAL);
  ember_coder_column(coder, 5, MEMBERS(p->sides, interval), REAL);
  ember_coder_indexes(coder, 6, MEMBERS(p->sides, duration), NUMBER, EMBER_MAX_TIME + 1);
  ember_coder_indexes(coder, 7, MEMBERS(p->sides, first_run), NUMBER, p->n_runs);
  ember_coder_indexes(coder, 8, MEMBERS(p->sides, n_runs), NUMBER, p->n_runs);
  ember_coder_indexes(coder, 9, MEMBERS(p->sides, asked_duration), NUMBER, EMBER_MAX_TIME + 1);
}

static void
code_remarks(EmberCoder *coder, EmberProfile *p)
{
  guint32 n_notes = p->notes->len;

  begin_array(coder, 23, "warnings", p->warnings);
  const EmberWarning *warnings = (EmberWarning *)p->warnings->data;
  ember_coder_column(coder, 2, MEMBERS(warnings, message), TEXT);
  ember_coder_column(coder, 3, MEMBERS(warnings, line), NUMBER);

  ember_coder_table(coder, 24, "notes", &n_notes, ENTRY_BYTES);
  if (ember_coder_is_reading(coder))
    g_ptr_array_set_size(p->notes, (int)n_notes);
  ember_coder_column(coder, 2, ITEMS(p->notes->pdata), TEXT);
}

static void
code_head(EmberCoder *coder, EmberProfile *p)
{
  if (!begin_known(coder, 2, "head", 1, 1, 0)) {
    ember_coder_refuse(coder);
    return;
  }
  ember_coder_column(coder, 2, MEMBERS(p, format), TEXT);
  ember_coder_column(coder, 3, MEMBERS(p, title), TEXT);
  ember_coder_indexes(coder, 4, MEMBERS(p, structure), NUMBER, EMBER_STRUCTURE_NONE + 1);
  ember_coder_indexes(coder, 5, MEMBERS(p, timing), NUMBER, EMBER_TIMING_TIMES + 1);
  ember_coder_indexes(coder, 6, MEMBERS(p, time_unit), NUMBER, EMBER_TIME_BYTES + 1);
  ember_coder_indexes(coder, 7, MEMBERS(p, default_grouping), NUMBER, EMBER_N_GROUPINGS);
  ember_coder_column(coder, 8, MEMBERS(p, may_be_reversed), FLAG);
  ember_coder_column(coder, 9, MEMBERS(p, has_perf_events), FLAG);
  ember_coder_column(coder, 10, MEMBERS(p, is_cut_short), FLAG);
  ember_coder_indexes(coder, 11, MEMBERS(p, default_metric), NUMBER, p->n_metrics);
  ember_coder_indexes(coder, 12, MEMBERS(p, baseline_metric), OR_NONE, p->n_metrics);
  ember_coder_indexes(coder, 13, MEMBERS(p, span_metric), OR_NONE, p->n_metrics);
  ember_coder_indexes(coder, 14, MEMBERS(p, duration), NUMBER, EMBER_MAX_TIME + 1);
  ember_coder_indexes(coder, 15, MEMBERS(p, asked_duration), NUMBER, EMBER_MAX_TIME + 1);
}

/* A table comes after those that it points into. */
static gboolean
code_profile(EmberCoder *coder, EmberProfile *p, GError **error)
{
  code_functions(coder, p);
  code_places(coder, p);
  code_frames(coder, p);
  code_labels(coder, p);
  code_threads(coder, p);
  code_samples(coder, p);
  code_metrics(coder, p);
  code_spans(coder, p);
  code_markers(coder, p);
  code_counters(coder, p);
  code_sides(coder, p);
  code_remarks(coder, p);
  code_head(coder, p);
  return ember_coder_finish(coder, error);
}

gboolean
ember_tables_write(const EmberProfile *profile, GString *message, GError **error)
{
  return code_profile(ember_coder_new_writer(message), (EmberProfile *)profile, error) &&
         ember_invariants_check(profile, NULL, error);
}

/* The builder would number things anew, and guess again at what the file states. So the columns are
 * filled as they are, and checked. */
EmberProfile *
ember_tables_read(EmberText message, EmberProfileBuilder *budget, GError **error)
{
  g_autoptr(EmberProfile) profile = g_object_new(EMBER_TYPE_PROFILE, NULL);

  if (!code_profile(ember_coder_new_reader(message, profile->strings, budget), profile, error) ||
      !ember_invariants_check(profile, budget, error))
    return NULL;
  for (guint i = 0; i < profile->n_metrics; i++) {
    if (i == profile->default_metric || i == profile->baseline_metric)
      ember_profile_get_values(profile, &profile->metrics[i]);
    if (profile->metrics[i].history)
      ember_history_finish(profile->metrics[i].history, profile->sample_time,
                           profile->sample_duration);
  }
  return g_steal_pointer(&profile);
}
