/* Stacks from `perf script` text. Most samples have the callers of an earlier one, and most others
 * share its outermost lines, their "tail". Both are found by hash, and only the rest is read. */
#include "parsers/formats/perf/ember-perf-stacks.h"

#include "parsers/formats/perf/ember-perf-frames.h"

#include <glib/gi18n.h>

/* Tails are remembered at every multiple of this length. */
#define TAIL_STEP 12

/* What is left to do for a record. */
typedef struct {
  gsize known_line;         /* from here to the record's end, the text is that of `known_stack` */
  EmberStackId known_stack; /* EMBER_ROOT if no line is known */
  gsize first_tail;         /* in the chunk's `tails`, which run from the shortest */
  gsize first_frame;        /* in the chunk's `frames`, which run from the body's first line */
  gboolean is_plain; /* up to `known_line` there are only real frames, with no source lines */
} Plan;

/* A stack that is still to be remembered: all but the first `n_inner` of a sample's frames. */
typedef struct {
  gsize n_inner;
  EmberDigest digest;
} Outer;

struct _EmberPerfStacks {
  EmberProfileBuilder *builder;
  const EmberPerfLayout *layout;
  EmberPerfFrames *frames;
  EmberDigestCache *by_text; /* callers and tails */

  /* Of the current sample */
  EmberPerfFrameList list;
  GArray *outers; /* of Outer */
};

EmberPerfStacks *
ember_perf_stacks_new(EmberProfileBuilder *builder, const EmberPerfLayout *layout,
                      gboolean keep_addresses)
{
  EmberPerfStacks *self = g_new(EmberPerfStacks, 1);

  *self = (EmberPerfStacks){
      builder,
      layout,
      .by_text = ember_digest_cache_new(),
      .outers = g_array_new(FALSE, FALSE, sizeof(Outer)),
  };
  self->frames = ember_perf_frames_new(builder, &self->list, keep_addresses);
  return self;
}

void
ember_perf_stacks_free(EmberPerfStacks *self)
{
  ember_perf_frames_free(self->frames);
  ember_digest_cache_free(self->by_text);
  g_array_unref(self->outers);
  g_free(self->list.ids);
  g_free(self);
}

gboolean
ember_perf_stacks_have_modules(const EmberPerfStacks *self)
{
  return ember_perf_frames_have_modules(self->frames);
}

/* Tails */

/* Those that are shorter than the callers. */
static gsize
count_tails(const EmberPerfRecord *record)
{
  gsize n_lines = record->end_line - record->callers_line;

  return n_lines ? (n_lines - 1) / TAIL_STEP : 0;
}

static gsize
get_tail_line(const EmberPerfRecord *record, gsize tail)
{
  return record->end_line - (tail + 1) * TAIL_STEP;
}

/* Whether the text above `line` needs nothing from there on: no source line, and no module for an
 * inlined frame. */
static gboolean
can_cut_at(const EmberLineIndex *lines, const EmberPerfRecord *record, gsize line)
{
  gsize limit = MAX(record->callers_line, line - MIN(line, TAIL_STEP));

  if (!ember_text_has_prefix(ember_line_index_get(lines, line), "\t"))
    return FALSE;
  while (line-- > limit) {
    EmberText above = ember_line_index_get(lines, line);

    if (ember_perf_is_inlined(above))
      return FALSE;
    if (ember_text_has_prefix(above, "\t"))
      return TRUE;
  }
  return FALSE;
}

/* Looking ahead */

EmberPerfChunk *
ember_perf_chunk_new(const EmberPerfStacks *stacks)
{
  EmberPerfChunk *self = g_new0(EmberPerfChunk, 1);

  self->stacks = stacks;
  self->records = g_array_new(FALSE, FALSE, sizeof(EmberPerfRecord));
  self->plans = g_array_new(FALSE, FALSE, sizeof(Plan));
  return self;
}

void
ember_perf_chunk_free(gpointer chunk)
{
  EmberPerfChunk *self = chunk;

  ember_line_index_clear(&self->lines);
  g_array_unref(self->records);
  g_array_unref(self->plans);
  ember_digest_batch_clear(&self->callers);
  ember_digest_batch_clear(&self->tails);
  ember_digest_batch_clear(&self->frames);
  g_free(self);
}

static void
look_up_callers(EmberPerfChunk *self)
{
  self->callers.length = 0;
  for (guint i = 0; i < self->records->len; i++) {
    const EmberPerfRecord *record = &g_array_index(self->records, EmberPerfRecord, i);
    EmberText callers = ember_line_index_span(&self->lines, record->callers_line, record->end_line);

    ember_digest_batch_add(&self->callers, ember_digest(callers));
  }
  ember_digest_cache_find_all(self->stacks->by_text, &self->callers);
}

/* A tail's digest builds on that of the one before, so no line is hashed twice. */
static void
look_up_tails(EmberPerfChunk *self)
{
  self->tails.length = 0;
  for (guint i = 0; i < self->records->len; i++) {
    const EmberPerfRecord *record = &g_array_index(self->records, EmberPerfRecord, i);
    gsize n_tails = self->callers.ids[i] == EMBER_NONE ? count_tails(record) : 0;
    EmberDigest parts[2] = {0};

    g_array_index(self->plans, Plan, i).first_tail = self->tails.length;
    for (gsize tail = 0; tail < n_tails; tail++) {
      gsize line = get_tail_line(record, tail);

      parts[1] = ember_digest(ember_line_index_span(&self->lines, line, line + TAIL_STEP));
      parts[0] = ember_digest((EmberText){(const char *)parts, sizeof parts});
      ember_digest_batch_add(&self->tails, parts[0]);
    }
  }
  ember_digest_cache_find_all(self->stacks->by_text, &self->tails);
}

static void
find_known_lines(const EmberPerfChunk *self, guint index, Plan *plan)
{
  const EmberPerfRecord *record = &g_array_index(self->records, EmberPerfRecord, index);

  plan->known_line = record->callers_line;
  plan->known_stack = self->callers.ids[index];
  for (gsize tail = count_tails(record); plan->known_stack == EMBER_NONE && tail-- > 0;) {
    EmberStackId stack = self->tails.ids[plan->first_tail + tail];

    plan->known_line = get_tail_line(record, tail);
    if (stack != EMBER_NONE && can_cut_at(&self->lines, record, plan->known_line))
      plan->known_stack = stack;
  }
  if (plan->known_stack == EMBER_NONE) {
    plan->known_line = record->end_line;
    plan->known_stack = EMBER_ROOT;
  }
}

static void
look_up_frames(EmberPerfChunk *self)
{
  self->frames.length = 0;
  for (guint i = 0; i < self->records->len; i++) {
    const EmberPerfRecord *record = &g_array_index(self->records, EmberPerfRecord, i);
    Plan *plan = &g_array_index(self->plans, Plan, i);

    find_known_lines(self, i, plan);
    plan->first_frame = self->frames.length;
    plan->is_plain = TRUE;
    for (gsize line = record->body_line; line < plan->known_line; line++) {
      EmberText text = ember_line_index_get(&self->lines, line);

      plan->is_plain &= ember_text_has_prefix(text, "\t") && !ember_perf_is_inlined(text);
      ember_digest_batch_add(&self->frames,
                             ember_perf_frames_digest(text, line == record->body_line));
    }
  }
  ember_perf_frames_find_all(self->stacks->frames, &self->frames);
}

guint64
ember_perf_chunk_scan(gpointer chunk, EmberText text)
{
  EmberPerfChunk *self = chunk;

  ember_line_index_fill(&self->lines, text);
  ember_perf_scan(self->stacks->layout, &self->lines, self->records);
  g_array_set_size(self->plans, self->records->len);
  look_up_callers(self);
  look_up_tails(self);
  look_up_frames(self);
  return self->lines.n_lines;
}

/* Adding */

typedef struct {
  const EmberPerfChunk *chunk;
  const EmberPerfRecord *record;
  const Plan *plan;
  guint64 first_line; /* of the chunk, in the file */
  gsize line;         /* the next to read */
  gboolean is_sound;  /* none has been skipped */
} Reading;

/* Reads the next line, and its source line if that comes before `end`. */
static void
read_line(EmberPerfStacks *self, Reading *reading, EmberFrameId known, gsize end)
{
  const EmberLineIndex *lines = &reading->chunk->lines;
  gsize index = reading->line;
  EmberText line = ember_line_index_get(lines, index);
  EmberText below = index + 1 < end ? ember_line_index_get(lines, index + 1) : (EmberText){0};
  EmberPerfHeader unused;
  EmberPerfLineType type = ember_perf_classify(self->layout, line, &unused);
  guint n_read = type == EMBER_PERF_FRAME ? ember_perf_frames_read(self->frames, line, known, below)
                                          : type != EMBER_PERF_OTHER;

  reading->line += MAX(n_read, 1);
  if (n_read > 0)
    return;
  ember_profile_builder_warn(self->builder, reading->first_line + index,
                             _("Skipped a line that is neither a sample nor a frame."));
  reading->is_sound = FALSE;
}

static void
read_up_to(EmberPerfStacks *self, Reading *reading, gsize end)
{
  while (reading->line < end) {
    gsize place = reading->plan->first_frame + reading->line - reading->record->body_line;
    EmberFrameId known = reading->chunk->frames.ids[place];

    /* The text may lie in another core's cache, so it pays not to touch it. */
    if (known != EMBER_NONE && reading->plan->is_plain) {
      ember_perf_frame_list_append(&self->list, known);
      reading->line++;
    } else {
      read_line(self, reading, known, end);
    }
  }
  ember_perf_frames_flush(self->frames);
}

/* Reads on to `line`, from where the text is to be remembered under `digest`. */
static void
read_to_outer(EmberPerfStacks *self, Reading *reading, gsize line, EmberDigest digest)
{
  read_up_to(self, reading, line);
  g_array_append_vals(self->outers, &(Outer){self->list.length, digest}, 1);
}

static void
read_unknown_lines(EmberPerfStacks *self, Reading *reading, EmberDigest callers)
{
  const EmberPerfRecord *record = reading->record;
  const Plan *plan = reading->plan;

  if (record->callers_line < plan->known_line) {
    read_to_outer(self, reading, record->callers_line, callers);
    for (gsize tail = count_tails(record); tail-- > 0;) {
      gsize line = get_tail_line(record, tail);

      if (line < plan->known_line &&
          (plan->is_plain || can_cut_at(&reading->chunk->lines, record, line)))
        read_to_outer(self, reading, line, reading->chunk->tails.digests[plan->first_tail + tail]);
    }
  }
  read_up_to(self, reading, plan->known_line);
}

static void
read_header_frame(EmberPerfStacks *self, const EmberLineIndex *lines, const EmberPerfRecord *record)
{
  EmberText line = ember_perf_find_frame(record->header.details);
  gboolean has_body = record->body_line < record->end_line;
  EmberPerfFrame frame;

  /* Where stacks stand below their headers, an address in the header is that of data. */
  if (line.length == 0 || (self->layout->has_call_chains &&
                           (!ember_perf_parse_frame(line, &frame) || frame.module.length == 0)))
    return;
  ember_perf_frames_read(self->frames, line, EMBER_NONE,
                         has_body ? ember_line_index_get(lines, record->body_line)
                                  : (EmberText){0});
  ember_perf_frames_flush(self->frames);
}

/* Puts all but the first `n_kept` frames on `stack`. */
static EmberStackId
push_frames(EmberPerfStacks *self, EmberStackId stack, gsize n_kept)
{
  while (self->list.length > n_kept)
    stack = ember_profile_builder_stack(self->builder, stack, self->list.ids[--self->list.length]);
  return stack;
}

void
ember_perf_stacks_expect(EmberPerfStacks *self, const EmberPerfChunk *chunk)
{
  for (guint i = 0; i < chunk->records->len; i++) {
    const Plan *plan = &g_array_index(chunk->plans, Plan, i);
    gsize n_lines = plan->known_line - g_array_index(chunk->records, EmberPerfRecord, i).body_line;

    if (n_lines > 0)
      ember_profile_builder_expect_stack(self->builder, plan->known_stack,
                                         chunk->frames.ids[plan->first_frame + n_lines - 1]);
  }
}

EmberStackId
ember_perf_stacks_add(EmberPerfStacks *self, const EmberPerfChunk *chunk, guint index,
                      guint64 first_line)
{
  const EmberPerfRecord *record = &g_array_index(chunk->records, EmberPerfRecord, index);
  const Plan *plan = &g_array_index(chunk->plans, Plan, index);
  Reading reading = {chunk, record, plan, first_line, record->body_line, TRUE};
  EmberStackId stack = plan->known_stack;

  g_array_set_size(self->outers, 0);
  read_unknown_lines(self, &reading, chunk->callers.digests[index]);
  if (self->list.length == 0 && record->callers_line == record->end_line)
    read_header_frame(self, &chunk->lines, record);

  /* Text with a skipped line is read again each time, so that each gets its warning. */
  for (guint i = self->outers->len; reading.is_sound && i-- > 0;) {
    const Outer *outer = &g_array_index(self->outers, Outer, i);

    stack = push_frames(self, stack, outer->n_inner);
    ember_digest_cache_add(self->by_text, outer->digest, stack);
  }
  return push_frames(self, stack, 0);
}
