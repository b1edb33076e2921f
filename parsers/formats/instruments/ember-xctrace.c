/* The XML that `xctrace export` writes: a `<row>` per sample. Any element may have an `id`, and a
 * later one with that `ref` stands for it. So each element is reduced to a value when it closes,
 * which is kept under its id and handed to its parent. */
#include "parsers/formats/instruments/ember-xctrace.h"

#include "parsers/adapters/ember-source-frames.h"
#include "parsers/adapters/ember-tree-rows.h"
#include "parsers/syntax/ember-markup.h"

#include <glib/gi18n.h>

typedef enum {
  ELEMENT_ROW,
  ELEMENT_TIME,
  ELEMENT_WEIGHT,
  ELEMENT_CYCLES,
  ELEMENT_THREAD,
  ELEMENT_TID,
  ELEMENT_PROCESS,
  ELEMENT_PID,
  ELEMENT_BACKTRACE,
  ELEMENT_TAGGED_BACKTRACE,
  ELEMENT_FRAME,
  ELEMENT_BINARY,
  ELEMENT_SOURCE,
  ELEMENT_PATH,
  N_ELEMENTS,
} Element;

static const char *const ELEMENT_NAMES[N_ELEMENTS] = {
    "row", "sample-time", "weight",           "cycle-weight", "thread", "tid",    "process",
    "pid", "backtrace",   "tagged-backtrace", "frame",        "binary", "source", "path",
};

typedef struct {
  Element element;
  gint64 number; /* a figure, a line, or the id of a thread, stack or frame; or EMBER_UNKNOWN */
  EmberText text;
} Value;

typedef struct {
  Value value;
  gint64 id;
  gboolean is_reference;
  guint first_part; /* where its children's values start */
} Open;

typedef struct {
  EmberProfileBuilder *builder;
  EmberMarkup *markup;
  EmberSourceFrames *frames;
  GStringChunk *strings;
  GHashTable *values; /* from an id to a Value */
  GArray *open;       /* of Open */
  GArray *parts;      /* of Value */
  gboolean has_frames;
} Reader;

gboolean
ember_xctrace_split_thread(EmberText text, EmberText *name, gint64 *tid)
{
  const char *plain = ember_text_find(text, " 0x");
  const char *start = plain ? plain : ember_text_find(text, " (0x");
  if (!start)
    return FALSE;

  EmberText digits = ember_text_after(text, start - text.data + strlen(plain ? " 0x" : " (0x"));
  guint64 number;
  if (!ember_text_take_digits(&digits, 16, &number) || number > G_MAXINT64)
    return FALSE;
  *name = ember_text_trim(ember_text_between(text.data, start));
  *tid = (gint64)number;
  return TRUE;
}

gboolean
ember_xctrace_split_process(EmberText text, EmberText *name, gint64 *pid)
{
  const char *open = ember_text_has_suffix(text, ")") ? memrchr(text.data, '(', text.length) : NULL;
  gint64 number;
  if (!open || open == text.data || open[-1] != ' ' ||
      !ember_text_to_int64(ember_text_between(open + 1, text.data + text.length - 1), &number))
    return FALSE;
  *name = ember_text_trim(ember_text_between(text.data, open));
  *pid = number;
  return TRUE;
}

/* Values */

/* The value of the closing element's first such child; unknown and empty if it has none. */
static Value
find_part(const Reader *reader, const Open *open, Element element)
{
  for (guint i = open->first_part; i < reader->parts->len; i++) {
    if (g_array_index(reader->parts, Value, i).element == element)
      return g_array_index(reader->parts, Value, i);
  }
  return (Value){element, EMBER_UNKNOWN};
}

static gint64
make_thread(const Reader *reader, const Open *open)
{
  Value process = find_part(reader, open, ELEMENT_PROCESS);
  EmberText name = open->value.text;
  gint64 tid = find_part(reader, open, ELEMENT_TID).number;
  ember_xctrace_split_thread(open->value.text, &name, &tid);
  ember_xctrace_split_process(process.text, &process.text, &process.number);

  ember_profile_builder_charge(reader->builder, process.text.length);
  EmberThreadId thread = ember_profile_builder_thread(reader->builder, name, process.number, tid);
  if (process.text.length > 0)
    ember_profile_builder_name_process(reader->builder, thread, process.text);
  return thread;
}

static gint64
make_frame(Reader *reader, const Open *open)
{
  Value source = find_part(reader, open, ELEMENT_SOURCE);
  EmberFunctionInfo info = {open->value.text, find_part(reader, open, ELEMENT_BINARY).text,
                            source.text};
  /* References let a small file name a long path any number of times. */
  ember_profile_builder_charge(reader->builder, info.module.length + info.file.length);
  reader->has_frames = TRUE;
  return ember_source_frames_add(reader->frames, &info, source.number);
}

/* Frames come leaf first. A tagged backtrace holds either frames or a plain backtrace. */
static gint64
make_stack(const Reader *reader, const Open *open)
{
  gint64 inner = find_part(reader, open, ELEMENT_BACKTRACE).number;
  EmberStackId stack = inner == EMBER_UNKNOWN ? EMBER_ROOT : inner;
  for (guint i = reader->parts->len; i-- > open->first_part;) {
    const Value *part = &g_array_index(reader->parts, Value, i);
    if (part->element == ELEMENT_FRAME && part->number != EMBER_UNKNOWN)
      stack = ember_profile_builder_stack(reader->builder, stack, part->number);
  }
  return stack;
}

static void
add_weight(const Reader *reader, EmberSampleId sample, const char *name, EmberUnit unit,
           gint64 weight)
{
  if (weight == EMBER_UNKNOWN)
    return;
  guint metric = ember_profile_builder_metric(reader->builder, name, unit,
                                              unit == EMBER_UNIT_COUNT ? name : NULL);
  ember_profile_builder_set_measure(reader->builder, metric, EMBER_MEASURE_CPU);
  ember_profile_builder_add_value(reader->builder, sample, metric, weight);
  if (unit != EMBER_UNIT_SAMPLES)
    ember_profile_builder_set_default_metric(reader->builder, metric);
}

static void
add_sample(const Reader *reader, const Open *row)
{
  gint64 stack = MAX(find_part(reader, row, ELEMENT_BACKTRACE).number,
                     find_part(reader, row, ELEMENT_TAGGED_BACKTRACE).number);
  gint64 thread = find_part(reader, row, ELEMENT_THREAD).number;
  gint64 time = find_part(reader, row, ELEMENT_TIME).number;
  gint64 weight = find_part(reader, row, ELEMENT_WEIGHT).number;
  gint64 cycles = find_part(reader, row, ELEMENT_CYCLES).number;
  if (stack == EMBER_UNKNOWN && weight == EMBER_UNKNOWN && cycles == EMBER_UNKNOWN)
    return;

  EmberSampleId sample = ember_profile_builder_sample(reader->builder, MAX(stack, EMBER_ROOT),
                                                      thread < 0 ? EMBER_NONE : thread);
  add_weight(reader, sample, "cycles", EMBER_UNIT_COUNT, cycles);
  add_weight(reader, sample, "time", EMBER_UNIT_NANOSECONDS, weight);
  add_weight(reader, sample, "samples", EMBER_UNIT_SAMPLES, 1);
  if (time != EMBER_UNKNOWN)
    ember_profile_builder_set_time(reader->builder, sample, time, 0);
}

static void
reduce(Reader *reader, Open *open)
{
  Value *value = &open->value;
  switch (value->element) {
  case ELEMENT_ROW:
    add_sample(reader, open);
    break;
  case ELEMENT_THREAD:
    value->number = make_thread(reader, open);
    break;
  case ELEMENT_PROCESS:
    value->number = find_part(reader, open, ELEMENT_PID).number;
    break;
  case ELEMENT_BACKTRACE:
  case ELEMENT_TAGGED_BACKTRACE:
    value->number = make_stack(reader, open);
    break;
  case ELEMENT_FRAME:
    value->number = make_frame(reader, open);
    break;
  case ELEMENT_SOURCE:
    value->text = find_part(reader, open, ELEMENT_PATH).text;
    break;
  default:
    break;
  }
}

/* Elements */

static EmberText
keep(const Reader *reader, EmberText text)
{
  if (text.length == 0)
    return ember_text("");
  ember_profile_builder_charge(reader->builder, text.length);
  return (EmberText){g_string_chunk_insert_len(reader->strings, text.data, text.length),
                     text.length};
}

static gint64
to_number(EmberText text)
{
  gint64 number;
  return ember_text_to_int64(ember_text_trim(text), &number) ? number : EMBER_UNKNOWN;
}

static void
read_value(const Reader *reader, Value *value)
{
  EmberMarkup *markup = reader->markup;
  switch (value->element) {
  case ELEMENT_TIME:
  case ELEMENT_WEIGHT:
  case ELEMENT_CYCLES:
  case ELEMENT_TID:
  case ELEMENT_PID:
    value->number = to_number(ember_markup_read_content(markup));
    if (value->number == EMBER_UNKNOWN)
      ember_profile_builder_warn(reader->builder, ember_markup_get_line(markup),
                                 _("Ignored a “%s” that is not a number that can be counted."),
                                 ELEMENT_NAMES[value->element]);
    break;
  case ELEMENT_THREAD:
  case ELEMENT_PROCESS:
    value->text = keep(reader, ember_markup_get_attribute(markup, "fmt"));
    break;
  case ELEMENT_FRAME:
  case ELEMENT_BINARY: {
    EmberText name = ember_markup_get_attribute(markup, "name");
    value->text = keep(reader, name.length ? name : ember_markup_get_attribute(markup, "addr"));
    break;
  }
  case ELEMENT_SOURCE:
    value->number = to_number(ember_markup_get_attribute(markup, "line"));
    break;
  case ELEMENT_PATH:
    value->text = keep(reader, ember_text_trim(ember_markup_read_content(markup)));
    break;
  default:
    break;
  }
}

static void
open_element(Reader *reader, Element element)
{
  EmberText reference = ember_markup_get_attribute(reader->markup, "ref");
  Open open = {
      {element, EMBER_UNKNOWN},
      to_number(ember_markup_get_attribute(reader->markup, "id")),
      reference.data != NULL,
      reader->parts->len,
  };

  if (open.is_reference) {
    const Value *known =
        g_hash_table_lookup(reader->values, GSIZE_TO_POINTER(to_number(reference)));
    if (known && known->element == element)
      open.value = *known;
    else
      ember_profile_builder_warn(reader->builder, ember_markup_get_line(reader->markup),
                                 _("Ignored a reference to a “%s” that the file does not define."),
                                 ELEMENT_NAMES[element]);
  } else {
    read_value(reader, &open.value);
  }
  g_array_append_val(reader->open, open);
}

static void
close_element(Reader *reader, Element element)
{
  if (reader->open->len == 0)
    return;
  Open open = g_array_index(reader->open, Open, reader->open->len - 1);
  if (open.value.element != element) {
    ember_profile_builder_fail(
        reader->builder, g_error_new(EMBER_ERROR, EMBER_ERROR_MALFORMED,
                                     _("The “%s” that is open at line %llu is never closed."),
                                     ELEMENT_NAMES[open.value.element],
                                     (unsigned long long)ember_markup_get_line(reader->markup)));
    return;
  }

  if (!open.is_reference)
    reduce(reader, &open);
  if (open.id != EMBER_UNKNOWN && ember_profile_builder_charge(reader->builder, 2 * sizeof(Value)))
    g_hash_table_insert(reader->values, GSIZE_TO_POINTER(open.id),
                        g_memdup2(&open.value, sizeof open.value));

  g_array_set_size(reader->open, reader->open->len - 1);
  g_array_set_size(reader->parts, open.first_part);
  if (reader->open->len > 0)
    g_array_append_val(reader->parts, open.value);
}

static void
read_tag(Reader *reader)
{
  for (Element element = 0; element < N_ELEMENTS; element++) {
    if (ember_markup_opens(reader->markup, ELEMENT_NAMES[element])) {
      open_element(reader, element);
      return;
    }
    if (ember_markup_closes(reader->markup, ELEMENT_NAMES[element])) {
      close_element(reader, element);
      return;
    }
  }
}

gboolean
ember_xctrace_parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberMarkup) markup = ember_markup_new(input, NULL);
  g_autoptr(EmberSourceFrames) frames = ember_source_frames_new(builder);
  g_autoptr(GStringChunk) strings = g_string_chunk_new(64 * 1024);
  g_autoptr(GHashTable) values = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Open));
  g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Value));
  Reader reader = {builder, markup, frames, strings, values, open, parts};

  while (ember_markup_next(markup))
    read_tag(&reader);
  ember_markup_warn_if_cut(markup, builder);

  if (!reader.has_frames) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("The export has no backtraces with names. Export the “time-profile” or "
                          "“cpu-profile” table, with Xcode 14.3 or later."));
    return FALSE;
  }
  return TRUE;
}
