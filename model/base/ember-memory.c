#include "model/base/ember-memory.h"

#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_SIZE (2u << 20)

gpointer
ember_prefer_huge_pages(gpointer memory, gsize size)
{
#ifdef MADV_HUGEPAGE
  if (size >= HUGE_PAGE_SIZE) {
    gsize before = GPOINTER_TO_SIZE(memory) % (gsize)sysconf(_SC_PAGESIZE);

    madvise((char *)memory - before, before + size, MADV_HUGEPAGE);
  }
#endif
  return memory;
}
