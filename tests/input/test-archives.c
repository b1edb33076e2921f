/* zip, tar, xz and bzip2: one profile or several, among other files, cut, damaged and explosive. */
#include "tests/support/ember-test-archive.h"
#include "tests/support/ember-test-formats.h"

#define ONE "main;one 3\n"
#define TWO "main;two 4\n"
#define TEXT ember_test_bytes_text
#define ENTRIES(...) ((const EmberTestEntry[]){__VA_ARGS__, {NULL}})
#define ZIP(...) ember_test_pack("zip", NULL, NULL, ENTRIES(__VA_ARGS__))

typedef struct {
  const char *name, *format, *filter, *options;
} Packing;

static const Packing packings[] = {
    {"zip", "zip"},
    {"stored-zip", "zip", NULL, "compression=store"},
    {"tar", "pax"},
    {"gnu-tar-gz", "gnutar", "gzip"},
    {"tar-xz", "ustar", "xz", "compression-level=0"},
    {"tar-bz2", "ustar", "bzip2", "compression-level=1"},
    {"xz", "raw", "xz", "compression-level=0"},
    {"bz2", "raw", "bzip2", "compression-level=1"},
};

static GBytes *
pack(const Packing *packing, const EmberTestEntry *entries)
{
  return ember_test_pack(packing->format, packing->filter, packing->options, entries);
}

static GBytes *
pack_many_lines(const Packing *packing)
{
  g_autoptr(GString) content = g_string_new(NULL);

  for (guint i = 0; i < 30000; i++)
    g_string_append_printf(content, "main;f%u 1000000\n", i * 2654435761U);
  return pack(packing, ENTRIES({"p", ember_text(content->str)}));
}

static void
test_one(gconstpointer packing)
{
  g_autoptr(GBytes) file = pack(packing, ENTRIES({"p", ember_text(ONE)}));
  g_autoptr(EmberProfile) profile = ember_test_load("folded", TEXT(file));

  ember_test_assert_stacks(profile, NULL, ONE);
  g_assert_cmpuint(profile->warnings->len + profile->notes->len, ==, 0);
}

/* Wherever the cut falls, no count may lose its last digits. */
static void
test_cut_short(gconstpointer packing)
{
  g_autoptr(GBytes) file = pack_many_lines(packing);
  EmberText whole = TEXT(file);

  for (gsize length = whole.length / 2; length < whole.length * 0.95; length += whole.length / 11) {
    g_autoptr(EmberProfile) profile =
        ember_test_try_load((EmberText){whole.data, length}, NULL, NULL);

    g_assert_nonnull(profile);
    g_assert_true(profile->is_cut_short);
    ember_test_assert_warning(profile, 0, "cut short");
    g_assert_cmpint(profile->metrics[0].total, ==, (gint64)profile->n_samples * 1000000);
  }
}

static void
test_damaged(gconstpointer data)
{
  const Packing *packing = data;
  g_autoptr(GByteArray) file = g_bytes_unref_to_array(pack_many_lines(packing));

  /* tar has a checksum only for its headers. */
  file->data[g_str_equal(packing->name, "tar") ? 0 : file->len / 2] ^= 1;
  ember_test_refuse(NULL, (EmberText){(char *)file->data, file->len}, EMBER_ERROR_MALFORMED,
                    "damaged");
}

static void
test_other_files(void)
{
  g_autoptr(GBytes) file =
      ZIP({"VERSION", ember_text("build 1234\n")}, {"bug/"}, {"bug/empty"},
          {"bug/READ\033[2JME", ember_text("It is slow.\n")}, {"bug/cpu", ember_text(ONE)},
          {"__MACOSX/bug/._cpu", ember_text(TWO)}, {"bug/pid", ember_text("java 77\n")});
  g_autoptr(EmberProfile) profile = ember_test_load("folded", TEXT(file));

  ember_test_assert_stacks(profile, NULL, ONE);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
  g_assert_cmpstr(profile->notes->pdata[0], ==,
                  "Passed over in the archive: empty, READ␛[2JME, VERSION, pid");
}

static void
list_offer(const char *path, EmberProfile *profile, gpointer list)
{
  g_string_append_printf(list, "%s=%d ", path, (int)profile->metrics[0].total);
}

static void
test_several(void)
{
  g_autoptr(GBytes) two = ember_test_gzip(ember_text(TWO));
  g_autoptr(GBytes) inner = ZIP({"zwölf.gz", TEXT(two)});
  g_autoptr(GBytes) file = ember_test_pack(
      "ustar", "xz", NULL, ENTRIES({"a/one", ember_text(ONE)}, {"b.zip", TEXT(inner)}));
  g_autoptr(GString) offers = g_string_new(NULL);
  EmberLoadOptions options = {.offer = list_offer, .offer_data = offers};
  g_autoptr(EmberProfile) merged = ember_test_try_load(TEXT(file), &options, NULL);
  g_autoptr(EmberProfile) chosen =
      ember_test_try_load(TEXT(file), &(EmberLoadOptions){.entry = "b.zip/zwölf.gz"}, NULL);
  g_autoptr(GError) error = NULL;

  ember_test_assert_stacks(merged, NULL, ONE TWO);
  g_assert_cmpstr(offers->str, ==, "a/one=3 b.zip/zwölf.gz=4 ");
  ember_test_assert_stacks(chosen, NULL, TWO);
  g_assert_null(ember_test_try_load(TEXT(file), &(EmberLoadOptions){.entry = "one"}, &error));
  g_assert_nonnull(strstr(error->message, "no profile called “one”. Its files are: a/one, b.zip/"));
}

static void
test_broken_profile(void)
{
  EmberTestEntry broken = {"bad.json", ember_text("{\"traceEvents\": []}")};
  g_autoptr(GBytes) alone = ZIP(broken);
  g_autoptr(GBytes) beside = ZIP(broken, {"good", ember_text(ONE)});
  g_autoptr(EmberProfile) profile = ember_test_load("folded", TEXT(beside));

  ember_test_assert_warning(profile, 0, "Left out bad.json: ");
  ember_test_refuse(NULL, TEXT(alone), EMBER_ERROR_EMPTY, "input: bad.json: ");
}

static void
test_refusals(void)
{
  g_autoptr(GBytes) locked =
      ember_test_pack("zip", NULL, "encryption=traditional", ENTRIES({"p", ember_text(ONE)}));
  g_autoptr(GBytes) other = ZIP({"README", ember_text("Nothing here.\n")});
  g_autoptr(GBytes) nested = ZIP({"p", ember_text(ONE)});

  ember_test_refuse(NULL, TEXT(locked), EMBER_ERROR_UNSUPPORTED, "encrypted");
  ember_test_refuse(NULL, TEXT(other), EMBER_ERROR_UNKNOWN_FORMAT,
                    "no profile. Its files are: README");
  ember_test_refuse(NULL, ember_text("PK\3\4\x14"), EMBER_ERROR_MALFORMED, "cut short");
  for (guint i = 0; i < 3; i++) {
    g_autoptr(GBytes) inner = nested;

    nested = ZIP({"z", TEXT(inner)});
  }
  ember_test_refuse(NULL, TEXT(nested), EMBER_ERROR_UNKNOWN_FORMAT, "many times over");
}

/* One copy of the entry is within the limit, and twenty are not. */
static void
assert_limit_is_shared(EmberText content)
{
  EmberLimits limits = *ember_limits_get_default();
  EmberLoadOptions options = {.limits = &limits};
  g_autoptr(GBytes) inner = ZIP({"filling", content});
  EmberTestEntry entries[22] = {{"p", ember_text(ONE)}, {"z", TEXT(inner)}};
  g_autoptr(GBytes) few = ember_test_pack("ustar", "xz", NULL, entries);
  g_autoptr(GError) error = NULL;

  for (guint i = 2; i < 21; i++)
    entries[i] = entries[1];
  g_autoptr(GBytes) many = ember_test_pack("ustar", "xz", NULL, entries);
  limits.most[EMBER_LIMIT_MEMORY] = 2 << 20;
  g_autoptr(EmberProfile) profile = ember_test_try_load(TEXT(few), &options, &error);
  g_assert_no_error(error);
  g_assert_nonnull(profile);
  g_assert_null(ember_test_try_load(TEXT(many), &options, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

static void
test_limits(void)
{
  g_autofree char *zeros = g_malloc0(200000);

  assert_limit_is_shared((EmberText){zeros, 200000});
  assert_limit_is_shared(ember_text(TWO));
}

int
main(int argc, char **argv)
{
  static const struct {
    const char *name;
    GTestDataFunc run;
  } tests[] = {{"one", test_one}, {"cut-short", test_cut_short}, {"damaged", test_damaged}};

  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(packings); i++) {
    for (gsize k = 0; k < G_N_ELEMENTS(tests); k++) {
      g_autofree char *path = g_strjoin("/", "", packings[i].name, tests[k].name, NULL);

      g_test_add_data_func(path, &packings[i], tests[k].run);
    }
  }
  g_test_add_func("/archives/other-files", test_other_files);
  g_test_add_func("/archives/several", test_several);
  g_test_add_func("/archives/broken-profile", test_broken_profile);
  g_test_add_func("/archives/refusals", test_refusals);
  g_test_add_func("/archives/limits", test_limits);
  return g_test_run();
}
