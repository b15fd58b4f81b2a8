#include <algorithm>
#include <cstdio>
using namespace std;

int times[1000001];

int main() {
    int n, q, largest = 0;
    scanf("%d %d", &n, &q);
    while (n--) {
        int a;
        scanf("%d", &a);
        times[a]++;
        largest = max(largest, a);
    }
    while (q--) {
        int x;
        scanf("%d", &x);
        int answer = 0;
        for (int y = x; y <= largest; y += x) answer += times[y];
        printf("%d\n", answer);
    }
}
