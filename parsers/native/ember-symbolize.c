#include "parsers/native/ember-symbolize.h"

#include "parsers/native/ember-native-frames.h"

typedef struct {
  EmberBinary *binary;
  EmberSymbolGap gap;
} Module;

/* What takes a frame's place, innermost first; nothing if it stays. */
typedef struct {
  guint32 first;
  guint32 count;
} Replacement;

typedef struct {
  EmberProfileBuilder *builder;
  const EmberProfile *profile;
  EmberFinder *finder;
  EmberNativeFrames *native;
  GHashTable *modules; /* by build id and path, as each process has its own mapping of one */
  GArray *source;      /* of EmberSourceFrame */
  GArray *frames;      /* of EmberFrameId */
} Symbolizer;

static gboolean
is_bare(const EmberProfile *profile, const EmberFrame *frame)
{
  const char *symbol = profile->functions[frame->function].symbol;
  const char *plus;

  if (!frame->address || !*profile->mappings[profile->addresses[frame->address].mapping].path)
    return FALSE;
  plus = strrchr(symbol, '+');
  symbol = plus ? plus + 1 : symbol;
  return g_str_has_prefix(symbol, "0x") && !symbol[2 + strspn(symbol + 2, "0123456789abcdef")];
}

static void
free_module(gpointer data)
{
  g_clear_pointer(&((Module *)data)->binary, ember_binary_free);
  g_free(data);
}

static const Module *
open_module(Symbolizer *self, const EmberMapping *mapping)
{
  g_autofree char *key = g_strconcat(mapping->build_id, "\n", mapping->path, NULL);
  Module *module = g_hash_table_lookup(self->modules, key);

  if (!module) {
    module = g_new(Module, 1);
    module->binary = ember_finder_open_mapping(self->finder, mapping, &module->gap);
    g_hash_table_insert(self->modules, g_steal_pointer(&key), module);
  }
  return module;
}

static Replacement
name_frame(Symbolizer *self, EmberFrame frame)
{
  EmberAddress at = self->profile->addresses[frame.address];
  const Module *module = open_module(self, &self->profile->mappings[at.mapping]);
  EmberNativePlace place = {self->profile->functions[frame.function].module, EMBER_KIND_UNKNOWN,
                            at.mapping, at.address};
  Replacement replacement = {self->frames->len};
  guint64 address;

  g_array_set_size(self->source, 0);
  if (module->binary && ember_binary_locate(module->binary, &self->profile->mappings[at.mapping],
                                            at.address, &address))
    ember_binary_describe(module->binary, address, self->source);
  ember_profile_builder_set_gap(
      self->builder, at.mapping,
      module->binary ? ember_binary_get_gap(module->binary, self->source->len > 0) : module->gap);
  ember_native_frames_add(self->native, &place, (EmberSourceFrame *)self->source->data,
                          self->source->len, self->frames);
  replacement.count = self->source->len;
  return replacement;
}

static void
replace_frames(Symbolizer *self, const Replacement *replacements)
{
  const EmberProfile *profile = self->profile;
  guint32 n_stacks = profile->n_stacks;
  g_autofree EmberStackId *image = g_new0(EmberStackId, n_stacks);

  for (EmberStackId old = 1; old < n_stacks; old++) {
    EmberFrameId frame = profile->stack_frame[old];
    const EmberFrameId *frames = (EmberFrameId *)self->frames->data + replacements[frame].first;
    EmberStackId stack = image[profile->stack_parent[old]];

    if (replacements[frame].count == 0)
      stack = ember_profile_builder_stack(self->builder, stack, frame);
    for (guint i = replacements[frame].count; i-- > 0;)
      stack = ember_profile_builder_stack(self->builder, stack, frames[i]);
    image[old] = stack;
  }
  ember_profile_builder_replace_stacks(self->builder, image);
}

void
ember_symbolize(EmberProfileBuilder *builder, const EmberLoadOptions *options, GFile *file,
                GCancellable *cancellable)
{
  const EmberProfile *profile = ember_profile_builder_peek(builder);
  guint32 n_frames = profile->n_frames;
  EmberFrameId first = 0;

  while (profile->n_addresses && first < n_frames && !is_bare(profile, &profile->frames[first]))
    first++;
  if (profile->n_addresses == 0 || first == n_frames || options->no_symbols)
    return;

  g_autofree char *beside =
      file && g_file_peek_path(file) ? g_path_get_dirname(g_file_peek_path(file)) : NULL;
  g_autoptr(EmberFinder) finder = ember_finder_new(options, beside, cancellable);
  g_autoptr(GHashTable) modules =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_module);
  g_autoptr(EmberNativeFrames) native = ember_native_frames_new(builder, FALSE);
  g_autoptr(GArray) source = g_array_new(FALSE, FALSE, sizeof(EmberSourceFrame));
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  g_autofree Replacement *replacements = g_new0(Replacement, n_frames);
  Symbolizer self = {builder, profile, finder, native, modules, source, frames};

  for (EmberFrameId id = first; id < n_frames && !g_cancellable_is_cancelled(cancellable); id++) {
    if (is_bare(profile, &profile->frames[id]))
      replacements[id] = name_frame(&self, profile->frames[id]);
  }
  if (frames->len)
    replace_frames(&self, replacements);
  ember_native_explain_gaps(builder, finder);
}
