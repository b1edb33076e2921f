/* GHC's time and allocation profile as JSON: `+RTS -pj`. */
#include "parsers/trees/ember-ghc-json.h"

#include "parsers/input/json/ember-json-document.h"

#include <glib/gi18n.h>

typedef struct {
  JsonObject *node;
  EmberStackId callers;
} Pending;

EmberFrameId
ember_ghc_cost_centre(EmberProfileBuilder *builder, EmberText label, EmberText module,
                      EmberText source)
{
  EmberFunctionInfo info = {label, module};
  for (gsize i = 0; i + 1 < source.length && !info.file.data; i++) {
    gsize start = i + 1 + (source.data[i + 1] == '(');
    if (source.data[i] != ':' || start == source.length || !g_ascii_isdigit(source.data[start]))
      continue;
    info.file = (EmberText){source.data, i};
    for (gsize j = start; j < MIN(source.length, start + 9) && g_ascii_isdigit(source.data[j]); j++)
      info.line = info.line * 10 + g_ascii_digit_value(source.data[j]);
  }
  return ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info), 0,
                                     EMBER_KIND_UNKNOWN);
}

static JsonObject *
get_element(JsonArray *array, guint index)
{
  JsonNode *element = json_array_get_element(array, index);
  return JSON_NODE_HOLDS_OBJECT(element) ? json_node_get_object(element) : NULL;
}

static gpointer
get_id(JsonObject *object)
{
  return GSIZE_TO_POINTER(ember_json_object_get_int(object, "id", -1));
}

/* From ids to frames. */
static GHashTable *
read_cost_centres(JsonArray *centres, EmberProfileBuilder *builder)
{
  GHashTable *frames = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < json_array_get_length(centres); i++) {
    JsonObject *centre = get_element(centres, i);
    EmberFrameId frame =
        ember_ghc_cost_centre(builder, ember_text(ember_json_object_get_string(centre, "label")),
                              ember_text(ember_json_object_get_string(centre, "module")),
                              ember_text(ember_json_object_get_string(centre, "src_loc")));
    g_hash_table_insert(frames, get_id(centre), GUINT_TO_POINTER(frame));
  }
  return frames;
}

static EmberFrameId
find_frame(GHashTable *frames, JsonObject *node, EmberProfileBuilder *builder)
{
  gpointer frame;
  if (g_hash_table_lookup_extended(frames, get_id(node), NULL, &frame))
    return GPOINTER_TO_UINT(frame);
  ember_profile_builder_warn(builder, 0, _("Cost centre %lld is used but not defined."),
                             (long long)ember_json_object_get_int(node, "id", -1));
  return ember_profile_builder_named_frame(builder, ember_text("[unknown]"));
}

static gint64
get_cost(JsonObject *node, const char *key, EmberProfileBuilder *builder)
{
  gint64 cost = ember_json_object_get_int(node, key, -1);
  if (cost < 0)
    ember_profile_builder_warn(builder, 0, _("Cost centre %lld has no whole number of “%s”."),
                               (long long)ember_json_object_get_int(node, "id", -1), key);
  return MAX(cost, 0);
}

static void
read_tree(JsonObject *root, GHashTable *frames, EmberProfileBuilder *builder)
{
  guint ticks = ember_profile_builder_metric(builder, "ticks", EMBER_UNIT_SAMPLES, NULL);
  guint alloc = ember_profile_builder_metric(builder, "alloc", EMBER_UNIT_BYTES, NULL);
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));
  g_array_append_vals(pending, &(Pending){root, EMBER_ROOT}, 1);

  while (pending->len > 0) {
    Pending next = g_array_index(pending, Pending, pending->len - 1);
    g_array_set_size(pending, pending->len - 1);

    EmberStackId stack =
        ember_profile_builder_stack(builder, next.callers, find_frame(frames, next.node, builder));
    EmberSampleId sample = ember_profile_builder_sample(builder, stack, EMBER_NONE);
    ember_profile_builder_add_value(builder, sample, ticks, get_cost(next.node, "ticks", builder));
    ember_profile_builder_add_value(builder, sample, alloc, get_cost(next.node, "alloc", builder));
    gint64 entries = ember_json_object_get_int(next.node, "entries", -1);
    if (entries >= 0)
      ember_profile_builder_set_calls(builder, sample, entries);

    JsonArray *children = ember_json_object_get_array(next.node, "children");
    for (guint i = children ? json_array_get_length(children) : 0; i-- > 0;) {
      Pending child = {get_element(children, i), stack};
      g_array_append_val(pending, child);
    }
  }
}

gboolean
ember_ghc_json_parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(JsonNode) document = ember_json_read_document(input, error);
  if (!document)
    return FALSE;

  JsonObject *top = JSON_NODE_HOLDS_OBJECT(document) ? json_node_get_object(document) : NULL;
  JsonArray *centres = ember_json_object_get_array(top, "cost_centres");
  JsonObject *root = ember_json_object_get_object(top, "profile");
  if (!centres || !root) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("The report lacks its “cost_centres” or its “profile”."));
    return FALSE;
  }

  g_autoptr(GHashTable) frames = read_cost_centres(centres, builder);
  ember_profile_builder_set_title(builder,
                                  ember_text(ember_json_object_get_string(top, "program")));
  read_tree(root, frames, builder);
  return TRUE;
}
