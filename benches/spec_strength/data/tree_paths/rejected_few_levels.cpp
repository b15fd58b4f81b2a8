#include <cstdio>
#include <utility>
const int N = 200005, LOG = 17;
struct Edge {
    int to, w, next;
} e[2 * N];
int head[N], edges, up[LOG][N], depth[N], order[N];
long long dist[N];
void link(int u, int v, int w) {
    e[++edges] = {v, w, head[u]};
    head[u] = edges;
}
int lca(int a, int b) {
    if (depth[a] < depth[b]) std::swap(a, b);
    int diff = depth[a] - depth[b];
    for (int j = 0; j < LOG; j++)
        if (diff >> j & 1) a = up[j][a];
    if (a == b) return a;
    for (int j = LOG - 1; j >= 0; j--)
        if (up[j][a] != up[j][b]) a = up[j][a], b = up[j][b];
    return up[0][a];
}
int main() {
    int n, q, a, b, w, tail = 0;
    scanf("%d %d", &n, &q);
    for (int i = 1; i < n; i++) {
        scanf("%d %d %d", &a, &b, &w);
        link(a, b, w);
        link(b, a, w);
    }
    order[tail++] = 1;
    for (int i = 0; i < tail; i++) {
        int u = order[i];
        for (int k = head[u]; k; k = e[k].next) {
            int v = e[k].to;
            if (v == up[0][u]) continue;
            up[0][v] = u;
            depth[v] = depth[u] + 1;
            dist[v] = dist[u] + e[k].w;
            order[tail++] = v;
        }
    }
    for (int j = 1; j < LOG; j++)
        for (int v = 1; v <= n; v++) up[j][v] = up[j - 1][up[j - 1][v]];
    while (q--) {
        scanf("%d %d", &a, &b);
        printf("%lld\n", dist[a] + dist[b] - 2 * dist[lca(a, b)]);
    }
}
