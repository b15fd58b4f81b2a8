#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, d;
    long long k;
    scanf("%d %d %lld", &n, &d, &k);
    vector<long long> prefix(n + 1);
    for (int i = 1; i <= n; i++) {
        scanf("%lld", &prefix[i]);
        prefix[i] += prefix[i - 1];
    }
    long long answer = 0;
    vector<long long> sums = prefix;
    sort(sums.begin(), sums.end());
    auto place = [&](long long x) { return lower_bound(sums.begin(), sums.end(), x) - sums.begin(); };
    vector<int> seen(n + 1);
    for (int i = d; i <= n; i++) {
        seen[place(prefix[i - d])]++;
        int j = place(prefix[i] - k);
        if (j <= n && sums[j] == prefix[i] - k) answer += seen[j];
    }
    printf("%lld\n", answer);
}
