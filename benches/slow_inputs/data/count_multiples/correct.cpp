#include <cstdio>
using namespace std;

const int LIMIT = 1000000;
int times[LIMIT + 1], multiples[LIMIT + 1];

int main() {
    int n, q;
    scanf("%d %d", &n, &q);
    while (n--) {
        int a;
        scanf("%d", &a);
        times[a]++;
    }
    for (int x = 1; x <= LIMIT; x++)
        for (int y = x; y <= LIMIT; y += x) multiples[x] += times[y];
    while (q--) {
        int x;
        scanf("%d", &x);
        printf("%d\n", multiples[x]);
    }
}
