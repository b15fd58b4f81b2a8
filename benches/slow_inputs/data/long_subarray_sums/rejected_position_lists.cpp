#include <cstdio>
#include <map>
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
    map<long long, vector<int>> positions;
    for (int i = 0; i <= n; i++) {
        auto it = positions.find(prefix[i] - k);
        if (it != positions.end()) {
            for (int j : it->second) {
                if (i - j < d) break;
                answer++;
            }
        }
        positions[prefix[i]].push_back(i);
    }
    printf("%lld\n", answer);
}
