// Spends its time in deeply inlined templates of the standard library.
#include <algorithm>
#include <ctime>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

template <int N> struct Key {
  std::string text;
  bool operator<(const Key &other) const { return text < other.text; }
};

template <int N> static long work(unsigned seed)
{
  static const std::regex pattern("(1|2)+[0-9]*7");
  std::map<Key<N>, std::vector<long>> sorted;
  std::unordered_map<std::string, std::shared_ptr<long>> hashed;
  std::vector<Key<N>> keys;
  long found = 0;

  for (int i = 0; i < 300; i++) {
    std::ostringstream text;
    seed = seed * 1664525 + 1013904223;
    text << seed % 997;
    sorted[Key<N>{text.str()}].push_back(seed);
    hashed[text.str()] = std::make_shared<long>(i);
  }
  for (auto &entry : sorted)
    keys.push_back(entry.first);
  std::stable_sort(keys.begin(), keys.end(), [](auto &a, auto &b) { return b < a; });
  for (auto &key : keys)
    found += std::regex_search(key.text, pattern);
  if constexpr (N > 0)
    found += work<N - 1>(seed);
  return found + hashed.size();
}

int main()
{
  long found = 0;

  for (unsigned i = 0; std::clock() < 4 * CLOCKS_PER_SEC; i++)
    found += work<7>(i);
  return found == 0;
}
