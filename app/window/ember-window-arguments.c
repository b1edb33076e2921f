#include "app/window/ember-window-arguments.h"

#include <glib/gi18n.h>

gboolean
ember_window_arguments_parse(EmberWindowArguments *self, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
      {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &self->baseline,
       N_("Compare each profile with this one"), N_("FILE")},
      {"merge-files", 0, 0, G_OPTION_ARG_NONE, &self->merge,
       N_("Open the files as one profile, not a tab each")},
      {"new-window", 0, 0, G_OPTION_ARG_NONE, &self->new_window, N_("Open a new window")},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->files, NULL, N_("[FILE…]")},
      {NULL},
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_auto(GStrv) words = g_strdupv(argv);

  ember_load_arguments_init(&self->load);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  g_option_context_add_group(context, ember_load_arguments_new_group(&self->load));
  return g_option_context_parse_strv(context, &words, error);
}

void
ember_window_arguments_clear(EmberWindowArguments *self)
{
  g_clear_pointer(&self->files, g_strfreev);
  g_clear_pointer(&self->baseline, g_free);
}
