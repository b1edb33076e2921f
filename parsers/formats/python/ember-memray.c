/* The page of `memray flamegraph`: the heap at its peak, what leaked, or temporary allocations. */
#include "parsers/formats/python/ember-memray.h"

#include "parsers/adapters/ember-json-frames.h"
#include "parsers/formats/python/ember-page-data.h"

#include <glib/gi18n.h>
#include <math.h>

#define MILLISECOND 1000000

typedef struct {
  guint32 parent;
  EmberFrameId frame;
  EmberStackId stack; /* EMBER_NONE until it is needed */
} Node;

typedef struct {
  const MemrayPage *page;
  EmberProfileBuilder *builder;
  guint n_nodes;
  Node *nodes;
  const MemrayRecord *records;
  guint n_records;
  guint bytes; /* the metrics */
  guint blocks;
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  if (ember_page_data_sniff(head, "<title>memray - "))
    return ember_text_find(head, "flamegraph report") ? EMBER_CONFIDENCE_CERTAIN
                                                      : EMBER_CONFIDENCE_NONE;
  return ember_page_data_sniff(head, "const packed_data = {") ? EMBER_CONFIDENCE_LIKELY
                                                              : EMBER_CONFIDENCE_NONE;
}

static gboolean
is_weight(gint64 value)
{
  return value >= 0 && value <= EMBER_MAX_WEIGHT;
}

/* EMBER_UNKNOWN if the page lacks it. */
static gint64
get_cell(const Reader *self, MemrayColumn column, guint node)
{
  const GArray *cells = self->page->columns[column];
  return node < cells->len ? g_array_index(cells, gint64, node) : EMBER_UNKNOWN;
}

/* NULL if the page lacks it. */
static const char *
get_string(const Reader *self, MemrayColumn column, guint node)
{
  gint64 index = get_cell(self, column, node);
  return index >= 0 && index < self->page->strings->len ? self->page->strings->pdata[index] : NULL;
}

/* FALSE unless the nodes make a tree, in which each has a name and follows its parent. */
static gboolean
link_nodes(Reader *self)
{
  guint at = 0;

  for (guint node = 0; node < self->n_nodes; node++)
    self->nodes[node] = (Node){EMBER_NONE, EMBER_ROOT, node ? EMBER_NONE : EMBER_ROOT};
  for (guint node = 0; node < self->n_nodes; node++) {
    if (node > 0 &&
        (self->nodes[node].parent == EMBER_NONE || !get_string(self, MEMRAY_FUNCTION, node)))
      return FALSE;
    for (; at < g_array_index(self->page->children_ends, guint, node); at++) {
      gint64 child = g_array_index(self->page->children, gint64, at);

      if (child <= node || child >= self->n_nodes || self->nodes[child].parent != EMBER_NONE)
        return FALSE;
      self->nodes[child].parent = node;
    }
  }
  return self->n_nodes > 0;
}

static void
add_frames(Reader *self)
{
  for (guint i = 1; i < self->n_nodes && ember_profile_builder_check(self->builder, NULL); i++) {
    EmberFunctionInfo info = {.symbol = ember_text(get_string(self, MEMRAY_FUNCTION, i)),
                              .file = ember_text(get_string(self, MEMRAY_FILENAME, i))};
    Node *node = &self->nodes[i];

    /* Many nodes may name one long string, so the memory limit has to bound the work. */
    ember_profile_builder_charge(self->builder, (info.symbol.length + info.file.length) / 16);
    node->frame = ember_profile_builder_frame(
        self->builder, ember_profile_builder_function(self->builder, &info),
        ember_line_from(get_cell(self, MEMRAY_LINENO, i)), EMBER_KIND_UNKNOWN);
    if (!self->page->is_inverted)
      node->stack =
          ember_profile_builder_stack(self->builder, self->nodes[node->parent].stack, node->frame);
  }
}

static EmberSampleId
add_sample(Reader *self, guint index)
{
  Node *node = &self->nodes[index];
  const char *thread =
      self->page->splits_threads && index > 0 ? get_string(self, MEMRAY_THREAD_ID, index) : NULL;

  /* In an inverted tree, the way up from a node is its stack. */
  if (node->stack == EMBER_NONE) {
    node->stack = EMBER_ROOT;
    for (guint at = index; at > 0 && ember_profile_builder_charge(self->builder, sizeof at);
         at = self->nodes[at].parent)
      node->stack = ember_profile_builder_stack(self->builder, node->stack, self->nodes[at].frame);
  }
  return ember_profile_builder_sample(
      self->builder, node->stack,
      thread ? ember_profile_builder_thread(self->builder, ember_text(thread), EMBER_UNKNOWN,
                                            EMBER_UNKNOWN)
             : EMBER_NONE);
}

static EmberSampleId
add_weights(Reader *self, guint node, gint64 bytes, gint64 blocks)
{
  EmberSampleId sample = add_sample(self, node);

  ember_profile_builder_add_value(self->builder, sample, self->bytes, bytes);
  ember_profile_builder_add_value(self->builder, sample, self->blocks, blocks);
  return sample;
}

/* A column of totals as self weights. NULL if they do not add up. */
static gint64 *
derive_self(const Reader *self, MemrayColumn column)
{
  g_autofree gint64 *own = g_new0(gint64, self->n_nodes);

  for (guint node = 0; node < self->n_nodes; node++) {
    own[node] = get_cell(self, column, node);
    if (!is_weight(own[node]) || (node > 0 && (own[self->nodes[node].parent] -= own[node]) < 0))
      return NULL;
  }
  return g_steal_pointer(&own);
}

static gboolean
add_totals(Reader *self)
{
  g_autofree gint64 *bytes = derive_self(self, MEMRAY_VALUE);
  g_autofree gint64 *blocks = derive_self(self, MEMRAY_N_ALLOCATIONS);

  for (guint node = 0; bytes && blocks && node < self->n_nodes; node++)
    if (bytes[node] > 0 || blocks[node] > 0)
      add_weights(self, node, bytes[node], blocks[node]);
  return bytes && blocks;
}

/* Time */

static gboolean
records_are_in_order(const Reader *self)
{
  for (guint i = 0; i < self->n_records; i++)
    if (self->records[i].milliseconds < (i ? self->records[i - 1].milliseconds : 0) ||
        self->records[i].milliseconds - self->records[0].milliseconds >
            EMBER_MAX_TIME / MILLISECOND / 2)
      return FALSE;
  return TRUE;
}

/* The periods before the first record and after the last are given a millisecond. Two records may
 * have one time, so each is a nanosecond later than it says for each before it. */
static gint64
get_period_start(const Reader *self, gint64 period)
{
  if (period == 0)
    return 0;

  gint64 record = MIN(period, self->n_records) - 1;
  gint64 elapsed = self->records[record].milliseconds - self->records[0].milliseconds;
  return (elapsed + period - record) * MILLISECOND + record;
}

static void
add_counters(Reader *self)
{
  if (self->n_records == 0)
    return;

  guint32 heap =
      ember_profile_builder_counter(self->builder, ember_text("heap used"), ember_text("bytes"));
  guint32 resident =
      ember_profile_builder_counter(self->builder, ember_text("resident"), ember_text("bytes"));
  for (guint i = 0; i < self->n_records; i++) {
    const MemrayRecord *record = &self->records[i];
    gint64 time = get_period_start(self, i + 1);

    if (is_weight(record->heap) && is_weight(record->resident)) {
      ember_profile_builder_add_point(self->builder, heap, time, (double)record->heap);
      ember_profile_builder_add_point(self->builder, resident, time, (double)record->resident);
    }
  }
}

static gint64
find_peak_period(const MemrayPage *page)
{
  guint peak = 0;

  for (guint i = 0; i < page->marks->len; i++)
    if (g_array_index(page->marks, gint64, i) > g_array_index(page->marks, gint64, peak))
      peak = i;
  return peak;
}

/* An interval is a block's life on a page of leaks, and otherwise a share in high water marks. */
static gboolean
add_intervals(Reader *self)
{
  const MemrayPage *page = self->page;
  const MemrayInterval *intervals = (const MemrayInterval *)page->intervals->data;
  const gsize count = page->intervals->len * sizeof(gint64) / sizeof *intervals;
  const gint64 peak = find_peak_period(page), n_periods = (gint64)self->n_records + 1;
  gboolean has_times = self->n_records > 0;

  for (gsize i = 0; i < count; i++) {
    const MemrayInterval *it = &intervals[i];

    if (it->node < 0 || it->node >= self->n_nodes || !is_weight(it->bytes) ||
        !is_weight(it->blocks) || it->from < 0 || (it->to != EMBER_UNKNOWN && it->to < it->from))
      return FALSE;
    has_times &= it->from < n_periods && it->to <= n_periods;
  }
  for (gsize i = 0; i < count; i++) {
    const MemrayInterval *it = &intervals[i];
    const gboolean lasts = it->to == EMBER_UNKNOWN;
    const gint64 start = has_times ? get_period_start(self, it->from) : 0;

    if (it->bytes == 0 && it->blocks == 0)
      continue;
    if (page->shows_leaks && lasts) {
      EmberSampleId sample = add_weights(self, it->node, it->bytes, it->blocks);
      if (has_times)
        ember_profile_builder_set_time(self->builder, sample, start,
                                       get_period_start(self, it->from + 1) - start);
    }
    if (!page->shows_leaks && it->from <= peak && (lasts || peak < it->to))
      add_weights(self, it->node, it->bytes, it->blocks);
    if (!page->shows_leaks && has_times)
      ember_profile_builder_set_held(self->builder, add_sample(self, it->node), self->bytes,
                                     it->bytes, start,
                                     get_period_start(self, lasts ? n_periods : it->to) - start);
  }
  return page->shows_leaks || page->marks->len > 0;
}

/* A page of temporary allocations is headed like one of the peak. Only its total tells. */
static gboolean
shows_temporaries(const Reader *self)
{
  const MemrayPage *page = self->page;

  return page->peak > 0 && page->intervals->len == 0 &&
         fabs((double)get_cell(self, MEMRAY_VALUE, 0) - page->peak) > page->peak_step / 2 + 1;
}

static void
add_metrics(Reader *self)
{
  const char *name = self->page->shows_leaks   ? "leaked"
                     : shows_temporaries(self) ? "temporary"
                                               : "peak";
  const char *measure = g_str_equal(name, "peak") ? EMBER_MEASURE_IN_USE : name;

  self->bytes = ember_add_metric(self->builder, name, EMBER_UNIT_BYTES, measure);
  self->blocks = ember_profile_builder_metric(self->builder, "blocks", EMBER_UNIT_COUNT, "blocks");
  ember_profile_builder_set_measure(self->builder, self->blocks, measure);
  if (g_str_equal(name, "temporary"))
    ember_profile_builder_note(self->builder,
                               _("The stacks do not add up to the peak that the page states, so "
                                 "they are taken for those of --temporary-allocations."));
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_auto(MemrayPage) page = {0};

  if (!ember_memray_page_read(&page, input, builder, error))
    return FALSE;

  g_autofree Node *nodes = g_new(Node, page.children_ends->len);
  Reader reader = {&page,
                   builder,
                   page.children_ends->len,
                   nodes,
                   (const MemrayRecord *)page.records->data,
                   page.records->len * sizeof(gint64) / sizeof(MemrayRecord)};
  if (!records_are_in_order(&reader)) {
    ember_profile_builder_warn(builder, 0, _("The times are out of order and are ignored."));
    reader.n_records = 0;
  }
  if (link_nodes(&reader)) {
    add_metrics(&reader);
    add_frames(&reader);
    add_counters(&reader);
    if (page.intervals->len > 0 ? add_intervals(&reader) : add_totals(&reader))
      return TRUE;
  }
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                      _("The page’s nodes do not make a tree of named frames whose sizes add up."));
  return FALSE;
}

const EmberFormat ember_format_memray = {"memray", N_("memray flame graph"), sniff, parse};
