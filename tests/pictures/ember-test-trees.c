/* Assertions shared by the tests of pictures and of call trees. */
#include "tests/pictures/ember-test-trees.h"

gboolean
ember_test_has_note(const EmberProfile *profile, const char *words)
{
  for (guint i = 0; i < profile->notes->len; i++) {
    if (strstr(g_ptr_array_index(profile->notes, i), words))
      return TRUE;
  }
  return FALSE;
}

EmberKind
ember_test_stated_kind(const EmberProfile *profile, const char *name)
{
  EmberFunctionId function = ember_test_function(profile, name);
  for (guint i = 0; i < profile->n_stacks; i++) {
    if (profile->frames[profile->stack_frame[i]].function == function)
      return profile->frames[profile->stack_frame[i]].kind;
  }
  return EMBER_KIND_UNKNOWN;
}

gint64
ember_test_stated_self(const EmberProfile *profile, const char *name)
{
  EmberFunctionId function = ember_test_function(profile, name);
  for (guint i = 0; i < profile->n_samples && profile->sample_stated_self; i++) {
    if (profile->frames[profile->stack_frame[profile->sample_stack[i]]].function == function)
      return profile->sample_stated_self[i];
  }
  return EMBER_UNKNOWN;
}

gboolean
ember_test_has_line(const EmberProfile *profile, const char *name, guint32 line)
{
  EmberFunctionId function = ember_test_function(profile, name);
  for (guint i = 0; i < profile->n_frames; i++) {
    if (profile->frames[i].function == function && profile->frames[i].line == line)
      return TRUE;
  }
  return FALSE;
}

const EmberThread *
ember_test_thread(const EmberProfile *profile, const char *name)
{
  for (guint i = 0; i < profile->n_threads; i++) {
    if (g_str_equal(profile->threads[i].name, name))
      return &profile->threads[i];
  }
  g_error("There is no thread called %s", name);
}

char *
ember_test_edit_file(const char *format, const char *name, const char *old, const char *replacement)
{
  g_autofree char *path = g_test_build_filename(G_TEST_DIST, "data", format, name, NULL);
  g_autofree char *content = NULL;
  g_assert_true(g_file_get_contents(path, &content, NULL, NULL));

  char *found = strstr(content, old);
  g_assert_nonnull(found);
  *found = '\0';
  return g_strconcat(content, replacement, found + strlen(old), NULL);
}

EmberProfile *
ember_test_load_edited(const char *format, const char *name, const char *old,
                       const char *replacement)
{
  g_autofree char *content = ember_test_edit_file(format, name, old, replacement);
  return ember_test_load(format, ember_text(content));
}
