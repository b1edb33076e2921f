#include "parsers/formats/perf/ember-perf-locations.h"

#include "model/base/ember-intern.h"
#include "parsers/formats/perf/ember-perf-frames.h"
#include "parsers/formats/perf/ember-perf-profile.h"
#include "parsers/native/ember-native-frames.h"

#include <glib/gi18n.h>

#define RECENT_BITS 14
#define LOCATION_BYTES 256

/* An answer, for as long as the process keeps the mapping. */
typedef struct {
  guint64 address;
  gint32 pid;
  gboolean is_return_address;
  EmberPerfPeriod period;
  EmberPerfLocation *location;
} Recent;

typedef struct {
  EmberPerfModule *module;
  guint64 offset; /* in the file, or else the address */
  EmberJit *jit;
  guint32 code; /* of `jit` */
  gboolean is_return_address;
} Key;

struct _EmberPerfLocations {
  EmberPerfTasks *tasks;
  EmberPerfModules *modules;
  EmberProfileBuilder *builder;
  EmberNativeFrames *native;
  EmberPerfFrames *printed; /* for what has only a name, or none: as `perf script` shows it */
  EmberPerfFrameList printed_list;
  GStringChunk *keys;
  EmberIntern numbers;
  GPtrArray *locations;
  GArray *frames; /* of EmberFrameId */
  GArray *source; /* of EmberSourceFrame */
  Recent recent[1 << RECENT_BITS];
};

static void
free_location(gpointer location)
{
  g_free(((EmberPerfLocation *)location)->rule);
  g_free(location);
}

EmberPerfLocations *
ember_perf_locations_new(EmberPerfTasks *tasks, EmberPerfModules *modules,
                         EmberProfileBuilder *builder, gboolean keep_addresses)
{
  EmberPerfLocations *self = g_new0(EmberPerfLocations, 1);

  self->tasks = tasks;
  self->modules = modules;
  self->builder = builder;
  self->native = ember_native_frames_new(builder, TRUE);
  self->printed = ember_perf_frames_new(builder, &self->printed_list, keep_addresses);
  self->keys = g_string_chunk_new(1 << 16);
  self->locations = g_ptr_array_new_with_free_func(free_location);
  self->frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  self->source = g_array_new(FALSE, FALSE, sizeof(EmberSourceFrame));
  ember_intern_init(&self->numbers, self->keys);
  return self;
}

void
ember_perf_locations_free(EmberPerfLocations *self)
{
  ember_native_frames_free(self->native);
  ember_perf_frames_free(self->printed);
  g_free(self->printed_list.ids);
  ember_intern_clear(&self->numbers);
  g_string_chunk_free(self->keys);
  g_ptr_array_unref(self->locations);
  g_array_unref(self->frames);
  g_array_unref(self->source);
  g_free(self);
}

/* Naming */

static void
add_printed(EmberPerfLocations *self, const EmberNativePlace *place, const char *symbol,
            guint64 shown_address)
{
  const EmberProfile *profile = ember_profile_builder_peek(self->builder);
  char address[20];

  g_snprintf(address, sizeof address, "%" G_GINT64_MODIFIER "x", shown_address);
  self->printed_list.length = 0;
  ember_perf_frames_add(self->printed,
                        &(EmberPerfFrame){ember_text(address),
                                          ember_text(symbol ? symbol : EMBER_PERF_UNKNOWN),
                                          ember_text(place->module)});
  for (gsize i = 0; i < self->printed_list.length; i++) {
    EmberFrameId id = self->printed_list.ids[i];
    EmberFrame frame = profile->frames[id];

    if (place->mapping)
      id = ember_profile_builder_frame_at(self->builder, frame.function, 0, frame.kind,
                                          place->mapping, place->address);
    g_array_append_val(self->frames, id);
  }
}

/* A signal handler returns to the start of a function, which no call precedes. */
static gboolean
starts_signal_return(EmberBinary *binary, guint64 address)
{
  const EmberSymbol *symbol = ember_symbol_table_find(ember_binary_get_symbols(binary), address);

  return symbol && symbol->start == address &&
         (strstr(symbol->name, "__restore_rt") || strstr(symbol->name, "_sigreturn"));
}

static void
describe_in_binary(EmberPerfLocations *self, const Key *key, EmberPerfLocation *location,
                   EmberNativePlace *place)
{
  EmberPerfModule *module = key->module;
  guint64 address;

  if (module->kernel) {
    address = ember_kernel_to_binary_address(module->kernel, key->offset);
    if (!ember_binary_address_to_offset(module->binary, address, &place->address))
      return;
  } else if (!ember_binary_offset_to_address(module->binary, key->offset, &address)) {
    return;
  }
  location->binary_address = address;
  location->may_have_rule = TRUE;
  if (key->is_return_address && starts_signal_return(module->binary, address + 1))
    address++;
  ember_binary_describe(module->binary, address, self->source);
}

/* The name, where that is all there is to know. */
static const char *
find_bare_name(EmberPerfLocations *self, const Key *key)
{
  EmberPerfModule *module = key->module;
  EmberSourceFrame frame;

  if (module->kernel)
    return ember_kernel_find(module->kernel, key->offset,
                             module->type == EMBER_PERF_MODULE_LOADABLE ? module->path : NULL);
  if (!key->jit)
    return module->symbol;
  if (ember_jit_is_ambiguous(key->jit, key->code, key->offset))
    ember_profile_builder_note(
        self->builder, _("A runtime put several functions at one address, and does not say when. "
                         "Their samples all count for the last. A jitdump that is recorded with "
                         "“perf record -k mono” tells them apart."));
  frame = ember_jit_describe(key->jit, key->code, key->offset);
  if (frame.function_file)
    g_array_append_val(self->source, frame);
  return frame.symbol;
}

static EmberSymbolGap
find_gap(const EmberPerfModule *module, gboolean has_name)
{
  if (module->binary)
    return ember_binary_get_gap(module->binary, has_name);
  return has_name ? EMBER_GAP_NONE : module->gap;
}

static void
add_frames(EmberPerfLocations *self, const Key *key, EmberPerfLocation *location)
{
  EmberPerfModule *module = key->module;
  EmberNativePlace place = {module ? module->path : EMBER_PERF_UNKNOWN, .address = key->offset};
  const char *name = NULL;

  g_array_set_size(self->source, 0);
  if (module) {
    place.kind = ember_perf_get_module_kind(ember_text(module->path));
    place.mapping = ember_profile_builder_mapping(self->builder, ember_text(module->path),
                                                  ember_text(module->id.build_id), 0, 0, 0);
    if (module->binary)
      describe_in_binary(self, key, location, &place);
    if (self->source->len == 0)
      name = find_bare_name(self, key);
    ember_profile_builder_set_gap(self->builder, place.mapping,
                                  find_gap(module, name || self->source->len));
  }
  if (self->source->len)
    ember_native_frames_add(self->native, &place, (EmberSourceFrame *)self->source->data,
                            self->source->len, self->frames);
  else
    add_printed(self, &place, name, key->offset + key->is_return_address);
}

static EmberPerfLocation *
get_location(EmberPerfLocations *self, Key key)
{
  const EmberInternEntry *entry = ember_intern_find(&self->numbers, EMBER_INTERN_KEY(key));
  EmberPerfLocation *location;

  if (entry)
    return self->locations->pdata[entry->value];
  ember_profile_builder_charge(self->builder, LOCATION_BYTES);
  location = g_new(EmberPerfLocation, 1);
  *location = (EmberPerfLocation){key.module, self->frames->len};
  add_frames(self, &key, location);
  location->n_frames = self->frames->len - location->first_frame;
  ember_intern_add(&self->numbers, EMBER_INTERN_KEY(key), self->locations->len);
  g_ptr_array_add(self->locations, location);
  return location;
}

/* Finding */

static void
find_compiled_code(Key *key, gint64 time, EmberPerfPeriod *period)
{
  EmberJit *sources[] = {key->module->dump, key->module->map};

  for (gsize i = 0; i < G_N_ELEMENTS(sources) && !key->jit; i++) {
    key->code = sources[i]
                    ? ember_jit_find(sources[i], key->offset, time, &period->since, &period->until)
                    : EMBER_NONE;
    key->jit = key->code != EMBER_NONE ? sources[i] : NULL;
  }
}

EmberPerfLocation *
ember_perf_locations_find(EmberPerfLocations *self, gint32 pid, guint64 address,
                          gboolean is_return_address, gint64 time)
{
  guint64 hash = (address + ((guint64)pid << 32)) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
  Recent *recent = &self->recent[hash >> (64 - RECENT_BITS)];
  Key key = {.offset = address - is_return_address, .is_return_address = is_return_address};
  const EmberPerfMapping *mapping;

  if (recent->address == address && recent->pid == pid &&
      recent->is_return_address == is_return_address && time >= recent->period.since &&
      time < recent->period.until)
    return recent->location;

  *recent = (Recent){address, pid, is_return_address};
  mapping = ember_perf_tasks_find_mapping(self->tasks, pid, key.offset, time, &recent->period);
  if (mapping) {
    key.module = ember_perf_modules_open(self->modules, mapping->module);
    key.offset += mapping->offset - mapping->start;
    find_compiled_code(&key, time, &recent->period);
  }
  recent->location = get_location(self, key);
  return recent->location;
}

EmberStackId
ember_perf_locations_push(EmberPerfLocations *self, EmberStackId stack,
                          const EmberPerfLocation *location)
{
  for (guint i = location->n_frames; i-- > 0;)
    stack = ember_profile_builder_stack(
        self->builder, stack, g_array_index(self->frames, EmberFrameId, location->first_frame + i));
  return stack;
}

const EmberUnwindRule *
ember_perf_location_get_rule(EmberPerfLocation *location)
{
  if (location->may_have_rule)
    location->rule =
        ember_binary_new_unwind_rule(location->module->binary, location->binary_address);
  location->may_have_rule = FALSE;
  return location->rule;
}
