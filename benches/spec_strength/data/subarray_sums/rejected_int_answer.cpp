#include <cstdio>
#include <map>
int main() {
    int n;
    long long k;
    scanf("%d %lld", &n, &k);
    std::map<long long, int> seen;
    long long sum = 0;
    int ans = 0;
    for (int i = 0; i < n; i++) {
        int a;
        scanf("%d", &a);
        seen[sum]++;
        sum += a;
        auto it = seen.find(sum - k);
        if (it != seen.end()) ans += it->second;
    }
    printf("%d\n", ans);
}
