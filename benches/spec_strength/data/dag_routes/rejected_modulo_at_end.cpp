#include <cstdio>
#include <vector>
const int MOD = 1000000007;
int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    std::vector<std::vector<int>> adj(n + 1);
    std::vector<int> in(n + 1), order;
    while (m--) {
        int u, v;
        scanf("%d %d", &u, &v);
        adj[u].push_back(v);
        in[v]++;
    }
    for (int v = 1; v <= n; v++)
        if (!in[v]) order.push_back(v);
    std::vector<long long> ways(n + 1);
    ways[1] = 1;
    for (size_t i = 0; i < order.size(); i++) {
        int u = order[i];
        for (int v : adj[u]) {
            ways[v] += ways[u];
            if (--in[v] == 0) order.push_back(v);
        }
    }
    printf("%lld\n", ways[n] % MOD);
}
