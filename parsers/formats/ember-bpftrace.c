/* bpftrace's maps that are keyed by stacks: "@name[key, ", frames, ", key]: count". */
#include "parsers/adapters/ember-stack-dump.h"

#include <glib/gi18n.h>

/* An entry with no frames. It counts only if its map turns out to hold stacks. */
typedef struct {
  const char *map;
  const char *keys;
  gint64 count;
  guint64 line;
} Stackless;

typedef struct {
  EmberInput *input;
  EmberProfileBuilder *builder;
  guint64 first_line; /* of the entry being read; 0 between entries */
  GString *map;
  GString *keys; /* those that are not stacks */
  GArray *kernel_frames;
  GArray *frames;
  guint segment; /* where in `frames` the stack being read begins */
  gboolean is_kernel_root;
  GArray *stackless;
  GStringChunk *strings;
} Reader;

/* Takes "@name[" off the line. */
static gboolean
take_map(EmberText *line, EmberText *map)
{
  EmberText rest = *line;

  if (!ember_dump_skip(&rest, "@"))
    return FALSE;
  *map = ember_dump_span(&rest, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
  if (!ember_dump_skip(&rest, "["))
    return FALSE;
  *line = rest;
  return TRUE;
}

/* Frames */

static gboolean
enters_kernel(EmberText symbol)
{
  static const char *const entries[] = {"entry_SYS", "ret_from_fork",     "asm_",
                                        "el0t_",     "secondary_startup", "common_startup"};

  for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
    if (ember_text_has_prefix(symbol, entries[i]))
      return TRUE;
  return FALSE;
}

/* "read+12", "7f12 read+12 (/lib/libc.so.6)" in perf's style, or "read+12@read.c:26". */
static void
read_frame(Reader *self, EmberText text)
{
  EmberFunctionInfo info = {0};
  EmberText rest = text, before, after;
  guint32 line = 0;

  if (ember_dump_span(&rest, EMBER_HEX_DIGITS).length >= 4 && ember_dump_skip(&rest, " ")) {
    text = rest;
    if (ember_dump_split_last(text, " (", &before, &after) && ember_text_has_suffix(after, ")") &&
        (after.data[0] == '/' || after.data[0] == '[')) {
      text = before;
      info.module = (EmberText){after.data, after.length - 1};
      ember_dump_split_last(info.module, "/", &before, &info.module);
    }
  }
  EmberKind kind = ember_dump_skip(&text, "[inlined] ") ? EMBER_KIND_INLINED : EMBER_KIND_UNKNOWN;
  if (ember_dump_split_last(text, "@", &before, &after)) {
    EmberText file = ember_dump_split_line(after, &line);
    if (file.length < after.length) {
      text = before;
      info.file = file;
    }
  }
  info.symbol = ember_dump_strip_offset(text);
  self->is_kernel_root = enters_kernel(info.symbol);
  ember_dump_push(self->input, self->frames,
                  ember_profile_builder_frame(self->builder,
                                              ember_profile_builder_function(self->builder, &info),
                                              line, kind));
}

/* The kernel's stack goes on top of the program's, whichever the key lists first. */
static void
end_segment(Reader *self)
{
  if (self->is_kernel_root) {
    for (guint i = self->segment; i < self->frames->len; i++) {
      const EmberProfile *profile = ember_profile_builder_peek(self->builder);
      EmberFrame frame = profile->frames[g_array_index(self->frames, EmberFrameId, i)];
      ember_dump_push(self->input, self->kernel_frames,
                      ember_profile_builder_frame(self->builder, frame.function, frame.line,
                                                  EMBER_KIND_KERNEL));
    }
    g_array_set_size(self->frames, self->segment);
  }
  self->segment = self->frames->len;
  self->is_kernel_root = FALSE;
}

/* Entries */

static void
add_keys(Reader *self, EmberText keys)
{
  ember_dump_span(&keys, ", ");
  while (ember_text_has_suffix(keys, ",") || ember_text_has_suffix(keys, " "))
    keys.length--;
  if (keys.length == 0 || !ember_profile_builder_charge(self->builder, keys.length))
    return;
  if (self->keys->len > 0)
    g_string_append(self->keys, ", ");
  g_string_append_len(self->keys, keys.data, keys.length);
}

static const char *
metric_name(const char *map)
{
  return *map ? map : "samples";
}

static void
add_sample(EmberProfileBuilder *builder, EmberStackId stack, const Stackless *entry)
{
  EmberThreadId thread = EMBER_NONE;
  const char *name = metric_name(entry->map);
  guint metric = g_str_equal(name, "samples")
                     ? ember_profile_builder_metric(builder, name, EMBER_UNIT_SAMPLES, NULL)
                     : ember_profile_builder_metric(builder, name, EMBER_UNIT_COUNT, name);

  /* A map's name is all that says what a script has counted. */
  if (g_str_equal(name, "samples"))
    ember_profile_builder_set_measure(builder, metric, EMBER_MEASURE_UNSTATED);
  if (*entry->keys) {
    thread = ember_profile_builder_thread(builder, ember_text(entry->keys), EMBER_UNKNOWN,
                                          EMBER_UNKNOWN);
    ember_profile_builder_set_grouping(builder, EMBER_GROUP_COMMAND);
  }
  ember_profile_builder_add_value(builder, ember_profile_builder_sample(builder, stack, thread),
                                  metric, entry->count);
}

static gboolean
has_frames(const Reader *self)
{
  return self->frames->len + self->kernel_frames->len > 0;
}

static void
warn_of_count(EmberProfileBuilder *builder, guint64 line)
{
  ember_profile_builder_warn(builder, line, _("Skipped a stack that has no plain count or sum."));
}

static void
drop_entry(Reader *self)
{
  if (has_frames(self))
    warn_of_count(self->builder, self->first_line);
  g_array_set_size(self->frames, 0);
  g_array_set_size(self->kernel_frames, 0);
  g_string_truncate(self->keys, 0);
  self->first_line = 0;
  self->segment = 0;
  self->is_kernel_root = FALSE;
}

static void
end_entry(Reader *self, EmberText value)
{
  Stackless entry = {self->map->str, self->keys->str, .line = self->first_line};

  if (!ember_text_to_int64(ember_text_trim(value), &entry.count))
    entry.count = EMBER_UNKNOWN;
  if (has_frames(self) && entry.count != EMBER_UNKNOWN) {
    EmberStackId stack = ember_dump_take_stack(self->builder, EMBER_ROOT, self->frames);
    add_sample(self->builder, ember_dump_take_stack(self->builder, stack, self->kernel_frames),
               &entry);
  } else if (!has_frames(self) &&
             ember_profile_builder_charge(self->builder, sizeof entry + self->map->len)) {
    entry.map = g_string_chunk_insert_const(self->strings, entry.map);
    entry.keys = g_string_chunk_insert_const(self->strings, entry.keys);
    g_array_append_val(self->stackless, entry);
  }
  drop_entry(self);
}

static void
read_line(Reader *self, EmberText line)
{
  EmberText text = ember_text_trim(line), map, keys, value;

  if (take_map(&text, &map)) {
    drop_entry(self);
    self->first_line = ember_input_get_line_number(self->input);
    g_string_append_len(g_string_truncate(self->map, 0), map.data, map.length);
  } else if (self->first_line == 0 || text.length == 0) {
    if (ember_text_has_prefix(text, "Lost ") && ember_text_has_suffix(text, " events"))
      ember_profile_builder_warn(self->builder, ember_input_get_line_number(self->input),
                                 _("bpftrace lost events here."));
    return;
  } else if (text.data[0] != ',' && text.data[0] != ']') {
    read_frame(self, text);
    return;
  }

  end_segment(self);
  gboolean is_last = ember_dump_split_last(text, "]:", &keys, &value);
  add_keys(self, is_last ? keys : text);
  if (is_last)
    end_entry(self, value);
}

static void
add_stackless(EmberProfileBuilder *builder, GArray *entries)
{
  const EmberProfile *profile = ember_profile_builder_peek(builder);
  g_autoptr(GHashTable) with_stacks = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint i = 0; i < profile->n_metrics; i++)
    g_hash_table_add(with_stacks, (gpointer)profile->metrics[i].name);
  for (guint i = 0; i < entries->len; i++) {
    const Stackless *entry = &g_array_index(entries, Stackless, i);
    if (!g_hash_table_contains(with_stacks, metric_name(entry->map)))
      continue;
    if (entry->count == EMBER_UNKNOWN)
      warn_of_count(builder, entry->line);
    else
      add_sample(builder, EMBER_ROOT, entry);
  }
}

static EmberConfidence
sniff(EmberText head)
{
  EmberText line, map;
  gboolean is_open = FALSE;

  while (ember_text_next_line(&head, &line)) {
    line = ember_text_trim(line);
    if (take_map(&line, &map))
      is_open = line.length == 0 || ember_text_has_suffix(line, ",");
    else if (is_open && ember_text_find(line, "]:") && strchr(",]", line.data[0]))
      return EMBER_CONFIDENCE_CERTAIN;
  }
  return is_open ? EMBER_CONFIDENCE_WEAK : EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(GString) map = g_string_new(NULL);
  g_autoptr(GString) keys = g_string_new(NULL);
  g_autoptr(GArray) kernel_frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autoptr(GArray) stackless = g_array_new(FALSE, FALSE, sizeof(Stackless));
  g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
  Reader reader = {input,  builder, 0,     map,       keys,   kernel_frames,
                   frames, 0,       FALSE, stackless, strings};
  EmberText line;

  while (ember_input_next_line(input, &line))
    read_line(&reader, line);
  drop_entry(&reader);

  add_stackless(builder, stackless);
  return TRUE;
}

const EmberFormat ember_format_bpftrace = {
    .id = "bpftrace",
    .name = N_("bpftrace stacks"),
    .sniff = sniff,
    .parse = parse,
};
