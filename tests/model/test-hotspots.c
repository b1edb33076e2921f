/* Telling own code from the rest, and charging samples to it. */
#include "model/profile/ember-profile-builder.h"
#include "model/tree/ember-hotspots.h"
#include "tests/support/ember-test-profiles.h"

#define OWN EMBER_ORIGIN_OWN
#define LIBRARY EMBER_ORIGIN_LIBRARY
#define RUNTIME EMBER_ORIGIN_RUNTIME

typedef struct {
  EmberOrigin origin;
  const char *name, *module, *file;
} Function;

/* Each is called by the first. */
static void
assert_origins(const Function *functions)
{
  g_autoptr(EmberProfileBuilder) builder = ember_profile_builder_new(NULL);
  EmberStackId caller = EMBER_ROOT;

  ember_profile_builder_metric(builder, "samples", EMBER_UNIT_SAMPLES, NULL);
  for (const Function *at = functions; at->name; at++) {
    EmberFunctionInfo info = {ember_text(at->name), ember_text(at->module), ember_text(at->file)};
    EmberStackId stack = ember_profile_builder_stack(
        builder, caller,
        ember_profile_builder_frame(builder, ember_profile_builder_function(builder, &info), 0, 0));

    ember_profile_builder_add_value(builder,
                                    ember_profile_builder_sample(builder, stack, EMBER_NONE), 0, 1);
    caller = caller ? caller : stack;
  }
  g_autoptr(EmberProfile) profile = ember_profile_builder_finish(builder, NULL);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, NULL);
  for (const Function *at = functions; at->name; at++) {
    g_test_message("%s", at->name);
    g_assert_cmpint(ember_call_tree_get_origins(tree)[ember_test_function(profile, at->name)], ==,
                    at->origin);
  }
}

static void
test_origins(void)
{
  assert_origins((const Function[]){{OWN, "Lshop/Cart;::add", "/tmp/perf-1.map"},
                                    {OWN, "Main.run(int)"},
                                    {OWN, "io.acme.Feed.read"},
                                    {OWN, "javafoo.Bar.run"},
                                    {LIBRARY, "io/netty/Loop.run"},
                                    {RUNTIME, "Ljava/util/HashMap;::get", "/tmp/perf-1.map"},
                                    {RUNTIME, "shop/Cart$$Lambda$4/0x1.run"},
                                    {RUNTIME, "PhaseCFG::schedule(Node*)"},
                                    {RUNTIME, "anything", "/opt/jdk/lib/libjvm.so"},
                                    {RUNTIME, "startVm", "libandroid_runtime.so"},
                                    {LIBRARY, "drawFrame", "libhwui.so"},
                                    {0}});
  assert_origins((const Function[]){{OWN, "main", "/usr/bin/app"},
                                    {OWN, "started", "/srv/libapp.so"},
                                    {OWN, "<app::Tile as core::fmt::Debug>::fmt"},
                                    {LIBRARY, "parse", "/usr/lib/libyaml.so.2"},
                                    {LIBRARY, "tokio::task::spawn"},
                                    {RUNTIME, "void std::sort<int*>(int*)", "/usr/bin/app"},
                                    {RUNTIME, "<u8 as core::clone::Clone>::clone"},
                                    {RUNTIME, "memcpy@plt"},
                                    {RUNTIME, "schedule", "[kernel.kallsyms]"},
                                    {0}});
  assert_origins(
      (const Function[]){{OWN, "main.main", "", "main.go"},
                         {OWN, "acme.dev/shop/internal/db.Get", "", "internal/db/db.go"},
                         {OWN, "timer.Tick", "", "timer.go"},
                         {LIBRARY, "acme.dev/orm.Scan", "", "/go/pkg/mod/acme.dev/orm/a.go"},
                         {RUNTIME, "net/http.(*conn).serve", "", "server.go"},
                         {0}});
  assert_origins(
      (const Function[]){{OWN, "start", "", "/srv/jobs.py"},
                         {OWN, "Post#show", "", "app/post.rb"},
                         {LIBRARY, "get", "", "/usr/lib/python3.11/site-packages/x/a.py"},
                         {LIBRARY, "Rack::Head#call", "", "/lib/ruby/3.1/gems/rack/head.rb"},
                         {LIBRARY, "map", "", "file:///srv/node_modules/lodash/map.js"},
                         {RUNTIME, "run", "", "/usr/lib/python3.11/threading.py"},
                         {RUNTIME, "readFileSync", "", "node:fs"},
                         {RUNTIME, "compileFunction"},
                         {0}});
  assert_origins((const Function[]){
      {OWN, "Shop.Cart.Add()", "Shop.dll"}, {RUNTIME, "System.String.Concat()"}, {0}});
  /* Without own code, the libraries are the subject, and without those the runtime. */
  assert_origins(
      (const Function[]){{OWN, "io.netty.Loop.run"}, {RUNTIME, "java.util.List.get"}, {0}});
  assert_origins(
      (const Function[]){{OWN, "java.lang.Thread.run"}, {OWN, "java.util.List.get"}, {0}});
}

static void
assert_hotspots(const char *stacks, const EmberQuery *query, const char *expected)
{
  g_autoptr(EmberProfile) profile = ember_test_profile(stacks);
  g_autoptr(EmberCallTree) tree = ember_test_tree(profile, query);
  g_autoptr(EmberHotspots) hotspots = ember_hotspots_new(tree);
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i <= hotspots->n_hotspots; i++) {
    const EmberHotspot *at = i < hotspots->n_hotspots ? &hotspots->hotspots[i] : &hotspots->outside;

    g_assert_cmpuint(tree->shape->function[at->node], ==, at->function);
    g_string_append_printf(text, "%s %" G_GINT64_FORMAT "%s%s|",
                           profile->functions[at->function].name, at->total,
                           at->mostly == EMBER_NONE ? "" : " in ",
                           at->mostly == EMBER_NONE ? "" : profile->functions[at->mostly].name);
  }
  g_assert_cmpstr(text->str, ==, expected);

  g_autoptr(EmberHotspots) brief = ember_hotspots_new_explaining(tree, 1);
  g_assert_cmpuint(brief->n_hotspots, ==, hotspots->n_hotspots);
  g_assert_cmpuint(brief->outside.mostly, ==, hotspots->outside.mostly);
  for (guint i = 0; i < brief->n_hotspots; i++) {
    g_assert_cmpuint(brief->hotspots[i].function, ==, hotspots->hotspots[i].function);
    g_assert_cmpint(brief->hotspots[i].total, ==, hotspots->hotspots[i].total);
    g_assert_cmpuint(brief->hotspots[i].mostly, ==, i ? EMBER_NONE : hotspots->hotspots[i].mostly);
  }

  g_autoptr(EmberHotspots) heaviest = ember_hotspots_new_heaviest(tree);
  g_assert_cmpuint(heaviest->n_hotspots, ==, MIN(hotspots->n_hotspots, 1));
  for (guint i = 0; i < heaviest->n_hotspots; i++) {
    g_assert_cmpuint(heaviest->hotspots[i].node, ==, hotspots->hotspots[i].node);
    g_assert_cmpint(heaviest->hotspots[i].total, ==, hotspots->hotspots[i].total);
    g_assert_cmpuint(heaviest->hotspots[i].mostly, ==, hotspots->hotspots[i].mostly);
  }
}

static void
test_charging(void)
{
  /* A library calls back, and is called again from there. */
  assert_hotspots("f;std::a;std::x 1\nf;std::a;f;std::a;std::y 2\nf;std::a;f;std::a;std::z 2", NULL,
                  "f 5 in std::a|all 0|");
  assert_hotspots(
      "main;f 1\nmain;f;std::a;std::b 6\nmain;f;std::a;g 4\nmain;g;g;std::b 3\nmalloc 2", NULL,
      "f 7 in std::b|g 7|all 2 in malloc|");
  /* No callee does most of it itself, so the deepest that leads to most of it. */
  assert_hotspots("f;std::a;std::b;std::x 3\nf;std::a;std::b;std::y 3\nf;std::a 2", NULL,
                  "f 8 in std::b|all 0|");
  /* Recursion counts once. */
  assert_hotspots("f 5\nf;std::a;std::a;std::a 4", NULL, "f 9|all 0|");
}

static void
test_corrections(void)
{
  static const char stacks[] = "app::f;lib::g 3\napp::f;std::h 2";
  g_autoptr(EmberQuery) query = ember_query_new();

  assert_hotspots(stacks, query, "lib::g 3|app::f 2 in std::h|all 0|");
  g_ptr_array_add(query->own, g_strdup("^app"));
  assert_hotspots(stacks, query, "app::f 5 in lib::g|all 0|");
  g_ptr_array_add(query->also_own, g_strdup("^std$"));
  assert_hotspots(stacks, query, "app::f 3 in lib::g|std::h 2|all 0|");
  g_ptr_array_add(query->not_own, g_strdup("::f"));
  assert_hotspots(stacks, query, "std::h 2|all 3 in lib::g|");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/hotspots/origins", test_origins);
  g_test_add_func("/hotspots/charging", test_charging);
  g_test_add_func("/hotspots/corrections", test_corrections);
  return g_test_run();
}
