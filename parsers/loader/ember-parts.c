#include "parsers/loader/ember-parts.h"

#include "model/base/ember-error.h"
#include "parsers/io/ember-archive.h"
#include "parsers/loader/ember-parse.h"

#include <glib/gi18n.h>

#define MOST_ARCHIVE_DEPTH 3
#define MOST_LISTED 10
/* What even the smallest profile holds. */
#define PROFILE_BYTES (128 * 1024)

typedef struct {
  GPtrArray *profiles;
  GPtrArray *paths;
  gboolean is_sure; /* of the profiles so far: a README may pass for one, if nothing better comes */
  guint64 charged;  /* the memory limit holds for all of them together */
  GPtrArray *warnings;
  GString *passed; /* the first few of the other files */
  guint n_passed;
  gboolean lists_folders; /* only for an error, as exports carry the notes */
  GError *first_fault;
} Walk;

static void
pass_over(Walk *self, const char *path)
{
  if (!self->lists_folders)
    path = ember_text_get_base_name(ember_text(path)).data;
  if (self->n_passed < MOST_LISTED)
    g_string_append_printf(self->passed, "%s%.200s", self->n_passed ? ", " : "", path);
  else if (self->n_passed == MOST_LISTED)
    g_string_append(self->passed, ", …");
  self->n_passed++;
}

static void
keep(Walk *self, EmberProfile *profile, const char *path, gboolean is_sure)
{
  if (is_sure && !self->is_sure) {
    for (guint i = 0; i < self->paths->len; i++)
      pass_over(self, self->paths->pdata[i]);
    g_ptr_array_set_size(self->profiles, 0);
    g_ptr_array_set_size(self->paths, 0);
  }
  self->is_sure = is_sure;
  g_ptr_array_add(self->profiles, g_object_ref(profile));
  g_ptr_array_add(self->paths, g_strdup(path));
}

/* An entry that its parser refuses is left out. Damage, limits and cancellation end the walk. */
static gboolean
read_entry(Walk *self, EmberInput *input, const char *path, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autoptr(EmberProfile) profile = NULL;
  gboolean is_sure = FALSE;

  ember_input_settle(input);
  ember_profile_builder_charge(input->builder, self->charged + PROFILE_BYTES + strlen(path));
  if (!input->options.entry || g_str_equal(input->options.entry, path))
    profile = ember_parse(input, &is_sure, &cause);
  if (cause)
    /* Translators: a file's name, and what is wrong with the file. */
    g_prefix_error(&cause, _("%s: %s"), path, "");

  if (cause && (input->error || cause->domain != EMBER_ERROR || cause->code == EMBER_ERROR_LIMIT)) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
  }
  if (profile && is_sure >= self->is_sure) {
    keep(self, profile, path, is_sure);
    self->charged = ember_profile_builder_get_charged(input->builder);
  } else if (!cause || !is_sure) {
    pass_over(self, path);
  } else {
    if (self->warnings->len < MOST_LISTED)
      g_ptr_array_add(self->warnings, g_strdup_printf(_("Left out %s"), cause->message));
    else
      pass_over(self, path);
    if (!self->first_fault)
      self->first_fault = g_steal_pointer(&cause);
  }
  return TRUE;
}

static gboolean
/* NOLINTNEXTLINE(misc-no-recursion): MOST_ARCHIVE_DEPTH bounds it. */
walk(Walk *self, EmberInput *outer, const char *prefix, guint depth, GError **error)
{
  const GArray *warnings = ember_profile_builder_peek(outer->builder)->warnings;
  GError *cause = NULL;

  for (char *next; !cause && (next = ember_archive_next(outer->filter, &cause)); g_free(next)) {
    g_autofree char *path = g_strconcat(prefix, next, NULL);
    g_autofree char *folder = g_strconcat(path, "/", NULL);
    g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(&outer->context.limits);
    g_autoptr(EmberInput) input = ember_input_new_for_entry(outer, builder);

    /* macOS adds a twin of each file, for its attributes. */
    if (ember_text_has_prefix(ember_text_get_base_name(ember_text(next)), "._"))
      continue;
    if (ember_input_unpack(input, depth < MOST_ARCHIVE_DEPTH))
      walk(self, input, folder, depth + 1, &cause);
    else
      read_entry(self, input, path, &cause);
  }
  if (cause) {
    g_propagate_error(error, cause);
    return FALSE;
  }
  ember_input_settle(outer);
  for (guint i = 0; i < warnings->len && self->warnings->len < 2 * MOST_LISTED; i++)
    g_ptr_array_add(self->warnings, g_strdup(g_array_index(warnings, EmberWarning, i).message));
  return TRUE;
}

static void
refuse_empty(Walk *self, EmberInput *input, GError **error)
{
  const char *files = self->n_passed ? self->passed->str : "–";

  if (ember_input_is_cut_short(input))
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The file is cut short, and too little is left to read."));
  else if (self->first_fault)
    g_propagate_error(error, g_steal_pointer(&self->first_fault));
  else if (input->options.entry)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                _("The archive holds no profile called “%s”. Its files are: %s"),
                input->options.entry, files);
  else
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                _("The archive holds no profile. Its files are: %s"), files);
}

static void
add_remark(EmberProfile *profile, const char *text, gboolean is_warning)
{
  g_autofree char *safe = ember_text_sanitize(ember_text(text));

  ember_profile_add_remark(profile, safe, is_warning);
}

GPtrArray *
ember_read_parts(EmberInput *input, GPtrArray *paths, GError **error)
{
  g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func(g_object_unref);
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GString) passed = g_string_new(NULL);
  Walk self = {profiles, paths, .warnings = warnings, .passed = passed,
               .lists_folders = input->options.entry != NULL};
  gboolean is_read = TRUE;

  if (ember_input_unpack(input, TRUE)) {
    is_read = walk(&self, input, "", 1, error);
    if (is_read && profiles->len == 0)
      refuse_empty(&self, input, error);
    g_clear_error(&self.first_fault);
  } else {
    g_autoptr(EmberProfile) profile = ember_parse(input, &self.is_sure, error);

    if (profile)
      keep(&self, profile, "", self.is_sure);
  }
  if (!is_read || profiles->len == 0)
    return NULL;

  for (guint i = 0; i < warnings->len; i++)
    add_remark(profiles->pdata[0], warnings->pdata[i], TRUE);
  if (self.n_passed && !input->options.entry) {
    g_autofree char *note = g_strdup_printf(_("Passed over in the archive: %s"), passed->str);

    add_remark(profiles->pdata[0], note, FALSE);
  }
  return g_steal_pointer(&profiles);
}
