// A random tree with shuffled labels, as testlib's users write it.
#include "testlib.h"

int main(int argc, char *argv[]) {
    registerGen(argc, argv, 1);
    int n = atoi(argv[1]);
    std::vector<int> label = rnd.perm(n, 1);
    std::vector<std::pair<int, int>> edges;
    for (int child = 1; child < n; child++) edges.emplace_back(label[rnd.next(child)], label[child]);
    shuffle(edges.begin(), edges.end());
    printf("%d\n", n);
    for (const auto &edge : edges) printf("%d %d\n", edge.first, edge.second);
}
