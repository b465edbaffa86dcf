// An inverted index over a moving window of documents, in the standard containers.
#include <cstdio>
#include <deque>
#include <map>
#include <random>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

int main() {
  constexpr int kDocuments = 12000;
  constexpr int kWindow = 4000;
  std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed): runs must be alike.
  std::unordered_map<std::string, std::set<int>> index;
  std::deque<std::map<std::string, std::vector<int>>> window;
  size_t digest = 0;
  for (int id = 0; id < kDocuments; id++) {
    auto &document = window.emplace_back();
    for (int place = 0; place < 30; place++)
      document["catalogue/term/" + std::to_string(random() % (30 << place / 3))].push_back(place);
    for (const auto &[term, places] : document) {
      index[term].insert(id);
      digest = digest * 31 + places.size() + index.size();
    }
    if (id < kWindow)
      continue;
    for (const auto &[term, places] : window.front()) {
      const auto entry = index.find(term);
      entry->second.erase(id - kWindow);
      if (entry->second.empty())
        index.erase(entry);
    }
    window.pop_front();
  }
  std::printf("%zu\n", digest);
}
