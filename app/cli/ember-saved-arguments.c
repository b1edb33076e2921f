#include "app/cli/ember-saved-arguments.h"

#include "app/export/ember-saved-writer.h"
#include "model/combine/ember-combine.h"
#include "model/session/ember-analysis-private.h"
#include "model/session/ember-saved-view.h"
#include "parsers/source/ember-source-finder.h"

#include <glib/gi18n.h>

#define QUERY (EMBER_STATE_QUERY | EMBER_STATE_COMPARISON)
#define PLACE (EMBER_STATE_VIEW | EMBER_STATE_SELECTION)

/* Taking a view */

static gboolean
is_search(const EmberField *field)
{
  return g_str_equal(field->name, "search") || g_str_equal(field->name, "ignore-case");
}

static gboolean
is_scaling(const EmberField *field)
{
  return g_str_equal(field->name, "absolute") || g_str_equal(field->name, "normalize");
}

/* These say how to show the samples, not which, so each replaces only its own part of a view. */
static gboolean
only_presents(const EmberField *field)
{
  static const char *const names[] = {"order",    "reverse", "widths", "own",
                                      "also-own", "not-own", NULL};

  return is_search(field) || is_scaling(field) || g_strv_contains(names, field->name);
}

/* Whether the option `given` takes the place of the `saved` one. */
static gboolean
replaces(const EmberField *given, const EmberField *saved)
{
  if (saved->flags & EMBER_STATE_NOTES)
    return FALSE;
  if (given == saved || (is_scaling(given) && is_scaling(saved)))
    return TRUE;
  if (given->flags & QUERY && !only_presents(given))
    return saved->flags & (QUERY | PLACE);
  /* A zoom belongs to the graph in which it was made. */
  return saved->flags & PLACE && given->flags & (QUERY | PLACE) && !is_search(given);
}

static gboolean
is_replaced(const EmberCommand *self, const EmberField *saved)
{
  for (const EmberField *field = ember_view_state_fields; field->name; field++)
    if (ember_arguments_has(&self->arguments, field->name) && replaces(field, saved))
      return TRUE;
  return ember_arguments_has(&self->arguments, "flamechart") &&
         replaces(ember_fields_find(ember_view_state_fields, "order"), saved);
}

static GStrv
list_usual_words(void)
{
  g_auto(EmberViewState) usual = {0};

  ember_view_state_init(&usual);
  return ember_saved_view_from_state(&usual);
}

static void
read_words(EmberCommand *self, const char *const *words)
{
  g_autoptr(GPtrArray) own_notes = g_steal_pointer(&self->view->notes);
  double row_height = self->view->style.row_height;

  self->view->notes = ember_notes_new();
  ember_view_state_read_words(self->view, words, EMBER_FIELD_ALL, NULL);
  ember_notes_merge(self->view->notes, own_notes);
  self->view->style.row_height = row_height;
  for (; *words; words++)
    g_hash_table_add(self->arguments.given, (gpointer)ember_saved_view_find_field(*words)->name);
}

char *
ember_command_take_saved_view(EmberCommand *self, const EmberProfile *profile, guint groups)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);
  g_autoptr(GStrvBuilder) taken = g_strv_builder_new();
  g_autoptr(GString) said = g_string_new(NULL);
  g_auto(GStrv) usual = saved ? list_usual_words() : NULL;
  gboolean is_any_replaced = FALSE;

  if (!saved)
    return NULL;
  groups = EMBER_STATE_NOTES | (self->loading.is_whole ? 0 : groups);
  for (char **word = saved->view; *word; word++) {
    const EmberField *field = ember_saved_view_find_field(*word);
    gboolean matters = field->flags & groups & (QUERY | EMBER_STATE_VIEW) &&
                       !g_strv_contains((const char *const *)usual, *word) &&
                       !g_str_equal(*word, "--order=heaviest");

    if (is_replaced(self, field)) {
      is_any_replaced |= matters;
    } else if (field->flags & groups) {
      g_strv_builder_add(taken, *word);
      if (matters)
        g_string_append_printf(said, "%s%s", said->len ? " " : "", *word);
    }
  }

  g_auto(GStrv) words = g_strv_builder_end(taken);
  gboolean has_own_threads = self->view->query->thread_labels->len > 0;
  read_words(self, (const char *const *)words);
  /* A comparison names its threads without their ids. */
  if (saved->baseline && !has_own_threads && !(groups & EMBER_STATE_BASELINE))
    ember_adapt_thread_labels(self->view->query->thread_labels, profile);

  g_string_replace(said, ":key=", "=", 0);
  if (said->len > 0)
    /* Translators: %s is a list of command-line options. */
    return g_strdup_printf(_("The saved view applies (--whole leaves it out): %s"), said->str);
  return is_any_replaced ? g_strdup(_("Your options take the place of the saved view.")) : NULL;
}

gboolean
ember_command_finds_saved_query(const EmberCommand *self, const EmberProfile *profile)
{
  const EmberSaved *saved = self->loading.is_whole ? NULL : ember_profile_get_saved(profile);
  g_auto(GStrv) usual = list_usual_words();

  for (guint i = 0; saved && saved->view[i]; i++) {
    const EmberField *field = ember_saved_view_find_field(saved->view[i]);

    if (field->flags & QUERY && !only_presents(field) &&
        !g_strv_contains((const char *const *)usual, saved->view[i]))
      return TRUE;
  }
  return saved && saved->baseline;
}

void
ember_say_saved(const char *remark, EmberSink *sink)
{
  if (remark && sink)
    ember_sink_printf(sink, "%s\n", remark);
  else if (remark)
    ember_say(_("note: %s"), remark);
}

/* Comparing */

EmberProfile *
ember_command_get_saved_baseline(const EmberCommand *self, const EmberProfile *profile)
{
  const EmberSaved *saved = ember_profile_get_saved(profile);

  return saved && !ember_query_has_baseline(self->view->query) ? saved->baseline : NULL;
}

gboolean
ember_command_finds_saved_parts(const EmberCommand *self, const EmberProfile *profile)
{
  const EmberSaved *saved = self->loading.is_whole ? NULL : ember_profile_get_saved(profile);
  g_auto(EmberViewState) state = {0};

  ember_view_state_init(&state);
  if (saved)
    ember_view_state_read_words(&state, (const char *const *)saved->view, EMBER_STATE_COMPARISON,
                                NULL);
  return ember_query_has_baseline(state.query);
}

EmberProfile *
ember_command_compare(EmberCommand *self, EmberProfile *before, EmberProfile *after,
                      const char *metric, GError **error)
{
  EmberQuery *query = self->view->query;
  const char *names[] = {metric ? metric
                                : ember_profile_get_paired_metric(after, before, query->metric),
                         query->metric};
  EmberProfile *joined = ember_profile_compare(before, after, names, query->grouping, NULL, error);

  if (self->export->saves) {
    self->saving = ember_saved_new();
    self->saving->baseline = g_object_ref(before);
    self->saving->paired_metrics[EMBER_BEFORE] = g_strdup(names[EMBER_BEFORE]);
    self->saving->paired_metrics[EMBER_AFTER] = g_strdup(names[EMBER_AFTER]);
    self->after = g_object_ref(after);
  }
  g_clear_pointer(&query->metric, g_free);
  return joined;
}

/* Saving */

/* What was not asked for is left to whoever opens the file. */
static GStrv
list_asked_words(const EmberCommand *self, const EmberViewState *state)
{
  g_auto(GStrv) words = ember_saved_view_from_state(state);
  g_auto(GStrv) usual = list_usual_words();
  g_autoptr(GStrvBuilder) asked = g_strv_builder_new();

  for (char **word = words; *word; word++)
    if (!g_strv_contains((const char *const *)usual, *word) ||
        ember_arguments_has(&self->arguments, ember_saved_view_find_field(*word)->name))
      g_strv_builder_add(asked, *word);
  return g_strv_builder_end(asked);
}

static void
add_sources(const EmberCommand *self, EmberSaved *saved, EmberProfile *profile, GFile *file)
{
  g_autoptr(EmberSourceFinder) finder =
      ember_source_finder_new(self->loading.load.source_folders, NULL, file);

  ember_source_finder_use_saved(finder, profile);
  ember_source_finder_collect(finder, profile, saved, NULL);
  if (saved->baseline)
    ember_source_finder_collect(finder, saved->baseline, saved, NULL);
}

static void
say_sources(const EmberCommand *self, const EmberSaved *saved, const EmberSaved *earlier)
{
  guint count;
  g_autofree char *list = ember_saved_list_source_paths(saved, &count);

  if (count > 0)
    /* Translators: %s is a list of files, each on a line of its own. */
    ember_say(ngettext("The file holds the text of %u source file:\n%s",
                       "The file holds the text of %u source files:\n%s", count),
              count, list);
  else if (self->export->has_source_text)
    ember_say(_("warning: %s"), _("No source file was found. Name their folder with --source."));
  else if (earlier && earlier->sources->len > 0)
    ember_say(_("note: %s"), _("The source text is left out. --with-source keeps it."));
}

gboolean
ember_command_save(EmberCommand *self, EmberProfile *profile, GFile *output, GError **error)
{
  g_autoptr(EmberSaved) saved = self->saving ? g_steal_pointer(&self->saving) : ember_saved_new();
  GFile *file = self->files->pdata[self->files->len - 1];
  g_auto(EmberViewState) state = {0};

  profile = saved->baseline ? self->after : profile;
  const EmberSaved *earlier = ember_profile_get_saved(profile);

  ember_view_state_copy(&state, self->view);
  if (saved->baseline)
    state.query->metric = g_strdup(saved->paired_metrics[EMBER_AFTER]);
  g_strfreev(saved->view);
  saved->view = list_asked_words(self, &state);
  saved->name = g_strdup(self->export->source_name);
  saved->baseline_name = g_strdup(saved->baseline ? self->export->baseline_name : NULL);
  saved->recorded = ember_find_recording_time(profile, file);
  if (self->export->has_source_text)
    add_sources(self, saved, profile, file);
  if (!ember_save_to_file(profile, saved, output, NULL, error))
    return FALSE;
  say_sources(self, saved, earlier);
  return TRUE;
}
