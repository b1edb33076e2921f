/* Remembers the id that a piece of text stood for, by its 128-bit hash and without the text.
 * Its size is bounded, so it may decline to. Any thread may look up while one at a time adds. */
#pragma once

#include "model/profile/ember-profile.h"
#include "parsers/io/ember-digest.h"

/* Digests to look up together. Starts all zero; set `length` to 0 to use it again. */
typedef struct {
  EmberDigest *digests;
  guint32 *ids; /* what was found for each, or EMBER_NONE */
  gsize length;
  gsize capacity;
} EmberDigestBatch;

void ember_digest_batch_add(EmberDigestBatch *self, EmberDigest digest);
void ember_digest_batch_clear(EmberDigestBatch *self);

typedef struct _EmberDigestCache EmberDigestCache;

EmberDigestCache *ember_digest_cache_new(void);
void ember_digest_cache_free(EmberDigestCache *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberDigestCache, ember_digest_cache_free)

/* EMBER_NONE if it is not there. */
guint32 ember_digest_cache_find(const EmberDigestCache *self, EmberDigest digest);
/* Looks up many at once, which lets their waits for memory overlap. */
void ember_digest_cache_find_all(const EmberDigestCache *self, EmberDigestBatch *batch);
void ember_digest_cache_add(EmberDigestCache *self, EmberDigest digest, guint32 id);
