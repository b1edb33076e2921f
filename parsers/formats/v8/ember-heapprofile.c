/* V8's sampling heap profile: a tree of call frames with the bytes that each allocated. */
#include "parsers/ember-format.h"
#include "parsers/formats/v8/ember-v8.h"
#include "parsers/syntax/ember-json-sniff.h"

#include <glib/gi18n.h>

static EmberConfidence
sniff(EmberText head)
{
  static const char *const marks[] = {"head/selfSize", "profile/head/selfSize", "samples/nodeId",
                                      NULL};

  if (ember_json_sniff_any(head, marks))
    return EMBER_CONFIDENCE_CERTAIN;
  /* With sorted keys, the first size lies at the bottom of the tree. */
  if (ember_text_find(head, "\"selfSize\"") && ember_json_sniff(head, "head"))
    return EMBER_CONFIDENCE_LIKELY;
  return EMBER_CONFIDENCE_NONE;
}

static gboolean
parse(EmberInput *input, EmberProfileBuilder *builder, GError **error)
{
  g_autoptr(EmberJson) json = ember_json_new(input);
  g_auto(EmberScripts) scripts = ember_scripts_init(builder);
  g_autoptr(EmberV8Profile) profile = ember_v8_profile_new(&scripts);

  ember_v8_profile_read_document(profile, json);
  if (!ember_json_finish(json, builder, error))
    return FALSE;
  if (!profile->is_nested)
    return ember_json_lacks(json, "head", error);

  ember_v8_profile_add_weights(
      profile, EMBER_NONE,
      ember_add_metric(builder, "bytes", EMBER_UNIT_BYTES, EMBER_MEASURE_IN_USE));
  return ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_heapprofile = {"heapprofile", N_("V8 heap profile"), sniff, parse};
