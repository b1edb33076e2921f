/* Flame graphs as SVG: flamegraph.pl, inferno, py-spy, and async-profiler 1.x. A frame
 * is a `<rect>`, which gives its place, and a label, which gives its name and weight. */
#include "parsers/ember-format.h"
#include "parsers/formats/flamegraph/ember-frame-boxes.h"
#include "parsers/formats/flamegraph/ember-frame-label.h"
#include "parsers/formats/flamegraph/ember-own-svg.h"
#include "parsers/formats/flamegraph/ember-picture.h"
#include "parsers/syntax/ember-markup.h"
#include "parsers/syntax/ember-numerals.h"

#include <glib/gi18n.h>

#define COORDINATE_PLACES 6
#define NO_INPUT_MARK ">ERROR: No valid input"

/* A frame as the file gives it. */
typedef struct {
  EmberFrameBox box;
  EmberDecimal count;
  gboolean has_count;
  EmberDecimal exact_left; /* `fg:x` and `fg:w` */
  EmberDecimal exact_width;
  gboolean is_exact;
  EmberKind fill_kind; /* what its colour would mean in async-profiler */
} Frame;

typedef struct {
  EmberProfileBuilder *builder;
  EmberMarkup *markup;
  GArray *frames;

  /* The frame being read */
  Frame next;
  gboolean has_rect;
  gboolean has_label;
  gboolean is_in_group;
  GString *label;

  guint metric;
  gint64 factor;
  guint coordinate_places; /* the most that any `x` or `width` is written with */
  gboolean has_title;
  gboolean is_async_profiler;
  gboolean is_differential;
} Reader;

static EmberConfidence
sniff(EmberText head)
{
  if (!ember_markup_sniff(head, "<svg"))
    return EMBER_CONFIDENCE_NONE;
  if (ember_text_find(head, "%)</title>") || ember_text_find(head, "%)')\"") ||
      ember_text_find(head, " fg:w=") || ember_text_find(head, " ember:view=") ||
      ember_text_find(head, NO_INPUT_MARK))
    return EMBER_CONFIDENCE_CERTAIN;
  return ember_text_find(head, "id=\"frames\"") ? EMBER_CONFIDENCE_LIKELY : EMBER_CONFIDENCE_WEAK;
}

/* Rectangles */

static gboolean
is_coordinate(gint64 value)
{
  return value >= -EMBER_MAX_COORDINATE && value <= EMBER_MAX_COORDINATE;
}

/* In pixels or percent: a file keeps to one of them. An absent coordinate is 0. */
static gboolean
read_coordinate(const Reader *reader, const char *name, gint64 *value, guint *places)
{
  EmberText text = ember_text_trim(ember_markup_get_attribute(reader->markup, name));
  while (text.length > 0 && strchr("%px", text.data[text.length - 1]))
    text.length--;
  const char *point = ember_text_find(text, ".");
  if (point)
    *places = MAX(*places, MIN(text.data + text.length - point - 1, COORDINATE_PLACES));

  EmberDecimal decimal = {0};
  return (text.length == 0 || ember_text_to_decimal(text, &decimal)) &&
         ember_decimal_scale(decimal, ember_power_of_ten(COORDINATE_PLACES), value) &&
         is_coordinate(*value);
}

/* async-profiler 1.x varies five colours by adding a little to each channel. */
static EmberKind
read_fill_kind(EmberText fill)
{
  if (fill.length != strlen("#rrggbb") || fill.data[0] != '#')
    return EMBER_KIND_UNKNOWN;
  int red = g_ascii_xdigit_value(fill.data[1]);
  int green = g_ascii_xdigit_value(fill.data[3]);
  int blue = g_ascii_xdigit_value(fill.data[5]);

  if (green > red)
    return blue == green ? EMBER_KIND_INLINED : EMBER_KIND_JIT;
  if (green == red)
    return EMBER_KIND_CPP;
  return blue == 0 ? EMBER_KIND_KERNEL : EMBER_KIND_NATIVE;
}

static void
read_rect(Reader *reader)
{
  EmberMarkup *markup = reader->markup;
  Frame *frame = &reader->next;
  guint places = 0;
  guint y_places = 0;
  gint64 width = 0;

  *frame = (Frame){.box.line = ember_markup_get_line(markup)};
  reader->has_rect = read_coordinate(reader, "x", &frame->box.left, &places) &&
                     read_coordinate(reader, "width", &width, &places) &&
                     read_coordinate(reader, "y", &frame->box.y, &y_places) &&
                     is_coordinate(frame->box.left + width);
  if (!reader->has_rect) {
    ember_profile_builder_warn(reader->builder, frame->box.line,
                               _("Skipped a box whose position cannot be read."));
    return;
  }

  frame->box.right = frame->box.left + width;
  reader->coordinate_places = MAX(reader->coordinate_places, places);
  frame->fill_kind = read_fill_kind(ember_markup_get_attribute(markup, "fill"));
  frame->is_exact =
      ember_text_to_decimal(ember_markup_get_attribute(markup, "fg:x"), &frame->exact_left) &&
      ember_text_to_decimal(ember_markup_get_attribute(markup, "fg:w"), &frame->exact_width);
}

/* Labels */

static void
set_label(Reader *reader, EmberText text)
{
  g_string_append_len(g_string_truncate(reader->label, 0), text.data, text.length);
  reader->has_label = TRUE;
}

/* Before 2015 the label was the argument of a handler: s('LABEL'). */
static void
read_handler(Reader *reader)
{
  EmberText call = ember_markup_get_attribute(reader->markup, "onmouseover");
  if (ember_text_has_prefix(call, "s('") && ember_text_has_suffix(call, "%)')"))
    set_label(reader, (EmberText){call.data + strlen("s('"), call.length - strlen("s('')")});
}

static void
add_frame(Reader *reader)
{
  Frame *frame = &reader->next;
  EmberFrameLabel label = {0};
  EmberText text = {reader->label->str, reader->label->len};
  reader->has_label = reader->has_rect = FALSE;

  frame->has_count = ember_frame_label_parse(text, &label);
  if (frame->has_count) {
    frame->count = label.count;
    frame->box.is_root = ember_frame_label_is_root(&label);
    reader->is_differential |= label.is_differential;
    if (reader->metric == EMBER_NONE)
      reader->metric = ember_frame_label_add_metric(reader->builder, label.unit, &reader->factor);
    if (frame->box.is_root && !frame->is_exact && frame->fill_kind == EMBER_KIND_NATIVE &&
        ember_text_has_suffix(text, "00%)") && !ember_text_has_suffix(text, " 100%)"))
      reader->is_async_profiler = TRUE;
  } else if (reader->is_in_group) {
    label.name = text;
    ember_picture_warn_of_missing_count(reader->builder, frame->box.line);
  } else {
    return;
  }

  frame->box.frame = ember_profile_builder_named_frame(reader->builder, label.name);
  ember_profile_builder_charge(reader->builder, 2 * sizeof *frame);
  g_array_append_vals(reader->frames, frame, 1);
}

static void
read_heading(Reader *reader)
{
  EmberText id = ember_markup_get_attribute(reader->markup, "id");
  gboolean is_first = !reader->has_title && id.length == 0 && reader->frames->len == 0;
  if (!is_first && !ember_text_is(id, "title"))
    return;
  reader->has_title = TRUE;
  ember_profile_builder_set_title(reader->builder,
                                  ember_text_trim(ember_markup_read_content(reader->markup)));
}

static void
read_tag(Reader *reader)
{
  EmberMarkup *markup = reader->markup;
  if (ember_markup_opens(markup, "rect")) {
    read_rect(reader);
    read_handler(reader);
  } else if (ember_markup_opens(markup, "title")) {
    set_label(reader, ember_markup_read_content(markup));
  } else if (ember_markup_opens(markup, "g")) {
    reader->has_label = reader->has_rect = FALSE;
    reader->is_in_group = TRUE;
    read_handler(reader);
  } else if (ember_markup_opens(markup, "a")) {
    /* A link stands in for the group, or else lies between its title and its rectangle. */
    reader->has_label &= reader->is_in_group;
    reader->has_rect = FALSE;
    reader->is_in_group = TRUE;
  } else if (ember_markup_closes(markup, "g") || ember_markup_closes(markup, "a")) {
    reader->has_label = reader->has_rect = reader->is_in_group = FALSE;
  } else if (ember_markup_opens(markup, "text")) {
    read_heading(reader);
  }

  if (reader->has_label && reader->has_rect)
    add_frame(reader);
}

/* The tree */

typedef struct {
  gboolean is_exact;
  guint exact_places;
  guint count_places;
} Precision;

static Precision
find_precision(const Reader *reader)
{
  Precision precision = {TRUE};
  for (guint i = 0; i < reader->frames->len; i++) {
    const Frame *frame = &g_array_index(reader->frames, Frame, i);
    precision.is_exact &= frame->is_exact;
    precision.exact_places =
        MAX(precision.exact_places, MAX(frame->exact_left.decimals, frame->exact_width.decimals));
    precision.count_places = MAX(precision.count_places, frame->count.decimals);
  }
  return precision;
}

static gboolean
place_exactly(const Frame *frame, guint places, EmberFrameBox *box)
{
  gint64 width;
  return ember_decimal_scale(frame->exact_left, ember_power_of_ten(places), &box->left) &&
         ember_decimal_scale(frame->exact_width, ember_power_of_ten(places), &width) &&
         !__builtin_add_overflow(box->left, width, &box->right) && is_coordinate(box->left) &&
         is_coordinate(box->right);
}

static gboolean
add_box(const Reader *reader, const Frame *frame, const Precision *precision, gint64 scale,
        GArray *boxes)
{
  EmberFrameBox box = frame->box;
  box.weight = EMBER_UNKNOWN;
  if ((frame->has_count && !ember_decimal_scale(frame->count, scale, &box.weight)) ||
      (precision->is_exact && !place_exactly(frame, precision->exact_places, &box)))
    return FALSE;

  if (reader->is_async_profiler)
    box.frame = ember_picture_restate_kind(reader->builder, box.frame, frame->fill_kind);
  g_array_append_val(boxes, box);
  return TRUE;
}

/* A picture that has a frame of one sample cannot have found any too narrow. */
static gboolean
may_lack_frames(const Reader *reader, const Precision *precision)
{
  for (guint i = 0; i < reader->frames->len && precision->count_places == 0; i++) {
    const Frame *frame = &g_array_index(reader->frames, Frame, i);
    if (frame->has_count && frame->count.digits == 1)
      return FALSE;
  }
  return TRUE;
}

static gboolean
build_tree(const Reader *reader, gboolean is_cut, GError **error)
{
  /* Decimals of a time fit in its nanoseconds; those of a count stay decimals. */
  Precision precision = find_precision(reader);
  gint64 finest = ember_power_of_ten(precision.count_places);
  gint64 scale = reader->factor > 1 ? reader->factor : finest;
  guint decimals = reader->factor > 1 ? 0 : precision.count_places;

  g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(EmberFrameBox));
  for (guint i = 0; i < reader->frames->len; i++) {
    const Frame *frame = &g_array_index(reader->frames, Frame, i);
    if (!add_box(reader, frame, &precision, scale, boxes))
      return ember_refuse_weights(frame->box.line, error);
  }

  /* A box's edge and its parent's are each the sum of two rounded numbers. */
  gint64 rounding = 2 * ember_power_of_ten(COORDINATE_PLACES - reader->coordinate_places);
  EmberFrameBoxes picture = {boxes, precision.is_exact ? 0 : rounding, MAX(scale / finest, 1),
                             is_cut};
  g_autoptr(EmberTreeRows) tree = ember_tree_rows_new(reader->builder);
  ember_tree_rows_add_metric(tree, reader->metric, decimals);
  gboolean is_icicle = ember_frame_boxes_nest(&picture, tree, reader->builder);

  if (!reader->is_async_profiler)
    ember_profile_builder_set_may_be_reversed(reader->builder);
  else if (is_icicle)
    ember_tree_rows_set_reversed(tree);
  if (may_lack_frames(reader, &precision))
    ember_picture_note_dropped_frames(reader->builder);
  if (reader->is_differential)
    ember_picture_note_differential(reader->builder);
  return ember_tree_rows_finish(tree, error);
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberMarkup) markup = ember_markup_new(input, NULL);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
  g_autoptr(GString) label = g_string_new(NULL);
  Reader reader = {builder, markup, frames, .label = label, .metric = EMBER_NONE};

  while (ember_markup_next(markup)) {
    if (frames->len == 0 && ember_own_svg_starts(markup))
      return ember_own_svg_parse(markup, builder, error);
    read_tag(&reader);
  }

  if (reader.metric == EMBER_NONE)
    return ember_picture_refuse_empty(error);
  return build_tree(&reader, ember_markup_warn_if_cut(markup, builder), error);
}

const EmberFormat ember_format_flamegraph_svg = {
    .id = "flamegraph-svg",
    .name = N_("Flame graph SVG"),
    .sniff = sniff,
    .parse = parse,
};
