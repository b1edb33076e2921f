/* Unpacks a compressed block that lies inside a profile. */
#pragma once

#include "model/profile/ember-profile-builder.h"

/* NULL if it is damaged, or once `builder` has failed. The result is charged to `builder`. */
GString *ember_inflate(EmberText packed, GZlibCompressorFormat format,
                       EmberProfileBuilder *builder);
/* The same for zstd. */
GString *ember_inflate_zstd(EmberText packed, EmberProfileBuilder *builder);
