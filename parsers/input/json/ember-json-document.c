/* Small JSON documents, read whole by json-glib. */
#include "parsers/input/json/ember-json-document.h"

#include "model/profile/ember-error.h"
#include "parsers/input/json/ember-json.h"

#include <glib/gi18n.h>

/* json-glib recurses, so no option can raise this. Recent versions stop here by themselves. */
#define MAX_NESTING 1000

/* Gives the pull reader's errors, which have positions, before json-glib sees the text. */
static gboolean
validate(EmberText text, const EmberLimits *given, GError **error)
{
  EmberLimits limits = *given;
  limits.most[EMBER_LIMIT_NESTING] = MIN(limits.most[EMBER_LIMIT_NESTING], MAX_NESTING);
  g_autoptr(EmberJson) json = ember_json_new_for_text(text, &limits);

  ember_json_skip(json);
  if (ember_json_get_depth(json) == MAX_NESTING) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("The JSON nests more deeply than the %d levels that this format is read to."),
                MAX_NESTING);
    return FALSE;
  }
  return ember_json_check(json, error);
}

JsonNode *
ember_json_read_document(EmberInput *input, GError **error)
{
  EmberText text = ember_input_read_all(input);
  g_autoptr(JsonParser) parser = json_parser_new_immutable();
  g_autoptr(GError) cause = NULL;
  g_autofree char *converted = NULL;

  if (!ember_input_check(input, error) || !validate(text, ember_input_get_limits(input), error))
    return NULL;

  if (!g_utf8_validate_len(text.data, text.length, NULL)) {
    converted = g_convert(text.data, (gssize)text.length, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
    text = ember_text(converted);
  }
  if (!json_parser_load_from_data(parser, text.data, (gssize)text.length, &cause)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, _("The JSON is damaged: %s"),
                cause->message);
    return NULL;
  }
  return json_node_ref(json_parser_get_root(parser));
}

static JsonNode *
get_member(JsonObject *object, const char *key, GType type)
{
  JsonNode *node = object ? json_object_get_member(object, key) : NULL;

  return node && json_node_get_value_type(node) == type ? node : NULL;
}

JsonObject *
ember_json_object_get_object(JsonObject *object, const char *key)
{
  JsonNode *node = get_member(object, key, JSON_TYPE_OBJECT);

  return node ? json_node_get_object(node) : NULL;
}

JsonArray *
ember_json_object_get_array(JsonObject *object, const char *key)
{
  JsonNode *node = get_member(object, key, JSON_TYPE_ARRAY);

  return node ? json_node_get_array(node) : NULL;
}

const char *
ember_json_object_get_string(JsonObject *object, const char *key)
{
  JsonNode *node = get_member(object, key, G_TYPE_STRING);

  return node ? json_node_get_string(node) : NULL;
}

gint64
ember_json_object_get_int(JsonObject *object, const char *key, gint64 fallback)
{
  JsonNode *node = get_member(object, key, G_TYPE_INT64);

  return node ? json_node_get_int(node) : fallback;
}
