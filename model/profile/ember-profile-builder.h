/* The only way to fill a profile.
 *
 * Failure is sticky: past a limit or on overflow the builder keeps accepting calls, returns
 * harmless ids and reports the first error from ember_profile_builder_finish(). A parser needs to
 * check only in loops that do not read input. Text is copied and sanitized. */
#pragma once

#include "model/base/ember-limits.h"
#include "model/base/ember-scan.h"
#include "model/profile/ember-profile.h"

typedef struct _EmberProfileBuilder EmberProfileBuilder;

/* `limits` may be NULL for the defaults. */
EmberProfileBuilder *ember_profile_builder_new(const EmberLimits *limits);
void ember_profile_builder_free(EmberProfileBuilder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberProfileBuilder, ember_profile_builder_free)

/* Demangles, guesses kinds, recognises threads among the root frames and shifts times to start at
 * zero. Fails with EMBER_ERROR_EMPTY if no sample has weight. The builder is spent afterwards. */
EmberProfile *ember_profile_builder_finish(EmberProfileBuilder *self, GError **error);

/* The profile so far, for reading back what was added. Its columns move as they grow. */
const EmberProfile *ember_profile_builder_peek(EmberProfileBuilder *self);

/* Failure and limits */

const EmberLimits *ember_profile_builder_get_limits(EmberProfileBuilder *self);
/* FALSE, with a copy of the error, once the builder has failed. */
gboolean ember_profile_builder_check(EmberProfileBuilder *self, GError **error);
/* Takes `error`, and keeps it if it is the first. */
void ember_profile_builder_fail(EmberProfileBuilder *self, GError *error);
/* Counts memory that a parser is about to hold against the limit. FALSE once failed. */
gboolean ember_profile_builder_charge(EmberProfileBuilder *self, guint64 bytes);
/* Widens the memory limit for `bytes` more read from the file as it lies on disk. */
void ember_profile_builder_credit(EmberProfileBuilder *self, guint64 bytes);
guint64 ember_profile_builder_get_charged(EmberProfileBuilder *self);
/* The first string that was not UTF-8, as it is kept; or NULL. */
const char *ember_profile_builder_get_misspelt(EmberProfileBuilder *self);

/* What the profile is */

void ember_profile_builder_set_format(EmberProfileBuilder *self, const char *id);
void ember_profile_builder_set_title(EmberProfileBuilder *self, EmberText title);
void ember_profile_builder_set_structure(EmberProfileBuilder *self, EmberStructure structure);
void ember_profile_builder_set_time_unit(EmberProfileBuilder *self, EmberTimeUnit unit);
void ember_profile_builder_set_grouping(EmberProfileBuilder *self, EmberGrouping grouping);
void ember_profile_builder_set_may_be_reversed(EmberProfileBuilder *self);
void ember_profile_builder_set_perf_events(EmberProfileBuilder *self);
void ember_profile_builder_set_cut_short(EmberProfileBuilder *self);
/* Samples have no times, but are added in the order they were taken. */
void ember_profile_builder_set_ordered(EmberProfileBuilder *self);

/* Something was skipped or repaired at `line` (0 for nowhere in particular). After the first
 * hundred, warnings are only counted. */
void ember_profile_builder_warn(EmberProfileBuilder *self, guint64 line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Nothing is wrong, but the reader should know this. A repeated note is kept once. */
void ember_profile_builder_note(EmberProfileBuilder *self, const char *note);

/* Metrics */

/* Finds the metric called `name` or adds it, at any point; earlier samples weigh 0 in it. `label`
 * may be NULL. The default is the first unless set; if it has no weight, the first that has. */
guint ember_profile_builder_metric(EmberProfileBuilder *self, const char *name, EmberUnit unit,
                                   const char *label);
/* See EmberMetric.measure. Unless set, a metric measures what no other name does. */
void ember_profile_builder_set_measure(EmberProfileBuilder *self, guint metric,
                                       const char *measure);
void ember_profile_builder_set_default_metric(EmberProfileBuilder *self, guint metric);
/* Makes the profile a comparison: `metric` is "before", and the default metric "after". */
void ember_profile_builder_set_baseline_metric(EmberProfileBuilder *self, guint metric);
/* See EmberMetric.is_spread. */
void ember_profile_builder_set_spread(EmberProfileBuilder *self, guint metric);
/* For EMBER_STRUCTURE_NONE, whose frames do not add up to the total. */
void ember_profile_builder_set_total(EmberProfileBuilder *self, guint metric, EmberDecimal total);

/* Functions, frames and stacks. Equal arguments give the same id. */

/* A function is its symbol, module, file and line. Leave unknown fields zero. */
typedef struct {
  EmberText symbol;
  EmberText module;
  EmberText file;
  guint32 line;   /* of its definition: set it only to tell functions of one name apart */
  EmberKind kind; /* EMBER_KIND_UNKNOWN has it guessed */
  EmberText name; /* to display, where the file has one beside the symbol */
} EmberFunctionInfo;

EmberFunctionId ember_profile_builder_function(EmberProfileBuilder *self,
                                               const EmberFunctionInfo *info);
/* Gives a function that has no file this one, without changing what identifies it: for formats that
 * name the file only now and then. Returns whether `file` is the function's. */
gboolean ember_profile_builder_locate(EmberProfileBuilder *self, EmberFunctionId function,
                                      EmberText file);
EmberFrameId ember_profile_builder_frame(EmberProfileBuilder *self, EmberFunctionId function,
                                         guint32 line, EmberKind kind);
/* Returns its index in EmberProfile.mappings. */
guint32 ember_profile_builder_mapping(EmberProfileBuilder *self, EmberText path, EmberText build_id,
                                      guint64 start, guint64 end, guint64 offset);
/* See EmberMapping. Of several gaps, one in names counts before one in lines. */
void ember_profile_builder_set_gap(EmberProfileBuilder *self, guint32 mapping, EmberSymbolGap gap);
void ember_profile_builder_count_from_base(EmberProfileBuilder *self, guint32 mapping);
/* A frame that also knows its address. `mapping` is 0 if that is unknown. */
EmberFrameId ember_profile_builder_frame_at(EmberProfileBuilder *self, EmberFunctionId function,
                                            guint32 line, EmberKind kind, guint32 mapping,
                                            guint64 address);
/* EmberFrame.file for a line of `function` that is in `file`: 0 if that is empty or its own. */
guint32 ember_profile_builder_file(EmberProfileBuilder *self, EmberFunctionId function,
                                   EmberText file);
/* EmberFrame.address. */
guint32 ember_profile_builder_address(EmberProfileBuilder *self, guint32 mapping, guint64 address);
/* A frame with any of its fields. */
EmberFrameId ember_profile_builder_add_frame(EmberProfileBuilder *self, EmberFrame frame);
/* The frame for a bare name as flame graph tools write it. Understands the
 * suffixes `_[k]`, `_[j]`, `_[i]`, `_[w]`, `_[0]` and `_[1]`, and a trailing ` (file.py:12)`. */
EmberFrameId ember_profile_builder_named_frame(EmberProfileBuilder *self, EmberText name);
/* A hint that this name, which may be new, will be asked for soon. */
void ember_profile_builder_expect_name(EmberProfileBuilder *self, EmberText name);
/* Whether a function with this symbol has been added. */
gboolean ember_profile_builder_has_symbol(EmberProfileBuilder *self, EmberText symbol);
/* `frame` called from `parent`, which is EMBER_ROOT for the outermost frame. */
EmberStackId ember_profile_builder_stack(EmberProfileBuilder *self, EmberStackId parent,
                                         EmberFrameId frame);
/* A hint that this stack will be asked for soon. Waits for memory overlap if many come together. */
void ember_profile_builder_expect_stack(EmberProfileBuilder *self, EmberStackId parent,
                                        EmberFrameId frame);

/* Figures known exactly although the stacks are estimated. They add to earlier ones. */
void ember_profile_builder_add_exact(EmberProfileBuilder *self, EmberFunctionId function,
                                     guint metric, gint64 self_weight, gint64 total);
void ember_profile_builder_add_exact_calls(EmberProfileBuilder *self, EmberFunctionId function,
                                           gint64 calls);

/* Threads */

/* A thread is its name, pid and tid; either id may be EMBER_UNKNOWN. An empty name can be given
 * later, and otherwise is made from the ids. */
EmberThreadId ember_profile_builder_thread(EmberProfileBuilder *self, EmberText name, gint64 pid,
                                           gint64 tid);
/* Names it for display. It is still found by the arguments that added it. */
void ember_profile_builder_name_thread(EmberProfileBuilder *self, EmberThreadId thread,
                                       EmberText name);
/* Otherwise a process is named after its main thread, or its first. */
void ember_profile_builder_name_process(EmberProfileBuilder *self, EmberThreadId thread,
                                        EmberText name);
void ember_profile_builder_set_thread_origin(EmberProfileBuilder *self, EmberThreadId thread,
                                             EmberThreadOrigin origin);

/* Labels. Equal arguments give the same id. Those of threads, processes and files are made from the
 * threads. */

/* 0 if `key` or `value` is empty. */
EmberLabelId ember_profile_builder_label(EmberProfileBuilder *self, EmberText key, EmberText value);
/* The value is the number in decimal. `unit` may be empty. */
EmberLabelId ember_profile_builder_number_label(EmberProfileBuilder *self, EmberText key,
                                                gint64 number, EmberText unit);
/* Sorts `labels`, and passes over zeros and repeats. */
EmberLabelSetId ember_profile_builder_label_set(EmberProfileBuilder *self, EmberLabelId *labels,
                                                guint n_labels);

/* Markers and counters, in any order, on the clock of the samples. */

/* `thread` may be EMBER_NONE, and an instant's `duration` is 0. */
void ember_profile_builder_marker(EmberProfileBuilder *self, EmberText name, EmberText detail,
                                  EmberThreadId thread, gint64 time, gint64 duration);
/* Finds the counter or adds it. `unit` is a word such as "bytes" or "percent", or empty. */
guint32 ember_profile_builder_counter(EmberProfileBuilder *self, EmberText name, EmberText unit);
/* A value that is not finite is passed over. */
void ember_profile_builder_add_point(EmberProfileBuilder *self, guint32 counter, gint64 time,
                                     double value);

/* Samples */

/* Adds a sample that weighs nothing yet. `thread` is EMBER_NONE where the file has none, and
 * `stack` may be EMBER_ROOT for weight that lies under no function. */
EmberSampleId ember_profile_builder_sample(EmberProfileBuilder *self, EmberStackId stack,
                                           EmberThreadId thread);
/* These two add to the sample's weight; the second rescales the metric when it needs to. */
void ember_profile_builder_add_value(EmberProfileBuilder *self, EmberSampleId sample, guint metric,
                                     gint64 value);
void ember_profile_builder_add_decimal(EmberProfileBuilder *self, EmberSampleId sample,
                                       guint metric, EmberDecimal value);
/* In nanoseconds from any origin. Unless all samples of a metric get a time, it has none. */
void ember_profile_builder_set_time(EmberProfileBuilder *self, EmberSampleId sample, gint64 time,
                                    gint64 duration);
void ember_profile_builder_set_labels(EmberProfileBuilder *self, EmberSampleId sample,
                                      EmberLabelSetId labels);
void ember_profile_builder_set_calls(EmberProfileBuilder *self, EmberSampleId sample, gint64 calls);
/* Makes the sample a part of the metric's history (see ember-history.h), and gives it its time. */
void ember_profile_builder_set_held(EmberProfileBuilder *self, EmberSampleId sample, guint metric,
                                    gint64 amount, gint64 time, gint64 duration);
/* Gives each sample so far the stack that `image` has for its own. */
void ember_profile_builder_replace_stacks(EmberProfileBuilder *self, const EmberStackId *image);
/* See EmberProfile.sample_stated_self. */
void ember_profile_builder_set_stated_self(EmberProfileBuilder *self, EmberSampleId sample,
                                           gint64 weight);

/* A whole sample, for formats that have millions. */
typedef struct {
  gint64 time;
  gint64 duration;
  gint64 weight;
  EmberStackId stack;
  EmberThreadId thread;
  EmberLabelSetId labels;
  guint metric;
  guint sum_metric; /* a second one that gets the weight, or EMBER_NONE */
} EmberSampleRow;

/* The same as adding each with its time, weight and labels, but faster. */
void ember_profile_builder_add_rows(EmberProfileBuilder *self, const EmberSampleRow *rows,
                                    guint n_rows);

/* Adds one call of an event trace, in the order that EmberProfile.spans describes. Its self time
 * is added separately, as samples of `metric`. Returns its index, for an end learnt later. */
guint32 ember_profile_builder_span(EmberProfileBuilder *self, guint metric, EmberSpan span);
void ember_profile_builder_end_span(EmberProfileBuilder *self, guint32 span, gint64 end);
void ember_profile_builder_set_span_labels(EmberProfileBuilder *self, guint32 span,
                                           EmberLabelSetId labels);
