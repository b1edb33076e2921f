/* Finds the layout of `perf script` text, and its samples. */
#include "parsers/stacks/ember-perf-scan.h"

static gboolean
is_comment(EmberText line)
{
  return ember_text_is(line, "#") || ember_text_has_prefix(line, "# ") ||
         ember_text_has_prefix(line, "#\t");
}

/* Text that has been pasted loses its tabs, so other frames count if they look the part. */
static gboolean
is_frame_without_tab(EmberText line)
{
  EmberPerfFrame frame;

  return ember_perf_parse_frame(line, &frame) &&
         (frame.module.length || frame.is_inlined || line.data[0] == ' ' ||
          frame.address.length >= 12);
}

EmberPerfLineType
ember_perf_classify(const EmberPerfLayout *layout, EmberText line, EmberPerfHeader *header)
{
  EmberPerfSource source;

  if (line.length == 0)
    return EMBER_PERF_BLANK;
  if (line.data[0] == '\t')
    return EMBER_PERF_FRAME;
  if (is_comment(line))
    return EMBER_PERF_COMMENT;
  if (ember_perf_is_extra(line))
    return EMBER_PERF_DETAIL;
  if (!layout->is_bare && ember_perf_parse_header(line, layout->has_ids, header))
    return EMBER_PERF_HEADER;
  /* A source line is indented by two, and a command is not or is padded to 16. */
  if ((!layout->is_bare || (ember_text_has_prefix(line, "  ") && line.data[2] != ' ')) &&
      ember_perf_parse_source(line, &source))
    return EMBER_PERF_DETAIL;
  if (layout->is_bare) {
    ember_perf_parse_bare_header(line, layout->has_ids, header);
    return EMBER_PERF_HEADER;
  }
  return is_frame_without_tab(line) ? EMBER_PERF_FRAME : EMBER_PERF_OTHER;
}

/* Surveying */

typedef struct {
  guint n_headers;
  guint n_with_ids;
  guint n_with_frames;
  guint n_marked;      /* headers with a time or an id, and a frame */
  guint n_tracepoints; /* headers with every field but a frame */
  guint n_frames;
  guint n_framed;      /* headers that end in a frame */
  guint n_after_blank; /* frames with a blank line above */
  guint n_other;
} Tally;

static void
tally_header(Tally *tally, const EmberPerfHeader *header, gboolean has_next_frame)
{
  EmberText event = header->event;
  gboolean has_id = header->tid != EMBER_UNKNOWN;
  gboolean has_time = header->time != EMBER_UNKNOWN;
  EmberPerfFrame frame = {0};

  ember_perf_parse_frame(ember_perf_find_frame(header->details), &frame);
  tally->n_headers++;
  tally->n_with_ids += has_id;
  /* The address is either padded, or vouched for by a module. */
  tally->n_framed += frame.address.length &&
                     (frame.module.length ||
                      frame.address.data + frame.address.length >= header->details.data + 16);
  tally->n_with_frames += has_next_frame || frame.module.length;
  tally->n_marked += (has_id || has_time) && (has_next_frame || frame.module.length);
  tally->n_tracepoints += has_id && has_time && header->has_cpu && event.length &&
                          memchr(event.data, ':', event.length);
}

static gboolean
starts_with_frame(EmberText text)
{
  EmberPerfFrame frame;
  EmberText line = {0};

  ember_text_next_line(&text, &line);
  if (line.length == 0)
    ember_text_next_line(&text, &line);
  return ember_perf_parse_frame(line, &frame) &&
         (line.data[0] == '\t' || frame.module.length || frame.is_inlined);
}

static Tally
tally_lines(const EmberPerfLayout *layout, EmberText text)
{
  EmberPerfLineType before = EMBER_PERF_COMMENT;
  Tally tally = {0};
  EmberText line;

  while (ember_text_next_line(&text, &line)) {
    EmberPerfHeader header;
    EmberPerfFrame frame;
    EmberPerfLineType type = ember_perf_classify(layout, line, &header);

    if (type == EMBER_PERF_FRAME && !ember_perf_parse_frame(line, &frame))
      type = EMBER_PERF_OTHER;
    if (type == EMBER_PERF_HEADER && !ember_text_find(header.details, "PERF_RECORD_"))
      tally_header(&tally, &header, starts_with_frame(text));
    tally.n_frames += type == EMBER_PERF_FRAME;
    tally.n_after_blank += type == EMBER_PERF_FRAME && before == EMBER_PERF_BLANK;
    tally.n_other += type == EMBER_PERF_OTHER;
    before = type;
  }
  return tally;
}

static EmberConfidence
judge(const Tally *tally, gboolean is_bare)
{
  guint n_sound = tally->n_frames + tally->n_framed;

  if (is_bare)
    return n_sound && tally->n_headers - tally->n_framed <= tally->n_frames + n_sound / 8 &&
                   tally->n_other * 8 <= n_sound
               ? EMBER_CONFIDENCE_WEAK
               : EMBER_CONFIDENCE_NONE;
  if (tally->n_marked && tally->n_other <= n_sound)
    return EMBER_CONFIDENCE_LIKELY;
  if (tally->n_headers && n_sound + tally->n_tracepoints > tally->n_other)
    return EMBER_CONFIDENCE_WEAK;
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
has_ids(const Tally *tally, gboolean is_bare)
{
  if (tally->n_with_ids * 10 >= tally->n_headers * 9)
    return TRUE;
  /* Any line passes for a bare header, a banner's too, so ask those that have frames. */
  if (is_bare)
    return tally->n_marked && tally->n_marked * 10 >= tally->n_with_frames * 9;
  return tally->n_with_ids && tally->n_with_ids >= tally->n_marked;
}

EmberPerfLayout
ember_perf_survey(EmberText head)
{
  const char *last_newline = head.length ? memrchr(head.data, '\n', head.length) : NULL;
  EmberPerfLayout layout = {.has_ids = TRUE};
  Tally tally;

  /* Half a header may lack what the others have. */
  if (last_newline && head.length > 4096)
    head = ember_text_between(head.data, last_newline);
  tally = tally_lines(&layout, head);
  if (tally.n_headers == 0) {
    layout.is_bare = TRUE;
    tally = tally_lines(&layout, head);
  }
  layout.confidence = judge(&tally, layout.is_bare);
  layout.has_ids = has_ids(&tally, layout.is_bare);
  layout.has_call_chains = tally.n_frames > 0;
  layout.is_double_spaced =
      !layout.is_bare && tally.n_frames && tally.n_after_blank == tally.n_frames;
  return layout;
}

/* Scanning */

typedef struct {
  GArray *records;
  EmberPerfRecord *open; /* the last record, while it takes more lines */
  gboolean is_below_real_frame;
} Scanner;

static void
close_record(Scanner *self, gboolean is_closed)
{
  EmberPerfRecord *record = g_steal_pointer(&self->open);
  const char *end;

  if (!record)
    return;
  end = record->text.data + record->text.length;
  record->is_closed = is_closed;
  if (record->body.data)
    record->body = ember_text_between(record->body.data, end);
  if (record->callers.data) {
    record->callers = ember_text_between(record->callers.data, end);
    record->callers_digest = ember_digest(record->callers);
  }
}

static void
open_record(Scanner *self, gboolean has_header, guint64 index, EmberText text)
{
  EmberPerfRecord record = {has_header, index, .text = text, .known_callers = EMBER_NONE};

  close_record(self, TRUE);
  g_array_append_val(self->records, record);
  self->open = &g_array_index(self->records, EmberPerfRecord, self->records->len - 1);
  self->is_below_real_frame = FALSE;
}

/* `whole` is `line` with its end. */
static void
extend_record(Scanner *self, EmberPerfLineType type, guint64 index, EmberText line, EmberText whole)
{
  EmberPerfRecord *record;

  if (!self->open)
    open_record(self, FALSE, index, whole);
  record = self->open;
  record->text.length = whole.data + whole.length - record->text.data;
  if (record->callers.data)
    return;
  if (!record->body.data) {
    record->body.data = whole.data;
    record->body_line = index;
  }
  if (type == EMBER_PERF_FRAME && self->is_below_real_frame)
    record->callers.data = whole.data;
  else if (type == EMBER_PERF_FRAME || ember_perf_is_inlined(line))
    self->is_below_real_frame = !ember_perf_is_inlined(line);
}

#define BLOCK_SIZE 128

#if defined(__x86_64__) && defined(__GLIBC__)
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

/* Counts the line ends in a block, unless one of them does not lie between two plain frames. It
 * reads a byte on either side, and has no branches, so that the compiler uses vectors. */
static inline gboolean
count_frame_ends(const guchar *block, guint64 *n_lines)
{
  guchar count = 0, is_odd = 0;

  for (int i = 0; i < BLOCK_SIZE; i++) {
    guchar is_end = block[i] == '\n';

    count += is_end;
    is_odd |= is_end & ((block[i + 1] != '\t') | (block[i - 1] <= ' '));
  }
  *n_lines += is_odd ? 0 : count;
  return !is_odd;
}

/* Moves `*line`, the start of a frame, on to a later one, and returns how many lines it passed. */
WITH_WIDE_VECTORS static guint64
leap_over_frames(const char **line, const char *end)
{
  const char *block = *line + 1;
  guint64 n_lines = 0;

  while (end - block > BLOCK_SIZE && count_frame_ends((const guchar *)block, &n_lines))
    block += BLOCK_SIZE;
  if (n_lines > 0)
    *line = (const char *)memrchr(*line, '\n', block - *line) + 1;
  return n_lines;
}

/* The bulk of a file: once the callers have begun, frames need only be counted. */
static guint64
skip_frames(EmberPerfRecord *record, EmberText *text)
{
  const char *end = text->data + text->length;
  const char *next = text->data;
  const char *newline;
  guint64 n_lines = next < end && *next == '\t' ? leap_over_frames(&next, end) : 0;

  while (next < end && *next == '\t' && (newline = memchr(next, '\n', end - next)) &&
         !g_ascii_isspace(newline[-1])) {
    next = newline + 1;
    n_lines++;
  }
  record->text.length = next - record->text.data;
  *text = ember_text_between(next, end);
  return n_lines;
}

guint64
ember_perf_scan(const EmberPerfLayout *layout, EmberText text, GArray *records)
{
  Scanner self = {records};
  guint64 index = 0;
  EmberText line;

  g_array_set_size(records, 0);
  open_record(&self, FALSE, 0, (EmberText){text.data, 0});
  for (; ember_text_next_line(&text, &line); index++) {
    EmberText whole = ember_text_between(line.data, text.data);
    EmberPerfHeader header;
    EmberPerfLineType type = ember_perf_classify(layout, line, &header);

    if (type == EMBER_PERF_HEADER) {
      open_record(&self, TRUE, index, whole);
      self.open->header = header;
    } else if (type == EMBER_PERF_BLANK && !layout->is_double_spaced) {
      close_record(&self, TRUE);
    } else {
      extend_record(&self, type, index, line, whole);
      if (self.open->callers.data)
        index += skip_frames(self.open, &text);
    }
  }
  close_record(&self, FALSE);
  return index;
}
