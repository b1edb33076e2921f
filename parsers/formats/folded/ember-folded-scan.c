/* Splits folded stacks into names, and finds the frames of those that are already known. */
#include "parsers/formats/folded/ember-folded-scan.h"

#include "parsers/io/ember-input.h"

EmberFoldedScan *
ember_folded_scan_new(const EmberDigestCache *frames)
{
  EmberFoldedScan *self = g_new0(EmberFoldedScan, 1);

  self->frames = frames;
  self->lines = g_array_new(FALSE, FALSE, sizeof(EmberFoldedLine));
  return self;
}

void
ember_folded_scan_free(gpointer scan)
{
  EmberFoldedScan *self = scan;

  g_array_unref(self->lines);
  ember_digest_batch_clear(&self->callers);
  ember_digest_batch_clear(&self->leaves);
  g_free(self->caller_names);
  g_free(self->starts);
  g_free(self);
}

static gsize
count_equal_bytes(EmberText a, EmberText b)
{
  gsize most = MIN(a.length, b.length);
  gsize n = 0;

  while (n + 32 <= most && memcmp(a.data + n, b.data + n, 32) == 0)
    n += 32;
  while (n < most && a.data[n] == b.data[n])
    n++;
  return n;
}

static void
add_caller(EmberFoldedScan *self, EmberText name, gsize next_start)
{
  ember_digest_batch_add(&self->callers, ember_digest(name));
  if (self->names_capacity < self->callers.capacity) {
    self->names_capacity = self->callers.capacity;
    self->caller_names = g_renew(EmberText, self->caller_names, self->names_capacity);
  }
  self->caller_names[self->callers.length - 1] = name;

  if (self->n_starts == self->starts_capacity) {
    self->starts_capacity = self->starts_capacity * 2 + 64;
    self->starts = g_renew(gsize, self->starts, self->starts_capacity);
  }
  self->starts[self->n_starts++] = next_start;
}

/* Files are often sorted, and then most of a line repeats the one before and needs no look-ups. */
static void
split_stack(EmberFoldedScan *self, EmberText before, EmberText stack, EmberFoldedLine *line)
{
  gsize n_equal = count_equal_bytes(before, stack);
  gsize start;

  while (self->n_starts && self->starts[self->n_starts - 1] >= n_equal)
    self->n_starts--;
  line->n_shared = self->n_starts;
  start = self->n_starts ? self->starts[self->n_starts - 1] : 0;
  for (;;) {
    EmberText name = ember_text_after(stack, start);

    name.length = ember_folded_name_length(name);
    start += name.length + 1;
    if (start >= stack.length) {
      line->leaf = name;
      ember_digest_batch_add(&self->leaves, ember_digest(name));
      break;
    }
    add_caller(self, name, start);
  }
  line->n_new = self->n_starts - line->n_shared;
}

guint64
ember_folded_scan_chunk(gpointer scan, EmberText chunk)
{
  EmberFoldedScan *self = scan;
  EmberText before = {0};
  EmberText text;
  guint32 n_lines = 0;

  g_array_set_size(self->lines, 0);
  self->callers.length = self->leaves.length = 0;
  while (ember_text_next_line(&chunk, &text)) {
    EmberFoldedLine line = {.index = n_lines++};
    EmberText stack;

    line.type = ember_folded_split(text, &stack, &line.count);
    if (line.type == EMBER_FOLDED_STACK) {
      split_stack(self, before, stack, &line);
      before = stack;
    }
    if (line.type != EMBER_FOLDED_NOTHING)
      g_array_append_val(self->lines, line);
  }
  ember_digest_cache_find_all(self->frames, &self->callers);
  ember_digest_cache_find_all(self->frames, &self->leaves);
  return n_lines;
}
