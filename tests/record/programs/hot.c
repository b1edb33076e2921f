/* usage: hot SECONDS [STATUS]. Spends its time in planted_hot, called by middle. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile unsigned long total;

__attribute__((noinline)) static void
planted_hot(void)
{
  for (unsigned long i = 0; i < 2000000; i++)
    total = total * 31 + i % 7;
}

__attribute__((noinline)) static void
middle(void)
{
  planted_hot();
  total++;
}

int
main(int argc, char **argv)
{
  puts("working");
  fflush(stdout);
  while ((double)clock() / CLOCKS_PER_SEC < strtod(argv[1], NULL))
    middle();
  return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
