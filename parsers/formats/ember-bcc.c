/* The stacks that BCC's tools print without -f, from leaf to root. profile, offcputime and
 * stackcount put the count below a stack, and mallocstacks puts it above. */
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/io/ember-prompt.h"

#include <glib/gi18n.h>

#define ALLOCATED " bytes allocated at:"
#define OFF_CPU_TITLE "Tracing off-CPU time (us)"
#define NANOSECONDS_PER_MICROSECOND 1000

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberMetric below; /* what the counts below stacks are, by the tool's first line */
  GArray *frames;
  guint64 first_line; /* of those frames */
  gsize indent;       /* likewise */
  EmberThreadId thread;
  gint64 bytes; /* stated above them, or EMBER_UNKNOWN */
} Reader;

static gboolean
is_allocation(EmberText text, gint64 *bytes)
{
  return ember_dump_number(&text, bytes) && ember_text_is(text, ALLOCATED);
}

/* "-    name (12)" */
static gboolean
is_process(EmberText text, EmberText *name, gint64 *pid)
{
  EmberText id;

  return ember_dump_skip(&text, "-  ") &&
         ember_dump_split_last(ember_text_trim(text), " (", name, &id) &&
         ember_dump_number(&id, pid) && ember_text_is(id, ")");
}

static void
add_sample(Reader *self, const EmberMetric *stated, gint64 weight)
{
  EmberProfileBuilder *builder = self->builder;
  guint metric = ember_profile_builder_metric(builder, stated->name, stated->unit, NULL);
  EmberStackId stack = ember_dump_take_stack(builder, EMBER_ROOT, self->frames);

  if (stated->unit == EMBER_UNIT_NANOSECONDS &&
      __builtin_mul_overflow(weight, NANOSECONDS_PER_MICROSECOND, &weight))
    weight = G_MAXINT64;
  ember_profile_builder_set_measure(builder, metric, stated->measure);
  ember_profile_builder_add_value(
      builder, ember_profile_builder_sample(builder, stack, self->thread), metric, weight);
  self->thread = EMBER_NONE;
}

static void
end_stack(Reader *self)
{
  static const EmberMetric allocated = {"bytes", EMBER_MEASURE_ALLOCATED, EMBER_UNIT_BYTES};

  if (self->bytes != EMBER_UNKNOWN)
    add_sample(self, &allocated, self->bytes);
  else if (self->frames->len > 0)
    ember_profile_builder_warn(self->builder, self->first_line,
                               _("Skipped a stack that has no count."));
  g_array_set_size(self->frames, 0);
  self->thread = EMBER_NONE;
  self->bytes = EMBER_UNKNOWN;
}

static void
read_frame(Reader *self, EmberText line)
{
  EmberText text = ember_text_trim(line);

  /* It stands where the count should. */
  if (self->bytes == EMBER_UNKNOWN && self->frames->len > 0 &&
      (self->thread != EMBER_NONE || ember_dump_indent(line) > self->indent)) {
    end_stack(self);
    return;
  }
  /* Some versions print a name as Python prints bytes. */
  if (ember_text_has_suffix(text, "'") && text.length > strlen("b''") &&
      ember_dump_skip(&text, "b'"))
    text.length--;
  if (self->frames->len == 0) {
    self->first_line = ember_input_get_line_number(self->input);
    self->indent = ember_dump_indent(line);
  }
  ember_dump_push(self->input, self->frames,
                  ember_profile_builder_named_frame(self->builder, ember_dump_strip_offset(text)));
}

/* Whether the line starts the output of a tool that counts below its stacks. */
static gboolean
read_title(EmberText text, EmberMetric *metric)
{
  if (ember_text_has_prefix(text, OFF_CPU_TITLE))
    *metric = (EmberMetric){"off-cpu", EMBER_MEASURE_OFF_CPU, EMBER_UNIT_NANOSECONDS};
  else if (ember_text_has_prefix(text, "Sampling at ") && ember_text_find(text, " Hertz of "))
    *metric = (EmberMetric){"samples", EMBER_MEASURE_CPU, EMBER_UNIT_SAMPLES};
  else if (ember_text_has_prefix(text, "Tracing ") && ember_text_find(text, " functions for "))
    *metric = (EmberMetric){"calls", "calls", EMBER_UNIT_COUNT};
  else
    return FALSE;
  return TRUE;
}

static void
read_line(Reader *self, EmberText line)
{
  EmberText text = ember_text_trim(line), name;
  gint64 number;

  if (text.length == 0 || ember_text_is(text, "--"))
    return;
  if (is_allocation(text, &number)) {
    end_stack(self);
    self->bytes = number;
  } else if (read_title(text, &self->below) || ember_dump_indent(line) == 0 ||
             ember_is_prompt(text)) {
    end_stack(self);
  } else if (self->bytes == EMBER_UNKNOWN && ember_text_to_int64(text, &number)) {
    add_sample(self, &self->below, number);
  } else if (is_process(text, &name, &number)) {
    self->thread = ember_profile_builder_thread(self->builder, name, EMBER_UNKNOWN, number);
    ember_profile_builder_set_grouping(self->builder, EMBER_GROUP_COMMAND);
  } else {
    read_frame(self, line);
  }
}

static EmberConfidence
sniff(EmberText head)
{
  gboolean has_title = FALSE, follows_process = FALSE;
  EmberMetric metric;
  EmberText line, name;
  gint64 number;

  while (ember_text_next_line(&head, &line)) {
    EmberText text = ember_text_trim(line);

    if (text.length == 0)
      continue;
    if (is_allocation(text, &number) ||
        ((has_title || follows_process) && ember_dump_indent(line) &&
         ember_text_to_int64(text, &number)))
      return EMBER_CONFIDENCE_CERTAIN;
    has_title |= read_title(text, &metric);
    follows_process = is_process(text, &name, &number);
  }
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  Reader reader = {input,
                   builder,
                   {"samples", EMBER_MEASURE_UNSTATED, EMBER_UNIT_SAMPLES},
                   frames,
                   .thread = EMBER_NONE,
                   .bytes = EMBER_UNKNOWN};
  EmberText line;

  while (ember_input_next_line(input, &line))
    read_line(&reader, line);
  end_stack(&reader);
  return TRUE;
}

const EmberFormat ember_format_bcc = {
    .id = "bcc",
    .name = N_("BCC stacks"),
    .sniff = sniff,
    .parse = parse,
};
