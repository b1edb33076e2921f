/* DTrace's aggregations of stack() and ustack(): frames from leaf to root, then a count. */
#include "model/symbols/ember-symbol.h"
#include "parsers/adapters/ember-stack-dump.h"

#include <glib/gi18n.h>

typedef enum {
  LINE_BLANK,
  LINE_OTHER,
  LINE_KEY, /* a string that the stacks are keyed by, such as execname */
  LINE_NUMBER,
  LINE_FRAME,
} LineType;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  guint metric;
  GArray *frames;
  guint64 first_line; /* of those frames */
  GString *key;
} Reader;

static gboolean
is_address(EmberText text)
{
  return ember_dump_skip(&text, "0x") && ember_dump_span(&text, EMBER_HEX_DIGITS).length > 0 &&
         text.length == 0;
}

/* "CPU ID FUNCTION:NAME", or the probe that fired: "  0  64091  :tick-60s". */
static gboolean
is_probe_line(EmberText text)
{
  if (ember_text_has_prefix(text, "CPU") && ember_text_has_suffix(text, "FUNCTION:NAME"))
    return TRUE;
  return ember_dump_span(&text, EMBER_DIGITS).length && ember_dump_span(&text, " \t").length &&
         ember_dump_span(&text, EMBER_DIGITS).length && ember_text_find(text, ":");
}

static LineType
classify(EmberText line)
{
  EmberText text = ember_text_trim(line), rest = text;
  gsize indent = ember_dump_indent(line);

  if (text.length == 0)
    return LINE_BLANK;
  ember_dump_skip(&rest, "-");
  if (ember_dump_span(&rest, EMBER_DIGITS).length && rest.length == 0)
    return LINE_NUMBER;
  if (is_probe_line(text) || ember_text_has_prefix(text, "dtrace:"))
    return LINE_OTHER;
  if (indent >= 4 || is_address(text) || ember_text_find(text, "`"))
    return LINE_FRAME;
  return indent > 0 ? LINE_KEY : LINE_OTHER;
}

static void
read_frame(Reader *self, EmberText text)
{
  EmberFunctionInfo info = {.symbol = ember_dump_strip_offset(text)};
  const char *tick = ember_text_find(info.symbol, "`");

  if (tick && tick + 1 < info.symbol.data + info.symbol.length) {
    info.module = ember_text_between(text.data, tick);
    info.symbol = ember_text_after(info.symbol, info.module.length + 1);
    if (ember_is_kernel_module(info.module, EMBER_MODULES_OF_DTRACE))
      info.kind = EMBER_KIND_KERNEL;
  }
  if (self->frames->len == 0)
    self->first_line = ember_input_get_line_number(self->input);
  ember_dump_push(self->input, self->frames,
                  ember_profile_builder_frame(self->builder,
                                              ember_profile_builder_function(self->builder, &info),
                                              0, EMBER_KIND_UNKNOWN));
}

static void
drop_frames(Reader *self)
{
  if (self->frames->len > 0)
    ember_profile_builder_warn(self->builder, self->first_line,
                               _("Skipped a stack that has no count."));
  g_array_set_size(self->frames, 0);
}

static void
set_key(Reader *self, EmberText text)
{
  g_string_truncate(self->key, 0);
  /* Several keys are padded into columns. */
  for (gsize i = 0; i < text.length; i++)
    if (i == 0 || text.data[i] != ' ' || text.data[i - 1] != ' ')
      g_string_append_c(self->key, text.data[i]);
}

/* A number right above a stack is a key, such as the pid; alone, it counts the empty stack. */
static gboolean
is_key_number(Reader *self)
{
  EmberText line;

  if (self->frames->len > 0 || self->key->len > 0 || !ember_input_next_line(self->input, &line))
    return FALSE;
  ember_input_unread_line(self->input);
  return classify(line) == LINE_FRAME;
}

static void
read_number(Reader *self, EmberText text)
{
  EmberThreadId thread = EMBER_NONE;
  gint64 count;

  if (!ember_text_to_int64(text, &count)) {
    ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                               _("Skipped a stack whose count is too large."));
    g_array_set_size(self->frames, 0);
  } else if (is_key_number(self)) {
    g_string_printf(self->key, "%" G_GINT64_FORMAT, count);
    return;
  } else {
    if (self->key->len > 0) {
      thread = ember_profile_builder_thread(self->builder, ember_text(self->key->str),
                                            EMBER_UNKNOWN, EMBER_UNKNOWN);
      ember_profile_builder_set_grouping(self->builder, EMBER_GROUP_COMMAND);
    }
    EmberStackId stack = ember_dump_take_stack(self->builder, EMBER_ROOT, self->frames);
    ember_profile_builder_add_value(self->builder,
                                    ember_profile_builder_sample(self->builder, stack, thread),
                                    self->metric, count);
  }
  g_string_truncate(self->key, 0);
}

static void
read_other(Reader *self, EmberText text)
{
  g_string_truncate(self->key, 0);
  if (is_probe_line(text)) {
    drop_frames(self);
  } else if (ember_text_has_prefix(text, "dtrace:") && ember_text_find(text, " drop")) {
    g_autofree char *message = ember_text_sanitize(text);
    ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                               _("Some samples were lost: %s"), message);
  } else if (self->frames->len > 0) {
    ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                               _("Skipped a line that is not a frame."));
  }
}

static EmberConfidence
sniff(EmberText head)
{
  EmberText line;
  gboolean has_frame = FALSE;

  while (ember_text_next_line(&head, &line)) {
    EmberText text = ember_text_trim(line);
    LineType type = classify(line);

    if ((type == LINE_NUMBER && has_frame) ||
        (ember_text_has_prefix(text, "CPU") && is_probe_line(text)))
      return EMBER_CONFIDENCE_LIKELY;
    if (type == LINE_FRAME)
      has_frame |= is_address(text) ||
                   (ember_text_find(text, "`") && ember_dump_indent(line) > 0) ||
                   (ember_text_find(text, "`") && !ember_text_find(text, " "));
    else if (type != LINE_BLANK)
      has_frame = FALSE;
  }
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GString) key = g_string_new(NULL);
  Reader reader = {input, builder, .frames = frames, .key = key};
  EmberText line;

  reader.metric = ember_add_metric(builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_UNSTATED);
  while (ember_input_next_line(input, &line)) {
    LineType type = classify(line);
    EmberText text = ember_text_trim(line);

    if (type == LINE_FRAME)
      read_frame(&reader, text);
    else if (type == LINE_NUMBER)
      read_number(&reader, text);
    else if (type == LINE_KEY)
      set_key(&reader, text);
    else if (type == LINE_OTHER)
      read_other(&reader, text);
  }
  drop_frames(&reader);
  return TRUE;
}

const EmberFormat ember_format_dtrace = {
    .id = "dtrace",
    .name = N_("DTrace stacks"),
    .sniff = sniff,
    .parse = parse,
};
