#include "model/session/ember-view-state.h"

#include "model/base/ember-text.h"

#include <glib/gi18n.h>

#define MAX_FONT_SIZE 500
/* They are found by going through them all. */
#define MOST_NOTES 5000U
#define KEY_MARK ":key"

const char *const ember_view_words[] = {"graph",     "timeline", "heatmap", "call-tree",
                                        "functions", "markers",  "source",  NULL};

/* Checked as it is read, so that a slip does not cost the time of loading. */
static gboolean
check_pattern(const char *text, GError **error)
{
  g_autoptr(EmberPattern) pattern = ember_pattern_new(text, EMBER_SEARCH_REGEX, error);
  return pattern != NULL;
}

static gboolean
check_condition(const char *text, GError **error)
{
  g_auto(EmberCondition) condition = {0};
  return ember_condition_parse(&condition, text, error);
}

static gboolean
read_group(const EmberField *field, const char *option, const char *text, gpointer query,
           GError **error)
{
  static const char *const words[] = {"none", "command", "process", "thread", NULL};
  guint index;
  /* Completion learns the words from the refusal of "?". */
  if (g_str_equal(text, "?"))
    return ember_argument_to_choice(option, text, words, &index, error);
  /* The groupings' own words may be in either case, but a label's key is exact. */
  g_autofree char *word = g_ascii_strdown(text, -1);
  ember_query_set_group(query, word);
  if (((EmberQuery *)query)->group_key)
    ember_query_set_group(query, text);
  return TRUE;
}

static void
write_group(const EmberField *field, gconstpointer query, GPtrArray *options)
{
  if (ember_query_get_group(query))
    ember_field_write(field, options, g_strdup(ember_query_get_group(query)));
}

static gboolean
read_transform(const EmberField *field, const char *option, const char *text, gpointer query,
               GError **error)
{
  ember_query_add_transform(query, field->constant, text, FALSE);
  return TRUE;
}

/* Their order matters, so the first of their fields writes them all. */
static void
write_transforms(const EmberField *field, gconstpointer query, GPtrArray *options)
{
  const GArray *transforms = ((const EmberQuery *)query)->transforms;
  for (guint i = 0; field->constant == 0 && i < transforms->len; i++) {
    const EmberTransform *transform = &g_array_index(transforms, EmberTransform, i);
    ember_field_write(ember_fields_find(field, ember_transform_type_get_option(transform->type)),
                      options, ember_transform_dup_argument(transform));
  }
}

static gboolean
read_lasting(const EmberField *field, const char *option, const char *text, gpointer value,
             GError **error)
{
  EmberDuring *during = value;
  EmberRange range;
  if (!ember_field_range.read(field, option, text, &range, error))
    return FALSE;
  during->least = range.from;
  during->too_long = range.to < EMBER_MAX_TIME ? range.to : 0;
  return TRUE;
}

static void
write_lasting(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const EmberDuring *during = value;
  EmberRange range = {during->least || during->too_long, during->least,
                      during->too_long ? during->too_long : EMBER_MAX_TIME};
  ember_field_range.write(field, &range, options);
}

static gboolean
read_viewport(const EmberField *field, const char *option, const char *text, gpointer value,
              GError **error)
{
  EmberViewport *viewport = value;
  g_auto(GStrv) edges = g_strsplit(text, ":", -1);
  if (g_strv_length(edges) == 2 &&
      ember_argument_to_double(option, edges[0], 0, 1, &viewport->left, NULL) &&
      ember_argument_to_double(option, edges[1], 0, 1, &viewport->right, NULL) &&
      viewport->left < viewport->right)
    return TRUE;
  return ember_usage_error(
      error, _("%s takes LEFT:RIGHT between 0 and 1, such as 0.25:0.5, not “%s”."), option, text);
}

static void
write_viewport(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const EmberViewport *viewport = value;
  g_autofree char *left = ember_argument_from_double(CLAMP(viewport->left, 0, 1));
  g_autofree char *right = ember_argument_from_double(CLAMP(viewport->right, 0, 1));
  if (viewport->left < viewport->right)
    ember_field_write(field, options, g_strconcat(left, ":", right, NULL));
}

static gboolean
read_colors(const EmberField *field, const char *option, const char *text, gpointer value,
            GError **error)
{
  const char *names[EMBER_N_COLOR_SCHEMES + 1] = {NULL};
  for (EmberColorScheme scheme = 0; scheme < EMBER_N_COLOR_SCHEMES; scheme++)
    names[scheme] = ember_color_scheme_to_string(scheme);
  return ember_color_scheme_from_string(text, value) ||
         ember_argument_to_choice(option, text, names, value, error);
}

static void
write_colors(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  ember_field_write(field, options,
                    g_strdup(ember_color_scheme_to_string(*(const EmberColorScheme *)value)));
}

static gboolean
read_note(const EmberField *field, const char *option, const char *text, gpointer value,
          GError **error)
{
  if ((*(GPtrArray **)value)->len >= MOST_NOTES)
    return ember_usage_error(error, _("There can be no more than %u notes."), MOST_NOTES);
  return ember_notes_read(*(GPtrArray **)value, text) ||
         ember_usage_error(error, _("%s takes PATH=TEXT, such as “main;parse=Too slow”, not “%s”."),
                           option, text);
}

static void
write_notes(const EmberField *field, gconstpointer value, GPtrArray *options)
{
  const GPtrArray *notes = *(GPtrArray *const *)value;
  for (guint i = 0; i < notes->len; i++)
    ember_field_write(field, options, ember_note_to_string(notes->pdata[i]));
}

static const EmberFieldType notes_type = {read_note, write_notes, (GBoxedCopyFunc)ember_notes_copy,
                                          (GDestroyNotify)g_ptr_array_unref};
static const EmberFieldType group_type = {read_group, write_group};
static const EmberFieldType transform_type = {read_transform, write_transforms};
static const EmberFieldType lasting_type = {read_lasting, write_lasting};
static const EmberFieldType viewport_type = {read_viewport, write_viewport};
static const EmberFieldType colors_type = {read_colors, write_colors};

static gpointer
get_query(gconstpointer state)
{
  return ((const EmberViewState *)state)->query;
}

#define AT(member) offsetof(EmberViewState, member), NULL
#define IN_QUERY(member) offsetof(EmberQuery, member), get_query
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})
#define TRANSFORM(name, type, help)                                                                \
  {                                                                                                \
    name, QUERY, &transform_type, 0, get_query, N_("REGEX"), help,                                 \
        .constant = EMBER_TRANSFORM_##type, .check = check_pattern                                 \
  }
#define QUERY EMBER_STATE_QUERY
#define COMPARISON EMBER_STATE_COMPARISON
#define VIEW EMBER_STATE_VIEW
#define LOOK EMBER_STATE_LOOK
#define YIELDS EMBER_FIELD_YIELDS

const EmberField ember_view_state_fields[] = {
    {"metric", QUERY, &ember_field_name, IN_QUERY(metric), N_("NAME"),
     N_("Weigh by this metric; “report” lists them")},
    {"thread", QUERY, &ember_field_names, IN_QUERY(thread_patterns), N_("REGEX"),
     N_("Keep threads whose name matches"), .check = check_pattern},
    {"only-thread", QUERY, &ember_field_names, IN_QUERY(thread_labels), N_("LABEL"),
     N_("Keep the thread with exactly this label or id")},
    {"where", QUERY | YIELDS, &ember_field_names, IN_QUERY(where), N_("CONDITION"),
     N_("Keep samples by label: KEY=VALUE, or with !=, =~ or !~"), .check = check_condition},
    {"hide-waiting", QUERY | YIELDS, &ember_field_switch, IN_QUERY(hides_waiting), NULL,
     N_("Leave out the samples of sleeping threads and idle processors")},
    {"range", QUERY, &ember_field_range, IN_QUERY(range), N_("FROM:TO"),
     N_("Keep these seconds from the first sample, TO excluded (billions of instructions or bytes, "
        "if Massif counted those)")},
    {"during", QUERY | YIELDS, &ember_field_name, IN_QUERY(during.name), N_("NAME"),
     N_("Keep the samples within markers of this name")},
    {"lasting", QUERY | YIELDS, &lasting_type, IN_QUERY(during), N_("MIN:MAX"),
     N_("Only within those that last so many seconds, MAX excluded")},
    {"search", QUERY, &ember_field_name, AT(search), N_("REGEX"),
     N_("Mark matching functions and weigh them"), .check = check_pattern},
    {"ignore-case", QUERY, &ember_field_switch, AT(ignores_case), NULL,
     N_("Search without regard to case")},
    {"reverse", QUERY, &ember_field_switch, IN_QUERY(inverted), NULL,
     N_("Bottom-up: start from where the time is spent")},
    {"group", QUERY, &group_type, 0, get_query, N_("WHAT"),
     N_("Head stacks with: none, command, process, thread or a label’s key")},
    {"leaf", QUERY | YIELDS, &ember_field_name, IN_QUERY(leaf_key), N_("KEY"),
     N_("End each stack with the value of this label")},
    {"order", QUERY, &ember_field_choice, IN_QUERY(order), N_("ORDER"),
     N_("Order siblings by: name, heaviest or file"), WORDS("name", "heaviest", "file")},
    {"own", QUERY | YIELDS, &ember_field_names, IN_QUERY(own), N_("REGEX"),
     N_("Own code is what matches by name, package, module or file"), .check = check_pattern},
    {"also-own", QUERY | YIELDS, &ember_field_names, IN_QUERY(also_own), N_("REGEX"),
     N_("Count what matches as own code too"), .check = check_pattern},
    {"not-own", QUERY | YIELDS, &ember_field_names, IN_QUERY(not_own), N_("REGEX"),
     N_("Count what matches as a library"), .check = check_pattern},
    {"fold-inlined", QUERY | YIELDS, &ember_field_switch, IN_QUERY(folds_inlined), NULL,
     N_("Count inlined frames as the function that holds them")},
    TRANSFORM("focus", FOCUS, N_("Keep stacks with a match, starting from it")),
    {"focus-subtree", QUERY, &transform_type, 0, get_query, N_("PATH"),
     N_("Keep the subtree at a path like a;b;c"), .constant = EMBER_TRANSFORM_FOCUS_SUBTREE},
    TRANSFORM("merge", MERGE, N_("Merge matching functions into their callers")),
    TRANSFORM("drop", DROP, N_("Drop the samples that contain a match")),
    TRANSFORM("collapse", COLLAPSE, N_("Fold what a match calls into it")),
    TRANSFORM("collapse-recursion", RECURSION, N_("Fold the recursion of matching functions")),
    TRANSFORM("collapse-direct-recursion", DIRECT_RECURSION,
              N_("The same, only where one calls itself directly")),
    TRANSFORM("collapse-module", MODULE, N_("Make one frame of each run in a matching module")),
    TRANSFORM("collapse-package", PACKAGE, N_("Make one frame of each run in a matching package")),

    {"baseline", EMBER_STATE_BASELINE | EMBER_FIELD_FILENAME, &ember_field_names, AT(baseline),
     N_("FILE"), N_("Compare the other files with this one; several are merged")},
    {"baseline-range", COMPARISON, &ember_field_range, IN_QUERY(baseline_range), N_("FROM:TO"),
     N_("Compare --range with these seconds of the same profile")},
    {"baseline-during", COMPARISON | YIELDS, &ember_field_name, IN_QUERY(baseline_during.name),
     N_("NAME"), N_("Compare with the samples within these markers")},
    {"baseline-lasting", COMPARISON | YIELDS, &lasting_type, IN_QUERY(baseline_during),
     N_("MIN:MAX"), N_("Compare with the markers that last so many seconds")},
    {"absolute", COMPARISON, &ember_field_switch, IN_QUERY(scaling), NULL,
     N_("Compare weights as they are, with no scale"), .constant = EMBER_SCALING_ABSOLUTE},
    {"normalize", COMPARISON, &ember_field_switch, IN_QUERY(scaling), NULL,
     N_("Compare shares of the totals"), .constant = EMBER_SCALING_SHARES},
    /* In no group, so no option: the two above as a menu's choice. */
    {"scaling", 0, &ember_field_choice, IN_QUERY(scaling),
     WORDS("automatic", "absolute", "shares")},
    {"widths", COMPARISON, &ember_field_choice, IN_QUERY(widths), N_("SIDE"),
     N_("Take a comparison’s widths from: after, before or both"),
     WORDS("after", "before", "both")},

    {"view", VIEW, &ember_field_choice, AT(view), N_("VIEW"),
     N_("Show: graph, timeline or heatmap; in the window also call-tree, functions, markers or "
        "source"),
     .words = ember_view_words},
    {"zoom", VIEW, &ember_field_path, AT(zoom), N_("PATH"),
     N_("Zoom to the frame at a path like a;b;c")},
    {"viewport", VIEW, &viewport_type, AT(viewport), N_("LEFT:RIGHT"),
     N_("Show this part of the width, from 0 to 1")},
    {"unfold", VIEW | YIELDS, &ember_field_names, AT(unfolded), N_("FUNCTION"),
     N_("Open a compact graph’s folds that start with this function")},
    {"time-window", VIEW, &ember_field_range, AT(time_window), N_("FROM:TO"),
     N_("Show these seconds of the timeline")},
    {"select", EMBER_STATE_SELECTION | YIELDS, &ember_field_path, AT(selection), N_("PATH"),
     N_("Select the frame at a path like a;b;c")},
    {"frame-note", EMBER_STATE_NOTES | YIELDS, &notes_type, AT(notes), N_("PATH=TEXT"),
     N_("Put a note on the frame at a path like a;b;c")},

    {"inverted", LOOK, &ember_field_switch, AT(style.icicle), NULL,
     N_("An icicle graph, with the root at the top")},
    {"graph", LOOK | YIELDS, &ember_field_choice, AT(style.compact), N_("STYLE"),
     N_("Draw the graph: classic, or compact as the window does"), WORDS("classic", "compact")},
    {"colors", LOOK, &colors_type, AT(style.colors), N_("SCHEME"),
     N_("Colour by: kind, module, package, own or auto; or with a palette: hot, mem, io, "
        "wakeup, chain, java, js, perl, red, green, blue, aqua, yellow, purple "
        "or orange")},
    {"color-by", LOOK, &ember_field_choice, AT(style.diff_by_self), N_("WHAT"),
     N_("Colour a comparison by the change in: total or self"), WORDS("total", "self")},
    {"color-blind", LOOK, &ember_field_switch, AT(style.color_blind), NULL,
     N_("Colours that are safe for colour blindness")},
    {"dark", LOOK, &ember_field_switch, AT(style.dark), NULL, N_("Light on dark")},
    {"fontsize", LOOK, &ember_field_number, AT(style.font_size), N_("PIXELS"),
     N_("The font’s size (12)"), .least = 1, .most = MAX_FONT_SIZE},
    {"raw-names", LOOK, &ember_field_switch, AT(style.raw_names), NULL,
     N_("Leave symbols mangled")},
    {NULL},
};

void
ember_view_state_init(EmberViewState *self)
{
  *self = (EmberViewState){ember_query_new(), g_ptr_array_new_with_free_func(g_free),
                           .unfolded = g_ptr_array_new_with_free_func(g_free),
                           .style = ember_style_default(), .notes = ember_notes_new()};
}

void
ember_view_state_copy(EmberViewState *self, const EmberViewState *from)
{
  EmberViewState copy = *from;
  copy.query = ember_query_copy(from->query);
  for (const EmberField *field = ember_view_state_fields; field->name; field++)
    if (!field->get_part && field->type->copy)
      G_STRUCT_MEMBER(gpointer, &copy, field->offset) =
          field->type->copy(G_STRUCT_MEMBER(gpointer, from, field->offset));
  ember_view_state_clear(self);
  *self = copy;
}

void
ember_view_state_clear(EmberViewState *self)
{
  g_clear_pointer(&self->query, ember_query_free);
  for (const EmberField *field = ember_view_state_fields; field->name; field++)
    if (!field->get_part && field->type->free)
      g_clear_pointer(&G_STRUCT_MEMBER(gpointer, self, field->offset), field->type->free);
  *self = (EmberViewState){0};
}

gboolean
ember_view_state_equal(const EmberViewState *a, const EmberViewState *b)
{
  g_autoptr(GPtrArray) first = ember_fields_list(ember_view_state_fields, EMBER_FIELD_ALL, a, NULL);
  g_autoptr(GPtrArray) second =
      ember_fields_list(ember_view_state_fields, EMBER_FIELD_ALL, b, NULL);
  return g_strv_equal((const char *const *)first->pdata, (const char *const *)second->pdata);
}

GStrv
ember_view_state_to_words(const EmberViewState *self, guint groups)
{
  GPtrArray *words = ember_fields_list(ember_view_state_fields, groups, self, NULL);
  const GArray *transforms = self->query->transforms;

  /* As an option a key is a regular expression, which may match other functions too. */
  for (guint i = 0, next = 0; i < words->len && next < transforms->len; i++) {
    const EmberTransform *transform = &g_array_index(transforms, EmberTransform, next);
    const char *option = ember_transform_type_get_option(transform->type);
    g_autofree char *start = g_strconcat("--", option, "=", NULL);

    if (!g_str_has_prefix(words->pdata[i], start))
      continue;
    next++;
    if (transform->is_key) {
      g_free(words->pdata[i]);
      words->pdata[i] = g_strconcat("--", option, KEY_MARK "=", transform->target, NULL);
    }
  }
  return (GStrv)g_ptr_array_free(words, FALSE);
}

static gboolean
read_word(EmberViewState *self, const char *word, guint groups)
{
  if (!g_str_has_prefix(word, "--"))
    return FALSE;

  const char *equals = strchr(word, '=');
  const char *text = equals ? equals + 1 : NULL;
  g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
  gboolean is_key = g_str_has_suffix(name, KEY_MARK);
  const EmberField *field = ember_view_state_fields;

  name[strlen(name) - (is_key ? strlen(KEY_MARK) : 0)] = '\0';
  while (field->name && !g_str_equal(field->name, name))
    field++;
  if (!field->flags || !field->placeholder != !text || (is_key && field->type != &transform_type))
    return FALSE;
  if (!(field->flags & groups))
    return TRUE;
  if (text && !(field->flags & EMBER_FIELD_FILENAME) && !g_utf8_validate(text, -1, NULL))
    return FALSE;

  if (is_key) {
    ember_query_add_transform(self->query, field->constant, text, TRUE);
  } else if (field->type == &group_type) {
    /* The option would take the label "Thread" for the grouping. */
    ember_query_set_group(self->query, text);
  } else {
    /* A range or a viewport is written to as it is read, so it is tried on another first. */
    g_auto(EmberViewState) trial = {0};
    ember_view_state_init(&trial);
    return ember_field_read(field, &trial, text, NULL) && ember_field_read(field, self, text, NULL);
  }
  return TRUE;
}

gboolean
ember_view_state_read_words(EmberViewState *self, const char *const *words, guint groups,
                            GPtrArray *refused)
{
  gboolean is_whole = TRUE;

  for (; *words; words++) {
    if (read_word(self, *words, groups))
      continue;
    is_whole = FALSE;
    if (refused)
      g_ptr_array_add(refused, ember_text_sanitize(ember_text(*words)));
  }
  if (groups & EMBER_STATE_LOOK)
    ember_style_set_font_size(&self->style, self->style.font_size);
  return is_whole;
}

gboolean
ember_view_state_check(const EmberViewState *self, GError **error)
{
  const EmberDuring *during = &self->query->during, *before = &self->query->baseline_during;
  if (!during->name &&
      (during->least || during->too_long || (!before->name && (before->least || before->too_long))))
    return ember_usage_error(error, "%s", _("Name the markers with --during."));
  return TRUE;
}

EmberSearchFlags
ember_view_state_get_search_flags(const EmberViewState *self)
{
  return EMBER_SEARCH_REGEX | (self->ignores_case ? 0 : EMBER_SEARCH_MATCH_CASE);
}
