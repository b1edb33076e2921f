/* A GFile that gets its profile by itself, as one on a server does. */
#pragma once

#include "parsers/io/ember-load-options.h"

#define EMBER_TYPE_FETCHABLE (ember_fetchable_get_type())
G_DECLARE_INTERFACE(EmberFetchable, ember_fetchable, EMBER, FETCHABLE, GFile)

struct _EmberFetchableInterface {
  GTypeInterface parent;

  /* Blocks. The loader adds the file's name to the error. */
  EmberProfile *(*load)(EmberFetchable *self, const EmberLoadOptions *options,
                        GCancellable *cancellable, GError **error);
};
