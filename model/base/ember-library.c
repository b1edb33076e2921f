#include "model/base/ember-library.h"

#include <dlfcn.h>
#include <string.h>

enum {
  LOADED = 1,
  MISSING
};

static gboolean
find_functions(void *library, const char *const *names, char *functions)
{
  for (; *names; names++, functions += sizeof(void *)) {
    void *function = dlsym(library, *names);

    if (!function)
      return FALSE;
    memcpy(functions, &function, sizeof function);
  }
  return TRUE;
}

gboolean
ember_library_load(gsize *state, const char *file, const char *const *names, gpointer functions)
{
  if (g_once_init_enter(state)) {
    void *library = dlopen(file, RTLD_LAZY);

    g_once_init_leave(state,
                      library && find_functions(library, names, functions) ? LOADED : MISSING);
  }
  return *state == LOADED;
}
