/* XXH3: from the library for long texts, as it picks the widest vectors that the processor has, and
 * inline for short ones. */
#include "parsers/io/ember-digest.h"

#include "ember-config.h"

#if EMBER_HAVE_XXHASH_DISPATCH
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

/* Up to here, XXH3 uses no vectors. */
#define LONGEST_SHORT_TEXT 240

static EmberDigest
digest_long_text(EmberText text)
{
  XXH128_hash_t hash = XXH3_128bits(text.data, text.length);

  return (EmberDigest){hash.low64, hash.high64};
}

#define XXH_INLINE_ALL
#include <xxhash.h>

EmberDigest
ember_digest(EmberText text)
{
  XXH128_hash_t hash;

  if (text.length > LONGEST_SHORT_TEXT)
    return digest_long_text(text);
  hash = XXH3_128bits(text.length ? text.data : "", text.length);
  return (EmberDigest){hash.low64, hash.high64};
}
