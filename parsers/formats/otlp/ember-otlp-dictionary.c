/* Stacks and attributes from an OTLP file's dictionary. */
#include "parsers/adapters/ember-addresses.h"
#include "parsers/formats/otlp/ember-otlp.h"

enum {
  MAPPING_START = 1,
  MAPPING_END,
  MAPPING_OFFSET,
  MAPPING_FILE,
  MAPPING_ATTRIBUTES
};
enum {
  LOCATION_MAPPING = 1,
  LOCATION_ADDRESS,
  LOCATION_LINE,
  LOCATION_ATTRIBUTES
};
enum {
  LINE_FUNCTION = 1,
  LINE_NUMBER,
  LINE_N_FIELDS
};
enum {
  FUNCTION_NAME = 1,
  FUNCTION_SYMBOL,
  FUNCTION_FILE,
  FUNCTION_N_FIELDS
};
/* The third is the unit's index in the dictionary's attributes, and the key's in a KeyValue. */
enum {
  PAIR_KEY = 1,
  PAIR_VALUE,
  PAIR_INDEX,
  PAIR_N_FIELDS
};
enum {
  VALUE_TEXT = 1,
  VALUE_FLAG,
  VALUE_INTEGER,
  VALUE_FRACTION,
  VALUE_INDEX = 8
};
enum {
  STACK_LOCATIONS = 1
};

typedef struct {
  EmberText bytes;
  guint32 result; /* a stack, or where a location's frames start; EMBER_NONE at first */
  guint32 n_frames;
} Entry;

gboolean
ember_otlp_dictionary_read(EmberOtlpDictionary *self, EmberText message)
{
  EmberCursor cursor = ember_cursor(message);

  for (guint i = 0; i < OTLP_N_TABLES; i++)
    self->tables[i] = g_array_new(FALSE, FALSE, sizeof(Entry));
  self->frames = g_array_new(FALSE, FALSE, sizeof(EmberFrameId));
  self->indexes = g_array_new(FALSE, FALSE, sizeof(guint64));
  for (EmberProtobufField field; ember_protobuf_next(&cursor, &field) &&
                                 ember_profile_builder_charge(self->builder, sizeof(Entry));)
    if (field.number < OTLP_N_TABLES)
      g_array_append_vals(self->tables[field.number], &(Entry){field.bytes, EMBER_NONE}, 1);
  return !cursor.failed;
}

void
ember_otlp_dictionary_clear(EmberOtlpDictionary *self)
{
  for (guint i = 0; i < OTLP_N_TABLES; i++)
    g_clear_pointer(&self->tables[i], g_array_unref);
  g_clear_pointer(&self->frames, g_array_unref);
  g_clear_pointer(&self->indexes, g_array_unref);
}

static Entry *
find_entry(EmberOtlpDictionary *self, EmberOtlpTable table, guint64 index)
{
  if (index < self->tables[table]->len)
    return &g_array_index(self->tables[table], Entry, index);
  self->lacks_entries |= index != 0;
  return NULL;
}

EmberText
ember_otlp_get(EmberOtlpDictionary *self, EmberOtlpTable table, guint64 index)
{
  const Entry *entry = find_entry(self, table, index);

  /* A few bytes can ask for a long entry over and over. */
  if (!entry || (entry->bytes.length > 256 &&
                 !ember_profile_builder_charge(self->builder, entry->bytes.length / 8)))
    return ember_text("");
  return entry->bytes;
}

/* Attributes */

static void
read_value(EmberOtlpDictionary *self, EmberText message, EmberOtlpAttribute *attribute)
{
  EmberCursor cursor = ember_cursor(message);
  EmberProtobufField value;

  if (!ember_protobuf_next(&cursor, &value))
    return;
  attribute->is_integer = value.number == VALUE_INTEGER;
  attribute->integer = (gint64)value.value;
  if (value.number == VALUE_TEXT)
    attribute->text = value.bytes;
  else if (value.number == VALUE_INDEX)
    attribute->text = ember_otlp_get(self, OTLP_STRINGS, value.value);
  else if (value.number == VALUE_FLAG)
    attribute->text = ember_text(value.value ? "true" : "false");
  else if (value.number == VALUE_FRACTION)
    attribute->text = ember_text(g_ascii_formatd(attribute->digits, sizeof attribute->digits,
                                                 "%.15g", ember_protobuf_to_double(value)));
}

void
ember_otlp_get_attribute(EmberOtlpDictionary *self, guint64 index, EmberOtlpAttribute *attribute)
{
  EmberProtobufField fields[PAIR_N_FIELDS];

  ember_protobuf_read_fields(ember_otlp_get(self, OTLP_ATTRIBUTES, index), fields, PAIR_N_FIELDS);
  *attribute = (EmberOtlpAttribute){ember_otlp_get(self, OTLP_STRINGS, fields[PAIR_KEY].value),
                                    ember_otlp_get(self, OTLP_STRINGS, fields[PAIR_INDEX].value)};
  read_value(self, fields[PAIR_VALUE].bytes, attribute);
}

void
ember_otlp_read_attribute(EmberOtlpDictionary *self, EmberText pair, EmberOtlpAttribute *attribute)
{
  EmberProtobufField fields[PAIR_N_FIELDS];

  ember_protobuf_read_fields(pair, fields, PAIR_N_FIELDS);
  *attribute = (EmberOtlpAttribute){fields[PAIR_KEY].bytes};
  if (attribute->key.length == 0)
    attribute->key = ember_otlp_get(self, OTLP_STRINGS, fields[PAIR_INDEX].value);
  read_value(self, fields[PAIR_VALUE].bytes, attribute);
}

static EmberText
find_attribute(EmberOtlpDictionary *self, EmberText record, guint32 field, const char *key)
{
  ember_protobuf_collect(record, field, self->indexes);
  for (guint i = 0; i < self->indexes->len; i++) {
    EmberOtlpAttribute attribute;

    ember_otlp_get_attribute(self, g_array_index(self->indexes, guint64, i), &attribute);
    if (ember_text_is(attribute.key, key) && attribute.text.data != attribute.digits)
      return attribute.text;
  }
  return ember_text("");
}

/* Stacks */

static EmberKind
find_kind(EmberText type)
{
  static const char *const scripts[] = {"cpython", "php", "perl", "ruby", "v8js", "luajit"};

  for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++)
    if (ember_text_is(type, scripts[i]))
      return EMBER_KIND_SCRIPT;
  return ember_text_is(type, "kernel") ? EMBER_KIND_KERNEL
         : ember_text_is(type, "jvm")  ? EMBER_KIND_JAVA
                                       : EMBER_KIND_UNKNOWN;
}

static EmberFunctionId
name_function(EmberOtlpDictionary *self, guint64 index, EmberText module, guint64 offset)
{
  guint64 fields[FUNCTION_N_FIELDS];

  ember_protobuf_read_numbers(ember_otlp_get(self, OTLP_FUNCTIONS, index), fields,
                              FUNCTION_N_FIELDS);
  EmberText name = ember_otlp_get(self, OTLP_STRINGS, fields[FUNCTION_NAME]);
  EmberFunctionInfo info = {ember_otlp_get(self, OTLP_STRINGS, fields[FUNCTION_SYMBOL]), module,
                            ember_otlp_get(self, OTLP_STRINGS, fields[FUNCTION_FILE])};

  if (info.symbol.length == 0)
    info.symbol = name;
  else if (!ember_text_equal(name, info.symbol))
    info.name = name;
  return info.symbol.length ? ember_profile_builder_function(self->builder, &info)
                            : ember_unnamed_function(self->builder, module, offset);
}

/* Appends its frames, innermost first. Without lines there is still one. */
static void
add_location(EmberOtlpDictionary *self, EmberText record)
{
  guint64 location[LOCATION_LINE], map[MAPPING_ATTRIBUTES], line[LINE_N_FIELDS];
  EmberCursor cursor = ember_cursor(record);
  EmberProtobufField next = {0};

  ember_protobuf_read_numbers(record, location, G_N_ELEMENTS(location));
  EmberText map_record = ember_otlp_get(self, OTLP_MAPPINGS, location[LOCATION_MAPPING]);
  ember_protobuf_read_numbers(map_record, map, G_N_ELEMENTS(map));

  EmberText path = ember_otlp_get(self, OTLP_STRINGS, map[MAPPING_FILE]);
  guint64 address = location[LOCATION_ADDRESS];
  guint64 offset =
      address >= map[MAPPING_START] ? address - map[MAPPING_START] + map[MAPPING_OFFSET] : address;
  EmberKind kind =
      find_kind(find_attribute(self, record, LOCATION_ATTRIBUTES, "profile.frame.type"));
  guint32 mapping = path.length == 0
                        ? 0
                        : ember_profile_builder_mapping(
                              self->builder, path,
                              find_attribute(self, map_record, MAPPING_ATTRIBUTES,
                                             "process.executable.build_id.gnu"),
                              map[MAPPING_START], map[MAPPING_END], map[MAPPING_OFFSET]);
  gboolean has_more = ember_protobuf_find(&cursor, LOCATION_LINE, &next);

  do {
    ember_protobuf_read_numbers(has_more ? next.bytes : ember_text(""), line, LINE_N_FIELDS);
    has_more = ember_protobuf_find(&cursor, LOCATION_LINE, &next);

    EmberFrameId frame = ember_profile_builder_frame_at(
        self->builder,
        name_function(self, line[LINE_FUNCTION], ember_text_get_base_name(path), offset),
        line[LINE_NUMBER] <= G_MAXINT32 ? line[LINE_NUMBER] : 0,
        has_more ? EMBER_KIND_INLINED : kind, mapping, address);
    g_array_append_val(self->frames, frame);
  } while (has_more && ember_profile_builder_charge(self->builder, sizeof(EmberFrameId)));
}

EmberStackId
ember_otlp_get_stack(EmberOtlpDictionary *self, guint64 index)
{
  if (self->is_cut && index >= self->tables[OTLP_STACKS]->len) {
    EmberFunctionInfo info = {ember_text("[cut off]"), .kind = EMBER_KIND_GROUP};
    EmberFunctionId function = ember_profile_builder_function(self->builder, &info);

    return ember_profile_builder_stack(
        self->builder, EMBER_ROOT,
        ember_profile_builder_frame(self->builder, function, 0, EMBER_KIND_UNKNOWN));
  }

  Entry *entry = find_entry(self, OTLP_STACKS, index);

  if (!entry || entry->result != EMBER_NONE)
    return entry ? entry->result : EMBER_ROOT;

  g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(guint64));
  self->lacks_entries |= !ember_protobuf_collect(entry->bytes, STACK_LOCATIONS, locations);
  entry->result = EMBER_ROOT;
  for (guint i = locations->len; i-- > 0;) {
    Entry missing = {.result = EMBER_NONE};
    Entry *location = find_entry(self, OTLP_LOCATIONS, g_array_index(locations, guint64, i));

    location = location ? location : &missing;
    if (location->result == EMBER_NONE) {
      location->result = self->frames->len;
      add_location(self, location->bytes);
      location->n_frames = self->frames->len - location->result;
    }
    if (!ember_profile_builder_charge(self->builder, location->n_frames))
      break;
    for (guint k = location->n_frames; k-- > 0;)
      entry->result = ember_profile_builder_stack(
          self->builder, entry->result,
          g_array_index(self->frames, EmberFrameId, location->result + k));
  }
  return entry->result;
}
