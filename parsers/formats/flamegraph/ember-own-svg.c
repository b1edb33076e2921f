/* The SVG that Emberscope exports. Its frames come in preorder and state their depth and exact
 * weight, so no geometry is needed, however narrow they are. */
#include "parsers/formats/flamegraph/ember-own-svg.h"

#include "model/base/ember-error.h"
#include "model/symbols/ember-symbol.h"
#include "parsers/adapters/ember-tree-rows.h"
#include "parsers/formats/flamegraph/ember-frame-label.h"
#include "parsers/formats/flamegraph/ember-picture.h"
#include "parsers/syntax/ember-numerals.h"

#include <glib/gi18n.h>
#include <math.h>

/* Stored files depend on these numbers. */
static const EmberKind KINDS[] = {
    [0] = EMBER_KIND_UNKNOWN,     [1] = EMBER_KIND_NATIVE,  [2] = EMBER_KIND_CPP,
    [3] = EMBER_KIND_JAVA,        [4] = EMBER_KIND_JIT,     [5] = EMBER_KIND_C1,
    [6] = EMBER_KIND_INTERPRETED, [7] = EMBER_KIND_INLINED, [8] = EMBER_KIND_KERNEL,
    [9] = EMBER_KIND_WAKER,       [10] = EMBER_KIND_SCRIPT, [11] = EMBER_KIND_GROUP,
};
G_STATIC_ASSERT(G_N_ELEMENTS(KINDS) == EMBER_N_KINDS);

typedef struct {
  EmberTreeRow row;
  gint64 depth;
  EmberDecimal weight;
  double omitted_share; /* of its weight, in children that are not in the picture */
  gint64 omitted;       /* the same in the stated metric */
  /* Its function's figures in the whole profile, on one frame of each; else EMBER_UNKNOWN. */
  gint64 function_self;
  gint64 function_total;
  gboolean is_lower_bound;
} Frame;

typedef struct {
  EmberMarkup *markup;
  EmberProfileBuilder *builder;
  GArray *frames;
  GString *title; /* of the frame being read */

  guint metric;
  gboolean is_exact; /* the metric is stated; otherwise weights come from the titles */
  gint64 factor;
  guint decimals;
  gboolean states_omissions; /* the first release does not */
  gboolean is_partial;
} Reader;

guint
ember_own_svg_number_kind(EmberKind kind)
{
  guint number = G_N_ELEMENTS(KINDS) - 1;
  while (number > 0 && KINDS[number] != kind)
    number--;
  return number;
}

gboolean
ember_own_svg_starts(const EmberMarkup *markup)
{
  return ember_markup_opens(markup, "svg") && ember_markup_get_attribute(markup, "ember:view").data;
}

static EmberText
get(const Reader *reader, const char *attribute)
{
  return ember_markup_get_attribute(reader->markup, attribute);
}

/* 0 unless it is from 0 to `most`. */
static gint64
get_up_to(const Reader *reader, const char *attribute, gint64 most)
{
  gint64 value;
  return ember_text_to_int64(get(reader, attribute), &value) && value >= 0 && value <= most ? value
                                                                                            : 0;
}

static void
read_metric(Reader *reader)
{
  static const EmberUnit UNITS[] = {EMBER_UNIT_SAMPLES, EMBER_UNIT_COUNT, EMBER_UNIT_NANOSECONDS,
                                    EMBER_UNIT_BYTES};
  for (guint i = 0; i < G_N_ELEMENTS(UNITS); i++) {
    EmberUnit unit = UNITS[i];
    if (!ember_text_is(get(reader, "ember:unit"), ember_unit_to_string(unit)))
      continue;
    g_autofree char *name = ember_text_sanitize(get(reader, "ember:metric"));
    g_autofree char *label = ember_text_sanitize(get(reader, "ember:label"));
    reader->metric = ember_profile_builder_metric(reader->builder, name, unit, label);
    g_autofree char *measure = ember_text_sanitize(get(reader, "ember:measure"));
    ember_profile_builder_set_measure(reader->builder, reader->metric, measure);
    reader->decimals = get_up_to(reader, "ember:decimals", EMBER_MAX_DECIMALS);
    reader->is_exact = TRUE;
  }
}

static gboolean
read_weight(Reader *reader, const EmberFrameLabel *label, EmberDecimal *weight)
{
  if (reader->is_exact) {
    EmberText total = get(reader, "ember:total");
    weight->decimals = reader->decimals;
    return ember_text_to_int64(total.data ? total : get(reader, "fg:w"), &weight->digits);
  }
  if (!label)
    return FALSE;

  if (reader->metric == EMBER_NONE)
    reader->metric = ember_frame_label_add_metric(reader->builder, label->unit, &reader->factor);
  if (!ember_frame_label_get_weight(label, reader->factor, weight))
    return FALSE;
  reader->decimals = MAX(reader->decimals, weight->decimals);
  return TRUE;
}

static EmberFrameId
read_function(const Reader *reader, EmberText name)
{
  EmberText symbol = get(reader, "ember:symbol");
  EmberFunctionInfo info = {
      .symbol = symbol.data ? symbol : name,
      .module = get(reader, "ember:module"),
      .file = get(reader, "ember:file"),
      .line = get_up_to(reader, "ember:line", G_MAXUINT32),
      .name = name,
  };
  return ember_profile_builder_frame(
      reader->builder, ember_profile_builder_function(reader->builder, &info), 0,
      KINDS[get_up_to(reader, "ember:kind", G_N_ELEMENTS(KINDS) - 1)]);
}

static gint64
get_weight(const Reader *reader, const char *attribute, gint64 fallback)
{
  gint64 value;
  return ember_text_to_int64(get(reader, attribute), &value) && value >= -EMBER_MAX_WEIGHT &&
                 value <= EMBER_MAX_WEIGHT
             ? value
             : fallback;
}

static void
read_omissions(const Reader *reader, Frame *frame)
{
  gint64 total = get_weight(reader, "ember:total", get_weight(reader, "fg:w", 0));
  frame->omitted = get_weight(reader, "ember:omitted", 0);
  frame->omitted_share = total ? (double)frame->omitted / (double)total : 0;
  frame->function_self = get_weight(reader, "ember:function-self", EMBER_UNKNOWN);
  frame->function_total = get_weight(reader, "ember:function-total", EMBER_UNKNOWN);
  frame->is_lower_bound = ember_text_is(get(reader, "ember:lower-bound"), "true");
}

static void
read_frame(Reader *reader)
{
  EmberText title = {reader->title->str, reader->title->len};
  EmberFrameLabel label = {.name = title};
  gboolean has_label = ember_frame_label_parse(title, &label);
  Frame frame = {.row.line = ember_markup_get_line(reader->markup)};

  if (!ember_text_to_int64(get(reader, "ember:depth"), &frame.depth) || frame.depth < 0) {
    ember_profile_builder_warn(reader->builder, frame.row.line,
                               _("Skipped a box whose position cannot be read."));
    return;
  }
  if (!read_weight(reader, has_label ? &label : NULL, &frame.weight)) {
    frame.weight = (EmberDecimal){EMBER_UNKNOWN, 0};
    ember_picture_warn_of_missing_count(reader->builder, frame.row.line);
  }
  if (has_label && label.is_differential)
    ember_profile_builder_note(reader->builder, _("This is a differential graph. The figures are "
                                                  "those of its “after” side."));

  read_omissions(reader, &frame);
  EmberText name = get(reader, "ember:name");
  if (frame.depth == 0)
    frame.row.role = EMBER_ROW_SUM;
  else
    frame.row.frame = read_function(reader, name.data ? name : label.name);
  ember_profile_builder_charge(reader->builder, sizeof frame);
  g_array_append_val(reader->frames, frame);
}

/* Returns whether the file is cut short. */
static gboolean
read_frames(Reader *reader)
{
  EmberMarkup *markup = reader->markup;
  while (ember_markup_next(markup)) {
    if (ember_markup_opens(markup, "title")) {
      EmberText title = ember_markup_read_content(markup);
      g_string_append_len(g_string_truncate(reader->title, 0), title.data, title.length);
    } else if (ember_markup_opens(markup, "rect") && reader->title->len > 0 &&
               get(reader, "ember:depth").data) {
      read_frame(reader);
      g_string_truncate(reader->title, 0);
    } else if (ember_markup_opens(markup, "text") && ember_text_is(get(reader, "id"), "title")) {
      ember_profile_builder_set_title(reader->builder, ember_markup_read_content(markup));
    } else if (ember_markup_opens(markup, "script")) {
      reader->is_partial = ember_text_is(get(reader, "data-partial"), "true");
    }
  }
  return ember_markup_warn_if_cut(markup, reader->builder);
}

/* Ranked bars: the first frame is the total, and none of the others calls another. */
static void
build_list(const Reader *reader)
{
  EmberProfileBuilder *builder = reader->builder;
  EmberDecimal total = {0};
  for (guint i = 0; i < reader->frames->len; i++) {
    const Frame *frame = &g_array_index(reader->frames, Frame, i);
    if (frame->weight.digits == EMBER_UNKNOWN)
      continue;
    if (frame->depth == 0) {
      total = frame->weight;
      continue;
    }
    EmberStackId stack = ember_profile_builder_stack(builder, EMBER_ROOT, frame->row.frame);
    ember_profile_builder_add_decimal(builder,
                                      ember_profile_builder_sample(builder, stack, EMBER_NONE),
                                      reader->metric, frame->weight);
    /* A function that is listed twice has only a lower bound. */
    if (frame->is_lower_bound)
      ember_profile_builder_sample(builder, stack, EMBER_NONE);
  }
  ember_profile_builder_set_total(builder, reader->metric, total);
  ember_profile_builder_note(builder, _("This picture lists frames without their callers."));
}

static EmberFrameId
get_omitted_frame(const Reader *reader)
{
  return ember_profile_builder_named_frame(reader->builder, ember_text(EMBER_OMITTED_FRAMES));
}

/* Under --factor or --countname, only the titles say what the weights stand for. */
static gint64
weigh_omitted(const Reader *reader, const Frame *frame, gint64 total)
{
  const gint64 most = EMBER_MAX_WEIGHT;
  if (reader->is_exact)
    return frame->omitted;
  double omitted = total == EMBER_UNKNOWN ? 0 : frame->omitted_share * (double)total;
  return llround(CLAMP(omitted, (double)-most, (double)most));
}

/* The omitted frames keep the self weight of the functions that the picture does not name. */
static void
add_function_figures(const Reader *reader, gint64 omitted)
{
  EmberProfileBuilder *builder = reader->builder;
  const EmberProfile *profile = ember_profile_builder_peek(builder);
  const Frame *frames = (const Frame *)reader->frames->data;
  gboolean has_any = FALSE;
  gint64 unnamed = reader->frames->len ? frames[0].weight.digits : EMBER_UNKNOWN;
  if (unnamed == EMBER_UNKNOWN || profile->metrics[reader->metric].decimals != reader->decimals)
    return;
  for (guint i = 0; i < reader->frames->len; i++) {
    if (frames[i].is_lower_bound)
      return;
  }

  for (const Frame *frame = frames; frame < frames + reader->frames->len; frame++) {
    if (frame->depth == 0 || frame->function_self == EMBER_UNKNOWN ||
        frame->function_total == EMBER_UNKNOWN)
      continue;
    ember_profile_builder_add_exact(builder, profile->frames[frame->row.frame].function,
                                    reader->metric, frame->function_self, frame->function_total);
    unnamed = CLAMP(unnamed - frame->function_self, -EMBER_MAX_WEIGHT, EMBER_MAX_WEIGHT);
    has_any = TRUE;
  }
  if (!has_any || omitted == 0)
    return;
  EmberFrameId frame = get_omitted_frame(reader);
  ember_profile_builder_add_exact(builder, profile->frames[frame].function, reader->metric,
                                  CLAMP(unnamed, MIN(omitted, 0), MAX(omitted, 0)), omitted);
}

static gboolean
build_tree(const Reader *reader, gboolean is_reversed, gboolean is_cut, GError **error)
{
  g_autoptr(EmberTreeRows) tree = ember_tree_rows_new(reader->builder);
  ember_tree_rows_add_metric(tree, reader->metric, reader->decimals);
  if (reader->is_exact)
    ember_tree_rows_trust_totals(tree);
  if (is_reversed)
    ember_tree_rows_set_reversed(tree);

  gint64 all_omitted = 0;
  for (guint i = 0; i < reader->frames->len; i++) {
    const Frame *frame = &g_array_index(reader->frames, Frame, i);
    guint row = ember_tree_rows_add_at_depth(tree, frame->depth, &frame->row);
    EmberRowWeight *weight = ember_tree_rows_get_weight(tree, row, 0);
    weight->step = reader->factor;
    /* The tree refuses a weight this large, and says where it is. */
    if (frame->weight.digits != EMBER_UNKNOWN &&
        !ember_decimal_scale(frame->weight, ember_power_of_ten(reader->decimals), &weight->total))
      weight->total = G_MAXINT64;

    gint64 omitted = weigh_omitted(reader, frame, weight->total);
    if (omitted == 0)
      continue;
    EmberTreeRow child = {.frame = get_omitted_frame(reader), .line = frame->row.line};
    *ember_tree_rows_get_weight(tree, ember_tree_rows_add(tree, row, &child), 0) =
        (EmberRowWeight){omitted, EMBER_UNKNOWN, reader->factor};
    all_omitted = CLAMP(all_omitted + omitted, -EMBER_MAX_WEIGHT, EMBER_MAX_WEIGHT);
    ember_profile_builder_note(reader->builder,
                               _("Frames that were too narrow for the picture, or outside it, are "
                                 "shown together as “[omitted frames]”."));
  }
  if (reader->is_partial && !reader->states_omissions)
    ember_picture_note_dropped_frames(reader->builder);
  if (!ember_tree_rows_finish(tree, error))
    return FALSE;
  if (reader->is_exact && !is_cut)
    add_function_figures(reader, all_omitted);
  return TRUE;
}

gboolean
ember_own_svg_parse(EmberMarkup *markup, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
  g_autoptr(GString) title = g_string_new(NULL);
  Reader reader = {markup, builder, frames, title, EMBER_NONE, .factor = 1};

  if (!ember_text_is(get(&reader, "ember:view"), "graph")) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("This picture is of a timeline or a heat map. Only a flame graph can be "
                          "opened again."));
    return FALSE;
  }

  EmberText word = get(&reader, "ember:structure");
  EmberStructure structure = ember_text_is(word, "none")        ? EMBER_STRUCTURE_NONE
                             : ember_text_is(word, "estimated") ? EMBER_STRUCTURE_ESTIMATED
                                                                : EMBER_STRUCTURE_EXACT;
  reader.states_omissions = ember_text_is(get(&reader, "ember:omissions"), "stated");
  ember_profile_builder_set_structure(builder, structure);
  gboolean is_reversed = ember_text_is(get(&reader, "ember:reversed"), "true");
  read_metric(&reader);
  gboolean is_cut = read_frames(&reader);

  if (reader.metric == EMBER_NONE)
    return ember_picture_refuse_empty(error);
  if (structure != EMBER_STRUCTURE_NONE)
    return build_tree(&reader, is_reversed, is_cut, error);
  build_list(&reader);
  return TRUE;
}
