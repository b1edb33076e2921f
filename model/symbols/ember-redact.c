#include "model/symbols/ember-redact.h"

/* Text on which the pattern gives up is dropped, as nothing is known of it. */
static char *
replace(GRegex **regex, const char *pattern, const char *text, const char *replacement)
{
  if (g_once_init_enter(regex))
    g_once_init_leave(regex, g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL));

  char *result = g_regex_replace(*regex, text, -1, 0, replacement, 0, NULL);
  return result ? result : g_strdup("");
}

char *
ember_redact_urls(const char *text)
{
  static GRegex *credentials, *queries;
  g_autofree char *anonymous = replace(&credentials, "://[^/\\s]*@", text, "://");

  return replace(&queries, "(://[^\\s?]*+)(?:\\?\\S*|(*SKIP)(*FAIL))", anonymous, "\\1");
}

char *
ember_redact_command(EmberText command)
{
  static GRegex *first_word, *folders;
  g_autofree char *line = ember_text_sanitize(ember_text_trim(command));
  g_autofree char *word =
      replace(&first_word,
              "^(?:\\w++=(?:\"[^\"]*+\"|'[^']*+'|\\S)*+\\s*+)*+(?|\"([^\"]*)|'([^']*)|(\\S*)).*",
              line, "\\1");
  g_autofree char *path = ember_redact_urls(word);

  return replace(&folders, "^.*[/\\\\]", path, "");
}

char *
ember_redact_caption(const char *caption)
{
  static GRegex *arguments, *paths;
  g_autofree char *plain = ember_redact_urls(caption);
  g_autofree char *head = replace(
      &arguments, "(?:\\s--?[A-Za-z]|(?<=\\.py|\\.rb|\\.js|\\.php|\\.jar)(?<!Node\\.js)\\s).*",
      plain, "");

  return replace(&paths,
                 "(?<![^\\s\"'=:(])(?:file://|~|\\.\\.?|[A-Za-z]:)?[/\\\\](?!/)"
                 "(?:\\S*[/\\\\])?([^\\s/\\\\]+).*",
                 head, "\\1");
}

char *
ember_redact_process_frame(const char *name)
{
  if (name[0] != 'p' && name[0] != 'P')
    return NULL;
  if (g_str_has_prefix(name, "process ")) {
    const char *id = name + strlen("process ");
    const char *after = id + strspn(id, "0123456789");

    if (after == id || !g_str_has_prefix(after, ":\""))
      return NULL;
    EmberText command = ember_text(after + 2);
    command.length -= ember_text_has_suffix(command, "\"");
    g_autofree char *program = ember_redact_command(command);
    return g_strdup_printf("%.*s:\"%s\"", (int)(after - name), name, program);
  }

  const char *arguments = g_str_has_prefix(name, "Process") ? strstr(name, ") Args:") : NULL;
  return arguments ? g_strndup(name, arguments + 1 - name) : NULL;
}
