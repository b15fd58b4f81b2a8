#include <algorithm>
#include <cstdio>
std::pair<long long, long long> p[200005];
int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lld %lld", &p[i].first, &p[i].second);
    std::sort(p, p + n);
    long long best = 4e18;
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) {
            long long dx = p[j].first - p[i].first, dy = p[j].second - p[i].second;
            if (dx * dx >= best) break;
            best = std::min(best, dx * dx + dy * dy);
        }
    printf("%lld\n", best);
}
