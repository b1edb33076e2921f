/* The tolerant markup reader, seen through the pictures that it reads. */
#include "tests/pictures/ember-test-trees.h"

#define FORMAT "flamegraph-svg"
#define ROOT "<g><title>all (2 samples, 100%)</title><rect y='16' width='10'/></g>"

static void
assert_name(const char *prologue, const char *title, const char *name)
{
  g_autofree char *svg =
      g_strconcat(prologue, "<svg>" ROOT "<G ><TITLE>", title,
                  "</TITLE><rect y=0 width = \"10px\" hidden></rect></G></svg>", NULL);
  g_autoptr(EmberProfile) profile = ember_test_load(FORMAT, ember_text(svg));
  g_assert_cmpint(ember_test_figures(profile, NULL, name).total, ==, 2);
  g_assert_cmpuint(profile->warnings->len, ==, 0);
}

static void
test_references(void)
{
  assert_name("", "&lt;&#65;&#x8a08;&amp;amp;&apos; (2 samples, 100%)", "<A計&amp;'");
  assert_name("", "a && b &#0; &#xd800; &#z; (2 samples, 100%)", "a && b &#0; &#xd800; &#z;");
}

static void
test_entities_are_not_expanded(void)
{
  assert_name("<!DOCTYPE svg [\n<!ENTITY word \"expanded\">\n]>\n", "&word; (2 samples, 100%)",
              "&word;");
}

static void
test_ill_formed(void)
{
  assert_name("", "Row.<init> (2 samples, 100%)", "Row.<init>");
  assert_name("", "<![CDATA[a<b&lt; (2 samples, 100%)]]>", "a<b&lt;");
  assert_name("<!-- <g><title>no (9 samples, 1%)</title><rect/></g> -->\n<![CDATA[<g>]]> 1 < 2\n",
              "f (2 samples, 100%)", "f");
}

static void
assert_limit(const char *piece, EmberLimit limit, const char *option)
{
  g_autoptr(GString) svg = g_string_new("<svg>" ROOT);
  for (guint i = 0; i < 500000; i++)
    g_string_append(svg, piece);

  EmberLimits limits = *ember_limits_get_default();
  limits.most[limit] = 1000;
  EmberLoadOptions options = {.limits = &limits};
  g_autoptr(GError) error = NULL;
  g_assert_null(ember_test_try_load(ember_text(svg->str), &options, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  g_assert_nonnull(strstr(error->message, option));
}

static void
test_limits(void)
{
  assert_limit("<g>", EMBER_LIMIT_NESTING, "max-nesting");
  assert_limit("endless text\n", EMBER_LIMIT_LINE, "max-line");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/markup/references", test_references);
  g_test_add_func("/markup/entities-are-not-expanded", test_entities_are_not_expanded);
  g_test_add_func("/markup/ill-formed", test_ill_formed);
  g_test_add_func("/markup/limits", test_limits);
  return g_test_run();
}
