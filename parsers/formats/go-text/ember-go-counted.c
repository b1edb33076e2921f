/* The profiles of runtime/pprof with debug=1:
 *
 *   goroutine profile: total 30
 *   12 @ 0x47f74e 0x4de826
 *   #       0x4de825        main.nextJob+0x25       /src/main.go:27
 */
#include "parsers/formats/go-text/ember-go-text.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>
#include <math.h>

#define MOST_NUMBERS 4

/* A kind's value is how many numbers its records have. */
typedef enum {
  KIND_NONE,
  KIND_COUNT,
  KIND_CONTENTION,
  KIND_HEAP = MOST_NUMBERS
} Kind;

typedef struct {
  EmberSampleId sample;
  gint64 numbers[MOST_NUMBERS];
} Record;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  GArray *frames;
  GArray *labels;
  GArray *records;
  Kind kind;
  Record record;
  gboolean is_in_record;
  gint64 cycles_per_second;
  gint64 period;
  EmberFaultCount other_lines;
} Reader;

static Kind
find_kind(EmberText line)
{
  const char *total = ember_text_find(line, " profile: total ");

  if (ember_text_has_prefix(line, "heap profile: ") && ember_text_find(line, "] @ heap/"))
    return KIND_HEAP;
  if (ember_text_is(line, "--- mutex:") || ember_text_is(line, "--- contention:"))
    return KIND_CONTENTION;
  return total && total == ember_text_find(line, " ") && g_ascii_isdigit(line.data[line.length - 1])
             ? KIND_COUNT
             : KIND_NONE;
}

gboolean
ember_go_is_counted(EmberText head)
{
  EmberText line;

  head = ember_text_trim(head);
  return ember_text_next_line(&head, &line) && find_kind(line) != KIND_NONE;
}

/* "1: 16 [2: 32] @ …" has four. */
static gboolean
read_numbers(EmberText line, guint count, gint64 *numbers)
{
  for (guint i = 0; i < count; i++) {
    if (!ember_dump_number(&line, &numbers[i]))
      return FALSE;
    ember_dump_span(&line, " :[]");
  }
  return ember_text_has_prefix(line, "@");
}

static void
end_record(Reader *self)
{
  if (!self->is_in_record || !ember_profile_builder_charge(self->builder, sizeof(Record)))
    return;
  if (self->kind == KIND_HEAP && self->record.numbers[2] > 0) {
    EmberLabelId size = ember_profile_builder_number_label(
        self->builder, ember_text("bytes"), self->record.numbers[3] / self->record.numbers[2],
        ember_text(""));
    g_array_append_val(self->labels, size);
  }
  self->record.sample = ember_profile_builder_sample(
      self->builder, ember_dump_take_stack(self->builder, EMBER_ROOT, self->frames), EMBER_NONE);
  ember_go_take_labels(self->builder, self->record.sample, self->labels);
  g_array_append_val(self->records, self->record);
  self->is_in_record = FALSE;
}

/* "0x4de825  main.nextJob+0x25  /src/main.go:27", or only the address. */
static void
read_frame(Reader *self, EmberText line)
{
  EmberText function = ember_text_trim(ember_text_after(line, 2)), place = {0};

  ember_dump_span(&function, EMBER_HEX_DIGITS);
  function = ember_text_trim(function);
  const char *offset = ember_text_find(function, "+0x");
  if (offset) {
    place = ember_text_after(function, offset + 3 - function.data);
    ember_dump_span(&place, EMBER_HEX_DIGITS);
    function = ember_text_between(function.data, offset);
  }
  ember_dump_push(self->input, self->frames,
                  ember_go_frame(self->builder,
                                 function.length ? function : ember_text("[unknown]"),
                                 ember_text_trim(place), EMBER_KIND_UNKNOWN));
}

static void
read_line(Reader *self, EmberText line)
{
  Record next = {0};

  if (ember_dump_skip(&line, "#")) {
    line = ember_text_trim(line);
    if (self->is_in_record && ember_text_has_prefix(line, "0x"))
      read_frame(self, line);
    else if (self->is_in_record && ember_text_has_prefix(line, "labels:"))
      ember_go_read_labels(self->builder, line, self->labels);
  } else if (line.length == 0) {
    end_record(self);
  } else if (read_numbers(line, self->kind, next.numbers)) {
    end_record(self);
    self->record = next;
    self->is_in_record = TRUE;
  } else if (ember_dump_skip(&line, "cycles/second=")) {
    ember_dump_number(&line, &self->cycles_per_second);
  } else if (ember_dump_skip(&line, "sampling period=")) {
    ember_dump_number(&line, &self->period);
  } else {
    ember_fault_count_add(&self->other_lines, ember_input_get_line_number(self->input));
  }
}

static void
add_scaled(Reader *self, const Record *record, guint metric, guint index, double factor)
{
  double value = (double)record->numbers[index] * factor;

  /* The builder refuses what is too large. */
  ember_profile_builder_add_value(self->builder, record->sample, metric,
                                  value < 0x1p62 ? (gint64)value : G_MAXINT64);
}

/* One allocation is sampled for each `rate` bytes, so a small one stands for many. */
static void
weigh_heap(Reader *self, gint64 rate)
{
  EmberProfileBuilder *builder = self->builder;
  guint metrics[MOST_NUMBERS];

  metrics[2] = ember_go_add_count(builder, "alloc_objects");
  metrics[3] = ember_add_metric(builder, "alloc_space", EMBER_UNIT_BYTES, EMBER_MEASURE_ALLOCATED);
  metrics[0] = ember_go_add_count(builder, "inuse_objects");
  metrics[1] = ember_add_metric(builder, "inuse_space", EMBER_UNIT_BYTES, EMBER_MEASURE_IN_USE);
  ember_profile_builder_set_default_metric(builder, metrics[1]);
  for (guint i = 0; i < self->records->len; i++) {
    const Record *record = &g_array_index(self->records, Record, i);

    for (guint k = 0; k < MOST_NUMBERS; k++) {
      double objects = (double)record->numbers[k & 2], bytes = (double)record->numbers[k | 1];
      if (objects > 0 && bytes > 0)
        add_scaled(self, record, metrics[k], k,
                   rate > 1 ? 1 / -expm1(-bytes / objects / (double)rate) : 1);
    }
  }
}

/* Newer runtimes multiply by the period as they record, which makes every count a multiple of it.
 * Older ones left that to the reader. */
static void
weigh_contention(Reader *self)
{
  guint contentions = ember_go_add_count(self->builder, "contentions");
  guint delay =
      ember_add_metric(self->builder, "delay", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_LOCKS);
  double factor = 1;

  ember_profile_builder_set_default_metric(self->builder, delay);
  for (guint i = 0; i < self->records->len && self->period > 1; i++)
    if (g_array_index(self->records, Record, i).numbers[1] % self->period)
      factor = (double)self->period;
  for (guint i = 0; i < self->records->len; i++) {
    const Record *record = &g_array_index(self->records, Record, i);
    add_scaled(self, record, contentions, 1, factor);
    add_scaled(self, record, delay, 0, factor * 1e9 / (double)self->cycles_per_second);
  }
}

static guint64
sum_records(const Reader *self, guint index)
{
  guint64 sum = 0;

  for (guint i = 0; i < self->records->len; i++)
    sum += g_array_index(self->records, Record, i).numbers[index];
  return sum;
}

/* `stated` is what the first line says that the records' number `index` adds up to. */
static gboolean
read_records(Reader *self, guint index, gint64 stated, GError **error)
{
  for (EmberText line; ember_input_next_line(self->input, &line);) {
    line = ember_text_trim(line);
    if (find_kind(line) != KIND_NONE) {
      g_set_error(
          error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
          _("Another profile starts on line %llu. To merge them, give the files separately."),
          (unsigned long long)ember_input_get_line_number(self->input));
      return FALSE;
    }
    read_line(self, line);
  }

  guint64 sum = sum_records(self, index) + (self->is_in_record ? self->record.numbers[index] : 0);
  if ((stated != EMBER_UNKNOWN && sum < (guint64)stated) || ember_input_is_cut_short(self->input)) {
    ember_profile_builder_set_cut_short(self->builder);
    ember_warn_cut_short(self->builder, ember_input_get_line_number(self->input));
  } else {
    end_record(self);
  }
  ember_fault_count_warn(&self->other_lines, self->builder,
                         ngettext("Skipped %lu line that is no part of a record.",
                                  "Skipped %lu lines that are no part of a record.",
                                  self->other_lines.count));
  return TRUE;
}

gboolean
ember_go_read_counted(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(EmberLabelId));
  g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(Record));
  Reader reader = {input, builder, frames, labels, records};
  EmberText line = {0};

  while (line.length == 0 && ember_input_next_line(input, &line))
    line = ember_text_trim(line);
  reader.kind = find_kind(line);
  if (reader.kind == KIND_HEAP) {
    gint64 rate = ember_dump_number_after(line, "@ heap/") / 2;

    if (rate < 0) {
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                          _("The sampling rate after “heap/” in its first line is no number."));
      return FALSE;
    }
    if (!read_records(&reader, 2, ember_dump_number_after(line, "["), error))
      return FALSE;
    weigh_heap(&reader, rate);
  } else if (reader.kind == KIND_COUNT) {
    g_autofree char *name =
        ember_text_sanitize(ember_text_between(line.data, ember_text_find(line, " ")));
    guint metric = ember_go_add_count(builder, name);

    if (!read_records(&reader, 0, ember_dump_number_after(line, " total "), error))
      return FALSE;
    for (guint i = 0; i < records->len; i++)
      add_scaled(&reader, &g_array_index(records, Record, i), metric, 0, 1);
  } else {
    if (!read_records(&reader, 0, EMBER_UNKNOWN, error))
      return FALSE;
    if (reader.cycles_per_second <= 0) {
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                          _("The line “cycles/second=” is missing, so the delays have no unit."));
      return FALSE;
    }
    weigh_contention(&reader);
  }
  return TRUE;
}
