#include <cstdio>
#include <utility>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<vector<int>> adjacent(n + 1);
    for (int i = 1; i < n; i++) {
        int u, v;
        scanf("%d %d", &u, &v);
        adjacent[u].push_back(v);
        adjacent[v].push_back(u);
    }
    vector<int> parent(n + 1), depth(n + 1), order = {1};
    for (int i = 0; i < n; i++) {
        int u = order[i];
        for (int v : adjacent[u]) {
            if (v == parent[u]) continue;
            parent[v] = u;
            depth[v] = depth[u] + 1;
            order.push_back(v);
        }
    }
    while (q--) {
        int a, b;
        scanf("%d %d", &a, &b);
        if (depth[a] < depth[b]) swap(a, b);
        int steps = 0;
        while (depth[a] > depth[b]) {
            a = parent[a];
            steps++;
        }
        while (a != b) {
            a = parent[a];
            b = parent[b];
            steps += 2;
        }
        printf("%d\n", steps);
    }
}
