/* Scans JSON's tokens across the chunks of the input, and stops the reader where they are wrong. */
#include "model/base/ember-error.h"
#include "parsers/syntax/ember-json-private.h"

#include <glib/gi18n.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define REPLACEMENT_CHARACTER 0xFFFD
/* The length of `\u20AC`. */
#define UNIT_ESCAPE 6

static guint64
get_offset(EmberJson *self, const char *where)
{
  return self->start_offset + (guint64)(where - self->start);
}

/* Takes `error`. */
static void
stop(EmberJson *self, GError *error)
{
  static const char nothing[EMBER_INPUT_PADDING];

  if (self->error) {
    g_error_free(error);
    return;
  }
  self->error = error;
  self->start = self->at = self->end = nothing;
}

void
ember_json_refuse(EmberJson *self, EmberLimit limit)
{
  GError *error = NULL;

  ember_limits_refuse(self->limits, limit, &error);
  stop(self, error);
}

void
ember_json_fail(EmberJson *self, const char *where, const char *expected)
{
  if (self->error)
    return;

  unsigned long long line = self->line;
  unsigned long long column = get_offset(self, where) - self->line_offset + 1;
  self->is_cut_short = where >= self->end;
  if (self->is_cut_short) {
    stop(self, g_error_new(EMBER_ERROR, EMBER_ERROR_MALFORMED,
                           _("The JSON is cut short at line %llu, column %llu."), line, column));
  } else {
    stop(self, g_error_new(EMBER_ERROR, EMBER_ERROR_MALFORMED,
                           /* Translators: %s is what should have come there, such as "a value". */
                           _("The JSON is damaged at line %llu, column %llu: "
                             "expected %s."),
                           line, column, expected));
  }
}

/* Slides the window to start at the current token, and widens it. FALSE if there is no more.
 * Doubling keeps the cost of scanning a long token again linear. */
static gboolean
read_more(EmberJson *self)
{
  if (!self->input || self->error)
    return FALSE;

  gsize held = (gsize)(self->end - self->at);
  if (held > self->limits->most[EMBER_LIMIT_LINE]) {
    ember_json_refuse(self, EMBER_LIMIT_LINE);
    return FALSE;
  }
  self->start_offset = get_offset(self, self->at);
  ember_input_skip(self->input, (gsize)(self->at - self->start));

  EmberText window = ember_input_peek(self->input, 2 * held + 1);
  self->start = self->at = window.length ? window.data : "";
  self->end = self->start + window.length;
  return window.length > held;
}

gboolean
ember_json_looks_at(EmberJson *self, const char *text)
{
  while ((gsize)(self->end - self->at) < strlen(text) && read_more(self))
    continue;
  return ember_text_has_prefix(ember_text_between(self->at, self->end), text);
}

char
ember_json_pass_blanks(EmberJson *self)
{
  for (;;) {
    const char *p = self->at;
    while (*p == ' ' || *p == '\t' || *p == '\r')
      p++;
    self->at = p;

    if (*p == '\n') {
      self->line++;
      self->line_offset = get_offset(self, ++self->at);
    } else if (p < self->end || !read_more(self)) {
      return *self->at;
    }
  }
}

/* The first quote, backslash or control character from `p` on. */
static inline const char *
find_special(const char *p)
{
#ifdef __SSE2__
  for (;; p += sizeof(__m128i)) {
    __m128i bytes = _mm_loadu_si128((const __m128i *)p);
    __m128i quotes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'));
    __m128i backslashes = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));
    __m128i controls = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(' ' - 1)));
    int found = _mm_movemask_epi8(_mm_or_si128(_mm_or_si128(quotes, backslashes), controls));
    if (found)
      return p + __builtin_ctz(found);
  }
#else
  while ((guchar)*p >= ' ' && *p != '"' && *p != '\\')
    p++;
  return p;
#endif
}

/* The UTF-16 unit that the escape at `p` spells, or -1. */
static int
read_unit(const char *p)
{
  int unit = 0;

  if (p[0] != '\\' || p[1] != 'u')
    return -1;
  for (int i = 2; i < UNIT_ESCAPE; i++) {
    if (!g_ascii_isxdigit(p[i]))
      return -1;
    unit = unit << 4 | g_ascii_xdigit_value(p[i]);
  }
  return unit;
}

/* Appends what the escape at `*at` stands for and moves past it, or to its first wrong byte. */
static gboolean
append_escape(GString *string, const char **at)
{
  static const char letters[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  const char *p = *at;
  const char *letter = p[1] ? strchr(letters, p[1]) : NULL;

  if (letter) {
    g_string_append_c(string, meanings[letter - letters]);
    *at = p + 2;
    return TRUE;
  }

  int unit = read_unit(p);
  if (unit < 0) {
    *at = p[1] == 'u' ? p + 2 + strspn(p + 2, "0123456789abcdefABCDEF") : p + 1;
    return FALSE;
  }
  *at = p + UNIT_ESCAPE;
  int low = (unit & 0xFC00) == 0xD800 ? read_unit(*at) : -1;
  if ((low & 0xFC00) == 0xDC00) {
    unit = 0x10000 + ((unit & 0x3FF) << 10 | (low & 0x3FF));
    *at += UNIT_ESCAPE;
  }
  g_string_append_unichar(string, g_unichar_validate(unit) ? unit : REPLACEMENT_CHARACTER);
  return TRUE;
}

/* Unescapes the string that the reader is at, up to its closing quote or else to `*stop`. */
static gboolean
unescape(EmberJson *self, const char **stop)
{
  g_string_truncate(self->unescaped, 0);
  for (*stop = self->at + 1;;) {
    const char *run = *stop;
    *stop = find_special(run);
    g_string_append_len(self->unescaped, run, *stop - run);
    /* A line's end more likely means that a quote is missing. */
    if (self->is_lenient && (guchar) * *stop < ' ' && **stop != '\n' && *stop < self->end)
      g_string_append_c(self->unescaped, *(*stop)++);
    else if (**stop != '\\')
      return **stop == '"';
    else if (!append_escape(self->unescaped, stop))
      return FALSE;
  }
}

/* For a token that ran up to `*stop`: whether the window ended there and has now been widened. */
static gboolean
should_rescan(EmberJson *self, const char **stop)
{
  if (*stop < self->end)
    return FALSE;
  if (read_more(self))
    return TRUE;
  *stop = self->end;
  return FALSE;
}

G_GNUC_NO_INLINE static gboolean
scan_any_string(EmberJson *self, EmberText *text)
{
  const char *stop;

  while (!unescape(self, &stop)) {
    if (!should_rescan(self, &stop)) {
      ember_json_fail(self, stop, _("the rest of a string"));
      return FALSE;
    }
  }
  if (self->unescaped->len > self->limits->most[EMBER_LIMIT_LINE]) {
    ember_json_refuse(self, EMBER_LIMIT_LINE);
    return FALSE;
  }
  self->at = stop + 1;
  *text = (EmberText){self->unescaped->str, self->unescaped->len};
  return TRUE;
}

gboolean
ember_json_scan_string(EmberJson *self, EmberText *text)
{
  EmberText plain = ember_text_between(self->at + 1, find_special(self->at + 1));

  if (plain.data[plain.length] != '"' || plain.length > self->limits->most[EMBER_LIMIT_LINE])
    return scan_any_string(self, text);
  self->at = plain.data + plain.length + 1;
  *text = plain;
  return TRUE;
}

gboolean
ember_json_scan_number(EmberJson *self, EmberNumber *number)
{
  EmberNumber read;
  const char *stop;
  gboolean is_valid;

  do {
    stop = self->at;
    is_valid = ember_number_scan(&stop, self->end, TRUE, &read);
  } while (should_rescan(self, &stop));

  /* The last number of a file that is cut short may have lost digits. */
  if (!is_valid || self->error || (stop == self->end && self->closers->len > 0)) {
    ember_json_fail(self, stop, _("a digit"));
    return FALSE;
  }
  self->at = stop;
  *number = read;
  return TRUE;
}

gboolean
ember_json_scan_word(EmberJson *self, const char *word)
{
  if (ember_json_looks_at(self, word)) {
    self->at += strlen(word);
    return TRUE;
  }

  gboolean is_start = memcmp(self->at, word, MIN(self->end - self->at, (gssize)strlen(word))) == 0;
  ember_json_fail(self, is_start ? self->end : self->at, _("a value"));
  return FALSE;
}
