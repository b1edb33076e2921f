/* What the readers of finished graphs share. */
#include "parsers/formats/flamegraph/ember-picture.h"

#include "model/base/ember-error.h"

#include <glib/gi18n.h>

EmberFrameId
ember_picture_restate_kind(EmberProfileBuilder *builder, EmberFrameId frame, EmberKind kind)
{
  if (kind == EMBER_KIND_UNKNOWN)
    return frame;
  EmberFrame known = ember_profile_builder_peek(builder)->frames[frame];
  return ember_profile_builder_frame(builder, known.function, known.line, kind);
}

EmberKind
ember_picture_kind_of_type(gint64 type)
{
  static const EmberKind KINDS[] = {
      EMBER_KIND_INTERPRETED, EMBER_KIND_JIT,    EMBER_KIND_INLINED, EMBER_KIND_NATIVE,
      EMBER_KIND_CPP,         EMBER_KIND_KERNEL, EMBER_KIND_C1,
  };
  return type >= 0 && type < (gint64)G_N_ELEMENTS(KINDS) ? KINDS[type] : EMBER_KIND_UNKNOWN;
}

void
ember_picture_note_dropped_frames(EmberProfileBuilder *builder)
{
  ember_profile_builder_note(builder, _("The picture does not record which frames it left out. Any "
                                        "that it did count as their parent’s self weight."));
}

void
ember_picture_note_differential(EmberProfileBuilder *builder)
{
  ember_profile_builder_note(builder, _("This is a differential graph. The figures are those of "
                                        "the profile that gave it its widths."));
}

void
ember_picture_warn_of_missing_count(EmberProfileBuilder *builder, guint64 line)
{
  ember_profile_builder_warn(builder, line,
                             _("A frame has no count that can be read, so its self weight is "
                               "counted as its parent’s."));
}

gboolean
ember_picture_refuse_empty(GError **error)
{
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                      _("The graph has no frames with a name and a count."));
  return FALSE;
}
