#include "widgets/source/ember-source-page.h"

#include "model/base/ember-numbers.h"
#include "model/base/ember-text.h"
#include "model/profile/ember-units.h"
#include "widgets/render/ember-brief.h"

#include <glib/gi18n.h>

EmberFunctionId
ember_source_page_suggest(const EmberCallTree *tree, const EmberHotspots *hotspots)
{
  const EmberProfile *profile = tree->profile;
  g_autofree guint8 *has_lines = g_new0(guint8, profile->n_functions);
  EmberNodeId best = EMBER_NONE;

  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++)
    has_lines[profile->frames[frame].function] |= ember_profile_get_line(profile, frame) != 0;
  for (guint i = 0; i < hotspots->n_hotspots; i++)
    if (has_lines[hotspots->hotspots[i].function])
      return hotspots->hotspots[i].function;
  for (EmberNodeId node = 1; node < tree->shape->n_nodes; node++)
    if (has_lines[tree->shape->function[node]] && ember_call_tree_has_node(tree, node) &&
        (best == EMBER_NONE || tree->weights->self[node] > tree->weights->self[best]))
      best = node;
  if (best != EMBER_NONE)
    return tree->shape->function[best];
  return hotspots->n_hotspots ? hotspots->hotspots[0].function : EMBER_NONE;
}

static int
compare_parts(gconstpointer a, gconstpointer b)
{
  const EmberSourcePart *x = a, *y = b;

  return (x->total < y->total) - (x->total > y->total);
}

static void
choose_part(EmberSourcePage *self, guint32 wanted)
{
  const EmberProfile *profile = self->tree->profile;
  guint32 n_files = MAX(profile->n_files, 1);
  g_autofree guint32 *places = g_new(guint32, profile->n_frames);

  for (EmberFrameId id = 0; id < profile->n_frames; id++)
    places[id] =
        profile->frames[id].function == self->function && ember_profile_get_line(profile, id)
            ? profile->frames[id].file
            : EMBER_NONE;
  g_autofree EmberLineFigures *figures = ember_call_tree_weigh_places(self->tree, places, n_files);
  for (guint32 file = 0; file < n_files; file++)
    if (figures[file].total)
      g_array_append_vals(self->parts, &(EmberSourcePart){file, figures[file].total}, 1);
  g_array_sort(self->parts, compare_parts);
  if (wanted < n_files && figures[wanted].total)
    self->part = wanted;
  else if (self->parts->len)
    self->part = g_array_index(self->parts, EmberSourcePart, 0).file;
}

const char *
ember_source_page_name_part(const EmberSourcePage *self, guint32 part)
{
  return ember_profile_get_file(self->tree->profile, &(EmberFrame){self->function, .file = part});
}

static void
find_hottest(EmberSourcePage *self)
{
  const EmberProfile *profile = self->tree->profile;
  g_autofree guint8 *only = g_new0(guint8, profile->n_frames);
  const EmberLineFigures *best = NULL;

  for (EmberFrameId id = 0; id < profile->n_frames; id++)
    only[id] =
        profile->frames[id].function == self->function && profile->frames[id].file == self->part;
  g_autoptr(GArray) lines = ember_call_tree_weigh_lines(self->tree, only);
  for (guint i = 0; i < lines->len; i++)
    if (!best || g_array_index(lines, EmberLineFigures, i).total > best->total)
      best = &g_array_index(lines, EmberLineFigures, i);
  if (best) {
    self->hottest_line = best->line;
    self->hottest_frame = best->frame;
    return;
  }
  g_autofree guint32 *places = g_new(guint32, profile->n_frames);
  for (EmberFrameId frame = 0; frame < profile->n_frames; frame++)
    places[frame] = profile->frames[frame].function == self->function ? 0 : EMBER_NONE;
  g_autofree EmberLineFigures *all = ember_call_tree_weigh_places(self->tree, places, 1);
  self->hottest_frame = all->frame;
}

static int
compare_lines(gconstpointer a, gconstpointer b)
{
  const EmberLineFigures *x = a, *y = b;

  return (x->line > y->line) - (x->line < y->line);
}

static void
add_row(EmberSourcePage *self, GString *text, guint32 number, const char *words)
{
  g_string_append(g_string_append(text, self->rows->len ? "\n" : ""), words);
  g_array_append_vals(self->rows, &(EmberListingRow){number, EMBER_NONE}, 1);
}

/* A line that the file lacks is listed by its function's name. */
static void
fill_rows(EmberSourcePage *self)
{
  const EmberProfile *profile = self->tree->profile;
  guint n_lines = self->file ? self->file->lines->len : 0;
  GString *text = g_string_new(NULL);

  g_array_sort(self->lines, compare_lines);
  for (guint i = 0; i < n_lines; i++)
    add_row(self, text, i + 1, self->file->lines->pdata[i]);
  for (guint i = 0; i < self->lines->len; i++) {
    const EmberLineFigures *line = &g_array_index(self->lines, EmberLineFigures, i);

    if (line->line > n_lines) {
      g_autofree char *name = ember_function_dup_brief(&profile->functions[line->function]);
      add_row(self, text, line->line, name);
    }
    EmberListingRow *row = &g_array_index(
        self->rows, EmberListingRow, line->line > n_lines ? self->rows->len - 1 : line->line - 1);
    row->self = line->self;
    row->total = line->total;
  }
  for (guint i = 0; i < self->callees->len; i++) {
    guint32 line = g_array_index(self->callees, EmberLineFigures, i).line;

    if (ember_source_page_find_frame(self, line))
      g_array_index(self->rows, EmberListingRow, ember_source_page_find_row(self, line))
          .has_callees = TRUE;
  }
  self->text = g_string_free(text, FALSE);
}

static const char *
explain(const EmberSourcePage *self, const GError *error)
{
  const EmberFrame *hottest = &self->tree->profile->frames[self->hottest_frame];

  if (!self->hottest_line)
    return _("The profile does not say which lines were running.");
  for (guint i = 0; self->file && i < self->lines->len; i++)
    if (g_array_index(self->lines, EmberLineFigures, i).is_lower_bound && !self->file->doubt)
      return _("These lines weigh at least this much. The rest lies in “[not unfolded]”.");
  if (!self->file)
    return error ? error->message : NULL;
  if (self->rows->len > self->file->lines->len)
    return _("The file found is shorter than the one that was profiled.");
  if (self->file->doubt || hottest->line)
    return self->file->doubt;
  return _(
      "The profile does not say which of this function’s lines ran, so its figures stand where "
      "it is defined.");
}

EmberSourcePage *
ember_source_page_new(EmberCallTree *tree, EmberFunctionId function, guint32 part,
                      EmberSourceFinder *finder, GCancellable *cancellable)
{
  EmberSourcePage *self = g_atomic_rc_box_new0(EmberSourcePage);
  g_autoptr(GError) error = NULL;

  self->tree = g_object_ref(tree);
  self->function = function;
  self->rows = g_array_new(FALSE, FALSE, sizeof(EmberListingRow));
  self->parts = g_array_new(FALSE, FALSE, sizeof(EmberSourcePart));
  choose_part(self, part);

  EmberFrame own = {function, .file = self->part};
  g_auto(EmberSourceName) name = ember_source_name_of(tree->profile->functions[function].name,
                                                      ember_profile_get_file(tree->profile, &own));
  self->file = ember_source_finder_find_frame(finder, tree->profile, &own, cancellable, &error);
  self->path = ember_text_sanitize(ember_text(self->file ? self->file->path : name.path));

  g_autofree guint8 *frames = ember_source_mark_frames(tree->profile, &own, self->file);
  self->lines = ember_call_tree_weigh_lines(tree, frames);
  self->callees = ember_call_tree_weigh_callees(tree, frames);
  find_hottest(self);
  fill_rows(self);
  self->problem = g_strdup(explain(self, error));
  self->wants_folder = self->hottest_line && name.path && (!self->file || self->file->doubt);
  return self;
}

EmberSourcePage *
ember_source_page_ref(EmberSourcePage *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_page(gpointer data)
{
  EmberSourcePage *self = data;

  g_object_unref(self->tree);
  g_clear_pointer(&self->file, ember_source_file_unref);
  g_free(self->path);
  g_free(self->problem);
  g_free(self->text);
  g_array_unref(self->parts);
  g_array_unref(self->rows);
  g_array_unref(self->lines);
  g_array_unref(self->callees);
}

void
ember_source_page_unref(EmberSourcePage *self)
{
  g_atomic_rc_box_release_full(self, clear_page);
}

guint32
ember_source_page_find_row(const EmberSourcePage *self, guint32 line)
{
  guint n_lines = self->file ? self->file->lines->len : 0;

  if (line >= 1 && line <= n_lines)
    return line - 1;
  for (guint32 row = n_lines; row < self->rows->len; row++)
    if (g_array_index(self->rows, EmberListingRow, row).number == line)
      return row;
  return EMBER_NONE;
}

EmberFrameId
ember_source_page_find_frame(const EmberSourcePage *self, guint32 line)
{
  guint position;

  return g_array_binary_search(self->lines, &(EmberLineFigures){line}, compare_lines, &position)
             ? g_array_index(self->lines, EmberLineFigures, position).frame
             : EMBER_ROOT;
}

char *
ember_describe_row(const EmberCallTree *tree, const EmberListingRow *row)
{
  gint64 whole = ember_call_tree_get_whole(tree);
  g_autofree char *self = ember_format_weight(tree->metric, row->self, EMBER_NUMBERS_LOCAL);
  g_autofree char *total = ember_format_weight(tree->metric, row->total, EMBER_NUMBERS_LOCAL);
  g_autofree char *share = ember_format_share(row->total, whole, EMBER_NUMBERS_LOCAL);

  /* Translators: two weights such as "31 samples", then a percentage. */
  return g_strdup_printf(_("self %s, total %s (%s)"), self, total, share);
}
