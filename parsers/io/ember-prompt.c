/* Tells a shell's prompt from data. */
#include "parsers/io/ember-prompt.h"

#define LONGEST_PROMPT_LINE 1024

#define PROMPT                                                                                     \
  "(\\([\\w.-]+\\) )?"                                                                             \
  "([$%>+]|\xe2\x9d\xaf|\xe2\x9e\x9c|(ba|z)?sh-[\\d.]+[$#]"                                        \
  "|\\[?[\\w.-]+@[\\w.-]+([: ][^;$#%<]*)?[$#%>]"                                                   \
  "|(PS )?[A-Z]:\\\\[^>;]*>|PS /[^>;]*>|~[^ ;]* ?[$#%])"                                           \
  "( |$|(?<=[^>]>)\\w)"
/* A bare semicolon outside quotes, and at the end a count that is no option's value. */
#define STACK "([^;'\"]|'[^']*'|\"[^\"]*\")*+;\\S(?!.* -\\w+ \\d+$).*\\s\\d[\\d.e+-]*$"

gboolean
ember_is_prompt(EmberText line)
{
  static GRegex *prompt;

  if (g_once_init_enter(&prompt))
    g_once_init_leave(&prompt, g_regex_new("^(?=" PROMPT ")(?!" STACK ")", G_REGEX_RAW, 0, NULL));
  return line.length <= LONGEST_PROMPT_LINE &&
         g_regex_match_full(prompt, line.data, (gssize)line.length, 0, 0, NULL, NULL);
}
