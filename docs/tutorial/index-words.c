/* Indexes made-up documents. Built with -DCHEAP_HASH it has the tutorial's slowdown. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N_BUCKETS 4096
#define WORD_SIZE 8
#define WORDS_PER_DOCUMENT 2000

typedef struct Entry {
  struct Entry *next;
  char word[WORD_SIZE];
  long count;
} Entry;

typedef char Document[WORDS_PER_DOCUMENT][WORD_SIZE];

static Entry *buckets[N_BUCKETS];

static unsigned
hash_word(const char *word)
{
#ifdef CHEAP_HASH
  return (unsigned)(word[0] + word[1]);
#else
  unsigned hash = 0;

  for (; *word; word++)
    hash = hash * 31 + (unsigned)*word;
  return hash;
#endif
}

static int
same_word(const char *a, const char *b)
{
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

static Entry *
find_entry(const char *word)
{
  Entry **link = &buckets[hash_word(word) % N_BUCKETS];

  while (*link && !same_word((*link)->word, word))
    link = &(*link)->next;
  if (!*link) {
    *link = calloc(1, sizeof(Entry));
    if (!*link)
      abort();
    memcpy((*link)->word, word, WORD_SIZE);
  }
  return *link;
}

static char
next_letter(void)
{
  static unsigned state = 1;

  state = state * 1103515245 + 12345;
  return (char)('A' + (state >> 16) % 12);
}

static void
read_document(Document document)
{
  for (int i = 0; i < WORDS_PER_DOCUMENT; i++)
    for (int j = 0; j < WORD_SIZE; j++)
      document[i][j] = j < 3 ? next_letter() : '\0';
}

static void
fold_case(char *word)
{
  for (int i = 0; i < WORD_SIZE; i++)
    word[i] = (char)tolower(word[i]);
}

static void
index_document(Document document)
{
  for (int i = 0; i < WORDS_PER_DOCUMENT; i++) {
    fold_case(document[i]);
    find_entry(document[i])->count++;
  }
}

static long
score_document(Document document)
{
  long score = 0;

  for (int i = 0; i < WORDS_PER_DOCUMENT; i += 2)
    score += find_entry(document[i])->count;
  return score;
}

int
main(void)
{
  static Document document;
  long score = 0;

  for (int i = 0; i < 5000; i++) {
    read_document(document);
    index_document(document);
    score += score_document(document);
  }
  printf("%ld\n", score);
  return 0;
}
