/* heaptrack's record of every allocation: a letter and hexadecimal numbers on each line. */
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-heap-replay.h"
#include "parsers/adapters/ember-stack-dump.h"

#include <glib/gi18n.h>

#define MILLISECOND 1000000
#define OLDEST_VERSION 1
#define NEWEST_VERSION 3
#define FIRST_WITH_LENGTHS 3
/* The release that stood for version 1, before files had a version of their own. */
#define UNVERSIONED_RELEASE 0x010200
#define EVENTS_PER_BATCH 128

/* A stack, and the same without the `operator new` at its end, as heaptrack shows it. */
typedef struct {
  EmberStackId whole;
  EmberStackId shown;
} Trace;

/* Blocks of one size from one stack. A free names only the kind, so a leak has no time. */
typedef struct {
  gint64 size;
  guint32 n_live;
  guint32 site;
} Kind;

/* Strings, locations and traces count from 1, and each table has an entry for 0. */
typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberHeapReplay *replay;
  guint64 version;
  guint64 page_size;
  GStringChunk *chunk;
  GArray *strings;       /* of EmberText */
  GArray *frames;        /* of EmberFrameId: those of every location, innermost first */
  GArray *location_ends; /* of guint */
  GArray *traces;        /* of Trace */
  GArray *kinds;         /* of Kind, from 0 */
  guint64 last_kind;     /* one more than the latest allocation's, or 0 after a free */
  guint64 n_hurried;     /* lines that the input has not counted */
  gboolean has_ended;
} Reader;

static gboolean
take_number(EmberText *line, guint64 *number)
{
  return ember_dump_skip(line, " ") && ember_text_take_digits(line, 16, number);
}

static gboolean
take_versions(EmberText line, guint64 *release, guint64 *version)
{
  if (!ember_dump_skip(&line, "v") || !take_number(&line, release))
    return FALSE;
  if (line.length == 0)
    *version = *release == UNVERSIONED_RELEASE;
  return line.length == 0 || (take_number(&line, version) && line.length == 0);
}

static EmberConfidence
sniff(EmberText head)
{
  guint64 release = 0, version = 0;
  EmberText line;

  head = ember_text_trim(head);
  if (!ember_text_next_line(&head, &line) || !take_versions(line, &release, &version) ||
      release < 0x10000)
    return EMBER_CONFIDENCE_NONE;
  return head.length < 2 || head.data[1] == ' ' || head.data[0] == 'A' ? EMBER_CONFIDENCE_CERTAIN
                                                                       : EMBER_CONFIDENCE_WEAK;
}

/* Tables */

static gboolean
read_string(Reader *self, EmberText line)
{
  guint64 length;

  if (self->version >= FIRST_WITH_LENGTHS && !take_number(&line, &length))
    return FALSE;
  line = ember_text_after(line, 1);
  line.data = g_string_chunk_insert_len(self->chunk, line.data, (gssize)line.length);
  ember_profile_builder_charge(self->builder, line.length + 2 * sizeof line);
  g_array_append_val(self->strings, line);
  return TRUE;
}

/* A line may stop before any of them, which is the same as naming none. */
static gboolean
take_string(Reader *self, EmberText *line, EmberText *string)
{
  guint64 index = 0;

  if (line->length > 0 && (!take_number(line, &index) || index >= self->strings->len))
    return FALSE;
  *string = g_array_index(self->strings, EmberText, index);
  return TRUE;
}

static void
add_frame(Reader *self, EmberFunctionInfo info, guint64 line, EmberKind kind)
{
  g_autofree char *stand_in = NULL;

  if (info.symbol.length == 0) {
    stand_in = info.module.length
                   ? g_strdup_printf("[%.*s]", (int)info.module.length, info.module.data)
                   : g_strdup("[unknown]");
    info.symbol = ember_text(stand_in);
  }

  EmberFunctionId function = ember_profile_builder_function(self->builder, &info);
  EmberFrameId frame =
      ember_profile_builder_frame(self->builder, function, line <= G_MAXINT32 ? line : 0, kind);
  /* Many lines may name one long string, so the memory limit has to bound the work. */
  ember_profile_builder_charge(
      self->builder,
      2 * sizeof frame + (info.symbol.length + info.module.length + info.file.length) / 16);
  g_array_append_val(self->frames, frame);
}

static gboolean
read_location(Reader *self, EmberText line)
{
  EmberFunctionInfo info = {0};
  guint64 address;

  if (!take_number(&line, &address) || !take_string(self, &line, &info.module))
    return FALSE;
  info.module = ember_text_get_base_name(info.module);
  do {
    guint64 number = 0;

    if (!take_string(self, &line, &info.symbol) || !take_string(self, &line, &info.file) ||
        (line.length > 0 && !take_number(&line, &number)))
      return FALSE;
    add_frame(self, info, number, line.length > 0 ? EMBER_KIND_INLINED : EMBER_KIND_UNKNOWN);
  } while (line.length > 0 && ember_profile_builder_check(self->builder, NULL));
  g_array_append_val(self->location_ends, self->frames->len);
  return TRUE;
}

static gboolean
is_operator_new(Reader *self, EmberFrameId frame)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  const char *symbol = profile->functions[profile->frames[frame].function].symbol;

  return g_str_has_prefix(symbol, "operator new(") || g_str_has_prefix(symbol, "operator new[](");
}

static gboolean
read_trace(Reader *self, EmberText line)
{
  guint64 location, parent;

  if (!take_number(&line, &location) || !take_number(&line, &parent) ||
      location >= self->location_ends->len || parent >= self->traces->len)
    return FALSE;

  Trace trace = g_array_index(self->traces, Trace, parent);
  const guint first = location ? g_array_index(self->location_ends, guint, location - 1) : 0;
  guint at = g_array_index(self->location_ends, guint, location);
  ember_profile_builder_charge(self->builder, 2 * sizeof trace + (at - first) * sizeof at);
  while (at-- > first) {
    EmberFrameId frame = g_array_index(self->frames, EmberFrameId, at);

    trace.whole = ember_profile_builder_stack(self->builder, trace.whole, frame);
    if (!is_operator_new(self, frame))
      trace.shown = trace.whole;
  }
  g_array_append_val(self->traces, trace);
  return TRUE;
}

static gboolean
read_kind(Reader *self, EmberText line)
{
  guint64 size, trace;

  if (!take_number(&line, &size) || !take_number(&line, &trace) || size > EMBER_MAX_WEIGHT ||
      trace >= self->traces->len)
    return FALSE;

  Kind kind = {(gint64)size, 0,
               ember_heap_replay_site(self->replay, g_array_index(self->traces, Trace, trace).shown,
                                      EMBER_NONE, 0)};
  ember_profile_builder_charge(self->builder, 2 * sizeof kind);
  g_array_append_val(self->kinds, kind);
  return TRUE;
}

/* FALSE for a kind that is not defined, and for freeing more than was allocated. */
static inline gboolean
make_event(Reader *self, gboolean is_allocation, guint64 index, EmberHeapEvent *event)
{
  if (index >= self->kinds->len)
    return FALSE;

  Kind *kind = &g_array_index(self->kinds, Kind, index);
  const gint64 sign = 2 * is_allocation - 1;
  if (kind->n_live + sign < 0 || kind->n_live + sign > G_MAXUINT32)
    return FALSE;
  kind->n_live += sign;
  *event = (EmberHeapEvent){sign * kind->size, kind->site, is_allocation,
                            (self->last_kind == index + 1) > is_allocation};
  self->last_kind = (index + 1) * is_allocation;
  return TRUE;
}

/* Lines */

static guint64
get_line_number(Reader *self)
{
  return ember_input_get_line_number(self->input) + self->n_hurried;
}

static void
skip_line(Reader *self)
{
  ember_profile_builder_warn(self->builder, get_line_number(self),
                             _("Skipped a line that does not fit the lines before it."));
}

static gboolean
read_event(Reader *self, char letter, EmberText line)
{
  guint64 number;

  if (!take_number(&line, &number) || line.length > 0)
    return FALSE;
  if (letter == '+' || letter == '-') {
    EmberHeapEvent event;
    gboolean is_sound = make_event(self, letter == '+', number, &event);

    ember_heap_replay_run(self->replay, &event, is_sound);
    return is_sound;
  }
  if (letter == 'c')
    return number < EMBER_MAX_TIME / MILLISECOND / 2 &&
           ember_heap_replay_advance(self->replay, (gint64)number * MILLISECOND);
  if (self->page_size > 0)
    ember_heap_replay_set_resident(self->replay, (double)number * (double)self->page_size);
  return TRUE;
}

static void
read_command(Reader *self, EmberText command)
{
  g_autofree char *program = ember_redact_command(ember_text_trim(command));

  ember_profile_builder_set_title(self->builder, ember_text(program));
}

/* FALSE if an entry of a table is damaged, since all later ones would have the wrong numbers. */
static gboolean
read_line(Reader *self, char letter, EmberText rest)
{
  switch (letter) {
  case '+':
  case '-':
  case 'c':
  case 'R':
    if (!read_event(self, letter, rest))
      skip_line(self);
    return TRUE;
  case 's':
    return read_string(self, rest);
  case 'i':
    return read_location(self, rest);
  case 't':
    return read_trace(self, rest);
  case 'a':
    return read_kind(self, rest);
  case 'v': /* a second recording, which counts from the start again */
    return FALSE;
  case 'X':
    read_command(self, rest);
    return TRUE;
  case 'I':
    take_number(&rest, &self->page_size);
    return TRUE;
  case '#':
    self->has_ended |= ember_text_has_prefix(rest, " strings:");
    return TRUE;
  case 'A':
    ember_profile_builder_note(self->builder, _("heaptrack was attached to a running program, so "
                                                "what that held before is not counted."));
    return TRUE;
  case 'S': /* a leak that heaptrack's own tools would hide */
    return TRUE;
  default:
    skip_line(self);
    return TRUE;
  }
}

static gboolean
read_version(Reader *self, GError **error)
{
  EmberText line = {0};
  guint64 release = 0;

  while (line.length == 0 && ember_input_next_line(self->input, &line))
    continue;
  if (!take_versions(line, &release, &self->version))
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("It does not start with heaptrack’s version."));
  else if (self->version < OLDEST_VERSION || self->version > NEWEST_VERSION)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("It has version %llu of heaptrack’s format. Versions %d to %d can be read."),
                (unsigned long long)self->version, OLDEST_VERSION, NEWEST_VERSION);
  else
    return TRUE;
  return FALSE;
}

/* Reads one to seven digits and a line's end, eight bytes at once, as a loop would mispredict the
 * length. Returns the number of digits, or 0 for anything else. */
static inline guint
scan_index(const char *text, guint64 *index)
{
  const guint64 ones = G_MAXUINT64 / 0xff;
  guint64 word;

  memcpy(&word, text, sizeof word);
  word = GUINT64_FROM_LE(word);

  /* Digits have bit 0x20, which the line's end lacks. */
  const guint length = __builtin_ctzll((~word & 0x20 * ones) | 1ULL << 63) / 8;
  if (length == 0 || text[length] != '\n')
    return 0;
  word <<= 8 * (8 - length);

  /* They are digits if writing their values out gives the same bytes. */
  guint64 values = ((word & 0x0f * ones) + 9 * (word >> 6 & ones)) & 0x0f * ones;
  guint64 spelt = values + '0' * ones + ('a' - '9' - 1) * ((values + 6 * ones) >> 4 & ones);
  if ((spelt ^ word) >> 8 * (8 - length))
    return 0;
  values = (values << 4 | values >> 8) & 0x00ff00ff00ff00ff;
  values = (values << 8 | values >> 16) & 0x0000ffff0000ffff;
  *index = (values << 16 | values >> 32) & 0xffffffff;
  return length;
}

/* Takes up to a batch of plain events from `*text`, and returns how many. All lines are scanned
 * first, so that the waits for their kinds to come from memory overlap. */
static gsize
take_events(Reader *self, const char **text, EmberHeapEvent *events)
{
  const Kind *kinds = (const Kind *)self->kinds->data;
  const char *lines[EVENTS_PER_BATCH + 1], *line = *text;
  guint64 indexes[EVENTS_PER_BATCH];
  gsize n_lines = 0, count = 0;

  while (n_lines < EVENTS_PER_BATCH && (line[0] == '+' || line[0] == '-') && line[1] == ' ') {
    guint length = scan_index(line + 2, &indexes[n_lines]);

    if (length == 0 || indexes[n_lines] >= self->kinds->len)
      break;
    __builtin_prefetch(&kinds[indexes[n_lines]]);
    lines[n_lines++] = line;
    line += length + 3;
  }
  lines[n_lines] = line;
  while (count < n_lines && make_event(self, *lines[count] == '+', indexes[count], &events[count]))
    count++;
  *text = lines[count];
  return count;
}

/* Nearly all lines allocate or free. This takes those that come next straight from the buffer,
 * whose padding stops it, and returns the offset that it reached. */
static guint64
hurry(Reader *self)
{
  const char *start = ember_input_peek(self->input, 1).data, *line = start;
  EmberHeapEvent events[EVENTS_PER_BATCH];

  for (gsize count; (count = take_events(self, &line, events)) > 0; self->n_hurried += count)
    ember_heap_replay_run(self->replay, events, count);
  ember_input_skip(self->input, line - start);
  return ember_input_get_offset(self->input);
}

static gboolean
read_lines(Reader *self, GError **error)
{
  EmberText line;

  for (guint64 offset = hurry(self); ember_input_next_line(self->input, &line);
       offset = hurry(self)) {
    /* Half a line can pass for a whole one. A whole file ends with comments. */
    if (line.length == 0 ||
        (line.data[0] != '#' && ember_input_get_offset(self->input) - offset <= line.length))
      continue;
    if (line.data[0] == 'x' || line.data[0] == 'm') {
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                          _("It is a raw heaptrack recording, with no names yet. Run “heaptrack "
                            "--interpret” on it where it was recorded."));
      return FALSE;
    }
    if (!read_line(self, line.data[0], ember_text_after(line, 1)) &&
        ember_input_peek(self->input, 1).length > 0) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                  _("Line %llu is damaged, and the lines after it depend on it."),
                  (unsigned long long)get_line_number(self));
      return FALSE;
    }
  }
  return TRUE;
}

static GArray *
new_table(guint element_size)
{
  return g_array_set_size(g_array_new(FALSE, TRUE, element_size), 1);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberHeapReplay) replay = ember_heap_replay_new(builder, 0);
  g_autoptr(GStringChunk) chunk = g_string_chunk_new(65536);
  g_autoptr(GArray) strings = new_table(sizeof(EmberText));
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) location_ends = new_table(sizeof(guint));
  g_autoptr(GArray) traces = new_table(sizeof(Trace));
  g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(Kind));
  Reader reader = {input,   builder, replay,        0,      0,    chunk,
                   strings, frames,  location_ends, traces, kinds};

  if (!read_version(&reader, error) || !read_lines(&reader, error))
    return FALSE;
  if (!reader.has_ended) {
    ember_profile_builder_set_cut_short(builder);
    ember_profile_builder_warn(builder, get_line_number(&reader),
                               _("The file is cut short, so it cannot tell what leaked."));
  }
  ember_heap_replay_finish(replay, reader.has_ended);
  return TRUE;
}

const EmberFormat ember_format_heaptrack = {"heaptrack", N_("heaptrack recording"), sniff, parse};
