/* Turns pprof's locations into frames and stacks, dropping the frames that the profile asks to. */
#include "model/symbols/ember-symbol.h"
#include "parsers/formats/pprof/ember-pprof-private.h"

#include "parsers/io/ember-digest-cache.h"

#include <glib/gi18n.h>

enum {
  MAPPING_START = 2,
  MAPPING_END,
  MAPPING_OFFSET,
  MAPPING_FILE,
  MAPPING_BUILD_ID,
  MAPPING_N_FIELDS
};
enum {
  LOCATION_MAPPING = 2,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE = 4
};
enum {
  LINE_FUNCTION = 1,
  LINE_NUMBER = 2,
  LINE_N_FIELDS
};
enum {
  FUNCTION_NAME = 2,
  FUNCTION_SYMBOL,
  FUNCTION_FILE,
  FUNCTION_LINE,
  FUNCTION_N_FIELDS
};

typedef struct {
  guint32 first; /* its frames, innermost first, in EmberPprofStacks.frames */
  guint32 count;
  guint32 n_dropped; /* how many of the innermost go: the outermost match and its callees */
} Location;

struct _EmberPprofStacks {
  EmberPprof *pprof;
  GArray *locations;     /* of Location */
  Location *by_small_id; /* most writers count from 1, which saves a search for each frame */
  guint n_small_ids;
  GArray *frames;          /* of EmberFrameId */
  GArray *ids;             /* of guint64: scratch */
  EmberDigestCache *known; /* encoded location ids → stack */
  GRegex *drop;
  GRegex *keep;
  gboolean noted_addresses;
  gboolean noted_dropping;
};

/* Dropping frames */

static void
give_up_dropping(EmberPprofStacks *self)
{
  ember_profile_builder_warn(self->pprof->builder, 0,
                             _("The profile’s pattern of frames to drop is invalid or too slow, "
                               "so such frames were kept."));
  g_clear_pointer(&self->drop, g_regex_unref);
}

static GRegex *
compile_pattern(EmberPprofStacks *self, guint field)
{
  EmberText text = ember_pprof_string(self->pprof, self->pprof->numbers[field]);
  if (text.length == 0)
    return NULL;

  g_autofree char *body = g_strndup(text.data, text.length);
  g_autofree char *pattern = g_strconcat("(*LIMIT_MATCH=20000)^(", body, ")$", NULL);
  GRegex *regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  if (!regex)
    give_up_dropping(self);
  return regex;
}

static gboolean
matches(EmberPprofStacks *self, const GRegex *regex, EmberText name)
{
  g_autoptr(GError) error = NULL;
  gboolean found = regex && g_regex_match_full(regex, name.data, name.length, 0, 0, NULL, &error);
  if (error)
    give_up_dropping(self);
  return found;
}

static gboolean
is_dropped(EmberPprofStacks *self, EmberIdEntry *function, EmberText name)
{
  if (!self->drop || name.length == 0)
    return FALSE;
  if (function->result == EMBER_NONE) {
    /* pprof matches names without their arguments, or the dot of PowerPC's entry points. */
    name = ember_symbol_strip_arguments(ember_text_after(name, ember_text_has_prefix(name, ".")),
                                        EMBER_NAME_OPERATOR);
    function->result = matches(self, self->drop, name) && !matches(self, self->keep, name);
  }
  return function->result;
}

/* Locations */

static EmberText
base_name(EmberText path)
{
  const char *slash = path.length ? memrchr(path.data, '/', path.length) : NULL;
  return slash ? ember_text_after(path, slash + 1 - path.data) : path;
}

/* An offset into the module stays the same from run to run, and is what a symbolizer takes. */
static EmberFunctionId
address_function(EmberPprofStacks *self, EmberText module, guint64 address)
{
  g_autoptr(GString) name = g_string_new_len(module.data, module.length);

  if (address)
    g_string_append_printf(name, "%s0x%" G_GINT64_MODIFIER "x", module.length ? "+" : "", address);
  else
    g_string_assign(name, "[unknown]");
  /* Those in a module may still get names. */
  if (!self->noted_addresses && !(module.length && address))
    ember_profile_builder_note(self->pprof->builder,
                               _("Some locations have no symbol and are shown by address. “pprof "
                                 "-proto PROGRAM PROFILE” writes a copy with names."));
  self->noted_addresses |= !(module.length && address);
  return ember_profile_builder_function(
      self->pprof->builder,
      &(EmberFunctionInfo){.symbol = {name->str, name->len}, .module = module});
}

static guint32
line_number(guint64 value)
{
  return value <= G_MAXINT32 ? value : 0;
}

/* Our exports give the lines that a function has in another file to a namesake, whose id has the
 * function's as its low half. Turns such a namesake's `fields` into the function's. */
static void
rejoin_function(EmberPprof *pprof, guint64 id, guint64 *fields)
{
  const EmberIdEntry *entry = id >> 32 ? ember_id_table_find(&pprof->functions, (guint32)id) : NULL;
  guint64 own[FUNCTION_N_FIELDS];

  if (!entry || !ember_profile_builder_charge(pprof->builder, entry->bytes.length / 8))
    return;
  ember_protobuf_read_numbers(entry->bytes, own, FUNCTION_N_FIELDS);
  if (own[FUNCTION_NAME] == fields[FUNCTION_NAME] &&
      own[FUNCTION_SYMBOL] == fields[FUNCTION_SYMBOL])
    memcpy(fields, own, sizeof own);
}

/* EMBER_NONE if the function is missing or nameless. Sets `file` if the line is in another. */
static EmberFunctionId
named_function(EmberPprofStacks *self, guint64 id, EmberText module, EmberText *file,
               gboolean *dropped)
{
  EmberPprof *pprof = self->pprof;
  EmberIdEntry *entry = ember_id_table_find(&pprof->functions, id);
  guint64 fields[FUNCTION_N_FIELDS];

  if (!entry) {
    pprof->lacks_entries |= id != 0;
    return EMBER_NONE;
  }
  /* A record padded with unknown fields must not be read over and over for nothing. */
  if (!ember_profile_builder_charge(pprof->builder, entry->bytes.length / 8))
    return EMBER_NONE;
  ember_protobuf_read_numbers(entry->bytes, fields, FUNCTION_N_FIELDS);
  guint64 line_file = fields[FUNCTION_FILE];
  rejoin_function(pprof, id, fields);

  EmberText name = ember_pprof_string(pprof, fields[FUNCTION_NAME]);
  EmberFunctionInfo info = {.symbol = ember_pprof_string(pprof, fields[FUNCTION_SYMBOL]),
                            .module = module,
                            .file = ember_pprof_string(pprof, fields[FUNCTION_FILE])};
  if (info.symbol.length == 0)
    info.symbol = name;
  if (info.symbol.length == 0)
    return EMBER_NONE;
  if (!ember_text_equal(name, info.symbol))
    info.name = name;
  if (ember_text_is(name, "(anonymous)") || ember_text_is(name, "<lambda>"))
    info.line = line_number(fields[FUNCTION_LINE]);
  if (line_file != fields[FUNCTION_FILE])
    *file = ember_pprof_string(pprof, line_file);
  *dropped = is_dropped(self, entry, name);
  return ember_profile_builder_function(pprof->builder, &info);
}

/* Also makes `address` relative to the module's file. */
static EmberText
find_module(EmberPprof *pprof, guint64 id, guint32 *mapping, guint64 *address)
{
  const EmberIdEntry *entry = ember_id_table_find(&pprof->mappings, id);
  guint64 fields[MAPPING_N_FIELDS];

  if (!entry || !ember_profile_builder_charge(pprof->builder, entry->bytes.length / 8))
    return ember_text("");
  ember_protobuf_read_numbers(entry->bytes, fields, MAPPING_N_FIELDS);
  EmberText path = ember_pprof_string(pprof, fields[MAPPING_FILE]), module = base_name(path);
  *mapping = ember_profile_builder_mapping(
      pprof->builder, path, ember_pprof_string(pprof, fields[MAPPING_BUILD_ID]),
      fields[MAPPING_START], fields[MAPPING_END], fields[MAPPING_OFFSET]);
  if (module.length && *address >= fields[MAPPING_START])
    *address += fields[MAPPING_OFFSET] - fields[MAPPING_START];
  return module;
}

static gboolean
next_line(EmberCursor *location, guint64 *line)
{
  EmberProtobufField field;

  while (ember_protobuf_next(location, &field)) {
    if (field.number == LOCATION_LINE) {
      ember_protobuf_read_numbers(field.bytes, line, LINE_N_FIELDS);
      return TRUE;
    }
  }
  return FALSE;
}

static guint32
add_location(EmberPprofStacks *self, EmberText record)
{
  EmberProfileBuilder *builder = self->pprof->builder;
  EmberCursor cursor = ember_cursor(record);
  Location location = {.first = self->frames->len};
  guint64 fields[LOCATION_LINE], next[LINE_N_FIELDS] = {0};

  ember_protobuf_read_numbers(record, fields, G_N_ELEMENTS(fields));
  guint64 offset = fields[LOCATION_ADDRESS];
  guint32 mapping = 0;
  EmberText module = find_module(self->pprof, fields[LOCATION_MAPPING], &mapping, &offset);

  /* Every line but the last was inlined into the next. Without lines there is still one frame. */
  gboolean has_caller = next_line(&cursor, next);
  do {
    gboolean dropped = FALSE;
    guint32 line = line_number(next[LINE_NUMBER]);
    EmberText file = {0};
    EmberFunctionId function = named_function(self, next[LINE_FUNCTION], module, &file, &dropped);

    if (function == EMBER_NONE)
      function = address_function(self, module, offset);
    has_caller = has_caller && next_line(&cursor, next);
    EmberFrameId frame = ember_profile_builder_add_frame(
        builder,
        (EmberFrame){function, line, has_caller ? EMBER_KIND_INLINED : EMBER_KIND_UNKNOWN,
                     ember_profile_builder_file(builder, function, file),
                     ember_profile_builder_address(builder, mapping, fields[LOCATION_ADDRESS])});
    g_array_append_val(self->frames, frame);
    location.count++;
    if (dropped)
      location.n_dropped = location.count;
  } while (has_caller && ember_profile_builder_charge(builder, sizeof(EmberFrameId)));

  g_array_append_val(self->locations, location);
  return self->locations->len - 1;
}

static Location
search_location(EmberPprofStacks *self, guint64 id)
{
  EmberIdEntry *entry = ember_id_table_find(&self->pprof->locations, id);

  if (!entry) {
    self->pprof->lacks_entries = TRUE;
    ember_profile_builder_charge(self->pprof->builder, sizeof(Location));
    guint32 unknown = add_location(self, ember_text(""));
    return g_array_index(self->locations, Location, unknown);
  }
  if (entry->result == EMBER_NONE)
    entry->result = add_location(self, entry->bytes);
  return g_array_index(self->locations, Location, entry->result);
}

static Location
find_location(EmberPprofStacks *self, guint64 id)
{
  if (id >= self->n_small_ids)
    return search_location(self, id);
  if (self->by_small_id[id].count == 0)
    self->by_small_id[id] = search_location(self, id);
  return self->by_small_id[id];
}

/* Stacks */

static void
note_dropping(EmberPprofStacks *self)
{
  if (!self->noted_dropping)
    ember_profile_builder_note(self->pprof->builder,
                               _("Frames that the profile asks to drop are left out, and their "
                                 "weight goes to their callers."));
  self->noted_dropping = TRUE;
}

static EmberStackId
build_stack(EmberPprofStacks *self)
{
  EmberProfileBuilder *builder = self->pprof->builder;
  EmberStackId stack = EMBER_ROOT;
  gboolean has_kept_frame = FALSE;

  for (guint i = self->ids->len; i-- > 0;) {
    Location location = find_location(self, g_array_index(self->ids, guint64, i));
    const EmberFrameId *frames = &g_array_index(self->frames, EmberFrameId, location.first);

    /* As in pprof, matches at the root stay, so that no stack is dropped whole. */
    if (!has_kept_frame && location.n_dropped == location.count)
      location.n_dropped = 0;
    else if (location.n_dropped == 0)
      has_kept_frame = TRUE;

    /* One id can stand for any number of inlined frames. */
    if (location.count > 8 && !ember_profile_builder_charge(builder, location.count))
      break;
    for (guint32 j = location.count; j-- > location.n_dropped;)
      stack = ember_profile_builder_stack(builder, stack, frames[j]);
    if (location.n_dropped) {
      note_dropping(self);
      if (has_kept_frame)
        break;
    }
  }
  return stack;
}

EmberStackId
ember_pprof_stacks_find(EmberPprofStacks *self, EmberText locations)
{
  EmberProtobufField field = {.type = EMBER_WIRE_BYTES, .bytes = locations};

  if (locations.length == 0)
    return EMBER_ROOT;
  EmberDigest digest = ember_digest(locations);
  EmberStackId stack = ember_digest_cache_find(self->known, digest);
  if (stack != EMBER_NONE)
    return stack;

  g_array_set_size(self->ids, 0);
  if (!ember_profile_builder_charge(self->pprof->builder, locations.length * sizeof(guint64)) ||
      !ember_protobuf_append_numbers(&field, self->ids))
    return EMBER_NONE;
  stack = build_stack(self);
  ember_digest_cache_add(self->known, digest, stack);
  return stack;
}

EmberPprofStacks *
ember_pprof_stacks_new(EmberPprof *pprof)
{
  EmberPprofStacks *self = g_new0(EmberPprofStacks, 1);

  self->pprof = pprof;
  self->locations = g_array_new(FALSE, FALSE, sizeof(Location));
  self->frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  self->ids = g_array_new(FALSE, FALSE, sizeof(guint64));
  self->n_small_ids = pprof->locations.entries ? pprof->locations.entries->len + 1 : 0;
  self->by_small_id = g_new0(Location, self->n_small_ids);
  self->known = ember_digest_cache_new();
  self->drop = compile_pattern(self, PPROF_DROP_FRAMES);
  if (self->drop)
    self->keep = compile_pattern(self, PPROF_KEEP_FRAMES);
  return self;
}

void
ember_pprof_stacks_free(EmberPprofStacks *self)
{
  g_array_unref(self->locations);
  g_array_unref(self->frames);
  g_array_unref(self->ids);
  g_free(self->by_small_id);
  ember_digest_cache_free(self->known);
  g_clear_pointer(&self->drop, g_regex_unref);
  g_clear_pointer(&self->keep, g_regex_unref);
  g_free(self);
}
