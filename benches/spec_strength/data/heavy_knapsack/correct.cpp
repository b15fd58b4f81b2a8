#include <algorithm>
#include <cstdio>
int n, w[100], v[100];
int best(int i, int room) {
    if (i == n) return 0;
    int ans = best(i + 1, room);
    if (w[i] <= room) ans = std::max(ans, v[i] + best(i + 1, room - w[i]));
    return ans;
}
int main() {
    int c;
    scanf("%d %d", &n, &c);
    for (int i = 0; i < n; i++) scanf("%d %d", &w[i], &v[i]);
    printf("%d\n", best(0, c));
}
