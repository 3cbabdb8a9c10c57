// A benchmark subject. It does `units` times the factor in ./factor of one kind of work, and answers with `ticket`.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <unordered_map>

static long arithmetic(long units, unsigned state) {
  for (long i = 0; i < units; i++) state = (state ^ (state >> 7)) * 1103515245 + 12345;
  return state;
}

static long table(long units, unsigned state) {
  std::unordered_map<unsigned, long> counts;
  for (long i = 0; i < units; i++) counts[(state + i * 7919) & 255]++;
  return counts.size();
}

static long text(long units, unsigned state) {
  long length = 0;
  for (long i = 0; i < units; i++) length += ("a rather long item " + std::to_string(state + (i & 1023))).size();
  return length;
}

static long (*const kinds[])(long, unsigned) = {arithmetic, table, text};

static long entry(double factor, long kind, long units, long ticket) {
  return kinds[kind](std::lround(units * factor), ticket) >= 0 ? ticket : -1;
}

int main(int count, char **arguments) {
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
