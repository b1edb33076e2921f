/* Folded stacks: lines of "root;child;leaf COUNT", or with two counts for before and after. */
#include "parsers/ember-format.h"
#include "parsers/input/ember-chunks.h"
#include "parsers/input/ember-digest-cache.h"
#include "parsers/stacks/ember-folded-scan.h"

#include <glib/gi18n.h>

#define BANNER_SURVEY_SIZE (64 * 1024)
#define MOST_BANNER_LINES 40
#define LONGEST_SENTENCE 200
#define HEADER_SIZE 256
#define UNENDED_STACK_SIZE (1024 * 1024)
/* So many lines with two counts before the first with one are hardly chance. */
#define MANY_TWO_COUNT_LINES 20

/* Building */

/* A line that ends in two numbers. The first is a count only if every line has two. */
typedef struct {
  EmberStackId caller;
  EmberText leaf; /* with the first number */
  EmberDecimal count;
} Undecided;

typedef struct {
  EmberProfileBuilder *builder;
  EmberDigestCache *frames; /* by name */
  guint metric;
  GArray *callers; /* of EmberStackId: the root, and the stack down to each caller on this line */
  guint64 line_number;
  gboolean has_one_count;
  GArray *undecided;
  GStringChunk *leaves;
} Parser;

/* An empty name, as in "a;;b" or "a;b;", adds no frame. */
static EmberStackId
push_name(Parser *self, EmberStackId caller, EmberText name)
{
  if (name.length == 0)
    return caller;
  return ember_profile_builder_stack(self->builder, caller,
                                     ember_profile_builder_named_frame(self->builder, name));
}

static EmberSampleId
add_sample(Parser *self, EmberStackId stack, EmberDecimal count)
{
  EmberSampleId sample = ember_profile_builder_sample(self->builder, stack, EMBER_NONE);

  ember_profile_builder_add_decimal(self->builder, sample, self->metric, count);
  return sample;
}

static gboolean
split_first_count(EmberText leaf, EmberText *name, EmberDecimal *count)
{
  gsize start = leaf.length;

  while (start > 0 && !g_ascii_isspace(leaf.data[start - 1]))
    start--;
  *name = ember_text_trim((EmberText){leaf.data, start});
  return start > 0 && ember_text_to_decimal(ember_text_after(leaf, start), count);
}

static void
decide_on_one_count(Parser *self, EmberText leaf)
{
  EmberDecimal count;
  EmberText name;

  self->has_one_count = TRUE;
  if (ember_folded_split(leaf, &name, &count) == EMBER_FOLDED_BAD_COUNT)
    ember_profile_builder_warn(self->builder, self->line_number,
                               _("The first of two counts is too large or not a number, so the "
                                 "file is not read as a comparison and only last numbers count."));
  else if (self->undecided->len >= MANY_TWO_COUNT_LINES)
    ember_profile_builder_warn(self->builder, self->line_number,
                               _("The lines above have two counts but this has one, so the file is "
                                 "not read as a comparison and only last numbers count."));
  for (guint i = 0; i < self->undecided->len; i++) {
    const Undecided *line = &g_array_index(self->undecided, Undecided, i);

    add_sample(self, push_name(self, line->caller, line->leaf), line->count);
  }
}

static void
decide_on_two_counts(Parser *self)
{
  guint baseline = ember_profile_builder_metric(self->builder, "before", EMBER_UNIT_SAMPLES, NULL);

  ember_profile_builder_set_measure(self->builder, baseline, EMBER_MEASURE_UNSTATED);
  ember_profile_builder_set_baseline_metric(self->builder, baseline);
  for (guint i = 0; i < self->undecided->len; i++) {
    const Undecided *line = &g_array_index(self->undecided, Undecided, i);
    EmberDecimal before;
    EmberText name;

    if (split_first_count(line->leaf, &name, &before))
      ember_profile_builder_add_decimal(
          self->builder, add_sample(self, push_name(self, line->caller, name), line->count),
          baseline, before);
  }
}

static void
add_undecided(Parser *self, EmberStackId caller, EmberText leaf, EmberDecimal count)
{
  EmberDecimal first;
  EmberText name;

  if (split_first_count(leaf, &name, &first)) {
    Undecided line = {caller, leaf, count};

    if (!ember_profile_builder_charge(self->builder, sizeof line + leaf.length))
      return;
    line.leaf.data = g_string_chunk_insert_len(self->leaves, leaf.data, (gssize)leaf.length);
    g_array_append_val(self->undecided, line);
    return;
  }
  decide_on_one_count(self, leaf);
  add_sample(self, push_name(self, caller, leaf), count);
}

/* Pushes a name that the scan has looked up as the entry `index` of `batch`. */
static EmberStackId
push_scanned(Parser *self, EmberStackId stack, EmberText name, const EmberDigestBatch *batch,
             gsize index)
{
  EmberFrameId frame = batch->ids[index];

  if (frame == EMBER_NONE) {
    if (name.length == 0)
      return stack;
    frame = ember_profile_builder_named_frame(self->builder, name);
    ember_digest_cache_add(self->frames, batch->digests[index], frame);
  }
  return ember_profile_builder_stack(self->builder, stack, frame);
}

/* In the scan, the line's new callers start at `first`, and its leaf is at `leaf`. */
static void
add_line(Parser *self, const EmberFoldedLine *line, const EmberFoldedScan *scan, gsize first,
         gsize leaf)
{
  EmberStackId *stacks;
  EmberStackId caller;

  g_array_set_size(self->callers, line->n_shared + line->n_new + 1);
  stacks = &g_array_index(self->callers, EmberStackId, line->n_shared);
  for (guint32 i = 0; i < line->n_new; i++)
    stacks[i + 1] =
        push_scanned(self, stacks[i], scan->caller_names[first + i], &scan->callers, first + i);
  caller = stacks[line->n_new];
  if (self->has_one_count)
    add_sample(self, push_scanned(self, caller, line->leaf, &scan->leaves, leaf), line->count);
  else
    add_undecided(self, caller, line->leaf, line->count);
}

static gpointer
new_scan(gconstpointer parser)
{
  return ember_folded_scan_new(((const Parser *)parser)->frames);
}

static void
commit_chunk(gpointer parser, gpointer data, guint64 first_line)
{
  Parser *self = parser;
  const EmberFoldedScan *scan = data;
  gsize n_callers = 0, n_leaves = 0;

  for (guint i = 0; i < scan->lines->len; i++) {
    const EmberFoldedLine *line = &g_array_index(scan->lines, EmberFoldedLine, i);

    self->line_number = first_line + line->index;
    if (line->type == EMBER_FOLDED_STACK)
      add_line(self, line, scan, n_callers, n_leaves++);
    else if (line->type == EMBER_FOLDED_BAD_COUNT)
      ember_profile_builder_warn(self->builder, self->line_number,
                                 _("Skipped a line whose count is too large or not a number."));
    else
      ember_profile_builder_warn(self->builder, self->line_number,
                                 _("Skipped a line that does not end in a count."));
    n_callers += line->n_new;
  }
}

/* "Samples taken: 1200" and "Sampling at a rate of 99" have the shape of a stack of one frame. */
static gboolean
is_sentence(EmberText stack, EmberText file)
{
  g_autofree char *text = g_strndup(stack.data, stack.length);
  g_autofree char *as_root = g_strconcat("\n", text, ";", NULL);

  return g_regex_match_simple("^[^;]*( [a-z]+ [a-z]+\\b[^;]*|[:=])$|^[A-Z][a-z]+ "
                              "[^;]*\\b(at|for|of|to|every|pid|process)$",
                              text, G_REGEX_RAW, 0) &&
         !ember_text_find(file, as_root);
}

static void
skip_banner(EmberInput *input, EmberProfileBuilder *builder)
{
  EmberText head = ember_input_peek(input, BANNER_SURVEY_SIZE);
  guint n_lines = 0;
  EmberText rest;
  EmberText line;

  head.length = MIN(head.length, BANNER_SURVEY_SIZE);
  rest = head;
  for (guint n = 1; n <= MOST_BANNER_LINES && ember_text_next_line(&rest, &line); n++) {
    EmberDecimal count;
    EmberText stack;

    if (ember_folded_split(line, &stack, &count) != EMBER_FOLDED_STACK)
      continue;
    if (stack.length > LONGEST_SENTENCE || !is_sentence(stack, head) || !ember_text_find(rest, ";"))
      break;
    n_lines = n;
  }
  while (n_lines-- && ember_input_next_line(input, &line)) {
    if (line.length && line.data[0] != '#')
      ember_profile_builder_warn(builder, ember_input_get_line_number(input),
                                 _("Skipped a line of other text above the stacks."));
  }
}

/* Counts are samples of anything, unless Austin's header says what it has measured. */
static guint
add_metric(EmberProfileBuilder *builder, EmberText head)
{
  static const struct {
    const char *line;
    EmberMetric metric;
  } modes[] = {
      {"\n# mode: wall", {"wall", EMBER_MEASURE_WALL, EMBER_UNIT_COUNT, "µs"}},
      {"\n# mode: cpu", {"cpu", EMBER_MEASURE_CPU, EMBER_UNIT_COUNT, "µs"}},
      {"\n# mode: memory", {"memory", EMBER_MEASURE_IN_USE, EMBER_UNIT_BYTES}},
  };
  EmberMetric stated = {"samples", EMBER_MEASURE_UNSTATED, EMBER_UNIT_SAMPLES};
  guint metric;

  head.length = MIN(head.length, HEADER_SIZE);
  for (gsize i = 0; i < G_N_ELEMENTS(modes); i++) {
    if (ember_text_has_prefix(head, "# austin: ") && ember_text_find(head, modes[i].line))
      stated = modes[i].metric;
  }
  metric = ember_profile_builder_metric(builder, stated.name, stated.unit, stated.label);
  ember_profile_builder_set_measure(builder, metric, stated.measure);
  return metric;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  static const EmberChunkFuncs funcs = {new_scan, ember_folded_scan_free, ember_folded_scan_chunk,
                                        commit_chunk};
  g_autoptr(GArray) callers = g_array_new(FALSE, FALSE, sizeof(EmberStackId));
  g_autoptr(GArray) undecided = g_array_new(FALSE, FALSE, sizeof(Undecided));
  g_autoptr(GStringChunk) leaves = g_string_chunk_new(4096);
  g_autoptr(EmberDigestCache) frames = ember_digest_cache_new();
  Parser self = {builder, frames, .callers = callers, .undecided = undecided, .leaves = leaves};
  EmberStackId root = EMBER_ROOT;

  self.metric = add_metric(builder, ember_input_peek(input, HEADER_SIZE));
  g_array_append_val(callers, root);
  skip_banner(input, builder);
  ember_input_parse_chunks(input, &funcs, &self);
  if (!self.has_one_count && undecided->len)
    decide_on_two_counts(&self);
  return TRUE;
}

/* Recognising */

/* Frames are joined by bare semicolons; prose and code put a space after theirs. */
static gboolean
has_several_frames(EmberText stack)
{
  gsize length = ember_folded_name_length(stack);

  return length + 1 < stack.length && !g_ascii_isspace(stack.data[length + 1]);
}

static gboolean
is_one_word(EmberText stack)
{
  EmberDecimal count;
  EmberText name;

  if (split_first_count(stack, &name, &count))
    stack = name;
  for (gsize i = 0; i < stack.length; i++) {
    if ((guchar)stack.data[i] <= ' ' || stack.data[i] == ',')
      return FALSE;
  }
  return stack.length && !ember_text_to_decimal(stack, &count) &&
         !strchr(":=", stack.data[stack.length - 1]);
}

/* "2024-03-01 12:00:01 …" or "12:00:01 …", as the lines of a log do. */
static gboolean
starts_with_date(EmberText line)
{
  line = ember_text_after(line, ember_text_has_prefix(line, "["));
  return line.length > 10 && g_ascii_isdigit(line.data[0]) &&
         ((line.data[4] == '-' && line.data[7] == '-') ||
          (line.data[2] == ':' && line.data[5] == ':')) &&
         memchr(line.data, ' ', 11);
}

/* The start of a stack so deep that its count lies beyond the head. */
static gboolean
is_unended_stack(EmberText head)
{
  return head.length >= UNENDED_STACK_SIZE && !memchr(head.data, '\n', head.length) &&
         has_several_frames(head);
}

static EmberConfidence
sniff(EmberText head)
{
  guint n_stacks = 0;
  guint n_words = 0;
  guint n_phrases = 0;
  guint n_other = 0;
  EmberText line;

  if (is_unended_stack(head))
    return EMBER_CONFIDENCE_WEAK;
  while (ember_text_next_line(&head, &line)) {
    EmberDecimal count;
    EmberText stack;
    EmberFoldedLineType type = ember_folded_split(line, &stack, &count);

    if (type == EMBER_FOLDED_NOTHING)
      continue;
    if (type == EMBER_FOLDED_NO_COUNT || starts_with_date(line))
      n_other++;
    else if (has_several_frames(stack))
      n_stacks++;
    else if (is_one_word(stack))
      n_words++;
    else
      n_phrases++;
  }
  if (n_stacks && n_stacks + n_words >= n_other && n_stacks * 4 >= n_phrases)
    return EMBER_CONFIDENCE_LIKELY;
  if (n_words > (n_other + n_phrases) * 4 || (n_stacks > 1 && n_stacks * 4 >= n_other + n_phrases))
    return EMBER_CONFIDENCE_WEAK;
  return EMBER_CONFIDENCE_NONE;
}

const EmberFormat ember_format_folded = {"folded", N_("Folded stacks"), sniff, parse};
