#include <cstdio>
long long x[200005], y[200005];
int main() {
    int n;
    scanf("%d", &n);
    long long best = 9e18;
    for (int i = 0; i < n; i++) {
        scanf("%lld %lld", &x[i], &y[i]);
        for (int j = 0; j < i; j++) {
            long long dx = x[i] - x[j], dy = y[i] - y[j];
            if (dx * dx + dy * dy < best) best = dx * dx + dy * dy;
        }
    }
    printf("%lld\n", best);
}
