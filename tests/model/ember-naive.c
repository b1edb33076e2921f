/* Shares no code with the model, and is slow wherever that makes it more obviously right. */
#include "tests/model/ember-naive.h"

#include "model/profile/ember-profile-builder.h"

#define N_SEEDS 600
#define DURATION 100

typedef struct {
  void (*check)(GRand *rand);
} Property;

static void
run_property(gconstpointer data)
{
  const Property *property = data;

  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);

    if (g_test_verbose())
      g_test_message("seed %u", seed);
    property->check(rand);
  }
}

void
ember_naive_add_test(const char *path, void (*check)(GRand *rand))
{
  g_test_add_data_func_full(path, g_memdup2(&(Property){check}, sizeof(Property)), run_property,
                            g_free);
}

static guint
roll(GRand *rand, guint n_sides)
{
  return g_rand_int_range(rand, 0, (gint32)n_sides);
}

static const char *
get_name(char frame)
{
  static const char *const names[] = {
      "p::a",    "p::b",  "q::c", "q::d",     "p::e",     "p::f",     "q::g",     "q::h", "libm.so",
      "libn.so", "p",     "q",    "x [7/70]", "y [7/71]", "x [8/72]", "y [8/73]", "x",    "y",
      "x [7]",   "x [8]", "u",    "v",        "(no k)",   "s",        "t",
  };
  return names[strchr(EMBER_NAIVE_FRAMES, frame) - EMBER_NAIVE_FRAMES];
}

char
ember_naive_letter(const EmberFunction *function)
{
  /* Only "j" is put at the end of stacks; the other labels' leaves are namesakes of their heads. */
  if (g_str_equal(function->module, "(label)") && !strchr("st", function->name[0]))
    return '?';
  for (const char *frame = EMBER_NAIVE_FRAMES; *frame; frame++)
    if (g_str_equal(function->name, get_name(*frame)))
      return *frame;
  return '?';
}

EmberFunctionId
ember_naive_find(const EmberProfile *profile, char letter)
{
  for (EmberFunctionId id = 1; id < profile->n_functions; id++)
    if (ember_naive_letter(&profile->functions[id]) == letter)
      return id;
  return EMBER_NONE;
}

char
ember_naive_row(char frame, EmberTableKind kind)
{
  if (kind == EMBER_TABLE_FUNCTIONS || !strchr(EMBER_NAIVE_FUNCTIONS, frame))
    return frame;
  if (kind == EMBER_TABLE_MODULES)
    return "MNMNMNMN"[frame - 'a'];
  return "PPQQPPQQ"[frame - 'a'];
}

GArray *
ember_naive_samples(GRand *rand, gboolean with_negatives)
{
  GArray *samples = g_array_new(FALSE, TRUE, sizeof(EmberNaiveSample));
  guint n_functions = 2 + roll(rand, 7);

  g_array_set_size(samples, 1 + roll(rand, 40));
  for (guint i = 0; i < samples->len; i++) {
    EmberNaiveSample *sample = &g_array_index(samples, EmberNaiveSample, i);
    guint depth = roll(rand, 9);

    for (guint j = 0; j < depth; j++) {
      sample->stack[j] = sample->recorded[j] = EMBER_NAIVE_FUNCTIONS[roll(rand, n_functions)];
      sample->lines[j] = (char)roll(rand, 4);
    }
    sample->thread = roll(rand, EMBER_NAIVE_THREADS);
    sample->time = i == 0 ? 0 : roll(rand, DURATION);
    sample->weight = i == 0 ? 1 : g_rand_int_range(rand, with_negatives ? -4 : 0, 6);
    sample->calls = depth > 0 && roll(rand, 2) ? (gint64)roll(rand, 5) : EMBER_UNKNOWN;
  }
  return samples;
}

static EmberProfile *
build_profile(const GArray *samples, const EmberNaiveMarker *markers)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  guint metric = ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  EmberProfile *profile;

  for (guint i = 0; i < EMBER_NAIVE_THREADS; i++)
    ember_profile_builder_thread(builder, ember_text(i % 2 ? "y" : "x"), 7 + i / 2, 70 + i);
  EMBER_NAIVE_EACH (sample, samples) {
    EmberStackId stack = EMBER_ROOT;

    for (guint i = 0; sample->stack[i]; i++) {
      EmberFunctionInfo info = {
          ember_text(get_name(sample->stack[i])),
          ember_text(get_name(ember_naive_row(sample->stack[i], EMBER_TABLE_MODULES)))};
      EmberFunctionId function = ember_profile_builder_function(builder, &info);

      stack = ember_profile_builder_stack(
          builder, stack,
          ember_profile_builder_frame(builder, function, sample->lines[i], EMBER_KIND_UNKNOWN));
    }
    EmberSampleId id = ember_profile_builder_sample(builder, stack, sample->thread);
    ember_profile_builder_add_value(builder, id, metric, sample->weight);
    ember_profile_builder_set_time(builder, id, 1000 + sample->time, sample->duration);
    EmberLabelId labels[] = {
        ember_profile_builder_label(builder, ember_text("k"), ember_text(sample->k)),
        ember_profile_builder_label(builder, ember_text("j"), ember_text(sample->j))};
    ember_profile_builder_set_labels(builder, id,
                                     ember_profile_builder_label_set(builder, labels, 2));
    ember_profile_builder_set_calls(builder, id, sample->calls);
  }
  for (guint i = 0; markers && i < EMBER_NAIVE_MARKERS; i++)
    ember_profile_builder_marker(builder, ember_text(markers[i].name), ember_text(""),
                                 markers[i].thread, 1000 + markers[i].start,
                                 markers[i].end - markers[i].start);
  if (markers)
    ember_profile_builder_set_spread(builder, metric);
  profile = ember_profile_builder_finish(builder, NULL);
  g_assert_true(ember_profile_check(profile, NULL));
  return profile;
}

EmberProfile *
ember_naive_profile(const GArray *samples)
{
  return build_profile(samples, NULL);
}

static void
add_random_transform(GRand *rand, EmberQuery *query)
{
  EmberTransformType type = roll(rand, EMBER_N_TRANSFORMS);
  const char *frames = type == EMBER_TRANSFORM_MODULE    ? "MN"
                       : type == EMBER_TRANSFORM_PACKAGE ? "PQ"
                                                         : "aaabbbccdeMP0x";
  const char *first = get_name(frames[roll(rand, strlen(frames))]);
  const char *second = get_name(frames[roll(rand, strlen(frames))]);
  g_autofree char *pattern = g_strdup_printf("^(\\Q%s\\E|\\Q%s\\E)$", first, second);
  g_autofree char *path = g_strconcat(first, roll(rand, 2) ? ";" : NULL, second, NULL);

  if (type == EMBER_TRANSFORM_FOCUS_SUBTREE)
    ember_query_add_transform(query, type, path, TRUE);
  else if (roll(rand, 2))
    ember_query_add_transform(query, type, first, TRUE);
  else
    ember_query_add_transform(query, type, pattern, FALSE);
}

EmberQuery *
ember_naive_query(GRand *rand)
{
  EmberQuery *query = ember_query_new();

  for (guint n = roll(rand, 4); n > 0; n--)
    add_random_transform(rand, query);
  if (roll(rand, 5) == 0)
    g_ptr_array_add(query->thread_patterns, g_strdup("^x$"));
  if (roll(rand, 5) == 0)
    g_ptr_array_add(query->thread_labels, g_strdup(roll(rand, 2) ? "71" : "y [7/71]"));
  query->range.is_set = roll(rand, 4) == 0;
  query->range.from = roll(rand, DURATION / 2);
  query->range.to = roll(rand, DURATION) + 10;
  query->grouping = roll(rand, EMBER_N_GROUPINGS + 1);
  query->order = roll(rand, 2) ? EMBER_ORDER_NAME : EMBER_ORDER_HEAVIEST;
  return query;
}

static gboolean
heads_thread(char frame)
{
  return frame && strchr("0123xy78uvz", frame);
}

static gboolean
is_target(const EmberTransform *transform, char frame)
{
  g_autofree char *quoted = g_strdup_printf("\\Q%s\\E", get_name(frame));

  if (transform->is_key)
    return g_str_equal(transform->target, get_name(frame));
  return !heads_thread(frame) && strstr(transform->target, quoted);
}

/* Where `stack` ends the path `names`, which may leave out a thread's row; -1 if it does not. */
static int
follow_path(const char *stack, char **names)
{
  int at = heads_thread(stack[0]) && !g_str_equal(get_name(stack[0]), names[0]);

  for (; *names; names++, at++)
    if (!stack[at] || !g_str_equal(get_name(stack[at]), *names))
      return -1;
  return at - 1;
}

static gboolean
focus(EmberNaiveSample *sample, const EmberTransform *transform, gboolean keep_rows)
{
  char *stack = sample->stack;
  int from = -1, to = 0;

  if (transform->type == EMBER_TRANSFORM_FOCUS_SUBTREE) {
    g_auto(GStrv) names = g_strsplit(transform->target, ";", -1);

    from = follow_path(stack, names);
  } else {
    for (int i = (int)strlen(stack) - 1; i >= 0; i--)
      from = is_target(transform, stack[i]) ? i : from;
    to = keep_rows && from > 0 && heads_thread(stack[0]);
  }
  if (from >= 0)
    memmove(stack + to, stack + from, strlen(stack + from) + 1);
  return from >= 0;
}

/* Rebuilds the stack frame by frame. FALSE if the sample goes. */
static gboolean
rewrite(EmberNaiveSample *sample, const EmberTransform *transform)
{
  EmberTransformType type = transform->type;
  EmberTableKind kind = type == EMBER_TRANSFORM_MODULE    ? EMBER_TABLE_MODULES
                        : type == EMBER_TRANSFORM_PACKAGE ? EMBER_TABLE_PACKAGES
                                                          : EMBER_TABLE_FUNCTIONS;
  g_autoptr(GString) kept = g_string_new(NULL);

  for (const char *frame = sample->stack; *frame; frame++) {
    char row = ember_naive_row(*frame, kind);
    const char *earlier = strchr(kept->str, row);

    if (!is_target(transform, row)) {
      g_string_append_c(kept, *frame);
      continue;
    }
    if (type == EMBER_TRANSFORM_DROP)
      return FALSE;
    if (type == EMBER_TRANSFORM_COLLAPSE
            ? frame[1]
            : !frame[1] && (type == EMBER_TRANSFORM_MERGE || row != *frame))
      sample->calls = EMBER_UNKNOWN;
    if (type == EMBER_TRANSFORM_RECURSION && earlier)
      g_string_truncate(kept, earlier - kept->str + 1);
    else if (type != EMBER_TRANSFORM_MERGE && (kept->len == 0 || kept->str[kept->len - 1] != row))
      g_string_append_c(kept, row);
    if (type == EMBER_TRANSFORM_COLLAPSE)
      break;
  }
  g_strlcpy(sample->stack, kept->str, sizeof sample->stack);
  return TRUE;
}

static gboolean
apply_to_sample(EmberNaiveSample *sample, const EmberQuery *query)
{
  static const char *const rows[] = {NULL, "xyxy", "7788", "0123", NULL};
  gboolean is_kept = (query->thread_patterns->len == 0 && query->thread_labels->len == 0) ||
                     (query->thread_patterns->len > 0 && sample->thread % 2 == 0) ||
                     (query->thread_labels->len > 0 && sample->thread == 1);

  if (rows[query->grouping])
    g_snprintf(sample->stack, sizeof sample->stack, "%c%.10s",
               rows[query->grouping][sample->thread], sample->recorded);
  if (query->group_key)
    g_snprintf(sample->stack, sizeof sample->stack, "%c%.10s", *sample->k ? *sample->k : 'z',
               sample->recorded);
  if (query->leaf_key)
    g_strlcat(sample->stack, sample->j, sizeof sample->stack);
  for (guint i = 0; is_kept && i < query->transforms->len; i++) {
    const EmberTransform *transform = &g_array_index(query->transforms, EmberTransform, i);

    is_kept = transform->type <= EMBER_TRANSFORM_FOCUS_SUBTREE
                  ? focus(sample, transform, query->grouping != EMBER_GROUP_DEFAULT)
                  : rewrite(sample, transform);
  }
  if (query->range.is_set &&
      (sample->time < query->range.from || sample->time >= query->range.to)) {
    sample->weight = 0;
    sample->calls = MIN(sample->calls, 0);
  }
  return is_kept;
}

GArray *
ember_naive_apply(const GArray *samples, const EmberQuery *query)
{
  GArray *left = g_array_new(FALSE, FALSE, sizeof(EmberNaiveSample));

  EMBER_NAIVE_EACH (sample, samples) {
    EmberNaiveSample copy = *sample;

    if (apply_to_sample(&copy, query))
      g_array_append_val(left, copy);
  }
  return left;
}

EmberNaiveRun
ember_naive_run(GRand *rand)
{
  EmberNaiveRun self = {ember_naive_samples(rand, FALSE)};

  EMBER_NAIVE_EACH (sample, self.samples) {
    gboolean is_first = (gpointer)sample == self.samples->data;

    sample->k[0] = "uv"[roll(rand, is_first ? 2 : 3)];
    sample->j[0] = "st"[roll(rand, is_first ? 2 : 3)];
    sample->duration = roll(rand, 2) ? roll(rand, 40) : 0;
    sample->weight = sample->duration && roll(rand, 2) ? sample->duration : sample->weight;
  }
  for (guint i = 0; i < EMBER_NAIVE_MARKERS; i++) {
    gint64 start = (gint64)roll(rand, DURATION + 20) - 10;

    self.markers[i] = (EmberNaiveMarker){
        i % 4 ? "m" : "n", roll(rand, 4) ? roll(rand, EMBER_NAIVE_THREADS) : EMBER_NONE, start,
        start + roll(rand, 40)};
  }
  self.profile = build_profile(self.samples, self.markers);
  return self;
}

void
ember_naive_run_clear(EmberNaiveRun *self)
{
  g_array_unref(self->samples);
  g_object_unref(self->profile);
}

void
ember_naive_add_labels(GRand *rand, EmberQuery *query)
{
  static const char *const conditions[] = {
      "k=u", "k=v", "k=",   "k!=u", "k!=",      "k=~v",      "k!~u",
      "j=s", "j=t", "j!=t", "j=~s", "thread=x", "thread!=y", "process=x"};

  for (guint n = roll(rand, 4); n > 0; n--)
    g_ptr_array_add(query->where, g_strdup(conditions[roll(rand, G_N_ELEMENTS(conditions))]));
  if (roll(rand, 3) == 0)
    ember_query_set_group(query, "k");
  query->leaf_key = roll(rand, 3) ? NULL : g_strdup("j");
  if (roll(rand, 2))
    query->during =
        (EmberDuring){g_strdup(roll(rand, 4) ? "m" : "n"), roll(rand, 2) ? roll(rand, 20) : 0,
                      roll(rand, 2) ? 15 + roll(rand, 20) : 0};
}

/* Values are one letter long, so a pattern is just a value. */
static gboolean
meets_conditions(const EmberNaiveSample *sample, const GPtrArray *where)
{
  static const char *const keys[] = {"k", "j", "thread", "process"};
  const char *values[] = {sample->k, sample->j, sample->thread % 2 ? "y" : "x", "x"};

  for (guint key = 0; key < G_N_ELEMENTS(keys); key++) {
    gboolean is_asked = FALSE, is_found = FALSE;

    for (guint i = 0; i < where->len; i++) {
      if (!g_str_has_prefix(where->pdata[i], keys[key]))
        continue;
      const char *rest = (const char *)where->pdata[i] + strlen(keys[key]);
      gboolean is_equal = g_str_equal(rest + strspn(rest, "=!~"), values[key]);

      if (rest[0] == '!' ? is_equal : rest[1] == '~' && !is_equal)
        return FALSE;
      is_asked |= rest[0] == '=' && rest[1] != '~';
      is_found |= rest[0] == '=' && rest[1] != '~' && is_equal;
    }
    if (is_asked && !is_found)
      return FALSE;
  }
  return TRUE;
}

static gboolean
keeps_moment(const EmberNaiveRun *self, const EmberQuery *query, guint thread, gint64 time)
{
  const EmberDuring *during = &query->during;
  gboolean is_marked = !during->name;

  for (const EmberNaiveMarker *it = self->markers;
       !is_marked && it < self->markers + EMBER_NAIVE_MARKERS; it++)
    is_marked = g_str_equal(it->name, during->name) &&
                (it->thread == EMBER_NONE || it->thread == thread) && it->start <= time &&
                time < it->end && it->end - it->start >= during->least &&
                (!during->too_long || it->end - it->start < during->too_long);
  return is_marked &&
         (!query->range.is_set || (query->range.from <= time && time < query->range.to));
}

GArray *
ember_naive_run_apply(const EmberNaiveRun *self, const EmberQuery *query)
{
  GArray *left = g_array_new(FALSE, FALSE, sizeof(EmberNaiveSample));

  EMBER_NAIVE_EACH (sample, self->samples) {
    EmberNaiveSample copy = *sample;
    gint64 ticks = MAX(sample->duration, 1);

    if (!meets_conditions(sample, query->where) || !apply_to_sample(&copy, query))
      continue;
    copy.weight = 0;
    for (gint64 tick = 0; tick < ticks; tick++)
      if (keeps_moment(self, query, sample->thread, sample->time + tick))
        copy.weight += sample->weight * (tick + 1) / ticks - sample->weight * tick / ticks;
    g_array_append_val(left, copy);
  }
  return left;
}

gint64
ember_naive_total(const GArray *samples, const char *frames)
{
  gint64 total = 0;

  EMBER_NAIVE_EACH (sample, samples)
    total += strpbrk(sample->stack, frames) ? sample->weight : 0;
  return total;
}

/* The weight of the stacks that start with `path`, or with `exactly` of those that are it. */
static gint64
weigh_path(const GArray *samples, const char *path, gboolean exactly)
{
  gint64 sum = 0;

  EMBER_NAIVE_EACH (sample, samples)
    if (exactly ? g_str_equal(sample->stack, path) : g_str_has_prefix(sample->stack, path))
      sum += sample->weight;
  return sum;
}

gint64
ember_naive_magnitude(const GArray *samples)
{
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  gint64 sum = 0;

  EMBER_NAIVE_EACH (sample, samples)
    if (g_hash_table_add(seen, sample->stack))
      sum += ABS(weigh_path(samples, sample->stack, TRUE));
  return sum;
}

static char *
spell_path(EmberViewTree *view_tree, const EmberBranch *branch)
{
  GString *path = g_string_new(NULL);

  for (; branch && branch->function != EMBER_ROOT; branch = branch->parent)
    g_string_prepend_c(path, ember_naive_letter(ember_view_tree_get_function(view_tree, branch)));
  return g_string_free(path, FALSE);
}

static void
assert_children_tile(EmberViewTree *view_tree, EmberBranch *branch)
{
  EmberOrder order = ember_view_tree_get_tree(view_tree)->query->order;
  gboolean has_children = ember_view_tree_has_children(view_tree, branch);
  guint32 n_children;
  const EmberBranch *children = ember_view_tree_get_children(view_tree, branch, &n_children);
  gint64 offset = branch->offset;

  g_assert_cmpint(has_children, ==, n_children > 0);
  g_assert_cmpint(has_children, ==, ember_view_tree_has_children(view_tree, branch));
  for (guint32 i = 0; i < n_children; offset += children[i++].width) {
    g_assert_cmpint(children[i].offset, ==, offset);
    if (i > 0 && order == EMBER_ORDER_HEAVIEST)
      g_assert_cmpint(children[i - 1].width, >=, children[i].width);
    if (i > 0 && order == EMBER_ORDER_NAME)
      g_assert_cmpstr(ember_view_tree_get_function(view_tree, &children[i - 1])->name, <,
                      ember_view_tree_get_function(view_tree, &children[i])->name);
  }
  g_assert_cmpint(offset, <=, branch->offset + branch->width);
}

static void
assert_all_shown(const GArray *samples, GHashTable *shown)
{
  EMBER_NAIVE_EACH (sample, samples)
    if (weigh_path(samples, sample->stack, TRUE) != 0)
      g_assert_true(g_hash_table_contains(shown, sample->stack));
}

void
ember_naive_assert_view_tree(EmberViewTree *view_tree, const GArray *samples,
                             const GArray *baseline)
{
  g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  EmberBranch *root = ember_view_tree_get_root(view_tree);
  gboolean has_own_self = !ember_view_tree_is_inverted(view_tree);

  for (EmberBranch *branch = root; branch;
       branch = ember_view_tree_next(view_tree, branch, root, TRUE)) {
    char *path = spell_path(view_tree, branch);

    g_assert_true(g_hash_table_add(shown, path));
    g_assert_cmpint(branch->total, ==, weigh_path(samples, path, FALSE));
    g_assert_cmpint(branch->baseline_total, ==, baseline ? weigh_path(baseline, path, FALSE) : 0);
    if (has_own_self) {
      g_assert_cmpint(branch->self, ==, weigh_path(samples, path, TRUE));
      g_assert_cmpint(branch->baseline_self, ==, baseline ? weigh_path(baseline, path, TRUE) : 0);
    }
    assert_children_tile(view_tree, branch);
  }
  assert_all_shown(samples, shown);
  if (baseline)
    assert_all_shown(baseline, shown);
}

EmberNaiveCase
ember_naive_case(GRand *rand, EmberQuery *query)
{
  EmberNaiveCase self = {.recorded = ember_naive_samples(rand, roll(rand, 4) == 0), .query = query};

  self.profile = ember_naive_profile(self.recorded);
  self.samples = ember_naive_apply(self.recorded, query);
  self.tree = ember_test_tree(self.profile, query);
  return self;
}

void
ember_naive_case_clear(EmberNaiveCase *self)
{
  g_object_unref(self->tree);
  g_array_unref(self->samples);
  ember_query_free(self->query);
  g_object_unref(self->profile);
  g_array_unref(self->recorded);
}
