/* What EmberInput promises to parsers. */
#include "parsers/io/ember-input-private.h"
#include "tests/support/ember-test-formats.h"

typedef struct {
  EmberProfileBuilder *builder;
  EmberInput *input;
} Fixture;

static void
fixture_clear(Fixture *self)
{
  ember_input_free(self->input);
  ember_profile_builder_free(self->builder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fixture, fixture_clear)

static Fixture
open_text(EmberText content, const EmberLimits *limits)
{
  g_autoptr(GInputStream) stream =
      g_memory_input_stream_new_from_data(content.data, (gssize)content.length, NULL);
  EmberProfileBuilder *builder = ember_profile_builder_new(limits);
  EmberInput *input = ember_input_new(stream, NULL, &(EmberLoadOptions){0}, builder, NULL);

  ember_input_unpack(input, FALSE);
  ember_input_decode(input);
  return (Fixture){builder, input};
}

static void
assert_next_line(EmberInput *input, const char *expected, guint64 number)
{
  EmberText line;

  g_assert_true(ember_input_next_line(input, &line));
  g_assert_true(ember_text_is(line, expected));
  g_assert_cmpuint(ember_input_get_line_number(input), ==, number);
}

static void
test_lines(void)
{
  g_auto(Fixture) f = open_text(ember_text(" one \r\n\ntwo"), NULL);
  EmberText line;

  assert_next_line(f.input, " one", 1);
  ember_input_unread_line(f.input);
  g_assert_cmpuint(ember_input_get_offset(f.input), ==, 0);
  assert_next_line(f.input, " one", 1);
  assert_next_line(f.input, "", 2);
  assert_next_line(f.input, "two", 3);
  ember_input_unread_line(f.input);
  assert_next_line(f.input, "two", 3);
  g_assert_false(ember_input_next_line(f.input, &line));
  g_assert_true(ember_input_check(f.input, NULL));
}

static void
test_peeking(void)
{
  static const char padding[EMBER_INPUT_PADDING];
  const gsize size = 3 << 20;
  g_autofree char *content = g_malloc(size);

  for (gsize i = 0; i < size; i++)
    content[i] = (char)('a' + i % 23);
  g_auto(Fixture) f = open_text((EmberText){content, size}, NULL);

  for (gsize offset = 0, step = 1; offset + step < size; offset += step, step *= 3) {
    EmberText text = ember_input_peek(f.input, step);

    g_assert_cmpuint(text.length, >=, step);
    g_assert_cmpmem(text.data, text.length, content + offset, text.length);
    g_assert_cmpmem(text.data + text.length, sizeof padding, padding, sizeof padding);
    g_assert_cmpuint(ember_input_get_offset(f.input), ==, offset);
    ember_input_skip(f.input, step);
  }
}

static void
test_read_all_holds(void)
{
  g_auto(Fixture) f = open_text(ember_text("head\nthe rest"), NULL);
  EmberText rest;

  assert_next_line(f.input, "head", 1);
  rest = ember_input_read_all(f.input);
  g_assert_cmpuint(ember_input_peek(f.input, 1).length, ==, 0);
  g_assert_cmpstr(rest.data, ==, "the rest");
}

static void
assert_refused(EmberInput *input, const char *option)
{
  g_autoptr(GError) error = NULL;

  g_assert_false(ember_input_check(input, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  g_assert_nonnull(strstr(error->message, option));
  g_assert_cmpuint(ember_input_peek(input, 1).length, ==, 0);
}

static void
test_line_limit(void)
{
  EmberLimits limits = *ember_limits_get_default();
  EmberText line;

  limits.most[EMBER_LIMIT_LINE] = 4;
  g_auto(Fixture) f = open_text(ember_text("1234\n12345\n1\n"), &limits);

  assert_next_line(f.input, "1234", 1);
  g_assert_false(ember_input_next_line(f.input, &line));
  assert_refused(f.input, "--max-line");
}

static void
test_memory_limit(void)
{
  g_autofree char *content = g_strnfill(1500000, 'x');
  g_autoptr(GBytes) gzipped = ember_test_gzip(ember_text(content));
  EmberLimits limits = *ember_limits_get_default();

  limits.most[EMBER_LIMIT_MEMORY] = 1 << 16;
  g_auto(Fixture) f = open_text(ember_test_bytes_text(gzipped), &limits);

  g_assert_cmpuint(ember_input_read_all(f.input).length, ==, 0);
  assert_refused(f.input, "--max-memory");
}

static void
test_half_line_is_dropped(void)
{
  g_autoptr(GBytes) gzipped = ember_test_gzip(ember_text("whole\nhalf"));
  EmberText cut = {g_bytes_get_data(gzipped, NULL), g_bytes_get_size(gzipped) - 8};
  g_auto(Fixture) f = open_text(cut, NULL);
  EmberText line;

  assert_next_line(f.input, "whole", 1);
  g_assert_false(ember_input_next_line(f.input, &line));
  g_assert_true(ember_input_is_cut_short(f.input));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/buffer/lines", test_lines);
  g_test_add_func("/buffer/peeking", test_peeking);
  g_test_add_func("/buffer/read-all-holds", test_read_all_holds);
  g_test_add_func("/buffer/line-limit", test_line_limit);
  g_test_add_func("/buffer/memory-limit", test_memory_limit);
  g_test_add_func("/buffer/half-line-is-dropped", test_half_line_is_dropped);
  return g_test_run();
}
