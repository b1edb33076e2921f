/* Words the figures of a frame, of its function and of the profile. */
#include "widgets/panels/ember-frame-facts.h"

#include "model/profile/ember-units.h"
#include "model/symbols/ember-symbol.h"
#include "model/tree/ember-verdict.h"
#include "widgets/common/ember-wording.h"

#include <glib/gi18n.h>

static void
clear_fact(gpointer data)
{
  EmberFact *fact = data;
  g_free(fact->label);
  g_free(fact->total);
  g_free(fact->self);
}

/* Takes `total` and `self`. */
static void
add_fact(GArray *facts, const char *label, char *total, char *self)
{
  EmberFact fact = {ember_wording_bound(label), total, self};
  g_array_append_val(facts, fact);
}

static void
add_detail(EmberFacts *facts, const char *label, const char *text)
{
  if (*text)
    add_fact(facts->details, label, ember_wording_bound(text), NULL);
}

static void
add_note(EmberFacts *facts, const char *note)
{
  if (note)
    g_string_append_printf(facts->notes, "%s%s", facts->notes->len ? "\n\n" : "", note);
}

static void
add_heading(EmberFacts *facts, const char *label, const EmberFigures *figures)
{
  add_fact(facts->figures, label, g_strdup(_("Total")),
           figures->self == EMBER_UNKNOWN ? NULL : g_strdup(_("Self")));
  g_array_index(facts->figures, EmberFact, facts->figures->len - 1).is_heading = TRUE;
}

static void
add_amounts(EmberFacts *facts, const EmberCallTree *tree, const char *label,
            const EmberFigures *figures)
{
  add_fact(
      facts->figures, label,
      ember_wording_qualify(ember_wording_amount(tree, figures->total), figures->is_lower_bound),
      figures->self == EMBER_UNKNOWN ? NULL : ember_wording_amount(tree, figures->self));
}

static void
add_shares(EmberFacts *facts, const char *label, const EmberFigures *figures, gint64 whole)
{
  add_fact(facts->figures, label,
           ember_wording_qualify(ember_format_share(figures->total, whole, EMBER_NUMBERS_LOCAL),
                                 figures->is_lower_bound),
           figures->self == EMBER_UNKNOWN
               ? NULL
               : ember_format_share(figures->self, whole, EMBER_NUMBERS_LOCAL));
}

static const char *
name_weight(const EmberCallTree *tree)
{
  if (tree->baseline)
    return _("After");
  switch (tree->metric->unit) {
  case EMBER_UNIT_SAMPLES:
    return _("Samples");
  case EMBER_UNIT_NANOSECONDS:
    return _("Time");
  case EMBER_UNIT_BYTES:
    return _("Size");
  default:
    return *tree->metric->label ? ember_format_label(tree->metric, EMBER_NUMBERS_LOCAL)
                                : _("Count");
  }
}

static gboolean
is_filtered(const EmberCallTree *tree)
{
  return ember_call_tree_get_total(tree) != tree->weights->whole;
}

static void
add_weights(EmberFacts *facts, const EmberCallTree *tree, const EmberFigures *figures)
{
  add_amounts(facts, tree, name_weight(tree), figures);
  add_shares(facts, is_filtered(tree) ? _("Of filtered") : _("Of profile"), figures,
             ember_call_tree_get_whole(tree));
  if (is_filtered(tree) && !tree->metric->has_negatives)
    add_shares(facts, _("Of profile"), figures, tree->weights->whole);
}

static void
add_comparison(EmberFacts *facts, const EmberCallTree *tree, EmberFunctionId function,
               const EmberFigures *figures)
{
  EmberFigures before = {.total = figures->baseline_total, .self = figures->baseline_self};
  EmberChange change = ember_change_measure(tree, function, figures);

  add_amounts(facts, tree, _("Before"), &before);
  add_shares(facts, _("Of baseline"), &before, tree->baseline->magnitude[EMBER_ROOT]);
  add_fact(facts->figures, _("Change"), ember_wording_change(tree, &change.total),
           ember_wording_change(tree, &change.self));
  if (tree->comparison->calibration.noise.basis != EMBER_NOISE_UNKNOWN)
    add_fact(facts->figures, _("Within noise"),
             g_strdup(change.total.verdict == EMBER_SAME ? _("Yes") : _("No")),
             g_strdup(change.self.verdict == EMBER_SAME ? _("Yes") : _("No")));
}

static void
add_calls_and_change(EmberFacts *facts, const EmberCallTree *tree, EmberFunctionId function,
                     const EmberFigures *figures)
{
  if (figures->calls != EMBER_UNKNOWN) {
    add_fact(facts->figures, _("Calls"), ember_wording_count(figures->calls), NULL);
    add_fact(facts->figures, _("Per call"),
             ember_wording_average(tree, figures->total, figures->calls),
             figures->self == EMBER_UNKNOWN
                 ? NULL
                 : ember_wording_average(tree, figures->self, figures->calls));
  }
  if (tree->baseline)
    add_comparison(facts, tree, function, figures);
}

static void
describe_frame(EmberFacts *facts, EmberAnalysis *analysis, const EmberBranch *branch,
               gboolean is_only_frame)
{
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  const EmberBranch *zoom = ember_analysis_get_zoom(analysis);
  EmberFigures figures = {branch->self, branch->total, branch->calls, branch->baseline_self,
                          branch->baseline_total};

  add_heading(facts, is_only_frame ? _("Its Only Frame") : _("This Frame"), &figures);
  add_weights(facts, tree, &figures);
  if (zoom->parent && ember_branch_is_within(branch, zoom))
    add_shares(facts, _("Of zoom"), &figures, zoom->total);
  if (branch->parent)
    add_shares(facts, _("Of parent"), &figures, branch->parent->total);
  if (branch->stated_self != EMBER_UNKNOWN) {
    add_fact(facts->figures, _("Stated in file"), g_strdup(""),
             ember_wording_amount(tree, branch->stated_self));
    add_note(facts,
             _("Self is the total less the callees that the file lists. The file states "
               "less, so it leaves some callees out, as when a row is collapsed on export."));
  }
  add_calls_and_change(facts, tree, branch->function, &figures);
}

static void
describe_function(EmberFacts *facts, EmberAnalysis *analysis, const EmberFigures *figures,
                  const EmberZoomWeights *in_zoom)
{
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  g_autofree char *count = ember_wording_count(figures->n_frames);
  g_autofree char *heading =
      g_strdup_printf(ngettext("Its %s Frame", "All %s Frames", figures->n_frames), count);

  add_heading(facts, figures->n_frames > 1 ? heading : _("Function"), figures);
  add_weights(facts, tree, figures);
  if (in_zoom)
    add_shares(facts, _("Of zoom"), &(EmberFigures){.self = in_zoom->self, .total = in_zoom->total},
               ember_analysis_get_zoom(analysis)->total);
  add_calls_and_change(facts, tree, ember_analysis_get_selected_function(analysis), figures);
  if (figures->is_lower_bound)
    add_note(facts, !ember_profile_has_stacks(tree->profile)
                        ? _("Its frames may lie within one another, so only the widest is counted.")
                        : _("The frames that the picture left out may hold more of it."));
}

static void
describe_selection(EmberFacts *facts, EmberAnalysis *analysis, const EmberBranch *branch,
                   const EmberZoomWeights *in_zoom)
{
  const EmberProfile *profile = ember_analysis_get_tree(analysis)->profile;
  const EmberFunction *function = &profile->functions[branch->function];
  const EmberFigures *figures = &ember_analysis_get_functions(analysis)->figures[branch->function];
  g_autofree char *place = function->line && *function->file
                               ? g_strdup_printf("%s:%u", function->file, function->line)
                               : g_strdup(function->file);

  facts->title = ember_wording_bound(ember_analysis_get_name(analysis, branch->function));
  if (branch->kind != EMBER_KIND_UNKNOWN)
    add_detail(facts, _("Kind"), ember_kind_get_label(branch->kind));
  if (!function->is_row)
    add_detail(facts, _("Module"), function->module);
  add_detail(facts, _("File"), place);

  gboolean has_frames = ember_profile_has_stacks(profile);
  gboolean is_only_frame = figures->n_frames == 1 && figures->total == branch->total &&
                           figures->self == branch->self && figures->calls == branch->calls;
  if (has_frames)
    describe_frame(facts, analysis, branch, is_only_frame);
  if (!has_frames || (!is_only_frame && figures->n_frames > 0))
    describe_function(facts, analysis, figures, in_zoom);
}

static void
add_count(EmberFacts *facts, const char *label, gint64 count)
{
  if (count > 0)
    add_fact(facts->details, label, ember_wording_count(count), NULL);
}

static void
describe_comparison(EmberFacts *facts, const EmberCallTree *tree)
{
  g_autofree char *method = ember_verdict_dup_method(tree);

  facts->title = ember_verdict_dup_totals(tree, ember_metric_get_title(tree->profile, tree->metric),
                                          EMBER_NUMBERS_LOCAL);
  add_note(facts, method);
}

static void
describe_recording(EmberFacts *facts, EmberAnalysis *analysis)
{
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  const EmberProfile *profile = tree->profile;

  facts->title = ember_wording_bound(*profile->title ? profile->title : _("Profile"));
  add_detail(facts, _("Format"), profile->format);
  add_detail(facts, _("Metric"), tree->metric->name);
  add_fact(facts->details, _("Total"),
           ember_format_weight(tree->metric, tree->weights->whole, EMBER_NUMBERS_LOCAL), NULL);
  if (is_filtered(tree))
    add_fact(
        facts->details, _("Filtered to"),
        ember_format_weight(tree->metric, ember_call_tree_get_total(tree), EMBER_NUMBERS_LOCAL),
        NULL);
  if (profile->timing == EMBER_TIMING_TIMES)
    add_fact(facts->details, _("Duration"),
             ember_format_elapsed(profile->duration, profile->time_unit, EMBER_NUMBERS_LOCAL),
             NULL);
  add_count(facts, _("Threads"), ember_profile_count_threads(profile));
  add_count(facts, _("Functions"), ember_analysis_get_functions(analysis)->n_listed);
}

static void
describe_profile(EmberFacts *facts, EmberAnalysis *analysis)
{
  const EmberCallTree *tree = ember_analysis_get_tree(analysis);
  const EmberProfile *profile = tree->profile;

  if (tree->baseline)
    describe_comparison(facts, tree);
  else
    describe_recording(facts, analysis);
  for (guint i = 0; i < profile->notes->len; i++) {
    g_autofree char *note = ember_wording_bound(profile->notes->pdata[i]);
    add_note(facts, note);
  }
}

static EmberFacts *
new_facts(void)
{
  EmberFacts *self = g_new0(EmberFacts, 1);
  self->details = g_array_new(FALSE, FALSE, sizeof(EmberFact));
  self->figures = g_array_new(FALSE, FALSE, sizeof(EmberFact));
  self->notes = g_string_new(NULL);
  g_array_set_clear_func(self->details, clear_fact);
  g_array_set_clear_func(self->figures, clear_fact);
  return self;
}

EmberFacts *
ember_facts_new(EmberAnalysis *analysis, const EmberZoomWeights *in_zoom)
{
  EmberFacts *self = new_facts();
  describe_selection(self, analysis, ember_analysis_get_selection(analysis), in_zoom);
  return self;
}

EmberFacts *
ember_facts_new_for_profile(EmberAnalysis *analysis)
{
  EmberFacts *self = new_facts();
  describe_profile(self, analysis);
  add_note(self, ember_wording_structure(ember_analysis_get_tree(analysis)->profile));
  return self;
}

void
ember_facts_free(EmberFacts *self)
{
  g_free(self->title);
  g_array_unref(self->details);
  g_array_unref(self->figures);
  g_string_free(self->notes, TRUE);
  g_free(self);
}

EmberZoomWeights
ember_zoom_weights_measure(const EmberCallTree *tree, const guint8 *zoom_marks,
                           EmberFunctionId function)
{
  g_autofree guint8 *marks = ember_call_tree_mark_function(tree, function);
  EmberZoomWeights weights = {0};
  for (EmberNodeId node = 0; node < tree->shape->n_nodes; node++) {
    if (!zoom_marks[node] || !marks[node])
      continue;
    weights.total += tree->weights->self[node];
    if (tree->shape->function[node] == function)
      weights.self += tree->weights->self[node];
  }
  return weights;
}
