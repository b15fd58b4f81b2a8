#include <algorithm>
#include <cstdio>
using namespace std;

const int SIZE = 1 << 18;
int best[2 * SIZE];

void update(int i, int x) {
    int v = SIZE + i;
    best[v] = x;
    for (v /= 2; v >= 1; v /= 2) best[v] = max(best[2 * v], best[2 * v + 1]);
}

int first(int v, int lo, int hi, int l, int r, int x) {
    if (hi < l || r < lo || best[v] < x) return -1;
    if (lo == hi) return lo;
    int mid = (lo + hi) / 2;
    int found = first(2 * v, lo, mid, l, r, x);
    return found != -1 ? found : first(2 * v + 1, mid + 1, hi, l, r, x);
}

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        int x;
        scanf("%d", &x);
        update(i, x);
    }
    while (q--) {
        int type;
        scanf("%d", &type);
        if (type == 1) {
            int i, x;
            scanf("%d %d", &i, &x);
            update(i, x);
        } else {
            int l, r, x;
            scanf("%d %d %d", &l, &r, &x);
            printf("%d\n", first(1, 0, SIZE - 1, l, r, x));
        }
    }
}
