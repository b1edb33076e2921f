/* Writes what ember-perf-profile.h describes in the words of stackcollapse-perf.pl. */
#include "app/export/ember-perf-collapse.h"

#include "model/base/ember-error.h"
#include "model/symbols/ember-symbol.h"
#include "parsers/formats/perf/ember-perf-profile.h"

#include <glib/gi18n.h>

typedef struct {
  const EmberProfile *profile;
  const EmberPerfCollapseOptions *options;
  const gint64 *counts;      /* per sample: whether it is of the event */
  const gint64 *periods;     /* or NULL */
  const EmberMetric *metric; /* of the weights */
  GStringChunk *text;
  const char **names[2]; /* per frame, once made: in other programs, and in Java */
} Collapser;

typedef struct {
  const char *text; /* the thread's row, and then the whole stack */
  EmberStackId stack;
  gint64 weight;
} Line;

/* Events */

static gboolean
is_period(const EmberProfile *profile, guint metric)
{
  return metric > 0 && metric < profile->n_metrics &&
         !g_str_has_prefix(profile->metrics[metric].name, EMBER_PERF_SAMPLES_PREFIX);
}

static gboolean
refuse_event(const EmberProfile *profile, const char *event, GError **error)
{
  g_autoptr(GString) events = g_string_new(NULL);
  for (guint i = 1; i < profile->n_metrics; i++) {
    const char *name = profile->metrics[i].name;
    if (is_period(profile, i) || !is_period(profile, i + 1))
      g_string_append_printf(events, "%s%s", events->len ? ", " : "",
                             name +
                                 (is_period(profile, i) ? 0 : strlen(EMBER_PERF_SAMPLES_PREFIX)));
  }
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_QUERY,
              _("There is no event “%s”. The events are: %s."), event, events->str);
  return FALSE;
}

static gboolean
choose_event(Collapser *self, GError **error)
{
  const EmberProfile *profile = self->profile;
  const char *event = self->options->event;
  guint counts = 0;
  guint periods = 1;
  /* A lone event without periods leaves no name to hold the filter against. */
  if (event && profile->n_metrics > 1) {
    g_autofree char *name = g_strconcat(EMBER_PERF_SAMPLES_PREFIX, event, NULL);
    counts = ember_profile_find_metric(profile, name);
    periods = ember_profile_find_metric(profile, event);
    if (counts == EMBER_NONE && !is_period(profile, periods))
      return refuse_event(profile, event, error);
  }
  self->counts =
      ember_profile_get_values(profile, &profile->metrics[counts == EMBER_NONE ? 0 : counts]);
  self->periods = is_period(profile, periods)
                      ? ember_profile_get_values(profile, &profile->metrics[periods])
                      : NULL;
  self->metric = &profile->metrics[self->periods ? periods : counts == EMBER_NONE ? 0 : counts];
  return TRUE;
}

static gboolean
check_addable(const EmberMetric *a, const EmberMetric *b, GError **error)
{
  if (a->unit == b->unit && (g_str_equal(a->measure, b->measure) ||
                             (a->unit == EMBER_UNIT_SAMPLES && (!*a->measure || !*b->measure))))
    return TRUE;
  g_set_error(
      error, EMBER_ERROR, EMBER_ERROR_QUERY,
      _("One file is weighted by %s and another by %s, which cannot be added. Collapse each "
        "by itself, or name an event of both with --event-filter."),
      a->unit == EMBER_UNIT_SAMPLES && b->unit == a->unit ? a->measure : a->name,
      a->unit == EMBER_UNIT_SAMPLES && b->unit == a->unit ? b->measure : b->name);
  return FALSE;
}

/* Names */

static const char *
dup_row(Collapser *self, const EmberThread *thread)
{
  /* The script takes a tid of 0 for no tid, and the one id that is left for the tid. */
  gboolean has_both = thread->pid != EMBER_UNKNOWN && thread->tid != 0;
  gint64 tid = has_both || thread->pid == EMBER_UNKNOWN ? thread->tid : thread->pid;
  g_autoptr(GString) row = g_string_new(thread->name);
  if ((self->options->with_pid || self->options->with_tid) && has_both)
    g_string_append_printf(row, "-%" G_GINT64_FORMAT, thread->pid);
  else if (self->options->with_pid || self->options->with_tid)
    g_string_append(row, "-?");
  if (self->options->with_tid && tid != EMBER_UNKNOWN)
    g_string_append_printf(row, "/%" G_GINT64_FORMAT, tid);
  return g_string_chunk_insert_const(self->text, g_strdelimit(row->str, " ", '_'));
}

static void
append_tidied(GString *to, char *name, gboolean is_java, gboolean is_whole)
{
  const char *receiver = strstr(name, ".(");
  /* The script leaves a Go method such as `net/http.(*Client).Do` whole. It drops a frame that
   * starts with a parenthesis; cutting would leave that empty. */
  if (!(receiver && strstr(receiver, ").")) &&
      (!is_whole || name[0] != '(' || g_str_has_prefix(name, "(anonymous namespace)")))
    name[ember_symbol_strip_arguments(ember_text(name), EMBER_NAME_PLAIN).length] = '\0';
  name += strspn(name, "\"'");
  if (is_java && name[0] == 'L' && strchr(name, '/'))
    name++;
  for (; *name; name++)
    if (*name != '"' && *name != '\'')
      g_string_append_c(to, *name == ';' ? ':' : *name);
}

/* "[unknown]" and "[unknown <7f3a10>]" take the module's name where there is one. */
static char *
dup_symbol(const EmberFunction *function)
{
  const char *symbol = function->symbol;
  /* Where perf printed nothing between address and module, the script takes a space for the name.
   */
  if (g_str_has_prefix(symbol, "[blank <"))
    return g_strdup(" ");
  if (!*function->module ||
      !(g_str_equal(symbol, EMBER_PERF_UNKNOWN) || g_str_has_prefix(symbol, "[unknown <")))
    return g_strdup(symbol);
  const char *slash = strrchr(function->module, '/');
  return g_strconcat("[", slash ? slash + 1 : function->module, symbol + strlen("[unknown"), NULL);
}

static const char *
get_suffix(const Collapser *self, const EmberFrame *frame)
{
  const char *module = self->profile->functions[frame->function].module;
  gboolean is_map = g_pattern_match_simple("*/perf-*.map*", module);
  if (frame->kind == EMBER_KIND_INLINED)
    return is_map || strstr(module, "jitted-") ? "_[i]" : "";
  /* The script's rule, not ember_is_kernel_module(): it marks the vDSO, and no ".ko" file. */
  if (self->options->marks_kernel &&
      (module[0] == '[' || g_str_equal(module, "vmlinux") ||
       g_str_has_suffix(module, "/vmlinux")) &&
      !strstr(module, "unknown"))
    return "_[k]";
  return self->options->marks_jit && is_map && strstr(module, "/tmp/perf-") ? "_[j]" : "";
}

/* The script reads every "->" as an inlined call. */
static const char *
make_name(Collapser *self, const EmberFrame *frame, gboolean is_java)
{
  g_autofree char *symbol = dup_symbol(&self->profile->functions[frame->function]);
  g_auto(GStrv) parts = g_strsplit(symbol, "->", -1);
  g_autoptr(GString) name = g_string_new(NULL);
  for (guint i = 0; parts[i] && (*parts[i] || parts[i + 1]); i++) {
    const char *suffix = i ? "_[i]" : get_suffix(self, frame);
    g_string_append(name, i ? ";" : "");
    gsize start = name->len;
    append_tidied(name, parts[i], is_java, i == 0);
    if (!strstr(name->str + start, suffix))
      g_string_append(name, suffix);
  }
  return g_string_chunk_insert(self->text, name->str);
}

static const char *
dup_stack(Collapser *self, const Line *line)
{
  const EmberProfile *profile = self->profile;
  gboolean is_java = g_str_has_prefix(line->text, "java");
  const char **known = self->names[is_java];
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (EmberStackId stack = line->stack; stack != EMBER_ROOT;
       stack = profile->stack_parent[stack]) {
    EmberFrameId frame = profile->stack_frame[stack];
    if (!known[frame])
      known[frame] = make_name(self, &profile->frames[frame], is_java);
    g_ptr_array_add(names, (gpointer)known[frame]);
  }
  g_autoptr(GString) text = g_string_new(line->text);
  for (guint i = names->len; i > 0; i--)
    g_string_append(g_string_append_c(text, ';'), names->pdata[i - 1]);
  return g_string_chunk_insert_len(self->text, text->str, (gssize)text->len);
}

/* Lines */

static int
compare_text(gconstpointer a, gconstpointer b)
{
  const Line *first = a;
  const Line *second = b;
  return first->text == second->text ? 0 : strcmp(first->text, second->text);
}

static int
compare_stacks(gconstpointer a, gconstpointer b)
{
  const Line *first = a;
  const Line *second = b;
  return first->stack == second->stack ? compare_text(a, b) : first->stack < second->stack ? -1 : 1;
}

static void
sort_and_merge(GArray *lines, GCompareFunc compare)
{
  guint n_kept = 0;
  g_array_sort(lines, compare);
  Line *all = (Line *)lines->data;
  for (guint i = 0; i < lines->len; i++) {
    if (n_kept > 0 && compare(&all[n_kept - 1], &all[i]) == 0)
      all[n_kept - 1].weight += all[i].weight;
    else
      all[n_kept++] = all[i];
  }
  g_array_set_size(lines, n_kept);
}

static GArray *
list_lines(Collapser *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree const char **rows = g_new(const char *, profile->n_threads);
  for (EmberThreadId thread = 0; thread < profile->n_threads; thread++)
    rows[thread] = dup_row(self, &profile->threads[thread]);

  GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
  for (EmberSampleId sample = 0; sample < profile->n_samples; sample++) {
    Line line = {rows[profile->sample_thread[sample]], profile->sample_stack[sample],
                 self->periods && self->periods[sample] ? self->periods[sample] : 1};
    if (self->counts[sample])
      g_array_append_val(lines, line);
  }
  sort_and_merge(lines, compare_stacks);
  for (guint i = 0; i < lines->len; i++)
    g_array_index(lines, Line, i).text = dup_stack(self, &g_array_index(lines, Line, i));
  return lines;
}

/* Appends the lines of the collapser's profile. */
static void
add_lines(Collapser *self, GArray *lines)
{
  g_autofree const char **names = g_new0(const char *, self->profile->n_frames);
  g_autofree const char **java_names = g_new0(const char *, self->profile->n_frames);
  self->names[0] = names;
  self->names[1] = java_names;
  g_autoptr(GArray) added = list_lines(self);
  g_array_append_vals(lines, added->data, added->len);
  self->names[0] = self->names[1] = NULL;
}

gboolean
ember_perf_collapse(EmberProfile *const *profiles, guint n_profiles,
                    const EmberPerfCollapseOptions *options, EmberSink *sink, GError **error)
{
  g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
  const EmberMetric *stated = NULL;
  gint64 total = 0;
  for (guint i = 0; i < n_profiles; i++) {
    Collapser collapser = {profiles[i], options, .text = text};
    if (!choose_event(&collapser, error) ||
        (stated && !check_addable(stated, collapser.metric, error)))
      return FALSE;
    if (!stated || !*stated->measure)
      stated = collapser.metric;
    total += collapser.metric->total;
    if (total > EMBER_MAX_WEIGHT) {
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                          _("The weights of these files are too large to add up."));
      return FALSE;
    }
    add_lines(&collapser, lines);
  }

  sort_and_merge(lines, compare_text);
  for (guint i = 0; i < lines->len && ember_sink_is_open(sink); i++) {
    const Line *line = &g_array_index(lines, Line, i);
    ember_sink_put(sink, line->text);
    ember_sink_printf(sink, " %" G_GINT64_FORMAT "\n", line->weight);
  }
  return TRUE;
}
