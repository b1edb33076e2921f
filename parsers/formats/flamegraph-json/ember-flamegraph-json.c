/* The JSON of d3-flame-graph and of Pyroscope. */
#include "parsers/formats/flamegraph-json/ember-flamegraph-json.h"

#include "parsers/syntax/ember-json-sniff.h"

#include <glib/gi18n.h>

#define HEAD_SIZE (64 * 1024)

static gboolean
is_flamebearer(EmberText head)
{
  return ember_json_sniff(head, "flamebearer") ||
         (ember_json_sniff(head, "names") && ember_json_sniff(head, "levels"));
}

/* Keys come in any order, so the head may hold no more than the way down to the first leaves. */
static gboolean
is_d3_tree(EmberText head, const char *name, const char *value, const char *children)
{
  if (!ember_json_sniff(head, children))
    return FALSE;
  g_autoptr(EmberJson) json = ember_json_new_for_text(head, ember_limits_get_default());
  gboolean has_name = FALSE, has_value = FALSE;
  EmberText key;

  for (gboolean is_in_node = ember_json_enter_object(json); is_in_node;) {
    if (!ember_json_next_key(json, &key)) {
      if (has_name && has_value)
        break;
      while (!ember_json_is_in_object(json) && ember_json_get_depth(json) &&
             ember_json_next_element(json) && !ember_json_enter_object(json))
        continue;
      is_in_node = ember_json_get_depth(json) && !ember_json_has_stopped(json);
    } else if (ember_text_is(key, children)) {
      if (ember_json_enter_array(json) && ember_json_next_element(json) &&
          !ember_json_enter_object(json))
        return FALSE;
    } else {
      gboolean is_name = ember_text_is(key, name), is_value = ember_text_is(key, value);

      has_name |= is_name && ember_json_peek(json) == EMBER_JSON_STRING;
      if (is_value)
        has_value |= ember_json_read_number(json, &(EmberNumber){0});
      else
        ember_json_skip(json);
    }
  }
  return has_name && has_value;
}

static EmberConfidence
sniff(EmberText head)
{
  if (is_flamebearer(head))
    return EMBER_CONFIDENCE_CERTAIN;
  return is_d3_tree(head, "name", "value", "children") || is_d3_tree(head, "n", "v", "c")
             ? EMBER_CONFIDENCE_LIKELY
             : EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  gboolean has_levels = FALSE;

  /* As far as detection may have looked. */
  for (gsize size = HEAD_SIZE; size <= 64 * HEAD_SIZE && !has_levels; size *= 8) {
    EmberText head = ember_input_peek(input, size);

    has_levels = is_flamebearer(head);
    if (sniff(head) != EMBER_CONFIDENCE_NONE)
      break;
  }

  g_autoptr(EmberJson) json = ember_json_new(input);
  return (has_levels ? ember_flamebearer_read : ember_d3_tree_read)(json, builder, error) &&
         ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_flamegraph_json = {
    .id = "flamegraph-json",
    .name = N_("d3-flame-graph or Pyroscope JSON"),
    .sniff = sniff,
    .parse = parse,
};
