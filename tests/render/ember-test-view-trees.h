/* View trees of each sort that the renderer draws, from text. */
#pragma once

#include "model/tree/ember-view-tree.h"

/* From folded lines: see ember_test_profile(). */
EmberViewTree *ember_test_view_tree(const char *lines);
/* A comparison of two such texts. */
EmberViewTree *ember_test_comparison(const char *before, const char *after);
/* One sample in a stack of `level1` to `levelDEPTH`, and one in `other`. */
EmberViewTree *ember_test_deep_stack(int depth);
/* A list of frames with a total of 100: `parse` at 60, and `read` at 25 and at 10. */
EmberViewTree *ember_test_frame_list(void);

/* The branch at "outer;inner"; asserts that there is one. */
EmberBranch *ember_test_branch(EmberViewTree *view_tree, const char *path);
