#include <algorithm>
#include <cstdio>
const int N = 200005;
const long long INF = 1e18;
struct Node {
    long long low, lazy;
} t[4 * N];
void apply(int o, long long x) { t[o].low += x, t[o].lazy += x; }
void push(int o) {
    apply(2 * o, t[o].lazy);
    apply(2 * o + 1, t[o].lazy);
    t[o].lazy = 0;
}
void add(int o, int lo, int hi, int l, int r, int x) {
    if (r < lo || hi < l) return;
    if (l <= lo && hi <= r) return apply(o, x);
    int mid = (lo + hi) / 2;
    push(o);
    add(2 * o, lo, mid, l, r, x);
    add(2 * o + 1, mid + 1, hi, l, r, x);
    t[o].low = std::min(t[2 * o].low, t[2 * o + 1].low);
}
long long ask(int o, int lo, int hi, int l, int r) {
    if (r < lo || hi < l) return INF;
    if (l <= lo && hi <= r) return t[o].low;
    int mid = (lo + hi) / 2;
    push(o);
    return std::min(ask(2 * o, lo, mid, l, r), ask(2 * o + 1, mid + 1, hi, l, r));
}
int main() {
    int n, q, kind, l, r, x;
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &x);
        add(1, 1, n, i, i, x);
    }
    while (q--) {
        scanf("%d %d %d", &kind, &l, &r);
        if (kind == 1) {
            scanf("%d", &x);
            add(1, 1, n, l, r, x);
        } else {
            printf("%lld\n", ask(1, 1, n, l, r));
        }
    }
}
