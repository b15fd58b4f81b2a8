#include <cstdio>
#include <queue>
#include <vector>
const long long INF = 1e13;
int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    std::vector<std::vector<std::pair<int, int>>> adj(n + 1);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        adj[u].push_back({v, w});
        adj[v].push_back({u, w});
    }
    std::vector<long long> dist(n + 1, INF);
    std::priority_queue<std::pair<long long, int>> heap;
    dist[1] = 0;
    heap.push({0, 1});
    while (!heap.empty()) {
        long long d = -heap.top().first;
        int u = heap.top().second;
        heap.pop();
        if (d != dist[u]) continue;
        for (auto e : adj[u])
            if (d + e.second < dist[e.first]) {
                dist[e.first] = d + e.second;
                heap.push({-dist[e.first], e.first});
            }
    }
    printf("%lld\n", dist[n] == INF ? -1 : dist[n]);
}
