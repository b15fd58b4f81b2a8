#include <algorithm>
#include <cstdio>
int p[200005], power[200005];
int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) scanf("%d", &p[i]);
        std::fill(power, power + n, 0);
        for (int i = 1; i <= n; i++) {
            int len = 0;
            for (int j = i; p[j]; len++) {
                int next = p[j];
                p[j] = 0;
                j = next;
            }
            for (int d = 2; d * d <= len; d++) {
                int e = 0;
                while (len % d == 0) len /= d, e++;
                power[d] = std::max(power[d], e);
            }
            if (len > 1) power[len] = std::max(power[len], 1);
        }
        long long ans = 1;
        for (int d = 2; d <= n; d++)
            for (int e = 0; e < power[d]; e++) ans = ans * d % 1000000007;
        printf("%lld\n", ans);
    }
}
