#include <algorithm>
#include <cstdio>
#include <vector>
int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        std::vector<std::pair<int, int>> a(n);
        for (auto &p : a) scanf("%d %d", &p.second, &p.first);
        std::sort(a.begin(), a.end());
        int last = -999999999;
        int ans = 0;
        for (auto p : a)
            if (p.second >= last) last = p.first, ans++;
        printf("%d\n", ans);
    }
}
