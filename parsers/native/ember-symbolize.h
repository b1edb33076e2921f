/* Names for the frames that a file gives only as an address in a module. */
#pragma once

#include "model/profile/ember-profile-builder.h"
#include "parsers/io/ember-load-options.h"

/* Those are frames with a mapping whose symbol is "0x1f" or ends in "+0x1f". Run it when all
 * samples are in. `file` is where the profile lies; it and `cancellable` may be NULL. */
void ember_symbolize(EmberProfileBuilder *builder, const EmberLoadOptions *options, GFile *file,
                     GCancellable *cancellable);
