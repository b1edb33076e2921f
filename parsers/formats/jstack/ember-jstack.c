/* Java thread dumps: from jstack, jcmd, jhsdb, SIGQUIT or ThreadMXBean, one after another. */
#include "model/profile/ember-label-names.h"
#include "parsers/adapters/ember-java.h"
#include "parsers/adapters/ember-stack-dump.h"
#include "parsers/formats/jstack/ember-jstack-locks.h"

#include <glib/gi18n.h>

typedef enum {
  STATE_UNKNOWN,
  STATE_RUNNABLE,
  STATE_BLOCKED,
  STATE_WAITING,
} State;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  guint runnable;
  guint all_states;
  EmberJstackLocks *locks;
  GHashTable *tids; /* of this dump */

  /* The thread being read. */
  gboolean in_thread;
  GString *name;
  gint64 tid;
  State state;
  State summary;                  /* for want of a state */
  gboolean is_idle;               /* whatever its state says */
  gboolean lists_virtual_threads; /* as threads of their own, apart from their carriers */
  const char *activity;           /* the state that its innermost frame suggests */
  GArray *frames;
  GArray *carrier; /* the frames beneath those of a mounted virtual thread */

  gboolean ignores_strays; /* in a deadlock report, or already warned of */
  gboolean has_stateless;
  gint64 time;          /* of this dump, or EMBER_UNKNOWN */
  gboolean is_time_new; /* no dump has begun since it was read */
  GArray *times;        /* of gint64, for each sample */
} Reader;

/* Lines */

static State
parse_state(EmberText text)
{
  static const struct {
    const char *word;
    State state;
  } words[] = {
      {"RUNNABLE", STATE_RUNNABLE},  {"IN_", STATE_RUNNABLE},          {"BLOCKED", STATE_BLOCKED},
      {"WAITING", STATE_WAITING},    {"TIMED_WAITING", STATE_WAITING}, {"NEW", STATE_WAITING},
      {"TERMINATED", STATE_WAITING},
  };

  for (gsize i = 0; i < text.length; i++)
    for (gsize j = 0;
         j < G_N_ELEMENTS(words) && (i == 0 || text.data[i - 1] == ' ' || text.data[i - 1] == '=');
         j++)
      if (ember_text_has_prefix(ember_text_after(text, i), words[j].word))
        return words[j].state;
  return STATE_UNKNOWN;
}

/* HotSpot's own words for the state, which are all that a dump before Java 6 has. */
static State
parse_summary(EmberText details)
{
  if (ember_text_find(details, " waiting for monitor entry"))
    return STATE_BLOCKED;
  if (ember_text_find(details, " waiting on ") || ember_text_find(details, " in Object.wait()") ||
      ember_text_find(details, " sleeping") || ember_text_find(details, " suspended"))
    return STATE_WAITING;
  return ember_text_find(details, " runnable") ? STATE_RUNNABLE : STATE_UNKNOWN;
}

/* "main id=1 state=RUNNABLE", from Dropwizard Metrics. */
static gboolean
split_unquoted_header(EmberText line, EmberText *name, EmberText *details)
{
  EmberText rest;

  if (!ember_text_find(line, " state=") || !ember_dump_split_last(line, " id=", name, &rest))
    return FALSE;
  *details = ember_text_after(line, name->length);
  return ember_dump_span(&rest, EMBER_DIGITS).length && ember_dump_skip(&rest, " state=") &&
         parse_state(rest) != STATE_UNKNOWN;
}

/* Names may hold quotes, and so may what follows them. */
static gboolean
split_header(EmberText line, EmberText *name, EmberText *details)
{
  static const char *const ends[] = {
      "\" #", "\" daemon", "\" prio=", "\" os_prio=", "\" Id=", "\" tid=", "\" - Thread"};

  if (!ember_text_has_prefix(line, "\"") && split_unquoted_header(line, name, details))
    return TRUE;

  gboolean is_numbered = ember_dump_skip(&line, "#");
  if (is_numbered && ember_dump_span(&line, EMBER_DIGITS " ").length == 0)
    return FALSE;
  if (!ember_dump_skip(&line, "\""))
    return FALSE;

  for (gsize i = 0; i < line.length; i++) {
    for (gsize j = 0; j < G_N_ELEMENTS(ends) && line.data[i] == '"'; j++) {
      if (ember_text_has_prefix(ember_text_after(line, i), ends[j])) {
        *name = (EmberText){line.data, i};
        *details = ember_text_after(line, i + 1);
        return TRUE;
      }
    }
  }
  /* A deadlock report repeats threads as `"name":`. */
  return ember_dump_split_last(line, "\"", name, details) && !ember_text_has_prefix(*details, ":");
}

/* "2024-05-01 10:20:30", or with a "T" and more. Only differences matter, so any zone will do. */
static gboolean
parse_stamp(EmberText line, gint64 *time)
{
  if (line.length < 19 || line.length > 40 || line.data[4] != '-' || line.data[13] != ':')
    return FALSE;

  g_autofree char *text = g_strndup(line.data, line.length);
  g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
  g_autoptr(GDateTime) stamp = g_date_time_new_from_iso8601(text, zone);
  if (!stamp || g_date_time_get_year(stamp) < 1970 || g_date_time_get_year(stamp) > 2200)
    return FALSE;
  *time = (g_date_time_to_unix(stamp) * G_USEC_PER_SEC + g_date_time_get_microsecond(stamp)) * 1000;
  return TRUE;
}

/* Takes "loader/module@version/" off a method and gives the module. A slash before a digit is part
 * of a lambda's name. */
static EmberText
take_module(EmberText *name)
{
  EmberText module = {0}, version;
  gsize start = 0;

  for (gsize i = 0; i + 1 < name->length; i++) {
    if (name->data[i] == '/' && !g_ascii_isdigit(name->data[i + 1])) {
      module = (EmberText){name->data + start, i - start};
      start = i + 1;
    }
  }
  *name = ember_text_after(*name, start);
  ember_dump_split_last(module, "@", &module, &version);
  return module;
}

/* A native method names no file, which would set it apart from its overloads. */
static char *
dup_class_file(EmberText method)
{
  EmberText class = method, rest;

  ember_dump_split_last(class, ".", &class, &rest);
  ember_dump_split_last(class, ".", &rest, &class);
  const char *inner = ember_text_find(class, "$");
  return g_strdup_printf("%.*s.java", (int)(inner ? (gsize)(inner - class.data) : class.length),
                         class.data);
}

static const char *
find_activity(EmberText method)
{
  if (ember_text_has_suffix(method, "Unsafe.park") ||
      ember_text_has_prefix(method, "java.lang.VirtualThread.park"))
    return EMBER_STATE_PARKED;
  if (ember_text_has_prefix(method, "java.lang.Thread.sleep"))
    return EMBER_STATE_SLEEPING;
  if (ember_text_has_prefix(method, "java.lang.Object.wait"))
    return EMBER_STATE_WAITING;
  return ember_java_get_runnable_state(method);
}

static gboolean
is_housekeeping(EmberText thread)
{
  return ember_text_find(thread, " CompilerThread") || ember_text_is(thread, "Signal Dispatcher") ||
         ember_text_is(thread, "Service Thread") || ember_text_is(thread, "Attach Listener");
}

/* Threads */

/* The value of the label, or NULL if the dump does not tell. */
static const char *
name_state(const Reader *self)
{
  gboolean seems_busy = !self->activity || g_str_equal(self->activity, EMBER_STATE_RUNNING);

  if (self->state == STATE_BLOCKED)
    return EMBER_STATE_BLOCKED;
  if (!seems_busy)
    return self->activity;
  if (self->state == STATE_UNKNOWN)
    return NULL;
  return self->state == STATE_RUNNABLE && !self->is_idle ? EMBER_STATE_RUNNING
                                                         : EMBER_STATE_WAITING;
}

static void
end_thread(Reader *self)
{
  EmberProfileBuilder *builder = self->builder;

  self->in_thread = FALSE;
  if (self->frames->len + self->carrier->len == 0) {
    ember_jstack_locks_end_thread(self->locks, self->name->str, EMBER_NONE, NULL);
    return;
  }

  EmberStackId stack = ember_dump_take_stack(builder, EMBER_ROOT, self->carrier);
  stack = ember_dump_take_stack(builder, stack, self->frames);
  EmberThreadId thread = ember_profile_builder_thread(
      builder, (EmberText){self->name->str, self->name->len}, EMBER_UNKNOWN, self->tid);
  EmberSampleId sample = ember_profile_builder_sample(builder, stack, thread);

  if (self->state == STATE_UNKNOWN)
    self->state = self->summary;
  ember_profile_builder_add_value(builder, sample, self->all_states, 1);
  if (self->state == STATE_RUNNABLE && !self->is_idle)
    ember_profile_builder_add_value(builder, sample, self->runnable, 1);
  if (self->state == STATE_BLOCKED)
    ember_profile_builder_add_value(
        builder, sample,
        ember_add_metric(builder, "blocked", EMBER_UNIT_SAMPLES, EMBER_MEASURE_LOCKS), 1);
  ember_jstack_locks_end_thread(self->locks, self->name->str, sample, name_state(self));
  self->has_stateless |= self->state == STATE_UNKNOWN;
  g_array_append_val(self->times, self->time);
}

static void
end_dump(Reader *self)
{
  ember_jstack_locks_end_dump(self->locks);
  g_hash_table_remove_all(self->tids);
}

static void
begin_thread(Reader *self, EmberText name, gint64 tid, State state)
{
  end_thread(self);
  /* Dumps that have no heading are told apart by a thread that comes again. */
  if (tid > 0 && g_hash_table_contains(self->tids, GSIZE_TO_POINTER(tid)))
    end_dump(self);
  g_hash_table_add(self->tids, GSIZE_TO_POINTER(tid));
  self->activity = NULL;
  self->in_thread = TRUE;
  self->ignores_strays = FALSE;
  g_string_append_len(g_string_truncate(self->name, 0), name.data, name.length);
  self->tid = tid;
  self->state = state;
  self->summary = STATE_UNKNOWN;
  self->is_idle = is_housekeeping(name);
}

static gboolean
read_header(Reader *self, EmberText line)
{
  EmberText name, details;

  if (ember_text_has_prefix(line, "Thread ") && ember_text_find(line, ": (state = ")) {
    /* Here BLOCKED means any kind of wait. */
    begin_thread(self, ember_text(""), ember_dump_number_after(line, "Thread "),
                 parse_state(line) == STATE_RUNNABLE ? STATE_RUNNABLE : STATE_WAITING);
  } else if (split_header(line, &name, &details)) {
    gint64 tid = ember_dump_number_after(line.data[0] == '#' ? line : details,
                                         line.data[0] == '#' ? "#" : " nid=");
    if (tid == EMBER_UNKNOWN)
      tid = ember_dump_number_after(details, ember_text_find(details, " Id=") ? " Id=" : " id=");
    begin_thread(self, name, tid, parse_state(details));
    self->summary = parse_summary(details);
    ember_jstack_locks_read(self->locks, details);
    self->lists_virtual_threads = line.data[0] == '#';
  } else {
    return FALSE;
  }
  return TRUE;
}

static void
add_frame(Reader *self, EmberText method, EmberText place, guint32 line)
{
  EmberFunctionInfo info = {.module = take_module(&method), .kind = EMBER_KIND_JAVA};
  EmberText module = take_module(&place);
  gboolean is_native = ember_text_is(place, "Native Method");
  g_autofree char *file = is_native ? dup_class_file(method) : NULL;

  info.symbol = method;
  if (module.length)
    info.module = module;
  if (!ember_text_is(place, "Unknown Source"))
    info.file = is_native ? ember_text(file) : place;
  if (self->frames->len == 0)
    self->activity = find_activity(method);
  if (self->frames->len == 0)
    self->is_idle |=
        ember_java_is_wait(method) ||
        (self->lists_virtual_threads && ember_text_is(method, "jdk.internal.vm.Continuation.run"));
  ember_dump_push(self->input, self->frames,
                  ember_profile_builder_frame(self->builder,
                                              ember_profile_builder_function(self->builder, &info),
                                              line, EMBER_KIND_UNKNOWN));
}

static void
warn_of_stray(Reader *self)
{
  if (!self->ignores_strays)
    ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                               _("Skipped frames that belong to no thread."));
  self->ignores_strays = TRUE;
}

/* "at a.B.c(B.java:1)", the same without "at", or jhsdb's "- a.B.c(int) @bci=0, line=1". */
static gboolean
read_frame(Reader *self, EmberText line, gboolean is_indented)
{
  const char *bci = ember_text_has_prefix(line, "- ") ? ember_text_find(line, ") @bci=") : NULL;
  EmberText text = bci ? ember_text_between(line.data + 2, MAX(bci, line.data + 2)) : line;
  gboolean has_mark = bci || ember_dump_skip(&text, "at ") || ember_dump_skip(&text, "at\t");
  EmberText method, place, rest;
  guint32 number = 0;

  if (!ember_dump_split_last(text, "(", &method, &place)) {
    if (has_mark && self->in_thread)
      ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                                 _("Skipped a frame that is cut short."));
    return has_mark;
  }
  if (!has_mark && (!is_indented || ember_text_find(method, " ") || !ember_text_find(method, ".")))
    return FALSE;

  if (bci) {
    gint64 stated = ember_dump_number_after(line, " line=");
    number = CLAMP(stated, 0, G_MAXINT32);
    place.length = 0;
  } else {
    ember_dump_split_last(place, ")", &place, &rest);
    place = ember_dump_split_line(place, &number);
  }
  if (self->in_thread)
    add_frame(self, ember_text_trim(method), place, number);
  else
    warn_of_stray(self);
  return TRUE;
}

/* A virtual thread's frames are printed after its carrier's, but run on top of them. */
static void
mount_virtual_thread(Reader *self)
{
  if (self->state == STATE_UNKNOWN)
    self->state = STATE_RUNNABLE;
  if (self->carrier->len == 0) {
    g_array_append_vals(self->carrier, self->frames->data, self->frames->len);
    g_array_set_size(self->frames, 0);
  }
}

static void
read_between_threads(Reader *self, EmberText line)
{
  end_thread(self);
  if (parse_stamp(line, &self->time)) {
    end_dump(self);
    self->is_time_new = TRUE;
  } else if (ember_text_has_prefix(line, "Full thread dump")) {
    end_dump(self);
    if (!self->is_time_new)
      self->time = EMBER_UNKNOWN;
    self->is_time_new = FALSE;
  } else if (ember_text_has_prefix(line, "Found one Java-level deadlock")) {
    ember_profile_builder_note(self->builder, _("The JVM found a deadlock. The threads in it are "
                                                "under the metrics other than “runnable”."));
    self->ignores_strays = TRUE;
  }
}

static void
read_line(Reader *self, EmberText line)
{
  gboolean is_indented = ember_dump_indent(line) > 0;

  line = ember_text_trim(line);
  if (line.length == 0 || read_frame(self, line, is_indented) || read_header(self, line))
    return;
  if (ember_dump_skip(&line, "java.lang.Thread.State:"))
    self->state = parse_state(line);
  else if (ember_text_has_prefix(line, "Carrying virtual thread") ||
           ember_text_has_prefix(line, "Mounted virtual thread"))
    mount_virtual_thread(self);
  else if (self->in_thread && ember_text_has_prefix(line, "- "))
    ember_jstack_locks_read(self->locks, line);
  else if (!is_indented && !ember_text_has_prefix(line, "- "))
    read_between_threads(self, line);
}

/* One moment, or moments that some dumps lack, make no timeline. */
static void
set_times(Reader *self)
{
  gint64 first = G_MAXINT64, last = 0;

  for (guint i = 0; i < self->times->len; i++) {
    first = MIN(first, g_array_index(self->times, gint64, i));
    last = MAX(last, g_array_index(self->times, gint64, i));
  }
  if (first == EMBER_UNKNOWN || first >= last || last - first > EMBER_MAX_TIME)
    return;
  for (guint i = 0; i < self->times->len; i++)
    ember_profile_builder_set_time(self->builder, i, g_array_index(self->times, gint64, i) - first,
                                   0);
}

static EmberConfidence
sniff(EmberText head)
{
  EmberText line, name, details;
  gboolean follows_header = FALSE;

  while (ember_text_next_line(&head, &line)) {
    line = ember_text_trim(line);
    if (ember_text_has_prefix(line, "Full thread dump") ||
        (follows_header && ember_text_has_prefix(line, "Carrying virtual thread")) ||
        (follows_header && ember_text_has_prefix(line, "java.lang.Thread.State:")))
      return EMBER_CONFIDENCE_CERTAIN;
    if (follows_header && ember_text_has_suffix(line, ")") &&
        (ember_text_find(line, ".java:") || ember_text_find(line, "Native Method)") ||
         ember_text_find(line, " @bci=")))
      return EMBER_CONFIDENCE_LIKELY;
    if (line.length)
      follows_header = ember_text_find(line, ": (state = ") || split_header(line, &name, &details);
  }
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GString) name = g_string_new(NULL);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) carrier = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_autoptr(EmberJstackLocks) locks = ember_jstack_locks_new(builder);
  g_autoptr(GHashTable) tids = g_hash_table_new(NULL, NULL);
  Reader reader = {input,
                   builder,
                   .locks = locks,
                   .tids = tids,
                   .name = name,
                   .frames = frames,
                   .carrier = carrier,
                   .times = times,
                   .time = EMBER_UNKNOWN};
  EmberText line;

  reader.runnable = ember_add_metric(builder, "runnable", EMBER_UNIT_SAMPLES, EMBER_MEASURE_CPU);
  reader.all_states =
      ember_add_metric(builder, "all_states", EMBER_UNIT_SAMPLES, EMBER_MEASURE_WALL);
  ember_profile_builder_set_ordered(builder);
  while (ember_input_next_line(input, &line))
    read_line(&reader, line);
  end_thread(&reader);
  end_dump(&reader);
  set_times(&reader);
  if (reader.has_stateless)
    ember_profile_builder_note(
        builder, _("Some threads have no state in the dump, and count only under “all_states”."));
  return TRUE;
}

const EmberFormat ember_format_jstack = {
    .id = "jstack",
    .name = N_("Java thread dump"),
    .sniff = sniff,
    .parse = parse,
};
