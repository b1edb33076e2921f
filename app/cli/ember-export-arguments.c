/* Settles what the export options mean together, and writes the output. */
#include "app/cli/ember-export-arguments.h"

#include "app/cli/ember-saved-arguments.h"
#include "app/export/ember-export.h"
#include "app/export/ember-graph-content.h"
#include "app/export/ember-name-attributes.h"
#include "app/export/ember-palette-map.h"
#include "app/export/ember-target.h"
#include "app/options/ember-export-fields.h"
#include "app/remote/ember-url.h"

#include <glib/gi18n.h>
#include <unistd.h>

#define PALETTE_PATH "palette.map"

void
ember_command_add_export_options(EmberCommand *self)
{
  EmberArguments *arguments = &self->arguments;
  ember_arguments_add_fields(arguments, "output", _("Output Options:"), ember_export_fields,
                             EMBER_EXPORT_FIELDS_OUTPUT, self->export);
  ember_command_add_query_options(self);
  ember_arguments_add_fields(arguments, "view", _("View Options:"), ember_view_state_fields,
                             EMBER_STATE_VIEW | EMBER_STATE_LOOK, self->view);
  ember_arguments_add_fields(arguments, "picture", _("Picture Options:"), ember_export_fields,
                             EMBER_EXPORT_FIELDS_PICTURE, self->export);
  ember_arguments_add_fields(arguments, "flamegraph", _("More Options of flamegraph.pl:"),
                             ember_export_fields, EMBER_EXPORT_FIELDS_CLASSIC, self->export);
}

gboolean
ember_command_prints_export(const EmberCommand *self)
{
  return !self->export->output || g_str_equal(self->export->output, "-");
}

/* NULL for standard output. */
static GFile *
dup_output(const EmberCommand *self)
{
  return self->export->output ? ember_file_for_argument(self->export->output) : NULL;
}

static gboolean
settle_format(EmberCommand *self, GError **error)
{
  EmberExportOptions *options = self->export;
  if (options->output && !*options->output)
    return ember_usage_error(error, _("--%s needs a value."), "output");
  if (!ember_command_prints_export(self) && !ember_arguments_has(&self->arguments, "to")) {
    /* A name with no ending at all, as devices and pipes have, gets SVG. */
    g_autoptr(GFile) output = dup_output(self);
    g_autofree char *name = ember_url_is_remote(options->output)
                                ? g_file_get_basename(output)
                                : g_path_get_basename(options->output);
    options->saves = ember_saved_has_ending(name);
    if (!options->saves && !ember_export_format_for_name(name, &options->format) &&
        strchr(name, '.'))
      return ember_usage_error(error,
                               _("The ending of “%s” names no format. Use .svg, .png, .pdf, "
                                 ".folded, .pb.gz, .speedscope.json or .ember, or add --to."),
                               name);
  }

  const EmberExportFormatInfo *info = ember_export_format_get_info(options->format);
  if (options->has_source_text && !options->saves)
    return ember_usage_error(error, "%s", _("Only a .ember file can hold source text."));
  if (self->view->view >= EMBER_VIEW_CALL_TREE && !options->saves)
    return ember_usage_error(error, "%s",
                             _("Only the window has this view. “report” prints its figures."));
  if (!info->is_picture && self->view->view != EMBER_VIEW_GRAPH)
    return ember_usage_error(error, "%s", _("This view can be written only as SVG, PNG or PDF."));
  if ((info->is_binary || options->saves) && ember_command_prints_export(self) &&
      isatty(STDOUT_FILENO))
    return ember_usage_error(error, "%s", _("Will not write binary data to a terminal. Add -o."));
  return TRUE;
}

static void
settle_style(EmberCommand *self)
{
  EmberStyle *style = &self->view->style;
  if (!ember_arguments_has(&self->arguments, "height"))
    ember_style_set_font_size(style, style->font_size);
  if (style->shade == EMBER_SHADE_RANDOM)
    style->seed = g_random_int();
  if (!ember_arguments_has(&self->arguments, "colors") &&
      (style->shade != EMBER_SHADE_NAME || self->export->keeps_palette))
    style->colors = EMBER_COLORS_HOT;
  if (!ember_arguments_has(&self->arguments, "bgcolors"))
    ember_export_options_set_classic_background(self->export);
}

static gboolean
read_name_attributes(EmberExportOptions *options, GError **error)
{
  g_autofree char *text = NULL;
  if (!g_file_get_contents(options->name_attributes_path, &text, NULL, error))
    return FALSE;
  options->name_attributes = ember_name_attributes_parse(text, error);
  if (!options->name_attributes)
    g_prefix_error(error, "%s: ", options->name_attributes_path);
  return options->name_attributes != NULL;
}

gboolean
ember_command_settle_export(EmberCommand *self, guint n_before, GError **error)
{
  EmberExportOptions *options = self->export;
  GFile *const *files = (GFile *const *)self->files->pdata;
  g_autoptr(GFile) output = dup_output(self);
  options->max_memory = self->loading.limits.most[EMBER_LIMIT_MEMORY];
  options->source_name = ember_export_name_files(files + n_before, self->files->len - n_before);
  options->baseline_name = n_before ? ember_export_name_files(files, n_before) : NULL;
  settle_style(self);
  if (!settle_format(self, error) ||
      !ember_target_check_inputs(output, files, self->files->len, error) ||
      (options->name_attributes_path && !read_name_attributes(options, error)))
    return FALSE;
  if (options->keeps_palette)
    options->fixed_colors = ember_palette_map_read(PALETTE_PATH, error);
  return !options->keeps_palette || options->fixed_colors;
}

static void
take_name(char **name, const char *saved)
{
  if (!saved)
    return;
  g_free(*name);
  *name = g_strdup(saved);
}

char *
ember_command_take_saved_export(EmberCommand *self, const EmberProfile *profile, guint groups)
{
  EmberExportOptions *options = self->export;
  const EmberSaved *saved = ember_profile_get_saved(profile);
  char *remark = ember_command_take_saved_view(self, profile, groups);

  if (!saved)
    return remark;
  take_name(&options->source_name, saved->name);
  if (groups & EMBER_STATE_BASELINE && ember_command_get_saved_baseline(self, profile))
    take_name(&options->baseline_name, saved->baseline_name);
  if (!options->saves && (self->view->view >= EMBER_VIEW_CALL_TREE ||
                          !ember_export_format_get_info(options->format)->is_picture))
    self->view->view = EMBER_VIEW_GRAPH;
  settle_style(self);
  return remark;
}

/* A misspelt frame must show here, and not to whoever gets the file. */
static gboolean
check_zoom(const EmberCommand *self, EmberCallTree *tree, GError **error)
{
  g_autoptr(EmberViewTree) view_tree = self->view->zoom ? ember_view_tree_new(tree) : NULL;

  return !view_tree || ember_export_find_zoom(view_tree, self->export, error);
}

static void
say_unsaved_options(const EmberCommand *self)
{
  g_autoptr(GString) list = g_string_new(NULL);

  for (const EmberField *field = ember_export_fields; field->name; field++)
    if (!(field->flags & (EMBER_EXPORT_FIELDS_OUTPUT | EMBER_FIELD_UNWRITTEN)) &&
        ember_arguments_has(&self->arguments, field->name))
      g_string_append_printf(list, "%s--%s", list->len ? " " : "", field->name);
  if (list->len == 0)
    return;

  /* Translators: %s is a list of command-line options. */
  g_autofree char *warning =
      g_strdup_printf(_("A .ember file has no place for these options of pictures: %s"), list->str);
  ember_say(_("warning: %s"), warning);
}

static gboolean
save(EmberCommand *self, EmberCallTree *tree, GFile *output, GError **error)
{
  if (!check_zoom(self, tree, error) || !ember_command_save(self, tree->profile, output, error))
    return FALSE;
  say_unsaved_options(self);
  if (ember_call_tree_get_whole(tree) == 0)
    ember_say(_("warning: %s"), _("The query leaves no samples."));
  return TRUE;
}

gboolean
ember_command_export(EmberCommand *self, EmberCallTree *tree, GError **error)
{
  EmberExportOptions *options = self->export;
  g_autoptr(GFile) output = dup_output(self);
  g_autofree char *remark = NULL;
  if (options->saves)
    return save(self, tree, output, error);
  if (options->keeps_palette)
    ember_palette_map_extend(options->fixed_colors, &self->view->style, tree);
  if (!ember_export_to_file(tree, options, output, &remark, NULL, error))
    return FALSE;
  if (remark)
    ember_say(_("warning: %s"), remark);
  if (ember_call_tree_get_whole(tree) == 0)
    ember_say(_("warning: %s"), _("The query leaves no samples."));
  return !options->keeps_palette ||
         ember_palette_map_write(options->fixed_colors, PALETTE_PATH, error);
}
