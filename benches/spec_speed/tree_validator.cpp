#include "testlib.h"

int main(int argc, char *argv[]) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 2000000, "n");
    inf.readEoln();
    std::vector<int> leader(n + 1);
    for (int vertex = 1; vertex <= n; vertex++) leader[vertex] = vertex;
    auto find = [&](int vertex) {
        while (leader[vertex] != vertex) vertex = leader[vertex] = leader[leader[vertex]];
        return vertex;
    };
    for (int edge = 1; edge < n; edge++) {
        int u = find(inf.readInt(1, n, "u"));
        inf.readSpace();
        int v = find(inf.readInt(1, n, "v"));
        inf.readEoln();
        ensuref(u != v, "the edges hold a cycle");
        leader[u] = v;
    }
    inf.readEof();
}
