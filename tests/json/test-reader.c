/* The pull reader, against json-glib and on damaged text. */
#include "parsers/io/ember-input-private.h"
#include "parsers/syntax/ember-json-sniff.h"
#include "parsers/syntax/ember-json.h"
#include "tests/json/ember-test-json.h"

#include <json-glib/json-glib.h>
#include <math.h>

static EmberJson *
open_text(const char *json)
{
  g_autofree char *quoted = ember_test_json_quote(json);

  return ember_json_new_for_text(ember_text(quoted), ember_limits_get_default());
}

/* An input over text, which arrives in the input layer's own chunks. */
typedef struct {
  GInputStream *stream;
  EmberProfileBuilder *builder;
  EmberInput *input;
} Source;

static Source
source_open(const char *text, const EmberLimits *limits)
{
  static const EmberLoadOptions options;
  Source source = {g_memory_input_stream_new_from_data(text, -1, NULL),
                   ember_profile_builder_new(limits)};

  source.input = ember_input_new(source.stream, NULL, &options, source.builder, NULL);
  return source;
}

static void
source_clear(Source *source)
{
  ember_input_free(source->input);
  ember_profile_builder_free(source->builder);
  g_object_unref(source->stream);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

/* Generated documents are shallow, so these may recurse. */
/* NOLINTBEGIN(misc-no-recursion) */

static void
append_pieces(GString *text, const char *const *pieces, int n_pieces, int most)
{
  for (int i = g_test_rand_int_range(0, most + 1); i > 0; i--)
    g_string_append(text, pieces[g_test_rand_int_range(0, n_pieces)]);
}

static void
append_blanks(GString *text)
{
  static const char *const blanks[] = {"", "", " ", "\n", "\t", "\r\n  "};

  append_pieces(text, blanks, G_N_ELEMENTS(blanks), 2);
}

static void
append_string(GString *text, int number)
{
  static const char *const pieces[] = {"a",
                                       "a longer run of plain text",
                                       "\\\"",
                                       "\\\\",
                                       "\\/",
                                       "\\b\\f\\n\\r\\t",
                                       "\\u00e9",
                                       "\\u20AC",
                                       "\\ud83d\\udd25",
                                       "é",
                                       "火",
                                       "{[,:]}"};

  g_string_append_printf(text, "\"%d ", number);
  append_pieces(text, pieces, G_N_ELEMENTS(pieces), 4);
  g_string_append_c(text, '"');
}

static void
append_value(GString *text, int depth)
{
  static const char *const words[] = {"true", "false", "null", "0", "-0.5", "9007199254740993"};
  int kind = g_test_rand_int_range(0, depth > 0 ? 6 : 4);

  append_blanks(text);
  if (kind == 0) {
    g_string_append(text, words[g_test_rand_int_range(0, G_N_ELEMENTS(words))]);
  } else if (kind == 1) {
    g_string_append_printf(text, "%d", g_test_rand_int());
  } else if (kind == 2) {
    g_string_append_printf(text, "%d.%03de%+d", g_test_rand_int(), g_test_rand_int_range(0, 1000),
                           g_test_rand_int_range(-20, 20));
  } else if (kind == 3) {
    append_string(text, depth);
  } else {
    g_string_append_c(text, kind == 4 ? '[' : '{');
    for (int i = g_test_rand_int_range(0, 6); i > 0; i--) {
      if (kind == 5) {
        append_string(text, i);
        append_blanks(text);
        g_string_append_c(text, ':');
      }
      append_value(text, depth - 1);
      g_string_append(text, i > 1 ? "," : "");
    }
    g_string_append_c(text, kind == 4 ? ']' : '}');
  }
  append_blanks(text);
}

static void
assert_same_scalar(EmberJson *json, JsonNode *node)
{
  GType type = json_node_get_value_type(node);
  g_autofree char *string = NULL;
  EmberNumber number;
  gboolean truth;
  gint64 integer;

  if (type == G_TYPE_STRING) {
    g_assert_true(ember_json_read_dup(json, &string, NULL));
    g_assert_cmpstr(string, ==, json_node_get_string(node));
  } else if (type == G_TYPE_INT64) {
    g_assert_true(ember_json_read_int(json, &integer));
    g_assert_cmpint(integer, ==, json_node_get_int(node));
  } else if (type == G_TYPE_DOUBLE) {
    double expected = json_node_get_double(node);
    g_assert_true(ember_json_read_number(json, &number));
    g_assert_cmpfloat(fabs(ember_number_to_double(number) - expected), <=, fabs(expected) * 1e-14);
  } else if (type == G_TYPE_BOOLEAN) {
    g_assert_true(ember_json_read_boolean(json, &truth));
    g_assert_cmpint(truth, ==, json_node_get_boolean(node));
  } else {
    g_assert_cmpint(ember_json_peek(json), ==, EMBER_JSON_NULL);
    ember_json_skip(json);
  }
}

static void
assert_same(EmberJson *json, JsonNode *node)
{
  guint count = 0;
  EmberText key;

  if (g_test_rand_int_range(0, 20) == 0 && ember_json_get_depth(json) > 0) {
    ember_json_skip(json);
  } else if (JSON_NODE_HOLDS_ARRAY(node)) {
    g_assert_true(ember_json_enter_array(json));
    while (ember_json_next_element(json))
      assert_same(json, json_array_get_element(json_node_get_array(node), count++));
    g_assert_cmpuint(count, ==, json_array_get_length(json_node_get_array(node)));
  } else if (JSON_NODE_HOLDS_OBJECT(node)) {
    g_assert_true(ember_json_enter_object(json));
    for (; ember_json_next_key(json, &key); count++) {
      g_autofree char *name = g_strndup(key.data, key.length);
      assert_same(json, json_object_get_member(json_node_get_object(node), name));
    }
    g_assert_cmpuint(count, ==, json_object_get_size(json_node_get_object(node)));
  } else {
    assert_same_scalar(json, node);
  }
}

/* NOLINTEND(misc-no-recursion) */

static GString *
generate(gsize size)
{
  GString *text = g_string_new("[0");

  while (text->len < size)
    append_value(g_string_append_c(text, ','), 4);
  return g_string_append_c(text, ']');
}

static void
test_agrees_with_json_glib(void)
{
  g_autoptr(GString) text = generate(3 << 20);
  g_autoptr(JsonNode) root = json_from_string(text->str, NULL);
  g_auto(Source) source = source_open(text->str, NULL);
  g_autoptr(EmberJson) json = ember_json_new(source.input);

  assert_same(json, root);
  g_assert_true(ember_json_check(json, NULL));
}

static void
test_every_prefix_is_cut_short(void)
{
  g_autoptr(GString) text = generate(3000);

  for (gsize length = 0; length <= MIN(text->len, 6000); length++) {
    g_autoptr(EmberJson) json =
        ember_json_new_for_text((EmberText){text->str, length}, ember_limits_get_default());
    ember_json_skip(json);
    g_assert_cmpint(ember_json_is_cut_short(json), ==, length < text->len);
  }
}

static void
test_damage_has_a_position(void)
{
  static const char *const cases[][2] = {
      {"[1 2]", "line 1, column 4"},
      {"[1,]", "column 4: expected a value"},
      {"[,1]", "column 2"},
      {"{\n  'a' 1}", "line 2, column 7"},
      {"{a:1}", "key in quotes"},
      {"{'a':1,}", "key in quotes"},
      {"{'a':1]", "column 7"},
      {"[01]", "column 3"},
      {"[1.]", "digit"},
      {"[-]", "digit"},
      {"[1e+]", "digit"},
      {"[tru]", "a value"},
      {"[NaN]", "NaN"},
      {"['a\tb']", "column 4"},
      {"['\\x']", "string"},
      {"['\\u12g4']", "column 7"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EmberJson) json = open_text(cases[i][0]);
    g_autoptr(GError) error = NULL;
    ember_json_skip(json);
    g_assert_false(ember_json_check(json, &error));
    g_assert_false(ember_json_is_cut_short(json));
    g_assert_nonnull(strstr(error->message, cases[i][1]));
  }
}

static void
test_lenient(void)
{
  g_autoptr(EmberJson) json = open_text("[NaN, Infinity, -Infinity, -1, {'a': 1,},]");

  ember_json_set_lenient(json);
  ember_json_skip(json);
  g_assert_true(ember_json_check(json, NULL));
}

static void
test_numbers_are_exact(void)
{
  static const struct {
    const char *text;
    int power;
    gint64 value;
  } cases[] = {
      {"1700000000000000.123", 3, 1700000000000000123},
      {"9223372036854775807", 0, G_MAXINT64},
      {"9223372036854775810", 0, EMBER_UNKNOWN},
      {"1e999999999999", 0, EMBER_UNKNOWN},
      {"0e999", 0, 0},
      {"1e-999", 0, 0},
      {"2.5", 0, 3},
      {"-2.5", 0, -3},
      {"2.49", 0, 2},
      {"0.30000000000000004440892", 9, 300000000},
      {"100000000000000000000000.5e-20", 0, 1000},
      {"'12.5'", 1, 125},
      {"'12 apples'", 0, EMBER_UNKNOWN},
      {"[1]", 0, EMBER_UNKNOWN},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EmberJson) json = open_text(cases[i].text);
    gint64 value = EMBER_UNKNOWN;
    ember_json_read_scaled(json, cases[i].power, &value);
    g_assert_cmpint(value, ==, cases[i].value);
    g_assert_true(ember_json_check(json, NULL));
  }
}

static void
test_lone_surrogates(void)
{
  g_autoptr(EmberJson) json = open_text("'\\ud83dx\\udd25\\ud83d\\u0041'");
  g_autofree char *string = NULL;

  g_assert_true(ember_json_read_dup(json, &string, NULL));
  g_assert_cmpstr(string, ==, "\uFFFDx\uFFFD\uFFFDA");
}

static void
assert_past_limit(const char *text, EmberLimit limit, guint64 most)
{
  EmberLimits limits = *ember_limits_get_default();
  limits.most[limit] = most;
  g_auto(Source) source = source_open(text, &limits);
  g_autoptr(EmberJson) json = ember_json_new(source.input);
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_autoptr(GError) error = NULL;

  g_assert_false(ember_json_read_stack(json, values));
  g_assert_false(ember_json_check(json, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  g_assert_nonnull(strstr(error->message, ember_limit_get_option(limit)));
}

static void
test_limits(void)
{
  g_autofree char *endless = g_strnfill(8 << 20, 'a');

  endless[0] = '"';
  assert_past_limit("[[[[1]]]]", EMBER_LIMIT_NESTING, 3);
  assert_past_limit("[1,2,3,4]", EMBER_LIMIT_DEPTH, 3);
  assert_past_limit("[\"abcd\"]", EMBER_LIMIT_LINE, 3);
  assert_past_limit(endless, EMBER_LIMIT_LINE, 1000);
}

static void
test_sniff(void)
{
  EmberText head =
      ember_text(" {\"x\": {\"b\": 1}, \"a\": [3, {\"c\": \"b\"}, [{\"d\": 1}], {\"e\": [1, 2");

  g_assert_true(ember_json_sniff(head, "x/b"));
  g_assert_true(ember_json_sniff(head, "a/d"));
  g_assert_true(ember_json_sniff(head, "a/e"));
  g_assert_false(ember_json_sniff(head, "a/b"));
  g_assert_false(ember_json_sniff(head, "b"));
  g_assert_false(ember_json_sniff(ember_text("a;b 1"), "a"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/reader/agrees-with-json-glib", test_agrees_with_json_glib);
  g_test_add_func("/reader/every-prefix-is-cut-short", test_every_prefix_is_cut_short);
  g_test_add_func("/reader/damage-has-a-position", test_damage_has_a_position);
  g_test_add_func("/reader/lenient", test_lenient);
  g_test_add_func("/reader/numbers-are-exact", test_numbers_are_exact);
  g_test_add_func("/reader/lone-surrogates", test_lone_surrogates);
  g_test_add_func("/reader/limits", test_limits);
  g_test_add_func("/reader/sniff", test_sniff);
  return g_test_run();
}
