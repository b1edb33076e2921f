/* Recognising a JSON format from the start of a document, however it is laid out or ordered. */
#include "parsers/syntax/ember-json-sniff.h"

#include "parsers/syntax/ember-json.h"

static gboolean
find_member(EmberJson *json, char **keys)
{
  guint n_objects = 0;
  gboolean at_candidate = TRUE;
  EmberText key;

  do {
    if (at_candidate) {
      if (ember_json_peek(json) == EMBER_JSON_OBJECT)
        n_objects += ember_json_enter_object(json);
      else
        ember_json_enter_array(json);
      at_candidate = FALSE;
    } else if (!ember_json_is_in_object(json)) {
      at_candidate = ember_json_next_element(json);
    } else if (!ember_json_next_key(json, &key)) {
      n_objects--;
    } else if (!ember_text_is(key, keys[n_objects - 1])) {
      ember_json_skip(json);
    } else if (keys[n_objects]) {
      at_candidate = TRUE;
    } else {
      return TRUE;
    }
  } while (ember_json_get_depth(json) > 0 && !ember_json_has_stopped(json));
  return FALSE;
}

gboolean
ember_json_sniff(EmberText head, const char *path)
{
  EmberText document = ember_text_trim(head);
  const char *slash = strrchr(path, '/');

  if (!(ember_text_has_prefix(document, "{") || ember_text_has_prefix(document, "[")) ||
      !ember_text_find(document, slash ? slash + 1 : path))
    return FALSE;

  g_auto(GStrv) keys = g_strsplit(path, "/", -1);
  g_autoptr(EmberJson) json = ember_json_new_for_text(document, ember_limits_get_default());
  ember_json_set_lenient(json);
  return find_member(json, keys);
}

gboolean
ember_json_sniff_any(EmberText head, const char *const *paths)
{
  for (; *paths; paths++) {
    if (ember_json_sniff(head, *paths))
      return TRUE;
  }
  return FALSE;
}
