/* V8's CPU profile, as Chrome's DevTools, Node.js and Deno save it. */
#include "parsers/ember-format.h"
#include "parsers/formats/v8/ember-v8.h"
#include "parsers/syntax/ember-json-sniff.h"

#include <glib/gi18n.h>

static EmberConfidence
sniff(EmberText head)
{
  static const char *const marks[] = {
      "nodes/callFrame", "nodes/hitCount",          "timeDeltas",
      "head/hitCount",   "profile/nodes/callFrame", NULL,
  };

  if (ember_json_sniff_any(head, marks))
    return EMBER_CONFIDENCE_CERTAIN;
  /* With sorted keys, the old layout's first count lies at the bottom of the tree. */
  if (ember_text_find(head, "\"hitCount\"") && ember_json_sniff(head, "head"))
    return EMBER_CONFIDENCE_LIKELY;
  return ember_json_sniff(head, "samples") ? EMBER_CONFIDENCE_WEAK : EMBER_CONFIDENCE_NONE;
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
  if (profile->nodes->len == 0)
    return ember_json_lacks(json, "nodes", error);

  EmberThreadId thread =
      ember_profile_builder_thread(builder, ember_text("main"), EMBER_UNKNOWN, EMBER_UNKNOWN);
  if (profile->samples->len > 0) {
    ember_v8_profile_add_samples(profile, thread, "time");
  } else {
    ember_profile_builder_note(builder,
                               _("The file lists no samples, so each node’s hit count is shown."));
    ember_v8_profile_add_weights(
        profile, thread,
        ember_add_metric(builder, "samples", EMBER_UNIT_SAMPLES, EMBER_MEASURE_CPU));
  }
  return ember_json_check_yield(json, builder, error);
}

const EmberFormat ember_format_cpuprofile = {"cpuprofile", N_("V8 CPU profile"), sniff, parse};
