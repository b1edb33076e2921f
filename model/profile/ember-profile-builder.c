/* The builder's life, failure and tables of names. Samples, threads, labels, markers and the
 * finishing pass have files of their own. */
#include "model/base/ember-error.h"
#include "model/base/ember-memory.h"
#include "model/profile/ember-profile-builder-private.h"
#include "model/symbols/ember-redact.h"
#include "model/symbols/ember-symbol.h"

#include <glib/gi18n.h>

#define MOST_WARNINGS 100
#define LONGEST_WARNING 600
#define STACK_BYTES 24
#define STACKS_PER_CHARGE 1024

EmberProfileBuilder *
ember_profile_builder_new(const EmberLimits *limits)
{
  EmberProfileBuilder *self = g_new0(EmberProfileBuilder, 1);

  self->profile = g_object_new(EMBER_TYPE_PROFILE, NULL);
  self->keys = g_string_chunk_new(1 << 16);
  self->metric_states = g_array_new(FALSE, TRUE, sizeof(EmberMetricState));
  self->exact_figures = g_array_new(FALSE, FALSE, sizeof(EmberExactFigure));
  ember_intern_init(&self->strings, self->profile->strings);
  ember_intern_init(&self->metrics, self->keys);
  ember_intern_init(&self->functions, self->keys);
  ember_intern_init(&self->frames, self->keys);
  ember_intern_init(&self->files, self->keys);
  ember_intern_init(&self->threads, self->keys);
  ember_intern_init(&self->mappings, self->keys);
  ember_intern_init(&self->addresses, self->keys);
  ember_intern_init(&self->labels, self->keys);
  ember_intern_init(&self->counters, self->keys);
  self->dense_metrics = g_array_new(FALSE, FALSE, sizeof(guint));
  ember_trie_init(&self->label_sets, 0);
  self->profile->n_label_sets = 1;
  ember_trie_init(&self->stacks, 0);
  self->profile->n_stacks = 1;
  self->profile->stack_parent = self->stacks.parent;
  self->profile->stack_frame = self->stacks.key;

  /* The root must exist whatever the limits are. */
  self->limits = *ember_limits_get_default();
  ember_profile_builder_frame(self, ember_profile_builder_row(self, "all", "", EMBER_KIND_GROUP), 0,
                              EMBER_KIND_UNKNOWN);
  ember_profile_builder_reserve(self, (gpointer *)&self->profile->labels, sizeof(EmberLabel), 0,
                                &self->label_capacity);
  self->profile->labels[self->profile->n_labels++] = (EmberLabel){"", ""};
  if (limits)
    self->limits = *limits;
  return self;
}

void
ember_profile_builder_free(EmberProfileBuilder *self)
{
  if (self->profile) {
    self->profile->stack_parent = NULL;
    self->profile->stack_frame = NULL;
    g_object_unref(self->profile);
  }
  ember_trie_clear(&self->stacks);
  ember_intern_clear(&self->strings);
  ember_intern_clear(&self->metrics);
  ember_intern_clear(&self->functions);
  ember_intern_clear(&self->frames);
  g_free(self->first_frames);
  ember_intern_clear(&self->files);
  ember_intern_clear(&self->threads);
  ember_intern_clear(&self->mappings);
  ember_intern_clear(&self->addresses);
  ember_intern_clear(&self->labels);
  ember_intern_clear(&self->counters);
  ember_trie_clear(&self->label_sets);
  g_array_unref(self->dense_metrics);
  g_array_unref(self->metric_states);
  g_array_unref(self->exact_figures);
  g_clear_pointer(&self->rare_durations, g_array_unref);
  g_string_chunk_free(self->keys);
  g_clear_error(&self->error);
  g_free(self);
}

const EmberProfile *
ember_profile_builder_peek(EmberProfileBuilder *self)
{
  return self->profile;
}

const EmberLimits *
ember_profile_builder_get_limits(EmberProfileBuilder *self)
{
  return &self->limits;
}

gboolean
ember_profile_builder_check(EmberProfileBuilder *self, GError **error)
{
  if (self->error && error)
    g_propagate_error(error, g_error_copy(self->error));
  return self->error == NULL;
}

void
ember_profile_builder_fail(EmberProfileBuilder *self, GError *error)
{
  if (self->error)
    g_error_free(error);
  else
    self->error = error;
}

void
ember_profile_builder_fail_overflow(EmberProfileBuilder *self)
{
  ember_profile_builder_fail(
      self, g_error_new_literal(EMBER_ERROR, EMBER_ERROR_LIMIT,
                                _("Its numbers are too large to add up: they overflow 61 bits.")));
}

gboolean
ember_profile_builder_charge(EmberProfileBuilder *self, guint64 bytes)
{
  guint64 earned = __atomic_load_n(&self->credited, __ATOMIC_RELAXED) * EMBER_MEMORY_PER_BYTE;

  if (self->error)
    return FALSE;
  if (!g_uint64_checked_add(&self->charged, self->charged, bytes) ||
      (self->charged > earned && self->charged - earned > self->limits.most[EMBER_LIMIT_MEMORY]))
    return ember_limits_refuse(&self->limits, EMBER_LIMIT_MEMORY, &self->error);
  return TRUE;
}

guint64
ember_profile_builder_get_charged(EmberProfileBuilder *self)
{
  return self->charged;
}

void
ember_profile_builder_credit(EmberProfileBuilder *self, guint64 bytes)
{
  __atomic_fetch_add(&self->credited, bytes, __ATOMIC_RELAXED);
}

gboolean
ember_profile_builder_reserve(EmberProfileBuilder *self, gpointer *array, gsize item_size,
                              guint32 length, guint32 *capacity)
{
  if (length < *capacity)
    return self->error == NULL;
  if (length > G_MAXINT32 / 2)
    ember_profile_builder_fail_overflow(self);
  if (!ember_profile_builder_charge(self, (guint64)MAX(length, 16) * item_size))
    return FALSE;
  *capacity = MAX(length * 2, 16);
  *array = ember_realloc_large(*array, *capacity, item_size);
  return TRUE;
}

/* NULL for the empty text, and once failed. */
static EmberInternEntry *
enter_string(EmberProfileBuilder *self, EmberText text)
{
  EmberInternEntry *entry;
  g_autofree char *clean = NULL;

  if (text.length == 0)
    return NULL;
  entry = ember_intern_find(&self->strings, text);
  if (!entry && !ember_text_is_clean(text)) {
    clean = ember_text_sanitize(text);
    for (EmberText rest = text; rest.length && !self->misspelt;)
      if (ember_text_take_char(&rest) == EMBER_STRAY_BYTE)
        self->misspelt = g_string_chunk_insert(self->keys, clean);
    text = ember_text(clean);
    entry = ember_intern_find(&self->strings, text);
  }
  if (!entry && ember_profile_builder_charge(self, text.length + EMBER_ENTRY_BYTES))
    entry = ember_intern_add(&self->strings, text, EMBER_NONE);
  return entry;
}

static const char *
get_string(const EmberInternEntry *entry)
{
  return entry ? entry->key : "";
}

const char *
ember_profile_builder_intern(EmberProfileBuilder *self, EmberText text)
{
  return text.length ? get_string(enter_string(self, text)) : "";
}

void
ember_profile_builder_expect_name(EmberProfileBuilder *self, EmberText name)
{
  ember_intern_expect(&self->strings, name);
}

gboolean
ember_profile_builder_has_symbol(EmberProfileBuilder *self, EmberText symbol)
{
  const EmberInternEntry *entry = ember_intern_find(&self->strings, symbol);

  return entry && entry->value != EMBER_NONE && entry->value != EMBER_ROOT;
}

const char *
ember_profile_builder_get_misspelt(EmberProfileBuilder *self)
{
  return self->misspelt;
}

const char *
ember_profile_builder_intern_redacted(EmberProfileBuilder *self, EmberText text)
{
  g_autofree char *clean = ember_text_find(text, "://") ? ember_text_sanitize(text) : NULL;
  g_autofree char *redacted = clean ? ember_redact_urls(clean) : NULL;

  return ember_profile_builder_intern(self, redacted ? ember_text(redacted) : text);
}

guint32
ember_profile_builder_enter(EmberProfileBuilder *self, EmberIntern *table, EmberText key,
                            gpointer *array, gconstpointer item, gsize item_size, guint32 *length,
                            guint32 *capacity)
{
  const EmberInternEntry *entry = ember_intern_find(table, key);

  if (entry)
    return entry->value;
  if (!ember_profile_builder_charge(self, EMBER_ENTRY_BYTES) ||
      !ember_profile_builder_reserve(self, array, item_size, *length, capacity))
    return 0;
  memcpy((char *)*array + *length * item_size, item, item_size);
  return ember_intern_add(table, key, (*length)++)->value;
}

void
ember_profile_builder_set_format(EmberProfileBuilder *self, const char *id)
{
  self->profile->format = ember_profile_builder_intern(self, ember_text(id));
}

void
ember_profile_builder_set_title(EmberProfileBuilder *self, EmberText title)
{
  self->profile->title = ember_profile_builder_intern(self, title);
}

void
ember_profile_builder_set_structure(EmberProfileBuilder *self, EmberStructure structure)
{
  self->profile->structure = structure;
}

void
ember_profile_builder_set_time_unit(EmberProfileBuilder *self, EmberTimeUnit unit)
{
  self->profile->time_unit = unit;
}

void
ember_profile_builder_set_grouping(EmberProfileBuilder *self, EmberGrouping grouping)
{
  g_return_if_fail(grouping < EMBER_N_GROUPINGS);
  self->profile->default_grouping = grouping;
}

void
ember_profile_builder_set_may_be_reversed(EmberProfileBuilder *self)
{
  self->profile->may_be_reversed = TRUE;
}

void
ember_profile_builder_set_perf_events(EmberProfileBuilder *self)
{
  self->profile->has_perf_events = TRUE;
}

void
ember_profile_builder_set_cut_short(EmberProfileBuilder *self)
{
  self->profile->is_cut_short = TRUE;
}

void
ember_profile_builder_set_ordered(EmberProfileBuilder *self)
{
  self->profile->timing = EMBER_TIMING_ORDER;
}

void
ember_profile_builder_warn(EmberProfileBuilder *self, guint64 line, const char *format, ...)
{
  g_autoptr(GString) message = NULL;
  EmberWarning warning = {.line = line};
  va_list arguments;

  if (self->profile->warnings->len >= MOST_WARNINGS) {
    self->n_unlisted_warnings++;
    return;
  }
  message = g_string_new(NULL);
  va_start(arguments, format);
  g_string_append_vprintf(message, format, arguments);
  va_end(arguments);
  if (message->len > LONGEST_WARNING) {
    const char *cut = g_utf8_find_prev_char(message->str, message->str + LONGEST_WARNING);
    g_string_append(g_string_truncate(message, cut ? cut - message->str : 0), "…");
  }
  warning.message = ember_profile_builder_intern(self, ember_text(message->str));
  g_array_append_val(self->profile->warnings, warning);
}

void
ember_profile_builder_note(EmberProfileBuilder *self, const char *note)
{
  const char *kept;

  if (self->profile->notes->len >= MOST_WARNINGS)
    return;
  kept = ember_profile_builder_intern(self, ember_text(note));
  if (!g_ptr_array_find(self->profile->notes, kept, NULL))
    g_ptr_array_add(self->profile->notes, (gpointer)kept);
}

typedef struct {
  const char *symbol, *module, *file;
  guint32 line, is_row;
} FunctionKey;

/* `first` is the value of its symbol. */
static EmberFunctionId
find_function(EmberProfileBuilder *self, const FunctionKey *key, guint32 first)
{
  if (first == EMBER_NONE)
    return EMBER_NONE;
  if (first != EMBER_ONLY_HASHED) {
    const EmberFunction *function = &self->profile->functions[first];

    if (function->module == key->module && function->file == key->file &&
        function->line == key->line && function->is_row == key->is_row)
      return first;
  }
  const EmberInternEntry *entry = ember_intern_find(&self->functions, EMBER_INTERN_KEY(*key));
  return entry ? entry->value : EMBER_NONE;
}

static gboolean
reserve_function(EmberProfileBuilder *self)
{
  guint32 capacity = self->function_capacity;

  if (!ember_profile_builder_charge(self, EMBER_ENTRY_BYTES) ||
      !ember_profile_builder_reserve(self, (gpointer *)&self->profile->functions,
                                     sizeof(EmberFunction), self->profile->n_functions,
                                     &self->function_capacity))
    return FALSE;
  if (capacity != self->function_capacity)
    self->first_frames =
        ember_renew_large(EmberFrameId, self->first_frames, self->function_capacity);
  return TRUE;
}

static EmberFunctionId
add_function(EmberProfileBuilder *self, const EmberFunctionInfo *info, gboolean is_row)
{
  EmberProfile *profile = self->profile;
  const EmberInternEntry *symbol = enter_string(self, info->symbol);
  /* Entries move as other strings are added. */
  gsize nth_string = symbol ? symbol - self->strings.entries : 0;
  guint32 first = symbol ? symbol->value : EMBER_ONLY_HASHED;
  FunctionKey key = {get_string(symbol), .line = info->line, .is_row = is_row};

  key.module = ember_profile_builder_intern(self, info->module);
  key.file = ember_profile_builder_intern(self, info->file);
  EmberFunctionId id = find_function(self, &key, first);
  if (id != EMBER_NONE)
    return id;
  if (!reserve_function(self))
    return EMBER_ROOT;

  id = profile->n_functions++;
  profile->functions[id] = (EmberFunction){
      .name = info->name.length ? ember_profile_builder_intern(self, info->name) : key.symbol,
      .symbol = key.symbol,
      .module = key.module,
      .file = key.file,
      .line = info->line,
      .kind = info->kind,
      .is_row = is_row,
  };
  self->first_frames[id] = EMBER_NONE;
  if (first == EMBER_NONE)
    self->strings.entries[nth_string].value = id;
  else
    ember_intern_add(&self->functions, EMBER_INTERN_KEY(key), id);
  return id;
}

/* Lets the function be found by what it is now, whatever its row says later. */
static void
hash_function(EmberProfileBuilder *self, EmberFunctionId id)
{
  const EmberFunction *function = &self->profile->functions[id];
  FunctionKey key = {function->symbol, function->module, function->file, function->line,
                     function->is_row};
  EmberInternEntry *symbol = ember_intern_find(&self->strings, ember_text(function->symbol));

  if (symbol && symbol->value == id) {
    symbol->value = EMBER_ONLY_HASHED;
    ember_intern_add(&self->functions, EMBER_INTERN_KEY(key), id);
  }
}

EmberFunctionId
ember_profile_builder_function(EmberProfileBuilder *self, const EmberFunctionInfo *info)
{
  return add_function(self, info, FALSE);
}

gboolean
ember_profile_builder_locate(EmberProfileBuilder *self, EmberFunctionId function, EmberText file)
{
  const char *kept = ember_profile_builder_intern(self, file);
  EmberFunction *located = &self->profile->functions[function];

  if (!*located->file && *kept && function != EMBER_ROOT) {
    hash_function(self, function);
    located->file = kept;
  }
  return located->file == kept;
}

EmberFunctionId
ember_profile_builder_row(EmberProfileBuilder *self, const char *name, const char *type,
                          EmberKind kind)
{
  EmberFunctionInfo info = {.symbol = ember_text(name), .module = ember_text(type), .kind = kind};

  return add_function(self, &info, TRUE);
}

static guint32
add_file(EmberProfileBuilder *self, const char *file)
{
  return ember_profile_builder_enter(self, &self->files, EMBER_INTERN_KEY(file),
                                     (gpointer *)&self->profile->files, &file, sizeof file,
                                     &self->profile->n_files, &self->file_capacity);
}

guint32
ember_profile_builder_file(EmberProfileBuilder *self, EmberFunctionId function, EmberText file)
{
  const char *kept = ember_profile_builder_intern(self, file);

  if (!*kept || kept == self->profile->functions[function].file)
    return 0;
  if (self->profile->n_files == 0)
    add_file(self, "");
  if (self->profile->n_files == EMBER_MOST_FILES)
    ember_profile_builder_fail_overflow(self);
  return add_file(self, kept);
}

EmberFrameId
ember_profile_builder_add_frame(EmberProfileBuilder *self, EmberFrame frame)
{
  EmberProfile *profile = self->profile;
  EmberFrameId *first = &self->first_frames[frame.function];

  if (*first == EMBER_NONE) {
    if (!ember_profile_builder_charge(self, EMBER_ENTRY_BYTES) ||
        !ember_profile_builder_reserve(self, (gpointer *)&profile->frames, sizeof frame,
                                       profile->n_frames, &self->frame_capacity))
      return EMBER_ROOT;
    *first = profile->n_frames++;
    profile->frames[*first] = frame;
    return *first;
  }
  if (memcmp(&profile->frames[*first], &frame, sizeof frame) == 0)
    return *first;
  return ember_profile_builder_enter(self, &self->frames, EMBER_INTERN_KEY(frame),
                                     (gpointer *)&profile->frames, &frame, sizeof frame,
                                     &profile->n_frames, &self->frame_capacity);
}

EmberFrameId
ember_profile_builder_frame(EmberProfileBuilder *self, EmberFunctionId function, guint32 line,
                            EmberKind kind)
{
  return ember_profile_builder_add_frame(self, (EmberFrame){function, line, kind});
}

static guint32
add_mapping(EmberProfileBuilder *self, EmberMapping mapping)
{
  return ember_profile_builder_enter(self, &self->mappings, EMBER_INTERN_KEY(mapping),
                                     (gpointer *)&self->profile->mappings, &mapping, sizeof mapping,
                                     &self->profile->n_mappings, &self->mapping_capacity);
}

static guint32
add_address(EmberProfileBuilder *self, EmberAddress address)
{
  guint64 key[] = {address.address, address.mapping};

  return ember_profile_builder_enter(
      self, &self->addresses, EMBER_INTERN_KEY(key), (gpointer *)&self->profile->addresses,
      &address, sizeof address, &self->profile->n_addresses, &self->address_capacity);
}

static void
begin_addresses(EmberProfileBuilder *self)
{
  if (self->profile->n_mappings > 0)
    return;
  add_mapping(self, (EmberMapping){"", ""});
  add_address(self, (EmberAddress){0});
}

guint32
ember_profile_builder_mapping(EmberProfileBuilder *self, EmberText path, EmberText build_id,
                              guint64 start, guint64 end, guint64 offset)
{
  begin_addresses(self);
  return add_mapping(self, (EmberMapping){ember_profile_builder_intern(self, path),
                                          ember_profile_builder_intern(self, build_id), start, end,
                                          offset});
}

void
ember_profile_builder_set_gap(EmberProfileBuilder *self, guint32 mapping, EmberSymbolGap gap)
{
  EmberSymbolGap *known = mapping ? &self->profile->mappings[mapping].gap : NULL;

  if (known && gap != EMBER_GAP_NONE && (*known == EMBER_GAP_NONE || *known == EMBER_GAP_NO_LINES))
    *known = gap;
}

void
ember_profile_builder_count_from_base(EmberProfileBuilder *self, guint32 mapping)
{
  if (mapping)
    self->profile->mappings[mapping].counts_from_base = TRUE;
}

guint32
ember_profile_builder_address(EmberProfileBuilder *self, guint32 mapping, guint64 address)
{
  begin_addresses(self);
  return add_address(self, (EmberAddress){address, mapping});
}

EmberFrameId
ember_profile_builder_frame_at(EmberProfileBuilder *self, EmberFunctionId function, guint32 line,
                               EmberKind kind, guint32 mapping, guint64 address)
{
  return ember_profile_builder_add_frame(
      self, (EmberFrame){function, line, kind,
                         .address = ember_profile_builder_address(self, mapping, address)});
}

static gboolean
ends_in(EmberText text, char last)
{
  return text.length > 0 && text.data[text.length - 1] == last;
}

static EmberKind
take_kind_suffix(EmberText *name)
{
  for (EmberKind kind = 0; ends_in(*name, ']') && kind < EMBER_N_KINDS; kind++) {
    const char *suffix = ember_kind_get_suffix(kind);

    if (*suffix && ember_text_has_suffix(*name, suffix)) {
      name->length -= strlen(suffix);
      return kind;
    }
  }
  return EMBER_KIND_UNKNOWN;
}

/* Reads the end of "work (jobs/queue.py:12)". */
static gboolean
find_location(EmberText name, EmberText *file, guint32 *line)
{
  const char *open, *colon;
  gint64 number;

  if (!ends_in(name, ')'))
    return FALSE;
  open = memrchr(name.data, '(', name.length);
  colon = memrchr(name.data, ':', name.length);
  if (!open || !colon || colon < open || open == name.data || open[-1] != ' ' ||
      !ember_text_to_int64(ember_text_between(colon + 1, name.data + name.length - 1), &number) ||
      number < 0 || number > G_MAXINT32)
    return FALSE;
  *file = ember_text_between(open + 1, colon);
  *line = (guint32)number;
  return TRUE;
}

EmberFrameId
ember_profile_builder_named_frame(EmberProfileBuilder *self, EmberText name)
{
  EmberFunctionInfo info = {.symbol = name};
  EmberKind kind = take_kind_suffix(&info.symbol);
  guint32 line = 0;

  /* The kernel's read() is not the C library's, but a method is itself however it was compiled. */
  if (kind == EMBER_KIND_KERNEL)
    info.module = ember_text("[kernel]");
  find_location(info.symbol, &info.file, &line);
  return ember_profile_builder_frame(self, add_function(self, &info, FALSE), line, kind);
}

EmberStackId
ember_profile_builder_stack(EmberProfileBuilder *self, EmberStackId parent, EmberFrameId frame)
{
  EmberProfile *profile = self->profile;
  EmberStackId stack;

  if (G_UNLIKELY(self->error))
    return EMBER_ROOT;
  stack = ember_trie_child(&self->stacks, parent, frame);
  if (stack == profile->n_stacks) {
    profile->n_stacks++;
    profile->stack_parent = self->stacks.parent;
    profile->stack_frame = self->stacks.key;
    if (G_UNLIKELY(stack % STACKS_PER_CHARGE == 0)) {
      ember_profile_builder_charge(self, STACKS_PER_CHARGE * STACK_BYTES);
      if (stack > G_MAXINT32)
        ember_profile_builder_fail_overflow(self);
    }
  }
  return stack;
}

void
ember_profile_builder_expect_stack(EmberProfileBuilder *self, EmberStackId parent,
                                   EmberFrameId frame)
{
  ember_trie_expect(&self->stacks, parent, frame);
}
