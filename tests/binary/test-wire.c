/* The cursor, the readers of varints and protobuf, and the table of ids. */
#include "parsers/formats/jfr/ember-jfr-varint.h"
#include "parsers/syntax/ember-id-table.h"
#include "parsers/syntax/ember-protobuf.h"

#define BYTES(literal) ((EmberText){literal, sizeof(literal) - 1})

static void
test_integers(void)
{
  EmberCursor cursor = ember_cursor(BYTES("\x01\x02\xac\x02"
                                          "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"
                                          "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x85"));

  g_assert_cmpuint(ember_cursor_big_endian(&cursor, 2), ==, 0x102);
  g_assert_cmpuint(ember_cursor_varint(&cursor), ==, 300);
  g_assert_cmpuint(ember_cursor_varint(&cursor), ==, G_MAXUINT64);
  g_assert_cmpuint(ember_cursor_varint9(&cursor), ==, G_MAXUINT64);
  g_assert_false(cursor.failed);
  g_assert_cmpuint(ember_cursor_varint(&cursor), ==, 0);
  g_assert_true(cursor.failed);
}

/* With more and more bytes that carry on, so that the varints grow to nine bytes. */
static void
test_skipping(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  char bytes[200 + sizeof(guint64)] = {0};

  for (int round = 0; round < 1000; round++) {
    EmberText text = {bytes, g_rand_int_range(random, 0, 200)};
    EmberCursor expected = ember_cursor(text);

    for (gsize i = 0; i < sizeof bytes; i++)
      bytes[i] = (char)(g_rand_int_range(random, 0, 1000) < round ? 0x81 : 0x01);
    for (guint count = 0; !expected.failed; count++) {
      EmberCursor skipped = ember_cursor(text);

      if (count > 0)
        ember_cursor_varint9(&expected);
      ember_jfr_skip_varints(&skipped, count);
      g_assert_cmpint(skipped.failed, ==, expected.failed);
      g_assert_cmpuint(skipped.rest.length, ==, expected.rest.length);
    }
  }
}

static void
test_fields(void)
{
  guint64 values[3];

  g_assert_true(ember_protobuf_read_numbers(BYTES("\x08\x05\x1d----\x21--------\x2a\x02--\x10\x07"),
                                            values, G_N_ELEMENTS(values)));
  g_assert_cmpuint(values[1], ==, 5);
  g_assert_cmpuint(values[2], ==, 7);
}

static void
test_damage(void)
{
  const EmberText messages[] = {BYTES("\x00\x00"), BYTES("\x0b"), BYTES("\x0a\x05--"),
                                BYTES("\x08\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00")};
  guint64 value;

  for (gsize i = 0; i < G_N_ELEMENTS(messages); i++)
    g_assert_false(ember_protobuf_read_numbers(messages[i], &value, 1));
}

static void
test_ids(void)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberIdTable table = {0};

  g_assert_null(ember_id_table_find(&table, 1));
  ember_id_table_add(&table, builder, G_MAXUINT64, ember_text("far"));
  ember_id_table_add(&table, builder, 1, ember_text("old"));
  ember_id_table_add(&table, builder, 1, ember_text("new"));
  g_assert_true(ember_text_is(ember_id_table_find(&table, 1)->bytes, "new"));
  g_assert_true(ember_text_is(ember_id_table_find(&table, G_MAXUINT64)->bytes, "far"));
  g_assert_null(ember_id_table_find(&table, 0));
  g_assert_null(ember_id_table_find(&table, 2));
  ember_id_table_add(&table, builder, G_MAXUINT64, ember_text("farther"));
  g_assert_true(ember_text_is(ember_id_table_find(&table, G_MAXUINT64)->bytes, "farther"));
  ember_id_table_clear(&table);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/wire/integers", test_integers);
  g_test_add_func("/wire/skipping", test_skipping);
  g_test_add_func("/wire/fields", test_fields);
  g_test_add_func("/wire/damage", test_damage);
  g_test_add_func("/wire/ids", test_ids);
  return g_test_run();
}
