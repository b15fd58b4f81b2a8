#include <cstdio>
#include <unordered_map>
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
    unordered_map<long long, int> seen;
    for (int i = d; i <= n; i++) {
        seen[prefix[i - d]]++;
        auto it = seen.find(prefix[i] - k);
        if (it != seen.end()) answer += it->second;
    }
    printf("%lld\n", answer);
}
