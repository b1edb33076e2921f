/* Which files give names, and which never do. */
#include "tests/native/ember-test-debuginfod.h"
#include "tests/native/ember-test-elf.h"
#include "tests/native/ember-test-perf.h"
#include "tests/support/ember-test-archive.h"
#include "tests/support/ember-test-home.h"

#include <glib/gstdio.h>
#include <sys/stat.h>
#include <utime.h>

#define START 0x400000
#define ID 0xab
#define RIGHT ((EmberTestElf){"main stir", ID})
#define WRONG ((EmberTestElf){"wrong wrong", 0xcd})
#define NAMED "main;stir 1\n"
#define UNNAMED "[cook];[cook] 1\n"

/* The recorded program is bin/cook. */
static EmberTestPerf *
record(gboolean has_build_id, guint64 inode)
{
  EmberTestPerf *perf = ember_test_perf_new();

  ember_test_perf_clock(perf, 0);
  ember_test_perf_map(perf, 1, 1, ember_test_home_path("bin/cook"), START, 0x2000, 0, inode);
  if (has_build_id)
    ember_test_perf_build_id(perf, ember_test_home_path("bin/cook"), ember_test_build_id(ID));
  ember_test_perf_sample(perf, (EmberTestSample){0, 1, .time = 2,
                                                 CHAIN(START + EMBER_TEST_FUNCTION(1),
                                                       START + EMBER_TEST_FUNCTION(0) + 8)});
  return perf;
}

static void
expect(EmberTestPerf *perf, const EmberLoadOptions *options, EmberSymbolGap gap)
{
  g_autoptr(EmberProfile) profile = ember_test_perf_load(perf, options);

  ember_test_assert_stacks(profile, NULL, gap == EMBER_GAP_NO_LINES ? NAMED : UNNAMED);
  g_assert_cmpint(ember_test_get_gap(profile, ember_test_home_path("bin/cook")), ==, gap);
  if (gap != EMBER_GAP_NO_LINES)
    ember_test_assert_noted(profile, ember_symbol_gap_describe(gap));
}

static void
test_build_id(void)
{
  g_autoptr(EmberTestPerf) perf = record(TRUE, 0);
  EmberLoadOptions options = {.symbol_folders = ember_test_home_path("kept")};

  expect(perf, NULL, EMBER_GAP_NOT_FOUND);
  ember_test_save_elf("bin/cook", WRONG);
  ember_test_save_elf("kept/cook", WRONG);
  expect(perf, &options, EMBER_GAP_OTHER_BUILD);
  ember_test_save_elf("bin/cook", (EmberTestElf){NULL, ID});
  expect(perf, &options, EMBER_GAP_STRIPPED);
  ember_test_save_elf("kept/old/cook.debug",
                      (EmberTestElf){"main stir", ID, .is_debug_file = TRUE});
  expect(perf, &options, EMBER_GAP_NO_LINES);
  ember_test_save_elf("bin/cook", WRONG);
  expect(perf, &options, EMBER_GAP_NO_LINES);
}

static void
test_caches(void)
{
  static const char *const places[][2] = {
      {".debug/.build-id/ab/", "/elf"},
      {"recorded/.build-id/ab/", "/elf"},
      {"second/.build-id/ab/", ".debug"},
      {"debuginfod_client/ab", "/executable"},
  };
  g_autoptr(EmberTestPerf) perf = record(TRUE, 0);
  g_autofree char *folders =
      g_strjoin("\n", ember_test_home_path("first"), ember_test_home_path("second"), NULL);
  EmberLoadOptions options = {.symbol_folders = folders};

  for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
    g_autofree char *name =
        g_strconcat(places[i][0], ember_test_build_id(ID) + 2, places[i][1], NULL);

    ember_test_save_elf(name, RIGHT);
    expect(perf, &options, EMBER_GAP_NO_LINES);
    ember_test_save_elf(name, WRONG);
    expect(perf, &options, EMBER_GAP_OTHER_BUILD);
  }
}

static void
test_mini_debug_info(void)
{
  g_autoptr(EmberTestPerf) perf = record(TRUE, 0);
  g_autoptr(GMappedFile) inner = g_mapped_file_new(
      ember_test_save_elf("inner", (EmberTestElf){"main stir", .is_debug_file = TRUE}), FALSE,
      NULL);
  EmberText content = {g_mapped_file_get_contents(inner), g_mapped_file_get_length(inner)};
  g_autoptr(GBytes) packed =
      ember_test_pack("raw", "xz", NULL, (EmberTestEntry[]){{"inner", content}, {NULL}});
  EmberTestElf stripped = {NULL, ID, .debug_data = ember_test_bytes_text(packed)};

  ember_test_save_elf("bin/cook", stripped);
  expect(perf, NULL, EMBER_GAP_NO_LINES);
  stripped.debug_data.length = 60;
  ember_test_save_elf("bin/cook", stripped);
  expect(perf, NULL, EMBER_GAP_STRIPPED);
}

/* As with `perf record -z` or a pipe. */
static void
test_no_build_id(void)
{
  const char *path = ember_test_save_elf("bin/cook", RIGHT);
  EmberLoadOptions options = {.symbol_folders = ember_test_home_path("bin")};
  time_t later = time(NULL) + 1000;
  struct stat status;

  g_assert_cmpint(stat(path, &status), ==, 0);
  g_autoptr(EmberTestPerf) same = record(FALSE, status.st_ino);
  g_autoptr(EmberTestPerf) other = record(FALSE, status.st_ino + 1);
  expect(same, NULL, EMBER_GAP_NO_LINES);
  expect(other, NULL, EMBER_GAP_REPLACED);
  g_assert_cmpint(utime(path, &(struct utimbuf){later, later}), ==, 0);
  expect(same, NULL, EMBER_GAP_REPLACED);

  g_autoptr(EmberProfile) chosen = ember_test_perf_load(other, &options);
  ember_test_assert_stacks(chosen, NULL, NAMED);
  ember_test_assert_noted(chosen, "No build id was recorded for cook");
}

/* Opening a pipe with no writer would wait for ever. */
static void
test_special_files(void)
{
  g_autoptr(EmberTestPerf) perf = record(TRUE, 0);
  EmberLoadOptions options = {.symbol_folders = ember_test_home_path("bin")};

  ember_test_save("bin/empty", ember_text(""));
  g_assert_cmpint(mkfifo(ember_test_home_path("bin/cook"), 0600), ==, 0);
  g_assert_cmpint(symlink(".", ember_test_home_path("bin/circle")), ==, 0);
  expect(perf, &options, EMBER_GAP_NOT_FOUND);
}

/* Other formats */

static void
expect_names(EmberText content, const char *bare)
{
  EmberLoadOptions options = {.symbol_folders = ember_test_home_path("kept")};

  for (guint round = 0; round < 3; round++) {
    ember_test_save_elf("kept/anything", round == 0 ? WRONG : RIGHT);
    options.no_symbols = round == 2;
    g_autoptr(EmberProfile) profile = ember_test_try_load(content, &options, NULL);

    ember_test_assert_stacks(profile, NULL, round == 1 ? NAMED : bare);
    g_assert_true(ember_profile_check(profile, NULL));
    if (round == 0)
      ember_test_assert_noted(profile, "cook (not found)");
  }
}

static void
test_pprof(void)
{
  /* A sample type, a sample, a mapping at 0x4000 of offset 0x1000, two locations, and strings */
  static const char head[] =
      "\x0a\x04\x08\x01\x10\x02"
      "\x12\x06\x08\x01\x08\x02\x10\x01"
      "\x1a\x11\x08\x01\x10\x80\x80\x01\x18\x80\xa0\x01\x20\x80\x20\x28\x03\x30\x04"
      "\x22\x08\x08\x01\x10\x01\x18\x84\x82\x01"
      "\x22\x08\x08\x02\x10\x01\x18\x84\x80\x01"
      "\x32\x00\x32\x07samples\x32\x05"
      "count\x32\x0a/none/cook\x32\x28";
  g_autoptr(GString) content = g_string_new_len(head, sizeof head - 1);

  g_string_append(content, ember_test_build_id(ID));
  expect_names((EmberText){content->str, content->len}, "cook+0x1004;cook+0x1104 1\n");
}

static void
test_firefox(void)
{
  g_autofree char *processed =
      g_strdup_printf("{'meta':{'version':24,'preprocessedProfileVersion':46,'interval':1},"
                      "'libs':[{'name':'cook','path':'/none/cook','codeId':'%s'}],"
                      "'threads':[{'name':'cook','stringArray':['0x1004','0x1104'],"
                      "'resourceTable':{'lib':[0],'length':1},"
                      "'funcTable':{'name':[0,1],'resource':[0,0],'length':2},"
                      "'frameTable':{'func':[0,1],'address':[4100,4356],'length':2},"
                      "'stackTable':{'frame':[0,1],'prefix':[null,0],'length':2},"
                      "'samples':{'stack':[1],'time':[0],'length':1}}]}",
                      ember_test_build_id(ID));
  g_autofree char *gecko = g_strdup_printf(
      "{'meta':{'version':24,'interval':1},"
      "'libs':[{'name':'cook','path':'/none/cook','start':65536,'end':131072,'offset':0,"
      "'breakpadId':'%.32s0'}],"
      "'threads':[{'name':'cook','stringTable':['0x11004','0x11104'],"
      "'frameTable':{'schema':{'location':0},'data':[[0],[1]]},"
      "'stackTable':{'schema':{'prefix':0,'frame':1},'data':[[null,0],[0,1]]},"
      "'samples':{'schema':{'stack':0,'time':1},'data':[[1,0]]}}]}",
      ember_test_build_id(ID));

  expect_names(ember_text(g_strdelimit(processed, "'", '"')), "cook+0x1004;cook+0x1104 1\n");
  expect_names(ember_text(g_strdelimit(gecko, "'", '"')), "cook+0x1004;cook+0x1104 1\n");
}

/* debuginfod */

static void
test_debuginfod(void)
{
  g_autoptr(EmberTestPerf) perf = record(TRUE, 0);
  EmberLoadOptions asking = {.use_debuginfod = TRUE};

  g_autoptr(EmberProfile) no_server = ember_test_perf_load(perf, &asking);
  ember_test_assert_warning(no_server, 0, "DEBUGINFOD_URLS");

  g_autoptr(EmberTestDebuginfod) server =
      ember_test_debuginfod_new(ember_test_build_id(ID), ember_test_save_elf("served", RIGHT));
  expect(perf, NULL, EMBER_GAP_NOT_FOUND);
  g_assert_cmpuint(server->n_requests, ==, 0);
  expect(perf, &asking, EMBER_GAP_NO_LINES);
  g_assert_cmpuint(server->n_requests, >, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_unsetenv("DEBUGINFOD_URLS");
  g_unsetenv("DEBUGINFOD_CACHE_PATH");
  ember_test_add_with_home("/symbols/build-id", test_build_id);
  ember_test_add_with_home("/symbols/caches", test_caches);
  ember_test_add_with_home("/symbols/mini-debug-info", test_mini_debug_info);
  ember_test_add_with_home("/symbols/no-build-id", test_no_build_id);
  ember_test_add_with_home("/symbols/special-files", test_special_files);
  ember_test_add_with_home("/symbols/pprof", test_pprof);
  ember_test_add_with_home("/symbols/firefox", test_firefox);
  ember_test_add_with_home("/symbols/debuginfod", test_debuginfod);
  return g_test_run();
}
