/* The report of macOS's `sample`, which Activity Monitor's "Sample Process" also writes. Its call
 * graph has a row per thread, and below it rows of
 *
 *     + ! 12 name  (in module) + offset  [address]  file:line
 */
#include "parsers/adapters/ember-source-frames.h"
#include "parsers/adapters/ember-tree-rows.h"
#include "parsers/ember-format.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

#define TITLE "Analysis of sampling "
#define GRAPH_HEADING "Call graph:"
#define MAIN_QUEUE "com.apple.main-thread"
#define THREAD_PREFIX "Thread_"

typedef struct {
  EmberProfileBuilder *builder;
  EmberTreeRows *tree;
  EmberSourceFrames *frames;
  GString *process;
  gint64 pid;
  gint64 interval; /* in milliseconds */
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  if (ember_text_has_prefix(head, TITLE) || ember_text_find(head, "\n" TITLE))
    return EMBER_CONFIDENCE_CERTAIN;
  return ember_text_find(head, GRAPH_HEADING) && ember_text_find(head, " " THREAD_PREFIX)
             ? EMBER_CONFIDENCE_LIKELY
             : EMBER_CONFIDENCE_NONE;
}

/* Takes leading digits off `text`; EMBER_UNKNOWN if there are none or too many. */
static gint64
take_number(EmberText *text)
{
  guint64 number;
  return ember_text_take_digits(text, 10, &number) && number <= G_MAXINT64 ? (gint64)number
                                                                           : EMBER_UNKNOWN;
}

/* Splits `text` at the first `mark`, leaving what follows it. FALSE if there is none. */
static gboolean
take_until(EmberText *text, const char *mark, EmberText *before)
{
  const char *found = ember_text_find(*text, mark);
  if (!found)
    return FALSE;
  *before = ember_text_trim(ember_text_between(text->data, found));
  *text = ember_text_after(*text, found - text->data + strlen(mark));
  return TRUE;
}

/* What follows TITLE: "name (pid 7) every 1 millisecond". */
static void
read_title(Reader *reader, EmberText text, guint64 line)
{
  EmberText before;
  if (take_until(&text, " (pid ", &before)) {
    g_string_append_len(g_string_truncate(reader->process, 0), before.data, before.length);
    reader->pid = take_number(&text);
  }

  gint64 interval = take_until(&text, " every ", &before) ? take_number(&text) : EMBER_UNKNOWN;
  if (reader->interval != EMBER_UNKNOWN && interval != EMBER_UNKNOWN &&
      interval != reader->interval)
    ember_profile_builder_fail(
        reader->builder,
        g_error_new(
            EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
            _("The report at line %lld was sampled at another interval than the one before, "
              "so their samples cannot be added. Save each in a file of its own."),
            (long long)line));
  reader->interval = interval;
}

static gboolean
find_graph(Reader *reader, EmberInput *input)
{
  for (EmberText line; ember_input_next_line(input, &line);) {
    line = ember_text_trim(line);
    if (ember_text_is(line, GRAPH_HEADING))
      return TRUE;
    if (!ember_text_has_prefix(line, TITLE))
      continue;
    if (reader->process->len == 0)
      ember_profile_builder_set_title(reader->builder, line);
    read_title(reader, ember_text_after(line, strlen(TITLE)), ember_input_get_line_number(input));
  }
  return FALSE;
}

/* "Thread_7", "Thread_7: name" or "Thread_7   DispatchQueue_1: name  (serial)". A thread has a row
 * for each queue that it served. Those stay apart, each named after both. */
static EmberThreadId
read_thread(const Reader *reader, EmberText text)
{
  EmberText rest = ember_text_after(text, strlen(THREAD_PREFIX));
  EmberText name = text;
  EmberText queue = {0};
  gint64 tid = take_number(&rest);
  if (take_until(&rest, ": ", &queue) && !take_until(&rest, "  ", &name))
    name = ember_text_trim(rest);

  g_autoptr(GString) both = g_string_new(NULL);
  if (queue.length > 0 && tid != EMBER_UNKNOWN && !ember_text_is(name, MAIN_QUEUE)) {
    g_string_printf(both, THREAD_PREFIX "%" G_GINT64_FORMAT ": ", tid);
    g_string_append_len(both, name.data, name.length);
    name = (EmberText){both->str, both->len};
    tid = EMBER_UNKNOWN;
  }

  EmberThreadId thread = ember_profile_builder_thread(reader->builder, name, reader->pid, tid);
  if (reader->process->len > 0)
    ember_profile_builder_name_process(reader->builder, thread, ember_text(reader->process->str));
  return thread;
}

static EmberFrameId
read_frame(const Reader *reader, EmberText text)
{
  EmberFunctionInfo info = {text};
  EmberText address;
  gint64 line = 0;

  if (take_until(&text, " (in ", &info.symbol)) {
    /* A module's name may hold parentheses too. */
    if (!take_until(&text, ") + ", &info.module) && !take_until(&text, ")  ", &info.module))
      info.module = (EmberText){text.data, text.length - ember_text_has_suffix(text, ")")};
    const char *load_address = ember_text_find(info.module, ")  load address");
    if (load_address)
      info.module = ember_text_between(info.module.data, load_address);
    if (take_until(&text, "]", &address) && take_until(&text, ":", &info.file))
      line = take_number(&text);
  } else {
    take_until(&text, "  [0x", &info.symbol);
  }
  return ember_source_frames_add(reader->frames, &info, line);
}

static gboolean
read_row(const Reader *reader, EmberText text, guint64 line)
{
  gsize depth = 0;
  while (depth < text.length && strchr(" \t+!:|", text.data[depth]))
    depth++;
  text = ember_text_after(text, depth);
  gint64 count = take_number(&text);
  if (count == EMBER_UNKNOWN || text.length == 0 || !g_ascii_isspace(text.data[0]))
    return FALSE;

  EmberTreeRow row = {.line = line};
  text = ember_text_trim(text);
  if (ember_tree_rows_find_parent(reader->tree, depth) == EMBER_NONE &&
      ember_text_has_prefix(text, THREAD_PREFIX)) {
    row.role = EMBER_ROW_THREAD;
    row.thread = read_thread(reader, text);
  } else {
    row.frame = read_frame(reader, text);
  }
  guint added = ember_tree_rows_add_at_indent(reader->tree, depth, &row);
  ember_tree_rows_get_weight(reader->tree, added, 0)->total = count;
  return TRUE;
}

/* The summaries count the same samples again. */
static gboolean
starts_summary(EmberText line)
{
  line = ember_text_trim(line);
  return ember_text_has_prefix(line, "Total number in stack") ||
         ember_text_has_prefix(line, "Sort by top of stack") ||
         ember_text_has_prefix(line, "Binary Images");
}

static void
read_graph(const Reader *reader, EmberInput *input)
{
  EmberText line = {0};
  gboolean follows_blank = FALSE;
  while (ember_input_next_line(input, &line)) {
    guint64 number = ember_input_get_line_number(input);
    if (starts_summary(line))
      return;
    if (ember_text_has_prefix(ember_text_trim(line), TITLE) ||
        ember_text_is(ember_text_trim(line), GRAPH_HEADING)) {
      ember_input_unread_line(input);
      return;
    }
    if (line.length > 0 && !read_row(reader, line, number)) {
      if (follows_blank && g_ascii_isalpha(line.data[0]))
        return;
      ember_profile_builder_warn(reader->builder, number,
                                 _("Skipped a line that is no part of the tree."));
    }
    follows_blank = line.length == 0;
  }
  if (!follows_blank)
    ember_warn_cut_short(reader->builder, ember_input_get_line_number(input));
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberTreeRows) tree = ember_tree_rows_new(builder);
  g_autoptr(EmberSourceFrames) frames = ember_source_frames_new(builder);
  g_autoptr(GString) process = g_string_new(NULL);
  Reader reader = {builder, tree, frames, process, EMBER_UNKNOWN, EMBER_UNKNOWN};

  if (!find_graph(&reader, input)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The report ends before its call graph."));
    return FALSE;
  }
  guint metric = ember_add_metric(builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_WALL);
  ember_tree_rows_add_metric(tree, metric, 0);
  /* Reports that were joined add up. */
  do {
    ember_tree_rows_find_parent(tree, 0);
    read_graph(&reader, input);
  } while (find_graph(&reader, input));
  return ember_tree_rows_finish(tree, error);
}

const EmberFormat ember_format_macos_sample = {
    .id = "macos-sample",
    .name = N_("macOS sample report"),
    .sniff = sniff,
    .parse = parse,
};
