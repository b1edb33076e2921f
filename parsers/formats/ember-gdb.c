/* GDB's backtraces, of all threads or of one, and those of pstack and eu-stack. */
#include "parsers/adapters/ember-stack-dump.h"

#include <glib/gi18n.h>

/* A backtrace under no thread's heading. */
typedef struct {
  EmberStackId stack;
  EmberFrameId leaf;
  gboolean is_one_frame;
  guint64 line;
} Loose;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  guint metric;
  GString *text; /* of a frame and the lines that it wraps onto */
  GArray *frames;
  EmberThreadId thread; /* EMBER_NONE without a heading */
  guint64 first_line;
  gint64 next_number;
  gboolean follows_signal;
  gboolean has_threads;
  GArray *loose;
} Reader;

/* Frames */

/* Takes "#12  " off the line. */
static gboolean
take_frame_number(EmberText *line, gint64 *number)
{
  EmberText rest = ember_text_trim(*line);

  if (!ember_dump_skip(&rest, "#") || !ember_dump_number(&rest, number) ||
      ember_dump_span(&rest, " \t").length == 0)
    return FALSE;
  *line = rest;
  return TRUE;
}

/* C++ names hold parentheses too, but never "name=", nor a bare pair before the place. */
static gboolean
starts_arguments(EmberText text)
{
  if (ember_dump_skip(&text, ")") || ember_dump_skip(&text, "...)"))
    return text.length == 0 || ember_text_has_prefix(text, " at ") ||
           ember_text_has_prefix(text, " from ");

  text = ember_text_trim(text);
  for (gsize i = 0; i < text.length && !strchr(" (),<>", text.data[i]); i++)
    if (text.data[i] == '=')
      return TRUE;
  return text.length == 0;
}

static EmberFunctionInfo
parse_function(EmberText text, guint32 *line)
{
  EmberFunctionInfo info = {.symbol = text};
  EmberText before, after;

  *line = 0;
  for (gsize i = 1; i + 1 < text.length; i++) {
    if (text.data[i] == ' ' && text.data[i + 1] == '(' &&
        starts_arguments(ember_text_after(text, i + 2))) {
      info.symbol = ember_text_trim((EmberText){text.data, i});
      break;
    }
  }

  text = ember_text_after(text, info.symbol.length);
  if (ember_dump_split_last(text, ") at ", &before, &after)) {
    EmberText file = ember_dump_split_line(after, line);
    /* GDB 8 and later say "at" of a library as well. */
    if (file.length < after.length)
      info.file = file;
    else if (!ember_text_has_suffix(after, ")"))
      info.module = after;
  } else if (ember_dump_split_last(text, ") from ", &before, &after) &&
             !ember_text_has_suffix(after, ")")) {
    info.module = after;
  }
  ember_dump_split_last(info.module, "/", &before, &info.module);
  return info;
}

/* `Thread 2 (Thread 0x7f (LWP 12) "name"):`, `Thread 1 (process 12):` or `TID 12:`. */
static gboolean
is_heading(EmberText line)
{
  gboolean is_gdb = ember_dump_skip(&line, "Thread ");

  if (!is_gdb && !ember_dump_skip(&line, "TID "))
    return FALSE;
  if (ember_dump_span(&line, EMBER_DIGITS ".").length == 0)
    return FALSE;
  return is_gdb ? ember_text_has_prefix(line, " (") && ember_text_has_suffix(line, "):")
                : ember_text_is(line, ":");
}

/* Beyond the frame's own `margin`, locals of `bt full` are indented by eight, and wrapped lines by
 * less. */
static void
join_wrapped_lines(Reader *self, EmberText first, gsize margin)
{
  const guint64 longest = ember_input_get_limits(self->input)->most[EMBER_LIMIT_LINE];
  EmberText line;
  gint64 number;

  g_string_append_len(g_string_truncate(self->text, 0), first.data, first.length);
  while (ember_input_next_line(self->input, &line)) {
    gsize indent = ember_dump_indent(line);

    if (indent <= margin || indent >= margin + 8 || take_frame_number(&line, &number) ||
        is_heading(ember_text_trim(line))) {
      ember_input_unread_line(self->input);
      return;
    }
    line = ember_text_trim(line);
    g_string_append_len(g_string_append_c(self->text, ' '), line.data, line.length);
    if (self->text->len > longest)
      ember_input_refuse(self->input, EMBER_LIMIT_LINE);
  }
}

static void
mark_inlined(Reader *self)
{
  EmberFrameId *id = &g_array_index(self->frames, EmberFrameId, self->frames->len - 1);
  EmberFrame frame = ember_profile_builder_peek(self->builder)->frames[*id];

  *id = ember_profile_builder_frame(self->builder, frame.function, frame.line, EMBER_KIND_INLINED);
}

static void
add_frame(Reader *self)
{
  EmberText text = {self->text->str, self->text->len}, address = text;
  gboolean has_address = ember_dump_skip(&text, "0x");
  guint32 line;

  if (has_address) {
    address.length = 2 + ember_dump_span(&text, EMBER_HEX_DIGITS).length;
    text = ember_text_trim(text);
    ember_dump_skip(&text, "in ");
  }

  /* A caller has no address when it shares one with the frame that was inlined into it. */
  gboolean is_signal = ember_text_has_prefix(text, "<signal handler") ||
                       ember_text_has_prefix(text, "<function called");
  if (!has_address && !is_signal && !self->follows_signal && self->frames->len > 0)
    mark_inlined(self);
  self->follows_signal = is_signal;

  EmberFunctionInfo info = parse_function(text.length ? text : address, &line);
  ember_dump_push(self->input, self->frames,
                  ember_profile_builder_frame(self->builder,
                                              ember_profile_builder_function(self->builder, &info),
                                              line, EMBER_KIND_UNKNOWN));
}

/* Backtraces */

static void
add_sample(Reader *self, EmberStackId stack, EmberThreadId thread)
{
  ember_profile_builder_add_value(
      self->builder, ember_profile_builder_sample(self->builder, stack, thread), self->metric, 1);
}

static void
end_backtrace(Reader *self)
{
  if (self->frames->len == 0)
    return;

  Loose loose = {.leaf = g_array_index(self->frames, EmberFrameId, 0),
                 .is_one_frame = self->frames->len == 1,
                 .line = self->first_line};
  loose.stack = ember_dump_take_stack(self->builder, EMBER_ROOT, self->frames);
  if (self->thread != EMBER_NONE) {
    add_sample(self, loose.stack, self->thread);
    self->has_threads = TRUE;
  } else if (ember_profile_builder_charge(self->builder, sizeof loose)) {
    g_array_append_val(self->loose, loose);
  }
  self->thread = EMBER_NONE;
}

static void
read_frame(Reader *self, gint64 number, EmberText text, gsize margin)
{
  guint64 line = ember_input_get_line_number(self->input);

  if (number == 0)
    end_backtrace(self);
  if (self->frames->len == 0) {
    self->first_line = line;
    self->next_number = 0;
  }
  /* The commands `frame` and `up` print one frame again. */
  if (number < self->next_number)
    return;
  if (number > self->next_number)
    ember_profile_builder_warn(self->builder, line, _("Frames are missing before this one."));
  self->next_number = number < G_MAXINT64 ? number + 1 : number;
  join_wrapped_lines(self, text, margin);
  add_frame(self);
}

static EmberThreadId
add_thread(EmberProfileBuilder *builder, EmberText heading)
{
  static const char *const id_keys[] = {"LWP ", "process ", "TID "};
  const char *quote = ember_text_find(heading, "\"");
  EmberText name = {0}, rest;
  gint64 tid = EMBER_UNKNOWN;

  if (quote) {
    ember_dump_split_last(ember_text_after(heading, quote + 1 - heading.data), "\"", &name, &rest);
    heading.length = quote - heading.data;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(id_keys) && tid == EMBER_UNKNOWN; i++)
    tid = ember_dump_number_after(heading, id_keys[i]);
  if (name.length == 0 && tid == EMBER_UNKNOWN)
    name = (EmberText){heading.data, heading.length - 1};
  return ember_profile_builder_thread(builder, name, EMBER_UNKNOWN, tid);
}

/* A report often has `bt` and then all threads, and opening a core prints its frame 0: the same
 * stack must not count twice. */
static void
add_loose_backtraces(Reader *self)
{
  const EmberFrame *frames = ember_profile_builder_peek(self->builder)->frames;

  for (guint i = 0; i < self->loose->len; i++) {
    const Loose *loose = &g_array_index(self->loose, Loose, i);
    gboolean is_echo = loose->is_one_frame && i + 1 < self->loose->len && !loose[1].is_one_frame &&
                       frames[loose->leaf].function == frames[loose[1].leaf].function;

    if (!self->has_threads && !is_echo)
      add_sample(self, loose->stack, EMBER_NONE);
    else if (!loose->is_one_frame)
      ember_profile_builder_warn(
          self->builder, loose->line,
          _("Skipped a backtrace that names no thread, as it may repeat one of those that do."));
  }
}

static EmberConfidence
sniff(EmberText head)
{
  EmberText line;
  gboolean follows_heading = FALSE, has_first = FALSE;
  gint64 number;

  while (ember_text_next_line(&head, &line)) {
    if (take_frame_number(&line, &number)) {
      gboolean has_shape = ember_text_has_prefix(line, "0x") || ember_text_find(line, " (");
      if (number == 0 && follows_heading)
        return EMBER_CONFIDENCE_CERTAIN;
      if (number == 1 && has_first && has_shape)
        return EMBER_CONFIDENCE_LIKELY;
      has_first = number == 0 && has_shape;
    }
    if (line.length)
      follows_heading = is_heading(ember_text_trim(line));
  }
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) loose = g_array_new(FALSE, FALSE, sizeof(Loose));
  Reader reader = {input,         builder, .text = text, .frames = frames, .thread = EMBER_NONE,
                   .loose = loose};
  EmberText line;
  gint64 number;

  reader.metric = ember_add_metric(builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_WALL);
  ember_profile_builder_set_ordered(builder);
  while (ember_input_next_line(input, &line)) {
    gsize margin = ember_dump_indent(line);

    line = ember_text_trim(line);
    if (take_frame_number(&line, &number)) {
      read_frame(&reader, number, line, margin);
    } else if (is_heading(line)) {
      end_backtrace(&reader);
      reader.thread = add_thread(builder, line);
    } else if (ember_text_has_prefix(line, "(More stack frames follow")) {
      ember_profile_builder_warn(builder, ember_input_get_line_number(input),
                                 _("This backtrace lacks its outer frames."));
    }
  }
  end_backtrace(&reader);
  add_loose_backtraces(&reader);
  return TRUE;
}

const EmberFormat ember_format_gdb = {
    .id = "gdb",
    .name = N_("GDB backtraces"),
    .sniff = sniff,
    .parse = parse,
};
