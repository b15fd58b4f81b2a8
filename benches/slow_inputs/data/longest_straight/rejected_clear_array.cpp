#include <algorithm>
#include <cstdio>
#include <cstring>
#include <vector>
using namespace std;

int times[1000002];

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        vector<int> a(n);
        for (int &x : a) scanf("%d", &x);
        memset(times, 0, sizeof times);
        for (int x : a) times[x]++;
        int best = 0;
        for (int x : a) {
            if (--times[x] > 0) continue;
            times[x] = 1;
            if (times[x - 1]) continue;
            int end = x;
            while (times[end]) end++;
            best = max(best, end - x);
        }
        printf("%d\n", best);
    }
}
