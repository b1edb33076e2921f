/* Takes the lines of `perf script` apart. */
#include "parsers/formats/perf/ember-perf-line.h"

/* perf pads these fields on the left, which tells them from other numbers. */
#define ADDRESS_WIDTH 16
#define PERIOD_WIDTH 10
/* A command of 15 bytes has at most 8 words; then come ids, cpu, misc, date, time and period. */
#define MOST_HEADER_WORDS 16
/* perf numbers its off-CPU sums from 2^64 - 2^32 ns, so that they sort last. */
#define OFF_CPU_SECOND "18446744069."
#define EACH_BYTE(byte) (G_MAXUINT64 / 0xff * (guchar)(byte))

/* Words */

typedef struct {
  EmberText text;
  gsize width; /* with the blanks before it */
} Word;

static gboolean
is_blank(char c)
{
  return c == ' ' || c == '\t';
}

/* The top bit of each of eight bytes that is `c`, with the first byte lowest. */
static inline guint64
mark_bytes(const char *bytes, char c)
{
  guint64 word;

  memcpy(&word, bytes, sizeof word);
  word = GUINT64_FROM_LE(word) ^ EACH_BYTE(c);
  return ~(((word & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | word) & EACH_BYTE(0x80);
}

/* Where the run of blanks, or of other bytes, that starts at `at` ends. Bytewise, the end of each
 * run would be a branch that is hard to predict. */
static inline gsize
skip_run(EmberText text, gsize at, gboolean of_blanks)
{
  for (; at + sizeof(guint64) <= text.length; at += sizeof(guint64)) {
    guint64 blanks = mark_bytes(text.data + at, ' ') | mark_bytes(text.data + at, '\t');
    guint64 ends = of_blanks ? blanks ^ EACH_BYTE(0x80) : blanks;

    if (ends)
      return at + __builtin_ctzll(ends) / 8;
  }
  while (at < text.length && is_blank(text.data[at]) == of_blanks)
    at++;
  return at;
}

static inline gboolean
take_word(EmberText *text, Word *word)
{
  gsize start = skip_run(*text, 0, TRUE);
  gsize end = skip_run(*text, start, FALSE);

  if (end == start)
    return FALSE;
  *word = (Word){{text->data + start, end - start}, end};
  *text = ember_text_after(*text, end);
  return TRUE;
}

static EmberText
drop_last(EmberText text, gsize count)
{
  return (EmberText){text.data, text.length - count};
}

static gboolean
is_all(EmberText text, GAsciiType type)
{
  for (gsize i = 0; i < text.length; i++) {
    if (!(g_ascii_table[(guchar)text.data[i]] & type))
      return FALSE;
  }
  return text.length > 0;
}

static gboolean
is_address(EmberText word)
{
  if (ember_text_has_prefix(word, "0x"))
    word = ember_text_after(word, 2);
  return word.length <= ADDRESS_WIDTH && is_all(word, G_ASCII_XDIGIT);
}

static gboolean
is_padded_address(Word word)
{
  return word.width >= ADDRESS_WIDTH && is_address(word.text);
}

/* Headers */

/* "1424.001866:" */
static gboolean
is_time(EmberText word)
{
  const char *point = ember_text_has_suffix(word, ":") ? memchr(word.data, '.', word.length) : NULL;
  EmberText fraction;

  if (!point)
    return FALSE;
  fraction = ember_text_between(point + 1, word.data + word.length - 1);
  return fraction.length >= 3 && is_all(fraction, G_ASCII_DIGIT) &&
         is_all(ember_text_between(word.data, point), G_ASCII_DIGIT);
}

static gboolean
is_event(EmberText word)
{
  return word.length > 1 && word.data[word.length - 1] == ':';
}

/* "[003]" */
static gboolean
is_cpu(EmberText word)
{
  return word.length >= 5 && word.data[0] == '[' && word.data[word.length - 1] == ']' &&
         (is_all((EmberText){word.data + 1, word.length - 2}, G_ASCII_DIGIT) ||
          ember_text_is(word, "[-01]"));
}

/* "K", "U", "Sp": the processor's mode, and flags */
static gboolean
is_misc(EmberText word)
{
  for (gsize i = 0; i < word.length; i++) {
    if (!word.data[i] || !strchr("KUHGgMESp", word.data[i]))
      return FALSE;
  }
  return word.length <= 3;
}

/* "2024-03-01" or "12:30:05.123456" */
static gboolean
is_time_of_day(EmberText word)
{
  return word.length >= 10 && g_ascii_isdigit(word.data[0]) &&
         ((word.data[4] == '-' && word.data[7] == '-') ||
          (word.data[2] == ':' && word.data[5] == ':'));
}

/* "17172" or "17160/17172" */
static gboolean
parse_ids(EmberText word, gint64 *pid, gint64 *tid)
{
  const char *slash = memchr(word.data, '/', word.length);
  gint64 first = EMBER_UNKNOWN;
  gint64 second;

  if (slash && !ember_text_to_int64(ember_text_between(word.data, slash), &first))
    return FALSE;
  if (!ember_text_to_int64(ember_text_after(word, slash ? slash + 1 - word.data : 0), &second))
    return FALSE;
  *pid = first;
  *tid = second;
  return TRUE;
}

static gboolean
is_ids_or_cpu(EmberText word)
{
  gint64 pid;
  gint64 tid;

  return is_cpu(word) || parse_ids(word, &pid, &tid);
}

static void
set_period(EmberPerfHeader *header, EmberText word)
{
  if (!ember_text_to_int64(word, &header->period) || header->period > EMBER_MAX_WEIGHT)
    header->has_bad_number = TRUE;
}

/* FALSE for one with so many digits that it may overflow or need rounding. */
static gboolean
read_usual_time(EmberText word, gint64 *time)
{
  static const gint64 units[] = {1000000000, 100000000, 10000000, 1000000, 100000,
                                 10000,      1000,      100,      10,      1};
  gsize point = (const char *)memchr(word.data, '.', word.length) - word.data;
  gsize n_decimals = word.length - point - 2;
  gint64 digits = 0;

  if (point >= G_N_ELEMENTS(units) || n_decimals >= G_N_ELEMENTS(units))
    return FALSE;
  for (gsize i = 0; i + 1 < word.length; i++)
    digits = i == point ? digits : digits * 10 + (word.data[i] - '0');
  *time = digits * units[n_decimals];
  return TRUE;
}

static void
set_time(EmberPerfHeader *header, EmberText word)
{
  EmberDecimal seconds;

  if (read_usual_time(word, &header->time))
    return;
  header->is_sum = ember_text_has_prefix(word, OFF_CPU_SECOND);
  if (header->is_sum)
    header->time = 0;
  else if (!ember_text_to_decimal(drop_last(word, 1), &seconds) ||
           !ember_decimal_scale(seconds, 1000000000, &header->time) ||
           header->time > EMBER_MAX_TIME)
    header->has_bad_number = TRUE;
}

static void
set_cpu(EmberPerfHeader *header, EmberText word)
{
  EmberText digits = ember_text_after(word, 1);
  guint64 cpu;

  if (ember_text_take_digits(&digits, 10, &cpu) && cpu <= G_MAXUINT16)
    header->cpu = cpu;
}

/* Reads backwards, as a command's name may hold anything. */
static void
parse_thread(const Word *words, guint n, gboolean has_ids, EmberPerfHeader *header)
{
  while (n > 1 && is_time_of_day(words[n - 1].text))
    n--;
  if (n > 1 && is_misc(words[n - 1].text) && is_ids_or_cpu(words[n - 2].text))
    n--;
  header->has_cpu = n > 0 && is_cpu(words[n - 1].text);
  if (header->has_cpu)
    set_cpu(header, words[--n].text);
  if (has_ids && n > 0 && parse_ids(words[n - 1].text, &header->pid, &header->tid))
    n--;
  if (n > 0)
    header->comm =
        ember_text_between(words[0].text.data, words[n - 1].text.data + words[n - 1].text.length);
}

/* With no time between them, only its width or what stands before tells a period from a tid. */
static void
parse_thread_and_period(const Word *words, guint n, gboolean has_ids, EmberPerfHeader *header)
{
  if (n > 0 && is_all(words[n - 1].text, G_ASCII_DIGIT)) {
    EmberText before = n > 1 ? words[n - 2].text : ember_text("");
    gboolean follows_ids = n > 2 && is_ids_or_cpu(before) && !is_all(before, G_ASCII_DIGIT);

    if (words[n - 1].width >= PERIOD_WIDTH + (n > 1) || follows_ids)
      set_period(header, words[--n].text);
  }
  parse_thread(words, n, has_ids, header);
}

static void
parse_after_time(EmberText rest, EmberPerfHeader *header)
{
  EmberText ahead = rest;
  Word word;

  if (take_word(&ahead, &word) && is_all(word.text, G_ASCII_DIGIT)) {
    EmberText beyond = ahead;
    Word next;

    if (word.width < ADDRESS_WIDTH || (take_word(&beyond, &next) && is_event(next.text))) {
      set_period(header, word.text);
      rest = ahead;
    }
  }
  ahead = rest;
  if (take_word(&ahead, &word) && is_event(word.text)) {
    header->event = drop_last(word.text, 1);
    rest = ahead;
  }
  header->details = rest;
}

/* Whether words[i] is an event, rather than part of a command ("enc: pool") or of a symbol. */
static gboolean
is_event_at(const Word *words, guint n, guint i)
{
  EmberText name = drop_last(words[i].text, 1);

  if (!is_event(words[i].text))
    return FALSE;
  if (i + 1 < n && is_padded_address(words[i + 1]))
    return TRUE;
  if (i > 0 && is_padded_address(words[0]))
    return FALSE;
  if (i + 1 == n)
    return TRUE;
  return i > 1 && is_ids_or_cpu(words[i - 1].text) &&
         (is_address(words[i + 1].text) || memchr(name.data, ':', name.length));
}

static const EmberPerfHeader empty_header = {
    .pid = EMBER_UNKNOWN,
    .tid = EMBER_UNKNOWN,
    .time = EMBER_UNKNOWN,
    .period = EMBER_UNKNOWN,
    .cpu = EMBER_NONE,
};

gboolean
ember_perf_parse_header(EmberText line, gboolean has_ids, EmberPerfHeader *header)
{
  Word words[MOST_HEADER_WORDS];
  EmberText rest = line;
  guint n = 0;

  *header = empty_header;
  for (; n < MOST_HEADER_WORDS && take_word(&rest, &words[n]); n++) {
    if (is_time(words[n].text)) {
      set_time(header, words[n].text);
      parse_thread(words, n, has_ids, header);
      parse_after_time(rest, header);
      return TRUE;
    }
  }
  for (guint i = 0; i < n; i++) {
    if (is_event_at(words, n, i)) {
      EmberText event = words[i].text;

      header->event = drop_last(event, 1);
      header->details = ember_text_after(line, event.data + event.length - line.data);
      parse_thread_and_period(words, i, has_ids, header);
      return TRUE;
    }
  }
  return FALSE;
}

void
ember_perf_parse_bare_header(EmberText line, gboolean has_ids, EmberPerfHeader *header)
{
  Word words[MOST_HEADER_WORDS];
  guint n = 0;

  *header = empty_header;
  for (EmberText rest = line; n < MOST_HEADER_WORDS && take_word(&rest, &words[n]); n++) {
    /* A command is padded to the same width, but an address has a further blank before it. */
    if (words[n].width > ADDRESS_WIDTH && is_address(words[n].text)) {
      header->details = line;
      break;
    }
    line = rest;
  }
  parse_thread_and_period(words, n, has_ids, header);
}

/* Frames */

static const char *const extra_labels[] = {" ABI:", " ilen:", " insn:", " IPC:"};

gboolean
ember_perf_is_extra(EmberText line)
{
  Word word;

  if (line.length > 1 && line.data[0] == '|' && g_ascii_isdigit(line.data[1]))
    return TRUE;
  if (!take_word(&line, &word))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(extra_labels); i++) {
    if (word.text.data[0] == extra_labels[i][1] &&
        ember_text_has_prefix(word.text, extra_labels[i] + 1))
      return TRUE;
  }
  /* A branch: "0x4f01/0x4e20/P/-/-/3" */
  return memchr(word.text.data, '/', word.text.length) &&
         (ember_text_find(word.text, "/-/-/") || ember_text_find(word.text, "/X/-/"));
}

/* Data addresses and weights are padded like the frame's address, but come before it. */
EmberText
ember_perf_find_frame(EmberText details)
{
  EmberText frame = {0};
  EmberText rest;
  Word word;

  for (gsize i = 0; i < G_N_ELEMENTS(extra_labels); i++) {
    const char *label = ember_text_find(details, extra_labels[i]);

    if (label)
      details = ember_text_between(details.data, label);
  }
  rest = details;
  for (guint i = 0; take_word(&rest, &word); i++) {
    gboolean is_last = ember_text_trim(rest).length == 0;

    if (frame.length && is_last && is_padded_address(word) && !is_all(frame, G_ASCII_XDIGIT) &&
        memchr(frame.data, '(', frame.length))
      return ember_text_trim(ember_text_between(frame.data, word.text.data));
    if (is_padded_address(word) || (i == 0 && is_address(word.text)))
      frame = ember_text_between(word.text.data, details.data + details.length);
  }
  return ember_text_trim(frame);
}

/* Takes the last parentheses off `text`. They may nest: "(/lib/a.so (deleted))". */
static EmberText
take_module(EmberText *text)
{
  gsize depth = 0;

  if (!ember_text_has_suffix(*text, ")"))
    return (EmberText){0};
  for (gsize i = text->length; i-- > 0;) {
    EmberText inside;

    depth += (text->data[i] == ')') - (text->data[i] == '(');
    if (depth > 0)
      continue;
    if (i > 0 && !is_blank(text->data[i - 1]))
      break;
    inside = (EmberText){text->data + i + 1, text->length - i - 2};
    *text = ember_text_trim((EmberText){text->data, i});
    return inside;
  }
  return (EmberText){0};
}

static EmberText
drop_offset(EmberText symbol)
{
  EmberText rest = symbol;

  while (rest.length && g_ascii_isxdigit(rest.data[rest.length - 1]))
    rest.length--;
  return rest.length < symbol.length && ember_text_has_suffix(rest, "+0x") ? drop_last(rest, 3)
                                                                           : symbol;
}

gboolean
ember_perf_parse_frame(EmberText line, EmberPerfFrame *frame)
{
  Word address;

  if (!take_word(&line, &address) || !is_address(address.text))
    return FALSE;
  line = ember_text_trim(line);
  *frame = (EmberPerfFrame){.address = address.text, .module = take_module(&line)};
  frame->symbol = drop_offset(line);
  frame->is_inlined = ember_text_is(frame->module, "inlined");
  if (frame->is_inlined)
    frame->module = (EmberText){0};
  return TRUE;
}

gboolean
ember_perf_parse_source(EmberText line, EmberPerfSource *source)
{
  const char *discriminator;
  const char *colon;
  EmberText rest;
  gint64 number;
  Word first;

  if (line.length == 0 || line.data[0] == '\t')
    return FALSE;
  rest = line;
  if (take_word(&rest, &first) && is_address(first.text))
    return FALSE;
  *source = (EmberPerfSource){.is_inlined = ember_perf_is_inlined(line)};
  line = ember_text_trim(drop_last(line, source->is_inlined ? strlen("(inlined)") : 0));
  discriminator = ember_text_find(line, " (discriminator ");
  if (discriminator)
    line = ember_text_between(line.data, discriminator);

  /* Without debugging information: "libc.so.6[27b25]" */
  if (ember_text_has_suffix(line, "]")) {
    const char *bracket = memrchr(line.data, '[', line.length);

    return bracket && bracket > line.data && !is_blank(bracket[-1]) &&
           is_address(ember_text_between(bracket + 1, line.data + line.length - 1));
  }
  colon = memrchr(line.data, ':', line.length);
  if (!colon || !ember_text_to_int64(ember_text_after(line, colon + 1 - line.data), &number))
    return ember_text_has_suffix(line, ":?");
  if (number > 0 && number <= G_MAXUINT32 && !ember_text_has_prefix(line, "??")) {
    source->file = ember_text_between(line.data, colon);
    source->line = number;
  }
  return TRUE;
}
