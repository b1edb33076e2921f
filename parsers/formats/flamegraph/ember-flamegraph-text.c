/* The text of a flame graph without its geometry, as copied out of a browser. It gives each frame's
 * total but not its caller, so the profile is a list and no tree is made up. */
#include "model/symbols/ember-symbol.h"
#include "parsers/ember-format.h"
#include "parsers/formats/flamegraph/ember-frame-label.h"
#include "parsers/formats/flamegraph/ember-picture.h"
#include "parsers/syntax/ember-numerals.h"

#include <glib/gi18n.h>
#include <math.h>

#define LINES_TO_SNIFF 400
#define MOST_LABEL_ENDS 8

typedef struct {
  EmberFrameId frame;
  EmberDecimal weight;
  gboolean is_thread;
} Listed;

typedef struct {
  EmberProfileBuilder *builder;
  GArray *frames; /* of Listed */
  GString *last_name;
  guint metric;
  gint64 factor;
  gboolean has_title;
  gboolean has_total;
  EmberDecimal total;
  double widest_percent;
  double implied_total; /* by the widest frame's share */
} Reader;

/* The text drawn in a frame may follow its label on the same line. */
static gboolean
parse_line(EmberText line, EmberFrameLabel *label)
{
  line = ember_text_trim(line);
  if (ember_frame_label_parse(line, label))
    return TRUE;

  EmberText rest = line;
  for (guint i = 0; i < MOST_LABEL_ENDS; i++) {
    const char *end = ember_text_find(rest, "%)");
    if (!end)
      break;
    rest = ember_text_between(end + 2, line.data + line.length);
    if (ember_frame_label_parse(ember_text_between(line.data, rest.data), label))
      return ember_text_has_suffix(rest, "..") || ember_text_equal(rest, label->name);
  }
  return FALSE;
}

static EmberConfidence
sniff(EmberText head)
{
  guint n_labels = 0;
  guint n_others = 0;
  gboolean has_root = FALSE;
  EmberText line;
  for (guint i = 0; i < LINES_TO_SNIFF && ember_text_next_line(&head, &line); i++) {
    EmberFrameLabel label;
    if (parse_line(line, &label)) {
      n_labels++;
      has_root |= ember_frame_label_is_root(&label);
    } else {
      n_others += line.length > 0;
    }
  }
  /* Each label may come with its drawn text, and the graph with a few headings. */
  return n_labels >= (has_root ? 2 : 3) && n_others <= n_labels + 10 ? EMBER_CONFIDENCE_CERTAIN
                                                                     : EMBER_CONFIDENCE_NONE;
}

static void
add_label(Reader *reader, const EmberFrameLabel *label, guint64 line)
{
  if (reader->metric == EMBER_NONE)
    reader->metric = ember_frame_label_add_metric(reader->builder, label->unit, &reader->factor);
  g_string_append_len(g_string_truncate(reader->last_name, 0), label->name.data,
                      label->name.length);

  EmberDecimal weight;
  if (!ember_frame_label_get_weight(label, reader->factor, &weight)) {
    ember_profile_builder_warn(reader->builder, line,
                               _("Skipped a frame whose weight is too large to count."));
    return;
  }

  if (!reader->has_total && ember_frame_label_is_root(label)) {
    reader->has_total = TRUE;
    reader->total = weight;
    return;
  }
  if (ember_decimal_to_double(label->percent) > reader->widest_percent) {
    reader->widest_percent = ember_decimal_to_double(label->percent);
    reader->implied_total = ember_decimal_to_double(weight) * 100 / reader->widest_percent;
  }
  Listed listed = {ember_profile_builder_named_frame(reader->builder, label->name), weight};
  ember_profile_builder_charge(reader->builder, sizeof listed);
  g_array_append_val(reader->frames, listed);
}

/* Headings, buttons and the text drawn in the frames stand between the labels. */
static void
read_other_line(Reader *reader, EmberText text, guint64 line)
{
  static const char *const CONTROLS[] = {"",   "Reset Zoom", "Search", "Reset Search",
                                         "ic", "Function:"};
  for (guint i = 0; i < G_N_ELEMENTS(CONTROLS); i++) {
    if (ember_text_is(text, CONTROLS[i]))
      return;
  }

  if (reader->metric == EMBER_NONE) {
    if (!reader->has_title)
      ember_profile_builder_set_title(reader->builder, text);
    reader->has_title = TRUE;
  } else if (!ember_text_has_suffix(text, "..") && !ember_text_has_suffix(text, "…") &&
             !ember_text_equal(text, (EmberText){reader->last_name->str, reader->last_name->len})) {
    ember_profile_builder_warn(reader->builder, line,
                               _("Skipped a line that is not a frame with its count."));
  }
}

static const char *
get_symbol(const Reader *reader, const Listed *listed)
{
  const EmberProfile *profile = ember_profile_builder_peek(reader->builder);
  return profile->functions[profile->frames[listed->frame].function].symbol;
}

/* A function such as `sha-256` looks like a thread too. But a thread's frame occurs once, and
 * together they divide up the whole graph. */
static void
mark_threads(Reader *reader)
{
  g_autofree guint *uses = g_new0(guint, ember_profile_builder_peek(reader->builder)->n_frames);
  Listed *frames = (Listed *)reader->frames->data;
  for (guint i = 0; i < reader->frames->len; i++)
    uses[frames[i].frame]++;

  double covered = 0;
  guint n_threads = 0;
  for (guint i = 0; i < reader->frames->len; i++) {
    gint64 pid;
    gint64 tid;
    frames[i].is_thread = uses[frames[i].frame] == 1 &&
                          ember_symbol_names_thread(get_symbol(reader, &frames[i]), &pid, &tid);
    covered += frames[i].is_thread ? ember_decimal_to_double(frames[i].weight) : 0;
    n_threads += frames[i].is_thread;
  }

  double total = ember_decimal_to_double(reader->total);
  double rounding = (double)n_threads * (double)reader->factor;
  if (covered >= total * 0.9 && covered <= total + rounding)
    return;
  for (guint i = 0; i < reader->frames->len; i++)
    frames[i].is_thread = FALSE;
}

static void
add_sample(const Reader *reader, const Listed *listed)
{
  EmberProfileBuilder *builder = reader->builder;
  EmberThreadId thread = EMBER_NONE;
  gint64 pid;
  gint64 tid;
  if (listed->is_thread && ember_symbol_names_thread(get_symbol(reader, listed), &pid, &tid)) {
    thread =
        ember_profile_builder_thread(builder, ember_text(get_symbol(reader, listed)), pid, tid);
    ember_profile_builder_set_thread_origin(builder, thread, EMBER_THREAD_FRAME);
  }
  EmberStackId stack = ember_profile_builder_stack(builder, EMBER_ROOT, listed->frame);
  ember_profile_builder_add_decimal(builder, ember_profile_builder_sample(builder, stack, thread),
                                    reader->metric, listed->weight);
}

static gboolean
estimate_total(Reader *reader, GError **error)
{
  const gint64 most = EMBER_MAX_WEIGHT;
  if (reader->implied_total <= 0 || reader->implied_total > (double)most) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The list has no “all” frame, so its total is unknown."));
    return FALSE;
  }
  reader->total = (EmberDecimal){llround(reader->implied_total), 0};
  ember_profile_builder_warn(reader->builder, 0,
                             _("The list has no “all” frame. Its total is estimated from the "
                               "rounded percentage of its widest frame."));
  return TRUE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Listed));
  g_autoptr(GString) last_name = g_string_new(NULL);
  Reader reader = {builder, frames, last_name, EMBER_NONE};

  for (EmberText line; ember_input_next_line(input, &line);) {
    EmberFrameLabel label;
    if (parse_line(line, &label))
      add_label(&reader, &label, ember_input_get_line_number(input));
    else
      read_other_line(&reader, ember_text_trim(line), ember_input_get_line_number(input));
  }

  if (frames->len == 0)
    return ember_picture_refuse_empty(error);
  if (!reader.has_total && !estimate_total(&reader, error))
    return FALSE;

  ember_profile_builder_set_structure(builder, EMBER_STRUCTURE_NONE);
  mark_threads(&reader);
  for (guint i = 0; i < frames->len; i++)
    add_sample(&reader, &g_array_index(frames, Listed, i));
  ember_profile_builder_set_total(builder, reader.metric, reader.total);
  ember_profile_builder_note(builder, _("This is the text of a flame graph without its geometry. "
                                        "The original SVG would give the full graph."));
  return TRUE;
}

const EmberFormat ember_format_flamegraph_text = {
    .id = "frame-list",
    .name = N_("Text of a flame graph"),
    .sniff = sniff,
    .parse = parse,
};
