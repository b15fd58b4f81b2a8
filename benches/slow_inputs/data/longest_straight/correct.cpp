#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        vector<int> a(n);
        for (int &x : a) scanf("%d", &x);
        sort(a.begin(), a.end());
        int best = 1, run = 1;
        for (int i = 1; i < n; i++) {
            if (a[i] == a[i - 1]) continue;
            run = a[i] == a[i - 1] + 1 ? run + 1 : 1;
            best = max(best, run);
        }
        printf("%d\n", best);
    }
}
