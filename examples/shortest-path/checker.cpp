// Accepts any shortest route. Its arguments are the input, the output and the reference's answer.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>

static int wrong(const char *why) {
    std::cerr << why << "\n";
    return 1;
}

int main(int, char **files) {
    std::ifstream input(files[1]), output(files[2]), answer(files[3]);
    long long n = 0, m = 0, best = 0, claimed = 0, town = 0, next = 0;
    answer >> best;
    if (!(output >> claimed) || claimed != best) return wrong("this is not the least length");
    std::string rest;
    if (best == -1) return output >> rest ? wrong("there is text after -1") : 0;
    input >> n >> m;
    std::map<std::pair<long long, long long>, long long> roads;
    for (long long u = 0, v = 0, w = 0; m-- > 0 && input >> u >> v >> w;) roads[std::minmax(u, v)] = w;
    if (!(output >> town) || town != 1) return wrong("the route does not start in town 1");
    for (; town != n && output >> next; town = next) {
        auto road = roads.find(std::minmax(town, next));
        if (road == roads.end()) return wrong("the route leaves the roads");
        claimed -= road->second;
    }
    if (town != n || output >> rest) return wrong("the route does not end in town n");
    return claimed == 0 ? 0 : wrong("the route has another length");
}
