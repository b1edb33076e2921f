/* Unpacks a compressed block that lies inside a profile. */
#include "parsers/io/ember-inflate.h"

#include <zstd.h>

GString *
ember_inflate(EmberText packed, GZlibCompressorFormat format, EmberProfileBuilder *builder)
{
  g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(format);
  g_autoptr(GString) plain = g_string_new(NULL);
  GConverterResult result;

  do {
    char block[16 * 1024];
    gsize n_read = 0, n_written = 0;

    result = g_converter_convert(G_CONVERTER(zlib), packed.data, packed.length, block, sizeof block,
                                 G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL);
    if (result == G_CONVERTER_ERROR || !ember_profile_builder_charge(builder, n_written))
      return NULL;
    packed = ember_text_after(packed, n_read);
    g_string_append_len(plain, block, (gssize)n_written);
  } while (result != G_CONVERTER_FINISHED);
  return g_steal_pointer(&plain);
}

GString *
ember_inflate_zstd(EmberText packed, EmberProfileBuilder *builder)
{
  ZSTD_DCtx *context = ZSTD_createDCtx();
  ZSTD_inBuffer in = {packed.data, packed.length};
  g_autoptr(GString) plain = g_string_new(NULL);
  gboolean is_sound = context != NULL;

  for (size_t wanted = 1; is_sound && (wanted > 0 || in.pos < in.size);) {
    char block[16 * 1024];
    ZSTD_outBuffer out = {block, sizeof block};

    wanted = ZSTD_decompressStream(context, &out, &in);
    is_sound = !ZSTD_isError(wanted) && (wanted == 0 || out.pos > 0 || in.pos < in.size) &&
               ember_profile_builder_charge(builder, out.pos);
    g_string_append_len(plain, block, (gssize)out.pos);
  }
  ZSTD_freeDCtx(context);
  return is_sound ? g_steal_pointer(&plain) : NULL;
}
