#include "model/base/ember-error.h"

GQuark
ember_error_quark(void)
{
  return g_quark_from_static_string("ember-error-quark");
}
