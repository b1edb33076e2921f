/* A view state as the words that are stored, and the notes among them. */
#include "tests/cli/ember-test-fields.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void
assert_comes_back(const EmberViewState *state)
{
  g_auto(GStrv) words = ember_view_state_to_words(state, EMBER_FIELD_ALL);
  g_auto(EmberViewState) read = {0};

  ember_view_state_init(&read);
  g_assert_true(
      ember_view_state_read_words(&read, (const char *const *)words, EMBER_FIELD_ALL, NULL));
  g_assert_true(ember_view_state_equal(&read, state));
  g_assert_true(ember_query_equal(read.query, state->query));
  g_assert_true(ember_notes_equal(read.notes, state->notes));
}

static void
test_every_field(void)
{
  g_auto(EmberViewState) all = {0};

  ember_view_state_init(&all);
  for (const EmberField *field = ember_view_state_fields; field->name; field++) {
    g_auto(EmberViewState) state = {0};

    ember_view_state_init(&state);
    g_assert_true(ember_field_read(field, &state, ember_test_get_sample(field), NULL));
    g_assert_true(ember_field_read(field, &all, ember_test_get_sample(field), NULL));
    assert_comes_back(&state);
  }
  assert_comes_back(&all);
}

static void
test_what_options_blur(void)
{
  g_auto(EmberViewState) state = {0};

  ember_view_state_init(&state);
  ember_query_add_transform(state.query, EMBER_TRANSFORM_COLLAPSE, "f(*)", TRUE);
  ember_query_add_transform(state.query, EMBER_TRANSFORM_COLLAPSE, "^f$", FALSE);
  ember_query_add_transform(state.query, EMBER_TRANSFORM_FOCUS_SUBTREE, "a;b\\;c", TRUE);
  ember_query_add_transform(state.query, EMBER_TRANSFORM_FOCUS, "operator=", TRUE);
  ember_query_set_group(state.query, "Thread");
  state.viewport = (EmberViewport){1.0 / 3, 2.0 / 3};
  ember_notes_set(state.notes, WORDS("a\\", "operator=", "\\=;"), "x = 1;\n\\y");
  assert_comes_back(&state);
}

/* Files and stores hold these, so they must read the same in every later release. */
static void
test_stored_words(void)
{
  g_autoptr(GPtrArray) refused = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_auto(EmberViewState) state = {0};

  ember_view_state_init(&state);
  g_assert_false(ember_view_state_read_words(
      &state,
      WORDS("--range=1:2", "--range=3:x", "--merge:key=f(", "--drop=f(", "--baseline=/a", "--zoom",
            "--reverse=1", "--metric:key=a", "--later=\033", "-", "--frame-note=a;b\\=c=d=e"),
      EMBER_FIELD_ALL & ~EMBER_STATE_BASELINE, refused));
  g_assert_cmpstrv((GStrv)refused->pdata, WORDS("--range=3:x", "--drop=f(", "--zoom", "--reverse=1",
                                                "--metric:key=a", "--later=␛", "-"));
  g_assert_cmpint(state.query->range.from, ==, 1000000000);
  g_assert_cmpuint(state.baseline->len, ==, 0);
  g_assert_cmpstr(ember_notes_find(state.notes, WORDS("a", "b=c"))->text, ==, "d=e");

  g_auto(GStrv) words = ember_view_state_to_words(&state, EMBER_STATE_QUERY);
  g_assert_cmpstrv(words, WORDS("--range=1:2", "--order=name", "--merge:key=f("));
}

static void
test_notes(void)
{
  g_autoptr(GPtrArray) notes = ember_notes_new();
  g_autoptr(GPtrArray) others = ember_notes_new();

  ember_notes_set(notes, WORDS("a"), " one\033\r\ntwo \n");
  g_assert_cmpstr(ember_notes_find(notes, WORDS("a"))->text, ==, "one␛\ntwo");
  ember_notes_set(notes, WORDS("a"), "mine");
  ember_notes_set(others, WORDS("a"), "yours");
  ember_notes_set(others, WORDS("a", "b"), "new");
  ember_notes_merge(notes, others);
  ember_notes_merge(notes, others);
  g_assert_cmpuint(notes->len, ==, 2);
  g_assert_cmpstr(ember_notes_find(notes, WORDS("a"))->text, ==, "mine\nyours");
  ember_notes_set(notes, WORDS("a"), " \n");
  g_assert_null(ember_notes_find(notes, WORDS("a")));
  g_assert_false(ember_notes_read(notes, "=text"));
  g_assert_false(ember_notes_read(notes, "a\\=b"));
}

static void
test_two_writers(void)
{
  g_autoptr(GPtrArray) before = ember_notes_new();

  for (const char *const *key = WORDS("deleted", "edited", "both", "contested"); *key; key++)
    ember_notes_set(before, WORDS(*key), "old");

  g_autoptr(GPtrArray) mine = ember_notes_copy(before);
  g_autoptr(GPtrArray) theirs = ember_notes_copy(before);
  ember_notes_set(mine, WORDS("deleted"), NULL);
  ember_notes_set(mine, WORDS("edited"), "o");
  ember_notes_set(mine, WORDS("both"), "mine");
  ember_notes_set(mine, WORDS("contested"), NULL);
  ember_notes_set(theirs, WORDS("both"), "theirs");
  ember_notes_set(theirs, WORDS("contested"), "theirs");
  ember_notes_rebase(theirs, before, mine);
  g_assert_null(ember_notes_find(theirs, WORDS("deleted")));
  g_assert_cmpstr(ember_notes_find(theirs, WORDS("edited"))->text, ==, "o");
  g_assert_cmpstr(ember_notes_find(theirs, WORDS("both"))->text, ==, "theirs\nmine");
  g_assert_cmpstr(ember_notes_find(theirs, WORDS("contested"))->text, ==, "theirs");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/view-words/every-field", test_every_field);
  g_test_add_func("/view-words/what-options-blur", test_what_options_blur);
  g_test_add_func("/view-words/stored-words", test_stored_words);
  g_test_add_func("/view-words/notes", test_notes);
  g_test_add_func("/view-words/two-writers", test_two_writers);
  return g_test_run();
}
