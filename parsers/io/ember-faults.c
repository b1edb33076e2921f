#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

void
ember_warn_cut_short(EmberProfileBuilder *builder, guint64 line)
{
  ember_profile_builder_set_cut_short(builder);
  ember_profile_builder_warn(builder, line,
                             _("The file is cut short, so part of the tree may be missing."));
}
