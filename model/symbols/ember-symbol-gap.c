#include "model/symbols/ember-symbol-gap.h"

#include <glib/gi18n.h>

const char *
ember_symbol_gap_describe(EmberSymbolGap gap)
{
  switch (gap) {
  case EMBER_GAP_NOT_FOUND:
    return _("not found");
  case EMBER_GAP_OTHER_BUILD:
    return _("the file here has another build id");
  case EMBER_GAP_REPLACED:
    return _("the file here is not the one that was recorded");
  case EMBER_GAP_UNIDENTIFIED:
    return _("no build id was recorded to check the file against");
  case EMBER_GAP_STRIPPED:
    return _("stripped, and no debug file was found");
  case EMBER_GAP_OTHER_KERNEL:
    return _("another kernel is running");
  case EMBER_GAP_HIDDEN_KERNEL:
    return _("kernel.kptr_restrict hides the kernel’s addresses");
  case EMBER_GAP_NO_JIT_MAP:
    return _("the runtime’s map of its compiled code was not found");
  case EMBER_GAP_NO_LINES:
    return _("no debug information, so no source lines");
  default:
    return "";
  }
}
