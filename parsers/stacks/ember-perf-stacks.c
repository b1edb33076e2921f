/* Frames and stacks from `perf script` text. Text that was seen before is not parsed again. */
#include "parsers/stacks/ember-perf-stacks.h"

#include "parsers/stacks/ember-perf-script.h"

#include <glib/gi18n.h>

typedef struct {
  EmberPerfFrame frame;
  EmberPerfSource source;
} Entry;

struct _EmberPerfStacks {
  EmberProfileBuilder *builder;
  const EmberPerfLayout *layout;
  gboolean keep_addresses;
  gboolean has_modules;
  EmberDigestCache *stacks;        /* by the text of a sample's callers */
  EmberDigestCache *frames;        /* by a line that stands for just one frame */
  EmberDigestCache *parsed_frames; /* by a frame's fields */
  GHashTable *in_programs;         /* from a symbol, which the builder owns, to its function */
  GArray *inlined;                 /* of Entry: those that wait for their real frame's module */
  GString *symbol;
  GString *name;

  /* The frames of the current sample, innermost first */
  EmberFrameId *ids;
  gsize n_ids;
  gsize ids_capacity;
};

EmberPerfStacks *
ember_perf_stacks_new(EmberProfileBuilder *builder, const EmberPerfLayout *layout,
                      gboolean keep_addresses)
{
  EmberPerfStacks *self = g_new(EmberPerfStacks, 1);

  *self = (EmberPerfStacks){
      builder,
      layout,
      keep_addresses,
      .stacks = ember_digest_cache_new(),
      .frames = ember_digest_cache_new(),
      .parsed_frames = ember_digest_cache_new(),
      .in_programs = g_hash_table_new(g_str_hash, g_str_equal),
      .inlined = g_array_new(FALSE, FALSE, sizeof(Entry)),
      .symbol = g_string_new(NULL),
      .name = g_string_new(NULL),
  };
  return self;
}

void
ember_perf_stacks_free(EmberPerfStacks *self)
{
  ember_digest_cache_free(self->stacks);
  ember_digest_cache_free(self->frames);
  ember_digest_cache_free(self->parsed_frames);
  g_hash_table_unref(self->in_programs);
  g_array_unref(self->inlined);
  g_string_free(self->symbol, TRUE);
  g_string_free(self->name, TRUE);
  g_free(self->ids);
  g_free(self);
}

gboolean
ember_perf_stacks_have_modules(const EmberPerfStacks *self)
{
  return self->has_modules;
}

/* Modules */

static EmberText
get_base_name(EmberText path)
{
  const char *slash = path.length ? memrchr(path.data, '/', path.length) : NULL;

  return slash ? ember_text_after(path, slash + 1 - path.data) : path;
}

/* Kernel modules are in brackets, as are these mappings of a process. */
static gboolean
is_user_mapping(EmberText module)
{
  static const char *const prefixes[] = {"[vdso", "[vsyscall", "[vvar",    "[heap", "[stack",
                                         "[anon", "[uprobes",  "[sigpage", "[JIT",  "[vectors"};

  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (ember_text_has_prefix(module, prefixes[i]))
      return TRUE;
  }
  return FALSE;
}

static EmberKind
get_module_kind(EmberText module)
{
  EmberText name = get_base_name(module);

  if (ember_text_has_prefix(module, "["))
    return is_user_mapping(module) ? EMBER_KIND_UNKNOWN : EMBER_KIND_KERNEL;
  if (ember_text_has_prefix(name, "vmlinux") || ember_text_is(name, "kcore") ||
      ember_text_has_suffix(name, ".ko") || ember_text_find(name, ".ko."))
    return EMBER_KIND_KERNEL;
  if ((ember_text_has_prefix(name, "perf-") && ember_text_has_suffix(name, ".map")) ||
      ember_text_has_prefix(name, "jitted-"))
    return EMBER_KIND_JIT;
  return EMBER_KIND_UNKNOWN;
}

static gboolean
is_program(EmberText module)
{
  return ember_text_has_prefix(module, "/") && !ember_text_has_prefix(module, "//") &&
         !ember_text_find(get_base_name(module), ".so") &&
         get_module_kind(module) == EMBER_KIND_UNKNOWN;
}

/* Frames */

static void
append_id(EmberPerfStacks *self, EmberFrameId id)
{
  if (self->n_ids == self->ids_capacity) {
    self->ids_capacity = self->ids_capacity * 2 + 64;
    self->ids = g_renew(EmberFrameId, self->ids, self->ids_capacity);
  }
  self->ids[self->n_ids++] = id;
}

/* "[word]" or "[word <address>]" */
static EmberText
put_in_brackets(GString *out, EmberText word, EmberText address)
{
  g_string_assign(out, "[");
  g_string_append_len(out, word.data, (gssize)word.length);
  if (address.length) {
    g_string_append(out, " <");
    g_string_append_len(out, address.data, (gssize)address.length);
    g_string_append_c(out, '>');
  }
  g_string_append_c(out, ']');
  return (EmberText){out->str, out->len};
}

static void
name_unknown(EmberPerfStacks *self, const EmberPerfFrame *frame, EmberFunctionInfo *info)
{
  /* With no symbols printed at all, addresses are all there is to tell frames by. */
  gboolean needs_address = self->keep_addresses || frame->symbol.length == 0;
  EmberText address = needs_address ? frame->address : (EmberText){0};
  EmberText module = get_base_name(info->module);

  if (ember_text_has_prefix(module, "[") && ember_text_has_suffix(module, "]"))
    module = (EmberText){module.data + 1, module.length - 2};
  info->symbol = put_in_brackets(
      self->symbol, ember_text(frame->symbol.length || !module.length ? "unknown" : "blank"),
      address);
  if (module.length)
    info->name = put_in_brackets(self->name, module, address);
}

/* A name is one function in all programs, as it is in a flame graph: they share code by linking it
 * in, and the command's row tells them apart. Libraries and the kernel keep their own. */
static EmberFunctionId
find_function(EmberPerfStacks *self, const EmberFunctionInfo *info)
{
  g_autofree char *symbol = NULL;
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  EmberFunctionId function;

  if (!is_program(info->module) || info->name.length)
    return ember_profile_builder_function(self->builder, info);
  symbol = ember_text_sanitize(info->symbol);
  function = GPOINTER_TO_UINT(g_hash_table_lookup(self->in_programs, symbol));
  if (function == EMBER_ROOT) {
    function = ember_profile_builder_function(self->builder, info);
    g_hash_table_insert(self->in_programs, (gpointer)profile->functions[function].symbol,
                        GUINT_TO_POINTER(function));
  } else if (!ember_text_is(info->module, profile->functions[function].module)) {
    g_autofree char *module = ember_text_sanitize(info->module);

    if (!g_str_equal(module, profile->functions[function].module))
      ember_profile_builder_rename_module(self->builder, function,
                                          ember_text(EMBER_PERF_SEVERAL_PROGRAMS));
  }
  return function;
}

static EmberFrameId
make_frame(EmberPerfStacks *self, const EmberFunctionInfo *info, const EmberPerfSource *source,
           EmberKind kind)
{
  EmberFunctionId function = find_function(self, info);
  gboolean is_in_its_file = source && source->file.length &&
                            ember_profile_builder_locate(self->builder, function, source->file);

  return ember_profile_builder_frame(self->builder, function, is_in_its_file ? source->line : 0,
                                     kind);
}

/* A function has many addresses, so most new lines are of a frame that is already there. */
static void
add_frame(EmberPerfStacks *self, const EmberFunctionInfo *info, const EmberPerfSource *source,
          EmberKind kind)
{
  gboolean has_source = source && source->file.length;
  EmberDigest parts[] = {ember_digest(info->symbol),
                         ember_digest(info->module),
                         ember_digest(has_source ? source->file : ember_text("")),
                         {kind, has_source ? source->line : 0}};
  EmberDigest digest = ember_digest((EmberText){(const char *)parts, sizeof parts});
  EmberFrameId frame = ember_digest_cache_find(self->parsed_frames, digest);

  if (frame == EMBER_NONE) {
    frame = make_frame(self, info, source, kind);
    ember_digest_cache_add(self->parsed_frames, digest, frame);
  }
  append_id(self, frame);
}

/* perf-map-agent writes "outer->inlined->innermost". Adds all but the outermost. */
static void
add_inlined_chain(EmberPerfStacks *self, EmberFunctionInfo *info)
{
  EmberText chain = info->symbol;

  for (gsize i = chain.length; i-- > 2;) {
    if (chain.data[i] != '>' || chain.data[i - 1] != '-' || i + 1 == chain.length)
      continue;
    info->symbol = ember_text_after(chain, i + 1);
    add_frame(self, info, NULL, EMBER_KIND_INLINED);
    chain.length = --i;
  }
  info->symbol = chain;
}

static void
add_entry(EmberPerfStacks *self, const Entry *entry, EmberText module)
{
  EmberFunctionInfo info = {entry->frame.symbol};
  const EmberPerfSource *source = &entry->source;
  EmberKind kind;

  if (!ember_text_is(module, EMBER_PERF_UNKNOWN))
    info.module = module;
  kind = get_module_kind(info.module);
  /* The language of compiled-at-run-time code is better guessed from its name. */
  info.kind = kind == EMBER_KIND_KERNEL ? kind : EMBER_KIND_UNKNOWN;
  if (info.symbol.length == 0 || ember_text_is(info.symbol, EMBER_PERF_UNKNOWN)) {
    name_unknown(self, &entry->frame, &info);
    source = NULL;
  } else if (kind == EMBER_KIND_JIT) {
    add_inlined_chain(self, &info);
  }
  add_frame(self, &info, source, entry->frame.is_inlined ? EMBER_KIND_INLINED : kind);
}

/* `real` is the frame that follows the inlined ones, or NULL. */
static void
flush_inlined(EmberPerfStacks *self, const EmberPerfFrame *real)
{
  if (self->inlined->len == 0)
    return;
  for (guint i = 0; i < self->inlined->len; i++) {
    const Entry *entry = &g_array_index(self->inlined, Entry, i);
    gboolean is_inside = real && ember_text_equal(real->address, entry->frame.address);

    add_entry(self, entry, is_inside ? real->module : (EmberText){0});
  }
  g_array_set_size(self->inlined, 0);
}

/* Reads a frame, and takes its source line off `below` if it has one. */
static gboolean
read_frame(EmberPerfStacks *self, EmberText line, EmberText *below, guint64 *n_lines)
{
  Entry entry = {0};
  EmberText rest = *below;
  EmberText next = {0};
  gsize n_before = self->n_ids;
  gboolean stands_alone = self->inlined->len == 0;
  EmberDigest digest;
  EmberFrameId known;

  if (rest.length && rest.data[0] != '\t' && ember_text_next_line(&rest, &next) &&
      ember_perf_parse_source(next, &entry.source)) {
    digest = ember_digest(ember_text_between(line.data, next.data + next.length));
    *below = rest;
    ++*n_lines;
  } else {
    digest = ember_digest(line);
  }
  known = stands_alone ? ember_digest_cache_find(self->frames, digest) : EMBER_NONE;
  if (known != EMBER_NONE) {
    append_id(self, known);
    return TRUE;
  }

  if (!ember_perf_parse_frame(line, &entry.frame))
    return FALSE;
  entry.frame.is_inlined |= entry.source.is_inlined;
  self->has_modules |= entry.frame.module.length > 0;
  if (entry.frame.is_inlined) {
    g_array_append_val(self->inlined, entry);
    return TRUE;
  }
  flush_inlined(self, &entry.frame);
  add_entry(self, &entry, entry.frame.module);
  if (self->n_ids == n_before + 1)
    ember_digest_cache_add(self->frames, digest, self->ids[n_before]);
  return TRUE;
}

/* Where reading has come to in a sample's body. */
typedef struct {
  guint64 first_number; /* of the body, in the file */
  guint64 index;
  const EmberFrameId *known_frames;
} Place;

/* Moves `place` past the lines. FALSE if any had to be skipped. */
static gboolean
read_lines(EmberPerfStacks *self, EmberText text, Place *place)
{
  gboolean is_sound = TRUE;
  EmberText line;

  while (ember_text_next_line(&text, &line)) {
    guint64 index = place->index++;
    EmberFrameId known = place->known_frames ? place->known_frames[index] : EMBER_NONE;
    EmberPerfHeader unused;
    EmberPerfLineType type;

    /* With no inlined frame above and no source line below, a line means what it meant before. */
    if (known != EMBER_NONE && line.data[0] == '\t' && self->inlined->len == 0 &&
        (text.length == 0 || text.data[0] == '\t')) {
      append_id(self, known);
      continue;
    }
    type = ember_perf_classify(self->layout, line, &unused);
    if (type == EMBER_PERF_FRAME ? read_frame(self, line, &text, &place->index)
                                 : type != EMBER_PERF_OTHER)
      continue;
    ember_profile_builder_warn(self->builder, place->first_number + index,
                               _("Skipped a line that is neither a sample nor a frame."));
    is_sound = FALSE;
  }
  flush_inlined(self, NULL);
  return is_sound;
}

/* Stacks */

/* Puts all but the first `n_kept` frames on `stack`. */
static EmberStackId
push_frames(EmberPerfStacks *self, EmberStackId stack, gsize n_kept)
{
  while (self->n_ids > n_kept)
    stack = ember_profile_builder_stack(self->builder, stack, self->ids[--self->n_ids]);
  return stack;
}

static EmberStackId
add_callers(EmberPerfStacks *self, const EmberPerfRecord *record, Place *place)
{
  EmberStackId stack = record->known_callers;
  gsize n_inner = self->n_ids;
  gboolean is_sound;

  if (stack == EMBER_NONE)
    stack = ember_digest_cache_find(self->stacks, record->callers_digest);
  if (stack != EMBER_NONE)
    return stack;
  is_sound = read_lines(self, record->callers, place);
  stack = push_frames(self, EMBER_ROOT, n_inner);
  if (is_sound)
    ember_digest_cache_add(self->stacks, record->callers_digest, stack);
  return stack;
}

static void
read_header_frame(EmberPerfStacks *self, const EmberPerfRecord *record)
{
  EmberText line = ember_perf_find_frame(record->header.details);
  EmberText below = record->body;
  EmberPerfFrame frame;
  guint64 n_lines = 0;

  /* Where stacks stand below their headers, an address in the header is that of data. */
  if (line.length == 0 || (self->layout->has_call_chains &&
                           (!ember_perf_parse_frame(line, &frame) || frame.module.length == 0)))
    return;
  read_frame(self, line, &below, &n_lines);
  flush_inlined(self, NULL);
}

/* The common case: the scan has found every frame, so no text needs reading. The first line is the
 * innermost frame, and the callers start on the second. */
static EmberStackId
add_known_frames(EmberPerfStacks *self, const EmberPerfRecord *record)
{
  EmberStackId stack = record->known_callers;

  if (stack == EMBER_NONE) {
    stack = EMBER_ROOT;
    for (guint32 i = record->n_known_frames - 1; i > 0; i--)
      stack = ember_profile_builder_stack(self->builder, stack, record->known_frames[i]);
    ember_digest_cache_add(self->stacks, record->callers_digest, stack);
  }
  return ember_profile_builder_stack(self->builder, stack, record->known_frames[0]);
}

EmberStackId
ember_perf_stacks_add(EmberPerfStacks *self, const EmberPerfRecord *record, guint64 first_line)
{
  Place place = {first_line + record->body_line, 0, record->known_frames};
  EmberStackId callers = EMBER_ROOT;
  EmberText inner = record->body;

  if (record->n_known_frames > 0)
    return add_known_frames(self, record);
  inner.length -= record->callers.length;
  read_lines(self, inner, &place);
  if (record->callers.length)
    callers = add_callers(self, record, &place);
  else if (self->n_ids == 0)
    read_header_frame(self, record);
  return push_frames(self, callers, 0);
}

void
ember_perf_stacks_look_ahead(const EmberPerfStacks *self, GArray *records, EmberDigestBatch *batch)
{
  EmberPerfRecord *all = &g_array_index(records, EmberPerfRecord, 0);
  g_autofree gsize *starts = g_new(gsize, records->len);

  batch->length = 0;
  for (guint i = 0; i < records->len; i++)
    ember_digest_batch_add(batch, all[i].callers_digest);
  ember_digest_cache_find_all(self->stacks, batch);
  for (guint i = 0; i < records->len; i++)
    all[i].known_callers = batch->ids[i];

  batch->length = 0;
  for (guint i = 0; i < records->len; i++) {
    EmberText text = all[i].body;
    gboolean is_plain = TRUE;
    EmberText line;

    if (all[i].known_callers != EMBER_NONE)
      text.length -= all[i].callers.length;

    starts[i] = batch->length;
    while (ember_text_next_line(&text, &line)) {
      is_plain &= line.length > 0 && line.data[0] == '\t';
      if (batch->length == starts[i])
        is_plain &= text.data == all[i].callers.data;
      ember_digest_batch_add(batch, ember_digest(line));
    }
    all[i].n_known_frames = is_plain ? batch->length - starts[i] : 0;
  }
  ember_digest_cache_find_all(self->frames, batch);
  for (guint i = 0; i < records->len; i++) {
    all[i].known_frames = batch->ids + starts[i];
    for (guint32 line = 0; line < all[i].n_known_frames; line++)
      if (all[i].known_frames[line] == EMBER_NONE)
        all[i].n_known_frames = 0;
  }
}
