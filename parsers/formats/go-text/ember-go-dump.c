/* Goroutine dumps:
 *
 *   goroutine 9 [chan receive, 5 minutes]:
 *   main.consume(0xc000012345)
 *           /src/main.go:30 +0x26
 *   created by main.main in goroutine 1
 *           /src/main.go:70 +0x24e
 */
#include "model/profile/ember-label-names.h"
#include "parsers/formats/go-text/ember-go-text.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  guint metric;
  GArray *frames;
  GArray *labels;
  GString *call;    /* the line that waits for its place */
  gint64 goroutine; /* EMBER_UNKNOWN between stacks */
  gboolean is_past_creator;
  EmberFaultCount other_lines;
} Reader;

/* `status` is what the brackets hold. A crash prints more between the id and them. */
static gboolean
read_header(EmberText line, gint64 *id, EmberText *status)
{
  EmberText rest;

  if (!ember_dump_skip(&line, "goroutine ") || !ember_dump_number(&line, id) ||
      !ember_text_has_suffix(line, ":"))
    return FALSE;
  const char *open = ember_text_find(line, " [");
  return open &&
         ember_dump_split_last(ember_text_after(line, open + 2 - line.data), "]", status, &rest);
}

/* Leaves "file:line" of "file:line +0x26 fp=0x…", or is FALSE. */
static gboolean
read_place(EmberText *line)
{
  static const char *const extras[] = {" fp=0x", " pc=0x", " +0x"};
  EmberText place = *line, file, digits;
  gint64 number;

  for (gsize i = 0; i < G_N_ELEMENTS(extras); i++)
    ember_dump_split_last(place, extras[i], &place, &digits);
  if (!ember_dump_split_last(place, ":", &file, &digits) || !ember_text_to_int64(digits, &number))
    return FALSE;
  *line = place;
  return TRUE;
}

gboolean
ember_go_is_dump(EmberText head)
{
  EmberText line, status;
  gint64 id;
  guint n_left = 0; /* lines in which the first place may still come */

  if (!ember_text_find(head, "goroutine "))
    return FALSE;
  while (ember_text_next_line(&head, &line)) {
    line = ember_text_trim(line);
    if (read_header(line, &id, &status))
      n_left = 4;
    else if (n_left && n_left-- && read_place(&line))
      return TRUE;
  }
  return FALSE;
}

static const char *
find_state(EmberText reason)
{
  static const char *const states[][2] = {
      {"runn", EMBER_STATE_RUNNING},        {"preempted", EMBER_STATE_RUNNING},
      {"copystack", EMBER_STATE_RUNNING},   {"sleep", EMBER_STATE_SLEEPING},
      {"IO wait", EMBER_STATE_IO},          {"syscall", "in system call"},
      {"sync.Mutex.", EMBER_STATE_BLOCKED}, {"sync.RWMutex.", EMBER_STATE_BLOCKED},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(states); i++)
    if (ember_text_has_prefix(reason, states[i][0]))
      return states[i][1];
  return EMBER_STATE_WAITING;
}

static void
add_label(Reader *self, const char *key, EmberText value)
{
  EmberLabelId label = ember_profile_builder_label(self->builder, ember_text(key), value);
  g_array_append_val(self->labels, label);
}

static void
read_status(Reader *self, EmberText status)
{
  const char *labels = ember_text_find(status, " labels:{");

  if (labels) {
    ember_go_read_labels(self->builder, ember_text_after(status, labels - status.data),
                         self->labels);
    status = ember_text_between(status.data, labels);
  }

  const char *comma = ember_text_find(status, ", ");
  EmberText reason = comma ? ember_text_between(status.data, comma) : status;
  gint64 minutes = ember_dump_number_after(status, ", ");

  add_label(self, EMBER_KEY_STATE, ember_text(find_state(reason)));
  add_label(self, "status", reason);
  if (minutes != EMBER_UNKNOWN) {
    EmberLabelId label = ember_profile_builder_number_label(self->builder, ember_text("waited"),
                                                            minutes, ember_text("minutes"));
    g_array_append_val(self->labels, label);
  }
}

static void
end_goroutine(Reader *self)
{
  EmberProfileBuilder *builder = self->builder;

  /* Number 0 is a thread's own stack, which a signal may find in use. */
  if (self->goroutine > 0) {
    guint n_known = ember_profile_builder_peek(builder)->n_threads;
    EmberThreadId thread = ember_profile_builder_thread(builder, ember_text("goroutine"),
                                                        EMBER_UNKNOWN, self->goroutine);
    EmberSampleId sample = ember_profile_builder_sample(
        builder, ember_dump_take_stack(builder, EMBER_ROOT, self->frames), thread);

    ember_profile_builder_add_value(builder, sample, self->metric, 1);
    ember_go_take_labels(builder, sample, self->labels);
    if (thread < n_known)
      ember_profile_builder_note(builder, _("The file holds several dumps, and a goroutine counts "
                                            "once for each that it is in."));
  }
  g_array_set_size(self->frames, 0);
  g_array_set_size(self->labels, 0);
  g_string_truncate(self->call, 0);
  self->goroutine = EMBER_UNKNOWN;
  self->is_past_creator = FALSE;
}

static void
add_call(Reader *self, EmberText place)
{
  EmberText call = {self->call->str, self->call->len}, rest = {0};

  /* What follows the creator is the stacks of its ancestors. */
  if (!self->is_past_creator && ember_dump_skip(&call, "created by ")) {
    ember_dump_split_last(call, " in goroutine ", &call, &rest);
    add_label(self, "created by", call);
    self->is_past_creator = TRUE;
  } else if (!self->is_past_creator) {
    if (ember_text_has_suffix(call, ")"))
      ember_dump_split_last(call, "(", &call, &rest);
    ember_dump_push(
        self->input, self->frames,
        ember_go_frame(self->builder, call, place,
                       ember_text_is(rest, "...)") ? EMBER_KIND_INLINED : EMBER_KIND_UNKNOWN));
  }
  g_string_truncate(self->call, 0);
}

/* What the runtime itself prints around the stacks, down to the registers. */
static gboolean
is_runtime_text(EmberText line)
{
  static const char *const starts[] = {"panic: ",
                                       "fatal error: ",
                                       "[signal ",
                                       "SIG",
                                       "PC=0x",
                                       "exit status ",
                                       "-----",
                                       "[originating from ",
                                       "goroutine running on other thread"};
  EmberText name, value;

  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
    if (ember_text_has_prefix(line, starts[i]))
      return TRUE;
  return ember_dump_split_last(line, " 0x", &name, &value) && name.length <= 7;
}

static void
read_line(Reader *self, EmberText line)
{
  gboolean is_in_stack = self->goroutine != EMBER_UNKNOWN;
  EmberText status;
  gint64 id;

  if (read_header(line, &id, &status)) {
    end_goroutine(self);
    self->goroutine = id;
    read_status(self, status);
  } else if (line.length == 0) {
    end_goroutine(self);
  } else if (self->call->len && read_place(&line)) {
    add_call(self, line);
  } else if (is_in_stack && ember_text_has_suffix(line, " frames elided...")) {
    ember_profile_builder_note(self->builder, _("Go left frames out of the deepest stacks."));
  } else if (is_in_stack &&
             (ember_text_has_suffix(line, ")") || ember_text_has_prefix(line, "created by "))) {
    if (self->call->len)
      ember_fault_count_add(&self->other_lines, ember_input_get_line_number(self->input) - 1);
    g_string_append_len(g_string_truncate(self->call, 0), line.data, (gssize)line.length);
  } else if (!is_runtime_text(line)) {
    ember_fault_count_add(&self->other_lines, ember_input_get_line_number(self->input));
  }
}

void
ember_go_read_dump(EmberInput *input, EmberProfileBuilder *builder)
{
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(EmberLabelId));
  g_autoptr(GString) call = g_string_new(NULL);
  Reader reader = {input, builder,      ember_go_add_count(builder, "goroutine"), frames, labels,
                   call,  EMBER_UNKNOWN};

  for (EmberText line; ember_input_next_line(input, &line);)
    read_line(&reader, ember_text_trim(line));
  /* The last stack's outer frames are lost if the file stops within it. */
  if (reader.goroutine != EMBER_UNKNOWN && !reader.is_past_creator &&
      (call->len || frames->len == 0 || ember_input_is_cut_short(input))) {
    ember_profile_builder_set_cut_short(builder);
    ember_profile_builder_warn(builder, ember_input_get_line_number(input),
                               _("The file ends within a stack, which was left out."));
  } else {
    end_goroutine(&reader);
  }
  ember_fault_count_warn(&reader.other_lines, builder,
                         ngettext("Skipped %lu line that is no part of a goroutine’s stack.",
                                  "Skipped %lu lines that are no part of a goroutine’s stack.",
                                  reader.other_lines.count));
}
