/* The two kinds of text that Go's runtime prints stacks in. */
#pragma once

#include "parsers/adapters/ember-stack-dump.h"

/* Each goroutine on its own: debug=2, a panic or SIGQUIT. */
gboolean ember_go_is_dump(EmberText head);
void ember_go_read_dump(EmberInput *input, EmberProfileBuilder *builder);

/* Equal stacks once, with their counts: debug=1. */
gboolean ember_go_is_counted(EmberText head);
gboolean ember_go_read_counted(EmberInput *input, EmberProfileBuilder *builder, GError **error);

/* A count, named and measured as in the binary form of the same profile. */
guint ember_go_add_count(EmberProfileBuilder *builder, const char *name);
/* `place` is "file:line". */
EmberFrameId ember_go_frame(EmberProfileBuilder *builder, EmberText function, EmberText place,
                            EmberKind kind);
/* Appends the labels in `{"key":"value", …}` to an array of EmberLabelId. */
void ember_go_read_labels(EmberProfileBuilder *builder, EmberText text, GArray *labels);
/* Gives the sample those labels, and empties the array. */
void ember_go_take_labels(EmberProfileBuilder *builder, EmberSampleId sample, GArray *labels);
