#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    vector<int> a(n + 1);
    for (int i = 1; i <= n; i++) scanf("%d", &a[i]);
    while (q--) {
        int type;
        scanf("%d", &type);
        if (type == 1) {
            int i, x;
            scanf("%d %d", &i, &x);
            a[i] = x;
        } else {
            int l, r, x;
            scanf("%d %d %d", &l, &r, &x);
            while (l <= r && a[l] < x) l++;
            printf("%d\n", l <= r ? l : -1);
        }
    }
}
