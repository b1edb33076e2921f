#include "model/base/ember-memory.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_PAGE_SIZE (2u << 20)
/* Room that is never written costs nothing. With this much, an array grows for long without being
 * copied, and glibc maps it on its own, so that freeing it leaves no hole in the heap. */
#define LEAST_ROOM (32u << 20)
#define MOST_SPARE (HUGE_PAGE_SIZE / 4)
#define PREPARED_HEAP (24u << 20)

static gboolean is_single_query;

void
ember_expect_single_query(void)
{
  is_single_query = TRUE;
}

static inline void
advise(gpointer memory, gsize size, int advice)
{
  gsize before = GPOINTER_TO_SIZE(memory) % (gsize)sysconf(_SC_PAGESIZE);

  madvise((char *)memory - before, before + size, advice);
}

gpointer
ember_prefer_huge_pages(gpointer memory, gsize size)
{
#ifdef MADV_HUGEPAGE
  if (size >= HUGE_PAGE_SIZE)
    advise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

static gboolean
is_large(gsize count, gsize item_size)
{
  gsize size;

  return g_size_checked_mul(&size, count, item_size) && size >= HUGE_PAGE_SIZE / 2;
}

/* Under `ulimit -v`, room counts although it is never written. */
static gboolean
deserves_room(gsize count, gsize item_size)
{
  struct rlimit space;

  return is_large(count, item_size) && getrlimit(RLIMIT_AS, &space) == 0 &&
         space.rlim_cur == RLIM_INFINITY;
}

/* Only whole, aligned pages can be huge, and malloc() would write its header into the first. A last
 * page that is nearly full is taken whole. */
static gpointer
allocate_aligned(gsize size)
{
  gsize spare = -size % HUGE_PAGE_SIZE, whole = size + (spare <= MOST_SPARE ? spare : 0);
  gpointer aligned;

  if (whole < HUGE_PAGE_SIZE || posix_memalign(&aligned, HUGE_PAGE_SIZE, LEAST_ROOM) != 0)
    return g_malloc(size);
  return ember_prefer_huge_pages(aligned, whole);
}

/* An aligned block cannot be remapped, which matters more to a larger one. That one is zeroed. */
static gpointer
allocate(gsize size)
{
  return size <= LEAST_ROOM ? allocate_aligned(size)
                            : ember_prefer_huge_pages(g_malloc0(size), size);
}

static gboolean
is_zero(const char *bytes, gsize length)
{
  return bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0;
}

/* Gives the old pages back as it goes, so that the array is never held twice, and leaves no hole in
 * the heap that takes memory. Where `to` `is_zeroed`, room that was never written stays so. */
static void
move(char *to, char *from, gsize size, gboolean is_zeroed)
{
  gsize page_size = (gsize)sysconf(_SC_PAGESIZE);

  while (size > 0) {
    gsize length = MIN(size, HUGE_PAGE_SIZE - GPOINTER_TO_SIZE(from) % HUGE_PAGE_SIZE);
    gsize to_page = -GPOINTER_TO_SIZE(from) % page_size;

    if (!is_zeroed || !is_zero(from, length))
      memcpy(to, from, length);
    if (length >= to_page + page_size)
      madvise(from + to_page, (length - to_page) / page_size * page_size, MADV_DONTNEED);
    to += length;
    from += length;
    size -= length;
  }
}

gpointer
ember_realloc_large(gpointer memory, gsize count, gsize item_size)
{
  gsize size = count * item_size, room = memory ? malloc_usable_size(memory) : 0;

  if (!deserves_room(count, item_size))
    return g_realloc_n(memory, count, item_size);
  if (!memory)
    return is_single_query ? allocate(size) : ember_prefer_huge_pages(g_malloc(size), size);
  if (room >= size && room >= LEAST_ROOM)
    return ember_prefer_huge_pages(memory, room);
  if (room >= LEAST_ROOM && GPOINTER_TO_SIZE(memory) % HUGE_PAGE_SIZE != 0)
    return ember_prefer_huge_pages(g_realloc(memory, size), size);

  gpointer moved = allocate(MAX(size, LEAST_ROOM));
  move(moved, memory, MIN(room, size), size > LEAST_ROOM);
  g_free(memory);
  return moved;
}

gpointer
ember_alloc_large0(gsize count, gsize item_size)
{
  gsize size = count * item_size;

  if (is_single_query && deserves_room(count, item_size) && size <= LEAST_ROOM)
    return memset(allocate(size), 0, size);
  return ember_prefer_huge_pages(g_malloc0_n(count, item_size), size);
}

gpointer
ember_alloc_sparse0(gsize count, gsize item_size)
{
  gpointer memory = g_malloc0_n(count, item_size);

#ifdef MADV_POPULATE_READ
  if (is_large(count, item_size))
    advise(memory, count * item_size, MADV_POPULATE_READ);
#endif
  return memory;
}

/* glibc maps the first block apart. Once that is freed, it takes such blocks from the heap, and
 * keeps their room there. */
void
ember_prepare_heap(void)
{
  static _Thread_local gboolean is_prepared;

  if (is_prepared)
    return;
  is_prepared = TRUE;
  g_free(g_malloc(PREPARED_HEAP));
  g_free(ember_prefer_huge_pages(g_malloc(PREPARED_HEAP), PREPARED_HEAP));
}

void
ember_release_freed_memory(void)
{
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}
