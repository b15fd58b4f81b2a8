#include <cstdio>
#include <map>
long long pre[100005];
int main() {
    int n;
    long long k, ans = 0;
    scanf("%d %lld", &n, &k);
    for (int i = 1; i <= n; i++) {
        scanf("%lld", &pre[i]);
        pre[i] += pre[i - 1];
    }
    std::map<long long, int> seen;
    for (int i = 0; i <= n; i++) {
        if (seen.count(pre[i] - k)) ans += seen[pre[i] - k];
        seen[pre[i]]++;
    }
    printf("%lld\n", ans);
}
