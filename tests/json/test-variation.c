/* Every JSON format gives the same result however its text is laid out, and survives any cut. */
#include "tests/json/ember-test-json.h"

#include <json-glib/json-glib.h>

static const char *const inputs[][2] = {
    {"cpuprofile", "flat.cpuprofile"},
    {"cpuprofile", "nested.cpuprofile"},
    {"heapprofile", "sampled.heapprofile"},
    {"speedscope", "sampled.json"},
    {"speedscope", "evented.json"},
    {"speedscope", "units.json"},
    {"ghc-prof", "profile.json"},
    {"stackprof", "wall.json"},
    {"trace-event", "slices.json"},
    {"trace-event", "stack-frames.json"},
    {"firefox", "gecko.json"},
    {"firefox", "gecko-embedded.json"},
    {"firefox", "processed-per-thread.json"},
    {"firefox", "processed-shared.json"},
};

static void
shuffle_object(JsonObject *object, GQueue *pending)
{
  g_autoptr(GList) keys = json_object_get_members(object);

  for (GList *each = keys; each; each = each->next) {
    g_autofree char *key = g_strdup(each->data);
    JsonNode *member = json_object_get_member(object, key);
    g_queue_push_tail(pending, member);
    if (g_test_rand_bit()) {
      json_node_ref(member);
      json_object_remove_member(object, key);
      json_object_set_member(object, key, member);
    }
  }
}

static char *
shuffle_and_indent(const char *text)
{
  g_autoptr(JsonNode) root = json_from_string(text, NULL);
  GQueue pending = G_QUEUE_INIT;

  for (JsonNode *node = root; node; node = g_queue_pop_head(&pending)) {
    JsonArray *array = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
    for (guint i = 0; array && i < json_array_get_length(array); i++)
      g_queue_push_tail(&pending, json_array_get_element(array, i));
    if (JSON_NODE_HOLDS_OBJECT(node))
      shuffle_object(json_node_get_object(node), &pending);
  }
  return json_to_string(root, TRUE);
}

static void
assert_same_result(const char *format, EmberProfile *clean, const char *text)
{
  g_autoptr(EmberProfile) varied = ember_test_load(format, ember_text(text));

  g_assert_cmpuint(varied->n_metrics, ==, clean->n_metrics);
  g_assert_cmpint(varied->duration, ==, clean->duration);
  for (guint i = 0; i < clean->n_metrics; i++) {
    g_autofree char *expected = ember_test_fold(clean, clean->metrics[i].name, EMBER_GROUP_NONE);
    ember_test_json_assert_stacks(varied, clean->metrics[i].name, expected);
  }
}

static void
test_layout_and_order(void)
{
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autofree char *text = ember_test_json_read_file(inputs[i][0], inputs[i][1]);
    g_autoptr(EmberProfile) clean = ember_test_load(inputs[i][0], ember_text(text));
    for (guint round = 0; round < 8; round++) {
      g_autofree char *shuffled = shuffle_and_indent(text);
      assert_same_result(inputs[i][0], clean, shuffled);
    }
  }
}

static void
test_large_leading_member(void)
{
  g_autofree char *filler = g_strnfill(200000, 'x');

  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autofree char *text = ember_test_json_read_file(inputs[i][0], inputs[i][1]);
    g_autoptr(EmberProfile) clean = ember_test_load(inputs[i][0], ember_text(text));
    g_autofree char *padded =
        g_strconcat("$ cat profile\n{\"comment\":\"", filler, "\",", text + 1, NULL);
    assert_same_result(inputs[i][0], clean, padded);
  }
}

static void
test_every_cut_is_reported(void)
{
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autofree char *text = g_strchomp(ember_test_json_read_file(inputs[i][0], inputs[i][1]));
    EmberLoadOptions options = {.format = inputs[i][0], .n_threads = 1};
    for (gsize length = 1; text[length]; length++) {
      g_autoptr(GError) error = NULL;
      g_autoptr(EmberProfile) profile =
          ember_test_try_load((EmberText){text, length}, &options, &error);
      if (profile) {
        g_assert_true(ember_profile_check(profile, NULL));
        ember_test_assert_warning(profile, 0, "cut short");
      } else {
        g_assert_nonnull(strstr(error->message, "cut short"));
      }
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/variation/layout-and-order", test_layout_and_order);
  g_test_add_func("/variation/large-leading-member", test_large_leading_member);
  g_test_add_func("/variation/every-cut-is-reported", test_every_cut_is_reported);
  return g_test_run();
}
