// Something for clang to compile: ordinary C++, which instantiates the standard containers.

#include <algorithm>
#include <map>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

namespace routes {

using Roads = std::map<std::string, std::vector<std::pair<std::string, int>>>;

// NOLINTNEXTLINE(misc-use-internal-linkage): or clang would have no code to generate.
std::vector<std::string> shortest(const Roads &roads, const std::string &from, std::string to) {
  using Step = std::tuple<int, std::string, std::string>;
  std::priority_queue<Step, std::vector<Step>, std::greater<>> frontier;
  std::map<std::string, std::string> previous;
  frontier.emplace(0, from, "");
  while (!frontier.empty()) {
    auto [distance, town, via] = frontier.top();
    frontier.pop();
    if (previous.emplace(town, via).second)
      for (const auto &[next, length] : roads.at(town))
        frontier.emplace(distance + length, next, town);
  }

  std::vector<std::string> route;
  for (; !to.empty(); to = previous[to])
    route.push_back(to);
  std::reverse(route.begin(), route.end());
  return route;
}

} // namespace routes
