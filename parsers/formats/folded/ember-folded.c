/* Folded stacks: lines of "root;child;leaf COUNT", or with two counts for before and after. */
#include "parsers/ember-format.h"
#include "parsers/formats/folded/ember-folded-prose.h"
#include "parsers/formats/folded/ember-folded-scan.h"
#include "parsers/io/ember-chunks.h"
#include "parsers/io/ember-digest-cache.h"
#include "parsers/io/ember-prompt.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEADER_SIZE 256
#define UNENDED_STACK_SIZE (1024 * 1024)
/* So many lines with two counts before the first with one are hardly chance. */
#define MANY_TWO_COUNT_LINES 20
/* Beyond so many, a name is cached only when it comes again. */
#define MANY_FRAMES 32768
#define PREFETCH_DISTANCE 8

/* Building */

/* A line that ends in two numbers. The first is a count only if every line has two. */
typedef struct {
  EmberStackId caller;
  EmberText leaf; /* with the first number */
  EmberDecimal count;
} Undecided;

/* A line of one frame that may be a banner or a footer, until the other stacks have told. */
typedef struct {
  EmberText text; /* before the last number */
  EmberText name; /* the same without a first count */
  EmberDecimal count;
  guint64 line;
  double sum_above; /* of the stacks */
  gboolean is_known;
} Doubtful;

typedef struct {
  EmberProfileBuilder *builder;
  EmberDigestCache *frames; /* by name */
  guint metric;
  GArray *callers; /* of EmberStackId: the root, and the stack down to each caller on this line */
  guint64 line_number;
  gboolean has_one_count;
  GArray *undecided;
  GArray *doubtful;
  double sum; /* of the counts so far */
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
  guint baseline =
      ember_add_metric(self->builder, "before", EMBER_UNIT_SAMPLES, EMBER_MEASURE_UNSTATED);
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

/* Other text */

static void
warn_of_other_text(Parser *self)
{
  ember_profile_builder_warn(self->builder, self->line_number,
                             _("Skipped a line of other text that ends in a number."));
}

static gboolean
hold_if_doubtful(Parser *self, EmberText text, EmberDecimal count)
{
  Doubtful line = {text, text, count, self->line_number, self->sum};
  EmberDecimal first;

  if (self->has_one_count || !split_first_count(text, &line.name, &first))
    line.name = text;
  if (!ember_folded_names_sum(line.name) && !ember_folded_is_prose(line.name) &&
      (line.name.length == text.length || !ember_folded_is_prose(text)))
    return FALSE;
  if (ember_profile_builder_charge(self->builder, sizeof line + text.length)) {
    line.text.data = line.name.data =
        g_string_chunk_insert_len(self->leaves, text.data, (gssize)text.length);
    g_array_append_val(self->doubtful, line);
  }
  return TRUE;
}

static gboolean
is_close(double a, double b)
{
  return fabs(a - b) <= 1e-9 * fabs(a);
}

/* A name that other stacks have is a function. A sum is that of the whole file, or in joined files
 * that of the stacks since the last one. */
static void
settle_doubtful(Parser *self)
{
  double summed = 0;

  for (guint i = 0; i < self->doubtful->len; i++) {
    Doubtful *line = &g_array_index(self->doubtful, Doubtful, i);

    line->is_known = ember_profile_builder_has_symbol(self->builder, line->name) ||
                     ember_digest_cache_find(self->frames, ember_digest(line->name)) != EMBER_NONE;
  }
  for (guint i = 0; i < self->doubtful->len; i++) {
    const Doubtful *line = &g_array_index(self->doubtful, Doubtful, i);
    gboolean is_known = line->is_known;
    double count = ember_decimal_to_double(line->count);

    self->line_number = line->line;
    if (!is_known && !ember_folded_names_sum(line->name)) {
      warn_of_other_text(self);
    } else if (!is_known &&
               (is_close(count, self->sum) || is_close(count, line->sum_above - summed))) {
      ember_profile_builder_warn(self->builder, line->line,
                                 _("Skipped a line that sums up the stacks."));
      summed = line->sum_above;
    } else {
      if (!is_known && g_ascii_isupper(line->name.data[0]))
        ember_profile_builder_warn(self->builder, line->line,
                                   _("This line reads like a sum, but the stacks do not add up to "
                                     "it, so it counts as a stack."));
      if (self->has_one_count)
        add_sample(self, push_name(self, EMBER_ROOT, line->text), line->count);
      else
        add_undecided(self, EMBER_ROOT, line->text, line->count);
    }
  }
}

/* A command line with a semicolon in it. */
static gboolean
is_command(EmberText root, EmberText leaf, EmberDecimal count)
{
  const char *space = root.length ? memchr(root.data, ' ', root.length) : NULL;
  g_autofree char *line = NULL;

  /* Every prompt ends in a sign and a space, and few names hold one. */
  while (space && (space == root.data || !strchr("$#%>+", space[-1])))
    space = memchr(space + 1, ' ', root.data + root.length - space - 1);
  if (!space)
    return FALSE;
  line = g_strdup_printf("%.*s %" G_GINT64_FORMAT, (int)(leaf.data + leaf.length - root.data),
                         root.data, count.digits);
  return ember_is_prompt(ember_text(line));
}

/* Lines */

/* Pushes a name that the scan has looked up as the entry `index` of `batch`. */
static EmberStackId
push_scanned(Parser *self, EmberStackId stack, EmberText name, const EmberDigestBatch *batch,
             gsize index)
{
  EmberFrameId frame = batch->ids[index];

  if (frame == EMBER_NONE) {
    if (name.length == 0)
      return stack;
    EmberFrameId first_new = ember_profile_builder_peek(self->builder)->n_frames;
    frame = ember_profile_builder_named_frame(self->builder, name);
    if (frame < first_new || frame < MANY_FRAMES)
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
  if (line->n_shared == 0 && line->n_new == 0 && hold_if_doubtful(self, line->leaf, line->count))
    return;
  if (line->n_shared == 0 && line->n_new > 0 &&
      is_command(scan->caller_names[first], line->leaf, line->count)) {
    warn_of_other_text(self);
    return;
  }
  self->sum += ember_decimal_to_double(line->count);
  if (self->has_one_count)
    add_sample(self, push_scanned(self, caller, line->leaf, &scan->leaves, leaf), line->count);
  else
    add_undecided(self, caller, line->leaf, line->count);
}

/* Lines that are no stacks shift the guess at a later leaf's index, which only spoils a hint. */
static void
expect_new_names(Parser *self, const EmberFoldedScan *scan, const EmberFoldedLine *later,
                 gsize caller, gsize leaf)
{
  caller += PREFETCH_DISTANCE;
  leaf += PREFETCH_DISTANCE;
  if (caller < scan->callers.length && scan->callers.ids[caller] == EMBER_NONE)
    ember_profile_builder_expect_name(self->builder, scan->caller_names[caller]);
  if (leaf < scan->leaves.length && scan->leaves.ids[leaf] == EMBER_NONE)
    ember_profile_builder_expect_name(self->builder, later->leaf);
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

    if (i + PREFETCH_DISTANCE < scan->lines->len)
      expect_new_names(self, scan, line + PREFETCH_DISTANCE, n_callers, n_leaves);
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
  g_autoptr(GArray) doubtful = g_array_new(FALSE, FALSE, sizeof(Doubtful));
  g_autoptr(GStringChunk) leaves = g_string_chunk_new(4096);
  g_autoptr(EmberDigestCache) frames = ember_digest_cache_new();
  Parser self = {
      builder,         frames, .callers = callers, .undecided = undecided, .doubtful = doubtful,
      .leaves = leaves};
  EmberStackId root = EMBER_ROOT;

  self.metric = add_metric(builder, ember_input_peek(input, HEADER_SIZE));
  g_array_append_val(callers, root);
  ember_input_parse_chunks(input, &funcs, &self);
  settle_doubtful(&self);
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
