/* Asks the formats about a file's first bytes, looking past any banner above the data. */
#include "parsers/loader/ember-detect.h"

#include "parsers/io/ember-byte-filter.h"
#include "parsers/io/ember-prompt.h"

#define FIRST_HEAD_SIZE (64 * 1024)
#define LONGEST_HEAD_SIZE (4 * 1024 * 1024)
#define MOST_BANNER_LINES 40
#define LONGEST_BANNER_LINE 1024

/* `raw` is NULL to ask only the text formats, and `text` to ask only the binary ones. */
static EmberDetection
sniff(const EmberText *raw, const EmberText *text, const EmberFormat *only)
{
  EmberDetection best = {only};

  for (const EmberFormat *const *each = ember_registry_list(); *each; each++) {
    const EmberFormat *format = *each;
    const EmberText *head = format->is_binary ? raw : text;
    EmberConfidence confidence;

    if ((only && format != only) || !head)
      continue;
    confidence = format->sniff(*head);
    if (confidence > best.confidence)
      best = (EmberDetection){format, confidence};
    if (confidence == EMBER_CONFIDENCE_CERTAIN)
      break;
  }
  return best;
}

/* Takes the prompts off `text`, with the blank lines among them, and counts the lines. */
static guint
skip_prompts(EmberText *text)
{
  EmberText rest = *text;
  EmberText line;
  guint n_skipped = 0;

  for (guint n = 1; n <= MOST_BANNER_LINES && ember_text_next_line(&rest, &line); n++) {
    if (line.length == 0)
      continue;
    if (!ember_is_prompt(line))
      break;
    n_skipped = n;
    *text = rest;
  }
  return n_skipped;
}

/* Whether JSON or markup begins right here. */
static gboolean
starts_document(EmberText text)
{
  static const char *const markup[] = {"<?xml", "<!", "<svg", "<html"};
  EmberText inside = ember_text_trim(ember_text_after(text, 1));

  for (gsize i = 0; i < G_N_ELEMENTS(markup); i++) {
    if (ember_text_has_prefix(text, markup[i]))
      return TRUE;
  }
  return (ember_text_has_prefix(text, "{") && ember_text_has_prefix(inside, "\"")) ||
         (ember_text_has_prefix(text, "[") && ember_text_has_prefix(inside, "{"));
}

static gboolean
is_better_below(EmberDetection below, EmberDetection whole, gboolean is_document)
{
  if (below.confidence < EMBER_CONFIDENCE_LIKELY)
    return FALSE;
  /* A format may find its mark in a document even with a banner above, and then trip over that. */
  return below.confidence > whole.confidence ||
         (is_document && below.confidence == whole.confidence && below.format == whole.format);
}

static EmberDetection
look_below_banner(EmberText text, EmberDetection whole, const EmberFormat *only)
{
  const char *start = text.data;
  EmberText line;

  if (starts_document(ember_text_trim(text)))
    return whole;
  for (guint n = 1; n <= MOST_BANNER_LINES && ember_text_next_line(&text, &line); n++) {
    gboolean is_document = starts_document(text);
    /* One line that fits, at the end of a text that does not, makes no profile. */
    gboolean is_most_of_file = text.length > (gsize)(text.data - start);
    EmberDetection below;

    if (line.length > LONGEST_BANNER_LINE)
      break;
    if (!is_document && whole.confidence >= EMBER_CONFIDENCE_LIKELY)
      continue;
    below = sniff(NULL, &(EmberText){text.data, MIN(text.length, FIRST_HEAD_SIZE)}, only);
    below.n_banner_lines = n;
    if (is_better_below(below, whole, is_document) &&
        (is_document || is_most_of_file || below.confidence == EMBER_CONFIDENCE_CERTAIN))
      return below;
    if (is_document)
      break;
  }
  return whole;
}

/* A line that ends in a number may be a stack of one frame, which only the parser can tell. */
static guint
count_countless_lines(EmberText text, guint most)
{
  EmberText line;
  guint n = 0;

  while (n < most && ember_text_next_line(&text, &line) &&
         !(line.length && g_ascii_isdigit(line.data[line.length - 1])))
    n++;
  return n;
}

static EmberDetection
detect_in(EmberText raw, const EmberFormat *only)
{
  EmberDetection found = sniff(&raw, NULL, only);

  if (found.confidence == EMBER_CONFIDENCE_CERTAIN)
    return found;

  g_autoptr(GString) decoded = ember_decode_text(raw, NULL);
  EmberText text = {decoded->str, decoded->len};
  guint n_prompts = skip_prompts(&text);

  found = sniff(&raw, &text, only);
  if (found.format && found.format->is_binary && (only || found.confidence > EMBER_CONFIDENCE_WEAK))
    return found;
  /* An image or a program may show a profile's text through, and is still no profile. */
  if (!only && ember_is_other_file_type(raw, text))
    return (EmberDetection){0};
  found = look_below_banner(text, found, only);
  if (found.format == ember_registry_find("folded"))
    found.n_banner_lines = count_countless_lines(text, found.n_banner_lines);
  found.n_banner_lines += n_prompts;
  return found;
}

EmberDetection
ember_detect(EmberInput *input, const EmberFormat *only)
{
  for (gsize size = FIRST_HEAD_SIZE;; size *= 8) {
    EmberText head = ember_input_peek(input, size);
    EmberDetection found;

    /* The answer must not depend on how much happened to arrive at once. */
    head.length = MIN(head.length, size);
    found = detect_in(head, only);
    if (found.confidence >= EMBER_CONFIDENCE_LIKELY || only || head.length < size ||
        size >= LONGEST_HEAD_SIZE)
      return found;
  }
}
