#include <algorithm>
#include <cstdio>
const int V = 100005;
const long long INF = 1e18;
long long dp[V];
int main() {
    int n, c, total = 0;
    scanf("%d %d", &n, &c);
    std::fill(dp + 1, dp + V, INF);
    while (n--) {
        int w, v;
        scanf("%d %d", &w, &v);
        total += v;
        for (int j = total; j >= v; j--) dp[j] = std::min(dp[j], dp[j - v] + w);
    }
    while (dp[total] >= c) total--;
    printf("%d\n", total);
}
