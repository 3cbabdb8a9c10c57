// A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

static int sorted[4096];

static long numeric(long units, unsigned state) {
  double x = state;
  for (long i = 0; i < units; i++) x = std::sqrt(x * 1.5 + 2);
  return x;
}

static long search(long units, unsigned state) {
  long found = 0;
  for (long i = 0; i < units; i++) {
    state = (state * 75 + 74) % 65537;
    found += (std::lower_bound(sorted, sorted + 4096, state % 12288) - sorted) & 1;
  }
  return found;
}

static long records(long units, unsigned state) {
  std::vector<std::vector<long>> ring(64);
  for (long i = 0; i < units; i++) ring[i & 63] = std::vector<long>{i, state};
  return ring[0].size();
}

static long (*const kinds[])(long, unsigned) = {numeric, search, records};

static long entry(double factor, long kind, long units, long ticket) {
  return kinds[kind](std::lround(units * factor), ticket) >= 0 ? ticket : -1;
}

int main(int count, char **arguments) {
  for (int index = 0; index < 4096; index++) sorted[index] = 3 * index;
  std::string program = arguments[0];
  double factor = 0;
  std::ifstream(program.substr(0, program.rfind('/')) + "/factor") >> factor;
  if (count > 3) {
    std::printf("%ld\n", entry(factor, std::atol(arguments[1]), std::atol(arguments[2]), std::atol(arguments[3])));
    return 0;
  }
  char line[256];
  long id, kind, units, ticket;
  while (std::fgets(line, sizeof line, stdin)) {
    if (std::sscanf(line, "{\"id\": %ld, %*[^[][%ld, %ld, %ld", &id, &kind, &units, &ticket) != 4) return 1;
    std::printf("{\"id\": %ld, \"ok\": true, \"value\": %ld}\n", id, entry(factor, kind, units, ticket));
    std::fflush(stdout);
  }
}
