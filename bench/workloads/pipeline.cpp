// One thread makes batches of records; another sorts, totals and frees them.
#include <algorithm>
#include <cstdio>
#include <future>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace {

std::vector<std::string> produce(unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<std::string> records(20000);
  for (std::string &record : records) {
    record = "customer/account/" + std::to_string(random() % 2000) + ':';
    record.append(random() % 200, 'x');
  }
  return records;
}

} // namespace

int main() {
  std::map<std::string, size_t> totals;
  auto next = std::async(std::launch::async, produce, 1);
  for (unsigned seed = 2; seed < 50; seed++) {
    std::vector<std::string> records = next.get();
    next = std::async(std::launch::async, produce, seed);
    std::sort(records.begin(), records.end());
    for (const std::string &record : records)
      totals[record.substr(0, record.find(':'))] += record.size();
  }
  for (const auto &[customer, total] : totals)
    std::printf("%s %zu\n", customer.c_str(), total);
}
