#include "app/cli/ember-record-output.h"

#include "app/cli/ember-export-arguments.h"
#include "app/export/ember-target.h"
#include "app/record/ember-recordings.h"
#include "model/base/ember-error.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

static gboolean
names_export(const char *path)
{
  EmberExportFormat format;

  return ember_saved_has_ending(path) || ember_export_format_for_name(path, &format);
}

/* The recording must not take the place of the program, of its script or of what it is given. */
static gboolean
spares_command(GFile *output, const EmberSubject *subject, GError **error)
{
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_object_unref);
  g_autofree char *program = subject->command
                                 ? ember_find_program(subject->command[0], subject->folder)
                                 : g_strdup_printf("/proc/%d/exe", subject->process.pid);

  if (program)
    g_ptr_array_add(files, g_file_new_for_path(program));
  for (guint i = 1; subject->command && subject->command[i]; i++)
    g_ptr_array_add(files, g_file_new_for_path(subject->command[i]));
  return ember_target_check_inputs(output, (GFile **)files->pdata, files->len, error);
}

gboolean
ember_record_check_output(const char *path, const EmberRecorder *recorder,
                          const EmberSubject *subject, GError **error)
{
  if (!*path || g_str_equal(path, "-"))
    return ember_usage_error(error, "%s",
                             _("Name a file with -o. Standard output is the program’s."));
  for (const EmberRecorder *const *other = ember_recorders; *other && !names_export(path); other++)
    if (*other != recorder && g_str_has_suffix(path, (*other)->ending))
      return ember_usage_error(error,
                               _("“%s” is named like a file of %s, but the recorder is %s. Use the "
                                 "ending .ember, or add --recorder."),
                               path, _((*other)->title), _(recorder->title));

  g_autoptr(GFile) file = g_file_new_for_path(path);
  GStatBuf info;
  /* Opening a pipe to try it would end its reader. */
  if (g_stat(path, &info) == 0 && S_ISFIFO(info.st_mode))
    return ember_usage_error(error, _("“%s” is a pipe. Name a file with -o."), path);
  if (!spares_command(file, subject, error))
    return FALSE;

  g_autoptr(EmberTarget) trial = ember_target_open(file, NULL, error);
  return trial != NULL;
}

static GPtrArray *
list_parts(const EmberRecorder *recorder, const EmberRun *run)
{
  GPtrArray *paths = ember_run_list_files(run, "", recorder->ending);

  for (guint i = paths->len; i-- > 0;) {
    GStatBuf info;

    if (g_stat(paths->pdata[i], &info) != 0 || info.st_size == 0)
      g_ptr_array_remove_index(paths, i);
  }
  return paths;
}

/* A launcher may start a process that is gone before its first sample. */
static void
drop_unreadable(EmberCommand *command, EmberRun *run)
{
  for (guint i = command->files->len; i-- > 0 && command->files->len > 1;) {
    g_autoptr(EmberSource) source =
        ember_source_new_for_files((GFile **)&command->files->pdata[i], 1, &command->loading);
    g_autoptr(GError) error = NULL;
    G_GNUC_UNUSED g_autoptr(EmberProfile) profile = ember_source_open(source, NULL, NULL, &error);

    if (g_error_matches(error, EMBER_ERROR, EMBER_ERROR_MALFORMED))
      ember_run_note(run, "%s", _("A part of the recording is damaged, and was left out."));
    else if (!g_error_matches(error, EMBER_ERROR, EMBER_ERROR_EMPTY))
      continue;
    g_ptr_array_remove_index(command->files, i);
  }
}

EmberProfile *
ember_record_load(EmberCommand *command, const EmberRecorder *recorder, EmberRun *run,
                  GError **error)
{
  g_autoptr(GPtrArray) parts = list_parts(recorder, run);
  guint n_parts = parts->len;

  for (guint i = 0; i < n_parts; i++)
    g_ptr_array_add(command->files, g_file_new_for_path(parts->pdata[i]));
  if (n_parts == 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY, "");
    return NULL;
  }
  /* Warnings are headed by the first operand. */
  g_ptr_array_insert(command->arguments.operands, 0, run->subject->name);

  EmberProfile *profile = ember_command_load(command, 0, n_parts, n_parts > 1 ? NULL : error);
  if (!profile && n_parts > 1) {
    drop_unreadable(command, run);
    profile = ember_command_load(command, 0, command->files->len, error);
  }
  for (guint i = 0; profile && i < run->notes->len; i++)
    ember_profile_add_remark(profile, run->notes->pdata[i], FALSE);
  return profile;
}

static gboolean
copy(GFile *part, const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) input = g_file_read(part, NULL, error);
  g_autoptr(EmberTarget) target = input ? ember_target_open(file, NULL, error) : NULL;
  g_autoptr(GError) cause = NULL;

  if (target && (g_output_stream_splice(ember_target_get_stream(target), G_INPUT_STREAM(input),
                                        G_OUTPUT_STREAM_SPLICE_NONE, NULL, &cause) < 0 ||
                 !ember_target_commit(target, NULL, &cause)))
    ember_target_explain(target, cause, error);
  return target && !cause;
}

gboolean
ember_record_write(EmberCommand *command, EmberProfile *profile, const EmberRun *run,
                   const char *path, GError **error)
{
  EmberExportOptions *options = command->export;
  gboolean is_export = names_export(path);

  if (!is_export && command->files->len == 1)
    return copy(command->files->pdata[0], path, error);
  if (!is_export)
    ember_say(_("note: %s"),
              _("The recorder wrote a file for each process or thread, so the output "
                "holds them all in the .ember format."));

  /* The format is settled by a name's ending. */
  g_free(options->output);
  options->output = g_strdup(is_export ? path : "all" EMBER_SAVED_ENDING);
  if (!ember_command_settle_export(command, 0, error))
    return FALSE;
  g_free(options->output);
  options->output = g_strdup(path);
  g_free(options->source_name);
  options->source_name = g_strdup(run->subject->name);

  g_autoptr(EmberCallTree) tree = ember_command_query(command, profile, NULL, error);
  return tree && ember_command_export(command, tree, error);
}

void
ember_record_rescue(const EmberRecorder *recorder, EmberRun *run, GError **error)
{
  g_autoptr(GPtrArray) parts = list_parts(recorder, run);
  g_autoptr(GString) places = g_string_new(NULL);
  gboolean is_all_kept = TRUE;

  for (guint i = 0; i < parts->len; i++) {
    g_autoptr(GFile) part = g_file_new_for_path(parts->pdata[i]);
    g_autofree char *path =
        ember_recordings_reserve(NULL, run->subject->name, recorder->ending, NULL);
    gboolean is_kept = path && copy(part, path, NULL);

    if (path && !is_kept)
      g_unlink(path);
    is_all_kept &= is_kept;
    g_string_append_printf(places, "\n%s%s", is_kept ? path : run->inner_folder,
                           is_kept ? "" : strrchr(parts->pdata[i], '/'));
  }
  if (!is_all_kept)
    g_clear_pointer(&run->folder, g_free);
  if (parts->len == 0)
    return;

  g_autofree char *cause = (*error)->message;
  (*error)->message =
      g_strconcat(cause, "\n", _("What the recorder wrote is kept in:"), places->str, NULL);
}
