/* Reads V8's tree of call frames, flat or nested, and links it into stacks. */
#include "parsers/formats/v8/ember-v8.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

#define MICROSECONDS 3
#define SECONDS 9

/* A node while its members are being read. */
typedef struct {
  guint32 index;
  GString *name;
  GString *url;
  gint64 line;
  gint64 column;
  gboolean has_call_frame; /* without one it is of the old layout, which counts lines from 1 */
  gboolean in_children;
} OpenNode;

static GArray *
new_numbers(void)
{
  return g_array_new(FALSE, FALSE, sizeof(gint64));
}

EmberV8Profile *
ember_v8_profile_new(EmberScripts *scripts)
{
  EmberV8Profile *self = g_new(EmberV8Profile, 1);

  *self = (EmberV8Profile){.scripts = scripts,
                           .nodes = g_array_new(FALSE, FALSE, sizeof(EmberV8Node)),
                           .children = new_numbers(),
                           .samples = new_numbers(),
                           .deltas = new_numbers(),
                           .timestamps = new_numbers(),
                           .lines = new_numbers(),
                           .line_ticks = g_array_new(FALSE, FALSE, sizeof(EmberV8LineTicks)),
                           .start = EMBER_UNKNOWN,
                           .end = EMBER_UNKNOWN,
                           .end_if_in_seconds = EMBER_UNKNOWN};
  return self;
}

void
ember_v8_profile_free(EmberV8Profile *self)
{
  g_array_unref(self->nodes);
  g_array_unref(self->children);
  g_array_unref(self->samples);
  g_array_unref(self->deltas);
  g_array_unref(self->timestamps);
  g_array_unref(self->lines);
  g_array_unref(self->line_ticks);
  g_clear_pointer(&self->index_of_id, g_hash_table_unref);
  g_free(self);
}

static EmberV8Node *
get_node(EmberV8Profile *self, guint32 index)
{
  return &g_array_index(self->nodes, EmberV8Node, index);
}

/* Reading */

static void
read_frame_member(OpenNode *open, EmberJson *json, EmberText key)
{
  if (ember_text_is(key, "functionName"))
    ember_json_read_into(json, open->name);
  else if (ember_text_is(key, "url"))
    ember_json_read_into(json, open->url);
  else if (ember_text_is(key, "lineNumber"))
    ember_json_read_int(json, &open->line);
  else if (ember_text_is(key, "columnNumber"))
    ember_json_read_int(json, &open->column);
  else
    ember_json_skip(json);
}

static void
read_position_ticks(EmberV8Profile *self, EmberV8Node *node, EmberJson *json)
{
  guint32 end = 0;

  node->first_line = self->line_ticks->len;
  for (gboolean is_list = ember_json_enter_array(json); is_list && ember_json_next_element(json);) {
    gint64 line = 0, ticks = 0;
    EmberText key;

    for (gboolean is_object = ember_json_enter_object(json);
         is_object && ember_json_next_key(json, &key);) {
      if (ember_text_is(key, "line") || ember_text_is(key, "ticks"))
        ember_json_read_int(json, ember_text_is(key, "line") ? &line : &ticks);
      else
        ember_json_skip(json);
    }
    if (ticks > 0 && ticks <= G_MAXINT32 - end &&
        ember_profile_builder_charge(self->scripts->builder, sizeof(EmberV8LineTicks)))
      g_array_append_vals(self->line_ticks,
                          &(EmberV8LineTicks){ember_line_from(line), end += ticks}, 1);
  }
  node->n_lines = self->line_ticks->len - node->first_line;
}

static void
read_node_member(EmberV8Profile *self, OpenNode *open, EmberJson *json, EmberText key)
{
  EmberV8Node *node = get_node(self, open->index);

  if (ember_text_is(key, "id")) {
    ember_json_read_int(json, &node->id);
  } else if (ember_text_is(key, "callFrame")) {
    open->has_call_frame = ember_json_enter_object(json);
    while (open->has_call_frame && ember_json_next_key(json, &key))
      read_frame_member(open, json, key);
  } else if (ember_text_is(key, "children")) {
    open->in_children = ember_json_enter_array(json);
  } else if (ember_text_is(key, "hitCount") || ember_text_is(key, "selfSize")) {
    if (!ember_json_read_int(json, &node->weight) && !ember_json_has_stopped(json))
      node->weight = EMBER_UNKNOWN;
  } else if (ember_text_is(key, "positionTicks")) {
    read_position_ticks(self, node, json);
  } else if (ember_text_is(key, "parent")) {
    ember_json_read_int(json, &node->parent_id);
  } else {
    read_frame_member(open, json, key);
  }
}

static void
clear_open_node(gpointer data)
{
  OpenNode *open = data;

  g_string_free(open->name, TRUE);
  g_string_free(open->url, TRUE);
}

/* Starts a node at `depth` of `path`, whose entries are reused from node to node. */
static void
begin_node(EmberV8Profile *self, GArray *path, guint depth)
{
  guint32 parent = depth > 0 ? g_array_index(path, OpenNode, depth - 1).index : EMBER_NONE;
  EmberV8Node node = {EMBER_UNKNOWN, EMBER_UNKNOWN, 0, {parent, EMBER_ROOT}};

  if (depth == path->len) {
    OpenNode fresh = {.name = g_string_new(NULL), .url = g_string_new(NULL)};
    g_array_append_val(path, fresh);
  }
  OpenNode *open = &g_array_index(path, OpenNode, depth);
  *open = (OpenNode){self->nodes->len, g_string_truncate(open->name, 0),
                     g_string_truncate(open->url, 0), -1, -1};
  ember_profile_builder_charge(self->scripts->builder, sizeof node);
  g_array_append_val(self->nodes, node);
}

static void
end_node(EmberV8Profile *self, const OpenNode *open)
{
  EmberText name = {open->name->str, open->name->len};
  EmberText url = {open->url->str, open->url->len};

  /* V8 gives a built-in function the lines of the script that called it. */
  if (url.length == 0)
    get_node(self, open->index)->n_lines = 0;
  if (ember_text_is(name, "(root)") && url.length == 0)
    return;

  gint64 line = MIN(open->line, G_MAXINT32) + open->has_call_frame;
  gint64 column = MIN(open->column, G_MAXINT32) + open->has_call_frame;
  get_node(self, open->index)->link.frame =
      ember_scripts_frame(self->scripts, name, url, ember_line_from(line), ember_line_from(column));
}

static void
read_child_id(EmberV8Profile *self, EmberJson *json, guint32 parent)
{
  gint64 pair[] = {parent, EMBER_UNKNOWN};

  ember_json_read_int(json, &pair[1]);
  if (ember_profile_builder_charge(self->scripts->builder, sizeof pair))
    g_array_append_vals(self->children, pair, G_N_ELEMENTS(pair));
}

/* Reads one node. Its children are either ids or nodes themselves. */
static void
read_node(EmberV8Profile *self, EmberJson *json, GArray *path)
{
  guint depth = 0;
  EmberText key;

  if (ember_json_enter_object(json))
    begin_node(self, path, depth++);

  while (depth > 0) {
    OpenNode *open = &g_array_index(path, OpenNode, depth - 1);
    if (open->in_children && ember_json_next_element(json)) {
      if (ember_json_peek(json) != EMBER_JSON_OBJECT)
        read_child_id(self, json, open->index);
      else if (ember_json_enter_object(json))
        begin_node(self, path, depth++);
      continue;
    }
    open->in_children = FALSE;
    if (ember_json_next_key(json, &key)) {
      read_node_member(self, open, json, key);
    } else {
      end_node(self, open);
      depth--;
    }
  }
}

static void
read_nodes(EmberV8Profile *self, EmberJson *json)
{
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(OpenNode));

  g_array_set_clear_func(path, clear_open_node);
  if (ember_json_peek(json) == EMBER_JSON_OBJECT) {
    self->is_nested = TRUE;
    read_node(self, json, path);
  } else if (ember_json_enter_array(json)) {
    while (ember_json_next_element(json))
      read_node(self, json, path);
  }
}

static void
read_end(EmberV8Profile *self, EmberJson *json)
{
  EmberNumber end;

  if (!ember_json_read_number(json, &end))
    return;
  ember_number_scale(end, SECONDS, &self->end_if_in_seconds);
  if (!ember_number_scale(end, MICROSECONDS, &self->end))
    ember_profile_builder_warn(self->scripts->builder, ember_json_get_line(json),
                               _("Ignored the time of the profile’s end, which is too large."));
}

void
ember_v8_profile_read_member(EmberV8Profile *self, EmberJson *json, EmberText key)
{
  EmberProfileBuilder *builder = self->scripts->builder;

  if (ember_text_is(key, "nodes") || ember_text_is(key, "head"))
    read_nodes(self, json);
  else if (ember_text_is(key, "samples"))
    ember_json_read_scaled_array(json, 0, self->samples, builder);
  else if (ember_text_is(key, "timeDeltas")) /* A chunk may repeat them beside its profile. */
    ember_json_read_scaled_array(json, MICROSECONDS, g_array_set_size(self->deltas, 0), builder);
  else if (ember_text_is(key, "timestamps"))
    ember_json_read_scaled_array(json, MICROSECONDS, self->timestamps, builder);
  else if (ember_text_is(key, "lines"))
    ember_json_read_scaled_array(json, 0, self->lines, builder);
  else if (ember_text_is(key, "startTime"))
    ember_json_read_scaled(json, MICROSECONDS, &self->start);
  else if (ember_text_is(key, "endTime"))
    read_end(self, json);
  else
    ember_json_skip(json);
}

void
ember_v8_profile_read(EmberV8Profile *self, EmberJson *json)
{
  EmberText key;

  if (ember_json_enter_object(json)) {
    while (ember_json_next_key(json, &key))
      ember_v8_profile_read_member(self, json, key);
  }
}

void
ember_v8_profile_read_document(EmberV8Profile *self, EmberJson *json)
{
  EmberText key;

  if (!ember_json_enter_object(json))
    return;
  while (ember_json_next_key(json, &key)) {
    if (ember_text_is(key, "profile"))
      ember_v8_profile_read(self, json);
    else
      ember_v8_profile_read_member(self, json, key);
  }
}

void
ember_v8_profile_append(EmberV8Profile *self, const EmberV8Profile *chunk)
{
  guint32 first = self->nodes->len;

  for (guint i = 0; i < chunk->nodes->len; i++) {
    EmberV8Node node = g_array_index(chunk->nodes, EmberV8Node, i);
    if (node.link.parent != EMBER_NONE)
      node.link.parent += first;
    node.first_line += self->line_ticks->len;
    g_array_append_val(self->nodes, node);
  }
  g_array_append_vals(self->line_ticks, chunk->line_ticks->data, chunk->line_ticks->len);
  for (guint i = 0; i < chunk->children->len; i++) {
    gint64 number = g_array_index(chunk->children, gint64, i) + (i % 2 == 0 ? first : 0);
    g_array_append_val(self->children, number);
  }

  /* The three columns stay in step even if a chunk lacks part of one. */
  guint count = MIN(chunk->samples->len, chunk->deltas->len);
  g_array_append_vals(self->samples, chunk->samples->data, count);
  g_array_append_vals(self->deltas, chunk->deltas->data, count);
  for (guint i = 0; i < count; i++) {
    gint64 line = i < chunk->lines->len ? g_array_index(chunk->lines, gint64, i) : 0;
    g_array_append_val(self->lines, line);
  }

  if (self->start == EMBER_UNKNOWN)
    self->start = chunk->start;

  /* A chunk that has a start of its own may be on another clock, so only its length counts. */
  gint64 end = chunk->end;
  if (end != EMBER_UNKNOWN && chunk->start != EMBER_UNKNOWN &&
      (__builtin_sub_overflow(end, chunk->start, &end) ||
       __builtin_add_overflow(end, self->start, &end)))
    end = EMBER_UNKNOWN;
  self->end = MAX(self->end, end);
}

/* Linking */

guint32
ember_v8_profile_find(EmberV8Profile *self, gint64 id)
{
  /* Writers mostly number their nodes from 1 as they list them. */
  if (id > 0 && id <= self->nodes->len && get_node(self, id - 1)->id == id)
    return id - 1;
  if (id == EMBER_UNKNOWN)
    return EMBER_NONE;

  if (!self->index_of_id) {
    self->index_of_id = g_hash_table_new(ember_id_hash, g_int64_equal);
    for (guint32 i = 0; i < self->nodes->len; i++)
      g_hash_table_insert(self->index_of_id, &get_node(self, i)->id, GUINT_TO_POINTER(i + 1));
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(self->index_of_id, &id)) - 1;
}

EmberStackId *
ember_v8_profile_resolve(EmberV8Profile *self)
{
  g_autofree EmberLink *links = g_new0(EmberLink, self->nodes->len);
  EmberFaultCount repeated = {0}, missing = {0};

  for (guint32 i = 0; i < self->nodes->len; i++) {
    const EmberV8Node *node = get_node(self, i);
    links[i] = node->link;
    if (node->parent_id != EMBER_UNKNOWN)
      links[i].parent = MIN(ember_v8_profile_find(self, node->parent_id), EMBER_LINK_DANGLING);
    if (!self->is_nested && node->id != EMBER_UNKNOWN && ember_v8_profile_find(self, node->id) != i)
      ember_fault_count_add(&repeated, 0);
  }
  for (guint i = 0; i < self->children->len; i += 2) {
    guint32 parent = g_array_index(self->children, gint64, i);
    guint32 child = ember_v8_profile_find(self, g_array_index(self->children, gint64, i + 1));
    if (child == EMBER_NONE)
      ember_fault_count_add(&missing, 0);
    else if (links[child].parent == EMBER_NONE)
      links[child].parent = parent;
    else if (links[child].parent != parent)
      ember_fault_count_add(&repeated, 0);
  }
  ember_fault_count_warn(&missing, self->scripts->builder,
                         ngettext("Skipped %lu link to a node that the file does not list.",
                                  "Skipped %lu links to nodes that the file does not list.",
                                  missing.count));
  ember_fault_count_warn(&repeated, self->scripts->builder,
                         ngettext("%lu node is listed in two places; one was ignored.",
                                  "%lu nodes are listed in two places; one of each was ignored.",
                                  repeated.count));
  return ember_links_resolve(links, self->nodes->len, self->scripts->builder);
}
