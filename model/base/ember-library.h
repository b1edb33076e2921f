/* Libraries that few runs need. They are loaded on first use, so as not to slow every start. */
#pragma once

#include <glib.h>

/* Defines `lib`, a struct of the library's functions, and has_library(), which must have returned
 * TRUE before one is called. `functions(X)` lists them as X(name). The file also defines
 * LIBRARY_SYMBOL(name), which puts the library's prefix before a name. */
#define EMBER_DEFINE_LIBRARY(file, functions)                                                      \
  static struct {                                                                                  \
    functions(EMBER_LIBRARY_MEMBER)                                                                \
  } lib;                                                                                           \
                                                                                                   \
  static gboolean has_library(void)                                                                \
  {                                                                                                \
    static const char *const names[] = {functions(EMBER_LIBRARY_NAME) NULL};                       \
    static gsize state;                                                                            \
                                                                                                   \
    return ember_library_load(&state, file, names, &lib);                                          \
  }

#define EMBER_LIBRARY_MEMBER(name) __typeof__(LIBRARY_SYMBOL(name)) *(name);
#define EMBER_LIBRARY_NAME(name) G_STRINGIFY(LIBRARY_SYMBOL(name)),

/* Fills `functions` once, on whichever thread asks first. FALSE if anything is missing. */
gboolean ember_library_load(gsize *state, const char *file, const char *const *names,
                            gpointer functions);
