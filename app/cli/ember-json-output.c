/* The frame of a JSON report and the members that all reports have. */
#include "app/cli/ember-json-output.h"

#include <math.h>

struct _EmberJsonOutput {
  EmberSink *sink;
  const EmberCallTree *tree;
  gboolean has_members;
  gboolean is_in_list;
  gboolean has_items;
};

/* json-glib adds ".0" to a number that has no point, even after an exponent: "3e-10.0". */
static char *
mend_exponents(char *text)
{
  static GRegex *stray;
  if (!strstr(text, "e-") && !strstr(text, "e+"))
    return text;
  if (g_once_init_enter(&stray))
    g_once_init_leave(
        &stray, g_regex_new("(\"(?:[^\"\\\\]++|\\\\.)*+\")|(e[-+]\\d+)\\.0", G_REGEX_RAW, 0, NULL));
  char *mended = g_regex_replace(stray, text, -1, 0, "\\1\\2", 0, NULL);
  g_free(text);
  return mended;
}

static void
put_node(EmberJsonOutput *self, JsonNode *node)
{
  g_autofree char *text = mend_exponents(json_to_string(node, FALSE));
  ember_sink_put(self->sink, text);
  json_node_unref(node);
}

static JsonNode *
new_string(const char *text)
{
  return json_node_init_string(json_node_alloc(), text);
}

static void
end_list(EmberJsonOutput *self)
{
  if (self->is_in_list)
    ember_sink_put(self->sink, self->has_items ? "\n  ]" : "]");
  self->is_in_list = self->has_items = FALSE;
}

static void
begin_member(EmberJsonOutput *self, const char *name)
{
  end_list(self);
  ember_sink_printf(self->sink, "%s\n  \"%s\": ", self->has_members ? "," : "{", name);
  self->has_members = TRUE;
}

void
ember_json_output_add(EmberJsonOutput *self, const char *name, JsonNode *value)
{
  begin_member(self, name);
  put_node(self, value);
}

void
ember_json_output_begin_list(EmberJsonOutput *self, const char *name)
{
  begin_member(self, name);
  ember_sink_put(self->sink, "[");
  self->is_in_list = TRUE;
}

static void
append_node(EmberJsonOutput *self, JsonNode *node)
{
  ember_sink_put(self->sink, self->has_items ? ",\n    " : "\n    ");
  self->has_items = TRUE;
  put_node(self, node);
}

void
ember_json_output_append(EmberJsonOutput *self, JsonObject *record)
{
  append_node(self, json_node_init_object(json_node_alloc(), record));
  json_object_unref(record);
}

EmberJsonOutput *
ember_json_output_begin(EmberSink *sink, const EmberCallTree *tree)
{
  EmberJsonOutput *self = g_new0(EmberJsonOutput, 1);
  self->sink = sink;
  self->tree = tree;
  ember_json_output_add(self, "format", new_string(tree->profile->format));
  ember_json_output_add(self, "structure",
                        new_string(ember_structure_to_string(tree->profile->structure)));
  if (*tree->profile->title)
    ember_json_output_add(self, "title", new_string(tree->profile->title));
  ember_json_output_add(self, "metric", new_string(tree->metric->name));
  ember_json_output_add(self, "unit", new_string(ember_unit_to_string(tree->metric->unit)));
  return self;
}

void
ember_json_output_end(EmberJsonOutput *self, const EmberSearch *search)
{
  const EmberProfile *profile = self->tree->profile;
  if (search)
    ember_json_output_add(self, "matched", ember_json_weight(self->tree->metric, search->matched));
  if (search && search->is_lower_bound)
    ember_json_output_add(self, "matched_is_lower_bound",
                          json_node_init_boolean(json_node_alloc(), TRUE));

  ember_json_output_begin_list(self, "notes");
  for (guint i = 0; i < profile->notes->len; i++)
    append_node(self, new_string(profile->notes->pdata[i]));

  ember_json_output_begin_list(self, "warnings");
  for (guint i = 0; i < profile->warnings->len; i++) {
    const EmberWarning *warning = &g_array_index(profile->warnings, EmberWarning, i);
    JsonObject *record = json_object_new();
    json_object_set_string_member(record, "message", warning->message);
    json_object_set_member(
        record, "line",
        ember_json_weight(NULL, warning->line ? (gint64)warning->line : EMBER_UNKNOWN));
    ember_json_output_append(self, record);
  }
  end_list(self);
  ember_sink_put(self->sink, "\n}\n");
  g_free(self);
}

JsonNode *
ember_json_weight(const EmberMetric *metric, gint64 value)
{
  if (value == EMBER_UNKNOWN)
    return json_node_init_null(json_node_alloc());
  gint64 scale = metric ? llround(pow(10, metric->decimals)) : 1;
  if (value % scale == 0)
    return json_node_init_int(json_node_alloc(), value / scale);
  return json_node_init_double(json_node_alloc(), (double)value / (double)scale);
}

static void
set_text(JsonObject *record, const char *name, const char *text)
{
  if (*text)
    json_object_set_string_member(record, name, text);
  else
    json_object_set_null_member(record, name);
}

JsonObject *
ember_json_function(const EmberFunction *function)
{
  JsonObject *record = json_object_new();
  json_object_set_string_member(record, "name", function->name);
  json_object_set_string_member(record, "symbol", function->symbol);
  set_text(record, "module", function->module);
  if (*function->file)
    json_object_set_string_member(record, "file", function->file);
  if (function->line)
    json_object_set_int_member(record, "line", function->line);
  return record;
}
