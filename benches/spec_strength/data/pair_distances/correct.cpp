#include <cstdio>
#include <vector>
std::vector<int> adj[200005];
int par[200005], sz[200005];
int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) adj[i].clear();
        for (int i = 1; i < n; i++) {
            int u, v;
            scanf("%d %d", &u, &v);
            adj[u].push_back(v);
            adj[v].push_back(u);
        }
        std::vector<int> order{1};
        for (int i = 0; i < n; i++) {
            int u = order[i];
            sz[u] = 1;
            for (int v : adj[u])
                if (v != par[u]) par[v] = u, order.push_back(v);
        }
        long long ans = 0;
        for (int i = n - 1; i > 0; i--) {
            int u = order[i];
            sz[par[u]] += sz[u];
            ans += 1LL * sz[u] * (n - sz[u]);
        }
        printf("%lld\n", ans);
    }
}
