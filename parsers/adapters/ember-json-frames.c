/* What the JSON formats share in making frames, stacks and threads. */
#include "parsers/adapters/ember-json-frames.h"

#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* A data: URL has no short last part. */
#define LONGEST_SCRIPT_NAME 80
#define N_RECENT_FRAMES (1 << 16)

/* A slot is chosen by part of a 128-bit hash, and holds 96 other bits of it in place of the text.
 */
struct EmberRecentFrame {
  guint64 high;
  guint32 low;
  EmberFrameId frame; /* EMBER_ROOT while the slot is empty */
};

EmberScripts
ember_scripts_init(EmberProfileBuilder *builder)
{
  return (EmberScripts){builder, g_array_new(FALSE, TRUE, sizeof(guint32))};
}

void
ember_scripts_clear(EmberScripts *self)
{
  g_clear_pointer(&self->columns, g_array_unref);
  g_clear_pointer(&self->recent, g_free);
}

static char *
name_anonymous(EmberText url, guint32 line, guint32 column)
{
  GString *name = g_string_new("(anonymous");
  g_autofree char *path = url.length ? g_strndup(url.data, url.length) : NULL;

  if (path) {
    path[strcspn(path, "?#")] = '\0';
    const char *slash = strrchr(path, '/');
    g_autofree char *script = g_utf8_make_valid(slash && slash[1] ? slash + 1 : path, -1);
    if (g_utf8_strlen(script, -1) > LONGEST_SCRIPT_NAME)
      *g_utf8_offset_to_pointer(script, LONGEST_SCRIPT_NAME) = '\0';
    g_string_append_printf(name, " %s", script);
  }
  if (line)
    g_string_append_printf(name, path ? ":%u" : " %u", line);
  if (line && column)
    g_string_append_printf(name, ":%u", column);
  return g_string_free(g_string_append_c(name, ')'), FALSE);
}

EmberFunctionId
ember_scripts_function(EmberScripts *self, EmberText name, EmberText url, guint32 line,
                       guint32 column)
{
  g_autofree char *anonymous = NULL;

  if (name.length == 0 || ember_text_is(name, "(anonymous)") ||
      ember_text_is(name, "(anonymous function)"))
    name = ember_text(anonymous = name_anonymous(url, line, column));

  EmberFunctionInfo info = {.symbol = name,
                            .file = url,
                            .line = line,
                            .kind = url.length ? EMBER_KIND_SCRIPT : EMBER_KIND_UNKNOWN};
  EmberFunctionId function = ember_profile_builder_function(self->builder, &info);
  if (function >= self->columns->len)
    g_array_set_size(self->columns, function + 1);

  guint32 *first = &g_array_index(self->columns, guint32, function);
  if (*first == 0)
    *first = column + 1;
  if (*first == column + 1 || column == 0)
    return function;

  /* Minified code has many functions of one name on one line. */
  g_autofree char *symbol = g_strdup_printf("%.*s:%u", (int)name.length, name.data, column);
  info.name = name;
  info.symbol = ember_text(symbol);
  return ember_profile_builder_function(self->builder, &info);
}

EmberFrameId
ember_scripts_frame(EmberScripts *self, EmberText name, EmberText url, guint32 line, guint32 column)
{
  XXH128_hash_t hash = XXH3_128bits(name.data, name.length);

  if (url.length || line || column) {
    XXH128_hash_t parts[] = {hash, XXH3_128bits(url.data, url.length), {line, column}};
    hash = XXH3_128bits(parts, sizeof parts);
  }
  if (!self->recent)
    self->recent = g_new0(struct EmberRecentFrame, N_RECENT_FRAMES);

  struct EmberRecentFrame *slot = &self->recent[hash.low64 % N_RECENT_FRAMES];
  struct EmberRecentFrame wanted = {hash.high64, hash.low64 >> 32};
  if (slot->frame == EMBER_ROOT || slot->high != wanted.high || slot->low != wanted.low) {
    wanted.frame = ember_profile_builder_frame(
        self->builder, ember_scripts_function(self, name, url, line, column), 0,
        EMBER_KIND_UNKNOWN);
    *slot = wanted;
  }
  return slot->frame;
}

EmberStackId *
ember_links_resolve(const EmberLink *links, guint32 count, EmberProfileBuilder *builder)
{
  const EmberStackId unvisited = EMBER_NONE, on_path = EMBER_NONE - 1;
  EmberStackId *stacks = g_new(EmberStackId, count);
  g_autofree guint32 *path = g_new(guint32, count);
  EmberFaultCount cut = {0};

  for (guint32 i = 0; i < count; i++)
    stacks[i] = unvisited;

  for (guint32 i = 0; i < count; i++) {
    guint32 length = 0, node = i;
    for (; node < count && stacks[node] == unvisited; node = links[node].parent) {
      stacks[node] = on_path;
      path[length++] = node;
    }

    EmberStackId stack = EMBER_ROOT;
    if (node < count && stacks[node] != on_path)
      stack = stacks[node];
    else if (node != EMBER_NONE)
      ember_fault_count_add(&cut, 0);

    while (length > 0) {
      node = path[--length];
      if (links[node].frame != EMBER_ROOT)
        stack = ember_profile_builder_stack(builder, stack, links[node].frame);
      stacks[node] = stack;
    }
  }
  ember_fault_count_warn(
      &cut, builder,
      ngettext("%lu frame whose caller is missing or forms a cycle was made a root.",
               "%lu frames whose callers are missing or form a cycle were made roots.", cut.count));
  return stacks;
}

EmberThreadId
ember_add_distinct_thread(EmberProfileBuilder *builder, const char *name, gint64 pid, gint64 tid)
{
  guint32 count = ember_profile_builder_peek(builder)->n_threads;
  EmberThreadId thread = ember_profile_builder_thread(builder, ember_text(name), pid, tid);

  if (thread >= count)
    return thread;
  g_autofree char *numbered = g_strdup_printf("%s #%u", name && *name ? name : "thread", count + 1);
  return ember_profile_builder_thread(builder, ember_text(numbered), pid, tid);
}

void
ember_group_several_threads(EmberProfileBuilder *builder)
{
  const EmberProfile *profile = ember_profile_builder_peek(builder);

  for (guint32 i = 1; i < profile->n_samples; i++) {
    if (profile->sample_thread[i] != profile->sample_thread[0]) {
      ember_profile_builder_set_grouping(builder, EMBER_GROUP_COMMAND);
      return;
    }
  }
}
