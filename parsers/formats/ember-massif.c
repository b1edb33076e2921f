/* Valgrind's Massif: snapshots of the heap, some with a tree from allocation sites to callers. */
#include "model/base/ember-intern.h"
#include "model/symbols/ember-redact.h"
#include "parsers/adapters/ember-source-frames.h"
#include "parsers/adapters/ember-stack-dump.h"

#include <glib/gi18n.h>

#define MILLISECOND 1000000
/* The node for the bytes of a snapshot that has no tree. Node 0 is the trees' root. */
#define UNDETAILED 1

/* The snapshots share their nodes. */
typedef struct {
  guint32 callee;
  EmberFrameId frame;
  EmberStackId stack; /* EMBER_NONE until it is needed */
} Node;

typedef struct {
  guint32 node;
  gint64 bytes;      /* less those of the children so far */
  gint64 n_children; /* still to come */
} Branch;

typedef struct {
  gint64 time;
  gint64 heap;
  gint64 extra;
  gint64 stacks;
  gboolean has_tree;
  gboolean is_peak;
  GArray *branches; /* of Branch: those that hold bytes of their own */
} Snapshot;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  EmberSourceFrames *frames;
  guint metric;
  gint64 time_step;
  GArray *nodes;
  EmberIntern node_ids; /* from a callee's number and a line's text */
  GString *key;
  GArray *open;     /* of Branch: the path to the latest line */
  Snapshot current; /* being read */
  Snapshot last;    /* whole, and lasting until the next */
  Snapshot peak;
  gboolean is_within; /* a snapshot has begun and not ended */
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  return ember_text_has_prefix(ember_text_trim(head), "desc:") &&
                 ember_text_find(head, "\ntime_unit:")
             ? EMBER_CONFIDENCE_CERTAIN
             : EMBER_CONFIDENCE_NONE;
}

/* Frames */

static EmberFrameId
add_stand_in(Reader *self, const char *name)
{
  EmberFunctionInfo info = {.symbol = ember_text(name), .kind = EMBER_KIND_GROUP};

  return ember_profile_builder_frame(
      self->builder, ember_profile_builder_function(self->builder, &info), 0, EMBER_KIND_UNKNOWN);
}

/* Takes the last group off "name (file:line)" or "name (in module)". Both parts hold parentheses of
 * their own. */
static gint64
take_place(EmberFunctionInfo *info)
{
  EmberText text = info->symbol;
  gsize at = text.length, depth = 0;
  guint32 line = 0;

  if (!ember_text_has_suffix(text, ")"))
    return 0;
  do {
    at--;
    depth += (text.data[at] == ')') - (text.data[at] == '(');
  } while (depth > 0 && at > 0);
  if (at == 0 || text.data[at - 1] != ' ')
    return 0;

  EmberText place = {text.data + at + 1, text.length - at - 2};
  if (ember_dump_skip(&place, "in "))
    info->module = ember_text_get_base_name(place);
  else if (ember_text_find(place, ":"))
    info->file = ember_dump_split_line(place, &line);
  else
    return 0;
  info->symbol.length = at - 1;
  return line;
}

static EmberFrameId
add_frame(Reader *self, EmberText text)
{
  g_autofree char *stand_in = NULL;

  if (ember_dump_skip(&text, "0x")) {
    ember_dump_span(&text, EMBER_HEX_DIGITS);
    ember_dump_skip(&text, ": ");
  }

  EmberFunctionInfo info = {text};
  gint64 line = take_place(&info);
  if (info.symbol.length == 0 || ember_text_is(info.symbol, "???")) {
    stand_in = info.module.length
                   ? g_strdup_printf("[%.*s]", (int)info.module.length, info.module.data)
                   : g_strdup("[unknown]");
    info.symbol = ember_text(stand_in);
  }
  return ember_source_frames_add(self->frames, &info, line);
}

static guint32
add_node(Reader *self, guint32 callee, EmberFrameId frame)
{
  Node node = {callee, frame, self->nodes->len ? EMBER_NONE : EMBER_ROOT};

  g_array_append_val(self->nodes, node);
  return self->nodes->len - 1;
}

static guint32
find_node(Reader *self, guint32 callee, EmberText text)
{
  const gboolean is_lumped = ember_text_has_prefix(text, "in ");

  g_string_append_len(g_string_truncate(self->key, 0), (const char *)&callee, sizeof callee);
  g_string_append_len(self->key, text.data, is_lumped ? 0 : (gssize)text.length);

  EmberText key = {self->key->str, self->key->len};
  const EmberInternEntry *known = ember_intern_find(&self->node_ids, key);
  if (known)
    return known->value;
  ember_profile_builder_charge(self->builder, key.length + 2 * (sizeof *known + sizeof(Node)));

  EmberFrameId frame = is_lumped ? add_stand_in(self, "[below threshold]") : add_frame(self, text);
  return ember_intern_add(&self->node_ids, key, add_node(self, callee, frame))->value;
}

/* The way from a node to the tree's root is its stack. */
static EmberSampleId
add_sample(Reader *self, guint32 index)
{
  Node *nodes = (Node *)self->nodes->data, *node = &nodes[index];

  if (node->stack == EMBER_NONE) {
    if (index == UNDETAILED)
      node->frame = add_stand_in(self, "[snapshot without stacks]");
    node->stack = EMBER_ROOT;
    for (guint32 at = index; at > 0 && ember_profile_builder_charge(self->builder, sizeof at);
         at = nodes[at].callee)
      node->stack = ember_profile_builder_stack(self->builder, node->stack, nodes[at].frame);
  }
  return ember_profile_builder_sample(self->builder, node->stack, EMBER_NONE);
}

/* Snapshots */

static void
copy_snapshot(Snapshot *to, const Snapshot *from)
{
  GArray *branches = g_array_set_size(to->branches, 0);

  *to = *from;
  to->branches = g_array_append_vals(branches, from->branches->data, from->branches->len);
}

static void
hold_last(Reader *self, gint64 until)
{
  const Snapshot *last = &self->last;

  for (guint i = 0; i < last->branches->len; i++) {
    const Branch *branch = &g_array_index(last->branches, Branch, i);

    ember_profile_builder_set_held(self->builder, add_sample(self, branch->node), self->metric,
                                   branch->bytes, last->time, until - last->time);
  }
}

static void
add_point(Reader *self, const char *name, gint64 bytes)
{
  guint32 counter =
      ember_profile_builder_counter(self->builder, ember_text(name), ember_text("bytes"));

  ember_profile_builder_add_point(self->builder, counter, self->current.time, (double)bytes);
}

static void
end_snapshot(Reader *self)
{
  Snapshot *current = &self->current;
  const Snapshot *peak = &self->peak;

  /* Snapshots of one time follow each other by the least step. */
  current->time = MAX(current->time, self->last.time + 1);
  /* Even an empty heap is a state, from which the times count. */
  if (!current->has_tree || current->branches->len == 0) {
    Branch all = {current->heap ? UNDETAILED : 0, current->heap};
    g_array_append_val(current->branches, all);
  }
  if (current->has_tree)
    ember_profile_builder_marker(self->builder, ember_text("detailed snapshot"), (EmberText){0},
                                 EMBER_NONE, current->time, 0);
  add_point(self, "heap used", current->heap);
  add_point(self, "heap overhead", current->extra);
  if (current->stacks > 0)
    add_point(self, "stacks", current->stacks);

  hold_last(self, current->time);
  copy_snapshot(&self->last, current);
  if (current->is_peak || (!peak->is_peak && (current->has_tree == peak->has_tree
                                                  ? current->heap > peak->heap
                                                  : current->has_tree && current->heap)))
    copy_snapshot(&self->peak, current);
  self->is_within = FALSE;
}

/* "nCHILDREN: BYTES text", of which the counts of children give the depth. */
static gboolean
read_branch(Reader *self, EmberText line)
{
  GArray *open = self->open;
  Branch branch = {0};

  if (!ember_dump_skip(&line, "n") || !ember_dump_number(&line, &branch.n_children) ||
      !ember_dump_skip(&line, ": ") || !ember_dump_number(&line, &branch.bytes) ||
      branch.bytes < 0 || branch.n_children < 0)
    return FALSE;
  if (open->len > 0) {
    Branch *parent = &g_array_index(open, Branch, open->len - 1);

    parent->n_children--;
    parent->bytes -= branch.bytes;
    if (parent->bytes < 0)
      return FALSE;
    branch.node = find_node(self, parent->node, ember_text_trim(line));
  }
  if (open->len > ember_input_get_limits(self->input)->most[EMBER_LIMIT_DEPTH])
    ember_input_refuse(self->input, EMBER_LIMIT_DEPTH);
  g_array_append_val(open, branch);

  while (open->len > 0 && (branch = g_array_index(open, Branch, open->len - 1)).n_children == 0) {
    if (branch.bytes > 0)
      g_array_append_val(self->current.branches, branch);
    g_array_set_size(open, open->len - 1);
  }
  if (open->len == 0)
    end_snapshot(self);
  return TRUE;
}

static gboolean
read_field(Reader *self, EmberText line)
{
  Snapshot *current = &self->current;
  const struct {
    const char *key;
    gint64 *value;
    gint64 step;
  } fields[] = {
      {"time=", &current->time, self->time_step},
      {"mem_heap_B=", &current->heap, 1},
      {"mem_heap_extra_B=", &current->extra, 1},
      {"mem_stacks_B=", &current->stacks, 1},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
    gint64 number;

    if (!ember_dump_skip(&line, fields[i].key))
      continue;
    if (!ember_text_to_int64(line, &number) || number < 0 ||
        number > EMBER_MAX_TIME / 2 / fields[i].step)
      return FALSE;
    *fields[i].value = number * fields[i].step;
    return TRUE;
  }
  if (ember_text_is(line, "heap_tree=empty")) {
    end_snapshot(self);
    return TRUE;
  }
  current->is_peak = ember_text_is(line, "heap_tree=peak");
  current->has_tree = current->is_peak || ember_text_is(line, "heap_tree=detailed");
  return current->has_tree;
}

static gboolean
read_time_unit(Reader *self, EmberText unit, GError **error)
{
  if (ember_text_is(unit, "ms")) {
    self->time_step = MILLISECOND;
  } else if (ember_text_is(unit, "i")) {
    ember_profile_builder_set_time_unit(self->builder, EMBER_TIME_INSTRUCTIONS);
    ember_profile_builder_note(
        self->builder, _("Massif counted instructions instead of time, so --range takes billions "
                         "of instructions. Its --time-unit=ms records real time."));
  } else if (ember_text_is(unit, "B")) {
    ember_profile_builder_set_time_unit(self->builder, EMBER_TIME_BYTES);
    ember_profile_builder_note(
        self->builder, _("Massif counted bytes allocated and freed instead of time, so --range "
                         "takes billions of bytes. Its --time-unit=ms records real time."));
  } else {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, _("The time unit “%.*s” is unknown."),
                (int)MIN(unit.length, 40), unit.data);
    return FALSE;
  }
  return TRUE;
}

static void
skip_snapshot(Reader *self)
{
  ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                             _("Skipped a snapshot that is damaged."));
  self->is_within = FALSE;
}

static gboolean
read_line(Reader *self, EmberText line, GError **error)
{
  if (ember_text_has_prefix(line, "snapshot=")) {
    if (self->is_within)
      skip_snapshot(self);
    self->current = (Snapshot){.branches = g_array_set_size(self->current.branches, 0)};
    g_array_set_size(self->open, 0);
    self->is_within = TRUE;
  } else if (self->is_within) {
    /* Valgrind's other tools write such files with a different quantity in each snapshot. */
    if (self->current.has_tree && self->open->len == 0 && ember_text_find(line, " : ")) {
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                          _("It is a Valgrind execution tree, not a run of Massif. Write it to a "
                            "file whose name ends in “.kcg”, and open that."));
      return FALSE;
    }
    if (!(self->current.has_tree ? read_branch(self, line) : read_field(self, line)))
      skip_snapshot(self);
  } else if (ember_dump_skip(&line, "cmd:")) {
    g_autofree char *program = ember_redact_command(ember_text_trim(line));
    ember_profile_builder_set_title(self->builder, ember_text(program));
  } else if (ember_dump_skip(&line, "time_unit:")) {
    if (self->last.time < 0)
      return read_time_unit(self, ember_text_trim(line), error);
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("It holds several runs of Massif. Open each as a file of its own."));
    return FALSE;
  }
  return TRUE;
}

static void
finish(Reader *self)
{
  const Snapshot *peak = &self->peak;

  if (self->is_within) {
    ember_profile_builder_set_cut_short(self->builder);
    ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                               _("The file is cut short; it was read as far as it is sound."));
  }
  hold_last(self, self->last.time + self->time_step);
  for (guint i = 0; i < peak->branches->len; i++) {
    const Branch *branch = &g_array_index(peak->branches, Branch, i);

    ember_profile_builder_add_value(self->builder, add_sample(self, branch->node), self->metric,
                                    branch->bytes);
  }
  if (!peak->is_peak && peak->has_tree)
    ember_profile_builder_note(self->builder, _("No snapshot is marked as the peak, so the largest "
                                                "that has stacks is shown."));
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberSourceFrames) frames = ember_source_frames_new(builder);
  g_autoptr(GStringChunk) keys = g_string_chunk_new(65536);
  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(Node));
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Branch));
  g_autoptr(GArray) current = g_array_new(FALSE, FALSE, sizeof(Branch));
  g_autoptr(GArray) last = g_array_new(FALSE, FALSE, sizeof(Branch));
  g_autoptr(GArray) peak = g_array_new(FALSE, FALSE, sizeof(Branch));
  Reader reader = {
      .input = input,
      .builder = builder,
      .frames = frames,
      .metric = ember_add_metric(builder, "peak", EMBER_UNIT_BYTES, EMBER_MEASURE_IN_USE),
      .time_step = 1,
      .nodes = nodes,
      .key = key,
      .open = open,
      .current = {.branches = current},
      .last = {.time = -1, .branches = last},
      .peak = {.branches = peak},
  };
  gboolean is_sound = TRUE;
  EmberText line;

  ember_intern_init(&reader.node_ids, keys);
  while (nodes->len <= UNDETAILED)
    add_node(&reader, 0, EMBER_ROOT);
  while (is_sound && ember_input_next_line(input, &line)) {
    line = ember_text_trim(line);
    if (line.length > 0 && line.data[0] != '#')
      is_sound = read_line(&reader, line, error);
  }
  if (is_sound)
    finish(&reader);
  ember_intern_clear(&reader.node_ids);
  return is_sound;
}

const EmberFormat ember_format_massif = {"massif", N_("Massif heap profile"), sniff, parse};
