/* Frames in words, for labels, the status line, tooltips and the titles of an SVG. */
#pragma once

#include "model/base/ember-numbers.h"
#include "widgets/render/ember-layout.h"

/* Demangled, unless `raw`. */
const char *ember_branch_get_name(EmberViewTree *view_tree, const EmberBranch *branch,
                                  gboolean raw);

/* "1,567 samples, 60.11%", with "at least" where that is all that a list of frames tells, and the
 * change in a comparison. Weights are exact unless `numbers` are local. */
char *ember_describe_figures(EmberViewTree *view_tree, const EmberBranch *branch,
                             const EmberStyle *style, EmberNumberStyle numbers);
/* "name (1,567 samples, 60.11%)", with the share of `zoom` (nullable) if the branch is within it.
 */
char *ember_describe_branch(EmberViewTree *view_tree, const EmberBranch *branch,
                            const EmberBranch *zoom, const EmberStyle *style);
/* The same for a box, or "12 narrow frames (30 samples, 1.15%)" for a run of them. */
char *ember_describe_box(const EmberLayout *layout, const EmberBox *box);
/* The same on several lines, with the frame's self weight and module, or the frames of a fold. */
char *ember_describe_box_fully(const EmberLayout *layout, const EmberBox *box);
/* "12 runtime frames". With `names_ends`, its first and last function follow. */
char *ember_describe_fold(EmberViewTree *view_tree, EmberBranch *first, guint32 n_frames,
                          gboolean names_ends);
/* "17%" or "4.2%". */
char *ember_describe_rough_share(gint64 part, gint64 whole, EmberNumberStyle numbers);
/* "12 narrow frames", for a run. */
char *ember_describe_run_length(const EmberBox *box);
