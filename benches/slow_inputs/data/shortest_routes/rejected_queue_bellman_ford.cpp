#include <cstdio>
#include <queue>
#include <utility>
#include <vector>
using namespace std;

const long long INF = 1e18;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        roads[u].push_back({v, w});
    }
    vector<long long> dist(n + 1, INF);
    dist[1] = 0;
    vector<bool> queued(n + 1);
    queue<int> pending;
    pending.push(1);
    while (!pending.empty()) {
        int u = pending.front();
        pending.pop();
        queued[u] = false;
        for (auto [v, w] : roads[u]) {
            if (dist[u] + w < dist[v]) {
                dist[v] = dist[u] + w;
                if (!queued[v]) {
                    queued[v] = true;
                    pending.push(v);
                }
            }
        }
    }
    for (int v = 1; v <= n; v++) printf("%lld\n", dist[v] == INF ? -1 : dist[v]);
}
