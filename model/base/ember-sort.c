/* A radix sort that starts with the highest bits in which a group's keys differ. Once they are all
 * equal, the next eight bytes of text become the keys. */
#include "model/base/ember-sort.h"

#include "model/base/ember-memory.h"

#include <string.h>

#define FEW_ITEMS 32
#define MOST_BITS 12

/* Items that are equal as far as they have been read. */
typedef struct {
  EmberSortItem *items;
  guint32 length;
  guint nth;    /* the text to read next */
  gsize offset; /* and where in it; unless this is 0, the keys hold the bytes before */
} Group;

typedef struct {
  GArray *pending; /* of Group */
  EmberSortItem *scratch;
  EmberSortText get_text;
  gconstpointer data;
} Sort;

static void
add_part(Sort *self, const Group *group, guint32 start, guint32 end)
{
  if (end - start > 1)
    g_array_append_vals(self->pending,
                        &(Group){group->items + start, end - start, group->nth, group->offset}, 1);
}

static guint64
read_word(const char *text)
{
  guint64 word = 0;

  for (guint i = 0; i < sizeof word && text[i]; i++)
    word |= (guint64)(guchar)text[i] << (56 - 8 * i);
  return word;
}

static void
read_on(Sort *self, Group group)
{
  if (group.offset > 0 && (group.items[0].key & 0xff) == 0)
    group = (Group){group.items, group.length, group.nth + 1, 0};
  if (!self->get_text || !self->get_text(group.items[0].id, group.nth, self->data))
    return;
  for (guint32 i = 0; i < group.length; i++)
    group.items[i].key =
        read_word(self->get_text(group.items[i].id, group.nth, self->data) + group.offset);
  group.offset += sizeof(guint64);
  g_array_append_val(self->pending, group);
}

static void
split_by_insertion(Sort *self, const Group *group)
{
  EmberSortItem *items = group->items;

  for (guint32 i = 1; i < group->length; i++) {
    EmberSortItem item = items[i];
    guint32 at = i;

    for (; at > 0 && items[at - 1].key > item.key; at--)
      items[at] = items[at - 1];
    items[at] = item;
  }
  for (guint32 start = 0, end = 1; end <= group->length; end++)
    if (end == group->length || items[end].key != items[start].key) {
      add_part(self, group, start, end);
      start = end;
    }
}

static void
split_by_counting(Sort *self, const Group *group, guint64 differing)
{
  guint n_differing = 64 - __builtin_clzll(differing);
  guint n_bits = MIN(MIN(g_bit_storage(group->length), MOST_BITS), n_differing);
  guint shift = n_differing - n_bits, mask = (1U << n_bits) - 1;
  guint32 next[1 << MOST_BITS];

  memset(next, 0, (mask + 1) * sizeof *next);
  for (guint32 i = 0; i < group->length; i++)
    next[group->items[i].key >> shift & mask]++;
  for (guint32 digit = 0, start = 0; digit <= mask; digit++) {
    guint32 end = start + next[digit];

    add_part(self, group, start, end);
    next[digit] = start;
    start = end;
  }
  for (guint32 i = 0; i < group->length; i++)
    self->scratch[next[group->items[i].key >> shift & mask]++] = group->items[i];
  memcpy(group->items, self->scratch, group->length * sizeof(EmberSortItem));
}

void
ember_sort(EmberSortItem *items, guint32 n_items, EmberSortText get_text, gconstpointer data)
{
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Group));
  g_autofree EmberSortItem *scratch = ember_new_large(EmberSortItem, n_items);
  Sort self = {pending, scratch, get_text, data};

  add_part(&self, &(Group){items}, 0, n_items);
  while (pending->len > 0) {
    Group group = g_array_index(pending, Group, pending->len - 1);
    guint64 differing = 0;
    gboolean matters = FALSE;

    g_array_set_size(pending, pending->len - 1);
    for (guint32 i = 0; i < group.length; i++) {
      differing |= group.items[i].key ^ group.items[0].key;
      matters |= group.items[i].place_matters;
    }
    if (!matters)
      continue;
    if (differing == 0)
      read_on(&self, group);
    else if (group.length <= FEW_ITEMS)
      split_by_insertion(&self, &group);
    else
      split_by_counting(&self, &group, differing);
  }
}

void
ember_sort_array(GArray *array, EmberSortKey get_key)
{
  gsize size = g_array_get_element_size(array);
  g_autofree EmberSortItem *items = g_new(EmberSortItem, array->len);
  g_autofree char *unsorted = g_memdup2(array->data, array->len * size);

  for (guint i = 0; i < array->len; i++)
    items[i] = (EmberSortItem){get_key(unsorted + i * size), i, TRUE};
  ember_sort(items, array->len, NULL, NULL);
  for (guint i = 0; i < array->len; i++)
    memcpy(array->data + i * size, unsorted + items[i].id * size, size);
}
