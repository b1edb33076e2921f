/* Finds line ends a block at a time. With lines of a hundred bytes, a memchr() for each spends most
 * of its time on starting and stopping. */
#include "parsers/io/ember-line-index.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define BLOCK_SIZE 64
/* Room is made once for all the lines that a run of blocks can hold. */
#define RUN_SIZE (BLOCK_SIZE * 64)

static void
reserve(EmberLineIndex *self, gsize capacity)
{
  if (capacity > self->capacity) {
    self->capacity = capacity * 2;
    self->starts = g_renew(const char *, self->starts, self->capacity);
  }
}

#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2,bmi")))

WITH_AVX2 static inline guint64
mark_32_line_ends(const char *bytes)
{
  return (guint32)_mm256_movemask_epi8(
      _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)bytes), _mm256_set1_epi8('\n')));
}

/* Writes the starts that follow the run's line ends, and returns how many. In a block with none it
 * writes one that it does not count, which costs less than a branch that cannot be predicted. */
WITH_AVX2 static gsize
index_run(const char *run, const char **starts)
{
  gsize n_starts = 0;

  for (const char *block = run; block < run + RUN_SIZE; block += BLOCK_SIZE) {
    guint64 marks = mark_32_line_ends(block) | mark_32_line_ends(block + 32) << 32;

    do {
      starts[n_starts] = block + _tzcnt_u64(marks) + 1;
      n_starts += marks != 0;
      marks = _blsr_u64(marks);
    } while (marks);
  }
  return n_starts;
}
#endif

void
ember_line_index_fill(EmberLineIndex *self, EmberText text)
{
  const char *end;
  gsize n_starts = 0;

  if (text.length == 0)
    text = ember_text("");
  end = text.data + text.length;
  reserve(self, 2);
  self->starts[n_starts++] = text.data;
#ifdef __x86_64__
  while (text.length > RUN_SIZE && __builtin_cpu_supports("avx2") &&
         __builtin_cpu_supports("bmi")) {
    reserve(self, n_starts + RUN_SIZE + 1);
    n_starts += index_run(text.data, self->starts + n_starts);
    text = ember_text_after(text, RUN_SIZE);
  }
#endif
  for (const char *at = text.data; (at = memchr(at, '\n', end - at));) {
    reserve(self, n_starts + 2);
    self->starts[n_starts++] = ++at;
  }
  if (self->starts[n_starts - 1] != end)
    self->starts[n_starts++] = end;
  self->n_lines = n_starts - 1;
}

void
ember_line_index_clear(EmberLineIndex *self)
{
  g_clear_pointer(&self->starts, g_free);
}
