// Too slow: it sorts and scans a town's roads again for each outdated entry of the heap.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

const long long INF = 1e18;

int main() {
    int n = 0, m = 0;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    for (int i = 0; i < m; i++) {
        int u = 0, v = 0, w = 0;
        scanf("%d %d %d", &u, &v, &w);
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<long long> best(n + 1, INF);
    vector<int> from(n + 1, 0), route;
    priority_queue<pair<long long, int>> heap;
    best[1] = 0;
    heap.push({0, 1});
    while (!heap.empty()) {
        auto [key, u] = heap.top();
        heap.pop();
        auto leaving = roads[u];
        sort(leaving.begin(), leaving.end());
        for (auto [v, w] : leaving) {
            if (best[u] + w < best[v]) {
                best[v] = best[u] + w;
                from[v] = u;
                heap.push({-best[v], v});
            }
        }
    }
    if (best[n] == INF) {
        puts("-1");
        return 0;
    }
    for (int u = n; u != 0; u = from[u]) route.push_back(u);
    printf("%lld\n", best[n]);
    for (size_t i = route.size(); i > 0; i--) printf("%d%c", route[i - 1], i > 1 ? ' ' : '\n');
}
