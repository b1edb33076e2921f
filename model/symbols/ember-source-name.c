#include "model/symbols/ember-source-name.h"

#include <string.h>

gboolean
ember_path_is_jvm_source(const char *path)
{
  static const char *const endings[] = {".java", ".kt", ".scala", ".groovy", NULL};
  const char *ending = strrchr(path, '.');

  return ending && g_strv_contains(endings, ending);
}

/* "a.b.Outer" for "a/b/Outer$Inner.run(int)"; NULL if the name is not that of a method. */
static char *
dup_outer_class(const char *name)
{
  g_autofree char *plain = g_strdelimit(g_strndup(name, strcspn(name, "(")), "/", '.');
  char *method = strrchr(plain, '.');
  gboolean has_jvm_marks = strpbrk(name, "($") != NULL;

  if (!method)
    return NULL;
  *method = '\0';
  /* A class's own name may start with the sign, as a proxy's does. */
  char *end = plain;
  for (; *end && (*end != '$' || end == plain || end[-1] == '.'); end++)
    if (g_ascii_ispunct(*end) ? !strchr("._$", *end) : *end == ' ')
      return NULL;
  *end = '\0';

  const char *last = strrchr(plain, '.');
  last = last ? last + 1 : plain;
  if (!*last || *plain == '.' || strstr(plain, "..") || !(has_jvm_marks || g_ascii_isupper(*last)))
    return NULL;
  return g_steal_pointer(&plain);
}

EmberSourceName
ember_source_name_of(const char *name, const char *file)
{
  gboolean lacks_folders = !*file || (ember_path_is_jvm_source(file) && !strpbrk(file, "/\\"));
  g_autofree char *outer = lacks_folders ? dup_outer_class(name) : NULL;

  if (!outer)
    return (EmberSourceName){*file ? g_strdup(file) : NULL};

  const char *dot = strrchr(outer, '.');
  const char *class_name = dot ? dot + 1 : outer;
  g_autofree char *folders = g_strdelimit(g_strndup(outer, class_name - outer), ".", '/');

  if (*file)
    return (EmberSourceName){g_strconcat(folders, file, NULL)};
  return (EmberSourceName){g_strconcat(folders, class_name, ".java", NULL),
                           g_strndup(outer, dot ? dot - outer : 0), g_strdup(class_name)};
}

void
ember_source_name_clear(EmberSourceName *self)
{
  g_clear_pointer(&self->path, g_free);
  g_clear_pointer(&self->package, g_free);
  g_clear_pointer(&self->class_name, g_free);
}
