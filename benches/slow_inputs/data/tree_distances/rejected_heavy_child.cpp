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
    vector<int> weight(n + 1), heavy(n + 1), top(n + 1);
    for (int i = n - 1; i > 0; i--) {
        int v = order[i], p = parent[v];
        weight[p] += 1;
        if (heavy[p] == 0 || weight[v] > weight[heavy[p]]) heavy[p] = v;
    }
    for (int v : order) top[v] = heavy[parent[v]] == v ? top[parent[v]] : v;
    while (q--) {
        int a, b;
        scanf("%d %d", &a, &b);
        int total = depth[a] + depth[b];
        while (top[a] != top[b]) {
            if (depth[top[a]] < depth[top[b]]) swap(a, b);
            a = parent[top[a]];
        }
        int meeting = depth[a] < depth[b] ? a : b;
        printf("%d\n", total - 2 * depth[meeting]);
    }
}
