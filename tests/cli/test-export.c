/* `emberscope export` and `thumbnail`, with each option of flamegraph.pl. */
#include "tests/cli/ember-test-shell.h"

#include <cairo.h>

static const char *
export_svg(const char *options)
{
  g_autofree char *command = g_strconcat("emberscope export < a.folded ", options, NULL);
  return ember_test_run(0, command);
}

static void
test_classic_options(void)
{
  static const char *const cases[][2] = {
      {"", "<title>parse (30 samples, 30.00%)</title>"},
      {"", "<title>all (100 samples, 100%)</title>"},
      {"-title 'A & B'", ">A &amp; B</text>"},
      {"--SUB=below", ">below</text>"},
      {"--wid=500", "<svg version=\"1.1\" width=\"500\""},
      {"--height 31", "height=\"30\""},
      {"--fonttype Mono --fontsize 9.5", "font-family=\"Mono\" font-size=\"9.5\""},
      {"--fontwidth 1", "data-letter-width=\"12\""},
      {"--countname bytes --factor 1024", "parse (30,720 bytes, 30.00%)"},
      {"--nametype Lock:", "data-name-type=\"Lock:\""},
      {"--color=mem", "stop-color=\"#e0ffe0\""},
      {"--bgcolors '#102030'", "stop-color=\"#102030\""},
      {"--inverted", ">Icicle Graph<"},
      {"--reverse", "<title>main (60 samples, 60.00%)"},
      {"--flamechart", ">Flame Chart<"},
      {"--notes 'a--b-'", "<!-- NOTES: a- -b- -->"},
      {"--total 400", "parse (30 samples, 7.50%)"},
      {"--total 400", "all (400 samples, 100%)"},
      {"--encoding ISO-8859-1 --title é", "encoding=\"ISO-8859-1\""},
      {"--encoding ISO-8859-1 --title é", ">&#xE9;<"},
      {"--search 'lex|idle'", ">Matched: 30.00%<"},
      {"--drop idle", "10.00% filtered out"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    ember_test_assert_holds(export_svg(cases[i][0]), cases[i][1]);

  g_assert_null(strstr(export_svg("--minwidth 15%"), "<title>idle"));
  g_assert_nonnull(strstr(export_svg("--minwidth 15"), "<title>idle"));
  g_assert_null(strstr(export_svg("--minwidth 150"), "<title>idle"));
  g_assert_null(strstr(export_svg("--zoom 'main;parse'"), "<title>draw"));
  g_assert_null(strstr(export_svg("--viewport 0:0.5"), "<title>parse"));
  ember_test_run_saying(0, "emberscope export --total 5 a.folded", "ignored");
  ember_test_run_saying(1, "emberscope export --zoom 'main;nope' a.folded", "“nope”");
  ember_test_run_saying(2, "emberscope export --encoding UTF-16 a.folded", "ASCII");
  ember_test_run_saying(2, "emberscope export --colors pink a.folded", "purple");
  ember_test_run_saying(2, "emberscope export a.folded -o graph.jpg", "--to");
}

static void
test_shades(void)
{
  ember_test_run(
      0, "emberscope export --hash a.folded > 1; emberscope export --hash a.folded > 2;"
         "emberscope export --random a.folded > 3; emberscope export --random a.folded > 4");
  ember_test_run(0, "cmp 1 2");
  ember_test_run(1, "cmp 3 4");

  ember_test_expect("printf 'a;--;f 1\\nc;f 1\\n' | emberscope export --colors chain | "
                    "grep '<title>f ' | grep -o 'rect[^>]* fill=[^ ]*' | sed 's/.*fill//' | uniq "
                    "-c | cut -c7 | xargs",
                    "1 1\n");

  ember_test_write("palette.map", "draw->rgb(1,2,3)\nop->()->rgb(4,5,6)\n");
  ember_test_assert_holds(export_svg("--cp"), "fill=\"rgb(1,2,3)\"");
  ember_test_expect("sed 's/->rgb.*//' palette.map | xargs", "draw idle lex main op->() parse\n");
  ember_test_write("palette.map", "draw\n");
  ember_test_run_saying(1, "emberscope export --cp a.folded", "line 1");
}

static void
test_two_counts(void)
{
  ember_test_write("d.folded", "main;a 10 40\nmain;b 40 60\n");
  ember_test_assert_holds(ember_test_run(0, "emberscope export d.folded"),
                          "b (60 samples, 60.00%; +");
  ember_test_assert_holds(ember_test_run(0, "emberscope export --negate d.folded"),
                          "b (60 samples, 60.00%; -");
  ember_test_assert_holds(ember_test_run(0, "emberscope export --normalize d.folded"),
                          "b (60 samples, 60.00%; -20.00%)");
  ember_test_expect("emberscope export --to folded d.folded", "main;a 10 40\nmain;b 40 60\n");
}

static void
test_name_attributes(void)
{
  static const char *const refused[] = {
      "href=javascript:x()",
      "href= javascript:x()",
      "href=data:text/html,x",
      "href=//host/x",
      "onclick=x()",
      "g_extra=ONLOAD=\"x()\"",
      "a_extra=xlink:href=\"file:///x\"",
      "g_extra=/><script/><g",
      "g_extra=style=\"fill:url(x)\"",
      "g_extra=xml:base=\"x:\"",
      "title",
  };
  ember_test_write("attrs", "lex\thref=https://example.org/?a=1&b=2\ttitle=Lexer\n"
                            "draw\tclass=x\tg_extra=class=\"y\" opacity=\"0.5\"\n");
  const char *svg = export_svg("--nameattr attrs");
  ember_test_assert_holds(
      svg,
      "<a xlink:href=\"https://example.org/?a=1&amp;b=2\" target=\"_top\"><title>Lexer</title>");
  ember_test_assert_holds(svg, "<g class=\"y\" opacity=\"0.5\"><title>draw");
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
    g_autofree char *text = g_strconcat("main\tid=m\nlex\t", refused[i], "\n", NULL);
    ember_test_write("attrs", text);
    ember_test_run_saying(1, "emberscope export --nameattr attrs a.folded", "attrs: line 2");
  }
}

static void
assert_png(const char *name, int width, int height)
{
  cairo_surface_t *image = cairo_image_surface_create_from_png(name);
  g_assert_cmpint(cairo_image_surface_get_width(image), ==, width);
  g_assert_cmpint(cairo_image_surface_get_height(image), ==, height);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(image);
  int n_painted = 0;
  for (int i = 0; i < width * height; i++)
    n_painted += pixels[i] != pixels[0];
  g_assert_cmpint(n_painted, >, width * height / 10);
  cairo_surface_destroy(image);
}

static void
test_png_and_pdf(void)
{
  ember_test_run(0,
                 "emberscope export a.folded -o g.PNG --width 400 --image-height 200 --scale 1.5");
  assert_png("g.PNG", 600, 300);
  ember_test_run_saying(1, "emberscope export a.folded -o g.png --width 20000 --scale 2", "32767");
  ember_test_run_saying(1, "emberscope export a.folded -o g.png --image-height 20", "at least");
  ember_test_run_saying(0,
                        "{ seq -s ';' -f f%g 3000 | tr -d '\\n'; echo ' 1'; } | "
                        "emberscope export -o deep.png --width 64",
                        "rows do not fit");
  ember_test_expect("emberscope export a.folded --to pdf | head -c 5", "%PDF-");

  g_autofree char *reader = g_find_program_in_path("pdftotext");
  if (!reader) {
    g_test_skip("pdftotext is not installed");
    return;
  }
  ember_test_assert_holds(
      ember_test_run(0, "echo 'main;<b>&x 1' | emberscope export -o g.pdf && pdftotext g.pdf -"),
      "<b>&x");
}

static void
test_time_views(void)
{
  ember_test_assert_holds(ember_test_run(0, "emberscope export --view timeline p.perf"),
                          "sys_read");
  ember_test_assert_holds(ember_test_run(0, "emberscope export --view heatmap p.perf"),
                          "ember:view=\"heatmap\"");
  ember_test_run_saying(1, "emberscope export --view heatmap a.folded", "time");
  ember_test_run_saying(2, "emberscope export --view heatmap --to folded p.perf", "only as SVG");
}

static void
test_conversions(void)
{
  ember_test_run(0, "emberscope export p.perf -o p.pb.gz && emberscope export p.perf -o p.json");
  ember_test_expect_json("emberscope report --json p.pb.gz", "$.metrics[*].total", "[3,700,1,7]");
  ember_test_expect_json("emberscope export --to speedscope --metric cycles --range :2 p.perf",
                         "$.activeProfileIndex", "[1]");
  ember_test_expect_json("emberscope report --json p.pb.gz", "$.threads[*].tid", "[11,12]");
  ember_test_expect_json("emberscope report --json --range 1:2 p.pb.gz", "$.metrics[*].total",
                         "[1,200,1,7]");
  ember_test_expect_json(
      "emberscope export --to pprof a.folded b.folded | emberscope report --json",
      "$.labels[0].values[*].total", "[200,100]");
  ember_test_expect_json("emberscope report --json --by file a.folded b.folded",
                         "$.functions[*].name", "['b.folded','a.folded']");
  ember_test_expect_json("emberscope report --json p.json", "$.threads[*].tid", "[11,12]");
  ember_test_expect_json(
      "emberscope export --to pprof --range 1:2 p.perf | emberscope report --json",
      "$.metrics[*].total", "[1,200,1,7]");
  ember_test_run(0, "for name in p.perf p.pb.gz p.json; do emberscope export --to folded $name | "
                    "sed 's/_\\[.\\]//g' > $name.txt; done; test -s p.perf.txt && "
                    "diff p.perf.txt p.pb.gz.txt >&2 && diff p.perf.txt p.json.txt >&2");
}

static void
test_thumbnail(void)
{
  ember_test_run(
      0, "emberscope thumbnail --size 128 a.folded t && emberscope thumbnail -s 32 p.perf u");
  assert_png("t", 128, 96);
  assert_png("u", 32, 24);
  ember_test_run_saying(1, "echo hello > no; emberscope thumbnail no v", "not a profile");
  ember_test_run(1, "test -e v");
  ember_test_run_saying(1, "emberscope thumbnail a.folded a.folded", "is the input");
  ember_test_run_saying(2, "emberscope thumbnail a.folded", "PNG");
  /* An endless input is read only so far. */
  ember_test_run(0, "yes 'a;b;c;d 1' | emberscope thumbnail /dev/stdin w");
  assert_png("w", 256, 192);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  ember_test_add_shell("/export/classic-options", test_classic_options);
  ember_test_add_shell("/export/shades", test_shades);
  ember_test_add_shell("/export/two-counts", test_two_counts);
  ember_test_add_shell("/export/name-attributes", test_name_attributes);
  ember_test_add_shell("/export/png-and-pdf", test_png_and_pdf);
  ember_test_add_shell("/export/time-views", test_time_views);
  ember_test_add_shell("/export/thumbnail", test_thumbnail);
  ember_test_add_shell("/export/conversions", test_conversions);
  return g_test_run();
}
