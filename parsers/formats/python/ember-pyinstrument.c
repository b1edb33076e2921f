/* pyinstrument's saved session, which lists its samples, and its JSON report and web page, which
 * hold a tree of times. */
#include "model/base/ember-intern.h"
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-json-frames.h"
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/ember-format.h"
#include "parsers/formats/python/ember-page-data.h"
#include "parsers/syntax/ember-json-sniff.h"
#include "parsers/syntax/ember-json.h"

#include <glib/gi18n.h>

#define PAGE_MARK "const sessionData = "
#define SECONDS 9
/* A tree's times are rounded to microseconds. */
#define MOST_ROUNDING 500
/* In the table of known frames, marks a thread's id. */
#define IS_THREAD 0x80000000u

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberJson *json;
  guint metric;
  EmberIntern known; /* from a frame as the file spells it */
  gboolean has_data;
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  static const char *const marks[] = {"frame_records", "root_frame", "start_call_stack",
                                      "frame_tree", NULL};

  return ember_json_sniff_any(head, marks) ||
                 ember_page_data_sniff(head, "pyinstrumentHTMLRenderer")
             ? EMBER_CONFIDENCE_CERTAIN
             : EMBER_CONFIDENCE_NONE;
}

/* Frames */

static EmberText
take_field(EmberText *text, char separator)
{
  const char *end = text->length ? memchr(text->data, separator, text->length) : NULL;
  EmberText field = end ? ember_text_between(text->data, end) : *text;

  *text = ember_text_after(*text, field.length + 1);
  return field;
}

static guint32
to_line(EmberText text)
{
  gint64 line = 0;

  return ember_text_to_int64(text, &line) ? ember_line_from(line) : 0;
}

/* From "name\0file\0line". */
static EmberFunctionInfo
split_identifier(EmberText identifier)
{
  EmberFunctionInfo info = {.symbol = take_field(&identifier, '\0')};

  info.file = take_field(&identifier, '\0');
  info.line = to_line(identifier);
  return info;
}

/* EMBER_ROOT for what is no function. */
static EmberFunctionId
add_function(Reader *self, EmberFunctionInfo info)
{
  if (ember_text_is(info.symbol, "[self]") || ember_text_is(info.symbol, "[root]") ||
      ember_text_is(info.file, "<thread>"))
    return EMBER_ROOT;
  if (info.symbol.length == 0)
    info.symbol = ember_text("[unknown]");
  if (ember_text_is(info.file, "<built-in>"))
    info.file.length = 0;
  else if (info.file.length > 0) /* which may be "<string>", or a script with no ending */
    info.kind = EMBER_KIND_SCRIPT;
  return ember_profile_builder_function(self->builder, &info);
}

static EmberStackId
extend(Reader *self, EmberStackId stack, EmberFrameId frame)
{
  return frame == EMBER_ROOT ? stack : ember_profile_builder_stack(self->builder, stack, frame);
}

static EmberFrameId
add_frame(Reader *self, EmberFunctionId function, guint32 line)
{
  return function == EMBER_ROOT
             ? EMBER_ROOT
             : ember_profile_builder_frame(self->builder, function, line, EMBER_KIND_UNKNOWN);
}

/* An identifier, then attributes that each follow a "\1". */
static guint32
look_up(Reader *self, EmberText text)
{
  const EmberInternEntry *known = ember_intern_find(&self->known, text);
  if (known)
    return known->value;

  EmberText attributes = text;
  EmberFunctionInfo info = split_identifier(take_field(&attributes, '\1'));
  guint32 line = 0;
  while (attributes.length > 0) {
    EmberText attribute = take_field(&attributes, '\1');
    if (ember_dump_skip(&attribute, "l"))
      line = to_line(attribute);
  }

  guint32 value = ember_text_is(info.file, "<thread>")
                      ? IS_THREAD | ember_profile_builder_thread(self->builder, info.symbol,
                                                                 EMBER_UNKNOWN, EMBER_UNKNOWN)
                      : add_frame(self, add_function(self, info), line);
  if (ember_profile_builder_charge(self->builder, text.length + 2 * sizeof *known))
    ember_intern_add(&self->known, text, value);
  return value;
}

/* Sessions */

/* A pair of a stack and the seconds since the record before. FALSE if it is not that. */
static gboolean
read_record(Reader *self, gint64 *now)
{
  EmberJson *json = self->json;
  EmberStackId stack = EMBER_ROOT;
  EmberThreadId thread = EMBER_NONE;
  gint64 time = -1;
  gboolean has_stack = FALSE;
  EmberText text;

  if (!ember_json_enter_array(json))
    return FALSE;
  for (guint i = 0; ember_json_next_element(json); i++) {
    if (i > 0) {
      ember_json_read_scaled(json, SECONDS, &time);
      continue;
    }
    has_stack = ember_json_enter_array(json);
    while (has_stack && ember_json_next_element(json)) {
      guint32 frame = ember_json_read_string(json, &text) ? look_up(self, text) : EMBER_ROOT;

      if (frame & IS_THREAD)
        thread = frame & ~IS_THREAD;
      else
        stack = extend(self, stack, frame);
    }
  }
  if (!has_stack || time < 0 || time > EMBER_MAX_TIME - *now || ember_json_has_stopped(json))
    return FALSE;

  EmberSampleId sample = ember_profile_builder_sample(self->builder, stack, thread);
  ember_profile_builder_add_value(self->builder, sample, self->metric, time);
  ember_profile_builder_set_time(self->builder, sample, *now, time);
  *now += time;
  return TRUE;
}

static void
read_records(Reader *self)
{
  gint64 now = 0;

  if (!ember_json_enter_array(self->json))
    return;
  self->has_data = TRUE;
  ember_profile_builder_set_spread(self->builder, self->metric);
  while (ember_json_next_element(self->json))
    if (!read_record(self, &now) && !ember_json_has_stopped(self->json))
      ember_profile_builder_warn(self->builder, ember_json_get_line(self->json),
                                 _("Skipped a record that is not a stack and its time."));
}

/* Trees */

typedef struct {
  guint32 parent;
  gboolean is_whole;
  gboolean is_in_children;
  char *name; /* these two until its function is made */
  char *file;
  guint32 first_line;
  guint32 line;
  EmberFunctionId function; /* EMBER_NONE until then */
  EmberStackId stack;
  gint64 time;
  gint64 n_children;
  double of_children;
} Node;

/* The attributes say how long each line ran, but not what each called. So a frame has a line only
 * if there is just one. */
static guint32
read_only_line(EmberJson *json)
{
  guint32 line = 0;
  guint n_lines = 0;
  EmberText key;

  if (!ember_json_enter_object(json))
    return 0;
  for (; ember_json_next_key(json, &key); ember_json_skip(json)) {
    if (ember_dump_skip(&key, "l")) {
      line = to_line(key);
      n_lines++;
    }
  }
  return n_lines == 1 ? line : 0;
}

static void
read_member(Reader *self, Node *node, EmberText key)
{
  EmberJson *json = self->json;
  EmberText text;
  gint64 line = 0;

  if (ember_text_is(key, "children")) {
    node->is_in_children = ember_json_enter_array(json);
  } else if (ember_text_is(key, "time")) {
    ember_json_read_scaled(json, SECONDS, &node->time);
  } else if (ember_text_is(key, "identifier")) {
    if (ember_json_read_string(json, &text))
      node->function = add_function(self, split_identifier(text));
  } else if (ember_text_is(key, "attributes")) {
    node->line = read_only_line(json);
  } else if (ember_text_is(key, "function")) {
    ember_json_read_dup(json, &node->name, self->builder);
  } else if (ember_text_is(key, "file_path")) {
    ember_json_read_dup(json, &node->file, self->builder);
  } else if (ember_text_is(key, "line_no")) {
    ember_json_read_int(json, &line);
    node->first_line = ember_line_from(line);
  } else {
    ember_json_skip(json);
  }
}

static void
add_node(Reader *self, GArray *nodes, Node *node)
{
  g_autofree char *name = node->name, *file = node->file;
  const gboolean is_root = node->parent == EMBER_NONE;
  double own = (double)node->time - node->of_children;
  double rounding = node->n_children ? (double)(node->n_children + 1) * MOST_ROUNDING : 0;

  if (name || node->function == EMBER_NONE)
    node->function = add_function(self, (EmberFunctionInfo){.symbol = ember_text(name),
                                                            .file = ember_text(file),
                                                            .line = node->first_line});
  node->stack = extend(self, is_root ? EMBER_ROOT : g_array_index(nodes, Node, node->parent).stack,
                       add_frame(self, node->function, node->line));
  /* Where the file stops within a node, the rest of its time may be that of unread children. */
  if (!node->is_whole)
    return;
  if (own > rounding)
    ember_profile_builder_add_value(
        self->builder, ember_profile_builder_sample(self->builder, node->stack, EMBER_NONE),
        self->metric, (gint64)MIN(own, (double)G_MAXINT64 / 2));
  else if (own < -rounding)
    ember_profile_builder_warn(self->builder, 0,
                               _("A frame weighs less than the frames that it calls, by more than "
                                 "rounding explains. It was given their weight."));
}

static guint32
enter_node(Reader *self, GArray *nodes, guint32 parent)
{
  Node node = {parent, .function = EMBER_NONE};

  if (!ember_json_enter_object(self->json))
    return parent;
  ember_profile_builder_charge(self->builder, 2 * sizeof node);
  g_array_append_val(nodes, node);
  return nodes->len - 1;
}

static void
read_tree(Reader *self)
{
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(Node));
  EmberText key;

  self->has_data = TRUE;
  for (guint32 at = enter_node(self, nodes, EMBER_NONE); at != EMBER_NONE;) {
    Node *node = &g_array_index(nodes, Node, at);

    if (node->is_in_children) {
      node->is_in_children = ember_json_next_element(self->json);
      at = node->is_in_children ? enter_node(self, nodes, at) : at;
    } else if (ember_json_next_key(self->json, &key)) {
      read_member(self, node, key);
    } else {
      node->is_whole = !ember_json_has_stopped(self->json);
      at = node->parent;
      if (at != EMBER_NONE) {
        g_array_index(nodes, Node, at).of_children += (double)node->time;
        g_array_index(nodes, Node, at).n_children++;
      }
    }
  }
  for (guint i = 0; i < nodes->len; i++)
    add_node(self, nodes, &g_array_index(nodes, Node, i));
}

/* Documents */

static void
read_title(Reader *self)
{
  EmberText text;

  if (!ember_json_read_string(self->json, &text))
    return;
  /* Other descriptions say where in a program the profiler was started. */
  if (ember_dump_skip(&text, "Program: ")) {
    g_autofree char *program = ember_redact_command(text);
    ember_profile_builder_set_title(self->builder, ember_text(program));
  }
}

static void
read_document(Reader *self)
{
  EmberText key;

  /* A page has the session's facts one level down. */
  for (guint depth = ember_json_enter_object(self->json); depth > 0;) {
    if (!ember_json_next_key(self->json, &key))
      depth--;
    else if (ember_text_is(key, "session"))
      depth += ember_json_enter_object(self->json);
    else if (ember_text_is(key, "target_description"))
      read_title(self);
    else if (!self->has_data && ember_text_is(key, "frame_records"))
      read_records(self);
    else if (!self->has_data &&
             (ember_text_is(key, "root_frame") || ember_text_is(key, "frame_tree")))
      read_tree(self);
    else
      ember_json_skip(self->json);
  }
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  const gboolean is_page = ember_page_data_sniff(ember_input_peek(input, 4096), "<");

  if (is_page && !ember_page_data_seek(input, PAGE_MARK)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("The page is cut short, or from a version of pyinstrument that is not "
                          "read. Save the profile with “pyinstrument -r json”."));
    return FALSE;
  }

  g_autoptr(EmberJson) json = ember_json_new(input);
  g_autoptr(GStringChunk) keys = g_string_chunk_new(4096);
  Reader reader = {input, builder, json,
                   ember_add_metric(builder, "time", EMBER_UNIT_NANOSECONDS, EMBER_MEASURE_WALL)};

  ember_intern_init(&reader.known, keys);
  read_document(&reader);
  ember_intern_clear(&reader.known);
  if (is_page && !ember_json_has_stopped(json))
    ember_json_warn_of_numbers(json, builder);
  else if (!ember_json_finish(json, builder, error))
    return FALSE;
  if (!reader.has_data)
    return ember_json_lacks(json, "frame_records", error);
  return ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_pyinstrument = {"pyinstrument", N_("pyinstrument profile"), sniff,
                                               parse};
