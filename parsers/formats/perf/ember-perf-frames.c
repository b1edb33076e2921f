/* Names the frames of `perf script` text. A line that was seen before is not parsed again. */
#include "parsers/formats/perf/ember-perf-frames.h"

#include "model/symbols/ember-symbol.h"
#include "parsers/formats/perf/ember-perf-profile.h"

typedef struct {
  EmberPerfFrame frame;
  EmberPerfSource source;
} Entry;

struct _EmberPerfFrames {
  EmberProfileBuilder *builder;
  EmberPerfFrameList *list;
  gboolean keep_addresses;
  gboolean has_modules;
  EmberDigestCache *known; /* frames by their fields, and by a line that stands for just one */
  GArray *inlined;         /* of Entry: those that wait for their real frame's module */
  GString *symbol;
  GString *name;
};

EmberPerfFrames *
ember_perf_frames_new(EmberProfileBuilder *builder, EmberPerfFrameList *list,
                      gboolean keep_addresses)
{
  EmberPerfFrames *self = g_new(EmberPerfFrames, 1);

  *self = (EmberPerfFrames){
      builder,
      list,
      keep_addresses,
      .known = ember_digest_cache_new(),
      .inlined = g_array_new(FALSE, FALSE, sizeof(Entry)),
      .symbol = g_string_new(NULL),
      .name = g_string_new(NULL),
  };
  return self;
}

void
ember_perf_frames_free(EmberPerfFrames *self)
{
  ember_digest_cache_free(self->known);
  g_array_unref(self->inlined);
  g_string_free(self->symbol, TRUE);
  g_string_free(self->name, TRUE);
  g_free(self);
}

gboolean
ember_perf_frames_have_modules(const EmberPerfFrames *self)
{
  return self->has_modules;
}

void
ember_perf_frames_find_all(const EmberPerfFrames *self, EmberDigestBatch *lines)
{
  ember_digest_cache_find_all(self->known, lines);
}

/* Modules */

EmberKind
ember_perf_get_module_kind(EmberText module)
{
  EmberText name = ember_text_get_base_name(module);

  if (ember_is_kernel_module(module, EMBER_MODULES_OF_PERF))
    return EMBER_KIND_KERNEL;
  if ((ember_text_has_prefix(name, "perf-") && ember_text_has_suffix(name, ".map")) ||
      ember_text_has_prefix(name, "jitted-"))
    return EMBER_KIND_JIT;
  return EMBER_KIND_UNKNOWN;
}

/* Frames */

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
name_unknown(EmberPerfFrames *self, const EmberPerfFrame *frame, EmberFunctionInfo *info)
{
  /* With no symbols printed at all, addresses are all there is to tell frames by. */
  gboolean needs_address = self->keep_addresses || frame->symbol.length == 0;
  EmberText address = needs_address ? frame->address : (EmberText){0};
  EmberText module = ember_text_get_base_name(info->module);

  if (ember_text_has_prefix(module, "[") && ember_text_has_suffix(module, "]"))
    module = (EmberText){module.data + 1, module.length - 2};
  info->symbol = put_in_brackets(
      self->symbol, ember_text(frame->symbol.length || !module.length ? "unknown" : "blank"),
      address);
  if (module.length)
    info->name = put_in_brackets(self->name, module, address);
}

static EmberFrameId
make_frame(EmberPerfFrames *self, const EmberFunctionInfo *info, const EmberPerfSource *source,
           EmberKind kind)
{
  EmberFrame frame = {ember_profile_builder_function(self->builder, info), .kind = kind};

  if (source && source->file.length) {
    frame.line = source->line;
    if (!ember_profile_builder_locate(self->builder, frame.function, source->file) && frame.line)
      frame.file = ember_profile_builder_file(self->builder, frame.function, source->file);
  }
  return ember_profile_builder_add_frame(self->builder, frame);
}

/* `source` may be NULL. */
static EmberDigest
digest_fields(EmberText symbol, EmberText module, const EmberPerfSource *source,
              gboolean is_inlined)
{
  EmberDigest parts[] = {ember_digest(symbol), ember_digest(module), {0}, {is_inlined}};

  if (source && source->file.length) {
    parts[2] = ember_digest(source->file);
    parts[3].high = source->line;
  }
  return ember_digest((EmberText){(const char *)parts, sizeof parts});
}

/* A function has many addresses, so most new lines are of a frame that is already there. */
static void
add_frame(EmberPerfFrames *self, const EmberFunctionInfo *info, const EmberPerfSource *source,
          EmberKind kind)
{
  EmberDigest digest =
      digest_fields(info->symbol, info->module, source, kind == EMBER_KIND_INLINED);
  EmberFrameId frame = ember_digest_cache_find(self->known, digest);

  if (frame == EMBER_NONE) {
    frame = make_frame(self, info, source, kind);
    ember_digest_cache_add(self->known, digest, frame);
  }
  ember_perf_frame_list_append(self->list, frame);
}

/* perf-map-agent writes "outer->inlined->innermost". Adds all but the outermost. */
static void
add_inlined_chain(EmberPerfFrames *self, EmberFunctionInfo *info)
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
add_entry(EmberPerfFrames *self, const Entry *entry, EmberText module)
{
  EmberFunctionInfo info = {entry->frame.symbol};
  const EmberPerfSource *source = &entry->source;
  EmberKind kind;

  if (!ember_text_is(module, EMBER_PERF_UNKNOWN))
    info.module = module;
  kind = ember_perf_get_module_kind(info.module);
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

void
ember_perf_frames_add(EmberPerfFrames *self, const EmberPerfFrame *frame)
{
  add_entry(self, &(Entry){*frame}, frame->module);
}

/* `real` is the frame that follows the inlined ones, or NULL. */
static void
flush_inlined(EmberPerfFrames *self, const EmberPerfFrame *real)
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

void
ember_perf_frames_flush(EmberPerfFrames *self)
{
  flush_inlined(self, NULL);
}

EmberDigest
ember_perf_frames_digest(EmberText line, gboolean is_innermost)
{
  EmberPerfFrame frame;

  if (is_innermost && ember_perf_parse_frame(line, &frame) && !frame.is_inlined)
    return digest_fields(frame.symbol, frame.module, NULL, FALSE);
  return ember_digest(line);
}

guint
ember_perf_frames_read(EmberPerfFrames *self, EmberText line, EmberFrameId known, EmberText below)
{
  Entry entry = {0};
  gsize n_before = self->list->length;
  gboolean has_source = ember_perf_parse_source(below, &entry.source);
  EmberText text = has_source ? ember_text_between(line.data, below.data + below.length) : line;

  if (has_source)
    known = ember_digest_cache_find(self->known, ember_digest(text));
  /* With no inlined frame above it, text means what it meant before. */
  if (known != EMBER_NONE && self->inlined->len == 0) {
    ember_perf_frame_list_append(self->list, known);
    return 1 + has_source;
  }

  if (!ember_perf_parse_frame(line, &entry.frame))
    return 0;
  entry.frame.is_inlined |= entry.source.is_inlined;
  self->has_modules |= entry.frame.module.length > 0;
  if (entry.frame.is_inlined) {
    g_array_append_val(self->inlined, entry);
    return 1 + has_source;
  }
  flush_inlined(self, &entry.frame);
  add_entry(self, &entry, entry.frame.module);
  if (n_before > 0 && self->list->length == n_before + 1)
    ember_digest_cache_add(self->known, ember_digest(text), self->list->ids[n_before]);
  return 1 + has_source;
}
