/* Finds the layout of `perf script` text, and its samples. */
#include "parsers/formats/perf/ember-perf-scan.h"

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
} LineCounts;

static void
count_header(LineCounts *counts, const EmberPerfHeader *header, gboolean has_next_frame)
{
  EmberText event = header->event;
  gboolean has_id = header->tid != EMBER_UNKNOWN;
  gboolean has_time = header->time != EMBER_UNKNOWN;
  EmberPerfFrame frame = {0};

  ember_perf_parse_frame(ember_perf_find_frame(header->details), &frame);
  counts->n_headers++;
  counts->n_with_ids += has_id;
  /* The address is either padded, or vouched for by a module. */
  counts->n_framed += frame.address.length &&
                      (frame.module.length ||
                       frame.address.data + frame.address.length >= header->details.data + 16);
  counts->n_with_frames += has_next_frame || frame.module.length;
  counts->n_marked += (has_id || has_time) && (has_next_frame || frame.module.length);
  counts->n_tracepoints += has_id && has_time && header->has_cpu && event.length &&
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

static LineCounts
count_lines(const EmberPerfLayout *layout, EmberText text)
{
  EmberPerfLineType before = EMBER_PERF_COMMENT;
  LineCounts counts = {0};
  EmberText line;

  while (ember_text_next_line(&text, &line)) {
    EmberPerfHeader header;
    EmberPerfFrame frame;
    EmberPerfLineType type = ember_perf_classify(layout, line, &header);

    if (type == EMBER_PERF_FRAME && !ember_perf_parse_frame(line, &frame))
      type = EMBER_PERF_OTHER;
    if (type == EMBER_PERF_HEADER && !ember_text_find(header.details, "PERF_RECORD_"))
      count_header(&counts, &header, starts_with_frame(text));
    counts.n_frames += type == EMBER_PERF_FRAME;
    counts.n_after_blank += type == EMBER_PERF_FRAME && before == EMBER_PERF_BLANK;
    counts.n_other += type == EMBER_PERF_OTHER;
    before = type;
  }
  return counts;
}

static EmberConfidence
judge(const LineCounts *counts, gboolean is_bare)
{
  guint n_sound = counts->n_frames + counts->n_framed;

  if (is_bare)
    return n_sound && counts->n_headers - counts->n_framed <= counts->n_frames + n_sound / 8 &&
                   counts->n_other * 8 <= n_sound
               ? EMBER_CONFIDENCE_WEAK
               : EMBER_CONFIDENCE_NONE;
  if (counts->n_marked && counts->n_other <= n_sound)
    return EMBER_CONFIDENCE_LIKELY;
  if (counts->n_headers && n_sound + counts->n_tracepoints > counts->n_other)
    return EMBER_CONFIDENCE_WEAK;
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
has_ids(const LineCounts *counts, gboolean is_bare)
{
  if (counts->n_with_ids * 10 >= counts->n_headers * 9)
    return TRUE;
  /* Any line passes for a bare header, a banner's too, so ask those that have frames. */
  if (is_bare)
    return counts->n_marked && counts->n_marked * 10 >= counts->n_with_frames * 9;
  return counts->n_with_ids && counts->n_with_ids >= counts->n_marked;
}

EmberPerfLayout
ember_perf_survey(EmberText head)
{
  const char *last_newline = head.length ? memrchr(head.data, '\n', head.length) : NULL;
  EmberPerfLayout layout = {.has_ids = TRUE};
  LineCounts counts;

  /* Half a header may lack what the others have. */
  if (last_newline && head.length > 4096)
    head = ember_text_between(head.data, last_newline);
  counts = count_lines(&layout, head);
  if (counts.n_headers == 0) {
    layout.is_bare = TRUE;
    counts = count_lines(&layout, head);
  }
  layout.confidence = judge(&counts, layout.is_bare);
  layout.has_ids = has_ids(&counts, layout.is_bare);
  layout.has_call_chains = counts.n_frames > 0;
  layout.is_double_spaced =
      !layout.is_bare && counts.n_frames && counts.n_after_blank == counts.n_frames;
  return layout;
}

/* Scanning */

typedef struct {
  const EmberLineIndex *lines;
  GArray *records;
  EmberPerfRecord *open; /* the last record, while it takes more lines */
  gboolean is_below_real_frame;
} Scanner;

static void
close_record(Scanner *self, gsize end_line, gboolean is_closed)
{
  EmberPerfRecord *record = g_steal_pointer(&self->open);

  if (!record)
    return;
  record->is_closed = is_closed;
  record->end_line = end_line;
  record->callers_line = MIN(record->callers_line, end_line);
}

/* `header` may be NULL. */
static void
open_record(Scanner *self, gsize index, const EmberPerfHeader *header)
{
  EmberPerfRecord record = {index, index + (header != NULL), .callers_line = G_MAXSIZE};

  if (header)
    record.header = *header;
  close_record(self, index, TRUE);
  g_array_append_val(self->records, record);
  self->open = &g_array_index(self->records, EmberPerfRecord, self->records->len - 1);
  self->is_below_real_frame = FALSE;
}

/* The bulk of a file: the last of the frames that directly follow the line `index`. */
static gsize
skip_frames(const EmberLineIndex *lines, gsize index)
{
  const char *const *starts = lines->starts;

  /* A tab with only blanks after it is an empty line. The last line may be that short. */
  while (index + 2 < lines->n_lines && starts[index + 1][0] == '\t' &&
         (guchar)starts[index + 2][-2] > ' ')
    index++;
  return index;
}

/* Takes the line `index` and maybe more, and returns the last. */
static gsize
extend_record(Scanner *self, EmberPerfLineType type, gsize index, EmberText line)
{
  if (!self->open)
    open_record(self, index, NULL);
  if (type == EMBER_PERF_FRAME && self->is_below_real_frame)
    self->open->callers_line = MIN(self->open->callers_line, index);
  if (self->open->callers_line <= index)
    return skip_frames(self->lines, index);
  if (type == EMBER_PERF_FRAME || ember_perf_is_inlined(line))
    self->is_below_real_frame = !ember_perf_is_inlined(line);
  return index;
}

void
ember_perf_scan(const EmberPerfLayout *layout, const EmberLineIndex *lines, GArray *records)
{
  Scanner self = {lines, records};

  g_array_set_size(records, 0);
  open_record(&self, 0, NULL);
  for (gsize index = 0; index < lines->n_lines; index++) {
    EmberText line = ember_line_index_get(lines, index);
    EmberPerfHeader header;
    EmberPerfLineType type = ember_perf_classify(layout, line, &header);

    if (type == EMBER_PERF_HEADER)
      open_record(&self, index, &header);
    else if (type == EMBER_PERF_BLANK && !layout->is_double_spaced)
      close_record(&self, index, TRUE);
    else
      index = extend_record(&self, type, index, line);
  }
  close_record(&self, lines->n_lines, FALSE);
}
