/* The Callgrind format, which Cachegrind, Xdebug and many converters write as well. */
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-call-graph.h"
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/formats/callgrind/ember-callgrind-events.h"

#include <glib/gi18n.h>

/* How many nodes the tree may have beyond one for each call in the graph. */
#define SPARE_NODES 200000

/* Each has its own numbers for compressed names. */
typedef enum {
  NAMES_OBJECT,
  NAMES_FILE,
  NAMES_FUNCTION,
  N_NAMES
} Names;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  GStringChunk *strings;
  GString *scratch;
  GHashTable *names[N_NAMES]; /* number → interned string */

  /* The header of the part being read. */
  char *event_names;
  GPtrArray *definitions;
  guint n_positions;
  guint line_position; /* which of them is the source line, or EMBER_NONE */
  gint64 pid;
  gint64 tid;
  gboolean has_creator; /* Cachegrind names none */
  gboolean is_callgrind;
  gboolean is_xdebug;

  /* Its body. The first two are NULL until it has a cost. */
  EmberCallgrindEvents *events;
  EmberCallGraph *graph;
  EmberCallKey place;     /* as "ob=" and "fl=" have it */
  const char *line_file;  /* as "fi=" and "fe=" change it */
  gint64 line;            /* of the last cost; 0 if unknown */
  EmberCallKey function;  /* as it was at "fn=" */
  guint32 node;           /* for `function`, or EMBER_NONE until it is needed */
  EmberCallKey callee;    /* NULL where it is the caller's */
  gint64 calls;           /* that the next cost line is for, or EMBER_UNKNOWN */
  gboolean awaits_totals; /* it has costs that no "totals:" has closed */

  guint n_parts;
  gboolean has_calls;
  gboolean has_levels; /* recursive activations have names of their own */
} Reader;

static void
warn(Reader *self, const char *message)
{
  ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input), "%s",
                             message);
}

static void
refuse(Reader *self, EmberError code, const char *message)
{
  ember_profile_builder_fail(
      self->builder,
      /* Translators: a line number, and what is wrong there. */
      g_error_new(EMBER_ERROR, code, _("Line %llu: %s"),
                  (unsigned long long)ember_input_get_line_number(self->input), message));
}

/* Parts */

static gboolean
begin_part(Reader *self)
{
  if (self->graph)
    return TRUE;
  if (self->event_names)
    self->events = ember_callgrind_events_new(self->builder, self->event_names, self->definitions,
                                              self->is_xdebug);
  if (!self->events) {
    refuse(self, EMBER_ERROR_MALFORMED, _("No usable “events:” line says what the costs are."));
    return FALSE;
  }
  self->graph = ember_call_graph_new(self->input, self->builder, self->events->metrics,
                                     self->events->n_events);
  self->node = EMBER_NONE;
  return TRUE;
}

static void
end_part(Reader *self)
{
  if (self->graph && ember_input_check(self->input, NULL)) {
    EmberThreadId thread =
        self->tid == EMBER_UNKNOWN
            ? EMBER_NONE
            : ember_profile_builder_thread(self->builder, ember_text(""), self->pid, self->tid);

    if (!self->has_creator && !self->has_calls)
      ember_call_graph_join_inlined_parts(self->graph);
    /* With its activations told apart, a function is never entered twice: totals are exact. */
    if (ember_call_graph_finish(self->graph) && !self->has_levels)
      ember_profile_builder_note(self->builder,
                                 _("Some functions call each other in a cycle. Their totals are "
                                   "upper bounds, at most the cost of the whole cycle."));
    ember_call_graph_unfold(self->graph, thread,
                            (gint64)self->graph->edges->len + SPARE_NODES / ++self->n_parts);
  }
  g_clear_pointer(&self->graph, ember_call_graph_free);
  g_clear_pointer(&self->events, ember_callgrind_events_free);
}

/* Names */

static const char *
intern(Reader *self, EmberText text)
{
  g_string_append_len(g_string_truncate(self->scratch, 0), text.data, text.length);
  if (!ember_profile_builder_charge(self->builder, text.length))
    g_string_truncate(self->scratch, 0);
  return g_string_chunk_insert_const(self->strings, self->scratch->str);
}

/* With --compress-mangled, "(4)'2'(7)" is function 4 at its second level, called from 7. */
static const char *
intern_context(Reader *self, EmberText text)
{
  g_autoptr(GString) name = g_string_new(NULL);

  for (EmberText rest = text; rest.length > 0;) {
    gint64 number;
    const char *part = ember_dump_skip(&rest, "(") && ember_dump_number(&rest, &number) &&
                               ember_dump_skip(&rest, ")")
                           ? g_hash_table_lookup(self->names[NAMES_FUNCTION], &number)
                           : NULL;

    if (!part || !ember_profile_builder_charge(self->builder, strlen(part)))
      return intern(self, text);
    EmberText joint = ember_dump_span(&rest, "'" EMBER_DIGITS);
    g_string_append_len(g_string_append(name, part), joint.data, (gssize)joint.length);
  }
  return intern(self, (EmberText){name->str, name->len});
}

/* "name", "(12) name", which also gives it a number, or "(12)". */
static const char *
read_name(Reader *self, Names names, EmberText text)
{
  EmberText rest = text;
  gint64 number;

  if (!ember_dump_skip(&rest, "(") || !ember_dump_number(&rest, &number) ||
      !ember_dump_skip(&rest, ")"))
    return intern(self, text);

  const char *name = g_hash_table_lookup(self->names[names], &number);
  if (rest.length == 0 && name)
    return name;
  if (rest.length == 0)
    warn(self, _("This number was never given a name."));
  text = rest.length ? ember_text_trim(rest) : text;
  name = names == NAMES_FUNCTION && ember_text_has_prefix(text, "(") ? intern_context(self, text)
                                                                     : intern(self, text);
  if (ember_profile_builder_charge(self->builder, 48))
    g_hash_table_insert(self->names[names], g_memdup2(&number, sizeof number), (gpointer)name);
  return name;
}

/* The body */

static void
drop_call(Reader *self)
{
  if (self->calls != EMBER_UNKNOWN)
    warn(self, _("Skipped a call that has no cost line."));
  self->calls = EMBER_UNKNOWN;
}

static gboolean
read_specification(Reader *self, EmberText key, EmberText value)
{
  drop_call(self);
  if (ember_text_is(key, "fn")) {
    self->place.name = read_name(self, NAMES_FUNCTION, value);
    self->function = self->place;
    self->has_levels |= ember_text_has_suffix(value, "'2") || ember_text_find(value, "'2'");
    self->line_file = self->place.file;
    self->node = EMBER_NONE;
  } else if (ember_text_is(key, "fl")) {
    self->line_file = self->place.file = read_name(self, NAMES_FILE, value);
  } else if (ember_text_is(key, "fi") || ember_text_is(key, "fe")) {
    self->line_file = read_name(self, NAMES_FILE, value);
  } else if (ember_text_is(key, "ob")) {
    self->place.module = read_name(self, NAMES_OBJECT, value);
  } else if (ember_text_is(key, "cfn")) {
    self->callee.name = read_name(self, NAMES_FUNCTION, value);
  } else if (ember_text_is(key, "cfi") || ember_text_is(key, "cfl")) {
    self->callee.file = read_name(self, NAMES_FILE, value);
  } else if (ember_text_is(key, "cob")) {
    self->callee.module = read_name(self, NAMES_OBJECT, value);
  } else if (ember_text_is(key, "calls")) {
    /* Even so, the next line is no cost of this function's own. */
    if (!ember_dump_number(&value, &self->calls)) {
      warn(self, _("The number of calls cannot be read."));
      self->calls = 0;
    }
  } else if (ember_text_is(key, "jfi") || ember_text_is(key, "jfn")) {
    /* Jumps do not matter, but may be the first to number a name. */
    read_name(self, ember_text_is(key, "jfi") ? NAMES_FILE : NAMES_FUNCTION, value);
  } else {
    return ember_text_is(key, "jump") || ember_text_is(key, "jcnd");
  }
  return TRUE;
}

static gboolean
add_call(Reader *self, gint64 calls)
{
  EmberCallKey key = {self->callee.name ? self->callee.name : intern(self, ember_text("???")),
                      self->callee.module ? self->callee.module : self->function.module,
                      self->callee.file ? self->callee.file : self->line_file};
  guint32 callee = ember_call_graph_node(self->graph, key);

  self->callee.module = self->callee.file = NULL;
  self->has_calls = TRUE;
  return callee != EMBER_NONE &&
         ember_call_graph_add_call(self->graph, self->node, callee, calls, self->events->costs);
}

/* "12", "+2", "-2", or "*" for the line before. */
static void
read_position(Reader *self, EmberText text)
{
  gint64 sign = ember_dump_skip(&text, "+") ? 1 : ember_dump_skip(&text, "-") ? -1 : 0;
  gint64 number;

  if (ember_text_is(text, "*"))
    return;
  if (ember_dump_number(&text, &number) && number <= G_MAXINT32)
    self->line = CLAMP(sign ? self->line + sign * number : number, 0, G_MAXINT32);
  else
    self->line = 0;
}

static void
read_cost_line(Reader *self, EmberText line)
{
  gint64 calls = self->calls;

  self->calls = EMBER_UNKNOWN;
  if (!begin_part(self))
    return;
  for (guint i = 0; i < self->n_positions; i++) {
    EmberText position = ember_dump_span(&line, EMBER_HEX_DIGITS "x+-*");

    if (i == self->line_position)
      read_position(self, position);
    ember_dump_span(&line, " \t");
  }
  if (!ember_callgrind_events_read(self->events, line)) {
    warn(self, _("Skipped a line whose costs are not numbers, too large or too many."));
    return;
  }

  /* Xdebug puts all of a function's own cost on its first line. */
  gboolean has_line = self->line_position < self->n_positions &&
                      !g_str_equal(self->line_file, "???") &&
                      !(self->is_xdebug && calls == EMBER_UNKNOWN);
  self->graph->line = (EmberCallLine){self->line_file, has_line ? self->line : 0};
  self->awaits_totals = TRUE;
  if (self->node == EMBER_NONE)
    self->node = ember_call_graph_node(self->graph, self->function);
  if (self->node == EMBER_NONE ||
      !(calls == EMBER_UNKNOWN
            ? ember_call_graph_add_self(self->graph, self->node, self->events->costs)
            : add_call(self, calls)))
    refuse(self, EMBER_ERROR_LIMIT, _("The costs are too large to count."));
}

/* The header */

static void
check_totals(Reader *self, EmberText value)
{
  self->awaits_totals = FALSE;
  if (!self->graph || !ember_callgrind_events_read(self->events, value))
    return;
  self->graph->is_complete = self->events->costs[0] == self->graph->totals[0];
  if (!self->graph->is_complete)
    warn(self, _("The costs do not add up to the totals that the file states."));
}

static guint
count_words(EmberText text)
{
  guint count = 0;

  for (gsize i = 0; i < text.length; i++)
    count += !g_ascii_isspace(text.data[i]) && (i == 0 || g_ascii_isspace(text.data[i - 1]));
  return count;
}

static void
read_header(Reader *self, EmberText key, EmberText value)
{
  gint64 number = EMBER_UNKNOWN;
  EmberText digits = value;

  ember_dump_number(&digits, &number);
  if (ember_text_is(key, "events")) {
    end_part(self);
    g_free(self->event_names);
    self->event_names = g_strndup(value.data, value.length);
  } else if (ember_text_is(key, "event")) {
    if (ember_profile_builder_charge(self->builder, 32 + value.length))
      g_ptr_array_add(self->definitions, ember_text_sanitize(value));
  } else if (ember_text_is(key, "positions")) {
    const char *word = ember_text_find(value, "line");

    self->n_positions = MIN(count_words(value), 3);
    self->line_position = word ? count_words(ember_text_between(value.data, word)) : EMBER_NONE;
  } else if (ember_text_is(key, "part")) {
    end_part(self);
  } else if (ember_text_is(key, "pid") || ember_text_is(key, "thread")) {
    end_part(self);
    *(ember_text_is(key, "pid") ? &self->pid : &self->tid) = number;
  } else if (ember_text_is(key, "cmd")) {
    g_autofree char *program = ember_redact_command(value);
    ember_profile_builder_set_title(self->builder, ember_text(program));
  } else if (ember_text_is(key, "creator")) {
    self->has_creator = TRUE;
    self->is_callgrind = ember_text_has_prefix(value, "callgrind-");
    self->is_xdebug = ember_text_has_prefix(value, "xdebug");
  } else if (ember_text_is(key, "totals")) {
    check_totals(self, value);
  } else if (ember_text_is(key, "version") && number > 1) {
    refuse(self, EMBER_ERROR_UNSUPPORTED,
           _("This version of the Callgrind format is newer than this program can read."));
  }
}

static void
read_line(Reader *self, EmberText line)
{
  if (line.length == 0 || line.data[0] == '#')
    return;

  gboolean is_cost = g_ascii_isdigit(line.data[0]) || strchr("+-*", line.data[0]);
  EmberText key = ember_dump_span(&line, is_cost ? "" : G_CSET_a_2_z);
  if (is_cost && (self->event_names || self->place.name))
    read_cost_line(self, line);
  else if (key.length && ember_dump_skip(&line, ":"))
    read_header(self, key, ember_text_trim(line));
  else if (!(ember_dump_skip(&line, "=") && read_specification(self, key, ember_text_trim(line))) &&
           self->event_names && !ember_text_has_prefix(line, "=="))
    warn(self, _("Skipped a line that is not in the Callgrind format."));
}

static EmberConfidence
sniff(EmberText head)
{
  EmberText line;
  gboolean has_events = FALSE;

  while (ember_text_next_line(&head, &line)) {
    line = ember_text_trim(line);
    if (ember_text_is(line, "# callgrind format") ||
        (has_events && ember_text_has_prefix(line, "fn=")))
      return EMBER_CONFIDENCE_CERTAIN;
    has_events |= ember_text_has_prefix(line, "events:");
  }
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  g_autoptr(GString) scratch = g_string_new(NULL);
  g_autoptr(GPtrArray) definitions = g_ptr_array_new_with_free_func(g_free);
  Reader reader = {input,
                   builder,
                   strings,
                   scratch,
                   .definitions = definitions,
                   .n_positions = 1,
                   .pid = EMBER_UNKNOWN,
                   .tid = EMBER_UNKNOWN,
                   .calls = EMBER_UNKNOWN};
  const char *unknown = intern(&reader, ember_text("???"));
  EmberText line;

  reader.function = (EmberCallKey){unknown, unknown, unknown};
  reader.place.module = reader.place.file = reader.line_file = unknown;
  for (guint i = 0; i < N_NAMES; i++)
    reader.names[i] = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_ESTIMATED);

  while (ember_input_next_line(input, &line))
    read_line(&reader, ember_text_trim(line));
  drop_call(&reader);
  if (reader.is_callgrind && reader.awaits_totals) {
    ember_profile_builder_set_cut_short(builder);
    warn(&reader, _("The file is cut short: it ends before its totals."));
  }
  end_part(&reader);
  if (!reader.has_calls)
    ember_profile_builder_note(
        builder, _("The file records no calls, so each function’s total is only its own cost."));

  for (guint i = 0; i < N_NAMES; i++)
    g_hash_table_unref(reader.names[i]);
  g_free(reader.event_names);
  return TRUE;
}

const EmberFormat ember_format_callgrind = {
    .id = "callgrind",
    .name = N_("Callgrind call graph"),
    .sniff = sniff,
    .parse = parse,
};
