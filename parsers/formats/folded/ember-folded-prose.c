/* Tells banners, footers and prompts from stacks of one frame. */
#include "parsers/formats/folded/ember-folded-prose.h"

#include "parsers/io/ember-prompt.h"

#define LONGEST_SENTENCE 200

#define LABEL "^[A-Za-z].*(:| =)$"
#define DATE                                                                                       \
  "(^|[ \\[])(\\d{4}-\\d\\d-\\d\\d|\\d\\d?:\\d\\d(:\\d\\d)?\\b)"                                   \
  "| (Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(t|tember)?"           \
  "|Oct(ober)?|Nov(ember)?|Dec(ember)?)\\.?( \\d\\d?(st|nd|rd|th)?)?,?$"
#define LEADS_TO_NUMBER " (at|for|of|to|in|on|is|was|every|pid|PID|port|version|status|code)$"
#define SENTENCE                                                                                   \
  "^(Recorded|Captured|Collected|Generated|Sampled|Profiled|Sampling|Profiling|Tracing|Total"      \
  "|Copyright|Exit) |^[A-Z][a-z]+(ed|ing) [a-z\\d]"                                                \
  "|^[A-Z][a-z]+[:,]? (.* )?(a|the|at|for|of|to|in|on|by|with|from|is|was) "
/* Scopes, arguments, a place in the source, or a kind. */
#define CODE "::|\\w[(<]|\\.\\w+:\\d+\\)$|_\\[\\w\\]$"

static gboolean
matches(GRegex **regex, const char *pattern, EmberText text)
{
  if (g_once_init_enter(regex))
    g_once_init_leave(regex, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
  return g_regex_match_full(*regex, text.data, (gssize)text.length, 0, 0, NULL, NULL);
}

gboolean
ember_folded_is_prose(EmberText text)
{
  static GRegex *prose;
  static GRegex *code;

  if (text.length == 0 ||
      (!memchr(text.data, ' ', text.length) && !ember_text_has_suffix(text, ":")))
    return FALSE;
  return ember_is_prompt(text) ||
         (text.length <= LONGEST_SENTENCE &&
          matches(&prose, LABEL "|" DATE "|" LEADS_TO_NUMBER "|" SENTENCE, text) &&
          !matches(&code, CODE, text));
}

gboolean
ember_folded_names_sum(EmberText text)
{
  static GRegex *sum;

  return text.length > 0 && strchr("TtSsGg", text.data[0]) &&
         matches(&sum, "(?i)^((grand )?totals?|sum)$|^(?-i)S(?i)amples$", text);
}
