/* Remembers the id that a piece of text stood for, by its 128-bit hash and without the text.
 * Its size is bounded, so it may forget. */
#pragma once

#include "model/profile/ember-profile.h"
#include "model/profile/ember-text.h"

typedef struct {
  guint64 low;
  guint64 high;
} EmberDigest;

EmberDigest ember_digest(EmberText text);

typedef struct _EmberDigestCache EmberDigestCache;

EmberDigestCache *ember_digest_cache_new(void);
void ember_digest_cache_free(EmberDigestCache *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberDigestCache, ember_digest_cache_free)

/* EMBER_NONE if it is not there. */
guint32 ember_digest_cache_find(const EmberDigestCache *self, EmberDigest digest);
void ember_digest_cache_add(EmberDigestCache *self, EmberDigest digest, guint32 id);
