/* Which source file a function is in. Java's tools name no file, or one without its folders. */
#pragma once

#include <glib.h>

typedef struct {
  /* As the profile gives it; for the JVM, the package's folders and then the file. NULL if nothing
   * tells. */
  char *path;
  /* Where only the class is known: its package, maybe "", and the outermost class. `path` is then
   * where Java would have it, but the class may be in any file of the package. Else NULL. */
  char *package;
  char *class_name;
} EmberSourceName;

/* From a function's name and file, which may be "". */
EmberSourceName ember_source_name_of(const char *name, const char *file);
void ember_source_name_clear(EmberSourceName *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberSourceName, ember_source_name_clear)

/* Whether it ends as a file of Java, Kotlin, Scala or Groovy does. */
gboolean ember_path_is_jvm_source(const char *path);
