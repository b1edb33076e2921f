/* The profiles and stack dumps that Go prints as text. */
#include "parsers/formats/go-text/ember-go-text.h"

#include "parsers/formats/pprof/ember-pprof-types.h"

#include <glib/gi18n.h>

guint
ember_go_add_count(EmberProfileBuilder *builder, const char *name)
{
  g_autofree char *measure = ember_pprof_dup_measure(name);
  guint metric = ember_profile_builder_metric(builder, name, EMBER_UNIT_COUNT,
                                              g_str_equal(name, "goroutine") ? "goroutines" : name);

  ember_profile_builder_set_measure(builder, metric, measure);
  return metric;
}

EmberFrameId
ember_go_frame(EmberProfileBuilder *builder, EmberText function, EmberText place, EmberKind kind)
{
  guint32 line;
  EmberFunctionInfo info = {.symbol = function, .file = ember_dump_split_line(place, &line)};

  return ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info), line,
                                     kind);
}

/* Takes the next string as %q writes it. Of its escapes, only \" and \\ are undone. */
static gboolean
take_quoted(EmberText *text, GString *string)
{
  const char *start = ember_text_find(*text, "\"");

  g_string_truncate(string, 0);
  for (gsize i = start ? (gsize)(start - text->data) + 1 : text->length; i < text->length; i++) {
    if (text->data[i] == '"') {
      *text = ember_text_after(*text, i + 1);
      return TRUE;
    }
    if (text->data[i] == '\\' && i + 1 < text->length && strchr("\"\\", text->data[i + 1]))
      i++;
    g_string_append_c(string, text->data[i]);
  }
  return FALSE;
}

void
ember_go_read_labels(EmberProfileBuilder *builder, EmberText text, GArray *labels)
{
  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GString) value = g_string_new(NULL);

  while (take_quoted(&text, key) && take_quoted(&text, value) &&
         ember_profile_builder_charge(builder, sizeof(EmberLabelId))) {
    EmberLabelId label = ember_profile_builder_label(builder, (EmberText){key->str, key->len},
                                                     (EmberText){value->str, value->len});
    g_array_append_val(labels, label);
  }
}

void
ember_go_take_labels(EmberProfileBuilder *builder, EmberSampleId sample, GArray *labels)
{
  ember_profile_builder_set_labels(
      builder, sample,
      ember_profile_builder_label_set(builder, (gpointer)labels->data, labels->len));
  g_array_set_size(labels, 0);
}

static EmberConfidence
sniff(EmberText head)
{
  if (ember_go_is_counted(head))
    return EMBER_CONFIDENCE_CERTAIN;
  return ember_go_is_dump(head) ? EMBER_CONFIDENCE_LIKELY : EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  if (ember_go_is_counted(ember_input_peek(input, 4096)))
    return ember_go_read_counted(input, builder, error);
  ember_go_read_dump(input, builder);
  return TRUE;
}

const EmberFormat ember_format_go_text = {
    .id = "go-text",
    .name = N_("Go goroutine dump or text profile"),
    .sniff = sniff,
    .parse = parse,
};
