/* Names are shortened from the least telling end. */
#include "widgets/render/ember-label.h"

static double character_width = 1;

static char *
shorten(const char *name, double characters)
{
  GString *label = g_string_new("left over");

  ember_label_shorten(label, name, characters, ember_measure_by_average, &character_width);
  return g_string_free(label, FALSE);
}

static const struct {
  const char *name;
  int characters;
  const char *label;
} cases[] = {
    {"main", 4, "main"},
    {"main", 3, "ma…"},
    {"main", 2, ""},
    {"", 0, ""},
    {"org/apache/spark/rpc/netty/NettyRpcEnv:::ask", 30, "NettyRpcEnv.ask"},
    {"org/apache/spark/rpc/netty/NettyRpcEnv:::ask", 10, "NettyR…ask"},
    {"org/apache/spark/rpc/netty/NettyRpcEnv:::ask", 6, "ask"},
    {"Ljava/lang/Thread:::run", 15, "Thread.run"},
    {"Lio/netty/Channel;.read", 40, "io/netty/Channel.read"},
    {"Lio/netty/Channel:.read", 15, "Channel.read"},
    {"Lio/netty/Channel;::<init>", 15, "Channel.<init>"},
    {"Lio/netty/Channel;.read(Lio/netty/Buffer;)V", 25, "io/netty/Channel.read"},
    {"LBusy;::main", 15, "Busy.main"},
    {"Lexer::next", 15, "Lexer::next"},
    {"LazyCompile:./app.js", 25, "LazyCompile:./app.js"},
    {"void java.util.ArrayList.sort(java.util.Comparator)", 16, "ArrayList.sort"},
    {"java.util.List shop.Cart.<init>()", 18, "shop.Cart.<init>"},
    {"java.io.DataInputStream.readByte() DataInputStream.java", 40,
     "java.io.DataInputStream.readByte"},
    {"java.io.DataInputStream.readByte() DataInputStream.java", 30, "DataInputStream.readByte"},
    {"java/util/HashMap.<init>(I)V", 16, "HashMap.<init>"},
    {"com/shop/Cart$$Lambda$6/1960744205.run", 32, "Cart$$Lambda$6/1960744205.run"},
    {"void db::Table<int, std::less<int> >::scan(db::Row const&) const", 50,
     "void db::Table<int, std::less<int> >::scan"},
    {"void db::Table<int, std::less<int> >::scan(db::Row const&) const", 30,
     "void db::Table::scan"},
    {"void db::Table<int, std::less<int> >::scan(db::Row const&) const", 15, "Table::scan"},
    {"std::function<void (int)>::operator()(int) const", 22, "function::operator()"},
    {"io::Stream<char>::operator<<(long)", 20, "Stream::operator<<"},
    {"ops::_Iter_less_iter::operator()<gnu::iterator<int*, std::vector<int> > >(int*) const", 28,
     "_Iter_less_iter::operator()"},
    {"bool geo::Point::operator< <geo::Other>(geo::Other const&)", 17, "Point::operator<"},
    {"bool geo::Point::operator<<geo::Other>(geo::Other const&)", 17, "Point::operator<"},
    {"io::Stream::operator<< <geo::Point>(geo::Point)", 20, "Stream::operator<<"},
    {"geo::Point::operator<=><geo::Other>(geo::Other)", 20, "Point::operator<=>"},
    {"mem::Handle<geo::Point>::operator-><geo::Point>() const", 20, "Handle::operator->"},
    {"geo::Grid::operator[]<geo::Point>(geo::Point)", 18, "Grid::operator[]"},
    {"geo::Grid::operator+=<geo::Point>(geo::Point)", 18, "Grid::operator+="},
    {"geo::Grid::operator new[](unsigned long)", 22, "Grid::operator new[]"},
    {"geo::Grid::operator std::vector<int>() const", 28, "Grid::operator std::vector"},
    {"geo::sort<&geo::Point::operator< >(geo::Point*)", 12, "geo::sort"},
    {"geo::cooperator<geo::Point>::run()", 16, "cooperator::run"},
    {"(anonymous namespace)::Cache::find(char const*)", 20, "Cache::find"},
    {"Pool::run(int)::{lambda(int)#1}::operator()(int) const", 40,
     "Pool::run::{lambda#1}::operator()"},
    {"<alloc::vec::Vec<T> as core::ops::Drop>::drop::h0123456789abcdef", 22,
     "alloc::vec::Vec::drop"},
    {"github.com/acme/store/index.(*Tree).Insert", 22, "index.(*Tree).Insert"},
    {"github.com/acme/store/index.(*Tree).Insert", 15, "(*Tree).Insert"},
    {"main.sortBy[go.shape.int]", 20, "main.sortBy"},
    {"store.(*Tree[go.shape.string]).Insert", 22, "store.(*Tree).Insert"},
    {"std::vector<int>::operator[](long)", 24, "std::vector::operator[]"},
    {"/usr/lib/x86_64-linux-gnu/libstdc++.so.6.0.30", 25, "libstdc++.so.6.0.30"},
    {"/usr/lib/x86_64-linux-gnu/libstdc++.so.6.0.30", 10, "libstdc++…"},
    {"[/opt/vendor/lib/libcodec.so]", 15, "[libcodec.so]"},
    {"C:\\Program Files\\Shop\\engine.dll", 28, "engine.dll"},
    {"render (shop/views/cart.py:120)", 12, "render"},
    {"handle /srv/app/lib/router.js:12", 20, "handle router.js:12"},
    {"libc.so.1`memcpy", 8, "memcpy"},
    {"tcp_transmit_skb.isra.0", 12, "tcp_transmi…"},
    {"kworker/u8:1", 9, "kworker/…"},
    {"数据处理函数", 7, "数据处…"},
};

static void
test_forms(void)
{
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *label = shorten(cases[i].name, cases[i].characters);

    g_assert_cmpstr(label, ==, cases[i].label);
  }
}

static void
test_raw_names(void)
{
  g_autoptr(GString) label = g_string_new(NULL);

  ember_label_shorten_raw(label, "Lio/Channel;.read", 20, ember_measure_by_average,
                          &character_width);
  g_assert_cmpstr(label->str, ==, "Lio/Channel;.read");
}

static void
assert_fits(const char *name, int characters)
{
  g_autofree char *label = shorten(name, characters);

  g_assert_true(g_utf8_validate(label, -1, NULL));
  g_assert_cmpfloat(ember_measure_by_average(ember_text(label), &character_width), <=, characters);
}

static void
test_any_name_fits(void)
{
  static const char *const parts[] = {"(",    ")",  "<",      ">",  "::", ":",  ".", "/",
                                      "\\",   " ",  "`",      "a",  "é",  "函", "7", "operator",
                                      " as ", "->", " const", "so", "[",  "]",  "L", ";"};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GString) name = g_string_new(NULL);

  for (int round = 0; round < 20000; round++) {
    g_string_truncate(name, 0);
    for (int left = g_rand_int_range(random, 1, 16); left > 0; left--)
      g_string_append(name, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
    assert_fits(name->str, g_rand_int_range(random, 0, 20));
  }
}

static double
count_bytes(EmberText text, gpointer data)
{
  *(gsize *)data += text.length;
  return (double)text.length;
}

static void
test_huge_name(void)
{
  g_autoptr(GString) name = g_string_new("x");
  g_autoptr(GString) label = g_string_new(NULL);
  gsize measured = 0;

  while (name->len < 1 << 20)
    g_string_append(name, "é");
  ember_label_shorten(label, name->str, 10, count_bytes, &measured);
  g_assert_cmpstr(label->str, ==, "xééé…");
  g_assert_cmpuint(measured, <, 20000);

  /* However much room there is, a cut shows. */
  ember_label_shorten(label, name->str, 1e9, count_bytes, &measured);
  g_assert_true(g_str_has_suffix(label->str, "é…"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/label/forms", test_forms);
  g_test_add_func("/label/raw-names", test_raw_names);
  g_test_add_func("/label/any-name-fits", test_any_name_fits);
  g_test_add_func("/label/huge-name", test_huge_name);
  return g_test_run();
}
