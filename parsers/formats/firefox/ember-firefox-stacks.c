/* Resolves a Firefox profile's tables of stacks, frames, functions and strings into stacks. */
#include "model/profile/ember-label-names.h"
#include "parsers/formats/firefox/ember-firefox.h"
#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

typedef struct {
  EmberScripts *scripts;
  EmberProfileBuilder *builder;
  /* Each is the thread's own if it has one, else the shared one. */
  const EmberFirefoxTable *tables[EMBER_N_TABLES];
  const GPtrArray *strings;
  GArray *libraries;
  /* From a frame's location or function, to the function made of it. */
  GHashTable *functions;
  EmberFaultCount dangling;
} Resolver;

static guint32
get_index(Resolver *self, EmberTableRole role, EmberColumn column, guint32 row)
{
  return ember_firefox_table_get_index(self->tables[role], column, row);
}

/* Many rows may refer to one long string, so each use is charged: that bounds the work. */
static EmberText
use_text(Resolver *self, const char *string)
{
  if (!ember_profile_builder_check(self->builder, NULL))
    return (EmberText){0};

  EmberText text = ember_text(string);
  ember_profile_builder_charge(self->builder, text.length);
  return text;
}

static EmberText
get_string(Resolver *self, guint32 index)
{
  return use_text(self, index < self->strings->len ? self->strings->pdata[index] : NULL);
}

static gboolean
has_string(Resolver *self, guint32 index)
{
  return index < self->strings->len && self->strings->pdata[index];
}

/* A library is named by the frame from version 70 on, and before that by the function's resource.
 */
static const EmberFirefoxLibrary *
get_library(Resolver *self, guint32 frame, guint32 function)
{
  guint32 resource = get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_RESOURCE, function);
  guint32 library = get_index(self, EMBER_TABLE_FRAMES, EMBER_COLUMN_LIB, frame);

  if (library == EMBER_NONE)
    library = get_index(self, EMBER_TABLE_RESOURCES, EMBER_COLUMN_LIB, resource);
  return self->libraries && library < self->libraries->len
             ? &g_array_index(self->libraries, EmberFirefoxLibrary, library)
             : NULL;
}

static EmberText
get_module(Resolver *self, guint32 frame, guint32 function)
{
  guint32 resource = get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_RESOURCE, function);
  const EmberFirefoxLibrary *library = get_library(self, frame, function);

  if (library)
    return use_text(self, library->name);
  return get_string(self, get_index(self, EMBER_TABLE_RESOURCES, EMBER_COLUMN_NAME, resource));
}

static EmberText
get_file(Resolver *self, guint32 function)
{
  guint32 source = get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_SOURCE, function);

  if (source != EMBER_NONE)
    return get_string(self,
                      get_index(self, EMBER_TABLE_SOURCES, EMBER_COLUMN_SOURCE_FILE_NAME, source));
  return get_string(self, get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_FILE_NAME, function));
}

static EmberFunctionId
make_processed_function(Resolver *self, guint32 frame, guint32 function, EmberText name)
{
  EmberFunctionInfo info = {.symbol = name, .file = get_file(self, function)};

  if (get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_IS_JS, function) == 1 || name.length == 0)
    return ember_scripts_function(
        self->scripts, name, info.file,
        ember_line_from(get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_LINE_NUMBER, function)),
        ember_line_from(
            get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_COLUMN_NUMBER, function)));
  info.module = get_module(self, frame, function);
  return ember_firefox_add_native_function(self->builder, info);
}

/* EMBER_NONE if a reference on the way to its name dangles. */
static EmberFunctionId
find_function(Resolver *self, guint32 frame)
{
  gboolean is_processed = self->tables[EMBER_TABLE_FUNCTIONS] != NULL;
  guint32 index = get_index(self, EMBER_TABLE_FRAMES,
                            is_processed ? EMBER_COLUMN_FUNC : EMBER_COLUMN_LOCATION, frame);
  guint32 name =
      is_processed ? get_index(self, EMBER_TABLE_FUNCTIONS, EMBER_COLUMN_NAME, index) : index;
  gpointer known;

  if (!has_string(self, name))
    return EMBER_NONE;
  if (g_hash_table_lookup_extended(self->functions, GUINT_TO_POINTER(index), NULL, &known))
    return GPOINTER_TO_UINT(known);

  EmberText text = get_string(self, name);
  EmberFunctionId function =
      is_processed ? make_processed_function(self, frame, index, text)
                   : ember_firefox_parse_location(text, self->libraries, self->scripts);
  g_hash_table_insert(self->functions, GUINT_TO_POINTER(index), GUINT_TO_POINTER(function));
  return function;
}

/* The mapping of a frame that is only an address; else 0. A processed profile's addresses count
 * from the start of their library. */
static guint32
find_mapping(Resolver *self, guint32 frame, EmberFunctionId function, guint64 *address)
{
  const EmberFirefoxLibrary *library = NULL;
  EmberFirefoxLibrary place = {0};

  if (!ember_firefox_is_address(
          ember_text(ember_profile_builder_peek(self->builder)->functions[function].symbol)))
    return 0;
  if (self->tables[EMBER_TABLE_FUNCTIONS]) {
    double cell =
        ember_firefox_table_get(self->tables[EMBER_TABLE_FRAMES], EMBER_COLUMN_ADDRESS, frame);

    if (!(cell >= 0 && cell < (double)G_MAXINT64))
      return 0;
    *address = (guint64)cell;
    library =
        get_library(self, frame, get_index(self, EMBER_TABLE_FRAMES, EMBER_COLUMN_FUNC, frame));
  } else {
    library = ember_firefox_locate(
        get_string(self, get_index(self, EMBER_TABLE_FRAMES, EMBER_COLUMN_LOCATION, frame)),
        self->libraries, address);
    place = library ? *library : place;
  }
  if (!library)
    return 0;
  guint32 mapping = ember_profile_builder_mapping(
      self->builder, use_text(self, library->path ? library->path : library->name),
      use_text(self, library->build_id), place.start, place.end, place.offset);
  ember_profile_builder_count_from_base(self->builder, mapping);
  return mapping;
}

static EmberFrameId
make_frame(Resolver *self, guint32 frame)
{
  EmberFunctionId function = find_function(self, frame);
  guint32 inline_depth = get_index(self, EMBER_TABLE_FRAMES, EMBER_COLUMN_INLINE_DEPTH, frame);

  if (function == EMBER_NONE) {
    ember_fault_count_add(&self->dangling, self->tables[EMBER_TABLE_STACKS]->line);
    return ember_profile_builder_named_frame(self->builder, ember_text("[unknown]"));
  }

  guint32 line = ember_line_from(get_index(self, EMBER_TABLE_FRAMES, EMBER_COLUMN_LINE, frame));
  EmberKind kind =
      inline_depth > 0 && inline_depth != EMBER_NONE ? EMBER_KIND_INLINED : EMBER_KIND_UNKNOWN;
  guint64 address = 0;
  guint32 mapping = find_mapping(self, frame, function, &address);
  return mapping
             ? ember_profile_builder_frame_at(self->builder, function, line, kind, mapping, address)
             : ember_profile_builder_frame(self->builder, function, line, kind);
}

static guint32
get_parent(Resolver *self, guint32 row)
{
  guint32 offset = get_index(self, EMBER_TABLE_STACKS, EMBER_COLUMN_PREFIX_OFFSET, row);

  if (offset == EMBER_NONE)
    return get_index(self, EMBER_TABLE_STACKS, EMBER_COLUMN_PREFIX, row);
  if (offset == 0)
    return EMBER_NONE;
  return offset <= row ? row - offset : EMBER_LINK_DANGLING;
}

static int
compare_libraries(gconstpointer a, gconstpointer b)
{
  const EmberFirefoxLibrary *first = a, *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

static EmberStackId *
resolve(Resolver *self, guint32 count)
{
  g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
  g_autofree EmberLink *links = g_new(EmberLink, count);

  self->functions = functions;
  for (guint32 row = 0; row < count; row++) {
    guint32 frame = get_index(self, EMBER_TABLE_STACKS, EMBER_COLUMN_FRAME, row);
    links[row] = (EmberLink){get_parent(self, row), make_frame(self, frame)};
  }
  ember_fault_count_warn(&self->dangling, self->builder,
                         ngettext("%lu reference is to a frame that the file does not list.",
                                  "%lu references are to frames that the file does not list.",
                                  self->dangling.count));
  return ember_links_resolve(links, count, self->builder);
}

static EmberLabelSetId
label_category(Resolver *self, const GPtrArray *categories, guint32 index)
{
  EmberLabelId label = ember_profile_builder_label(
      self->builder, ember_text(EMBER_KEY_CATEGORY),
      use_text(self, index < categories->len ? categories->pdata[index] : NULL));

  return ember_profile_builder_label_set(self->builder, &label, 1);
}

/* A stack whose last frame has no category inherits its caller's. Some versions have done that. */
static EmberLabelSetId *
resolve_categories(Resolver *self, const EmberFirefoxProcess *process, guint32 count)
{
  EmberLabelSetId *labels = g_new(EmberLabelSetId, count);

  for (guint32 row = 0; row < count; row++) {
    guint32 frame = get_index(self, EMBER_TABLE_STACKS, EMBER_COLUMN_FRAME, row);
    guint32 category = get_index(self, EMBER_TABLE_STACKS, EMBER_COLUMN_CATEGORY, row);
    guint32 parent = get_parent(self, row);

    if (category == EMBER_NONE)
      category = get_index(self, EMBER_TABLE_FRAMES, EMBER_COLUMN_CATEGORY, frame);
    if (category == EMBER_NONE && parent < row)
      labels[row] = labels[parent];
    else
      labels[row] = label_category(self, process->categories,
                                   category == EMBER_NONE ? process->default_category : category);
  }
  return labels;
}

static gboolean
has_all_tables(Resolver *self, guint32 n_stacks)
{
  const EmberFirefoxTable *stacks = self->tables[EMBER_TABLE_STACKS];
  const EmberFirefoxTable *frames = self->tables[EMBER_TABLE_FRAMES];
  EmberColumn reference =
      self->tables[EMBER_TABLE_FUNCTIONS] ? EMBER_COLUMN_FUNC : EMBER_COLUMN_LOCATION;

  return n_stacks > 0 && self->strings && ember_firefox_table_length(frames, reference) > 0 &&
         (ember_firefox_table_length(stacks, EMBER_COLUMN_PREFIX) >= n_stacks ||
          ember_firefox_table_length(stacks, EMBER_COLUMN_PREFIX_OFFSET) >= n_stacks);
}

const EmberStackId *
ember_firefox_thread_get_stacks(EmberFirefoxThread *self, EmberScripts *scripts, guint32 *count)
{
  EmberFirefoxScope *own = &self->scope, *shared = &self->process->scope;
  EmberFirefoxScope *holder = own->tables[EMBER_TABLE_STACKS] ? own : shared;
  Resolver resolver = {scripts, scripts->builder,
                       .strings = own->strings ? own->strings : shared->strings,
                       .libraries = own->libraries ? own->libraries : shared->libraries};

  for (EmberTableRole role = 0; role < EMBER_N_TABLES; role++)
    resolver.tables[role] = own->tables[role] ? own->tables[role] : shared->tables[role];
  *count = ember_firefox_table_length(resolver.tables[EMBER_TABLE_STACKS], EMBER_COLUMN_FRAME);
  if (holder->stacks || !has_all_tables(&resolver, *count))
    return holder->stacks;

  /* Gecko finds libraries by address; the processed format by their place in the list. */
  if (!resolver.tables[EMBER_TABLE_FUNCTIONS]) {
    if (shared->libraries && !self->process->has_sorted_libraries)
      g_array_sort(shared->libraries, compare_libraries);
    self->process->has_sorted_libraries = TRUE;
    resolver.libraries = shared->libraries;
  }
  if (self->process->categories)
    holder->labels = resolve_categories(&resolver, self->process, *count);
  return holder->stacks = resolve(&resolver, *count);
}

const EmberLabelSetId *
ember_firefox_thread_get_labels(const EmberFirefoxThread *self)
{
  return self->scope.tables[EMBER_TABLE_STACKS] ? self->scope.labels : self->process->scope.labels;
}
