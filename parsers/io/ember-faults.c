#include "parsers/io/ember-faults.h"

#include <glib/gi18n.h>

void
ember_warn_cut_short(EmberProfileBuilder *builder, guint64 line)
{
  ember_profile_builder_set_cut_short(builder);
  ember_profile_builder_warn(builder, line,
                             _("The file is cut short, so part of the tree may be missing."));
}

void
ember_warn_cut_at_byte(EmberProfileBuilder *builder, guint64 offset)
{
  ember_profile_builder_set_cut_short(builder);
  ember_profile_builder_warn(
      builder, 0, _("The profile is cut short or damaged at byte %llu; the rest was not read."),
      (unsigned long long)offset);
}

void
ember_warn_damaged_records(EmberProfileBuilder *builder, gulong count)
{
  if (count)
    ember_profile_builder_warn(
        builder, 0,
        ngettext("Skipped %lu record that is damaged or refers to what the file does not hold.",
                 "Skipped %lu records that are damaged or refer to what the file does not hold.",
                 count),
        count);
}

void
ember_warn_lost_records(EmberProfileBuilder *builder, gulong count)
{
  if (count)
    ember_profile_builder_warn(builder, 0,
                               ngettext("The profiler lost %lu record, so totals may be too low.",
                                        "The profiler lost %lu records, so totals may be too low.",
                                        count),
                               count);
}
